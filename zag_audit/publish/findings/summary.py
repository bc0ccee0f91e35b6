"""The summary that ends the text report: whether the gate passed, what it examined and what it did not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from zag_audit.checks.check import ONLY_VALE
from zag_audit.core.english import brief_list, counted, listed
from zag_audit.core.findings import SEVERITIES
from zag_audit.core.text import printable
from zag_audit.gate.report import (
    ACCEPTED_BY,
    NOT_READ,
    SWITCHED_OFF,
    UNDECIDABLE_QUESTIONS,
    Obstacle,
    Release,
    Report,
)
from zag_audit.publish.findings.style import TextStyle

MANY = 20  # above this number of findings, the summary counts them by rule
_MOST_FILES = 5
_MOST_IDLE_REASONS = 3
_IDLE = "not set up here, or given nothing to examine; --verbose says which"
_OBSTACLES = {
    "ledger": "bad ledger file",
    "evidence": "recorded failure",
    "requirement": "unmet requirement",
    "risk": "unmitigated risk",
    "metric": "unmet metric",
    "history": "ledger with no history",
}


def summary(report: Report, style: TextStyle) -> Iterator[str]:
    """Yield the lines of the summary that ends the text report."""
    if len(report.findings) > MANY:
        yield from style.section("By rule", _ranked(f"{f.rule} ({f.severity})" for f in report.findings))
        paths = [finding.fault.location.path for finding in filter(report.closes_gate, report.findings)]
        yield from style.section("Most to fix", _ranked(paths, _MOST_FILES) if len(set(paths)) > 1 else ())
        yield ""
    yield outcome_line(report, style)
    if report.recorded:
        yield printable(f"Recorded in {report.recorded}")
    if report.release:
        yield from style.section("Release", _release_rows(report.release, report.obstacles))
    yield from style.section("Examined", list(_examined(report)) or ["nothing"])
    untested = (*_untested_rules(report, style.verbose), *_partly_tested(report), *_unread(report))
    yield from style.section(
        "Not tested", [*untested, f"no program can establish {listed(UNDECIDABLE_QUESTIONS, 'or')}"]
    )


def _ranked(names: Iterable[str], most: int | None = None) -> Iterator[str]:
    counts = Counter(names).most_common(most)
    for name, count in counts:
        yield f"{count:>{len(f'{counts[0][1]:,}')},}  {name}"


def outcome_line(report: Report, style: TextStyle) -> str:
    """Return the line that says whether the gate passed, with the counts."""
    by_severity = Counter(finding.severity for finding in report.findings)
    by_kind = Counter(obstacle.kind for obstacle in report.obstacles)
    found = listed(
        [counted(by_severity[name], name) for name in SEVERITIES if by_severity[name]]
        + [counted(count, _OBSTACLES[kind]) for kind, count in by_kind.items()]
    )
    by_means = Counter(item.by for item in report.accepted)
    accepted = listed([f"{count:,} by {ACCEPTED_BY[by]}" for by, count in by_means.items()])
    details = (found or ("no new findings" if accepted else "no findings")) + "."
    details += f" Accepted: {accepted}." if accepted else ""
    if report.errors:
        problems = counted(len(report.errors), "problem")
        return f"{style.paint('Incomplete', 'red')}: {problems} stopped part of the work; {details}"
    if report.exit_status:
        return f"{style.paint('Failed', 'red')}: {details}"
    if not (any(result.examined for result in report.checks) or (report.release and report.release.passed)):
        return f"{style.paint('Nothing was tested', 'yellow')}."
    return f"{style.paint('Passed', 'green')}: {details}"


def _release_rows(release: Release, obstacles: list[Obstacle]) -> Iterator[str]:
    unmet = sum(obstacle.kind == "requirement" for obstacle in obstacles)
    counts = {"passed": len(release.passed), "not applicable": len(release.not_applicable), "unmet": unmet}
    yield from (f"{counted(count, 'requirement')} {what}" for what, count in counts.items() if count)
    if release.waived:
        yield f"waived, and not met: {', '.join(release.waived)}"
    elif not any(counts.values()):
        yield "you claim no standard, so no requirement was demanded"


def _examined(report: Report) -> Iterator[str]:
    counts = defaultdict(list)
    for result in report.checks:
        if result.examined:
            counts[result.check.family, result.check.over.noun].append(result.examined)
    for (family, noun), examined in counts.items():
        yield f"{family}: {counted(max(examined), noun)}, by {counted(len(examined), 'rule')}"


def _untested_rules(report: Report, verbose: bool) -> Iterator[str]:
    """Yield the rows under "Not tested" in the gate's summary: the rules, grouped by why they were not.

    Without `verbose`, the rules that had nothing to examine may be merged into one row. A rule that skipped
    some of its input is never merged, so that its reason shows.
    """
    told = {reason for result in report.checks if result.examined for reason in result.gaps}
    by_reason, with_gaps = defaultdict(list), set()
    for result in (result for result in report.checks if result.result == "not-tested"):
        # A reason that a rule which ran also gives is shown only once, with that rule.
        own = [reason for reason in result.skipped if reason not in told]
        reason = "; ".join(own) if own and SWITCHED_OFF not in result.skipped else result.why_not_tested
        by_reason[reason].append(result.check.id)
        if any(gap in reason for gap in result.gaps):
            with_gaps.add(result.check.id)
    idle = [reason for reason, rules in by_reason.items() if with_gaps.isdisjoint(rules)]
    if not verbose and len(idle) > _MOST_IDLE_REASONS:
        rules = [rule for reason in idle for rule in by_reason.pop(reason)]
        yield f"{_by_family(report, rules)}: {_IDLE}"
    for reason, rules in by_reason.items():
        yield f"{_name_rules(report, rules, reason)}: {reason}"


def _partly_tested(report: Report) -> Iterator[str]:
    rows = defaultdict(list)
    for result in (result for result in report.checks if result.examined):
        for reason in result.skipped | result.gaps:
            # A gap with no path is only part of a subject, so it cannot be counted in whole subjects.
            is_counted = reason in result.skipped and result.gaps.get(reason) != []
            where = counted(result.skipped[reason], result.check.over.noun) if is_counted else "part"
            if reason.endswith(NOT_READ):
                paths = result.gaps[reason]
                where = f"{counted(len(paths), 'place')} ({brief_list(sorted(set(paths)), 2)})"
            rows[reason, where].append(result.check.id)
    for (reason, where), rules in rows.items():
        yield f"{_name_rules(report, rules, reason)}, in {where}: {reason}"
    if report.since is not None:
        yield f"lines of prose that have not changed since {report.since}"


def _unread(report: Report) -> Iterator[str]:
    broken = {error.location.path: "could not be read in full" for error in report.errors if error.location}
    by_reason = defaultdict(list)
    for path, reason in (report.not_read | broken).items():
        by_reason[reason].append(path)
    for reason, paths in by_reason.items():
        yield f"{brief_list(paths, 2)}: {reason}"
    if report.excluded:
        yield f"{', '.join(report.excluded)}: excluded by the config"


def _name_rules(report: Report, rules: list[str], reason: str) -> str:
    """Return a short label for a list of rule ids, with "prose rules" in place of all those under "prose/".

    A long list is only counted, unless the user switched those rules off, or needs Vale for them.
    """
    if ONLY_VALE in reason:
        return ", ".join(rules)
    if len(rules) > 5 and reason != SWITCHED_OFF:
        return _by_family(report, rules)
    whole = _whole_families(report, rules)
    families = Counter(rule.partition("/")[0] for rule in rules)
    names = (
        f"{family} rules" if (family := rule.partition("/")[0]) in whole and families[family] > 1 else rule
        for rule in rules
    )
    return ", ".join(dict.fromkeys(names))


def _by_family(report: Report, rules: list[str]) -> str:
    whole = _whole_families(report, rules)
    families = Counter(rule.partition("/")[0] for rule in rules)
    parts = [counted(count, f"{family} rule") for family, count in families.items() if family not in whole]
    if whole:
        parts.append(f"the {listed(whole)} rules" if parts else f"{listed(whole)} rules")
    return listed(parts)


def _whole_families(report: Report, rules: list[str]) -> list[str]:
    others = {result.check.family for result in report.checks if result.check.id not in rules}
    return [
        name for name in dict.fromkeys(result.check.family for result in report.checks) if name not in others
    ]
