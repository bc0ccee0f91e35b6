"""Keeps sandboxed commands from planting the settings of other agents, whose hooks run with no sandbox."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from zag_audit.runtime.hosts.files import open_beneath
from zag_audit.runtime.sandbox.environment import real_path
from zag_audit.workspace.policy.hooked_agents import HOOK_SETTINGS


class AgentSettings:
    """The files in a workspace that can add a hook to another agent, or switch one off.

    A sandbox can protect only a file that exists. So one that a command creates is renamed afterwards.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._files = [(f"{root}/{name.partition('/')[0]}", root / name) for name in HOOK_SETTINGS]
        self._warnings: list[str] = []

    def existing(self) -> list[Path]:
        """Return the files that are there, which the sandbox makes read-only."""
        return [self._root / name for name in HOOK_SETTINGS if os.access(f"{self._root}/{name}", os.F_OK)]

    def absent(self) -> list[Path]:
        """Return the real paths in the workspace at which a command could create such a file."""
        found = []
        for top, file in self._files:
            if not os.path.lexists(top):  # the usual case, with no link to follow
                found.append(file)
            elif not os.access(file, os.F_OK) and self._root in (path := real_path(file)).parents:
                found.append(path)
        return found

    def set_aside(self, absent: Iterable[Path]) -> None:
        """Rename each of these files that has appeared, or a new link in the place of its folder."""
        for file in absent:
            path = file.parent if file.parent.is_symlink() else file
            if not os.path.lexists(path):
                continue
            name = f"{path.name}.{os.urandom(3).hex()}.refused"
            with suppress(OSError):
                folder = open_beneath("/", str(path.parent).lstrip("/"), os.O_RDONLY)
                try:
                    os.rename(path.name, name, src_dir_fd=folder, dst_dir_fd=folder)
                finally:
                    os.close(folder)
                self._warnings.append(
                    f"{path.relative_to(self._root)} appeared while an agent's command ran, and it can make"
                    f" another agent run programs. It is now {name}. Read it before you restore it."
                )

    def take_warnings(self) -> list[str]:
        """Return and clear the warnings about renamed files."""
        warnings, self._warnings = self._warnings, []
        return warnings
