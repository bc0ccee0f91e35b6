"""Finds abbreviations, and the places where a document spells them out."""

import re
from collections.abc import Container, Iterator

from zag_audit.core.folders import english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.rough_search import LETTERS, RoughSearch

_CAPITALS = LazyPattern(rf"[A-Z](?<![\w.+{OPAQUE}][A-Z])[A-Z]{{1,5}}+(?=s?(?![\w{OPAQUE}]))")
_LIKELY = RoughSearch(b"AAA*+", {"A": LETTERS.upper()})
_ROMAN = LazyPattern(r"X{0,3}(?:IX|IV|V?I{0,3})")
_SHOUTING_BEFORE, _SHOUTING_AFTER = LazyPattern(r"\b([A-Z]{2,})[,']? \Z"), LazyPattern(r"[,']? ([A-Z]{2,})\b")
_NUMBERED = LazyPattern(r"(?:-[A-Z]*| )\d|'T\b")  # a name such as RFC 9110 or SHA-256, or DON'T
_DEFINITION = LazyPattern(r"\*\[(?<!...)(\w+)\]:")  # at the start of a line
_ELEMENT = LazyPattern(r"<abbr\b[^<>]*\btitle=[^<>]*>\s*(\w+)")
_LONG_FORM_AFTER = LazyPattern(
    r"""s?["”]?(?:\ \( | :\  | \ [-–—]+\  | ,\ or\  | ,?(?:\ which)?\ (?:stands\ for|means)[ ]
                | ,?(?:\ which)?(?:\ is)?\ short\ for\ )
        ([^()\n]{3,120})""",
    re.VERBOSE,
)
_LONG_FORM_BEFORE = LazyPattern(r"""([^()\n]{3,120})(?:\((?:or |aka )?|, or |known as |called )["“]?\Z""")
_INTRODUCTIONS = ("(", "or ", "aka ", "known as ", "called ")  # that pattern is slow where it fails


def find_abbreviations(document: Document, known: Container[str] = ()) -> Iterator[tuple[int, int]]:
    """Yield the span of each run of two to six capitals that is an abbreviation, and is not `known`.

    Ordinary words in capitals, Roman numerals and numbered names such as "RFC 9110" do not count.
    """
    text = document.text
    for likely in _LIKELY.finditer(text):
        if not (match := _CAPITALS.match(text, likely.start())) or match[0] in known:
            continue
        start, end = match.span()
        if _is_word(match[0]) or _ROMAN.fullmatch(match[0]) or _NUMBERED.match(text, end):
            continue
        neighbours = (
            _SHOUTING_BEFORE.search(text, max(0, start - 20), start),
            _SHOUTING_AFTER.match(text, end),
        )
        if not any(other and (_is_word(other[1]) or len(other[1]) > 6) for other in neighbours):
            yield start, end


def defined_in_markup(document: Document) -> set[str]:
    """Return the abbreviations that the source defines with `*[ABBR]:` or with an `<abbr title>` element."""
    return {*_DEFINITION.findall(document.source), *_ELEMENT.findall(document.source)}


def is_spelt_out(document: Document, start: int, end: int) -> bool:
    """Return whether an abbreviation's long form stands right before or after its use at this span."""
    text = document.written
    leading = text[max(0, start - 120) : start]
    before = _LONG_FORM_BEFORE.search(leading) if leading.rstrip('"“').endswith(_INTRODUCTIONS) else None
    after = _LONG_FORM_AFTER.match(text, end)
    letters = text[start:end].lower()
    nearby = [
        before[1].split()[-len(letters) - 3 :] if before else [],
        after[1].split()[: len(letters) + 3] if after else [],
    ]
    return any(_can_shorten_to(" ".join(words).lower(), letters) for words in nearby)


def _is_word(capitals: str) -> bool:
    word = capitals.lower()
    return word in english_words("function-words") or word in english_words("shouted-words")


def _can_shorten_to(long_form: str, letters: str) -> bool:
    """Return whether `letters` can abbreviate a phrase, as "api" does "application programming interface".
    The first letter must start a word, and the rest must follow in order.
    An X is ignored, since it may stand for "cross".
    """
    letters = letters.replace("x", "") or letters
    start = re.search(rf"(?<![a-z]){letters[0]}", long_form)
    rest = iter(long_form[start.end() :]) if start else iter("")
    return start is not None and all(letter in rest for letter in letters[1:])
