"""Puts a text in title case or sentence case, as Vale's `capitalization` rules expect it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from zag_audit.core.folders import english_table
from zag_audit.core.location import Location
from zag_audit.readers.prose.vale.patterns import WORD_TEMPLATE, Choices, Pattern
from zag_audit.readers.prose.vale.prefilter import Prefilter

_WORD = r"[\p{N}\p{L}*]+[^\s]*"  # with the signs that follow it; asterisks stand for code
_TITLE_WORD = re.compile(r"[^\W_][^\s/-]*")
_DASHES = str.maketrans("–—", "--")


class Spellings:
    """The words and patterns whose case stays as a rule's exceptions or a vocabulary give it."""

    def __init__(self, exceptions: Sequence[str], accepted: Sequence[str], location: Location) -> None:
        """An accepted term also corrects a word in another case. An exception only excuses its own."""
        self._by_lower = {term.lower(): term for term in accepted}
        self._words = Pattern(_WORD, location)
        terms = [(term, location) for term in sorted((*exceptions, *accepted), key=len, reverse=True)]
        self._inside = Choices(terms, "%s", Prefilter())
        self._whole = Choices(terms, WORD_TEMPLATE, Prefilter())
        self._any_case = Choices(terms, f"(?i){WORD_TEMPLATE}", Prefilter()) if accepted else self._whole
        self._latest_words = lru_cache(maxsize=256)(self._find_words)  # a rule asks several times

    def words(self, text: str, *, any_case: bool = False) -> list[tuple[int, int]]:
        """Return the span of each word of a text. A term counts as one word, without the signs after it."""
        return self._latest_words(text, self._any_case if any_case else self._whole)

    def _find_words(self, text: str, choices: Choices) -> list[tuple[int, int]]:
        terms = [match.span() for _, _, match in choices.find((text,))]
        if not terms:
            return [word.span() for word in self._words.find_all(text)]
        spans, done = [], 0
        while word := self._words.search(text, done):
            term = next(
                (span for span in terms if done <= span[0] <= word.start() and span[0] < span[1]), None
            )
            spans.append(term or word.span())
            done = spans[-1][1]
        return spans

    def of(self, word: str) -> str | None:
        """Return how to write a word that is a term or holds one, or else None."""
        return self._by_lower.get(word.lower()) or (word if self._inside.occurs_in(word) else None)


def sentence_case(text: str, spellings: Spellings, indicators: Sequence[str], keep_names: bool) -> str:
    """Return a text with a capital at its start, after a list's number and after each of the `indicators`.

    With `keep_names`, a word with a capital after its first letter stays as it is, such as "API".
    """
    parts: list[str] = []
    done, opens = 0, True
    for index, (start, end) in enumerate(spellings.words(text, any_case=True)):
        word, gap = text[start:end], text[done:start]
        # A term ends before the signs that follow it.
        opens = opens or (parts[-1] + gap.partition(" ")[0]).endswith(tuple(indicators))
        is_name = keep_names and word[1:] != word[1:].lower()
        parts += (
            gap,
            spellings.of(word) or (word if is_name else word.capitalize() if opens else word.lower()),
        )
        done, opens = end, index == 0 and bool(re.search(r"[0-9]\.", word))
    return "".join(parts) + text[done:]


def title_case(text: str, spellings: Spellings, style: str) -> str:
    """Return a text with a capital on each word but the minor ones of a style: "AP" or "Chicago"."""
    minor = {
        word for name, *words in english_table("minor-words") if name in ("all", style) for word in words
    }
    plain = f"  {text.translate(_DASHES)} "

    def convert(match: re.Match[str]) -> str:
        word, (start, end) = match[0], match.span()
        if spelling := spellings.of(word):
            return spelling
        earlier, before, after = plain[start], plain[start + 1], plain[end + 2]
        is_inside = start > 0 and end < len(text) and before in " -/" and earlier not in ":-"
        if word.lower() in minor and is_inside and (after != "-" or before == "-"):
            # AP gives "to" a capital only before a verb, and the writer knows best whether one follows.
            return word if style == "AP" and word == "To" else word.lower()
        return word[0].title() + word[1:]

    return _TITLE_WORD.sub(convert, text)
