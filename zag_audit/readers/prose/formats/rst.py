"""Reads the prose of reStructuredText: its blocks line by line, and then their inline markup.

docutils is not used, because it gives no positions inside a paragraph and is slow.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, pairwise
from unicodedata import combining, east_asian_width

from msgspec import Struct

from zag_audit.readers.prose.flat_text import BlockKind, FlatText
from zag_audit.readers.prose.formats import SUFFIXES, ProseFormat
from zag_audit.readers.prose.formats.asides import add_front_matter
from zag_audit.readers.prose.formats.directives import (
    VERSION,
    add_data_prose,
    add_options,
    guess_traits,
    traits_of,
)
from zag_audit.readers.prose.formats.html import HtmlReader

# Each branch starts after one of a few marks, so the scan passes over ordinary words quickly.
_MARKUP = re.compile(
    r"""[`:|\[*\\](?:
        (?<=`)(?P<literal>`(?s:.[^`]*+.*?)``(?!`))
      | (?:(?<=`)|(?<=:)(?<![\w:]:)(?P<role>[\w.+:-]{1,60}):`)(?P<text>[^`]++)`(?P<suffix>__?|:[\w-]++:)?
      | (?<=\|)(?<!\w\|)(?P<substitution>[^\s|][^|\n]{0,80}+\|_{0,2})
      | (?<=\[)(?P<footnote>[\w\#*.-]++\]_)
      | (?<=\*)(?P<emphasis>(?<![\w*]\*)\*?+(?=[^\s*])|(?<=[^\s*]\*)\*?+(?![\w*]))
      | (?<=\\)(?P<escaped>(?s:.))
    )""",
    re.VERBOSE,
)
_TITLE = re.compile(r"(?s)(.*?\S)\s+<[^<>]*>")
_LINK_ROLES = {"ref", "doc", "term", "download", "any", "std:ref", "std:doc"}
_TITLED_ROLES = {"pep", "rfc", "cve", "cwe", "numref", "ref", "doc"}  # also after a prefix
_PROSE_ROLES = {"abbr", "dfn", "emphasis", "strong"}


def add_inline(flat: FlatText, source: str, start: int, end: int) -> None:
    """Add the words and links in a span of reStructuredText, without its inline markup."""
    opening = None
    for markup in _MARKUP.finditer(source, start, end):
        first, last = markup.span()
        if first > start:
            flat.words(source[start:first], start, first)
        start, kind = last, markup.lastgroup
        if kind == "text" and source[last - 2] != ">" and markup["role"] not in _PROSE_ROLES:
            flat.opaque(first, last)  # the commonest markup, such as :func:`name`
        elif kind == "text" or kind == "suffix":
            _add_interpreted(flat, source, markup)
        elif kind == "literal":
            flat.opaque(first, last)
            flat.element("code", first, last)
        elif kind == "emphasis" and opening and opening[0] == markup[0]:
            flat.element("strong" if markup[0] == "**" else "em", opening.start(), last)
            opening = None
        elif kind == "emphasis":
            opening = markup
        elif kind == "substitution":
            flat.opaque(first, last)
        elif kind == "escaped" and not markup[kind].isspace():
            flat.words(markup[kind], first + 1, last)
    if start < end:
        flat.words(source[start:end], start, end)


def _add_interpreted(flat: FlatText, source: str, markup: re.Match[str]) -> None:
    start, end = markup.span("text")
    role, suffix = markup.group("role", "suffix")
    is_link = suffix in ("_", "__")
    titled = _TITLE.fullmatch(source, start, end) if source[end - 1] == ">" and end - start < 2000 else None
    if titled and (is_link or role in _LINK_ROLES):
        end = titled.end(1)
    elif not (is_link or role in _PROSE_ROLES):
        flat.opaque(*markup.span())
        if titled and role and role.rpartition(":")[2] in _TITLED_ROLES:
            flat.aside(titled[1], start, "label")
        return
    first = flat.size
    flat.words(source[start:end], start, end)
    if role not in _PROSE_ROLES:
        flat.element("a", *markup.span())
        flat.link(first, source[end : markup.end("text")].strip("<> \n"))
        # The text is the name of a target. With one underscore, a link with an address makes one.
        if not titled or suffix == "_":
            flat.kept.append(markup.span())


_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?((?:\w++|[:+.-])+?) ?::(?: +|$)")
_FOOTNOTE = re.compile(r"\.\. +\[[^\]]+\](?: +|$)")
_MARKER = re.compile(
    r"(?:[-*+•‣]|\(?(?:\d+|\#|[a-zA-Z]|[ivx]+)\)|(?:\d+|\#|[a-z]|[ivx]+)\.|\||:[^:`]+:)(?: +|$)"
)
_OPTION = re.compile(r":([\w -]+):(?:\s+(.*))?")
_LANGUAGE = re.compile(r"^(?:\.\. meta::\s+(?::.*\s+)*?)?:(?:lang|language): *([\w-]+)", re.I | re.MULTILINE)
_GRID_BORDER = re.compile(r"\+[-=+]+\+")
_BAR = re.compile(r"\|(?:(?<!\S.)|(?!\S))")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")


class RstLine(Struct, frozen=True, gc=False):
    """One line of reStructuredText, or the rest of one after a marker."""

    start: int
    """The source offset of the line's text, after the indentation."""
    indent: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, count: int) -> "RstLine":
        """Return the rest of the line after its first `count` characters."""
        return RstLine(self.start + count, self.indent + count, self.text[count:])


def read(source: str, path: str) -> FlatText:
    """Return the prose of a reStructuredText page."""
    flat = FlatText()
    if language := _LANGUAGE.search(source[:2000]):
        flat.language = language[1]
    RstReader(flat, source, add_front_matter(flat, source), len(source)).read()
    return flat


def _lines(source: str, first: int, last: int) -> list[RstLine]:
    """Return the lines that start between two offsets."""
    lines, start = [], first
    for line in source[first:last].split("\n") if first <= last else ():
        if line:
            text = line.lstrip(" \t")
            margin = len(line) - len(text)
            indent = len(line[:margin].expandtabs()) if "\t" in line else margin
            lines.append(RstLine(start + margin, indent, text.rstrip()))
            start += len(line) + 1
        else:
            lines.append(RstLine(start, 0, ""))
            start += 1
    return lines[1:] if first and source[first - 1 : first] != "\n" else lines


def _offsets_of(columns: list[int], text: str) -> list[int]:
    """Return where these columns of a drawn table lie in a row. An East Asian character fills two."""
    if text.isascii():
        return columns
    ends = list(accumulate(1 + (east_asian_width(char) in "WF") - bool(combining(char)) for char in text))
    return [bisect_right(ends, column) for column in columns]


class RstReader:
    """A reader that adds the prose of reStructuredText, from `first` to `last`, to a `FlatText`.

    That range may be a part of a Markdown page or of a notebook.
    """

    def __init__(self, flat: FlatText, source: str, first: int, last: int) -> None:
        self._flat = flat
        self._source = source
        self._lines = _lines(source, first, last)
        self._levels: dict[str, int] = {}
        self._list_starts: dict[tuple[int, int], int] = {}
        self._at = 0

    def read(self) -> None:
        lines = self._lines
        while self._at < len(lines):
            line = lines[self._at]
            if not (text := line.text):
                self._at += 1
            elif (mark := text[0]) in "._" and (text == ".." or text.startswith((".. ", "__ "))):
                self._explicit_markup(line)
            elif mark == ">" and text.startswith(">>>"):
                self._skip_code(self._paragraph_end(lambda _: True))
            elif mark == "+" and _GRID_BORDER.fullmatch(text):
                self._grid_table()
            elif mark == "=" and _SIMPLE_BORDER.fullmatch(text):
                self._simple_table(line)
            elif self._title(line):
                continue
            elif marker := _MARKER.match(text):
                self._item(line, marker)
            else:
                self._paragraph(line, "paragraph", line.indent)

    def _mark_quotation_below(self, indent: int) -> None:
        """Pass over blank lines, and record a block quote if text indented deeper than `indent` follows."""
        first, lines, count = self._at, self._lines, len(self._lines)
        while first < count and not lines[first].text:
            first += 1
        if self._at < first < count and lines[first].indent > indent:
            last = lines[self._block_end(indent, ahead=0) - 1]
            self._flat.element("blockquote", lines[first].start, last.end)
        self._at = first

    def _peek(self, ahead: int) -> RstLine:
        index = self._at + ahead
        return self._lines[index] if index < len(self._lines) else RstLine(len(self._source), 0, "")

    def _add(self, kind: BlockKind, lines: list[RstLine], level: int = 0) -> None:
        """Add one block made of lines that may lie apart in the source, such as those of a table cell."""
        self._flat.begin(kind, level)
        for line in lines:
            if line.text.strip(" "):  # much of a drawn table is padding
                add_inline(self._flat, self._source, line.start, end := line.end)
                self._flat.space(end - 1, end)
        self._flat.begin()

    def _title(self, line: RstLine) -> bool:
        """Read a section title or a transition at this line, and return whether there was one."""
        below = self._peek(1)
        if line.text[:2] != line.text[0] * 2 and (not below.text or below.text[1:2] != below.text[0]):
            return False  # an adornment starts with the same character twice
        has_overline = bool(_ADORNMENT.fullmatch(line.text))
        title, underline = (below, self._peek(2)) if has_overline else (line, below)
        long_enough = len(underline.text) >= min(len(title.text), 4)
        if title.text and _ADORNMENT.fullmatch(underline.text) and long_enough and underline.text != "::":
            # Inside a directive the styles start afresh, so a title there has no level that we can know.
            level = 0 if underline.indent else self._level_of(underline.text[0] * (1 + has_overline))
            self._add("heading", [title], level)
            self._at += 2 + has_overline
            self._mark_quotation_below(underline.indent)
            return True
        is_transition = has_overline and len(line.text) >= 4
        self._at += is_transition
        return is_transition

    def _level_of(self, style: str) -> int:
        return self._levels.setdefault(style, len(self._levels) + 1)

    def _item(self, line: RstLine, marker: re.Match[str] | None) -> None:
        # An item that starts where another ended belongs to the same list.
        end = self._block_end(line.indent)
        start = self._list_starts[end, line.indent] = self._list_starts.get(
            (self._at, line.indent), line.start
        )
        self._flat.containers.append((start, self._lines[end - 1].end))
        self._flat.element("li", line.start, self._lines[end - 1].end)
        rest = line
        while marker:  # a table written as lists puts several markers on one line
            rest = rest.after(marker.end())
            marker = _MARKER.match(rest.text, 0, 200)
        self._continue_with(rest, "item", line.indent + 1)

    def _continue_with(self, rest: RstLine, kind: BlockKind, least_indent: int) -> None:
        """Read the text after a reStructuredText marker, such as a bullet, and the lines that continue it.

        Those lines may hang at any deeper indent.
        """
        if not rest.text:
            self._at += 1
        elif rest.text.startswith((".. ", ">>>")):
            self._lines[self._at] = rest
        else:
            below = self._peek(1)
            self._paragraph(
                rest, kind, below.indent if below.text and below.indent >= least_indent else rest.indent
            )

    def _paragraph(self, first: RstLine, kind: BlockKind, indent: int) -> None:
        lines, end = self._lines, self._at + 1
        while end < len(lines) and lines[end].indent == indent and lines[end].text:
            end += 1
        self._at, last = end, lines[end - 1]
        introduces_code = last.text.endswith("::")
        self._flat.begin(kind)
        add_inline(self._flat, self._source, first.start, last.start + len(last.text) - introduces_code)
        self._flat.begin()
        if introduces_code:
            self._skip_code(self._block_end(min(indent, first.indent), ahead=0))
            self._skip_quoted_code(last)
        else:
            self._mark_quotation_below(indent if indent > first.indent else first.indent)

    def _skip_quoted_code(self, introduction: RstLine) -> None:
        """Skip an unindented reStructuredText literal block, whose lines start with one mark, like ">"."""
        line = self._peek(0)
        follows = not self._source[introduction.end : line.start].strip()
        if follows and line.text.startswith((">", "$", "%", "#", "!")):
            self._skip_code(self._paragraph_end(lambda below: below.text[0] == line.text[0]))

    def _paragraph_end(self, belongs: Callable[[RstLine], bool]) -> int:
        end = self._at + 1
        while end < len(self._lines) and self._lines[end].text and belongs(self._lines[end]):
            end += 1
        return end

    def _block_end(self, indent: int, ahead: int = 1) -> int:
        """Return the index of the next line with text that is not indented deeper than `indent`."""
        lines = self._lines
        for end in range(self._at + ahead, len(lines)):
            if (line := lines[end]).indent <= indent and line.text:
                return end
        return len(lines)

    def _skip_code(self, end: int) -> None:
        if end > self._at:
            self._flat.containers.append((self._lines[self._at].start, self._lines[end - 1].end))
        self._at = end

    def _explicit_markup(self, line: RstLine) -> None:
        if "[" in line.text and (footnote := _FOOTNOTE.match(line.text)):
            self._continue_with(line.after(footnote.end()), "paragraph", line.indent + 1)
        elif directive := _DIRECTIVE.match(line.text, 0, 300):
            self._directive(line, directive[1].lower(), line.after(directive.end()))
        elif line.text == ".." and not self._peek(1).text:
            self._at += 1
        else:
            # A comment's first paragraph may hold a suppression. A link target has no prose.
            last = self._lines[self._paragraph_end(lambda below: below.indent > line.indent) - 1]
            self._flat.comment(self._source[line.start + 2 : last.end], line.start, last.end)
            self._at = self._block_end(line.indent)

    def _directive(self, line: RstLine, name: str, argument: RstLine) -> None:
        flat, source, lines = self._flat, self._source, self._lines
        end = self._block_end(line.indent)
        # Its head is the rest of the argument, and then the options.
        options = body = self._at + 1
        while body < end and lines[body].text:
            body += 1
        while options < body and not _OPTION.fullmatch(lines[options].text):
            options += 1
        argument_end, last = lines[options - 1].end, lines[end - 1].end
        head_end = lines[body - 1].end if body > options else argument_end
        if (traits := traits_of(name)) is None:
            has_text = " " in argument.text or options > self._at + 1
            traits = guess_traits(flat, name, source, argument.start if has_text else head_end, last)
            traits = (*traits, "text") if has_text and "guessed" in traits else traits
        if "version" in traits and (version := VERSION.match(argument.text)):
            argument = argument.after(version.end())
        is_text = "text" in traits or "version" in traits
        values = (
            {} if is_text and options > self._at + 1 else add_options(flat, source, argument_end, head_end)
        )
        if "title" in traits:
            self._add("label", [argument, *lines[self._at + 1 : options]])
        if "code" in traits:
            add_data_prose(flat, traits, source, head_end, last)
            if name == "raw" and "html" in argument.text.split():
                HtmlReader(flat, source, last).read(head_end)
            self._skip_code(end)
            return
        flat.containers.append((line.start, last))
        if "quotation" in traits:
            flat.kept.append((line.start, last))
            flat.element("blockquote", line.start, last)
        flat.element("div", line.start, last, f"{name} {values.get('class') or ''}")
        if "terms" in traits:
            entries = [below for below in lines[self._at + 1 : end] if below.text]
            margin = min((below.indent for below in entries if below.text[0] != ":"), default=0)
            flat.kept += ((term.start, term.end) for term in entries if term.indent == margin)
        if "image" in traits:
            flat.image(values.get("alt"), line.start, line.end)
            flat.element("img", line.start, head_end)
            flat.begin()
        if is_text and argument.text:
            self._continue_with(argument, "paragraph", line.indent + 1)
        else:
            self._at = self._at + 1 if is_text and options > self._at + 1 else body

    def _grid_table(self) -> None:
        end = self._paragraph_end(lambda line: line.text[0] in "+|")
        self._flat.containers.append((self._peek(0).start, self._lines[end - 1].end))
        cells: dict[int, list[RstLine]] = defaultdict(list)
        for row in [*self._lines[self._at : end], RstLine(0, 0, "+")]:
            if row.text[0] == "+":
                if "=" in row.text:
                    self._flat.element("th", self._peek(0).start, row.start)
                for cell in cells.values():
                    self._add("grid-cell", cell)
                cells.clear()
                continue
            bars = [bar.start() for bar in _BAR.finditer(row.text)]
            for column, (left, right) in enumerate(pairwise(bars)):
                cells[column].append(RstLine(row.start + left + 1, 0, row.text[left + 1 : right]))
        self._at = end

    def _simple_table(self, border: RstLine) -> None:
        columns = [column.start() for column in re.finditer("=+", border.text)]
        rows = range(self._at + 1, len(self._lines))
        # It ends at a border with nothing below it, or else with this paragraph.
        end = self._paragraph_end(lambda _: True)
        for index in rows[:2000]:
            if (
                _SIMPLE_BORDER.fullmatch(self._lines[index].text)
                and not self._peek(index - self._at + 1).text
            ):
                end = index + 1
                break
        self._flat.containers.append((border.start, self._lines[end - 1].end))
        for row in self._lines[self._at + 1 : end]:
            if row is not self._lines[end - 1] and _SIMPLE_BORDER.fullmatch(row.text):
                self._flat.element("th", border.start, row.start)
            cuts = [max(0, border.indent + column - row.indent) for column in columns]
            cuts = [*_offsets_of(cuts, row.text), len(row.text)]
            for left, right in pairwise(cuts) if row.text.strip("=- ") else ():
                if text := row.text[left:right]:
                    self._add("grid-cell", [RstLine(row.start + left, 0, text)])
        self._at = end


EXTENSION = ProseFormat("rst", SUFFIXES["rst"], read)
