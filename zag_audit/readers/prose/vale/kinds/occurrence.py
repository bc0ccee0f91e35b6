"""Vale's `occurrence` rules, which limit how often a token stands in one segment."""

import re
from collections.abc import Iterator

from zag_audit.readers.prose.vale.actions import Corrector
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher, format_message
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

_ANY_WORD = re.compile(r"(?:\\b)?(?:\\w\+|\(\\w\+\))(?:\\b)?")
_WORD_BYTES = bytes(ord("w" if re.match(rb"\w", bytes([byte])) else " ") for byte in range(256))


class Occurrence(Matcher):
    """A rule that reports a segment in which its `token` stands more than `max` or fewer than `min` times."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        rule.refuse_other_keys("ignorecase", "max", "min", "token")
        token = rule.text("token")
        self._pattern = valid_pattern("(?i)" * rule.flag("ignorecase") + f"(?:{token})", token.location)
        self._least, self._most = (int(rule.number(key) or 0) for key in ("min", "max"))
        self._limits_words = self._least <= 0 and bool(_ANY_WORD.fullmatch(token))
        self._corrector = Corrector(rule)

    def alerts(self, text: str) -> Iterator[Alert]:
        # Most such rules limit the length of a sentence, and this count is many times as quick as a search.
        if self._limits_words and _word_count(text) <= self._most:
            return
        matches = self._pattern.find_all(text)
        if not (0 < self._most < len(matches) or len(matches) < self._least):
            return
        message = format_message(self.rule.message, len(matches))
        if not matches:
            yield Alert(0, 0, message)
        elif first := next((match for match in matches if match[0].strip().strip("*@")), None):  # not code
            yield Alert(*first.span(), message, self._corrector.replacements(first[0]))


def _word_count(text: str) -> int:
    return (b" " + text.encode("ascii", "replace").translate(_WORD_BYTES)).count(b" w")


KIND = Occurrence
