"""Tests of `record --report` with the reports of pa11y, pa11y-ci and Lighthouse."""

import json

import pytest

from tests.support.acme import Acme

NO_ALT = "WCAG2AA.Principle1.Guideline1_1.1_1_1.H37"
A, B = "http://localhost:1/a", "http://localhost:1/b"


@pytest.fixture
def site(repo):
    acme = Acme(repo)
    acme.write("zag-audit.yaml", "standards: [wcag-2.2]\n")
    return acme


def issue(code, type="error", selector="#x", **extras):
    runner = "htmlcs" if "." in code else "axe"
    said = {"code": code, "type": type, "typeCode": 1, "message": "Fix it.", "selector": selector}
    return said | {"runner": runner, "runnerExtras": extras}


def many(results, **totals):
    passes = sum(not issues for issues in results.values())
    errors = sum("code" in each for issues in results.values() for each in issues)
    return {"total": len(results), "passes": passes, "errors": errors, "results": results} | totals


def audit(score, mode="binary", *selectors):
    items = [{"node": {"selector": each, "explanation": "Fix any:\n  It has no text"}} for each in selectors]
    return {
        "title": "Links lack a name",
        "score": score,
        "scoreDisplayMode": mode,
        "details": {"items": items},
    }


def lighthouse(audits, **more):
    return {
        "lighthouseVersion": "12.8.2",
        "finalDisplayedUrl": A,
        "audits": {id: each | {"id": id} for id, each in audits.items()} | {"speed-index": {"score": 0}},
        "categories": {"accessibility": {"score": 0.5, "auditRefs": [{"id": id} for id in audits]}},
    } | more


def record(site, report, script=": pa11y http://localhost:1/a", *flags):
    """Record a report, and return its run's entry."""
    site.record(*flags, report=json.dumps(report), script=script)
    return site.entries()[-1]


def failures(site):
    found = site.run("accessibility", "--format", "json").json["failures"]
    return {(each["criterion"].partition("/")[2], each["page"], *each["elements"]) for each in found}


def test_pa11y_fails_a_criterion_by_what_is_sure_and_not_by_its_harm(site):
    report = [
        issue("link-name", "notice", "#a", needsFurtherReview=False),
        issue("color-contrast", needsFurtherReview=True),
        issue("region", needsFurtherReview=False),
        issue(NO_ALT, selector="img"),
        issue("WCAG2AA.Principle1.Guideline1_3.1_3_1_A.G141", "warning"),
        issue("WCAG2AA.Principle2.Guideline2_4.2_4_2.H25.2", "notice"),
    ]
    assert record(site, report)["result"] == "failed"
    assert failures(site) == {("2.4.4", None, "#a"), ("4.1.2", None, "#a"), ("1.1.1", None, "img")}
    assert [each["rule"] for each in site.repo.check().json["findings"]] == ["axe/region"]
    assert record(site, report[1:2], "true", "--variant", "unsure")["result"] == "needs-person"


def test_an_empty_list_is_a_clean_scan_only_of_a_run_that_names_pa11y(site):
    entry = record(site, [], "true")
    assert entry["result"] == "errored" and "--tool pa11y=VERSION" in entry["why"][0]
    assert record(site, [], "true", "--tool", "pa11y=9")["result"] == "passed"
    assert site.status("wcag-2.2/2.4.4") != "passed"


def test_silence_ends_an_issue_only_after_an_edit_and_from_the_same_command(site):
    record(site, [issue(NO_ALT)])
    record(site, [])
    assert site.status("wcag-2.2/1.1.1") == "failed"
    site.write("src/app.py", "print(2)\n")
    record(site, [issue(NO_ALT, selector="#y")], ": pa11y http://localhost:1/b")
    site.write("src/app.py", "print(3)\n")
    record(site, [], ": pa11y http://localhost:1/b")
    assert failures(site) == {("1.1.1", None, "#x")}
    record(site, [], ": pa11y http://localhost:2/a")
    assert failures(site) == set()


def test_pa11y_ci_keeps_each_page_apart(site):
    record(site, many({A: [issue(NO_ALT)], B: [issue(NO_ALT)]}))
    record(site, many({A: [], B: [issue(NO_ALT)]}))
    assert failures(site) == {("1.1.1", A, "#x"), ("1.1.1", B, "#x")}
    site.write("src/app.py", "print(2)\n")
    record(site, many({A: [], B: [issue(NO_ALT)]}))
    assert failures(site) == {("1.1.1", B, "#x")}


def test_a_clean_report_of_pa11y_ends_no_failure_that_another_tool_found(site):
    record(site, lighthouse({"link-name": audit(0, "binary", "a")}))
    site.write("src/app.py", "print(2)\n")
    record(site, many({A: []}))
    assert ("2.4.4", A, "a") in failures(site)


def test_lighthouse_gives_the_rules_of_axe_and_no_score(site):
    audits = {
        "link-name": audit(0, "binary", "nav > a"),
        "image-alt": audit(1),
        "label": audit(None, "notApplicable"),
        "td-has-header": audit(None, "informative", "td"),
        "logical-tab-order": audit(None, "manual"),
    }
    entry = record(site, lighthouse(audits))
    assert entry["tools"]["Lighthouse"] == "12.8.2" and "measures" not in entry["reports"][0]["contents"]
    assert failures(site) == {("2.4.4", A, "nav > a"), ("4.1.2", A, "nav > a")}
    again = site.record(report=json.dumps(lighthouse(audits)))
    assert "4 tests: 1 failed, 1 passed, 1 skipped, 1 undecided." in again.out + again.err
    assert record(site, lighthouse({"link-name": audit(1)}))["result"] == "passed"
    assert failures(site) == set()


PRIVATE = {
    'a[href="/reset?key=private"]': "a[href]",
    'a[href$="private.pdf"]': "a[href] (2)",
    r'p > img[alt="a \"private\" ] b"][src*=private]:nth-child(2)': "p > img[alt][src]:nth-child(2)",
    r"#private\@example\.com > a[title='private]' i]": "[id] > a[title]",
    "#private-20931 b": "[id] b",
    'a[aria-label="cut private': "a[aria-label]",
    r"#step2 > .w-\[3px\][hidden]": r"#step2 > .w-\[3px\][hidden]",
}


def axe(*selectors):
    rules = [{"id": "link-name", "nodes": [{"target": [each]} for each in selectors]}]
    failed, passed = (rules, []) if selectors else ([], rules)
    return {"url": A, "violations": failed, "incomplete": [], "passes": passed}


@pytest.mark.parametrize(
    "report",
    [
        axe(*PRIVATE),
        many({A: [issue("link-name", selector=each) for each in PRIVATE]}),
        lighthouse({"link-name": audit(0, "binary", *PRIVATE)}),
    ],
)
def test_no_value_of_an_attribute_reaches_the_ledger(site, report):
    assert "private" not in json.dumps(record(site, report)["reports"])
    assert {frozenset(each[2:]) for each in failures(site)} == {frozenset(PRIVATE.values())}


def test_a_failure_is_of_a_rule_on_a_page_whatever_its_selectors(site):
    record(site, axe('a[href="/old"]'))
    record(site, axe("#new"))
    assert {each[2:] for each in failures(site)} == {("#new",)}
    record(site, axe())
    assert failures(site) == set()


@pytest.mark.parametrize(
    ("report", "words"),
    [
        (many({A: [], B: [{"message": "net::ERR_FAILED"}]}), f"could not test {B}: net::ERR_FAILED"),
        (many({A: []}, total=2), "counts more than it lists"),
        (many({A: [issue("a", "fatal")]}), '"error", "notice" or "warning"'),
        ([issue("a") | {"runner": "other"}], '"axe" or "htmlcs"'),
        (lighthouse({"label": audit(1)}, runtimeError={"code": "NO_FCP"}), "could not test the page: NO_FCP"),
        (lighthouse({"label": audit(None, "error"), "list": audit(1)}), "the audit label has no result"),
        (lighthouse({"label": audit(1)}, runWarnings=["Results may be incomplete."]), "may be incomplete"),
        (lighthouse({}) | {"categories": {}}, '"accessibility"'),
        (lighthouse({"label": audit(1)}) | {"audits": {}}, "lacks the audit label"),
    ],
)
def test_a_report_that_is_not_whole_is_an_error(site, report, words):
    entry = record(site, report)
    assert entry["result"] == "errored" and words in entry["why"][0]
