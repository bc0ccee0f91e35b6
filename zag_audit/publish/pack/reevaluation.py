"""Derives each status of a pack again from its ledger and basis.json, and compares report.json with that.

The logic that derives a status has numbered editions, and a pack says which one wrote it.

Invariants:
- Statuses come from the same functions as in a repository. Only the pack's files are read.
- In a pack of the current edition, each requirement's status must equal the derived one.
- For a pack of an older edition, an old failure that no later entry has cleared is not carried forward. Such
  a pack may show a worse status than the derived one, never a better one. A status that only the current
  edition lowers is reported as a correction, and does not fail the pack.
- The pack also fails if its report omits a requirement in basis.json, a run, an attestation, or the ledger's
  record of lost or retired evidence.
"""

from collections.abc import Iterator
from itertools import chain

from zag_audit.claims.risks import RiskView, controls_hold
from zag_audit.ledger.entries import CheckEntry, pages_of
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.failures import with_open_failures
from zag_audit.ledger.freshness import classify_entries, load_full_entries, unretired_history
from zag_audit.ledger.importers.contents import ReportedMeasure
from zag_audit.ledger.intervals import interval_of
from zag_audit.ledger.measure_status import evaluate_measures
from zag_audit.ledger.measures import full_name, spans_threshold
from zag_audit.ledger.outcome import WORST_FIRST, conclude
from zag_audit.ledger.sources import evaluate_entry
from zag_audit.ledger.status import status
from zag_audit.ledger.store import Ledger, LedgerLine
from zag_audit.ledger.views import MeasureView, count_statuses
from zag_audit.project.risk_controls import rests_on_risk_rules
from zag_audit.publish.dossier.cards import Card
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.pack.manifest import RULES, Basis
from zag_audit.readers.governance.metrics import folded

_FACTS = ("name", "variant", "inputs", "at", "commit", "by", "witness", "extent", "renewal")


def _facts(record: LedgerLine) -> tuple[object, ...]:
    entry, header = record.entry, record.recording.header
    own = (getattr(entry, name, None) for name in ("by", "witness", "extent", "renewal"))
    return entry.name, entry.variant, pages_of(entry) or entry.inputs.globs, header.at, header.commit, *own


def _measure_facts(measure: ReportedMeasure | MeasureView) -> tuple[object, ...]:
    return tuple(getattr(measure, name) for name in ReportedMeasure.__struct_fields__)


def _is_on(card: Card, measure: ReportedMeasure | MeasureView) -> bool:
    """Return whether a measure belongs on a card. A model's card holds only that model's own."""
    names = ("", *map(folded, card.values("name")))
    return card.kind == "system" or (folded(measure.declared_model) in names and not measure.foreign)


def _is_worse(status: str, other: str) -> bool:
    """Return whether one status of a requirement is worse than `other`, as "failed" is worse than "passed".

    Return False if `status` is "passed", or if either status is unknown.
    """
    order: tuple[str, ...] = (*WORST_FIRST, "not-applicable")
    return (
        status in order and other in order and status != "passed" and order.index(status) < order.index(other)
    )


def reevaluate(dossier: Dossier, basis: Basis, ledger: Ledger) -> tuple[list[str], list[str]]:
    """Compare a pack's report with its ledger, and return the mismatches and the corrections, as sentences.

    A mismatch fails the pack. A correction does not: it names a status that was right for the older release
    that wrote the pack, and that this stricter release would make worse.
    """
    reevaluation = _Reevaluation(dossier, basis, ledger)
    return list(dict.fromkeys(reevaluation.mismatches())), list(dict.fromkeys(reevaluation.corrections))


class _Reevaluation:
    """One comparison of a pack's report with the statuses that its ledger gives."""

    def __init__(self, dossier: Dossier, basis: Basis, ledger: Ledger) -> None:
        self._dossier, self._basis, self._ledger = dossier, basis, ledger
        self._metrics, self._is_older = basis.metrics, basis.rules < RULES
        history, today = unretired_history(ledger), basis.today
        without_failures = load_full_entries(classify_entries(history, today), ledger)
        self._strict_freshness = with_open_failures(without_failures, history, today, ledger.full_entry)
        self._freshness = without_failures if self._is_older else self._strict_freshness
        self.corrections: list[str] = []

    def mismatches(self) -> Iterator[str]:
        """Yield a sentence for each way in which a pack's report disagrees with the pack's ledger.

        Also add to `corrections` each status of an older release's pack that this release would make worse.
        """
        context = self._dossier.context
        # 1. The report has the date of its basis, and shows the ledger's gaps and retirements.
        if context.as_of != self._basis.day:
            yield f"It bears the date {context.as_of}, but was evaluated as of {self._basis.day}."
        if {gap.recording for gap in context.gaps} != {gap.recording.id for gap in self._ledger.gaps}:
            yield "It does not show the gaps that the ledger acknowledges."
        if {each.recording for each in context.retired} != {r.recording.id for r in self._ledger.retirements}:
            yield "It does not show the retirements in the ledger."
        # 2. Each entry that it shows matches the ledger, and no run or attestation is left out.
        yield from self._entries()
        # 3. Each requirement has the status that the ledger gives, and none is left out or out of scope.
        yield from self._requirements()
        yield from self._duties()
        # 4. The counts match those statuses.
        yield from self._counts()
        # 5. Each mitigated risk and each passed stage rests on controls or evidence that passed.
        yield from self._governance()
        # 6. Each card has all its model's current measures and no others, as the ledger gives them.
        yield from self._measures()

    def _compare_status(self, what: str, shown: str, spec: EvidenceSpec) -> Iterator[str]:
        """Yield a sentence if a status that a pack shows differs from the one that its ledger gives.

        If the status was right by an older release's rules, and today's give a worse one, add to
        `corrections` instead.
        """
        derived = status(spec, self._freshness, self._metrics).status
        # Edition 1 kept some failures open in ways that are not repeated here. That only lowers a status.
        if shown != derived and not (self._is_older and _is_worse(shown, derived)):
            yield f"It shows {what} as {shown}, but the ledger gives {derived}."
        elif self._is_older and _is_worse(
            today := status(spec, self._strict_freshness, self._metrics).status, shown
        ):
            self.corrections.append(f"It shows {what} as {shown}. By today's rules it is {today}.")

    def _requirements(self) -> Iterator[str]:
        dossier, demands = self._dossier, {spec.id: spec for spec in self._basis.demands}
        views = [*dossier.statement.requirements, *dossier.accessibility.criteria]
        views += (part.requirement for part in dossier.annex_iv)
        views += (view for stage in dossier.stages for view in stage.requirements)
        for id, shown in dict.fromkeys((view.id, view.status) for view in views):
            yield from self._compare_status(id, shown, demands.get(id, EvidenceSpec(id=id)))
        shown_ids = {view.id for view in views}
        shown_ids.update(c.name for risk in dossier.risks for c in risk.controls if c.kind == "requirement")
        yield from (f"It leaves out {id}." for id in sorted(demands.keys() - shown_ids))

    def _duties(self) -> Iterator[str]:
        statement, stated = self._dossier.statement, self._basis.classifications
        shown = {each.id: each.classification for each in statement.standards if each.classification}
        for id in (id for id in stated | shown if stated.get(id) != shown.get(id)):
            yield f"The role or the risk class that it shows for {id} is not the one that was evaluated."
        counted = {each.id for each in statement.requirements if each.claimed or each.tracked}
        for id in (id for id in self._basis.duties if id not in counted):
            yield f"It does not count {id}, which binds its role and risk class."

    def _entries(self) -> Iterator[str]:
        statement = self._dossier.statement
        records = {
            (r.recording.id, r.line): (state, r) for state, own in self._freshness.by_state() for r in own
        }
        cited = (view for requirement in statement.requirements for view in requirement.evidence)
        for view in chain(self._dossier.entries, statement.other_evidence, cited):
            state, record = records.get((view.recording or "", view.line), ("", None))
            if not record or (state, *_facts(record)) != (
                view.state,
                *(getattr(view, name) for name in _FACTS),
            ):
                yield f"What it says of the {view.type} {view.name} is not what the ledger says."
        sources = (
            source for each in statement.requirements for source in each.sources if source.uses_whole_entries
        )
        shown = {
            (v.recording, v.line) for v in chain(statement.other_evidence, *(s.evidence for s in sources))
        }
        for place, (_, record) in records.items():
            if place not in shown and not isinstance(record.entry, CheckEntry):
                yield f"It leaves out an entry for {record.entry.name}."
        for view in statement.other_evidence:
            if (found := records.get((view.recording or "", view.line))) and view.result != conclude(
                evaluate_entry(found[1].entry, self._metrics)[0]
            )[0]:
                yield f"The result that it gives for {view.name} is not the ledger's."

    def _counts(self) -> Iterator[str]:
        statement = self._dossier.statement
        if statement.counts != count_statuses([each for each in statement.requirements if each.claimed]):
            yield "Its counts do not match its requirements."
        for standard in statement.standards:
            own = [
                each
                for each in statement.requirements
                if each.standard == standard.id and (each.claimed or each.tracked)
            ]
            if standard.counts != count_statuses(own):
                yield f"Its counts for {standard.id} do not match its requirements."

    def _governance(self) -> Iterator[str]:
        dossier = self._dossier
        for risk in (risk for card in (*dossier.model_cards, dossier.system_card) for risk in card.risks):
            yield from self._risk(risk)
        for stage in dossier.stages:
            for source in stage.sources:
                names = (source.name,)
                spec = (
                    EvidenceSpec(id="", runs=names)
                    if source.kind == "run"
                    else EvidenceSpec(id="", tests=names)
                )
                yield from self._compare_status(source.name, source.status, spec)
            parts = {each.status for each in stage.requirements} | {each.status for each in stage.sources}
            if stage.status == "passed" and parts - {"not-applicable"} != {"passed"}:
                yield f"It shows the stage {stage.id} as passed, but its evidence does not hold."

    def _risk(self, risk: RiskView) -> Iterator[str]:
        demands = {spec.id: spec for spec in self._basis.demands}
        for control in risk.controls:
            if control.kind == "tests":
                spec = EvidenceSpec(id="", tests=(control.name,))
                yield from self._compare_status(control.name, control.status, spec)
            elif control.kind == "requirement":
                # An unknown requirement has failed, and one that rests on the risk rules is no control.
                demand = demands.get(control.name)
                if demand and not rests_on_risk_rules(r for s in (demand, *demand.needs) for r in s.checks):
                    yield from self._compare_status(control.name, control.status, demand)
                elif control.status == "passed":
                    yield f"It shows {control.name} as a control that holds, but nothing supports that."
        holds = controls_hold(risk.controls)
        if risk.status == "mitigated" and not holds:
            yield f"It shows the risk {risk.id} as mitigated, but its controls do not hold."
        is_overdue = risk.review is not None and risk.review < self._basis.day
        if risk.residual and risk.residual.holds and (is_overdue or risk.status == "open" or not holds):
            yield f"It shows the residual rating of {risk.id} as holding, but nothing supports that."

    def _measures(self) -> Iterator[str]:
        dossier = self._dossier
        current = {
            (record.recording.id, result, *_measure_facts(measure)): measure
            for record in self._freshness.current
            for measure, result, _ in evaluate_measures(record.entry, self._metrics)
        }
        for card in (*dossier.model_cards, dossier.system_card):
            left = {key: measure for key, measure in current.items() if _is_on(card, measure)}
            for view in card.measures:
                if view.status == "stale" or (view.value is None and view.status != "passed"):
                    continue
                key = ((view.entry and view.entry.recording) or "", view.status, *_measure_facts(view))
                left.pop(key, None)
                interval = interval_of(current[key]) if key in current else None
                spans = spans_threshold(interval, view.threshold, view.direction)
                if key not in current or not _is_on(card, view):
                    yield f"The ledger holds no such current measure of {view.name}."
                elif (view.interval, view.spans_threshold) != (interval, spans):
                    yield f"The interval that it gives for {view.label} is not the ledger's."
            if not (self._is_older or dossier.context.only):
                yield from (f"A card leaves out {full_name(each)}." for each in left.values())
