"""Gives each command of a local host a sandbox, or refuses the command if the available level is too weak."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from zag_audit.runtime.hosts.host import Callback, CommandGrants, OnOutput, Process, Sandbox, SandboxError
from zag_audit.runtime.sandbox import bubblewrap, landlock, launch
from zag_audit.runtime.sandbox.layout import TMP, MountLayout, layout
from zag_audit.runtime.sandbox.levels import available_level, bubblewrap_for_run
from zag_audit.runtime.sandbox.namespaces import mounted_in_tmp
from zag_audit.runtime.sandbox.processes import (
    FailedStart,
    LiveProcess,
    LiveProcesses,
    ProcessTree,
    ScratchFolder,
    launching_script,
)
from zag_audit.runtime.sandbox.restrictions import denies, has_network, is_withheld, restriction
from zag_audit.runtime.sandbox.spare import SpareSandbox, blueprint
from zag_audit.runtime.sandbox.spec import SandboxPlanner, SandboxSpec
from zag_audit.workspace.policy.capabilities import SANDBOX_LEVELS, SandboxLevel

_Starter = Callable[[Sequence[str], str, Callback, ExitStack], ProcessTree]
_Prepared = Callable[[Sequence[str], str, OnOutput, Callback, ExitStack], Process]


class SandboxManager:
    """Gives each of an agent's commands on this computer a sandbox, and keeps track of their processes.

    `accepted` is the weakest kind of sandbox, such as Landlock or none, that may run a command although it
    cannot enforce the whole policy.
    """

    def __init__(
        self,
        root: Path,
        env: Mapping[str, str],
        accepted: SandboxLevel,
        readable: Sequence[str],
        passed: Sequence[str],
        hidden: Sequence[Path],
    ) -> None:
        self.processes = LiveProcesses()
        self._cleanup = ExitStack()
        self._spare: SpareSandbox | None = None
        self._last_blueprint: object = None
        """A fingerprint of the last sandbox's mounts and settings, with which the next one is prebuilt."""
        self._scratch = ScratchFolder(self._cleanup)
        with ThreadPoolExecutor(1) as meanwhile:  # the probe mostly waits for other processes
            probe = meanwhile.submit(bubblewrap_for_run, env, root, self._cleanup)
            self.planner = SandboxPlanner(root, env, readable, passed, hidden)
        self._cleanup.callback(self.planner.watcher.close)
        self._bwrap = probe.result()
        self.level: SandboxLevel = "bubblewrap" if self._bwrap else available_level(env, root)[0]
        self._is_accepted = SANDBOX_LEVELS.index(self.level) <= SANDBOX_LEVELS.index(accepted)

    def close(self) -> None:
        """Stop all processes, and release the spare sandbox and the run's temporary files."""
        self._last_blueprint = None
        with self._cleanup:
            if self._spare:
                self._spare.drop()
            self.processes.close()

    def sandbox_for(self, grants: CommandGrants) -> Sandbox:
        """Return a sandbox for one of an agent's commands.

        Raise SandboxError if the kind of sandbox that works on this computer is too weak to enforce the
        policy.
        """
        if self.level == "none" and is_withheld(grants, "fs.write"):
            raise SandboxError("This role may not write, and no sandbox here could hold a command to that.")
        if not self._is_accepted and (reason := self._why_too_weak(grants)):
            raise SandboxError(
                f"The command did not run, because {reason}."
                f' A person can install bubblewrap, or set sandbox.accept to "{self.level}".'
            )
        return _Sandbox(self, grants)

    def prepare(self, grants: CommandGrants) -> _Prepared:
        """Plan a sandbox from the workspace as it is now, and return a function that starts a command."""
        try:
            spec = self.planner.spec(grants, with_mounts=bool(self._bwrap))
            start: _Starter = (
                partial(self._start, self._bwrap, spec, layout(spec))
                if self._bwrap
                else partial(launch.start, self._scratch, spec, with_landlock=self.level == "landlock")
            )
        except OSError as error:
            raise SandboxError(f"The sandbox cannot look at the workspace: {error.strerror}.") from error

        def start_with_cleanup(
            argv: Sequence[str], folder: str, on_output: OnOutput, first: Callback, cleanup: ExitStack
        ) -> Process:
            cleanup.callback(lambda: self.processes.live or spec.repair())
            cleanup.callback(_remove, spec.unwanted)
            cleanup.callback(spec.set_aside)
            first, on_output = spec.sparse.around(first, on_output, cleanup)
            return LiveProcess(
                self.processes, start(argv, folder, first, cleanup), on_output, cleanup.pop_all()
            )

        return start_with_cleanup

    def _start(
        self,
        bwrap: bubblewrap.Bubblewrap,
        spec: SandboxSpec,
        plan: MountLayout,
        argv: Sequence[str],
        folder: str,
        first: Callback,
        cleanup: ExitStack,
    ) -> ProcessTree:
        """Run a command under bubblewrap, in the spare sandbox if that was built from the same plan."""
        script, wanted = launching_script(argv, folder), blueprint(spec, plan)

        def build_if_unchanged(cleanup: ExitStack) -> bubblewrap.WaitingSandbox | None:
            is_unchanged = blueprint(spec, plan) == wanted
            return bubblewrap.build(bwrap, self._scratch, spec, plan, cleanup) if is_unchanged else None

        def build_spare() -> None:
            if any(name.startswith("LD_") for name in spec.env):
                return  # its waiting shell could load a library that the agent wrote
            if self._last_blueprint is wanted and not self.processes.live:
                self._spare = SpareSandbox(build_if_unchanged)

        spare, self._spare, built = self._spare, None, None
        if self._last_blueprint in (None, wanted):  # the next command is likely to be like this one
            cleanup.callback(build_spare)
            built = spare.take(cleanup) if spare else None
        elif spare:
            spare.drop()
        self._last_blueprint = wanted
        return (built or bubblewrap.build(bwrap, self._scratch, spec, plan, cleanup)).run(script, first)

    def is_private(self, grants: CommandGrants, path: Path) -> bool:
        """Return whether a path lies in the sandbox's own `/tmp`, and leads to no file of the user's."""
        if not (self._bwrap and TMP in path.parents):
            return False
        try:
            plan, namespaces = layout(self.planner.spec(grants)), self._bwrap.namespaces
            if plan.mounts.get(TMP) != "private" or any(map(path.is_relative_to, mounted_in_tmp(plan))):
                return False
            return not (namespaces and namespaces.has_link(path))
        except OSError:
            return False

    def _why_too_weak(self, grants: CommandGrants) -> str | None:
        """Return why a level below bubblewrap cannot enforce the policy, or None if it can."""
        if self.level == "none":
            return "this computer has no sandbox"
        grants = grants._replace(read_only=False)  # only what the policy asks for has to hold
        reading, writing = restriction(grants, "fs.read"), restriction(grants, "fs.write")
        holds_trust = any(folder.is_relative_to(self.planner.root) for folder in self.planner.config_folders)
        can_truncate = writing.is_total and landlock.version() < landlock.WITH_TRUNCATION
        if reading.is_partial or writing.is_partial or holds_trust or can_truncate:
            return "Landlock cannot protect files inside the workspace"
        if denies(grants, "network.connect") or (denies(grants, "network.listen") and has_network(grants)):
            return "Landlock cannot close the network fully"
        return None


class _Sandbox:
    """Runs an agent's command on this computer, with only the access that it was allowed."""

    def __init__(self, sandboxes: SandboxManager, grants: CommandGrants) -> None:
        self.level: SandboxLevel = sandboxes.level
        self._sandboxes = sandboxes
        self._grants = grants
        self._prepared: _Prepared | None = sandboxes.prepare(grants)

    def is_private(self, path: str) -> bool:
        return self._sandboxes.is_private(self._grants, Path(path))

    def start(self, argv: Sequence[str], folder: str, on_output: OnOutput, first: Callback) -> Process:
        sandboxes = self._sandboxes
        # A plan is used once, since a command can change which paths need protecting.
        prepared, self._prepared = self._prepared, None
        with ExitStack() as cleanup:
            try:
                start = prepared or sandboxes.prepare(self._grants)
                return start(argv, str(sandboxes.planner.root / folder), on_output, first, cleanup)
            except (OSError, ValueError, SandboxError) as error:
                why = error.strerror if isinstance(error, OSError) else error
                return FailedStart(f"The command cannot start: {why}", on_output)


def _remove(paths: Sequence[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if path.parent.resolve() == path.parent:
                path.unlink()
