"""The digests of the files that evidence is bound to. docs/formats/ledger.md gives the rules.

Invariants:
- A file's digest is that of what git would store, so that clones on different systems agree.
- A link counts by its text, and what it leads to in the repository counts too.
- A file that cannot be read raises an error. It is never left out in silence.
"""

import os
import stat
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from itertools import chain, filterfalse
from operator import itemgetter
from pathlib import Path

from zag_audit.core.cache import Cache
from zag_audit.core.errors import ZagError
from zag_audit.core.files import stamp_from, time_of_files
from zag_audit.core.location import Location
from zag_audit.project.digest_cache import DigestCache
from zag_audit.project.file_hash import hash_text
from zag_audit.project.files import relative_to
from zag_audit.project.git_index import GitIndex
from zag_audit.project.history import any_changed
from zag_audit.project.input_files import InputFiles, portable_name
from zag_audit.project.stamps import Stamps
from zag_audit.project.uncommitted import modified_files

METHOD = 2
"""The version of the method that lists and digests the files of a new ledger entry. Release 0.1.0 used 1."""
MAX_CONVERTED_BYTES = 256 * 2**20  # git reads a file whole to tell its line ends

_RUN_BIT = "+x"
_ABSENT = "absent"
COARSEST_CLOCK_NS = 3 * 10**9  # a file can change within one tick of a disk's clock and keep its times


class WorkTreeSnapshot:
    """The digests of a work tree's files at one moment. Each file is read on first use, and at most once."""

    def __init__(self, root: Path, ledgers: Collection[Path] = (), cache: DigestCache | None = None) -> None:
        self.root = root
        self.ignored: set[str] = set()
        """The normalised paths of the git-ignored files that evidence's input globs have matched so far."""
        self._files = InputFiles(root, ledgers)
        self._cache = cache or DigestCache(Cache(root, enabled=False))
        self._prefix = f"{root}/"
        self._digests: dict[str, str | None] = {}
        self._method_1: dict[str, str | None] = {}
        """The digest that release 0.1.0 gives each file where it differs from ours. None if it gave none."""
        self._with_crlf: dict[str, tuple[str, int]] = {}
        """The digest with LF, and the size, of each CRLF file, until git says if it would convert it."""
        self._unfetched: set[str] = set()
        self._links_out: set[str] = set()
        self._stamps = Stamps()
        self._unstamped: set[str] = set()
        self._unsure: set[str] = set()
        """The files that were read, and that could change and keep their stamps, or that have none."""
        self._link_targets: dict[str, list[str]] = {}
        self._taken, self._taken_by_files = time.time_ns(), time_of_files()

    @property
    def paths(self) -> list[str]:
        """The sorted files that evidence is bound to by default. Some may be tracked but deleted."""
        return self._files.paths

    def listing_meanwhile(self) -> AbstractContextManager[None]:
        """Have git list the files of a new snapshot while the caller does work that writes nothing."""
        return self._files.listing_meanwhile()

    def inputs(
        self, globs: tuple[str, ...], less: Collection[str] = (), method: int = METHOD
    ) -> dict[str, str]:
        """Return the digest of each file that a piece of evidence is bound to, by normalised path.

        These are the files that `globs` match, git-ignored ones too. With no globs, they are the files that
        evidence is bound to by default.
        """
        paths = self._files.matching(globs)
        if globs and method > 1:
            ignored = self._files.ignored_matching(globs)
            self.ignored.update(map(portable_name, ignored))
            paths = [*paths, *ignored]
        return self.listing(paths, less, method)

    def listing(
        self, paths: Iterable[str], less: Collection[str] = (), method: int = METHOD
    ) -> dict[str, str]:
        """Return the digest of each file in `paths`, and of each that a symbolic link among them leads to.

        The keys are paths in the form that is the same on every system (see `portable_name`). The paths in
        `less` are left out.
        """
        # 1. Hash the paths, and then the files behind any links among them, until no new file is found.
        pending, _ = list(paths), self._files.listed
        listing, seen = self._digests_of(pending, less), set[str]()
        while pending and self._link_targets:
            seen.update(pending)
            pending = list(
                {path for link in seen & self._link_targets.keys() for path in self._link_targets[link]}
                - seen
            )
            listing |= self._digests_of(pending, less)
        self._cache.save(self._stamps, len(self._files.listed))
        # 2. Use the digest without CRLF wherever git would store the file so.
        listing |= self._apply_line_end_rules(listing)
        # 3. For an entry of method 1, put back the digests that this method gave.
        for path in self._method_1.keys() & listing.keys() if method == 1 else ():
            del listing[path]
            if earlier := self._method_1[path]:
                listing[path] = earlier
        # 4. Add each submodule that is behind its commit, so that this counts as a change.
        for submodule, commit in self._files.lagging.items():
            if any(path.startswith(f"{submodule}/") for path in listing):
                listing[submodule] = hash_text(commit)
        # 5. Give each path that is not ASCII its portable name.
        non_ascii = {path: listing.pop(path) for path in sorted(filterfalse(str.isascii, listing))}
        for path, digest in non_ascii.items():
            name = portable_name(path)
            # Linux lets two names differ only in how they spell an accent.
            listing[name] = _joined(sorted([listing[name], digest])) if name in listing else digest
        return listing

    def unfetched(self, names: Collection[str]) -> list[str]:
        """Return the listed files that nothing here can examine: LFS pointers, and those not checked out."""
        return sorted(name for name in map(portable_name, self._unfetched) if name in names)

    def links_out(self, names: Collection[str]) -> list[str]:
        """Return the symbolic links in `names` that lead out of the repository.

        The digest of such a link covers only its target's path, and not the target's contents.
        """
        return sorted(name for name in map(portable_name, self._links_out) if name in names)

    def again(self) -> "WorkTreeSnapshot":
        """Return a new snapshot of the work tree as it is now. Untouched files are not read again."""
        later = WorkTreeSnapshot(self.root, self._files.ledgers, self._cache)
        limit, index = self._taken - COARSEST_CLOCK_NS, self._files.indexes.get("")
        with later._files.listing_meanwhile(index.rows_if_older(limit) if index else None):
            written = self._stamps.outdated(self.root, limit)
        written.update(self._unstamped, self._link_targets, self._unfetched)
        later._digests, later._stamps = self._digests.copy(), self._stamps.without(written)
        later._unsure = self._unsure.copy()
        for path in written:
            later._digests.pop(path, None)
        later._method_1 = {path: digest for path, digest in self._method_1.items() if path in later._digests}
        return later

    def rewritten_in(self, later: "WorkTreeSnapshot") -> list[str]:
        """Return the files that were written between two readings of the work tree: this one and `later`.

        Only files that both have read are compared.
        """
        return sorted(map(portable_name, self._stamps.differing(later._stamps)))

    def modified_after(self, moment: int, among: Collection[str], *, or_moved: bool = False) -> list[str]:
        """Return the paths in `among` of the files written after `moment`, a time in nanoseconds.

        With `or_moved`, a newer ctime counts too, as after a rename. Only files whose digest has already
        been taken are considered.
        """
        newer = (
            path
            for path, (moved, written, *_) in self._stamps.items()
            if max(written, or_moved * moved) > moment
        )
        return sorted(name for name in map(portable_name, newer) if name in among)

    def has_uncommitted(self, commit: str, less: Collection[str]) -> bool:
        """Return whether any of `paths`, but for those in `less`, differs from a commit."""
        paths, untracked = self.paths, self._files.untracked  # listing the first fills the second

        def includes_a_path(changes: set[str]) -> bool:
            return bool(changes) and any_changed(changes, set(paths).difference(less))

        unsure = chain(
            self._unsure, filterfalse(self._digests.__contains__, paths), self._files.indexes[""].submodules
        )
        return includes_a_path(untracked) or includes_a_path(
            modified_files(self.root, commit, self._stamps, self._taken_by_files, unsure, self._cache)
        )

    def _digests_of(self, paths: list[str], less: Collection[str]) -> dict[str, str]:
        """Return the digest of each file that exists. Work on whole lists is twice as fast as a loop."""
        if less:
            left_out = {*less, *(p for p in filterfalse(str.isascii, paths) if portable_name(p) in less)}
            paths = list(filterfalse(left_out.__contains__, paths))
        new = list(filterfalse(self._digests.__contains__, paths)) if self._digests else paths
        found = self._plain_digests(new) if new and sys.platform == "linux" else {}
        rest = filterfalse(found.__contains__, new) if len(found) < len(new) else ()
        read = {path: self._digest(path) for path in dict.fromkeys(rest)}
        self._digests.update(found)
        self._digests.update(read)
        if len(new) < len(paths):
            if paths == list(self._digests) and all(self._digests.values()):
                return self._digests.copy()  # type: ignore[return-value]
            read = dict(zip(paths, map(self._digests.__getitem__, paths), strict=True))
        found.update(filter(itemgetter(1), read.items()))  # type: ignore[arg-type]
        return found

    def _plain_digests(self, paths: list[str]) -> dict[str, str]:
        """Return the digests of the files that are plain both on disk and in git's index."""
        special = {prefix + path for prefix, index in self._files.indexes.items() for path in index.special}
        paths = list(filterfalse(special.__contains__, paths)) if special else paths
        if not paths:
            return {}
        stamps, digests, unsure = self._cache.plain_digests(self.root, paths)
        self._unsure.update(unsure)
        self._stamps.extend(stamps)
        return dict(zip(stamps.paths, digests, strict=True))

    def _digest(self, path: str) -> str | None:
        """Read a file and return its digest, or None if it is gone."""
        index, inner = self._files.index_of(path)
        self._unsure.add(path)
        self._unstamped.add(path)
        if commit := self._files.absent.get(path):
            self._unfetched.add(path)
            return hash_text(commit)
        try:
            return self._read(path, index, inner)
        except (FileNotFoundError, NotADirectoryError):
            self._unfetched.add(path)
            return _ABSENT if inner in index.skipped else None
        except OSError as error:
            hint = "Check its permissions, or leave it out of the inputs."
            raise ZagError(f"Cannot read the file: {error.strerror}.", hint, Location(path)) from error

    def _read(self, path: str, index: GitIndex, inner: str) -> str | None:
        file = self._prefix + path
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            if path in self._files.listed or portable_name(path) not in self.ignored:
                return self._link(path, os.readlink(file))  # noqa: PTH115, as Path would tidy the text
            status = Path(file).stat()  # git stores nothing of this link, so its target stands for it
        if not stat.S_ISREG(status.st_mode):
            return None
        self._stamps.append(path, stamp := stamp_from(status))
        self._unstamped.remove(path)
        if index.is_link_as_text(inner):
            return self._link(path, os.fsdecode(Path(file).read_bytes()))
        digest, without_crlf, is_lfs_pointer = self._cache.contents(file, status)
        if self._cache.holds(stamp):
            self._unsure.remove(path)
        if is_lfs_pointer:
            self._unfetched.add(path)
        run_bit = _RUN_BIT if index.is_executable(inner, bool(status.st_mode & stat.S_IXUSR)) else ""
        if run_bit or without_crlf:
            self._method_1.setdefault(path, without_crlf or digest)
        if without_crlf and status.st_size <= MAX_CONVERTED_BYTES:
            self._with_crlf[path] = without_crlf + run_bit, status.st_size
        return digest + run_bit

    def _apply_line_end_rules(self, listing: dict[str, str]) -> dict[str, str]:
        """Correct the digests of newly read files whose CRLF line ends git would store as LF.

        Each gets the digest of its text with LF. Return the corrected digests of the files in `listing`.
        """
        sizes: dict[GitIndex, dict[str, int]] = defaultdict(dict)
        paths: dict[tuple[GitIndex, str], str] = {}
        for path, (_, size) in self._with_crlf.items():
            index, inner = self._files.index_of(path)
            sizes[index][inner], paths[index, inner] = size, path
        converted = [
            paths[index, inner] for index in sizes for inner in index.stored_without_crlf(sizes[index])
        ]
        changed = {path: self._with_crlf[path][0] for path in converted}
        self._digests |= changed
        self._with_crlf.clear()
        return {path: digest for path, digest in changed.items() if path in listing}

    def _link(self, path: str, text: str) -> str:
        """Return the digest of a symbolic link's target path, and note the files that it leads to."""
        target = Path(os.path.realpath((self.root / path).parent / text))
        if inner := relative_to(self.root, target):
            self._link_targets[path] = [
                inner,
                *self._files.starting_with("" if inner == "." else f"{inner}/"),
            ]
        elif target.is_relative_to(self._files.repository):
            self._link_targets[path] = self._files.outside_the_root(target)
            self._method_1 |= dict.fromkeys(self._link_targets[path])
        elif os.path.lexists(target):
            self._links_out.add(path)
        return hash_text(text.replace(os.sep, "/"))


def _joined(parts: Iterable[str]) -> str:
    return hash_text("".join(f"{part}\0" for part in parts))
