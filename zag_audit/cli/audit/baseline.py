"""`zag-audit baseline`: rewrite the list of accepted findings."""

from collections import Counter

import click

from zag_audit.claims.audit import collect_findings
from zag_audit.cli.audit.options import show, with_project
from zag_audit.cli.audit.rule_runs import select_option
from zag_audit.cli.common.options import format_option
from zag_audit.cli.common.output import with_progress
from zag_audit.gate.baseline import BASELINE_FILE
from zag_audit.gate.baseline_updates import rewrite_baseline
from zag_audit.gate.run import GateRequest
from zag_audit.project.project import Project


@click.command()
@click.option("--prune", is_flag=True, help="Only remove dead entries. Accept nothing new.")
@select_option
@format_option()
@with_project
def baseline(project: Project, prune: bool, select: tuple[str, ...], form: str) -> None:
    """Rewrite the list of accepted findings.

    The gate then fails only on new findings. A rule with an accepted finding has still not passed.
    """
    report = collect_findings(project, GateRequest(select, use_baseline=False, use_cache=True), with_progress)
    rewrite = rewrite_baseline(project, report, partial=bool(select), prune=prune)
    accepted = Counter(finding.rule for finding in rewrite.accepted)
    facts = {"path": BASELINE_FILE, "added": rewrite.added, "removed": rewrite.removed}
    show(form, "baseline", facts | {"accepted": dict(accepted.most_common())})
