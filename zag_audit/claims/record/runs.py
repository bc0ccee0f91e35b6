"""Records a run: runs the user's command, or takes a finished step's reports, and writes the entry.

Invariants:
- A run errors if its inputs change while it runs, or if a glob of its inputs matches nothing.
- A run errors if a report is absent, unreadable, older than an input, or left from an earlier run.
- A run errors if zag-audit receives a signal meanwhile, even when the command then exits with 0.
- The command line and the texts of the reports are redacted before they are stored.
"""

import platform
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.claims.model_identities import card_paths
from zag_audit.claims.omissions import omitted_tests
from zag_audit.claims.record.command import CommandResult, run_command
from zag_audit.claims.record.ledger_writer import LedgerWriter, missing_input_errors
from zag_audit.claims.record.prompts import without_prompts
from zag_audit.claims.record.report_collector import ReportCollector
from zag_audit.core.english import brief_list, counted
from zag_audit.core.errors import ZagError
from zag_audit.core.extensions import Plugins
from zag_audit.ledger.entries import Listing, ReportFile, RunEntry, Witness, difference, digest_of
from zag_audit.ledger.importers import ReportImporter, read_report
from zag_audit.ledger.importers.contents import PA11Y
from zag_audit.ledger.outcome import (
    Reason,
    conclude,
    evaluate_run,
)
from zag_audit.ledger.reports import joined_reports
from zag_audit.project import history
from zag_audit.project.files import relative_to
from zag_audit.project.git import git
from zag_audit.project.globs import matcher, no_match_error
from zag_audit.project.snapshot import COARSEST_CLOCK_NS, WorkTreeSnapshot
from zag_audit.project.tool_versions import tool_versions
from zag_audit.workspace.eventlog.events import now


def is_a_new_report(root: Path, path: str, plugins: Plugins) -> bool:
    """Return whether a file is a test or scanner report that git does not track, as a CI step may leave."""
    if git(root, "--literal-pathspecs", "ls-files", "--", path):
        return False
    try:
        with (root / path).open("rb") as stream:
            return bool(read_report(stream, path, plugins))
    except (OSError, ZagError):
        return False


class RunRequest(Struct, frozen=True, kw_only=True):
    """The arguments of `zag-audit record`: the run's name, inputs and reports, and its command or status."""

    name: str
    variant: str
    globs: Sequence[str]
    reports: Sequence[str]
    tools: dict[str, str]
    exit_status: int | None
    command: Sequence[str]
    model: str | None = None

    @property
    def witness(self) -> Witness:
        """How the exit status of the command being recorded is known.

        It is "observed" if zag-audit runs the command, "reported" if the user gives it, or else "unseen".
        """
        return "observed" if self.command else "unseen" if self.exit_status is None else "reported"


def record_run(writer: LedgerWriter, request: RunRequest, hidden: Collection[str]) -> tuple[RunEntry, str]:
    """Run the request's command, if any, and record the run. Return the entry and its recording's path.

    The command does not get the `hidden` environment variables.
    """
    ledger, clean, globs = writer.ledger, writer.redactor.clean, writer.globs(request.globs)
    # 1. Note the reports and the input files as they are before the run.
    collector = ReportCollector(writer, request.reports, request.model, watched=bool(request.command))
    before, plugins = writer.snapshot, writer.project.plugins
    listing_before = before.inputs(globs, less=ledger.reports)

    # 2. Run the command, if there is one.
    started, started_ns = now(), time.time_ns()
    ended = run_command(request.command, hidden) if request.command else CommandResult(request.exit_status)
    finished = now()

    # 3. Read the reports, and list the inputs again. Reports and the run's own outputs are no inputs.
    reports = _with_clean_scans(collector.collect(), request)
    ledger.refresh()
    known_reports = ledger.reports | {report.path for report in reports if report.contents}
    after = before.again() if request.command else before
    # A model's card shows the run's measures, so it is no input either, unless it is named as one.
    has_measures = any(report.contents and report.contents.measures for report in reports)
    cards = tuple(path for path in card_paths(writer.project) if has_measures and path not in globs)
    listing = after.inputs(globs, less={*known_reports, *cards})
    models, of_measures = collector.measures.finish(
        reports, after, listing, known_reports, started_ns if request.command else None
    )
    report_paths = known_reports | {report.path for report in reports}
    differing = difference(listing_before, listing).paths
    rewritten = before.rewritten_in(after)
    # Git ignores what builds write. A file that ends as it began is an output only if it has been one before.
    written = {*differing, *ledger.outputs.get(request.name, set()).intersection(rewritten)}
    outputs = sorted(written & after.ignored & listing.keys())
    unmatched = writer.unmatched(globs, listing if len(listing) > len(outputs) else {})
    for path in outputs:
        del listing[path]
    may_change = {*report_paths, *cards} | before.ignored | after.ignored
    changed = [path for path in differing if path not in may_change]
    touched = [path for path in rewritten if path in listing and path not in report_paths]

    # 4. Take the worst of all reasons as the result.
    result, why = conclude(
        [
            *filter(None, [ended.problem]),
            *collector.reasons,
            *of_measures,
            *_outdated_reports(
                reports, before, globs, listing, started_ns if request.command else None, plugins
            ),
            *_reused_reports(writer, request, reports, globs, listing),
            *_input_problems(changed, unmatched, after.paths),
            *(Reason("not-tested", error.in_full) for error in missing_input_errors(after, globs, listing)),
            *evaluate_run(request.witness, ended.exit_status, reports),
        ]
    )
    # 5. Build the entry, with its texts redacted.
    notes = (
        [f"The run wrote to {brief_list(touched)}, which ended as before."] if touched and not changed else []
    )
    notes += collector.measures.notes
    if collector.passed_over:
        notes.append(f"Passed over, since they are in no known format: {brief_list(collector.passed_over)}.")
    if outputs:
        notes.append(f"Not among its inputs, since the run writes them: {brief_list(outputs)}.")
    named = {name: version for r in reports if r.contents for name, version in r.contents.tools.items()}
    tools = (tool_versions(request.command) if request.command else {}) | named | request.tools
    folder = relative_to(writer.project.root, Path.cwd())
    formats = {report.contents.format for report in reports if report.contents}
    entry = RunEntry(
        name=request.name,
        variant=request.variant,
        result=result,
        inputs=replace(writer.inputs(listing, globs, unmatched), cards=cards),
        witness=request.witness,
        why=tuple(map(clean, why)),
        notes=tuple(map(clean, notes)),
        command=tuple(map(clean, writer.redactor.command(without_prompts(request.command)))),
        folder=clean(folder) if folder and folder != "." else "",
        exit_status=ended.exit_status,
        started=started if request.command else None,
        finished=finished if request.command else None,
        platform=f"{platform.system()} {platform.machine()}",
        tools={clean(name): clean(version) for name, version in tools.items()},
        report_patterns=tuple(map(clean, request.reports)),
        reports=reports,
        outputs=tuple(outputs),
        plugins=plugins.versions(ReportImporter, formats),
        models=models,
        chosen_model=request.model or "",
    )
    # 6. Add the tests of earlier runs that this run left out, and write the recording.
    if omitted := omitted_tests(entry, ledger, after.root, after.paths):
        note = f"It left out {counted(len(omitted), 'test')} of earlier runs: {brief_list(list(omitted))}."
        entry = replace(entry, omitted=omitted, notes=(*entry.notes, note))
    return entry, writer.write([entry], after, less=list(report_paths))


def _with_clean_scans(reports: tuple[ReportFile, ...], request: RunRequest) -> tuple[ReportFile, ...]:
    """Return a run's reports. If it names pa11y, an empty list among them stands for a page with no issue."""
    if not any(PA11Y in word.lower() for word in (*request.command, *request.tools)):
        return reports
    from zag_audit.ledger.importers.pa11y import as_clean_scan

    return tuple(replace(each, contents=each.contents and as_clean_scan(each.contents)) for each in reports)


def _input_problems(changed: list[str], unmatched: Sequence[str], paths: list[str]) -> Iterator[Reason]:
    """Yield an "errored" reason for inputs that changed during the run, and for each unmatched glob."""
    if changed:
        hint = "Add what the command writes to .gitignore, or narrow --inputs."
        yield Reason("errored", f"The inputs changed during the run: {brief_list(changed)}. {hint}")
    for pattern in unmatched:
        error = no_match_error(pattern, paths, "caches, recorded reports or what the run writes")
        yield Reason("errored", f"The input {error.message} {error.hint}")


def _outdated_reports(
    reports: Sequence[ReportFile],
    before: WorkTreeSnapshot,
    globs: tuple[str, ...],
    listing: Listing,
    started: int | None,
    plugins: Plugins,
) -> Iterator[Reason]:
    """Yield a reason for each report that is older than an input. A command may have copied an old one."""
    for report in (report for report in reports if report.modified):
        modified = int(report.modified or 0)
        is_from_this_run = started is not None and modified > started - COARSEST_CLOCK_NS
        if is_from_this_run:
            continue
        # A deletion, a new name and a run bit leave no mark in the times of the files that remain.
        moved = filter(matcher(globs or ("**",)), history.moved_after(before.root, modified))
        newer = sorted({*before.modified_after(modified, listing), *moved})
        if not all(is_a_new_report(before.root, path, plugins) for path in newer):
            hint = "Run the tool again. If the step itself wrote them, leave them out of the inputs."
            yield Reason("errored", f"{report.path} is older than {brief_list(newer)}. {hint}")


def _reused_reports(
    writer: LedgerWriter,
    request: RunRequest,
    reports: Sequence[ReportFile],
    globs: tuple[str, ...],
    listing: Listing,
) -> Iterator[Reason]:
    """Yield an error if a test or scanner report was already recorded for other input files.

    This applies only when `zag-audit record` is given no command, and so cannot see the report being written.
    """
    forms = () if request.command else (*reports, *joined_reports(reports))
    ours = {(r.path, r.sha256, r.modified) for r in forms if r.contents}
    digest = digest_of(listing) if ours else ""
    for _, records in writer.ledger.history() if ours else ():
        for entry in (record.entry for record in records):
            if not isinstance(entry, RunEntry) or entry.inputs.digest == digest:
                continue
            if same := ours.intersection((r.path, r.sha256, r.modified) for r in entry.reports):
                then = writer.ledger.listing(entry.inputs.digest) or {}
                change = difference(then, listing)
                # With other globs, only the files that both name can be compared.
                differing = change.paths if entry.inputs.globs == globs else change.changed
                if set(differing) - writer.ledger.reports - {path for path, _, _ in ours}:
                    message = "The report is left from an earlier run, on other files. Run the tool again."
                    yield Reason("errored", f"{min(same)[0]}: {message}")
                    return
