"""`zag-audit scan`: test pages in a real browser, and optionally record the results."""

from collections.abc import Iterator

import click
from msgspec.structs import replace

from zag_audit.browser.chromium import BrowserSettings
from zag_audit.browser.scan_report import page_rows, scan_report
from zag_audit.browser.scanner import Scanner, ScanOptions
from zag_audit.browser.selection import chosen_rules
from zag_audit.claims.applicability import contradiction_notices
from zag_audit.claims.record.ledger_writer import LedgerWriter, validated_variant
from zag_audit.claims.record.scans import ScanRecorder, holdings_of
from zag_audit.claims.requirements import ClaimedRequirements
from zag_audit.cli.audit.browser_options import WINDOW, with_browser
from zag_audit.cli.audit.options import sign_option, signing_key, variant_option, with_project
from zag_audit.cli.audit.output_file import with_output
from zag_audit.cli.audit.rule_runs import OutputOptions, finish, with_request
from zag_audit.cli.common.output import with_progress
from zag_audit.core.cores import core_count
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import current_folder
from zag_audit.gate.run import GateRequest
from zag_audit.project.pages import find_pages
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS

_MOST_JOBS = 6


@click.command()
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--record", is_flag=True, help="Keep the results in the ledger, as evidence.")
@click.option("--same-origin", is_flag=True, help="Load nothing from another origin.")
@click.option("--light-only", is_flag=True, help="Leave out the dark scheme.")
@click.option("--no-screenshots", is_flag=True, help="Take no picture of what fails.")
@click.option("--jobs", type=click.IntRange(1, 64), metavar="N", help="How many pages to test at once.")
@variant_option
@sign_option
@with_browser(30, "Give up on a page that does not load or answer for this long.")
@with_request
@with_output
@with_project
def scan(
    project: Project,
    pages: tuple[str, ...],
    request: GateRequest,
    output: OutputOptions,
    settings: BrowserSettings,
    record: bool,
    same_origin: bool,
    light_only: bool,
    no_screenshots: bool,
    jobs: int | None,
    variant: str | None,
    sign: str | None,
) -> None:
    """Test the accessibility of pages in Chromium.

    A page is a file, a folder, a glob or an address. The default is "accessibility.pages" in the config. The
    browser runs each page's scripts, and loads what it asks for. The exit status is 1 for a failure, and 2
    if a page, or one of its style sheets or scripts, does not load.
    """
    if request.since is not None:
        raise ZagError(
            "A scan cannot tell which pages a change affects.", "Leave out --since, and name the pages."
        )
    if not record and (variant is not None or sign is not None):
        raise ZagError("--variant and --sign are about a recording.", "Add --record.")
    if record and (request.select or light_only):
        raise ZagError("Only a whole scan can be recorded.", "Leave out --select and --light-only.")
    found, requirements = find_pages(project, pages, current_folder()), ClaimedRequirements(project)
    rules = chosen_rules(requirements, request.select)
    recorder = None
    if record:
        writer, flags = LedgerWriter(project, signing_key(sign)), list(_flags(settings, same_origin))
        recorder = ScanRecorder(writer, validated_variant(variant), flags)
    options = ScanOptions(
        rules=rules,
        in_dark=not light_only,
        same_origin=same_origin,
        screenshots=not no_screenshots,
        jobs=jobs or min(core_count() + 1, _MOST_JOBS),
        is_recorded=record,
    )
    allowed = (*settings.allowed_missing, *project.config.accessibility.allow_missing)
    scanner = Scanner(project.root, replace(settings, allowed_missing=allowed), options)
    done = {
        each.page.file or each.page.given: each
        for each in with_progress(scanner.scan(found.pages), len(found.pages), "Scanning")
    }
    scans = [done[page.file or page.given] for page in found.pages]
    report = scan_report(project, request, scans, rules, same_origin)
    specs = [each.spec for each in requirements.claimed()]
    report.notices += contradiction_notices(specs, [holdings_of(scans)])
    if recorder:
        report.recorded = recorder.record(found.targets, scans, rules.counted, scanner.sources)
    rows = page_rows(project.root, scans, same_origin) if output.form == "json" else []
    finish(report, project, replace(request, families=PAGE_TOOLS), output, pages=rows)


def _flags(settings: BrowserSettings, same_origin: bool) -> Iterator[str]:
    """Yield the flags that change what a scan sees, for the command that the ledger keeps."""
    if same_origin:
        yield "--same-origin"
    if settings.state is not None:
        yield from ("--state", "FILE")
    for pattern in settings.allowed_missing:
        yield from ("--allow-missing", pattern)
    if settings.wait_for:
        yield from ("--wait-for", settings.wait_for)
    if (settings.width, settings.height) != WINDOW:
        yield from ("--width", str(settings.width), "--height", str(settings.height))
