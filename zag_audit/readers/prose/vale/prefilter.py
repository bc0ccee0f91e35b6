"""One pass over a file's segments that looks for the literal words of all rules at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation

from zag_audit.readers.prose.vale.literals import searchable

_MOST_REMEMBERED = 16  # lists of segments, of which a file has one for each scope
_MOST_TEXTS = 2000  # whose literals are remembered, since scopes overlap and pages repeat their headings
_SHORT = 1000  # characters, up to which a text counts as short


class Prefilter:
    """An index from literal texts to the segments that hold them. Rules with one scope share one pass."""

    def __init__(self) -> None:
        self._literals: dict[bytes, None] = {}
        self._search: tuple[list[bytes], BytesAhoCorasick] | None = None
        self._found: dict[tuple[str, ...], Mapping[bytes, list[int]]] = {}
        self._held: dict[str, set[bytes]] = {}

    def add(self, literals: Iterable[bytes]) -> None:
        """Look for these results of `required_literals` from now on."""
        self._literals.update(dict.fromkeys(literals))
        self._search, self._found, self._held = None, {}, {}

    def find(self, texts: Sequence[str]) -> Mapping[bytes, list[int]]:
        """Return the indexes of the texts that hold each literal. A literal that none holds is left out."""
        if len(texts) == 1 and len(texts[0]) < _SHORT:
            return dict.fromkeys(self._held_by(texts[0]), [0])  # noqa: RUF024
        key = tuple(texts)
        if (found := self._found.get(key)) is None:
            if len(self._found) >= _MOST_REMEMBERED:
                self._found = {}
            found = self._found[key] = self._pass(texts)
        return found

    def _pass(self, texts: Sequence[str]) -> Mapping[bytes, list[int]]:
        found = defaultdict(list)
        for index, text in enumerate(texts):
            for literal in self._held_by(text):
                found[literal].append(index)
        return found

    def _held_by(self, text: str) -> set[bytes]:
        if (held := self._held.get(text)) is not None:
            return held
        if self._search is None:
            literals = list(self._literals)
            self._search = literals, BytesAhoCorasick(literals, implementation=Implementation.ContiguousNFA)
        literals, automaton = self._search
        matches = automaton.find_matches_as_indexes(searchable(text), overlapping=True)
        held = {literals[match[0]] for match in matches}
        if len(self._held) >= _MOST_TEXTS:
            self._held = {}
        if len(text) < _SHORT:
            self._held[text] = held
        return held
