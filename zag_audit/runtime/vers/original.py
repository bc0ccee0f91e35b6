"""The work tree, as far as a machine may see and change it. Each path from a machine is in doubt."""

import os
import posixpath
import stat
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from zag_audit.runtime.git.digests import Stamp, stamp_of
from zag_audit.runtime.git.paths import entries_below
from zag_audit.runtime.hosts.files import open_beneath
from zag_audit.runtime.tools.kit import Kit, ToolError
from zag_audit.workspace.capabilities import Capability
from zag_audit.workspace.deciding import Decision
from zag_audit.workspace.policy_scopes import folded, steps_of
from zag_audit.workspace.record.place import FOLDER
from zag_audit.workspace.requests import Request

MOST_FILES = 20_000
MOST_BYTES = 64 * 2**20


class File(NamedTuple):
    size: int = 0
    digest: str = ""
    is_executable: bool = False
    target: str = ""
    """Of a link, which has nothing else."""


class Original:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._root = kit, Path(kit.host.root)
        self._digests: dict[tuple[str, Stamp | None], str] = {}
        self._decide = cache(self._foresee)

    def listing(self) -> dict[str, File]:
        """All that may go to a machine."""
        found, room = dict[str, File](), MOST_BYTES
        for path, is_folder in entries_below(self._root, "."):
            if is_folder or not self._may_read(path):
                continue
            facts = (self._root / path).lstat()
            if (room := room - facts.st_size) < 0 or len(found) == MOST_FILES:
                most = f"{MOST_FILES:,} files or {MOST_BYTES // 2**20} MiB"
                raise ToolError(f"The work tree has more than {most}, which is too much for a machine.")
            if stat.S_ISLNK(facts.st_mode):
                found[path] = File(target=str((self._root / path).readlink()))
            elif stat.S_ISREG(facts.st_mode):
                found[path] = File(facts.st_size, self._digest(path), bool(facts.st_mode & stat.S_IXUSR))
        return found

    def read(self, path: str) -> bytes:
        return self._kit.host.read(path, MOST_BYTES)

    def may_write(self, path: str) -> bool:
        """A file that we could not have sent is not ours to replace."""
        with suppress(OSError):
            is_plain = self._may_read(path) and self._kit.host.resolve(path) == path
            return is_plain and self._decide("fs.write", path).effect == "allow"
        return False

    def may_delete(self, path: str) -> bool:
        """As for a script here, it is enough that no rule forbids it."""
        decision = self._decide("fs.delete", path)
        return self.may_write(path) and (decision.effect != "deny" or decision.ground == "no-rule")

    def write(self, path: str, data: bytes, is_executable: bool) -> None:
        self._kit.host.write(path, data)
        with os.fdopen(open_beneath(str(self._root), path, os.O_RDONLY)) as file:
            mode = os.fstat(file.fileno()).st_mode & 0o666
            os.fchmod(file.fileno(), mode | (mode & 0o444) >> 2 if is_executable else mode)

    def delete(self, path: str) -> None:
        """With the folders that this leaves empty, as git does."""
        (self._root / path).unlink()
        with suppress(OSError):
            while path := posixpath.dirname(path):
                (self._root / path).rmdir()

    def ignoring(self) -> Callable[[str], bool]:
        """By the tree's own .gitignore files, as they are now."""
        from pathspec import GitIgnoreSpec

        @cache
        def rules_in(folder: str) -> Any:
            with suppress(OSError, ValueError):
                text = self._kit.host.read(f"{folder}.gitignore", 2**20).decode(errors="replace")
                return GitIgnoreSpec.from_lines(text.splitlines())
            return None

        @cache
        def is_ignored(path: str) -> bool:
            steps = path.rstrip("/").split("/")
            folders = ["".join(f"{step}/" for step in steps[:depth]) for depth in range(len(steps))]
            if folders[-1] and is_ignored(folders[-1]):
                return True
            specs = ((rules_in(folder), path.removeprefix(folder)) for folder in reversed(folders))
            verdicts = (spec.check_file(below).include for spec, below in specs if spec)
            return next((verdict for verdict in verdicts if verdict is not None), False)

        return is_ignored

    def _may_read(self, path: str) -> bool:
        return is_shared(path) and self._decide("fs.read", path).effect == "allow"

    def _foresee(self, capability: Capability, path: str) -> Decision:
        return self._kit.warden.foresee(Request(capability, path, agent=self._kit.journal.agent))

    def _digest(self, path: str) -> str:
        if (key := (path, stamp_of(self._root / path))) not in self._digests:
            self._digests[key] = sha256(self.read(path)).hexdigest()
        return self._digests[key]


def is_shared(path: str) -> bool:
    """It is a plain path in the tree, and neither git's nor zag's."""
    steps = steps_of(path) or ()
    is_plain = 0 < len(steps) <= 100 and "/".join(steps) == path
    return is_plain and not {".git", FOLDER} & set(map(folded, steps))
