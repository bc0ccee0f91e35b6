"""An audit of a whole repository: a run of the gate, joined with the claims and the ledger.

Many repositories have no ledger, so the modules that read one are imported only when needed.
"""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from zag_audit.checks.check import Check
from zag_audit.claims.validation import registry_problems
from zag_audit.core.errors import ZagError
from zag_audit.gate.examination import SubjectOutcome
from zag_audit.gate.report import Report
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.gate.workers import ProgressCallback, no_progress
from zag_audit.project.folder_history import ever_committed
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS

if TYPE_CHECKING:
    from zag_audit.claims.record.checks import CheckRecorder
    from zag_audit.ledger.store import Ledger


def audit(
    project: Project,
    request: GateRequest,
    watch: ProgressCallback = no_progress,
    *,
    release: bool = False,
    recorder: "CheckRecorder | None" = None,
) -> Report:
    """Return the report of `zag-audit check`: the findings, and the evidence that closes the gate.

    An error in the ledger goes into the report and is not raised, since the findings are still worth seeing.
    """
    verification, errors = recorder.verification if recorder else None, []
    uses_evidence = release or (not request.select and bool(recorder or _has_evidence(project)))
    # 1. Verify the ledger, unless the recorder has done so.
    try:
        if uses_evidence and not verification:
            from zag_audit.claims.verification import verify

            verification = verify(project)
    except ZagError as error:
        errors.append(error)
    # 2. Run the rules. Whoever can write to the cache must not be able to make evidence or pass a release.
    if recorder or release:
        request = replace(request, use_cache=False)
    report = collect_findings(project, request, watch, verification.ledger if verification else None)
    # 3. Record their results, then add the failures on record and, for a release, the unmet requirements.
    try:
        if recorder:
            recorder.record(report)
        if uses_evidence and verification:
            from zag_audit.claims.classification import unstated_notices
            from zag_audit.claims.release import apply_evidence

            apply_evidence(report, project, verification, release)
            report.notices += unstated_notices(project).values() if release else ()
    except ZagError as error:
        errors.append(error)
    report.add_errors(errors)
    return report


def collect_findings(
    project: Project,
    request: GateRequest,
    watch: ProgressCallback = no_progress,
    ledger: "Ledger | None" = None,
) -> Report:
    """Run the gate, adding the errors in the claims and the findings of recorded scans.

    Use this for any run over all families: without the scans, their baseline entries would look dead.
    `ledger` is the project's ledger, if the caller has read it already.
    """
    return run_gate(
        project,
        request,
        watch,
        more_errors=partial(registry_problems, project),
        more_outcomes=partial(_scan_outcomes, project, request.select, ledger),
        prepare=partial(_with_measures, project, ledger),
    )


def _with_measures(project: Project, ledger: "Ledger | None", check: Check[Any]) -> Check[Any]:
    """Return a rule, with the ledger's measures among its input if it examines model cards."""
    if check.family != "card" or not os.path.lexists(project.ledger):
        return check
    from zag_audit.claims.card_measures import cards_with_measures

    return replace(check, over=replace(check.over, read=lambda *_: cards_with_measures(project, ledger)))


def _scan_outcomes(
    project: Project, select: Sequence[str], ledger: "Ledger | None"
) -> Iterator[tuple[Check[Any], SubjectOutcome]]:
    """Yield each selected rule that a recorded scan breaks, with its findings."""
    is_selected = not select or any(name.partition("/")[0] in PAGE_TOOLS for name in select)
    if not (is_selected and os.path.lexists(project.ledger)):
        return
    from zag_audit.claims.page_findings import recorded_outcomes
    from zag_audit.claims.verification import open_ledger

    for check, outcome in recorded_outcomes(project, ledger or open_ledger(project)):
        if not select or {check.family, check.id}.intersection(select):
            yield check, outcome


def _has_evidence(project: Project) -> bool:
    """Return whether the project has a ledger, or has ever committed one."""
    if project.ledger != project.own_ledger or os.path.lexists(project.ledger):
        return True
    folder = project.ledger.relative_to(project.root).as_posix()
    return bool(ever_committed(project.root, folder, use_cache=project.uses_cache))
