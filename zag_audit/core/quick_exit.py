"""An end of the process that does not free each module and object first, which takes 10 ms or more."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_exit() -> Iterator[None]:
    """Make a `SystemExit` from the block end the process, once its threads and exit handlers are done."""
    statuses: list[int] = []
    atexit.register(_end, statuses)  # before the others, so that it runs last
    try:
        yield
    except SystemExit as end:
        statuses += [end.code] if isinstance(end.code, int) else []
        raise


def keep_usual_exit() -> None:
    """Leave the exit to Python, for the sake of other people's code, which may leave a file unflushed."""
    atexit.unregister(_end)


def _end(statuses: list[int]) -> None:
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
