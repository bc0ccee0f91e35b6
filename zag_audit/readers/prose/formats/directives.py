"""Classifies the directives of reStructuredText and MyST, and extracts prose from their options and data."""

from functools import cache, lru_cache

from zag_audit.core.folders import english_table, english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.flat_text import FlatText
from zag_audit.readers.prose.formats.asides import kind_of_field

VERSION = LazyPattern(r"(?:\S++[ \t]*+)?(?:\d[\w.]*+[ \t]*+$)?")
_OPTION = LazyPattern(
    r"(?m)^(?P<indent>[ \t>]*+):?(?P<name>[\w-]++):(?:[ ]++[|>]-?$)?(?P<value>.*+(?:\n(?P=indent)[ ].*+)*+)"
)
_CELL = LazyPattern(r'"((?:[^"]++|"")*+)"|([^\s,"][^,\n]*+)')
_ENTRY = LazyPattern(r"(?m)^[ \t>]*+([^\s:<][^<\n]*+)<[^<>\n]*+>[ \t]*+$")
_LETTERS = LazyPattern(r"[^\W\d_]{2}")
_SENTENCE = LazyPattern(r"(?m)^[ \t>*-]*+[A-Z][a-z]*+(?:,?\s[\w'’`*:-]++){2}[^{};=]{0,400}?[.!?:](?:\s|\Z)")
_CODE_LINE = LazyPattern(r"(?m)[{};][ \t]*+$|\w ?:?= ?\S|^[ \t]*+(?:\$|>>>|//) |-->|\w\(\)[ \t]*+$")


@cache
def _table() -> dict[str, tuple[str, ...]]:
    known = dict.fromkeys(english_words("code-tags"), ("code",))
    return known | {name: row[1:] for row in english_table("rst-directives") for name in row[0].split()}


@lru_cache
def traits_of(name: str) -> tuple[str, ...] | None:
    """Return labels such as "code" that say how to read a reST or MyST directive, or None if it is unknown.
    The labels are listed in vocab/english/rst-directives.tsv.
    """
    return _table().get(name.lower().rpartition(":")[2])


def looks_like_prose(text: str) -> bool:
    """Return whether the text has a sentence, and no line that looks like code."""
    return bool(_SENTENCE.search(text)) and not _CODE_LINE.search(text)


def guess_traits(flat: FlatText, name: str, source: str, start: int, end: int) -> tuple[str, ...]:
    """Return how to read an unknown reST or MyST directive, such as ("code",), going by its body.

    A body that looks like prose is read, but gets no fixes. Any other is skipped and, if it has words,
    reported as unread.
    """
    if looks_like_prose(source[start:end]):
        return ("guessed", "quotation")
    if _LETTERS.search(source, start, end):
        flat.unread.append((start, f'the unknown directive "{name[:60]}"'))
    return ("code",)


def add_options(flat: FlatText, source: str, start: int, end: int) -> dict[str, str]:
    """Add the prose among a directive's options, such as its caption, and return all the options by name."""
    if start == end:
        return {}
    options = list(_OPTION.finditer(source, start, end))
    for option in options:
        if option["name"] == "header":
            add_data_prose(flat, ("csv",), source, *option.span("value"))
        elif kind := kind_of_field(option["name"]):
            flat.aside(option["value"], option.start("value"), kind)
    return {option["name"]: option["value"].strip() for option in options}


def add_data_prose(flat: FlatText, traits: tuple[str, ...], source: str, start: int, end: int) -> None:
    """Add the prose in a body of data: the cells of a CSV table, or the titles in a toctree."""
    if "csv" in traits or "entries" in traits:
        for part in (_CELL if "csv" in traits else _ENTRY).finditer(source, start, end):
            flat.aside(part[part.lastindex or 0], part.start(part.lastindex or 0), "grid-cell")
