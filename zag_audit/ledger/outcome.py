"""Derives the result of a run from its exit status and its reports, and describes the reports in words.

Invariants:
- Each step can only add a reason against a run. The worst reason is the result.
- A clean report does not hide a failed exit status, and an exit status of 0 does not hide a failed report.
- A report in which nothing was tested gives "not-tested", never a pass.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from zag_audit.core.english import brief_list, counted
from zag_audit.core.findings import Result
from zag_audit.ledger.entries import CheckEntry, Evidence, ReportFile, RunEntry, Witness, contents_of
from zag_audit.ledger.importers.contents import Contents, ReportedMeasure, TestOutcome
from zag_audit.ledger.measures import describe_measure, has_failed

WORST_FIRST: tuple[Result, ...] = ("errored", "failed", "stale", "not-tested", "needs-person", "passed")
"""The results in order, from the worst to the best."""
MOST_DESCRIBED = 20
"""The most measures that the summary of one report spells out."""


class Reason(NamedTuple):
    """One reason why evidence does not pass: the result that it leads to, and a sentence for the reader."""

    result: Result
    why: str


UNSEEN = Reason("needs-person", "Nobody saw the command run, and nobody gave its exit status.")


def worst(results: Iterable[Result]) -> Result:
    """Return the worst of the results, or "not-tested" if there are none."""
    return min(results, key=WORST_FIRST.index, default="not-tested")


def conclude(reasons: Iterable[Reason]) -> tuple[Result, tuple[str, ...]]:
    """Return the worst result among the reasons, and their sentences, worst first. No reason means a pass."""
    ranked = sorted(dict.fromkeys(reasons), key=lambda reason: WORST_FIRST.index(reason.result))
    return ranked[0].result if ranked else "passed", tuple(reason.why for reason in ranked)


def evaluate_run(
    witness: Witness, exit_status: int | None, reports: Sequence[ReportFile]
) -> Iterator[Reason]:
    """Yield each reason why a recorded command does not pass.

    Its exit status may be nonzero or unknown, or one of its test or scanner reports may not pass.
    """
    # 1. The exit status must be zero.
    if exit_status:
        yield Reason("failed", f"The command exited with status {exit_status}.")
    # 2. Someone must have seen how the command ended.
    if witness == "unseen":
        yield UNSEEN
    # 3. Each usable report must pass by itself. An unusable report got its reason when it was read.
    for report in reports:
        if report.contents:
            yield from _evaluate_report(report.path, report.contents)


def _evaluate_report(path: str, contents: Contents) -> Iterator[Reason]:
    """Yield each reason why a test or scanner report keeps its run from passing, such as a failed test."""
    # 1. A tool that could not do all of its work makes the run errored.
    if contents.problems:
        others = len(contents.problems) - 1
        more = f" It names {counted(others, 'more problem')}." if others else ""
        yield Reason("errored", f"{path}: {contents.problems[0].rstrip('.')}.{more}")
    # 2. Each test counts, except for the rules that are only best practice.
    yield from evaluate_tests(
        {id: outcome for id, outcome in contents.tests.items() if id not in contents.advisory}
    )
    # 3. A scanner's alerts fail the run. In a scan of pages, step 2 has counted them as tests.
    if alerts := [alert.rule for alert in contents.alerts if alert.fails and not contents.is_page_scan]:
        yield Reason(
            "failed", f"{path} holds {counted(len(alerts), 'result')}: {brief_list(sorted(set(alerts)))}."
        )
    # 4. Each measure must be within its threshold.
    yield from filter(None, map(evaluate_measure, contents.measures))
    # 5. A report with no scan, no threshold and no test that ran is no evidence.
    has_threshold = any(measure.direction for measure in contents.measures)
    if not (contents.scans > 0 or has_threshold or any_ran(contents.tests.values())):
        lack = "no measure of a declared model" if contents.measures else "no test that ran"
        if not all(measure.foreign for measure in contents.measures):
            lack = "no measure with a threshold in .workspace/metrics.yaml"
        yield Reason("not-tested", f"{path} holds {lack}.")


def evaluate_tests(tests: Mapping[str, TestOutcome]) -> Iterator[Reason]:
    """Yield one reason for the tests that failed, and one for those that the tool left undecided."""
    if failed := [id for id, outcome in tests.items() if outcome == "failed"]:
        yield Reason("failed", f"{counted(len(failed), 'test')} failed: {brief_list(failed)}.")
    if undecided := [id for id, outcome in tests.items() if outcome == "undecided"]:
        yield Reason("needs-person", f"The tool left {brief_list(undecided)} for a person to evaluate.")


def worst_outcomes(tests: Iterable[tuple[str, TestOutcome]]) -> dict[str, TestOutcome]:
    """Return the worst outcome for each test id. Two tests can share an id, and a pass must not hide one."""
    order, found = get_args(TestOutcome), dict[str, TestOutcome]()
    for id, outcome in tests:
        if (earlier := found.setdefault(id, outcome)) != outcome:
            found[id] = min(earlier, outcome, key=order.index)
    return found


def any_ran(outcomes: Iterable[TestOutcome]) -> bool:
    """Return whether any of these test outcomes is other than "skipped"."""
    return any(outcome != "skipped" for outcome in outcomes)


def holds_a_failure(contents: Contents) -> bool:
    """Return whether a tool's report has a failed test, a failing finding or a measure past its threshold."""
    if not contents.advisory and "failed" in contents.tests.values():  # the usual case, found quickly
        return True
    return any(reason.result == "failed" for reason in _evaluate_report("", contents))


def shows_a_failure(entry: Evidence) -> bool:
    """Return whether a run's exit status or reports show a failure, even if the run errored too."""
    return isinstance(entry, RunEntry) and (
        bool(entry.exit_status) or any(map(holds_a_failure, contents_of(entry)))
    )


def stored_reasons(entry: CheckEntry | RunEntry) -> list[Reason]:
    """Return the reasons, as stored in the ledger, why a rule or run did not pass.

    An unexpected result counts as "errored".
    """
    if entry.result == "passed":
        return []
    result = entry.result if entry.result in WORST_FIRST else "errored"
    return [Reason(result, why) for why in entry.why or [f"Its result is {entry.result}."]]


def run_problems(entry: Evidence) -> list[Reason]:
    """Return the reasons, such as a crash, why no test or measured value of a recorded command can pass.

    There are none unless the command errored, or failed in a way that its reports do not explain.
    """
    assert isinstance(entry, RunEntry)
    unexplained = entry.exit_status and not any(map(holds_a_failure, contents_of(entry)))
    return stored_reasons(entry) if entry.result == "errored" or unexplained else []


def evaluate_measure(measure: ReportedMeasure) -> Reason | None:
    """Return a "failed" reason if the measure is past its threshold, or else None."""
    return Reason("failed", describe_measure(measure)) if has_failed(measure) else None


def describe_tests(tests: Mapping[str, TestOutcome]) -> Iterator[str]:
    """Yield a sentence that counts the tests by outcome, and one that names any flaky tests."""
    counts = Counter(tests.values())
    if counts:
        parts = [f"{counts[outcome]:,} {outcome}" for outcome in sorted(counts)]
        yield f"{counted(len(tests), 'test')}: {', '.join(parts)}."
    if flaky := [id for id, outcome in tests.items() if outcome == "flaky"]:
        yield f"Flaky, since they passed only on a retry: {brief_list(flaky)}."


def notes_of(run: RunEntry) -> list[str]:
    """Return sentences that summarize each report of a recorded command, and then that run's own notes."""
    return [*(note for each in contents_of(run) for note in describe_report(each)), *run.notes]


def describe_report(contents: Contents) -> Iterator[str]:
    """Yield sentences that summarize a report. Measures that give a reason against the run are left out."""
    yield from describe_tests(contents.tests)
    if contents.scans:
        found = sum(not alert.undecided for alert in contents.alerts)
        yield f"{counted(contents.scans, 'scan')} with {counted(found, 'result')}."
    if advice := sorted(
        {alert.rule for alert in contents.alerts if contents.test_of(alert.rule) in contents.advisory}
    ):
        yield f"Only best practice, so the gate reports them as findings: {brief_list(advice)}."
    if suppressed := [alert for alert in contents.alerts if alert.suppressed]:
        places = [" in ".join(filter(None, (alert.rule, alert.path))) for alert in suppressed]
        yield f"{counted(len(suppressed), 'result')} suppressed: {brief_list(list(dict.fromkeys(places)))}."
    measures = [each for each in contents.measures if not (has_failed(each) or _cannot_be_compared(each))]
    measures.sort(key=lambda each: not each.direction)
    yield from map(describe_measure, measures[:MOST_DESCRIBED])
    if rest := measures[MOST_DESCRIBED:]:
        yield f"The cards list {counted(len(rest), 'more measure')}."


def _cannot_be_compared(measure: ReportedMeasure) -> bool:
    return measure.direction is not None and measure.threshold is None
