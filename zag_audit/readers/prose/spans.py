"""Offsets in text: an excerpt that maps back to its source, and a set of spans to test for overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any


class Excerpt:
    """Text built from pieces of a source, which maps each of its offsets back to that source.

    A piece as long as its source maps character by character. Any other piece maps as a whole.
    """

    def __init__(self, parent: "Excerpt | None" = None) -> None:
        """Start an empty excerpt: text built from pieces of a source, whose offsets map back to it.
        Give `parent` if that source is itself an excerpt of the file.
        """
        self.size = 0
        self.parent = parent
        # Four items for each piece: its offset here, its text, and its start and end in the source.
        # A tuple for each would be slow to keep and to walk through.
        self._pieces: list[Any] = []

    def put(self, text: str, start: int, end: int) -> None:
        """Append `text` to the excerpt, and record that it came from the source offsets `start` to `end`."""
        self._pieces += self.size, text, start, end
        self.size += len(text)

    def text(self) -> str:
        return "".join(self._pieces[1::4])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of this extracted text to offsets in the original file.
        Call this only after all the text has been added.
        """
        return self.parent.span(*self.in_source(start, end)) if self.parent else self.in_source(start, end)

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of this excerpt to offsets in the text it was cut from: another excerpt, or the file."""
        offsets, pieces = self._offsets, self._pieces
        index = 4 * bisect_right(offsets, start) - 4
        at, text, first, last = pieces[index], pieces[index + 1], pieces[index + 2], pieces[index + 3]
        source_start = first + start - at if len(text) == last - first else first
        if end > at + len(text):
            index = 4 * bisect_right(offsets, end - 1) - 4
            at, text, first, last = pieces[index], pieces[index + 1], pieces[index + 2], pieces[index + 3]
        return source_start, first + end - at if len(text) == last - first else last

    def in_file(self, start: int, end: int) -> tuple[int, int]:
        """Map offsets in the source that this text was extracted from to offsets in the original file.
        They differ only if that source was itself extracted from the file, as a notebook's cell is.
        """
        return self.parent.span(start, end) if self.parent else (start, end)

    def from_source(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the spans of this excerpt that came from a span of the text that it was cut from."""
        pieces = self._in_source_order
        for index in range(max(0, bisect_left(pieces, (start,)) - 1), bisect_left(pieces, (end,))):
            first, last, at, size = pieces[index]
            if last > start and size == last - first:
                yield at + max(0, start - first), at + min(size, end - first)
            elif last > start:
                yield at, at + size

    def squeezed(self, marks: str) -> list[tuple[int, str, int, int]]:
        """Return each piece that is one of these characters and stands for more, with its place."""
        return [piece for piece in self._each_piece() if piece[1] in marks and piece[3] > piece[2] + 1]

    @cached_property
    def _in_source_order(self) -> list[tuple[int, int, int, int]]:
        pieces = self._each_piece()
        return sorted((first, last, at, len(text)) for at, text, first, last in pieces if text != "\n")

    @cached_property
    def _offsets(self) -> list[int]:
        return self._pieces[::4]

    def _each_piece(self) -> Iterator[tuple[int, str, int, int]]:
        items = iter(self._pieces)
        return zip(items, items, items, items, strict=True)


def merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return spans in order, with those that overlap joined into one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


class Spans:
    """A set of spans of a text, which may nest or overlap, indexed for quick tests of overlap."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._furthest = list(accumulate((end for _, end in ordered), max))

    def overlap(self, start: int, end: int) -> bool:
        """Return whether any text span in this set overlaps the offsets from `start` to `end`."""
        index = bisect_left(self._starts, end)
        return index > 0 and start < self._furthest[index - 1]
