"""The results of rules on web pages, and their one mapping to the contents that the ledger stores.

A scan of our own and the importers of other scanners' reports all pass through `page_contents`.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from zag_audit.ledger.importers.contents import PA11Y, Alert, Contents, TestOutcome, add_test, engine_of
from zag_audit.ledger.importers.selectors import without_values

PageOutcome = Literal["failed", "undecided", "passed", "inapplicable"]
"""The outcome of one rule on one page, from the worst to the best."""

MOST_UNDECIDED = 10
"""How many undecided elements the ledger keeps for one rule on one page. It keeps every failed one."""


class Element(Struct, frozen=True, gc=False):
    """An element of a page, with what a rule has to say of it."""

    target: tuple[str | tuple[str, ...], ...] = ()
    """The CSS selectors that lead to the element, one for each nested frame.

    An inner list holds selectors that cross into shadow trees.
    """
    detail: str = ""

    @property
    def selector(self) -> str:
        """The element's selectors as one text."""
        return " ".join(step if isinstance(step, str) else " ".join(step) for step in self.target)


class RuleResult(Struct, frozen=True, kw_only=True, gc=False):
    """The outcome of one rule on one page, with the elements that failed or need a person."""

    rule: str
    """The rule's id with its tool, such as "axe/link-name"."""
    outcome: PageOutcome
    message: str = ""
    criteria: tuple[str, ...] = ()
    is_advisory: bool = False
    failed: tuple[Element, ...] = ()
    undecided: tuple[Element, ...] = ()


class PageResults(Struct, frozen=True, kw_only=True):
    """The results of all rules on one page."""

    page: str | None
    results: Sequence[RuleResult] = ()
    problems: Sequence[str] = ()
    """A sentence for each reason why the page was not tested in full."""


def page_contents(tool: str, pages: Sequence[PageResults], versions: dict[str, str]) -> Contents:
    """Return one tool's results as the contents of a report. Each rule takes its worst outcome."""
    tests: dict[str, TestOutcome] = {}
    advisory: dict[str, None] = {}
    alerts: list[Alert] = []
    tested = set()
    for number, page in enumerate(pages):
        if tool == PA11Y and not page.problems:  # it has no result for a page with no issue
            tested.add(number)
        for result in page.results:
            own, _, name = result.rule.partition("/")
            if own != engine_of(tool, name):
                continue
            test = f"{own}::{name}"
            add_test(tests, test, "skipped" if result.outcome == "inapplicable" else result.outcome)
            alerts += _alerts(name, result, page.page)
            if result.is_advisory and result.outcome in ("failed", "undecided"):
                advisory[test] = None
            # A page to which no rule of axe applied is no evidence. Many pages give a probe nothing to do.
            if result.outcome != "inapplicable" or tool == "probe":
                tested.add(number)
    return Contents(
        tool,
        tools=versions,
        tests=tests,
        advisory=tuple(advisory),
        pages=tuple(dict.fromkeys(page.page for page in pages if page.page)),
        alerts=tuple(alerts),
        scans=len(tested),
        problems=tuple(dict.fromkeys(problem for page in pages for problem in page.problems)),
    )


def _alerts(name: str, result: RuleResult, page: str | None) -> Iterator[Alert]:
    """Yield an alert for a rule's failures on a page, and one for what it leaves to a person."""

    def alert(level: Literal["error", "note", "none"], elements: Sequence[Element]) -> Alert:
        details = tuple(each.detail for each in elements)
        return Alert(
            name,
            level,
            result.message or name,
            page,
            criteria=result.criteria,
            elements=tuple(without_values(each.selector for each in elements)),
            explanations=details if any(details) else (),
            undecided=len(result.undecided) if level == "none" else 0,
        )

    if result.outcome == "failed":
        # Impact ranks the harm. Even a minor violation breaks its rule.
        yield alert("note" if result.is_advisory else "error", result.failed)
    if result.undecided and not result.is_advisory:
        yield alert("none", result.undecided[:MOST_UNDECIDED])
