"""Locations in a user's files, and strings that remember their location."""

from array import array
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple, Self


class Location(NamedTuple):
    """A range of text in a file. Lines and columns start at 1 and count code points; the end is exclusive."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    @classmethod
    def point(cls, path: str, line: int, column: int = 1) -> Self:
        """Return an empty range at one line and column."""
        return cls(path, line, column, line, column)

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        return self.end_line, self.end_column


class Text(str):
    """A string that remembers where the user wrote it, so that any later error can point there."""

    __slots__ = ("location",)
    location: Location

    @classmethod
    def at(cls, value: str, location: Location) -> Self:
        """Return `value` as a string that remembers the file, line and column where the user wrote it."""
        text = cls(value)
        text.location = location
        return text


class Name(Text):
    """An id from a user's file, such as a rule's. It keeps its location, and is read in lower case."""

    __slots__ = ()


def folded_id(id: str) -> str:
    """Return an id in lower case. The name of a Vale rule keeps its case, since it is that of a file."""
    family, slash, name = id.partition("/")
    return f"vale/{name}" if slash and family.lower() == "vale" else id.lower()


class LineIndex:
    """An index of a text's lines, which turns offsets into lines and columns, and back."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        # Unlike a string, bytes split only at CR and LF. The space makes a last line in every text.
        *lines, _ = (text.encode("ascii", "replace") + b" ").splitlines(keepends=True)
        self._starts = array("q", list(accumulate(map(len, lines), initial=0)))

    def locate(self, start: int, end: int) -> Location:
        """Return the location of the text between two offsets."""
        starts = self._starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        place = self._path, line, start - starts[line - 1] + 1, end_line, end - starts[end_line - 1] + 1
        return tuple.__new__(Location, place)  # twice as fast as the class's own constructor

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1
