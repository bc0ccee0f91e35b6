"""Tests of clauses that take in another standard's requirement, and of chapters that a team rules out."""

import csv
import io
import json

import pytest

from tests.support.acme import Acme

EN, US, WCAG = "en-301-549-3.2.1", "section-508", "wcag-2.2"
KEYBOARD = (f"{WCAG}/2.1.1", f"{EN}/9.2.1.1", f"{US}/E205.4-2.1.1")
WAIVER = "owner: Design team, reason: It is due., expires: 2999-01-01"


@pytest.fixture
def shop(repo):
    return claim(repo.write("web/index.html", "<p>Open.</p>\n").write("app/main.c", "int x;\n"), EN)


def claim(repo, *standards, more=""):
    return repo.write("zag-audit.yaml", f"standards: [{', '.join(standards)}]\n{more}\n").commit()


def attest(repo, id, result="passed", *flags):
    run = repo.run("attest", id, "--result", result, "--by", "Test team", "--note", "Tried it.", *flags)
    assert "Recorded" in run.out, run.err
    return run


def views(repo, *ids):
    run = repo.run("evidence", *ids, "--format", "json")
    assert run.status == 0, run.err
    return {each["id"]: each for each in run.json["requirements"]}


def statuses(repo, *ids):
    return [each["status"] for each in views(repo, *ids).values()]


def obstacles(repo, *flags):
    return {each["id"] for each in repo.check(*flags).json["obstacles"]}


def worksheet(repo):
    text = repo.run("export", "worksheet").out.removeprefix("\ufeff")
    return {row["requirement"]: row for row in csv.DictReader(io.StringIO(text))}


def test_the_web_clauses_are_the_criteria_of_their_edition_of_wcag(repo):
    def taken(id):
        listed = repo.run("standards", id, "--format", "json").json["requirements"]
        return {each["id"].partition("/")[2]: each["same_as"] for each in listed}

    en, us = taken(f"{EN}/9"), taken(f"{US}/web")
    assert [id for id, target in en.items() if target != f"{WCAG}/{id[2:]}"] == ["9.4.1.1", "9.6"]
    assert [id for id, target in us.items() if target != f"{WCAG}/{id[7:]}"] == ["E205.4-4.1.1", "E205.4"]
    assert (len(en) - 1, len(us) - 1) == (50, 38)
    assert not {"9.2.5.8", "10.2.4.1", "11.2.4.2", "11.3.1.2"} & taken(EN).keys()
    text = repo.run("standards", KEYBOARD[1]).out
    assert f"Chapter {EN}/9: Web" in text and f"{KEYBOARD[0]}, whose evidence and status it takes" in text


@pytest.mark.slow_but_first
@pytest.mark.parametrize("id", KEYBOARD)
def test_one_answer_under_any_of_the_ids_serves_all_and_no_document_or_software(shop, id):
    run = attest(shop, id)
    assert (f"takes the status of {KEYBOARD[0]}" in run.out) == (id != KEYBOARD[0])
    assert statuses(shop, *KEYBOARD) == ["passed"] * 3
    assert statuses(shop, f"{EN}/10.2.1.1", f"{EN}/11.2.1.1.1", f"{US}/E207.2") == ["needs-person"] * 3
    view = views(shop)[KEYBOARD[1]]
    assert (view["same_as"], view["chapter"]) == (KEYBOARD[0], {"id": "9", "title": "Web"})
    assert view["why"] == [f"It takes the status of {KEYBOARD[0]}."]


@pytest.mark.slow
def test_a_pass_under_a_clause_ends_the_criterions_failure_and_can_be_renewed(shop):
    attest(shop, KEYBOARD[0], "failed")
    assert obstacles(shop) == {KEYBOARD[0]}
    attest(shop, KEYBOARD[1])
    assert obstacles(shop) == set() and KEYBOARD[1] not in obstacles(shop, "--release")
    claim(shop, WCAG, EN, US)
    assert statuses(shop, *KEYBOARD) == ["stale"] * 3
    for names in ((), (f"{EN}/9",)):
        shop.write("web/index.html", f"<p>{names}</p>\n")
        run = shop.run(
            "attest", "--renew", *names, "--by", "Test team", "--note", "Same.", "--format", "json"
        )
        assert [each["name"] for each in run.json["attestations"]] == [KEYBOARD[0]]
        assert statuses(shop, *KEYBOARD) == ["passed"] * 3


@pytest.mark.slow
def test_a_failure_closes_the_gate_only_if_a_clause_that_takes_it_in_is_claimed(shop):
    attest(shop, KEYBOARD[0], "failed", "--inputs", "web/**")
    assert obstacles(claim(shop, EN, more=f"track: [{WCAG}]")) == {KEYBOARD[0]}
    assert obstacles(claim(shop, more=f"track: [{EN}]")) == set()


@pytest.mark.slow
def test_a_scan_fails_the_web_clause_alone(shop):
    violation = {
        "id": "link-name",
        "tags": ["wcag2a", "wcag244"],
        "help": "Name it",
        "nodes": [{"target": ["a"]}],
    }
    report = {
        "testEngine": {"name": "axe-core"},
        "url": "web/index.html",
        "violations": [violation],
        "passes": [],
        "incomplete": [],
    }
    script = 'printf %s "$REPORT" > r.json'
    shop.run(
        "record", "axe", "--report", "r.json", "--", "sh", "-c", script, env={"REPORT": json.dumps(report)}
    )
    assert statuses(shop, f"{EN}/9.2.4.4", f"{US}/E205.4-2.4.4") == ["failed", "failed"]
    assert statuses(shop, f"{EN}/10.2.4.4") == ["needs-person"]


@pytest.mark.slow
@pytest.mark.parametrize("id", KEYBOARD[:2])
def test_sources_and_signatures_under_either_id_bind_both(shop, id):
    attest(claim(shop, EN, more=f"requirements: {{{id}: {{runs: [keys]}}}}"), KEYBOARD[1])
    assert statuses(shop, *KEYBOARD) == ["not-tested"] * 3
    shop.sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "../key")
    signers = f"signers: [{{name: Lead, key: '{shop.read('../key.pub').strip()}'}}]"
    attest(claim(shop, EN, more=f"{signers}\nrequirements: {{{id}: {{signed: true}}}}"), KEYBOARD[1])
    assert statuses(shop, *KEYBOARD) == ["needs-person"] * 3
    attest(shop, KEYBOARD[1], "passed", "--sign", "../key")
    assert statuses(shop, *KEYBOARD) == ["passed"] * 3


@pytest.mark.slow
def test_a_clause_takes_the_criterions_scope_and_a_chapter_can_have_its_own(shop):
    claim(shop, EN, more=f"scopes: {{{WCAG}: [web/**], {EN}/11: [app/**]}}")
    ids = KEYBOARD[1], f"{EN}/11.2.1.1.1"
    for id in ids:
        attest(shop, id)
    assert statuses(shop.write("app/main.c", "int y;\n"), *ids) == ["passed", "stale"]


@pytest.mark.slow
def test_not_applicable_and_waivers_pass_down_to_a_clause_but_never_up(shop):
    for id, expected in ((KEYBOARD[0], [True] * 3), (KEYBOARD[1], [False, True, False])):
        claim(shop, WCAG, EN, US, more=f"requirements: {{{id}: {{not-applicable: It has no controls.}}}}")
        assert [each == "not-applicable" for each in statuses(shop, *KEYBOARD)] == expected
        claim(shop, WCAG, EN, US, more=f"waivers: [{{requirement: {id}, {WAIVER}}}]")
        blocked = obstacles(shop, "--release")
        assert [each not in blocked for each in KEYBOARD] == expected


@pytest.mark.slow
def test_a_waiver_of_the_whole_standard_still_opens_the_release(shop):
    claim(shop, EN, more=f"waivers: [{{requirement: {EN}, {WAIVER}}}]")
    assert shop.check("--release").status == 0
    assert "passed" not in statuses(shop)


@pytest.mark.slow
def test_a_chapter_is_ruled_out_with_one_reason_that_hides_no_failure(shop):
    reasons = {"8.4.1": "It has no keypad.", "8": "It has no hardware.", "11.5": "It runs in a browser."}
    lines = "".join(f"\n  {EN}/{id}: {{not-applicable: {why}}}" for id, why in reasons.items())
    found = views(claim(shop, EN, more=f"requirements:{lines}"))
    hardware = {id: each for id, each in found.items() if each["chapter"]["id"] == "8"}
    assert {each["status"] for each in hardware.values()} == {"not-applicable"}
    assert views(shop, f"{EN}/8").keys() == hardware.keys()
    shown = [found[f"{EN}/{id}"]["not_applicable"] for id in ("8.4.1", "8.5", "11.5.2.5", "11.7")]
    assert shown == [*reasons.values(), None]
    assert not hardware.keys() & (obstacles(shop, "--release") | worksheet(shop).keys())
    for form in ("text", "markdown", "html"):
        assert reasons["8"] in shop.run("evidence", f"{EN}/8.5", "--format", form).out
    assert "is a chapter or a section" in shop.run("attest", f"{EN}/8", "--result", "passed").err
    attest(shop, f"{EN}/8.5", "failed")
    assert statuses(shop, f"{EN}/8.5") == ["failed"] and f"{EN}/8.5" in obstacles(shop)


@pytest.mark.parametrize(
    "setting, message",
    [
        (f"{EN}/8: {{not-applicable: TODO}}", '"not-applicable" needs a reason.'),
        (f"{EN}/14: {{not-applicable: It has none.}}", f'Unknown requirement "{EN}/14".'),
        (f"{EN}/: {{not-applicable: It has none.}}", "Unknown requirement"),
        (f"{EN}: {{not-applicable: It has none.}}", "Unknown requirement"),
        (f"{WCAG}/1: {{not-applicable: It has none.}}", "Unknown requirement"),
    ],
)
def test_a_bad_chapter_is_refused_with_its_place(shop, setting, message):
    run = claim(shop, EN, more=f"requirements:\n  {setting}").run("evidence")
    assert run.status == 2 and "zag-audit.yaml:3:" in run.err and message in run.err


@pytest.mark.slow_but_first
@pytest.mark.parametrize("standards", [(EN, US, WCAG), (EN, US), (US,)])
def test_the_worksheet_asks_a_shared_question_once(shop, standards):
    rows = worksheet(claim(shop, *standards))
    (id,) = rows.keys() & KEYBOARD
    assert id == next(each for each in KEYBOARD if each.partition("/")[0] in standards)
    out = io.StringIO()
    table = csv.DictWriter(out, rows[id])
    table.writeheader()
    table.writerow(rows[id] | {"result": "Supports", "by": "Test team", "note": "Tried it."})
    assert shop.write("../a.csv", out.getvalue()).run("attest", "--from", "../a.csv").status == 0
    assert statuses(shop, *KEYBOARD) == ["passed"] * 3 and not worksheet(shop).keys() & KEYBOARD


@pytest.mark.slow
def test_a_worksheets_row_stands_for_each_clause_that_shares_its_question(shop):
    def answer(*rows):
        text = "requirement,result,by,note\n" + "".join(f"{row},Test team,No controls.\n" for row in rows)
        return shop.write("../a.csv", text).run("attest", "--from", "../a.csv").err

    claim(shop, EN, US)
    lines = answer(f"{KEYBOARD[1]},N/A")
    assert [id in lines for id in KEYBOARD] == [False, True, True]
    assert "already has an attestation, in line 2" in answer(f"{KEYBOARD[1]},Pass", f"{KEYBOARD[2]},Fail")
    assert "so it does apply" in answer(f"{KEYBOARD[0]},N/A", f"{KEYBOARD[1]},Pass")


@pytest.mark.slow
def test_a_pack_for_one_reader_holds_the_criterions_evidence_and_no_other(shop):
    claim(shop, WCAG, EN, more=f"waivers: [{{requirement: {WCAG}/2.1.2, {WAIVER}}}]")
    attest(shop, KEYBOARD[0])
    shop.run("attest", f"{WCAG}/2.5.8", "--result", "failed", "--by", "Test team", "--note", "Tiny buttons.")
    for name, result in (("old", "passed"), ("new", "failed")):
        attest(shop, KEYBOARD[1], result)
        made = shop.run("report", "--only", EN, "--out", f"../{name}")
        assert made.status == 0 and shop.run("verify", f"../{name}").status == 0, made.err
    everything = b"".join(p.read_bytes() for p in (shop.root / "../new").rglob("*") if p.is_file())
    assert b"Tried it." in everything and b"It is due." in everything and b"Tiny buttons." not in everything
    run = shop.run("diff", "../old", "../new")
    assert run.status == 1 and KEYBOARD[1] in run.out
    for form in ("csv", "oscal", "cyclonedx"):
        assert KEYBOARD[1] in shop.run("export", form).out


def test_a_teams_own_clause_follows_a_chain(repo):
    acme = Acme(repo).requirements("id: a, same-as: acme-1/b", f"id: b, same-as: {KEYBOARD[1]}")
    acme.attest(id="a")
    assert statuses(repo, "acme-1", KEYBOARD[0]) == ["passed"] * 3


@pytest.mark.parametrize(
    "row, message",
    [
        ("same-as: acme-1/a", "goes round in a loop: acme-1/a, acme-1/b, acme-1/a."),
        ("same-as: wcag-2.2/9.9.9", 'Unknown requirement "wcag-2.2/9.9.9".'),
        ("same-as: wcag-9/1.1.1", 'Unknown requirement "wcag-9/1.1.1".'),
        ("adapts: wcag-2.2/9.9.9", 'Unknown requirement "wcag-2.2/9.9.9".'),
        ("same-as: wcag-2.2/2.1.1, runs: [tests]", 'can have no "runs" of its own'),
        ("chapter: '3'", 'Unknown chapter "3".'),
    ],
)
def test_a_bad_reference_is_refused_with_its_place(repo, row, message):
    acme = Acme(repo).requirements("id: a, same-as: acme-1/b", f"id: b, {row}")
    for command in ("evidence", "check"):
        run = acme.run(command)
        said = " ".join((run.out + run.err).split())
        assert run.status == 2 and "standards/registry/acme-1.yaml:6:" in said and message in said


@pytest.mark.slow
def test_a_replaced_wcag_that_lacks_a_criterion_is_named(shop):
    shop.write("standards/registry/w.yaml", f"id: {WCAG}\ntitle: Ours\n")
    run = shop.run("evidence")
    assert "standards/registry/w.yaml:1:" in run.err and f"lacks {WCAG}/1.1.1, which {EN} takes in" in run.err
    assert shop.run("standards").status == 0
