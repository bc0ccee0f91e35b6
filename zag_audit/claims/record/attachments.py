"""Reads the documents that a person attaches to an attestation, and refuses those unfit for the ledger."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from zag_audit.claims.record.ledger_writer import LedgerWriter, refuse_secrets
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.core.unfetched_files import pointer_target
from zag_audit.ledger.entries import Attachment, Listing
from zag_audit.project.files import relative_to
from zag_audit.project.input_files import portable_name

MAX_ATTACHMENT_BYTES = 25 * 2**20


class FileToAttach(NamedTuple):
    """A document that has been read for an attestation, with its bytes."""

    attachment: Attachment
    data: bytes
    documents: Listing
    """The digests by which a change to the file shows. Empty unless it lives in the repository."""


def read_attachment(writer: LedgerWriter, file: Path) -> FileToAttach:
    """Read a file to attach. Refuse one that is absent, empty or too large, or a text with a secret.

    A file that git ignores counts as outside the repository, since another clone would lack it.
    """
    place, name = Location(file.as_posix()), portable_name(file.name)
    data = _read(file, place)
    refuse_secrets("The name of an attachment", name)
    if (text := searchable_text(data)) and (secrets := writer.redactor.find(text)):
        line = text.count("\n", 0, secrets[0].start) + 1
        hint = "Attach a copy without it. The ledger and each pack would keep it for good."
        raise ZagError("The file to attach holds a secret.", hint, Location.point(place.path, line))
    snapshot = writer.snapshot
    inner = (relative_to(writer.project.root, each) for each in (file, file.resolve()))
    path = next((each for each in inner if each and each in snapshot.paths), None)
    attachment = Attachment(name, sha256(data).hexdigest(), len(data), path and portable_name(path))
    return FileToAttach(attachment, data, snapshot.listing([path]) if path else {})


def _read(file: Path, place: Location) -> bytes:
    try:
        if not file.is_file():
            hint = "Attach its files one by one, or as one archive." if file.is_dir() else "Check the path."
            raise ZagError("There is no such file to attach.", hint, place)
        with file.open("rb") as stream:
            data = stream.read(MAX_ATTACHMENT_BYTES + 1)
    except OSError as error:
        message = f"The file to attach cannot be read: {error.strerror}."
        raise ZagError(message, "Check the path and its permissions.", place) from error
    if len(data) > MAX_ATTACHMENT_BYTES:
        message = f"An attachment can have at most {MAX_ATTACHMENT_BYTES // 2**20} MiB."
        raise ZagError(message, "Attach a smaller copy, or say in the note where it is kept.", place)
    if not data:
        raise ZagError("The file to attach is empty.", "Save it, and run this again.", place)
    if pointer_target(data):
        raise ZagError("The file to attach is only a Git LFS pointer.", 'Run "git lfs pull".', place)
    return data


def searchable_text(data: bytes) -> str:
    """Return a file's text, in which bytes of another encoding are replaced, or "" for a binary file."""
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return "" if data.startswith(b"%PDF-") or b"\0" in data[:8000] else data.decode("utf-8-sig", "replace")
