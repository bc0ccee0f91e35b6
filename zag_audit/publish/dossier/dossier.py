"""Builds the dossier: the data of all reports on one repository, which a pack stores as report.json.

With SOURCE_DATE_EPOCH set, two builds from the same files give the same bytes.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from zag_audit import __version__
from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.excerpt import ExcerptEvaluator
from zag_audit.claims.governance import ImpactView, StageView, impact_view, stage_views
from zag_audit.claims.risks import RiskView
from zag_audit.claims.statement import Context, Statement, build_statement, open_evaluator
from zag_audit.core.errors import ZagError
from zag_audit.gate.workers import ProgressCallback, no_progress
from zag_audit.ledger.outcome import WORST_FIRST
from zag_audit.ledger.views import EntryView, MeasureView
from zag_audit.project.project import Project
from zag_audit.publish.conformance.editions import SHORT_NAMES
from zag_audit.publish.dossier.accessibility import NO_STATEMENT, AccessibilityStatement, accessibility_of
from zag_audit.publish.dossier.activity import ActivityReport, activity_of
from zag_audit.publish.dossier.annex import AI_ACT, Part, annex_of
from zag_audit.publish.dossier.cards import Card, card_of
from zag_audit.publish.dossier.conformance import ConformanceFacts, conformance_of
from zag_audit.publish.dossier.findings import Findings, findings_for_report
from zag_audit.readers.standards.registry import WCAG


class Concept(Struct, frozen=True, kw_only=True):
    """A concept of the team's vocabulary: its preferred term, definition, other terms and relations.

    Public as `api.Concept`.
    """

    id: str
    term: str
    definition: str | None
    also: tuple[str, ...]
    deprecated: tuple[str, ...]
    broader: tuple[str, ...]
    related: tuple[str, ...]


class Dossier(Struct, frozen=True, kw_only=True):
    """The data of all reports on one repository. Pack pages and exports are rendered from it."""

    version: int = 1
    tool: str
    generated: datetime
    digest: str
    """The digest of all files that the reports are about, as docs/formats/ledger.md defines it."""
    context: Context
    statement: Statement
    entries: list[EntryView]
    """The ledger entries that reports show, each with its own result, worst first."""
    accessibility: AccessibilityStatement
    conformance: ConformanceFacts = ConformanceFacts()
    model_card: Card = field(default_factory=lambda: Card("model", [], [], []))
    other_model_cards: list[Card] = []
    """The cards of the declared models after the first."""
    system_card: Card = field(default_factory=lambda: Card("system", [], [], []))
    activity: ActivityReport | None = None
    annex_iv: list[Part] = []
    impact: ImpactView | None = None
    stages: list[StageView] = []
    findings: Findings
    concepts: list[Concept] = []

    @property
    def stored(self) -> dict[str, object]:
        """The data as report.json holds it. A pack for one reader does not even name the parts it lacks."""
        absent = (
            "model_card",
            "other_model_cards",
            "system_card",
            "activity",
            "annex_iv",
            "impact",
            "stages",
            "concepts",
        )
        return {key: part for key, part in asdict(self).items() if not (self.context.only and key in absent)}

    @property
    def model_cards(self) -> list[Card]:
        """The card of each declared model, in the order of their declaration."""
        return [self.model_card, *self.other_model_cards]

    @property
    def risks(self) -> list[RiskView]:
        return self.system_card.risks

    @property
    def measures(self) -> list[MeasureView]:
        return self.system_card.measures


def compile_dossier(
    evaluator: ClaimEvaluator, context: Context, generated: datetime, findings: Findings
) -> Dossier:
    """Assemble the dossier, the data of all reports, from evaluated claims and the rules' findings."""
    entries = (
        evaluator.entry_view(record, name)
        for name, records in evaluator.freshness.by_state()
        for record in records
    )
    is_shown = not evaluator.only or not set(evaluator.only).isdisjoint(SHORT_NAMES)
    dossier = Dossier(
        tool=f"zag-audit {__version__}",
        generated=generated,
        digest=evaluator.current_state.digest(),
        context=context,
        statement=build_statement(evaluator),
        entries=sorted(entries, key=lambda entry: (WORST_FIRST.index(entry.result), entry.type == "check")),
        accessibility=accessibility_of(evaluator, findings) if is_shown else NO_STATEMENT,
        conformance=conformance_of(evaluator),
        findings=findings,
    )
    if evaluator.only:  # the rest draws on more than the claims and their evidence
        return dossier
    first, *others = (card_of(evaluator, "model", model) for model in evaluator.governance.models)
    return replace(
        dossier,
        model_card=first,
        other_model_cards=others,
        system_card=card_of(evaluator, "system"),
        activity=activity_of(evaluator.project),
        annex_iv=annex_of(evaluator),
        impact=impact_view(evaluator),
        stages=stage_views(evaluator),
        concepts=list(_concepts(evaluator.project)),
    )


def _concepts(project: Project) -> Iterator[Concept]:
    for each in project.vocabulary.concepts.values():
        yield Concept(
            id=each.id,
            term=each.label,
            definition=each.definition,
            also=each.also,
            deprecated=each.deprecated,
            broader=(*each.broader, *each.part_of),
            related=each.related,
        )


def fixed_time() -> datetime | None:
    """Return the time in SOURCE_DATE_EPOCH, which makes a build reproducible, or None if it is unset."""
    if not (text := os.environ.get("SOURCE_DATE_EPOCH", "").strip()):
        return None
    try:
        return datetime.fromtimestamp(int(text), UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise ZagError(
            f'SOURCE_DATE_EPOCH is "{text[:40]}".', "Set it to whole seconds since 1970."
        ) from error


def report_time() -> datetime:
    """Return a report's timestamp: the time in SOURCE_DATE_EPOCH, or else the current second."""
    return fixed_time() or datetime.now(UTC).replace(microsecond=0)


def open_dossier(
    project: Project, watch: ProgressCallback = no_progress, *, search: bool = True, only: Sequence[str] = ()
) -> tuple[Dossier, ClaimEvaluator]:
    """Return the dossier (the data of all reports on a project), and the evaluator of the project's claims.

    With `search=False` no rule runs, which is quicker, and the list of findings is marked incomplete.
    Given the ids of some standards or profiles, the dossier holds `only` their claims and their evidence.
    """
    evaluator, context = _open_evaluator(project, only)
    if not search:
        findings = Findings([], ["No rule was run."])
    elif isinstance(evaluator, ExcerptEvaluator):
        rules = sorted(evaluator.rules)
        findings = findings_for_report(project, rules, watch, evaluator.ledger) if rules else Findings([], [])
    else:
        findings = findings_for_report(project, (), watch, evaluator.ledger)
    return compile_dossier(evaluator, context, report_time(), findings), evaluator


def _open_evaluator(project: Project, only: Sequence[str]) -> tuple[ClaimEvaluator, Context]:
    """Return the evaluator of a project's claims, and the facts that head each report, such as its date.

    Claims are evaluated as of today, so an old SOURCE_DATE_EPOCH cannot revive expired evidence. With that
    variable set, the report's date is reproducible: it is the first day, from that time on, since which the
    statuses have been as they are today.
    """
    evaluator, context = open_evaluator(project, [WCAG, AI_ACT], only)
    if (fixed := fixed_time()) and project.today == date.today():
        days = [fixed.date(), *_status_change_days(evaluator)]
        context = replace(
            context, as_of=max((day for day in days if day <= project.today), default=project.today)
        )
    return evaluator, context


def _status_change_days(evaluator: ClaimEvaluator) -> Iterator[date]:
    """Yield each day on which the status of a claim or a risk can change.

    These are the day after each expiry or due date, and the day on which the ledger was last added to.
    """
    governance, records = evaluator.governance, (*evaluator.freshness.current, *evaluator.freshness.stale)
    ends = [record.entry.expires for record in records]
    ends += (waiver.expires for waiver in evaluator.project.config.waivers)
    ends += (each.due for each in (*governance.risks, governance.impact) if each)
    yield from (end + timedelta(days=1) for end in ends if end and end < date.max)
    # A time in UTC may lie in what is tomorrow here.
    newest = max((recording.header.at for recording in evaluator.ledger.recordings.values()), default="")
    with suppress(ValueError):
        yield min(date.fromisoformat(newest[:10]), evaluator.project.today)
