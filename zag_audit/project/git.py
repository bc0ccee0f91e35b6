"""The auditor's basic calls to git. A call that fails returns None."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from zag_audit.core.errors import ZagError, unknown_name_error
from zag_audit.core.git import AUDIT, AUDIT_ELSEWHERE, GitRunner


def git(folder: Path, *arguments: str, other_repository: bool = False) -> bytes | None:
    """Run git in a folder and return its output, or None if it fails or is not installed.

    Set `other_repository` for another repository than the one in which a git hook may have started us.
    """
    try:
        done = GitRunner(AUDIT_ELSEWHERE if other_repository else AUDIT, folder).run(*arguments)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


@contextmanager
def running_git(
    folder: Path, *arguments: str, other_repository: bool = False
) -> Iterator[Callable[[], bytes | None]]:
    """Start git beside this process, and yield a function that waits for what `git` would return."""
    from tempfile import TemporaryFile

    again = partial(git, folder, *arguments, other_repository=other_repository)
    with ExitStack() as stack:
        try:
            # A pipe would stop git as soon as it is full.
            file = stack.enter_context(TemporaryFile())
            runner = GitRunner(AUDIT_ELSEWHERE if other_repository else AUDIT, folder)
            process = stack.enter_context(runner.open(*arguments, output=file))
        except OSError:
            process = None

        def output() -> bytes | None:
            if process is None or process.wait():
                return again()  # a full disk must not pass for an empty answer
            file.seek(0)
            return file.read()

        yield output


def is_ignored(folder: Path, path: str) -> bool:
    """Return whether git ignores a path."""
    return git(folder, "check-ignore", "--quiet", "--", path) is not None


def git_text(folder: Path, *arguments: str) -> str | None:
    """Run git and return its output as text without the last line feed, or None if it fails."""
    printed = git(folder, *arguments)
    return None if printed is None else os.fsdecode(printed).removesuffix("\n")


def resolve_commit(root: Path, ref: str) -> str:
    """Return the id of the commit that `ref` names, or raise `ZagError` with a suggestion."""
    if found := git_text(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"):
        return found
    names = git_text(root, "for-each-ref", "--format=%(refname:short)")
    if names is None:
        raise ZagError(
            "--since needs a git repository.", 'Run it inside one. "git status" says what is wrong here.'
        )
    hint = 'In a shallow clone, fetch it first. On GitHub, check out with "fetch-depth: 0".'
    raise unknown_name_error("commit", ref, ["HEAD", *names.split()] if names else [], hint)
