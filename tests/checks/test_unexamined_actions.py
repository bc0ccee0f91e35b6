"""Tests that a named log which is missing, unreadable or partly examined closes the gate."""

import pytest

from tests.support.agent_sessions import transcript

RULE = "agent/unexamined-action"
READ, ODD = ("Read", {"file_path": "a"}), ("Teleport", {"to": "a"})


@pytest.fixture
def logged(repo):
    return repo.config("agents: {logs: [logs]}").write("logs/a.jsonl", transcript(READ, ODD))


def test_only_a_log_that_was_examined_whole_passes(logged):
    run = logged.check("--select", RULE)
    assert (run.status, run.places) == (1, ["logs/a.jsonl:2:1"]) and "tool Teleport" in run.out
    assert logged.write("logs/a.jsonl", transcript(READ)).check("--select", RULE).result(RULE) == "passed"


@pytest.mark.parametrize(
    ("path", "uses", "status"),
    [
        ("logs/a.jsonl", [READ, ODD, READ], 0),
        ("logs/a.jsonl", [READ, ODD, ODD], 1),
        ("logs/a.jsonl", [READ, ("Teleport", {"to": "b"})], 1),
        ("logs/b.jsonl", [READ, ODD], 1),
    ],
)
def test_the_baseline_accepts_what_a_person_saw_and_passes_nothing(logged, path, uses, status):
    assert logged.run("baseline", "--select", RULE).status == 0
    run = logged.write(path, transcript(*uses).replace("\n", "\r\n")).check("--select", RULE)
    assert (run.status, run.result(RULE)) == (status, "failed")


@pytest.mark.parametrize("rule", [RULE, "agent"])
def test_a_waiver_accepts_a_missing_log_but_no_line_of_one(logged, rule):
    waiver = f"{{rule: {rule}, reason: Read., owner: me, expires: 2999-01-01}}"
    run = logged.config(f"agents: {{logs: [logs]}}\nwaivers: [{waiver}]").check("--select", RULE)
    assert (run.status, "A waiver cannot accept" in run.out) == (1, rule == RULE)
    run = logged.config(f"agents: {{logs: [absent]}}\nwaivers: [{waiver}]").check("--select", RULE)
    assert (run.status, run.result(RULE)) == (0, "failed")


def test_a_missing_log_fails_until_a_person_accepts_that(repo):
    run = repo.config("agents: {logs: [lgos]}").check("--select", "agent")
    assert (run.status, run.rules) == (1, [RULE]) and run.places[0].startswith("zag-audit.yaml:1:")
    repo.run("baseline", "--select", RULE)
    run = repo.check("--select", "agent")
    assert (run.status, run.result(RULE)) == (0, "failed")


@pytest.mark.parametrize("pattern", ["logs", "logs/*.jsonl"])
def test_a_link_to_a_lost_log_is_an_error(repo, pattern):
    repo.config(f"agents: {{logs: ['{pattern}']}}").write("logs/a.jsonl", transcript(READ))
    (repo.root / "logs/b.jsonl").symlink_to("gone.jsonl")
    run = repo.check("--select", RULE)
    assert (run.status, run.json["errors"][0]["path"]) == (2, "logs/b.jsonl")
    assert repo.run("check", "--select", RULE, "--record").status == 2
