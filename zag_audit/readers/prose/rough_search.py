"""`RoughSearch`, a quick way to find where a slow regular expression may match."""

import re
from collections.abc import Iterator

from zag_audit.core.patterns import LazyPattern

LETTERS = "abcdefghijklmnopqrstuvwxyz"


class RoughSearch:
    """A search in an ASCII copy of a text, in which each character of a class is one and the same.

    Python finds a pattern that starts with a fixed character several times as fast as one that starts
    with a class. Each character that `classes` leaves out, unless it is in `kept`, becomes a space.
    """

    def __init__(self, pattern: bytes, classes: dict[str, str], kept: str = "") -> None:
        """Take a pattern for the copy, and the characters that each character of the copy stands for."""
        self._pattern = LazyPattern(pattern)
        self._table = bytearray(b" " * 256)
        for mark, members in (*classes.items(), *zip(kept, kept, strict=True)):
            for member in members:
                self._table[ord(member)] = ord(mark)

    def finditer(self, text: str) -> Iterator[re.Match[bytes]]:
        """Yield each match in the copy, whose offsets are those of the text."""
        return self._pattern.finditer(text.encode("ascii", "replace").translate(self._table))
