"""The sources of a requirement's evidence, and the status of a rule, a run or an attestation as one.

`status.py` lists the invariants, and combines the sources.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.core.english import brief_list, listed
from zag_audit.core.findings import Result
from zag_audit.ledger import outcome
from zag_audit.ledger.entries import Attestation, CheckEntry, Evidence, RunEntry, label
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness, State
from zag_audit.ledger.measure_status import todays_reasons
from zag_audit.ledger.outcome import Reason, conclude, stored_reasons
from zag_audit.ledger.store import LedgerLine
from zag_audit.readers.governance.metrics import MetricRegistry

Kind = Literal["check", "run", "tests", "scan", "person", "requirements"]
"""The kinds of source that a requirement's evidence can have."""

Evaluation = tuple[Iterable[Reason], Iterable[str]]
"""The reasons why a ledger entry does not pass, and notes for the reader."""


class EvidenceItem(Struct, frozen=True):
    """One ledger entry, with its result for one need of a requirement, such as a rule or some named tests."""

    record: LedgerLine
    state: State
    result: Result
    why: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_open_failure(self) -> bool:
        """Whether this ledger entry fails on today's files, or failed earlier with no pass since."""
        return self.record.unresolved or (self.state == "current" and self.result == "failed")


class EvidenceSource(Struct, frozen=True):
    """One source of a requirement's evidence, with its status and the entries behind it."""

    kind: Kind
    name: str
    status: Result
    why: tuple[str, ...]
    items: list[EvidenceItem]


def evaluate_entry(entry: Evidence, metrics: MetricRegistry) -> Evaluation:
    """Return the reasons why a whole ledger entry does not pass, and the entry's notes for the reader.

    Measures are also compared with today's thresholds, so a stricter threshold applies at once.
    """
    if isinstance(entry, Attestation):
        where = "a part of the product fails it" if entry.extent else "it fails"
        reasons = [Reason("failed", f"{entry.by} found that {where}.")] if entry.result == "failed" else []
        return reasons, [entry.note]
    reasons = stored_reasons(entry)
    if isinstance(entry, CheckEntry):
        return reasons, entry.notes
    return [*reasons, *todays_reasons(entry, metrics)], outcome.notes_of(entry)


def check_source(spec: EvidenceSpec, rule: str, freshness: EntryFreshness) -> EvidenceSource:
    """Return the evidence that one rule's recorded results give a requirement.

    If the requirement names an aspect, which is one kind of the rule's findings, only that aspect counts.
    """

    def read(entry: Evidence) -> Evaluation:
        assert isinstance(entry, CheckEntry)
        reasons, notes = stored_reasons(entry), entry.notes
        if spec.aspect and entry.aspects is not None and entry.result != "errored":
            result = entry.aspects.get(spec.aspect)
            if result is None:
                reasons, notes = (
                    [Reason("not-tested", f'It met nothing of the kind "{spec.aspect}".')],
                    (),
                )
            elif result == "passed":  # the other notes are about findings of another kind
                reasons, notes = [], notes[:1]
            else:
                # The first reason counts the findings. Unless this kind has failed, they are of another.
                stored = entry.why[1:] if entry.faults and result != "failed" else entry.why
                reasons = [Reason(result, why) for why in stored or [f"Its result is {result}."]]
        return [Reason(result, f"{rule}: {why}") for result, why in reasons], notes

    own = freshness.where(lambda entry: isinstance(entry, CheckEntry) and entry.name == rule)
    why_absent = f"No result of {rule} is on record."
    if rule.startswith("agent/"):
        why_absent += " It needs an agent's log."
    return combined_source("check", rule, evaluated_items(spec, own, read), why_absent)


def is_idle(spec: EvidenceSpec, source: EvidenceSource) -> bool:
    """Return whether a source is a rule that ran in full on today's files, and met nothing to examine."""

    def met_nothing(record: LedgerLine) -> bool:
        entry = record.entry
        if not (isinstance(entry, CheckEntry) and entry.complete) or _lacks_a_signature(spec, record):
            return False
        return not entry.examined or bool(spec.aspect and spec.aspect not in (entry.aspects or ()))

    current = [item for item in source.items if item.state == "current"]
    untested = [item.record for item in current if item.result != "passed"]
    return source.status == "not-tested" and bool(current) and all(map(met_nothing, untested))


def run_source(
    spec: EvidenceSpec, name: str, freshness: EntryFreshness, metrics: MetricRegistry
) -> EvidenceSource:
    """Return the evidence that the recorded runs of one name, such as "tests", give a requirement.

    A name with no variant takes in every variant.
    """
    own = freshness.where(lambda entry: isinstance(entry, RunEntry) and name in (entry.name, label(entry)))
    items = evaluated_items(spec, own, partial(evaluate_entry, metrics=metrics))
    return combined_source("run", name, items, f"No run of {name} is on record.")


def person_source(spec: EvidenceSpec, freshness: EntryFreshness) -> Iterator[EvidenceSource]:
    """Yield the attestations on a requirement as evidence, if it asks a question or a person failed it."""

    def read(entry: Evidence) -> Evaluation:
        assert isinstance(entry, Attestation)
        reasons, notes = evaluate_entry(entry, MetricRegistry())
        if unanswered := [f'"{asked}"' for asked in spec.questions if asked not in entry.questions]:
            reasons = [*reasons, Reason("stale", f"It was made before anyone asked {listed(unanswered)}")]
        return reasons, notes

    own = freshness.where(lambda entry: isinstance(entry, Attestation) and entry.name == spec.attested_as)
    items = evaluated_items(spec, own, read)
    asked = " ".join(spec.questions)
    source = combined_source("person", asked, items, f"Nobody has answered: {asked}", "needs-person")
    # A person can fail any requirement, but can pass only one that asks a question.
    if spec.questions or source.status == "failed" or any(item.record.unresolved for item in items):
        yield source


def evaluated_items(
    spec: EvidenceSpec, own: EntryFreshness, read: Callable[[Evidence], Evaluation]
) -> list[EvidenceItem]:
    """Evaluate ledger entries as evidence for one requirement, and return each with its result.

    `read` gives the reasons why an entry does not pass. A pass that lacks a required signature becomes
    "needs-person".
    """
    items = []
    for state, records in own.by_state():
        for record in records:
            reasons, notes = read(record.entry)
            result, why = conclude(reasons)
            if result == "passed" and (unsigned := _lacks_a_signature(spec, record)):
                result, why = conclude([unsigned])
            items.append(EvidenceItem(record, state, result, why, tuple(notes)))
    return items


def _lacks_a_signature(spec: EvidenceSpec, record: LedgerLine) -> Reason | None:
    # A result with no recording is the gate's own, from this very run.
    if spec.signers is None or not record.recording.id or spec.signers.keys() & record.recording.signers:
        return None
    return Reason("needs-person", f"It needs the signature of {_signers(spec)}.")


def with_retirements(spec: EvidenceSpec, source: EvidenceSource, freshness: EntryFreshness) -> EvidenceSource:
    """Turn passed evidence into "needs-person" if some of it was retired without a required signature.

    To retire evidence is to record that the earlier entries of a name and variant no longer count.
    """
    if spec.signers is None:
        return source
    names = {spec.attested_as, *(item.record.entry.name for item in source.items)}
    own = sorted(
        (r for r in freshness.retirements if r.entry.name in names), key=lambda r: r.recording.header.at
    )
    is_signed = {label(each.entry): bool(spec.signers.keys() & each.recording.signers) for each in own}
    if source.status != "passed" or all(is_signed.values()):
        return source
    unsigned = brief_list([name for name, signed in is_signed.items() if not signed])
    why = f"The retirement of {unsigned} needs the signature of {_signers(spec)}."
    return replace(source, status="needs-person", why=(why,))


def _signers(spec: EvidenceSpec) -> str:
    return listed(list((spec.signers or {}).values()), "or")


def combined_source(
    kind: Kind, name: str, items: list[EvidenceItem], why_absent: str, absent: Result = "not-tested"
) -> EvidenceSource:
    """Combine ledger entries into one source of a requirement's evidence, such as a rule or a run.

    It takes the worst status of the current entries and of the failures that no pass has cleared.
    """
    current = [item for item in items if item.state == "current"]
    reasons = [
        *(Reason(item.result, why) for item in current for why in item.why),
        *open_failure_reasons(items),
    ]
    if not current:
        if not (labels := sorted({label(item.record.entry) for item in items if item.state == "stale"})):
            return EvidenceSource(kind, name, absent, (why_absent,), items)
        reasons.append(Reason("stale", f"The evidence of {brief_list(labels)} is out of date."))
    return EvidenceSource(kind, name, *conclude(reasons), items)


def open_failure_reasons(items: list[EvidenceItem]) -> Iterator[Reason]:
    """Yield a "stale" reason if any of these ledger entries is an old failure that no pass has cleared."""
    if labels := sorted({label(item.record.entry) for item in items if item.record.unresolved}):
        yield Reason("stale", f"Failed when last tested, with no pass since: {brief_list(labels)}.")
