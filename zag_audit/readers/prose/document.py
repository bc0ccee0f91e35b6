"""The `Document` class, which gives rules the prose of one file."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from zag_audit.core.extensions import NO_PLUGINS, Plugins
from zag_audit.core.location import LineIndex, Location
from zag_audit.core.phrases import fold
from zag_audit.readers.prose.flat_text import OPAQUE, TextBlock
from zag_audit.readers.prose.formats.extraction import flatten
from zag_audit.readers.prose.language import LanguagePassage, Languages, is_english
from zag_audit.readers.prose.quotations import (
    find_block_quotations,
    find_examples,
    find_quotations,
    find_quoted_phrases,
)
from zag_audit.readers.prose.sentences import hide_code, split_sentences
from zag_audit.readers.prose.spans import Spans


class Document:
    """The prose of one file, with its sentences, languages and quotations, and a map back to the source.

    Offsets are into `text` unless a name says otherwise.
    """

    def __init__(
        self,
        path: str,
        source: str,
        language: str | None = None,
        plugins: Plugins = NO_PLUGINS,
        read_as: str = "",
    ) -> None:
        """Extract the prose from a file's source.
        `language` is the one that the config gives this path, and applies if the file declares none.
        `read_as` is a suffix whose format holds in place of the path's own.
        """
        self.path, self.read_as = path, read_as
        self.source = source
        self.flat = flatten(source, path + read_as, plugins)
        self.flat.language = self.flat.language or language
        self._is_all_english = language is not None and is_english(language)
        self.written = self.flat.text()
        """The prose as the writer spelt it, without markup."""
        self.text = hide_code(self.written)
        """The prose that rules search: `written`, with addresses, identifiers and flags hidden."""

    @cached_property
    def folded(self) -> str:
        """The document's prose in lower case, with the same offsets as `text`."""
        return fold(self.text)

    @cached_property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.text))

    @cached_property
    def has_letters(self) -> bool:
        return any(map(str.isalpha, self.text.replace(OPAQUE, "")))

    @property
    def is_english(self) -> bool:
        """Whether neither the file nor the config declares a language other than English."""
        return is_english(self.flat.language)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.flat, self.text, self.path, trust_english=self._is_all_english)

    @property
    def in_english(self) -> "Document":
        """This document with its passages in other languages hidden, as code is. Offsets stay the same."""
        # To cache `self` would make a cycle, and keep every document in memory until the collector runs.
        return self._without_foreign if self.languages.foreign else self

    @cached_property
    def _without_foreign(self) -> "Document":
        foreign = self.languages.foreign
        english = Document.__new__(Document)
        english.path, english.source, english.flat = self.path, self.source, self.flat
        english.written, english.text = _hide(self.written, foreign), _hide(self.text, foreign)
        english.languages, english.read_as = self.languages, self.read_as
        return english

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """The start and the end of each sentence, in order."""
        return list(split_sentences(self.text))

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [start for start, _ in self.sentences]

    def is_quoted(self, start: int, end: int) -> bool:
        """Return whether a span of the prose overlaps text in quotation marks or square brackets."""
        blocks = self.flat.blocks
        for block in blocks[max(0, bisect_left(blocks, (start,)) - 1) : bisect_left(blocks, (end,))]:
            if block not in self._quotations:
                self._quotations[block] = Spans(find_quotations(self.written, [block]))
            if self._quotations[block].overlap(start, end):
                return True
        return False

    @cached_property
    def _quotations(self) -> dict[TextBlock, Spans]:
        return {}

    @cached_property
    def quoted_phrases(self) -> set[str]:
        """The short phrases that stand alone between quotation marks, in lower case."""
        return set(find_quoted_phrases(self.folded))

    @cached_property
    def examples(self) -> Spans:
        """The spans that show wording to avoid, or that hold other people's titles and speech."""
        return Spans(find_examples(self.written, self.flat))

    @cached_property
    def kept(self) -> Spans:
        """The spans that no fix may change, such as block quotes, as offsets into the source."""
        kept = [self.flat.in_file(*span) for span in self.flat.kept]
        return Spans([*kept, *find_block_quotations(self.source, self.path + self.read_as)])

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.path, self.source)

    def locate(self, start: int, end: int) -> Location:
        """Return the lines and columns in the file of a span of the prose."""
        return self.lines.locate(*self.flat.span(start, end))

    def cell_at(self, source_offset: int) -> int | None:
        """Return the number of the notebook cell at a source offset, or None if the file has no cells."""
        index = self.flat.cells and bisect_right(self.flat.cells, (source_offset, len(self.source)))
        return self.flat.cells[index - 1][1] if index else None

    def sentence_at(self, offset: int) -> tuple[int, int]:
        """Return the start and the end of the sentence that holds this offset."""
        return self.sentences[bisect_right(self.sentence_starts, offset) - 1]

    def block_at(self, offset: int) -> TextBlock:
        return self.flat.blocks[bisect_right(self.flat.blocks, (offset, len(self.text))) - 1]


def _hide(text: str, passages: list[LanguagePassage]) -> str:
    """Return prose with each passage that is not English replaced by as many `OPAQUE` filler characters."""
    parts: list[str] = []
    done = 0
    for start, end, _ in passages:
        # Keep the spaces at the edges and the final stop, so that words and sentences stay apart.
        core = text[start:end].strip().rstrip(".!?")
        start = text.index(core, start)
        parts += text[done:start], OPAQUE * len(core)
        done = start + len(core)
    return "".join(parts) + text[done:]
