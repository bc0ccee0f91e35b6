"""`open` and `Audit`, which give Python code read-only tables of a repository or an evidence pack."""

import os
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec.json import decode

from zag_audit.api import conversion
from zag_audit.api.conversion import flat_row
from zag_audit.api.events import imported_events, logged_events
from zag_audit.api.rows import Rows, render
from zag_audit.api.timeline import Timeline
from zag_audit.api.values import (
    Account,
    Control,
    Decision,
    Entry,
    Event,
    Evidence,
    Measure,
    Pair,
    PastMeasure,
    Requirement,
    Risk,
    Session,
    Tally,
)
from zag_audit.checks.agent.logs import AgentLogs
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import find_root
from zag_audit.core.notation import parse_date
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.store import Ledger
from zag_audit.project.files import is_pack
from zag_audit.project.project import Project
from zag_audit.project.targets import missing_path_error
from zag_audit.publish.dossier.agent_activity import Comparison
from zag_audit.publish.dossier.dossier import Concept, Dossier, open_dossier
from zag_audit.publish.dossier.findings import Finding, findings_for_report
from zag_audit.publish.pack.manifest import BASIS, REPORT, Basis
from zag_audit.publish.pack.verification import open_pack
from zag_audit.readers.prose.readability import Readability, measure_readability


class Audit:
    """A read-only view of a repository or a pack, as `zag_audit.open` returns it.

    Each table is read once. Open the folder again to see a later change.
    """

    def __init__(
        self, dossier: Dossier, ledger: Ledger, specs: Iterable[EvidenceSpec], repository: Project | None
    ) -> None:
        self._dossier = dossier
        self._ledger = ledger
        self._specs = list(specs)
        self._repository = repository
        self.project: str = str(dossier.context.project)
        self.as_of: date = dossier.context.as_of
        self.commit: str | None = dossier.context.commit

    @cached_property
    def requirements(self) -> Rows[Requirement]:
        """The requirements of each claimed or tracked standard, with their status."""
        return Rows(
            Requirement, (flat_row(Requirement, each) for each in self._dossier.statement.requirements)
        )

    @cached_property
    def evidence(self) -> Rows[Evidence]:
        """A table of the ledger's evidence: entries that are current or stale, and replaced failures.

        An entry is stale once its files have changed. A failure is replaced by a later entry, as by a rerun.
        """
        return Rows(Evidence, conversion.evidence_of(self._dossier))

    @cached_property
    def history(self) -> Rows[Entry]:
        """Every check, run and attestation in the ledger, oldest first."""
        return Rows(Entry, conversion.history_of(self._ledger.history()), self._gaps())

    @cached_property
    def findings(self) -> Rows[Finding]:
        """The rules' findings, accepted ones included. In a repository, the first use runs the rules."""
        found = findings_for_report(self._repository) if self._repository else self._dossier.findings
        return Rows(Finding, (flat_row(Finding, each) for each in found.items), found.incomplete)

    @cached_property
    def measures(self) -> Rows[Measure]:
        """The newest recorded value of each measurement, and each declared metric that was never measured."""
        return Rows(Measure, conversion.measures_of(self._dossier))

    @cached_property
    def past_measures(self) -> Rows[PastMeasure]:
        """Every measured value in the ledger, oldest first."""
        return Rows(PastMeasure, conversion.past_measures_of(self._ledger), self._gaps())

    @cached_property
    def risks(self) -> Rows[Risk]:
        """The risk register, with the status that the evidence gives each risk."""
        return Rows(Risk, map(conversion.risk_of, self._dossier.risks))

    @cached_property
    def controls(self) -> Rows[Control]:
        """The controls of each risk in the risk register, with their status."""
        risks = self._dossier.risks
        return Rows(
            Control, (flat_row(Control, each, risk=risk.id) for risk in risks for each in risk.controls)
        )

    @cached_property
    def concepts(self) -> Rows[Concept]:
        """The concepts of the repository's vocabulary."""
        problems = (
            map(str, self._repository.vocabulary.problems) if self._repository else self._pack_problems()
        )
        return Rows(Concept, (flat_row(Concept, each) for each in self._dossier.concepts), problems)

    @cached_property
    def pairs(self) -> Rows[Pair]:
        """The pairs of colours in each theme, with their contrast."""
        pairs = (flat_row(Pair, pair) for theme in self._dossier.accessibility.themes for pair in theme.pairs)
        return Rows(
            Pair,
            pairs,
            findings_for_report(self._repository, ["theme"]).incomplete
            if self._repository
            else self._pack_problems(),
        )

    @cached_property
    def readability(self) -> Rows[Readability]:
        """The readability figures of each document. They only inform, and no status rests on them."""
        if not (repository := self._repository):
            return Rows(
                Readability, [], ["A pack holds no documents. Open the repository for these figures."]
            )
        figures, errors = measure_readability(repository.documents, repository.document)
        return Rows(Readability, (flat_row(Readability, each) for each in figures), map(str, errors))

    @cached_property
    def events(self) -> Rows[Event]:
        """The events of the event log, and then those of the imported logs. A damaged log raises an error."""
        if not (repository := self._repository):
            return Rows(Event, [], ["A pack holds counts, and no event log. Open the repository for that."])
        work = repository.agent_logs
        if integrity_flaws := AgentLogs(repository).integrity_flaws:
            hint = 'Run "zag-audit check --select agent/broken-log" for all that is wrong with it.'
            raise ZagError(integrity_flaws[0].message, hint, integrity_flaws[0].location)
        own = logged_events(repository.root) if work.log_audit else []
        logs = work.transcripts and work.beyond_hook  # the first raises an error if a log cannot be read
        imported = (row for log in logs for row in imported_events(log))
        return Rows(Event, chain(own, imported), [] if work.log_audit else [self._why_no_log()])

    @cached_property
    def accounts(self) -> Rows[Account]:
        """Summaries of agent activity: one for the event log or its last checkpoint, one per imported log."""
        return Rows(Account, conversion.accounts_of(self._dossier), self._log_problems())

    @cached_property
    def tallies(self) -> Rows[Tally]:
        """The detailed counts behind each agent log's summary in `accounts`, such as refusals by rule."""
        return Rows(Tally, conversion.tallies_of(self._dossier), self._log_problems())

    @cached_property
    def comparisons(self) -> Rows[Comparison]:
        """The team's declarations about its agents, each beside what the logs show."""
        comparisons = self._dossier.system_card.comparisons
        return Rows(Comparison, (flat_row(Comparison, each) for each in comparisons), self._log_problems())

    @cached_property
    def sessions(self) -> Rows[Session]:
        """The agents' sessions, the newest first: who ran each, on which files, and at what cost."""
        return Rows(Session, conversion.sessions_of(self._dossier), self._missing_sessions())

    @cached_property
    def decisions(self) -> Rows[Decision]:
        """The refusals and approvals in each of the agents' sessions."""
        return Rows(Decision, conversion.decisions_of(self._dossier), self._missing_sessions())

    def timeline(self, standards: Sequence[str] | None = None) -> Timeline:
        """Return the standards over time, what went stale and what expires next.

        Given the ids of some `standards`, it draws only on those, and on the evidence that they use.
        """
        return Timeline(self._dossier, self._ledger, self._specs, standards, self._repository is None)

    def _why_no_log(self) -> str:
        if any(account.basis == "checkpoint" for account in self.accounts):
            return "The event log is not here. A checkpoint keeps its counts, as history."
        return "There is no event log here. That does not show that no agent has worked here."

    def _log_problems(self) -> list[str]:
        return [each.problem for each in self._dossier.system_card.accounts if each.problem]

    def _missing_sessions(self) -> list[str]:
        report = self._dossier.activity
        return [*report.problems, *report.incomplete] if report else ["This pack does not list sessions."]

    def _gaps(self) -> list[str]:
        return [f"The ledger has a gap: {gap.reason}" for gap in self._dossier.context.gaps]

    def _pack_problems(self) -> list[str]:
        """Return the reasons, as an evidence pack states them, why the tables read from it may lack rows.

        The pack does not say which table each reason concerns.
        """
        return self._dossier.findings.incomplete

    def __repr__(self) -> str:
        return f"<Audit of {self.project!r} as of {self.as_of}>"

    def _repr_html_(self) -> str:
        return render("audit", context=self._dossier.context, is_pack=self._repository is None, is_part=False)


def open(
    path: str | os.PathLike[str] = ".",
    *,
    ledger: str | os.PathLike[str] | None = None,
    as_of: date | str | None = None,
) -> Audit:
    """Open a pack, or the repository that holds a folder, and return its `Audit`.

    `ledger` and `as_of` work like the flags --ledger and --as-of. A ledger or a pack that fails to verify
    raises `zag_audit.api.ZagError`.
    """
    folder = _folder(Path(path).expanduser())
    # A pack that has lost its manifest must not open as a repository with nothing in it.
    if is_pack(folder) or all((folder / name).is_file() for name in (REPORT, BASIS)):
        if ledger is not None or as_of is not None:
            raise ZagError("A pack has its own ledger and day.", 'Leave out "ledger" and "as_of".')
        dossier, packed = open_pack(folder)
        return Audit(dossier, packed, decode((folder / BASIS).read_bytes(), type=Basis).demands, None)
    root = find_root(folder)
    # Some parts are read later, perhaps from another working folder.
    project = Project.open(
        root, _day(as_of), None if ledger is None else Path(ledger).expanduser().absolute()
    )
    dossier, evaluator = open_dossier(project, search=False)
    return Audit(dossier, evaluator.ledger, evaluator.demands.values(), project)


def _folder(path: Path) -> Path:
    if not path.exists():
        raise missing_path_error(path)
    if not path.is_dir():
        raise ZagError(f'"{path}" is not a folder.', "Name the folder that holds the repository or the pack.")
    return path.resolve()


def _day(given: date | str | None) -> date:
    if isinstance(given, date):
        return date(given.year, given.month, given.day)  # a datetime is a date, but does not compare with one
    return date.today() if given is None else parse_date(given)
