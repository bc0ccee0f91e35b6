"""Turns the results of a scan into the gate's report, and into the rows of its JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.browser.missing_files import how_to_allow
from zag_audit.browser.selection import RuleSelection
from zag_audit.checks.pages import place_of
from zag_audit.claims.page_findings import Outcomes, alerts_by_rule, failed_alerts, page_outcome
from zag_audit.claims.record.scans import PageScan, scan_contents
from zag_audit.core.english import brief_list, counted
from zag_audit.core.location import Location
from zag_audit.gate.report import Notice, Report
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.ledger.importers.pages import PageOutcome, RuleResult
from zag_audit.project.addresses import masked_address, without_login
from zag_audit.project.pages import screenshot_path
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import page_rules


class ElementRow(Struct, frozen=True):
    """An element that has failed or needs a person, in the JSON of a scan."""

    selector: str
    outcome: PageOutcome
    detail: str
    screenshot: str | None


class ResultRow(Struct, frozen=True, omit_defaults=True):
    """The outcome of one rule on one page, in the JSON of a scan."""

    rule: str
    act: tuple[str, ...]
    criteria: tuple[str, ...]
    outcome: PageOutcome
    elements: list[ElementRow] = []


class PageRow(Struct, frozen=True, kw_only=True):
    """One page in the JSON of a scan."""

    page: str
    error: str | None
    redirected_to: str | None
    left_out: list[str]
    """What the page asked for at other origins, and did not get under `--same-origin`."""
    missing: list[str]
    holds: list[str]
    """The kinds of content on the page, such as "video"."""
    results: list[ResultRow]


def scan_report(
    project: Project, request: GateRequest, scans: Sequence[PageScan], rules: RuleSelection, same_origin: bool
) -> Report:
    """Return a scan's findings as a report of the gate, with the waivers and the baseline applied."""
    alerts = alerts_by_rule(failed_alerts(scan_contents(scans, rules.all)))
    tested = [scan for scan in scans if scan.results]

    def outcomes() -> Outcomes:
        for rule in rules.all if tested else ():
            yield page_outcome(
                project, rule.id, alerts.get(rule.id, ()), len(tested), as_notes=rule in rules.beyond
            )

    places = [place_of(scan.page.name) for scan in scans if not scan.error]
    report = run_gate(
        project, replace(request, select=(), families=(), documents=places), more_outcomes=outcomes
    )
    report.add_errors(scan.error for scan in scans if scan.error)
    report.notices[:0] = _notices(scans, {rule.id for rule in rules.counted if rule.criteria}, same_origin)
    return report


def page_rows(root: Path, scans: Sequence[PageScan], same_origin: bool) -> list[PageRow]:
    """Return each page of a scan as its JSON shows it."""
    return [
        PageRow(
            page=without_login(scan.page.given),
            error=scan.error.message if scan.error else None,
            redirected_to=scan.redirected_to,
            left_out=scan.foreign if same_origin else [],
            missing=scan.missing,
            holds=scan.holds,
            results=[
                _row(root, scan.page.name, result) for result in sorted(scan.results, key=lambda r: r.rule)
            ],
        )
        for scan in scans
    ]


def _row(root: Path, page: str, result: RuleResult) -> ResultRow:
    elements = [
        ElementRow(each.selector, "failed", each.detail, path if (root / path).exists() else None)
        for each in result.failed
        for path in [screenshot_path(page, result.rule, each.selector)]
    ]
    elements += (ElementRow(each.selector, "undecided", each.detail, None) for each in result.undecided)
    return ResultRow(result.rule, page_rules()[result.rule].act, result.criteria, result.outcome, elements)


def _notices(scans: Sequence[PageScan], of_criteria: set[str], same_origin: bool) -> Iterator[Notice]:
    """Yield a notice of what the pages lacked or were denied, and of what is left to a person."""
    if broken := [scan for scan in scans if scan.needed]:
        needed = sorted({name for scan in broken for name in scan.needed})
        message = (
            f"The scan is incomplete, because {counted(len(broken), 'page')} lacked style sheets or scripts. "
            "Some findings may come from that alone."
        )
        yield Notice("missing-file", _place(broken), message, how_to_allow(needed))
    if lacking := [scan for scan in scans if scan.missing and not scan.error]:
        paths = sorted({path for scan in lacking for path in scan.missing})
        message = f"{counted(len(lacking), 'page')} did not get {brief_list(paths)}."
        hint = "You allow them to be missing. The results are those of the pages without these files."
        yield Notice("missing-file", _place(lacking), message, hint)
    for scan in (scan for scan in scans if scan.redirected_to and not scan.error):
        message = f"{masked_address(scan.page.given)} leads to {scan.redirected_to}."
        yield Notice("redirected", _place([scan]), message, "The results are those of that page.")
    if same_origin and (denied := [scan for scan in scans if scan.foreign]):
        addresses = sorted({address for scan in denied for address in scan.foreign})
        message = f"Left out, since it lies at another origin: {brief_list(addresses)}."
        yield Notice("left-out", _place(denied), message, "--format json lists them all, by page.")
    undecided: dict[str, list[tuple[PageScan, str]]] = defaultdict(list)
    for scan in scans:
        for result in (result for result in scan.results if result.rule in of_criteria):
            undecided[result.rule] += ((scan, each.selector) for each in result.undecided)
    for rule, found in sorted((rule, found) for rule, found in undecided.items() if found):
        message = (
            f"{rule} leaves {counted(len(found), 'element')} for a person to evaluate, such as {found[0][1]}."
        )
        hint = "--format json lists them all. After --record, the worksheet shows them beside each question."
        yield Notice("undecided", _place([found[0][0]]), message, hint)


def _place(scans: Sequence[PageScan]) -> Location:
    return Location(place_of(scans[0].page.name))
