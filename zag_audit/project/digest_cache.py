"""`DigestCache`, which spares reading a file again while its stamp shows that nothing has written it.

A stamp is a file's ctime, mtime, size and inode. A program can set the mtime back, but not the ctime.

Invariants:
- Only facts about a file's bytes are kept. What git makes of line ends, links and modes is asked anew.
- A digest is kept only if any later write must change the stamp. `DigestCache._read` numbers the conditions.
- Those can be checked only on Linux. On other systems every file is read.
"""

import os
import signal
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import islice, repeat
from pathlib import Path

from msgspec.json import encode

from zag_audit.core.cache import Cache
from zag_audit.core.files import Stamp, stamp_from
from zag_audit.project.hashing import ContentDigest, hash_contents

if sys.platform == "linux":
    import fcntl

MAX_CACHED_DIGESTS = 400_000
MANY_FILES = 2_000
"""The number of files from which it pays to keep an answer about all of them together."""

_OPEN = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NONBLOCK"))
_CLOCK_OF_FILES = 5  # Linux's CLOCK_REALTIME_COARSE, which Python has no name for
# FAT has no ctime, a network's disk has another clock, and tmpfs and overlays can miss a write through mmap.
_FILE_SYSTEMS = {"ext3", "ext4", "xfs", "btrfs", "f2fs"}


class DigestCache:
    """Hashes the files of one repository, and keeps their digests for later runs.

    A plain file has no run bit and no CRLF to convert, and is no LFS pointer.
    """

    def __init__(self, store: Cache) -> None:
        self.store = store
        self._has_news = False
        self._trusted_devices: dict[int, bool] = {}

    @cached_property
    def enabled(self) -> bool:
        return sys.platform == "linux" and self.store.enabled

    def plain_digests(self, stamps: list[Stamp]) -> list[str]:
        """Return the digest of the plain file with each stamp, or "" where the cache has none."""
        # The last long answer is kept too, since it loads in a tenth of the time that the table takes.
        key = sha256(encode(stamps)).digest() if len(stamps) >= MANY_FILES else None
        last = self.store.read("last digests", tuple[bytes, list[str]]) if key else None
        if last and last[0] == key:
            return last[1]
        digests = list(map(self._plain.get, stamps, repeat("")))
        if key and digests.count("") < MANY_FILES:
            self.store.write("last digests", (key, digests))
        return digests

    def holds(self, stamp: Stamp) -> bool:
        """Return whether the cache has the digest for a stamp, so that a write is sure to change that."""
        return stamp in self._others or stamp in self._plain

    def contents(self, file: str, status: os.stat_result) -> ContentDigest:
        """Return the digest of a regular file, whose `status` the caller has just taken."""
        if self.holds(stamp := stamp_from(status)):
            return self._others.get(stamp) or ContentDigest(self._plain[stamp])
        descriptor = os.open(file, _OPEN)
        try:
            return self._read(descriptor, status)
        finally:
            os.close(descriptor)

    def save(self, in_use: Iterable[Stamp], tree_size: int) -> None:
        """Store any new digests. Once most are of files that have changed since, keep only those `in_use`."""
        if self._has_news:
            self._has_news = False
            is_full = len(self._plain) + len(self._others) > min(2 * tree_size, MAX_CACHED_DIGESTS)
            kept = list(islice(in_use, MAX_CACHED_DIGESTS)) if is_full else []
            for name, table in (("plain digests", self._plain), ("other digests", self._others)):
                self.store.write(name, {s: table[s] for s in kept if s in table} if is_full else table)

    @cached_property
    def _plain(self) -> dict[Stamp, str]:
        return self.store.read("plain digests", dict[Stamp, str]) or {}

    @cached_property
    def _others(self) -> dict[Stamp, ContentDigest]:
        return self.store.read("other digests", dict[Stamp, ContentDigest]) or {}

    def _read(self, descriptor: int, status: os.stat_result) -> ContentDigest:
        """Hash an open file, and keep its digest if any later write must change its stamp."""
        stamp = stamp_from(status)
        can_keep = (
            self.enabled
            # 1. The file system sets the ctime on each write, by this computer's clock and in nanoseconds.
            and self._is_trusted(descriptor, status.st_dev)
            and status.st_ctime_ns % 10**9
            # 2. That clock has ticked since the last change. Within one tick, a write would keep the ctime.
            and status.st_ctime_ns < time.clock_gettime_ns(_CLOCK_OF_FILES)
            # 3. No write is under way, and nothing has the file mapped. Either can outlast its ctime.
            and not _may_have_a_writer(descriptor)
        )
        digest = hash_contents(descriptor, status.st_size)
        # 4. This is the file that the caller looked at, and it has not changed meanwhile.
        if can_keep and stamp_from(os.fstat(descriptor)) == stamp:
            self._has_news = True
            if digest.without_crlf or digest.is_lfs_pointer or status.st_mode & stat.S_IXUSR:
                self._others[stamp] = digest
            else:
                self._plain[stamp] = digest.sha256
        return digest

    def _is_trusted(self, descriptor: int, device: int) -> bool:
        if device not in self._trusted_devices:
            self._trusted_devices[device] = _file_system(descriptor) in _FILE_SYSTEMS
        return self._trusted_devices[device]


def _file_system(descriptor: int) -> str | None:
    """Return the type of the file system that holds an open file, or None if Linux does not tell."""
    with suppress(OSError, IndexError):
        mount = Path(f"/proc/self/fdinfo/{descriptor}").read_bytes().partition(b"mnt_id:")[2].split()[0]
        for row in Path("/proc/self/mountinfo").read_bytes().splitlines():
            if row.startswith(mount + b" "):
                return os.fsdecode(row.partition(b" - ")[2].split()[0])
    return None


def _may_have_a_writer(descriptor: int) -> bool:
    """Return whether a process may have a file open for writing. If so, Linux refuses a lease on it."""
    if sys.platform == "linux":
        try:
            # A writer that comes before the lease is given back sends a signal. The usual one would end us.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            return False
        except OSError:
            pass
    return True
