"""A document as the settings in `.vale.ini` have Vale's rules see it."""

import re
from collections.abc import Iterator

from zag_audit.core.time_limit import time_limit
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.flat_text import Comment
from zag_audit.readers.prose.formats import FORMATS, suffix_of
from zag_audit.readers.prose.vale.patterns import Pattern
from zag_audit.readers.prose.vale.segments import Ignored, ScopedDocument
from zag_audit.readers.prose.vale.settings import ValeSettings


def scoped_document(document: Document, settings: ValeSettings) -> ScopedDocument:
    """Return a document's segments, in the format and without the parts that the settings name."""
    document = _in_its_format(document, settings)
    own, source = settings.for_file(document.path), document.source
    spans = list[tuple[int, int]]()
    for pattern in (*own.block_ignores, *own.token_ignores):
        with time_limit(len(source), pattern.location):
            spans += (match.span() for match in Pattern(pattern, pattern.location).find_all(source))
    if own.comment_delimiters and not document.flat.parent:
        for comment in list(_comments(document, *own.comment_delimiters)):
            spans.append((comment.start, comment.end))
            document.flat.vale_comments.append(comment)
    skipped = settings.skipped_scopes or Ignored().skipped
    return ScopedDocument(
        document, Ignored(settings.ignored_scopes, skipped, settings.ignored_classes, spans)
    )


def _in_its_format(document: Document, settings: ValeSettings) -> Document:
    """Return the document as read in the format that `[formats]` gives it. MDX is read as itself."""
    suffix = suffix_of(document.path)
    wanted = f".{settings.formats.get(suffix[1:], suffix[1:])}"
    if document.read_as or suffix in (".mdx", ".ipynb") or FORMATS.get(wanted) in (None, FORMATS.get(suffix)):
        return document
    return Document(document.path, document.source, document.flat.language, read_as=wanted)


def _comments(document: Document, opening: str, closing: str) -> Iterator[Comment]:
    """Yield the comments between a team's own marks that the reader took for prose, and not for code."""
    source, end = document.source, 0
    while (start := source.find(opening, end)) >= 0 and (
        end := source.find(closing, start + len(opening))
    ) >= 0:
        text, end = source[start + len(opening) : end], end + len(closing)
        if any(re.search(r"\w", document.written[a:b]) for a, b in document.flat.from_source(start, end)):
            yield Comment(start, end, text)
