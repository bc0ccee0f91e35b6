"""Builds the next command's sandbox ahead of time, while the model is answering."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, Thread, current_thread

from zag_audit.runtime.hosts.host import IDLE_THREAD
from zag_audit.runtime.sandbox.bubblewrap import WaitingSandbox
from zag_audit.runtime.sandbox.layout import MountLayout
from zag_audit.runtime.sandbox.spec import SandboxSpec


class SpareSandbox:
    """A sandbox that a thread builds ahead of time, for at most one command.

    Build it only while no command runs, and take or drop it before one does, so that none can disturb it.
    """

    def __init__(self, build: Callable[[ExitStack], WaitingSandbox | None]) -> None:
        self._built: WaitingSandbox | None = None
        self._is_ready, is_over = Event(), Event()
        self._cleanup = ExitStack()
        self._cleanup.callback(is_over.set)

        def build_and_stay() -> None:
            try:
                with suppress(OSError, ValueError):
                    self._built = build(self._cleanup)
            finally:
                current_thread().name = IDLE_THREAD
                self._is_ready.set()
            is_over.wait()  # `--die-with-parent` ends a sandbox when the thread that started it ends

        Thread(target=build_and_stay, daemon=True).start()

    def take(self, cleanup: ExitStack) -> WaitingSandbox | None:
        """Wait for the sandbox and return it, or None if it failed. `cleanup` will end it."""
        cleanup.callback(self.drop)
        self._is_ready.wait()
        return None if not self._built or self._built.has_failed else self._built

    def drop(self) -> None:
        """Wait until the sandbox is built, and then end it."""
        self._is_ready.wait()
        self._cleanup.close()


def blueprint(spec: SandboxSpec, plan: MountLayout) -> object:
    """Return a fingerprint of a sandbox's mounts and settings, to tell if a prebuilt sandbox fits a command.

    The value holds the identity of each mounted file, since a mount is lost when the file under it is
    replaced, as by an editor.
    """
    paths = [*plan.pinned, *(path for path, kind in plan.mounts.items() if kind != "private")]
    paths += (source for path, source in plan.links.items() if plan.mounts.get(path, "link") != "link")
    stamps = {}
    for path in paths:
        try:
            facts = os.lstat(path)
        except OSError:
            return object()
        # A new file can take an old one's number, unless a mount holds the old one.
        is_held = plan.mounts.get(path) in ("shown", "writable")
        stamps[path] = facts.st_dev, facts.st_ino, 0 if is_held else facts.st_ctime_ns
    return plan, stamps, spec.env, spec.home_files, spec.network, spec.indexed, spec.rewritten
