"""Vale's regular expressions, which Go's regexp2 library reads, run by `regex` under a time limit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.core.time_limit import in_time
from zag_audit.readers.prose.vale.literals import required_literals
from zag_audit.readers.prose.vale.prefilter import Prefilter
from zag_audit.readers.prose.vale.syntax import most_paths, translate

if TYPE_CHECKING:
    import regex

WORD_TEMPLATE = r"(?m)\b(?:%s)\b"
NONWORD_TEMPLATE = "(?m)(?:%s)"
_MOST_WORDS = 4096  # that one `Choices` remembers
_FEW_PATHS = 64  # with which a search takes time in step with the text
_SAFE_STEPS = 3e8  # which a search can take in about the time that a rule is allowed


class Pattern:
    """A regular expression in Vale's syntax. It compiles at its first use, and an error names `location`."""

    def __init__(self, source: str, location: Location) -> None:
        self.source = source
        self.location = location

    @cached_property
    def compiled(self) -> "regex.Pattern[str]":
        import regex  # unlike re, it can give up on a pattern that would run for ever

        try:
            return regex.compile(translate(self.source), regex.VERSION0)
        except (regex.error, RecursionError, ValueError, OverflowError) as error:
            message = f"The pattern is not valid: {getattr(error, 'msg', error)}."
            raise ZagError(
                message, "Write a backslash before a sign that means itself.", self.location
            ) from error

    @cached_property
    def _is_quick(self) -> bool:
        """Whether it cannot run away on any text."""
        return most_paths(self.source) <= _FEW_PATHS

    @cached_property
    def _safe_length(self) -> int:
        """A length of text on which one search ends soon. The library's clock costs more than it does."""
        return next((n for n in (2000, 250) if n * most_paths(self.source, n) <= _SAFE_STEPS), -1)

    def search(self, text: str, start: int = 0) -> "regex.Match[str] | None":
        compiled = self.compiled
        if self._is_quick:
            return compiled.search(text, start)
        if len(text) <= self._safe_length:
            return in_time(lambda _: compiled.search(text, start), self.location)
        return in_time(lambda left: compiled.search(text, start, timeout=left), self.location)

    def search_each(
        self, texts: Sequence[str], indexes: Iterable[int]
    ) -> "list[tuple[int, regex.Match[str]]]":
        """Return the first match in each of the texts with these indexes, after its index."""
        search = self.compiled.search if self._is_quick else self.search
        return [(index, match) for index in indexes if (match := search(texts[index]))]

    def find_all(self, text: str) -> "list[regex.Match[str]]":
        compiled = self.compiled
        if self._is_quick:
            return list(compiled.finditer(text))
        if len(text) <= self._safe_length:
            return in_time(lambda _: list(compiled.finditer(text)), self.location)
        return in_time(lambda left: list(compiled.finditer(text, timeout=left)), self.location)

    def replace(self, text: str, template: str) -> str:
        """Return the text with each match replaced. In the template, $1 or ${name} stands for a group."""
        compiled = self.compiled
        return in_time(
            lambda left: compiled.sub(lambda match: expand(match, template), text, timeout=left),
            self.location,
        )


def expand(match: "regex.Match[str]", template: str) -> str:
    """Return the template with the match's groups in place of $1 and ${name}."""

    def group(reference: re.Match[str]) -> str:
        if (name := reference[1] or reference[2]) is None:
            return "$"
        try:
            return match[int(name) if name.isdecimal() else name] or ""
        except IndexError:
            return reference[0]

    return re.sub(r"\$(?:(\d{1,9})|\{(\w+)\}|\$)", group, template)


class Choices:
    """The branches of one long pattern. Each is compiled and run only on text that holds its literals."""

    def __init__(self, branches: Iterable[tuple[str, Location]], template: str, prefilter: Prefilter) -> None:
        """Put each branch in place of the template's %s. Raise `ZagError` at one that is not valid."""
        self._prefilter = prefilter
        self._patterns: list[Pattern] = []
        self._by_literal: dict[bytes, list[int]] = defaultdict(list)
        self._always: list[int] = []
        whole_words = template.removeprefix("(?i)") == WORD_TEMPLATE
        for number, (source, location) in enumerate(branches):
            self._patterns.append(pattern := Pattern(template.replace("%s", source), location))
            if (literals := required_literals(source, whole_words=whole_words)) is None:
                _ = pattern.compiled  # since it may not be valid
            if literals is None or b"" in literals:
                self._always.append(number)
            else:
                for literal in literals:
                    self._by_literal[literal].append(number)
        prefilter.add(self._by_literal)
        self.occurs_in = lru_cache(_MOST_WORDS)(lambda word: any(self.find((word,))))
        """Return whether any branch matches in one short text. The same words come up again and again."""

    def may_match(self, texts: Sequence[str]) -> bool:
        """Return whether any branch has to run on any of the texts."""
        return bool(self._always) or not self._by_literal.keys().isdisjoint(
            self._prefilter.find(texts).keys()
        )

    def find(self, texts: Sequence[str]) -> "Iterator[tuple[int, int, regex.Match[str]]]":
        """Yield the index of the text, the number of the branch and the match, for each match in order."""
        firsts = defaultdict(list)
        for number, indexes in self._candidates(texts).items():
            for index, match in self._patterns[number].search_each(texts, indexes):
                firsts[index].append((match.start(), number, match))
        for index in sorted(firsts):
            for number, match in self._in_turn(texts[index], firsts[index]):
                yield index, number, match

    def _candidates(self, texts: Sequence[str]) -> dict[int, Iterable[int]]:
        """Return the indexes of the texts on which each branch has to run."""
        found = self._prefilter.find(texts) if self._by_literal else {}
        candidates: dict[int, Iterable[int]] = dict.fromkeys(self._always, range(len(texts)))
        for literal in found.keys() & self._by_literal.keys():
            for number in self._by_literal[literal]:
                earlier = candidates.get(number)
                candidates[number] = {*earlier, *found[literal]} if earlier else found[literal]
        return candidates

    def _in_turn(
        self, text: str, ahead: "list[tuple[int, int, regex.Match[str]]]"
    ) -> "Iterator[tuple[int, regex.Match[str]]]":
        """Yield what the branches would match if joined by "|", from the first match of each in `ahead`."""
        while ahead:
            start, number, match = min(ahead)
            yield number, match
            if (done := max(match.end(), start + 1)) > len(text):
                return
            ahead = [
                (later.start(), n, later)
                for at, n, m in ahead
                if (later := m if at >= done else self._patterns[n].search(text, done))
            ]


class Exceptions:
    """The patterns whose match, as whole words anywhere in a rule's match, excuses it."""

    def __init__(self, terms: Iterable[str], location: Location, others: "Exceptions | None" = None) -> None:
        """`location` is for terms that do not know their own. `others` excuse a match too."""
        own = [(term, getattr(term, "location", location)) for term in terms if term]
        self._choices = Choices(own, WORD_TEMPLATE, Prefilter()) if own else None
        self._others = others

    def __contains__(self, text: str) -> bool:
        if self._choices and self._choices.occurs_in(text):
            return True
        return self._others is not None and text in self._others
