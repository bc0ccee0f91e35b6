"""Vale's `conditional` rules, such as one that wants each abbreviation defined before its use."""

from collections.abc import Iterator, Sequence

from zag_audit.readers.prose.vale.actions import Corrector
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher
from zag_audit.readers.prose.vale.patterns import Choices
from zag_audit.readers.prose.vale.rules import Rule


class Conditional(Matcher):
    """A rule that reports a match of `first`, unless a group of `second` held it in or before its segment."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        # Vale takes "ignorecase" and does nothing with it, and styles are written to that behaviour.
        rule.refuse_other_keys("exceptions", "first", "ignorecase", "second", "vocab")
        self._use, self._definition = (
            Choices([(source, source.location)], "%s", context.prefilter)
            for source in map(rule.text, ("first", "second"))
        )
        self._exceptions = context.exceptions(rule)
        self._corrector = Corrector(rule)

    def scan(self, texts: Sequence[str]) -> Iterator[tuple[int, Alert]]:
        uses = [(index, use) for index, _, use in self._use.find(texts) if use[0] not in self._exceptions]
        allowed_from: dict[str | None, int] = {"": 0}  # the first segment in which each use is allowed
        for index, _, definition in self._definition.find(texts) if uses else ():
            for name in definition.groups():
                allowed_from.setdefault(name, index)
        for index, use in uses:
            if index < allowed_from.get(use[0], len(texts)):
                yield index, self._corrector.alert(texts[index], *use.span())


KIND = Conditional
