"""Tests of requirements that need others, and of the manual's exclusions for a plain website."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.support.acme import Acme
from tests.support.audited_shop import CRITERIA, Shop

EN, US = "en-301-549-3.2.1", "section-508"
WHOLE_PAGES = (f"{EN}/9.6", f"{US}/E205.4")


def views(repo, *ids):
    return repo.run("evidence", *ids, "--format", "json").json["requirements"]


def statuses(repo, *ids):
    return [each["status"] for each in views(repo, *ids)]


@pytest.mark.slow
def test_whole_pages_conform_only_if_each_web_clause_does(repo):
    shop = Shop(repo).config([EN, US]).audit(ids=WHOLE_PAGES)
    assert "passed" not in statuses(repo, *WHOLE_PAGES)
    assert shop.rows()["9.6"][0] == "Not Evaluated"
    shop.audit(ids=[*(f"wcag-2.2/{each}" for each in CRITERIA), f"{EN}/9.4.1.1", f"{US}/E205.4-4.1.1"])
    assert statuses(repo, *WHOLE_PAGES) == ["passed", "passed"]
    shop.attest("1.4.10", "failed", "It scrolls sideways.", "--extent", "partial")  # new in WCAG 2.1
    assert statuses(repo, *WHOLE_PAGES) == ["failed", "passed"]
    rows = shop.scan(2, {"link-name": ("2.4.4", 1)}).rows()
    assert rows["9.6"][0] == rows["E205.4"][0] == "Does Not Support"
    assert "Failed: WCAG 1.4.10 and WCAG 2.4.4." in rows["9.6"][1]


@pytest.mark.slow
def test_a_needed_requirement_counts_unless_it_does_not_apply(repo):
    acme = Acme(repo).requirements(
        "id: a, needs: [acme-1/b, acme-1/c]", "id: b, person: B", "id: c, person: C"
    )
    acme.attest(id="b")
    assert statuses(repo, "acme-1/a") == ["needs-person"]
    claim = "standards: [acme-1]\n"
    repo.config(claim + "requirements: {acme-1/c: {not-applicable: We have no such part.}}")
    acme.attest(id="b")
    assert statuses(repo, "acme-1/a") == ["passed"]
    repo.config(claim + "requirements: {acme-1/a: {not-applicable: We have no such part.}}")
    assert statuses(repo, "acme-1/a") == ["not-applicable"]
    repo.run("attest", "acme-1/c", "--result", "failed", "--by", "Test team", "--note", "It broke.")
    assert statuses(repo, "acme-1/a") == ["failed"]
    for waived, expected in (("c", False), ("bc", True)):
        terms = "owner: Web, reason: It is due., expires: 2999-01-01"
        repo.config(
            claim + "waivers:\n" + "".join(f"- {{requirement: acme-1/{id}, {terms}}}\n" for id in waived)
        )
        assert views(repo, "acme-1/a")[0]["waived"] is expected


@pytest.mark.slow
def test_a_pack_for_one_reader_keeps_and_verifies_what_a_requirement_needs(repo):
    Acme(repo).requirements("id: a, needs: [wcag-2.2/2.1.1]")
    repo.run("attest", "wcag-2.2/2.1.1", "--result", "failed", "--by", "Test team", "--note", "No keys.")
    assert repo.run("report", "--only", "acme-1", "--out", "../pack").status == 0
    assert repo.run("verify", "../pack").status == 0
    assert "Failed: WCAG 2.1.1." in (repo.root.parent / "pack/index.html").read_text()


@pytest.mark.parametrize(
    ("needs", "message"),
    [("acme-1/a", 'has "needs" itself'), ("acme-1/b", "names no other"), ("acme-1/z", "Unknown requirement")],
)
def test_a_bad_need_is_refused_with_its_place(repo, needs, message):
    acme = Acme(repo).requirements("id: a, needs: [acme-1/b]", f"id: b, needs: [{needs}]")
    run = acme.run("check")
    assert run.status == 2 and "registry/acme-1.yaml:6:" in run.out + run.err and message in run.out + run.err


def test_the_manual_counts_the_questions_that_a_plain_website_has_left(repo):
    manual = (Path(__file__).parents[2] / "docs/standards.md").read_text("utf-8")
    repo.config(re.search(r"(?s)plain website.*?```yaml\n(.*?)```", manual)[1])
    rows = csv.DictReader(io.StringIO(repo.run("export", "worksheet").out.lstrip("\ufeff")))
    counts = Counter(row["requirement"].partition("/")[0] for row in rows)
    assert re.search(r"That leaves .*", manual)[0] == (
        f"That leaves {counts.total()} questions in the worksheet: {counts['wcag-2.2']} for WCAG, "
        f"{counts[EN]} more for EN 301 549 and {counts[US]} more for Section 508."
    )


def test_usage_without_vision_fails_with_a_criterion_that_blind_users_need(repo):
    vision, hearing = (f"{EN}/4.2.1", f"{US}/302.1"), (f"{EN}/4.2.4", f"{US}/302.4")
    lacking = [f"{EN}/{each}" for each in (5, 6, 7, 10, 11)] + [f"{US}/4"]
    ruled_out = "".join(f"  {id}: {{not-applicable: The website has none.}}\n" for id in lacking)
    shop = Shop(repo)
    repo.config(f"standards: [{EN}, {US}]\nrequirements:\n{ruled_out}")
    shop.audit(ids=[*vision, *hearing, *(f"wcag-2.2/{each}" for each in CRITERIA)])
    assert statuses(repo, *vision, *hearing) == ["passed"] * 4
    shop.attest("1.1.1", "failed", "The map has no text.")
    assert (statuses(repo, *vision), statuses(repo, *hearing)) == (["failed"] * 2, ["passed"] * 2)
    level, remarks = shop.rows()["302.1"][:2]
    assert level == "Does Not Support" and "Failed: WCAG 1.1.1." in remarks
    answer = ("--result", "failed", "--extent", "partial", "--by", "Test team", "--note", "Only the map.")
    assert repo.run("attest", f"{US}/302.1", *answer).status == 0
    assert shop.rows()["302.1"][0] == "Partially Supports"


def test_usage_without_vision_fails_with_the_same_criterion_in_software(repo):
    Shop(repo).config([EN])
    answer = ("--result", "failed", "--by", "Test team", "--note", "The icons have no names.")
    repo.run("attest", f"{EN}/11.1.1.1.1", *answer)
    assert statuses(repo, f"{EN}/4.2.1") == ["failed"]
