"""A search for many phrases in one pass, as whole words and in any letter case."""

from collections.abc import Iterator, Mapping
from math import inf
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

T = TypeVar("T")


def fold(text: str) -> str:
    """Return the text in lower case with plain apostrophes. Its length is kept, so offsets still hold."""
    return text.replace("İ", "i").replace("’", "'").lower()


def phrase_key(phrase: str) -> str:
    """Return the form of a phrase that `PhraseFinder` takes: folded, with single spaces between words."""
    return " ".join(fold(phrase).split())


def _automaton(keys: list[str], kind: Implementation) -> AhoCorasick | BytesAhoCorasick:
    if all(map(str.isascii, keys)):  # then no offset needs converting, which takes half the time
        return BytesAhoCorasick([key.encode() for key in keys], implementation=kind)
    return AhoCorasick(keys, implementation=kind)


class PhraseFinder(Generic[T]):
    """A finder of whole phrases in a text. Each key of `phrases` must be a `phrase_key`."""

    def __init__(self, phrases: Mapping[str, T]) -> None:
        self._phrases = phrases
        # The automaton takes quadratic time to build when many phrases start with other phrases.
        # So it holds only the shortest of each such group, and the longer ones are tried from there.
        lengths: dict[str, set[int]] = {}
        shortest = ""
        for phrase in sorted(filter(None, phrases)):
            shortest = shortest if shortest and phrase.startswith(shortest) else phrase
            lengths.setdefault(shortest, set()).add(len(phrase))
        self._lengths = [sorted(group, reverse=True) for group in lengths.values()]
        self._keys = list(lengths)
        self._automaton = _automaton(self._keys, Implementation.ContiguousNFA)
        # A DFA searches more than twice as fast, but pays for its building only over much text.
        size = sum(map(len, lengths))
        self._until_dfa = 50 * size if size < 50_000 else inf

    def find(self, folded: str) -> Iterator[tuple[int, int, T]]:
        """Yield the start, end and mapped value of each known phrase in a text that `fold` has lower-cased.

        Where phrases overlap, the first and longest wins.
        """
        self._until_dfa -= len(folded)
        if self._until_dfa < 0:
            self._automaton, self._until_dfa = _automaton(self._keys, Implementation.DFA), inf
        if isinstance(automaton := self._automaton, BytesAhoCorasick):
            matches = automaton.find_matches_as_indexes(folded.encode("ascii", "replace"), overlapping=True)
        else:
            matches = automaton.find_matches_as_indexes(folded, overlapping=True)
        taken = 0
        for start, group in sorted(
            (at, group) for group, at, _ in matches if not folded[at - 1 : at].isalnum()
        ):
            for length in self._lengths[group] if start >= taken else ():
                phrase = folded[start : start + length]
                if phrase in self._phrases and not folded[start + length : start + length + 1].isalnum():
                    taken = start + len(phrase)
                    yield start, taken, self._phrases[phrase]
                    break
