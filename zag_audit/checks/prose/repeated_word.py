"""The rule prose/repeated-word, which reports a word that was typed twice by mistake."""

import re
from collections.abc import Iterator

from zag_audit.checks.check import Example, check
from zag_audit.checks.prose.subject import PAGES, ProseSubject, english_only
from zag_audit.core.findings import Fault
from zag_audit.core.folders import english_table
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.rough_search import LETTERS, RoughSearch

_TWICE = LazyPattern(r"""[ \n("“]([a-z]++(?:'[a-z]++)?+)(?= \1(?![\w/=(\x1a-]|['’.]\w))""")
_LIKELY = RoughSearch(rb" ([^ ]++)(?= \1[ '])", {}, kept=LETTERS + "'")
_ONLY_SPACE = LazyPattern(r"(?:[\s>]|\\[nr]|(?<=\\n)\",\s*\")+")  # also a line's end in a quote, or in JSON
_QUOTES = ('""', "“”")
_CONTEXT = 100


@check(
    "prose/repeated-word",
    over=PAGES,
    level="warning",
    example=Example("guide.md", bad="Open the the door.", good="Open the door."),
)
@english_only
def repeated_word(page: ProseSubject) -> Iterator[Fault]:
    """A word stands twice in a row.

    The writer's eye skips it, and the reader's stops. Pairs that English allows, such as "had had", pass.
    """
    text = "\n" + page.document.folded
    for likely in _LIKELY.finditer(text):
        if not (pair := _TWICE.match(text, likely.start())):
            continue
        start, middle = pair.start(), pair.end() - 1
        end = middle + 1 + len(pair[1])
        if not _is_meant(page.document, start, middle, end) and pair[1] not in page.style.allow:
            hint = "Leave one out, or write the word that was meant."
            yield page.fault(start, end, f"{page.said(start, end)} repeats a word.", hint)


def _is_meant(document: Document, start: int, middle: int, end: int) -> bool:
    """Return whether the writer may mean both words. The space between them is at `middle`."""
    first, second = document.text[start:middle], document.text[middle + 1 : end]
    # Names have two capitals, as in "Bora Bora", and "the URL url" names a parameter.
    if first != "I" and (not second.islower() or first[1:] != second[1:]):
        return True
    opening = document.sentence_at(start)[0]
    before = document.folded[max(opening, start - _CONTEXT) : start]
    if (first != second and any(map(str.isalpha, before))) or (len(first) == 1 and first not in "aAI"):
        return True
    # Markup sets one apart, as in "the key *key*".
    between = document.source[document.flat.span(start, middle)[1] : document.flat.span(middle + 1, end)[0]]
    if (
        not _ONLY_SPACE.fullmatch(between)
        or document.written[start - 1 : end + 1 : end - start + 1] in _QUOTES
    ):
        return True
    return any(
        second in words.split("|") and all(re.search(pattern, before) for pattern in context)
        for words, *context in english_table("doubled-words")
    )
