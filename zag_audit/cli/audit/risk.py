"""`zag-audit risk`: show each risk, with the evidence for its controls."""

import click
from msgspec.structs import asdict

from zag_audit.claims.risks import risk_views
from zag_audit.claims.statement import open_evaluator
from zag_audit.cli.audit.options import STATEMENT_FORMATS, show, with_project
from zag_audit.cli.audit.output_file import with_output
from zag_audit.cli.common.options import format_option
from zag_audit.cli.common.output import print_error
from zag_audit.project.project import Project
from zag_audit.project.risk_registers import ignored_columns


@click.command()
@format_option(*STATEMENT_FORMATS)
@with_output
@with_project
def risk(project: Project, form: str) -> None:
    """Show each risk, with the evidence for its controls.

    A risk shows as mitigated only while each of its controls holds.
    """
    evaluator, context = open_evaluator(project)
    show(form, "risk", asdict(context) | {"risks": risk_views(evaluator)})
    for warning in ignored_columns(project.root, project.governance.risk_paths):
        print_error(warning, "warning")
