"""The rule prose/term-case, which reports vocabulary terms written without their capitals."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from zag_audit.checks.check import Example, Skipped, check
from zag_audit.checks.prose.subject import NO_WORDS, PAGES, ProseSubject, swap_fault, word_sources
from zag_audit.checks.prose.term_uses import TermUse, term_uses
from zag_audit.core.findings import Fault
from zag_audit.core.folders import english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.core.phrases import PhraseFinder, fold
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.wordlists import Swap
from zag_audit.readers.vocabulary.concepts import Vocabulary, term_key

# Next to these words, a name in small letters is that of a program or a file.
_BEFORE_A_NAME = {"run", "install", "import", "type", "call", "called", "named", "sudo", "restart", "start"}
_AFTER_A_NAME = LazyPattern(
    r"(?:package|command|module|director(?:y|ie)|folder|file|binary|executable|service|daemon|user|group|snap"
    r"|extension|plugin|tool|utility|option|key|branch|label|tag|library|repository|repo|namespace|image)s?"
)
_BEFORE_A_PRODUCT = {"at", "by", "for", "from", "in", "into", "on", "to", "via", "with"}
_OF_SETTINGS = LazyPattern(r"\b(?:set|value|default|key|option|config|setting|field|parameter|change|type)")
_ALSO_WORDS = {"ARM", "GNU", "PIN", "RAM", "REST", "ZIP"}


@check(
    "prose/term-case",
    over=PAGES,
    level="warning",
    example=Example(
        "guide.md",
        bad="Push the branch to Github.",
        good="Push the branch to GitHub.",
        given={"vocab/concepts.yaml": "concepts:\n  - {id: GitHub, definition: service that hosts code}"},
    ),
    also_reads=word_sources,
)
def term_case(page: ProseSubject) -> Iterator[Fault | Skipped]:
    """The text writes a term without the capitals that your vocabulary gives it.

    This holds for a word with a capital inside, such as "GitHub", and for an abbreviation that is
    no ordinary word. A first capital counts only if most of your terms have none. The rule passes
    over addresses, code, and names such as ".github". List any other spelling under "prose.allow".
    """
    finder = _finder(page.project.vocabulary.for_language(page.document.flat.language))
    if finder is None:
        yield Skipped("no term of the vocabulary has capitals of its own")
    elif not page.document.has_words:
        yield Skipped(NO_WORDS)
    else:
        allowed = set(map(term_key, page.style.allow))
        is_in_code = cache(partial(_is_in_code, page.document))
        for use, wanted in term_uses(page.document, lambda _, folded: finder.find(folded)):
            words = use.words.split(" ")
            right = " ".join(own or word for own, word in zip(wanted, words, strict=True))
            if right != use.words and fold(use.words) not in allowed and not _may_be_deliberate(use, right):
                if page.document.written[use.start - 1 : use.start] == "-" and not use.words.islower():
                    continue  # the middle of another name
                # "Github" can only be a slip. "SSH" or "Python" in small letters may be the command.
                safe = len(right) > 4 and all(map(_is_mixed, filter(None, wanted)))
                safe = safe and page.document.is_english and not is_in_code(use.words)
                safe = safe and not _may_be_a_value(page.document, use)
                message = f"{page.said(use.start, use.end)} lacks the capitals of its term."
                yield swap_fault(page, use.start, use.end, Swap((right,), safe, verbatim=True), message)


def _is_in_code(document: Document, words: str) -> bool:
    """Return whether the words also occur in the document's code, so that the prose may name a command."""
    alone = re.compile(rf"(?<![\w./@-]){re.escape(words)}(?![\w/-]|\.\w)")
    return len(alone.findall(document.source)) > len(alone.findall(document.written))


def _may_be_a_value(document: Document, use: TermUse) -> bool:
    """Return whether a term in lower case may be a literal setting, as "github" in "set it to github".

    Its missing capitals may then be right.
    """
    sentence = document.folded[slice(*document.sentence_at(use.start))]
    return use.words.islower() and (
        use.before not in _BEFORE_A_PRODUCT or bool(_OF_SETTINGS.search(sentence))
    )


def _may_be_deliberate(use: TermUse, right: str) -> bool:
    """Return whether a writer may have meant to use another letter case than the vocabulary's for a term.

    Examples are a word in all capitals, and the name of a program or a file.
    """
    if use.words.removesuffix("s").isupper() or (
        use.is_hidden and use.words[0].islower() and right[0].isupper() and "." not in right
    ):
        return True
    is_name = use.is_joined or use.before in _BEFORE_A_NAME or _AFTER_A_NAME.fullmatch(use.after)
    is_alone = use.opens_sentence and not use.after  # in a list of packages, say
    return use.words.islower() and bool(is_name or is_alone or use.is_marked)


def _is_mixed(word: str) -> bool:
    """Return whether a word has both small letters and a capital inside, unlike "APIs" or "Built-In"."""
    return any(
        part[1:] != part[1:].lower() and not part.removesuffix("s").isupper()
        for part in re.split(r"\W", word)
    )


@cache
def _ordinary_words() -> frozenset[str]:
    lists = ("function-words", "instruction-verbs", "shouted-words", "common-adjectives")
    return frozenset(word for name in lists for word in english_words(name))


def _has_own_capitals(word: str, *, is_name: bool) -> bool:
    if word == word.lower() or len(word) < 3 or word.lower() in _ordinary_words():
        return False
    if word.isupper():
        # With no dictionary, "IDLE" cannot be told from "idle". A word needs a vowel.
        is_known = word in english_words("known-abbreviations") and word not in _ALSO_WORDS
        return word.isalpha() and (is_known or not re.search("[AEIOUY]", word))
    return is_name or _is_mixed(word)


@lru_cache(maxsize=8)
def _finder(vocabulary: Vocabulary) -> PhraseFinder[list[str]] | None:
    """Return a searcher for the vocabulary terms with fixed capitals, such as "GitHub", or None if none has.

    A match gives each word of the term as it must be written, or "" if any case will do.
    """
    terms = [term for concept in vocabulary.concepts.values() for term in concept.terms]
    if all(term.islower() for term in terms):
        return None
    small = sum(term.islower() for term in terms)
    capitals_mean_names = small >= sum(term[:1].isupper() and term[1:2].islower() for term in terms) and small
    spellings: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for term in terms:
        words = term.split()
        is_name = bool(capitals_mean_names) and (len(words) == 1 or not term[1:].islower())
        spellings[term_key(term)].add(
            tuple(word * _has_own_capitals(word, is_name=is_name) for word in words)
        )
    # A term that the vocabulary spells in two ways may be written in either.
    wanted = {key: list(own) for key, (own, *others) in spellings.items() if any(own) and not others}
    return PhraseFinder(wanted) if wanted else None
