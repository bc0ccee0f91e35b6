"""Helpers that read users' files with clear errors, write files atomically, and detect changes to them."""

import os
import sys
import time
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from operator import attrgetter
from pathlib import Path
from stat import S_ISREG

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.core.unfetched_files import POINTER, UnfetchedError, pointer_target

MAX_FILE_BYTES = 32 * 2**20
MAX_SETTINGS_BYTES = 2**20  # the limit for a policy file too
_CLOCK_OF_FILES = 5  # Linux's CLOCK_REALTIME_COARSE, which Python has no name for

Stamp = tuple[int, int, int, int]
"""A file's ctime and mtime in nanoseconds, its size and its inode. Writing the file changes it."""


def read_text(path: Path, name: str, limit: int = MAX_FILE_BYTES, otherwise: str = "") -> str:
    """Return a UTF-8 file's text, with plain line feeds and no byte-order mark, or raise `ZagError`.

    Errors call the file `name`. `otherwise` is an extra hint for a file that is too large or is not text.
    """
    return decode(read_bytes(path, name, limit, otherwise), name, otherwise)


def read_bytes(path: Path, name: str, limit: int = MAX_FILE_BYTES, otherwise: str = "") -> bytes:
    """Return a regular file's bytes, or raise `ZagError`. The arguments are those of `read_text`."""
    try:
        if not S_ISREG((status := path.stat()).st_mode):
            raise ZagError("This is not a regular file.", "Name a file.", Location(name))
        refuse_large(status.st_size, name, limit, otherwise)
        with FileIO(path) as file:  # with no buffer, which would take three more system calls
            data = file.readall()
        if pointer_target(data):
            raise UnfetchedError(name, POINTER)
        return data
    except OSError as error:
        raise unreadable_error(error, name) from error


def read_standard_input(name: str) -> bytes:
    """Return all of standard input, or raise `ZagError` if it is over the size limit for a file."""
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    refuse_large(len(data), name)
    return data


def unreadable_error(error: OSError, name: str) -> ZagError:
    """Return the `ZagError` for an `OSError` that was raised while reading the file `name`."""
    hint = "Check the path and its permissions."
    return ZagError(f"Cannot read the file: {error.strerror}.", hint, Location(name))


def refuse_large(size: int, name: str, limit: int = MAX_FILE_BYTES, otherwise: str = "") -> None:
    """Raise `ZagError` if a file's size is over `limit`. `otherwise` is an extra hint."""
    if size > limit:
        message = f"The file is larger than the limit of {limit // 2**20} MiB."
        raise ZagError(message, f"Make it smaller. {otherwise}".strip(), Location(name))


def decode(data: bytes, name: str, otherwise: str = "") -> str:
    """Return UTF-8 bytes as text with plain line feeds, or raise `ZagError` if they are not such text."""
    if name.lower().endswith(".csv"):
        otherwise = 'In Excel, choose the type "CSV UTF-8".'
    hint = f"Save it as UTF-8. {otherwise}".strip()
    refuse_utf16(data, name)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        location = Location.point(name, error.object.count(b"\n", 0, error.start) + 1)
        raise ZagError("The file is not UTF-8 text.", hint, location) from error
    if "\0" in text:
        raise ZagError("The file holds a zero byte, so it is binary or UTF-16.", hint, Location(name))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def refuse_utf16(start: bytes, name: str) -> None:
    """Raise `ZagError` if a file's first bytes are a UTF-16 byte-order mark."""
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        hint = 'Save it as UTF-8. In Windows PowerShell, use "Out-File -Encoding utf8" in place of ">".'
        raise ZagError("The file is UTF-16, not UTF-8 text.", hint, Location(name))


def describe_encoding_change(data: bytes) -> str:
    """Return a sentence on how an editor or git changed a file's encoding or line ends, or "".

    It explains why the digests in a ledger file or an event log no longer match.
    """
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "It was saved again as UTF-16."
    if data.startswith(BOM_UTF8):
        return "It was saved again with a byte-order mark."
    return "Its line ends were changed to CRLF, as core.autocrlf does." if b"\r\n" in data else ""


def refuse_misnamed(root: Path, path: str) -> None:
    """Raise `ZagError` if an expected file is absent but one with nearly its name exists.

    An example is Risks.YML for risks.yaml. Ignoring that file would give a false pass.
    """
    folder, slash, wanted = path.rpartition("/")
    with suppress(OSError):
        for name in sorted(entry.name for entry in (root / folder).iterdir()):
            if name != wanted and _plain_name(name) == _plain_name(wanted):
                hint = f'Call it "{wanted}". No other name is read.'
                raise ZagError("This file has the wrong name.", hint, Location(folder + slash + name))


def _plain_name(name: str) -> str:
    """Return a file name without the usual variations, such as case and the ".txt" that Notepad adds."""
    return name.lower().removesuffix(".txt").lstrip(".").replace("_", "-").replace(".yml", ".yaml")


def write_atomically(path: Path, data: bytes, mode: int | None = None) -> None:
    """Write a file whole or not at all, creating its folders. It keeps its mode, unless one is given."""
    target = path.resolve()
    temporary = target.with_name(f".zag-{os.urandom(8).hex()}.tmp")
    try:
        new_folders = [folder for folder in target.parents if not folder.exists()]
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            if mode or target.exists():
                temporary.chmod(mode or target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
        for made in (target, *new_folders):
            sync_folder(made.parent)
    except OSError as error:
        hint = "Check the folder's permissions and the free space."
        raise ZagError(f"Cannot write {path}: {error.strerror}.", hint) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def sync_folder(folder: Path) -> None:
    """Flush a folder to disk, so that a new file name in it survives a power cut.

    Errors are ignored, since not every system supports this.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def time_of_files() -> int:
    """Return the ctime that a file would get now. It lags behind the true time by up to a tick."""
    return time.clock_gettime_ns(_CLOCK_OF_FILES) if sys.platform == "linux" else 0


def stamp_of(file: str | os.PathLike[str]) -> Stamp | None:
    """Return a file's ctime, mtime, size and inode, following links, or None if there is no file."""
    try:
        return stamp_from(os.stat(file))  # noqa: PTH116, as a Path for each of many files is slow
    except OSError:
        return None


stamp_from: Callable[[os.stat_result], Stamp] = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")
"""Return the ctime, mtime, size and inode from a `stat` result. They show whether a file was written."""


def resolves_through(path: Path, root: Path) -> bool:
    """Return whether `path` or a folder above it resolves into `root`.

    Whoever can write in `root` could then redirect the path.
    """
    inside = os.path.join(root, "")  # noqa: PTH118 - pathlib is slow
    return any(f"{os.path.realpath(step)}/".startswith(inside) for step in (path, *path.parents))
