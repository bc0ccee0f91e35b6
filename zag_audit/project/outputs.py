"""A record of the reports that zag-audit wrote into the work tree, so that they make no evidence stale."""

from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.core.files import write_atomically
from zag_audit.core.location import Location
from zag_audit.project.files import relative_to

NOTES = ".workspace/outputs"
"""The folder that records which files zag-audit wrote. Git ignores it, so it belongs to one clone."""

_expected: set[Path] = set()


class _Note(Struct):
    path: str
    sha256: str | None
    """The digest of a file that zag-audit wrote, or None for a form that a person is meant to fill in."""


def expect_output(file: Path) -> None:
    """Mark a file that this process is about to write as zag-audit's own, so that evidence ignores it."""
    _expected.add(file)


def note_output(root: Path, file: Path, *, is_form: bool = False) -> None:
    """Store a note that zag-audit wrote `file`. A file outside the root needs no note."""
    if path := relative_to(root, file):
        note = _Note(path, None if is_form else _digest(file))
        store_note(root, f"{sha256(path.encode()).hexdigest()}.json", msgspec.json.encode(note))


def store_note(root: Path, name: str, data: bytes) -> None:
    """Store `data` under `name` in `.workspace/outputs`, a folder that git ignores."""
    for path, content in ((f"{NOTES}/.gitignore", b"*\n"), (f"{NOTES}/{name}", data)):
        if not (root / path).resolve().is_relative_to(root.resolve()):
            raise ZagError("This links to a place outside the root.", "Remove the link.", Location(path))
        write_atomically(root / path, content)


def own_outputs(root: Path) -> set[str]:
    """Return the paths of the reports and forms that zag-audit wrote and that git does not track.

    A report that someone has edited since is left out. The files that this command is about to write are in.
    """
    paths = {path for file in _expected if (path := relative_to(root, file))}
    for file in (root / NOTES).glob("*.json"):
        with suppress(OSError, msgspec.DecodeError):  # without its note, a file simply counts
            note = msgspec.json.decode(file.read_bytes(), type=_Note)
            if (root / note.path).is_file() and note.sha256 in (None, _digest(root / note.path)):
                paths.add(note.path)
    if not paths:
        return paths
    from zag_audit.project.git_index import tracked_among

    return paths - tracked_among(root, paths)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
