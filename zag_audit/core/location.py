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
        if "\r" in text:
            text = text.replace("\r\n", " \n").replace("\r", "\n")
        sizes = [len(line) + 1 for line in text.split("\n")[:-1]]
        starts = accumulate(sizes, initial=0)
        # A list is quicker to make and to search, and an array is smaller.
        self._starts = list(starts) if len(sizes) < 100_000 else array("q", starts)

    def locate(self, start: int, end: int) -> Location:
        """Return the location of the text between two offsets."""
        starts = self._starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        place = self._path, line, start - starts[line - 1] + 1, end_line, end - starts[end_line - 1] + 1
        return tuple.__new__(Location, place)  # twice as fast as the class's own constructor

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1
