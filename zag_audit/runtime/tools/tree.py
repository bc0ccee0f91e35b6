"""Walks the files below a path for `ls`, `grep` and `find`, leaving out those that the policy hides."""

import posixpath
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from zag_audit.core.cores import core_count
from zag_audit.runtime.hosts.host import DirEntry
from zag_audit.runtime.hosts.listings import HardLinks
from zag_audit.runtime.tools.base import ToolContext, authorize_path
from zag_audit.runtime.tools.files import LARGEST_FILE
from zag_audit.workspace.policy.alike_paths import glob_key_function
from zag_audit.workspace.policy.decision import Decision
from zag_audit.workspace.policy.requests import Request

NOT_SEARCHED = (".git", ".venv", "node_modules", "__pycache__", ".mypy_cache", ".tox")
_FILES_FOR_ONE_PROCESS = 1000
_MOST_PROCESSES = 8
_MOST_FINDS = 300

_Folder = tuple[str, list[DirEntry]]


class SearchTree:
    """The files below a path that the policy lets a search read.

    Constructing it authorizes and logs the use of that path.
    """

    def __init__(self, context: ToolContext, tool: str, given: str | None) -> None:
        self.start = authorize_path(
            context, tool, given or ".", ["fs.read"], "" if tool == "ls" else "(and all below it)"
        )
        self.too_large = 0
        self._context = context
        self._links = HardLinks(context.host.root)
        self._readable: dict[Hashable, dict[Hashable, bool]] = {}
        # If a person approved the start under an ask rule, that covers each path with the same decision.
        self._granted = self._decision(self.start)
        self._deadline = time.monotonic() + context.seconds

    def seconds_left(self) -> float:
        """Return the seconds left until the file search times out, or raise TimeoutError."""
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def shown(self, name: str) -> str:
        """Return a path relative to the working folder, as the model would write it."""
        return posixpath.relpath(f"/{name}", f"/{self._context.folder}")

    def target(self, folder: str, entry: DirEntry) -> str | None:
        """Return the path of a folder's entry, with a symbolic link resolved.

        Return None if the path lies outside the workspace, or the policy does not let the search read it.
        """
        name = posixpath.normpath(f"{folder}/{entry.name}")
        with suppress(OSError):
            path = self._context.host.resolve(name) if entry.kind == "link" else name
            if not path.startswith("/") and all(map(self.may_read, {name, path})):
                return path
        return None

    def names(self, is_wanted: Callable[[str], object]) -> Iterator[str]:
        """Yield the path of each file in the search that `is_wanted` accepts and the agent may read."""
        for folder, entries in self._folders(is_wanted):
            yield from (_prefix(folder) + entry.name for entry in entries if self.target(folder, entry))

    def texts(
        self, is_wanted: Callable[[str], object], matches: Callable[[str], object]
    ) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each file that `is_wanted` accepts and whose text `matches`.

        Binary files, and files that the agent may not read, are left out.
        """
        folders, files = self._folders(is_wanted), 0

        def search(some: Iterable[_Folder]) -> Iterator[tuple[str, str]]:
            return (each for each in self._texts(some) if matches(each[1]) and self._may_show(each[0]))

        # A small tree, or a common word, needs no second process.
        for folder in folders:
            yield from search([folder])
            if (files := files + len(folder[1])) > _FILES_FOR_ONE_PROCESS:
                break
        yield from search(self._folders_with_matches(list(folders), search))

    def _folders_with_matches(
        self, folders: list[_Folder], search: Callable[[list[_Folder]], Iterator[object]]
    ) -> Iterator[_Folder]:
        """Yield, in order, the folders that may hold a match for a file search.

        Where possible, child processes first search the folders in parallel, and those with no match are left
        out.
        """
        count = min(core_count(), _MOST_PROCESSES, len(folders))
        if count < 2:
            yield from folders
            return
        from zag_audit.runtime.tools.forks import run_in_parallel

        def find_unmatched(share: int) -> str:
            unmatched: list[str] = []
            for done, at in enumerate(range(share, len(folders), count)):
                if done - len(unmatched) > _MOST_FINDS:  # enough matches to fill the result
                    break
                too_large = self.too_large
                if not any(search([folders[at]])) and too_large == self.too_large:
                    unmatched.append(str(at))
                self.too_large = too_large
            return " ".join(unmatched)

        unmatched = set(
            " ".join(run_in_parallel([partial(find_unmatched, share) for share in range(count)])).split()
        )
        yield from (folder for at, folder in enumerate(folders) if str(at) not in unmatched)

    def _texts(self, folders: Iterable[_Folder]) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each text file in the folders that the policy lets the agent read.

        For speed, paths that match the same globs of the policy share one decision. So the caller must ask
        the policy again about each file that it reports.
        """
        host, glob_key, readable = self._context.host, self._glob_key, self._readable
        for folder, entries in folders:
            prefix, known = _prefix(folder), readable.setdefault(tuple(map(glob_key, folder.split("/"))), {})
            with suppress(FileNotFoundError, PermissionError), host.reader(folder) as read:
                for entry in entries:
                    name, data = prefix + entry.name, b""
                    try:
                        if entry.kind == "link":
                            if path := self.target(folder, entry):
                                data = host.read(path, LARGEST_FILE + 1)
                        else:
                            if not known.get(kind := glob_key(entry.name)):
                                known[kind] = self.may_read(name)
                            if known[kind]:
                                data = read(entry.name, LARGEST_FILE + 1)
                    except OSError:
                        continue
                    if not data or b"\0" in data:
                        continue
                    if len(data) > LARGEST_FILE:
                        self.too_large += 1
                        continue
                    data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
                    yield name, data.decode(errors="replace").removeprefix("\ufeff")

    def _may_show(self, path: str) -> bool:
        """Return whether a search may show a file's text, given each name that links give the file."""
        host = self._context.host
        real = host.resolve(path) if Path(host.root, path).is_symlink() else path
        linked = (each.path for each in self._context.guarded_links(self._links, real))
        return self.may_read(path) and all(map(self.may_read, linked))

    def may_read(self, path: str) -> bool:
        """Return whether the policy lets a file search read a path.

        It does if it allows the path outright, or gives it the same decision as the search's starting path,
        which has already been approved.
        """
        decision = self._decision(path)
        return decision.effect == "allow" or decision == self._granted

    def _folders(self, is_wanted: Callable[[str], object]) -> Iterator[_Folder]:
        """Yield each folder that a file search covers, with its files and links that `is_wanted` accepts.

        A symbolic link to a folder is not followed.
        """
        waiting = [self.start]
        while waiting:
            folder = waiting.pop()
            self.seconds_left()
            try:
                entries = self._context.host.entries(folder)
            except NotADirectoryError:
                self._context.host.read(folder, 0)  # refuses a device or a FIFO
                folder, name = posixpath.split(folder)
                folder, entries = folder or ".", [DirEntry(name, "file")]
            except OSError:
                if folder == self.start:
                    raise
                continue
            prefix = _prefix(folder)
            yield folder, [e for e in entries if e.kind in ("file", "link") and is_wanted(prefix + e.name)]
            waiting += [
                prefix + e.name
                for e in reversed(entries)
                if e.kind == "folder" and e.name not in NOT_SEARCHED
            ]

    @cached_property
    def _glob_key(self) -> Callable[[str], Hashable]:
        return glob_key_function(self._context.authorizer.active_policy.policy)

    def _decision(self, path: str) -> Decision:
        return self._context.authorizer.preview(Request("fs.read", path, agent=self._context.run_log.agent))


def _prefix(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"
