"""An end of the process that does not free each module and object first, which takes 10 ms or more."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_exit() -> Iterator[None]:
    """Make a `SystemExit` from the block end the process, once its threads and exit handlers are done."""
    statuses: list[object] = []
    atexit.register(_end, statuses)  # before the others, so that it runs last
    try:
        yield
    except SystemExit as end:
        statuses.append(end.code)
        raise


def _end(statuses: list[object]) -> None:
    if statuses and isinstance(status := statuses[0], int):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
