"""The acceptance of findings by waivers and the baseline, with notices for entries that accept nothing.

Invariants:
- An accepted finding no longer closes the gate, but its check stays failed.
- A waiver accepts nothing after its last day.
- A waiver or a baseline entry is called unused only if this run looked for its findings.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.core.findings import Accepted, AcceptedBy, Finding
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location
from zag_audit.gate.baseline import BASELINE_FILE, BaselineEntry, entries_near, match
from zag_audit.gate.report import Notice, Report
from zag_audit.project.config import Waiver
from zag_audit.project.globs import matcher, typo_hint
from zag_audit.project.project import Project

_UNEXAMINED = "agent/unexamined-action"


def rule_waivers(project: Project) -> list[Waiver]:
    """Return the config's waivers that accept a rule's findings."""
    return [waiver for waiver in project.config.waivers if not _names_a_requirement(project, waiver)]


def requirement_waivers(project: Project) -> list[Waiver]:
    """Return the config's waivers that accept an unmet requirement."""
    return [waiver for waiver in project.config.waivers if _names_a_requirement(project, waiver)]


def covers(waiver: Waiver, rule: str, path: str) -> bool:
    """Return whether a waiver names this rule or its family, and this path. Its expiry is not checked.

    No waiver covers the unexamined lines of an agent's log, since it would also cover those that come later.
    """
    if rule == _UNEXAMINED and path != CONFIG_FILE:
        return False
    in_place = not waiver.paths or matcher(waiver.paths)(path)
    return in_place and waiver.rule in (rule, rule.partition("/")[0])


def expiry_notice(waiver: Waiver, remedy: str) -> Notice:
    """Return the notice for an expired waiver. `remedy` starts the hint, as in "Fix the findings"."""
    message = f"The waiver of {waiver.target} by {waiver.owner} ended on {waiver.expires}."
    hint = f"{remedy} and remove it, or ask its owner to renew it."
    return Notice("expired-waiver", waiver.target.location, message, hint)


def _names_a_requirement(project: Project, waiver: Waiver) -> bool:
    """Return whether a waiver is for a requirement. Its "rule" key may hold one, as the ids look alike."""
    if waiver.rule is None:
        return True
    prefix = waiver.rule.partition("/")[0]
    return (
        prefix not in RuleCatalog(project).families
        and project.registry.canonical_id(prefix) in project.registry.ids
    )


def apply_waivers(report: Report, project: Project, whole: bool) -> None:
    """Accept the findings that unexpired waivers cover, and add notices for expired and unused waivers.

    `whole` says that the run covered every rule and file. Only then can a waiver be called unused.
    """
    # Unexpired waivers go first, so that a renewed waiver accepts the findings of the expired one.
    for waiver in sorted(rule_waivers(project), key=lambda waiver: waiver.expires, reverse=True):
        covered = {
            finding.fingerprint
            for finding in report.findings
            if covers(waiver, finding.rule, finding.location.path)
        }
        results = [
            result for result in report.checks if waiver.target in (result.check.id, result.check.family)
        ]
        # 1. An expired waiver accepts nothing, and gets a notice if its rule ran.
        if waiver.expires < project.today:
            if results:
                report.notices.append(expiry_notice(waiver, "Fix the findings"))
        # 2. An unexpired waiver accepts the findings that it covers.
        elif covered:
            _accept(report, covered, "waiver", f"{waiver.reason} ({waiver.owner}, until {waiver.expires})")
        # 3. A waiver for lines that only the baseline accepts gets a notice that says so.
        elif waiver.rule == _UNEXAMINED and any(each.rule == _UNEXAMINED for each in report.findings):
            message = "A waiver cannot accept the lines of a log, since it would also accept later ones."
            hint = f'Remove it, read the lines, and run "zag-audit baseline --select {_UNEXAMINED}".'
            report.notices.append(Notice("unused-waiver", waiver.target.location, message, hint))
        # 4. A waiver that covers nothing is unused, if the run was complete.
        elif whole and not (report.errors or any(result.unfetched for result in results)):
            wrong = (path for path in waiver.paths or () if not any(map(matcher((path,)), project.files)))
            hint = next(filter(None, (typo_hint(path, project.files) for path in wrong)), "Remove it.")
            message = f"The waiver of {waiver.target} covers no finding."
            report.notices.append(Notice("unused-waiver", waiver.target.location, message, hint))


def apply_baseline(
    report: Report,
    root: Path,
    entries: Sequence[BaselineEntry],
    looked_for: Callable[[BaselineEntry], bool],
    documents: Sequence[str] | None,
) -> None:
    """Mark the findings that the baseline lists as accepted, and add notices for its unused entries.

    An entry is unused if it matches no finding, and `looked_for` says that this run looked for one.
    `documents` are the only files that the run looked in, or None if it was not limited so.
    """
    if not entries:
        return
    everything = [*report.findings, *(accepted.finding for accepted in report.accepted)]
    near = entries
    if documents is not None:
        near = entries_near(root, entries, {*documents, *(finding.location.path for finding in everything)})
    fingerprints, unmatched = match(root, near, everything)
    _accept(report, fingerprints, "baseline", f"It is in {BASELINE_FILE}.")
    report.notices += _dead_entry_notices(entries, sorted(filter(looked_for, unmatched)), report.findings)


def _dead_entry_notices(
    entries: Sequence[BaselineEntry], dead: Sequence[BaselineEntry], new: Sequence[Finding]
) -> Iterator[Notice]:
    lines = {entry: line for line, entry in enumerate(entries, 2)} if dead else {}
    with_new_findings = {(finding.location.path, finding.rule) for finding in new} if dead else set()
    # Only a few notices are shown, and these explain why the gate has closed.
    for entry in sorted(dead, key=lambda entry: (entry.path, entry.rule) not in with_new_findings):
        message = f"The baseline entry for {entry.rule} in {entry.path} is dead: it matches no finding."
        location = Location.point(BASELINE_FILE, lines[entry])
        hint = 'Run "zag-audit baseline --prune".'
        if (entry.path, entry.rule) in with_new_findings:
            hint = (
                "An edit or a patch may have made the new finding there out of it. If so, fix that,"
                f' or run "zag-audit baseline --select {entry.rule}" to accept all findings of the rule.'
            )
        yield Notice("dead-baseline-entry", location, message, hint)


def _accept(report: Report, fingerprints: set[str], by: AcceptedBy, reason: str) -> None:
    report.accepted += (Accepted(f, by, reason) for f in report.findings if f.fingerprint in fingerprints)
    report.findings = [finding for finding in report.findings if finding.fingerprint not in fingerprints]
