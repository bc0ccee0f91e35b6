"""Attestations outlive unrelated changes, and no scope, attachment or renewal hides a failure."""

import csv
import json
import shutil
from datetime import date, timedelta

import pytest
import yaml

import zag_audit
from tests.support.acme import Acme

SIGNED = ("--by", "Test team", "--note", "Still holds.")
POLICY = "id: policy, about: organisation, person: 'Is there a policy?'"
REVIEW = "id: review, person: 'Does it work?'"


@pytest.fixture
def acme(repo):
    return Acme(repo)


@pytest.fixture
def org(acme):
    acme.requirements(POLICY, REVIEW).write("policy.txt", "Be fair.\n").commit()
    return acme


def in_days(days):
    return str(date.today() + timedelta(days))


def renew(acme, *words):
    return acme.run("attest", "--renew", *words, *SIGNED)


@pytest.mark.slow
def test_a_pass_about_the_organisation_outlives_the_code_for_a_year(org):
    assert "for the organisation" in org.attest(id="policy").out
    org.attest()
    org.write("src/app.py", "print(2)\n")
    assert (org.status("policy"), org.status("review")) == ("passed", "stale")
    assert [org.status("policy", "--as-of", in_days(days)) for days in (363, 367)] == ["passed", "stale"]


@pytest.mark.slow
def test_a_changed_attachment_does_not_bring_back_the_answers_that_it_replaced(org):
    org.attest(id="policy")
    org.attest(id="policy", result="failed")
    org.attest("--attach", "policy.txt", id="policy")
    assert org.status("policy") == "passed"
    org.write("policy.txt", "Be quick.\n")
    claim = org.requirement("policy")
    assert claim["status"] == "stale"
    assert "Changed: policy.txt." in claim["why"]
    assert claim["renew"][0].endswith("--attach policy.txt")
    assert "policy.txt" in renew(org).out
    assert org.status("policy") == "passed"
    (org.repo.root / "policy.txt").unlink()
    assert org.status("policy") == "stale"
    assert "gone from the repository" in renew(org).out


@pytest.mark.slow
def test_a_failure_about_the_organisation_lasts_until_a_pass(org):
    org.attest(id="policy")
    org.attest("--attach", "policy.txt", id="policy", result="failed")
    org.write("src/app.py", "print(2)\n")
    assert org.status("policy") == "failed"
    org.write("policy.txt", "Be kind.\n")
    assert (renew(org).status, org.status("policy")) == (1, "stale")
    org.attest("--attach", "policy.txt", id="policy")
    assert org.status("policy") == "passed"
    org.write("policy.txt", "Be fair.\n")  # the text that failed
    assert (renew(org).status, org.status("policy")) == (1, "failed")


@pytest.mark.slow
def test_an_answer_on_all_files_and_one_about_the_organisation_replace_each_other(org):
    org.attest("--inputs", "**", id="policy", result="failed")
    org.attest(id="policy")
    assert org.status("policy") == "passed"
    org.attest(id="policy", result="failed")
    assert "stays open" in org.attest("--inputs", "docs", id="policy").out
    assert org.status("policy") == "failed"
    org.attest("--inputs", "**", id="policy")
    assert org.status("policy") == "passed"


@pytest.mark.slow
@pytest.mark.parametrize("inputs", ["**", "src"])
def test_an_earlier_pass_about_the_organisation_does_not_end_a_failure_that_goes_stale(org, inputs):
    org.attest(id="policy")
    org.attest("--inputs", inputs, id="policy", result="failed")
    org.write("src/app.py", "print(2)\n")
    assert org.status("policy") == "stale"


def test_only_a_requirement_about_the_organisation_can_rest_on_no_files(org):
    assert "matches no file" in org.attest("--inputs", "!**").err


@pytest.mark.slow
def test_a_requirements_scope_comes_before_its_standards_also_in_a_worksheet(org):
    org.config('scopes: {acme-1: ["src"], ACME-1/policy: [policy.txt]}').commit()
    sheet = org.repo.root.parent / "answers.csv"
    org.run("export", "worksheet", "--output", str(sheet))
    sheet.write_text(sheet.read_text("utf-8").replace("?,,,,", "?,passed,Test team,Tried.,"), "utf-8")
    org.write("docs/guide.md", "We like it.\n")
    org.run("attest", "--from", str(sheet))
    claims = [org.requirement(id) for id in ("policy", "review")]
    assert [(each["status"], each["evidence"][0]["inputs"]) for each in claims] == [
        ("passed", ["policy.txt"]),
        ("passed", ["src/**"]),
    ]


def answered_sheet(org, attach="policy.txt"):
    """Export a worksheet beside the repository, and pass its question on the policy."""
    sheet = org.repo.root.parent / "answers.csv"
    org.run("export", "worksheet", "--output", str(sheet))
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    row = next(row for row in rows if row["requirement"] == "acme-1/policy")
    row |= {"result": "Supports", "by": "Test team", "note": "Read it."}
    row["attach"] = attach and f"{org.repo.root.name}/{attach}"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    return str(sheet)


@pytest.mark.slow
def test_a_row_about_the_organisation_binds_as_a_single_attestation_does(org):
    sheet = answered_sheet(org)
    org.write("src/app.py", "print(2)\n").run("attest", "--from", sheet)
    (entry,) = org.requirement("policy")["evidence"]
    assert (entry["state"], entry["inputs"], entry["expires"]) == ("current", ["!**"], in_days(365))
    org.write("policy.txt", "Be quick.\n")
    assert "Nothing was recorded" in org.run("attest", "--from", sheet).out
    assert org.status("policy") == "stale"


def test_a_row_does_not_pass_a_document_that_changed_after_the_export(org):
    sheet = answered_sheet(org)
    run = org.write("policy.txt", "Be quick.\n").run("attest", "--from", sheet)
    assert run.status == 2 and "policy.txt changed after the export" in " ".join(run.err.split())
    assert org.status("policy") == "needs-person"


@pytest.mark.slow
def test_a_row_can_attach_a_file_that_is_newer_than_the_export(org):
    sheet = answered_sheet(org, "minutes.txt")
    org.write("minutes.txt", "We agreed.\n").run("attest", "--from", sheet)
    assert org.status("policy") == "passed"
    org.write("minutes.txt", "We did not.\n")
    assert org.status("policy") == "stale"


def test_a_sheet_with_no_digest_does_not_renew_a_pass_on_a_changed_document(org):
    sheet = org.repo.root.parent / "own.csv"
    sheet.write_text("requirement,result,by,note\nacme-1/policy,Pass,Test team,Read it.\n", "utf-8")
    org.run("attest", "--from", str(sheet), "--attach", "policy.txt")
    assert org.status("policy") == "passed"
    org.write("policy.txt", "Be quick.\n").run("attest", "--from", str(sheet), "--attach", "policy.txt")
    assert org.status("policy") == "stale"


@pytest.mark.slow
def test_a_new_answer_names_the_document_that_it_no_longer_rests_on(org):
    org.attest("--attach", "policy.txt", id="policy")
    org.write("policy.txt", "Be quick.\n")
    sheet = answered_sheet(org, attach="")
    assert "no longer attaches policy.txt" in org.run("attest", "--from", sheet).out
    assert org.status("policy") == "passed"


@pytest.mark.slow
def test_the_python_api_shows_renewals_attachments_and_extents(org):
    org.attest("--attach", "policy.txt", id="policy")
    renew(org.write("policy.txt", "Be quick.\n"))
    org.attest("--extent", "partial", result="failed")
    rows = {row.name: row for row in zag_audit.open(org.repo.root).evidence}
    policy, review = rows["acme-1/policy"], rows["acme-1/review"]
    assert (policy.by, str(policy.expires), policy.attachments) == (
        "Test team",
        in_days(365),
        ("policy.txt",),
    )
    assert (policy.last_tested, review.last_tested) == (policy.at.date(), None)
    assert (policy.extent, review.extent) == (None, "partial")


def test_a_new_scope_does_not_narrow_the_pass_that_ends_a_failure(org):
    org.attest(result="failed")
    org.config("scopes: {acme-1: [src]}")
    org.attest()
    assert org.status("review") == "passed"
    org.attest()
    assert [entry["inputs"].get("globs") for entry in org.entries()] == [None, None, ["src/**"]]


@pytest.mark.parametrize(
    ("scopes", "message"),
    [
        ("{acme-2: [src]}", "acme-1"),
        ("{acme-1/reviw: [src]}", "acme-1/review"),
        ("{acme-1: []}", "empty"),
        ("{acme-1: [scr/**]}", "matches no file"),
    ],
)
def test_a_bad_scope_is_refused_with_its_place(org, scopes, message):
    run = org.config(f"scopes: {scopes}").attest()
    assert run.status == 2
    assert message in run.err
    assert "zag-audit.yaml:2" in run.err


def test_init_proposes_the_folders_that_shape_the_pages(repo):
    for path in ("web/index.html", "lib/menu.js", "tests/page.html", "server/app.py", "README.md"):
        repo.write(path, "Hello.\n")
    repo.write("package.json", "{}").run("init")
    config = yaml.safe_load((repo.root / "zag-audit.yaml").read_text())
    assert config["scopes"] == {"wcag-2.2": ["lib/**", "package.json", "web/**"]}


def test_init_proposes_the_settings_and_theme_of_a_site_generator(repo):
    for path in ("site/a.html", ".eleventy.js", ".vitepress/theme/a.css", "_config.yml", "hugo.toml"):
        repo.write(path, "\n")
    repo.write(".github/a.js", "\n").write("codecov.yml", "\n").run("init")
    scope = yaml.safe_load((repo.root / "zag-audit.yaml").read_text())["scopes"]["wcag-2.2"]
    assert scope == ["*.js", ".vitepress/**", "_config.yml", "hugo.toml", "site/**"]


@pytest.mark.slow
def test_a_renewal_shows_the_changes_first_and_keeps_the_full_test(org):
    report = org.repo.root.parent / "audit.txt"
    report.write_text("All well.\n")
    org.attest("--attach", str(report), "--expires", "2090-01-01")
    report.unlink()
    for number in (2, 3):
        org.write("src/app.py", f"print({number})\n")
        preview = org.run("attest", "--renew", "acme-1")
        assert (preview.status, org.status("review")) == (2, "stale")
        assert "Changed: src/app.py" in preview.out
        assert renew(org, "acme-1/review").status == 0
    (entry,) = org.requirement("review")["evidence"]
    assert (entry["state"], entry["by"], entry["expires"]) == ("current", "Test team", "2090-01-01")
    assert (entry["renewal"]["by"], entry["renewal"]["note"]) == ("Docs lead", "Tried.")
    assert [each["name"] for each in entry["attachments"]] == ["audit.txt"]
    assert f"The last full test was on {entry['renewal']['tested']}" in " ".join(
        org.run("evidence").out.split()
    )
    assert org.status("policy") == "needs-person"
    assert "No attestation is stale" in renew(org).out


@pytest.mark.slow
def test_a_renewal_ends_no_failure_and_answers_no_new_question(acme):
    rows = [f"id: {id}, person: 'Does it work?'" for id in ("narrow", "asked", "moved", "plain")]
    acme.requirements(*rows).commit()
    for id in ("narrow", "asked", "plain"):
        acme.attest(id=id)
    acme.attest("--inputs", "docs", id="moved")
    acme.attest("--inputs", "src", id="narrow", result="failed")
    acme.config("requirements: {acme-1/asked: {person: 'Is it fast?'}}").write("src/app.py", "print(2)\n")
    acme.git("mv", "docs", "manual")
    told = renew(acme, "--format", "json").json
    assert [each["name"] for each in told["attestations"]] == ["acme-1/plain"]
    assert [each["label"] for each in told["not_renewed"]] == [
        "acme-1/narrow",
        "acme-1/asked",
        "acme-1/moved",
    ]
    assert [each["status"] for each in acme.statement()["requirements"]] == [
        "stale",
        "stale",
        "stale",
        "passed",
    ]


@pytest.mark.slow
def test_a_partial_failure_partially_supports_until_anything_else_fails(acme):
    acme.write("zag-audit.yaml", "standards: [wcag-2.2]\n").commit()
    attest = ("attest", "wcag-2.2/1.1.1", *SIGNED, "--extent", "partial", "--result")

    def level():
        chapters = yaml.safe_load(acme.run("export", "openacr").out)["chapters"]
        return chapters["success_criteria_level_a"]["criteria"][0]["components"][0]["adherence"]["level"]

    assert "Only a failure can be partial" in acme.run(*attest, "passed").err
    acme.run(*attest, "failed", "--inputs", "src")
    assert (acme.status("wcag-2.2/1.1.1"), level()) == ("failed", "partially-supports")
    acme.write("docs/guide.md", "We use it. ![](a.png)\n").run("check", "--record")
    assert level() == "does-not-support"


@pytest.mark.slow
def test_a_full_audit_is_no_draft_until_a_rule_has_subjects(acme):
    acme.write("zag-audit.yaml", "standards: [wcag-2.2]\nscopes: {wcag-2.2: [src]}\n").commit()
    ids = [each["id"] for each in acme.statement()["requirements"] if each["claimed"]]
    sheet, pack = (acme.repo.root.parent / name for name in ("answers.csv", "pack"))
    sheet.write_text("requirement,result,note\n" + "".join(f"{id},pass,Tried.\n" for id in ids))
    acme.run("attest", "--from", str(sheet), "--by", "Test team")
    assert acme.status("wcag-2.2/1.4.3") == "not-tested"  # no rule has run yet
    acme.run("check", "--record")
    assert (len(ids), acme.obstacles("--release")) == (55, {})
    assert "DRAFT" not in acme.run("export", "openacr").out
    acme.run("report", "--out", str(pack))
    assert acme.run("verify", str(pack)).status == 0
    assert json.loads((pack / "report.json").read_text("utf-8"))["accessibility"]["counts"] == {"passed": 55}

    acme.write("theme.css", ":root { --text: #999; --background: #fff; }\n")
    acme.write("zag-audit.yaml", "standards: [wcag-2.2]\nthemes: [{path: theme.css}]\n")
    assert acme.status("wcag-2.2/1.4.3") == "stale"
    acme.run("check", "--record")
    assert acme.status("wcag-2.2/1.4.3") == "failed"


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("rule", "config"),
    [
        ("prose/complex-word", "rules: {prose/complex-word: 'off'}"),
        ("prose/one-instruction", ""),
        ("agent/broken-log", ""),
    ],
)
def test_an_attestation_does_not_stand_for_a_rule_that_was_kept_from_its_subjects(acme, rule, config):
    acme.requirements(f"{REVIEW}, checks: [{rule}]").config(config).commit()
    acme.run("check", "--record")
    acme.attest()
    assert acme.status("review") == "not-tested"
    assert acme.obstacles("--release") == {"acme-1/review": "not-tested"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (25 * 2**20 + 1, "at most 25 MiB"),
        (b"Log\nkey: ghp_" + b"a1B2c3" * 6, "log.txt:2"),
        (("key: ghp_" + "a1B2c3" * 6).encode("utf-16"), "holds a secret"),
    ],
    ids=["absent", "empty", "large", "secret", "utf-16"],
)
def test_a_file_that_is_unfit_to_attach_is_refused(org, data, message):
    file = org.repo.root.parent / "log.txt"
    if data is not None:
        file.write_bytes(bytes(data))
    run = org.attest("--attach", str(file))
    assert (run.status, org.recordings()) == (2, [])
    assert message in run.err


@pytest.mark.slow
def test_a_pack_verifies_with_a_current_and_a_changed_attachment(org):
    org.attest("--attach", "policy.txt", id="policy")
    org.attest("--attach", "docs/guide.md", "--inputs", "src")
    org.write("docs/guide.md", "We like it.\n")
    pack = str(org.repo.root.parent / "pack")
    org.run("report", "--out", pack)
    assert org.run("verify", pack, "--format", "json").json["counts"] == {"stale": 1, "passed": 1}


@pytest.mark.slow
def test_a_renewal_does_not_end_a_failure_from_another_branch(org):
    org.attest()
    org.commit().git("checkout", "-qb", "audit")
    org.attest(result="failed")
    org.commit().git("checkout", "-q", "-")
    assert renew(org.write("src/app.py", "print(2)\n")).status == 0
    org.commit().git("merge", "-q", "--no-edit", "audit")
    assert org.status("review") == "stale"
    org.attest()
    assert org.status("review") == "passed"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_a_renewal_without_the_demanded_signature_records_nothing(org):
    org.repo.sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "../key")
    key = (org.repo.root.parent / "key.pub").read_text().strip()
    org.config(
        f"signers: [{{name: Test team, key: '{key}'}}]\nrequirements: {{acme-1/review: {{signed: true}}}}"
    )
    org.attest("--sign", "../key")
    assert renew(org.write("src/app.py", "print(2)\n")).status == 1
    assert renew(org, "--sign", "../key").status == 0
    assert org.status("review") == "passed"
