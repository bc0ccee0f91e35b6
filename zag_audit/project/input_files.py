"""`InputFiles`, the paths of the files that evidence can be bound to. Nothing here reads such a file.

Invariants:
- Ledgers, the event log, packs and our own reports are not among them.
- The files of submodules and of other inner repositories are.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, filterfalse
from pathlib import Path
from unicodedata import normalize

from zag_audit.project.files import containing, outside_packs, relative_to, walk
from zag_audit.project.git import git_text
from zag_audit.project.git_index import GitIndex, GitListing, listing_by_git
from zag_audit.project.globs import fixed_start, matcher
from zag_audit.project.ignored_files import IgnoredFiles
from zag_audit.project.outputs import own_outputs

_LEDGER_FILE = re.compile(
    r"(?:.*/)?(?:[0-9a-f]{64}\.jsonl(?:(?:\.[0-9]+)?\.damaged)?|\.zag-[0-9a-f]{16}\.tmp)"
)
_LOG = (".workspace/events.jsonl", ".workspace/objects/")


class InputFiles:
    """The files of a work tree as git lists them at one moment, which is that of their first use."""

    def __init__(self, root: Path, ledgers: Collection[Path] = ()) -> None:
        self.root, self.ledgers = root, ledgers
        self.untracked: set[str] = set()
        self.indexes: dict[str, GitIndex] = {}
        """The git index of the repository and of each one inside it, by the prefix of its paths."""
        self.absent: dict[str, str] = {}
        """The submodules that are not checked out, each with the commit that git's index names."""
        self.lagging: dict[str, str] = {}
        """The submodules whose checkout lacks the commit that git's index names, each with that commit."""
        self._from_git: GitListing | None = None

    @cached_property
    def listed(self) -> dict[str, None]:
        """All that git lists, our own records too. To list it fills the attributes above."""
        return dict.fromkeys(self._list(self.root, "", other_repository=False))

    @cached_property
    def paths(self) -> list[str]:
        """The sorted files that evidence is bound to by default. Some may be tracked but deleted."""
        return sorted(self._without_our_own(self.listed))

    @cached_property
    def repository(self) -> Path:
        """The top folder of the git repository, which may lie above the root."""
        return (self.root / (git_text(self.root, "rev-parse", "--show-cdup") or "")).resolve()

    @contextmanager
    def listing_meanwhile(self, known_rows: bytes | None = None) -> Iterator[None]:
        """Have git list the files while the caller does work that writes nothing."""
        with listing_by_git(self.root, known_rows) as wait:
            yield
            self._from_git = wait()

    def matching(self, globs: tuple[str, ...]) -> list[str]:
        """Return those of `paths` that the globs match. With no globs, return all."""
        if not globs:
            return self.paths
        matches = matcher(globs)
        starts = {fixed_start(glob) for glob in globs if not glob.startswith("!")}
        outermost = sorted(start for start in starts if not start.startswith(tuple(starts - {start})))
        plain = filter(matches, filter(str.isascii, chain.from_iterable(map(self.starting_with, outermost))))
        # "lib/**" must reach "lib" itself, if that is a link or a submodule that is not checked out.
        folders = {glob.removesuffix("/**") for glob in globs if glob.endswith("/**")} & self.listed.keys()
        links = (folder for folder in folders if folder in self.absent or (self.root / folder).is_symlink())
        return [*plain, *links, *(path for path in self._non_ascii if matches(portable_name(path)))]

    def ignored_matching(self, globs: tuple[str, ...]) -> list[str]:
        """Return the git-ignored files that the globs match."""
        matches = matcher(globs)
        found = (real for path, real in self._ignored_files.under(globs) if matches(portable_name(path)))
        return self._without_our_own(dict.fromkeys(found))

    def starting_with(self, start: str) -> list[str]:
        """Return those of `paths` that start with a text."""
        return self.paths[bisect_left(self.paths, start) : bisect_left(self.paths, start + "\U0010ffff")]

    def outside_the_root(self, target: Path) -> list[str]:
        """List the files at `target`, which is in the git repository but outside the audited root.

        The paths are relative to that root, so they start with "../".
        """
        folder = target if target.is_dir() else next(filter(Path.is_dir, target.parents))
        prefix = f"{Path(os.path.relpath(folder, self.root)).as_posix()}/"
        if target == folder:
            listed = self._list(folder, prefix, other_repository=False)
            return self._without_our_own([p for p in listed if not relative_to(self.root, self.root / p)])
        self.indexes.setdefault(prefix, GitIndex(folder))
        return [prefix + target.relative_to(folder).as_posix()]

    def index_of(self, path: str) -> tuple[GitIndex, str]:
        """Return the git index of the innermost repository that holds a file, and the file's path in that."""
        prefix = max(filter(path.startswith, self.indexes), key=len) if len(self.indexes) > 1 else ""
        return self.indexes[prefix], path[len(prefix) :]

    @cached_property
    def _ignored_files(self) -> IgnoredFiles:
        return IgnoredFiles(self.root, self.repository, self.listed)

    @cached_property
    def _outputs(self) -> set[str]:
        return own_outputs(self.root)

    @cached_property
    def _non_ascii(self) -> list[str]:
        """The work tree's paths that are not ASCII, which Unicode normalisation or escaping may change."""
        return list(filterfalse(str.isascii, self.paths))

    def _without_our_own(self, paths: Collection[str]) -> list[str]:
        """Return the paths without zag-audit's own records: ledgers, the event log, packs and reports.

        These describe the files that evidence is bound to, and so are not among them.
        """
        suspects = containing(paths, ".jsonl", ".zag-", ".workspace/objects/")
        own = set(filter(_LEDGER_FILE.fullmatch, suspects))
        folders = {path.rpartition("/")[0] for path in own}
        folders.update(filter(None, (relative_to(self.root, ledger) for ledger in self.ledgers)))
        own.update(f"{folder}/{name}" for folder in folders for name in (".gitattributes", ".gitignore"))
        own.update(self._outputs, (path for path in suspects if path.startswith(_LOG)))
        return outside_packs(self.root, filterfalse(own.__contains__, paths))

    def _list(self, folder: Path, prefix: str, other_repository: bool) -> list[str]:
        """Return the file paths of a git repository and of those nested in it.

        Also remember its git index, and which of its submodules are absent or behind.
        """
        if not prefix and self._from_git:
            index, untracked = self._from_git
        else:
            with listing_by_git(folder, other_repository=other_repository) as wait:
                index, untracked = wait()
        self.indexes[prefix] = index
        listed = [*untracked, *index.tracked] or list(walk(folder))
        self.untracked.update(() if prefix else untracked)
        commits = index.submodules
        # Git lists a repository of its own as one path, which ends in a slash if it is not tracked.
        inner = {*commits, *(path[:-1] for path in untracked if path.endswith("/"))}
        present = {path for path in inner if os.path.lexists(folder / path / ".git")}
        self.absent |= {prefix + path: commits[path] for path in commits.keys() - present}
        self.lagging |= {prefix + p: commits[p] for p in commits.keys() & present if index.is_behind(p)}
        if prefix or present:
            listed = [prefix + path for path in listed if path.rstrip("/") not in present]
        for path in present:
            listed += self._list(folder / path, f"{prefix}{path}/", other_repository=True)
        return listed


def portable_name(path: str) -> str:
    """Return a path in the form that is the same on every system: Unicode NFC, with invalid bytes escaped."""
    return path if path.isascii() else normalize("NFC", os.fsencode(path).decode(errors="backslashreplace"))
