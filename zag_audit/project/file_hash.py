"""Hashes the contents of one file, with and without the CRLF line ends that git may convert."""

import os
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from zag_audit.core.unfetched_files import pointer_target

if TYPE_CHECKING:
    from _hashlib import HASH

_BINARY_TEST_BYTES = 8000  # git calls a file binary if it has a zero byte this early
_CHUNK = 2**20


class ContentDigest(NamedTuple):
    """The digest of a file's contents, with the facts needed to work out how git would store the file."""

    sha256: str
    without_crlf: str | None = None
    """The digest of a file with each CRLF read as a line feed. None if the file is binary or has no CR."""
    is_lfs_pointer: bool = False
    """Whether the file is a Git LFS pointer. If so, `sha256` is that of the file to which it points."""


class LineFeedHash:
    """A running SHA-256 of a stream of bytes in which each CRLF is read as a line feed."""

    def __init__(self, earlier: "HASH | None" = None) -> None:
        """Start a new hash, or go on from the hash of `earlier` bytes that hold no CR."""
        self._hash, self._held = earlier.copy() if earlier else sha256(), b""

    def update(self, chunk: bytes) -> None:
        text = self._held + chunk
        self._held = b"\r" if text.endswith(b"\r") else b""  # its line feed may start the next chunk
        self._hash.update(text.removesuffix(self._held).replace(b"\r\n", b"\n"))

    def finish(self) -> str:
        """End the stream, and return its digest."""
        self._hash.update(self._held)
        return self._hash.hexdigest()


def hash_contents(descriptor: int, size: int) -> ContentDigest:
    """Hash an open file of about `size` bytes, in constant memory."""
    chunk = os.read(descriptor, min(size + 1, _CHUNK))
    if target := pointer_target(chunk):
        return ContentDigest(target, is_lfs_pointer=True)
    if len(chunk) == size and 13 not in chunk:
        return ContentDigest(sha256(chunk).hexdigest())
    is_text = chunk.find(0, 0, _BINARY_TEST_BYTES) < 0
    raw, folded = sha256(), None
    while chunk:
        if is_text and not folded and 13 in chunk:
            folded = LineFeedHash(raw)
        raw.update(chunk)
        if folded:
            folded.update(chunk)
        chunk = os.read(descriptor, _CHUNK)
    return ContentDigest(raw.hexdigest(), folded.finish() if folded else None)


def hash_text(text: str) -> str:
    """Return the SHA-256 of a string, such as a commit id, that takes the place of a file's contents."""
    return sha256(os.fsencode(text)).hexdigest()
