"""Tests of the importer of Inspect's logs.

Version 0.3.299 wrote the fixtures, for four sums and its mock model. Only their tracebacks are blanked.
"""

import io
import json
import math
import struct
import zipfile
import zlib

import msgspec
import pytest

from tests.support.repos import CHECKOUT
from tests.support.tool_reports import read, refusal
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers.archives import zstd
from zag_audit.ledger.importers.contents import Contents, ReportedMeasure

FIXTURES = CHECKOUT / "tests/fixtures/evaluations/inspect"
PLAIN = Contents(
    "inspect",
    tools={"inspect_ai": "0.3.299"},
    measures=(
        ReportedMeasure(
            "accuracy", 0.75, dataset="sums", stderr=0.25, samples=4, model="mockllm/model", revision="abc123"
        ),
    ),
)


def real(name):
    return (FIXTURES / name).read_bytes()


def log(**changes):
    return json.loads(real("plain.json")) | changes


def results(**score):
    whole = log()["results"]
    return whole | {"scores": [whole["scores"][0] | score]}


def archive(*members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as written:
        for name, value in members:
            written.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
    return file.getvalue()


def rows(name):
    return [(m.name, m.group, m.value, m.stderr and round(m.stderr, 2)) for m in read(real(name)).measures]


@pytest.mark.parametrize("name", ["plain.json", "plain.eval"])
def test_both_forms_give_the_same_measure(name):
    assert read(real(name)) == PLAIN


@pytest.mark.parametrize("kind", ["STORED", "DEFLATED", "BZIP2", "LZMA"])
def test_each_compression(kind):
    assert read(archive(("header.json", log()), compression=getattr(zipfile, f"ZIP_{kind}"))) == PLAIN


def test_a_member_of_several_zstandard_frames_is_read_whole_and_checked():
    text = real("plain.json")
    stored = archive(("header.json", zstd.compress(text[:99]) + zstd.compress(text[99:])), compression=0)

    def marked(crc):
        data, entry = bytearray(stored), stored.rindex(b"PK\x01\x02")
        for layout, offset, value in (("<H", 10, 93), ("<I", 16, crc), ("<I", 24, len(text))):
            struct.pack_into(layout, data, entry + offset, value)
        return bytes(data)

    assert read(marked(zlib.crc32(text))) == PLAIN
    assert "damaged" in refusal(marked(1)).message


def test_several_scorers_and_reducers_are_variants_of_their_metric():
    assert rows("scorers.eval") == [
        ("accuracy,match", None, 0.75, 0.25),
        ("accuracy,includes", None, 0.75, 0.25),
        ("mean,short", None, 1, 0),
        ("mean,polite", None, 0.5, 0.29),
    ]
    assert rows("epochs.eval") == [("accuracy", None, 0.625, 0.24), ("accuracy,max", None, 0.75, 0.25)]
    contents = read(real("epochs.eval"))
    assert ({m.samples for m in contents.measures}, contents.problems) == ({4}, ())


def test_a_grouped_metric_gives_each_group_its_value_and_standard_error():
    groups = [("accuracy", None, 0.75, 0.25), ("accuracy", "de", 0.5, 0.5), ("accuracy", "en", 1, 0)]
    assert rows("grouped.eval")[:3] == groups
    assert [row[0] for row in rows("grouped.eval")[3:]] == [
        "ci_lower",
        "ci_upper",
        "frequency_C",
        "frequency_I",
    ]
    assert [row[:3] for row in rows("grouped-template.eval")] == [row[:3] for row in groups]


def test_a_metric_that_ran_twice_keeps_both_values():
    metrics = {
        key: {"name": "accuracy", "value": value} for key, value in (("accuracy", 1), ("accuracy2", 0))
    }
    measures = read(log(results=results(metrics=metrics))).measures
    assert [(m.name, m.value) for m in measures] == [("accuracy", 1), ("accuracy,2", 0)]


def test_samples_that_reached_a_limit_of_the_task_are_a_measure():
    assert rows("message-limit.eval")[-1] == ("share_at_limit", None, 1, None)


@pytest.mark.parametrize(
    ("report", "problem"),
    [
        (real("error.eval"), "ended with an error"),
        (real("failed-sample.eval"), "1 sample failed"),
        (real("failed-sample.json"), "1 sample failed"),
        (real("limit.eval"), "limited to 2 of 4 samples"),
        (real("sample-id.eval"), "limited to 1 of 4 samples"),
        (archive(("_journal/start.json", {"version": 2, "eval": log()["eval"]})), "has not ended"),
        (log(status="cancelled"), "was cancelled"),
        (log(status="paused"), "does not know"),
        (log(invalidated=True), "marked as invalid"),
        (log(results=None), "no score"),
        (log(results=results() | {"completed_samples": 2}), "2 samples failed or did not run"),
        (log(results=results(unscored_samples=1)), "no score for 1 sample"),
        (log(samples=[{"error": {"message": "Zebra"}}]), "1 sample failed"),
        (log(samples=[{"limit": {"type": "operator"}}]), "operator stopped 1 sample"),
        (log(results=results(metrics={"mean": {"name": "mean", "value": math.nan}})), "not a finite number"),
        (log(results=results(metrics={"mean": {"name": "mean", "value": None}})), "not a finite number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_run_that_was_not_whole_has_a_problem_that_quotes_no_sample(report, problem):
    contents = read(report)
    assert problem in contents.problems[0]
    assert b"Zebra" not in msgspec.json.encode(contents)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_the_later_of_two_headers_counts():
    assert read(archive(("header.json", log()), ("header.json", log(status="error")))).problems


def test_version_1_has_one_scorer_and_no_counts():
    first = log(
        version=1, results={"scorer": {"name": "match"}, "metrics": results()["scores"][0]["metrics"]}
    )
    assert [(m.name, m.value) for m in read(first).measures] == [("accuracy", 0.75)]
    first["eval"]["config"]["limit"] = 2
    assert "limited" in read(first).problems[0]


def test_an_unknown_version_is_named_with_the_known_ones():
    error = refusal(log(version=7, results="new"))
    assert "Inspect in version 7" in error.message
    assert "1 or 2" in error.hint


@pytest.mark.parametrize("name", ["plain.json", "plain.eval"])
def test_a_log_that_is_cut_short_is_refused(name):
    data = real(name)
    for end in (*range(1, len(data), 997), len(data) - 2):
        refusal(data[:end])


@pytest.mark.slow
def test_a_damaged_byte_never_changes_the_result():
    data = real("plain.eval")
    for at in range(len(data) - 2500, len(data), 3):
        try:
            contents = read(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        except ZagError:
            continue
        assert contents == PLAIN or contents.problems


def test_another_archive_is_named_as_that():
    assert "ZIP archive is in no known" in refusal(archive(("notes.json", {}))).message
