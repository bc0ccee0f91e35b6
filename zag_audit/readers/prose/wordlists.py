"""Finds the phrases of built-in and users' word lists in prose, each with what to write in its place.

It also tells from the sentence whether a listed phrase may mean something else.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from zag_audit.core.folders import english_table, english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.core.phrases import PhraseFinder, fold, phrase_key, phrases_at
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.grammar import is_adverb

T = TypeVar("T")

_ENDING = LazyPattern(r"(?:['’-][a-z]++)++")


class SpellingFinder(Generic[T]):
    """A finder of a user's own phrases, which may be spelt like code: Node.js, and/or, GitHub, http://."""

    def __init__(self, phrases: Mapping[str, T]) -> None:
        """Index a word list's phrases, to find them in prose. Each key must be a result of `phrase_key`."""
        self._phrases = phrases
        self._words = PhraseFinder(phrases)
        self._prefixes = [phrase for phrase in phrases if phrase.endswith(("/", ":"))]

    def find(self, written: str, hidden: str) -> Iterator[tuple[int, int, T]]:
        """Yield the start, end and stored value of each phrase of a word list that occurs in the prose.
        Of overlapping matches, the first and longest wins. `written` is the prose as it was spelt, and
        `hidden` is the same prose with addresses, identifiers and flags hidden.
        """
        folded = fold(written)
        spans = [(start, end) for start, end, _ in self._words.find(folded)]
        for prefix in self._prefixes:
            spans += (match.span() for match in re.finditer(rf"(?<!\w){re.escape(prefix)}", folded))
        taken = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= taken and not splits_code_token(written, hidden, start, end):
                taken = end
                yield start, end, self._phrases[folded[start:end]]


def splits_code_token(written: str, hidden: str, start: int, end: int) -> bool:
    """Return whether a span is only a part of an address or an identifier, as "acme" is in "acme.com"."""

    def splits(at: int) -> bool:
        return at > 0 and hidden[at - 1 : at + 1] == OPAQUE * 2 and OPAQUE not in written[at - 1 : at + 1]

    if splits(start):
        return True
    if not splits(end) or written[end - 1] in "/:":
        return False
    # "Node.js-based" and "GitHub's" hold the whole name. In "acme-cli.js", only the rest looks like code.
    rest = _ENDING.match(written, end)
    return rest is None or splits(rest.end())


UserWords = tuple[tuple[str, tuple[str, ...]], ...]
"""The phrases that a user adds, each with its replacements, in a form that can be a cache key."""


class Swap(Struct, frozen=True):
    """The suggested replacements for a listed phrase, and how a fix may apply them."""

    plainer: tuple[str, ...]
    """The suggested replacements for a phrase in a word list. With none, the phrase can be deleted."""
    safe: bool = False
    """Whether a flagged phrase's first replacement is right in every sentence, so a fix may apply it."""
    verbatim: bool = False
    """Whether the suggested replacements keep their own letter case, not that of the replaced words."""


_SEARCHED_TOGETHER = ("complex-words", "wordy-phrases", "hidden-verbs")  # their rules are on by default


def find_swaps(
    wordlist: str, allowed: tuple[str, ...], folded: str
) -> Iterator[tuple[int, int, Swap | None]]:
    """Yield the start, the end and the replacements of each phrase of a built-in word list in folded prose.
    The `allowed` phrases and their inflections are exempt. They and set terms match with the value None,
    so that a listed word inside them is not reported.
    """
    wordlists = _SEARCHED_TOGETHER if wordlist in _SEARCHED_TOGETHER else (wordlist,)
    found = phrases_at(_candidates(wordlists, allowed, folded), _listed_forms(wordlist, allowed), folded)
    return ((start, end, form and _swap(*form)) for start, end, form in found)


@lru_cache(maxsize=1)
def _candidates(
    wordlists: tuple[str, ...], allowed: tuple[str, ...], folded: str
) -> list[tuple[int, list[int]]]:
    return _finder(wordlists, allowed).candidates(folded)


@cache
def _finder(wordlists: tuple[str, ...], allowed: tuple[str, ...]) -> PhraseFinder[None]:
    return PhraseFinder({phrase: None for name in wordlists for phrase in _listed_forms(name, allowed)})


@cache
def _listed_forms(wordlist: str, allowed: tuple[str, ...]) -> dict[str, tuple[int, tuple[str, ...]] | None]:
    """Map each inflection of a list's phrases to its number and its row, or to None if it is exempt."""
    exempt = dict.fromkeys(map(phrase_key, allowed))
    phrases: dict[str, tuple[int, tuple[str, ...]] | None] = {}
    for row in english_table(wordlist):
        forms = _inflections(row[0])
        if exempt.keys().isdisjoint(forms):
            for number, form in enumerate(forms):
                phrases[form] = number, row
    return phrases | exempt


@cache
def user_word_finder(added: UserWords, allowed: tuple[str, ...]) -> SpellingFinder[Swap | None]:
    """Return a finder of the phrases that a user wants flagged in prose, which gives their replacements.
    An `allowed` phrase matches with the value None.
    A word listed in capitals is a name, so its replacement keeps its own letter case.
    """
    phrases: dict[str, Swap | None] = {
        phrase_key(phrase): Swap(plainer, verbatim=phrase.isupper() or fold(phrase) in map(fold, plainer))
        for phrase, plainer in added
    }
    return SpellingFinder(phrases | dict.fromkeys(map(phrase_key, allowed)))


def words_in_list(text: str) -> Iterator[str]:
    """Yield the words in the first column of a user's word list, in lower case.

    A "#" starts a remark, and so does a "(", as in "valve (n)".
    """
    for line in text.splitlines():
        yield from re.findall(r"[\w'-]+", fold(re.split(r"[,;\t#(]", line)[0]))


@cache
def _swap(number: int, row: tuple[str, ...]) -> Swap | None:
    """Return the replacements for one inflection of a row's phrase, or None for a set term."""
    _, choices, fix, *_ = *row, "", ""
    inflected = (_inflections(choice) for choice in choices.split(", ") if choice != "-")
    plainer = tuple(forms[min(number, len(forms) - 1)] for forms in inflected)
    return Swap(plainer, bool(fix)) if choices else None


def _inflections(phrase: str) -> list[str]:
    before, bar, _ = phrase.partition("|")
    if not bar:
        return [phrase]
    start = before.rfind(" ") + 1
    forms, space, after = phrase[start:].partition(" ")
    return [f"{phrase[:start]}{form}{space}{after}" for form in forms.split("|")]


_CONTEXT_SIZE = 100


@cache
def _senses() -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    senses: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
    for phrases, effect, pattern in sorted(english_table("other-senses"), key=lambda row: row[1] != "fine"):
        for phrase in phrases.split("|"):
            senses.setdefault(phrase, []).append((effect, LazyPattern(pattern)))
    return senses


def other_sense(document: Document, start: int, end: int) -> str | None:
    """Return a label if a word list's phrase may have another meaning in this sentence, or else None.

    The labels and their patterns are in vocab/english/other-senses.tsv.
    "fine" says that the phrase means something else in this sentence. Any other label says that it might.
    """
    text = document.folded
    if not (senses := _senses().get(text[start:end])):
        return None
    first, last = document.sentence_at(start)
    context = (
        f"{text[max(first, start - _CONTEXT_SIZE) : start]}~{text[end : min(last, end + _CONTEXT_SIZE)]}"
    )
    met = {"needs-verb"} if _opens_a_purpose(text[end : end + 30]) else set()
    holding = (effect for effect, pattern in senses if effect not in met and pattern.search(context))
    return next(holding, None)


def _opens_a_purpose(following: str) -> bool:
    word = following.lstrip(" ").replace("\n", " ").partition(" ")[0].rstrip(".,:;!?)")
    is_listed = word in english_words("purpose-verbs") or word in english_words("instruction-verbs")
    return is_listed or word.endswith(("ize", "ify")) or is_adverb(word)
