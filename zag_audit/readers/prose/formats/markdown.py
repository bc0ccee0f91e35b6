"""Reads the prose of Markdown, with GitHub's extensions and those of common site generators."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from pyromark import Markdown, Options

from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.flat_text import BlockKind, FlatText
from zag_audit.readers.prose.formats import CHUNKED, SUFFIXES, ProseFormat, suffix_of
from zag_audit.readers.prose.formats.asides import add_front_matter
from zag_audit.readers.prose.formats.directives import looks_like_prose, traits_of
from zag_audit.readers.prose.formats.html import HtmlReader
from zag_audit.readers.prose.formats.masks import mask_extensions

_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
)

_BLOCKS: dict[str, BlockKind] = {
    "TableCell": "cell",
    "DefinitionListTitle": "label",
    "DefinitionListDefinition": "item",
}
_CONTAINERS = {"List", "Table", "BlockQuote", "CodeBlock"}
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_ELEMENTS = {
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "Emphasis": "em",
    "Image": "img",
    "Link": "a",
    "Strikethrough": "del",
    "Strong": "strong",
    "Table": "table",
    "TableHead": "th",
}
_BEYOND_ASCII = LazyPattern(r"[^\0-\x7f](?:(?<!\s)[^\0-\x7f\s]*+)?")
_ALT = LazyPattern(r"(?s)(?:[^\[\]\\]++|\\.|\[[^\[\]]*+\])*+")
_LINK_TITLE = LazyPattern(r"""\s(["'])((?:(?!\1).)++)\1\s*+\)\Z""")
_EMBEDDED = LazyPattern(r"\{(?:(?P<rst>eval-rst)\}|=html\}|raw\} +html)")
_DIRECTIVE = LazyPattern(r"\{([\w:-]++)\}")
_DOCUSAURUS = LazyPattern(r"""(?m)^import .+ from ["']@(?:site|theme|docusaurus)/""")
_ROLE = LazyPattern(r"[{:](?:ref|doc|term|download|any|numref|abbr|dfn|pep|rfc)\}\Z")
_ROLE_TEXT = LazyPattern(r"`++([^`<(]++)[<(]")


def read(source: str, path: str) -> FlatText:
    """Return the prose of a Markdown page."""
    flat = FlatText()
    start = add_front_matter(flat, source)
    if "\nimport " in f"\n{source}" and _DOCUSAURUS.search(source):
        from zag_audit.readers.prose.formats.mdx_masks import mask_components

        source = source[:start] + mask_components(flat, source[start:], start)
    masked = source[:start] + mask_extensions(flat, source, start, len(source), suffix_of(path) in CHUNKED)
    MarkdownReader(flat, masked, start, len(source)).read()
    return flat


class MarkdownReader:
    """A reader that parses the source from `first` to `last` as Markdown, and adds its prose to a `FlatText`.

    Syntax that the parser does not know must be masked beforehand.
    """

    def __init__(
        self, flat: FlatText, source: str, first: int, last: int, *, hard_breaks: bool = True
    ) -> None:
        self._hard_breaks = hard_breaks
        self._flat = flat
        self._source = source
        self._first, self._last = first, last
        self._html = HtmlReader(flat, source, last)
        self._links: list[tuple[int, str]] = []
        self._list_end = -100
        self._skip_to = 0  # events that end by this offset are not prose

    def read(self) -> None:
        flat, html, source, first = self._flat, self._html, self._source, self._first
        text = source[first : self._last]
        ends, extras = _extra_bytes(text)  # the parser counts bytes of UTF-8, and we count characters
        events: Iterator[Any] = _PARSER.events_with_range(text)
        for event, span in events:
            start, end = span["start"], span["end"]
            if ends:
                start -= extras[bisect_right(ends, start)]
                end -= extras[bisect_right(ends, end)]
            start, end = first + start, first + end
            if end <= self._skip_to:
                continue
            # The commonest events come first, and need no call of a method of this class.
            if "Text" in event:
                if html.skipping:
                    continue
                if start >= self._skip_to:
                    flat.words(event["Text"], start, end)
                else:  # a comment or a script ends in the middle of this text
                    flat.words(source[self._skip_to : end], self._skip_to, end)
            elif "End" in event:
                tag = event["End"]
                if tag == "Link":
                    flat.link(*self._links.pop())
                elif type(tag) is not str or tag not in _INLINE:
                    flat.begin()
                    if html.skipping or html.marks.open:
                        self._end_html(end)
            elif "Start" in event:
                tag = event["Start"]
                if tag == "Paragraph":
                    flat.begin()
                elif tag == "Item":
                    flat.elements.append((start, end, "li", ""))
                    flat.begin("item")
                else:
                    self._start(tag, start, end)
            elif "Code" in event:
                flat.opaque(start, end)
                flat.elements.append((start, end, "code", ""))
                if source[start - 1] == "}":
                    self._role(start, end)
            elif event == "SoftBreak":
                flat.space(start, end)
            else:
                self._other(event, start, end)
        flat.begin()
        html.marks.end_all(self._last)

    def _other(self, event: Any, start: int, end: int) -> None:
        if event == "Rule":
            self._flat.begin()
        elif event == "HardBreak":
            (self._flat.line_break if self._hard_breaks else self._flat.space)(start, end)
        elif "InlineMath" in event or "DisplayMath" in event:
            self._flat.opaque(start, end)
        elif "InlineHtml" in event:
            self._feed_html(start, end)

    def _end_html(self, end: int) -> None:
        """End the inline HTML that a block has left open."""
        if self._html.skipping:
            self._html.end_inline()
        if self._html.marks.open:
            self._html.marks.end_inline(end)

    def _feed_html(self, start: int, end: int) -> None:
        self._html.feed(start, end)
        self._skip_to = max(self._skip_to, self._html.skip_to)

    def _role(self, start: int, end: int) -> None:
        """Add the words that a MyST role shows, as in {ref}`these words <target>`."""
        if _ROLE.search(self._source, max(0, start - 12), start) and (
            shown := _ROLE_TEXT.match(self._source, start, end)
        ):
            self._flat.aside(shown[1], shown.start(1), "label")

    def _code_block(self, info: str | None, start: int, end: int) -> None:
        """Leave a Markdown code block out of the prose, unless it embeds reStructuredText or HTML.
        `info` is the text after the opening fence, or None for an indented block.
        """
        if info is None:
            self._flat.hidden.append((start, end))
            # Four spaces below a list are code to CommonMark, but may be more of the list to MkDocs.
            if start - self._list_end < 10 and looks_like_prose(self._source[start:end]):
                self._flat.unread.append((start - 1, "indented text below a list"))
        elif info[:1] == "{" and (embedded := _EMBEDDED.match(info)):
            first, last = self._source.find("\n", start, end) + 1 or end, self._source.rfind("\n", start, end)
            if embedded["rst"]:
                from zag_audit.readers.prose.formats.rst import RstReader

                RstReader(self._flat, self._source, first, last).read()
            else:
                HtmlReader(self._flat, self._source, last).read(first)
        elif info[:1] == "{" and (directive := _DIRECTIVE.match(info)):
            # The masks do not reach inside an unknown directive, or past a fence that seems never to close.
            traits = traits_of(directive[1])
            if traits is not None and "code" not in traits:
                self._flat.unread.append((start, f'the directive "{directive[1]}"'))
        self._skip_to = max(self._skip_to, end)

    def _start(self, tag: Any, start: int, end: int) -> None:
        flat = self._flat
        details: Any
        name, details = (tag, None) if type(tag) is str else next(iter(tag.items()))
        if name in _ELEMENTS:
            flat.element(_ELEMENTS[name], start, end)
        if name in _BLOCKS:
            flat.begin(_BLOCKS[name])
        elif name == "Link" and details["link_type"] in ("Autolink", "Email"):
            flat.opaque(start, end)
            self._skip_to = end
        elif name == "Link":
            self._links.append((flat.size, details["dest_url"]))
            if details["title"] and (title := _LINK_TITLE.search(self._source, start, end)):
                flat.aside(title[2], title.start(2), "heading")
                flat.element("link-title", *title.span(2))
            if details["link_type"] in ("Shortcut", "Collapsed"):
                flat.kept.append((start, end))  # the text is also the key of the reference
        elif name == "Image":
            # Markdown cannot mark an image as decoration, so empty brackets mean missing alt text.
            flat.image(self._source[start + 2 : end].partition("]")[0].strip() or None, start, end)
            if not self._html.skipping and (alt := _ALT.match(self._source, start + 2, end)):
                flat.aside(alt[0], alt.start(), "label")
            if details["link_type"] in ("Shortcut", "Collapsed"):
                flat.kept.append((start, end))
            self._skip_to = end
        elif name == "Heading":
            flat.begin("heading", int(details["level"][1]))
        elif name == "HtmlBlock":
            flat.begin()
            self._feed_html(start, end)
            flat.begin()
        elif name in _CONTAINERS:
            flat.begin()
            flat.containers.append((start, end))
            if name == "List":
                self._list_end = end
            elif name == "CodeBlock":
                self._code_block(None if details == "Indented" else details["Fenced"], start, end)


def _extra_bytes(text: str) -> tuple[list[int], list[int]]:
    """Return where each run of characters beyond ASCII ends in UTF-8, and the extra bytes before each end.

    The second list starts with 0, for the text before the first run. No event starts or ends inside a run.
    """
    ends, extras = [], [0]
    for run in () if text.isascii() else _BEYOND_ASCII.finditer(text):
        extras.append(extras[-1] + len(run[0].encode()) - len(run[0]))
        ends.append(run.end() + extras[-1])
    return ends, extras


EXTENSION = ProseFormat("markdown", SUFFIXES["markdown"], read)
