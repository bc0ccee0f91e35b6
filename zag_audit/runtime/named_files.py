"""Finds the workspace files that a command named or changed, or printed when it failed.

It never scans the workspace: it looks only at paths in the command line and in the output.
"""

import os
import stat
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from zag_audit.core.patterns import LazyPattern
from zag_audit.workspace.eventlog.events import FileRole

_MOST_WORDS = 500
_MOST_FILES = 50
_END_OF_OUTPUT = 32 * 1024
_WORD = LazyPattern(r""""([^"]{1,300})"|'([^']{1,300})'|([^\s"'<>|&;=()]{1,300})""")
_COLOUR = LazyPattern(r"\x1b\[[0-9;]*[mK]")
_PATH = LazyPattern(r"(?<![\w./-])[\w./-]{1,300}\.\w{1,12}\b|\b[A-Z]\w{1,12}file\b")

Stamps = dict[str, tuple[int, int, int] | None]
"""The modification time, size and inode of each path, or None if no regular file is there."""


def stamps(root: Path, folder: Path, command: str) -> Stamps:
    """Return the modification time, size and inode of each workspace path that a command line may name."""
    # A quoted word may be a whole script.
    parts = (part for word in _words(command.replace("\\ ", "\0")) for part in (word, *_words(word)))
    inner = (part.replace("\0", " ") for part in parts)
    return {path: _stamp(root / path) for path in _paths(root, folder, inner)}


def roles(root: Path, folder: Path, before: Stamps, failure: bytes) -> dict[str, FileRole]:
    """Return how each file figured in a finished command: "named" in it, "changed" or "printed" by it.

    `failure` is the output if the command failed, and empty if not, since a command that succeeds may list
    files that do not matter.
    """
    found: dict[str, FileRole] = {}
    for path, earlier in before.items():
        if (later := _stamp(root / path)) or earlier:
            found[path] = "named" if later == earlier else "changed"
    text = failure[-_END_OF_OUTPUT:].decode(errors="replace")
    for path in _paths(root, folder, _PATH.findall(_COLOUR.sub("", text))) if text else ():
        if path not in found and _stamp(root / path):
            found[path] = "printed"
    return dict(islice(found.items(), _MOST_FILES))


def with_changed(found: dict[str, FileRole], paths: Iterable[str]) -> dict[str, FileRole]:
    """Return the roles of a command's files, with further paths that it changed, as far as there is room."""
    changed: dict[str, FileRole] = dict.fromkeys(filter(str.isprintable, paths), "changed")
    return dict(islice((found | changed).items(), _MOST_FILES))


def _words(line: str) -> Iterable[str]:
    return map("".join, _WORD.findall(line))


def _paths(root: Path, folder: Path, words: Iterable[str]) -> list[str]:
    inside = os.path.join(root, "")  # noqa: PTH118, as Path would drop the last slash
    paths = (os.path.normpath(folder / word) for word in islice(dict.fromkeys(words), _MOST_WORDS))
    return [path.removeprefix(inside) for path in paths if path.startswith(inside) and path.isprintable()]


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        facts = file.stat()
    except (OSError, ValueError):
        return None
    return (facts.st_mtime_ns, facts.st_size, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None
