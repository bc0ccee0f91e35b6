"""Finds the tracked files that differ from a commit, without having git look at each file a second time.

Git first picks the suspects: the files whose times or size are not those in its index, or that are staged.
It then compares only those. The suspects follow from the commit, the index, git's config and the files'
stamps, so they are cached under these. The comparison also depends on attributes and filters, and never is.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path

from msgspec.json import encode

from zag_audit.core.files import Stamp
from zag_audit.core.git import split_fields
from zag_audit.project.digest_cache import MANY_FILES, DigestCache
from zag_audit.project.git import git, git_text
from zag_audit.project.git_index import MOST_PATHSPECS

_NAME = "suspects"
_NAMES = ("--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff")


def modified_files(
    root: Path, commit: str, stamps: dict[str, Stamp], unsure: Iterable[str], cache: DigestCache
) -> set[str]:
    """Return the tracked files that differ from a commit.

    `unsure` has the paths whose stamps may hide a change. Files in neither list may be left out.
    """
    suspects = None
    if cache.enabled and len(stamps) >= MANY_FILES:
        suspects = _suspects(root, commit, stamps, set(islice(unsure, MOST_PATHSPECS + 1)), cache)
    if suspects == set():
        return set()
    named = suspects if suspects and len(suspects) <= MOST_PATHSPECS else ()
    return set(split_fields(git(root, "--literal-pathspecs", "diff", *_NAMES, commit, "--", *named)))


def _suspects(
    root: Path, commit: str, stamps: dict[str, Stamp], unsure: set[str], cache: DigestCache
) -> set[str] | None:
    """Return the files that may differ from a commit, which include the `unsure`. None stands for all."""
    if not (state := _state_of_git(root, commit)):
        return None
    # 1. Git itself reads each file that was written no earlier than its index.
    second = state[0] // 10**9 * 10**9
    unsure.update([path for path, stamp in stamps.items() if stamp[1] >= second])
    if len(unsure) > MOST_PATHSPECS or any(path.startswith("../") for path in unsure):
        return None
    # 2. Ask git for the rest, unless it has answered for this very state.
    key = sha256(encode((state, list(stamps.values()))) + os.fsencode("\0".join(stamps))).digest()
    known, names = cache.store.read(_NAME, tuple[bytes, bytes]) or (None, None)
    if known != key:
        names = git(root, "diff-index", *_NAMES, commit, "--")
        if names is None or _state_of_git(root, commit) != state:
            return None
        cache.store.write(_NAME, (key, names))
    return unsure.union(split_fields(names))


def _state_of_git(root: Path, commit: str) -> tuple[int, bytes, str, bytes | None] | None:
    """Return the time and digest of git's index, the id of a commit's tree, and git's config."""
    answer = git_text(root, "rev-parse", "--git-path", "index", f"{commit}^{{tree}}") or ""
    index, _, tree = answer.rpartition("\n")
    with suppress(OSError), (root / index).open("rb") as file:
        written, digest = (root / index).stat().st_mtime_ns, file_digest(file, "sha256").digest()
        return written, digest, tree, git(root, "config", "--list", "-z")
    return None
