"""Queries on git's history of the ledger and of the work tree."""

import os
import posixpath
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from zag_audit.core.errors import ZagError
from zag_audit.core.git import index_rows, split_fields
from zag_audit.project.git import git, git_text, resolve_commit
from zag_audit.project.git_index import GitIndex

# Every side of every merge, in a form that no setting of the user's can change.
PLAIN = ("--no-replace-objects", "--literal-pathspecs")
LOG = ("-c", "log.diffMerges=separate", "-c", "log.follow=false", *PLAIN, "log", "-z")
WHOLE = ("--full-history", "-m", "--root", "--no-renames", "--no-show-signature", "--relative", "--format=")
_MODES = re.compile(r":(\d+) (\d+) \w+ \w+ \w\0([^\0]+)\0")
_RAW_CHANGE = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0")


def head_commit(root: Path) -> str | None:
    """Return the id of the checked-out commit, or None if there is none."""
    return git_text(root, "rev-parse", "--verify", "--quiet", "HEAD")


def untracked(root: Path) -> set[str]:
    """Return the paths that git neither tracks nor ignores."""
    new = git(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore")
    return set(split_fields(new))


def any_changed(changes: set[str], paths: Collection[str]) -> bool:
    """Return whether any of `paths` is in `changes`, git's changed paths, or lies in a submodule that is."""
    if not changes.isdisjoint(paths):
        return True
    folders = tuple(f"{change}/" for change in changes)
    return bool(folders) and any(path.startswith(folders) for path in paths)


def first_commit_of(root: Path, file: Path) -> str | None:
    """Return the commit that added a file."""
    return git_text(root, *LOG[:-1], "-1", "--diff-filter=A", "--format=%H", "--", str(file)) or None


def changed_beyond_text(root: Path, commit: str) -> set[str]:
    """Return the paths changed since a commit in ways that a diff of the lines below `root` would miss.

    These changed only in file mode or line ends, or lie outside `root`.
    """
    diff = ("diff", "-z", "--no-relative", "--no-renames", "--no-ext-diff", "--no-textconv")
    revision = ("--end-of-options", commit, "--")
    changed = split_fields(git(root, *diff, "--name-only", *revision))
    counts = git(root, *diff, "--numstat", "--ignore-cr-at-eol", *revision) if changed else None
    rows = (row.split("\t", 2) for row in split_fields(counts))
    reworded = {path for added, removed, path in rows if (added, removed) != ("0", "0")}
    prefix = git_text(root, "rev-parse", "--show-prefix") or ""
    unseen = (path for path in changed if path not in reworded or not path.startswith(prefix))
    return {posixpath.relpath(f"/{path}", f"/{prefix}") for path in unseen}


def moved_after(root: Path, moment: int) -> Iterator[str]:
    """Yield the tracked paths that were deleted, renamed or given another mode after `moment`."""
    committed = git(root, *LOG, *WHOLE, "--raw", "--no-abbrev", f"--since=@{moment // 10**9}", "HEAD", "--")
    pending = git(root, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "HEAD", "--")
    for old, new, path in _MODES.findall(os.fsdecode((committed or b"") + (pending or b""))):
        if old not in (new, "000000"):
            # The folder of a deleted file keeps the time of the deletion.
            existing = next(each for each in (root / path, *(root / path).parents) if os.path.lexists(each))
            if existing.lstat().st_ctime_ns > moment:
                yield path


def commit_date(root: Path, ref: str) -> date:
    """Return the date on which the commit that `ref` names was committed."""
    commit = resolve_commit(root, ref)
    return date.fromisoformat(
        git_text(root, "log", "-1", "--no-show-signature", "--format=%cs", commit) or ""
    )


def is_shallow(root: Path) -> bool:
    """Return whether the repository is a shallow clone."""
    return git_text(root, "rev-parse", "--is-shallow-repository") == "true"


def is_unreadable_repository(root: Path) -> bool:
    """Return whether there is a repository that git will not open, as when another user owns it."""
    has_one = any(os.path.lexists(folder / ".git") for folder in (root, *root.parents))
    return has_one and git(root, "rev-parse", "--git-dir") is None


class StoredVersions:
    """All versions that git has of some folders' files: on any branch, in the reflog or in the index."""

    def __init__(self, root: Path, folders: Sequence[str]) -> None:
        self._root = root
        self._blobs: dict[str, set[str]] = defaultdict(set)
        log = git(root, *LOG, *WHOLE, "--raw", "--no-abbrev", "--all", "--reflog", "--", *folders)
        for old, new, path in _RAW_CHANGE.findall(os.fsdecode(log or b"")):
            self._blobs[path.rpartition("/")[2]].update(blob for blob in (old, new) if blob.strip("0"))
        index = git(root, "--literal-pathspecs", "ls-files", "-z", "--stage", "--", *folders)
        for _, _, blob, _, path in index_rows(index):
            self._blobs[os.fsdecode(path).rpartition("/")[2]].add(blob.decode())

    def of(self, name: str) -> Iterator[bytes]:
        """Yield the contents of each version that git holds of the files with this base name."""
        return filter(None, (git(self._root, "cat-file", "blob", blob) for blob in sorted(self._blobs[name])))


@contextmanager
def checked_out(root: Path, ref: str) -> Iterator[Path]:
    """Check out a commit in a temporary folder, and yield the root there. The repository is left as it is."""
    commit = resolve_commit(root, ref)
    with tempfile.TemporaryDirectory(prefix="zag-audit-") as scratch:
        copy = Path(scratch).resolve()
        if not _check_out(root / (git_text(root, "rev-parse", "--show-cdup") or ""), commit, copy):
            raise ZagError(f'Git cannot check out "{ref}".', "In a partial clone, fetch its files first.")
        then = copy / (git_text(root, "rev-parse", "--show-prefix") or "")
        then.mkdir(parents=True, exist_ok=True)
        yield then


def _check_out(repository: Path, commit: str, copy: Path, *, is_submodule: bool = False) -> bool:
    """Check out a commit into `copy`, with each submodule that is checked out today. Return if it worked."""
    objects = git_text(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    object_format = git_text(repository, "rev-parse", "--show-object-format")
    if git(copy, "init", "--template=", f"--object-format={object_format}", other_repository=True) is None:
        return False
    (copy / ".git/objects/info/alternates").write_bytes(os.fsencode(f"{objects}\n"))
    if is_submodule:  # with no HEAD, it would seem to be behind its commit
        git(copy, "update-ref", "--no-deref", "HEAD", commit, other_repository=True)
    return git(copy, "read-tree", "-u", "--reset", commit, other_repository=True) is not None and all(
        _check_out(repository / path, inner, copy / path, is_submodule=True)
        for path, inner in GitIndex(copy, other_repository=True).submodules.items()
        if os.path.lexists(repository / path / ".git")
    )
