"""The fault for an alert of a Vale rule, with a fix where that is safe."""

import re

from zag_audit.checks.prose.subject import ProseSubject, source_fault, swap_fault
from zag_audit.core.english import listed
from zag_audit.core.findings import Fault
from zag_audit.core.folders import english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.core.phrases import fold
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.fixes import in_case_of
from zag_audit.readers.prose.mentions import may_be_name_or_label
from zag_audit.readers.prose.vale.matcher import Alert, Matcher
from zag_audit.readers.prose.vale.segments import ScopedDocument, Segment
from zag_audit.readers.prose.wordlists import Swap, other_sense

_CONTEXT = 120  # characters each side of a replacement, in which its rule runs again
_SHORT_VERB = LazyPattern(r"(?i)\w['’](s|re|m|ll|ve|d)\Z")
_NEXT_WORD = LazyPattern(r"\s(\w+)")


def alert_fault(
    page: ProseSubject, scoped: ScopedDocument, matcher: Matcher, segment: Segment, alert: Alert
) -> Fault:
    """Return the fault for an alert. Only a match in the prose, not one in the raw source, can get a fix."""
    document, choices = page.document, tuple(filter(None, alert.replacements))
    start, end = segment.span(alert.start, alert.end)
    if segment.is_source or start >= end or not document.sentences:
        start, end = scoped.in_file(segment, alert.start, alert.end)
        return source_fault(document, start, end, alert.message, _hint(matcher, alert))
    old = document.written[start:end]
    if not (choices and old):
        return page.fault(start, end, alert.message, _hint(matcher, alert))
    is_about_case = fold(old) == fold(choices[0])
    new = choices[0] if is_about_case else in_case_of(old, choices[0])
    # A style offers a fix by its action. Without one, a swap may hold advice in place of words.
    is_safe = (
        len(alert.replacements) == 1
        and matcher.rule.action.name not in ("", "suggest")
        and segment.text[alert.start : alert.end] == old
        and (is_about_case or not may_be_name_or_label(document, start, end))
        and not other_sense(document, start, end)
        and _reads_well(document, start, end, new)
        and _settles(matcher, segment.text, alert, new)
    )
    return swap_fault(page, start, end, Swap(choices, is_safe, is_about_case), alert.message)


def _reads_well(document: Document, start: int, end: int, new: str) -> bool:
    """Return whether a style's replacement keeps the sentence's first capital, its stress and its grammar."""
    old, first = document.written[start:end], document.sentence_at(start)[0]
    opens = not any(map(str.isalnum, document.written[first:start]))
    if fold(old) == fold(new):
        return not (opens and new.islower() and old == new.capitalize())
    if any(word.isupper() and fold(word) in english_words("function-words") for word in old.split()[1:]):
        return old.isupper()  # "is NOT"
    if (old.endswith(",") and "," not in new) or (" or " in new and "or" not in re.findall(r"\w+", old)):
        return False  # "i.e., they" needs its comma, and "seller or clerk" leaves the choice to the writer
    following = _NEXT_WORD.match(document.written, end)
    if fold(new) == fold(old).replace(" ", "-"):  # "the container based on it"
        return not (following and following[1] in english_words("function-words"))
    if " " in old and (verb := _SHORT_VERB.search(new)):
        # Not "the size of it's", "how large it's" or "we've two".
        return opens and verb[1].lower() not in ("ve", "d") and bool(following)
    return True


def _settles(matcher: Matcher, text: str, alert: Alert, new: str) -> bool:
    """Return whether the rule accepts its own replacement. If not, the fix would be applied for ever."""
    before, after = text[max(0, alert.start - _CONTEXT) : alert.start], text[alert.end : alert.end + _CONTEXT]
    again = (each for _, each in matcher.run([before + new + after]))
    return not any(each.start < len(before + new) and each.end > len(before) for each in again)


def _hint(matcher: Matcher, alert: Alert) -> str:
    if choices := [f'"{choice}"' for choice in alert.replacements if choice]:
        return f"Write {listed(choices, 'or')}."
    if alert.replacements:
        return "Leave it out."
    if matcher.rule.extends == "spelling":
        return "Correct it, or add it to a vocabulary's accept.txt."
    return f"See {matcher.rule.link}" if matcher.rule.link else "Reword it."
