"""Synchronization of the local work tree with a folder on a Vers machine.

The local tree is authoritative. A change that may not come back is undone on the machine before the next
command, so no command passes on work that a commit would lack. No path from a machine is trusted.
"""

import io
import os
import posixpath
import stat
import tarfile
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from zag_audit.core.english import brief_list
from zag_audit.core.files import Stamp, stamp_of
from zag_audit.core.layout import WORKSPACE_FOLDER
from zag_audit.runtime.authorizer import RefusedError
from zag_audit.runtime.git.paths import entries_below
from zag_audit.runtime.hosts.files import open_beneath
from zag_audit.runtime.hosts.host import FileChange
from zag_audit.runtime.hosts.listings import HardLinks
from zag_audit.runtime.integrations.vers.client import VersClient
from zag_audit.runtime.integrations.vers.responses import ExecResult
from zag_audit.runtime.tools.base import ToolContext, ToolError
from zag_audit.workspace.policy.capabilities import Capability
from zag_audit.workspace.policy.decision import Decision
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.scopes import casefolded, path_parts

MOST_FILES = 20_000
MOST_BYTES = 64 * 2**20


class FileState(NamedTuple):
    """The facts by which a local and a remote file are compared."""

    size: int = 0
    digest: str = ""
    is_executable: bool = False
    target: str = ""
    """The target of a symbolic link. For a link, the other fields keep their defaults."""


class LocalTree:
    """The files of the local git work tree that the policy lets a virtual machine receive and change."""

    def __init__(self, context: ToolContext) -> None:
        self._context, self._root = context, Path(context.host.root)
        self._digests: dict[tuple[str, Stamp | None], str] = {}
        self._decide = cache(self._preview)
        self._links = HardLinks(self._root)

    def listing(self) -> dict[str, FileState]:
        """Return each file that may go to a machine, by path. Raise `ToolError` if they exceed the limits."""
        found, room = dict[str, FileState](), MOST_BYTES
        self._links = HardLinks(self._root)  # the earlier one knows no newer link
        for path, is_folder in entries_below(self._root, "."):
            if is_folder or not self._may_read(path):
                continue
            facts = (self._root / path).lstat()
            if (room := room - facts.st_size) < 0 or len(found) == MOST_FILES:
                most = f"{MOST_FILES:,} files or {MOST_BYTES // 2**20} MiB"
                raise ToolError(f"The work tree has more than {most}, which is too much for a machine.")
            if stat.S_ISLNK(facts.st_mode):
                found[path] = FileState(target=str((self._root / path).readlink()))
            elif stat.S_ISREG(facts.st_mode):
                found[path] = FileState(facts.st_size, self._digest(path), bool(facts.st_mode & stat.S_IXUSR))
        return found

    def read(self, path: str) -> bytes:
        return self._context.host.read(path, MOST_BYTES)

    def may_write(self, path: str) -> bool:
        """Return whether a change made on the virtual machine may be written to this local path.

        The path must pass through no link, and be readable: a file that was not sent is not replaced.
        """
        with suppress(OSError):
            is_plain = self._may_read(path) and self._context.host.resolve(path) == path
            return is_plain and self._decide("fs.write", path).effect == "allow"
        return False

    def may_delete(self, path: str) -> bool:
        """Return whether a machine may delete this path: it is writable, and no rule forbids the deletion."""
        decision = self._decide("fs.delete", path)
        return self.may_write(path) and (decision.effect != "deny" or decision.ground == "no-rule")

    def write(self, path: str, data: bytes, is_executable: bool) -> None:
        self._context.host.write(path, data)
        with os.fdopen(open_beneath(str(self._root), path, os.O_RDONLY)) as file:
            mode = os.fstat(file.fileno()).st_mode & 0o666
            os.fchmod(file.fileno(), mode | (mode & 0o444) >> 2 if is_executable else mode)

    def delete(self, path: str) -> None:
        """Delete a file, and the folders that this leaves empty, as git does."""
        (self._root / path).unlink()
        with suppress(OSError):
            while path := posixpath.dirname(path):
                (self._root / path).rmdir()

    def ignore_matcher(self) -> Callable[[str], bool]:
        """Return a function that tells whether the tree's current .gitignore files ignore a path."""
        from pathspec import GitIgnoreSpec

        @cache
        def rules_in(folder: str) -> Any:
            with suppress(OSError, ValueError):
                text = self._context.host.read(f"{folder}.gitignore", 2**20).decode(errors="replace")
                return GitIgnoreSpec.from_lines(text.splitlines())
            return None

        @cache
        def is_ignored(path: str) -> bool:
            steps = path.rstrip("/").split("/")
            folders = ["".join(f"{step}/" for step in steps[:depth]) for depth in range(len(steps))]
            if folders[-1] and is_ignored(folders[-1]):
                return True
            specs = ((rules_in(folder), path.removeprefix(folder)) for folder in reversed(folders))
            matches = (spec.check_file(below).include for spec, below in specs if spec)
            return next((match for match in matches if match is not None), False)

        return is_ignored

    def _may_read(self, path: str) -> bool:
        is_allowed = is_shared(path) and self._decide("fs.read", path).effect == "allow"
        return is_allowed and not self._context.guarded_links(self._links, path)

    def _preview(self, capability: Capability, path: str) -> Decision:
        return self._context.authorizer.preview(Request(capability, path, agent=self._context.run_log.agent))

    def _digest(self, path: str) -> str:
        if (key := (path, stamp_of(self._root / path))) not in self._digests:
            self._digests[key] = sha256(self.read(path)).hexdigest()
        return self._digests[key]


def is_shared(path: str) -> bool:
    """Return whether a path may be copied to or from a virtual machine.

    It must be relative, in normal form, at most 100 names deep, and outside git's and zag's folders.
    """
    steps = path_parts(path) or ()
    is_plain = 0 < len(steps) <= 100 and "/".join(steps) == path
    return is_plain and not {".git", WORKSPACE_FOLDER} & set(map(casefolded, steps))


MOST_FILES_BACK = 5000
MOST_BYTES_BACK = 16 * 2**20
_PIECE_BYTES = 2**19
_SECONDS = 120

# The exec call carries only text, so each of these reads and writes base64.
_MAKE_FOLDER = 'mktemp -d "${HOME:-/tmp}/zag-work.XXXXXX" | base64'
_REMOVE = "base64 -d | xargs -0 rm -f --"
_FIRST_PIECE, _NEXT_PIECE = 'base64 -d > "$PWD.tgz"', 'base64 -d >> "$PWD.tgz"'
_UNPACK = 'tar -xzmf "$PWD.tgz" --no-same-owner && rm "$PWD.tgz"'
_PACK = "base64 -d | tar -cf - --hard-dereference --no-recursion --null -T - | base64"
_LIST = (
    r"{ find . -name .git -prune -o \( -type f -o -type l \) -printf '%P\0%s\0%m\0%l\0' && printf '\0' && "
    "find . -name .git -prune -o -type f -exec sha256sum -z {} +; } | base64"
)


class Mirror:
    """A copy of the local git work tree on a virtual machine. The constructor creates its folder there."""

    def __init__(self, service: VersClient, machine: str, local_tree: LocalTree) -> None:
        self._service, self._machine, self._local_tree = service, machine, local_tree
        self._local_files: dict[str, FileState] = {}
        self._remote_files: dict[str, FileState] | None = {}
        """The state of each file in the virtual machine's folder, or None while that is unknown."""
        self.folder = "/"
        self.folder = self._run(_MAKE_FOLDER).decode(errors="replace").strip()
        if not (self.folder.startswith("/") and self.folder.isprintable() and len(self.folder) < 1000):
            raise ToolError("The machine gave no folder to work in.")

    def send(self) -> None:
        """Make the virtual machine's folder match the local git work tree, sending only what differs."""
        local = self._local_files = self._local_tree.listing()
        remote, self._remote_files = self._list() if self._remote_files is None else self._remote_files, None
        if gone := [path for path in remote if path not in local]:
            self._run(_REMOVE, _nul_separated(gone))
        if fresh := {path: file for path, file in local.items() if remote.get(path) != file}:
            archive = self._pack(fresh)
            for start in range(0, len(archive), _PIECE_BYTES):
                end = start + _PIECE_BYTES
                script = _NEXT_PIECE if start else _FIRST_PIECE
                if end >= len(archive):
                    script += f" && {_UNPACK}"
                self._run(script, archive[start:end])
        # The command that comes next may change anything, so `_remote_files` stays unknown.

    def fetch(self, changes: list[FileChange]) -> list[str]:
        """Copy back the virtual machine's file changes that the policy allows, and add them to `changes`.

        Return notes for the model on any changes that were not copied.
        """
        try:
            self._remote_files = self._list()
            left = self._bring_back(self._remote_files, changes)
        except (ToolError, RefusedError) as error:
            return [f"Its changes to files did not come back, and will be undone. {error}"]
        if not left:
            return []
        return [
            f"The changes to these are not allowed back, and will be undone: {brief_list(left, 10)[:1000]}."
        ]

    def _bring_back(self, remote: Mapping[str, FileState], changes: list[FileChange]) -> list[str]:
        """Apply the virtual machine's file changes locally, and return the paths of those not applied."""
        local, local_tree = self._local_files, self._local_tree
        gone = [path for path in local if path not in remote]
        differing = [path for path, file in remote.items() if local.get(path) != file]
        wanted = [path for path in differing if not remote[path].target and local_tree.may_write(path)]
        if len(wanted) > MOST_FILES_BACK or sum(remote[path].size for path in wanted) > MOST_BYTES_BACK:
            most = f"{MOST_FILES_BACK:,} files or {MOST_BYTES_BACK // 2**20} MiB"
            raise ToolError(f"They are more than {most}. Name what a build makes in .gitignore first.")
        contents = _unpack(self._run(_PACK, _nul_separated(wanted)), set(wanted)) if wanted else {}
        left = {*gone, *differing}
        for path in (*filter(local_tree.may_delete, gone), *contents):
            before, data = local[path].digest if path in local else None, contents.get(path)
            try:
                local_tree.delete(path) if data is None else local_tree.write(
                    path, data, remote[path].is_executable
                )
            except OSError:
                continue
            left.discard(path)
            changes.append(FileChange(path, before, None if data is None else sha256(data).hexdigest()))
        return sorted(left)

    def _list(self) -> dict[str, FileState]:
        """List the virtual machine's files, except new ones that git ignores or that may not be copied."""
        is_ignored = self._local_tree.ignore_matcher()
        return {
            path: file
            for path, file in _parse_listing(self._run(_LIST)).items()
            if path in self._local_files or (is_shared(path) and not is_ignored(path))
        }

    def _pack(self, files: Mapping[str, FileState]) -> bytes:
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=3) as tar:
            for path, file in files.items():
                entry, data = tarfile.TarInfo(path), b"" if file.target else self._local_tree.read(path)
                entry.type, entry.linkname = tarfile.SYMTYPE if file.target else tarfile.REGTYPE, file.target
                entry.size, entry.mode = len(data), 0o755 if file.is_executable else 0o644
                tar.addfile(entry, io.BytesIO(data))
        return archive.getvalue()

    def _run(self, script: str, given: bytes = b"") -> bytes:
        """Run a bash script in the machine's folder with the given input, and return its decoded output."""
        body = {
            "command": ["bash", "-o", "pipefail", "-c", script],
            "stdin": b64encode(given).decode(),
            "working_dir": self.folder,
            "timeout_secs": _SECONDS,
        }
        ran = self._service.call("vm sync", self._machine, ExecResult, self._machine, body, seconds=_SECONDS)
        if ran.exit_code:
            said = self._service.context.run_log.clean(ran.stderr).strip()[-300:]
            raise ToolError(f"The machine failed to copy files, with status {ran.exit_code}. {said}")
        try:
            return b64decode(ran.stdout)
        except ValueError:
            raise ToolError("The machine's answer is not base64.") from None


def _nul_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _parse_listing(listing: bytes) -> dict[str, FileState]:
    """Parse a virtual machine's file listing, as the script `_LIST` prints it, into each file's state.

    The listing has four fields for each file, an empty field, and then the digests.

    Raise `ToolError` if it is cut short, so that missing entries do not pass for deletions.
    """
    fields, found = iter(os.fsdecode(listing).split("\0")[:-1]), {}
    try:
        while path := next(fields):
            size, mode, target = abs(int(next(fields))), int(next(fields), 8), next(fields)
            found[path] = FileState(target=target) if target else FileState(size, "", bool(mode & 0o100))
        digests = {path: digest for digest, path in (row.split("  ./", 1) for row in fields)}
        return {
            path: file if file.target else file._replace(digest=digests[path]) for path, file in found.items()
        }
    except (StopIteration, ValueError, KeyError):
        raise ToolError("The machine's list of files is not whole.") from None


def _unpack(archive: bytes, wanted: set[str]) -> dict[str, bytes]:
    """Return the contents of a tar archive's regular files whose names are in `wanted`.

    Nothing is extracted to disk, so a hostile archive cannot choose where a file is written.
    """
    try:
        with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as tar:
            plain = (
                entry for entry in tar if entry.name in wanted and entry.isreg() and not entry.issparse()
            )
            return {entry.name: file.read() for entry in plain if (file := tar.extractfile(entry))}
    except (tarfile.TarError, ValueError):
        raise ToolError("The machine's archive is damaged.") from None
