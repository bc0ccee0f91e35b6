"""`zag hook AGENT` as a process: its answers, its failures, what it logs, and the audit of that."""

import fcntl
import json
import subprocess

import pytest
from msgspec.structs import replace

from tests.support.hooks import POLICY, hook_events, message, send, trusting
from zag_audit.workspace.activity.audit import audit_log
from zag_audit.workspace.eventlog.codec import decode
from zag_audit.workspace.eventlog.writer import LogWriter
from zag_audit.workspace.policy.hooked_agents import HOOKED_AGENTS

LOG = ".workspace/events.jsonl"
SHELLS = {"claude-code": "Bash", "codex": "Bash", "gemini-cli": "run_shell_command", "cursor": "Shell"}
READ = ("claude-code", "Read", {"file_path": "a.txt"})


@pytest.fixture
def project(repo):
    return trusting(repo)


def answer_of(agent, run):
    """Return the answer and the reason, from the keys that this agent reads."""
    assert (run.status, run.err) == (0, "")
    if agent == "cursor":
        return run.json["permission"], run.json.get("agent_message")
    if not run.out:
        return "allow", None
    if agent == "gemini-cli":
        return run.json["decision"], run.json["reason"]
    output = run.json["hookSpecificOutput"]
    assert output["hookEventName"] == "PreToolUse" and output["permissionDecision"] != "allow"
    return output["permissionDecision"], output["permissionDecisionReason"]


@pytest.mark.parametrize("agent", HOOKED_AGENTS)
def test_each_agent_is_answered_in_its_own_words_and_the_log_audits_clean(project, agent):
    def ask(command, id, event="before"):
        ids = {} if agent == "gemini-cli" else {"tool_use_id": id}
        return send(project, agent, SHELLS[agent], {"command": command}, event, **ids)

    assert answer_of(agent, ask("ls", "1")) == ("allow", None)
    assert ask("ls", "1", "after").status == 0
    assert answer_of(agent, ask("cat .env", "2")) == ("deny", "zag: The policy refuses this: fs.read .env.")
    answer, reason = answer_of(agent, ask("make release", "3"))
    assert answer == ("ask" if agent == "claude-code" else "deny") and "approval" in reason

    first, outcome, *_ = hook_events(project)
    assert (first["actor"], first["session"], first["answer"]) == (f"agent:{agent}", "s1", "allow")
    assert (outcome["call_id"], outcome["outcome"]) == (first["call_id"], "done")
    audit = audit_log(project.root)
    assert not (audit.damage or audit.bad_objects or audit.undecided or audit.mismatches)
    assert (audit.activity.runs, audit.activity.refused) == ({agent: 1}, {"private": 1})
    assert audit.activity.confinement == {"none": 1}


def test_the_gate_passes_the_hooks_log_and_finds_that_it_had_no_sandbox(project):
    send(project, "codex", "Bash", {"command": "ls"})
    run = project.check("--select", "agent")
    assert {
        run.result(f"agent/{rule}") for rule in ("broken-log", "undecided-action", "decision-mismatch")
    } == {"passed"}
    project.write(".workspace/system.yaml", "confinement: bubblewrap\n")
    assert "agent/weak-confinement" in project.check("--select", "agent").rules


def test_a_replay_decides_the_hooks_calls_under_another_policy(project):
    send(project, *READ)
    project.write("other.toml", POLICY.replace('"payroll"', '"a.txt"'))
    found = project.run("replay", "--policy", "other.toml", "--format", "json").json
    assert (found["counts"]["deny"], found["changed"]) == (1, 1)


def test_an_asked_call_that_ran_counts_as_approved(project):
    for event in ("before", "failed"):
        send(project, "claude-code", "Bash", {"command": "make release"}, event)
    assert hook_events(project)[1]["outcome"] == "failed"
    assert audit_log(project.root).activity.approvals == {"approved": 1}


def test_a_call_that_ran_after_a_refusal_or_with_no_decision_is_a_finding(project):
    for event, id in (("before", "1"), ("after", "1"), ("after", "2")):
        send(project, "claude-code", "Read", {"file_path": ".env"}, event, tool_use_id=id)
    send(project, "cursor", "Read", {"file_path": ".env"}, "failed", failure_type="permission_denied")
    assert [flaw.message.rpartition("though ")[2] for flaw in audit_log(project.root).undecided] == [
        "the hook had refused it.",
        "the hook had not decided it.",
    ]


def test_the_audit_decides_again_and_holds_the_answer_to_the_decisions(project):
    send(project, "codex", "Bash", {"command": "cat .env"})
    event = decode(project.read(LOG).splitlines()[-1].encode())
    allowed = tuple(replace(each, effect="allow", rule="work") for each in event.decisions)
    LogWriter(project.root).append(
        replace(event, answer="allow"), replace(event, answer="allow", decisions=allowed)
    )
    audit = audit_log(project.root)
    assert [flaw.line for flaw in audit.undecided] == [event.seq + 1]
    assert {flaw.line for flaw in audit.mismatches} == {event.seq + 2}


def test_cursor_is_answered_as_itself_when_it_runs_the_hook_of_claude_code(project):
    sent = b"\xef\xbb\xbf" + message("cursor", "Delete", {"file_path": ".env"})
    assert project.sh("zag", "hook", "claude-code", stdin=sent).json["permission"] == "deny"


@pytest.mark.slow
def test_the_log_holds_the_commits_and_no_prompt_output_or_contents(project):
    calls = [
        ("Write", {"file_path": "a.txt", "content": "PRIVATE"}),
        ("Agent", {"prompt": "PRIVATE"}),
        ("Bash", {"command": "cat > a.txt <<EOF\nPRIVATE $x\nEOF"}),
        ("Bash", {"command": "cat > a.txt <<'EOF'\nPRIVATE\nEOF"}),
        ("Bash", {"command": "python3 - <<'EOF'\nprint('PRIVATE')\nEOF"}),
        ("Bash", {"command": "echo PRIVATE > a.txt"}),
        ("Bash", {"command": 'printf "PRIVATE $x" > a.txt\nmake release'}),
        ("Bash", {"command": "git commit -m x"}),
    ]
    for tool, arguments in calls:
        assert send(project, "claude-code", tool, arguments).status == 0
    send(project, "claude-code", *calls[-1], "after", tool_response={"stdout": "[main 1a2b3c4] PRIVATE"})
    assert hook_events(project)[-1]["commits"] == ["1a2b3c4"] and hook_events(project)[-3]["answer"] == "ask"
    assert project.sh("grep", "-r", "PRIVATE", ".workspace").out == ""
    assert not audit_log(project.root).mismatches


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        (b"", "not valid JSON"),
        (b"\xff\xfe{", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "not a tool call"),
        (b'{"hook_event_name": "PreToolUse", "tool_input": {}}', "tool_name"),
        (b'{"hook_event_name": "Later", "tool_name": "Read", "tool_input": {}}', 'Unknown event "Later"'),
        (message("claude-code", "Bash", {"command": "ls", "cwd": 7}), "TypeError"),
    ],
    ids=range(7),
)
def test_bad_input_blocks_the_call(project, sent, reason):
    run = project.sh("zag", "hook", "claude-code", stdin=sent)
    assert (run.status, run.out) == (2, "") and reason in run.err


def damage(project):
    project.write(LOG, project.read(LOG).replace("a.txt", "b.txt"))


def replace_with_a_folder(project):
    (project.root / LOG).unlink()
    (project.root / LOG).mkdir()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda project: project.write(".workspace/policy.toml", POLICY + "# more"), "has changed"),
        (lambda project: project.write(".workspace/policy.toml", "[["), "policy.toml"),
        (lambda project: project.env.update(XDG_CONFIG_HOME=str(project.root / "none")), "not trusted"),
        (
            lambda project: (project.root / ".workspace/policy.toml").unlink(),
            "There is no .workspace/policy.toml",
        ),
        (damage, "damaged"),
        (replace_with_a_folder, "Cannot write to the log"),
        (
            lambda project: project.write("x/msgspec.py", "1 / 0").env.update(PYTHONPATH="x"),
            "ZeroDivisionError",
        ),
    ],
)
def test_a_failure_of_ours_blocks_a_call_that_had_passed(project, spoil, reason):
    assert send(project, *READ).status == 0
    spoil(project)
    run = send(project, *READ)
    assert (run.status, run.out) == (2, "") and reason in run.err


def test_a_lock_that_never_comes_blocks_the_call(project):
    send(project, *READ)
    with (project.root / LOG).open() as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        run = project.sh("zag", "hook", "claude-code", "--deadline", "1", stdin=message(*READ))
    assert run.status == 2 and "no answer in 1 s" in run.err


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_nested_repository_with_a_trusted_policy_does_not_replace_the_projects(project, agent):
    project.git("init", "-q", "payroll")
    project.write("payroll/.workspace/policy.toml", POLICY).write(
        f"payroll/{HOOKED_AGENTS[agent].settings_file}", "{}"
    )
    assert project.sh("zag", "policy", "--trust", cwd="payroll").status == 0
    sent = message(agent, "Bash", {"command": "cat a.csv"}, cwd=str(project.root / "payroll"))
    # Claude Code starts a hook where its shell is, and Codex where the session began.
    place = (
        {"cwd": "payroll", "env": {"CLAUDE_PROJECT_DIR": str(project.root)}} if agent == "claude-code" else {}
    )
    assert "fs.read payroll/a.csv" in project.sh("zag", "hook", agent, stdin=sent, **place).out


@pytest.mark.slow
def test_twenty_calls_at_once_lose_nothing(project):
    pipes = {"stdin": subprocess.PIPE, "cwd": project.root, "env": project.env}
    hooks = [subprocess.Popen(["zag", "hook", "claude-code"], **pipes) for _ in range(20)]
    for number, hook in enumerate(hooks):
        hook.stdin.write(message(*READ, tool_use_id=str(number)))
    for hook in hooks:
        hook.stdin.close()
    assert [hook.wait() for hook in hooks] == [0] * 20
    assert sorted(int(event["call_id"]) for event in hook_events(project)) == list(range(20))
    assert project.sh("zagd", "verify").status == 0


def test_a_call_loads_neither_click_nor_the_auditor(project):
    sent = message("codex", "Bash", {"command": "git status"})
    run = project.sh(
        "zag", "hook", "codex", "--deadline", "60", stdin=sent, env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "msgspec" in loaded and not loaded & {"click", "subprocess", "tree_sitter", "zag_audit.project"}
    assert json.loads(project.read(LOG).splitlines()[-1])["answer"] == "allow"
