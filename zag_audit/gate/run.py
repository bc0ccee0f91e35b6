"""`run_gate`, which runs the rules on a project and builds the report."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import WHOLE_PROJECT, Check
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Finding, Severity
from zag_audit.core.location import Location
from zag_audit.core.unfetched_files import REASONS
from zag_audit.gate.acceptance import apply_baseline, apply_waivers
from zag_audit.gate.baseline import BASELINE_FILE, BaselineEntry, read_baseline
from zag_audit.gate.config_validation import (
    require_gate_files,
    unused_exclusions,
    validate_config,
)
from zag_audit.gate.examination import SubjectOutcome
from zag_audit.gate.outcome_cache import examine_changed
from zag_audit.gate.report import TRANSLATED, CheckResult, Notice, Report
from zag_audit.gate.workers import ProgressCallback, examine_all, no_progress
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS
from zag_audit.readers.prose.language import NOT_ENGLISH

if TYPE_CHECKING:
    from zag_audit.project.changes import Changes

ErrorSource = Callable[[], Iterable[ZagError]]
OutcomeSource = Callable[[], Iterable[tuple[Check[Any], SubjectOutcome]]]


class GateRequest(Struct, frozen=True):
    """The options for one run of the gate: which rules, on which files, and what closes the gate."""

    select: Sequence[str] = ()
    """The ids of the rules and families to run. If it is empty, all run."""
    fail_on: Severity | None = None
    """The lowest severity that fails. By default that is a warning, or an error for Vale's rules."""
    use_baseline: bool = True
    since: str | None = None
    families: Sequence[str] | None = None
    """The families of rules, such as "prose", that the command may run, or None for all.

    The rules that the user picks with --select must belong to these.
    """
    documents: Sequence[str] | None = None
    """The files for the prose rules, in place of the config's."""
    use_cache: bool = False
    """Whether the prose rules may use the findings of earlier runs. Evidence must never rest on those.

    It is meant for a project that was opened for this run.
    """

    @property
    def is_whole(self) -> bool:
        """Whether the gate's run is not limited to some rules or families, or to changes since a commit."""
        return not self.select and self.since is None and self.families is None


def run_gate(
    project: Project,
    request: GateRequest,
    watch: ProgressCallback = no_progress,
    *,
    more_errors: ErrorSource = tuple,
    more_outcomes: OutcomeSource = tuple,
    prepare: Callable[[Check[Any]], Check[Any]] = lambda check: check,
) -> Report:
    """Run the requested rules on the project's files, and apply the waivers and the baseline.

    Through the callbacks `more_errors` and `more_outcomes`, a caller can add errors and rule results that the
    gate cannot find for itself. Both are called only after the config has been validated, and what they give
    is treated like the gate's own results. `prepare` can give a rule on the whole project another reader.
    """
    return _Run(project, request, watch).report(more_errors, more_outcomes, prepare)


class _Run:
    """The state of one run of the gate."""

    def __init__(self, project: Project, request: GateRequest, watch: ProgressCallback) -> None:
        self._project = project
        self._request = request
        self._watch = watch
        self._catalog = RuleCatalog(project)
        self._report = Report(excluded=project.config.exclude, since=request.since)
        if request.fail_on:
            self._report.fail_on = self._report.vale_fails_on = request.fail_on
        self._results: dict[str, CheckResult] = {}
        self._documents = set(request.documents or ())
        self._changes: Changes | None = None
        if request.since is not None:
            from zag_audit.project import changes

            self._changes = changes.Changes(project.root, request.since)

    def report(
        self,
        more_errors: ErrorSource,
        more_outcomes: OutcomeSource,
        prepare: Callable[[Check[Any]], Check[Any]],
    ) -> Report:
        project, request, report = self._project, self._request, self._report
        # 1. Refuse a bad selection, an incomplete checkout, a bad config or a damaged baseline.
        checks = list(map(prepare, self._chosen_checks()))
        if request.families is None:
            require_gate_files(project, with_ledger=not request.select)
        project.checkout.require(BASELINE_FILE)
        validate_config(project, self._catalog)
        baseline = read_baseline(project.root) if request.use_baseline else []
        report.add_errors(more_errors())
        if request.families is None:
            report.notices += unused_exclusions(project)
        for family in dict.fromkeys(check.family for check in checks):
            for key, why in self._catalog.family(family).unheeded(project):
                message = f'"{key}" is not honoured: {why}.'
                report.notices.append(
                    Notice("unused-setting", key.location, message, "Correct it, or keep it for Vale.")
                )
        # 2. Run the checks, grouped so that each subject is read once. All prose rules must be in one
        #    group, since the last of them looks at which suppressions the others used.
        checks.sort(key=lambda check: not check.over.is_prose)
        for _, group in groupby(checks, key=lambda check: check.over):
            self._examine(list(group))
        try:
            for check, outcome in more_outcomes():
                self._add_outcomes([CheckResult(check=check)], [outcome])
        except ZagError as error:  # the other findings are still worth seeing
            report.add_errors([error])
        # 3. List the files that were not read, or not tested in full.
        report.not_read = project.set_aside | report.unfetched
        for result in report.checks:
            report.not_read |= dict.fromkeys(result.gaps.get(NOT_ENGLISH, ()), TRANSLATED)
        report.findings.sort(key=_sort_key)
        # 4. Accept findings: by waivers first, and then by the baseline.
        apply_waivers(report, project, request.is_whole)
        apply_baseline(report, project.root, baseline, self._looked_for, request.documents)
        if self._changes:
            # 5. Keep only findings in the change. This comes last, so that old ones still match the baseline.
            report.findings = [finding for finding in report.findings if self._is_in_the_change(finding)]
            report.accepted = [item for item in report.accepted if self._is_in_the_change(item.finding)]
        report.accepted.sort(key=lambda accepted: _sort_key(accepted.finding))
        return report

    def _chosen_checks(self) -> list[Check[Any]]:
        families = self._request.families
        checks = self._catalog.select(self._request.select) or self._catalog.all(families)
        for check in checks:
            if families is not None and check.family not in families:
                kind = f"{families[-1]} rule"
                what = f"in a family of {kind}s" if check.over.is_prose else f"a {kind}"
                raise ZagError(f'"{check.id}" is not {what}.', 'Run it with "zag-audit check".')
        return [check for check in checks if check.family not in PAGE_TOOLS]

    def _examine(self, checks: list[Check[Any]]) -> None:
        project, subjects = self._project, checks[0].over
        results = [CheckResult(check=check) for check in checks]
        names = subjects.names(project) if self._request.documents is None else self._request.documents
        if changes := self._changes:
            sources = {name: subjects.sources(project) if name == WHOLE_PROJECT else [name] for name in names}
            names = [name for name in names if any(map(changes.touches, sources[name])) or not sources[name]]
            for result in results if len(names) < len(sources) else ():
                result.skip(f"unchanged since {changes.ref}", len(sources) - len(names))
        examine = partial(examine_all, project, checks, watch=self._watch)
        is_cached = self._request.use_cache and subjects.is_prose
        self._add_outcomes(
            results, examine_changed(project, checks, names, examine) if is_cached else examine(names)
        )

    def _add_outcomes(self, results: list[CheckResult], outcomes: Sequence[SubjectOutcome]) -> None:
        report = self._report
        report.add_errors(error for outcome in outcomes for error in outcome.errors)
        for outcome in outcomes:
            report.findings += outcome.findings
            report.accepted += outcome.accepted
            for result in results:
                result.add(outcome.tallies[result.check.id])
        report.checks += results
        self._results |= {result.check.id: result for result in results}

    def _is_in_the_change(self, finding: Finding) -> bool:
        # A new line in a vocabulary can close a loop that is reported on an old one.
        result = self._results.get(finding.rule)
        by_line = result is not None and result.check.over.is_prose
        return not (by_line and self._changes) or self._changes.covers(finding.location)

    def _looked_for(self, entry: BaselineEntry) -> bool:
        """Return whether this gate run would have found a baseline entry's finding, were it still there."""
        request = self._request
        if request.since is not None:
            return False
        if (result := self._results.get(entry.rule)) is None:
            return request.is_whole  # so the rule no longer exists
        if result.errored or result.gaps.keys() & REASONS:
            return False
        return request.families is None if request.documents is None else entry.path in self._documents


def _sort_key(finding: Finding) -> tuple[Location, str]:
    return finding.fault.location, finding.rule
