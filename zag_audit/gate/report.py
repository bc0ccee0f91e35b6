"""`Report` and its parts, which hold the results of one run of the gate."""

from collections.abc import Iterable
from datetime import date
from typing import Any, Literal

from msgspec import Struct

from zag_audit.checks.check import Check
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import SEVERITIES, Accepted, Finding, Result, Severity
from zag_audit.core.location import Location
from zag_audit.core.unfetched_files import REASONS
from zag_audit.readers.prose.readability import Readability

READERS_QUESTIONS = ("whether readers understand the text", "whether a screen-reader user can finish a task")
UNDECIDABLE_QUESTIONS = (*READERS_QUESTIONS, "whether a risk treatment works in practice")
"""Examples of questions about a product that only a person can answer, which reports list as not tested."""
NOT_READ = "was not read"
SWITCHED_OFF = "switched off"
OTHER_PROFILE = "not part of the prose profile"
TRANSLATED = "holds another language, so not tested in full by the English rules"
ACCEPTED_BY = {"baseline": "the baseline", "waiver": "waivers", "inline": "inline comments"}
_RANKS = {severity: rank for rank, severity in enumerate(SEVERITIES)}


class RuleTally(Struct, omit_defaults=True):
    """What one rule examined, found and left untested in a run of the gate, which decides if it passed."""

    examined: int = 0
    faults: int = 0
    """The number of problems that the rule found, with those that a baseline or waiver accepts.

    Accepting one opens the gate, but passes nothing.
    """
    errored: bool = False
    skipped: dict[str, int] = {}
    """The number of files or other subjects that the rule did not examine, by reason."""
    gaps: dict[str, list[str]] = {}
    """The reasons why a rule's result does not cover the whole repository, each with the paths concerned."""
    aspects: set[str] = set()
    """The names of this rule's sub-checks that had something to examine.

    Only a rule whose sub-checks are evidence for different requirements of a standard lists them.
    """
    until: date | None = None
    """The last day on which the rule's result counts as evidence, if it expires."""

    @property
    def result(self) -> Result:
        """The rule's result: errored, failed, passed or not-tested, whichever first applies.

        Invariant: a rule passes only if it examined something, with no error and no fault.
        """
        if self.errored:
            return "errored"
        if self.faults:
            return "failed"
        return "passed" if self.examined else "not-tested"

    @property
    def unfetched(self) -> dict[str, str]:
        """The files that the check needed and this checkout could not give, each with the reason."""
        return {path: reason for reason in REASONS for path in self.gaps.get(reason, ())}

    def skip(self, reason: str, count: int) -> None:
        """Note that the rule did not examine `count` files or other subjects, for this reason."""
        self.skipped[reason] = self.skipped.get(reason, 0) + count

    def gap(self, reason: str, *paths: str) -> None:
        """Note a reason why a rule's result does not cover the whole repository, and the paths concerned."""
        self.gaps.setdefault(reason, []).extend(filter(None, paths))

    def holds_until(self, day: date | None) -> None:
        """Make the rule's result expire as evidence after `day`, unless it already expires earlier."""
        self.until = min(filter(None, (self.until, day)), default=None)

    def add(self, other: "RuleTally") -> None:
        """Merge in the counts and untested paths from the same rule's run on other files.

        If either result expires as evidence, the merged one expires on the earlier date.
        """
        self.examined += other.examined
        self.faults += other.faults
        self.errored |= other.errored
        if other.skipped or other.gaps or other.aspects:
            for reason, count in other.skipped.items():
                self.skip(reason, count)
            for reason, paths in other.gaps.items():
                self.gap(reason, *paths)
            self.aspects |= other.aspects
        if other.until:
            self.holds_until(other.until)


class CheckResult(RuleTally, kw_only=True):
    """One rule's check, with its counts of what it examined, found and skipped in a whole run of the gate."""

    check: Check[Any]

    @property
    def why_not_tested(self) -> str:
        """The reason why the check examined nothing."""
        return "; ".join(self.skipped) or self.check.over.when_absent


class Notice(Struct, frozen=True):
    """A housekeeping message, such as that a baseline entry is no longer needed. It never fails the gate."""

    kind: str
    location: Location
    message: str
    hint: str


class Obstacle(Struct, frozen=True):
    """A problem in the evidence, such as an unmet requirement of a standard, that makes the gate fail."""

    kind: Literal["ledger", "evidence", "requirement", "risk", "metric", "history"]
    id: str
    status: Result | Literal["not-mitigated"]
    message: str
    hint: str


class Release(Struct, frozen=True):
    """The ids of the requirements that do not block a release: passed, not applicable or waived."""

    passed: list[str]
    not_applicable: list[str]
    waived: list[str]


class Report(Struct):
    """The results of one run of the gate: its checks, findings, notices, errors and obstacles."""

    checks: list[CheckResult] = []
    findings: list[Finding] = []
    accepted: list[Accepted] = []
    notices: list[Notice] = []
    errors: list[ZagError] = []
    obstacles: list[Obstacle] = []
    release: Release | None = None
    recorded: str | None = None
    """The ledger file in which this run of the gate was recorded as evidence, if it was."""
    not_read: dict[str, str] = {}
    """The files that this run of the gate did not read, or did not test in full, each with the reason."""
    excluded: tuple[str, ...] = ()
    fail_on: Severity = "warning"
    vale_fails_on: Severity = "error"
    """The lowest severity at which a finding of a Vale rule fails. Vale itself fails only on errors."""
    since: str | None = None
    readability: list[Readability] | None = None
    checkout_prefix: str = ""
    """The prefix that a CI service needs on each path, when the root is a folder inside its checkout."""

    def add_errors(self, errors: Iterable[ZagError]) -> None:
        """Add errors to the report, without repeats. Several steps can fail on the same file."""
        self.errors = list({error.args: error for error in (*self.errors, *errors)}.values())

    @property
    def unfetched(self) -> dict[str, str]:
        """The files that any check needed and this checkout could not give, each with the reason."""
        return dict(sorted({item for result in self.checks for item in result.unfetched.items()}))

    def closes_gate(self, finding: Finding) -> bool:
        """Return whether a finding is severe enough to fail the gate."""
        lowest = self.vale_fails_on if finding.rule.startswith("vale/") else self.fail_on
        return _RANKS[finding.severity] <= _RANKS[lowest]

    def without_repeats(self) -> list[Finding]:
        """Return the findings to show: one for a repeated word that both our rule and a Vale rule report.

        The one that stays closes the gate if either does. Baselines, fixes and evidence go by all findings.
        """
        ours = {each.location: each for each in self.findings if each.rule == "prose/repeated-word"}
        repeats = set()
        for theirs in self.findings if ours else ():
            if theirs.rule.startswith("vale/") and (own := ours.get(theirs.location)):
                repeats.add(theirs if self.closes_gate(own) and not self.closes_gate(theirs) else own)
        return [each for each in self.findings if each not in repeats] if repeats else self.findings

    @property
    def exit_status(self) -> int:
        """The gate's exit status: 2 for an error, 1 for a severe enough finding or bad evidence, else 0."""
        return 2 if self.errors else int(bool(self.obstacles) or any(map(self.closes_gate, self.findings)))
