"""Runs one shell line: authorizes it, starts it in a sandbox or remotely, logs it and reports its result."""

import posixpath
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from zag_audit.core.folders import data_table
from zag_audit.core.git_files import branch_at
from zag_audit.runtime import named_files
from zag_audit.runtime.capture import Capture
from zag_audit.runtime.hosts.host import CommandGrants, FileChange, PartialChanges, Process, SandboxError
from zag_audit.runtime.tools.base import OutOfReachError, RemoteMachine, ToolContext, ToolError
from zag_audit.runtime.tools.compression import compress, first_page
from zag_audit.workspace.eventlog.events import CommandStarted, now
from zag_audit.workspace.policy.capabilities import EDITION
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.services import REMOTE, remote_requests
from zag_audit.workspace.policy.shell.lines import ShellLine
from zag_audit.workspace.policy.shell.requests import is_in_tmp, line_requests

FLOOD_BYTES = 32 * 2**20
_ENDS_BYTES = 2**20
_MOST_REQUESTS = 200
_POLL_SECONDS = 0.1
_CHANGES_AT_ONCE = 500

Stopped = Literal["time", "flood", "asked"]


class CommandExecution:
    """One run of a shell line, with its output and exit status.

    Constructing it authorizes and starts the line, or raises RefusedError or ToolError. `declared` are
    further requests, from a workflow's step.

    Invariants:
    - The line starts only after all its requests are allowed, and its start is in the event log.
    - A local line does not start if its links changed while it was being decided.
    - Output is redacted before it is stored or shown.
    """

    def __init__(self, context: ToolContext, line: ShellLine, declared: Sequence[Request] = ()) -> None:
        self.line = line
        self.status: int | None = None
        self.stopped: Stopped | None = None
        self.output = ""
        self.notes: list[str] = []
        self.compresses = context.compresses
        self._context = context
        self._ended = False
        self._whole, self._ends = Capture(FLOOD_BYTES), Capture(_ENDS_BYTES)
        self._watched: set[str] | None = None
        self._changes: Callable[[], list[FileChange]] = list
        context.run_log.redactor.learn_assigned(line.text)
        self._process = (
            self._start_remotely(context.remote) if context.remote else self._start_locally(declared)
        )

    def _start_locally(self, declared: Sequence[Request]) -> Process:
        context, line, run_log = self._context, self.line, self._context.run_log
        # 1. Have the policy decide on everything that the line needs.
        requests = [*_requests(context, line), *declared]
        permit = context.authorizer.permit(
            requests,
            "run this" if context.folder == "." else f"run this in {context.folder}",
            f"$ {line.text}",
        )
        # 2. Derive the requests again, since a link may have changed while a person was asked for approval.
        if requests != [*_requests(context, line), *declared]:
            raise OutOfReachError("A path in this command now leads to another file.")
        # 3. Get a sandbox for what was granted.
        only_reads = all(map(_only_reads, requests))
        try:
            sandbox = context.host.sandbox(
                CommandGrants(context.authorizer.active_policy.policy, run_log.agent, requests, only_reads)
            )
        except SandboxError as error:
            raise OutOfReachError(str(error)) from error

        # 4. Note which files to watch for changes.
        self._root, self._folder = Path(context.host.root), Path(context.host.root, context.folder)
        self._named = named_files.stamps(self._root, self._folder, line.text)
        written = [
            each.path for each in requests if each.capability in ("fs.write", "fs.delete") and each.path
        ]
        # Other commands run beside a job, so only changes to the files that it names count as its own.
        self._watched = {*written, *self._named} if line.is_job else None

        def watch() -> None:
            if not (only_reads and sandbox.level == "bubblewrap"):
                self._changes = context.host.watch([*written, *self._named])

        # 5. Spend the permit and log the start. Only then start the command.
        branch = branch_at(self._folder)
        self._record_start(context.folder, permit.spend(requests), sandbox.level, branch)
        return sandbox.start(line.argv, context.folder, self._on_output, watch)

    def _start_remotely(self, remote: RemoteMachine) -> Process:
        context, line = self._context, self.line
        if line.is_job:
            raise ToolError("No job can start on a machine. Run the line without &.")
        requests = remote_requests(line, remote.host, context.run_log.agent)
        _check_request_count([each for each in requests if each.command])
        permit = context.authorizer.permit(
            requests, f"run this on the machine {remote.name}", f"$ {line.text}"
        )
        remote.prepare()
        self._record_start(remote.address, permit.spend(requests), REMOTE)
        process = remote.start(line.argv, context.seconds, self._on_output)
        self._changes, self.notes = process.changes.copy, process.notes
        return process

    def _record_start(
        self, folder: str, decisions: tuple[int, ...], level: str, branch: str | None = None
    ) -> None:
        run_log = self._context.run_log
        self._start = CommandStarted(
            **run_log.stamp(),
            command=self.line.text,
            folder=folder,
            branch=branch,
            decisions=decisions,
            confinement=level,
            needs_edition=EDITION,
            terminal=None if self._context.remote else self._context.terminal,
        )
        self.block, self._started = run_log.record(self._start), now()

    @property
    def is_running(self) -> bool:
        return not self._ended

    @property
    def has_flooded(self) -> bool:
        """Whether the command printed more than FLOOD_BYTES, so that only its start and end are kept."""
        return self._ends.total > FLOOD_BYTES

    def wait(self, seconds: float) -> None:
        """Wait up to `seconds` for the command to end. `output` then holds what it has printed."""
        deadline = time.monotonic() + seconds
        while self.is_running and (left := deadline - time.monotonic()) > 0:
            self.poll(min(left, _POLL_SECONDS))
        if self.is_running:
            self.output = self._ends.so_far(self._context.run_log.redactor).data.decode(errors="replace")

    def poll(self, seconds: float = 0) -> None:
        """Collect a shell command's output for up to `seconds`.

        Log its end if it has ended, and stop it if its output has exceeded the size limit.
        """
        if self.is_running:
            self.status = self._process.wait(seconds)
            if self.status is not None:
                self._finish()
            elif self.has_flooded:
                self.stop("flood")

    def run_to_end(self) -> None:
        """Wait for the command to end, and stop it at the time-out or if the wait is interrupted."""
        try:
            self.wait(self._context.seconds)
            self.stop("time")
        finally:
            self.stop("asked")

    def stop(self, why: Stopped) -> None:
        """Stop the command if it still runs, and log its end with the reason."""
        if self.is_running:
            self.stopped = why
            self._process.stop()
            self.status = self._process.wait(0)
            self._finish()

    def _on_output(self, chunk: bytes, stream: int) -> None:
        self._ends.add(chunk, stream)
        if not self.has_flooded:
            self._whole.add(chunk, stream)

    def _finish(self) -> None:
        """Log the command's file changes, output and exit status, and show the output to the observer."""
        self._ended = True
        run_log = self._context.run_log
        captured = (self._ends if self.has_flooded else self._whole).finish(run_log.redactor)
        self.output = captured.data.decode(errors="replace")
        found = self._changes()
        seen = (each for each in found if self._watched is None or each.path in self._watched)
        changes = [self._context.changed(each, self.block) for each in seen]
        for first in range(0, len(changes), _CHANGES_AT_ONCE):
            run_log.record(*changes[first : first + _CHANGES_AT_ONCE])
        printed = captured.data if self.status else b""
        roles = (
            {} if self._context.remote else named_files.roles(self._root, self._folder, self._named, printed)
        )
        if isinstance(found, PartialChanges) and self._watched is None:
            roles = named_files.with_changed(roles, found.undigested)
        run_log.finish_block(
            self._start,
            self.block,
            self._started,
            self.status,
            captured,
            files=roles,
            stopped=self.stopped,
            changes_cut=isinstance(found, PartialChanges) or len(changes) < len(found),
        )
        self._context.observer.printed(self.output)


def is_read_only(context: ToolContext, line: ShellLine) -> bool:
    """Return whether a shell line runs only programs known to just read, and redirects to no file."""
    targets = {each.target for command in line.commands for each in command.redirects if each.operator != "<"}
    if not line.literal or line.is_job or targets - {"", "/dev/null"}:
        return False
    return all(
        map(_only_reads, line_requests(line, context.run_log.agent, context.host.root, context.folder))
    )


def _requests(context: ToolContext, line: ShellLine) -> list[Request]:
    """Return the policy requests that a shell line needs, except for paths in the sandbox's private /tmp."""
    asked = line_requests(line, context.run_log.agent, context.host.root, context.folder)
    if any(map(is_in_tmp, asked)):
        with suppress(SandboxError):
            sandbox = context.host.sandbox(
                CommandGrants(context.authorizer.active_policy.policy, context.run_log.agent, ())
            )
            asked = [each for each in asked if not (is_in_tmp(each) and sandbox.is_private(each.path))]
    _check_request_count(asked)
    return list(dict.fromkeys(each for request in asked for each in _with_resolved_path(context, request)))


def _check_request_count(asked: Sequence[Request]) -> None:
    if not asked:
        raise ToolError("Each line starts anew in the working folder. Write: cd FOLDER && COMMAND")
    if len(asked) > _MOST_REQUESTS:
        raise ToolError(f"This line makes more than {_MOST_REQUESTS} requests. Split it.")


def _with_resolved_path(context: ToolContext, request: Request) -> Iterator[Request]:
    """Yield a shell line's policy request as written and, if it has a path, also with links resolved.

    Both are needed, as the line's text does not tell where a symbolic link leads, or whether a name is that
    of a folder.
    """
    if request.capability == "network.connect" and context.authorizer.preview(request).effect == "ask":
        yield replace(request, host="")  # approval opens the whole network, so the question names no host
        return
    if not request.path:
        yield request
        return
    if request.capability == "fs.delete":  # to delete a link leaves its target alone
        folder, name = posixpath.split(request.path)
        path = posixpath.normpath(posixpath.join(context.host.resolve(folder or "."), name))
    else:
        path = context.host.resolve(request.path)
    if request.recursive and _is_file(context, path):
        request = replace(request, recursive=False)
    yield from (request, replace(request, path=path))


def _only_reads(request: Request) -> bool:
    if request.capability == "process.execute":
        return any(request.command[0] in row for row in data_table("commands/readers"))
    return request.capability == "fs.read"


def _is_file(context: ToolContext, path: str) -> bool:
    with suppress(OSError):
        return context.host.read(path, 0) == b""
    return False


_STOPPED = {
    "time": "It ran out of time, and was stopped. For long work, give a timeout, or start a job with &.",
    "flood": "It was stopped.",
    "asked": "It was stopped.",
}


def format_report(execution: CommandExecution, *, can_page: bool = False) -> str:
    """Return a command's output, shortened as needed, with a note on how the command ended.

    `can_page` says that the reader has the tool `output`.
    """
    line = execution.line
    commands = [command.argv for command in line.commands] if line.literal else []
    if execution.compresses:
        short = compress(commands, execution.output, execution.status, "" if line.literal else line.text)
    else:
        short = first_page(commands, execution.output)
    tells_status = short.shortened and short.kind != "whole"
    notes = []
    if execution.has_flooded:
        notes.append(f"It printed over {FLOOD_BYTES // 2**20} MiB, so the middle is lost.")
    elif short.shortened and can_page and not execution.is_running:
        notes.append(f"Shortened. The tool `output` gives all of it, as block {execution.block}.")
    elif short.shortened:
        notes.append(f"Shortened. The user has all of it, as block {execution.block}.")
    if execution.stopped:
        notes.append(_STOPPED[execution.stopped])
    elif execution.is_running:
        notes.append("It is still running.")
    elif not tells_status and (execution.status or not short.text.strip()):
        notes.append(f"Exit status {execution.status}.")
    notes += execution.notes
    return "\n".join(filter(None, [short.text.rstrip("\n"), f"[{' '.join(notes)}]" if notes else ""]))
