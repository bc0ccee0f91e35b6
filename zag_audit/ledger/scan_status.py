"""The status of recorded scans of pages, as one source of evidence for a WCAG criterion."""

from collections.abc import Iterator

from msgspec.structs import replace

from zag_audit.core.english import brief_list, counted
from zag_audit.ledger.entries import Evidence, RunEntry, contents_of, pages_of
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness
from zag_audit.ledger.importers.contents import PA11Y, Alert
from zag_audit.ledger.outcome import Reason, stored_reasons
from zag_audit.ledger.sources import Evaluation, EvidenceSource, combined_source, evaluated_items

MISSING_FILES = "The page did not get"
"""The start of a page's error about style sheets or scripts, which a recorded scan keeps as a reason."""


def advice_before_renewal(entry: Evidence) -> str:
    """Return what to do first about a scan that would only error again for lack of files, or else ""."""
    if not (
        isinstance(entry, RunEntry) and entry.pages and any(MISSING_FILES in reason for reason in entry.why)
    ):
        return ""
    key = '"accessibility.allow-missing" in the config'
    return f"First make those files load. If one does not affect the page, list it under {key}. "


def violations(entry: Evidence, criterion: str | None = None) -> list[Alert]:
    """Return the violations that a recorded run's page scans found of this WCAG criterion, or of any."""
    alerts = (alert for contents in contents_of(entry) for alert in contents.alerts if alert.fails)
    return [alert for alert in alerts if (criterion in alert.criteria if criterion else alert.criteria)]


def left_to_a_person(entry: Evidence, criterion: str | None) -> list[Alert]:
    """Return the alerts of a recorded run's page scans on what they could not decide of a WCAG criterion."""
    alerts = (alert for contents in contents_of(entry) for alert in contents.alerts if alert.undecided)
    return [alert for alert in alerts if criterion in alert.criteria]


def scan_source(spec: EvidenceSpec, freshness: EntryFreshness) -> Iterator[EvidenceSource]:
    """Yield the recorded scans that bear on a requirement's WCAG criterion, as one source of evidence.

    Any scan can fail the criterion. Where the config lists pages, each also needs a current scan of ours.
    A clean scan passes nothing alone.
    """

    def is_asked_for(entry: Evidence) -> bool:
        return (
            isinstance(entry, RunEntry)
            and spec.criterion in entry.criteria
            and bool(scanned_targets(spec, entry))
        )

    def read(entry: Evidence) -> Evaluation:
        found = violations(entry, spec.criterion)
        rules, pages = (
            sorted({getattr(alert, key) or "a page" for alert in found}) for key in ("rule", "path")
        )
        is_pa11y = any(contents.format == PA11Y for contents in contents_of(entry))
        who = "The scan" if pages_of(entry) else PA11Y if is_pa11y else "axe-core"
        reasons = [Reason("failed", f"{who} found {brief_list(rules)} on {brief_list(pages)}.")] * bool(found)
        if not is_asked_for(entry):
            return reasons, ()
        assert isinstance(entry, RunEntry)
        if entry.result in ("errored", "not-tested") and not found:
            reasons += stored_reasons(entry)
        if not spec.questions:
            reasons.append(Reason("needs-person", "A scan passes no criterion alone."))
        tested = max((len(contents.pages) for contents in contents_of(entry)), default=0)
        left = sum(alert.undecided for alert in left_to_a_person(entry, spec.criterion))
        note = f", and left {counted(left, 'element')} for a person to evaluate" if left else ""
        return reasons, [f"It tested {counted(tested, 'page')}{note}."]

    if not spec.criterion:
        return
    # 1. Take the scans that the config asks for, and any other that fails the criterion or left it failed.
    own = freshness.where(lambda entry: is_asked_for(entry) or bool(violations(entry, spec.criterion)))
    stale = [
        replace(r, unresolved=r.unresolved and bool(violations(r.entry, spec.criterion))) for r in own.stale
    ]
    # 2. Find the listed pages that no current scan has tested. A stale scan shows only if it tested those.
    left = {page for page in spec.pages if not page.startswith("!")}
    left.difference_update(*(scanned_targets(spec, r.entry) for r in own.current if is_asked_for(r.entry)))
    stale = [record for record in stale if record.unresolved or left & scanned_targets(spec, record.entry)]
    items = evaluated_items(spec, EntryFreshness(own.current, stale), read)
    if not (items or left):
        return
    # 3. Such pages keep the source from passing.
    absent = f"No current scan of {brief_list(sorted(left))} is on record." if left else ""
    source = combined_source("scan", "pages" if spec.pages else "axe", items, absent)
    if left and source.status in ("passed", "needs-person"):
        source = replace(source, status="stale" if stale else "not-tested", why=(absent,))
    yield source


def scanned_targets(spec: EvidenceSpec, entry: Evidence) -> set[str]:
    """Return those of a criterion's listed pages that a scan was given. One that left out more has none."""
    given, listed_pages = set(pages_of(entry)), set(spec.pages)
    return set() if any(page.startswith("!") for page in given - listed_pages) else given & listed_pages
