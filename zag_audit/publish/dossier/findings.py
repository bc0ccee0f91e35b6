"""Runs the rules on today's files for a report. These findings inform the reader, and are not evidence."""

from collections.abc import Sequence

from msgspec import Struct

from zag_audit.claims.audit import collect_findings
from zag_audit.core import findings
from zag_audit.core.findings import AcceptedBy, Severity
from zag_audit.gate.run import GateRequest
from zag_audit.gate.workers import ProgressCallback, no_progress
from zag_audit.ledger.store import Ledger
from zag_audit.project.project import Project


class Finding(Struct, frozen=True, kw_only=True):
    """A rule's finding, with its place and what has accepted it. Public as `api.Finding`."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    hint: str
    accepted_by: AcceptedBy | None = None
    reason: str | None = None
    aspect: str = ""
    """The kind of finding, such as "text" for contrast, if the rule tells kinds apart."""


class Findings(Struct, frozen=True):
    """The findings that a report shows, and the errors that kept the list from being complete."""

    items: list[Finding]
    incomplete: list[str]
    """A message for each problem that kept a rule from running in full."""


def findings_for_report(
    project: Project,
    rules: Sequence[str] = (),
    watch: ProgressCallback = no_progress,
    ledger: Ledger | None = None,
) -> Findings:
    """Run the given rules, or all rules, and return both the open and the accepted findings."""
    report = collect_findings(project, GateRequest(select=rules), watch, ledger)
    items = [*map(_view, report.findings), *(_view(a.finding, a.by, a.reason) for a in report.accepted)]
    return Findings(items, list(map(str, report.errors)))


def _view(finding: findings.Finding, by: AcceptedBy | None = None, reason: str | None = None) -> Finding:
    path, line, column, _, _ = finding.location
    return Finding(
        rule=finding.rule,
        severity=finding.severity,
        path=path,
        line=line,
        column=column,
        message=finding.fault.message,
        hint=finding.fault.hint,
        accepted_by=by,
        reason=reason,
        aspect=finding.fault.aspect,
    )
