"""Worker processes that spread the checking of many documents over the machine's cores."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.core.errors import ZagError
from zag_audit.gate.examination import RuleLevels, SubjectOutcome, examine
from zag_audit.project.project import Project

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# A forked worker is ready at once. A new interpreter has to import everything first.
START_METHOD, BYTES_FOR_A_WORKER = ("fork", 200_000) if sys.platform == "linux" else ("spawn", 2_000_000)
_SMALL_BYTES = 20_000

ProgressCallback = Callable[[Iterable[str], int], Iterable[str]]
"""A function that shows progress: given the files to check and their number, it yields each file's name."""


def no_progress(names: Iterable[str], _: int) -> Iterable[str]:
    """Return the names unchanged. This is the `ProgressCallback` that shows no progress."""
    return names


def examine_all(
    project: Project, checks: Sequence[Check[Any]], names: Sequence[str], watch: ProgressCallback
) -> list[SubjectOutcome]:
    """Run the checks on each named file or other input, and return the results in the order of `names`.

    A large job is split about equally between worker processes and this one. The progress that is shown is
    that of this process alone.
    """
    own, *others = _shares(project, names)
    # After one small file, a forked worker inherits the modules and compiled patterns that all files need.
    is_warmed = others and START_METHOD == "fork" and _size(project, own[-1]) <= _SMALL_BYTES
    outcomes = _examine(project, checks, [own.pop()]) if is_warmed else {}
    workers = [_start(project, [check.id for check in checks], share) for share in others]
    outcomes |= _examine(project, checks, watch(own, len(own)))
    for pipe in workers:
        try:
            outcomes |= pipe.recv()
        except EOFError as error:
            raise ZagError("A worker process died.", "Check that the machine has enough memory.") from error
    return [outcomes[name] for name in names]


def _examine(
    project: Project, checks: Sequence[Check[Any]], names: Iterable[str]
) -> dict[str, SubjectOutcome]:
    levels = RuleLevels(project)
    return {name: examine(project, levels, checks, name) for name in names}


def _start(project: Project, rules: list[str], names: list[str]) -> "Connection":
    from multiprocessing import get_context

    context: Any = get_context(START_METHOD)
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        context.Process(target=_work, args=(project, rules, names, theirs), daemon=True).start()
    pipe: Connection = ours
    return pipe


def _work(project: Project, rules: list[str], names: list[str], pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    pipe.send(_examine(project, RuleCatalog(project).select(rules), names))


def _shares(project: Project, names: Sequence[str]) -> list[list[str]]:
    """Split the documents to check into one list for each process, of about equal size in bytes."""
    sizes = {name: _size(project, name) for name in names} if len(names) > 1 else {}
    count = min(_cores(), len(names), sum(sizes.values()) // BYTES_FOR_A_WORKER)
    if count < 2:
        return [list(names)]
    shares: list[list[str]] = [[] for _ in range(count)]
    loads = [0] * count
    for name in sorted(names, key=sizes.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(name)
        loads[lightest] += sizes[name] + 1
    return shares


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _size(project: Project, name: str) -> int:
    try:
        return (project.root / name).stat().st_size
    except OSError:
        return 0  # reading it will say what is wrong
