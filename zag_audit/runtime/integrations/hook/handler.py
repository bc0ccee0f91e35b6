"""The handling of one event that another agent sends to its hook.

Invariants:

- The policy is that of the project where the session began. Nothing that the model chooses selects it.
- A call passes only once its decisions are on the disk.
- The log gets no prompt, no tool's output and no file's contents.
"""

import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from zag_audit import __version__
from zag_audit.core.errors import ZagError, unexpected_error
from zag_audit.core.folders import current_folder
from zag_audit.core.layout import POLICY_FILE
from zag_audit.core.text import printable
from zag_audit.runtime.integrations.hook.protocol import HookCall, answer_text, read_call
from zag_audit.runtime.recorder import EventRecorder, person_actor
from zag_audit.workspace.eventlog.hook_events import HookDecided, HookDecision, HookFinished
from zag_audit.workspace.eventlog.objects import object_path
from zag_audit.workspace.policy.capabilities import EFFECTS, Effect
from zag_audit.workspace.policy.hooked_agents import HookedAgent
from zag_audit.workspace.policy.requests import script_in
from zag_audit.workspace.policy.rules import ALWAYS_ASK

_LONGEST_NAME = 200
_MOST_NAMED = 4
_GROUNDS = {
    "no-rule": " No rule allows it, and only a person can add one.",
    "protected": " zag protects that path from every agent, whatever the rules say.",
    "irreversible": ' It cannot be undone, and no rule allows it with "unattended = true".',
}
_AS_SCRIPT = (
    " A line with an unquoted glob, a variable or $(...) counts as a script. Try it with plain words."
)


def handle(agent: HookedAgent, message: bytes, env: Mapping[str, str]) -> str:
    """Decide or record the call in an agent's message, and return the text to print.

    Raise ZagError if the call must be blocked since the hook cannot do its job.
    """
    agent, call = read_call(agent, message)
    log = EventRecorder(project_root(agent, env), f"agent:{agent.name}", env)
    if call.hook_event_name == agent.before:
        return _decide(agent, call, log, env)
    if call.failure_type != "permission_denied":  # Cursor reports a refused call as a failed one
        _record_outcome(agent, call, log)
    return "{}" if agent.name == "cursor" else ""


def project_root(agent: HookedAgent, env: Mapping[str, str]) -> Path:
    """Return the folder whose policy governs the agent's session. Raise ZagError if there is none.

    That is the nearest with both a policy and the agent's settings, or else the outermost with a policy.
    """
    stated = env.get(agent.project_variable or "")
    start = Path(stated or current_folder()).resolve()
    roots = [folder for folder in (start, *start.parents) if os.path.lexists(folder / POLICY_FILE)]
    if not roots:
        raise ZagError(
            f"There is no {POLICY_FILE} at or above {start}.",
            'A person can write one with "zag policy --init".',
        )
    own = (root for root in roots if (stated and root == start) or (root / agent.settings_file).exists())
    return next(own, roots[-1])


def _decide(agent: HookedAgent, call: HookCall, log: EventRecorder, env: Mapping[str, str]) -> str:
    # These load only before a call, which halves the time after one.
    from zag_audit.runtime.integrations.hook.abridgement import abridged
    from zag_audit.runtime.integrations.hook.judge import CallJudge
    from zag_audit.workspace.policy.trust import policy_in_force

    # 1. Decide. A policy that is not in force, or a fault of ours, is a refusal too.
    active = policy_in_force(log.root)
    failure, problem, hint = active.problem, active.problem and "No policy is in force.", ""
    decisions: tuple[HookDecision, ...] = ()
    if not failure:
        try:
            judge = CallJudge(agent, call, log.root, active.policy, env)
            decisions = tuple(
                dict.fromkeys(
                    abridged(each, active.policy, log.redactor) for each in judge.decisions.values()
                )
            )
            problem, hint = judge.problem, judge.hint
        except Exception as error:
            failure = error if isinstance(error, ZagError) else unexpected_error(error)
            problem = "zag failed to decide this call."  # the error's own text could quote a file
    worst = max(decisions, key=lambda each: EFFECTS.index(each.effect), default=None)
    answer: Effect = worst.effect if worst else "allow"
    if problem or (answer == "ask" and not agent.can_ask):
        answer = "deny"
    # 2. Log the answer. A failed write raises, so the call is blocked.
    name = sha256(active.text.encode()).hexdigest()
    is_stored = os.path.lexists(log.root / object_path(name))  # which saves the search for secrets
    if not is_stored:
        log.record()  # an object with no log would look like a log that someone has removed
    log.record(
        HookDecided(
            actor=log.actor,
            session=_name(call.session),
            call_id=_name(call.id),
            tool=_name(call.tool),
            answer=answer,
            decisions=decisions,
            problem=problem or None,
            started_by=person_actor(),
            model=_name(call.model or "") or None,
            subagent=_name(call.agent_id or "") or None,
            root=str(log.root),
            policy_source=active.source,
            policy_object=name if is_stored else log.store(active.text),
            release=__version__,
        )
    )
    # 3. Answer.
    if failure:
        raise failure
    if answer == "allow":
        return answer_text(agent, answer, "")
    reason = problem if problem or not worst else _reason(agent, worst, decisions)
    return answer_text(agent, answer, log.redactor.clean(f"zag: {reason} {hint}".strip()))


def _reason(agent: HookedAgent, worst: HookDecision, decisions: tuple[HookDecision, ...]) -> str:
    """Return why a call does not simply pass. The model reads this, so it does not quote the policy."""
    from zag_audit.workspace.policy.descriptions import request_in_words

    # One approval covers the whole call, so name each request, and first one that cannot be undone.
    asked = [each for each in decisions if each.effect == "ask"]
    asked.sort(key=lambda each: each.request.capability not in ALWAYS_ASK)
    shown = [worst] if worst.effect == "deny" else asked
    names = list(dict.fromkeys(request_in_words(each.request)[:400] for each in shown))
    what = "; ".join(
        names[:_MOST_NAMED] + [f"and {len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    )
    why = _GROUNDS.get(shown[0].ground, "")
    if worst.effect == "deny":
        is_script = worst.request.capability == "process.execute" and script_in(worst.request.command)
        return f"The policy refuses this: {what}.{why}{_AS_SCRIPT if why and is_script else ''}"
    cannot = "" if agent.can_ask else f", and a hook of {agent.title} cannot ask for one"
    return f"This needs a person's approval{cannot}: {what}.{why}"


def _record_outcome(agent: HookedAgent, call: HookCall, log: EventRecorder) -> None:
    commits: tuple[str, ...] = ()
    if (
        isinstance(call.tool_input, dict)
        and "git" in str(call.tool_input.get("command"))
        and "] " in call.output
    ):
        from zag_audit.workspace.activity.importers.builder import TranscriptBuilder

        builder = TranscriptBuilder("", str(log.root), agent.name)
        builder.called(0, None, call.tool, call.tool_input, call.id)
        builder.returned(call.id, call.output)
        commits = tuple(each for use in builder.transcript.tool_uses for each in use.commits)
    has_failed = call.hook_event_name == agent.failed or call.has_error
    log.record(
        HookFinished(
            actor=log.actor,
            session=_name(call.session),
            call_id=_name(call.id),
            tool=_name(call.tool),
            outcome="failed" if has_failed else "done",
            commits=commits,
        )
    )


def _name(text: str) -> str:
    return printable(text[:_LONGEST_NAME])
