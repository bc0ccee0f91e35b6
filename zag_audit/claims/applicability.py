"""Compares what scans saw on the pages with the criteria that apply only to some content.

Nothing here changes a status. Only the config can say that a requirement does not apply.

Invariants:
- A proposal needs a current scan, with no error, of every page that the config lists.
- Content that any scan on record saw, even a stale one, rules out a proposal. So does a part that it
  could not see into.
"""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from zag_audit.core.english import counted
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location
from zag_audit.gate.report import Notice
from zag_audit.ledger.entries import Holding, RunEntry, contents_of
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness
from zag_audit.ledger.scan_status import scanned_targets
from zag_audit.ledger.store import LedgerLine
from zag_audit.readers.accessibility.holdings import CONDITIONS, KINDS, OPAQUE, UNKNOWN

PROPOSAL = "Not Applicable: "
"""How a proposal starts in a worksheet. Its reason follows."""

Holdings = Mapping[str, Holding]


def reason_not_to_apply(spec: EvidenceSpec, freshness: EntryFreshness, targets: tuple[str, ...]) -> str:
    """Return why a criterion may not apply, or "" if the scans give no good ground for that.

    `targets` are the pages that the config lists.
    """
    condition, scans = CONDITIONS.get(spec.criterion or ""), _scans(freshness.current)
    left = {target for target in targets if not target.startswith("!")}
    if not (condition and left and all(scan.result not in ("errored", "not-tested") for scan in scans)):
        return ""
    left.difference_update(*(scanned_targets(replace(spec, pages=targets), scan) for scan in scans))
    seen = {kind for scan in scans for kind in scan.holdings or ()}
    seen.update(kind for scan in _scans(freshness.stale) for kind in scan.holdings or () if kind != UNKNOWN)
    if left or not seen.isdisjoint(condition.possible | OPAQUE) or not seen <= KINDS.keys():
        return ""
    pages = {page for scan in scans for contents in contents_of(scan) for page in contents.pages}
    return f"A scan of {counted(len(pages), 'page')} found no {condition.words}."


def current_holdings(freshness: EntryFreshness) -> list[Holdings]:
    """Return what each current scan saw on its pages."""
    return [scan.holdings for scan in _scans(freshness.current) if scan.holdings]


def contradiction(spec: EvidenceSpec, scans: Iterable[Holdings]) -> str:
    """Return what a scan saw, as in "video on a.html", against a criterion that the config rules out."""
    condition = CONDITIONS.get(spec.criterion or "") if spec.not_applicable else None
    for holdings in scans:
        for kind in sorted(condition.likely.intersection(holdings)) if condition else ():
            held = holdings[kind]
            others = f" and {counted(held.count - 1, 'other page')}" if held.count > 1 else ""
            return f"{KINDS[kind]} on {held.page}{others}"
    return ""


def contradiction_notices(specs: Iterable[EvidenceSpec], scans: list[Holdings]) -> Iterator[Notice]:
    """Yield a notice for each criterion that the config rules out, although a scan saw content for it."""
    for spec in specs:
        if seen := contradiction(spec, scans):
            message = f"The config says that {spec.id} does not apply, but the scan saw {seen}."
            hint = 'If it does apply, remove its "not-applicable", and have a person evaluate it.'
            yield Notice("may-apply", Location(CONFIG_FILE), message, hint)


def _scans(records: Iterable[LedgerLine]) -> list[RunEntry]:
    entries = (record.entry for record in records)
    return [entry for entry in entries if isinstance(entry, RunEntry) and entry.holdings is not None]
