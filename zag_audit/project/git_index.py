"""Queries on git's index: a work tree's files, their modes, and how git would store them."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property, lru_cache, partial
from pathlib import Path

from zag_audit.core.files import stamp_of
from zag_audit.core.git import split_fields, submodules_in
from zag_audit.core.git_files import may_be_sparse
from zag_audit.project.git import git, running_git

# Unlike `index_rows`, this passes over plain files, which are nearly all of a large index.
_SPECIAL_ROW = re.compile(rb"\0(?:S (\d+)|\S (100755|120000|160000)) (\w+) \d\t([^\0]+)")
_LINE_ENDS_ROW = re.compile(
    rb"i/(\S*) +w/(\S*) +attr/([^\t]*)\t([^\0]+)\0(?:(?:  .*\n)*?  size: (\d+)\t.*\n)?"
)
_ROWS = ("ls-files", "-z", "--stage", "-t")
MOST_PATHSPECS = 200  # git compares each with every file


class GitIndex:
    """The git index of the repository at `folder`. Outside a repository it is empty."""

    def __init__(self, folder: Path, rows: bytes | None = None, *, other_repository: bool = False) -> None:
        """Ask git for the `rows` of the index, unless they are given."""
        self._folder, self._other_repository = folder, other_repository
        self.skipped: set[str] = set()
        """The paths that a sparse checkout leaves out."""
        self.submodules: dict[str, str] = {}
        """The commit of each submodule, by its path."""
        self._modes: dict[str, bytes] = {}
        self._rows = self._git(*_ROWS) if rows is None else rows
        self.tracked, special = _parsed(self._rows)
        """The paths in the index. One with a merge conflict comes more than once."""
        for skipped_mode, mode, id, name in special:
            path = os.fsdecode(name)
            self._modes[path] = skipped_mode or mode
            if self._modes[path] == b"160000":
                self.submodules[path] = id.decode()
            if skipped_mode:
                self.skipped.add(path)

    @property
    def special(self) -> Iterable[str]:
        """The paths that the index holds as executables, links or submodules, or as not checked out."""
        return self._modes

    def rows_if_older(self, moment: int) -> bytes | None:
        """Return the rows that git gave, if nothing has written or replaced its index from a time on."""
        # In a sparse checkout the rows also depend on the files. Windows has no ctime to show a rename.
        if sys.platform != "linux" or may_be_sparse(self._folder):
            return None
        name = os.fsdecode(self._git("rev-parse", "--git-path", "index")).removesuffix("\n")
        stamps = [stamp_of(file) for file in (self._folder / name, (self._folder / name).parent)]
        return self._rows if name and all(stamp and stamp[0] < moment for stamp in stamps) else None

    def is_executable(self, path: str, on_disk: bool) -> bool:
        """Return whether git would store a file as executable, given the executable bit that it has on disk.

        Where git does not trust that bit (`core.filemode` is off), the mode in git's index decides.
        """
        in_index = self._modes.get(path) == b"100755"
        return on_disk if on_disk == in_index or self._is_set("core.filemode", os.name != "nt") else in_index

    def is_link_as_text(self, path: str) -> bool:
        """Return whether a regular file holds the text of a link, as git writes one on Windows."""
        return self._modes.get(path) == b"120000" and not self._is_set("core.symlinks", True)

    def is_behind(self, submodule: str) -> bool:
        """Return whether a submodule's checkout lacks the commit that the index holds for it."""
        ancestry = ("merge-base", "--is-ancestor", self.submodules[submodule], "HEAD")
        return git(self._folder / submodule, *ancestry, other_repository=True) is None

    def stored_without_crlf(self, sizes: Mapping[str, int]) -> set[str]:
        """Return the files whose CRLF line ends git would store as LF. `sizes` maps their paths to sizes."""
        named = list(sizes) if len(sizes) <= MOST_PATHSPECS else []
        which = ("--cached", "--others", "--exclude-per-directory=.gitignore", "--", *named)
        rows = self._git("--literal-pathspecs", "ls-files", "-z", "--eol", "--debug", *which)
        converted = set()
        for stored, on_disk, attributes, name, checked_out_size in _LINE_ENDS_ROW.findall(rows):
            if (path := os.fsdecode(name)) not in sizes:
                continue
            text = (attributes.split() or [b""])[0]
            # Git may have written the CRLF itself, under a setting that has changed since.
            is_own_work = stored == b"lf" and checked_out_size == b"%d" % sizes[path]
            is_automatic = text == b"text=auto" or (not text and self._is_set("core.autocrlf", False))
            # An automatic conversion spares binary files, and those that were committed with CRLF.
            is_spared = on_disk == b"-text" or stored in (b"crlf", b"mixed")
            if text == b"text" or is_own_work or (is_automatic and not is_spared):
                converted.add(path)
        return converted

    def _is_set(self, key: str, default: bool) -> bool:
        value = self._settings.get(key)
        return default if value is None else value.lower() not in ("false", "no", "off", "0")

    @cached_property
    def _settings(self) -> dict[str, str]:
        printed = self._git("config", "--get-regexp", r"^core\.(autocrlf|filemode|symlinks)$")
        return dict(line.partition(" ")[::2] for line in printed.decode(errors="replace").splitlines())

    def _git(self, *arguments: str) -> bytes:
        return git(self._folder, *arguments, other_repository=self._other_repository) or b""


GitListing = tuple[GitIndex, list[str]]
"""A repository's git index and its untracked files."""


@lru_cache(1)  # the index is listed again after a command, and has seldom changed
def _parsed(rows: bytes) -> tuple[tuple[str, ...], tuple[tuple[bytes, ...], ...]]:
    """Return all paths in the rows of an index, and the fields of each row that is not a plain file's."""
    return tuple(re.findall(r"\t([^\0]+)", os.fsdecode(rows))), tuple(_SPECIAL_ROW.findall(b"\0" + rows))


def indexed_files(folder: Path, *within: str, other_repository: bool = False) -> dict[str, bool]:
    """Map each tracked file, and each new one that is not ignored, to its skip-worktree bit."""
    arguments = ("-z", "-t", "--cached", "--others", "--exclude-standard", "--", *within)
    rows = split_fields(git(folder, "ls-files", *arguments, other_repository=other_repository))
    return {row[2:]: row[0] == "S" for row in rows}


@contextmanager
def listing_by_git(
    folder: Path, known_rows: bytes | None = None, *, other_repository: bool = False
) -> Iterator[Callable[[], GitListing]]:
    """Start git on a repository's index and on its new files, and yield a function that waits for both.

    Git is not asked for `known_rows` of the index. Ignore rules that only this clone has do not apply.
    """
    start = partial(running_git, folder, other_repository=other_repository)
    with (
        nullcontext(lambda: known_rows) if known_rows else start(*_ROWS) as rows,
        start("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore") as new,
    ):
        yield lambda: (
            GitIndex(folder, rows() or b"", other_repository=other_repository),
            split_fields(new()),
        )


def ignored_files(folder: Path) -> list[str]:
    """Return the untracked files that git ignores."""
    return split_fields(git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"))


def submodule_paths(folder: Path) -> set[str]:
    """Return the paths that the index holds as submodules."""
    return set(submodules_in(git(folder, "ls-files", "-z", "--stage")))


def tracked_among(folder: Path, paths: Iterable[str]) -> set[str]:
    """Return those of the paths that git tracks."""
    return set(split_fields(git(folder, "--literal-pathspecs", "ls-files", "-z", "--", *paths)))
