"""The part of the gate that rests on the ledger: recorded failures, and what a release needs.

Invariants:
- A ledger that fails to verify closes the gate, and no waiver opens it.
- A current failure of a run closes the gate, even if no requirement names the run. So does a current
  failed attestation, unless its requirement is only tracked or no longer exists.
  The failures of our own scan close it as findings, so a baseline or a waiver can accept them.
- A failure is waived only if some requirement covers all of it, and every such requirement is waived.
- An edit turns a failure into a notice, but a release stays closed until the failure ends or is waived.
- A release needs each claimed requirement to be met or waived, each mitigated risk to have passing controls,
  and each metric to have a current measure.
"""

from collections.abc import Iterator

from zag_audit.claims.applicability import contradiction_notices, current_holdings
from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.measures import measure_views
from zag_audit.claims.record.checks import check_entries
from zag_audit.claims.renewal import renewal_command, retirement_command
from zag_audit.claims.risks import risk_views
from zag_audit.claims.verification import Verification, hint_for
from zag_audit.core.english import brief_list, counted
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location
from zag_audit.gate.acceptance import expiry_notice, requirement_waivers
from zag_audit.gate.report import Notice, Obstacle, Release, Report
from zag_audit.ledger.entries import Attestation, CheckEntry, Evidence, contents_of, label, pages_of
from zag_audit.ledger.freshness import Subject, subject_of
from zag_audit.ledger.importers.contents import ReportedMeasure
from zag_audit.ledger.measures import measure_name
from zag_audit.ledger.outcome import shows_a_failure
from zag_audit.ledger.scan_status import advice_before_renewal, violations
from zag_audit.ledger.store import SUFFIX, Ledger, LedgerLine
from zag_audit.ledger.views import RequirementView
from zag_audit.project import history
from zag_audit.project.project import Project
from zag_audit.readers.governance.metrics import METRICS_FILE

_FEW = 5


def apply_evidence(report: Report, project: Project, verification: Verification, release: bool) -> None:
    """Add to the gate's report the obstacles and notices that follow from the ledger."""
    ledger = verification.ledger
    # 1. A ledger that fails to verify closes the gate, and none of its entries is used.
    for problem in verification.problems:
        message = f"The ledger fails to verify. {problem.message}"
        report.obstacles.append(
            Obstacle("ledger", ledger.path(problem.file), "errored", message, hint_for(problem))
        )
    if verification.problems:
        return
    # 2. Give notice of gaps, retirements and expired waivers.
    report.notices[:0] = _ledger_notices(verification, release)
    expired = (waiver for waiver in requirement_waivers(project) if waiver.expires < project.today)
    report.notices += (expiry_notice(waiver, "Meet the requirement") for waiver in expired)
    # 3. A release needs the ledger's git history, where there is one.
    if release and verification.history_hidden:
        message = "Git history was not checked, so a deleted recording would not show."
        hint = next(level.detail for level in verification.levels if level.id == "history")
        report.obstacles.append(Obstacle("history", ledger.name, "not-tested", message, hint))
    # 4. Evaluate the claims. Without a release, only the entries that could hold a failure are needed.
    possible_failures = _possible_failures(ledger)
    if not (release or possible_failures):
        return
    evaluator = ClaimEvaluator(
        project,
        ledger,
        check_entries(report),
        lambda entry: release or subject_of(entry) in possible_failures,
    )
    requirements = [evaluator.requirement(each) for each in evaluator.requirements.claimed()]
    # 5. Report each failure on record, whether or not a requirement names it.
    _report_failures(report, evaluator, requirements, release)
    report.notices += contradiction_notices(evaluator.demands.values(), current_holdings(evaluator.freshness))
    # 6. A release also needs each claimed requirement, mitigated risk and metric.
    if release:
        _require_claims(
            report, evaluator, [requirement for requirement in requirements if requirement.required]
        )
        _require_metrics(report, evaluator)


def _ledger_notices(verification: Verification, release: bool) -> Iterator[Notice]:
    """Yield a notice for each way in which the ledger could be hiding a failure.

    One is a loss of ledger files that a person has acknowledged. For a release, the others are evidence that
    was withdrawn with `ledger retire`, and git history that could not be checked.
    """
    ledger = verification.ledger
    for gap in ledger.gaps:
        message = (
            f"The ledger has a gap of {counted(len(gap.entry.missing), 'recording')}: {gap.entry.reason}"
        )
        place = Location(ledger.path(gap.recording.id + SUFFIX))
        yield Notice("acknowledged-gap", place, message, "They may have held failures.")
    for each in ledger.retirements if release else ():
        message = f"The earlier evidence of {label(each.entry)} was retired: {each.entry.reason}"
        place = Location(ledger.path(each.recording.id + SUFFIX))
        yield Notice("retired-evidence", place, message, "It may have held failures.")
    for level in () if verification.history_hidden else verification.levels:
        if release and ledger.recordings and level.id == "history" and not level.applied:
            message = "Git history was not checked, so a deleted recording would not show."
            yield Notice("history-not-checked", Location(ledger.name), message, level.detail)


def _possible_failures(ledger: Ledger) -> set[Subject]:
    """Return the type, name and variant of each run or attestation in the ledger that could hold a failure.

    A scan always counts, since what it saw can contradict the config. If there are none, the gate need
    not hash any file.
    """

    def may_fail(entry: Evidence) -> bool:
        measures = any(contents.measures for contents in contents_of(entry))
        is_suspect = measures or bool(pages_of(entry)) or entry.result in ("failed", "errored")
        return is_suspect and not isinstance(entry, CheckEntry)

    return {subject_of(r.entry) for _, records in ledger.history() for r in records if may_fail(r.entry)}


def _report_failures(
    report: Report, evaluator: ClaimEvaluator, requirements: list[RequirementView], release: bool
) -> None:
    """Add each failed command or attestation in the ledger to the gate's report, as a blocker or a notice.

    This covers failures on today's files, and earlier ones that no pass has cleared.
    """
    for record in (
        *evaluator.freshness.current,
        *(each for each in evaluator.freshness.stale if each.unresolved),
    ):
        # 1. Skip checks, which the gate has just run, and whatever is no failure or concerns no claim.
        entry, view = record.entry, evaluator.entry_view(record, "current")
        if (
            isinstance(entry, CheckEntry)
            or view.result not in ("failed", "errored")
            or _is_unclaimed_attestation(evaluator, entry)
        ):
            continue
        covering = _covering_requirements(requirements, record)
        what = f"The {view.type} {label(entry)} {view.result}"
        place = Location(evaluator.ledger.path(record.recording.id + SUFFIX))
        first, again = advice_before_renewal(entry), renewal_command(entry, evaluator.flags)
        # 2. A failure whose requirements are all waived gives a notice.
        if covering and all(each.waived for each in covering):
            waiver = covering[0].waivers[0]
            message, hint = f"{what}, under a waiver by {waiver.owner}.", f"It ends on {waiver.expires}."
            report.notices.append(Notice("waived-evidence", Location(CONFIG_FILE), message, hint))
        # 3. So does an error that shows no failure.
        elif view.result == "errored" and not shows_a_failure(entry):
            message = " ".join([f"{what}, and is no evidence.", *view.why])
            report.notices.append(
                Notice("errored-evidence", place, message, f"{first}Record it again, if you need it.")
            )
        # 4. A failure that is stale only through new untracked files closes the gate.
        elif record.unresolved and (untracked := _untracked_additions(evaluator, record)):
            message = (
                f"{what}, and only files that git does not track are new since: {brief_list(untracked)}."
            )
            report.obstacles.append(
                Obstacle("evidence", label(entry), "stale", message, f"{first}Run: {again}")
            )
        # 5. So does a failure on today's files. Those of our own scan are findings, which do that already.
        elif not record.unresolved and pages_of(entry) and view.result == "failed":
            continue
        elif not record.unresolved:
            message = " ".join([f"{what}, and its files have not changed since.", *view.why])
            report.obstacles.append(
                Obstacle("evidence", label(entry), view.result, message, f"{first}Run: {again}")
            )
        # 6. Any other open failure closes the gate only for a release.
        else:
            message = " ".join([f"{what} when it was last tested, and has not passed since.", *view.why])
            retire = retirement_command(entry, evaluator.flags)
            hint = f'If it no longer applies, use "{retire}", then record what replaces it. '
            hint += f"{first}Then run: {again}" if first else f"Or run: {again}"
            if release:
                report.obstacles.append(Obstacle("evidence", label(entry), "stale", message, hint))
            else:
                report.notices.append(Notice("open-failure", place, message, hint))


def _untracked_additions(evaluator: ClaimEvaluator, record: LedgerLine) -> list[str]:
    """Return the untracked files added since a ledger entry was recorded, if no other input has changed.

    Such a file, for example a stray report, does not fix a failure.
    """
    changes = evaluator.current_state.changes(record)
    if not changes or changes.changed or changes.removed:
        return []
    return changes.added if history.untracked(evaluator.project.root).issuperset(changes.added) else []


def _covering_requirements(requirements: list[RequirementView], record: LedgerLine) -> list[RequirementView]:
    """Return the requirements which, if waived, would excuse every failure in a ledger entry.

    The waiver of one named test does not cover the other failures of its run.
    """
    against_criteria = {alert.rule for alert in violations(record.entry)}
    has_only_violations = all(
        contents.is_page_scan
        and {id for id, outcome in contents.tests.items() if outcome == "failed"}
        <= {*map(contents.test_of, against_criteria), *contents.advisory}
        for contents in contents_of(record.entry)
    )
    return [
        requirement
        for requirement in requirements
        for source in requirement.sources
        if source.uses_whole_entries or (source.kind == "scan" and has_only_violations)
        if any((each.recording, each.line) == (record.recording.id, record.line) for each in source.evidence)
    ]


def _is_unclaimed_attestation(evaluator: ClaimEvaluator, entry: Evidence) -> bool:
    """Return whether a ledger entry is an attestation on a requirement that the team does not claim.

    That is so if the team only tracks the requirement, also through clauses that take it in, or if the
    requirement no longer exists.
    """
    if not isinstance(entry, Attestation):
        return False
    try:
        served = evaluator.requirements.answered_by(entry.name)
        standards = {each.standard.id for each in (evaluator.requirements.find(entry.name), *served)}
        project = evaluator.project
        return standards.isdisjoint(project.claims) and not standards.isdisjoint(project.tracked)
    except ZagError:
        return True


def _require_metrics(report: Report, evaluator: ClaimEvaluator) -> None:
    """Close the gate on each metric that has no usable measure of a declared model on today's files."""
    metrics = evaluator.governance.metrics
    for model in evaluator.governance.models if metrics.metrics else ():
        views = measure_views(evaluator, model)
        for metric in metrics.of_model(model.name):
            own = [v for v in views if metrics.find(v.name, v.dataset, v.split, model.name) == metric]
            current = [view for view in own if view.status != "stale"] or own
            # A measure that is past its threshold fails its run, which _report_failures has dealt with.
            if any(view.status in ("passed", "failed") for view in current):
                continue
            wanted = ReportedMeasure(metric.name, 0, dataset=metric.dataset, split=metric.split)
            message = " ".join(["It has a threshold, but no current measure.", *current[0].why])
            hint = f'Record a run whose report measures "{metric.name}", or take it out of {METRICS_FILE}.'
            name = measure_name(wanted, model.name)
            report.obstacles.append(Obstacle("metric", name, current[0].status, message, hint))


def _require_claims(report: Report, evaluator: ClaimEvaluator, required: list[RequirementView]) -> None:
    """Fail the gate for each requirement that a release needs and that is neither met nor waived.

    Also fail it for each risk that the team calls mitigated, where the evidence does not support that.
    """
    report.release = Release(
        [each.id for each in required if each.status == "passed"],
        [each.id for each in required if each.status == "not-applicable"],
        [each.id for each in required if each.waived],
    )
    unmet = [each for each in required if not (each.is_met or each.waived)]
    report.obstacles += (
        Obstacle("requirement", each.id, each.status, " ".join(each.why), _next_step(each, report))
        for each in unmet
    )
    if (waiting := len({each.same_as or each.id for each in unmet if each.open_question})) > _FEW:
        message = f"{waiting:,} requirements wait for a person's attestation."
        hint = (
            'If you have filled in a worksheet, give it to "zag-audit attest --from". '
            'To start one, run "zag-audit export worksheet --output ../answers.csv".'
        )
        report.notices.insert(0, Notice("open-questions", Location(CONFIG_FILE), message, hint))
    for risk in risk_views(evaluator):
        if risk.status == "not-mitigated":
            renew = [command for control in risk.controls for command in control.renew]
            message = " ".join(["It claims to be mitigated.", *risk.why])
            hint = f"Run: {renew[0]}" if renew else 'See "zag-audit risk".'
            report.obstacles.append(Obstacle("risk", risk.id, "not-mitigated", message, hint))


def _next_step(requirement: RequirementView, report: Report) -> str:
    """Return a hint on how to meet a requirement, based on its source of evidence with the worst status.

    It never suggests recording the rules: the gate has just run them, so that would change nothing.
    """
    source = next((each for each in requirement.sources if each.status == requirement.status), None)
    if source is None:
        return f'See "zag-audit standards {requirement.id}".'
    if source.kind != "check":
        return f"Run: {source.renew[0]}"
    if source.status == "not-tested" and (report.since is not None or not source.evidence):
        return "A release needs the whole gate. Run it without --select and --since."
    if source.status == "not-tested":
        return f"Give the rule all that it must examine, or waive the requirement. See: {source.renew[0]}"
    return f"Fix the findings. See: {source.renew[0]}"
