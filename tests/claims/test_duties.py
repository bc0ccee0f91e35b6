"""Roles, risk classes and clauses that nobody can exclude, from the config to each report."""

import csv
import json
from pathlib import Path

import pytest

from tests.support.packs import files, flaws, forge

ACT = "eu-ai-act"
FOR_ALL = {"4", "4a", *(f"5-1-{point}" for point in ("a", "b", "ba", "bb", "c", "d", "e", "f", "g"))}
MODELS = {"52", "53-1-a", "53-1-b", "53-1-c", "53-1-d", "53-3", "54"}
HIGH_RISK_USE = {"27", "86", *(f"26-{number}" for number in (1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12))}


def state(repo, roles=None, classes=None, more=""):
    keys = {"roles": roles, "risk-classes": classes}
    lines = [f"{key}: {{{ACT}: {value}}}" for key, value in keys.items() if value]
    repo.config("\n".join([f"standards: [{ACT}]", *lines, more]))


def statement(repo, *ids):
    run = repo.run("evidence", "--format", "json", *ids)
    assert run.status == 0, run.err
    return run.json


def claimed(repo):
    ids = (each["id"] for each in statement(repo)["requirements"] if each["claimed"])
    return {id.removeprefix(f"{ACT}/").removeprefix("article-") for id in ids}


def attest(repo, id, result="passed"):
    run = repo.run("attest", id, "--result", result, "--by", "Test team", "--note", "Read the records.")
    assert run.status != 2, run.err


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("roles", "classes", "more"),
    [
        ("deployer", "minimal", {"5-1-h"}),
        ("Deployer", "[TRANSPARENCY, high-risk]", {"5-1-h", "50-3", "50-4", *HIGH_RISK_USE}),
        ("provider", "transparency", {"25-2", "50"}),
        ("provider", "annex-iii-exempt", {"25-2", "6-4"}),
        ("provider", "general-purpose", MODELS),
        ("provider", "systemic-risk", MODELS | {f"55-1-{point}" for point in "abcd"}),
        ("[provider, deployer]", "transparency", {"5-1-h", "25-2", "50", "50-3", "50-4"}),
        ("deployer", None, {"5-1-h", "50-3", "50-4", *HIGH_RISK_USE}),
        (None, "transparency", {"5-1-h", "25-2", "50", "50-3", "50-4"}),
    ],
)
def test_only_the_duties_of_the_stated_roles_and_classes_are_claimed(repo, roles, classes, more):
    state(repo, roles, classes)
    assert claimed(repo) == FOR_ALL | more


@pytest.mark.slow
def test_with_nothing_stated_each_duty_counts_and_the_keys_are_named(repo):
    state(repo)
    assert all(each["claimed"] for each in statement(repo)["requirements"])
    shown = words(repo.run("evidence").out)
    assert "role: not stated; risk class: not stated" in shown
    for text in (
        shown,
        words(repo.run("export", "worksheet").err),
        words(repo.run("check", "--release").out),
    ):
        assert "roles: {eu-ai-act: [...]}" in text
        assert "risk-classes: {eu-ai-act: [...]}" in text
    state(repo, "provider")
    shown = words(repo.run("evidence").out)
    assert "roles: {" not in shown
    assert "risk-classes: {" in shown


def test_a_duty_that_the_config_names_is_claimed_for_any_role(repo):
    state(repo, "deployer", "minimal", f"requirements: {{{ACT}/article-15: {{runs: [tests]}}}}")
    assert claimed(repo) == FOR_ALL | {"5-1-h", "15"}


def test_the_duty_of_another_role_is_shown_only_by_its_own_id_and_says_so(repo):
    state(repo, "deployer", "minimal")
    assert all(each["claimed"] for each in statement(repo, ACT)["requirements"])
    (other,) = statement(repo, f"{ACT}/article-15")["requirements"]
    assert not other["claimed"]
    assert "only other roles" in other["why"][0]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (f"roles: {{{ACT}: importer}}", 'Unknown role "importer"'),
        (f"risk-classes: {{{ACT}: [high]}}", 'Did you mean "high-risk"?'),
        (f"roles: {{{ACT}: []}}", "names no role"),
        (f"roles: {{{ACT}: provider, EU-AI-Act: deployer}}", "twice"),
        ("roles: {iso-iec-42001: provider}", "has no role to choose"),
        ("roles: {wcag-2.2: provider}", "but no claim"),
        ("requirements: {iso-iec-42001/9.2.1: {not-applicable: We are too small.}}", "always applies"),
    ],
)
def test_a_wrong_role_class_or_exclusion_is_an_error_with_its_place(repo, config, message):
    repo.config(f"standards: [{ACT}, iso-iec-42001]\n{config}")
    for command in ("evidence", "check"):
        run = repo.run(command)
        assert run.status == 2
        assert message in words(run.out + run.err)
        assert "zag-audit.yaml:2" in run.out + run.err


def test_a_worksheet_can_exclude_a_control_but_no_clause(repo):
    repo.config("standards: [iso-iec-42001]")
    for id, message in (("A.10.3", "must first rule out"), ("4.3", "always applies")):
        repo.write("../answers.csv", f"requirement,result,note\niso-iec-42001/{id},N/A,We have none.\n")
        run = repo.run("attest", "--from", "../answers.csv", "--by", "Test team")
        assert run.status == 2
        assert message in run.err


def test_a_local_standard_can_have_roles_of_its_own(repo):
    entry = "id: acme\ntitle: Acme\nroles: [maker, seller]\nrequirements:\n"
    entry += (
        "- {id: build, statement: Build., roles: [%s]}\n- {id: sell, statement: Sell., roles: [seller]}\n"
    )
    repo.write("standards/registry/acme.yaml", entry % "Maker")
    repo.config("standards: [acme]\nroles: {acme: maker}")
    assert claimed(repo) == {"acme/build"}
    assert "(claimed; role: maker)" in repo.run("evidence").out
    repo.write("standards/registry/acme.yaml", entry % "makr")
    assert 'Unknown role "makr"' in repo.run("evidence").err


@pytest.mark.slow
def test_a_change_of_code_makes_only_an_answer_about_the_product_stale(repo):
    state(repo, "provider", "high-risk", "track: [iso-iec-42001]")
    ids = [f"{ACT}/article-15", f"{ACT}/article-4", "iso-iec-42001/9.3.1"]
    for id in ids:
        attest(repo, id)
    repo.write("model.py", "WEIGHT = 2\n")
    assert [each["status"] for each in statement(repo, *ids)["requirements"]] == ["stale", "passed", "passed"]


def test_each_question_of_the_first_release_is_still_asked_in_the_same_words(repo):
    repo.config(f"standards: [{ACT}, iso-iec-42001]")
    now = {each["id"]: each["sources"] for each in statement(repo)["requirements"]}
    basis = json.loads((Path(__file__).parents[1] / "released/0.1.0/pack/basis.json").read_text())
    then = {each["id"]: each["questions"] for each in basis["demands"] if each["id"].startswith(ACT)}
    assert then
    assert {id: [each["name"] for each in now[id] if each["kind"] == "person"] for id in then} == then


def test_a_narrower_scope_hides_no_failure_from_the_gate(repo):
    state(repo, "provider", "high-risk")
    attest(repo, f"{ACT}/article-17", "failed")
    state(repo, "deployer", "minimal")
    run = repo.run("check")
    assert run.status == 1
    assert "article-17" in run.out


@pytest.mark.slow
def test_the_worksheet_and_oscal_show_the_scope_and_follow_it(repo):
    state(repo, "deployer", "[high-risk, transparency]")
    scope, ids = "role: deployer; risk class: transparency and high-risk", claimed(repo)
    rows = list(csv.DictReader(repo.run("export", "worksheet").out.lstrip("\ufeff").splitlines()))
    assert {row["requirement"].removeprefix(f"{ACT}/article-") for row in rows} == ids
    assert {row["scope"] for row in rows} == {scope}
    (result,) = repo.run("export", "oscal").json["assessment-results"]["results"]
    (selection,) = result["reviewed-controls"]["control-selections"]
    assert len(selection["include-controls"]) == len(ids)
    stated = [(p["name"], p["value"]) for p in selection["props"] if p["name"] in ("role", "risk-class")]
    assert stated == [("role", "deployer"), ("risk-class", "transparency"), ("risk-class", "high-risk")]
    assert "other roles or risk classes" in result["remarks"]
    for form in ("markdown", "html"):
        assert scope in repo.run("evidence", "--format", form).out.lower()


@pytest.mark.slow
def test_narrowing_shows_as_a_change_of_scope(repo):
    state(repo, "[provider, deployer]", "high-risk")
    attest(repo, f"{ACT}/article-17")
    repo.commit()
    assert repo.run("report", "--out", "../old").status == 0
    state(repo, "deployer", "high-risk")
    assert repo.run("report", "--out", "../new").status == 0
    shown = words(repo.run("diff", "../old", "../new").out)
    assert "role: provider and deployer; risk class: high-risk" in shown
    assert "does not claim it in its scope (role: deployer; risk class: high-risk)" in shown
    claims = repo.run("diff", "../old", "../new", "--format", "json").json["claims"]
    assert [each["id"] for each in claims if each["change"] == "worse"] == [f"{ACT}/article-17"]
    assert "article-17, which was passed" in repo.run("evidence", "--since", "HEAD").out


def hide_a_duty(report):
    report = report["statement"]
    own = report["requirements"]
    next(each for each in own if each["id"] == f"{ACT}/article-27")["claimed"] = False
    for counts in (report["counts"], report["standards"][0]["counts"]):
        counts["needs-person"] -= 1


def change_the_role(report):
    report["statement"]["standards"][0]["classification"]["roles"] = ["provider"]


@pytest.mark.slow
@pytest.mark.parametrize(("change", "message"), [(hide_a_duty, "article-27"), (change_the_role, "The role")])
def test_a_pack_fails_if_its_report_departs_from_the_evaluated_scope(repo, change, message):
    state(repo, "deployer", "high-risk")
    repo.run("report", "--out", "pack")
    assert flaws(repo) == []
    forge(repo, "report.json", change)
    assert flaws(repo)
    assert message in words(repo.run("verify", "pack").out)


@pytest.mark.slow
def test_a_pack_for_another_standard_withholds_the_role(repo):
    state(repo, "deployer", "high-risk", "track: [wcag-2.2]")
    repo.run("report", "--out", "pack", "--only", "wcag-2.2")
    assert flaws(repo) == []
    assert not [name for name, data in files(repo.root / "pack").items() if b"deployer" in data]
