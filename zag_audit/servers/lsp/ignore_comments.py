"""The placing of a `zag-audit: ignore` comment for a finding, in the syntax of the document's format.

Each place is tried by reading the changed document. One is offered only if the comment then covers the
finding, and the prose stays the same.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Finding
from zag_audit.project.project import Project
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.formats import suffix_of
from zag_audit.readers.prose.suppressions import read_suppressions

_INLINE = {"markdown": ("<!-- ", " -->"), "html": ("<!-- ", " -->"), "mdx": ("{/* ", " */}")}
_OWN_LINE = {"rst": (".. ", "\n\n"), "asciidoc": ("// ", "\n"), "plain": ("# ", "\n")}
_NESTED = re.compile(r"[ \t>|:]|(?:[-*+]|\d+[.)])\s")


class CommentPlace(NamedTuple):
    """An offset in a document's source, and the markup that goes around a comment there."""

    offset: int
    opening: str
    closing: str

    def comment(self, rule: str, reason: str) -> str:
        return f"{self.opening}zag-audit: ignore {rule}: {reason}{self.closing}"


def place_for(project: Project, document: Document, finding: Finding) -> CommentPlace | None:
    """Return where a comment suppresses a finding, or None if there is no such place."""
    source, start = document.source, document.lines.offset(*finding.location.start)
    form = project.formats.get(suffix_of(document.path), "")
    for place in _candidates(document, form, start):
        comment = place.comment(finding.rule, "reason")
        text = source[: place.offset] + comment + source[place.offset :]
        try:
            changed = project.document(document.path, text)
        except ZagError:
            continue
        moved = start + len(comment) * (place.offset <= start)
        location = changed.lines.locate(moved, moved)
        is_covered = any(each.covers(finding.rule, location) for each in read_suppressions(changed))
        if is_covered and _blocks(changed) == _blocks(document):
            return place
    return None


def _blocks(document: Document) -> list[tuple[str, list[str]]]:
    return [(kind, document.written[start:end].split()) for start, end, kind in document.flat.blocks]


def _candidates(document: Document, form: str, offset: int) -> Iterator[CommentPlace]:
    """Yield the places that may suit a comment on the text at a source offset, the neatest first."""
    source, flat = document.source, document.flat
    blocks = (flat.span(block.start, block.end) for block in flat.blocks)
    start, end = next((span for span in blocks if span[0] <= offset < span[1]), (offset, offset))
    line = source.rfind("\n", 0, start) + 1
    if form in _OWN_LINE:
        # A comment between two items would split their list, so it goes above the whole list.
        outermost = min((first for first, last in flat.containers if first <= offset < last), default=start)
        gap = source.rfind("\n\n", 0, min(outermost, start))
        yield CommentPlace(gap + 2 if gap >= 0 else 0, *_OWN_LINE[form])
    elif form in _INLINE:
        opening, closing = _INLINE[form]
        if form != "html" and _is_in_front_matter(source, line):
            yield CommentPlace(line, "# ", "\n")
            return
        line_end = len(source) if (found := source.find("\n", end)) < 0 else found
        is_row = "|" in source[line:start] + source[end:line_end]
        if form != "html" and not is_row:
            if not _NESTED.match(source, line):
                yield CommentPlace(line, opening, f"{closing}\n")
            yield CommentPlace(line_end, f" {opening}", closing)
        yield CommentPlace(end, f" {opening}", closing)
        yield CommentPlace(line, opening, f"{closing}\n")


def _is_in_front_matter(source: str, offset: int) -> bool:
    return source.startswith(("---\n", "+++\n")) and offset <= source.find(f"\n{source[:3]}", 3)
