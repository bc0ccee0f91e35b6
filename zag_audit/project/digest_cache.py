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
from itertools import islice
from pathlib import Path

from msgspec import Struct

from zag_audit.core.cache import Cache
from zag_audit.core.files import Stamp, stamp_from
from zag_audit.project.hashing import ContentDigest, hash_contents

if sys.platform == "linux":
    import fcntl

MAX_CACHED_DIGESTS = 400_000

_NAME = "digests"
_OPEN = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NONBLOCK"))
_CLOCK_OF_FILES = 5  # Linux's CLOCK_REALTIME_COARSE, which Python has no name for
# FAT has no ctime, a network's disk has another clock, and tmpfs and overlays can miss a write through mmap.
_FILE_SYSTEMS = {"ext3", "ext4", "xfs", "btrfs", "f2fs"}


class _Digests(Struct):
    """What is known of files' bytes, by their stamps, oldest first."""

    plain: dict[Stamp, str] = {}
    others: dict[Stamp, ContentDigest] = {}


class DigestCache:
    """Hashes the files of one repository, and keeps their digests for later runs."""

    def __init__(self, store: Cache) -> None:
        self.store = store
        self._has_news = False
        self._trusted_devices: dict[int, bool] = {}

    @cached_property
    def enabled(self) -> bool:
        return sys.platform == "linux" and self.store.enabled

    @property
    def plain(self) -> dict[Stamp, str]:
        """The digests of the files that have no run bit, no CRLF to convert, and are no LFS pointers."""
        return self._known.plain

    def holds(self, stamps: Iterable[Stamp]) -> Iterable[bool]:
        """Return for each stamp whether the cache has its digest, so that a write is sure to change it."""
        plain, others = self._known.plain, self._known.others
        return [stamp in plain or stamp in others for stamp in stamps]

    def contents(self, file: str, status: os.stat_result) -> ContentDigest:
        """Return the digest of a regular file, whose `status` the caller has just taken."""
        stamp, known = stamp_from(status), self._known
        if found := known.others.get(stamp) or (stamp in known.plain and ContentDigest(known.plain[stamp])):
            return found
        descriptor = os.open(file, _OPEN)
        try:
            return self._read(descriptor, status)
        finally:
            os.close(descriptor)

    def save(self, in_use: Iterable[Stamp], tree_size: int) -> None:
        """Store any new digests. Once most are of files that have changed since, keep only those `in_use`."""
        if not self._has_news:
            return
        known, self._has_news = self._known, False
        if len(known.plain) + len(known.others) > min(2 * tree_size, MAX_CACHED_DIGESTS):
            kept = list(islice(in_use, MAX_CACHED_DIGESTS))
            known = _Digests(
                {stamp: known.plain[stamp] for stamp in kept if stamp in known.plain},
                {stamp: known.others[stamp] for stamp in kept if stamp in known.others},
            )
        self.store.write(_NAME, known)

    @cached_property
    def _known(self) -> _Digests:
        return (self.enabled and self.store.read(_NAME, _Digests)) or _Digests()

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
                self._known.others[stamp] = digest
            else:
                self._known.plain[stamp] = digest.sha256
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
