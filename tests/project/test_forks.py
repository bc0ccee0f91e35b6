"""Forked workers: the queue that they share, and when it is not safe to start one."""

import subprocess
import sys

import pytest

from zag_audit.project.forks import forked, shared_queue


@pytest.mark.parametrize("count", [0, 1, 256, 257, 5000])
def test_each_item_of_a_shared_queue_goes_to_exactly_one_process(count):
    with (
        shared_queue(list(range(count))) as queue,
        forked(lambda: list(queue)) as one,
        forked(lambda: list(queue)) as two,
    ):
        assert sorted([*queue, *one(), *two()]) == list(range(count))


@pytest.mark.slow
def test_work_ends_though_a_library_has_started_threads_that_python_does_not_list():
    script = """if True:
        import signal, typst
        from zag_audit.project import forks
        forks.core_count = lambda: 2
        def work():
            signal.alarm(20)  # ends a worker that hangs
            return typst.compile(b"Hello")[:4], forks.os.getpid()
        first = work()
        with forks.meanwhile(work) as result:
            assert result() == first"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=15)
