"""Finds quotations and examples: text that is someone else's, or that shows wording rather than uses it."""

import re
from collections.abc import Iterable, Iterator

from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.flat_text import OPAQUE, FlatText, TextBlock

# A quotation that never closes runs to the end of its block, as one of several paragraphs does.
_QUOTATION = LazyPattern(
    rf"""["'“„‘‚«»‹「\[](?:
        (?<=")(?<![\w{OPAQUE}]") [^"]*+ (?:(?<=\d)"[^"]*+(?<!\s)(?="(?!\w)))*+ "?    # 5" is five inches
      | (?<=['‘‚])(?<![\w{OPAQUE}.,!?)]')(?=[^\s\d]) (?:[^'’‘]++|(?<=\w)['’](?=\w))*+ .?
      | (?<=[“„]) [^”“]*+ .?
      | (?<=«) [^»]*+ .? | (?<=»)(?=\w) [^«]*+ .? | (?<=‹) [^›]*+ | (?<=「) [^」]*+
      | (?<=\[) [^\]]*+    # a wiki link, or a reference that another file defines
    )""",
    re.VERBOSE,
)
_BLOCK_QUOTE = LazyPattern(r"\n[ \t]*+>.*+(?:\n[ \t]*+\S.*+)*+")
# In reStructuredText, a quote is indented below a paragraph that is no directive, field or list item.
_INDENTED_QUOTE = LazyPattern(r"\n(?=\S.*+\n\n((?:[ \t].*+\n?|\n)++))(?!\.\. |[-*+:]|[#\w]+[.)] )")
_PULL_QUOTE = LazyPattern(r"<aside\b[^<>]*quote(?s:.*?)(?:</aside>|\Z)")
_SPEAKER = LazyPattern(r"\n([A-Z][\w.'-]++(?: [A-Z][\w.'-]++){1,2}): [A-Z]")
_NOTE = LazyPattern(r"(?i)\W*+(?:note|tip|hint|warning|caution|important|info|danger|attention|stability)\b")
_FAULTY = (
    r"avoid|bad|wrong|incorrect|poor|wordy|complex|don['’]t|do not|not|instead of|not recommended|discouraged"
    r"|deprecated|before|old|original|(?:words?|terms?|phrases?)(?: to avoid)?"
)
_LABEL = LazyPattern(
    rf"(?i)\W*+(?:{_FAULTY})(?: (?:use|write|say|this|examples?|words?|terms?|name))*+\W*+\Z"
)
_LABELLED = LazyPattern(rf"(?i)[❌✗✘👎🚫]|(?:{_FAULTY})(?: use| write| say| this| example)?+ ?[:–—]")
_ABOUT_WORDING = LazyPattern(
    r"\b(?:avoid|ban|banned|instead|replace|never|not|n['’]t)\b.{0,40}\b(?:words|phrases|wording|write|say)\b"
    r"|\b(?:words|phrases|terms)\b.{0,20}\b(?:avoid|ban|banned)\b"
)


def find_quotations(prose: str, blocks: Iterable[TextBlock]) -> Iterator[tuple[int, int]]:
    """Yield the span of each text in quotation marks or square brackets. No span crosses a block's end."""
    for start, end, _ in blocks:
        for quotation in _QUOTATION.finditer(prose, start, end):
            yield quotation.span()


def find_quoted_phrases(folded: str) -> list[str]:
    """Return each short phrase that stands alone between quotation marks, in prose in lower case."""
    return re.findall(r"""["“‘'](?<!\w.)([a-z][a-z ]{3,40}+)[.,]?["”']""", folded)


def find_block_quotations(source: str, path: str) -> Iterator[tuple[int, int]]:
    """Yield the source span of each block quote, except notes and a summary.

    A quote that opens the file is its summary, unless a dash names the author.
    """
    if path.endswith(".rst"):
        yield from ((each.start(1) - 1, each.end(1) - 1) for each in _INDENTED_QUOTE.finditer("\n" + source))
    for quote in _BLOCK_QUOTE.finditer("\n" + source):
        is_summary = quote.start() == 0 and not re.search(r"—|--", source[: quote.end() + 5])
        if not (is_summary or _NOTE.match(quote[0])):
            yield quote.start(), quote.end() - 1
    if "<aside" in source:
        yield from (quote.span() for quote in _PULL_QUOTE.finditer(source))


def find_examples(prose: str, flat: FlatText) -> Iterator[tuple[int, int]]:
    """Yield the spans of prose that are not the author's own wording, or that show wording to avoid.

    These are the titles of linked pages, a transcript, and blocks labelled as bad wording.
    """
    for start, end, target in flat.links:
        if "://" in target and prose[start].isupper():
            yield start, end
    turns = list(_SPEAKER.finditer(prose))
    if len(turns) > 3 and len({turn[1] for turn in turns}) * 2 <= len(turns):
        yield turns[0].start(), len(prose)
    in_section = introduced = in_table = False
    column = 0
    for start, end, kind in flat.blocks:
        text = prose[start : end if end < start + 200 else start + 200]
        is_label = len(text) < 40 and kind != "item" and _LABEL.match(text) is not None
        column = column + 1 if kind == "cell" else 0
        in_table = column > 0 and (in_table or (is_label and column <= 5))
        if in_section or introduced or in_table or _LABELLED.match(text):
            yield start, end
        if kind == "heading":
            in_section, introduced = _is_about_wording(text), is_label and text.lower() != "terms"
        elif kind in ("paragraph", "label"):
            introduced = is_label or (text.endswith(":") and _is_about_wording(text))


def _is_about_wording(text: str) -> bool:
    lower = text.lower()
    has_clue = "word" in lower or "phrase" in lower or "terms" in lower or "write" in lower or "say" in lower
    return has_clue and _ABOUT_WORDING.search(lower) is not None
