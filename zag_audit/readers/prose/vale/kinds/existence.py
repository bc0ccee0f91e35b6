"""Vale's `existence` rules, which report each match of their tokens."""

import re
from collections.abc import Iterator, Sequence

from zag_audit.readers.prose.vale.actions import Corrector
from zag_audit.readers.prose.vale.literals import required_literals
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher
from zag_audit.readers.prose.vale.patterns import Choices
from zag_audit.readers.prose.vale.rules import Rule


class Existence(Matcher):
    """A rule that reports its `tokens`, after or before its `raw` pattern."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        rule.refuse_other_keys("append", "exceptions", "ignorecase", "nonword", "raw", "tokens", "vocab")
        self._choices = _choices(rule, context)
        self._exceptions = context.exceptions(rule)
        self._corrector = Corrector(rule)

    def may_match(self, texts: Sequence[str]) -> bool:
        return self._choices.may_match(texts)

    def scan(self, texts: Sequence[str]) -> Iterator[tuple[int, Alert]]:
        for index, _, match in self._choices.find(texts):
            if match[0] and match[0].strip() not in self._exceptions:
                yield index, self._corrector.alert(texts[index], *match.span())


def _choices(rule: Rule, context: Context) -> Choices:
    """Return a branch for each token, or one for the whole rule if its parts depend on each other."""
    tokens, raw = [token for token in rule.texts("tokens") if token.strip()], rule.texts("raw")
    template = context.template(rule, whole_words=bool(tokens) and not rule.flag("nonword"))
    if not raw and all(map(_stands_alone, tokens)):
        return Choices(((token, token.location) for token in tokens), template, context.prefilter)
    body = template.replace("%s", "|".join(tokens))
    own = "".join(raw).replace("%%", "%")  # Vale reads it as a format of Go's
    whole = (
        body + own
        if rule.flag("append")
        else "(?i)" * rule.flag("ignorecase") + own + body.removeprefix("(?i)")
    )
    place = (raw or [token for token in tokens if not _stands_alone(token)])[0].location
    return Choices([(whole, place)], "%s", context.prefilter)


def _stands_alone(token: str) -> bool:
    """Return whether a token means the same without the others. A flag like (?i) reaches later ones."""
    if "(" not in token and ")" not in token and not re.search(r"\\[0-9k]", token):
        return True
    return not re.search(r"\(\?[a-z-]+\)", token) and required_literals(token) is not None


KIND = Existence
