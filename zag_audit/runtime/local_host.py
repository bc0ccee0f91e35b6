"""The `Host` for this computer. The sandbox and the HTTP client are imported only when first needed."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from zag_audit.runtime.hosts import files
from zag_audit.runtime.hosts.host import CommandGrants, DirEntry, FileChange, FileReader, Response, Sandbox
from zag_audit.workspace.policy.capabilities import SandboxLevel

if TYPE_CHECKING:
    from zag_audit.runtime.hosts.statuses import StatusCache
    from zag_audit.runtime.sandbox.manager import SandboxManager
    from zag_audit.runtime.sandbox.spec import SandboxPlanner


class LocalHost:
    """The `Host` that uses this computer's files, sandbox and network."""

    def __init__(
        self,
        root: Path,
        env: Mapping[str, str],
        *,
        accepted: SandboxLevel = "bubblewrap",
        readable: Sequence[str] = (),
        passed: Sequence[str] = (),
        hidden: Sequence[Path] = (),
    ) -> None:
        """Create the host of the workspace at `root`.

        `accepted`, `readable` and `passed` weaken the sandbox, so they must come from trusted settings.
        """
        self.root = os.path.realpath(root)
        self._env = dict(env)
        self._accepted = accepted
        self._readable = readable
        self._passed = passed
        self._hidden = hidden
        self._sandboxes: SandboxManager | None = None
        self._statuses: StatusCache | None = None
        self._planner: SandboxPlanner | None = None

    def resolve(self, path: str) -> str:
        return files.resolve(self.root, path)

    def read(self, path: str, limit: int) -> bytes:
        return files.read(self.root, path, limit)

    def write(self, path: str, data: bytes) -> None:
        files.write(self.root, path, data)

    def entries(self, path: str) -> list[DirEntry]:
        return files.entries(self.root, path)

    def reader(self, folder: str) -> AbstractContextManager[FileReader]:
        return files.reader(self.root, folder)

    def has_program(self, name: str) -> bool:
        from shutil import which

        return which(name, path=self._env.get("PATH", os.defpath)) is not None

    def sandbox(self, grants: CommandGrants) -> Sandbox:
        if not self._sandboxes:
            from zag_audit.runtime.sandbox.manager import SandboxManager

            self._sandboxes = SandboxManager(
                Path(self.root), self._env, self._accepted, self._readable, self._passed, self._hidden
            )
            self._planner = self._sandboxes.planner
        return self._sandboxes.sandbox_for(grants)

    def take_warnings(self) -> list[str]:
        return self._planner.take_warnings() if self._planner else []

    def watch(self, named: Sequence[str]) -> Callable[[], list[FileChange]]:
        from zag_audit.runtime.git.inspection import repository_at
        from zag_audit.runtime.hosts.changes import watch
        from zag_audit.runtime.hosts.statuses import StatusCache

        sandboxes = self._sandboxes
        if sandboxes and not self._statuses and (repository := repository_at(Path(self.root))):
            is_sealed = sandboxes.level == "bubblewrap"
            self._statuses = StatusCache(repository, sandboxes.planner.watcher, is_sealed=is_sealed)
        return watch(Path(self.root), named, self._statuses, sandboxes.planner.watcher if sandboxes else None)

    def post(
        self, url: str, headers: Mapping[str, str], body: bytes, seconds: float
    ) -> AbstractContextManager[Response]:
        from zag_audit.runtime.hosts.http import post

        return post(url, headers, body, seconds)

    def get(self, url: str, headers: Mapping[str, str], seconds: float) -> AbstractContextManager[Response]:
        from zag_audit.runtime.hosts.http import post

        return post(url, headers, None, seconds)

    def sleep(self, seconds: float) -> None:
        if self._sandboxes:
            self._sandboxes.processes.relay_output(seconds)
        else:
            time.sleep(max(seconds, 0))

    def close(self) -> None:
        """Stop each of the agent's commands that still runs, and release their sandboxes and file watches."""
        sandboxes, self._sandboxes, self._statuses = self._sandboxes, None, None
        if sandboxes:
            sandboxes.close()
