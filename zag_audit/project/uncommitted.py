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

from zag_audit.core.git import split_fields
from zag_audit.project.digest_cache import MANY_FILES, DigestCache
from zag_audit.project.git import git, git_text
from zag_audit.project.git_index import MOST_PATHSPECS
from zag_audit.project.stamps import NO_STAMP, Stamps

_NAME = "suspects"
_NAMES = ("--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff")


def modified_files(
    root: Path, commit: str, stamps: Stamps, taken: int, unsure: Iterable[str], cache: DigestCache
) -> set[str]:
    """Return the tracked files that differ from a commit.

    No stamp is from before the time `taken`. `unsure` has the paths whose stamps may hide a change.
    Files in neither list may be left out.
    """
    suspects, unsure = None, set(islice(unsure, MOST_PATHSPECS + 1))
    if cache.enabled and len(stamps) >= MANY_FILES and len(unsure) <= MOST_PATHSPECS:
        suspects = _suspects(root, commit, stamps, taken, cache)
    if suspects is not None:
        suspects |= unsure
    if suspects == set():
        return set()
    named = suspects if suspects and len(suspects) <= MOST_PATHSPECS else set()
    named = set() if any(path.startswith("../") for path in named) else named
    return set(split_fields(git(root, "--literal-pathspecs", "diff", *_NAMES, commit, "--", *named)))


def _suspects(root: Path, commit: str, stamps: Stamps, taken: int, cache: DigestCache) -> set[str] | None:
    """Return the files that may differ from a commit, as far as stamps show. None stands for all."""
    if not (state := _state_of_git(root, commit)):
        return None
    key = sha256(encode(state) + stamps.packed + os.fsencode("\0".join(stamps.paths))).digest()
    known, names = cache.store.read(_NAME, tuple[bytes, bytes]) or (None, None)
    if known != key:
        # 1. Git itself reads each file that was written no earlier than its index.
        second = state[0] // 10**9 * 10**9
        recent = [path for path, stamp in stamps.items() if stamp[1] >= second]
        if len(recent) > MOST_PATHSPECS:
            return None
        # 2. Ask git for the rest.
        names = git(root, "diff-index", *_NAMES, commit, "--")
        if names is None or _state_of_git(root, commit) != state:
            return None
        names += b"".join(os.fsencode(path) + b"\0" for path in recent)
        # 3. Keep the answer only if git saw the very files that the stamps are of.
        if not _may_have_moved(root, stamps.paths, taken):
            cache.store.write(_NAME, (key, names))
    return set(split_fields(names))


def _may_have_moved(root: Path, paths: list[str], since: int) -> bool:
    """Return whether any of the files may have been out of its place since a time.

    To rename a folder and put it back changes no file's stamp. It does change the ctime of the folder above.
    """
    folders = {above for each in {path.rpartition("/")[0] for path in paths} for above in Path(each).parents}
    stamps = Stamps.of(root, [".", *map(str, folders)], follow_links=True)
    return any(stamp == NO_STAMP or stamp[0] >= since for stamp in stamps)


def _state_of_git(root: Path, commit: str) -> tuple[int, bytes, str, bytes | None] | None:
    """Return the time and digest of git's index, the id of a commit's tree, and git's config."""
    answer = git_text(root, "rev-parse", "--git-path", "index", f"{commit}^{{tree}}") or ""
    index, _, tree = answer.rpartition("\n")
    with suppress(OSError), (root / index).open("rb") as file:
        written, digest = (root / index).stat().st_mtime_ns, file_digest(file, "sha256").digest()
        return written, digest, tree, git(root, "config", "--list", "-z")
    return None
