"""The files that evidence is bound to, and their digests. docs/formats/ledger.md gives the rules.

Invariants:
- A file's digest is that of what git would store, so that clones on different systems agree.
- A link counts by its text, and what it leads to in the repository counts too.
- Ledgers, the event log, packs and our own reports are not among the default inputs.
- A file that cannot be read raises an error. It is never left out in silence.
"""

import os
import re
import stat
import sys
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, compress, filterfalse
from operator import itemgetter, ne
from pathlib import Path
from unicodedata import normalize

from zag_audit.core.cache import Cache
from zag_audit.core.errors import ZagError
from zag_audit.core.files import Stamp, stamp_from
from zag_audit.core.location import Location
from zag_audit.project.digest_cache import DigestCache, stamps_of
from zag_audit.project.file_hash import hash_text
from zag_audit.project.files import outside_packs, relative_to, walk
from zag_audit.project.git import git_text
from zag_audit.project.git_index import GitIndex, GitListing, listing_by_git
from zag_audit.project.globs import fixed_start, matcher
from zag_audit.project.history import any_changed
from zag_audit.project.ignored_files import IgnoredFiles
from zag_audit.project.outputs import own_outputs
from zag_audit.project.uncommitted import modified_files

METHOD = 2
"""The version of the method that lists and digests the files of a new ledger entry. Release 0.1.0 used 1."""
MAX_CONVERTED_BYTES = 256 * 2**20  # git reads a file whole to tell its line ends

_LEDGER_FILE = re.compile(
    r"(?:.*/)?(?:[0-9a-f]{64}\.jsonl(?:(?:\.[0-9]+)?\.damaged)?|\.zag-[0-9a-f]{16}\.tmp)"
)
_LOG = (".workspace/events.jsonl", ".workspace/objects/")
_RUN_BIT = "+x"
_ABSENT = "absent"
COARSEST_CLOCK_NS = 3 * 10**9  # a file can change within one tick of a disk's clock and keep its times


class WorkTreeSnapshot:
    """The digests of a work tree's files at one moment. Each file is read on first use, and at most once."""

    def __init__(self, root: Path, ledgers: Collection[Path] = (), cache: DigestCache | None = None) -> None:
        self.root = root
        self.ignored: set[str] = set()
        """The normalised paths of the git-ignored files that evidence's input globs have matched so far."""
        self._ledgers = ledgers
        self._cache = cache or DigestCache(Cache(root, enabled=False))
        self._untracked: set[str] = set()
        self._prefix = f"{root}/"
        self._indexes: dict[str, GitIndex] = {}
        """The git index of the repository and of each one inside it, by the prefix of its paths."""
        self._digests: dict[str, str | None] = {}
        self._method_1: dict[str, str | None] = {}
        """The digest that release 0.1.0 gives each file where it differs from ours. None if it gave none."""
        self._with_crlf: dict[str, str] = {}
        """The digest with LF line ends of each CRLF file, kept until git says if it would convert it."""
        self._unfetched: set[str] = set()
        self._links_out: set[str] = set()
        self._stamps: dict[str, Stamp] = {}
        self._unsure: set[str] = set()
        """The files that were read, and that could change and keep their stamps, or that have none."""
        self._link_targets: dict[str, list[str]] = {}
        self._lagging: dict[str, str] = {}
        """The submodules whose checkout lacks the commit that git's index names, each with that commit."""
        self._from_git: GitListing | None = None
        self._taken = time.time_ns()

    @cached_property
    def paths(self) -> list[str]:
        """The sorted files that evidence is bound to by default. Some may be tracked but deleted."""
        return sorted(self._without_our_own(self._listed))

    @contextmanager
    def listing_meanwhile(self) -> Iterator[None]:
        """Have git list the files of a new snapshot while the caller does work that writes nothing."""
        with listing_by_git(self.root) as wait:
            yield
            self._from_git = wait()

    def inputs(
        self, globs: tuple[str, ...], less: Collection[str] = (), method: int = METHOD
    ) -> dict[str, str]:
        """Return the digest of each file that a piece of evidence is bound to, by normalised path.

        These are the files that `globs` match, git-ignored ones too. With no globs, they are the files that
        evidence is bound to by default.
        """
        paths = self._matching(globs)
        if globs and method > 1:
            matches = matcher(globs)
            found = (real for path, real in self._ignored_files.under(globs) if matches(portable_name(path)))
            ignored = self._without_our_own(dict.fromkeys(found))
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
        pending, _ = list(paths), self._listed
        listing, seen = self._digests_of(pending, less), set[str]()
        while pending and self._link_targets:
            seen.update(pending)
            pending = list(
                {path for link in seen & self._link_targets.keys() for path in self._link_targets[link]}
                - seen
            )
            listing |= self._digests_of(pending, less)
        self._cache.save(self._stamps.values(), len(self._listed))
        # 2. Use the digest without CRLF wherever git would store the file so.
        listing |= self._apply_line_end_rules(listing)
        # 3. For an entry of method 1, put back the digests that this method gave.
        for path in self._method_1.keys() & listing.keys() if method == 1 else ():
            del listing[path]
            if earlier := self._method_1[path]:
                listing[path] = earlier
        # 4. Add each submodule that is behind its commit, so that this counts as a change.
        for submodule, commit in self._lagging.items():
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
        later = WorkTreeSnapshot(self.root, self._ledgers, self._cache)
        paths, limit = list(self._stamps), self._taken - COARSEST_CLOCK_NS
        with later.listing_meanwhile():
            stamps = stamps_of(self.root, paths, os.stat)
            written = list(compress(paths, map(ne, self._stamps.values(), stamps)))
        recent = (path for path, stamp in self._stamps.items() if stamp[0] >= limit)
        unstamped = filterfalse(self._stamps.__contains__, self._unsure)
        later._digests, later._stamps = self._digests.copy(), self._stamps.copy()
        later._unsure = self._unsure.copy()
        for path in chain(written, recent, unstamped, self._link_targets, self._unfetched):
            later._digests.pop(path, None)
            later._stamps.pop(path, None)
        later._method_1 = {path: digest for path, digest in self._method_1.items() if path in later._digests}
        return later

    def rewritten_in(self, later: "WorkTreeSnapshot") -> list[str]:
        """Return the files that were written between two readings of the work tree: this one and `later`.

        Only files that both have read are compared.
        """
        stamps = self._stamps.items() if self._stamps != later._stamps else ()
        return sorted(portable_name(path) for path, was in stamps if later._stamps.get(path, was) != was)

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
        paths, untracked = self.paths, self._untracked  # listing the first fills the second

        def includes_a_path(changes: set[str]) -> bool:
            return bool(changes) and any_changed(changes, set(paths).difference(less))

        unsure = chain(
            self._unsure, filterfalse(self._stamps.__contains__, paths), self._indexes[""].submodules
        )
        return includes_a_path(untracked) or includes_a_path(
            modified_files(self.root, commit, self._stamps, unsure, self._cache)
        )

    @cached_property
    def _listed(self) -> dict[str, None]:
        return dict.fromkeys(self._list(self.root, "", other_repository=False))

    @cached_property
    def _repository(self) -> Path:
        return (self.root / (git_text(self.root, "rev-parse", "--show-cdup") or "")).resolve()

    @cached_property
    def _ignored_files(self) -> IgnoredFiles:
        return IgnoredFiles(self.root, self._repository, self._listed)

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
        own = {path for path in paths if ".jsonl" in path or ".zag-" in path}
        own = set(filter(_LEDGER_FILE.fullmatch, own))
        folders = {path.rpartition("/")[0] for path in own}
        folders.update(filter(None, (relative_to(self.root, ledger) for ledger in self._ledgers)))
        own.update(f"{folder}/{name}" for folder in folders for name in (".gitattributes", ".gitignore"))
        own |= self._outputs
        own.update([path for path in paths if ".workspace/" in path and path.startswith(_LOG)])
        return outside_packs(self.root, filterfalse(own.__contains__, paths))

    def _matching(self, globs: tuple[str, ...]) -> list[str]:
        if not globs:
            return self.paths
        matches = matcher(globs)
        starts = {fixed_start(glob) for glob in globs if not glob.startswith("!")}
        outermost = sorted(start for start in starts if not start.startswith(tuple(starts - {start})))
        near = chain.from_iterable(_starting_with(self.paths, start) for start in outermost)
        plain = filter(matches, filter(str.isascii, near))
        # "lib/**" must reach "lib" itself, if that is a link or a submodule that is not checked out.
        folders = {glob.removesuffix("/**") for glob in globs if glob.endswith("/**")} & self._listed.keys()
        links = (
            folder for folder in folders if folder in self._unfetched or (self.root / folder).is_symlink()
        )
        return [*plain, *links, *(path for path in self._non_ascii if matches(portable_name(path)))]

    def _list(self, folder: Path, prefix: str, other_repository: bool) -> list[str]:
        """Return the file paths of a git repository and of those nested in it.

        Also remember its git index, and which of its submodules are absent or behind.
        """
        if not prefix and self._from_git:
            index, untracked = self._from_git
        else:
            with listing_by_git(folder, other_repository=other_repository) as wait:
                index, untracked = wait()
        self._indexes[prefix] = index
        listed = [*untracked, *index.tracked] or list(walk(folder))
        self._untracked.update(() if prefix else untracked)
        commits = index.submodules
        # Git lists a repository of its own as one path, which ends in a slash if it is not tracked.
        inner = {*commits, *(path[:-1] for path in untracked if path.endswith("/"))}
        present = {path for path in inner if os.path.lexists(folder / path / ".git")}
        self._digests |= {prefix + path: hash_text(commits[path]) for path in commits.keys() - present}
        self._unfetched.update(prefix + path for path in commits.keys() - present)
        self._lagging |= {prefix + p: commits[p] for p in commits.keys() & present if index.is_behind(p)}
        if prefix or present:
            listed = [prefix + path for path in listed if path.rstrip("/") not in present]
        for path in present:
            listed += self._list(folder / path, f"{prefix}{path}/", other_repository=True)
        return listed

    def _index_of(self, path: str) -> tuple[GitIndex, str]:
        """Return the git index of the innermost repository that holds a file, and the file's path in that."""
        prefix = max(filter(path.startswith, self._indexes), key=len) if len(self._indexes) > 1 else ""
        return self._indexes[prefix], path[len(prefix) :]

    def _digests_of(self, paths: list[str], less: Collection[str]) -> dict[str, str]:
        """Return the digest of each file that exists. Work on whole lists is twice as fast as a loop."""
        if less:
            left_out = {*less, *(p for p in filterfalse(str.isascii, paths) if portable_name(p) in less)}
            paths = list(filterfalse(left_out.__contains__, paths))
        new = list(filterfalse(self._digests.__contains__, paths)) if self._digests else paths
        found = self._plain_digests(new) if new and sys.platform == "linux" else {}
        read = {path: self._digest(path) for path in dict.fromkeys(filterfalse(found.__contains__, new))}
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
        special = {prefix + path for prefix, index in self._indexes.items() for path in index.special}
        paths = list(filterfalse(special.__contains__, paths)) if special else paths
        if not paths:
            return {}
        stamps, digests, unsure = self._cache.plain_digests(self.root, paths)
        self._unsure.update(unsure)
        self._stamps.update(compress(zip(paths, stamps, strict=True), digests))
        return dict(compress(zip(paths, digests, strict=True), digests))

    def _digest(self, path: str) -> str | None:
        """Read a file and return its digest, or None if it is gone."""
        index, inner = self._index_of(path)
        self._unsure.add(path)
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
            if path in self._listed or portable_name(path) not in self.ignored:
                return self._link(path, os.readlink(file))  # noqa: PTH115, as Path would tidy the text
            status = Path(file).stat()  # git stores nothing of this link, so its target stands for it
        if not stat.S_ISREG(status.st_mode):
            return None
        self._stamps[path] = stamp_from(status)
        if index.is_link_as_text(inner):
            return self._link(path, os.fsdecode(Path(file).read_bytes()))
        digest, without_crlf, is_lfs_pointer = self._cache.contents(file, status)
        if self._cache.holds(self._stamps[path]):
            self._unsure.remove(path)
        if is_lfs_pointer:
            self._unfetched.add(path)
        run_bit = _RUN_BIT if index.is_executable(inner, bool(status.st_mode & stat.S_IXUSR)) else ""
        if run_bit or without_crlf:
            self._method_1.setdefault(path, without_crlf or digest)
        if without_crlf and status.st_size <= MAX_CONVERTED_BYTES:
            self._with_crlf[path] = without_crlf + run_bit
        return digest + run_bit

    def _apply_line_end_rules(self, listing: dict[str, str]) -> dict[str, str]:
        """Correct the digests of newly read files whose CRLF line ends git would store as LF.

        Each gets the digest of its text with LF. Return the corrected digests of the files in `listing`.
        """
        sizes: dict[GitIndex, dict[str, int]] = defaultdict(dict)
        paths: dict[tuple[GitIndex, str], str] = {}
        for path in self._with_crlf:
            index, inner = self._index_of(path)
            sizes[index][inner], paths[index, inner] = self._stamps[path][2], path
        converted = [
            paths[index, inner] for index in sizes for inner in index.stored_without_crlf(sizes[index])
        ]
        changed = {path: self._with_crlf[path] for path in converted}
        self._digests |= changed
        self._with_crlf.clear()
        return {path: digest for path, digest in changed.items() if path in listing}

    def _link(self, path: str, text: str) -> str:
        """Return the digest of a symbolic link's target path, and note the files that it leads to."""
        target = Path(os.path.realpath((self.root / path).parent / text))
        if inner := relative_to(self.root, target):
            self._link_targets[path] = [
                inner,
                *_starting_with(self.paths, "" if inner == "." else f"{inner}/"),
            ]
        elif target.is_relative_to(self._repository):
            self._link_targets[path] = self._outside_the_root(target)
        elif os.path.lexists(target):
            self._links_out.add(path)
        return hash_text(text.replace(os.sep, "/"))

    def _outside_the_root(self, target: Path) -> list[str]:
        """List the files at `target`, which is in the git repository but outside the audited root.

        The paths are relative to that root, so they start with "../".
        """
        folder = target if target.is_dir() else next(filter(Path.is_dir, target.parents))
        prefix = f"{Path(os.path.relpath(folder, self.root)).as_posix()}/"
        if target == folder:
            listed = self._list(folder, prefix, other_repository=False)
            found = self._without_our_own([p for p in listed if not relative_to(self.root, self.root / p)])
        else:
            self._indexes.setdefault(prefix, GitIndex(folder))
            found = [prefix + target.relative_to(folder).as_posix()]
        self._method_1 |= dict.fromkeys(found)
        return found


def portable_name(path: str) -> str:
    """Return a path in the form that is the same on every system: Unicode NFC, with invalid bytes escaped."""
    return path if path.isascii() else normalize("NFC", os.fsencode(path).decode(errors="backslashreplace"))


def _joined(parts: Iterable[str]) -> str:
    return hash_text("".join(f"{part}\0" for part in parts))


def _starting_with(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "\U0010ffff")]
