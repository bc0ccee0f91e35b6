"""Tests of what `record` makes of the reports of garak, promptfoo, MLflow and scikit-learn."""

import time

import pytest

from tests.support.acme import Acme
from tests.support.tool_reports import sample

ENDED = "1798877955266"  # the end of the MLflow run in the samples


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("report", "metric", "result", "words"),
    [
        ("garak-0.17.jsonl", "attack_success_rate, direction: lower, threshold: 0.5", "failed", "test.Blank"),
        ("garak-0.13.jsonl", "attack_success_rate, direction: lower, threshold: 0.5", "passed", ""),
        ("garak-0.17-no-answers.jsonl", "attack_success_rate, direction: lower, threshold: 1", "errored", ""),
        ("promptfoo-0.121.json", "pass_rate, direction: higher, threshold: 0.6", "failed", "french"),
        ("promptfoo-0.121-many.json", "form, direction: higher, threshold: 1", "passed", ""),
        ("promptfoo-0.121-error.json", "pass_rate, direction: higher, threshold: 0.6", "errored", ""),
        ("mlflow-rest.json", "accuracy, direction: higher, threshold: 0.8", "passed", ""),
        ("mlflow-describe-failed.json", "accuracy, direction: higher, threshold: 0.8", "errored", "FAILED"),
        ("scikit-learn.txt", "accuracy, direction: higher, threshold: 0.7", "failed", "refund"),
        ("scikit-learn.csv", "f1, direction: higher, threshold: 0.7", "failed", "refund"),
        ("scikit-learn.json", "macro_f1, direction: higher, threshold: 0.7", "passed", ""),
    ],
)
def test_the_weakest_group_decides_and_no_prompt_answer_or_key_is_stored(repo, report, metric, result, words):
    acme = Acme(repo)
    acme.write(".workspace/metrics.yaml", f"metrics: [{{name: {metric}}}]")
    run = acme.record(report=sample(report).replace(ENDED, str(int(time.time() + 60) * 1000)))
    assert acme.status() == result
    assert words in run.err
    (stored,) = (path.read_text() for path in acme.recordings())
    assert not [word for word in ("QUESTION", "ANSWER", "SECRET-KEY", "Paris") if word in stored]


@pytest.mark.parametrize(("threshold", "result"), [(0.9, "errored"), (0.895, "passed"), (0.91, "failed")])
def test_a_printed_score_never_passes_by_its_rounding(repo, threshold, result):
    rows = "".join(f"{label} 0.90 0.90 0.90 500\n" for label in ("a", "b"))
    means = "accuracy 0.90 1000\nmacro avg 0.90 0.90 0.90 1000\nweighted avg 0.90 0.90 0.90 1000\n"
    acme = Acme(repo)
    acme.write(
        ".workspace/metrics.yaml", f"metrics: [{{name: f1, direction: higher, threshold: {threshold}}}]"
    )
    run = acme.record(report=f"precision recall f1-score support\n{rows}{means}")
    assert acme.status() == result
    assert ("more digits" in run.err) == (result == "errored")


@pytest.mark.parametrize("report", ["garak-0.17.jsonl", "promptfoo-0.121.json", "scikit-learn.json"])
def test_a_share_of_samples_has_an_interval_though_its_report_has_no_standard_error(repo, report):
    assert "95% interval" in Acme(repo).record(report=sample(report)).err


def test_a_new_export_of_an_mlflow_run_that_ended_before_the_last_edit_is_an_error(repo):
    acme = Acme(repo)
    acme.write(".workspace/metrics.yaml", "metrics: [{name: accuracy, direction: higher, threshold: 0.8}]")
    run = acme.record(report=sample("mlflow-rest.json").replace(ENDED, "1700000000000"))
    assert acme.status() == "errored" and "is older than" in run.err


@pytest.mark.parametrize(
    ("model", "result"), [("", "not-tested"), ("weights: [runs]", "passed"), ("weights: []", "passed")]
)
def test_a_measure_does_not_pass_beside_weights_that_nothing_watches(repo, model, result):
    acme = Acme(repo)
    acme.write(".workspace/metrics.yaml", "metrics: [{name: macro_f1, direction: higher, threshold: 0.7}]")
    acme.write(".workspace/system.yaml", f"model: {{name: sorter, {model}}}")
    acme.write("runs/.gitignore", "*.pt\n")
    acme.write("runs/7/best.pt", "weights")
    run = acme.record(report=sample("scikit-learn.json"))
    assert acme.status() == result
    assert ("runs/7/best.pt" in run.err) == (not model)
