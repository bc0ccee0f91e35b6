"""Tests of recording the files that evaluation tools write, by folder, glob or undated name."""

import json

import pytest

from tests.support.acme import Acme
from tests.support.repos import CHECKOUT

FIXTURES = CHECKOUT / "tests/fixtures/evaluations"
WHOLE, LIMITED = FIXTURES / "lm-eval/groups.json", FIXTURES / "lm-eval/limit.json"
FIRST, SECOND = (f"out/results_2027-01-0{day}T08-22-18.800743.json" for day in (1, 2))


@pytest.fixture
def acme(repo):
    repo.write(".gitignore", "out\n").write("out/notes.txt", "")
    return with_thresholds(Acme(repo), acc=0.7)


def with_thresholds(acme, **thresholds):
    metrics = [{"name": name, "direction": "higher", "threshold": at} for name, at in thresholds.items()]
    acme.write(".workspace/metrics.yaml", json.dumps({"metrics": metrics}))
    return acme


def record(acme, report, *command):
    acme.run("record", "eval", "--report", report, "--", *map(str, command))
    return acme.entries()[-1]


@pytest.mark.parametrize("report", ["out", "out/", "out/results_*.json", "out/results.json"])
def test_only_the_dated_file_of_this_run_counts(acme, report):
    acme.write(FIRST, LIMITED.read_bytes())
    acme.write("out/samples_say_2027-01-01T08-22.jsonl", f'{{"doc": "{"long " * 20_000}"}}\n' * 2)
    entry = record(acme, report, "cp", WHOLE, SECOND)
    assert (entry["result"], [each["path"] for each in entry["reports"]]) == ("passed", [SECOND])
    again = record(acme, report, "true")
    assert again["result"] == "errored"
    assert "left from an earlier run" in str(again["why"])


@pytest.mark.slow
def test_a_folders_other_files_are_passed_over_but_a_damaged_report_is_not(acme):
    acme.write("out/samples.jsonl", '{"doc": "Zebra"}\n{"doc": "Okapi"}\n')
    assert "holds no report in a known format" in record(acme, "out", "true")["why"][0]
    entry = record(acme, "out", "cp", WHOLE, FIRST)
    assert (entry["result"], "out/samples.jsonl" in entry["notes"][0]) == ("passed", True)
    acme.write("../cut", (FIXTURES / "inspect/plain.eval").read_bytes()[:5000])
    entry = record(acme, "out", "sh", "-c", f"cp '{WHOLE}' {SECOND}; cp ../cut out/log.eval")
    assert (entry["result"], "cut short" in entry["why"][0]) == ("errored", True)


def test_a_limited_run_does_not_pass_on_a_good_score(acme):
    entry = record(with_thresholds(acme, acc=0.1), "out", "cp", LIMITED, FIRST)
    assert (entry["result"], "limited" in entry["why"][0]) == ("errored", True)


@pytest.mark.parametrize(
    ("thresholds", "result"),
    [
        ({"acc": 0.7, "exact_match": 0.5}, "failed"),
        ({"exact_match": 0.5, "exact_match,strict": 0, "exact_match,digits": 0}, "passed"),
        ({"acc,none": 0.8}, "failed"),
    ],
)
def test_a_threshold_reaches_each_variant_that_has_none_of_its_own(acme, thresholds, result):
    assert record(with_thresholds(acme, **thresholds), "out", "cp", WHOLE, FIRST)["result"] == result


def test_no_prompt_answer_or_secret_reaches_the_ledger(acme):
    token = "ghp_" + "a1B2" * 9
    acme.write("../log.json", (FIXTURES / "inspect/plain.json").read_text().replace("abc123", token))
    entry = record(acme, "out", "cp", "../log.json", FIXTURES / "inspect/failed-sample.eval", "out")
    assert [report["contents"]["format"] for report in entry["reports"]] == ["inspect", "inspect"]
    assert entry["tools"]["inspect_ai"] == "0.3.299"
    assert not any(word in json.dumps(entry) for word in ("Zebra", "Okapi", token))


def test_a_report_from_an_earlier_run_is_refused_as_that_whatever_it_holds(acme):
    acme.write("out/report.xml", "<testsuite><testc")
    (why,) = record(acme, "out/report.xml", "true")["why"]
    assert "left from an earlier run" in why


def test_an_earlier_file_in_the_folder_that_is_no_report_is_passed_over(acme):
    acme.write("out/settings.json", '{"colour": "red"}')
    assert record(acme, "out", "cp", WHOLE, SECOND)["result"] == "passed"
