"""The queue that forked workers share."""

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
