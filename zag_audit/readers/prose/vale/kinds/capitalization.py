"""Vale's `capitalization` rules, which hold a segment, such as a heading, to one style of letter case."""

import re
from collections.abc import Iterator

from zag_audit.readers.prose.vale.actions import Corrector
from zag_audit.readers.prose.vale.letter_case import Spellings, sentence_case, title_case
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher, format_message
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

_WHOLE_CASES = {"$lower": str.lower, "$upper": str.upper}


class Capitalization(Matcher):
    """A rule that holds a segment to its `match`: $title, $sentence, $lower, $upper or a pattern."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        rule.refuse_other_keys("exceptions", "indicators", "match", "prefix", "style", "threshold", "vocab")
        self._case = rule.text("match")
        self._pattern = valid_pattern(self._case, self._case.location)
        self._style = "Chicago" if rule.text("style") == "Chicago" else "AP"
        self._indicators = rule.texts("indicators")
        self._threshold = rule.number("threshold") or 0.8
        prefix = rule.text("prefix")
        self._prefix = valid_pattern(prefix, prefix.location) if prefix else None
        self._exceptions = context.exceptions(rule)
        accepted = context.accepted if rule.flag("vocab", True) else ()
        self._spellings = Spellings(rule.texts("exceptions"), accepted, rule.location)
        self._corrector = Corrector(rule)

    def alerts(self, text: str) -> Iterator[Alert]:
        replacements: tuple[str, ...] = ()
        if self._case in ("$title", "$sentence"):
            if self._is_close(text, self._convert(text, False)):
                return
            expected = self._convert(text, True)
            if self.rule.action == ("replace", ()) and expected != text:
                replacements = (expected,)
        else:
            change = _WHOLE_CASES.get(self._case)
            expected = change(text) if change else self._case
            if (text == expected if change else self._pattern.search(text)) or text in self._exceptions:
                return
        message = format_message(self.rule.message, text, expected)
        yield Alert(0, len(text), message, replacements or self._corrector.replacements(text))

    def _convert(self, text: str, keep_names: bool) -> str:
        """Return a text in the rule's case. Its prefix, such as the number of a section, stays as it is."""
        prefix = self._prefix.search(text) if self._prefix else None
        start = prefix.end() if prefix and prefix.start() == 0 else 0
        if self._case == "$title":
            return text[:start] + title_case(text[start:], self._spellings, self._style)
        return text[:start] + sentence_case(text[start:], self._spellings, self._indicators, keep_names)

    def _is_close(self, text: str, expected: str) -> bool:
        """Return whether enough of a text's words are as expected. A sentence's first word must be."""
        if text == expected:
            return True
        words, wanted = ([each[a:b] for a, b in self._spellings.words(each)] for each in (text, expected))
        wrong = 0
        for index, (word, right) in enumerate(zip(words, wanted, strict=False)):
            if word == right or word in self._exceptions or (self._case == "$title" and word == word.upper()):
                continue
            if self._case == "$sentence" and index == 0 and word != _capitals_after_signs(word):
                return False
            wrong += 1
        return not words or (len(words) - wrong) / len(words) >= self._threshold


def _capitals_after_signs(word: str) -> str:
    """Return a word with a capital at its start and after each sign, as in "Built-In"."""
    return re.sub(r"\w+", lambda part: part[0].capitalize(), word)


KIND = Capitalization
