"""The `Host` interface, through which the file tools, the `bash` tool and the model client act.

A host is this computer, an editor or a web page. It is not the runtime's only way out. These act directly:

- zag's own git commands, and a fleet's work trees and worker processes
- MCP servers, Vers and Temporal, each through its own client
- the event log, stored output, settings, the policy, skills, workflows and files that a prompt attaches
- a look at a file for secrets before an edit is recorded

So wrapping a host does not sandbox a run.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol

from zag_audit.workspace.policy.capabilities import SandboxLevel
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import Policy

IDLE_THREAD = "idle"
"""The name of a thread that only waits and holds no lock, so the process can fork beside it."""

OnOutput = Callable[[bytes, int], None]
"""A callback that takes a chunk of output and the number of its stream, 1 or 2."""

Callback = Callable[[], None]

FileReader = Callable[[str, int], bytes]
"""A function that reads a file of an already open folder, given its name and the most bytes to return."""


class DirEntry(NamedTuple):
    """The name and kind of one entry of a folder."""

    name: str
    kind: Literal["file", "folder", "link", "other"]


class FileChange(NamedTuple):
    """A file that was changed, created or deleted, with its digests before and after."""

    path: str
    before: str | None
    """The digest of the file's earlier bytes, or None if there was no file."""
    after: str | None


class PartialChanges(list[FileChange]):
    """A list of file changes that may be incomplete, because of a limit or a file that was not read."""

    undigested: Sequence[str] = ()
    """Some further paths that changed, whose digests are not known. Git ignores most such files."""


class CommandGrants(NamedTuple):
    """The policy and the allowed accesses from which the sandbox of an agent's command is built."""

    policy: Policy
    agent: str
    granted: Sequence[Request]
    """The accesses, such as reading a path, that the policy or a person has allowed for this one command."""
    read_only: bool = False


class SandboxError(Exception):
    """The available sandbox cannot enforce the policy. The message is for a model, so it quotes no rule."""


class Process(Protocol):
    """A command that a sandbox has started."""

    def wait(self, seconds: float) -> int | None:
        """Wait up to `seconds`, and return the exit status as a shell gives it, or None if it still runs.

        Once there is a status, all output has been passed on.
        """

    def stop(self) -> None:
        """End the command and all that it started. This is safe to call at any time."""


class Sandbox(Protocol):
    """Runs an agent's command with only the file and network access that it was allowed."""

    @property
    def level(self) -> SandboxLevel: ...

    def is_private(self, path: str) -> bool:
        """Return whether an absolute path is in the sandbox's private `/tmp`, and reaches no user's file."""

    def start(self, argv: Sequence[str], folder: str, on_output: OnOutput, first: Callback) -> Process:
        """Start a command in `folder`, with empty input.

        Output is passed on while anyone waits for any process of the host. `first` runs before the command
        does, and may use the time that the sandbox takes to start.
        """


class Response(Protocol):
    """An HTTP response whose body can be streamed."""

    @property
    def status(self) -> int: ...

    def header(self, name: str) -> str | None: ...

    def chunks(self) -> Iterator[bytes]:
        """Yield the body as it arrives. Raise OSError if it stalls or breaks off."""


class Host(Protocol):
    """An agent's access to the workspace's files, to sandboxed commands, and to the model over HTTP.

    Paths are relative to the root. A file method takes a path that `resolve` gave, and raises OSError.
    """

    @property
    def root(self) -> str: ...

    def resolve(self, path: str) -> str:
        """Return a path with all links followed: relative to the root, or absolute if it lies outside."""

    def read(self, path: str, limit: int) -> bytes:
        """Return at most `limit` bytes of a regular file, following no link and never leaving the root."""

    def write(self, path: str, data: bytes) -> None:
        """Write a file whole or not at all, making missing folders and keeping the file's mode."""

    def entries(self, path: str) -> list[DirEntry]:
        """Return what a folder holds, sorted by name."""

    def reader(self, folder: str) -> AbstractContextManager[FileReader]:
        """Open a folder once, and give a `with` block a function that reads the folder's files by name."""

    def has_program(self, name: str) -> bool: ...

    def sandbox(self, grants: CommandGrants) -> Sandbox:
        """Return a sandbox for one command. Raise SandboxError if none can enforce the policy."""

    def take_warnings(self) -> list[str]:
        """Return and clear the warnings about problems that an agent's commands left for a person to fix.

        An example is a file that git changed in its index, but could not change in the work tree.
        """

    def watch(self, named: Sequence[str]) -> Callable[[], list[FileChange]]:
        """Snapshot the `named` paths and the rest of the workspace, before an agent's command runs.

        Return a function that lists the files changed since.
        """

    def post(
        self, url: str, headers: Mapping[str, str], body: bytes, seconds: float
    ) -> AbstractContextManager[Response]:
        """Send one POST request, with no retry and no redirect followed. Raise OSError if it fails."""

    def get(self, url: str, headers: Mapping[str, str], seconds: float) -> AbstractContextManager[Response]:
        """Send one GET request, with no retry and no redirect followed. Raise OSError if it fails."""

    def sleep(self, seconds: float) -> None:
        """Wait for `seconds`, passing on the output of any running command meanwhile."""
