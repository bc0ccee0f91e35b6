"""Computes the source edit that replaces words in prose, and declines where the edit could do harm."""

import re
from typing import NamedTuple

from zag_audit.core.folders import english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.grammar import article_for, is_initialism
from zag_audit.readers.prose.mentions import is_mentioned, is_part_of_code

_ARTICLE = LazyPattern(r"(?<![^\s(—])([Aa]n?|AN) [(*_]{0,3}\Z")


class ProseEdit(NamedTuple):
    """A replacement for some words, as the text to write into the source."""

    start: int
    """The offset in the prose at which the fix starts.
    If the fix also changes "a" or "an" before the replaced words, it starts at that article.
    """
    source: str


def in_case_of(old: str, new: str) -> str:
    """Return `new` in the letter case of `old`.

    Capitals in `new` stay, and a name with a digit, such as "K8S", does not count as upper case.
    """
    if (old.isupper() and any(map(str.isdigit, old))) or is_initialism(new):
        return new
    if len(old) > 1 and old.isupper() and new.islower():
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() and new.partition(" ")[0].islower() else new


def safe_edit(document: Document, start: int, end: int, new: str) -> ProseEdit | None:
    """Return the edit that replaces a span of the prose with `new`, or None if no edit is safe.

    The edit also changes "a" or "an" before the span, where `new` needs the other.
    """
    source_start, source_end = document.flat.span(start, end)
    old = document.written[start:end]
    if not _is_plain(document.source[source_start:source_end], old) or _is_protected(document, start, end):
        return None
    if is_mentioned(document, start, end, new) or is_part_of_code(document, start, end):
        return None
    if not {'"', "\\", "\n"}.isdisjoint(new):
        return None  # it would need escapes in a notebook
    if not document.flat.can_hold_fix(start, new):
        return None
    article = _ARTICLE.search(document.text, max(0, start - 6), start)
    wanted = article_for(new)
    if article is None or article[1].lower() == wanted:
        return ProseEdit(start, new)
    if wanted is None or _may_be_a_letter(document, article, old, new):
        return None
    article_start, article_end = document.flat.span(*article.span(1))
    if document.source[article_start:article_end] != article[1] or _is_protected(document, *article.span(1)):
        return None
    wanted = wanted.upper() if old.isupper() and new.isupper() and article[1].isupper() else wanted
    between = document.source[article_end:source_start]
    return ProseEdit(article.start(), in_case_of(article[1][0], wanted) + between + new)


def _is_plain(source: str, words: str) -> bool:
    """Return whether the source holds just these words, with no markup. Lines may wrap, also in a quote."""
    return " ".join(re.sub(r"\n[ \t>]*", " ", source).split()) == words


def _is_protected(document: Document, start: int, end: int) -> bool:
    """Return whether a span lies in a heading, a drawn table, a quotation or other protected text.

    Links find a heading by its words, and a drawn table needs its column widths.
    """
    return (
        document.block_at(start).kind in ("heading", "grid-cell")
        or document.kept.overlap(*document.flat.span(start, end))
        or document.is_quoted(start, end)
    )


def _may_be_a_letter(document: Document, article: re.Match[str], old: str, new: str) -> bool:
    """Return whether the article "a" may be a letter used as a name, as in "plan A" or "A alleviates B"."""
    if len(article[1]) > 1:
        return False
    if article[1] == "A" and document.sentence_at(article.start())[0] != article.start():
        return True
    first_old, first_new = (words.lower().partition(" ")[0] for words in (old, new))
    is_verb = any(first_old.endswith(ending) and first_new.endswith(ending) for ending in ("s", "ed"))
    return is_verb or article_for(old) == "an" or first_new in english_words("function-words")
