"""Decides the conformance level of one criterion or clause, and writes its remarks for a buyer.

The conformance report, the OpenACR export and the EU statement all take their rows from `row_of`.

Invariants:
- Only the status "passed" gives Supports. A stale, errored or unanswered requirement is Not Evaluated.
- The status "failed" gives Partially Supports or Does Not Support, whatever is waived.
- Partially Supports needs a person's word on the rest of the product, since no program can pass that.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from zag_audit.core.english import brief_list, counted
from zag_audit.core.notation import format_day
from zag_audit.ledger.views import EntryView, RequirementView
from zag_audit.publish.conformance.pages import page_names
from zag_audit.publish.dossier.conformance import ConformanceFacts, Scan, Violation
from zag_audit.publish.wording import page_fault, reworded
from zag_audit.readers.standards.registry import WCAG

Level = Literal["supports", "partially-supports", "does-not-support", "not-applicable", "not-evaluated"]
LEVELS: dict[Level, str] = {
    "supports": "Supports",
    "partially-supports": "Partially Supports",
    "does-not-support": "Does Not Support",
    "not-applicable": "Not Applicable",
    "not-evaluated": "Not Evaluated",
}
TERMS: dict[Level, str] = {
    "supports": "Every test of the criterion passed on this version, and no failure is known.",
    "partially-supports": "A part of the product fails the criterion. A person has evaluated the rest.",
    "does-not-support": "The product fails the criterion, and nothing shows that only a smaller part does.",
    "not-applicable": "The product has nothing that the criterion is about. The supplier gives the reason.",
    "not-evaluated": "There is no current result. A finished report allows this only at WCAG level AAA.",
}
_MOST_RULES, _MOST_PAGES = 3, 2


class Row(Struct, frozen=True, kw_only=True):
    """One criterion or clause in a conformance report."""

    number: str
    title: str
    level: Level
    remarks: list[str]
    """The paragraphs that explain the level. They start with `problems`."""
    problems: list[str] = []
    """What fails now, or failed when it was last tested."""
    requirement: RequirementView | None = None

    @property
    def has_failed(self) -> bool:
        return self.level in ("partially-supports", "does-not-support")


def row_of(number: str, requirement: RequirementView | None, facts: ConformanceFacts) -> Row:
    """Return the row of a requirement, or that of a criterion which the project does not know."""
    if requirement is None:
        return Row(number=number, title="", level="not-evaluated", remarks=["It is not claimed."])
    evidence = _Evidence(requirement, facts)
    level, problems = evidence.level(), list(dict.fromkeys(evidence.problems()))
    remarks = [*problems, *dict.fromkeys(evidence.other_remarks(level))]
    return Row(
        number=number,
        title=requirement.title or requirement.statement,
        level=level,
        remarks=[line.strip() for remark in remarks for line in remark.splitlines() if line.strip()],
        problems=problems,
        requirement=requirement,
    )


class _Evidence:
    """The entries behind one requirement, sorted by what they say."""

    def __init__(self, requirement: RequirementView, facts: ConformanceFacts) -> None:
        self._requirement, self._facts = requirement, facts
        self._needed = [source for source in requirement.sources if source.kind == "requirements"]
        standard, _, number = (requirement.same_as or requirement.id).partition("/")
        self._criterion = number if standard == WCAG else None
        failures = [each for each in requirement.evidence if each.status == "failed" or each.unresolved]
        self._failed_scans = [
            scan
            for scan in facts.page_scans
            if self._violations(scan) and any(_is_entry(scan, entry) for entry in failures)
        ]
        self._other_failures = [
            entry for entry in failures if not any(_is_entry(scan, entry) for scan in self._failed_scans)
        ]
        self._answers = [each for each in requirement.evidence if each.by and each.state == "current"]

    def level(self) -> Level:
        match self._requirement.status:
            case "passed":
                return "supports"
            case "not-applicable":
                return "not-applicable"
            case "failed":
                return "partially-supports" if self._fails_in_part() else "does-not-support"
        return "not-evaluated"

    def _fails_in_part(self) -> bool:
        # 1. A rule, a test or a needed clause does not say how much fails, so it counts for the whole.
        #    Only a person's partial failure of this very clause says how much a needed one takes from it.
        is_judged = any(entry.extent for entry in self._answers)
        if not is_judged and any(source.status == "failed" for source in self._needed):
            return False
        if not all(entry.extent for entry in self._other_failures):
            return False
        # 2. A person must have evaluated the criterion on today's files.
        if not any(entry.extent or entry.result == "passed" for entry in self._answers):
            return False
        # 3. Finished scans may fail it on at most half of their pages. One with no address may be any page.
        failed = {
            page for scan in self._failed_scans for each in self._violations(scan) for page in each.pages
        }
        scanned = {page for scan in self._failed_scans for page in scan.pages}
        is_whole = all(scan.is_finished for scan in self._failed_scans)
        return is_whole and "" not in failed and 2 * len(failed) <= len(scanned)

    def _violations(self, scan: Scan) -> list[Violation]:
        return [each for each in scan.violations if self._criterion in each.criteria]

    def problems(self) -> Iterator[str]:
        for entry in sorted(self._other_failures, key=lambda entry: not entry.by):
            found = entry.notes if entry.by else self._reasons(entry)
            when = f"It failed when last tested, on {format_day(entry.at)}." if entry.unresolved else ""
            yield " ".join(filter(None, (when, *found)))
        for scan in self._failed_scans:
            yield scan_summary(scan, self._violations(scan), self._facts.site_folder)
        yield from (why for source in self._needed if source.status == "failed" for why in source.why)

    def _reasons(self, entry: EntryView) -> list[str]:
        """Return why a rule or a run failed. A rule's id and the source files mean nothing to an outsider."""
        if entry.type != "check":
            return list(map(reworded, entry.why))
        count = re.search(r": It has ([\d,]+) finding(s?)", " ".join(entry.why))
        found = f"{count[1]} fault{count[2]}" if count else "faults"
        summary = self._facts.rule_summaries.get(entry.name, "")
        return [f"An automated check of the product's files found {found}.", summary]

    def other_remarks(self, level: Level) -> Iterator[str]:
        requirement = self._requirement
        if level == "not-applicable":
            yield requirement.not_applicable or ""
            return
        for entry in (each for each in self._answers if each.result == "passed"):
            note = entry.renewal.note if entry.renewal else " ".join(entry.notes)
            yield note if level == "supports" else f"A person's test passed: {note}"
            if last := entry.renewal:
                yield (
                    f"Renewed on {format_day(entry.at)} without a full test. The last full test was on "
                    f"{last.tested}. {entry.by} noted: {' '.join(entry.notes)}"
                )
        if level == "supports" and not self._answers:
            yield "Its automated tests passed."
        elif level == "not-evaluated":
            yield from self._what_is_lacking()
        elif level == "does-not-support" and not self._answers and requirement.open_question:
            yield "No person has yet judged how much of the product is affected."
        for waiver in requirement.waivers:
            put_off = f"The supplier has put this off until {waiver.expires}, which changes no result"
            yield f"{put_off}: {waiver.reason}"

    def _what_is_lacking(self) -> Iterator[str]:
        unmet = [source for source in self._requirement.sources if source.status != "passed"]
        yield from (why for source in self._needed for why in source.why)
        automated = {source.status for source in unmet if source.kind not in ("person", "requirements")}
        if "stale" in automated and not self._failed_scans:
            yield "An automated test that it needs is out of date."
        if not (person := next((source for source in unmet if source.kind == "person"), None)):
            if automated - {"stale"} or not unmet:
                yield "An automated test that it needs has no result." if unmet else "Nothing tests it yet."
        elif self._answers:  # the answer lacks a signature, or is to an older question
            yield from map(reworded, person.why)
        elif stale := [entry for entry in person.evidence if entry.state == "stale"]:
            last = max(stale, key=lambda entry: entry.at)
            day = last.renewal.tested if last.renewal else format_day(last.at)
            yield (
                "That result is out of date."
                if last.unresolved
                else f"It passed on {day}, but that result is out of date."
            )
        else:
            yield "No person has evaluated this yet."


def _is_entry(scan: Scan, entry: EntryView) -> bool:
    return (scan.recording, scan.line) == (entry.recording, entry.line)


def scan_summary(scan: Scan, violations: Sequence[Violation], site: str) -> str:
    """Describe some of a scan's violations by page, rule and count, with no selector. The widest is first."""
    pages = list(dict.fromkeys(page for each in violations for page in each.pages if page))
    names = page_names([*scan.pages, *pages], site)
    where = ""
    if pages:
        share = f"{len(pages):,} of {counted(len(names), 'page')}"
        where = f" on {share} ({brief_list([names[page] for page in pages], _MOST_PAGES)})"
    ranked = sorted(violations, key=lambda each: (-len(each.pages), -each.count, each.rule))
    sentences = list(map(_in_words, ranked[:_MOST_RULES]))
    if more := ranked[_MOST_RULES:]:
        sentences.append(f"Also broken: {brief_list([each.rule for each in more])}.")
    opening = f"An out-of-date scan, of {scan.tested}," if scan.is_stale else "An automated scan"
    return f"{opening} found failures{where}. {' '.join(sentences)}"


def _in_words(violation: Violation) -> str:
    count = f", {counted(violation.count, 'element')}" if violation.count else ""
    return f"{page_fault(violation.rule, violation.message)} ({violation.rule}{count})."
