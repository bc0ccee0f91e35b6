"""Derives the status of a requirement from the ledger's entries, as a pure function.

A requirement has sources of evidence: rules, runs, named tests, scans of pages and a person's attestation.
It may also need other requirements, which together are one more source.

Invariants:
- A requirement passes only if it has a source, and each source that counts has passed on today's files.
- The worst source decides. No pass, not even a person's, overrules a failure.
- Beside an attestation, a rule does not count if it ran in full on today's files and met nothing to examine.
- An open failure keeps its source from passing, even after the files have changed.
- "Not applicable" does not hold if any entry of a source is a failure that is current, or stale and open.
- Where signers are required, a recorded pass or a retirement needs a signature. A failure needs none.
- Waivers and baselines play no part: they can open the gate, but change no status.
"""

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.core.english import brief_list
from zag_audit.core.findings import Result
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness
from zag_audit.ledger.named_tests import INAPPLICABLE, tests_source
from zag_audit.ledger.outcome import worst
from zag_audit.ledger.scan_status import scan_source
from zag_audit.ledger.sources import (
    EvidenceItem,
    EvidenceSource,
    check_source,
    is_idle,
    person_source,
    run_source,
    with_retirements,
)
from zag_audit.readers.governance.metrics import MetricRegistry


class Claim(Struct, frozen=True):
    """The status of one requirement, with the sources of evidence that gave it."""

    spec: EvidenceSpec
    status: Result
    sources: list[EvidenceSource]
    idle_rules: tuple[str, ...] = ()
    """The rules that had nothing to examine, and without which a person's attestation stands."""
    needed: tuple["Claim", ...] = ()
    """The other requirements that this one needs, and that apply."""

    @property
    def items(self) -> list[EvidenceItem]:
        """Every ledger entry behind the status, with those of the needed requirements."""
        own = (item for source in self.sources for item in source.items)
        return [*own, *(item for claim in self.needed for item in claim.items)]


def status(spec: EvidenceSpec, freshness: EntryFreshness, metrics: MetricRegistry) -> Claim:
    """Return the status of one requirement, with the evidence behind it."""
    # 1. Each source takes the worst of its current entries. An open failure makes it at best stale.
    sources = [
        *(check_source(spec, rule, freshness) for rule in spec.checks),
        *(run_source(spec, name, freshness, metrics) for name in spec.runs),
        *(tests_source(spec, glob, freshness) for glob in spec.tests),
        *scan_source(spec, freshness),
        *person_source(spec, freshness),
    ]
    # 2. A rule of axe that found nothing to apply to is dropped, unless no other source is left.
    sources = [source for source in sources if source.why != (INAPPLICABLE.why,)] or sources
    # 3. So is a rule that had nothing to examine, if a person has answered the requirement's question.
    is_attested = spec.questions and any(source.kind == "person" and source.items for source in sources)
    idle = tuple(source.name for source in sources if is_attested and is_idle(spec, source))
    sources = [source for source in sources if source.kind != "check" or source.name not in idle]
    # 4. Where a pass needs a signature, so does the retirement of evidence.
    sources = [with_retirements(spec, source, freshness) for source in sources]
    # 5. The other requirements that it needs are one more source, as far as they apply.
    others = (status(each, freshness, metrics) for each in spec.needs)
    if needed := tuple(claim for claim in others if claim.status != "not-applicable"):
        sources.append(_requirements_source(spec, needed))
    # 6. The worst source decides. To say that a requirement does not apply cannot hide a failure.
    claim = Claim(spec, worst(source.status for source in sources), sources, idle, needed)
    has_failed = any(s.status == "failed" for s in sources) or any(i.is_open_failure for i in claim.items)
    return replace(claim, status="not-applicable") if spec.not_applicable and not has_failed else claim


def _requirements_source(spec: EvidenceSpec, needed: tuple[Claim, ...]) -> EvidenceSource:
    """Return the requirements that another needs as one source of its evidence, with their worst status."""
    result = worst(claim.status for claim in needed)
    standard = f"{spec.id.partition('/')[0]}/"
    unmet = [claim for claim in needed if claim.status != "passed"]
    failed = [claim for claim in unmet if claim.status == "failed"]
    # A clause that takes in a criterion goes by that criterion, whose row in a report has the reason.
    specs = sorted((claim.spec for claim in failed or unmet), key=lambda each: not each.criterion)
    names = (f"WCAG {each.criterion}" if each.criterion else each.id.removeprefix(standard) for each in specs)
    ids = brief_list(list(dict.fromkeys(names)), 10 if failed else 3)
    why = f"It depends on other requirements. {'Failed' if failed else 'Not yet shown to be met'}: {ids}."
    return EvidenceSource("requirements", spec.needs_name, result, (why,) if unmet else (), [])
