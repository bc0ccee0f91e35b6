"""Lists folders, and finds from those listings the other names that hard links give to a file."""

import os
import stat
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.layout import OBJECTS


class Listing(NamedTuple):
    """The names in one folder, without those of symbolic links."""

    folders: list[str]
    files: str
    """The other names, joined by slashes, which takes little memory."""
    inodes: Sequence[int]
    """The inode number of each of those files."""


def list_folder(folder: str) -> Listing:
    """Return the names in a folder. Raise OSError if it cannot be listed."""
    folders, files, inodes = list[str](), list[str](), array("Q")
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            elif not entry.is_symlink():
                files.append(entry.name)
                inodes.append(entry.inode())
    return Listing(folders, "/".join(files), inodes)


def link_count(file: str | Path) -> int:
    """Return the number of names that a regular file has, or 0 if no such file is there."""
    with suppress(OSError, ValueError):
        facts = os.lstat(file)
        return facts.st_nlink if stat.S_ISREG(facts.st_mode) else 0
    return 0


class HardLinks:
    """The files below a root that have several names there. The tree is listed once, when first needed.

    Paths are relative to the root. Names in `.git` do not count, since a clone shares its objects that way.
    """

    def __init__(self, root: str | Path, lister: Callable[[str], Listing] = list_folder) -> None:
        self._inside, self._lister = f"{root}/", lister

    def other_names(self, path: str) -> list[str]:
        """Return a file's other names below the root."""
        if link_count(self._inside + path) < 2:
            return []
        return [name for name in self.names.get(path, ()) if name != path and self._is_same(name, path)]

    def same_text(self, path: str) -> list[str]:
        """Return a file's other names, unless it is empty. Package managers link all empty files as one."""
        with suppress(OSError, ValueError):
            facts = os.lstat(self._inside + path)
            if facts.st_nlink > 1 and facts.st_size:
                return self.other_names(path)
        return []

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """All the names of each path that shares its inode number with another."""
        listings = dict(self._walk())
        counts = Counter(chain.from_iterable(each.inodes for each in listings.values()))
        groups: dict[int, list[str]] = {inode: [] for inode, count in counts.items() if count > 1}
        for folder, listing in listings.items():
            if not groups.keys().isdisjoint(listing.inodes):
                for inode, name in zip(listing.inodes, listing.files.split("/"), strict=True):
                    if inode in groups:
                        groups[inode].append(folder + name)
        return {name: group for group in groups.values() for name in group}

    def _walk(self) -> Iterator[tuple[str, Listing]]:
        """Yield each folder's path, with its closing slash, and its listing."""
        waiting = [""]
        for folder in waiting:
            try:
                listing = self._lister((self._inside + folder)[:-1])
            except OSError:
                continue
            below = (folder + name for name in listing.folders if name != ".git")
            waiting += [f"{path}/" for path in below if path != OBJECTS]
            yield folder, listing

    def _is_same(self, one: str, other: str) -> bool:
        with suppress(OSError):  # another mount can have the same inode numbers
            return os.path.samestat(os.lstat(self._inside + one), os.lstat(self._inside + other))
        return False
