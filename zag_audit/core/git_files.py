"""Readers of the files in `.git`, which find the git folder and the branch without starting git.

Starting git takes longer than a short command does.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def claimed_git_folder(tree: Path, read: Callable[[Path], str]) -> Path:
    """Return a work tree's `.git`, or the folder that it points to if it is a file, which `read` reads.

    The result may not exist. Whoever can write in the tree can make it point anywhere.
    """
    entry = tree / ".git"
    return tree / read(entry).removeprefix("gitdir:").strip() if entry.is_file() else entry


def git_folder(start: Path, *, shared: bool = False) -> Path | None:
    """Return the git folder of the work tree around `start`, or with `shared` that of all its work trees."""
    with suppress(OSError, ValueError):
        for folder in (start, *start.parents):
            git = claimed_git_folder(folder, _read)
            if git.is_dir():
                common = git / "commondir"
                return git / _read(common).strip() if shared and common.is_file() else git
    return None


def may_be_in_repository(folder: Path) -> bool:
    """Return whether git may find a repository from this folder."""
    entries = (each / ".git" for each in (folder, *folder.parents))
    return "GIT_DIR" in os.environ or any(map(os.path.lexists, entries))


def may_be_sparse(folder: Path) -> bool:
    """Return whether this checkout has sparse patterns."""
    own = git_folder(folder)
    return own is not None and (own / "info" / "sparse-checkout").exists()


def branch_at(folder: Path) -> str | None:
    """Return the branch that is checked out, or None outside git or with a detached head."""
    with suppress(OSError):
        if git := git_folder(folder):
            head = (git / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
            # A repository that keeps its refs in a table has only the placeholder ".invalid" here.
            if head.startswith("ref: refs/heads/") and not head.endswith("/.invalid"):
                return head.removeprefix("ref: refs/heads/")
    return None


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
