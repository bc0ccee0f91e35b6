"""The early test of a Vale rule's patterns, so that a broken rule never passes for want of text to try."""

from zag_audit.core.location import Location
from zag_audit.readers.prose.vale.literals import required_literals
from zag_audit.readers.prose.vale.patterns import Pattern


def valid_pattern(source: str, location: Location) -> Pattern:
    """Return a pattern, or raise `ZagError` if it is not valid. Only one with rare syntax is compiled now."""
    pattern = Pattern(source, location)
    if required_literals(source) is None:
        _ = pattern.compiled
    return pattern
