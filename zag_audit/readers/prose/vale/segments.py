"""A document as Vale's scopes see it: the segments of text that a rule searches."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from zag_audit.core.datafiles.front_matter import find_front_matter, text_fields
from zag_audit.core.location import Location
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.formats import suffix_of
from zag_audit.readers.prose.sentences import split_sentences
from zag_audit.readers.prose.spans import merged
from zag_audit.readers.prose.vale.comments import Switches
from zag_audit.readers.prose.vale.counts import Summary
from zag_audit.readers.prose.vale.scopes import INLINE, UNITS, Selector, parse_scope

MASK = "*"  # what Vale's rules see in place of code
RUNNING_TEXT = frozenset({"paragraph", "list", "blockquote"})  # the blocks of the summary
_NESTED = "nested field"
_LABELS = {
    "blockquote": ("blockquote",),
    "caption": ("table", "caption"),
    "figcaption": ("figure", "caption"),
    "img": ("attr", "alt"),
    "li": ("list",),
    "page-field": (_NESTED,),
    "td": ("table", "cell"),
    "th": ("table", "header"),
}
_INLINE_TAGS = {"strong": ("strong", "b"), "emphasis": ("em", "i"), "code": ("code", "tt")}
_ALWAYS_IGNORED_CLASSES = ("problematic", "pre", "code")
_ADDRESS = LazyPattern(r"(?:https?://|ftp://|www\.)[^\s<]*[^\s<?!.,:;*_~)\]\"']")
_CODE_MARKUP = LazyPattern(r"(?s)(?:`++ ?|<[^<>]*+>)?(.*?)(?: ?`++|</\w++>)?")
_NO_TEXT = LazyPattern(r"(?i)[\d\s:.+TZ-]*+|true|false|null|~")


class Ignored(NamedTuple):
    """What no rule searches in a document, as the keys of `.vale.ini` name it."""

    scopes: Sequence[str] = ()
    """IgnoredScopes: inline tags such as "a", and front matter such as "text.frontmatter.title"."""
    skipped: Sequence[str] = ("figure", "noscript", "iframe")
    """SkippedScopes: the tags of blocks, such as "blockquote"."""
    classes: Sequence[str] = ()
    """IgnoredClasses."""
    spans: Sequence[tuple[int, int]] = ()
    """The matches of TokenIgnores and BlockIgnores in the file's source."""
    nested_fields: bool = True
    """Whether to leave out front matter below the top level and AsciiDoc's page fields, as Vale does."""


class Segment(NamedTuple):
    """A text that a rule searches on its own, such as a heading or a sentence, with its place."""

    text: str
    start: int
    """Its offset in the document's prose, or in the file if `is_source`."""
    labels: frozenset[str] = frozenset()
    is_source: bool = False
    jumps: Sequence[tuple[int, int]] = ()
    """Each offset in `text` from which on the two drift apart, with its offset in the document."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of `text` to offsets in the document's prose, or in the file if `is_source`."""
        if not self.jumps:
            return self.start + start, self.start + end
        first = self._offset(start)
        return first, self._offset(end - 1) + 1 if end > start else first

    def _offset(self, at: int) -> int:
        index = bisect_right(self.jumps, at, key=lambda jump: jump[0])
        here, there = self.jumps[index - 1] if index else (0, self.start)
        # All the characters that stand for one in the document map to that one.
        return min(there + at - here, self.jumps[index][1]) if index < len(self.jumps) else there + at - here


class ScopedDocument:
    """One document's segments for any scope, and its comments to Vale. Make one, and share it among rules."""

    def __init__(self, document: Document, ignored: Ignored | None = None) -> None:
        self.document = document
        self._flat = document.flat
        self._ignored = ignored or Ignored()
        self._source = self._flat.parent.text() if self._flat.parent else document.source
        self._suffix = suffix_of(document.path)[1:]
        self._by_scope: dict[tuple[str, ...], list[Segment]] = {}
        self._texts: dict[tuple[str, ...], tuple[str, ...]] = {}

    def segments(self, scope: str | Iterable[str] = "text") -> list[Segment]:
        """Return the segments of a rule's scope, or of any of several scopes."""
        key = (scope,) if isinstance(scope, str) else tuple(scope)
        if key not in self._by_scope:
            self._by_scope[key] = self._select(parse_scope(key))
        return self._by_scope[key]

    def sentences_from(self, start: int, end: int) -> list[Segment]:
        """Return the sentences of paragraphs that start within a span of the document's prose."""
        first, last = (bisect_left(self._sentences, at, key=lambda each: each.start) for at in (start, end))
        return self._sentences[first:last]

    def texts(self, scope: tuple[str, ...]) -> tuple[str, ...]:
        """Return the text of each of a scope's segments."""
        if (texts := self._texts.get(scope)) is None:
            texts = self._texts[scope] = tuple([segment.text for segment in self.segments(scope)])
        return texts

    def in_file(self, segment: Segment, start: int, end: int) -> tuple[int, int]:
        """Map a span of a segment's text to offsets in the file."""
        if not end and "summary" in segment.labels:  # an alert about the whole document
            return 0, 0
        return self._place(segment, start, end)

    def _place(self, segment: Segment, start: int, end: int) -> tuple[int, int]:
        span = segment.span(start, end)
        return span if segment.is_source or not self._flat.size else self._flat.span(*span)

    def locate(self, segment: Segment, start: int, end: int) -> Location:
        """Return the lines and columns in the file of a span of a segment's text."""
        return self.document.lines.locate(*self.in_file(segment, start, end))

    def is_off(self, rule: str, segment: Segment, start: int, end: int) -> bool:
        """Return whether a comment to Vale hides this match of a rule, such as "Google.We"."""
        if not self._flat.vale_comments:
            return False
        return self._switches.is_off(rule, self._place(segment, start, end)[0], segment.text[start:end])

    @cached_property
    def _switches(self) -> Switches:
        flat = self._flat
        return Switches((flat.in_file(start, end)[0], text) for start, end, text in flat.vale_comments)

    def _select(self, selectors: list[Selector]) -> list[Segment]:
        whole = [each for each in selectors if not each.needs & UNITS]
        kinds = {block.labels for block in self._blocks} if whole else set()
        taken = {labels for labels in kinds if any(each.selects(labels) for each in whole)}
        found = [block for block in self._blocks if block.labels in taken] if taken else []
        for unit in sorted(UNITS):
            if wanted := [each for each in selectors if unit in each.needs]:
                # A part of a block that is searched whole would give each match twice.
                found += (
                    part
                    for part in self._units(unit)
                    if any(each.selects(part.labels) for each in wanted) and part.labels - {unit} not in taken
                )
        return found

    def _units(self, unit: str) -> Iterable[Segment]:
        if unit == "raw":
            return [Segment(self.document.source, 0, frozenset((unit, self._suffix)), True)]
        if unit in INLINE:
            return self._inline(unit)
        return self._sentences if unit == "sentence" else self._summary

    @cached_property
    def _text(self) -> str:
        """The document's prose at the same offsets, with code, addresses and what is ignored masked."""
        flat, ignored = self._flat, self._ignored
        text = self.document.written.replace(OPAQUE, MASK)
        tags, classes = {*ignored.scopes, *ignored.skipped}, {*ignored.classes, *_ALWAYS_IGNORED_CLASSES}
        # Code has no words here anyway, and Vale reads alt text even where it ignores images.
        tags = (tags | {"link-title"}) - {"code", "pre", "img"}
        hidden = [
            (start, end)
            for start, end, name, names in flat.elements
            if name in tags or (names and classes & {*names.split()})
        ]
        for span in ignored.spans:
            hidden += flat.parent.from_source(*span) if flat.parent else [span]
        spans = [span for each in merged(hidden) for span in flat.from_source(*each)]
        spans += (address.span() for address in _ADDRESS.finditer(text))
        spans += (
            (start, end)
            for start, end, target in flat.links
            if text[start:end].strip() in (target, target.removeprefix("mailto:"))
        )
        parts: list[str] = []
        done = 0
        for start, end in merged(spans):
            parts += text[done:start], MASK * (end - start)
            done = end
        return "".join(parts) + text[done:]

    @cached_property
    def _widths(self) -> list[tuple[int, int]]:
        """The offset and the typed width of each character that stands for code or for several spaces."""
        widths = []
        for at, mark, first, last in self._flat.squeezed(f" {OPAQUE}"):
            typed = self._source[first:last]
            if mark == OPAQUE and typed[0] == "`":
                widths.append((at, len(typed.strip("` ")) or 1))
            elif not typed.strip(" "):
                widths.append((at, len(typed)))
        return widths

    def _cut(self, start: int, end: int, labels: frozenset[str]) -> Segment:
        """Return a span of the prose as a segment, with its code and spaces as wide as they were typed."""
        text, widths = self._text, self._widths
        inside = widths[bisect_left(widths, (start,)) : bisect_left(widths, (end,))]
        if not inside:
            return Segment(text[start:end], start, labels)
        parts, jumps, done, shift = [], [], start, -start
        for at, width in inside:
            parts += [text[done:at], text[at] * (width - 1)]
            done, shift = at, shift + width - 1
            jumps.append((at + shift, at))
        return Segment("".join(parts) + text[done:end], start, labels, False, jumps)

    @cached_property
    def _blocks(self) -> list[Segment]:
        return [block for block in self._all_blocks if block.text.strip("* ")]

    @cached_property
    def _all_blocks(self) -> list[Segment]:
        """The blocks that are not skipped, also those that hold only code."""
        skipped = {*self._ignored.skipped, *[_NESTED] * self._ignored.nested_fields}
        blocks = [
            self._cut(start, end, labels)
            for (start, end, _), labels in zip(self._flat.blocks, self._block_labels(), strict=True)
            if skipped.isdisjoint(labels)
        ]
        blocks += self._other_fields()
        if refused := [each for each in parse_scope(self._ignored.scopes) if "frontmatter" in each.needs]:
            return [block for block in blocks if not any(each.selects(block.labels) for each in refused)]
        return blocks

    def _block_labels(self) -> Iterator[frozenset[str]]:
        """Yield the labels of each block of the prose, such as "text", "heading", "h2" and "md"."""
        flat = self._flat
        places = sorted((flat.in_source(at, at + 1)[0], at) for at, _, _ in flat.blocks)
        around: dict[int, tuple[str, ...]] = {}
        openers = set()
        marked = [(start, end, _LABELS[name]) for start, end, name, _ in flat.elements if name in _LABELS]
        labelled: dict[tuple[str, ...], int] = {}  # how far each kind has come, so nesting costs nothing
        for start, end, names in sorted((*marked, *self._fields)):
            first, last = bisect_left(places, (start,)), bisect_left(places, (end,))
            for _, at in places[max(first, labelled.get(names, 0)) : last]:
                if "alt" not in names or at >= flat.body_size:
                    around[at] = (*around.get(at, ()), *names)
            labelled[names] = max(last, labelled.get(names, 0))
            if first < last and "alt" not in names:
                openers.add(places[first][1])
        levels = {start: level for start, _, level in flat.headings}
        known: dict[tuple[str, ...], frozenset[str]] = {}
        for at, _, kind in flat.blocks:
            names = around.get(at, ())
            if at >= flat.body_size:
                names = _LABELS["img"] if "alt" in names else names
            elif kind == "heading":
                names += ("heading", f"h{levels.get(at, '')}")
            elif kind in ("cell", "grid-cell"):
                names += () if "header" in names else _LABELS["td"]
            elif kind == "item":
                names += ("list",)
            elif at not in openers:  # to Vale, the first paragraph of an item or a quotation is none
                names += ("paragraph",)
            yield known.get(names) or known.setdefault(names, frozenset(("text", self._suffix, *names)))

    @cached_property
    def _fields(self) -> list[tuple[int, int, tuple[str, ...]]]:
        """The span in the source and the labels of each text value of the front matter."""
        front = find_front_matter(self._source)
        return [
            (start, end, ("frontmatter", _NESTED if is_nested else key))
            for key, start, end, is_nested in (text_fields(self._source, front) if front else ())
            if not _NO_TEXT.fullmatch(self._source, start, end)
        ]

    def _other_fields(self) -> list[Segment]:
        """Return the values at the top level of the front matter that the document's prose leaves out."""
        read = {aside.start for aside in self._flat.asides}
        return [
            self._from_source(start, end, frozenset(("text", self._suffix, *names)))
            for start, end, names in self._fields
            if _NESTED not in names and start not in read
        ]

    def _from_source(self, start: int, end: int, labels: frozenset[str]) -> Segment:
        text = _ADDRESS.sub(lambda address: MASK * len(address[0]), self._source[start:end].rstrip())
        return Segment(text, self._flat.in_file(start, end)[0], labels, True)

    @cached_property
    def _sentences(self) -> list[Segment]:
        found = []
        for block in self._blocks:
            if "paragraph" in block.labels:
                first, last = block.span(0, len(block.text))
                labels = block.labels | {"sentence"}
                spans = split_sentences(f"{self._text[first:last]}\n")
                found += [self._cut(first + start, first + end, labels) for start, end in spans]
        return found

    @cached_property
    def _summary(self) -> list[Segment]:
        """The running text as one segment, without headings and tables. A blank line ends each block."""
        parts, jumps, size = [], [], 0
        for block in self._all_blocks:
            is_text = "list" in block.labels or block.text.strip("* ")  # an item of code is a sentence
            if is_text and block.labels & RUNNING_TEXT and "heading" not in block.labels:
                end = block.span(0, len(block.text))[1]
                jumps += [(size, block.start), *((size + here, there) for here, there in block.jumps)]
                parts.append(f"{block.text}\n\n")
                size += len(parts[-1])
                jumps.append((size - 1, end))
        labels = frozenset(("summary", self._suffix))
        text = Summary("".join(parts))
        text.blocks = self._count_blocks()
        return [Segment(text, jumps[0][1], labels, False, jumps)] if parts else []

    def _count_blocks(self) -> Counter[str]:
        """Return the number of headings at each level, and of list items, quotations and code blocks."""
        flat = self._flat
        counts = Counter(f"heading_h{heading.level}" for heading in flat.headings)
        counts.update(name for block in self._all_blocks for name in block.labels & {"list", "blockquote"})
        prose = sorted(flat.in_source(at, at + 1)[0] for at, _, _ in flat.blocks)
        # Lists, tables and front matter hold prose, so a container without any is a code block.
        counts["pre"] = sum(
            bisect_left(prose, start) == bisect_left(prose, end) for start, end in flat.containers
        )
        return counts

    def _inline(self, unit: str) -> Iterator[Segment]:
        flat = self._flat
        elements = [
            (start, end) for start, end, name, _ in flat.elements if name in _INLINE_TAGS.get(unit, ())
        ]
        if unit == "code":
            for span in elements:
                if code := _CODE_MARKUP.fullmatch(self._source, *span):
                    yield self._from_source(*code.span(1), frozenset((unit, self._suffix)))
            return
        spans = [(start, end) for start, end, _ in flat.links] if unit == "link" else []
        for span in merged(elements):
            if pieces := [piece for piece in flat.from_source(*span) if piece[0] < flat.body_size]:
                spans.append((pieces[0][0], pieces[-1][1]))
        blocks = [block for block in self._blocks if not block.is_source]
        for start, end in sorted(spans):
            start += self._text[start] == " "
            index = bisect_right(blocks, start, key=lambda block: block.start)
            if index and self._text[start:end].strip("* "):
                yield self._cut(start, end, blocks[index - 1].labels | {unit})
