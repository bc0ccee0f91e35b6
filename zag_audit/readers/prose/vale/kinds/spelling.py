"""Vale's `spelling` rules, which report each word that no dictionary knows."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from zag_audit.core.files import read_text
from zag_audit.core.folders import english_table
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.vale.dictionaries import WordSources
from zag_audit.readers.prose.vale.matcher import Alert, Context, Matcher, format_message
from zag_audit.readers.prose.vale.patterns import Pattern
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

_TOKEN = re.compile(r"\S+")
_WORD = re.compile(r"[^\W_]++(?:['’-][^\W_]++)*+")
_MOST_GUESSES = 5
_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_OPENING, _CLOSING = "$(\"['", ",)\"]!;.?:'"
_SHORT_FORM = re.compile(r"(?:[A-Za-z]\.){2,}|[A-Z][a-z]{1,2}\.")
# Unless a rule is `custom`, it skips words with other signs, with capitals at the end, or in mixed case.
_NOT_PLAIN = re.compile(r"[^a-zA-Z_']|[A-Z]\Z|[A-Z][a-z]++[A-Z]\w")
_ABBREVIATION_WITH_S = re.compile(r"[A-Z]{2,}+'?s")
_NUMBER = re.compile(r"0x[0-9a-fA-F]+|0b[01]+|[0-9a-fA-F]{32,}|[0-9][0-9.,]*+(?P<unit>[a-zA-Z]+)")


class Spelling(Matcher):
    """A rule that reports words outside its dictionaries, its `ignore` lists and the vocabularies."""

    def __init__(self, rule: Rule, context: Context) -> None:
        super().__init__(rule, context)
        sources = WordSources(rule, context)
        self._spellers = sources.spellers()
        british = english_table("british-spellings") if sources.uses_default else ()  # as Vale's default does
        self._british = [(re.compile(pattern), new) for pattern, new in british]
        lists = (read_text(file, file.name).translate(_STRAIGHT) for file in sources.word_lists)
        self._listed = {line.strip() for text in lists for line in text.splitlines()}
        self._is_custom, self._uses_default = rule.flag("custom"), sources.uses_default
        self._filters = [valid_pattern(source, source.location) for source in rule.texts("filters")]
        if terms := [*rule.texts("exceptions"), *context.accepted]:
            self._filters.append(Pattern("(?i)" + "|".join(rf"\b{term}\b" for term in terms), rule.location))
        context.exceptions(rule)  # names the place of a term that is not valid
        self._seen: set[str] = set()
        self._wrong: dict[str, tuple[int, int]] = {}  # the span of the unknown word in each such token
        self._known: dict[str, bool] = {}

    def alerts(self, text: str) -> Iterator[Alert]:
        tokens = text.split()
        if not self._seen.issuperset(tokens):
            for token in set(tokens) - self._seen:
                self._judge(token)
                self._seen.add(token)
        if not self._wrong.keys().isdisjoint(tokens):
            for match in _TOKEN.finditer(text):
                if span := self._wrong.get(match[0]):
                    start, end = match.start() + span[0], match.start() + span[1]
                    yield Alert(
                        start, end, format_message(self.rule.message, text[start:end].translate(_STRAIGHT))
                    )

    def guesses(self, word: str) -> list[str]:
        """Return what a misspelt word may stand for: the team's nearest terms, then dictionaries' words."""
        from difflib import get_close_matches

        if not _WORD.fullmatch(word):  # markup inside the word would be lost
            return []
        plain = word.translate(_STRAIGHT)
        terms = sorted(filter(_WORD.fullmatch, {*self._listed, *self.context.accepted}))
        by_lower_case = {term.lower(): str(term) for term in terms}
        found = [by_lower_case[each] for each in get_close_matches(plain.lower(), by_lower_case, 2, 0.8)]
        found = [each.capitalize() if each.islower() and word.istitle() else each for each in found]
        for row in zip_longest(*(speller.guesses(plain)[:_MOST_GUESSES] for speller in self._spellers)):
            found += filter(None, row)
        found = [each.replace("'", "’") if "’" in word else each for each in found]
        return list(dict.fromkeys(found))[:_MOST_GUESSES]

    def _judge(self, token: str) -> None:
        """Note the word in a run of text between spaces, if it is unknown."""
        rest = token.translate(_STRAIGHT).lstrip(_OPENING)
        word = rest.rstrip(_CLOSING)
        if rest[len(word) : len(word) + 1] == "." and _SHORT_FORM.fullmatch(f"{word}."):
            return
        if word not in self._known:
            self._known[word] = self._passes(word)
        if not self._known[word]:
            start = len(token) - len(rest)
            self._wrong[token] = start, start + len(word)

    def _passes(self, word: str) -> bool:
        if OPAQUE in word or not any(map(str.isalpha, word)):
            return True
        if not self._is_custom and _NOT_PLAIN.search(word):
            return True
        if self._uses_default and not self._is_custom and _ABBREVIATION_WITH_S.fullmatch(word):
            return True
        if (number := _NUMBER.fullmatch(word)) and (not number["unit"] or self._is_word(number["unit"])):
            return True
        return self._is_word(word) or any(pattern.search(word) for pattern in self._filters)

    def _is_word(self, word: str) -> bool:
        if any(form in self._listed or self._knows(form) for form in dict.fromkeys((word, word.lower()))):
            return True
        american = (pattern.sub(new, word.lower()) for pattern, new in self._british)
        return any(self._knows(form) for form in american if form != word.lower())

    def _knows(self, word: str) -> bool:
        return any(speller.knows(word) for speller in self._spellers)


KIND = Spelling
