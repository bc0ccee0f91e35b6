"""A pack for one reader: what `report --only` withholds, and what `verify` refuses to let it withhold."""

import json
import re

import pytest

from tests.support import reference_ledger
from tests.support.acme import Acme, junit
from tests.support.packs import files, flaws, forge, replace_file

WITHHELD_WORDS = re.compile(rb"(?i)red-moon|42001|\brisks?\b|model.card|annex")
CONFIG = """
standards: [wcag-2.2, iso-iec-42001]
rules: {risk: "off"}
waivers:
  - {requirement: iso-iec-42001/A.2.3, owner: Test team, reason: red-moon, expires: 2999-01-01}
  - {requirement: wcag-2.2/2.4.7, owner: Test team, reason: The next release fixes it., expires: 2999-01-01}
"""
VIOLATION = {
    "id": "image-alt",
    "help": "No text",
    "tags": ["wcag2a", "wcag111"],
    "nodes": [{"target": ["img"]}],
}


def scan(*violations):
    passes = [{"id": "list", "tags": ["wcag2a", "wcag131"], "nodes": [{"target": ["ul"]}]}]
    engine = {"name": "axe-core", "version": "4.10.0"}
    results = {"violations": violations, "passes": passes, "incomplete": [], "inapplicable": []}
    return json.dumps({"testEngine": engine, "url": "http://localhost/", **results})


def attest(acme, id, result, note, *flags):
    run = acme.run("attest", id, "--result", result, "--by", "Test team", "--note", note, *flags)
    assert run.status == 0, run.err


def report(acme, *only):
    run = acme.run("report", "--out", "pack", *(word for id in only for word in ("--only", id)))
    assert run.status == 0, run.err
    return run


def statuses(data):
    return {each["id"]: each["status"] for each in data["requirements"]}


def withhold(acme, word):
    """Blank each line of the pack's ledger that holds a word, and return the recordings that had one."""
    changed = []
    for name, data in files(acme.repo.root / "pack").items():
        if name.startswith("ledger/") and word in data.partition(b"\n")[2]:
            first, *lines = data.split(b"\n")
            kept = (b"" if word in line else line for line in lines)
            replace_file(acme.repo, name, b"\n".join([first, *kept]))
            changed.append(name)
    assert changed
    return changed


@pytest.fixture
def acme(repo):
    acme = Acme(repo)
    acme.write("zag-audit.yaml", CONFIG).write("red-moon/notes.txt", "one").write("../audit.txt", "blue-sky")
    acme.write(".workspace/risks.yaml", "risks: [{id: red-moon, statement: The red-moon rises.}]\n").commit()
    return acme


def test_a_buyer_gets_the_accessibility_claims_and_no_word_of_the_rest(acme):
    acme.write("../red-moon.txt", "red-moon")
    attest(acme, "wcag-2.2/2.1.2", "passed", "No trap.")
    acme.write("red-moon/notes.txt", "two").commit()
    rows = "requirement,result,note\nwcag-2.2/2.1.1,failed,No keys.\niso-iec-42001/A.2.2,failed,red-moon\n"
    acme.write("../sheet.csv", rows).run("attest", "--from", "../sheet.csv", "--by", "Test team")
    attest(acme, "iso-iec-42001/A.2.4", "passed", "red-moon", "--attach", "../red-moon.txt")
    attest(acme, "wcag-2.2/2.4.2", "passed", "Titles fit.", "--attach", "../audit.txt")
    acme.record(name="red-moon", report=junit(**{f"red-moon-{n}": "failed" for n in range(40)}))
    acme.record(name="old-red-moon")
    acme.run("ledger", "retire", "old-red-moon", "--reason", "red-moon")
    acme.run("check", "--record")

    assert "All other evidence is withheld" in report(acme, "web-accessibility").out
    pack = files(acme.repo.root / "pack")
    assert {
        name: WITHHELD_WORDS.findall(data) for name, data in pack.items() if WITHHELD_WORDS.search(data)
    } == {}
    assert [data for name, data in pack.items() if name.startswith("attachments/")] == [b"blue-sky"]
    shown = statuses(json.loads(pack["report.json"])["statement"])
    assert shown == statuses(acme.statement("wcag-2.2"))
    assert [shown[f"wcag-2.2/{id}"] for id in ("2.1.1", "2.1.2", "2.4.2")] == ["failed", "stale", "passed"]
    assert b"The next release fixes it." in pack["index.html"]
    for name in ("index.html", "accessibility.html", "markdown/index.md", "exports/requirements.csv"):
        assert b"Other evidence was withheld" in pack[name], name
    assert flaws(acme.repo) == []
    assert "withholds other evidence" in " ".join(acme.run("verify", "pack").out.split())


def test_the_other_reader_gets_no_word_of_accessibility(acme):
    attest(acme, "wcag-2.2/2.1.1", "failed", "green-sea")
    attest(acme, "iso-iec-42001/A.2.2", "failed", "red-moon")
    acme.record(name="pages", report=scan(VIOLATION))
    report(acme, "ISO-IEC-42001")
    pack = files(acme.repo.root / "pack")
    assert [name for name, data in pack.items() if re.search(rb"(?i)green-sea|wcag|image-alt", data)] == []
    assert b"red-moon" in pack["index.html"] and flaws(acme.repo) == []


def test_withholding_a_failure_of_a_shown_claim_fails_the_pack(acme):
    attest(acme, "wcag-2.2/2.1.1", "passed", "Fine.")
    report(acme, "wcag-2.2")
    clean = files(acme.repo.root / "pack")
    attest(acme, "wcag-2.2/2.1.1", "failed", "green-sea")
    report(acme, "wcag-2.2")
    replace_file(acme.repo, "report.json", clean["report.json"])
    (recording,) = withhold(acme, b"green-sea")
    assert flaws(acme.repo) == [(recording, "damaged")]


def test_withholding_a_scan_fails_a_pack_that_shows_criteria(acme):
    report(acme, "wcag-2.2")
    clean = files(acme.repo.root / "pack")
    acme.record(name="green-sea", report=scan(VIOLATION))
    assert "green-sea" in report(acme, "wcag-2.2").out
    assert statuses(json.loads(acme.repo.read("pack/report.json"))["statement"])["wcag-2.2/1.1.1"] == "failed"
    replace_file(acme.repo, "report.json", clean["report.json"])
    (recording,) = withhold(acme, b"green-sea")
    assert flaws(acme.repo) == [(recording, "damaged")]


def test_withholding_the_list_of_a_shown_runs_tests_fails_the_pack(repo):
    acme = Acme(repo)
    acme.record(report=junit(**{f"test_ok_{n}": "passed" for n in range(40)}))
    report(acme, "acme-1")
    assert flaws(repo) == []
    (recording,) = withhold(acme, b"test_ok_39")
    assert flaws(repo) == [(recording, "damaged")]


def test_a_pack_that_withholds_evidence_cannot_pose_as_whole(acme):
    attest(acme, "iso-iec-42001/A.2.2", "failed", "red-moon")
    report(acme, "wcag-2.2")
    forge(acme.repo, "report.json", lambda data: data["context"].update(only=[]))
    assert [kind for _, kind in flaws(acme.repo)] == ["damaged"]


def test_a_ledger_from_a_pack_for_one_reader_is_no_ledger_for_a_repository(acme):
    attest(acme, "iso-iec-42001/A.2.2", "failed", "red-moon")
    report(acme, "wcag-2.2")
    assert acme.run("verify", "--ledger", "pack/ledger").status == 1


def test_verify_says_what_it_cannot_prove_of_withheld_tests(repo):
    acme = Acme(repo)
    acme.record(report=junit(test_ok="passed"))
    acme.record(name="red-moon", report=junit(other="failed"))
    report(acme, "acme-1")
    assert not any(b"red-moon" in data for data in files(repo.root / "pack").values())
    assert "withholds other runs of tests" in acme.run("verify", "pack", "--format", "json").json["limits"][0]


def test_a_recording_of_format_1_is_cut_by_a_copy(repo):
    acme = Acme(repo)
    lines = reference_ledger.run("tests") + reference_ledger.run("red-moon")
    old = reference_ledger.store(repo.root, reference_ledger.header() + lines)
    acme.attest()
    report(acme, "acme-1")
    assert not any(b"red-moon" in data for data in files(repo.root / "pack").values())
    assert flaws(repo) == []
    assert "format 1" in acme.run("verify", "pack", "--format", "json").json["limits"][0]
    assert flaws(repo, "--checkpoint", old.stem) == [(f"ledger/{old.name}", "missing")]


def test_an_attachment_that_was_swapped_with_its_digest_fails_the_pack(acme):
    attest(acme, "wcag-2.2/2.4.2", "passed", "Titles fit.", "--attach", "../audit.txt")
    report(acme)
    (name,) = (name for name in files(acme.repo.root / "pack") if name.startswith("attachments/"))
    assert flaws(acme.repo) == []
    replace_file(acme.repo, name, b"all is well")
    assert flaws(acme.repo) == [("report.json", "status")]


@pytest.mark.parametrize(
    ("id", "message"),
    [("wcag", "wcag-2.2"), ("iso-704", "names no standard that this project claims"), ("docs", "It follows")],
)
def test_a_reader_needs_a_standard_that_the_project_follows(acme, id, message):
    run = acme.run("report", "--out", "pack", "--only", id)
    assert run.status == 2 and message in run.err and not (acme.repo.root / "pack").exists()


def test_a_note_that_withheld_rows_of_a_worksheet_have_too_goes_in_only_when_allowed(acme):
    rows = "wcag-2.2/2.1.1,Pass,Test team,Both.\niso-iec-42001/A.2.2,Pass,Test team,Both.\n"
    acme.write("../a.csv", f"requirement,result,by,note\n{rows}wcag-2.2/2.1.2,Pass,Test team,Own.\n")
    assert acme.run("attest", "--from", "../a.csv").status == 0
    command = ("report", "--only", "wcag-2.2", "--out", "pack")
    run = acme.run(*command)
    assert run.status == 2 and 'the note "Both."' in run.err and not (acme.repo.root / "pack").exists()
    out = " ".join(acme.run(*command, "--allow-shared").out.split())
    assert 'withheld claims too: the note "Both."' in out and "Own." not in out


def test_a_note_that_renewed_withheld_claims_too_goes_in_only_when_allowed(acme):
    answer = ("--result", "passed", "--by", "Test team", "--note", "Seen.", "--inputs", "page.txt")
    acme.write("page.txt", "Old")
    for id in ("wcag-2.2/2.1.2", "iso-iec-42001/A.2.3"):
        assert acme.run("attest", id, *answer).status == 0
    acme.write("page.txt", "New")
    assert acme.run("attest", "--renew", "--by", "Test team", "--note", "The lawsuit is over.").status == 0
    command = ("report", "--only", "wcag-2.2", "--out", "pack")
    run = acme.run(*command)
    assert run.status == 2 and "The lawsuit is over." in run.err and not (acme.repo.root / "pack").exists()
    assert acme.run(*command, "--allow-shared").status == 0


def test_a_note_with_no_full_stop_does_not_run_into_the_next_sentence(acme):
    acme.write("page.txt", "Old")
    attest(acme, "wcag-2.2/2.1.2", "passed", "Seen.", "--inputs", "page.txt")
    acme.write("page.txt", "New")
    assert acme.run("attest", "--renew", "wcag-2.2", "--by", "Test team", "--note", "Still fine").status == 0
    assert "Still fine. This is a renewal" in " ".join(acme.run("evidence", "wcag-2.2/2.1.2").out.split())


def test_report_says_that_a_pack_for_the_ai_act_lacks_annex_iv(repo):
    repo.config("standards: [eu-ai-act]")
    run = repo.run("report", "--only", "eu-ai-act", "--out", "pack", "--format", "json")
    assert any("export annex-iv" in each for each in run.json["warnings"])
