"""The subject of the prose rules, one document with its settings, and the helpers that those rules share."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.checks.check import CheckOutput, Gap, Skipped, SubjectReading, Subjects, skip_with_gap
from zag_audit.core.english import listed
from zag_audit.core.findings import Fault
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.project.documents import must_not_change
from zag_audit.project.project import Project
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.fixes import in_case_of, safe_edit
from zag_audit.readers.prose.flat_text import OPAQUE
from zag_audit.readers.prose.language import NOT_ENGLISH, is_english, primary_tag
from zag_audit.readers.prose.mentions import may_be_name_or_label
from zag_audit.readers.prose.spans import Spans
from zag_audit.readers.prose.style import ProseProfile, Style
from zag_audit.readers.prose.suppressions import Suppression, read_suppressions
from zag_audit.readers.prose.wordlists import Swap, UserWords, find_swaps, other_sense, user_word_finder
from zag_audit.readers.vocabulary.concepts import known_language

Outputs = Iterable[CheckOutput]

_SOURCE_CONTEXT = 120  # characters each side of a match in the source that help to identify it
NO_WORDS = "the file holds no words"
_CONTEXT = 120  # characters each side of a fault that help to identify it


class ProseSubject(Struct, frozen=True):
    """A document for a prose rule to evaluate, with its style settings, project and suppressions."""

    document: Document
    style: Style
    project: Project
    suppressions: list[Suppression]

    @property
    def text(self) -> str:
        """The document's prose, with a line feed after each block, and with code and addresses masked."""
        return self.document.text

    def said(self, start: int, end: int) -> str:
        """Return the words between two offsets, shortened and in quotation marks, for a message."""
        words = self.document.written[start:end]
        return '"' + (words if len(words) <= 80 else words[:77] + OPAQUE).replace(OPAQUE, "...") + '"'

    def fault(self, start: int, end: int, message: str, hint: str, fix: str | None = None) -> Fault:
        """Return a prose rule's fault for the words between two offsets of the document's `text`.

        A baseline identifies the fault by the part of its sentence on its own line, so an edit to another
        line does not change its fingerprint.
        """
        document = self.document
        flat, source, written = document.flat, document.source, document.written
        first, last = document.sentence_at(start)
        first = first if first > start - _CONTEXT else start - _CONTEXT  # quicker than max() and min()
        last = last if last < start + _CONTEXT else start + _CONTEXT
        source_start, source_end = flat.span(start, end)
        opening, closing = flat.span(first, last)
        before = source[opening:source_start].rpartition("\n")[2]
        after = source[source_start:closing].partition("\n")[0]
        key = f"{before.lstrip()}\0{after.rstrip()}"
        quote = f"{written[first:start]}»{written[start:last]}".replace(OPAQUE, "...")
        cell = document.cell_at(source_start) if flat.cells else None
        location = document.lines.locate(source_start, source_end)
        return Fault(location, _in_cell(cell, message), hint, key, quote, fix, cell)


def english_only(rule: Callable[[ProseSubject], Outputs]) -> Callable[[ProseSubject], Outputs]:
    """Decorate a rule so that it sees only a document's English text, and reports any other as a gap."""

    @wraps(rule)
    def guarded(page: ProseSubject) -> Outputs:
        document = page.document.in_english
        if document is page.document:
            return rule(page) if document.has_words else [Skipped(NO_WORDS)]
        if not document.has_letters:
            return skip_with_gap(NOT_ENGLISH)
        return chain([Gap(NOT_ENGLISH)], rule(replace(page, document=document)))

    return guarded


def profile_config(profile: ProseProfile) -> dict[str, str]:
    """Return the config file that turns on a prose profile, for a rule's example."""
    return {CONFIG_FILE: f"prose: {{profile: {profile}}}"}


def _read(project: Project, path: str) -> SubjectReading[ProseSubject]:
    document = project.document(path)
    suppressions = read_suppressions(document)
    page = ProseSubject(document, project.style_for(path), project, suppressions)
    unread = [what for _, what in document.flat.unread]
    return SubjectReading(page, suppressions=suppressions, unread=unread)


def word_sources(project: Project) -> list[str]:
    """Return the paths of the vocabulary files and the lists of approved words."""
    lists = [style.approved_words for style in project.styles if style.approved_words]
    matching_submodules = (
        folder for patterns in lists for folder in project.checkout.matching_submodules(patterns)
    )
    files = filter(project.is_word_list, project.all_files) if lists else ()
    return [*project.vocabulary_files, *files, *matching_submodules]


def _documents(project: Project) -> list[str]:
    suffixes = tuple(filter(None, project.formats))
    return [*project.documents, *project.checkout.matching_submodules(project.config.prose.paths, suffixes)]


PAGES = Subjects("file", "there is no prose to read", _documents, _read, _documents, is_prose=True)


def listed_phrase_faults(
    page: ProseSubject, wordlist: str, problem: str, added: UserWords = ()
) -> Iterator[Fault]:
    """Yield a fault for each phrase in the document that is on a built-in word list, or in `added`.

    Each message is the quoted phrase followed by `problem`.
    """
    document, allowed = page.document, page.style.allow
    own = list(user_word_finder(added, allowed).find(document.written, document.text)) if added else []
    taken = Spans((start, end) for start, end, _ in own)
    found = [
        (start, end, swap)
        for start, end, swap in own
        if swap and document.written[start:end] not in swap.plainer
    ]
    for start, end, swap in find_swaps(wordlist, allowed, document.folded):
        if swap and not taken.overlap(start, end) and (swap := _in_context(document, start, end, swap)):
            found.append((start, end, swap))
    for start, end, swap in sorted(found, key=lambda match: match[0]):
        # A hyphen makes it part of another word, and often of a name.
        if "-" not in (document.text[start - 1 : start], document.text[end : end + 1]):
            yield swap_fault(page, start, end, swap, f"{page.said(start, end)} {problem}")


def source_fault(document: Document, start: int, end: int, message: str, hint: str) -> Fault:
    """Return a fault between two offsets of a document's source. It has no fix, as only prose has guards."""
    source, cell = document.source, document.cell_at(start)
    before = source[max(0, start - _SOURCE_CONTEXT) : start].rpartition("\n")[2]
    after = source[start : start + _SOURCE_CONTEXT].partition("\n")[0]
    key = f"{before.lstrip()}\0{after.rstrip()}"
    return Fault(document.lines.locate(start, end), _in_cell(cell, message), hint, key, cell=cell)


def _in_cell(cell: int | None, message: str) -> str:
    return message if cell is None else f"In cell {cell}: {message}"


def swap_fault(page: ProseSubject, start: int, end: int, swap: Swap, message: str) -> Fault:
    """Return a prose rule's fault that suggests other wording, with an automatic fix if that is safe."""
    old = page.document.written[start:end]
    choices = [choice if swap.verbatim else in_case_of(old, choice) for choice in swap.plainer]
    quoted = [f'"{choice}"'.replace(OPAQUE, "...") for choice in choices]
    hint = f"Write {listed(quoted, 'or')}." if choices else "Leave it out."
    may_fix = swap.safe and _is_fixable_text(page, start, end)
    if may_fix and (edit := safe_edit(page.document, start, end, choices[0])):
        return page.fault(edit.start, end, message, hint, edit.source)
    return page.fault(start, end, message, hint)


def _is_fixable_text(page: ProseSubject, start: int, end: int) -> bool:
    """Return whether an automatic fix may edit these words: the team's own prose, in its main language."""
    document, main = page.document, page.project.config.prose.language
    if must_not_change(document.path):
        return False
    if is_english(main):
        return document.languages.is_surely_english(*document.sentence_at(start), start, end)
    return primary_tag(document.languages.at(start)) == primary_tag(known_language(main or "") or main)


def _in_context(document: Document, start: int, end: int, swap: Swap) -> Swap | None:
    """Return a prose rule's suggested rewording, after a look at the sentence around the flagged words.

    It comes back unchanged or marked as unsafe to fix automatically. None means that the words are fine
    there.
    """
    sense = other_sense(document, start, end)
    is_name = _is_name(document, start, end)
    if sense == "fine" or (is_name and " " in document.text[start:end]):
        return None
    if swap.safe and (sense or is_name or _may_be_name_or_foreign(document, start, end)):
        return replace(swap, safe=False)
    return swap


def _may_be_name_or_foreign(document: Document, start: int, end: int) -> bool:
    """Return whether a word from a built-in list may be a name or belong to another language.

    "Utilize", for example, is Portuguese too. A team's own words need no such care.
    """
    is_english_text = " " in document.text[start:end] or document.languages.shows_english
    return not is_english_text or may_be_name_or_label(document, start, end)


def _is_name(document: Document, start: int, end: int) -> bool:
    """Return whether a capital in mid-sentence marks the words as a name, as in "Press Make a Payment"."""
    words, before = document.text[start:end], document.text[max(0, start - 3) : start].rstrip('"“')
    follows_a_word = before.endswith(" ") and (before[-2:-1].isalnum() or before[-2:-1] == ">")
    is_capitalised = words[0].isupper() and not words.isupper()
    return is_capitalised and follows_a_word and document.block_at(start).kind != "heading"
