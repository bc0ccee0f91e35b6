"""`export eu-statement`: its mandatory parts, its marks for missing facts and its compliance status."""

import re

import pytest

from tests.support.audited_shop import CRITERIA, STATEMENT, Shop


@pytest.fixture
def shop(repo):
    return Shop(repo).config(accessibility={"statement": STATEMENT})


def status(shop):
    return re.findall(r"is (\w+) compliant", shop.text("eu-statement"))


def test_with_no_facts_each_mandatory_part_is_there_and_marked(repo):
    run = repo.config("standards: [wcag-2.2]").run("export", "eu-statement")
    assert re.findall("(?m)^##+ (.*)", run.out) == [
        "Compliance status",
        "Non-accessible content",
        "(a) Non-compliance with the legislation",
        "(b) Disproportionate burden",
        "(c) Content outside the scope of the legislation",
        "Preparation of this accessibility statement",
        "Feedback and contact information",
        "Enforcement procedure",
    ]
    assert (
        run.out.startswith("# DRAFT") and "55 requirements are not evaluated. 9 facts are missing" in run.out
    )
    assert (
        run.out.count("[Missing: ") == 10 and "compliant" not in run.out and "zag-audit.yaml" not in run.out
    )
    assert "accessibility.statement.authority in zag-audit.yaml" in run.err


@pytest.mark.slow
def test_fully_compliant_needs_every_requirement_met_and_no_exception(shop):
    shop.audit(ids=[f"wcag-2.2/{number}" for number in CRITERIA[1:]])
    assert status(shop) == []
    text = shop.attest("1.1.1").text("eu-statement")
    assert status(shop) == ["fully"] and "DRAFT" not in text and "Missing" not in text
    assert "a self-assessment by Example City Council." in text and "Test team" not in text
    for key in ("burden", "excluded"):
        shop.config(accessibility={"statement": STATEMENT | {key: ["Old maps."]}})
        assert status(shop) == ["partially"] and "- Old maps." in shop.text("eu-statement")
    shop.config(accessibility={"known-problems": ["The map needs a mouse."]})
    assert status(shop) == ["partially"]
    assert status(shop.config(["wcag-2.2", "en-301-549-3.2.1"])) == []
    shop.config().repo.write("web/index.html", "<p>Shut.</p>")
    assert status(shop) == []


@pytest.mark.slow
@pytest.mark.parametrize(("failures", "word"), [(27, "partially"), (28, "not")])
def test_partially_compliant_needs_most_requirements_met(shop, failures, word):
    text = shop.audit("It is so.", failed=CRITERIA[:failures]).text("eu-statement")
    assert status(shop) == [word] and "- Non-text Content (WCAG 1.1.1). It is so." in text


@pytest.mark.slow
def test_a_failure_among_open_questions_gives_no_status(shop):
    text = shop.attest("2.1.1", "failed", "The menu needs a mouse.").text("eu-statement")
    assert status(shop) == [] and "The menu needs a mouse." in text and "may be problems" in text


def test_an_app_needs_its_version_and_its_day(shop):
    shop.config(accessibility={"statement": STATEMENT | {"kind": "app", "assessor": "Example Audits"}})
    text = shop.text("eu-statement")
    assert "its mobile application accessible" in text and "a third party: Example Audits." in text
    assert "It covers version 1.10, released on [Missing: " in text
