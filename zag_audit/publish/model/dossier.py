"""Every report on one repository, as one value. A pack stores it as report.json."""

from datetime import datetime

from msgspec import Struct

from zag_audit import __version__
from zag_audit.evidence.outcome import WORST_FIRST
from zag_audit.gate.evidence.context import Context
from zag_audit.gate.evidence.governing import ImpactView, RiskView, StageView, impact_view, stage_views
from zag_audit.gate.evidence.judge import Judge
from zag_audit.gate.evidence.statement import Statement, state
from zag_audit.gate.evidence.views import EntryView, MeasureView
from zag_audit.publish.model.accessibility import Accessibility, accessibility_of
from zag_audit.publish.model.annex import Part, annex_of
from zag_audit.publish.model.cards import Card, card_of
from zag_audit.publish.model.findings import Findings


class ConceptView(Struct, frozen=True, kw_only=True):
    id: str
    term: str
    definition: str | None
    also: tuple[str, ...]
    deprecated: tuple[str, ...]
    broader: tuple[str, ...]
    related: tuple[str, ...]


class Dossier(Struct, frozen=True, kw_only=True):
    version: int = 1
    tool: str
    generated: datetime
    digest: str
    """Of all the files that the reports are about, as docs/formats/ledger.md defines it."""
    context: Context
    statement: Statement
    entries: list[EntryView]
    """Each entry that still counts or shows, on its own."""
    accessibility: Accessibility
    model_card: Card
    system_card: Card
    annex_iv: list[Part]
    impact: ImpactView | None
    stages: list[StageView]
    findings: Findings
    concepts: list[ConceptView]

    @property
    def risks(self) -> list[RiskView]:
        return self.system_card.risks

    @property
    def measures(self) -> list[MeasureView]:
        return self.system_card.measures


def compile_dossier(judge: Judge, context: Context, generated: datetime, findings: Findings) -> Dossier:
    project = judge.project
    entries = (judge.whole(record, name) for name, records in judge.standing.by_state() for record in records)
    return Dossier(
        tool=f"zag-audit {__version__}",
        generated=generated,
        digest=judge.present.digest(),
        context=context,
        statement=state(judge),
        entries=sorted(entries, key=lambda entry: (WORST_FIRST.index(entry.result), entry.type == "check")),
        accessibility=accessibility_of(judge, findings),
        model_card=card_of(judge, "model"),
        system_card=card_of(judge, "system"),
        annex_iv=annex_of(judge),
        impact=impact_view(judge),
        stages=stage_views(judge),
        findings=findings,
        concepts=[
            ConceptView(
                id=each.id,
                term=each.label,
                definition=each.definition,
                also=each.also,
                deprecated=each.deprecated,
                broader=(*each.broader, *each.part_of),
                related=each.related,
            )
            for each in project.vocabulary.concepts.values()
        ],
    )
