"""Benchmarks replaying a million agent events against only verifying the event log."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from bench.measure import ZAG_AUDIT, Figure, compare, ratio
from bench.workspace import ZAGD
from zag_audit.runtime.run_log import EventStamp
from zag_audit.workspace.eventlog import run_events as events
from zag_audit.workspace.eventlog.events import CommandFinished, CommandStarted, LogEvent, now
from zag_audit.workspace.eventlog.objects import store_object
from zag_audit.workspace.eventlog.writer import LogWriter
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request, model_requests
from zag_audit.workspace.policy.rules import POLICY_FILE, parse_policy
from zag_audit.workspace.policy.shell.parser import parse_line
from zag_audit.workspace.policy.shell.requests import line_requests

_HOST = "api.example.com:443"
_STEPS_IN_A_RUN = 100
_POLICY = """
[[rule]]
id = "model"
allow = ["model.infer", "network.connect", "credentials.use"]
hosts = ["api.example.com"]
because = "It runs there."
[[rule]]
id = "files"
allow = ["fs.read", "fs.write"]
paths = ["src/**", "tests/**"]
because = "The work is there."
[[rule]]
id = "secrets"
deny = ["fs.read", "fs.write"]
paths = ["**/.env", "**/*.key"]
because = "They hold keys."
[[rule]]
id = "commands"
allow = ["process.execute"]
commands = ["pytest", "tail"]
because = "The tests need them."
"""


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the time and memory of the agent rules, of `replay`, of `replay --suggest` and of `activity`."""
    RunWriter(scratch).write(1_000_000)
    (scratch / POLICY_FILE).write_text(_POLICY)
    (scratch / ".workspace/system.yaml").write_text("{models: [large], hosts: [api.example.com]}")
    works = {
        "check --select agent": "The agent rules",
        "replay": "Replay",
        "replay --suggest": "A suggestion",
        "activity": "Activity",
    }
    verify, *costs = compare(
        [ZAGD, "verify"], *([ZAG_AUDIT, *line.split()] for line in works), runs=1, cwd=scratch
    )
    for name, cost in zip(works.values(), costs, strict=True):
        yield ratio(f"{name} on a million events, over zagd verify", cost, verify, at_most=10)
        yield Figure(f"{name}, MiB", cost.mebibytes, at_most=300)


class RunWriter:
    """A writer of agent runs that obey the policy. No two tool calls are alike, so no cache helps."""

    def __init__(self, root: Path) -> None:
        self._log, self._policy = LogWriter(root), parse_policy(_POLICY)
        self._stored = store_object(root, _POLICY.encode())
        self._written = self._log.append()
        self._batch: list[LogEvent] = []
        self._stamp = EventStamp(actor="agent:zag", session="bench", cause=None, run=0)

    def write(self, size: int) -> None:
        while self._written < size:
            start = events.RunStarted(
                actor="agent:zag",
                kind="ask",
                started_by="person:me",
                root="/src",
                policy_source="trusted",
                policy_object=self._stored,
            )
            self._stamp["run"] = self._stamp["cause"] = self._add(start)
            for step in range(_STEPS_IN_A_RUN):
                self._add_model_call()
                self._add_tool_call(step, self._written + step)
            self._add(events.RunEnded(**self._stamp, outcome="done"))
            self._written, self._batch = self._log.append(*self._batch), []

    def _add_model_call(self) -> None:
        decisions = self._decide(model_requests(_HOST, "zag", with_key=True))
        call = events.ModelCalled(
            **self._stamp, decisions=decisions, provider="custom", model="large", host=_HOST, credential="KEY"
        )
        self._add(
            events.ModelAnswered(**self._stamp, finish="tools", usage=events.Usage(900, 40)), self._add(call)
        )

    def _add_tool_call(self, step: int, number: int) -> None:
        tool = "bash" if step % 2 else "read"
        asked = self._add(events.ToolRequested(**self._stamp, tool=tool))
        if tool == "read":
            path = f"src/package{number % 97}/file{number}.py"
            decisions = self._decide([Request("fs.read", path, agent="zag")], asked)
            self._add(events.ToolStarted(**self._stamp, tool=tool, path=path, decisions=decisions), asked)
        else:
            line = f"pytest tests/test_{number}.py -q | tail -n 20"
            decisions = self._decide(line_requests(parse_line(line), "zag"), asked)
            start = CommandStarted(
                **self._stamp, command=line, folder=".", decisions=decisions, confinement="bubblewrap"
            )
            end = CommandFinished(actor="agent:zag", command=line, folder=".", started=now(), exit_status=0)
            self._add(end, self._add(start, asked))
        self._add(events.ToolFinished(**self._stamp, tool=tool, outcome="done"), asked)

    def _decide(self, requests: list[Request], cause: int | None = None) -> tuple[int, ...]:
        answers = ((request, decide(self._policy, request)) for request in requests)
        return tuple(
            self._add(
                events.PolicyDecided(
                    **self._stamp, request=request, effect=d.effect, ground=d.ground, rule=d.rule
                ),
                cause,
            )
            for request, d in answers
        )

    def _add(self, event: LogEvent, cause: int | None = None) -> int:
        self._batch.append(replace(event, cause=cause) if cause else event)
        return self._written + len(self._batch)
