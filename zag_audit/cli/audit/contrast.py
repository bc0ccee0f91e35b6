"""`zag-audit contrast`: test the colour contrast of themes, or of two colours."""

import sys
from pathlib import Path
from typing import NoReturn

import click
from msgspec.structs import replace

from zag_audit.cli.audit.options import with_project
from zag_audit.cli.audit.output_file import destination, with_output
from zag_audit.cli.audit.rule_runs import OutputOptions, finish, with_request
from zag_audit.cli.common.options import Choice
from zag_audit.cli.common.output import print_out, wants_colour
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Text
from zag_audit.core.text import to_json
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.project.project import Project
from zag_audit.project.theme_targets import themes_in
from zag_audit.publish.contrast import pair_facts, pair_table
from zag_audit.readers.themes.contrast import MeasuredPair, measure_literals
from zag_audit.readers.themes.settings import ColorPair, Conformance, PairKind, ThemeSource
from zag_audit.readers.themes.theme import pair_of


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=Path)
@click.option(
    "--pair",
    nargs=2,
    multiple=True,
    metavar="TEXT BACKGROUND",
    help="Two colours, or two names in the themes.",
)
@click.option(
    "--kind", type=Choice(("text", "large-text", "non-text")), default="text", help="What --pair is for."
)
@click.option("--level", type=Choice(("AA", "AAA")), help="The level to reach. The default is the lower one.")
@click.option("--under", multiple=True, metavar="COLOUR", help="What lies under a see-through background.")
@with_request
@with_output
@with_project
def contrast(
    project: Project,
    request: GateRequest,
    output: OutputOptions,
    paths: tuple[Path, ...],
    pair: tuple[tuple[str, str], ...],
    kind: PairKind,
    level: Conformance | None,
    under: tuple[str, ...],
) -> None:
    """Test the contrast of themes, or of two colours.

    PATH is a theme or a folder of themes. With no path and no pair, it tests the themes in the config.
    """
    pairs = tuple(pair_of(text, background, kind) for text, background in pair)
    layers = tuple(map(Text, under))
    if pairs and not paths:
        _two_colours(pairs, ThemeSource((), under=layers, level=level or "AA"), output.form)
    sources, problems = themes_in(project, paths) if paths else (project.theme_sources, [])
    if not (sources or problems):
        raise ZagError(
            "The config names no theme.", "Name a file or a folder, or give two colours with --pair."
        )
    project.theme_sources = [(files, source.overridden(pairs, layers, level)) for files, source in sources]
    destination().refuse_to_overwrite(project, [path for files, _ in sources for path in files])
    request = replace(request, families=("theme",))
    report = run_gate(project, request)
    report.add_errors(problems)
    results = project.themes.results
    if output.form == "text":
        print_out(pair_table(results, wants_colour(sys.stdout), project.themes.themes_with_no_pair()))
    facts = list(map(pair_facts, results)) if output.form == "json" else None
    finish(report, project, request, output, pairs=facts)


def _two_colours(pairs: tuple[ColorPair, ...], source: ThemeSource, form: str) -> NoReturn:
    if form not in ("text", "json"):
        raise ZagError(
            f"Two colours have no place in a file, so there is no {form} for them.", "Use text or json."
        )
    results = measure_literals(pairs, source)
    passed = all(isinstance(result, MeasuredPair) and result.meets(source.level) for result in results)
    if form == "json":
        print_out(to_json({"version": 1, "passed": passed, "pairs": list(map(pair_facts, results))}))
    else:
        print_out(pair_table(results, wants_colour(sys.stdout)).rstrip("\n") + "\n")
    sys.exit(int(not passed))
