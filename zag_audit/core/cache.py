"""`Cache`, the private store in which one run keeps results for the next, outside the work tree.

The store knows nothing of what it holds. Whoever uses it must key each result on all that it depends on.

Invariants:
- A value is read only by the installation that wrote it, unchanged, and only for the same repository.
- A file that is damaged, or that another user could have written, counts as empty.
- So does a folder in the work tree, where a commit could put it.
- Nothing here fails a command. A cache that cannot be used only makes it slower.
- A file is replaced whole, so parallel runs lose at most each other's additions.
"""

import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from zag_audit import __version__
from zag_audit.core.files import resolves_through, stamp_from
from zag_audit.core.folders import DATA

FOLDER_VARIABLE = "ZAG_AUDIT_CACHE_DIR"
MAX_CACHE_BYTES = 256 * 2**20
MAX_CACHE_FILES = 500
MAX_VALUE_BYTES = MAX_CACHE_BYTES // 4

_OUR_NAME = re.compile(r"[0-9a-f]{32}\.zag-cache")
_IMPORTED_AT = time.time_ns()

T = TypeVar("T")


class Cache:
    """The cached values of one repository, each under a name. If not `enabled`, it is always empty."""

    def __init__(self, root: Path, *, enabled: bool = True) -> None:
        self._root = root
        self._folder = _folder_outside(root) if enabled and hasattr(os, "geteuid") else None

    @property
    def enabled(self) -> bool:
        """Whether values may be kept. If not, a caller can spare the work of making keys."""
        return self._folder is not None and _installation() is not None

    def read(self, name: str, shape: type[T]) -> T | None:
        """Return the value that was last written under `name`, as the type `shape`, or None."""
        with suppress(OSError, ValueError, msgspec.DecodeError), self._opened() as folder:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with os.fdopen(os.open(self._file(name), flags, dir_fd=folder), "rb") as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and _is_ours_alone(status):
                    seal, data = file.read(32), file.read(min(status.st_size, MAX_VALUE_BYTES))
                    if seal == self._seal(name, data):
                        with suppress(OSError):
                            os.utime(file.fileno())  # the files that were used longest ago go first
                        return msgspec.msgpack.decode(data, type=shape)
        return None

    def write(self, name: str, value: Any) -> None:
        """Keep a value that MessagePack can encode, unless it is too large. Text must be valid Unicode."""
        with suppress(OSError, ValueError, OverflowError), self._opened(create=True) as folder:
            if len(data := msgspec.msgpack.encode(value)) > MAX_VALUE_BYTES:
                return
            # There is no fsync, since the seal shows a file that a power cut has torn.
            temporary = f"{os.urandom(16).hex()}.zag-cache"
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            try:
                with os.fdopen(os.open(temporary, flags, 0o600, dir_fd=folder), "wb") as file:
                    file.writelines((self._seal(name, data), data))
                os.replace(temporary, self._file(name), src_dir_fd=folder, dst_dir_fd=folder)
            except OSError:
                os.unlink(temporary, dir_fd=folder)
            _evict(folder)

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[int]:
        """Open the folder, so that none can swap it after the check. Raise `OSError` if it is not usable."""
        if self._folder is None or not self.enabled:
            raise FileNotFoundError
        if create:
            # Under sudo, root must leave no folder in a user's home that the user cannot write to.
            nearest = next(each for each in (self._folder, *self._folder.parents) if each.exists())
            if nearest.stat().st_uid not in (0, os.geteuid()):
                raise PermissionError
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        folder = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            if not _is_ours_alone(os.fstat(folder)):
                raise PermissionError
            yield folder
        finally:
            os.close(folder)

    def _file(self, name: str) -> str:
        return f"{sha256(ascii((sys.prefix, self._root, name)).encode()).hexdigest()[:32]}.zag-cache"

    def _seal(self, name: str, data: bytes) -> bytes:
        seal = sha256(f"{_installation()}{self._file(name)}".encode())
        seal.update(data)
        return seal.digest()


def _folder_outside(root: Path) -> Path | None:
    """Return the cache's folder, or None if there is none outside the work tree that holds `root`."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser("~/.cache")  # noqa: PTH111, PTH117
    folder = Path(os.environ.get(FOLDER_VARIABLE) or Path(base, "zag-audit"))
    root = root.resolve()
    top = next((each for each in (root, *root.parents) if os.path.lexists(each / ".git")), root)
    return folder if folder.is_absolute() and not resolves_through(folder, top) else None


def _is_ours_alone(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


def _evict(folder: int) -> None:
    """Delete the files that were used longest ago, until the rest are within the limits."""
    files = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # a parallel run may have deleted it
                if _OUR_NAME.fullmatch(entry.name):
                    files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.name))
    total = 0
    for count, (_, size, name) in enumerate(sorted(files, reverse=True), 1):
        if (total := total + size) > MAX_CACHE_BYTES or count > MAX_CACHE_FILES:
            with suppress(OSError):
                os.unlink(name, dir_fd=folder)


@cache
def _installation() -> str | None:
    """Return a digest that changes with our version, our files, Python, and any installed package's version.

    Our files count since a checkout can change under one version. If one has changed since this process
    started, nobody knows which code it runs, and the result is None.
    """
    try:
        folders = (Path(__file__).parent.parent, DATA / "vocab", DATA / "standards")
        stamps = sorted(stamp for folder in folders for stamp in _stamps(str(folder)))
        listed = (os.listdir(each) for each in sys.path if each and Path(each).is_dir())  # noqa: PTH208
        packages = [name for names in listed for name in sorted(names) if name.endswith("-info")]
    except OSError:
        return None
    if _IMPORTED_AT < stamps[-1][0] <= time.time_ns():
        return None
    return sha256(ascii((__version__, sys.version, packages, stamps)).encode()).hexdigest()


def _stamps(folder: str) -> Iterator[tuple[int, ...]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield stamp_from(entry.stat())
            elif entry.name != "__pycache__":
                yield from _stamps(entry.path)
