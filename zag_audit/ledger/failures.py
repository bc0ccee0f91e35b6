"""Keeps each recorded failure open until the same thing runs again and passes.

A failure has parts: each failed test, measure or scan, or else the entry as a whole. Each part ends alone.
An entry "settles" a part when it ends the part or takes it over.

Invariants:
- Only an entry of the same type, name and variant can end a part, and only if its inputs are no narrower.
- That entry must descend from the failure. For a stale failure, any current entry will do too, unless
  it is about the organisation, since that stays current whatever has been fixed.
- A failure on today's files ends only through an entry on today's files, so a revert brings it back.
- An entry that errored, or that nobody saw run, ends nothing. Nor does a renewal, which is no test.
- An entry that fails the same part takes it over, so that one fault is listed once.
- A measure of one group and model ends only when that group of that model is measured again.
- A report that lists only issues ends one by its silence only after an edit, and from the same command.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import filterfalse
from typing import Literal, NamedTuple

from msgspec.structs import replace

from zag_audit.core.english import brief_list
from zag_audit.ledger.entries import (
    NO_FILES,
    Attestation,
    CheckEntry,
    RunEntry,
    contents_of,
    measures_of,
    models_of,
)
from zag_audit.ledger.freshness import (
    CurrentDigests,
    EntryFreshness,
    History,
    Subject,
    covers,
    subject_of,
    without_host,
)
from zag_audit.ledger.importers.contents import PA11Y, Alert, Contents, ReportedMeasure, TestOutcome
from zag_audit.ledger.measures import has_failed, measure_name
from zag_audit.ledger.outcome import shows_a_failure, worst_outcomes
from zag_audit.ledger.selection import selection_of
from zag_audit.ledger.store import LedgerLine
from zag_audit.readers.governance.metrics import folded

# Runners report a broken import, fixture or hook as a test, which no later report names as passed.
_SET_UP = re.compile(
    r"::(?:\(suite\)|initializationError|classMethod|executionError|TestMain|)$|^(\S+\.\w+)::\1$"
    r'|"(?:before|after) (?:all|each)" hook|Test suite failed to run|Cleanup Failure'
)


class FailedPart(NamedTuple):
    """One thing in a ledger entry that can fail and pass again by itself, such as a test or a measure."""

    kind: Literal["whole", "test", "expected failure", "measure", "scan", "violation"]
    name: str = ""
    page: str = ""
    model: str = ""

    def __str__(self) -> str:
        if self.model:
            return f"{self.name} of {self.model}"
        return f"{self.name} on {self.page}" if self.page else self.name


_WHOLE = FailedPart("whole")
_RAN = ("passed", "flaky", "failed")


class _Attempt:
    """A ledger entry, with the tests, measures and scans that it ran, to compare with earlier failures.

    Its reports are loaded only when a failure needs them.
    """

    def __init__(
        self, record: LedgerLine, today: CurrentDigests, read: Callable[[LedgerLine], LedgerLine]
    ) -> None:
        self.record, self.on_todays_files, self._read = record, today.matches(record.entry), read
        self.changed_documents = set(today.changed_documents(record.entry).paths)

    @cached_property
    def full(self) -> LedgerLine:
        """The ledger entry, with the full contents of its test and scanner reports loaded from disk."""
        return self._read(self.record)

    @cached_property
    def tried(self) -> dict[FailedPart, bool]:
        """The failed tests of this entry's reports, and whether each measure, scan and page's rule failed."""
        tried: dict[FailedPart, bool] = {}
        for part, failed in (each for contents in contents_of(self.full.entry) for each in _parts(contents)):
            tried[part] = failed or tried.get(part, False)
        return tried

    @cached_property
    def tests(self) -> dict[str, TestOutcome]:
        """The worst outcome of each test in this ledger entry's reports, by id, without web page scans."""
        reports = self._test_reports
        return (
            reports[0] if len(reports) == 1 else worst_outcomes(t for each in reports for t in each.items())
        )

    @cached_property
    def _test_reports(self) -> list[dict[str, TestOutcome]]:
        return [contents.tests for contents in contents_of(self.full.entry) if not contents.is_page_scan]

    def failures(self) -> set[FailedPart]:
        """Return the tests, measured values and scans that failed in this ledger entry.

        Tests that are marked as known to fail are included. If the entry failed and nothing in its reports
        did, the result holds `_WHOLE`, which stands for the entry itself.
        """
        entry = self.record.entry
        if not isinstance(entry, RunEntry):
            return {_WHOLE} if entry.result == "failed" else set()
        reports = contents_of(self.full.entry) if any(c.expected_failures for c in contents_of(entry)) else []
        expected = {FailedPart("expected failure", id) for each in reports for id in each.expected_failures}
        if entry.result == "failed" and getattr(self.full.entry, "details", None):
            return {_WHOLE}  # the list of what failed was lost
        if entry.result not in ("failed", "errored") or not shows_a_failure(self.full.entry):
            return expected
        return expected | ({part for part, failed in self.tried.items() if failed} or {_WHOLE})

    def settles(self, failure: "_Attempt", parts: set[FailedPart]) -> set[FailedPart]:
        """Return which failed tests, measures or scans of an earlier ledger entry this one supersedes.

        It supersedes each by clearing it, or by failing it again.
        """
        entry, earlier = self.record.entry, failure.record.entry
        # 1. This entry must be a test that has not errored, and its inputs must be no narrower.
        is_renewal = isinstance(entry, Attestation) and entry.renewal is not None
        if entry.result == "errored" or is_renewal or not covers(entry, earlier):
            return set()
        # 2. Only an entry on today's files settles a failure on today's files. The same goes for a file
        #    that both have attached.
        if failure.on_todays_files and not self.on_todays_files:
            return set()
        attached = earlier.documents if isinstance(earlier, Attestation) else {}
        if failure.on_todays_files and self.changed_documents & (attached.keys() - failure.changed_documents):
            return set()
        # 3. A check or an attestation settles the whole, unless it is a partial check with no finding.
        if not (isinstance(entry, RunEntry) and isinstance(earlier, RunEntry)):
            return set() if isinstance(entry, CheckEntry) and entry.partial and not entry.faults else parts
        # 4. A run that nobody saw settles nothing, and nor does one whose list of tests was lost.
        if entry.witness == "unseen" or self.full.entry.result == "errored":
            return set()
        # 5. Compare the two runs: their files, their commands and the tests that they report.
        #    What a scan with an expiry saw can change while the files stay the same.
        same_files = failure.on_todays_files or entry.inputs.digest == earlier.inputs.digest
        same_files = same_files and not earlier.expires
        ours, theirs = selection_of(entry), selection_of(earlier)
        lacks_tests = any(
            failure.tests[id] == "passed" for id in filterfalse(self.tests.__contains__, failure.tests)
        )
        omitted = self.full.entry.omitted if isinstance(self.full.entry, RunEntry) else {}
        leaves_out_tests = lacks_tests and (same_files or not omitted.keys().isdisjoint(failure.tests))
        is_as_wide = not (ours.is_narrower(theirs) or leaves_out_tests)
        if earlier.pages:
            is_as_wide = {*map(without_host, earlier.pages)} <= {*map(without_host, entry.pages)}
        # Only an edit can delete a test or a page, or take from a page what a rule applies to.
        may_delete = not same_files and entry.result in ("passed", "needs-person")

        # 6. Decide each part by its kind.
        def is_settled(part: FailedPart) -> bool:
            match part.kind:
                case "whole":
                    return is_as_wide and entry.result != "not-tested"
                case "measure":
                    return self._measures_again(earlier, part)
                case "scan":
                    is_scan = any(each.kind == "scan" for each in self.tried)
                    return is_as_wide and (part in self.tried or (may_delete and is_scan))
                case "violation":
                    if self._settles_issue(failure, part, same_files, may_delete):
                        return True
                    if (outcome := self._scan_outcome(part.name)) is None:
                        return False
                    # The reports of release 0.1.0 do not list their pages.
                    is_scanned = part in self.tried or part._replace(page="") in self.tried
                    if is_scanned:
                        return outcome != "skipped" or not same_files
                    # A listed address that has no results was not deleted. It led somewhere else.
                    return may_delete and is_as_wide and "://" not in "".join(earlier.pages)
            # The part is a test or an expected failure. If this run reports it, a skip does not settle it.
            if part.name in self.tests:
                is_still_expected = part.kind == "expected failure" and part in self.failures()
                has_run = any(each.get(part.name) in _RAN for each in self._test_reports)
                return has_run or is_still_expected
            # A failure of set-up is settled once tests run again.
            if self._has_set_up(part.name) and is_as_wide:
                return True
            # Any other absent test must have been deleted. Naming other files does not make the command
            # narrower here, since the test's file may have been renamed.
            is_narrower = ours.filters_more(theirs) if entry.inputs.method > 1 else ours.is_narrower(theirs)
            return may_delete and part.name not in omitted and not is_narrower

        return set(filter(is_settled, parts))

    def _measures_again(self, earlier: RunEntry, part: FailedPart) -> bool:
        """Return whether this run held the same measure of the same model, in any version, to a threshold."""
        names = [part.model] if part.model else [alias for model in earlier.models for alias in model.aliases]
        unnamed = [
            alias for model in models_of(self.record.entry) if not model.name for alias in model.aliases
        ]
        for measure in self._held.get(part.name, ()):
            ours = list(filter(None, (measure.declared_model, measure.model))) or unnamed
            # A failure that has no model's name is of whichever model the project had.
            if not names or not set(map(folded, names)).isdisjoint(map(folded, ours)):
                return True
        return False

    @cached_property
    def _held(self) -> dict[str, list[ReportedMeasure]]:
        """This run's measures that have a threshold, by what they measure."""
        found = defaultdict(list)
        for measure in (each for each in measures_of(self.full.entry) if each.direction):
            found[measure_name(measure)].append(measure)
        return found

    def _settles_issue(
        self, failure: "_Attempt", part: FailedPart, same_files: bool, may_delete: bool
    ) -> bool:
        """Return whether this run's reports of pa11y settle a rule's earlier failure on a page.

        They do not say which rules ran, and some name no page. Only the command can vouch for those.
        """
        ours, theirs = (
            [each for each in contents_of(attempt.full.entry) if each.format == PA11Y and each.scans]
            for attempt in (self, failure)
        )
        is_repeat = bool(ours and theirs) and _command(self.record) == _command(failure.record)
        if ours and self.tried.get(part):
            return bool(part.page) or is_repeat
        is_scanned = any(part.page in map(without_host, each.pages or [""]) for each in ours)
        return is_repeat and not same_files and (is_scanned or may_delete)

    def _scan_outcome(self, rule: str) -> str | None:
        """Return a rule's outcome in this ledger entry's page scans, or None if none names it."""
        scans = (each for each in contents_of(self.full.entry) if each.is_page_scan and each.format != PA11Y)
        outcomes = (scan.tests.get(scan.test_of(rule)) for scan in scans)
        return min(filter(None, outcomes), default=None)  # "skipped" sorts after "failed" and "passed"

    def _has_set_up(self, id: str) -> bool:
        """Return whether this test run got past an earlier failure to collect or set up tests.

        `id` is the test id under which the earlier run reported that failure.
        """
        if id.startswith("::") and any(test.startswith((f"{id[2:]}.", f"{id[2:]}::")) for test in self.tests):
            return True  # pytest names the module that it could not collect
        return bool(_SET_UP.search(id)) and "passed" in self.tests.values()


def with_open_failures(
    freshness: EntryFreshness,
    history: History,
    today: CurrentDigests,
    read: Callable[[LedgerLine], LedgerLine],
) -> EntryFreshness:
    """Return the sorted ledger entries, adding back each recorded failure that no later entry has cleared.

    `read` loads an entry's reports.
    """
    current, stale, replaced = ({_position(r): r for r in records} for _, records in freshness.by_state())
    todays: dict[Subject, list[_Attempt]] = defaultdict(list)
    for record in freshness.current:
        if record.entry.inputs.globs != NO_FILES:
            todays[subject_of(record.entry)].append(_Attempt(record, today, lambda full: full))
    # 1. Take each failure with the parts that none of its descendants has settled.
    for failure, parts in _open_failures(history, today, read):
        place, entry = _position(failure.record), failure.record.entry
        # 2. A failure that is current already counts in full.
        if place in current:
            continue
        # 3. A failure on today's files becomes current again, with only its open parts.
        if failure.on_todays_files and not today.has_lapsed(entry):
            replaced.pop(place, None)
            current[place] = _narrowed(failure, parts)
            continue
        # 4. Any current entry may settle a stale failure, even if it does not descend from it. A change
        #    to an attached file alone gives no ground for that.
        for attempt in (
            () if failure.on_todays_files and failure.changed_documents else todays[subject_of(entry)]
        ):
            parts -= attempt.settles(failure, parts)
        # 5. What remains is stale and unresolved. An expected failure counts only on today's files.
        if parts := {part for part in parts if part.kind != "expected failure"}:
            is_untouched = place in stale and parts >= failure.failures()
            stale[place] = replace(
                failure.full if is_untouched else _narrowed(failure, parts), unresolved=True
            )
    return replace(
        freshness,
        current=list(current.values()),
        stale=list(stale.values()),
        replaced=list(replaced.values()),
    )


def _open_failures(
    history: History, today: CurrentDigests, read: Callable[[LedgerLine], LedgerLine]
) -> list[tuple[_Attempt, set[FailedPart]]]:
    """Return each failed ledger entry with those of its failures, such as tests, that still stand.

    A later entry ends a failure by passing it, or takes it over by failing it again. That entry counts only
    if its ledger file descends from the failure's, as one git commit descends from another.
    """
    unsettled: dict[Subject, list[tuple[int, _Attempt, set[FailedPart]]]] = defaultdict(list)
    children = Counter(parent for recording, _ in history for parent in recording.header.parents)
    lineages: dict[str, int] = {}  # for each recording, one bit for itself and for each of its ancestors
    for number, (recording, records) in enumerate(history):
        ancestors = 0
        for parent in recording.header.parents:
            children[parent] -= 1
            ancestors |= lineages.get(parent, 0) if children[parent] else lineages.pop(parent, 0)
        lineages[recording.id] = ancestors | 1 << number
        for record in records:
            attempt = _Attempt(record, today, read)
            failures = unsettled[subject_of(record.entry)]
            for bit, failure, parts in failures:
                if ancestors >> bit & 1:
                    parts -= attempt.settles(failure, parts)
            failures[:] = (each for each in (*failures, (number, attempt, attempt.failures())) if each[2])
    return [(failure, parts) for failures in unsettled.values() for _, failure, parts in failures]


def _parts(contents: Contents) -> Iterator[tuple[FailedPart, bool]]:
    """Yield each thing in a tool's report that can fail by itself, and whether it failed.

    That is a measured value, a whole scan, one accessibility rule on one web page, or a test. Tests are many,
    so only those that failed are yielded.
    """
    if contents.is_page_scan:
        rules = [id.partition("::")[2] for id in contents.tests if contents.format != PA11Y]
        yield from (
            (FailedPart("violation", r, without_host(p)), False)
            for p in contents.pages or [""]
            for r in rules
        )
    else:
        yield from ((FailedPart("test", id), True) for id, was in contents.tests.items() if was == "failed")
        if contents.scans:
            yield _scan(contents), False
    yield from ((_part_of(contents, alert), True) for alert in contents.alerts if alert.fails)
    for measure in (measure for measure in contents.measures if measure.direction):
        yield _measure(measure), has_failed(measure)


def _measure(measure: ReportedMeasure) -> FailedPart:
    return FailedPart("measure", measure_name(measure), model=measure.declared_model or measure.model or "")


def _command(record: LedgerLine) -> list[str]:
    """Return a run's folder and command with no port in any address, since a test server's port changes."""
    assert isinstance(record.entry, RunEntry)
    return [re.sub(r"(//[^/\s]+):\d+", r"\1", word) for word in (record.entry.folder, *record.entry.command)]


def _scan(contents: Contents) -> FailedPart:
    """Return the name under which a failure of a scanner's whole report is tracked: "the scan by TOOL"."""
    return FailedPart("scan", f"the scan by {', '.join(list(contents.tools)[:1]) or 'a tool'}")


def _part_of(contents: Contents, alert: Alert) -> FailedPart:
    """Return the unit under which a scanner's finding is tracked as a failure until a later scan passes.

    For a scan of web pages, that is the finding's rule on its page. Otherwise it is the whole scan.
    """
    return (
        FailedPart("violation", alert.rule, without_host(alert.path))
        if contents.is_page_scan
        else _scan(contents)
    )


def _narrowed(failure: _Attempt, parts: set[FailedPart]) -> LedgerLine:
    """Return a copy of a failed command's ledger entry with only the failures that still stand.

    A failure, such as that of one test, stands until a later entry clears it.
    """
    entry = failure.full.entry
    if not isinstance(entry, RunEntry):
        return failure.full
    reports = tuple(replace(r, contents=r.contents and _only_parts(r.contents, parts)) for r in entry.reports)
    entry = replace(entry, reports=reports, notes=(), omitted={})
    if failed := sorted(str(part) for part in parts if part.kind not in ("whole", "expected failure")):
        entry = replace(
            entry, result="failed", why=(f"No run has passed {brief_list(failed)} since it failed.",)
        )
    elif _WHOLE in parts:
        entry = replace(
            entry, result="failed", why=(*entry.why, "No run with as wide a command has passed since.")
        )
    else:
        entry = replace(entry, result="passed", why=(), exit_status=0)
    return replace(failure.full, entry=entry)


def _only_parts(contents: Contents, parts: set[FailedPart]) -> Contents:
    """Return a tool's report cut down to the tests, alerts and measures that belong to the given failures."""
    alerts = tuple(alert for alert in contents.alerts if alert.fails and _part_of(contents, alert) in parts)
    ids = {part.name for part in parts if part.kind in ("test", "expected failure")}
    ids.update(contents.test_of(alert.rule) for alert in alerts if contents.is_page_scan)
    return replace(
        contents,
        tests={id: outcome for id, outcome in contents.tests.items() if id in ids},
        expected_failures=tuple(id for id in contents.expected_failures if id in ids),
        alerts=alerts,
        measures=tuple(each for each in contents.measures if _measure(each) in parts),
    )


def _position(record: LedgerLine) -> tuple[str, int]:
    """Return where an entry lies in the ledger: the id of its file, and its line number."""
    return record.recording.id, record.line
