"""The search of one document by one Vale rule, over the segments of the rule's scope."""

from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.vale.matcher import Alert, Matcher
from zag_audit.readers.prose.vale.segments import ScopedDocument, Segment

_STOP = LazyPattern(r"[.!?]\S*+ ")


def find_alerts(scoped: ScopedDocument, matcher: Matcher) -> list[tuple[Segment, Alert]]:
    """Return a rule's alerts in a document, each after its segment, also those that a comment hides."""
    scope, found = matcher.rule.scope, []
    for index, alert in matcher.run(scoped.texts(scope), scoped.document.path):
        found.append((segment := scoped.segments(scope)[index], alert))
        if matcher.rule.extends == "existence" and _STOP.search(segment.text[alert.start : alert.end]):
            found += _swallowed(scoped, matcher, segment, alert)
    return found


def _swallowed(
    scoped: ScopedDocument, matcher: Matcher, segment: Segment, alert: Alert
) -> list[tuple[Segment, Alert]]:
    """Return the alerts in later sentences that one long match covers, as that of `\\(.+\\)` can.

    Vale gives them too, since a rule for all text also searches each sentence of a paragraph.
    """
    if "paragraph" not in segment.labels or "paragraph" in matcher.rule.scope:
        return []
    start, end = segment.span(alert.start, alert.end)
    sentences = scoped.sentences_from(start + 1, end)
    return [
        (sentences[index], each)
        for index, each in matcher.run([sentence.text for sentence in sentences], scoped.document.path)
        if sentences[index].span(each.start, each.end)[0] < end
    ]
