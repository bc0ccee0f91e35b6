"""What all tools share: their types and errors, the schemas of their arguments, and authorizing a path."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple, Protocol, Union, get_args, get_origin, get_type_hints

from msgspec import Struct

from zag_audit.core.folders import config_folder
from zag_audit.runtime.authorizer import Authorizer
from zag_audit.runtime.hosts.host import FileChange, Host, OnOutput, Process
from zag_audit.runtime.hosts.listings import HardLinks
from zag_audit.runtime.models.messages import ToolSpec
from zag_audit.runtime.observer import RunObserver
from zag_audit.runtime.run_log import RunLog
from zag_audit.workspace.eventlog.run_events import FileChanged, ToolStarted
from zag_audit.workspace.policy.capabilities import Capability
from zag_audit.workspace.policy.requests import Request, relative_to_root

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


class ToolArguments(Struct, forbid_unknown_fields=True):
    """The base class for a built-in tool's arguments. A subclass holds all that a model is told of the tool.

    A required field is `Annotated[str, "Its description."]`, and an optional one adds `| None = None`.
    A field with no description is accepted in a call, but the model is not told of it.
    """

    TOOL = ""
    DESCRIPTION = ""


def tool_spec(arguments: type[ToolArguments], note: str = "") -> ToolSpec:
    """Return the tool's name, description and JSON Schema. `note` is added to the description.

    The schema gives only each field's type and meaning. Its constraints are checked when a call is decoded.
    """
    properties: dict[str, Any] = {}
    required = []
    hints = get_type_hints(arguments, include_extras=True)
    for name in arguments.__struct_fields__:
        choices = get_args(hints[name]) if get_origin(hints[name]) is Union else (hints[name],)
        kind, *_, meaning = get_args(choices[0]) or (choices[0], None)
        if not isinstance(meaning, str):
            continue
        properties[name] = {"type": _JSON_TYPES[kind], "description": meaning}
        if NoneType not in choices:
            required.append(name)
    schema = {"type": "object", "properties": properties, "required": required}
    return ToolSpec(arguments.TOOL, f"{arguments.DESCRIPTION} {note}".strip(), schema)


class ToolError(Exception):
    """A tool call failed. The model is given the error's text as the result."""


class CommandError(ToolError):
    """A command ran and failed. The error's text is the command's report, with its output."""


class OutOfReachError(ToolError):
    """A tool refused an action whatever the policy says, such as using a path outside the workspace."""


class RemoteProcess(Process, Protocol):
    """A command that runs on a remote machine."""

    changes: list[FileChange]
    """The changes that the command made to files of the workspace."""
    notes: list[str]
    """Remarks that are added to the command's report for the model."""


class RemoteMachine(Protocol):
    """Another machine, on which commands run."""

    name: str
    host: str
    address: str
    """The remote machine's address, which the event log records in place of a command's working folder."""

    def prepare(self) -> None:
        """Make the remote machine ready for a command, as by copying files to it. Called before each one."""

    def start(self, argv: Sequence[str], seconds: float, on_output: OnOutput) -> RemoteProcess:
        """Start a command on the machine. Waiting for the returned process can raise ToolError."""


class ToolContext(NamedTuple):
    """What the tools of one run work with: the host, authorizer, observer, working folder and time-outs."""

    host: Host
    authorizer: Authorizer
    observer: RunObserver
    folder: str = "."
    """The agent's working folder, relative to the workspace root."""
    seconds: float = 120
    """The default time-out of a command or a search."""
    remote: RemoteMachine | None = None
    """The remote machine on which the agent's commands run, or None if they run on this computer."""
    terminal: str | None = None
    """The owner of the terminal in which the host runs commands, such as an editor. None for a sandbox."""
    max_seconds: float = 0
    """The longest time-out that a model may ask for in a tool call, if above the default `seconds`."""
    compresses: bool = True
    """Whether the output of commands is shortened for the model."""

    @property
    def run_log(self) -> RunLog:
        return self.authorizer.run_log

    def forward_warnings(self) -> None:
        """Send the host's pending warnings to the observer."""
        for text in self.host.take_warnings():
            self.observer.warn(text)

    def guarded_links(self, links: HardLinks, path: str) -> list[Request]:
        """Return a request to read each hard link of a file that a rule denies, or asks about."""
        requests = (Request("fs.read", name, agent=self.run_log.agent) for name in links.same_text(path))
        return [each for each in requests if self.authorizer.preview(each).is_restricted]

    def changed(self, change: FileChange, cause: int | None = None) -> FileChanged:
        """Return the `file.changed` event for a change, without logging it."""
        run_log, (path, before, after) = self.run_log, change
        in_copy = self.host.root != os.path.realpath(run_log.root)
        return FileChanged(**run_log.stamp(cause), path=path, before=before, after=after, in_copy=in_copy)


class RunningCommand(Protocol):
    """A tool call that has been authorized and started, and runs on while other calls start."""

    def poll(self, seconds: float) -> bool:
        """Wait up to `seconds`, and return whether the running tool call has ended."""

    def result(self) -> str:
        """Return an ended tool call's text for the model, or raise `ToolError` or `RefusedError`."""

    def stop(self) -> None:
        """Stop the running tool call. This is safe at any time, also after its end."""


class Tool(NamedTuple):
    """A tool that a model can call: what the model is told of it, and how a call runs."""

    spec: ToolSpec
    arguments: type[Any]
    use: Callable[[Any], str]
    """A function that runs a call to its end and returns the result, or raises ToolError or RefusedError."""
    only_reads: Callable[[Any], bool] = lambda _: False
    """A function that returns whether a call only reads, and so may run in parallel with others that do."""
    start: Callable[[Any], RunningCommand | str] | None = None
    """A function that starts a read-only tool call, so that other calls can run beside it.

    It returns the running call, or the result if the call has already ended.
    """
    runs_commands: bool = False
    """Whether the tool runs commands. If so, the model also gets `output`, to read all that they printed."""


def builtin_tool(
    arguments: type[ToolArguments],
    use: Callable[[Any], str],
    only_reads: Callable[[Any], bool] = lambda _: False,
    start: Callable[[Any], RunningCommand | str] | None = None,
    *,
    note: str = "",
    runs_commands: bool = False,
) -> Tool:
    """Return the tool that `arguments` describes. `note` is added to its description."""
    return Tool(tool_spec(arguments, note), arguments, use, only_reads, start, runs_commands)


_LONGEST_PATH = 4096


def authorize_path(
    context: ToolContext, tool: str, given: str, needs: Sequence[Capability], detail: str = ""
) -> str:
    """Authorize a tool's use of a path, log it, and return the resolved path, relative to the root.

    Raise RefusedError if the policy refuses, and OutOfReachError if an invariant below would break.

    Invariants:
    - Each capability in `needs` is allowed both for the path as named and for where its links lead.
    - A file is read only if no rule refuses another name that a hard link gives it in the workspace.
    - The returned path is inside the workspace, and is not one of zag's own settings.
    - The links still lead to the same file after the decision.
    - The decisions are in the event log before the caller opens the file.
    """
    # 1. Reject what cannot be a path.
    if "\0" in given or len(given) > _LONGEST_PATH:
        raise ToolError("That is not a path: it holds a zero byte, or is too long.")
    named = relative_to_root(given, context.host.root, context.folder)

    def requests(path: str) -> list[Request]:
        own = [Request(need, each, agent=context.run_log.agent) for need in needs for each in (named, path)]
        return own + linked

    # 2. Resolve links, and have the policy decide on both the name and its target.
    path = context.host.resolve(named)
    # A write replaces the file, so it never reaches the file's other names.
    linked = context.guarded_links(HardLinks(context.host.root), path) if "fs.read" in needs else []
    permit = context.authorizer.permit(requests(path), f"use {tool} on {named}", detail)
    # 3. Keep to the workspace, whatever the policy allows.
    if path.startswith("/"):
        raise OutOfReachError(f"{given} lies outside the workspace.")
    if Path(context.host.root, path).is_relative_to(config_folder().resolve()):  # the root may be ~
        raise OutOfReachError(f"{given} is one of zag's own settings.")
    # 4. Resolve again, since a link may have changed while a person was asked for approval.
    if context.host.resolve(named) != path:
        raise OutOfReachError(f"{given} now leads to another file.")
    # 5. Spend the permit, and log the use with its decisions.
    decisions = permit.spend(requests(path))
    run_log = context.run_log
    run_log.record(ToolStarted(**run_log.stamp(), tool=tool, path=path, decisions=decisions))
    return path
