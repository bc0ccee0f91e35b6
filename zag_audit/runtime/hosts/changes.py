"""Finds the files that a command changed. A result that may lack some is a `PartialChanges`."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from zag_audit.core.files import stamp_of
from zag_audit.runtime.git.digests import MOST_FILES, digests_of
from zag_audit.runtime.git.inspection import GitQueryError, GitStatus, repository_at
from zag_audit.runtime.git.paths import entries_below, has_no_link, is_work_path, lies_in
from zag_audit.runtime.hosts.host import FileChange, PartialChanges
from zag_audit.runtime.hosts.listings import HardLinks, link_count
from zag_audit.runtime.hosts.statuses import StatusCache
from zag_audit.runtime.hosts.unseen import UnseenFiles
from zag_audit.runtime.hosts.watcher import TreeWatcher

_MOST_UNDIGESTED = 50
MOST_IN_FOLDER = 1_000
"""The most files and folders checked for changes below a folder that a command names and git does not see."""


def watch(
    root: Path, named: Sequence[str], statuses: StatusCache | None = None, watcher: TreeWatcher | None = None
) -> Callable[[], list[FileChange]]:
    """Snapshot git's status and the named paths, and return a function that lists the files changed since."""
    return _Snapshot(root, named, statuses, watcher).changes


class _Snapshot:
    """The state of the workspace's files before a command, to compare with their state after it."""

    def __init__(
        self, root: Path, named: Sequence[str], statuses: StatusCache | None, watcher: TreeWatcher | None
    ) -> None:
        self._statuses, self._watcher = statuses, watcher
        self._root = root
        self._is_partial = False
        self._present: dict[str, None] = {}
        self._repository = repository_at(root)
        self._status = self._git_status(after_command=False)
        paths = (posixpath.normpath(path) for path in named if path and "\0" not in path)
        self._named = [path for path in dict.fromkeys(paths) if is_work_path(path)]
        self._listed = self._listings(self._named, self._status)
        self._present = dict.fromkeys(
            chain(self._named, *self._listed.values(), self._status.unsaved if self._status else ())
        )
        self._before = digests_of(root, filter(is_work_path, self._present))
        unread = (path for path in self._present if path not in self._before and is_work_path(path))
        self._stamps = {path: stamp_of(root / path) for path in unread}
        self._was_cached = bool(statuses and not statuses.is_fresh)
        self._trail = watcher.follow() if watcher else None
        self._unseen = UnseenFiles(root, self._unseen_places(self._status), self._trail)

    def changes(self) -> list[FileChange]:
        status = self._git_status()
        if self._watcher:
            self._watcher.update()
        arrived = chain(*self._listings(self._listed, status).values())
        before: dict[str, str | None] = {path: None for path in arrived if path not in self._present}
        clean: dict[str, str | None] = {}
        try:
            clean = self._digests_of_clean_files(status)
        except GitQueryError:
            self._is_partial = True
        # Past the limits, the files that come last are left out.
        named = {path: self._before[path] for path in self._named if path in self._before}
        before = named | before | clean | self._before
        after = digests_of(self._root, before)
        found = [
            FileChange(path, before[path], after[path])
            for path in sorted(after)
            if before[path] != after[path]
        ]
        older, doubtful = self._written_from_outside([each.path for each in found if each.path in clean])
        found = [each for each in found if each.path not in older and each.path not in doubtful]
        missed = (path for path, stamp in self._stamps.items() if stamp_of(self._root / path) != stamp)
        unseen = self._unseen.changed(self._unseen_places(status), self._listed)
        others = chain(sorted(doubtful), missed, (path for path in unseen if path not in after))
        undigested = list(dict.fromkeys(islice(others, _MOST_UNDIGESTED)))
        if not (undigested or self._is_partial or self._unseen.is_partial or len(after) < len(before)):
            return found
        partial = PartialChanges(found)
        partial.undigested = undigested
        return partial

    def _written_from_outside(self, paths: list[str]) -> tuple[set[str], set[str]]:
        """Sort out the changed files that a cached status may have wrongly taken for clean.

        The watcher sees no write through a hard link outside the workspace. Return the files that changed
        before the command, and those that it changed but whose earlier text is in doubt.
        """
        older, doubtful = set[str](), set[str]()
        if not (self._was_cached and self._statuses and self._watcher and (trail := self._trail)):
            return older, doubtful
        links = HardLinks(self._root, self._watcher.listing)
        for path in paths:
            file, is_named = self._root / path, path in trail.paths or lies_in(path, trail.folders)
            if trail.is_whole and not (is_named or trail.is_newer(path)):
                older.add(path)
            elif link_count(file) > 1 + len(links.other_names(path)):
                self._statuses.has_outside_links = self._is_partial = True
                (doubtful if is_named or trail.is_newer(path, "st_mtime_ns") else older).add(path)
        self._statuses.has_outside_links |= bool(older)
        return older, doubtful

    def _unseen_places(self, status: GitStatus | None) -> set[str]:
        """Return the files and folders whose changes git's status does not report."""
        if not (self._repository and status):
            return {"."}
        try:
            return status.unseen | self._repository.submodule_paths()
        except GitQueryError:
            return {"."}

    def _git_status(self, *, after_command: bool = True) -> GitStatus | None:
        """Return git's status, or None if there is no repository or git fails."""
        with suppress(GitQueryError):
            if self._statuses:
                return self._statuses.now(after_command=after_command, digested=self._present)
            return self._repository.status() if self._repository else None
        self._is_partial = True
        return None

    def _digests_of_clean_files(self, now: GitStatus | None) -> dict[str, str | None]:
        """Return the earlier digests of files that were clean before the command, and have changed since."""
        if not (self._repository and (then := self._status) and now):
            return {}
        paths = (
            path
            for path in chain(now.unsaved, self._repository.between(then.head, now.head))
            if path not in self._present and is_work_path(path) and not lies_in(path, then.unseen)
        )
        wanted = dict.fromkeys(paths)
        digests = self._repository.committed(then.head, islice(wanted, MOST_FILES))
        self._is_partial |= len(digests) < len(wanted)
        return digests

    def _listings(self, paths: Iterable[str], status: GitStatus | None) -> dict[str, list[str]]:
        """Return the files below each path, so that a command's changes to them can be found afterwards.

        A folder is left out if `git status` would report its changes anyway, or if it holds too many files.
        """
        listings: dict[str, list[str]] = {}
        room = MOST_FILES
        for path in paths:
            place = self._root / path
            with suppress(OSError):
                if not (place.is_dir() and has_no_link(self._root, path)):
                    listings[path] = []
                elif not status or lies_in(path, status.unseen):
                    most = MOST_IN_FOLDER if room > 0 else 0
                    entries = list(islice(entries_below(self._root, path), most + 1))
                    room -= len(entries)
                    if len(entries) <= most:
                        listings[path] = [name for name, is_folder in entries if not is_folder]
                    else:
                        self._is_partial = True
        return listings
