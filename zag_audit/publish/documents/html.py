"""The renderer of a document as one HTML page, which loads nothing and runs no script."""

from zag_audit.publish.documents.model import Document, Rendered
from zag_audit.publish.templates import Templates

_TEMPLATES = Templates()


def render(document: Document) -> Rendered:
    """Return a document as HTML. No team's template replaces ours, so all formats say the same."""
    return Rendered(_TEMPLATES.html("document", {"document": document}).encode())
