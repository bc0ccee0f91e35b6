"""Checks that a pack holds all that bears on what it shows: its ledger's lines, and the attached files.

Invariants:
- A whole pack withholds from its ledger only the attached files, which lie beside the ledger.
- A pack for one reader withholds no entry or retirement of a name that it shows or that its claims ask for,
  and no scan of pages if a scan could fail one of its claims.
- Each entry has its list of tests and findings, and each attached file is present, unless the ledger
  acknowledges a loss.
"""

from collections.abc import Iterator, Sequence

from zag_audit.core.english import counted
from zag_audit.ledger.entries import Attestation
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.store import Ledger
from zag_audit.ledger.tags import FILE, SCAN, SCAN_PREFIX, TESTS, name_tag, without_marks
from zag_audit.ledger.views import attachment_link
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.pack.manifest import Manifest


def withholding_flaws(ledger: Ledger, specs: Sequence[EvidenceSpec], is_whole: bool) -> dict[str, str]:
    """Return, by id, each recording of a pack that lacks something which the pack must hold, and why."""
    history, complete = ledger.history(), ledger.lists.complete()
    names = {name for spec in specs for name in spec.evidence_names}
    names.update(record.entry.name for _, records in history for record in records)
    needed = {name_tag(name): name for name in names}
    needs_scans = any(spec.reads_scans for spec in specs)
    flaws = {}
    for recording, records in history:
        # 1. Nothing that is withheld bears on a claim.
        for tag in (tag for tag in recording.withheld if tag != FILE):
            if is_whole:
                flaws[recording.id] = "It withholds a line, but the pack does not say that it withholds any."
            elif name := needed.get(without_marks(tag)):
                flaws[recording.id] = f"It withholds evidence of {name}, which the pack shows."
            elif needs_scans and SCAN in tag:
                flaws[recording.id] = "It withholds a scan of pages, which could fail a criterion."
        # 2. Each entry has its details.
        for entry in (r.entry for r in records if not ledger.gaps):
            if not isinstance(entry, Attestation) and entry.details and entry.details not in complete:
                flaws[recording.id] = f"The pack lacks the tests or findings of its entry for {entry.name}."
        # 3. A copy stands only for a recording of format 1. Its children say which those are.
        if is_whole and recording.header.copy_of:
            flaws[recording.id] = "It is a copy, but the pack does not say that it withholds anything."
        for id in set(recording.header.parents) - set(recording.header.older):
            parent, header = ledger.recordings.get(id), recording.header
            if parent and parent.header.copy_of and header.version > 1 and not header.copy_of:
                flaws[id] = "It is a copy of a recording that the pack could have held itself."
    return flaws


def withholding_limits(ledger: Ledger, specs: Sequence[EvidenceSpec]) -> Iterator[str]:
    """Yield a sentence on each thing that a pack for one reader cannot prove of what it withholds."""
    recordings = ledger.recordings.values()
    if copies := sum(bool(each.header.copy_of) for each in recordings):
        yield (
            f"It holds copies of {counted(copies, 'recording')} of format 1, which cannot be cut. "
            "Only the pack's signature vouches for those."
        )
    globs = (glob for spec in specs for each in (spec, *spec.needs) for glob in each.tests)
    by_name = any(not glob.startswith(SCAN_PREFIX) for glob in globs)
    if by_name and any(TESTS in tag for each in recordings for tag in each.withheld):
        yield (
            "Some claims name tests, and it withholds other runs of tests. "
            "Only the pack's signature vouches that those hold no test of such a name."
        )


def attachment_flaws(dossier: Dossier, manifest: Manifest, ledger: Ledger) -> Iterator[str]:
    """Yield a sentence for each attached file of a shown attestation that is not the one in the ledger.

    Also yield one for each file of Annex IV that is not the one listed.
    """
    entries = {(each.id, r.line): r.entry for each, records in ledger.history() for r in records}
    cited = (view for claim in dossier.statement.requirements for view in claim.evidence)
    for view in (*dossier.entries, *dossier.statement.other_evidence, *cited):
        entry = entries.get((view.recording or "", view.line))
        stored = entry.attachments if isinstance(entry, Attestation) else ()
        if [(a.name, a.sha256) for a in stored] != [(a.name, a.sha256) for a in view.attachments]:
            yield f"The files that it shows for {view.name} are not those in the ledger."
            continue
        for attachment, shown in zip(stored, view.attachments, strict=True):
            link = attachment_link(attachment)
            is_held = shown.link == link and manifest.files.get(link) == attachment.sha256
            if not (is_held or (shown.link is None and ledger.gaps)):
                yield f"The pack does not hold {attachment.name} as it was attached to {view.name}."
    for file in (each for part in dossier.annex_iv for each in part.enclosures if each.link):
        if manifest.files.get(file.link or "") != file.sha256:
            yield f"The pack does not hold {file.name} as Annex IV lists it."
