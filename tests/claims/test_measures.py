"""Tests of what a measure means: its groups, its interval and the model that it belongs to."""

import json
import os
import shutil
import time
from base64 import b64decode
from datetime import date
from hashlib import sha256

import pytest
from msgspec.structs import replace

import zag_audit
from tests.support.models import NARROW, RECALL, Lab, said
from zag_audit.claims.record.ledger_writer import LedgerWriter
from zag_audit.project.project import Project

TWO = "[{name: small, weights: out/small}, {name: large}]"
WEAK = ({}, {"group": "en"}, {"group": "fr", "value": 0.6})


@pytest.fixture
def lab(repo):
    return Lab(repo)


@pytest.mark.slow
def test_a_weak_group_fails_until_that_group_of_that_model_passes(lab):
    lab.declare("[{name: small}, {name: large}]")
    run = lab.measure(*WEAK, flags=(*NARROW, "--model", "small"))
    assert run.status == 1 and "recall (group fr) of small is 0.6, but must be at least 0.8." in said(run)
    lab.measure({"model": "small"}, {"model": "small", "group": "en"})
    lab.measure({"model": "large", "group": "fr"})
    assert lab.requirement()["why"] == ["No run has passed recall (group fr) of small since it failed."]
    assert (0.6, "failed") in lab.values("--model", "small")
    assert lab.values("--model", "large") == [(0.9, "passed")]
    lab.measure({"model": "small", "group": "fr"})
    assert lab.release() == {}


@pytest.mark.slow
def test_a_new_version_can_end_a_failure_but_a_new_name_cannot(lab):
    lab.measure(*WEAK)
    lab.declare("{name: other}").measure({"group": "fr"})
    assert (lab.status(), "eval" in lab.release()) == ("stale", True)
    lab.declare("{name: small, version: 2}").measure({"group": "fr"})
    assert lab.release() == {}


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("before", "first", "after", "second", "status"),
    [
        ("{}", {"model": "a"}, "{}", {"model": "b"}, "failed"),
        ("{}\nmodels: [a]", {}, "{}\nmodels: [b]", {}, "stale"),
        ("{}\nmodels: [a]", {}, "{name: a}", {}, "passed"),
        ("{}", {}, "{name: small}", {}, "passed"),
        ("{}", {"model": "hf/small"}, "{name: small, aliases: hf/small}", {"model": "hf/small"}, "passed"),
    ],
)
def test_the_failure_of_a_model_with_no_declared_name(lab, before, first, after, second, status):
    lab.declare(before).measure(first | {"value": 0.1})
    assert lab.declare(after).measure(second).status == 0
    assert lab.status() == status


@pytest.mark.slow
def test_the_interval_stands_beside_the_value_everywhere(lab, tmp_path):
    assert lab.measure({"value": 0.9}).status == 0
    lab.run("report", "--out", str(tmp_path / "old"))
    run = lab.measure({"value": 0.82, "stderr": 0.02, "samples": 90, "dataset": "notes", "group": "fr"})
    assert run.status == 0 and "The interval spans the threshold." in said(run)
    assert lab.run("report", "--out", str(tmp_path / "new")).status == 0
    assert lab.run("verify", str(tmp_path / "new")).status == 0
    commands = [("card", "model"), ("evidence", "acme-1/tests"), ("diff", tmp_path / "old", tmp_path / "new")]
    texts = [said(run), *(said(lab.run(*map(str, each))) for each in commands)]
    texts += [(tmp_path / "new" / name).read_text() for name in ("model-card.html", "system-card.html")]
    assert ["0.78 to 0.86" in text and "spans the threshold" in text for text in texts] == [True] * 6

    bill = json.loads((tmp_path / "new/exports/ml-bom.cdx.json").read_text())
    (metric,) = bill["components"][0]["modelCard"]["quantitativeAnalysis"]["performanceMetrics"]
    assert metric["slice"] == "notes, group fr"
    assert metric["confidenceInterval"] == {"lowerBound": "0.78", "upperBound": "0.86"}
    envelope = json.loads((tmp_path / "new/exports/statement.intoto.json").read_text())
    (stated,) = json.loads(b64decode(envelope["payload"]))["predicate"]["measures"]
    assert (stated["group"], stated["interval"]["low"], stated["declared_model"]) == ("fr", 0.78, "small")
    for audit in map(zag_audit.open, (lab.repo.root, tmp_path / "new")):
        (row,) = audit.measures
        assert (row.low, row.high, row.spans_threshold, row.group, row.samples) == (
            0.78,
            0.86,
            True,
            "fr",
            90,
        )
        past = [(each.value, each.low, each.declared_model) for each in audit.past_measures]
        assert past == [(0.9, None, "small"), (0.82, 0.78, "small")]


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("change", "values", "why"),
    [
        (
            "{name: big, version: 1, weights: out, aliases: x}",
            [(None, "not-tested")],
            "which is not declared",
        ),
        ("{name: small, version: 2, weights: out, aliases: x}", [(0.9, "stale")], 'from "1" to "2"'),
        ("{name: small, version: 1, weights: out}", [(0.9, "stale")], "no longer goes by"),
        ("{name: small, version: 1, aliases: x}", [(0.9, "stale")], "weights of small have changed"),
        (lambda lab: lab.write("out/w.bin", "2"), [(0.9, "stale")], "weights of small have changed"),
        (lambda lab: shutil.rmtree(lab.repo.root / "out"), [(0.9, "stale")], "not in this checkout"),
    ],
)
def test_a_changed_model_does_not_keep_its_scores(lab, change, values, why):
    lab.write("out/w.bin", "1")
    lab.declare("{name: small, version: 1, weights: out, aliases: x}").measure({"model": "x"})
    lab.declare("{name: small, version: 1, weights: out, aliases: [x, y], purpose: Sorts.}")
    assert lab.release() == {}
    change(lab) if callable(change) else lab.declare(change)
    assert lab.values() == values
    assert why in " ".join(lab.requirement()["why"])
    assert len(obstacles := lab.release()) == 2 and obstacles["acme-1/tests"] == "stale"


@pytest.mark.slow
def test_a_pointer_of_git_lfs_stands_for_its_weights_but_cannot_be_measured(lab):
    def pointer(data):
        oid = sha256(data).hexdigest()
        return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n"

    lab.write("w.bin", "1")
    lab.declare("{name: small, weights: '*.bin'}").measure()
    lab.write("w.bin", pointer(b"1"))
    assert lab.values() == [(0.9, "passed")]
    lab.write("w.bin", pointer(b"2"))
    assert lab.values() == [(0.9, "stale")]
    assert "does not hold the contents of w.bin" in said(run := lab.measure()) and run.status == 2


@pytest.mark.slow_but_first
@pytest.mark.parametrize("weights", [".", "'**'", "./out/", "'**/*.bin'", "out/deep/w.bin"])
def test_each_spelling_of_the_weights_reaches_an_ignored_file(lab, weights):
    lab.write("out/deep/w.bin", "1")
    lab.declare(f"{{name: small, weights: {weights}}}").measure()
    assert lab.values() == [(0.9, "passed")]
    lab.write("out/deep/w.bin", "2")
    assert lab.values() == [(0.9, "stale")]


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("model", "file", "status"),
    [
        ("{name: small, aliases: ./out/}", "out/model.safetensors", "stale"),
        ("{name: out/small.gguf}", "out/small.gguf", "stale"),
        ("{name: small, card: CARD.md}", "w.onnx", "stale"),
        ("{name: small, aliases: out}", "out/training.log", "passed"),
        ("{name: small, aliases: out, weights: []}", "out/model.safetensors", "passed"),
    ],
)
def test_ignored_weights_are_found_where_the_models_names_and_card_point(lab, model, file, status):
    lab.write(".gitignore", "r.out\nout/\n*.onnx\n")
    lab.write("CARD.md", "# Small\n")
    lab.write(file, "1")
    lab.declare(model).measure()
    assert lab.values() == [(0.9, "passed")]
    lab.write(file, "2")
    assert lab.values() == [(0.9, status)]


@pytest.mark.slow
def test_the_number_of_shots_is_published_and_more_shots_end_no_failure(lab):
    def evaluate(shots, value):
        results = {"results": {"sums": {"recall,none": value}}, "versions": {}, "n-shot": {"sums": shots}}
        return lab.record(*NARROW, name="eval", report=json.dumps(results | {"config": {}}))

    lab.write("CARD.md", "# Small\n")
    lab.declare("{name: small, card: CARD.md}")
    assert "recall (sums, 5-shot)" in said(evaluate(5, 0.9))
    lab.run("export", "model-card", "--write")
    card = (lab.repo.root / "CARD.md").read_text()
    assert "num_few_shot: 5" in card and "sums, 5-shot" in card
    assert lab.run("export", "model-card").out == card
    assert lab.run("check", "--select", "card").status == 0
    evaluate(5, 0.5)
    evaluate(25, 0.9)
    assert lab.status() == "failed"


def test_weights_must_be_there_and_older_than_the_report(lab):
    assert 'The weights "out" match no file.' in said(lab.declare("{name: small, weights: out}").measure())
    lab.write("r.out", json.dumps({"measures": [{"name": "recall", "value": 0.9}]}))
    lab.write("out/w.bin", "1")
    os.utime(lab.repo.root / "out/w.bin", (time.time() + 60,) * 2)
    run = lab.run("record", "eval", *NARROW, "--report", "r.out", "--exit-status", "0")
    assert run.status == 2 and "r.out is older than the weights out/w.bin." in said(run)


def test_one_report_cannot_be_recorded_again_for_a_renamed_model(lab):
    lab.measure()
    lab.declare("{name: big}")
    run = lab.run("record", "eval", *NARROW, "--report", "r.out", "--exit-status", "0")
    assert run.status == 2 and "on another model" in said(run)


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("declared", "reported", "hint"),
    [
        ("{name: small}", {"model": "Small"}, None),
        ("{name: small}", {"model": "hf/small"}, '"aliases"'),
        ("{name: small, aliases: ['*/small', out]}", {"model": "hf/small"}, None),
        ("{name: small, aliases: ['*/small', out]}", {"model": "./out/"}, None),
        ("{}\nmodels: [small]", {"model": "large"}, '"aliases"'),
        ("{}", {"model": "large"}, None),
        ("{name: small, version: 2.0}", {"revision": "1.0"}, '"revision"'),
        ("{name: small, version: 2.0}", {"revision": "v2.0"}, None),
        ("{name: small, version: 2.0}", {"revision": "main"}, None),
        ("{name: small, version: 2.0}", {"revision": "0a1b2c3d"}, None),
        ("{name: small, revision: 0a1b2c3}", {"revision": "0a1b2c3d"}, None),
        ("{name: small, revision: 0a1b2c3}", {"revision": "ffffffff"}, '"revision"'),
        ("[{name: a}, {name: b}]", {}, "--model NAME"),
        ("[{name: a, aliases: x}, {name: b, aliases: x}]", {"model": "x"}, "Keep that alias for one"),
    ],
)
def test_a_report_counts_only_for_the_model_that_it_names(lab, declared, reported, hint):
    run = lab.declare(declared).measure(reported)
    assert (run.status, lab.card(kind="system")[0]["foreign"]) == (int(bool(hint)), bool(hint))
    assert not hint or hint in said(run)
    flags = ["--model", "a"] * declared.startswith("[")
    assert lab.values(*flags) == [(None, "not-tested") if hint else (0.9, "passed")]


@pytest.mark.slow
def test_a_baseline_in_the_same_report_neither_fails_the_run_nor_reaches_the_card(lab):
    assert lab.measure({"model": "small"}, {"model": "baseline", "value": 0.1}).status == 0
    assert (lab.values(), lab.release()) == ([(0.9, "passed")], {})


@pytest.mark.slow
def test_a_release_needs_the_metrics_of_each_model(lab, tmp_path):
    speed = "{name: speed, definition: Notes a second., direction: higher, threshold: 5, model: large}"
    lab.write("out/small/w.bin", "1")
    lab.declare(TWO).metrics(RECALL, speed).measure({"model": "small"})
    assert lab.release() == {"recall of large": "not-tested", "speed of large": "not-tested"}
    lab.measure({}, {"name": "speed", "value": 6}, flags=(*NARROW, "--model", "large"))
    assert lab.release() == {}
    lab.measure({"model": "small", "value": 0.95})
    assert lab.values("--model", "small") == [(0.95, "passed")]
    lab.write("out/small/w.bin", "2")
    assert lab.release() == {"recall of small": "stale"}
    assert lab.run("report", "--out", str(tmp_path / "pack")).status == 0
    assert lab.run("verify", str(tmp_path / "pack")).status == 0


@pytest.mark.slow
def test_a_crash_of_one_model_leaves_the_other_and_ends_with_its_next_run(lab):
    lab.declare("[{name: small}, {name: large}]").measure({"model": "small"})
    lab.record(*NARROW, "--model", "large", "--report", "absent.json", name="eval")
    assert "--model large" in lab.requirement()["renew"][0]
    lab.measure({"model": "large"})
    assert lab.release() == {}


@pytest.mark.parametrize(
    ("declared", "metric", "message"),
    [
        ("[{name: a}, {version: 1}]", RECALL, "One of several models has no name."),
        ("[{name: a}, {name: A}]", RECALL, 'The model "A" is already on line 1.'),
        ("{name: small}", RECALL.replace("}", ", model: smal}"), 'Unknown model "smal".'),
    ],
)
def test_a_declaration_that_is_ambiguous_is_refused(lab, declared, metric, message):
    run = lab.declare(declared).metrics(metric).measure()
    assert run.status == 2 and message in said(run)


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("declared", "title"),
    [
        ("{name: small, card: out/README.md, weights: out}", "# Sorter"),
        ("{card: CARD.md}", "# Sorter"),
        ("{card: CARD.md}", ""),
        ("{card: CARD.md}\nmodels: [a, b]", ""),
    ],
)
def test_updating_the_card_leaves_its_measures_current(lab, declared, title):
    path = "CARD.md" if "CARD" in declared else "out/README.md"
    lab.write(path, f"---\nlicense: mit\n---\n{title}\n").write("out/w.bin", "1")
    assert lab.declare(declared).measure({"dataset": "notes"}, flags=()).status == 0
    assert lab.run("export", "model-card", "--write").status == 0 and "0.9" in lab.repo.read(path)
    assert lab.values() == [(0.9, "passed")]
    lab.write("src/app.py", "print(2)\n")
    assert lab.values() == [(0.9, "stale")]


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("flags", "is_committed", "today", "status"),
    [
        ((), False, "{name: small}", "passed"),
        (NARROW, True, "{name: small, purpose: Sorts.}", "passed"),
        (NARROW, True, "{name: big}", "stale"),
        (NARROW, True, "{name: small, version: 2}", "stale"),
        (NARROW, True, "{name: small, weights: src}", "stale"),
        (NARROW, False, "{name: small}", "stale"),
    ],
)
def test_a_measure_of_an_earlier_release_counts_only_if_its_model_is_sure(
    lab, tmp_path, flags, is_committed, today, status
):
    lab.measure(flags=flags)
    if is_committed:
        lab.commit()
    writer = LedgerWriter(Project.open(lab.repo.root, date.today()), None)
    ((_, (record,)),) = writer.ledger.history()
    entry = writer.ledger.full_entry(record).entry
    (report,) = entry.reports
    contents = replace(report.contents, measures=(replace(report.contents.measures[0], declared_model=None),))
    writer.write([replace(entry, name="old", models=(), reports=(replace(report, contents=contents),))])
    views = lab.declare(today).card()
    assert [each["status"] for each in views if each["entry"] and each["entry"]["name"] == "old"] == [status]
    lab.run("report", "--out", str(tmp_path / "pack"))
    assert lab.run("verify", str(tmp_path / "pack")).status == 0


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"stderr": -1}, "standard error"),
        ({"stderr": "N/A"}, "standard error"),
        ({"samples": 0}, "number of samples"),
        ({"samples": 1.5}, "number of samples"),
        ({"samples": True}, "number of samples"),
        ({"group": 1}, '"group" is not text.'),
        ({"declared_model": "small"}, "Unknown key"),
    ],
)
def test_a_report_with_an_impossible_figure_is_refused(lab, row, message):
    run = lab.measure(row)
    assert run.status == 2 and message in said(run)


@pytest.mark.slow
def test_a_model_that_its_card_renames_loses_its_scores(lab):
    lab.write("CARD.md", "# Sorter\n")
    assert lab.declare("{card: CARD.md}").measure({"model": "ranker"}).status == 1
    assert lab.measure({"model": "sorter"}).status == 0
    lab.write("CARD.md", "# Ranker\n")
    assert lab.values() == [(None, "not-tested")]


def narrow(report):
    report["model_card"]["measures"][0]["interval"]["low"] = 0.89


def drop_the_weak_group(report):
    report["model_card"]["measures"].pop()


def lend(report):
    report["other_model_cards"][0]["measures"] = report["model_card"]["measures"]


@pytest.mark.slow
def test_a_pack_whose_card_differs_from_its_ledger_does_not_verify(lab, tmp_path):
    lab.declare("[{name: small}, {name: large}]")
    lab.measure({"stderr": 0.1}, {"group": "fr", "value": 0.1}, flags=("--model", "small"))
    lab.run("report", "--out", str(pack := tmp_path / "pack"))
    honest, manifest = ((pack / name).read_text() for name in ("report.json", "manifest.json"))
    for change, message in (
        (narrow, "The interval that it gives for recall of small"),
        (drop_the_weak_group, "A card leaves out recall (group fr) of small."),
        (lend, "no such current measure"),
    ):
        change(report := json.loads(honest))
        (pack / "report.json").write_text(text := json.dumps(report))
        digests = (sha256(each.encode()).hexdigest() for each in (honest, text))
        (pack / "manifest.json").write_text(manifest.replace(*digests))
        assert message in said(run := lab.run("verify", str(pack))) and run.status == 1


def test_no_secret_in_a_group_or_a_models_name_is_stored(lab):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    run = lab.measure({"group": secret}, {"model": f"x?token={secret}"}, {"revision": secret})
    assert secret not in said(run) + "".join(file.read_text() for file in lab.recordings())
