"""The rule prose/undefined-abbreviation, which reports abbreviations used before they are spelt out."""

from collections.abc import Iterator

from zag_audit.checks.check import Example, check
from zag_audit.checks.prose.subject import PAGES, ProseSubject, english_only, word_sources
from zag_audit.core.findings import Fault
from zag_audit.core.folders import english_words
from zag_audit.readers.prose.abbreviations import defined_in_markup, find_abbreviations, is_spelt_out


@check(
    "prose/undefined-abbreviation",
    over=PAGES,
    level="note",
    example=Example("guide.md", bad="Keep the RTO low.", good="Keep the recovery time objective (RTO) low."),
    also_reads=word_sources,
)
@english_only
def undefined_abbreviation(page: ProseSubject) -> Iterator[Fault]:
    """An abbreviation appears before the file has spelt it out.

    Readers arrive at any page from a search, so each file must explain its own. The rule passes
    over common ones, the terms in your vocabulary, and those under "prose.abbreviations". It cannot
    know what your readers know, or tell an abbreviation from a name, so this is only a note.
    """
    document = page.document
    known = {*english_words("known-abbreviations"), *defined_in_markup(document)}
    known.update(word.upper() for word in (*page.style.abbreviations, *page.style.allow))
    first_use: dict[str, tuple[int, int]] = {}
    for start, end in find_abbreviations(document, known):
        name = document.text[start:end]
        if name.lower() in page.project.vocabulary.spellings:
            continue
        if is_spelt_out(document, start, end):
            known.add(name)
            # A heading may use it first, if the text below spells it out before any other use.
            if name in first_use and document.block_at(first_use[name][0]).kind == "heading":
                del first_use[name]
        elif name not in first_use:
            first_use[name] = start, end
        elif document.block_at(start).kind != "heading":
            known.add(name)
    for name, (start, end) in first_use.items():
        hint = f'Write the long form here, then "({name})". Or add it to "prose.abbreviations".'
        yield page.fault(start, end, f'"{name}" is not spelt out at its first use.', hint)
