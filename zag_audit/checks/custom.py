"""The rule family "custom": rules built from the phrases and patterns in a team's config."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from zag_audit.checks.check import Check, Skipped
from zag_audit.checks.family import Family
from zag_audit.checks.prose.subject import NO_WORDS, PAGES, ProseSubject, source_fault, swap_fault
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Fault
from zag_audit.core.location import Text
from zag_audit.core.phrases import fold, phrase_key
from zag_audit.project.config import OwnRule
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.sentences import hide_code
from zag_audit.readers.prose.wordlists import SpellingFinder, Swap, splits_code_token


class _Match(NamedTuple):
    """The offsets of the text that a prose rule from the team's config matched, and its replacement."""

    start: int
    end: int
    use: str


_Search = Callable[[str, str, str], Iterable[_Match]]
"""A function that finds the text that a prose rule from the team's config matches in one document.

It takes the prose as written, the same prose with its code masked, and the document's path.
"""


def custom_checks(rules: Sequence[OwnRule]) -> list[Check[Any]]:
    """Return a rule for each one that the config defines. Raise an error if a definition is invalid."""
    for number, rule in enumerate(rules):
        if not re.fullmatch(r"[\w.-]+", rule.id) or rule.id in (other.id for other in rules[:number]):
            hint = "Give each rule its own id, of letters, digits and hyphens."
            raise ZagError(f'"{rule.id}" cannot be the id of this rule.', hint, rule.id.location)
        if bool(rule.phrases) == bool(rule.pattern):
            raise ZagError('A rule needs "phrases" or "pattern".', "Give just one of them.", rule.id.location)
        if rule.fix and not rule.use:
            raise ZagError('"fix" needs "use".', "Say what to write in place of a match.", rule.id.location)
    return [_check(rule) for rule in rules]


def _check(rule: OwnRule) -> Check[ProseSubject]:
    from zag_audit.readers.prose.vale.patterns import Exceptions  # slow, and most teams have no such rule
    from zag_audit.readers.prose.vale.scopes import check_scope

    for scope in rule.scope:
        check_scope(scope)
    use = rule.use or ""
    search = _pattern_search(rule.pattern, use) if rule.pattern else _phrase_search(rule.phrases, use)

    exceptions = Exceptions(rule.exceptions, (*rule.exceptions, rule.id)[0].location)
    _ = "" in exceptions  # reports an invalid pattern before any file is read

    def faults(written: str, hidden: str, path: str) -> list[_Match]:
        return [
            match
            for match in search(written, hidden, path)
            if not _is_part_of_replacement(written, match)
            and written[match.start : match.end] not in exceptions
        ]

    def within(spans: list[tuple[int, int]], written: str, hidden: str, path: str) -> list[_Match]:
        """Return the faults in some spans of a text, each searched as a block of its own."""
        starts = [0, *accumulate(end - start + 1 for start, end in spans)]
        parts = ("".join(f"{text[start:end]}\n" for start, end in spans) for text in (written, hidden))
        found = set()
        for start, end, new in faults(next(parts), next(parts), path):
            index = bisect_right(starts, start) - 1
            shift = spans[index][0] - starts[index]
            found.add(_Match(start + shift, end + shift, new))
        return sorted(found)

    def run(page: ProseSubject) -> Iterator[Fault | Skipped]:
        document = page.document
        if not document.has_words:
            yield Skipped(NO_WORDS)
        if rule.scope:
            in_prose, in_source = _spans_in_scope(document, rule.scope)
            matches = within(in_prose, document.written, document.text, document.path)
            for start, end, new in within(in_source, document.source, document.source, document.path):
                message = f'"{document.source[start:end][:80]}": {rule.message}'
                yield source_fault(document, start, end, message, f'Write "{new}".' if new else "Reword it.")
        else:
            matches = faults(document.written, document.text, document.path)
        for start, end, new in matches:
            message = f"{page.said(start, end)}: {rule.message}"
            if new:
                # A fix that the rule would report again would be applied for ever.
                safe = rule.fix and not faults(new, hide_code(new), document.path)
                swap = Swap((new,), safe, _keeps_own_case(rule, document, start, end, new))
                yield swap_fault(page, start, end, swap, message)
            else:
                yield page.fault(start, end, message, "Reword it.")

    run.__doc__ = f"{rule.message}\n\nThis rule comes from your zag-audit.yaml."
    return Check(f"custom/{rule.id}", PAGES, run, rule.level, by_profile={}, example=None)


def _spans_in_scope(
    document: Document, scopes: Sequence[str]
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the spans of a document's prose that lie in a rule's scopes, and then those of its source."""
    from zag_audit.readers.prose.vale.segments import RUNNING_TEXT, Ignored, ScopedDocument

    # These rules search one block at a time, so the summary is the blocks that it is made of.
    chains = {scope.replace("summary", part) for scope in scopes for part in RUNNING_TEXT}
    spans: tuple[list[tuple[int, int]], list[tuple[int, int]]] = [], []
    for segment in ScopedDocument(document, Ignored(skipped=(), nested_fields=False)).segments(
        sorted(chains)
    ):
        spans[segment.is_source].append(segment.span(0, len(segment.text)))
    return spans


def _is_part_of_replacement(written: str, match: _Match) -> bool:
    """Return whether text that a custom prose rule would replace already stands inside its replacement.

    With a rule from "Acme" to "Acme Sky", that is so for the "Acme" in "Acme Sky".
    """
    old, new = written[match.start : match.end], match.use
    if fold(old) == fold(new):
        return old == new
    starts = (match.start - part.start() for part in re.finditer(f"(?={re.escape(fold(old))})", fold(new)))
    return any(fold(written[start : start + len(new)]) == fold(new) for start in starts if start >= 0)


def _keeps_own_case(rule: OwnRule, document: Document, start: int, end: int, new: str) -> bool:
    """Return whether a custom prose rule's replacement goes in as written, without the old text's case.

    That is so if the two differ only in letter case, or if the rule itself spells out the capitals that it
    matched.
    """
    old = document.written[start:end]
    names_capitals = bool(rule.pattern) or old in rule.phrases
    opens = document.sentence_at(start)[0] == start
    return fold(old) == fold(new) or (names_capitals and (old.isupper() or (not opens and not rule.pattern)))


def _phrase_search(phrases: Sequence[str], use: str) -> _Search:
    finder = SpellingFinder(dict.fromkeys(map(phrase_key, phrases), use))
    return lambda written, hidden, _: map(_Match._make, finder.find(written, hidden))


def _pattern_search(pattern: Text, use: str) -> _Search:
    import regex  # unlike re, it can give up on a pattern that would run for ever

    from zag_audit.core.time_limit import in_time, time_limit

    try:
        compiled = regex.compile(str(pattern), regex.MULTILINE)
    except (regex.error, RecursionError) as error:
        raise ZagError(
            f"The pattern is not valid: {error}.", "Use Python's syntax.", pattern.location
        ) from error
    try:
        # With an empty choice the pattern matches anywhere, so "use" can be tried before any file is read.
        regex.sub(f"|{pattern}", use, "")
    except (regex.error, IndexError) as error:
        hint = r"Write \1 for the first group of the pattern, and \\ for a backslash."
        raise ZagError(f'"use" does not fit the pattern: {error}.', hint, pattern.location) from error

    def in_block(block: str) -> list[regex.Match[str]]:
        return in_time(lambda left: list(compiled.finditer(block, timeout=left)), pattern.location)

    def search(written: str, hidden: str, path: str) -> Iterator[_Match]:
        blocks = written.split("\n")
        with time_limit(len(written), pattern.location, path):
            found = list(map(in_block, blocks))
        offset = 0
        for block, matches in zip(blocks, found, strict=True):
            for match in matches:
                start, end = offset + match.start(), offset + match.end()
                if match[0].strip() and not splits_code_token(written, hidden, start, end):
                    yield _Match(start, end, match.expand(use))
            offset += len(block) + 1

    return search


EXTENSION = Family(
    "custom", config_keys=("prose",), from_config=lambda config: custom_checks(config.prose.rules)
)
