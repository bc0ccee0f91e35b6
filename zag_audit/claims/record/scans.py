"""Records a scan of pages, bound to its list of pages and to each file that they loaded.

Invariants:
- A scan errors if a page did not load, or if a file that it loaded changed while it ran.
- A signed-in scan stores no explanation of an element, since that may quote private text.
- A scan expires if anything that it loaded is no file of the repository.
- A scan of addresses is also bound to all files, since a server may build its pages from any of them.
"""

import platform
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.claims.record.ledger_writer import LedgerWriter, missing_input_errors
from zag_audit.claims.record.report_collector import storable
from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.ledger.entries import ABSENT, SCAN_COMMAND, Holding, Listing, ReportFile, RunEntry, digest_of
from zag_audit.ledger.importers.contents import Contents
from zag_audit.ledger.importers.pages import PageResults, RuleResult, page_contents
from zag_audit.ledger.outcome import Reason, conclude, evaluate_run
from zag_audit.project.input_files import portable_name
from zag_audit.project.page_files import path_in
from zag_audit.project.page_origin import LIFETIME, FileFinder, PageResource
from zag_audit.project.pages import Page, input_globs, is_bound
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS, PageRule
from zag_audit.workspace.eventlog.events import now

NAME = "scan"


class PageScan(Struct, frozen=True, kw_only=True):
    """What a scan found on one page."""

    page: Page
    results: list[RuleResult]
    foreign: list[str]
    """The addresses at other origins that the page asked for."""
    missing: list[str]
    """The styles and scripts that the page did not get."""
    needed: list[str]
    """Those of them that made the page an error, since nobody has allowed them to be missing."""
    holds: list[str]
    """The kinds of content on the page, such as "video"."""
    redirected_to: str | None
    error: ZagError | None


class ScanSources(Struct):
    """What a scan's results rest on, besides its list of pages."""

    files: set[Path] = set()
    """Each file that our server was asked for, whether or not it exists."""
    loads: dict[str, PageResource] = {}
    """What the pages at addresses loaded."""
    versions: dict[str, str] = {}


def scan_contents(scans: Sequence[PageScan], rules: Iterable[PageRule]) -> list[Contents]:
    """Return the results of these rules, as one report for each tool."""
    ids = {rule.id for rule in rules}
    pages = [
        PageResults(page=scan.page.name, results=[each for each in scan.results if each.rule in ids])
        for scan in scans
    ]
    return [contents for tool in PAGE_TOOLS if (contents := page_contents(tool, pages, {})).tests]


def holdings_of(scans: Sequence[PageScan]) -> dict[str, Holding]:
    """Return each kind of content that the pages hold, with their number and the first of them."""
    pages: dict[str, list[str]] = defaultdict(list)
    for scan in scans:
        for kind in scan.holds:
            pages[kind].append(scan.page.name)
    return {kind: Holding(len(own), own[0]) for kind, own in sorted(pages.items())}


class ScanRecorder:
    """Writes a scan to the ledger. Make it before the scan, since it notes when that began."""

    def __init__(self, writer: LedgerWriter, variant: str, flags: Sequence[str]) -> None:
        """`flags` are those that the same scan would need again."""
        self._writer, self._variant, self._flags = writer, variant, flags
        self._same_origin, self._is_signed_in = "--same-origin" in flags, "--state" in flags
        self._started, self._started_ns = now(), time.time_ns()

    def record(
        self,
        targets: Sequence[str],
        scans: Sequence[PageScan],
        rules: Sequence[PageRule],
        sources: ScanSources,
    ) -> str:
        """Write one entry for the pages that are files below the root, and one for the rest."""
        entries = [
            self._entry([each for each in targets if is_bound(each) == bound], own, rules, sources)
            for bound in (True, False)
            if (own := [scan for scan in scans if scan.page.is_bound == bound])
        ]
        return self._writer.write(entries)

    def _entry(
        self,
        targets: Sequence[str],
        scans: Sequence[PageScan],
        rules: Sequence[PageRule],
        sources: ScanSources,
    ) -> RunEntry:
        writer, bound = self._writer, scans[0].page.is_bound
        project, clean = writer.project, writer.redactor.clean
        # 1. List the pages, and the files that they loaded or looked for in vain.
        globs = input_globs(project.root, targets) if bound else ()
        loaded = self._loaded(sources, bound)
        present = {path: digest for path, digest in loaded.items() if digest != ABSENT}
        listing = loaded | writer.snapshot.inputs(globs, less=writer.ledger.reports)
        # 2. Take the worst of all reasons as the result.
        reports = tuple(
            ReportFile(path=f"({each.format})", contents=storable(writer, self._shareable(each)))
            for each in scan_contents(scans, rules)
        )
        reasons = [
            *(Reason("errored", f"{scan.page.name}: {scan.error.message}") for scan in scans if scan.error),
            *(Reason("not-tested", e.in_full) for e in missing_input_errors(writer.snapshot, (), present)),
            *evaluate_run("observed", 0, reports),
        ]
        ahead = writer.snapshot.modified_after(time.time_ns(), present)  # as from a clock that is wrong
        if changed := sorted({*writer.snapshot.modified_after(self._started_ns, present)} - {*ahead}):
            reasons.append(Reason("errored", f"{brief_list(changed)} changed during the scan."))
        result, why = conclude(reasons)
        # 3. What came from elsewhere can change with no sign here.
        foreign = sorted({address for scan in scans for address in scan.foreign})
        is_sealed = bound and (self._same_origin or not foreign)
        paths = digest_of(dict.fromkeys(listing, ""))
        return RunEntry(
            name=NAME,
            variant=self._variant,
            result=result,
            inputs=replace(writer.inputs(listing, globs), loaded=paths),
            witness="observed",
            why=tuple(map(clean, why)),
            notes=tuple(map(clean, self._notes(scans, foreign))),
            command=tuple(map(clean, (*SCAN_COMMAND, *targets, *self._flags))),
            exit_status=0,
            started=self._started,
            finished=now(),
            platform=f"{platform.system()} {platform.machine()}",
            tools=sources.versions,
            reports=reports,
            pages=tuple(targets),
            criteria=tuple(sorted({criterion for rule in rules for criterion in rule.criteria})),
            holdings={kind: replace(h, page=clean(h.page)) for kind, h in holdings_of(scans).items()},
            expires=None if is_sealed else project.today + LIFETIME,
        )

    def _shareable(self, contents: Contents) -> Contents:
        if not self._is_signed_in:
            return contents
        return replace(contents, alerts=tuple(replace(each, explanations=()) for each in contents.alerts))

    def _loaded(self, sources: ScanSources, bound: bool) -> Listing:
        """Return the digest of each file below the root that the pages asked for, or `ABSENT`."""
        project = self._writer.project
        paths = set(filter(None, (path_in(project.root, file) for file in sources.files)))
        if not bound:
            finder = FileFinder(project)
            paths.update(path for load in sources.loads.values() for path in finder.paths(load))
        return dict.fromkeys(map(portable_name, paths), ABSENT) | self._writer.snapshot.listing(paths)

    def _notes(self, scans: Sequence[PageScan], foreign: Sequence[str]) -> Iterator[str]:
        if foreign:
            hosts = sorted({address.split("/")[2] for address in foreign})
            yield f"{'Left out' if self._same_origin else 'Loaded'} from other origins: {brief_list(hosts)}."
        if missing := sorted({path for scan in scans for path in scan.missing}):
            yield f"The pages were tested without {brief_list(missing)}, which did not load."
