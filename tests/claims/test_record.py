"""Tests of recording runs and attestations, and of what the ledger keeps of them."""

import json
import shlex
from datetime import date
from importlib.metadata import version

import pytest

from tests.support import reference_ledger
from tests.support.acme import Acme, junit, measures, sarif
from zag_audit.checks.catalog import RuleCatalog
from zag_audit.claims.current_state import check_listing, snapshot_of
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.project.project import Project


@pytest.fixture
def acme(repo):
    return Acme(repo)


def test_the_commands_streams_pass_through_untouched(acme):
    run = acme.run("record", "tests", "--", "sh", "-c", "cat; echo oops >&2; exit 7", stdin=b"in\r\n")
    assert (run.out, run.status) == ("in\r\n", 1)
    assert run.err.startswith("oops\nRecorded tests: failed")
    assert acme.entries()[0]["exit_status"] == 7


@pytest.mark.slow
def test_a_real_runner_leaves_its_command_version_times_commit_and_tests(acme):
    acme.write("tests/test_a.py", "def test_ok(): pass\n").write(".gitignore", "__pycache__\n").commit()
    command = ["pytest", "-q", "--junitxml", "r.xml"]
    assert acme.run("record", "tests", "--report", "r.xml", "--tool", "db=16", "--", *command).status == 0
    (entry,), (shown,) = acme.entries(), acme.requirement()["evidence"]
    assert (entry["command"], entry["tools"]) == (command, {"pytest": version("pytest"), "db": "16"})
    assert entry["reports"][0]["contents"]["tests"] == {"tests.test_a::test_ok": "passed"}
    assert entry["started"] < entry["finished"] < shown["at"]
    assert (shown["commit"], shown["dirty"]) == (acme.git("rev-parse", "HEAD").strip(), False)


def test_a_node_tools_version_comes_from_its_package(acme):
    acme.write(".gitignore", "node_modules").write(
        "node_modules/jest/package.json", '{"name": "jest", "version": "30.1.0"}'
    )
    acme.write("node_modules/jest/bin/jest.js", "#!/bin/sh\n").sh(
        "chmod", "+x", "node_modules/jest/bin/jest.js"
    )
    acme.run("record", "tests", "--", "node_modules/jest/bin/jest.js")
    assert acme.entries()[0]["tools"] == {"jest": "30.1.0"}
    assert acme.requirement()["evidence"][0]["dirty"]


def test_no_secret_reaches_the_ledger(acme):
    token, password = "ghp_" + "a1B2" * 9, "correct-horse-91"
    reports = (
        junit(**{f"test_ok[{token}]": "failed"}),
        sarif({"ruleId": "S", "message": {"text": f"Saw {password}"}}),
    )
    acme.write("../a.xml", reports[0]).write("../b.sarif", reports[1])
    script = f"touch ../a.xml ../b.sarif # https://me:{password}@example.com"
    flags = ("--report", "../a.xml", "--report", "../b.sarif", "--", "sh", "-c", script, "--token", token)
    env = {"DB_PASSWORD": password}
    acme.run("record", "tests", *flags, env=env)
    acme.run(
        "attest",
        "acme-1/review",
        "--by",
        "Docs",
        "--result",
        "failed",
        "--note",
        f"{token} {password}",
        env=env,
    )
    stored = json.dumps(acme.entries())
    assert token not in stored and password not in stored
    assert stored.count("[redacted") >= 6


def test_line_ends_and_the_spelling_of_accents_do_not_make_evidence_stale(acme):
    long = "a" * (2**20 - 1) + "\nb\n"  # with CRLF, one pair straddles two reads
    acme.git("config", "core.autocrlf", "true")
    acme.write("long.txt", long).write("caf\u00e9.txt", "a\nb\n")
    acme.record()
    (acme.repo.root / "caf\u00e9.txt").unlink()
    acme.write("long.txt", long.replace("\n", "\r\n")).write("cafe\u0301.txt", "a\r\nb\r\n")
    assert acme.status() == "passed"


def test_evidence_works_outside_git_and_with_names_that_are_not_text(folder):
    folder.write("zag-audit.yaml", "standards: [acme-1]").write("\udcff.py", "1")
    folder.write(
        "standards/registry/acme-1.yaml",
        "{id: acme-1, title: A, requirements: [{id: t, statement: B, runs: t}]}",
    )
    assert folder.run("record", "t", "--", "true", "\udcff").status == 0
    assert folder.run("check", "--release").status == 0


@pytest.mark.slow
def test_a_file_that_later_turns_out_to_be_a_report_makes_nothing_stale(acme):
    acme.write("a.xml", junit(test_ok="passed")).write("b.sarif", sarif())
    for name, report in (("tests", "a.xml"), ("scan", "b.sarif")):
        assert acme.run("record", name, "--report", report, "--exit-status", "0").status == 0
    acme.repo.sh("rm", "a.xml", "b.sarif")
    assert acme.status() == "passed"


@pytest.mark.slow_but_first
@pytest.mark.parametrize("spelling", ["src", "./src/", "src\\**", "{root}/src/**"])
def test_another_spelling_of_a_glob_replaces_the_earlier_entry(acme, spelling):
    acme.record("--inputs", "src/**", script="false")
    acme.record("--inputs", spelling.format(root=acme.repo.root))
    assert acme.status() == "passed"


@pytest.mark.slow
def test_a_corrected_glob_replaces_the_mistyped_one(acme):
    assert 'Did you mean "src/**"?' in acme.record("--inputs", "scr/**").err
    acme.record("--inputs", "src/**")
    assert acme.status() == "passed"


@pytest.mark.slow
def test_a_negated_glob_leaves_its_files_out(acme):
    acme.record("--inputs", "!docs")
    acme.write("docs/guide.md", "New.\n")
    assert acme.status() == "passed"
    acme.write("src/app.py", "2")
    assert acme.status() == "stale"


@pytest.mark.slow
def test_a_small_change_stores_only_its_difference(acme):
    for number in range(20):
        acme.write(f"src/{number}.py", "1")
    for text in ("1", "1", "2"):
        acme.write("src/0.py", text)
        acme.record()
    recordings = [reference_ledger.parse(file.read_bytes()) for file in acme.recordings()]
    in_order = sorted(recordings, key=lambda each: each.header["at"])
    assert [sum(len(stored["rows"]) for stored in each.lists) for each in in_order] == [24, 0, 1]
    acme.write("src/1.py", "2")
    assert acme.requirement()["evidence"][0]["changes"] == {
        "changed": ["src/1.py"],
        "added": [],
        "removed": [],
    }


@pytest.mark.slow
def test_a_check_goes_stale_only_with_what_it_reads(acme):
    acme.run("check", "--record")
    acme.config("rules: {theme/contrast: note}\nproject: {name: Notes}").write("src/app.py", "2")
    assert acme.status("plain") == "passed"
    acme.write("new.md", "Fine.\n")
    assert acme.status("plain") == "stale"


RECORDED = [check for check in RuleCatalog().all() if not RuleCatalog().family(check.family).reads_ledger]


@pytest.mark.parametrize("check", RECORDED, ids=lambda check: check.id)
def test_a_checks_digest_covers_each_file_that_it_reads(folder, monkeypatch, check):
    files = {
        "vocab/concepts.yaml": "concepts: [{id: a}]",
        **check.example.given,
        check.example.path: check.example.bad,
    }
    for name, text in files.items():
        folder.write(name, text + "\n")
    read, text = set(), Project.text
    monkeypatch.setattr(Project, "text", lambda self, path: read.add(path) or text(self, path))
    run_gate(Project.open(folder.root, date.today()), GateRequest([check.id]))
    monkeypatch.undo()
    project = Project.open(folder.root, date.today())
    assert read <= check_listing(project, check, snapshot_of(project)).keys()


@pytest.mark.slow
def test_the_printed_command_renews_the_evidence(acme):
    script = 'printf %s "$0" > r.xml\n# it\'s done'
    flags = ("--variant", "linux", "--inputs", "src/*.py", "--report", "r.xml")
    acme.run("record", "tests", *flags, "--", "sh", "-c", script, junit(test_ok="passed"), cwd="src")
    acme.write("src/app.py", "2")
    (command,) = acme.requirement("ok")["renew"]
    assert f"$ {command}\n" in acme.run("evidence").out
    assert acme.repo.sh("bash", "-c", command).status == 0
    assert acme.status("ok") == "passed"


@pytest.mark.slow
def test_the_printed_command_writes_to_the_same_ledger(acme):
    acme.record("--ledger", "../other")
    acme.write("src/app.py", "2").sh(
        "bash", "-c", *acme.requirement("tests", "--ledger", "../other")["renew"]
    )
    assert (acme.status("tests", "--ledger", "../other"), acme.recordings()) == ("passed", [])


def test_a_mistyped_command_does_not_close_the_gate(acme):
    acme.run("record", "tset", "--", "pytst")
    run = acme.repo.check()
    assert (run.status, [notice["kind"] for notice in run.json["notices"]]) == (0, ["errored-evidence"])


def test_a_checkout_without_links_has_the_same_digest(acme):
    acme.repo.sh("ln", "-s", "./docs/guide.md", "guide")
    acme.commit().git("clone", "-q", "-c", "core.symlinks=false", ".", "../windows")
    acme.run(
        "record", "tests", "--ledger", acme.repo.root / ".workspace/evidence", "--", "true", cwd="../windows"
    )
    assert acme.status() == "passed"


@pytest.mark.slow
def test_since_sees_no_change_in_a_submodule_that_has_none(acme):
    acme.write("../lib/a.py", "1").sh("sh", "-c", "git init -q; git add -A; git commit -qm a", cwd="../lib")
    acme.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "lib")
    acme.record()
    acme.commit()
    assert acme.statement("--since", "HEAD")["changes"] == []


@pytest.mark.slow
def test_one_variant_may_skip_what_another_runs(acme):
    acme.record("--variant", "linux", report=junit(test_ok="passed"))
    acme.record("--variant", "windows", report=junit(test_ok="skipped", test_other="passed"))
    assert acme.status("ok") == "passed"


def test_brackets_in_a_tests_glob_stand_for_themselves(acme):
    acme.requirements('id: ok, tests: ["*::test_ok[dark]"]').record(
        report=junit(**{"test_ok[dark]": "passed", "test_okd": "failed"})
    )
    assert acme.status("ok") == "passed"


def test_suppressed_results_and_measures_are_listed_and_pass(acme):
    acme.write(
        ".workspace/metrics.yaml", "metrics: [{name: recall, unit: ms, direction: lower, threshold: 1500}]"
    )
    hushed = {"ruleId": "B1", "message": {"text": "Bad."}, "suppressions": [{"kind": "inSource"}]}
    assert "1 result suppressed: B1." in acme.record(report=sarif(hushed)).err
    run = acme.record(report=measures(value=1500, unit="ms", dataset="notes", split="test"))
    assert (
        run.status == 0
        and "recall (notes, test) is 1,500 ms, which meets its threshold of 1,500 ms." in run.err
    )


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("record tests", "nothing to record"),
        ("record tests pytest", 'Put "--" before'),
        ("record tests pytest -q", 'put "--" before'),
        ("record tests --exit-status 0 -- true", "already run"),
        ("record ' ' -- true", "cannot be a name"),
        (f"record tests --variant ghp_{'a1B2' * 9} -- true", "looks like a secret"),
        ("record tests --tool pytest -- true", "NAME=VERSION"),
        ("check --sign key", "Add --record"),
        ("attest acme-1/reveiw --by A --result passed --note B", 'Did you mean "acme-1/review"'),
        ("attest acme-1/review --by ' ' --result passed --note B", "--by says nothing"),
        ("attest acme-1/review --by A --result passed --note B --expires 2001-01-01", "would have expired"),
        ("attest acme-1/review --by A --result passed --note B --inputs doc/**", 'Did you mean "docs/**"'),
    ],
)
def test_a_mistake_in_the_arguments_gets_a_hint_and_records_nothing(acme, line, says):
    run = acme.run(*shlex.split(line))
    assert (run.status, acme.recordings()) == (2, []) and says in run.err
