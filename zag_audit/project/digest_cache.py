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
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import compress, count, islice
from operator import not_
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.cache import Cache
from zag_audit.core.files import Stamp, stamp_from, time_of_files
from zag_audit.project.file_hash import ContentDigest, hash_contents
from zag_audit.project.forks import in_halves
from zag_audit.project.stamps import NO_STAMP, Stamps

MAX_CACHED_DIGESTS = 400_000
MANY_FILES = 2_000
"""The number of files from which it pays to keep an answer about all of them together."""

_OPEN = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NONBLOCK"))
_SMALL_BYTES = 2**20  # a file that turns out not to be plain is read twice
# FAT has no ctime, a network's disk has another clock, and tmpfs and overlays can miss a write through mmap.
_FILE_SYSTEMS = {"ext3", "ext4", "xfs", "btrfs", "f2fs"}


class PlainFiles(NamedTuple):
    """The stamps and digests of those files in a list that are known to be plain, in its order."""

    stamps: Stamps
    digests: list[str]
    unsure: list[str]
    """The paths of the plain files that could change and keep their stamps."""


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

    def plain_digests(self, root: Path, paths: list[str]) -> PlainFiles:
        """Return the stamps and digests of the plain files, from the cache or else by reading them."""
        stamps = Stamps.of(root, paths)
        # 1. Start from the last long answer, which loads in a tenth of the time that the table takes.
        key = sha256(stamps.packed).digest() if self.enabled and len(stamps) >= MANY_FILES else None
        last = self.store.read("last digests", tuple[bytes, list[str]]) if key else None
        digests = last[1] if last and last[0] == key else [""] * len(stamps)
        gaps = [] if all(digests) else list(compress(count(), map(not_, digests)))
        # 2. Look in the table. Leave pipes and devices, which have no size, and large files to `contents`.
        unread = []
        for n in gaps:
            if (stamp := stamps[n]) != NO_STAMP and stamp not in self._others:
                digests[n] = self._plain.get(stamp, "")
                if not digests[n] and 0 < stamp[2] <= _SMALL_BYTES:
                    unread.append(n)
        # 3. Read the rest. No digest is stored unless its stamp can be trusted.
        folder, unsure = f"{root}/", {}
        read = in_halves(lambda part: [self._read_plain(folder + paths[n], stamps[n]) for n in part], unread)
        for n, (digest, can_keep) in zip(unread, read, strict=True):
            if can_keep:
                digests[n] = self._plain[stamps[n]] = digest
                self._has_news = True
            elif digest:
                unsure[n] = digest
        if key and gaps and digests.count("") < len(gaps):
            self.store.write("last digests", (key, digests))
        for n, digest in unsure.items():
            digests[n] = digest
        plain = Stamps()
        plain.extend(stamps, less=(others := [n for n in gaps if not digests[n]]))
        digests = list(filter(None, digests)) if others else digests
        return PlainFiles(plain, digests, [paths[n] for n in unsure])

    def holds(self, stamp: Stamp) -> bool:
        """Return whether the cache has the digest for a stamp, so that a write is sure to change that."""
        return stamp in self._others or stamp in self._plain

    def contents(self, file: str, status: os.stat_result) -> ContentDigest:
        """Return the digest of a regular file, whose `status` the caller has just taken."""
        if self.holds(stamp := stamp_from(status)):
            return self._others.get(stamp) or ContentDigest(self._plain[stamp])
        digest, _, can_keep = self._read(file, stamp, _OPEN)
        if can_keep:
            self._has_news = True
            if _is_plain(digest, status):
                self._plain[stamp] = digest.sha256
            else:
                self._others[stamp] = digest
        return digest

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

    def _read_plain(self, file: str, stamp: Stamp) -> tuple[str, bool]:
        """Return a file's digest and whether it can be kept. The digest is "" unless the file is plain."""
        try:
            digest, status, can_keep = self._read(file, stamp, _OPEN | os.O_NOFOLLOW)
        except OSError:
            return "", False  # `contents` will say what is wrong
        return (digest.sha256, can_keep) if _is_plain(digest, status) else ("", False)

    def _read(self, file: str, stamp: Stamp, flags: int) -> tuple[ContentDigest, os.stat_result, bool]:
        """Return a file's digest, its status, and whether any later write must change its stamp."""
        descriptor = os.open(file, flags)
        try:
            was_at_rest = (
                self.enabled
                # 1. The clock has ticked since the last change. Within a tick, a write would keep the ctime.
                and stamp[0] < time_of_files()
                # 2. No write is under way, and nothing has the file mapped. Either can outlast its ctime.
                and not _may_have_a_writer(descriptor)
            )
            digest, status = hash_contents(descriptor, stamp[2]), os.fstat(descriptor)
            can_keep = (
                was_at_rest
                # 3. This is the file that the caller looked at, and it has not changed meanwhile.
                and stamp_from(status) == stamp
                # 4. The file system sets the ctime on each write, by this computer's clock, in nanoseconds.
                and self._is_trusted(descriptor, status.st_dev)
                and stamp[0] % 10**9 > 0
            )
            return digest, status, can_keep
        finally:
            os.close(descriptor)

    def _is_trusted(self, descriptor: int, device: int) -> bool:
        if device not in self._trusted_devices:
            self._trusted_devices[device] = _file_system(descriptor) in _FILE_SYSTEMS
        return self._trusted_devices[device]


def _is_plain(digest: ContentDigest, status: os.stat_result) -> bool:
    is_special = status.st_mode & stat.S_IXUSR or not stat.S_ISREG(status.st_mode)
    return not (is_special or digest.without_crlf or digest.is_lfs_pointer)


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
        import fcntl

        try:
            # A writer that comes before the lease is given back sends a signal. The usual one would end us.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            return False
        except OSError:
            pass
    return True
