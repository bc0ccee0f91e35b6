"""Worker processes that spread the checking of many documents over the machine's cores."""

import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.core.errors import ZagError
from zag_audit.gate.examination import RuleLevels, SubjectOutcome, examine
from zag_audit.project.forks import core_count, forked
from zag_audit.project.project import Project

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# A forked worker is ready at once. A new interpreter has to import everything first.
START_METHOD, BYTES_FOR_A_WORKER = ("fork", 200_000) if sys.platform == "linux" else ("spawn", 2_000_000)
_SMALL_BYTES = 20_000

_Sent = dict[str, bytes | SubjectOutcome]
"""A worker's outcomes by name, each encoded if it can be, since pickle is slow for many findings."""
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
    start = _forked if START_METHOD == "fork" else _spawned
    with ExitStack() as running:
        workers = [running.enter_context(start(project, checks, share)) for share in others]
        outcomes |= _examine(project, checks, watch(own, len(own)))
        for receive in workers:
            try:
                sent: _Sent = receive()
            except (EOFError, pickle.UnpicklingError) as error:
                hint = "Check that the machine has enough memory."
                raise ZagError("A worker process died.", hint) from error
            for name, each in sent.items():
                outcomes[name] = SubjectOutcome.decoded(each) if isinstance(each, bytes) else each
    return [outcomes[name] for name in names]


def _examine(
    project: Project, checks: Sequence[Check[Any]], names: Iterable[str]
) -> dict[str, SubjectOutcome]:
    levels = RuleLevels(project)
    return {name: examine(project, levels, checks, name) for name in names}


def _to_send(project: Project, checks: Sequence[Check[Any]], names: list[str]) -> _Sent:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    return {name: each.encoded() or each for name, each in _examine(project, checks, names).items()}


def _forked(
    project: Project, checks: Sequence[Check[Any]], names: list[str]
) -> AbstractContextManager[Callable[[], Any]]:
    """Fork a worker, and give a function that waits for its outcomes."""
    return forked(partial(_to_send, project, checks, names))


@contextmanager
def _spawned(project: Project, checks: Sequence[Check[Any]], names: list[str]) -> Iterator[Callable[[], Any]]:
    """Start a worker in a new interpreter, and yield a function that waits for its outcomes."""
    from multiprocessing import get_context

    context = get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with theirs:
        rules = [check.id for check in checks]
        context.Process(target=_work, args=(project, rules, names, theirs), daemon=True).start()
    with ours:
        yield ours.recv


def _work(project: Project, rules: list[str], names: list[str], pipe: "Connection") -> None:
    pipe.send(_to_send(project, RuleCatalog(project).select(rules), names))


def _shares(project: Project, names: Sequence[str]) -> list[list[str]]:
    """Split the documents to check into one list for each process, of about equal size in bytes."""
    sizes = {name: _size(project, name) for name in names} if len(names) > 1 else {}
    count = min(core_count(), len(names), sum(sizes.values()) // BYTES_FOR_A_WORKER)
    if count < 2:
        return [list(names)]
    shares: list[list[str]] = [[] for _ in range(count)]
    loads = [0] * count
    for name in sorted(names, key=sizes.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(name)
        loads[lightest] += sizes[name] + 1
    return shares


def _size(project: Project, name: str) -> int:
    try:
        return (project.root / name).stat().st_size
    except OSError:
        return 0  # reading it will say what is wrong
