"""Verifies a ledger at three levels: its files, git history, and an outsider's key or checkpoint.

Invariants:
- A level that could not be applied is reported as not applied, with the reason.
- The files alone show an edit and the loss of a parent. The loss of the newest recordings shows only in git
  history or against a checkpoint, and a rewritten history only against a key or a checkpoint.
- An acknowledgement excuses a missing file at the first two levels, but never at the third.
- A signature on each head covers the whole ledger, since a recording names its parents by their digests.
"""

import os
from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct

from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.ledger.codec import is_id
from zag_audit.ledger.store import SUFFIX, Ledger, LedgerProblem
from zag_audit.project import history
from zag_audit.project.files import relative_to
from zag_audit.project.folder_history import ever_committed
from zag_audit.project.git import is_ignored
from zag_audit.project.project import Project

_REPAIR = 'Run "zag-audit ledger restore". If the gap must stay, run "zag-audit ledger acknowledge".'
_SHALLOW = 'This is a shallow clone. Run "git fetch --unshallow".'
_OUT_OF_REACH = 'Git cannot open this repository. Run "git status" to see why.'
_HINTS = {
    "damaged": _REPAIR,
    "missing": _REPAIR,
    "stray": "A recording must lie in the ledger's own folder, under its own name. Move it or remove it.",
    "dropped": "The ledger was cut short or written anew, or this clone is out of date. Ask its owner.",
    "unsigned": "Ask the key's owner to check the ledger and to sign a new recording.",
}


class BrokenLedgerError(ZagError):
    """Raised when a command needs a ledger that fails to verify."""

    exit_status = 1


class Level(Struct, frozen=True):
    """One level of a ledger's verification: whether it could be applied, and a sentence on what was done."""

    id: Literal["files", "history", "outside"]
    applied: bool
    detail: str


class Verification(Struct, frozen=True):
    """The result of verifying a ledger: its problems, and the levels that were applied."""

    ledger: Ledger
    problems: list[LedgerProblem]
    levels: list[Level]
    history_hidden: bool = False
    """Whether git has a history of the ledger that this clone cannot show."""

    def require_valid(self) -> "Verification":
        """Return this verification, or raise BrokenLedgerError if it found a problem."""
        if self.problems:
            first, others = self.problems[0], len(self.problems) - 1
            more = f' "zag-audit verify" lists {counted(others, "more problem")}.' if others else ""
            message = f"The ledger fails to verify. {first.message}{more}"
            raise BrokenLedgerError(message, hint_for(first), Location(self.ledger.path(first.file)))
        return self


def hint_for(problem: LedgerProblem) -> str:
    """Return the advice on how to repair a problem of the ledger."""
    return _HINTS[problem.kind]


def open_ledger(project: Project, *, may_be_new: bool = False) -> Ledger:
    """Read a project's ledger without verifying it.

    Refuses a ledger that links out of the root and, unless `may_be_new`, a --ledger that does not exist.
    """
    name = relative_to(project.root, project.ledger) or project.ledger.as_posix()
    if project.ledger == project.own_ledger:
        if not project.ledger.resolve().is_relative_to(project.root):
            hint = "Make it a folder, or name the other one with --ledger."
            raise ZagError("The ledger is a link to a place outside the root.", hint, Location(name))
    elif not (may_be_new or os.path.lexists(project.ledger)):
        raise ZagError(
            f'There is no ledger at "{project.ledger}".',
            "Check the path after --ledger. A first recording makes the folder.",
        )
    return Ledger(project.ledger, name)


def verify(
    project: Project,
    keys: Collection[str] = (),
    checkpoints: Collection[str] = (),
    *,
    may_be_new: bool = False,
) -> Verification:
    """Read a project's ledger, and verify it at each level that can be applied.

    `keys` and `checkpoints` (ids of recordings) come from someone who need not trust the repository.
    """
    ledger = open_ledger(project, may_be_new=may_be_new)
    # 1. Files: each matches its name, its signatures are valid, and its parents are present.
    problems = {problem.file: problem for problem in ledger.problems}
    detail = "Each file was held against its name, its parents and its signatures."
    if ledger.recordings and not (ledger.folder / ".gitattributes").exists():
        detail += " The folder has no .gitattributes to guard its line ends. The next recording adds one."
    files = Level("files", True, detail)
    # 2. History: each recording that was ever committed is still present, or its loss is acknowledged.
    deleted, in_git = _verify_history(project, ledger)
    # 3. Outside: the ledger holds each given checkpoint, and a given key has signed each head.
    outside = _verify_outside(ledger, keys, checkpoints)
    # 4. Report each file once, with the problem of the first level that found one.
    for problem in (*deleted, *outside):
        problems.setdefault(problem.file, problem)
    levels = [files, in_git, _outside_level(keys, checkpoints)]
    is_hidden = in_git.detail in (_SHALLOW, _OUT_OF_REACH)
    return Verification(ledger, [problems[file] for file in sorted(problems)], levels, is_hidden)


def folders_in_git(project: Project) -> list[str]:
    """Return the ledger's paths inside the repository: its folder and, for a link, the link's target."""
    names = (relative_to(project.root, path) for path in (project.ledger.resolve(), project.ledger))
    return list(dict.fromkeys(filter(None, names)))


def _verify_history(project: Project, ledger: Ledger) -> tuple[list[LedgerProblem], Level]:
    """Return a problem for each committed ledger file that is gone, and how far git history was checked."""
    if not (folders := folders_in_git(project)):
        return [], Level("history", False, "The ledger lies outside the repository.")
    ids: set[str] = set()
    for folder in folders:
        if (names := ever_committed(project.root, folder, use_cache=project.uses_cache)) is None:
            return [], Level("history", False, _why_no_history(project))
        ids.update(id for name in names if name.endswith(SUFFIX) and is_id(id := name.removesuffix(SUFFIX)))
    deleted = [
        LedgerProblem(id + SUFFIX, "missing", "It was committed, and is gone.")
        for id in ids
        if ledger.lacks(id)
    ]
    if history.is_shallow(project.root):
        return deleted, Level("history", False, _SHALLOW)
    if not ids:
        if ledger.recordings and is_ignored(project.root, f"{folders[0]}/{min(ledger.recordings)}{SUFFIX}"):
            return [], Level("history", False, "Git ignores the ledger. Take its folder out of .gitignore.")
        return [], Level("history", False, "No commit holds a recording yet.")
    detail = "The folder was held against every commit that leads to this one."
    if new := len(ledger.recordings.keys() - ids):
        detail += f" That leaves out {counted(new, 'recording')} not yet committed."
    return deleted, Level("history", True, detail)


def _why_no_history(project: Project) -> str:
    """Return why there is no git history to check. Raise an error if there is one that git cannot read."""
    if history.head_commit(project.root):
        raise ZagError("Git cannot read the history of the ledger.", 'Run "git fsck" to see why.')
    if history.is_unreadable_repository(project.root):
        return _OUT_OF_REACH
    return "There is no git history to read."


def _verify_outside(
    ledger: Ledger, keys: Collection[str], checkpoints: Collection[str]
) -> Iterator[LedgerProblem]:
    """Check the ledger against the file ids and public keys that an outsider, such as an auditor, holds.

    Yield a problem for each id in `checkpoints` that the ledger lacks. If keys are given, also yield one for
    an empty ledger, and for each ledger file with no successor that none of the keys signed.
    """
    for id in checkpoints:
        # An acknowledgement does not count here: whoever rewrote the history could have written one.
        if id not in ledger.recordings:
            yield LedgerProblem(
                id + SUFFIX, "dropped", "You hold it as a checkpoint, but the ledger does not."
            )
    if keys and not ledger.recordings:
        yield LedgerProblem("", "unsigned", "The ledger holds no recording, so your key has signed nothing.")
    for id in ledger.heads if keys else ():
        if set(keys).isdisjoint(ledger.recordings[id].signers):
            yield LedgerProblem(
                id + SUFFIX, "unsigned", "Your key has signed neither it nor a later recording."
            )


def _outside_level(keys: Collection[str], checkpoints: Collection[str]) -> Level:
    if not (keys or checkpoints):
        return Level(
            "outside",
            False,
            "That needs a public key or an earlier record that the reader has kept.",
        )
    parts = ["The newest recordings were held against your key."] if keys else []
    if checkpoints:
        parts.append(f"The ledger was held against {counted(len(checkpoints), 'checkpoint')} of yours.")
    else:
        parts.append("Only --checkpoint can show that newer ones were cut off.")
    return Level("outside", True, " ".join(parts))
