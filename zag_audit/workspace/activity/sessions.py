"""Agents' sessions as a report shows them: who ran what, on which files, with which refusals and cost.

Invariants:

- A fact that no log gives is None. One that may lack a part is named in `partial_facts`. So zero means none.
- A session holds no prompt, no command's arguments, no output, and no path outside the project.
"""

from collections.abc import Iterable
from datetime import date
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.workspace.activity.counts import Activity
from zag_audit.workspace.policy.descriptions import request_in_brief
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.scopes import path_parts
from zag_audit.workspace.policy.shell.lines import UNKNOWN

T = TypeVar("T")

Witness = Literal["zag", "hook", "transcript"]

_WORK = ("files_read", "files_changed", "commits")
_SPENDING = ("tokens", "cost_usd")
_ALL = ("models", "calls", *_WORK, "refusals", "approvals", *_SPENDING)
_LONGEST_PATH = 200


class Limit(NamedTuple):
    """A reason why a log cannot tell all of a session, with the facts that it leaves partial."""

    sentence: str
    facts: tuple[str, ...]


OTHER_AGENT = Limit(
    "Other agents ran outside zag's sandbox. Their logs show what a call named, and not all that it did.",
    (*_WORK, "refusals", "approvals"),
)
HOOK_ALONE = Limit("A hook is not told of a model's answers.", ("models", *_SPENDING))
COMMAND = Limit("A command can read files unseen, and change those that git ignores.", _WORK)
NO_SANDBOX = Limit("A command or an outside tool ran outside zag's sandbox.", _WORK)
CUT = Limit(
    "A command may have changed files that are not counted, such as ones that git ignores.",
    ("files_changed",),
)
UNEXAMINED = Limit("Parts of a log could not be examined.", _ALL)
ELSEWHERE = Limit("A worker ran on another machine, which keeps its own log.", _ALL)
OUTSIDE = Limit("Paths outside the project are not shown.", ("files_read", "files_changed"))
UNNAMED_MODEL = Limit("A log does not name the model of each answer.", ("models",))
NO_TOKENS = Limit("A log does not give the tokens of each call of a model.", ("tokens",))
NO_COST = Limit("A log does not give the cost of each call of a model.", ("cost_usd",))


class CallDecision(Struct, frozen=True, kw_only=True):
    """A refusal or an approval of an agent's action, with how often it was repeated in a session."""

    action: str
    """The capability, with its path, its host or a well-known program."""
    reason: str
    person: str | None
    """The person who answered, if the log names one."""
    count: int
    last_at: str | None


class Session(Struct, frozen=True, kw_only=True):
    """What one agent did in one session, with its subagents. A null fact is not known."""

    id: str | None
    """The agent's own id for the session. One of zag's runs is `run-` and the number of its first event."""
    agent: str
    agent_version: str | None
    person: str | None
    models: tuple[str, ...] | None
    first_at: str | None
    last_at: str | None
    witnesses: tuple[Witness, ...]
    """What recorded the session: zag as it ran the agent, zag as a hook, or the agent in its transcript."""
    sources: tuple[str, ...]
    calls: int | None
    unhooked_calls: int
    """The number of calls that are known to have evaded the hook."""
    files_read: tuple[str, ...] | None
    files_changed: tuple[str, ...] | None
    commits: tuple[str, ...] | None
    refusals: tuple[CallDecision, ...] | None
    approvals: tuple[CallDecision, ...] | None
    tokens: int | None
    cost_usd: float | None
    partial_facts: tuple[str, ...]
    """The names of the facts that may lack a part. Such a number is a lower bound."""
    limits: tuple[str, ...]
    """The reasons why facts are partial or not known."""


class Period(NamedTuple):
    """A span of days in UTC, with both of its ends. Either may be open."""

    since: date | None = None
    until: date | None = None

    def holds(self, at: str | None) -> bool:
        """Return whether a time lies in the period. An unknown time lies only in an endless one."""
        if not (at and any(self)):
            return not any(self)
        return str(self.since or "") <= at[:10] <= str(self.until or date.max)


class SessionBuilder:
    """A collector of one session's facts, from each log that tells of it."""

    def __init__(self, id: str | None, agent: str) -> None:
        self.id, self.agent = id, agent
        self.version: str | None = None
        self.person: str | None = None
        self.sources: dict[str, None] = {}
        self.witnesses: dict[Witness, None] = {}
        self.models: dict[str, None] = {}
        self.limits: set[Limit] = set()
        self.activity = Activity()
        """The session's times and the answers of its models."""
        self.is_in_period = False
        self.calls = self.unhooked_calls = self.model_calls = 0
        self.read: set[str] = set()
        self.changed: set[str] = set()
        self._commits: dict[str, str] = {}
        self._decisions: dict[tuple[bool, str, str, str | None], tuple[int, str | None]] = {}

    def add_path(self, paths: set[str], path: str) -> None:
        """Add a path to `read` or `changed`, if a report may show it."""
        if _is_shown(path):
            paths.add(path)
        elif path.startswith(("/", "../", "~")):
            self.limits.add(OUTSIDE)

    def add_files(self, requests: Iterable[Request], *, writes: bool = True) -> None:
        """Add the files that the requests of one action name."""
        for each in requests:
            if each.capability == "fs.read":
                self.add_path(self.read, each.path)
            elif writes and each.capability in ("fs.write", "fs.delete"):
                self.add_path(self.changed, each.path)

    def add_commits(self, ids: Iterable[str]) -> None:
        """Add commits. Of a short id and a longer one of the same commit, the longer is kept."""
        for id in ids:
            self._commits[id[:7]] = max(id, self._commits.get(id[:7], ""), key=len)

    def add_decision(
        self, at: str | None, action: str, reason: str, *, approved: bool = False, person: str | None = None
    ) -> None:
        """Add one refusal or approval."""
        key = approved, action, reason, person
        count, _ = self._decisions.pop(key, (0, None))
        self._decisions[key] = count + 1, at

    def finished(self) -> Session:
        """Return the session, in which each empty fact that may lack a part is None."""
        done, limits = self.activity, self.limits | set(self._evident_limits())
        partial = {fact for limit in limits for fact in limit.facts}

        def known(fact: str, value: T) -> T | None:
            return value if value or fact not in partial else None

        def decisions(wanted: bool) -> tuple[CallDecision, ...]:
            return tuple(
                CallDecision(action=action, reason=reason, person=person, count=count, last_at=at)
                for (approved, action, reason, person), (count, at) in reversed(self._decisions.items())
                if approved == wanted
            )

        return Session(
            id=self.id,
            agent=self.agent,
            agent_version=self.version,
            person=self.person,
            models=known("models", tuple(self.models)),
            first_at=done.first_at,
            last_at=done.last_at,
            witnesses=tuple(self.witnesses),
            sources=tuple(self.sources),
            calls=known("calls", self.calls),
            unhooked_calls=self.unhooked_calls,
            files_read=known("files_read", tuple(sorted(self.read))),
            files_changed=known("files_changed", tuple(sorted(self.changed))),
            commits=known("commits", tuple(self._commits.values())),
            refusals=known("refusals", decisions(False)),
            approvals=known("approvals", decisions(True)),
            tokens=known("tokens", done.usage.total),
            cost_usd=known("cost_usd", round(done.cost_usd, 10)),
            partial_facts=tuple(fact for fact in _ALL if fact in partial),
            limits=tuple(sorted(limit.sentence for limit in limits)),
        )

    def _evident_limits(self) -> Iterable[Limit]:
        done, is_other = self.activity, "zag" not in self.witnesses
        if is_other:
            yield OTHER_AGENT
        if self.witnesses.keys() == {"hook"}:
            yield HOOK_ALONE
            return
        lacks_answers = self.model_calls > done.answers or (is_other and not done.answers)
        yield from [UNNAMED_MODEL] * (is_other and not done.answers)
        yield from [NO_TOKENS] * bool(lacks_answers or done.answers_without_usage)
        yield from [NO_COST] * bool(lacks_answers or done.answers_without_cost)


def action_in_brief(request: Request) -> str:
    """Return a request's capability and subject, with no path that a report may not show."""
    is_hidden = request.path and not _is_shown(request.path)
    return request_in_brief(replace(request, path="(a path)") if is_hidden else request)


def _is_shown(path: str) -> bool:
    """Return whether a path lies in the project, and is no script or other text that was taken for one."""
    is_plain = len(path) <= _LONGEST_PATH and path.isprintable() and UNKNOWN not in path
    return is_plain and not path.startswith("~") and path_parts(path) is not None
