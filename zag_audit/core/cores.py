"""The count of the processor's cores, which bounds the work that is done in parallel."""

import os
import sys


def core_count() -> int:
    """Return the number of cores on which this process may run."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
