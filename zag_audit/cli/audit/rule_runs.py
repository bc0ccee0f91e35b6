"""The options and the report printing that the commands which run rules share, such as `check` and `lint`."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
from click.core import ParameterSource
from msgspec import Struct

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.cli.audit.output_file import destination
from zag_audit.cli.common.options import Choice, format_option
from zag_audit.cli.common.output import print_error, print_out, wants_colour
from zag_audit.core.findings import SEVERITIES, Severity
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import folded_id
from zag_audit.gate.baseline import BASELINE_FILE
from zag_audit.gate.report import Report
from zag_audit.gate.run import GateRequest
from zag_audit.project.project import Project
from zag_audit.publish.findings import FINDINGS_FORMATS, RenderContext
from zag_audit.publish.findings.style import TextStyle
from zag_audit.publish.findings.summary import outcome_line

F = TypeVar("F", bound=Callable[..., Any])

_FAIL_ON_HELP = "The lowest severity that fails. The default is warning, and error for Vale's rules."


class OutputOptions(Struct, frozen=True):
    """The format, verbosity and stream with which to print a gate report."""

    form: str
    verbose: bool
    to_stderr: bool = False


def select_option(command: F) -> F:
    help = "Run only this rule or family. You can repeat it."
    return click.option("--select", multiple=True, metavar="RULE", callback=_split, help=help)(command)


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say which rules to run and how to print, passed on as `request` and `output`."""

    @format_option(*FINDINGS_FORMATS.names())
    @click.option("--verbose", is_flag=True, help="Show each note, and the reason for each untested rule.")
    @select_option
    @click.option("--fail-on", type=Choice(SEVERITIES), default="warning", help=_FAIL_ON_HELP)
    @click.option("--since", metavar="REF", help="Report only what changed since this commit.")
    @click.option("--no-baseline", is_flag=True, help="Report what the baseline accepts, too.")
    @wraps(command)
    def run(
        form: str,
        verbose: bool,
        select: tuple[str, ...],
        fail_on: Severity,
        since: str | None,
        no_baseline: bool,
        **rest: Any,
    ) -> None:
        is_given = click.get_current_context().get_parameter_source("fail_on") is not ParameterSource.DEFAULT
        request = GateRequest(select, fail_on if is_given else None, not no_baseline, since, use_cache=True)
        command(request=request, output=OutputOptions(form, verbose or bool(select)), **rest)

    return run


def finish(
    report: Report, project: Project, request: GateRequest, output: OutputOptions, **extra: object
) -> NoReturn:
    """Print a gate report in the chosen format, and exit with its status. `extra` adds keys to the JSON."""
    for error in report.errors:
        print_error(error)
    report.findings = report.without_repeats()
    checkout = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR")
    if checkout and Path(checkout).resolve() in project.root.parents:
        report.checkout_prefix = f"{project.root.relative_to(Path(checkout).resolve()).as_posix()}/"
    stream = sys.stderr if output.to_stderr else sys.stdout
    width = os.get_terminal_size(stream.fileno()).columns if stream.isatty() else None
    style = TextStyle(wants_colour(stream), width, output.verbose)
    context = RenderContext(report, project.text, style, _next_steps(report, project, request), extra)
    text = FINDINGS_FORMATS.get(output.form).render(context)
    print_out(text, output.to_stderr)
    if destination().file and not output.to_stderr:
        print_out(
            outcome_line(report, TextStyle(wants_colour(sys.stderr), None, False)) + "\n", to_stderr=True
        )
    sys.exit(report.exit_status)


def _next_steps(report: Report, project: Project, request: GateRequest) -> Iterator[str]:
    prose_families = RuleCatalog(project).prose_families
    is_lint = request.families == prose_families
    if fixable := sum(finding.fault.fix is not None for finding in report.findings):
        if is_lint:
            yield f"--fix can fix {fixable:,}, and --diff shows how."
        else:
            yield f'"{_fix_command(request, prose_families)}" can fix {fixable:,}.'
    if is_lint and any(item.by == "baseline" for item in report.accepted):
        yield "--no-baseline shows the accepted findings too, and lets --fix reach them."
    if rule := next((finding.rule for finding in report.findings if report.closes_gate(finding)), None):
        yield f'"zag-audit explain {rule}" gives the reason for that rule, and the ways to keep a finding.'
    if request.is_whole and not any((project.root / name).exists() for name in (CONFIG_FILE, BASELINE_FILE)):
        yield '"zag-audit init" finds your themes, schemas and glossaries, and accepts the findings of today.'


def _fix_command(request: GateRequest, prose_families: tuple[str, ...]) -> str:
    """Return the `zag-audit lint --fix` command line that fixes this run's prose findings, and no others."""
    words = ["zag-audit", "lint", "--fix"]
    if not request.use_baseline:
        words.append("--no-baseline")
    if prose := [name for name in request.select if name.partition("/")[0] in prose_families]:
        words += "--select", ",".join(prose)
    if request.since:
        words += "--since", request.since
    if root := click.get_current_context().params.get("root"):
        words += "--root", str(root)
    return shlex.join(words)


def _split(ctx: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(folded_id(name.strip()) for value in values for name in value.split(","))
