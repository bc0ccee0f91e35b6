"""The paths of the event log and related files in `.workspace`, and helpers that open them safely.

These files are private to their user, and are never reached through a symbolic link.
"""

import errno
import os
import stat
from pathlib import Path

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location

WORKSPACE_FOLDER = ".workspace"
SETTINGS_FILE = f"{WORKSPACE_FOLDER}/settings.toml"
POLICY_FILE = f"{WORKSPACE_FOLDER}/policy.toml"
LOG = f"{WORKSPACE_FOLDER}/events.jsonl"
OBJECTS = f"{WORKSPACE_FOLDER}/objects"
RECOVERY = f"{WORKSPACE_FOLDER}/recovery"
DAMAGE_MARKER = f"{RECOVERY}/damaged"

# Open without following a link, and without blocking on a pipe that stands in a file's place.
_SAFE_FLAGS = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class EventLogError(ZagError):
    """The error raised when the event log, or a file that belongs to it, cannot be read or written."""


def open_private(root: Path, path: str, flags: int = os.O_RDONLY) -> int:
    """Open a regular file below `root` without following links, and return its descriptor.

    A new file is readable only by its owner. Raise `FileNotFoundError` if the file does not exist.
    """
    refuse_links(root, path.rpartition("/")[0])
    return open_regular(root, path, flags)


def open_regular(root: Path | str, path: str, flags: int = os.O_RDONLY) -> int:
    """Open a file as `open_private` does, in a folder that has already passed `refuse_links`."""
    try:
        descriptor = os.open(f"{root}/{path}", flags | _SAFE_FLAGS, 0o600)
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise _link_error(path) from error
        raise
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise EventLogError("This is not a regular file.", "Move it away.", Location(path))
    return descriptor


def refuse_links(root: Path, folder: str) -> None:
    """Raise `EventLogError` if `folder`, or a folder between it and `root`, is a symbolic link."""
    while folder:
        if os.path.islink(f"{root}/{folder}"):  # noqa: PTH114 - pathlib is slow
            raise _link_error(folder)
        folder = folder.rpartition("/")[0]


def _link_error(path: str) -> EventLogError:
    return EventLogError(
        "This path is a symbolic link, and zag keeps no private file behind one.",
        "Remove the link.",
        Location(path),
    )
