"""Watches the workspace's folders with inotify, so that a command costs no new look at unchanged ones.

Invariants:

- A folder gets its watch before it is listed, so a change is in the listing or in a later event.
- Nothing is remembered about a folder without a watch. That is one which cannot be read, lies on another
  mount or on a remote file system, or is past the limit. Without inotify, it is every folder.
- After lost events, a change of mounts or a replaced root, everything is looked at again.
"""

import os
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from ctypes import create_string_buffer
from functools import lru_cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread
from weakref import WeakSet

from zag_audit.core.files import time_of_files
from zag_audit.core.layout import OBJECTS
from zag_audit.runtime.hosts.listings import Listing, list_folder
from zag_audit.runtime.hosts.syscalls import function

_WRITTEN, _MOVED_FROM, _MOVED_TO, _CREATED, _DELETED = 0xE, 0x40, 0x80, 0x100, 0x200
_OVERFLOW, _IS_FOLDER = 0x4000, 0x4000_0000
_WANTED = 0xFCE | 0x0300_0000  # those, the folder's own end or move, and: only a folder, through no link
_EVENT = struct.Struct("iIII")
_MOST_CHANGES = 1_000
_MOST_IN_TRAIL = 20_000
_SHARE_OF_WATCHES = 4  # the user's editor needs some too
# The local file systems. On others, such as NFS, a file can change with no inotify event.
_LOCAL_FILE_SYSTEMS = {
    0xEF53: "ext4",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}


class Trail:
    """The paths that events have named since one moment, such as a command's start, relative to the root."""

    def __init__(self, watcher: "TreeWatcher") -> None:
        self.is_whole = True
        self.paths: set[str] = set()
        self.created: set[str] = set()
        """Those of the paths that did not exist at first."""
        self.folders: set[str] = set()
        """Those of the paths at which a folder came or went."""
        self._watcher, self._inside = watcher, f"{watcher.root}/"
        self._start = time_of_files()  # no later write gets an earlier time

    def add(self, file: str, mask: int) -> None:
        if (path := file.removeprefix(self._inside)) == file or (mask & _IS_FOLDER and mask & _WRITTEN):
            return
        if len(self.paths) >= _MOST_IN_TRAIL:
            self.is_whole = False
            return
        if mask & _CREATED and path not in self.paths:
            self.created.add(path)
        if mask & _IS_FOLDER:
            self.folders.add(path)
        self.paths.add(path)

    def is_newer(self, path: str, time_field: str = "st_ctime_ns") -> bool:
        """Return whether a file's time is not before the trail's start, or the file is gone."""
        with suppress(OSError):
            return bool(getattr(os.lstat(self._inside + path), time_field) >= self._start)
        return True

    def unwatched(self) -> set[str]:
        """Return the topmost folders whose changes the trail lacks."""
        folders = (each for each in self._watcher.unwatched if f"{each}/".startswith(self._inside))
        return {each[len(self._inside) :] or "." for each in folders}


class _ChangedFiles:
    """The files that events have named, and whether other files may have changed with them.

    Inotify names only the hard link through which a file was written. So each written file is followed
    through renames, to count its links in the end. If it is gone by then, any file may have been its link.
    """

    def __init__(self, *, is_whole: bool) -> None:
        self.is_whole = is_whole
        self._paths: set[str] = set()
        self._written: set[str] = set()
        self._replaced: set[str] = set()
        self._moving: set[int] = set()

    def add(self, path: str, mask: int, cookie: int) -> None:
        if not self.is_whole:
            return
        self._paths.add(path)
        is_lost = path in (self._written if mask & (_DELETED | _MOVED_TO) else self._replaced)
        self.is_whole = not is_lost and len(self._paths) <= _MOST_CHANGES
        if mask & (_DELETED | _MOVED_TO):
            self._replaced.add(path)
        if mask & _MOVED_FROM and path in self._written:
            self._written.remove(path)
            self._moving.add(cookie)
        elif mask & _WRITTEN or (mask & _MOVED_TO and cookie in self._moving):
            self._written.add(path)
            self._moving.discard(cookie)

    def paths(self) -> set[str] | None:
        with suppress(OSError):
            if self.is_whole and not self._moving and all(os.lstat(e).st_nlink == 1 for e in self._written):
                return self._paths
        return None


class TreeWatcher:
    """The listings of a tree's folders and the changes to its files, as of the last call of `update`.

    All paths are absolute, and lead through no link.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.unwatched: set[str] = set()
        """The topmost folders that have no watch."""
        self.notes: dict[str, set[object]] = {}
        """What callers have learnt about each watched folder. It is cleared when a name below it changes."""
        self._tops = {str(root)}
        self._skipped = {str(root / OBJECTS)}  # no command sees this folder, and it grows with each step
        self._quiet: tuple[str, ...] = ()
        self._folders: dict[int, str] = {}
        self._listings: dict[str, Listing] = {}
        self._changed = _ChangedFiles(is_whole=False)
        self._trails: WeakSet[Trail] = WeakSet()
        self._grounds: dict[str, object] = {}
        """The inode, the device and the inner mounts of each top folder."""
        self._events: int | None = None
        with suppress(OSError, ValueError):
            self._most = int(Path("/proc/sys/fs/inotify/max_user_watches").read_bytes()) // _SHARE_OF_WATCHES
            self._events = function("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)

    def include(self, folder: Path, without: Iterable[str]) -> None:
        """Also watch a folder outside the root, except for the named entries in it."""
        self._tops.add(str(folder))
        self._skipped.update(str(folder / name) for name in without)

    def mute(self, folder: Path) -> None:
        """Leave what happens below a folder out of `take_changes`."""
        self._quiet += (f"{folder}/",)

    def update(self) -> None:
        """Read the waiting events, forget what they outdate, and watch the new folders."""
        try:
            if self._events is not None:
                self._update(self._events)
        except OSError:
            self.close()

    def take_changes(self) -> set[str] | None:
        """Return the files that changed in watched folders since the last call, or None if that is unsure."""
        self.update()
        changed, self._changed = self._changed, _ChangedFiles(is_whole=self._events is not None)
        return changed.paths()

    def follow(self) -> Trail | None:
        """Return a trail that each later `update` adds to, or None if nothing is watched."""
        self.update()
        if self._events is None:
            return None
        self._trails.add(trail := Trail(self))
        return trail

    def listing(self, folder: str) -> Listing:
        """Return the names in a folder. Raise OSError if it cannot be listed."""
        if found := self._listings.get(folder):
            return found
        found = list_folder(folder)
        if folder in self.notes:
            self._listings[folder] = found
        return found

    def close(self) -> None:
        if self._events is not None:
            _close_in_a_child(self._events)
        self._events, self._changed = None, _ChangedFiles(is_whole=False)
        self.notes.clear()
        self._listings.clear()
        self._break_trails()

    def _break_trails(self) -> None:
        for trail in self._trails:
            trail.is_whole = False

    def _update(self, events: int) -> None:
        # 1. Find the folders that are new, gone or changed in themselves.
        stale, mounts = self._read(events), _mounts_below(self._tops)
        grounds: dict[str, object] = {top: (os.lstat(top)[1:3], mounts) for top in self._tops}
        stale.update(top for top in self._tops if grounds[top] != self._grounds.get(top))
        self._grounds = grounds
        if str(self.root) in stale:
            self._break_trails()
        if len(stale) > _MOST_CHANGES // 10:
            stale = self._tops
        if not stale:
            return
        # 2. Forget them, with all that lies below them.
        below = tuple(os.path.join(folder, "") for folder in stale)  # noqa: PTH118
        self._changed.is_whole &= all(each.startswith(self._quiet) for each in below)
        for folder in [each for each in (*self.notes, *self.unwatched) if f"{each}/".startswith(below)]:
            self.unwatched.discard(folder)
            self.notes.pop(folder, None)
            self._listings.pop(folder, None)
        old = {watch for watch, folder in self._folders.items() if folder not in self.notes}
        for watch in old:
            del self._folders[watch]
        # 3. Watch what is there now. A folder that has only moved gets its old watch back.
        waiting = [*self._tops, *(each for each in stale if each.rpartition("/")[0] in self.notes)]
        for folder in waiting:
            if not (folder in self.notes or folder in self._skipped):
                waiting += (f"{folder}/{name}" for name in self._watch(events, folder, mounts))
        for watch in old - self._folders.keys():
            with suppress(OSError):
                function("inotify_rm_watch", events, watch)

    def _watch(self, events: int, folder: str, mounts: list[str]) -> list[str]:
        """Watch and list a folder if that is possible, and return the names of the folders in it."""
        try:
            is_foreign = not _is_local(folder) if folder in self._tops else folder in mounts
            if not is_foreign and len(self.notes) < self._most:
                watch = function("inotify_add_watch", events, os.fsencode(folder), _WANTED)
                # A folder that is moved meanwhile can turn up twice. Its one watch serves the first path.
                if self._folders.setdefault(watch, folder) == folder:
                    self.notes[folder] = set()
                    return self.listing(folder).folders
        except (FileNotFoundError, NotADirectoryError):
            self.notes.pop(folder, None)
            return []
        except OSError:
            self.notes.pop(folder, None)
        self.unwatched.add(folder)
        return []

    def _read(self, events: int) -> set[str]:
        """Apply the waiting events to the notes, the listings and the changes. Return the stale folders."""
        stale, renamed, trails = set(), set(), list(self._trails)
        for watch, mask, cookie, name in _waiting(events):
            if mask & _OVERFLOW:
                stale |= self._tops
            elif folder := self._folders.get(watch):
                path = f"{folder}/{name}" if name else folder
                if not mask & _WRITTEN or mask & _IS_FOLDER:
                    renamed.add(folder)
                if path in self._skipped:
                    continue
                for trail in trails if name else ():
                    trail.add(path, mask)
                if mask & _IS_FOLDER or not name:
                    stale.add(path)
                elif not path.startswith(self._quiet):
                    self._changed.add(path, mask, cookie)
        for folder in renamed:
            self._listings.pop(folder, None)
            for each in with_parents(folder):
                self.notes.get(each, set()).clear()
        return stale


def with_parents(path: str) -> Iterator[str]:
    """Yield an absolute path and the folders above it, except for `/`."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def _waiting(events: int) -> Iterator[tuple[int, int, int, str]]:
    """Yield the watch, the mask, the cookie and the name of each event that waits to be read."""
    with suppress(BlockingIOError):
        data, at = os.read(events, 2**20), 0
        while at < len(data):
            watch, mask, cookie, size = _EVENT.unpack_from(data, at)
            at += _EVENT.size + size
            yield watch, mask, cookie, os.fsdecode(data[at - size : at].rstrip(b"\0"))
        if len(data) > 2**19:  # more may wait, and a busy writer must not keep us reading
            os.read(events, 2**23)
            yield -1, _OVERFLOW, 0, ""


def _mounts_below(tops: Iterable[str]) -> list[str]:
    """Return the mount points inside some folders. Inotify does not announce a new one."""
    below = tuple(f"{top}/" for top in tops)
    with open("/proc/self/mounts", "rb") as file:  # noqa: PTH123 - pathlib is slow
        return [point for point in _mount_points(file.read()) if point.startswith(below)]


@lru_cache(maxsize=1)
def _mount_points(table: bytes) -> list[str]:
    points = (row.split(b" ")[1] for row in table.split(b"\n")[:-1])
    return [os.fsdecode(re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), each)) for each in points]


def _is_local(folder: str) -> bool:
    """Return whether a folder is on a file system whose changes inotify always reports."""
    info = create_string_buffer(256)
    function("statfs", os.fsencode(folder), info)
    return folder != "/" and struct.unpack_from("I", info)[0] in _LOCAL_FILE_SYSTEMS


def _close_in_a_child(descriptor: int) -> None:
    """Let a child process do the last close of an inotify descriptor, which takes the kernel some 10 ms.

    That saves under a tenth of the time of a `zag ask` that runs commands, which is close to its speed
    target.
    """
    with suppress(OSError):
        try:
            words = ["/bin/sh", "-c", "read -r _"]
            child = Popen(
                words, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, pass_fds=[descriptor], cwd="/", env={}
            )
        finally:
            os.close(descriptor)
        Thread(target=child.communicate, daemon=True).start()
