"""Builds the report on agents' activity: their sessions, and the sums for each person and agent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct

from zag_audit.checks.agent.logs import first_in_words, load_agent_logs
from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.layout import LOG
from zag_audit.ledger.checkpoints import past_checkpoints
from zag_audit.project.project import Project
from zag_audit.workspace.activity.hook_coverage import HookCoverage, hooked_calls
from zag_audit.workspace.activity.importers.transcript import Transcript
from zag_audit.workspace.activity.session_reader import SessionReader
from zag_audit.workspace.activity.sessions import Period, Session
from zag_audit.workspace.activity.traversal import LogWalker
from zag_audit.workspace.eventlog.events import LogEvent
from zag_audit.workspace.eventlog.hook_events import HookDecided, HookFinished

_SUMS = ("calls", "files_read", "files_changed", "commits", "refusals", "approvals", "tokens", "cost_usd")


class Selection(Struct, frozen=True, kw_only=True):
    """The filters of a report on agents' activity. A null one leaves nothing out."""

    since: date | None = None
    until: date | None = None
    person: str | None = None
    agent: str | None = None
    session: str | None = None
    """The start of a session's id."""
    file: str | None = None
    """A file, a folder or a glob, from the project's root."""


class Totals(Struct, frozen=True, kw_only=True):
    """The sums over some sessions. A file or a commit counts once, and a null figure is not known."""

    sessions: int
    first_at: str | None
    last_at: str | None
    models: tuple[str, ...] | None
    calls: int | None
    unhooked_calls: int
    files_read: int | None
    files_changed: int | None
    commits: int | None
    refusals: int | None
    approvals: int | None
    tokens: int | None
    cost_usd: float | None
    partial_facts: tuple[str, ...]
    """The names of the figures that are lower bounds."""


class Operator(Struct, frozen=True):
    """The sums for one person's sessions with one agent."""

    person: str | None
    agent: str
    totals: Totals


class ActivityReport(Struct, frozen=True, kw_only=True):
    """Who ran which agent, and what each session did."""

    selection: Selection
    totals: Totals
    operators: list[Operator]
    sessions: list[Session]
    """The sessions, the newest first."""
    limits: list[str]
    """The reasons why facts of these sessions are partial or not known."""
    problems: list[str]
    """A sentence for each log that is damaged or cannot be read."""
    incomplete: list[str]
    """The other reasons why sessions may be missing."""


@lru_cache(maxsize=1)  # the system card and the pack's page both call this
def activity_of(project: Project, selection: Selection | None = None) -> ActivityReport:
    """Return the report on a project's event log, and on the logs that its config names."""
    selection = selection or Selection()
    logs, reader = load_agent_logs(project), SessionReader(Period(selection.since, selection.until))
    work, coverage = logs.work, logs.work.hook_coverage
    # One walk gives the sessions and the damage. The audit, which decides each request again, is not needed.
    if walk := LogWalker(project.root) if work.has_log() else None:
        of_hook: list[tuple[int, LogEvent]] = []
        reader.add_runs(project.root, _noting_hook(walk, of_hook))
        if not work.readable_transcripts:  # with nothing to pair them with, the hook's calls are yet unread
            coverage = HookCoverage(hooked_calls(of_hook), [])
        checkpoints = logs.checkpoints_at(walk.verification.events)
        damage = first_in_words(walk.damage or checkpoints.losses(walk.recoveries) or walk.bad_objects())
    else:
        checkpoints, damage = logs.checkpoints, logs.damage
    reader.add_other_agents(coverage)
    problems = [*filter(None, [damage]), *map(_in_brief, work.problems)]
    incomplete = [f'No log here matches "{pattern}".' for pattern in work.unmatched]
    first_link = checkpoints.first_link if walk else None
    if others := [
        each for each in past_checkpoints(logs.ledger.checkpoints, first_link) if each.entry.activity.first_at
    ]:
        elsewhere = counted(len(others), "other event log")
        incomplete.append(f"The ledger sums up {elsewhere}, whose sessions are not at hand.")
    if checkpoints.has_accepted_loss:
        incomplete.append("A person has accepted that the event log lost a part.")
    if walk and walk.has_unknown_events:
        incomplete.append(f"Some events in {LOG} could not be examined.")
    return _report(reader, selection, problems, incomplete)


def _noting_hook(walk: LogWalker, of_hook: list[tuple[int, LogEvent]]) -> Iterator[tuple[int, LogEvent]]:
    """Yield the log's events, but put those of the hook in a list. That saves a pass over the log."""
    for each in walk:
        if isinstance(each[1], (HookDecided, HookFinished)):
            of_hook.append(each)
        else:
            yield each


def activity_in_files(readings: Sequence[Transcript | ZagError], selection: Selection) -> ActivityReport:
    """Return the report on some logs of other agents, given each one's transcript or error."""
    reader = SessionReader(Period(selection.since, selection.until))
    reader.add_other_agents(HookCoverage([], [each for each in readings if isinstance(each, Transcript)]))
    return _report(reader, selection, [_in_brief(e) for e in readings if isinstance(e, ZagError)], [])


def _in_brief(error: ZagError) -> str:
    return f"{error.location.path}: {error.message}" if error.location else error.message


def _report(
    reader: SessionReader, selection: Selection, problems: list[str], incomplete: list[str]
) -> ActivityReport:
    sessions = reader.finished()
    if reader.undated:
        incomplete.append(f"The period leaves out {counted(reader.undated, 'record')} with no time.")
    sessions = _selected(sessions, selection, incomplete)
    groups: dict[tuple[str | None, str], list[Session]] = defaultdict(list)
    for each in sessions:
        groups[each.person, each.agent].append(each)
    lacks_some = bool(problems or incomplete)
    operators = [Operator(*key, _totals(own, lacks_some)) for key, own in groups.items()]
    return ActivityReport(
        selection=selection,
        totals=_totals(sessions, lacks_some or not sessions),
        operators=sorted(operators, key=lambda each: (not each.person, each.person or "", each.agent)),
        sessions=sessions,
        limits=sorted({limit for each in sessions for limit in each.limits}),
        problems=problems,
        incomplete=incomplete,
    )


def _selected(sessions: list[Session], selection: Selection, incomplete: list[str]) -> list[Session]:
    """Return the sessions that pass the filters. Add to `incomplete` those that a filter cannot tell."""
    if agent := selection.agent:
        sessions = [each for each in sessions if each.agent.casefold() == agent.casefold()]
    if id := selection.session:
        sessions = [each for each in sessions if (each.id or "").startswith(id)]
    if person := selection.person:
        if unknown := sum(each.person is None for each in sessions):
            incomplete.append(f"This leaves out {counted(unknown, 'session')} whose person is not known.")
        sessions = [each for each in sessions if (each.person or "").casefold() == person.casefold()]
    if file := selection.file:
        naming = [each for each in sessions if _names(each, file)]
        partial = (each for each in sessions if {"files_read", "files_changed"} & set(each.partial_facts))
        if unknown := sum(not _names(each, file) for each in partial):
            incomplete.append(f"This leaves out {counted(unknown, 'session')} whose files are not all known.")
        sessions = naming
    return sessions


def _names(session: Session, glob: str) -> bool:
    paths = (*(session.files_read or ()), *(session.files_changed or ()))
    return any(
        glob in (path, ".") or path.startswith(f"{glob}/") or fnmatchcase(path, glob) for path in paths
    )


def _totals(sessions: Sequence[Session], lacks_some: bool) -> Totals:
    facts = ("models", *_SUMS)
    partial = tuple(f for f in facts if lacks_some or any(f in each.partial_facts for each in sessions))

    def items(fact: str) -> Iterator[object]:
        return (item for each in sessions for item in getattr(each, fact) or ())

    def known(fact: str, numbers: Iterable[int | None]) -> int | None:
        total = sum(filter(None, numbers))
        return total if total or fact not in partial else None

    def distinct(fact: str) -> int | None:
        return known(fact, [len(set(items(fact)))])

    times = [at for each in sessions for at in (each.first_at, each.last_at) if at]
    models = tuple(sorted({model for each in sessions for model in each.models or ()}))
    cost = round(sum(each.cost_usd or 0 for each in sessions), 10)
    return Totals(
        sessions=len(sessions),
        first_at=min(times, default=None),
        last_at=max(times, default=None),
        models=models if models or "models" not in partial else None,
        calls=known("calls", (each.calls for each in sessions)),
        unhooked_calls=sum(each.unhooked_calls for each in sessions),
        files_read=distinct("files_read"),
        files_changed=distinct("files_changed"),
        commits=known("commits", [len({str(id)[:7] for id in items("commits")})]),
        refusals=known("refusals", (one.count for each in sessions for one in each.refusals or ())),
        approvals=known("approvals", (one.count for each in sessions for one in each.approvals or ())),
        tokens=known("tokens", (each.tokens for each in sessions)),
        cost_usd=cost if cost or "cost_usd" not in partial else None,
        partial_facts=partial,
    )
