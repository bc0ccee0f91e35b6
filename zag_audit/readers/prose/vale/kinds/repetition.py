"""Vale's `repetition` rules, which report a token that follows itself."""

import re
from collections.abc import Iterator
from operator import eq

from zag_audit.readers.prose.sentences import split_sentences
from zag_audit.readers.prose.vale.actions import Corrector
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher, format_message
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

# The usual tokens. They cannot run away, so `re` can rule out most segments at a fraction of the cost.
_ANY_WORD = re.compile(r"(?:\\[wS]|\[\^\\s[.!?,;:]*\])\+")


class Repetition(Matcher):
    """A rule that reports a match of its `tokens` which comes again more than `max` times in a row."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        rule.refuse_other_keys("alpha", "exceptions", "ignorecase", "max", "tokens", "vocab")
        self._ignores_case, self._only_letters = rule.flag("ignorecase"), rule.flag("alpha")
        tokens = "|".join(rule.texts("tokens"))
        self._pattern = valid_pattern("(?i)" * self._ignores_case + f"(?:{tokens})", rule.location)
        self._quick = re.compile(tokens, re.ASCII) if _ANY_WORD.fullmatch(tokens) else None
        self._most = int(rule.number("max") or 0)
        self._exceptions = context.exceptions(rule)
        self._corrector = Corrector(rule)

    def alerts(self, text: str) -> Iterator[Alert]:
        if self._quick:
            keys = self._quick.findall(text.lower() if self._ignores_case else text)
            if not any(map(eq, keys, keys[1:])):
                return
        matches = self._pattern.find_all(text)
        words = [match[0].strip() for match in matches]
        keys = list(map(str.lower, words)) if self._ignores_case else words
        repeats = 0
        for index, word in enumerate(words[1:], 1):
            is_repeat = word and keys[index] == keys[index - 1] and (word.isalpha() or not self._only_letters)
            repeats = repeats + 1 if is_repeat else 0
            if repeats <= max(self._most, 0):
                continue
            start, end = matches[index - 1].start(), matches[index].end()
            pair = text[start:end]
            sentences = list(split_sentences(" ".join(pair.split()) + "\n"))
            if len(sentences) == 1 and pair not in self._exceptions:
                repeats = 0
                message = format_message(self.rule.message, word)
                yield Alert(start, end, message, self._corrector.replacements(pair))


KIND = Repetition
