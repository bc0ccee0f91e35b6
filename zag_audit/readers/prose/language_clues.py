"""Counts the signs of English, and of another language, in a piece of text."""

from functools import cache, lru_cache
from math import inf
from typing import NamedTuple

from zag_audit.core.folders import english_table, english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.core.phrases import SubstringFinder

UNKNOWN = "und"  # the tag for a language that we cannot name

_LONG = 12  # English seldom goes this many words without a function word
_ELISION = LazyPattern(r"\b([a-zA-Z]{1,4})['’](?=[aeiouhàâéèêîô])")
_ELIDED = LazyPattern(r"['’](?<=[LlDdun].)[aeiouh]")
_OTHER_LETTER = LazyPattern(r"[^\W\d_A-Za-z]")
_ACCENT = LazyPattern(r"[\xdf-\xf6\xf8-\u024f\u1e00-\u1eff]")
# The letters of other scripts, less the modifiers and the symbols that mathematics uses.
_SCRIPT = LazyPattern(r"[\u0386-\u1cff\u1f00-\u1fff\u3041-\ud7a3\ufb50-\ufdff]{2}")
_UNSPACED = LazyPattern(r"[\u0e00-\u109f\u1780-\u17ff\u3041-\u9fff]{2,}")
# The small words in "Ludwig van der Rohe" and "Universidad de la Habana" belong to the name.
_NAME = LazyPattern(
    r"[A-ZÀ-Þ](?<=\b.)[\w.-]*+(?: (?:d[aeiou]s?|del|della|de[nr]|l[aeo]s?|v[ao]n|te[nr]?|[ye]|e[lt]|al)){1,2}"
    r"(?= [A-ZÀ-Þ])"
)
_IN_NAMES = LazyPattern(r"d[aeiou]s?|[dl]'|l[ae]|del|della|der|e[nt]|[yeà]|und|für|v[ao]n|voor")
_ENGLISH_FORM = LazyPattern(r"[a-z]{3}(?:ing|ed|ly)\b|[a-z]['’](?:t|ll|re|ve)\b")


class LanguageClues(NamedTuple):
    """The number of signs of English, and of another language, in a piece of text."""

    english: int = 0
    foreign: int = 0
    language: str = UNKNOWN
    """The tag of the likeliest language other than English."""
    is_foreign: bool = False
    """Whether the text is clearly not English, even without the text around it."""

    @property
    def is_english(self) -> bool:
        """Whether the signs of English clearly outweigh those of another language."""
        return self.english > 0 and (not self.foreign or self.english > self.foreign + 1)


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for tag, words in english_table("other-languages"):
        for word in words.split():
            languages.setdefault(word, []).append(tag)
    return languages


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset(_languages_by_word()) - english_words("function-words")


@cache
def _foreign_word_finder() -> SubstringFinder:
    return SubstringFinder([f" {word} " for word in _foreign_words() if word.isascii()])


def _may_lack_grammar(line: str) -> bool:
    return not (
        " the " in line or line.count(" ") < _LONG - 1 or " to " in line or " is " in line or " of " in line
    )


def suspect_lines(text: str, signs: int = 2) -> list[str]:
    """Return the lines of prose that may be in a language other than English.
    Such a line has a non-English letter, or at least `signs` foreign words, or is long with no word such as
    "the" or "of". This rough, quick test rules out nearly all English, so the full test seldom runs.
    """
    foreign, grammar = _foreign_words(), english_words("function-words")
    found = []
    # To split a line into words is slow, so one search of the whole text shows which lines need it.
    starts = iter([at for _, at, _ in _foreign_word_finder().find(f" {text} ".replace("\n", " "))])
    next_foreign, end = next(starts, inf), 0
    for line in text.split("\n"):
        end += len(line) + 1
        if next_foreign >= end and line.isascii() and not _may_lack_grammar(line):
            continue
        while next_foreign < end:
            next_foreign = next(starts, inf)
        words = line.split(" ")
        if len(words) == 1 and line.isascii():
            continue
        if not line.isascii() and _OTHER_LETTER.search(line):
            found.append(line)
        elif not foreign.isdisjoint(words):
            opening = words[0].istitle() and words[0].lower() in foreign
            if opening + sum(map(foreign.__contains__, words)) + bool(_ELIDED.search(line)) >= signs:
                found.append(line)
        elif len(words) >= _LONG and grammar.isdisjoint(words):
            found.append(line)
    return found


def has_english_form(text: str) -> bool:
    """Return whether a word ends as English words do. Other languages borrow many, so it is a weak sign."""
    return _ENGLISH_FORM.search(text.lower()) is not None


def may_be_a_name(text: str) -> bool:
    """Return whether the text may be a proper name, such as "Centre national de la recherche"."""
    words = _ELISION.sub(r"\1' ", text).lower().split()
    grammar = _foreign_words().intersection(words)
    return text[:1].isupper() and words[0] not in grammar and all(map(_IN_NAMES.fullmatch, grammar))


def clues_in(text: str) -> LanguageClues:
    """Count the signs of English and of other languages in a text.

    Capitalised words may be names, so most count only where they open a sentence.
    """
    named = _NAME.sub("Name", text)
    tokens = (_ELISION.sub(r"\1' ", named) if "'" in named or "’" in named else named).split()
    grammar, languages = english_words("function-words"), _languages_by_word()
    english: list[str] = []
    foreign: list[str] = []
    accented: set[str] = set()
    plain = script = run = longest_run = 0
    opens = True
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        word = token.lstrip('"“«„(¿¡').rstrip('"”»).,:;!?')
        lower = word.lower()
        is_common = word == lower or (opens and word[1:] == lower[1:] and following[:1].islower())
        opens = token[-1] in ".!?:"
        if not word.isascii() and _is_in_script(word, is_common):
            script, run = script + 1, run + 1
            longest_run = max(longest_run, run)
        elif run and not (len(word) == 1 and word.isalpha()):
            run = 0
        if lower in grammar:
            english += [lower] if is_common or (len(word) > 1 and lower not in languages) else []
        elif is_common and lower in languages:
            # In a list such as "de, es, la" these are codes. In a sentence, a word follows them.
            is_word = not word.isascii() or (following and token[-1] not in ",:;")
            foreign += [lower] if is_word and foreign.count(lower) < 2 else []
        elif is_common and word.isalpha():
            plain += 1
            if not word.isascii() and _ACCENT.search(word):
                accented.add(lower)
    votes, shared = _votes(foreign), _votes(english)
    language = max(votes or shared, key=lambda tag: (votes.get(tag, 0), shared.get(tag, 0)), default=UNKNOWN)
    # "In" and "of" are Dutch too, so they are English only beside a word that Dutch lacks.
    only_english = len(english) - shared.get(language, 0)
    unspaced = [len(letters) for letters in _UNSPACED.findall(text)] if script else []
    if longest_run >= 3 or max(unspaced, default=0) >= 8 or (script and "。" in text):
        weight = script + sum(unspaced) // 2
        return LanguageClues(only_english, weight, UNKNOWN, weight > only_english)
    is_long_sentence = plain >= _LONG and text[-1] in ".!?" and sum(map(text.count, ",;")) * 4 < plain
    if is_long_sentence and not (english or votes or has_english_form(text)):
        return LanguageClues(0, 2 + len(accented), UNKNOWN, True)
    weight = votes.get(language, 0) + len(accented)
    has_words = plain > 0 or weight > 5
    is_foreign = has_words and weight >= (2 if votes else 3) and weight > only_english
    return LanguageClues(only_english, weight + script, language if votes else UNKNOWN, is_foreign)


def _votes(words: list[str]) -> dict[str, int]:
    """Return how many of these words each language has. A `Counter` is slow to make for each block."""
    votes: dict[str, int] = {}
    for word in words:
        for tag in _languages_by_word().get(word, ()):
            votes[tag] = votes.get(tag, 0) + 1
    return votes


@lru_cache(maxsize=2**14)
def _is_in_script(word: str, is_common: bool) -> bool:
    return bool(_OTHER_LETTER.search(word) and (_SCRIPT if is_common else _UNSPACED).search(word))
