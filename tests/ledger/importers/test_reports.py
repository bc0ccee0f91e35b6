"""Tests of the importers of JUnit, SARIF, axe-core and measure reports."""

import json
import subprocess
import sys
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tool_reports import read, refusal
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers.contents import Alert, Contents, ReportedMeasure


def case(inside="", attributes=""):
    return f'<testcase classname="cart" name="adds" {attributes}>{inside}</testcase>'


def suite(inside, attributes=""):
    return f'<testsuite name="shop" {attributes}>{inside}</testsuite>'


def sarif(*results, rules=(), extensions=(), **run):
    tool = {"driver": {"name": "scan", "version": "1.2", "rules": rules}, "extensions": extensions}
    return {"version": "2.1.0", "runs": [{"tool": tool, "results": results, **run}]}


def rule(name, level):
    return {"id": name, "defaultConfiguration": {"level": level}}


def invocation(level=None, **descriptor):
    overrides = [{"descriptor": descriptor, "configuration": {"level": level}}] if level else []
    return {"executionSuccessful": True, "ruleConfigurationOverrides": overrides}


def page(url="file:///a.html", **groups):
    names = ("violations", "incomplete", "passes", "inapplicable")
    lists = {group: [{"id": name, "nodes": []} for name in groups.get(group, ())] for group in names}
    return {"url": url, "testEngine": {"name": "axe-core", "version": "4.10.0"}, **lists}


def measures(*items):
    return {"measures": items}


WHOLE = {
    "junit": '<?xml version="1.0" encoding="UTF-8"?>\n<testsuite>\n<testcase name="café"/>\n</testsuite>',
    "sarif": json.dumps(sarif({"ruleId": "café"}, rules=[rule("café", "note")]), ensure_ascii=False),
    "axe": json.dumps([page(violations=["café"])], indent=1, ensure_ascii=False),
    "measures": json.dumps(measures({"name": "café", "value": 1}), indent=1, ensure_ascii=False),
}


# Any format


def test_utf16_may_have_either_byte_order():
    assert read(f"\ufeff{WHOLE['junit']}".encode("utf-16-be")).tests == {"::café": "passed"}


def test_xml_may_declare_an_older_encoding():
    assert read(WHOLE["junit"].replace("UTF-8", "ISO-8859-1").encode("latin-1")).tests == {"::café": "passed"}


@pytest.mark.parametrize("form", WHOLE)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_report_cut_at_any_byte_is_refused(form, encoding):
    data = WHOLE[form].encode(encoding)
    for end in range(len(data)):
        refusal(data[:end])


@pytest.mark.parametrize(
    ("report", "words", "line"),
    [
        (" \n", "empty", 1),
        ("3 passed", "neither XML nor JSON", 1),
        ("[1]", "no known report format", 1),
        ('{"passed": true}', "no known report format", 1),
        ("<!DOCTYPE html>\n<html></html>", "starts with <html>", 2),
        ("\n\n<testsuite>\n<testcase name='a'/>", "cut short", 4),
        ("<testsuite/>\n<testsuite failures='1'/>", "not valid XML", 2),
        ("<testsuite>\n<testcase/></testsuite>", "no name", 2),
        ("<testsuite failures='some'/>", "not a number", 1),
        (b"<testsuite>\n\xff</testsuite>", "not UTF-8", 2),
        ("<testsuite/>".encode("utf-16-le"), "zero byte", 1),
        ('{"measures": []}\n{"measures": []}', "file of JSON lines is in no known", 1),
        pytest.param("[" * 100_000, "limit of 100 levels", 1, id="deep JSON"),
    ],
)
def test_a_refusal_says_why_and_where(report, words, line):
    error = refusal(report)
    assert words in error.message
    assert error.location.line == line


def test_half_an_emoji_can_still_be_stored():
    (alert,) = read(sarif({"message": {"text": "😀 \\ud83d \ud83d"}})).alerts
    assert alert.message == "😀 \\ud83d \ufffd"


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


@pytest.mark.parametrize("form", ["sarif", "axe", "measures"])
def test_a_value_of_the_wrong_type_never_crashes_a_reader(form):
    report = json.loads(WHOLE[form])
    for parent, key in list(places(report)):
        original = parent[key]
        for parent[key] in (None, True, -1, 10**400, "", [], {}, [None], {"a.b": 1}):
            with suppress(ZagError):
                contents = read(report)
                assert msgspec.json.decode(msgspec.json.encode(contents), type=Contents) == contents
        parent[key] = original


def test_the_result_types_load_no_reader():
    code = "import sys, zag_audit.ledger.importers.contents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if ".importers." in name] == [
        "zag_audit.ledger.importers.contents",
        "zag_audit.ledger.importers.raw",
    ]


# JUnit


@pytest.mark.parametrize(
    ("inside", "attributes", "outcome"),
    [
        ("", "", "passed"),
        ("", 'status="run" result="completed"', "passed"),
        ("<system-out><failure/><testcase name='x'/></system-out>", "", "passed"),
        ("<failure/>", 'status="passed"', "failed"),
        ("<error/>", "", "failed"),
        ("<skipped/><error/>", "", "failed"),
        ("", 'status="FAILED"', "failed"),
        ("<failure/><rerunFailure/>", "", "failed"),
        ("<rerunError/>", "", "failed"),
        ("<flakyFailure/><failure/>", "", "failed"),
        ("<flakyFailure><stackTrace/></flakyFailure>", "", "flaky"),
        ("<flakyError/>", "", "flaky"),
        ("", 'flaky="true"', "flaky"),
        ("<flakyFailure/><skipped/>", "", "skipped"),
        ("", 'status="notrun"', "skipped"),
        ("", 'status="disabled"', "skipped"),
        ("", 'status="run" result="skipped"', "skipped"),
        ("", 'status="inconclusive"', "undecided"),
    ],
)
def test_a_junit_case_gets_the_outcome_that_its_marks_give(inside, attributes, outcome):
    assert read(suite(case(inside, attributes))) == Contents("junit", tests={"cart::adds": outcome})


def test_totals_add_no_pass():
    assert read(suite("", 'tests="40" failures="0"')).tests == {}


def test_totals_hide_no_failure():
    assert read(suite(case("<failure/>"), 'failures="0"')).tests == {"cart::adds": "failed"}


@pytest.mark.parametrize(
    ("inside", "attributes"),
    [("", 'failures="1"'), ("", 'errors="2"'), ("<error/>", ""), ("<failure/>", ""), ("<!-- fail 1 -->", "")],
)
def test_a_failure_outside_every_case_is_a_failed_test(inside, attributes):
    tests = {"cart::adds": "undecided", "shop::(suite)": "failed"}
    assert read(suite(case() + inside, attributes)) == Contents("junit", tests=tests)


def test_a_failure_in_nested_suites_counts_once():
    nested = suite(suite(case("<failure/>"), 'failures="1"'), 'failures="1"')
    report = f'<testsuites failures="1">{nested}<!-- fail 1 --></testsuites>'
    assert read(report).tests == {"cart::adds": "failed"}


def test_a_failure_in_one_suite_does_not_explain_the_total_of_another():
    suites = suite(case("<failure/>")) + '<testsuite name="b" errors="1"/>'
    assert read(f"<testsuites>{suites}</testsuites>").tests["b::(suite)"] == "failed"


def test_totals_that_count_an_early_try_leave_the_test_flaky():
    assert read(suite(case("<flakyFailure/>"), 'failures="1"')).tests == {"cart::adds": "flaky"}
    assert read(suite(case("<flakyFailure/>"), 'failures="2"')).tests["shop::(suite)"] == "failed"


@pytest.mark.slow
@given(st.lists(st.sampled_from(["", "<skipped/>", "<flakyError/>"])), st.integers(0, 9))
def test_no_repeat_of_a_case_hides_its_failure(others, position):
    others.insert(position, "<failure/>")
    assert read(suite("".join(map(case, others)))).tests == {"cart::adds": "failed"}


def test_a_try_that_ends_in_a_skip_is_no_pass():
    assert read(suite(case() + case("<skipped/>"))).tests == {"cart::adds": "skipped"}


def test_a_skip_in_another_suite_leaves_a_pass():
    report = f"<testsuites>{suite(case())}{suite(case('<skipped/>'))}</testsuites>"
    assert read(report).tests == {"cart::adds": "passed"}


def test_a_namespace_hides_no_failure():
    report = (
        '<j:testsuite xmlns:j="urn:x"><j:testcase name=" a &amp; b"><j:error/></j:testcase></j:testsuite>'
    )
    assert read(report).tests == {"::a & b": "failed"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("declaration", ['a "text"', 'a SYSTEM "absent.txt"', '% a "text"'])
def test_entities_are_never_expanded(declaration, encoding):
    report = f"<!DOCTYPE testsuite [<!ENTITY {declaration}>]>{suite(case('&a;'))}"
    assert "DOCTYPE" in refusal(report.encode(encoding)).message


# SARIF


def test_a_clean_scan_is_evidence_and_no_run_is_none():
    assert read(sarif()) == Contents("sarif", tools={"scan": "1.2"}, scans=1)
    assert read({"version": "2.1.0", "runs": []}) == Contents("sarif")


@pytest.mark.parametrize(
    ("result", "invocations", "level"),
    [
        ({"ruleId": "low", "level": "error"}, [invocation("none", id="low")], "error"),
        ({"ruleId": "low"}, [invocation("error", index=1)], "error"),
        ({"ruleIndex": 0}, [invocation("note", id="high")], "note"),
        ({"ruleId": "unlisted"}, [invocation("error", id="unlisted")], "error"),
        ({"ruleId": "high"}, [invocation("note", id="high"), invocation()], "error"),
        (
            {"ruleId": "high", "provenance": {"invocationIndex": 1}},
            [invocation(), invocation("note", id="high")],
            "note",
        ),
        ({"ruleId": "high"}, [], "error"),
        ({"ruleId": "high/md5"}, [], "error"),
        ({"ruleIndex": 1}, [], "note"),
        ({"ruleId": "high", "ruleIndex": 1}, [], "error"),
        ({"ruleIndex": -1}, [], "warning"),
        ({"ruleIndex": 7}, [], "warning"),
        ({"ruleId": "unlisted"}, [], "warning"),
        ({"ruleId": "extra"}, [], "none"),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, [], "none"),
        ({"rule": {"id": "low", "toolComponent": {"name": "pack"}}}, [invocation("none", id="low")], "error"),
    ],
)
def test_a_sarif_result_takes_its_level_from_itself_an_override_or_its_rule(result, invocations, level):
    rules = [rule("high", "error"), rule("low", "note")]
    pack = {
        "name": "pack",
        "semanticVersion": "3.0.0",
        "rules": [rule("extra", "none"), rule("low", "error")],
    }
    contents = read(sarif(result, rules=rules, extensions=[pack], invocations=invocations))
    assert [alert.level for alert in contents.alerts] == [level]
    assert contents.tools == {"scan": "1.2", "pack": "3.0.0"}


def test_an_alert_follows_references_to_its_rule_message_and_file():
    place = {"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 4}}}
    result = {"ruleIndex": 0, "message": {"id": "m", "arguments": ["x"]}, "locations": [place]}
    rules = [{"id": "R1", "messageStrings": {"m": {"text": "{{{0}}} is unused"}}}]
    contents = read(sarif(result, rules=rules, artifacts=[{"location": {"uri": "src/a%20b.py"}}]))
    assert contents.alerts == (Alert("R1", "warning", "{x} is unused", "src/a b.py", 4),)


@pytest.mark.parametrize(
    ("kind", "tests"),
    [
        ("pass", {}),
        ("notApplicable", {}),
        ("informational", {}),
        ("review", {"scan::R1": "undecided"}),
        ("open", {"scan::R1": "undecided"}),
    ],
)
def test_only_a_result_of_kind_fail_fails(kind, tests):
    contents = read(sarif({"ruleId": "R1", "kind": kind}, rules=[rule("R1", "error")]))
    assert not any(alert.fails for alert in contents.alerts)
    assert contents.tests == tests


@pytest.mark.parametrize(
    ("statuses", "fails"),
    [([], True), ([None], False), (["accepted"], False), (["underReview"], True), ([None, "rejected"], True)],
)
def test_a_suppression_counts_only_when_none_is_in_doubt(statuses, fails):
    suppressions = [{"kind": "external", "status": status} for status in statuses]
    (alert,) = read(sarif({"ruleId": "R1", "suppressions": suppressions})).alerts
    assert alert.fails is fails


def test_a_sarif_baseline_hides_only_absent_results():
    results = [{"ruleId": state, "baselineState": state} for state in ("absent", "unchanged")]
    assert [alert.rule for alert in read(sarif(*results)).alerts if alert.fails] == ["unchanged"]


@pytest.mark.parametrize(
    ("run", "words", "scans"),
    [
        ({"results": None}, "did not scan", 0),
        ({"invocations": [{"executionSuccessful": False}]}, "did not succeed", 1),
        ({"externalPropertyFileReferences": {"results": [{"guid": "a"}]}}, "another file", 1),
    ],
)
def test_an_unfinished_scan_is_a_problem(run, words, scans):
    contents = read(sarif(**run))
    (problem,) = contents.problems
    assert words in problem
    assert contents.scans == scans


def test_a_log_whose_runs_are_null_is_a_problem():
    assert read({"version": "2.1.0", "runs": None}).problems == ("The scanner could not start a run.",)


@pytest.mark.parametrize("key", ["toolExecutionNotifications", "toolConfigurationNotifications"])
@pytest.mark.parametrize(
    ("level", "name", "text", "is_problem"),
    [
        ("error", "", "Rule 7 is broken.", True),
        ("warning", "", "Syntax error at line 3", True),
        ("warning", "js/extraction-errors", "Unexpected token", True),
        (None, "", "a.py could not be parsed", True),
        ("note", "", "Unable to read a.py", True),
        ("warning", "", "This option is deprecated.", False),
        ("none", "extraction-errors-summary", "All is well.", False),
    ],
)
def test_a_file_that_the_scanner_skipped_is_a_problem(key, level, name, text, is_problem):
    notification = {"level": level, "descriptor": {"id": name}, "message": {"text": text}}
    contents = read(sarif(invocations=[{"executionSuccessful": True, key: [notification]}]))
    assert contents.problems == ((f"scan: {text}",) if is_problem else ())


def test_another_version_of_sarif_is_refused_by_name():
    error = refusal(sarif() | {"version": "2.2.0"})
    assert "version 2.2.0" in error.message
    assert error.location.line == 2


@pytest.mark.parametrize("result", [{"level": "critical"}, {"kind": "failed"}])
def test_an_unknown_level_or_kind_is_not_guessed(result):
    assert next(iter(result.values())) in refusal(sarif(result)).message


# axe-core


def test_each_axe_rule_takes_its_worst_outcome_across_pages():
    first = page(violations=["a"], incomplete=["b"], passes=["a", "b", "c"], inapplicable=["d"])
    contents = read([first, page(passes=["a", "b"], inapplicable=["c", "d"])])
    outcomes = {"axe::a": "failed", "axe::b": "undecided", "axe::c": "passed", "axe::d": "skipped"}
    assert (contents.tests, contents.scans, contents.tools) == (outcomes, 2, {"axe-core": "4.10.0"})


def test_a_minor_violation_fails_and_names_its_element():
    nodes = [{"target": ["iframe", ["my-card", "img"]]}, {"target": ["#logo"]}]
    violation = {"id": "image-alt", "impact": "minor", "help": "Add text", "nodes": nodes}
    assert read(page() | {"violations": [violation]}).alerts == (
        Alert(
            "image-alt",
            "error",
            "Add text",
            "file:///a.html",
            criteria=("1.1.1",),
            elements=("iframe my-card img", "#logo"),
        ),
    )


def test_a_page_to_which_no_rule_applied_is_no_scan():
    assert read(page(inapplicable=["a"])).scans == 0


def test_violations_alone_are_refused():
    assert '"incomplete"' in refusal({"violations": []}).message


def test_a_crashed_rule_or_an_error_page_is_a_problem():
    assert "crashed" in read(page() | {"incomplete": [{"id": "a", "error": {"name": "Error"}}]}).problems[0]
    assert "did not load" in read(page("chrome-error://chromewebdata/", passes=["a"])).problems[0]


# Measures


def test_measures_keep_their_dataset_and_split():
    item = {"name": "recall", "value": 91, "unit": "%", "dataset": "faq", "split": "test"}
    assert read(measures(item, item | {"split": None, "value": -0.5})).measures == (
        ReportedMeasure("recall", 91.0, "%", "faq", "test"),
        ReportedMeasure("recall", -0.5, "%", "faq"),
    )


@pytest.mark.parametrize("value", ["NaN", "-Infinity", "1e999", "9" * 400, "true", '"0.9"', "null", "[1]"])
def test_a_value_must_be_a_finite_number(value):
    error = refusal(f'{{"measures": [{{"name": "recall",\n"value": {value}}}]}}')
    assert (error.message, error.location.line) == ('The value of "recall" is not a finite number.', 2)


@pytest.mark.parametrize(
    ("report", "words"),
    [
        (measures({"name": "a", "value": 1, "datset": "x"}), 'Did you mean "dataset"?'),
        (measures({"name": "a", "value": 1, "threshold": 0}), "cannot set its own threshold"),
        (measures({"name": "a", "value": 1, "direction": "higher"}), "cannot set its own direction"),
        (measures({"name": "a", "value": 1}, {"name": "a ", "value": 2, "unit": "s"}), "appears twice"),
        (measures({"name": " ", "value": 1}), '"name" is missing'),
        (measures({"name": "\x1b[32ma", "value": 1}), "control character"),
        (measures({"name": "a"}), '"value" is missing'),
        (measures({"name": "a", "value": 1, "split": 3}), '"split" is not text'),
        (measures() | sarif(), 'Unknown key "version"'),
        ({"measures": {"a": 1}}, "not a list"),
        ('{"measures": [{"name": "a", "value": 0, "value": 1}]}', '"value" appears twice'),
    ],
)
def test_a_doubtful_measure_is_refused(report, words):
    error = refusal(report)
    assert words in f"{error.message} {error.hint}"


# Files that real tools wrote


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("jest-broken-suite", (1, 0, 0)),
        ("jest", (1, 1, 1)),
        ("mocha", (1, 1, 0)),
        ("node-test", (1, 1, 1)),
        ("pytest-empty", (0, 0, 0)),
        ("pytest", (2, 3, 2)),
        ("vitest", (1, 2, 1)),
    ],
)
def test_real_junit_reports_give_the_right_counts(reference, name, counts):
    contents = read((reference / f"samples/junit/{name}.xml").read_bytes())
    outcomes = list(contents.tests.values())
    assert tuple(map(outcomes.count, ("passed", "failed", "skipped"))) == counts
    assert not contents.problems


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "failing", "problems"),
    [
        ("bandit", ["B324"], ()),
        ("bandit-unparsed", [], ("Bandit: broken.py: syntax error while parsing AST from file",)),
        ("ruff", ["I001", "F401", "S110", "BLE001"], ()),
        ("semgrep", ["no-print"], ()),
    ],
)
def test_real_sarif_logs_give_the_right_alerts_and_problems(reference, name, failing, problems):
    contents = read((reference / f"samples/sarif/{name}.sarif").read_bytes())
    assert [alert.rule for alert in contents.alerts if alert.fails] == failing
    assert (contents.problems, contents.scans) == (problems, 1)
