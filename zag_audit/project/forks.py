"""Forked workers, which do part of a long job on another core."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from zag_audit.core.cores import core_count

T = TypeVar("T")
R = TypeVar("R")

ITEMS_FOR_A_WORKER = 5_000


@contextmanager
def forked(work: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Fork a worker, and yield a function that waits for its result. That raises if the worker has none.

    To import `multiprocessing` for this would add a twentieth to a run on 100 pages.
    """
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as ours:
        with os.fdopen(writing, "wb") as theirs:
            if not (worker := os.fork()):
                try:
                    ours.close()
                    theirs.write(pickle.dumps(work()))  # all at once, as the parent may not be reading yet
                    theirs.close()
                finally:
                    os._exit(0)
        try:
            yield partial(pickle.load, ours)
        finally:
            with suppress(OSError):  # a caller that ignores SIGCHLD leaves nothing to wait for
                if not os.waitpid(worker, os.WNOHANG)[0]:
                    os.kill(worker, signal.SIGKILL)
                    os.waitpid(worker, 0)


@contextmanager
def shared_queue(items: list[T]) -> Iterator[Iterator[T]]:
    """Yield an iterator that forks share: each item goes to the one process that asks first.

    A pipe holds one byte for each batch of items, and no two processes can read the same byte.
    """
    batches = min(len(items), 256)
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as tickets:
        tickets.write(bytes(range(batches)))
    with os.fdopen(reading, "rb", buffering=0) as tickets:
        yield (item for (first,) in iter(partial(tickets.read, 1), b"") for item in items[first::batches])


@contextmanager
def meanwhile(work: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Start `work` on another core if there is one, and yield a function that returns its result.

    `work` must change nothing. If no worker gives a result, that function does the work itself.
    """
    with ExitStack() as stack:
        wait = None
        with suppress(OSError):
            if sys.platform == "linux" and core_count() > 1 and _has_one_thread():
                wait = stack.enter_context(forked(work))

        def result() -> R:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                if wait:
                    return wait()
            return work()

        yield result


def _has_one_thread() -> bool:
    """Return whether no other thread runs, not even a library's own, such as those that write a PDF.

    A fork would wait for ever for such a thread, or for a lock that it holds.
    """
    return len(list(Path("/proc/self/task").iterdir())) == 1


def in_halves(work: Callable[[list[T]], list[R]], items: list[T]) -> list[R]:
    """Return `work(items)`, or for a long list the results for its halves. `work` must change nothing."""
    if len(items) < ITEMS_FOR_A_WORKER:
        return work(items)
    half = len(items) * 21 // 40  # the worker starts later, and has to send its results
    with meanwhile(lambda: work(items[half:])) as rest:
        return work(items[:half]) + rest()
