"""Queries git about a work tree that an agent can write.

This git runs outside the sandbox, so hooks, filters and all other programs that it could start are off.
"""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.files import Stamp, stamp_of
from zag_audit.core.git import (
    INSPECTION,
    NO_PROGRAMS,
    GitRunner,
    path_outside,
    split_fields,
    submodules_in,
    without_filters,
)
from zag_audit.runtime.git.digests import MOST_BYTES, MOST_BYTES_IN_FILE
from zag_audit.runtime.git.paths import is_work_path

_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}


class GitQueryError(Exception):
    """A git query failed, or took too long."""


class UnsavedFile(NamedTuple):
    """The status of one file that has uncommitted changes."""

    code: str = "??"
    """Git's two status letters, for the index and for the work tree."""
    blob: str = ""
    """The file's blob in the index, or "" if there is none."""

    @property
    def is_staged(self) -> bool:
        return self.code[0] not in ".?"


class GitStatus(NamedTuple):
    """The head commit, the files with uncommitted changes, and the paths that git does not look into."""

    head: str | None
    unsaved: dict[str, UnsavedFile]
    unseen: set[str]
    """The paths whose changes `git status` does not report: ignored ones, and nested repositories."""


class GitFolders(NamedTuple):
    """The top of a work tree, its own git folder, and the git folder that all work trees share."""

    top: Path
    own: Path
    shared: Path


class ReadOnlyGit:
    """Queries on one repository, run so that git starts no other program.

    Only `renew_index` and `restore` write. Paths are relative to the root, which may lie below the top of
    the work tree.
    """

    def __init__(self, root: Path, program: str) -> None:
        self.root = root
        self.program = program
        self._runner = GitRunner(INSPECTION, root, program)
        self._has_stalled = False
        self._known_submodules: tuple[Stamp | None, set[str]] = None, set()
        self.place = self.current_folders()
        self.prefix = "".join(f"{part}/" for part in root.relative_to(self.place.top).parts)
        self._pinned = dict(
            zip(("GIT_WORK_TREE", "GIT_DIR", "GIT_COMMON_DIR"), map(str, self.place), strict=True)
        )
        self._read_config()
        self.first_config = self._config

    def current_folders(self) -> GitFolders:
        """Ask git afresh where the work tree and its git folders are.

        They may differ from those found at first, since an agent's command can point git elsewhere.
        """
        found = self._run(
            ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"], self.root
        )
        if len(lines := os.fsdecode(found).split("\n")[:-1]) != len(GitFolders._fields):
            raise GitQueryError
        return GitFolders(*((self.root / line).resolve() for line in lines))

    def config(self) -> list[tuple[str, str]]:
        """Return git's settings as key and value pairs, reading them again if a config file has changed."""
        if any(stamp_of(file) != stamp for file, stamp in self.config_files.items()):
            self._read_config()
        return self._config

    def status(self, paths: Sequence[str] = ()) -> GitStatus:
        """Return git's status of `paths`, or of all below the root, without changes to the event log."""
        options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"]
        options += ["--untracked-files=all", "--ignored=matching", "--ignore-submodules=all"]
        status = GitStatus(None, {}, set())
        wanted = [self.prefix + path for path in paths] or [self.prefix or "."]
        no_threads = ["-c", "core.preloadindex=false"] if paths else []  # they would double the cost
        for line in split_fields(self._query(*no_threads, "status", *options, "--", *wanted)):
            if line.startswith("# branch.oid ") and not line.endswith("(initial)"):
                status = status._replace(head=line.split()[2])
            elif count := _FIELDS_BEFORE_PATH.get(line[0]):
                kind, *facts, path = line.split(" ", count)
                if kind == "!" or path.endswith("/"):
                    status.unseen.add(path[len(self.prefix) :].rstrip("/") or ".")
                elif is_work_path(path := path[len(self.prefix) :]):
                    entry = (
                        UnsavedFile(facts[0], facts[6] if facts[6].strip("0") else "")
                        if facts
                        else UnsavedFile()
                    )
                    status.unsaved.setdefault(path, entry)  # after "git rm --cached" it comes twice
        return status

    def unignored(self, paths: Sequence[str]) -> list[str]:
        """Return those of the files that exist, and that no ignore rule or nested repository keeps from git.

        Unlike `status`, this reads no index, so it takes no longer in a large repository.
        """
        wanted, no_index = (
            [self.prefix + path for path in paths],
            {"GIT_INDEX_FILE": f"{self.place.own}/none"},
        )
        found = self._query(
            "ls-files", "-z", "--others", "--exclude-standard", "--", *wanted, variables=no_index
        )
        return [path[len(self.prefix) :] for path in split_fields(found) if path in wanted]

    def renew_index(self) -> None:
        """Rewrite the index, comparing files as git does in the sandbox: by size and whole seconds.

        Git then marks a file that changed within its second. Otherwise the sandbox would take it for clean.
        """
        coarse = ("-c", "core.checkstat=minimal", "-c", "core.trustctime=false")
        self._query(*coarse, "update-index", "-q", "--ignore-submodules", "--refresh", "--force-write-index")

    def restore(self) -> None:
        """Discard all uncommitted, untracked and ignored files. Use this only on zag's own work trees."""
        self._query("reset", "--quiet", "--hard", "--no-recurse-submodules")
        self._query("clean", "--quiet", "--force", "--force", "-dx")
        for folder in self._submodules():
            shutil.rmtree(folder)
            folder.mkdir()

    def nested_filters(self) -> set[str]:
        """Return the names of all submodules' filters, which git may run to see if a submodule changed."""
        found: set[str] = set()
        for folder in self._submodules():
            if os.path.lexists(folder / ".git"):
                try:
                    inner = ReadOnlyGit(folder, self.program)
                except ValueError as error:
                    raise GitQueryError from error
                if inner.place.top != self.place.top:
                    found |= inner._filters | inner.nested_filters()
        return found

    def submodule_paths(self) -> set[str]:
        """Return the folders of the submodules below the root. Git is asked only if `.gitmodules` changed."""
        stamp = stamp_of(self.place.top / ".gitmodules")
        if stamp != self._known_submodules[0]:
            inside = (each for each in self._submodules() if self.root in each.parents)
            self._known_submodules = stamp, {each.relative_to(self.root).as_posix() for each in inside}
        return self._known_submodules[1]

    def _submodules(self) -> list[Path]:
        folders = (self.place.top / path for path in submodules_in(self._query("ls-files", "-z", "--stage")))
        return [folder for folder in folders if folder.is_dir() and folder.resolve() == folder]

    def between(self, old: str | None, new: str | None) -> list[str]:
        """Return the files in which two commits differ. None stands for an empty tree."""
        if old == new:
            return []
        command = ["diff-tree", "--no-renames", "--ignore-submodules=all"] if old and new else ["ls-tree"]
        commits = filter(None, (old, new))
        found = self._query(*command, "-r", "-z", "--name-only", *commits, "--", self.prefix or ".")
        return [path[len(self.prefix) :] for path in split_fields(found)]

    def committed(
        self, commit: str | None, paths: Iterable[str], *, raw: bool = False
    ) -> dict[str, str | None]:
        """Return each path's digest in a commit, or None if the commit lacks the path.

        The digest is that of a checkout, or with `raw` of the stored blob. A file that is past a limit, or
        that needs a filter, is left out.
        """
        found: dict[str, str | None] = dict.fromkeys(paths)
        if not (commit and found):
            return found
        blobs, room = {}, MOST_BYTES
        for path, (mode, kind, name, size) in self._entries(commit, list(found)).items():
            del found[path]
            if kind == "blob" and size.isdecimal() and int(size) <= min(room, MOST_BYTES_IN_FILE):
                room -= int(size)
                # The path chooses the conversion. That of a link must choose none.
                blobs[path] = f"{name} {'.git' if mode == '120000' else self.prefix + path}"
        for path in [] if raw else self._filtered(list(blobs)):
            del blobs[path]
        return found | dict(zip(blobs, self._digests(list(blobs.values()), raw), strict=True))

    def staged(self, path: str, entry: UnsavedFile) -> str | None:
        """Return the digest of a file's staged version as a checkout would write it, or None."""
        return self._digests([f"{entry.blob} {self.prefix}{path}"], raw=False)[0] if entry.blob else None

    def _entries(self, commit: str, paths: Sequence[str]) -> dict[str, list[str]]:
        narrowed = [self.prefix + path for path in paths] if len(paths) <= 100 else [self.prefix or "."]
        rows = (
            row.partition("\t")
            for row in split_fields(self._query("ls-tree", "-rlz", commit, "--", *narrowed))
        )
        entries = {path[len(self.prefix) :]: facts for facts, _, path in rows}
        return {path: entries[path].split() for path in paths if path in entries}

    def _filtered(self, paths: Sequence[str]) -> list[str]:
        """Return those of the paths that have a git filter, such as Git LFS.

        Their checked-out content cannot be known without running the filter.
        """
        if not (paths and self._filters):
            return []
        names = "".join(f"{self.prefix}{path}\0" for path in paths)
        values = split_fields(self._query("check-attr", "-z", "--stdin", "filter", given=names))[2::3]
        return [path for path, value in zip(paths, values, strict=True) if value in self._filters]

    def _digests(self, blobs: Sequence[str], raw: bool) -> list[str]:
        if not blobs:
            return []
        # The size that git prints is the one before conversion, so a mark must part the files.
        mark = os.urandom(16).hex()
        lines = "".join((blob.split()[0] if raw else blob.replace("\n", "?")) + "\n" for blob in blobs)
        options = [] if raw else ["--filters"]
        output = self._query("cat-file", f"--batch={mark}", *options, given=lines)
        if len(contents := output.split(f"{mark}\n".encode())[1:]) != len(blobs):
            raise GitQueryError
        return [sha256(memoryview(content)[:-1]).hexdigest() for content in contents]

    def _read_config(self) -> None:
        """Read git's settings and the names of its filters, and note the state of its config files.

        No single git option turns all filters off. So zag must turn each off by name, and notice a new one.
        """
        files = [self.place.shared / "config", self.place.own / "config.worktree", self.place.own / "HEAD"]
        stamps: dict[Path, Stamp | None] = {file: stamp_of(file) for file in files}
        fields = split_fields(
            self._run(["config", "--list", "-z", "--show-origin"], self.place.top, self._pinned)
        )
        self._config = []
        self.origins: dict[str, list[Path]] = {}
        for origin, entry in zip(fields[::2], fields[1::2], strict=True):
            key, _, value = entry.partition("\n")
            self._config.append((key, value))
            file = self.place.top / origin.removeprefix("file:")
            self.origins.setdefault(key, []).extend([file] if origin.startswith("file:") else [])
            included = [file.parent / os.path.expanduser(value)] if key.startswith("include") else []  # noqa: PTH111
            stamps |= {each: stamp_of(each) for each in (file, *included) if each not in stamps}
        self.config_files = stamps
        self._filters = {key[7:].rpartition(".")[0] for key, _ in self._config if key.startswith("filter.")}

    def _query(self, *arguments: str, given: str = "", variables: Mapping[str, str] = {}) -> bytes:
        self.config()
        settings = NO_PROGRAMS | without_filters(self._filters)
        return self._run(arguments, self.place.top, {**self._pinned, **variables}, settings, given)

    def _run(
        self,
        arguments: Sequence[str],
        folder: Path,
        variables: Mapping[str, str] = {},
        settings: Mapping[str, str] = {},
        given: str = "",
    ) -> bytes:
        if self._has_stalled:  # as on a FIFO named .gitignore: one wait is enough
            raise GitQueryError
        try:
            return self._runner.run(
                *arguments,
                stdin=os.fsencode(given),
                folder=folder,
                variables=variables,
                settings=settings,
                check=True,
            ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            self._has_stalled = isinstance(error, subprocess.TimeoutExpired)
            raise GitQueryError from error


@cache
def repository_at(root: Path) -> ReadOnlyGit | None:
    """Return the repository that holds `root`, or None if there is none, or no git outside `root`.

    The answer is cached before any command runs, so a `.git` that a command makes is never used.
    """
    root = root.resolve()
    program = shutil.which("git", path=path_outside(root))
    if not program or Path(program).resolve().is_relative_to(root):
        return None
    try:
        return ReadOnlyGit(root, program)
    except (GitQueryError, ValueError):
        return None
