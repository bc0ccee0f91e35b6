"""Finds the passive voice: a form of "be" or "get", then a past participle that names an action."""

import re
from collections.abc import Iterator

from zag_audit.core.folders import english_words
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.grammar import is_adverb, is_participle

# Each branch starts with its letter, not with \b, so that the engine can skip ahead.
_AUXILIARY = re.compile(
    r"(?:is(?<!\wis)(?:n'?t)?|a(?:re(?<!\ware)(?:n'?t)?|m(?<!\wam))|w(?:as(?<!\wwas)|ere(?<!\wwere))(?:n'?t)?"
    r"|be(?<!\wbe)(?:en|ing)?|g(?:et(?<!\wget)(?:s|ting)?|ot(?<!\wgot)(?:ten)?)|'(?:s|re|m))(?=[ ,])"
)
_WORD = re.compile(rf""" ["“]?([\w{OPAQUE}]++(?:['-]\w++)*+)""")
_ASIDE = r",(?: [\w']+){1,3},| \([^()\n]{1,40}\)"
_NEXT_WORD = re.compile(rf"(?:{_ASIDE})?+{_WORD.pattern}")
_QUESTION_END = re.compile(r"[^.!?\n]{0,200}\?")

_PRESENT = {"is", "are", "am", "'s", "'re", "'m"}
_FINITE = {"is", "are", "am", "was", "were"}
_DEGREE = {"very", "so", "too", "quite", "pretty", "rather", "extremely", "somewhat", "fairly", "kinda"}
_PRONOUNS = {
    "i",
    "you",
    "he",
    "she",
    "it",
    "we",
    "they",
    "this",
    "that",
    "these",
    "those",
    "anyone",
    "anything",
}
_DETERMINERS = {
    "a",
    "an",
    "the",
    "my",
    "your",
    "his",
    "her",
    "its",
    "our",
    "their",
    "some",
    "any",
    "all",
    "this",
}
_CLAUSE_STARTS = {"", ".", "?", "!", ":", ",", ";", "-", "also"}
_QUESTION_WORDS = {"why", "how", "when", "where", "what", "nor", "neither", "often", "long"}
_IN_A_SUBJECT = _PRONOUNS | _DETERMINERS | {"being", "not"}
_SAME_AS_PLAIN_FORM = {
    "cast",
    "cut",
    "hit",
    "let",
    "put",
    "quit",
    "read",
    "reset",
    "run",
    "set",
    "shut",
    "split",
}
_OBJECT = re.compile(
    r"(?: up| out| down| off)? (?:the|an?|your|it|them)\b(?! (?:same|way|first|next|second|last|few)\b)"
)
_DESCRIBING_STARTS = {"well", "ill", "self", "non", "so", "half", "much", "un"}
_FRONTED = {"attached", "enclosed", "included", "listed", "pictured", "shown"}


def find_passives(folded: str) -> Iterator[tuple[int, int]]:
    """Yield each passive's span, from its auxiliary to its participle."""
    done = 0
    for auxiliary in _AUXILIARY.finditer(folded):
        if auxiliary.start() < done:
            continue
        end = _end_in_statement(folded, auxiliary)
        if not end and auxiliary[0].removesuffix("n't") in _FINITE:
            before = _word_before(folded, auxiliary.start())
            if before in _FRONTED and (span := _fronted_participle(folded, auxiliary, before)):
                yield span
            elif before in _QUESTION_WORDS or before in _CLAUSE_STARTS:
                end = _end_in_question(folded, auxiliary, before)
        if end:
            done = end
            yield auxiliary.start(), end


def _end_in_statement(text: str, auxiliary: re.Match[str]) -> int | None:
    """Return the end of the passive that this auxiliary starts in a statement, or None if it starts none."""
    at, graded = auxiliary.end(), False
    for number in range(6):
        if not (found := _NEXT_WORD.match(text, at)):
            break
        at, word = found.end(), found[1]
        if is_participle(word) or ("-" in word and _is_compound_verb(word)):
            return at if not graded and _is_action(text, auxiliary, found) else None
        if word in ("being", "getting") and (second := _AUXILIARY.match(text, found.start(1))):
            auxiliary = second
        elif not (is_adverb(word) or (number and word in ("and", "or"))):
            break
        graded = word in _DEGREE
    return None


def _is_compound_verb(word: str) -> bool:
    """Return whether a hyphenated word is a participle, as "URL-encoded" is and "well-known" is not."""
    start, _, verb = word.rpartition("-")
    if (
        not start
        or "-" in start
        or start in _DESCRIBING_STARTS
        or start in english_words("common-adjectives")
    ):
        return False
    names = ("compound-adjectives", "participial-adjectives")
    return is_participle(verb) and not any(verb in english_words(name) for name in names)


def _end_in_question(text: str, auxiliary: re.Match[str], before: str) -> int | None:
    """Return the end of a passive in a question, such as "Was the file deleted?", or else None."""
    opens = before in _QUESTION_WORDS or before in ("", ".", "?", "!")
    if not (opens or _QUESTION_END.match(text, auxiliary.end())):
        return None
    at, has_subject = auxiliary.end(), False
    for _ in range(6):
        if not (word := _WORD.match(text, at)):
            break
        at = word.end()
        if has_subject and is_participle(word[1]):
            return at if _is_action(text, auxiliary, word) else None
        if word[1] in english_words("function-words") and word[1] not in _IN_A_SUBJECT:
            break
        has_subject = word[1] in _PRONOUNS or word[1] not in _DETERMINERS
    return None


def _fronted_participle(text: str, auxiliary: re.Match[str], word: str) -> tuple[int, int] | None:
    """Return the span of a participle before its auxiliary, as in "Attached is the plan", or None."""
    start = auxiliary.start() - 1 - len(word)
    return (
        (start, start + len(word))
        if auxiliary[0] in _FINITE and _word_before(text, start) in _CLAUSE_STARTS
        else None
    )


def _is_action(text: str, auxiliary: re.Match[str], participle: re.Match[str]) -> bool:
    """Return whether the participle names an action, and not a state or a quality."""
    word, form = participle[1], auxiliary[0].removesuffix("n't")
    following = _WORD.match(text, participle.end())
    after = following[1] if following else ""
    before = _word_before(text, auxiliary.start())
    if before == "there" or word in ("got", "had") or (form[0] == "g" and word == "started"):
        return False
    if form == "'s" and (before not in (*_PRONOUNS, "what") or after in _DETERMINERS):
        return False  # a possessive, or short for "has"
    if form in ("is", "was") and word in _SAME_AS_PLAIN_FORM and _is_plain_form(text, before, participle):
        return False
    if after == "by" or form == "being":
        return True
    if word in english_words("participial-adjectives"):
        return form == "been" and after not in ("in", "with", "about")
    if word in english_words("result-participles") and not _tells_of_an_event(form, word, before, after):
        return False
    if word == "used" and after == "to" and before in ("i", "you", "we"):
        return False
    return not ((form in _FINITE or form[0] == "g") and _is_adjective(word, after))


def _is_plain_form(text: str, before: str, verb: re.Match[str]) -> bool:
    """Return whether a verb spelt like its participle is the plain form, as in "all you do is run it"."""
    if before in ("do", "does", "did"):
        return not text.startswith(" by ", verb.end())
    return bool(_OBJECT.match(text, verb.end()))


def _tells_of_an_event(form: str, word: str, before: str, after: str) -> bool:
    if form in _PRESENT:
        # "This is done with a flag", but not "I am done with it".
        return before not in ("i", "you", "we", "they", "he", "she") and (
            after.endswith(("ly", "ing")) or after in ("via", "through", "using", "from", "when", "if")
        )
    return not (after == "to" and word in ("prepared", "determined", "committed", "limited"))


def _is_adjective(participle: str, after: str) -> bool:
    """Return whether the participle is an adjective for the next word, as in "these are cached files"."""
    if not after.isalpha() or after in english_words("function-words"):
        return False
    # A name is seldom a plural, so "named tuples" is a kind of thing.
    takes_a_noun = participle in english_words("naming-participles") and not (
        participle == "named" and after.endswith("s")
    )
    return not (
        is_adverb(after)
        or after.endswith("ing")
        or is_participle(after)
        or after in english_words("time-words")
        or takes_a_noun
    )


def _word_before(text: str, offset: int) -> str:
    """Return the word or punctuation mark before an offset, or "" at the start of a block."""
    token = (
        text[offset - 20 if offset > 20 else 0 : offset].rpartition("\n")[2].rstrip(" ").rpartition(" ")[2]
    )
    return token.lstrip('"“(') if token[-1:].isalnum() else token[-1:]
