"""Vale's `substitution` rules, which suggest a replacement for each match."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Text
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher, format_message, quoted_choices
from zag_audit.readers.prose.vale.patterns import Choices, Pattern, expand
from zag_audit.readers.prose.vale.rules import Rule

_PLAIN = re.compile(r"[\w '-]*")


class Substitution(Matcher):
    """A rule that reports each key of its `swap`, and suggests the value. The longest key is tried first."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        rule.refuse_other_keys("capitalize", "exceptions", "ignorecase", "nonword", "pos", "swap", "vocab")
        swaps = sorted(rule.table("swap").items(), key=lambda swap: -len(swap[0].encode(errors="replace")))
        template = context.template(rule, whole_words=not rule.flag("nonword"))
        self._choices = Choices(((old, old.location) for old, _ in swaps), template, context.prefilter)
        self._values = [new for _, new in swaps]
        self._exceptions = context.exceptions(rule)
        self._capitalize = rule.flag("capitalize")

    def may_match(self, texts: Sequence[str]) -> bool:
        return self._choices.may_match(texts)

    def scan(self, texts: Sequence[str]) -> Iterator[tuple[int, Alert]]:
        for index, number, match in self._choices.find(texts):
            old, value = match[0], self._values[number]
            new = expand(match, value) if re.search(r"\$[0-9]", value) else str(value)
            capital = self._capitalize and old == _capitalized(old)
            new = _capitalized(new) if capital else new
            if old and not _is_already(old, Text.at(new, value.location)) and old not in self._exceptions:
                yield index, self._alert(match.span(), old, new, capital=capital)

    def _alert(self, span: tuple[int, int], old: str, new: str, *, capital: bool) -> Alert:
        options = [option.replace(r"\|", "|") for option in re.split(r"(?<!\\)\|", new) if option] or [""]
        options = list(map(_capitalized, options)) if capital else options
        message = str(self.rule.message)
        if self.rule.action == ("replace", ()) or (len(options) > 1 and all(map(_PLAIN.fullmatch, options))):
            # The choices bring their own quotation marks.
            for quoted in ("'%s'", '"%s"'):
                message = message.replace(quoted, "%s", 1) if message.count(quoted) == 2 else message
            new = quoted_choices(options)
        return Alert(*span, format_message(message, new, old), tuple(options))


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _is_already(old: str, new: Text) -> bool:
    """Return whether a match is what the rule asks for. A value such as "[Pp]ython" is a pattern."""
    if old == new or _PLAIN.fullmatch(new):
        return old == new
    try:
        return _whole(new).search(old) is not None
    except ZagError:
        return False


@lru_cache(maxsize=1024)
def _whole(value: Text) -> Pattern:
    return Pattern(f"^(?:{value})$", value.location)


KIND = Substitution
