"""Shortcuts at the start and the end of a process, which are much of a short command's time."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def load_msgspec_alone() -> None:
    """Import msgspec without `typing_extensions`, which would add a tenth to a short command.

    msgspec loads that package if it can, and otherwise uses Python's own module.
    """
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]


@contextmanager
def quick_exit() -> Iterator[None]:
    """Make a `SystemExit` from the block end the process, once its threads and exit handlers are done.

    Python's own way out would first free each module and object, which takes 10 ms or more.
    """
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
