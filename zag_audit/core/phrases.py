"""A search for many phrases in one pass, as whole words and in any letter case."""

from collections.abc import Iterator, Mapping, Sequence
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


class SubstringFinder:
    """A finder of many substrings in one pass, several times as fast as one regular expression.

    Past a key's third character, any one that is not ASCII may match another such, or a question mark.
    """

    def __init__(self, keys: Sequence[str]) -> None:
        self._keys = keys
        self._automaton: AhoCorasick | BytesAhoCorasick | None = None
        # A DFA searches more than twice as fast, but pays for its building only over much text.
        size = sum(map(len, keys))
        self._until_dfa = 150 * size if size < 50_000 else inf

    def find(self, text: str) -> list[tuple[int, int, int]]:
        """Return the key's index, the start and the end of each match, in the order of their ends."""
        self._until_dfa -= len(text)
        if self._until_dfa < 0:
            self._automaton, self._until_dfa = self._build(Implementation.DFA), inf
        automaton = self._automaton = self._automaton or self._build(Implementation.ContiguousNFA)
        if isinstance(automaton, BytesAhoCorasick):
            return automaton.find_matches_as_indexes(text.encode("ascii", "replace"), overlapping=True)
        return automaton.find_matches_as_indexes(text, overlapping=True)

    def keys_in(self, text: str) -> set[str]:
        return {self._keys[index] for index, _, _ in self.find(text)}

    def _build(self, kind: Implementation) -> AhoCorasick | BytesAhoCorasick:
        keys = self._keys
        if all(key[:3].isascii() for key in keys):  # then no offset needs converting, which is slow
            return BytesAhoCorasick([key.encode("ascii", "replace") for key in keys], implementation=kind)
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
        self._beginnings = SubstringFinder(list(lengths))

    def candidates(self, folded: str) -> list[tuple[int, list[int]]]:
        """Return each place where a phrase may start, in order, with the lengths that it may have."""
        matches = self._beginnings.find(folded)
        return sorted(
            (at, self._lengths[group]) for group, at, _ in matches if not folded[at - 1 : at].isalnum()
        )

    def find(self, folded: str) -> Iterator[tuple[int, int, T]]:
        """Yield the start, end and mapped value of each known phrase in a text that `fold` has lower-cased.

        Where phrases overlap, the first and longest wins.
        """
        return phrases_at(self.candidates(folded), self._phrases, folded)


def phrases_at(
    candidates: list[tuple[int, list[int]]], phrases: Mapping[str, T], folded: str
) -> Iterator[tuple[int, int, T]]:
    """Yield what `PhraseFinder.find` does, given the candidates of a finder of these phrases or of more."""
    taken = 0
    for start, lengths in candidates:
        for length in lengths if start >= taken else ():
            phrase = folded[start : start + length]
            if phrase in phrases and not folded[start + length : start + length + 1].isalnum():
                taken = start + len(phrase)
                yield start, taken, phrases[phrase]
                break
