"""Evaluates a project's risks against the evidence for their controls.

Invariants:
- Controls hold only if at least one counts, and each that counts has passed.
- An instruction, a note and a requirement that rests on the risk rules never count.
- A requirement holds only while it is passed. One that is waived, unknown or not applicable does not.
- A residual rating holds only while the controls hold, the risk is not open, and its review is not overdue.
- Ratings are the team's own words. They change no status, and nothing is computed from them.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal

from msgspec import Struct

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.core.english import listed
from zag_audit.core.findings import Result
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.views import EntryView
from zag_audit.project.risk_controls import requirement_flaw
from zag_audit.readers.governance.ratings import is_unrated
from zag_audit.readers.governance.risks import Residual, RiskControl, RiskEntry, Treatment

RiskStatus = Literal["mitigated", "not-mitigated", "accepted", "avoided", "transferred", "open"]


class ControlView(Struct, frozen=True):
    """One control of a risk, with its status: tests, a policy rule, a requirement, or only words."""

    kind: Literal["tests", "policy-rule", "instruction", "requirement", "note"]
    name: str
    """The tests' glob, the rule's id, the requirement's id in the registry's spelling, or the words."""
    status: Result | Literal["no-control"]
    why: tuple[str, ...]
    renew: list[str] = []
    evidence: list[EntryView] = []
    title: str | None = None
    """The title of the requirement, if the control is one."""


class ResidualView(Struct, frozen=True, kw_only=True):
    """The rating that the team expects a risk to have once its controls work."""

    likelihood: str | None
    severity: str | None
    level: str | None
    holds: bool
    """Whether the controls hold, and the risk is neither open nor overdue. If not, this is only an aim."""


class RiskView(Struct, frozen=True, kw_only=True):
    """One risk, with its controls and the status that follows from them, as reports show it."""

    id: str
    statement: str
    owner: str | None
    treatment: Treatment
    """How the team says it treats the risk, such as "mitigated". `status` says if the facts support that."""
    status: RiskStatus
    why: list[str]
    reason: str | None
    review: date | None
    capabilities: tuple[str, ...]
    controls: list[ControlView]
    likelihood: str | None = None
    severity: str | None = None
    level: str | None = None
    """The team's own overall rating of the risk, before its controls."""
    residual: ResidualView | None = None


def risk_views(evaluator: ClaimEvaluator) -> list[RiskView]:
    """Return each of the project's risks with its status."""
    return [_risk(evaluator, risk) for risk in evaluator.governance.risks]


def controls_hold(controls: Iterable[ControlView]) -> bool:
    """Return whether a risk has a control that counts, and each such control has passed."""
    counted = (control for control in controls if control.kind not in ("instruction", "note"))
    return {control.status for control in counted} - {"no-control"} == {"passed"}


def _risk(evaluator: ClaimEvaluator, risk: RiskEntry) -> RiskView:
    """Return a risk with its status.

    It is mitigated only while its controls hold. It is accepted only if the acceptance is complete and its
    review is not overdue.
    """
    controls = [view for control in risk.controls for view in _controls(evaluator, risk, control)]
    holds = controls_hold(controls)
    status: RiskStatus = risk.treatment
    why = []
    if risk.treatment == "mitigated" and not holds:
        unmet = (control for control in controls if control.status not in ("passed", "no-control"))
        why = [f"Its control {control.name} is {control.status}." for control in unmet]
        status, why = "not-mitigated", why or ["It has no control that evidence can show."]
    elif risk.treatment == "accepted" and (lacks := risk.missing_for_acceptance):
        status, why = "open", [f"Its acceptance has no {listed(lacks, 'or')}."]
    if risk.due and risk.due < evaluator.project.today:
        why.append(f"Its review was due on {risk.due}.")
        status, holds = "open" if status == "accepted" else status, False
    holds = holds and status != "open"  # the rating may count on work that is not done
    return RiskView(
        id=risk.id,
        statement=risk.statement,
        owner=risk.owner,
        treatment=risk.treatment,
        status=status,
        why=why,
        reason=risk.reason,
        review=risk.due,
        capabilities=risk.capabilities,
        controls=controls,
        likelihood=risk.likelihood,
        severity=risk.severity,
        level=None if is_unrated(risk.level) else risk.level,
        residual=_residual(risk.residual or Residual(), holds),
    )


def _residual(rated: Residual, holds: bool) -> ResidualView | None:
    level = None if is_unrated(rated.level) else rated.level
    view = ResidualView(likelihood=rated.likelihood, severity=rated.severity, level=level, holds=holds)
    return view if rated.likelihood or rated.severity or level else None


def _controls(evaluator: ClaimEvaluator, risk: RiskEntry, control: RiskControl) -> Iterator[ControlView]:
    for source in evaluator.sources(EvidenceSpec(id="", tests=control.tests)):
        yield ControlView("tests", source.name, source.status, source.why, source.renew, source.evidence)
    if id := control.policy_rule:
        policy = evaluator.governance.policy
        if not (policy and (rule := policy.rule(id))):
            yield ControlView("policy-rule", id, "failed", ("The policy has no such rule.",))
        elif not risk.is_relevant_rule(rule):
            yield ControlView("policy-rule", id, "failed", ("It is about other capabilities.",))
        elif not policy.restricts(rule):
            yield ControlView("policy-rule", id, "failed", ("It holds no agent back.",))
        else:
            yield ControlView("policy-rule", id, "passed", ())
    if control.requirement:
        yield _requirement_control(evaluator, control.requirement)
    if control.instruction:
        yield ControlView("instruction", control.instruction, "no-control", ("A model can ignore it.",))
    if control.note:
        yield ControlView("note", control.note, "no-control", ("It names no evidence.",))


def _requirement_control(evaluator: ClaimEvaluator, id: str) -> ControlView:
    flaw = requirement_flaw(evaluator.project, id)
    if flaw and flaw.kind == "unknown":
        return ControlView("requirement", id, "failed", ("No standard has such a requirement.",))
    declared = evaluator.requirements.find(id)
    if flaw and flaw.kind == "circular":
        why = ("It rests on checks of this register, so it cannot vouch for a risk in it.",)
        title = declared.requirement.title if declared.requirement else None
        return ControlView("requirement", declared.spec.id, "no-control", why, title=title)
    view = evaluator.requirement(declared)
    reasons = ["What does not apply controls nothing."] if view.status == "not-applicable" else view.why
    return ControlView(
        "requirement", view.id, view.status, tuple(reasons), view.renew, view.evidence, view.title
    )
