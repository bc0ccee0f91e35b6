"""Builds the accessibility statement from the WCAG criteria, the themes and the known problems."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.excerpt import ACCESSIBILITY_FAMILIES
from zag_audit.claims.requirements import ClaimedRequirement
from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Result
from zag_audit.core.notation import format_day
from zag_audit.ledger.entries import Attestation, Extent, contents_of
from zag_audit.ledger.importers.contents import Alert
from zag_audit.ledger.scan_status import violations
from zag_audit.ledger.views import RequirementView, count_statuses
from zag_audit.project.project import Project
from zag_audit.publish.conformance.editions import SHORT_NAMES
from zag_audit.publish.contrast import pair_facts
from zag_audit.publish.dossier.findings import Finding, Findings
from zag_audit.publish.wording import reworded
from zag_audit.readers.standards.registry import WCAG

_UNRESOLVED = "theme/unresolved-color"  # a limit of our reading of a theme, and no problem of the product


class PairView(Struct, frozen=True, kw_only=True):
    """The contrast result of one pair of text and background colours, as a report shows it."""

    theme: str
    path: str
    text: str
    background: str
    kind: str
    level: str
    required: float
    ratio: float | None
    text_color: str | None
    background_color: str | None
    suggestion: str | None
    result: Literal["passed", "failed"]
    problem: str | None


class ThemeView(Struct, frozen=True):
    """A theme with the contrast results of its colour pairs."""

    name: str
    path: str
    pairs: list[PairView]


class Failure(Struct, frozen=True, kw_only=True):
    """One reason why an accessibility criterion fails now, or failed when it was last tested."""

    criterion: str = ""
    """The id of the WCAG criterion that failed.

    It is empty if a rule of the axe-core scanner names none, as in scans that release 0.1.0 recorded.
    """
    title: str = ""
    is_stale: bool
    tested: str
    """The day on which the failed accessibility test or attestation was recorded."""
    note: str
    rule: str | None = None
    """The rule of an accessibility scanner, such as axe-core, that failed.

    Like `page` and `elements`, it is set only for a failure that a scan found.
    """
    page: str | None = None
    elements: tuple[str, ...] = ()
    extent: Extent | None = None
    """The word "partial" if a person found that only a part of the product fails."""

    @property
    def finding(self) -> str:
        """An accessibility failure as the words after a criterion's name: "has failed. No alt text."

        If the test is stale, the words give its date.
        """
        part = " in part of the product" if self.extent else ""
        when = f"failed{part} when last tested, on {self.tested}" if self.is_stale else f"has failed{part}"
        place = ", at ".join(filter(None, (self.page, brief_list(self.elements, 5))))
        found = (
            f"{self.note.rstrip('.')} ({self.rule}){f': {place}' if place else ''}."
            if self.rule
            else self.note
        )
        return f"{when}. {found}".rstrip()

    @property
    def sentence(self) -> str:
        """An accessibility failure as a sentence, such as "1.1.1 (Non-text Content) has failed."

        With no WCAG criterion to name, the sentence starts with "A scan".
        """
        return (
            f"{self.criterion} ({self.title}) {self.finding}" if self.criterion else f"A scan {self.finding}"
        )


class AccessibilityStatement(Struct, frozen=True, kw_only=True):
    """The data of the accessibility statement: criteria, contrast results, problems and a contact."""

    contact: str | None
    claimed: bool
    origin: str
    criteria: list[RequirementView]
    """The WCAG criteria of levels A and AA, and those of level AAA that the team claims or follows.

    In a pack whose one reader is not shown WCAG, they are the clauses of EN 301 549 or Section 508.
    """
    counts: dict[Result, int]
    themes: list[ThemeView]
    declared_problems: tuple[str, ...]
    found_problems: list[Finding]
    not_examined: list[str]
    failures: list[Failure] = []
    level: str | None = None
    """The level of WCAG that the team claims, such as "AA". None if it does not claim the standard."""


NO_STATEMENT = AccessibilityStatement(
    contact=None,
    claimed=False,
    origin="",
    criteria=[],
    counts={},
    themes=[],
    declared_problems=(),
    found_problems=[],
    not_examined=[],
)
"""What a pack holds in place of the statement, if its one reader is not shown accessibility."""


def accessibility_rules(evaluator: ClaimEvaluator) -> list[str]:
    """Return the ids of the rules and rule families whose findings are accessibility problems."""
    own = (rule for criterion in _wcag_requirements(evaluator) for rule in criterion.spec.checks)
    return sorted({*ACCESSIBILITY_FAMILIES, *own})


def accessibility_of(evaluator: ClaimEvaluator, findings: Findings) -> AccessibilityStatement:
    """Build the accessibility statement, keeping only those `findings` that concern accessibility."""
    project, rules = evaluator.project, set(accessibility_rules(evaluator))
    shows_wcag = not evaluator.only or WCAG in evaluator.only
    is_claimed = shows_wcag and WCAG in project.claims
    others = (project.registry.standard(id) for id in evaluator.only if id in SHORT_NAMES)
    clauses = (each for standard in others for each in evaluator.requirements.of(standard))
    criteria = list(map(evaluator.requirement, _wcag_requirements(evaluator) if shows_wcag else clauses))
    return AccessibilityStatement(
        contact=project.config.project.contact,
        claimed=is_claimed,
        level=evaluator.requirements.level(project.registry.standard(WCAG)) if is_claimed else None,
        origin=project.registry.origin(WCAG),
        criteria=criteria,
        counts=count_statuses(criteria),
        themes=_themes(project) if shows_wcag else [],
        declared_problems=project.config.accessibility.known_problems,
        found_problems=[
            f
            for f in findings.items
            if f.rule != _UNRESOLVED and not rules.isdisjoint((f.rule, f.rule.partition("/")[0]))
        ],
        not_examined=findings.incomplete,
        failures=[
            *(each for criterion in criteria for each in _failures(evaluator, criterion)),
            *_unmapped_failures(evaluator),
        ],
    )


def _unmapped_failures(evaluator: ClaimEvaluator) -> Iterator[Failure]:
    """Yield the failures that recorded accessibility scans found under a rule that names no WCAG criterion.

    A stale scan counts too, if no later ledger entry has cleared its failure.
    """
    for record in (
        *evaluator.freshness.current,
        *(each for each in evaluator.freshness.stale if each.unresolved),
    ):
        scans = (contents for contents in contents_of(record.entry) if contents.is_page_scan)
        for alert in (alert for scan in scans for alert in scan.alerts if alert.fails and not alert.criteria):
            yield _with_alert(
                Failure(is_stale=record.unresolved, tested=format_day(record.recording.header.at), note=""),
                alert,
            )


def _with_alert(failure: Failure, alert: Alert) -> Failure:
    return replace(failure, note=alert.message, rule=alert.rule, page=alert.path, elements=alert.elements)


def _failures(evaluator: ClaimEvaluator, criterion: RequirementView) -> Iterator[Failure]:
    spec = evaluator.demands[criterion.id]
    for source in evaluator.claim(spec).sources:
        for item in source.items:
            entry, is_stale = item.record.entry, item.record.unresolved
            if not (item.result == "failed" and (item.state == "current" or is_stale)):
                continue
            reasons = (reworded(why) for why in item.why if _UNRESOLVED not in why)
            failure = Failure(
                criterion=criterion.id,
                title=criterion.title or criterion.statement,
                is_stale=is_stale,
                tested=format_day(item.record.recording.header.at),
                note=entry.note if isinstance(entry, Attestation) else " ".join(reasons),
                extent=entry.extent if isinstance(entry, Attestation) else None,
            )
            if source.kind != "scan":
                yield failure
            for alert in violations(entry, spec.criterion) if source.kind == "scan" else ():
                yield _with_alert(failure, alert)


def _wcag_requirements(evaluator: ClaimEvaluator) -> list[ClaimedRequirement]:
    requirements = evaluator.requirements.of(evaluator.project.registry.standard(WCAG))
    return [
        criterion
        for criterion in requirements
        if criterion.claimed
        or criterion.tracked
        or not criterion.requirement
        or criterion.requirement.level != "AAA"
    ]


def _themes(project: Project) -> list[ThemeView]:
    try:
        results = project.themes.results
    except ZagError:
        return []  # the rules have hit the same error, and the report shows it with their findings
    return [
        ThemeView(theme.name, theme.path, [PairView(**pair_facts(result)) for result in own])
        for theme, own in groupby(results, key=lambda result: result.theme)
    ]
