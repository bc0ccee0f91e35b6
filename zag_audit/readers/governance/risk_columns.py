"""Finds the header of a risk register in a sheet, and works out what each column holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from zag_audit.core.datafiles.csv import TITLE_ROWS, Row
from zag_audit.core.location import Text

_RATING = r"(?: (?:rating|score|level|value|band|rank))?"
_PLANNED = r"\b(?:proposed|planned|recommended|additional|further|future|potential|suggested)\b"
# What each field is called, best name first. A heading is matched without its brackets and its stage.
_NAMES = {
    "id": (r"risk (?:id|ref|reference|no|number|code)(?: no| number)?", "id|ref|ref no|reference|code|key",
           "no|nr|number|s no|sr no|sl no|s n"),
    "statement": (
        r"(?:risk )?statement",
        r"risk (?:description|scenario|event)|description of (?:the )?risk|risk and description",
        r"risk (?:title|name|summary|identified|identification)|(?:identified |ai |list of possible )?risks?",
        r"description|scenario|hazard|threat (?:description|scenario|event)",
        r"title|name|summary|threat",
    ),
    "owner": (r"risk owner", r"(?:accountable |assigned )?owner(?: role)?",
              r"(?:person )?(?:responsible|accountable)(?: person| party| team)?|assigned to|assignee"),
    "likelihood": (rf"(?:risk )?(?:likelihood|probability|prob|l)(?: of \w+)?{_RATING}",),
    "severity": (rf"(?:risk |potential )?(?:severity|impact|consequences?|i)(?: of \w+)?{_RATING}",),
    "level": (r"(?:overall )?risk (?:level|rating|band|rank)|level of risk", r"level|rating",
              r"(?:risk )?score|exposure"),
    "treatment": (r"(?:risk )?(?:treatment|response)(?: (?:option|decision|strategy|type))?",
                  r"decision|strategy|reaction"),
    "status": (r"(?:risk |treatment |mitigation )?(?:status|state)",),
    "progress": (r"(?:controls?|implementation|actions?|remediation|approval|acceptance|assurance) "
                 r"(?:status|state)|control effectiveness",),
    "reason": (r"(?:acceptance )?(?:reason|justification|rationale)(?: (?:for|if) (?:risk )?accept\w+)?",),
    "review": (r"(?:date of )?next review(?: date| due)?|review (?:by|due)(?: date)?", r"review(?: date)?"),
    "capabilities": ("capabilities",),
    "tests": ("tests",),
    "policy-rule": ("policy rules?",),
    "plans": (rf"{_PLANNED} "
              r"(?:risk )?(?:control|mitigation|action|measure|treatment|response)s?(?: \w+)?",),
    "controls": (
        r"(?:(?:existing|key|linked|risk|mitigating|security) )?"
        r"(?:controls?|mitigations?|countermeasures?|safeguards?|requirements?)"
        r"(?: (?:s|in place|measures?|actions?|plans?|strategy|strategies|description"
        r"|ids?|ref|references?|mitigations?|controls?))?",
        r"(?:risk )?(?:treatment|response|remediation|mitigating|action) (?:plan|actions?)|remediation",
    ),
}  # fmt: skip
RATINGS = ("likelihood", "severity", "level")
_BEFORE = (
    r"\b(?:inherent|initial|gross|raw|original|(?:pre|before)(?: (?:mitigation|control|treatment)s?)?)\b"
)
_AFTER = (
    r"\b(?:residual|net|remaining|reviewed|revised|mitigated|target"
    r"|(?:post|after)(?: (?:mitigation|control|treatment)s?)?)\b"
)


class Column(NamedTuple):
    """One column of a register that is read."""

    field: str
    """What it holds, such as "owner" or "residual likelihood"."""
    rank: int
    """How well its heading names the field. The lowest is the best."""
    position: int
    heading: Text
    is_target: bool
    """Whether it holds a rating that the team aims for later."""


def count_fields(cells: Sequence[str]) -> int:
    """Return how many fields of a risk a row names, if it is read as a header."""
    return len({found[0] for cell in cells if (found := _field(cell, ""))})


def split_header(grid: list[Row]) -> tuple[list[Column], list[Row], list[Text]]:
    """Return a sheet's known columns, best first, the rows below its header, and its other filled columns.

    The rows just above the header can group its columns, as "Residual risk" does above "Likelihood".
    """
    scores = [count_fields(row) for row in grid[: TITLE_ROWS + 1]]
    last = scores.index(max(scores))
    if last + 1 < len(grid) and {"likelihood", "severity"} <= {
        found[0] for cell in grid[last + 1] if (found := _field(cell, ""))
    }:
        last += 1
    first = last
    while first > max(0, last - 2) and _groups_columns(grid[first - 1], grid[last]):
        first -= 1
    band, columns, unknown = grid[first : last + 1], [], []
    rows = [row for row in grid[last + 1 :] if row not in band]
    for position in range(max(map(len, band))):
        if own := [row[position] for row in band if position < len(row) and row[position]]:
            # A merged cell has its text in its first column only.
            groups = (next(filter(None, reversed(row[: position + 1])), "") for row in band[:-1])
            if found := _field(own[-1], group := " ".join(groups)):
                is_target = found[0].startswith("residual") and "target" in _words(f"{own[-1]} {group}")
                columns.append(Column(*found, position, own[-1], is_target))
            elif any(position < len(row) and row[position] for row in rows):
                unknown.append(own[-1])
    return sorted(columns), rows, unknown


def _groups_columns(row: Row, header: Row) -> bool:
    """Return whether a row above a header belongs to it. A title is one cell, at the table's left edge."""
    filled = [position for position, cell in enumerate(row) if cell]
    return len(filled) > 1 or (any(header[: filled[0]]) and count_fields(header[: filled[0]]) > 2)


def _words(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200].replace("#", " no "))
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))


def _field(heading: str, group: str) -> tuple[str, int] | None:
    """Return the field that a heading names and the rank of that name, or None for any other heading."""
    bare = _words(re.split(r"[(\[=]", heading[:200])[0])
    name = " ".join(re.sub(rf"{_BEFORE}|{_AFTER}|\bcurrent\b", "", bare).split())
    stage = next(
        (text for text in map(_words, (heading, group)) if re.search(f"{_BEFORE}|{_AFTER}", text)), ""
    )
    if stage and bare and name in ("", "risk") and (name != bare or re.search("inherent|residual", stage)):
        name = bare = "risk level"  # as in "Residual risk"
    if bare in ("id", "name", "owner", "description") and re.search(
        r"(?:asset|control|action)s?$", _words(group)
    ):
        return None
    for field, names in _NAMES.items():
        for rank, pattern in enumerate(names):
            if field in RATINGS and re.fullmatch(pattern, name):
                # A target is what the team aims for later, so any other residual rating comes first.
                rank += 10 * ("target" in stage or bare.startswith("current")) + 5 * (not stage)
                return f"residual {field}" if re.search(_AFTER, stage) else field, rank
            if re.fullmatch(pattern, bare.removeprefix("current ")):
                is_plan = field in ("controls", "tests", "policy-rule") and _names_plans(heading)
                return "plans" if is_plan else field, rank
    return None


def _names_plans(heading: str) -> bool:
    """Return whether a heading's brackets make it one of plans, as in "Controls (planned)"."""
    words = _words(heading)
    return bool(re.search(_PLANNED, words)) and not re.search(r"\b(?:existing|current|in place)\b", words)
