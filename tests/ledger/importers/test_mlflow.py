"""Tests of the importer of MLflow's runs."""

import json

import pytest

from tests.support.tool_reports import read, refusal, sample
from zag_audit.ledger.importers.contents import Contents, ReportedMeasure

DESCRIBED, REST, TABLE = map(sample, ("mlflow-describe.json", "mlflow-rest.json", "mlflow-search.csv"))
HEADER, FAILED_ROW, _ = sample("mlflow-experiment.csv").splitlines()
LOSS = ReportedMeasure("log_loss", 0.41)
ENDED = 1_798_877_955_266


@pytest.mark.parametrize(
    "report",
    [DESCRIBED, f"[{DESCRIBED}]", TABLE, "\ufeff" + TABLE.replace(",", ";").replace("\n", "\r\n")],
    ids=["describe", "list", "csv", "spreadsheet"],
)
def test_a_run_gives_the_last_value_of_each_metric_but_those_of_the_machine(report):
    assert read(report) == Contents(
        "mlflow", measures=(ReportedMeasure("accuracy", 0.8), LOSS), ended_ms=ENDED
    )


@pytest.mark.parametrize("report", [REST, {"runs": [json.loads(REST)["run"]]}], ids=["get", "search"])
def test_the_rest_api_gives_a_dataset_to_just_the_metrics_that_name_one(report):
    accuracy = ReportedMeasure("accuracy", 0.8, dataset="tickets", split="test", samples=10)
    assert read(report) == Contents("mlflow", measures=(accuracy, LOSS), ended_ms=ENDED)


@pytest.mark.parametrize(
    "report",
    [sample("mlflow-describe-failed.json"), sample("mlflow-rest-failed.json"), f"{HEADER}\n{FAILED_ROW}\n"],
    ids=["describe", "rest", "csv"],
)
def test_a_failed_run_and_its_values_that_are_not_finite_are_problems(report):
    contents = read(report)
    assert contents.measures == (ReportedMeasure("accuracy", 0.9),)
    assert "its status is FAILED" in contents.problems[0]
    assert [problem.split('"')[1] for problem in contents.problems[1:]] == ["log_loss", "up"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("FINISHED", "RUNNING", "RUNNING"),
        ("FINISHED", "KILLED", "KILLED"),
        ('"active"', '"deleted"', "deleted"),
        ("0.41", "1.7976931348623157e308", "not a finite number"),
    ],
)
def test_a_run_that_is_not_whole_has_a_problem(old, new, problem):
    (found,) = read(DESCRIBED.replace(old, new)).problems
    assert problem in found


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (sample("mlflow-experiment.csv"), "holds 2 runs"),
        (f"[{DESCRIBED}, {DESCRIBED}]", "holds 2 runs"),
        (HEADER, "holds 0 runs"),
        (TABLE.replace(",", ";").replace("0.41", "0,41"), '"0,41" has a comma'),
        (TABLE.replace("metrics.log_loss", "metrics.accuracy"), "the same heading"),
        (DESCRIBED.replace('"status"', '"state"'), 'missing required field "status"'),
        ("Run ID,Name,Source Type,Source Name,User,Status,f1\na,b,LOCAL,c,d,FINISHED,1\n", "web page"),
    ],
    ids=lambda value: value[:20],
)
def test_an_export_that_leaves_a_doubt_is_refused(report, message):
    assert message in refusal(report).message
