"""The audit of the event log: what the agents did, and whether the policy allowed each action.

Invariants:

- Only events before the first break in the hash chain are audited. Damage is reported beside the result.
- Each action must spend decisions of its own run that cover what the action's event shows that it needed.
- Each logged decision is made again under the run's stored policies, and must come out the same. A decision
  whose request was redacted cannot be, so a difference there is counted as not examined.
- A worker's run is held to its parent's name and policies. A run whose policy was not in force may be allowed
  nothing.
- A result, such as an answer, a changed file or a command's end, must follow from an action that started.
- A call of an outside tool must go to a server that the run started, and be the tool that the model asked
  for.
- The decisions of `zag hook` are made again too, under the policy that each event names.
- An event of an unknown type is counted as not examined.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from zag_audit.core.errors import ZagError
from zag_audit.workspace.activity.counts import OWN_GIT, Activity, FirstUses, count, note_use
from zag_audit.workspace.activity.hook_audit import HookAudit
from zag_audit.workspace.activity.pairs import DecisionMatcher
from zag_audit.workspace.activity.required_requests import Action, is_own_git, remote_host
from zag_audit.workspace.activity.server_audit import ServerAudit
from zag_audit.workspace.activity.traversal import LogFlaws, LogWalker
from zag_audit.workspace.eventlog import run_events as run
from zag_audit.workspace.eventlog.events import (
    CommandFinished,
    CommandStarted,
    LogEvent,
    UnknownEvent,
)
from zag_audit.workspace.eventlog.hook_events import HookDecided, HookDecision, HookFinished
from zag_audit.workspace.eventlog.objects import read_object
from zag_audit.workspace.policy.capabilities import EDITION, SANDBOX_LEVELS
from zag_audit.workspace.policy.decision import Decision, decide
from zag_audit.workspace.policy.descriptions import request_in_brief
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import Policy, parse_policy
from zag_audit.workspace.policy.services import REMOTE
from zag_audit.workspace.redaction.spans import could_redact_to, count_markers
from zag_audit.workspace.settings.tool_servers import may_be_called

_WITHOUT_AN_ACTION = ("vers_vm_use",)  # this tool can switch back from a remote machine with no action
_NOT_IN_FORCE = ("untrusted", "changed", "wrong")
_ABOUT_A_DECISION = {run.PolicyDecided, run.ApprovalAnswered}
_EMPTY = sha256().hexdigest()

_Decider = Callable[[Request], Decision]


class LogAudit(Struct, kw_only=True):
    """The result of auditing the event log: its faults by kind, and the counts of what agents did."""

    events: int
    """The number of events before the first break in the hash chain."""
    last_link: str
    damage: LogFlaws
    """The faults of the log itself. Any such fault puts the rest of the audit in doubt."""
    bad_objects: LogFlaws
    recoveries: LogFlaws = field(default_factory=LogFlaws)
    undecided: LogFlaws = field(default_factory=LogFlaws)
    """The faults for agents' actions and for approvals that no valid policy decision accounts for."""
    mismatches: LogFlaws = field(default_factory=LogFlaws)
    """A fault for each logged policy decision that comes out differently when the audit repeats it."""
    actions: int = 0
    decisions: int = 0
    activity: Activity = field(default_factory=Activity)
    seen: FirstUses = field(default_factory=FirstUses)


class _RunState(Struct):
    """The audit's state for one run that has not ended."""

    matcher: DecisionMatcher
    agent: str
    policies: tuple[str, ...]
    """The digests of the agent run's policy and of any others that must also allow its requests."""
    inherited: tuple[str, ...] = ()
    """The digests of the policies imposed on an agent run from outside, as by the run that started it."""
    in_progress: dict[int | None, str] = {}
    """The file that each unfinished model call or tool call may change, or "", by its event number."""
    requested: dict[int | None, str] = {}
    """The tool of each open `tool.requested` event, by the event's number."""
    servers: ServerAudit | None = None
    needs_edition: int = 1


def audit_log(root: Path) -> LogAudit:
    """Audit the event log in one pass, and return its faults and the counts of what agents did."""
    # 1. Verify the hash chain and the stored objects.
    walk = LogWalker(root)
    audit = LogAudit(
        events=walk.verification.events,
        last_link=walk.verification.last_link,
        damage=walk.damage,
        bad_objects=walk.bad_objects(),
        recoveries=walk.recoveries,
    )
    # 2. Audit each event that the chain covers, in order.
    auditor = _Auditor(root, audit)
    for line, event in walk:
        auditor.take(line, event)
    return audit


class _Auditor:
    """The auditor that takes the log's events in order, and adds its findings to a `LogAudit`."""

    def __init__(self, root: Path, audit: LogAudit) -> None:
        self._root, self._audit, self._activity = root, audit, audit.activity
        self._runs: dict[int | None, _RunState] = {}
        self._blocks: dict[int | None, str] = {}
        self._hooks = HookAudit(audit.activity, audit.seen)
        self._policy = lru_cache(maxsize=16)(self._read_policy)
        self._decider = lru_cache(maxsize=16)(self._new_decider)
        self._handlers: dict[type[run.InRun], Callable[[int, Any, _RunState], object]] = {
            run.PolicyDecided: self._decided,
            run.ApprovalAnswered: self._answered,
            run.ModelCalled: self._model_called,
            run.ModelAnswered: self._model_ended,
            run.ModelFailed: self._model_ended,
            run.ServiceCalled: self._service_called,
            run.ServerStarted: self._server,
            run.ServerListed: self._server,
            run.ServerCalled: self._server,
            run.ToolRequested: self._tool_requested,
            run.ToolStarted: self._tool_started,
            run.ToolFinished: self._tool_finished,
            run.JobsRead: self._jobs_read,
            run.JobSignalled: self._pair_action,
            run.FileChanged: self._file_changed,
            run.RunLimited: self._limited,
            run.RunEnded: self._ended,
        }

    def take(self, line: int, event: LogEvent) -> None:
        """Audit one event, by its type. A person's own commands are not audited."""
        if isinstance(event, run.InRun):
            self._activity.include_time(event.at)
            kind, state = type(event), self._run_of(event)
            if kind not in _ABOUT_A_DECISION:
                state.matcher.close_questions(event)
            if handle := self._handlers.get(kind):
                handle(line, event, state)
        elif isinstance(event, run.RunStarted):
            self._start(event)
        elif isinstance(event, CommandStarted) and (event.run or not event.actor.startswith("person:")):
            self._command(line, event, self._run_of(event))
        elif isinstance(event, CommandFinished) and not event.actor.startswith("person:"):
            self._command_ended(line, event)
        elif isinstance(event, HookDecided):
            self._hook_decided(line, event)
        elif isinstance(event, HookFinished):
            if problem := self._hooks.finished(line, event):
                self._report_undecided(line, problem)
        elif isinstance(event, UnknownEvent):
            count(self._activity.not_examined, f"event {event.type[:60]}")

    def _start(self, event: run.RunStarted) -> None:
        """Begin the audit of an agent run, at its `run.started` log event.

        A run that another run started is audited under that run's agent name and policies, whatever its own
        event claims.
        """
        agent, inherited = event.agent or event.actor.removeprefix("agent:"), tuple[str, ...]()
        if event.parent:
            parent = self._runs.get(event.parent)
            agent, inherited = (
                (parent.agent, parent.policies + parent.inherited) if parent else (agent, ("",))
            )
        if event.policy_source in _NOT_IN_FORCE:  # an empty ceiling, under which nothing is allowed
            inherited += (_EMPTY,)
        matcher = DecisionMatcher(agent, event.root, self._audit.undecided, is_chat=event.kind == "chat")
        self._runs[event.seq] = _RunState(
            matcher, agent, (event.policy_object,), inherited, needs_edition=event.needs_edition
        )
        self._activity.include_time(event.at)
        count(self._activity.runs, agent)
        count(self._activity.policies, event.policy_object[:64])

    def _run_of(self, event: run.InRun | CommandStarted) -> _RunState:
        """Return the audit's state for the agent run that a log event belongs to.

        A run whose start is not in the log gets a state with no policy, so its actions are still counted.
        """
        if event.run not in self._runs:
            self._runs[event.run] = _RunState(
                DecisionMatcher(event.actor.removeprefix("agent:"), "", self._audit.undecided), "", ("",)
            )
        return self._runs[event.run]

    def _decided(self, line: int, event: run.PolicyDecided, state: _RunState) -> None:
        state.matcher.decided(line, event)
        self._activity.decided(event.effect, event.ground, event.rule)
        self._decide_again(line, event, state.policies + state.inherited, state.needs_edition)

    def _hook_decided(self, line: int, event: HookDecided) -> None:
        self._audit.actions += event.answer != "deny"
        if problem := self._hooks.decided(line, event):
            self._audit.undecided.add(line, problem)
        policies = (event.policy_object, *([_EMPTY] if event.policy_source in _NOT_IN_FORCE else []))
        for each in event.decisions:
            self._decide_again(line, each, policies, EDITION)

    def _answered(self, line: int, event: run.ApprovalAnswered, state: _RunState) -> None:
        state.matcher.answered(line, event)
        is_a_person = event.actor.startswith("person:")
        answer = "approved" if event.approved else "declined" if is_a_person else "unattended"
        count(self._activity.approvals, "covered" if event.covered_by else answer)

    def _model_called(self, line: int, event: run.ModelCalled, state: _RunState) -> None:
        self._pair_action(line, event, state, Request("model.infer", host=event.host))
        state.in_progress[event.seq] = ""
        count(self._activity.models, event.model)
        self._audit.seen.models.setdefault(event.model, line)

    def _model_ended(self, line: int, event: run.ModelAnswered | run.ModelFailed, state: _RunState) -> None:
        if state.in_progress.pop(event.cause, None) is None:
            self._report_undecided(line, "A model answers here, but no decided call had gone out.")
        if isinstance(event, run.ModelAnswered):
            self._activity.answered(event.usage, event.cost_usd)

    def _service_called(self, line: int, event: run.ServiceCalled, state: _RunState) -> None:
        self._pair_action(line, event, state, Request("network.connect", host=event.host))
        state.in_progress.setdefault(event.cause, "")

    def _tool_requested(self, _: int, event: run.ToolRequested, state: _RunState) -> None:
        state.requested[event.seq] = event.tool

    def _jobs_read(self, _: int, event: run.JobsRead, state: _RunState) -> None:
        state.in_progress.setdefault(event.cause, "")

    def _tool_started(self, line: int, event: run.ToolStarted, state: _RunState) -> None:
        if state.requested.get(event.cause, event.tool) != event.tool:
            self._report_undecided(line, "This is not the tool that the model had called.")
        granted = self._pair_action(line, event, state)
        may_write = any(each.capability == "fs.write" for each in granted)
        state.in_progress[event.cause] = event.path if may_write else ""

    def _tool_finished(self, line: int, event: run.ToolFinished, state: _RunState) -> None:
        state.requested.pop(event.cause, None)
        # A malformed call can have any name, even one that quotes a file.
        count(self._activity.tools, "(malformed)" if event.outcome == "malformed" else event.tool)
        if (
            state.in_progress.pop(event.cause, None) is None
            and event.outcome == "done"
            and event.tool not in _WITHOUT_AN_ACTION
        ):
            self._report_undecided(line, "This tool did its work, but no decided run of it had started.")

    def _file_changed(self, line: int, event: run.FileChanged, state: _RunState) -> None:
        self._activity.file_changes += 1
        if event.cause not in self._blocks and state.in_progress.get(event.cause) != event.path:
            self._report_undecided(line, f"No decided action accounts for this change to {event.path[:200]}.")

    def _limited(self, _: int, event: run.RunLimited, state: _RunState) -> None:
        state.policies += (event.policy_object,)

    def _ended(self, _: int, event: run.RunEnded, __: _RunState) -> None:
        del self._runs[event.run]

    def _command(self, line: int, event: CommandStarted, state: _RunState) -> None:
        self._blocks[event.seq] = event.command
        state.matcher.close_questions(event)
        if event.cause in state.requested:
            state.in_progress.setdefault(event.cause, "")
        if event.confinement == REMOTE:  # a remote command is in no sandbox of ours, so it has no level
            self._pair_action(line, event, state, Request("remote.execute", host=remote_host(event)))
            self._audit.seen.unnamed_hosts += 1
            return
        granted = self._pair_action(line, event, state, Request("process.execute"))
        level = (
            OWN_GIT
            if is_own_git(event, granted)
            else event.confinement
            if event.confinement in SANDBOX_LEVELS
            else "none"
        )
        count(self._activity.confinement, level)
        self._audit.seen.confinement.setdefault(level, line)
        decider = self._decider(state.policies + state.inherited, state.needs_edition)
        if decider and decider(Request("network.connect", agent=state.agent)).effect == "allow":
            self._audit.seen.unnamed_hosts += level != OWN_GIT

    def _command_ended(self, line: int, event: CommandFinished) -> None:
        self._activity.cut_change_records += event.changes_cut
        started = self._blocks.pop(event.cause, None)
        if started is None or not could_redact_to(started, event.command):
            self._report_undecided(line, "This command ends, but it had no decided start.")

    def _server(
        self, line: int, event: run.ServerStarted | run.ServerListed | run.ServerCalled, state: _RunState
    ) -> None:
        servers = state.servers = state.servers or ServerAudit(self._activity)
        if isinstance(event, run.ServerStarted):
            if event.host or event.confinement == REMOTE:
                self._pair_action(line, event, state, Request("network.connect", host=event.host))
            policy = self._policy(state.policies + state.inherited) or Policy()
            problem = servers.started(event, may_be_called=may_be_called(policy, event.server, state.agent))
        elif isinstance(event, run.ServerListed):
            problem = servers.listed(event)
        else:
            self._pair_action(line, event, state, Request("mcp.invoke", server=event.server, tool=event.tool))
            state.in_progress.setdefault(event.cause, "")
            problem = servers.called(event, state.requested.get(event.cause))
        if problem:
            self._report_undecided(line, problem)

    def _pair_action(
        self, line: int, action: Action, state: _RunState, evident: Request | None = None
    ) -> list[Request]:
        """Match an agent's logged action to its policy decisions, and return the requests they granted.

        The capabilities, hosts and tools that the action used are counted. `evident` is a request that the
        action's own event shows, such as a connection to its host. It counts as used even if no decision
        granted it.
        """
        self._audit.actions += 1
        granted = state.matcher.spend(line, action)
        used = granted
        if evident and evident.host not in [each.host for each in granted]:
            used = [*granted, evident]
        note_use(self._activity, self._audit.seen, used, line)
        return granted

    def _report_undecided(self, line: int, message: str) -> None:
        """Count and report an agent's logged action that no policy decision accounts for."""
        self._audit.actions += 1
        self._audit.undecided.add(line, message)

    def _decide_again(
        self, line: int, event: run.PolicyDecided | HookDecision, policies: tuple[str, ...], edition: int
    ) -> None:
        """Decide a logged request again under its run's policies, and report if the log says otherwise."""
        self._audit.decisions += 1
        # 1. Load the run's policies. If any is unreadable, the decision cannot be confirmed.
        if not (decider := self._decider(policies, edition)):
            self._audit.mismatches.add(
                line, "The policy of this decision's run is missing, or cannot be read."
            )
            return
        # 2. Decide again. The effect, the ground and the rule must all agree.
        again = decider(event.request)
        if again.effect == event.effect and again.ground == event.ground and again.rule == event.rule:
            return
        # 3. Report a difference, unless redaction could have caused it.
        if count_markers(*event.request.command, event.request.path):  # redaction changed the request
            count(self._activity.not_examined, "decision on a secret")
        else:
            then, now = _in_words(event.effect, event.rule), _in_words(again.effect, again.rule)
            message = (
                f"The log says {then} for {request_in_brief(event.request)}, but its run's policy says {now}."
            )
            self._audit.mismatches.add(line, message)

    def _new_decider(self, names: tuple[str, ...], edition: int) -> _Decider | None:
        policy = self._policy(names)
        return lru_cache(maxsize=4096)(partial(decide, policy, edition=edition)) if policy else None

    def _read_policy(self, names: tuple[str, ...]) -> Policy | None:
        """Load an agent run's policy from stored policy texts, by digest. Return None if any is unreadable.

        The first text is the run's own policy. The others are further policies that must also allow a
        request.
        """
        try:
            own, *more = (
                parse_policy("" if name == _EMPTY else read_object(self._root, name).decode())
                for name in dict.fromkeys(names)
            )
            return Policy(own.rules, tuple(more))
        except (ZagError, ValueError, OSError):
            return None


def _in_words(effect: str, rule: str | None) -> str:
    return f'{effect} by the rule "{rule[:100]}"' if rule else f"{effect} by no rule"
