"""`zag-audit report`: write all reports and their evidence as a pack."""

from pathlib import Path

import click

from zag_audit.claims.excerpt import ExcerptEvaluator
from zag_audit.cli.audit.options import show, sign_option, signing_key, with_project
from zag_audit.cli.common.options import format_option
from zag_audit.cli.common.output import spinner, with_progress
from zag_audit.project.project import Project
from zag_audit.publish.dossier.dossier import open_dossier
from zag_audit.publish.notebooks import NOTEBOOKS, require_extra, run_notebooks
from zag_audit.publish.pack.builder import PackBuilder, require_pack_folder, write_pack

_NO_ANNEX = (
    "This pack has no Annex IV, which would show the withheld risks, measures and tests. "
    'Write it with "zag-audit export annex-iv".'
)


@click.command()
@click.option(
    "--out", required=True, type=Path, metavar="DIR", help="A new folder, or that of an earlier pack."
)
@click.option("--notebooks", is_flag=True, help="Also run the notebooks, and put them in as pages.")
@click.option(
    "--only",
    multiple=True,
    metavar="STANDARD_OR_PROFILE",
    help="Show only these claims, and withhold all other evidence. Repeatable.",
)
@click.option(
    "--allow-shared",
    is_flag=True,
    help="With --only, include notes and attached files that withheld claims have too.",
)
@sign_option
@format_option()
@with_project
def report(
    project: Project,
    out: Path,
    notebooks: bool,
    only: tuple[str, ...],
    allow_shared: bool,
    sign: str | None,
    form: str,
) -> None:
    """Write all reports and their evidence as a pack that others can verify.

    The pack is a static site that loads nothing from outside. Open its index.html, or check it with
    "zag-audit verify". It shows failures as they are, and exits with 0 all the same.
    """
    require_pack_folder(project, out)
    key = signing_key(sign)
    if notebooks:
        require_extra()
    dossier, evaluator = open_dossier(project, with_progress, only=only)
    if isinstance(evaluator, ExcerptEvaluator) and not allow_shared:
        evaluator.refuse_shared_words()
    builder = PackBuilder(dossier, evaluator, key)
    files = builder.files(_notebooks(project, evaluator.only) if notebooks else {})
    replaced = write_pack(out, files, with_progress(files, len(files), "Writing"))
    lacking = [_NO_ANNEX] if "eu-ai-act" in evaluator.only else []
    facts = {
        "out": out.as_posix(),
        "files": len(files),
        "signed": key is not None,
        "only": evaluator.only,
        "runs": sorted({entry.name for entry in dossier.entries if entry.type == "run"}),
        "attachments": sorted({each.name for entry in dossier.entries for each in entry.attachments}),
        "shared": evaluator.shared_words() if isinstance(evaluator, ExcerptEvaluator) else [],
        "counts": dossier.statement.counts,
        "other_failures": [entry.name for entry in dossier.statement.other_failures],
        "warnings": [*builder.warnings, *dossier.findings.incomplete, *replaced, *lacking],
    }
    show(form, "report", facts)


def _notebooks(project: Project, only: tuple[str, ...]) -> dict[str, tuple[str, bytes]]:
    with spinner("Running the notebooks"):
        pages = run_notebooks(project, NOTEBOOKS, only or None)
    return {name: (NOTEBOOKS[name], page) for name, page in pages.items()}
