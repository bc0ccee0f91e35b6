"""The rule prose/ambiguous-date, which reports numeric dates whose day and month can be confused."""

import re
from collections.abc import Iterator

from zag_audit.checks.check import Example, check
from zag_audit.checks.prose.subject import PAGES, ProseSubject, english_only
from zag_audit.core.findings import Fault
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.rough_search import RoughSearch

_DATE = LazyPattern(
    r"(?P<first>[0-9](?<![\w/.:=-].)[0-9]?)(?P<mark>[/.-])(?P<second>[0-9]{1,2})(?P=mark)"
    r"(?P<year>(?:19|20)?[0-9]{2})(?![\w/]|[.-]\w)"
)
_LIKELY = RoughSearch(b"/00?/00", {"0": "0123456789", "/": "/.-"})
_DATE_LEAD_IN = LazyPattern(r"(?i)\b(?:on|by|due|dated?|until|deadline|expires):? \Z")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@check(
    "prose/ambiguous-date",
    over=PAGES,
    level="warning",
    example=Example("guide.md", bad="Pay by 03/04/2027.", good="Pay by 3 April 2027."),
)
@english_only
def ambiguous_date(page: ProseSubject) -> Iterator[Fault]:
    """A date in digits reads two ways.

    03/04 is in March in the United States, and in April in most other countries.
    """
    text = page.document.written
    if not any(_LIKELY.finditer(text)):
        return
    for date in _DATE.finditer(text):
        first, second = int(date["first"]), int(date["second"])
        if first != second and min(first, second) > 0 and max(first, second) <= 12 and _is_date(date):
            readings = f"{second} {_MONTHS[first - 1]} or {first} {_MONTHS[second - 1]}"
            hint = "Write the name of the month, or year-month-day."
            yield page.fault(*date.span(), f'"{date[0]}" can mean {readings}.', hint)


def _is_date(date: re.Match[str]) -> bool:
    """Return whether digits in prose are a date, not a version such as 1.2.2024 or a list such as 8/10/12."""
    padded = date["first"][0] == "0" or date["second"][0] == "0"
    announced = bool(_DATE_LEAD_IN.search(date.string, max(0, date.start() - 12), date.start()))
    if len(date["year"]) == 4:
        return date["mark"] != "." or padded or announced
    return date["mark"] == "/" and (padded or announced)
