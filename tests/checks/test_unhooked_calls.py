"""A transcript together with the hook's log: each call counts once, and an unseen one is a finding."""

import pytest

import zag_audit
from tests.support.agents import workspace
from tests.support.event_logs import audit, results
from tests.support.sessions import ClaudeSession
from zag_audit.workspace.activity.hook_coverage import HookCoverage, HookedCall
from zag_audit.workspace.activity.importers.transcript import ToolUse, Transcript
from zag_audit.workspace.eventlog.hook_events import HookDecided, HookDecision
from zag_audit.workspace.policy.requests import Request

RULE = "agent/unhooked-call"
LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture
def hooked(repo):
    """A session that the hook saw whole: one read, and one that it refused."""
    workspace(repo).config("agents: {logs: [logs]}")
    return ClaudeSession(repo, "one", hooked=True).read("notes.txt").read("private/plan.txt")


@pytest.mark.slow
def test_a_call_in_both_logs_counts_once(repo, hooked):
    run = audit(repo)
    assert (run.rules, results(run)["unhooked-call"]) == ([], "passed")
    assert repo.run("replay", "--format", "json").json["counts"] == {"allow": 1, "ask": 0, "deny": 1}
    card = repo.run("card", "system", "--format", "json").json
    rows = {row["id"]: row["observed"] for row in card["comparisons"]}
    assert rows["tools"] == ["Read: 2 calls"]
    assert [line.split(",")[0] for line in rows["models"]] == ["large-2: 2 calls"]
    assert sum(sum(each["activity"]["runs_by_agent"].values()) for each in card["accounts"]) == 1
    (session,) = repo.run("activity", "--format", "json").json["sessions"]
    assert (session["calls"], session["tokens"], session["witnesses"]) == (2, 220, ["hook", "transcript"])
    assert [(each["action"], each["count"]) for each in session["refusals"]] == [
        ("fs.read private/plan.txt", 1)
    ]
    decided = [each for each in zag_audit.open(repo.root).events if each.capability]
    assert [(each.path, each.outcome) for each in decided] == [
        ("notes.txt", "ran"),
        ("private/plan.txt", "refused"),
    ]
    run = audit(repo.write(".workspace/system.yaml", "models: [other]"))
    assert run.rules == ["agent/undeclared-model"]


@pytest.mark.slow
def test_an_unseen_call_fails_and_a_baseline_accepts_no_later_one(repo, hooked):
    hooked.hooked = False
    hooked.write("a.txt")
    (finding,) = audit(repo).json["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == (RULE, "logs/one.jsonl", 5)
    assert "never saw 1 call (Write)" in finding["message"]
    assert repo.run("activity", "--format", "json").json["totals"]["unhooked_calls"] == 1
    repo.run("baseline", "--select", RULE)
    assert audit(repo).status == 0
    hooked.write("b.txt")
    assert audit(repo).status == 1


@pytest.mark.slow
def test_only_a_session_that_began_here_after_the_first_use_is_accused(repo, hooked):
    ClaudeSession(repo, "before").read("notes.txt", at=LONG_AGO)
    ClaudeSession(repo, "running").read("notes.txt", at=LONG_AGO).read("notes.txt")
    ClaudeSession(repo, "colleague", cwd="/home/other/app").read("notes.txt")
    ClaudeSession(repo, "undated").read("notes.txt", at="")
    ClaudeSession(repo, "invalid").read(
        "notes.txt", error=True, output="<tool_use_error>Sibling tool call errored</tool_use_error>"
    )
    assert audit(repo).rules == []
    ClaudeSession(repo, "after").read("notes.txt").bash("ls")
    (finding,) = audit(repo).json["findings"]
    assert "ran the session after without the hook" in finding["message"] and "2 calls" in finding["message"]


def test_with_no_hook_the_rule_is_not_tested(repo):
    ClaudeSession(workspace(repo).config("agents: {logs: [logs]}"), "one").read("notes.txt")
    assert results(audit(repo))["unhooked-call"] == "not-tested"


def test_what_the_hook_was_not_told_of_a_call_still_meets_the_policy(repo, hooked):
    hooked.bash("cat private/plan.txt", sent={"command": "cat plan.txt"})
    assert audit(repo).rules == ["agent/against-policy"]


def test_a_blocked_call_counts_once_though_its_ids_differ(repo, hooked):
    blocked = hooked.records[2]["message"]["content"][0]["id"]
    repo.write("logs/one.jsonl", repo.read("logs/one.jsonl").replace(blocked, "the-id-of-a-whole-script"))
    assert repo.run("replay", "--format", "json").json["counts"] == {"allow": 1, "ask": 0, "deny": 1}


def test_calls_with_no_id_pair_one_to_one_and_equal_ones_first():
    def read(path):
        return (Request("fs.read", path, agent="gemini-cli"),)

    def call(path):
        keys = dict.fromkeys(("started_by", "root", "policy_source", "policy_object", "release"), "")
        decisions = (HookDecision(*read(path), "allow", "rule"),)
        origin = {"actor": "agent:gemini-cli", "session": "s", "at": "2027", "call_id": f"digest:{path}"}
        return HookedCall(HookDecided(tool="read", answer="allow", decisions=decisions, **origin, **keys))

    def unseen(decided, logged):
        uses = [ToolUse(n, "2028", "read", read(p), id=f"r{n}", session="s") for n, p in enumerate(logged)]
        log = Transcript("log", "gemini-cli", "gemini-cli", uses, [], [])
        coverage = HookCoverage([*map(call, decided)], [log])
        return [use.line for each in coverage.unhooked for use in each.uses]

    assert unseen("ab", "cab") == [0]
    assert unseen("aa", "aaa") == [2]
    assert unseen("ab", "ax") == []
