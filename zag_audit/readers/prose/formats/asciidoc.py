"""Reads the prose of AsciiDoc block by block, as Asciidoctor parses it.

Every branch of a conditional is read. An included file is not, since it is a document of its own.
"""

import re
from typing import NamedTuple

from zag_audit.readers.prose.flat_text import GAP, BlockKind, FlatText
from zag_audit.readers.prose.formats import SUFFIXES, ProseFormat
from zag_audit.readers.prose.formats.asciidoc_attributes import (
    Attributes,
    AttributeValue,
    add_image,
    add_values,
    parse_attributes,
    roles_in,
    text_of,
)
from zag_audit.readers.prose.formats.asciidoc_inline import InlineReader
from zag_audit.readers.prose.formats.asciidoc_tables import data_format, split_cells
from zag_audit.readers.prose.formats.asides import add_front_matter, kind_of_field
from zag_audit.readers.prose.formats.html import HtmlReader

DEEPEST = 20
"""How many blocks may lie inside one another. A deeper one is reported as not read."""

_CONDITIONAL = re.compile(r"(?m)^(?:ifn?def::[^\s\[]*+\[(.*)\]|(?:ifeval|endif)::[^\s\[]*+\[.*\])[ \t\r]*+$")
_DELIMITER = re.compile(r"([-.=*_+/])\1{3,}+|--|[|,:!]={3,}+|```(?!`).*+")
_ATTRIBUTE_LIST = re.compile(r"""\[(?:[\w.#%{,"'].*|\[[\w:{][^\[\]]*+\])?\]""")
_ENTRY = re.compile(r":(!?\w[^:]*+):(?:[ \t]++|$)")
_TITLE = re.compile(r"\.\.?[^\s.]")
_SECTION = re.compile(r"(={1,6}+|#{1,6}+)[ \t]++")
_UNDERLINES = "=-~^+"
_BREAK = re.compile(r"'{3,}+|<{3,}+| {0,3}([-*_])( *+)\1\2\1")
_MACRO = re.compile(r"(\w[\w-]*+)::(?![\s:])[^\[]*+\[(.*)\]")
_ITEM = re.compile(
    r"(?:[ \t]*+(?:[-•]|\*++|\.++|\d++\.|[a-zA-Z]\.|[IVXivx]++\))|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\] )?"
)
_TERM_END = re.compile(r"(?<=.)(?::{2,4}|;;)(?:[ \t]++|$)")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ \t]++")
_BYLINE = re.compile(
    r"(?:(?:[^\W\d_a-z][\w.'-]*+|\{[\w-]++\}|<[^<>]++>|de|v[ao]n)[ ;,]*+)++|v?[\d{][^ ,]*+(?:, .*)?"
)
_STYLE = re.compile(r"[.#%]")
_PARAGRAPH = re.compile(r"\S.*+(?:\n[ \t\r]*+[^ \t\r\n].*+)*+")
_NOT_PROSE = {"asciimath", "comment", "latexmath", "listing", "literal", "source", "stem"}
_NOT_PROSE |= {"ditaa", "graphviz", "mermaid", "plantuml"}


class AsciiDocLine(NamedTuple):
    """One line of AsciiDoc, without the spaces at its end, and its offset in the source."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class _Page:
    """What the readers of all the blocks of one AsciiDoc page share."""

    def __init__(self, source: str) -> None:
        self.flat = FlatText()
        self.source = _CONDITIONAL.sub(_mask_conditional, source)
        self.inline = InlineReader(self.flat, self.source)
        self.entries: list[tuple[str, AttributeValue]] = []
        self.level_offset = 0

    def lines(self, start: int, end: int) -> list[AsciiDocLine]:
        """Return the lines in a span of the source, without those that hold only a conditional."""
        lines = []
        for text in self.source[start:end].split("\n"):
            if not text.startswith(GAP):
                lines.append(AsciiDocLine(start, text.rstrip()))
            elif rest := text.lstrip(GAP).rstrip():
                lines.append(AsciiDocLine(start + len(text) - len(text.lstrip(GAP)), rest))
            start += len(text) + 1
        return lines


def read(source: str, path: str) -> FlatText:
    """Return the prose of an AsciiDoc page."""
    page = _Page(source)
    _BlockReader(page, page.lines(add_front_matter(page.flat, source), len(source))).read()
    # The value of an attribute is prose if the page shows it, and is read once, where it is set.
    for name, value in page.entries:
        if kind_of_field(name) or name in ("navtitle", "doctitle") or name in page.inline.references:
            if " " in value.text:
                page.inline.block("label", value.start, value.end)
            if name != "doctitle" and name not in page.inline.references:
                page.flat.element("page-field", value.start, value.end)
            if name != "description":  # code may use it too
                page.flat.kept.append((value.start, value.end))
    return page.flat


def _mask_conditional(line: re.Match[str]) -> str:
    """Return the line of a conditional with all but its content blanked out."""
    return (GAP * (line.start(1) - line.start()) + line[1] if line[1] else "").ljust(len(line[0]), GAP)


def _term_end(text: str) -> re.Match[str] | None:
    """Return the marker that ends the term of a description list, if this line has one."""
    return _TERM_END.search(text) if ("::" in text or ";;" in text) and not text.startswith("//") else None


class _BlockReader:
    """A reader for the lines of an AsciiDoc page, or for those inside a block or a table cell."""

    def __init__(
        self, page: _Page, lines: list[AsciiDocLine], kind: BlockKind = "paragraph", depth: int = 0
    ) -> None:
        self._page, self._flat, self._lines = page, page.flat, lines
        self._kind, self._depth = kind, depth
        self._at = 0
        self._attributes: Attributes = {}  # those of the next block
        self._list: int | None = None  # the open list's index among the containers

    def read(self) -> None:
        lines = self._lines
        start: int | None = None  # where the next block starts, with its title and its attributes
        is_attached = False  # whether the next block belongs to the item above it
        while self._at < len(lines):
            line = lines[self._at]
            if not line.text or line.text == "+":
                is_attached = bool(line.text)
                self._at += 1
            elif line.text.startswith("//") and not line.text.startswith("///"):
                self._flat.comment(line.text[2:], line.start, line.end)
                self._at += 1
            elif line.text.startswith("////") and not line.text.strip("/"):
                self._delimited(line, "comment")
            elif line.text[0] == ":" and (entry := _ENTRY.match(line.text)):
                self._entry(entry[1].lower(), line.start + entry.end())
            else:
                start = line.start if start is None else start
                if not self._metadata(line):
                    self._record(line, start, self._block(line, is_attached), is_attached)
                    start, is_attached, self._attributes = None, False, {}

    def _record(self, line: AsciiDocLine, start: int, is_item: bool, is_attached: bool) -> None:
        """Record the extent of the block just read, and of its list, for suppressions and scopes."""
        flat, end = self._flat, self._last_end()
        if is_item and self._list is None:
            self._list = len(flat.containers)
            flat.containers.append((start, end))
        elif self._list is not None and (is_item or is_attached):
            flat.containers[self._list] = flat.containers[self._list][0], end
        else:
            self._list = None
        if self._list is not None:
            flat.element("li", line.start, end)
        if not line.text.startswith(("include::", "toc::", "'''", "<<<")):
            flat.containers.append((start, end))
        if self._attributes:
            roles = f"{roles_in(text_of(self._attributes, 0))} {text_of(self._attributes, 'role')}".strip()
            if roles:
                flat.element("div", start, end, roles)

    def _last_end(self) -> int:
        return self._lines[self._at - 1].end

    def _peek(self, ahead: int = 0) -> str:
        index = self._at + ahead
        return self._lines[index].text if index < len(self._lines) else ""

    def _style(self) -> str:
        return _STYLE.split(text_of(self._attributes, 0), 1)[0] if self._attributes else ""

    def _metadata(self, line: AsciiDocLine) -> bool:
        """Read a line that gives the next block attributes or a title, and return whether it was one."""
        text = line.text
        if text[0] == "[" and _ATTRIBUTE_LIST.fullmatch(text):
            if text[1] != "[":
                attributes = parse_attributes(self._page.source, line.start + 1, line.end - 1)
                if self._style() and text[1] in ".#%":  # a role or an id leaves the style as it is
                    attributes.pop(0, None)
                add_values(self._flat, attributes, "title", "caption")
                self._attributes |= attributes
        elif text[0] == "." and _TITLE.match(text):
            self._flat.kept.append((line.start, line.end))  # a cross-reference may name the title
            self._page.inline.block("label", line.start + 1, line.end)
        else:
            return False
        self._at += 1
        return True

    def _entry(self, name: str, start: int) -> None:
        """Read the value of an attribute of the document, which may go on over several lines."""
        page = self._page
        self._at += 1
        while self._peek(-1).endswith((" \\", " +")) and self._peek():
            self._at += 1
        value = AttributeValue(start, page.source[start : self._last_end()])
        page.entries.append((name, value))
        if name == "lang" and re.fullmatch(r"[\w-]+", value.text):
            self._flat.language = self._flat.language or value.text
        elif name.strip("!") == "compat-mode":
            page.inline.plus_is_code = "!" not in name
        elif name.strip("!") == "leveloffset" and re.fullmatch(r"(?:[-+]?\d)?", value.text):
            is_relative = value.text.startswith(("+", "-"))
            page.level_offset = page.level_offset * is_relative + int(value.text or 0)

    def _block(self, line: AsciiDocLine, is_attached: bool) -> bool:
        """Read the block that starts at this line, and return whether it is an item of a list."""
        text, style = line.text, self._style()
        if style in ("quote", "verse"):
            add_values(self._flat, self._attributes, 1, 2, "attribution", "citetitle")
            self._flat.kept += ((value.start, value.end) for value in self._attributes.values())
        if _DELIMITER.fullmatch(text):
            self._delimited(line, style)
        elif self._section(line, style, is_nested=is_attached or self._depth > 0):
            pass
        elif style in _NOT_PROSE and not text.startswith("include::"):
            while self._peek() not in ("", "+"):
                self._at += 1
        elif _BREAK.fullmatch(text):
            self._at += 1
        elif text[-1] == "]" and (macro := _MACRO.fullmatch(text)):
            self._macro(line, macro)
        elif marker := _ITEM.match(text):
            self._text("item", line.start + marker.end(), in_list=True)
            return True
        elif marker := _term_end(text):
            self._description(line, marker)
            return True
        else:
            self._paragraph(line, style, in_list=is_attached and self._list is not None)
        return False

    def _macro(self, line: AsciiDocLine, macro: re.Match[str]) -> None:
        flat = self._flat
        self._at += 1
        attributes = parse_attributes(self._page.source, line.start + macro.start(2), line.end - 1)
        if macro[1] == "image":
            alt: Attributes = {"alt": self._attributes["alt"]} if "alt" in self._attributes else {}
            flat.begin("label")
            add_image(flat, alt | attributes, line.start, line.end)
            flat.begin()
        elif macro[1] != "include":  # an extension's macro may hold a sentence, such as why a feature is old
            flat.kept.append((line.start, line.end))
            for key, value in attributes.items():
                if " " in value.text and (isinstance(key, int) or kind_of_field(key)):
                    self._page.inline.block("label", value.start, value.end)

    def _section(self, line: AsciiDocLine, style: str, is_nested: bool) -> bool:
        """Read the title of a section at this line, and return whether there was one."""
        text, below = line.text, self._peek(1)
        if marker := _SECTION.match(text):
            level, start = len(marker[1]), line.start + marker.end()
            end = line.start + len(text.removesuffix(f" {marker[1]}"))
        elif (
            abs(len(text) - len(below)) < 2
            and len(below) > 1
            and below[0] in _UNDERLINES
            and not below.strip(below[0])
            and any(map(str.isalnum, text))
            and (style in ("discrete", "float") or not (is_nested or _ITEM.match(text)))
        ):
            level, start, end = _UNDERLINES.index(below[0]) + 1, line.start, line.end
            self._at += 1
        else:
            return False
        self._at += 1
        is_title = level == 1 and not self._flat.headings
        self._page.inline.block("heading", start, end, min(6, max(1, level + self._page.level_offset)))
        for _ in range(2 * is_title):  # the authors, and the revision
            self._at += bool(_BYLINE.fullmatch(self._peek()))
        return True

    def _skip_text(self, in_list: bool) -> None:
        """Move past this line and those that continue its text."""
        self._at += 1
        while text := self._peek():
            if (
                text == "+"
                or _DELIMITER.fullmatch(text)
                or (text[0] == "[" and _ATTRIBUTE_LIST.fullmatch(text))
            ):
                break
            if text.startswith("include::") or (in_list and (_ITEM.match(text) or _term_end(text))):
                break
            if in_list and text[-1] == "]" and _MACRO.fullmatch(text):
                break
            self._at += 1
        while self._peek(-1).startswith("//") and not self._peek(-1).startswith("///"):
            self._at -= 1  # a comment at the end belongs to what follows

    def _text(self, kind: BlockKind, start: int, in_list: bool) -> None:
        self._skip_text(in_list)
        self._page.inline.block(kind, start, self._last_end())

    def _description(self, line: AsciiDocLine, marker: re.Match[str]) -> None:
        self._flat.kept.append((line.start, line.start + marker.start()))
        self._page.inline.block("label", line.start, line.start + marker.start())
        if marker.end() < len(line.text):
            self._text("item", line.start + marker.end(), in_list=True)
            return
        self._at += 1
        # The description may stand further down, and is no literal block if it is indented.
        below = self._at
        while below < len(self._lines) and self._lines[below].text[:2] in ("", "//"):
            if self._lines[below].text.startswith("///"):
                return
            below += 1
        text = self._peek(below - self._at)
        is_item = _ITEM.match(text) or _term_end(text)
        if text[:1].isspace() and not is_item:
            for comment in self._lines[self._at : below]:
                self._flat.comment(comment.text[2:], comment.start, comment.end)
            self._at = below
            self._text("item", self._lines[below].start, in_list=True)
        elif text[:1].isalnum() and below == self._at and not (is_item or _MACRO.fullmatch(text)):
            self._paragraph(self._lines[below], "", in_list=True, kind="item")

    def _paragraph(
        self, line: AsciiDocLine, style: str, in_list: bool, kind: BlockKind | None = None
    ) -> None:
        first, is_indented = self._at, line.text[0] in " \t"
        self._skip_text(in_list or (is_indented and self._list is not None))
        end = self._last_end()
        if style in ("quote", "verse") or line.text.startswith("> "):
            self._quotation(line.start, end)
        if style == "pass":
            HtmlReader(self._flat, self._page.source, end).read(line.start)
        elif line.text.startswith("> "):
            quoted = [
                AsciiDocLine(start + 2, text[2:]) if text[:2] in (">", "> ") else AsciiDocLine(start, text)
                for start, text in self._lines[first : self._at]
            ]
            self._nest(quoted, self._kind)
        elif not is_indented or style in ("normal", "quote", "verse") or style.isupper():
            label = _ADMONITION.match(line.text)
            self._page.inline.block(kind or self._kind, line.start + (label.end() if label else 0), end)

    def _quotation(self, start: int, end: int) -> None:
        self._flat.kept.append((start, end))
        self._flat.element("blockquote", start, end)

    def _nest(self, lines: list[AsciiDocLine], kind: BlockKind) -> None:
        if self._depth < DEEPEST:
            _BlockReader(self._page, lines, kind, self._depth + 1).read()
        elif lines:
            self._flat.unread.append((lines[0].start, f"a block inside more than {DEEPEST} others"))

    def _delimited(self, line: AsciiDocLine, style: str) -> None:
        flat, lines, mark = self._flat, self._lines, line.text[0]
        delimiter = "```" if mark == "`" else line.text
        first = self._at + 1
        last = next((at for at in range(first, len(lines)) if lines[at].text == delimiter), len(lines))
        self._at = min(last + 1, len(lines))
        start, end = line.end, lines[last - 1].end
        if delimiter[1] == "=" and mark != "=":
            self._table(start, end, delimiter)
        elif (mark in "-./`" and delimiter != "--") or (style in _NOT_PROSE and mark in "-+"):
            if mark == "/" or style == "comment":
                flat.comment(self._page.source[start:end], line.start, self._last_end())
            if last == len(lines) and any(each.text for each in lines[first:]):
                flat.unread.append((line.start, f'the text after a "{delimiter[:10]}" that nothing closes'))
        elif mark == "+" or style == "pass":
            HtmlReader(flat, self._page.source, end).read(start)
        else:
            if mark == "_" or style in ("quote", "verse"):
                self._quotation(start, end)
            if style == "verse":
                self._page.inline.block(self._kind, start, end)
            else:
                self._nest(lines[first:last], self._kind)

    def _table(self, start: int, end: int, delimiter: str) -> None:
        page = self._page
        if data_format(delimiter, self._attributes):
            self._flat.kept.append((start, end))  # a fix could add a separator
        for first, last, style in split_cells(page.source, start, end, delimiter, self._attributes):
            self._flat.element("th" if style == "h" else "td", first, last)
            if style == "a":
                text = page.source[first:last]
                indent = len(text) - len(text.lstrip(" \t"))
                self._nest(page.lines(first + indent, last), "cell")
            elif style not in ("l", "m"):
                for paragraph in _PARAGRAPH.finditer(page.source, first, last):
                    page.inline.block("cell", *paragraph.span())


EXTENSION = ProseFormat("asciidoc", SUFFIXES["asciidoc"], read)
