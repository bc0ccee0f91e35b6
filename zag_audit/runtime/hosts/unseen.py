"""Finds a command's changes to files that git does not see: ignored ones, and those in other repositories.

It reads no such file, since it may hold a secret or be a large build's output. So it gives only names.
"""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from zag_audit.core.files import Stamp, stamp_from
from zag_audit.core.layout import WORKSPACE_FOLDER
from zag_audit.runtime.git.paths import entries_below, is_work_path, lies_in
from zag_audit.runtime.hosts.watcher import Trail

MOST_UNWATCHED = 1_000
"""The most files compared before and after a command, of those that neither git nor the watcher sees."""


class UnseenFiles:
    """The state of the files out of git's sight before a command.

    `places` are the files and folders that git does not look into. Without a `trail`, none is watched.
    """

    def __init__(self, root: Path, places: set[str], trail: Trail | None) -> None:
        self._root, self._places, self._trail = root, places, trail
        self.is_partial = False
        """Whether more files may have changed than `changed` has yielded."""
        self._before = self._unwatched_stamps(places)

    def changed(self, places: set[str], listed: Container[str]) -> Iterator[str]:
        """Yield each path that has changed since, given the `places` that git does not look into now.

        A deleted path is left out if it lies in `listed`, whose earlier files the caller knows.
        """
        places = places | self._places
        before, after = self._before, self._unwatched_stamps(places)
        self.is_partial |= None in (before, after) or bool(self._trail and not self._trail.is_whole)
        if before is not None and after is not None:
            yield from sorted(path for path in before | after if before.get(path) != after.get(path))
        if trail := self._trail:
            # A folder that comes or goes takes along the ignored files in it.
            moved = {path for path in places if lies_in(path, trail.folders)} if trail.folders else set()
            reached = moved | {path for path in trail.paths if lies_in(path, places)}
            for path in sorted(filter(_counts, reached), key=lambda each: (each.count("/"), each)):
                if not os.path.lexists(self._root / path):
                    was_there = path not in trail.created and lies_in(path, self._places)
                    yield from [path] if was_there and not lies_in(path, listed) else []
                elif path in moved or path in trail.folders or trail.is_newer(path):
                    yield from self._files(path)

    def _unwatched_stamps(self, places: set[str]) -> dict[str, Stamp] | None:
        """Return the stamp of each unwatched file in `places`, or None if there are too many."""
        unwatched = self._trail.unwatched() if self._trail else {"."}
        if not unwatched:
            return {}
        tops = {path for path in places if lies_in(path, unwatched)}
        tops |= {path for path in unwatched if lies_in(path, places)}
        files = list(islice(chain.from_iterable(map(self._files, tops)), MOST_UNWATCHED + 1))
        return None if len(files) > MOST_UNWATCHED else dict(self._stamps(files))

    def _stamps(self, files: Iterable[str]) -> Iterator[tuple[str, Stamp]]:
        for path in files:
            with suppress(OSError):
                yield path, stamp_from(os.lstat(f"{self._root}/{path}"))

    def _files(self, path: str) -> Iterator[str]:
        """Yield a file's path, or the paths of the files below a folder."""
        if not _counts(path):
            return
        if (place := self._root / path).is_symlink() or not os.path.isdir(place):  # noqa: PTH112
            yield path
            return
        try:
            entries = entries_below(self._root, path)
            yield from (name for name, is_folder in entries if not is_folder and _counts(name))
        except OSError:
            self.is_partial = True


def _counts(path: str) -> bool:
    """Return whether a path belongs neither to git nor to zag, which writes its own files at any time."""
    return is_work_path(path) and path.partition("/")[0] != WORKSPACE_FOLDER
