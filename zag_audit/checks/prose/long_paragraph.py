"""The rule prose/long-paragraph, which reports paragraphs with too many words or sentences."""

from bisect import bisect_left
from collections.abc import Iterator

from zag_audit.checks.check import Example, check
from zag_audit.checks.prose.subject import PAGES, ProseSubject, english_only
from zag_audit.core.findings import Fault
from zag_audit.readers.prose.sentences import word_count_if_over


@check(
    "prose/long-paragraph",
    over=PAGES,
    level="warning",
    example=Example(
        "guide.md", bad="Go on. " * 8 + "Stop.", good="Go on. " * 4 + "Rest.\n\n" + "Go on. " * 3 + "Stop."
    ),
)
@english_only
def long_paragraph(page: ProseSubject) -> Iterator[Fault]:
    """A paragraph has more words or sentences than the limit.

    Readers skip a wall of text. The limit is 150 words and 8 sentences. Controlled English allows
    6 sentences, and easy reading allows 75 words and 6 sentences.
    """
    document = page.document
    most_words, most_sentences = page.style.limit("paragraph-words"), page.style.limit("paragraph-sentences")
    fewest = min(most_words, most_sentences)
    shortest, longest_passing = 2 * fewest, 2 * most_words  # in characters
    starts = document.sentence_starts
    first = 0
    for start, end, kind in document.flat.blocks:
        if end - start < shortest or kind not in ("paragraph", "item"):
            continue
        first = bisect_left(starts, start, first)
        excess = first + most_sentences  # the index of one sentence too many
        if end - start <= longest_passing and (excess >= len(starts) or starts[excess] >= end):
            continue
        sentences = bisect_left(starts, end, first) - first
        text = document.text[start:end]
        if (spaces := text.count(" ")) < fewest:
            continue
        # Lines with hard breaks, such as an address, are not a wall of text.
        if sentences - text.count("\n") > most_sentences:
            problem = f"{sentences} sentences; the limit is {most_sentences}"
        elif spaces + text.count("—") >= most_words and (
            words := max(word_count_if_over(most_words, x) for x in text.split("\n"))
        ):
            problem = f"{words} words; the limit is {most_words}"
        else:
            continue
        yield page.fault(start, end, f"This paragraph has {problem}.", "Give each topic its own paragraph.")
