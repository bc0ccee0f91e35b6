"""Tests of reading JSON and JSON lines piece by piece."""

import io
import json
import math
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zag_audit.core.datafiles import streams
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers import RawReport

_TEXT = st.text() | st.sampled_from(["NaN", ": -Infinity,", "\\ud800", "7e7777777"])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(_TEXT, inner),
    max_leaves=12,
)


def picked(text, *paths):
    return list(streams.pick(io.BytesIO(text.encode()), "log", paths))


@pytest.mark.slow
@given(_VALUES, _VALUES, st.integers(0, 60), st.booleans())
def test_a_value_is_as_python_reads_it_wherever_a_chunk_ends(kept, dropped, gap, is_ascii):
    text = json.dumps({"a": [{"kept": kept, "dropped": dropped}]}, ensure_ascii=is_ascii)
    assert repr(picked(" " * (2**18 - gap) + text, "a.item.kept")) == repr([("a.item.kept", kept)])


def test_a_number_of_very_many_digits_is_still_past_any_float():
    assert picked('{"a": ' + "9" * 5000 + "}", "a")[0][1] > 10**309


def test_half_a_character_is_replaced():
    assert picked('{"a": "\\udc00x\\ud800"}', "a") == [("a", "\ufffdx\ufffd")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1, "a": 2}', "twice"),
        ('{"a": {"b": 1, "b": 2}}', "twice"),
        ('{"a": 1, "b": [', "cut short"),
        ('{"a": 1} {"a": 2}', "damaged"),
        ('{"a": 1e' + "9" * 50 + "}", "damaged"),
        ('{"a": ' + "[" * 5000 + "]" * 5000 + "}", "100 levels"),
    ],
    ids=range(6),
)
def test_bad_json_is_refused(text, message):
    with pytest.raises(ZagError, match=message):
        picked(text, "a")


def test_a_small_files_fault_has_its_line():
    with pytest.raises(ZagError) as caught:
        list(RawReport("log", '{"a": 1,\n"b": oops}').pick("a"))
    assert caught.value.location.line == 2


def test_the_limits_hold(monkeypatch):
    monkeypatch.setattr(streams, "MAX_PIECE_BYTES", 2**20)
    monkeypatch.setattr(streams, "MAX_KEPT_VALUES", 10)
    long = json.dumps({"b": "x" * 2**21})
    with pytest.raises(ZagError, match="longer than the limit of 1 MiB"):
        picked(long, "a")
    with pytest.raises(ZagError, match="longer than the limit of 1 MiB"):
        list(RawReport("log", long).records())
    with pytest.raises(ZagError, match="more than 10 values"):
        picked(json.dumps({"a": [0] * 11}), "a")


def test_lines_keep_their_numbers_and_one_that_is_cut_is_refused():
    records = RawReport("log", '\ufeff{"a": 1}\r\n\r\n{"a": Infinity}\n{"a"').records()
    assert [next(records), next(records)] == [(1, {"a": 1}), (3, {"a": math.inf})]
    with pytest.raises(ZagError, match="cut short") as caught:
        next(records)
    assert caught.value.location.line == 4


@pytest.mark.slow
def test_memory_does_not_grow_with_the_file():
    report = RawReport("log", json.dumps({"samples": [{"text": "word " * 2000}] * 3000, "status": "done"}))
    tracemalloc.start()
    try:
        assert list(report.pick("status")) == [("status", "done")]
        assert tracemalloc.get_traced_memory()[1] < report.size / 5
    finally:
        tracemalloc.stop()
