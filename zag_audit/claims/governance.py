"""Evaluates a project's impact assessment and life-cycle stages against the evidence."""

from datetime import date
from typing import Literal

from msgspec import Struct

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.risks import RiskStatus, risk_views
from zag_audit.core.findings import Result
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.outcome import worst
from zag_audit.ledger.views import RequirementView, SourceView
from zag_audit.project.globs import matcher
from zag_audit.readers.governance.lifecycle import LifecycleStage, Plan


class HarmView(Struct, frozen=True):
    """One harm in the impact assessment, with the status of each risk that it names."""

    statement: str
    affects: tuple[str, ...]
    risks: dict[str, RiskStatus | Literal["unknown"]]


class ImpactView(Struct, frozen=True, kw_only=True):
    """The project's impact assessment, as reports show it."""

    owner: str | None
    review: date | None
    overdue: bool
    affected: tuple[str, ...]
    benefits: tuple[str, ...]
    harms: list[HarmView]
    redress: tuple[str, ...]


class StageView(Struct, frozen=True, kw_only=True):
    """One stage of the life cycle, with the status of its requirements, runs, tests and documents."""

    id: str
    title: str
    meaning: str
    status: Result | Literal["not-started", "documented"]
    owner: str | None
    note: str | None
    not_applicable: str | None
    requirements: list[RequirementView]
    sources: list[SourceView]
    documents: dict[str, list[str]]
    """The files that match each glob which this life-cycle stage gives for its documents."""


def impact_view(evaluator: ClaimEvaluator) -> ImpactView | None:
    """Return the impact assessment with the status of its risks, or None if the project has none."""
    if (impact := evaluator.governance.impact) is None:
        return None
    statuses = {risk.id: risk.status for risk in risk_views(evaluator)}
    return ImpactView(
        owner=impact.owner,
        review=impact.due,
        overdue=impact.due is not None and impact.due < evaluator.project.today,
        affected=impact.affected,
        benefits=impact.benefits,
        harms=[
            HarmView(
                harm.statement, harm.affects, {str(id): statuses.get(id, "unknown") for id in harm.risks}
            )
            for harm in impact.harms
        ],
        redress=impact.redress,
    )


def stage_views(evaluator: ClaimEvaluator) -> list[StageView]:
    """Return each stage of the life cycle with its status."""
    return [_stage(evaluator, stage, plan) for stage, plan in evaluator.governance.lifecycle.stages]


def _stage(evaluator: ClaimEvaluator, stage: LifecycleStage, plan: Plan) -> StageView:
    requirements = [evaluator.requirement(evaluator.requirements.find(id)) for id in plan.requirements]
    sources = evaluator.sources(EvidenceSpec(id="", runs=plan.runs, tests=plan.tests))
    documents = {
        str(glob): list(filter(matcher((glob,)), evaluator.project.files)) for glob in plan.documents
    }
    results: list[Result] = [each.status for each in requirements if each.status != "not-applicable"]
    results += (source.status for source in sources)
    results += ("not-tested" for paths in documents.values() if not paths)
    status: Result | Literal["not-started", "documented"]
    if results:
        status = worst(results)
    elif documents:
        status = "documented"  # that a file exists says nothing of what it holds
    else:
        status = "not-applicable" if plan.not_applicable or requirements else "not-started"
    return StageView(
        id=stage.id,
        title=stage.title,
        meaning=stage.meaning,
        status=status,
        owner=plan.owner,
        note=plan.note,
        not_applicable=plan.not_applicable,
        requirements=requirements,
        sources=sources,
        documents=documents,
    )
