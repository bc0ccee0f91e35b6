"""`Stamps`, which holds the stamps of many files, and takes them on two cores where it can."""

import os
import struct
from collections.abc import Iterable, Iterator
from itertools import compress, count
from operator import ne
from pathlib import Path

from zag_audit.core.files import Stamp, stamp_from
from zag_audit.project.forks import in_halves

NO_STAMP = (0, 0, 0, 0)

_ROW = struct.Struct("qqqQ")
_LATEST = 2**63 - 1  # in the year 2262


class Stamps:
    """A list of paths and their stamps. These are packed, as tuples would take a fifth of a large run."""

    def __init__(self, paths: Iterable[str] = (), packed: bytes | bytearray = b"") -> None:
        self.paths, self.packed = list(paths), bytearray(packed)

    @classmethod
    def of(cls, root: Path, paths: list[str], *, follow_links: bool = False) -> "Stamps":
        """Take the stamps of files below `root`. One that fails gets `NO_STAMP`."""
        return cls(paths, b"".join(in_halves(lambda part: [_taken(root, part, follow_links)], paths)))

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, place: int) -> Stamp:
        return _ROW.unpack_from(self.packed, place * _ROW.size)

    def __iter__(self) -> Iterator[Stamp]:
        yield from _ROW.iter_unpack(bytes(self.packed))

    def items(self) -> Iterator[tuple[str, Stamp]]:
        """Yield each path with its stamp."""
        return zip(self.paths, self, strict=True)

    def append(self, path: str, stamp: Stamp) -> None:
        """Add one path and its stamp."""
        self.paths.append(path)
        self.packed += _packed(stamp)

    def extend(self, other: "Stamps", less: Iterable[int] = ()) -> None:
        """Add the paths and stamps of another list, but for those in the places `less`."""
        start = 0
        for end in [*sorted(less), len(other)]:
            self.paths += other.paths[start:end]
            self.packed += other.packed[start * _ROW.size : end * _ROW.size]
            start = end + 1

    def outdated(self, root: Path, moment: int) -> set[str]:
        """Return the paths whose stamps no longer hold, or have a ctime from `moment` on."""
        now = Stamps.of(root, self.paths, follow_links=True)
        found = set(compress(self.paths, map(ne, self, now)) if now.packed != self.packed else ())
        ctimes = memoryview(now.packed).cast("q")[::4]
        if max(ctimes, default=0) >= moment:
            found.update(compress(self.paths, map(moment.__le__, ctimes)))
        return found

    def without(self, paths: set[str]) -> "Stamps":
        """Return a copy of the list that lacks these paths."""
        copy = Stamps()
        copy.extend(self, compress(count(), map(paths.__contains__, self.paths)) if paths else ())
        return copy

    def differing(self, other: "Stamps") -> list[str]:
        """Return the paths that both lists hold, with different stamps."""
        if (self.packed, self.paths) == (other.packed, other.paths):
            return []
        theirs = dict(other.items())
        return [path for path, stamp in self.items() if theirs.get(path, stamp) != stamp]


def _taken(root: Path, paths: list[str], follow_links: bool) -> bytearray:
    """Return the packed stamps of files. From an open folder, the system need not walk the root's path."""
    stat, pack, packed = os.stat if follow_links else os.lstat, _ROW.pack, bytearray()
    try:
        folder = os.open(root, os.O_RDONLY)
    except OSError:  # as on Windows
        folder, paths = None, [f"{root}/{path}" for path in paths]
    for path in paths:
        try:
            packed += pack(*(stamp := stamp_from(stat(path, dir_fd=folder))))
        except OSError:
            packed += pack(*NO_STAMP)
        except struct.error:
            packed += _packed(stamp)
    if folder is not None:
        os.close(folder)
    return packed


def _packed(stamp: Stamp) -> bytes:
    """Pack any stamp. One that does not fit comes back as another, so no digest is kept under it."""
    return _ROW.pack(*(max(-_LATEST, min(each, _LATEST)) for each in stamp[:3]), stamp[3] % 2**64)
