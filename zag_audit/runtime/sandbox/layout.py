"""The file tree that a command sees under bubblewrap, as a list of mounts."""

from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from zag_audit.core.layout import WORKSPACE_FOLDER
from zag_audit.runtime.sandbox.spec import MOST_PATHS, SandboxSpec, too_many_paths_error

TMP = Path("/tmp")
_SPARE_HOME = Path("/dev/shm/home")  # no workspace can cover this place
_steps = attrgetter("parts")  # quicker to compare than paths

MountKind = Literal[
    "private", "shown", "writable", "read-only", "link", "bare", "hidden", "swapped", "rewritten"
]
"""How a path appears in the sandbox.

A "private" folder is new and writable. A "bare" one is read-only, and holds only what is mounted in it.
A "shown" path is a read-only one from outside the workspace. A "swapped" folder shows another's entries,
and a "rewritten" file shows other text.
"""


class MountLayout(NamedTuple):
    """The mounts of one bubblewrap sandbox."""

    home: Path
    mounts: dict[Path, MountKind]
    """The kind of each mount, ordered so that a mount comes after the one that it lies in."""
    links: dict[Path, Path]
    """The target of each symlink in the sandbox, and the source of each folder mounted from elsewhere."""
    pinned: set[Path]
    """The folders on the way to a protected path, which a command may not rename.

    After a rename, the policy's rules would no longer match the protected path.
    """


def layout(spec: SandboxSpec) -> MountLayout:
    """Return the mounts that enforce a sandbox spec. Raise SandboxError if there are too many."""
    home, links = _home(spec), dict(spec.links)
    mounts: dict[Path, MountKind] = dict.fromkeys((TMP, Path("/var/tmp"), home), "private")

    def around(path: Path) -> MountKind | None:
        return next((mounts[step] for step in (path, *_above(path)) if step in mounts), None)

    for path in sorted({*spec.shown, *links}, key=_steps):
        if around(path) in (None, "private"):
            mounts[path] = "link" if path in links else "shown"
    mounts.update(dict.fromkeys(spec.writable, "writable"))
    for path in sorted(spec.read_only, key=_steps):
        if around(path) == "writable":
            mounts[path] = "read-only"
    for path in spec.rewritten:
        if around(path) in ("shown", "writable", "read-only"):
            mounts[path] = "rewritten"
    if (own := spec.root / WORKSPACE_FOLDER).is_dir():
        mounts[own] = "bare"
        for path in own.iterdir():
            mounts[path] = "link" if path.is_symlink() else "read-only"
            if path.is_symlink():
                links[path] = path.readlink()
    for path in sorted(spec.hidden, key=_steps):
        if around(path) in ("shown", "writable", "read-only", "bare", "rewritten"):
            mounts[path] = "bare" if path == spec.root else "hidden"  # a command needs a place to start
    for path, other in spec.swapped.items():
        if around(path) not in (None, "private"):
            mounts[path] = "swapped" if other else "bare"
            links |= {path: other} if other else {}
    closed = (spec.hidden & mounts.keys()) | spec.left_out
    for path in tuple(mounts):
        if path in spec.left_out or not closed.isdisjoint(_above(path)):
            del mounts[path]
    ways = {step for path in mounts for step in _above(path) if step not in mounts}
    pinned = {step for step in ways if around(step) == "writable"}
    if len(pinned) + sum(spec.root in _above(path) for path in mounts) > MOST_PATHS:
        raise too_many_paths_error()
    return MountLayout(home, {path: mounts[path] for path in sorted(mounts, key=_steps)}, links, pinned)


@lru_cache(maxsize=1024)  # each command has much the same mounts, and pathlib is slow
def _above(path: Path) -> tuple[Path, ...]:
    return tuple(path.parents)


def _home(spec: SandboxSpec) -> Path:
    """Return the path of a sandboxed command's home folder.

    That is the path of the user's real home, since toolchains look there, unless the sandbox uses it
    otherwise.
    """
    home = spec.home
    is_taken = home in (TMP, home.parent, *spec.shown) or any(map(home.is_relative_to, spec.writable))
    return _SPARE_HOME if is_taken or not home.is_dir() else home
