"""Sums up, for a tester, what the rules, runs and scans of a requirement have found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from zag_audit.claims.audit import collect_findings
from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.core.english import brief_list, counted
from zag_audit.core.findings import Finding
from zag_audit.gate.run import GateRequest
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.importers.contents import Alert
from zag_audit.ledger.scan_status import left_to_a_person, violations
from zag_audit.ledger.sources import EvidenceSource
from zag_audit.ledger.views import RequirementView, SourceView
from zag_audit.publish.exports.common import reliable_notes

_MOST_FINDINGS = 3
_MOST_UNDECIDED = 5


def machine_results(evaluator: ClaimEvaluator, requirements: Sequence[RequirementView]) -> dict[str, str]:
    """Return a text for each requirement's id: a line for each rule, run or scan, and its first findings.

    The ledger only counts a rule's findings, so each rule that has failed on today's files runs again.
    """
    failed = {
        s.name for each in requirements for s in each.sources if (s.kind, s.status) == ("check", "failed")
    }
    findings: list[Finding] = []
    if failed:
        report = collect_findings(evaluator.project, GateRequest(select=sorted(failed)))
        findings = [*report.findings, *(each.finding for each in report.accepted)]
    return {each.id: "\n".join(_lines(evaluator, each, findings)) for each in requirements}


def _lines(evaluator: ClaimEvaluator, requirement: RequirementView, findings: list[Finding]) -> Iterator[str]:
    spec = evaluator.demands[requirement.id]
    for view, source in zip(requirement.sources, evaluator.claim(spec).sources, strict=True):
        if source.kind == "person":
            continue
        yield _summary(view)
        found = list(dict.fromkeys(_findings(spec, source, findings)))
        yield from (f"• {each}" for each in found[:_MOST_FINDINGS])
        if more := len(found[_MOST_FINDINGS:]):
            yield f"• And {counted(more, 'more finding')}."
    yield from _undecided(evaluator, spec)


def _undecided(evaluator: ClaimEvaluator, spec: EvidenceSpec) -> Iterator[str]:
    """Yield, for each rule, the first elements that the current scans left for a person to evaluate."""
    by_rule: dict[str, list[Alert]] = defaultdict(list)
    for record in evaluator.freshness.current:
        for alert in left_to_a_person(record.entry, spec.criterion):
            by_rule[alert.rule].append(alert)
    for rule, found in by_rule.items():
        alerts = list(dict.fromkeys(found))
        pages: dict[tuple[str, str], list[str]] = defaultdict(list)  # a menu is the same on every page
        for alert in alerts:
            for element, detail in zip_longest(alert.elements, alert.explanations, fillvalue=""):
                pages[element, detail].append(alert.path or "the page")
        total = sum(alert.undecided for alert in alerts)
        yield f"For you to evaluate, {counted(total, 'element')}: {alerts[0].message.rstrip('.')} ({rule})."
        shown = list(pages.items())[:_MOST_UNDECIDED]
        for (element, detail), own in shown:
            yield f"• {element} on {brief_list(own, 1)}. {detail}".rstrip()
        if more := total - sum(len(own) for _, own in shown):
            yield f"• And {counted(more, 'more element')}."


def _summary(source: SourceView) -> str:
    """Return a line with the status of one rule, run or scan, and the reasons for it."""
    kind = "Rule" if source.kind == "check" else source.kind.capitalize()
    head = f"{kind} {source.name}: {source.status.replace('-', ' ')}."
    if source.kind == "requirements":
        return " ".join(source.why) or head
    if (source.kind, source.status) == ("scan", "passed"):
        head = "You must still test all of this. A scan ran only a few related rules, which raised nothing."
    why = (why.removeprefix(f"{source.name}: ") for why in source.why if source.evidence)
    notes = (note for entry in source.evidence for note in reliable_notes(entry)[:1])
    return " ".join([head, *dict.fromkeys([*why, *notes])])


def _findings(spec: EvidenceSpec, source: EvidenceSource, findings: list[Finding]) -> Iterator[str]:
    """Yield the message and place of each finding of a failed rule or scan that bears on a requirement."""
    if source.status != "failed":
        return
    for each in findings if source.kind == "check" else ():
        if each.rule == source.name and (not spec.aspect or each.fault.aspect in (spec.aspect, "")):
            yield f"{each.fault.message} ({each.location.path}:{each.location.line})"
    for item in source.items if source.kind == "scan" else ():
        for alert in violations(item.record.entry, spec.criterion) if item.state == "current" else ():
            yield f"{alert.message} ({': '.join(filter(None, (alert.path, brief_list(alert.elements))))})"
