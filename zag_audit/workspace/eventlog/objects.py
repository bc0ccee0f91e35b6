"""The object store, which holds command output and other large values that log events refer to.

An object's name is the digest of its bytes. Objects are redacted, private to the user, written atomically and
hidden from git.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Literal

from zag_audit.core.files import sync_folder
from zag_audit.core.git_files import git_folder
from zag_audit.core.layout import (
    LOG,
    OBJECTS,
    RECOVERY,
    WORKSPACE_FOLDER,
    EventLogError,
    open_private,
    open_regular,
    refuse_links,
)
from zag_audit.core.location import Location
from zag_audit.core.patterns import LazyPattern
from zag_audit.workspace.eventlog.redaction import object_bytes
from zag_audit.workspace.redaction import Redactor

ObjectState = Literal["missing", "damaged"]

_NAME = LazyPattern("[0-9a-f]{64}")
_PIECE_BYTES = 2**16


def object_path(name: str) -> str:
    """Return an object's path from the root. Raise RecordError if the name is not a digest."""
    if not _NAME.fullmatch(name):
        raise EventLogError(f'"{name[:80]}" is not the name of an object.', 'Run "zagd verify".')
    return f"{OBJECTS}/{name[:2]}/{name[2:]}"


def read_object(root: Path, name: str) -> bytes:
    """Return a stored object's bytes. Raise RecordError if it is missing or does not match its digest."""
    path, hint = object_path(name), 'Run "zag objects" to see what else is affected.'
    try:
        with os.fdopen(open_private(root, path), "rb") as file:
            data = file.read()
    except FileNotFoundError as error:
        raise EventLogError("This stored output is missing.", hint, Location(path)) from error
    if sha256(data).hexdigest() != name:
        raise EventLogError("This stored output does not match its name.", hint, Location(path))
    return data


def unsound_objects(root: Path, names: Iterable[str]) -> Iterator[tuple[str, ObjectState]]:
    """Read each of the named objects in full, and yield those that are missing or damaged, in order."""
    top = str(root)
    for start, group in groupby(sorted(names), lambda name: name[:2]):
        try:
            refuse_links(root, folder := f"{OBJECTS}/{start}")
        except EventLogError:
            yield from ((name, "damaged") for name in group)
            continue
        for name in group:
            try:
                if _digest(open_regular(top, f"{folder}/{name[2:]}")) != name:
                    yield name, "damaged"
            except (FileNotFoundError, NotADirectoryError):
                yield name, "missing"
            except EventLogError:
                yield name, "damaged"


def _digest(descriptor: int) -> str:
    """Return the digest of an open file, and close it. For a small file, a file object would cost more."""
    try:
        digest = sha256()
        while piece := os.read(descriptor, _PIECE_BYTES):
            digest.update(piece)
        return digest.hexdigest()
    finally:
        os.close(descriptor)


def stored_objects(root: Path) -> Iterator[tuple[str, int]]:
    """Yield the name and the size of each stored object."""
    refuse_links(root, OBJECTS)
    is_name = _NAME.fullmatch
    for folder in (root / OBJECTS).glob("??/"):
        with suppress(PermissionError), os.scandir(folder) as entries:
            start = folder.name
            for entry in entries:
                if is_name(name := start + entry.name):
                    yield name, entry.stat(follow_symlinks=False).st_size


_IGNORE = f"{WORKSPACE_FOLDER}/.gitignore"


def store_object(root: Path, content: object, redactor: Redactor | None = None) -> str:
    """Redact content and store it beside the event log. Return its digest, by which events name it.

    Bytes and text are stored as such, and any other value as JSON.
    """
    data = object_bytes(content, redactor or Redactor(os.environ))
    name = sha256(data).hexdigest()
    refuse_links(root, path := object_path(name))
    if not (root / path).exists():  # even a damaged object stays, until someone asks for a recovery
        write_private(root, path, [data])
    return name


def write_private(root: Path, path: str, parts: Iterable[bytes]) -> None:
    """Write a file atomically and sync it to the disk. Only the user can read the file."""
    folder = path.rpartition("/")[0]
    make_private_folder(root, folder)
    draft = f"{folder}/.draft-{os.urandom(8).hex()}"
    try:
        with os.fdopen(open_private(root, draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        (root / draft).replace(root / path)
    except BaseException:
        with suppress(OSError):
            (root / draft).unlink()
        raise
    sync_folder(root / folder)


def make_private_folder(root: Path, folder: str) -> None:
    """Create a folder below `.workspace`, with its parents, that only the user can enter.

    The folders for objects and for recovery also get a `.gitignore`.
    """
    refuse_links(root, folder)
    if not (root / folder).is_dir():
        parent = folder.rpartition("/")[0]
        if parent == WORKSPACE_FOLDER:
            (root / parent).mkdir(exist_ok=True)
        else:
            make_private_folder(root, parent)
        (root / folder).mkdir(mode=0o700, exist_ok=True)
        sync_folder(root / parent)
    if folder in (OBJECTS, RECOVERY):
        (root / folder).chmod(0o700)
        _create_if_empty(root, f"{folder}/.gitignore", "*\n")


def hide_log(root: Path) -> None:
    """Make git ignore the event log, without changing an existing `.gitignore`.

    If `.workspace/.gitignore` has content but does not list the log, git's own exclude file gets the rule.
    """
    refuse_links(root, WORKSPACE_FOLDER)
    (root / WORKSPACE_FOLDER).mkdir(exist_ok=True)
    if _create_if_empty(
        root,
        _IGNORE,
        "# The event log stays on this machine, and so does this file.\n/events.jsonl\n/.gitignore\n",
    ):
        return
    if b"/events.jsonl" in (root / _IGNORE).read_bytes().split() or not (
        git := git_folder(root, shared=True)
    ):
        return
    exclude, rule = git / "info" / "exclude", f"**/{LOG}".encode()
    if not exclude.exists() or rule not in exclude.read_bytes().split():
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("ab") as file:
            file.write(b"\n%s\n" % rule)


def _create_if_empty(root: Path, path: str, text: str) -> bool:
    """Write a private file unless it already has content, and return whether it was written.

    An empty file is overwritten, since a killed process can leave one.
    """
    if os.path.lexists(root / path) and (root / path).lstat().st_size:
        return False
    with os.fdopen(open_private(root, path, os.O_WRONLY | os.O_CREAT), "w") as file:
        file.write(text)
    return True
