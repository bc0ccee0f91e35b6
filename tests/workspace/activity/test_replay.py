"""Tests of `zag-audit replay` and of other agents' logs in the gate."""

import json

import pytest

from tests.support.agent_sessions import transcript
from tests.support.agents import COMMANDS, FILES, MODEL, PRIVATE, ask, rule, workspace
from tests.support.scripted import call, calls
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request, command_requests
from zag_audit.workspace.policy.rules import parse_policy


@pytest.fixture
def work(repo):
    workspace(repo.write("src/a.py", ""), FILES, PRIVATE, COMMANDS, rule("tidy", allow=["fs.delete"]))
    asked = [call("read", path="notes.txt")] * 2 + [
        call("read", path="private/plan.txt"),
        call("ls", path="src"),
    ]
    asked += [call("bash", command=line) for line in ("echo a > out.txt", "rm notes.txt")]
    ask(repo, [calls(*asked)])
    return repo


THEIRS = transcript(
    ("Read", {"file_path": "/home/someone/project/notes.txt"}),
    ("Bash", {"command": "echo hi && cat private/plan.txt"}),
    ("Teleport", {}),
)


@pytest.mark.slow
def test_another_policy_is_tried_on_past_work_and_not_trusted(work):
    same = work.run("replay", "--format", "json").json
    assert (same["counts"], same["changed"]) == ({"allow": 6, "ask": 1, "deny": 1}, 0)
    work.write(
        "new.toml",
        MODEL + rule("reading", allow=["fs.read"]) + rule("careful", ask=["process.execute", "fs.write"]),
    )
    found = work.run("replay", "--policy", "new.toml", "--format", "json").json
    assert (found["counts"], found["changed"]) == ({"allow": 6, "ask": 1, "deny": 1}, 3)
    changes = [(each["request"]["capability"], each["recorded"], each["effect"]) for each in found["actions"]]
    assert changes[:3] == [
        ("fs.delete", "ask", "deny"),
        ("process.execute", "allow", "ask"),
        ("fs.read", "deny", "allow"),
    ]
    text = work.run("replay", "--policy", "new.toml").out
    assert "no rule allows it; had asked" in text and '2 times: rule "reading"' in text
    assert work.sh("zag", "policy", "--format", "json").json["rules"][1]["id"] == "files"


@pytest.mark.slow
def test_a_suggestion_covers_the_work_and_nothing_unlike_it(work):
    text = work.run("replay", "--suggest").out
    assert work.git("status", "--porcelain").split() == ["??", "out.txt"]
    found = work.write("new.toml", text).run("replay", "--policy", "new.toml", "--format", "json").json
    assert found["counts"] == {"allow": 6, "ask": 0, "deny": 2}
    others = [
        Request("fs.read", "other.txt"),
        Request("fs.write", "notes.txt"),
        Request("model.infer", host="127.0.0.1:1"),
    ]
    others += command_requests(["make"])
    policy = parse_policy(text)
    assert {
        decide(policy, Request(each.capability, each.path, each.host, each.command, "zag")).effect
        for each in others
    } == {"deny"}
    assert decide(policy, Request("fs.read", "notes.txt", agent="other")).effect == "deny"


def test_a_suggestion_keeps_the_denial_that_a_search_relied_on(repo):
    ask(workspace(repo), [call("grep", pattern="x")])
    text = repo.run("replay", "--suggest").out
    assert "# BLANKET: every file" in text
    assert decide(parse_policy(text), Request("fs.read", "private/plan.txt", agent="zag")).effect == "deny"


def test_another_agents_log_is_evaluated_by_our_policy(repo):
    workspace(repo).write("../a.jsonl", THEIRS).write(
        "../b", transcript(("Write", {"file_path": "x", "content": ""}))
    )
    found = repo.run("replay", "--from", "../a.jsonl", "../b", "--format", "json").json
    assert (found["counts"], found["not_examined"]) == (
        {"allow": 2, "ask": 0, "deny": 1},
        {"tool Teleport": 1},
    )
    refused = found["actions"][0]
    assert (refused["line"], refused["rule"], refused["imported"], refused["recorded"]) == (
        2,
        "private",
        True,
        None,
    )
    assert "Teleport" in repo.run("replay", "--from", "../a.jsonl", "--suggest").out


@pytest.mark.slow
def test_an_imported_log_is_covered_but_passes_no_rule_that_needs_a_chain(repo):
    workspace(repo).config("agents: {logs: [logs]}").write(".gitignore", "logs\n").write(
        "logs/a/b.jsonl", THEIRS
    )
    repo.write(".workspace/system.yaml", "models: [other]")
    run = repo.check("--select", "agent")
    assert run.rules == ["agent/undeclared-model", "agent/against-policy", "agent/unexamined-action"]
    assert run.places == ["logs/a/b.jsonl:1:1", "logs/a/b.jsonl:2:1", "logs/a/b.jsonl:3:1"]
    assert {
        run.result(f"agent/{name}") for name in ("broken-log", "undecided-action", "decision-mismatch")
    } == {"not-tested"}
    card = repo.run("card", "system").out
    assert (
        "claude-test: 3 calls, not declared [imported]" in card and "tool Teleport: 1 time [imported]" in card
    )
    ask(repo, [])
    repo.check("--select", "agent/undecided-action", "--record")
    (recording,) = (repo.root / ".workspace/evidence").glob("*.jsonl")
    assert json.loads(recording.read_text().splitlines()[1])["result"] == "not-tested"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "no log"),
        (["--from", "cut.jsonl"], "cut.jsonl:1"),
        (["--from", "missing"], "missing"),
        (["--from", "a.jsonl"], "--policy"),
        (["--from", "a.jsonl", "--policy", "a.jsonl"], "not valid TOML"),
        (["a.jsonl"], "--from"),
    ],
)
def test_bad_input_names_its_cause(repo, arguments, said):
    run = repo.write("a.jsonl", THEIRS).write("cut.jsonl", THEIRS[:30]).run("replay", *arguments)
    assert (run.status, run.out) == (2, "") and said in run.err


@pytest.mark.parametrize("pattern", ["../*.jsonl", "~/.claude", "link.jsonl"])
def test_the_config_cannot_name_a_log_outside_the_root(repo, pattern):
    repo.write("../a.jsonl", THEIRS).config(f"agents: {{logs: ['{pattern}']}}")
    (repo.root / "link.jsonl").symlink_to("../a.jsonl")
    run = repo.run("check", "--select", "agent")
    assert run.status == 2 and "the root" in run.err


def test_unexamined_parts_of_an_imported_log_are_shown_and_are_no_evidence(repo):
    uses = [
        ("Teleport", {}),
        ("Grep", {"pattern": "x", "glob": "private/**"}),
        ("Bash", {"command": "hunter2pass"}),
    ]
    workspace(repo).config("agents: {logs: [logs, lgos]}").write("logs/a.jsonl", transcript(*uses))
    repo.write("logs/subagents/agent-1.meta.json", "{}").write("logs/sessions-index.json", "{}")
    text = " ".join(repo.run("check", "--select", "agent/against-policy").out.split())
    assert all(said in text for said in ("tool Teleport", "no sandbox of ours", '"lgos"'))
    run = repo.write(".workspace/policy.toml", FILES).run("check", "--select", "agent/against-policy")
    assert run.status == 1 and "hunter2" not in run.out and "sessionId" not in run.out
    assert repo.run("replay", "--from", "logs").status == 0


def test_one_unreadable_import_hides_no_finding_in_another(repo):
    workspace(repo).config("agents: {logs: [logs]}").write("logs/a.jsonl", THEIRS).write("logs/b.jsonl", "{")
    run = repo.check("--select", "agent")
    assert (run.status, run.rules, run.json["errors"][0]["path"]) == (
        2,
        ["agent/against-policy", "agent/unexamined-action"],
        "logs/b.jsonl",
    )


@pytest.mark.parametrize(
    ("cwd", "path"), [("{0}/..", "{0}/private/plan.txt"), ("/elsewhere/repo/private", "plan.txt")]
)
def test_a_denied_file_stays_denied_wherever_the_other_agent_started(repo, cwd, path):
    text = transcript(("Read", {"file_path": path.format(repo.root)})).replace(
        "/home/someone/project", cwd.format(repo.root)
    )
    found = (
        workspace(repo)
        .write("../a.jsonl", text)
        .run("replay", "--from", "../a.jsonl", "--format", "json")
        .json
    )
    assert (found["counts"]["deny"], found["logs"][0]["root"][-5:]) == (1, "/repo")


@pytest.mark.slow
def test_all_lists_the_actions_past_the_limit(repo):
    reads = (("Read", {"file_path": f"f{n}"}) for n in range(5003))
    workspace(repo).write("../a.jsonl", transcript(*reads))
    assert "3 more actions" in repo.run("replay", "--from", "../a.jsonl").out
    assert repo.run("replay", "--from", "../a.jsonl", "--all").out.count("fs.read f") == 5003
    found = repo.run("replay", "--from", "../a.jsonl", "--all", "--format", "json").json
    assert (len(found["actions"]), found["not_listed"]) == (5003, 0)


def test_the_gate_blames_only_a_rule_that_matched_and_replay_marks_doubt(repo):
    hosts = rule("docs", allow=["network.connect"], hosts=["a.test"])
    workspace(repo, FILES, COMMANDS, hosts, rule("secrets", deny=["fs.read", "fs.write"], paths=["**/.env"]))
    lines = ["touch /tmp/a ~/.claude/plans/p.md", "wc /etc/hostname", 'curl "$URL"', "rm /tmp/a"]
    repo.write("zag-audit.yaml", "agents: {logs: [log.jsonl]}\n")

    def check(*more):
        repo.write("log.jsonl", transcript(*(("Bash", {"command": line}) for line in (*lines, *more))))
        return repo.run("check", "--select", "agent/against-policy")

    assert check().status == 0
    listed = repo.run("replay", "--all").out
    assert "in doubt: no rule allows it" in listed
    assert "it cannot be undone" in listed
    found = check("jq . ../other/.env", "cat ~/.claude/.credentials.json")
    assert found.status == 1
    assert found.out.count('Rule "secrets"') == found.out.count("no rule names that place") == 1
