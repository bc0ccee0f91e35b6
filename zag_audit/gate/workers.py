"""Worker processes that spread the checking of many documents over the machine's cores."""

import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.core.cores import core_count
from zag_audit.core.errors import ZagError
from zag_audit.gate.examination import RuleLevels, SubjectOutcome, examine
from zag_audit.project.forks import forked, shared_queue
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

    A large job is shared between worker processes and this one. The progress that is shown is that of this
    process alone.
    """
    sizes = {name: _size(project, name) for name in names} if len(names) > 1 else {}
    count = min(core_count(), len(names), sum(sizes.values()) // BYTES_FOR_A_WORKER)
    if count < 2:
        return [outcome for _, outcome in _examine(project, checks, watch(names, len(names)))]
    waiting = sorted(names, key=sizes.__getitem__, reverse=True)  # so that all end at about the same time
    # After one small file, a forked worker inherits the modules and compiled patterns that all files need.
    is_forked = START_METHOD == "fork"
    first = [waiting.pop()] if is_forked and sizes[waiting[-1]] <= _SMALL_BYTES else []
    outcomes = dict(_examine(project, checks, first))
    with ExitStack() as running:
        own: Iterable[str]
        if is_forked:
            own = running.enter_context(shared_queue(waiting))
            starts = [forked(partial(_to_send, project, checks, own)) for _ in range(1, count)]
        else:
            own = waiting[::count]
            starts = [_spawned(project, checks, waiting[number::count]) for number in range(1, count)]
        workers = list(map(running.enter_context, starts))
        outcomes.update(_examine(project, checks, watch(own, len(waiting) // count)))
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
) -> Iterator[tuple[str, SubjectOutcome]]:
    levels = RuleLevels(project)
    return ((name, examine(project, levels, checks, name)) for name in names)


def _to_send(project: Project, checks: Sequence[Check[Any]], names: Iterable[str]) -> _Sent:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    return {name: each.encoded() or each for name, each in _examine(project, checks, names)}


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


def _size(project: Project, name: str) -> int:
    try:
        return (project.root / name).stat().st_size
    except OSError:
        return 0  # reading it will say what is wrong
