"""Builds and starts a bubblewrap sandbox, in which a command sees only the files that zag mounts."""

import json
import os
import select
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from zag_audit.runtime.hosts.files import open_beneath
from zag_audit.runtime.hosts.host import Callback
from zag_audit.runtime.sandbox.layout import TMP, MountKind, MountLayout
from zag_audit.runtime.sandbox.namespaces import TMP_MOUNT, RunNamespaces
from zag_audit.runtime.sandbox.processes import ProcessTree, ScratchFolder, open_pidfd, spawn
from zag_audit.runtime.sandbox.spec import SandboxSpec

ISOLATION = ("--unshare-user", "--unshare-all", "--new-session", "--die-with-parent", "--cap-drop", "ALL")

_KILL_TIMEOUT = 5000  # milliseconds for killed processes to go

# --die-with-parent holds only once the sandbox is set up, and a start can be cut short before that. So this
# shell leads bwrap's process group, and kills it when its input ends: when zag stops the command, or dies.
# The sandbox's first process leaves the group, so its script waits for the echo, by when the shell has its
# number. That number could pass to another process, but a folder in /proc stays with its own.
_GUARD = """\
read -r first && { cd "/proc/$first"; echo; read -r _; [ -e stat ] && kill -KILL "$first"; }
kill -KILL 0
"""


class Bubblewrap(NamedTuple):
    """A working bubblewrap command line, with the namespaces that the run's commands share."""

    words: Sequence[str]
    namespaces: RunNamespaces | None
    """The run's shared namespaces. With None, each command has a `/tmp` and a loopback of its own."""

    def command(self, *, network: bool) -> list[str]:
        """Return the command line that starts bubblewrap, before any mount options."""
        entry = self.namespaces.nsenter_command(network=network) if self.namespaces else []
        return [*entry, *self.words, *(["--share-net"] if network or entry else [])]


def build(
    bwrap: Bubblewrap, scratch: ScratchFolder, spec: SandboxSpec, plan: MountLayout, cleanup: ExitStack
) -> "WaitingSandbox":
    """Start setting up a sandbox with the planned mounts, and return it before it has a command."""
    with ExitStack() as inherited:
        covered = bwrap.namespaces.covered(plan) if bwrap.namespaces else None
        options = _BubblewrapOptions(spec, plan, inherited, scratch, covered)
        listed = options.data(os.fsencode("".join(f"{word}\0" for word in options.words())))
        return WaitingSandbox(
            [*bwrap.command(network=spec.network), "--args", listed], options.descriptors, cleanup
        )


class WaitingSandbox:
    """A started bubblewrap sandbox whose shell waits for one script, and exits if none comes."""

    def __init__(self, bwrap: Sequence[str], inherited: Sequence[int], cleanup: ExitStack) -> None:
        guard = cleanup.enter_context(
            Popen(
                ["/bin/sh", "-c", _GUARD],
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                cwd="/",
                env={},
                process_group=0,
            )
        )
        assert guard.stdin and guard.stdout
        self._lifeline, self._echo = guard.stdin, guard.stdout
        self._pidfd: int | None = None
        script, self._script = _pipe()
        self._report, report = _pipe()
        cleanup.enter_context(self._script)
        cleanup.enter_context(self._report)
        with script, report:
            words = [*bwrap, "--info-fd", str(report.fileno()), "--", "/bin/sh", "-s"]
            # With no variables, since one such as LD_PRELOAD would act before the sandbox is set up.
            self._head = spawn(words, {}, [*inherited, report.fileno()], guard.pid, script.fileno())
        cleanup.enter_context(self._head)
        cleanup.callback(self._end)

    @property
    def has_failed(self) -> bool:
        """Whether bubblewrap has already exited, so that the sandbox cannot be used."""
        return self._head.poll() is not None

    def run(self, script: bytes, first: Callback = lambda: None) -> ProcessTree:
        """Send a shell script to a sandbox that is already built, and return a handle on its processes.

        The callback `first` is called just before the script starts.
        """
        facts = self._report.read()
        if facts.rstrip().endswith(b"}"):
            pid = json.loads(facts)["child-pid"]
            self._pidfd = open_pidfd(pid)
            first()
            self._lifeline.write(b"%d\n" % pid)
            with suppress(BrokenPipeError):  # bwrap has failed, and says why
                rest = memoryview(script if self._echo.read(1) else b"")
                while rest:
                    rest = rest[os.write(self._script.fileno(), rest) :]
        self._script.close()
        return ProcessTree(self._head, self._end)

    def _end(self) -> None:
        """Kill the sandbox, and wait until all its processes are gone.

        It waits for the first process of the PID namespace, which is the last to go.
        """
        self._lifeline.close()
        if self._pidfd is not None:
            waiting = select.poll()
            waiting.register(self._pidfd, select.POLLIN)
            waiting.poll(_KILL_TIMEOUT)
            os.close(self._pidfd)
            self._pidfd = None
        self._head.kill()  # in case something else has ended the guard
        self._head.wait()


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def _anonymous_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # conda's Python has none
        return os.fdopen(os.memfd_create("zag"), "w+b")
    return TemporaryFile()


class _BubblewrapOptions:
    """A mount layout as bubblewrap options, with the file descriptors that the options name."""

    def __init__(
        self,
        spec: SandboxSpec,
        plan: MountLayout,
        inherited: ExitStack,
        scratch: ScratchFolder,
        covered: set[Path] | None,
    ) -> None:
        self._spec = spec
        self._plan = plan
        self._inherited = inherited
        self._scratch = scratch
        self._covered = covered
        self.descriptors: list[int] = []

    def words(self) -> Iterator[str | Path]:
        """Yield the options for the environment, the mounts and the files of the home folder."""
        spec, home, mounts = self._spec, self._plan.home, dict(self._plan.mounts)
        for name, value in {**spec.env, "HOME": str(home), "TMPDIR": str(TMP)}.items():
            yield from ("--setenv", name, value)
        if top := mounts.pop(Path("/"), None):
            yield from self._mount(Path("/"), top)
        yield from ("--proc", "/proc", "--dev", "/dev")
        if os.geteuid() == 0:  # root needs no capability to write the kernel's settings
            yield from ("--ro-bind", "/proc/sys", "/proc/sys")
        for path, kind in mounts.items():
            yield from self._mount(path, kind)
        for name, data in spec.home_files.items():
            if mounts.keys().isdisjoint(home / step for step in (Path(name), *Path(name).parents[:-1])):
                yield from ("--file", self.data(data), home / name)
        for path in [path for path, kind in mounts.items() if kind == "bare"] + ([] if top else [Path("/")]):
            yield from ("--remount-ro", path)

    def _pass_descriptor(self, descriptor: int) -> str:
        """Pass a descriptor on to bubblewrap, and return its number as text."""
        self._inherited.callback(os.close, descriptor)
        self.descriptors.append(descriptor)
        return str(descriptor)

    def data(self, data: bytes) -> str:
        """Put bytes in an anonymous file for bubblewrap, and return the number of its descriptor."""
        with _anonymous_file() as file:
            file.write(data)
            file.seek(0)
            return self._pass_descriptor(os.dup(file.fileno()))

    def _mount(self, path: Path, kind: MountKind) -> Iterator[str | Path]:
        match kind:
            case "private" if path == TMP and self._covered is not None:
                yield from ("--bind", TMP_MOUNT, TMP)
                for folder in self._covered:
                    yield from ("--tmpfs", folder)
            case "private" | "bare":
                yield from ("--tmpfs", path)
            case "shown":
                yield from ("--ro-bind", path, path)
            case "link":
                yield from ("--symlink", self._plan.links[path], path)
            case "read-only":
                yield from ("--ro-bind-fd", self._open_for_mount(path), path)
            case "swapped":
                yield from ("--ro-bind-fd", self._open_for_mount(self._plan.links[path]), path)
            case "rewritten":
                yield from ("--ro-bind-data", self.data(self._spec.rewritten[path]), path)
            case "writable":
                yield from self._pins(path)
                yield from ("--bind", path, path)
            case "hidden" if path.is_dir():
                yield from ("--perms", "0000", "--tmpfs", path, "--remount-ro", path)
            case "hidden" if path in self._spec.indexed:
                yield from ("--ro-bind-fd", self._open_for_mount(self._stand_in(path)), path)
            case "hidden":  # this mount allows no device, so to open it fails
                yield from ("--ro-bind", os.devnull, path)

    def _pins(self, top: Path) -> Iterator[str | Path]:
        """Yield bubblewrap options that stop a command from renaming protected paths' parents below `top`.

        A mount point cannot be renamed, even if another mount covers it. Once it is covered, files can be
        moved across it as usual.
        """
        if pinned := [path for path in self._plan.pinned if path.is_relative_to(top)]:
            yield from ("--bind", top, top)
            for path in sorted(pinned, reverse=True):
                yield from ("--tmpfs", path)

    def _open_for_mount(self, path: Path) -> str:
        """Open a path with no link followed, and return the number of the descriptor to mount.

        Mounting by name is unsafe: a command that still runs could put a link in the path's place.
        """
        return self._pass_descriptor(open_beneath("/", str(path).lstrip("/"), os.O_PATH))

    def _stand_in(self, path: Path) -> Path:
        """Return an unreadable dummy file to mount over a tracked file that the sandbox hides.

        It has the size and time that git's index holds for `path`. So git takes the file for unchanged, and
        `git diff` and `git commit -a` work.
        """
        size, nanoseconds = self._spec.indexed[path]
        mode = path.stat().st_mode & stat.S_IXUSR
        file = self._scratch.folder / f"{size}-{nanoseconds}-{mode}"
        with suppress(FileExistsError), file.open("xb") as opened:
            opened.truncate(size)
            os.utime(opened.fileno(), ns=(nanoseconds, nanoseconds))
            os.fchmod(opened.fileno(), mode)
        return file
