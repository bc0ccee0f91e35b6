"""`FlatText`, the output of every format reader: running text, with the structure that rules need."""

import re
from typing import Literal, NamedTuple

from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.spans import Excerpt

# The placeholder for code, an address or anything else that reads as a word but is not prose.
# It is ASCII, because Python and the phrase search both work faster on a text that is.
OPAQUE = "\x1a"

# Readers blank out markup with these two, where spaces would change the indentation.
GAP = "\x1f"  # reads as a space
STOP = "\x1e"  # ends the block

_ODD_SPACE = re.compile(r"(\s(?:\s++|(?<! )))")
_SPACES = re.compile(r"(  ++)")
_BARE_WORDS = LazyPattern(r"(?i)(?!(?:yes|no|on|off|true|false|null)$)[^\W\d_](?:[^\W_]|[ .-](?=\w))*+")

BlockKind = Literal["paragraph", "item", "heading", "cell", "grid-cell", "label"]


class TextBlock(NamedTuple):
    """The span and the kind of one block of prose, such as a paragraph, a list item or a table cell."""

    start: int
    end: int
    kind: BlockKind


class Heading(NamedTuple):
    """The span of a heading in the prose, and its level, from 1."""

    start: int
    end: int
    level: int


class TextLink(NamedTuple):
    """The span of a link's text in the prose, and the link's target."""

    start: int
    end: int
    target: str


class Image(NamedTuple):
    """An image's offset in the prose, and its alt text."""

    at: int
    alt: str | None
    """The alt text: empty for an image marked as decoration, and None if the author gave none."""


class Comment(NamedTuple):
    """A comment that may hold a `zag-audit:` suppression, with its span in the source."""

    start: int
    end: int
    text: str


Element = tuple[int, int, str, str]
"""A piece of markup: its start and end in the source, its name in HTML, such as "li", and its classes."""


class Aside(NamedTuple):
    """Prose outside the running text, such as alt text. `start` is its offset in the file's source."""

    start: int
    text: str
    kind: BlockKind


class FlatText(Excerpt):
    """A file's prose without markup, with one space between words and a line feed after each block.

    A format reader builds it by calling the methods below. Their `start` and `end` are offsets into the
    source, unless a method says otherwise.
    """

    def __init__(self, parent: Excerpt | None = None) -> None:
        super().__init__(parent)
        self.blocks: list[TextBlock] = []
        self.headings: list[Heading] = []
        self.links: list[TextLink] = []
        self.images: list[Image] = []
        self.comments: list[Comment] = []
        self.vale_comments: list[Comment] = []
        self.elements: list[Element] = []
        self.containers: list[tuple[int, int]] = []  # lists, tables and code blocks, in the source
        self.asides: list[Aside] = []
        self.figures: list[tuple[int, int, str | None]] = []  # images in directives, with their alt text
        self.body_size = 0  # where the running text ends, and the asides start
        self.hidden: list[tuple[int, int]] = []  # code and comments that a mask cannot know of, in the source
        self.unread: list[tuple[int, str]] = []  # what may hold prose but was not read, by source offset
        self.kept: list[tuple[int, int]] = []  # prose that no fix may change, in the source
        self.cells: list[tuple[int, int]] = []  # where each notebook cell starts in the file, and its number
        self.language: str | None = None
        self.languages: list[tuple[int, int, str]] = []  # spans of the source that declare a language
        self._block_start = 0
        self._kind: BlockKind = "paragraph"
        self._level = 0
        self._after_space = True

    def words(self, text: str, start: int, end: int) -> None:
        """Add words to the extracted prose, spaces collapsed. They map to `start`..`end` in the source."""
        # This is the hottest path of every reader, so it repeats what `put` and `space` do.
        spaced = text.replace("\n", " ")
        is_plain = spaced.isprintable()
        if is_plain and "  " not in spaced:
            text = spaced
        elif len(text) != end - start:
            text = _ODD_SPACE.sub(" ", text)
        else:
            self._spaced_words(_SPACES.split(spaced) if is_plain else _ODD_SPACE.split(text), start)
            return
        if self._after_space and text[:1] == " ":
            text, start = text[1:], start + 1
        if text:
            self._pieces += self.size, text, start, end
            self.size += len(text)
            self._after_space = text[-1] == " "

    def _spaced_words(self, parts: list[str], start: int) -> None:
        """Add words and wide gaps, which alternate in `parts`. Each gap becomes one space."""
        pieces, size, after_space, is_gap = self._pieces, self.size, self._after_space, False
        if after_space and parts[0][:1] == " ":
            parts[0], start = parts[0][1:], start + 1
        for part in parts:
            end = start + len(part)
            if not is_gap:
                if part:
                    pieces += size, part, start, end
                    size, after_space = size + end - start, False
            elif STOP in part:
                self.size, self._after_space = size, after_space
                self.begin()
                size, after_space = self.size, True
            elif not after_space:
                pieces += size, " ", start, end
                size, after_space = size + 1, True
            start, is_gap = end, not is_gap
        self.size, self._after_space = size, after_space or parts[-1][-1:] == " "

    def opaque(self, start: int, end: int) -> None:
        """Add one placeholder for source that reads as a word but is not prose, such as inline code."""
        self._pieces += self.size, OPAQUE, start, end
        self.size += 1
        self._after_space = False

    def space(self, start: int, end: int) -> None:
        """Add a space, unless the prose is at the start of a block or already ends in a space."""
        if not self._after_space:
            self.put(" ", start, end)
            self._after_space = True

    def line_break(self, start: int, end: int) -> None:
        """Add a line break, which ends the sentence but not the block."""
        if self.size > self._block_start:
            self.put("\n", start, end)
            self._after_space = True

    def begin(self, kind: BlockKind = "paragraph", level: int = 0) -> None:
        """End the current block of prose, and start one of this kind, such as a paragraph.
        A `level` above 0 makes the new block a heading of that level.
        """
        if self.size > self._block_start:
            end = self.size - self._after_space
            self.blocks.append(tuple.__new__(TextBlock, (self._block_start, end, self._kind)))  # quicker
            if self._level:
                self.headings.append(Heading(self._block_start, end, self._level))
            last = self._pieces[-1]
            self._pieces += self.size, "\n", last - 1, last
            self._block_start = self.size = self.size + 1
            self._after_space = True
        self._kind, self._level = kind, level

    def link(self, start: int, target: str = "") -> None:
        """Mark the prose from the offset `start`, in the prose, to its current end as the text of a link."""
        end = self.size - self._after_space
        if end > start >= self._block_start:
            self.links.append(TextLink(start, end, target))

    def image(self, alt: str | None, start: int, end: int) -> None:
        """Record an image with its alt text, and add a placeholder for it to the extracted prose."""
        self.images.append(Image(self.size, alt))
        self.opaque(start, end)

    def aside(self, text: str, start: int, kind: BlockKind) -> None:
        """Record prose outside the running text, such as alt text. It becomes a block after that text."""
        if text.strip():
            self.asides.append(Aside(start, text, kind))

    def can_hold_fix(self, at: int, words: str) -> bool:
        """Return whether an automatic fix may put these words at this offset of the prose.
        Text from an attribute or front matter takes only plain words, since punctuation could end the value.
        """
        return at < self.body_size or bool(_BARE_WORDS.fullmatch(words))

    def comment(self, text: str, start: int, end: int) -> None:
        """Record a document's comment if it speaks to zag-audit or to Vale, and so may suppress findings."""
        if "zag-audit:" in text:
            self.comments.append(Comment(start, end, text))
        elif "vale " in text:
            self.vale_comments.append(Comment(start, end, text))

    def element(self, name: str, start: int, end: int, classes: str = "") -> None:
        """Record markup that a rule's scope can name, such as "blockquote", "li", "th", "em" or "code"."""
        self.elements.append((start, end, name, classes))
