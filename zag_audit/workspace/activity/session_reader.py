"""The reader that gathers agents' sessions from zag's own runs, the hook's calls and transcripts."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from zag_audit.core.errors import ZagError
from zag_audit.core.layout import LOG
from zag_audit.workspace.activity import sessions
from zag_audit.workspace.activity.hook_coverage import HookCoverage, HookedCall
from zag_audit.workspace.activity.importers.batch import UNIQUE_ID_LENGTH
from zag_audit.workspace.activity.importers.builder import COMMIT_LINE
from zag_audit.workspace.activity.importers.transcript import Decider, ToolUse, Transcript
from zag_audit.workspace.activity.sessions import Period, Session, SessionBuilder, Witness, action_in_brief
from zag_audit.workspace.eventlog import run_events as run
from zag_audit.workspace.eventlog.events import CommandFinished, CommandStarted, LogEvent, UnknownEvent
from zag_audit.workspace.eventlog.fleet_events import ItemReported
from zag_audit.workspace.eventlog.hook_events import HookDecision
from zag_audit.workspace.eventlog.objects import read_object
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.scopes import is_scoped_outside, path_parts

REFUSAL_GROUNDS = {"no-rule": "no rule allows it", "protected": "no rule can allow it"}
"""The words that say why the policy refused an agent's request, for each cause other than a deny rule."""

HOOK_REFUSAL = "the hook could not evaluate it"

_REFUSERS: dict[Decider, str] = {
    "person": "a person declined",
    "rules": "the agent's own rules refused it",
    "hook": "a hook refused it",
    "unknown": "the log does not say who refused it",
}
_APPROVERS: dict[Decider, str] = {
    "person": "a person approved",
    "rules": "the agent's own rules approved it",
    "hook": "a hook approved it",
    "unknown": "the log does not say who approved it",
}


class SessionReader:
    """A collector of the sessions in several logs. Of each session it keeps what lies in one period."""

    def __init__(self, period: Period) -> None:
        self._period = period
        self._sessions: dict[Hashable, SessionBuilder] = {}
        self.undated = 0
        """The number of calls and answers that the period leaves out because their time is not known."""

    def finished(self) -> list[Session]:
        """Return the sessions that were active in the period, the newest first."""
        found = [each.finished() for each in self._sessions.values() if each.is_in_period]
        return sorted(found, key=lambda each: each.first_at or "", reverse=True)

    def session(self, agent: str, id: str | None, source: str, witness: Witness) -> SessionBuilder:
        """Return the collector for a session. Two logs that give one id tell of one session."""
        key = id if id and len(id) >= UNIQUE_ID_LENGTH else (agent, id or source, witness == "zag")
        if not (found := self._sessions.get(key)):
            found = self._sessions[key] = SessionBuilder(id, agent)
        found.sources[source] = found.witnesses[witness] = None
        return found

    def enter(self, session: SessionBuilder, at: str | None) -> bool:
        """Return whether a time lies in the period. If so, note that the session was active then."""
        if is_in_period := self._period.holds(at):
            session.is_in_period = True
            session.activity.include_time(at)
        self.undated += not (at or is_in_period)
        return is_in_period

    def add_runs(self, root: Path, events: Iterable[tuple[int, LogEvent]]) -> None:
        """Add zag's own runs. A run that another one started is a part of that one's session."""
        runs = _RunReader(self, root)
        for _, event in events:
            runs.take(event)

    def add_other_agents(self, coverage: HookCoverage) -> None:
        """Add the hook's calls, and what the transcripts hold beyond those."""
        for call in coverage.calls:
            self._add_hooked(call)
        unhooked = {id(use) for each in coverage.unhooked for use in each.uses}
        for transcript in coverage.transcripts:
            self._add_transcript(transcript, unhooked)

    def _add_transcript(self, log: Transcript, unhooked: set[int]) -> None:
        ids = dict.fromkeys(each.session for each in log.uses)
        if not ids and log.unexamined:  # nothing but the log's name tells of this session
            self.enter(self.session(log.agent, None, log.path, "transcript"), None)
            ids = {None: None}
        own = {each: self.session(log.agent, each, log.path, "transcript") for each in ids}
        for session in own.values():
            session.version, session.person = log.version or session.version, session.person or log.person
            session.limits.update([sessions.UNEXAMINED] * bool(log.unexamined))
        for answer in log.model_uses:
            if self.enter(session := own[answer.session], answer.at):
                session.activity.answered(answer.usage, answer.cost_usd)
                if answer.model:
                    session.models[answer.model] = None
                else:
                    session.limits.add(sessions.UNNAMED_MODEL)
        for use in log.tool_uses:
            if self.enter(session := own[use.session], use.at):
                session.calls += 1
                session.unhooked_calls += id(use) in unhooked
                _add_use(session, use)

    def _add_hooked(self, call: HookedCall) -> None:
        event, finished, use = call.decided, call.finished, call.use
        session = self.session(event.agent, event.session or None, LOG, "hook")
        session.person = _person(event.started_by)
        if not self.enter(session, event.at):
            return
        if event.model:
            session.models[event.model] = None
        session.calls += bool(event.decisions or event.problem)
        settling = made if (made := event.strictest) and made.effect != "allow" else None
        action = action_in_brief(settling.request) if settling else _action(call.requests, event.tool)
        if event.answer == "deny" and not finished:
            session.add_decision(event.at, action, _why_blocked(settling))
            return
        if finished and event.answer == "ask":
            session.add_decision(event.at, action, "the agent asked, and got an approval", approved=True)
            use = use and ToolUse(use.line, use.at, use.tool, use.requests, commits=use.commits)
        if finished:
            session.add_commits(finished.commits)
        # A command can fail after it has changed files. Any other call that fails has done nothing.
        if finished and finished.outcome == "failed" and not any(each.command for each in call.requests):
            return
        if use:  # the transcript knows more, such as a command's folder, and what the agent itself refused
            _add_use(session, use, action)
        elif finished:
            session.add_files(call.requests)


def _add_use(session: SessionBuilder, use: ToolUse, action: str = "") -> None:
    """Add to a session what a transcript says of one call."""
    if use.ran:
        session.add_files(use.requests)
        session.add_commits(use.commits)
    elif use.refused_by:
        session.add_decision(use.at, action or _action(use.requests, use.tool), _REFUSERS[use.refused_by])
    if use.approved_by:
        action = action or _action(use.requests, use.tool)
        session.add_decision(use.at, action, _APPROVERS[use.approved_by], approved=True)


class _RunReader:
    """The reader of the events of zag's own runs, which takes them in order."""

    def __init__(self, reader: SessionReader, root: Path) -> None:
        self._reader, self._root = reader, root
        self._runs: dict[int | None, SessionBuilder] = {}
        self._open: dict[int, Request] = {}
        """The requests that were allowed or asked about, and not yet spent, by their event's number."""
        self._commands: dict[int | None, tuple[SessionBuilder, list[Request]]] = {}
        """The session and the requests of each running command."""
        self._refusing: set[int] = set()
        """The runs whose latest action was refused. An action with several denials counts once."""

    def take(self, event: LogEvent) -> None:
        if isinstance(event, run.RunStarted):
            session = self._runs[event.seq] = self._runs.get(event.parent) or self._session(event, event.seq)
            if not session.person:
                session.person, session.version = _person(event.started_by), event.release
            self._reader.enter(session, event.at)
        elif isinstance(event, (run.InRun, CommandStarted)) and event.run:
            if event.run not in self._runs:
                self._runs[event.run] = self._session(event, event.run)
            self._in_run(event, event.run, self._runs[event.run])
        elif isinstance(event, CommandFinished) and event.cause in self._commands:
            self._command_ended(event, *self._commands.pop(event.cause))
        elif isinstance(event, UnknownEvent):
            for session in self._runs.values():
                session.limits.add(sessions.UNEXAMINED)
        elif isinstance(event, run.TaskSaved | ItemReported) and event.cause in self._runs:
            self._saved(event, self._runs[event.cause])

    def _session(self, event: LogEvent, number: int) -> SessionBuilder:
        return self._reader.session(event.actor.removeprefix("agent:"), f"run-{number}", LOG, "zag")

    def _in_run(self, event: run.InRun | CommandStarted, number: int, session: SessionBuilder) -> None:
        is_in_period = self._reader.enter(session, event.at)
        if isinstance(event, run.PolicyDecided):
            if event.effect != "deny":
                self._open[event.seq] = event.request
            elif number not in self._refusing and is_in_period:
                self._refusing.add(number)
                session.add_decision(event.at, action_in_brief(event.request), _why_denied(event))
            return
        self._refusing.discard(number)
        if isinstance(event, run.RunEnded):
            del self._runs[number]
        take = self._open.get if isinstance(event, run.ApprovalAnswered) else self._open.pop
        requests = [each for seq in getattr(event, "decisions", ()) if (each := take(seq, None))]
        if not is_in_period:
            return
        match event:
            case run.ApprovalAnswered():
                person, action = _person(event.actor), _action(requests, "")
                session.add_decision(event.at, action, _answer(event), approved=event.approved, person=person)
            case run.ModelCalled():
                session.models[event.model] = None
                session.model_calls += 1
            case run.ModelAnswered():
                session.activity.answered(event.usage, event.cost_usd)
            case run.ToolRequested():
                session.calls += 1
            case run.ToolStarted():
                session.add_files(requests, writes=False)
            case run.FileChanged():
                session.add_path(session.changed, event.path)
            case run.ServerStarted() | run.ServerCalled():
                session.limits.add(sessions.NO_SANDBOX)
            case CommandStarted():
                is_sandboxed = event.confinement in ("bubblewrap", "landlock")
                session.limits.add(sessions.COMMAND if is_sandboxed else sessions.NO_SANDBOX)
                session.add_files(requests, writes=False)
                self._commands[event.seq] = session, requests

    def _command_ended(
        self, event: CommandFinished, session: SessionBuilder, requests: list[Request]
    ) -> None:
        if event.changes_cut:  # then it may name files that have no event, such as ignored ones
            session.limits.add(sessions.CUT)
            for path in (path for path, role in event.files.items() if role == "changed"):
                session.add_path(session.changed, path)
        if event.output_object and any(each.capability == "git.commit" for each in requests):
            with suppress(ZagError, OSError):  # the audit of the log reports a lost output
                output = read_object(self._root, event.output_object).decode(errors="replace")
                session.add_commits(COMMIT_LINE.findall(output))

    def _saved(self, event: run.TaskSaved | ItemReported, session: SessionBuilder) -> None:
        if not self._reader.enter(session, event.at):
            return
        if isinstance(event, run.TaskSaved):
            session.add_commits(filter(None, [event.head]))
        else:
            session.add_commits(filter(None, [None if event.changed_nothing else event.commit]))
            session.limits.update([sessions.ELSEWHERE] * bool(event.worker_log))


def _person(actor: str) -> str | None:
    return actor.removeprefix("person:") if actor.startswith("person:") else None


def _action(requests: Sequence[Request], tool: str) -> str:
    """Return the words for an action: the request that tells most, such as an edit's write, or its tool."""
    if not requests:
        return f"the tool {tool[:80] or '(not known)'}"
    plainness = {"process.execute": 1, "fs.read": 2, "git.read": 2}
    return action_in_brief(min(requests, key=lambda each: plainness.get(each.capability, 0)))


def _why_denied(decision: run.PolicyDecided | HookDecision) -> str:
    request = decision.request
    # For a path that no glob can name, any deny rule on paths applies. To blame one would mislead.
    if request.path and path_parts(request.path) is None and not is_scoped_outside(request):
        return "it lies outside the workspace"
    ground = REFUSAL_GROUNDS.get(decision.ground, decision.ground)
    return f'the rule "{decision.rule}" denies it' if decision.rule else ground


def _why_blocked(settling: HookDecision | None) -> str:
    """Return why the hook refused a call. The event's `problem` may quote the call, so it is not shown."""
    if not settling:
        return HOOK_REFUSAL
    return _why_denied(settling) if settling.effect == "deny" else "the agent had no way to ask a person"


def _answer(event: run.ApprovalAnswered) -> str:
    if event.approved:
        return "covered by an approval for the chat" if event.covered_by else _APPROVERS["person"]
    return _REFUSERS["person"] if _person(event.actor) else "there was nobody to ask"
