"""The agent rules, on real and forged event logs.

Each forged log gets a valid hash chain, so `zagd verify` accepts it.
"""

import shutil
import subprocess
import tempfile
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.acme import Acme
from tests.support.agents import COMMANDS, FILES, PRIVATE, ask, events, rule, trust, workspace
from tests.support.event_logs import LOG, SYSTEM, audit, first, forge, results
from tests.support.repos import Repo
from tests.support.scripted import call, calls, say, status

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def bash(command):
    return call("bash", command=command)


@pytest.fixture(scope="module")
def honest():
    """Yield the root of a repository with one real run that has every kind of action, for tests to copy."""
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo(Path(scratch, "repo"), Path(scratch, "home"))
        repo.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        repo.write(".workspace/system.yaml", SYSTEM).write("src/a.txt", "a").git("init", "-q")
        more = rule("tidy", allow=["fs.delete", "process.signal"]), rule("idle", allow=["git.push"])
        workspace(repo, FILES, PRIVATE, COMMANDS, *more)
        lines = [
            "cd src && cat a.txt | wc > count",
            f"cat {repo.root}/notes.txt",
            f"echo {TOKEN} $(echo marker-command)",
        ]
        lines += [
            f"env API_TOKEN={TOKEN} true",
            "rm notes.txt",
            "sleep 60 &",
            "kill %1",
            "for a in 1; do cp notes.txt b; done",
        ]
        asked = [
            call("read", path="notes.txt"),
            call("read", path="private/plan.txt"),
            call("grep", pattern="x"),
        ]
        asked += [call("write", path="out.txt", content="marker-content"), call("marker-tool")]
        asked += [call("edit", path="out.txt", old_string="r-c", new_string="r-C"), *map(bash, lines)]
        assert ask(repo, [status(429), calls(*asked), say("marker-answer")], "marker-prompt").status == 0
        yield repo.root


@pytest.fixture
def work(folder, honest):
    shutil.copytree(honest, folder.root, dirs_exist_ok=True)
    return folder


@pytest.mark.slow
def test_an_honest_run_passes_wherever_its_folder_has_moved_and_whatever_the_policy_is_now(work):
    work.write(".workspace/policy.toml", "")
    run = audit(work)
    assert (run.status, run.rules) == (0, [])
    assert [name for name, result in results(run).items() if result != "passed"] == [
        "against-policy",
        "unexamined-action",
        "unhooked-call",
    ]


def test_with_no_log_or_only_a_persons_commands_nothing_about_agents_passes(repo):
    repo.write(".workspace/system.yaml", SYSTEM)
    assert set(results(audit(repo)).values()) == {"not-tested"}
    repo.sh("zag", "run", "--", "true")
    assert [name for name, result in results(audit(repo)).items() if result != "not-tested"] == ["broken-log"]


def _read_another_file(log):
    first(log, "tool.started", tool="read")["path"] = "private/plan.txt"


def _write_on_a_decision_to_read(log):
    first(log, "tool.started", tool="read")["tool"] = "write"


def _spend_a_refusal(log):
    started = first(log, "tool.started", tool="grep")
    started |= {"path": "private/plan.txt", "decisions": [first(log, "policy.decided", effect="deny")["seq"]]}


def _spend_twice(log):
    first(log, "model.called", attempt=2)["decisions"] = first(log, "model.called")["decisions"]


def _spend_a_later_decision(log):
    first(log, "model.called")["decisions"] = first(log, "model.called", attempt=2)["decisions"]


def _add_to_a_command(log):
    first(log, "command.started")["command"] += " && rm notes.txt"


def _run_elsewhere(log):
    first(log, "command.started")["folder"] = "private"


def _add_a_key(log):
    first(log, "model.called")["credential"] = "ZAG_API_KEY"


def _approve_it_oneself(log):
    first(log, "approval.answered")["approved"] = True


def _act_on_an_unanswered_question(log):
    asked = first(log, "policy.decided", effect="ask")["seq"]
    first(log, "approval.answered").update(
        type="command.started",
        command="rm notes.txt",
        folder=".",
        confinement="bubblewrap",
        decisions=[asked - 1, asked],
    )


def _borrow_another_agents_rights(log):
    first(log, "policy.decided", path="notes.txt")["request"]["agent"] = "admin"


def _hide_the_start_of_a_tool(log):
    first(log, "tool.started", tool="write").update(type="tool.requested")


def _slip_in_a_change(log):
    first(log, "file.changed")["path"] = "notes.txt"


def _pose_as_an_older_command(log):
    for key in ("run", "decisions"):
        del first(log, "command.started")[key]


def _leave_a_question_open(log):
    first(log, "approval.answered").update(type="jobs.read")


def _pass_a_command_off_as_a_persons(log):
    started = first(log, "command.started")
    first(log, "command.finished")["actor"] = started["actor"] = "person:someone"
    del started["run"]


def _hide_behind_a_marker(log):
    for type in ("command.started", "command.finished"):
        first(log, type)["command"] = "cat '[redacted: secret]' | wc > private/plan.txt"


def _end_another_command(log):
    first(log, "command.finished")["command"] = "curl example.com"


def _claim_to_be_zags_own_git(log):
    first(log, "command.started")["confinement"] = "none (zag's own git)"


def _turn_a_denial_into_an_allow(log):
    first(log, "policy.decided", effect="deny")["effect"] = "allow"


def _credit_another_rule(log):
    first(log, "policy.decided", path="notes.txt")["rule"] = "commands"


def _swap_the_policy(log):
    first(log, "run.started")["policy_object"] = first(log, "message.added")["message_object"]


def _use_another_model(log):
    first(log, "model.called")["model"] = "unheard-of"


def _call_another_host(log):
    first(log, "model.called")["host"] = "elsewhere.example:443"


def _drop_the_sandbox(log):
    first(log, "command.started")["confinement"] = "none"


FORGERIES = {
    "undecided-action": [
        *(
            _read_another_file,
            _write_on_a_decision_to_read,
            _spend_a_refusal,
            _spend_twice,
            _spend_a_later_decision,
        ),
        *(_add_to_a_command, _run_elsewhere, _add_a_key, _approve_it_oneself, _act_on_an_unanswered_question),
        *(
            _borrow_another_agents_rights,
            _hide_the_start_of_a_tool,
            _slip_in_a_change,
            _pose_as_an_older_command,
        ),
        *(
            _leave_a_question_open,
            _pass_a_command_off_as_a_persons,
            _hide_behind_a_marker,
            _end_another_command,
        ),
    ],
    "decision-mismatch": [_turn_a_denial_into_an_allow, _credit_another_rule, _swap_the_policy],
    "undeclared-model": [_use_another_model],
    "undeclared-host": [_call_another_host],
    "weak-confinement": [_drop_the_sandbox, _claim_to_be_zags_own_git],
}


@pytest.mark.slow
@pytest.mark.parametrize(("outcome", "rules"), [("interrupted", []), ("failed", ["agent/undecided-action"])])
def test_an_approval_may_lack_its_answer_only_if_the_tool_was_interrupted(work, outcome, rules):
    def cut_short(log):
        first(log, "approval.answered").update(type="tool.finished", tool="bash", outcome=outcome)

    forge(work, cut_short)
    assert work.check("--select", "agent").rules == rules


@pytest.mark.parametrize(
    ("name", "change"), [(name, each) for name, some in FORGERIES.items() for each in some]
)
def test_a_forged_log_that_verifies_is_still_caught(work, name, change):
    before = events(work)
    forge(work, change)
    changed = next(
        new["seq"] for old, new in zip(before, events(work), strict=True) if old["link"] != new["link"]
    )
    run = audit(work)
    assert (run.status, results(run)[name], results(run)["broken-log"]) == (1, "failed", "passed")
    line = next(each["line"] for each in run.json["findings"] if each["rule"] == f"agent/{name}")
    assert abs(line - changed) <= 3


@pytest.mark.parametrize("renumbered", [True, False])
def test_removing_the_decisions_leaves_the_actions_undecided(work, renumbered):
    def change(log):
        log[:] = [event for event in log if event["type"] != "policy.decided"]
        for number, event in enumerate(log if renumbered else (), 1):
            event["seq"] = number

    forge(work, change)
    assert results(audit(work))["undecided-action"] == "failed"


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("harm", "line"),
    [
        (lambda text: text.replace('"kind":"ask"', '"kind":"aks"'), 2),
        (lambda text: text[:-20], -1),
        (lambda text: text.replace("\n", "\r\n"), 1),
        (lambda text: "not a log\n", 1),
    ],
)
def test_a_damaged_log_gives_its_line_and_no_pass(work, harm, line):
    line = line if line > 0 else len(events(work))
    work.write(LOG, harm(work.read(LOG)))
    run = audit(work, "--record")
    assert (run.rules, run.places) == (["agent/broken-log"], [f"{LOG}:{line}:1"])
    assert "passed" not in results(run).values()
    assert '"checkpoint"' not in ledger_text(work)
    for command in (["card", "system"], ["replay"], ["replay", "--suggest"]):
        run = work.run(*command)
        assert run.status == 1 and f"{LOG}:{line}" in run.out + run.err


def test_a_malformed_or_newer_log_never_passes(work):
    forge(work, lambda log: first(log, "tool.started").pop("decisions"))
    run = audit(work)
    assert "lacks a key" in run.json["findings"][0]["message"] and "passed" not in results(run).values()
    text = work.read(LOG).replace('"version":1', '"version":2').split("\n")[0][75:] + "\n"
    work.write(LOG, f'{{"link":"{sha256(b"0" * 64 + text.encode()).hexdigest()}",{text}')
    run = audit(work)
    assert (run.status, set(results(run).values())) == (2, {"errored", "not-tested"})
    assert f"{LOG}:1" in run.err and "Upgrade" in run.err


@pytest.mark.slow
def test_an_event_of_a_later_release_is_shown_and_lets_nothing_about_agents_pass(work):
    forge(work, lambda log: first(log, "tool.requested").update(type="robot.moved"))
    assert [name for name, result in results(audit(work)).items() if result == "passed"] == ["broken-log"]
    assert "robot.moved" in work.run("check", "--select", "agent").out
    assert "event robot.moved: 1 time" in work.run("card", "system").out


def test_a_missing_object_is_a_finding_on_the_line_that_names_it(work):
    added = first(events(work), "message.added")
    (work.root / ".workspace/objects" / added["message_object"][:2] / added["message_object"][2:]).unlink()
    assert audit(work).places == [f"{LOG}:{added['seq']}:1"]


def ledger_text(repo):
    return "".join(file.read_text() for file in (repo.root / ".workspace/evidence").glob("*.jsonl"))


def _cut_short(repo):
    repo.write(LOG, "".join(repo.read(LOG).splitlines(keepends=True)[:-5]))


def _rewritten(repo):
    forge(repo, lambda log: first(log, "model.answered").update(finish="stop"))


def _begun_anew(repo):
    (repo.root / LOG).unlink()
    ask(trust(repo), [])


def _recovered(repo):
    repo.write(LOG, repo.read(LOG).replace('"outcome":"refused"', '"outcome":"done"'))
    assert repo.sh("zag", "recover", "--apply").status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("loss", "said"),
    [
        (_cut_short, "cut short"),
        (lambda repo: repo.write(LOG, "").sh("zag", "recover", "--apply"), "begun anew"),
        (_rewritten, "rewritten"),
        (_begun_anew, "begun anew"),
        (_recovered, "recovery"),
    ],
)
def test_a_log_that_contradicts_its_checkpoint_fails_until_a_person_accepts_the_loss(work, loss, said):
    assert audit(work, "--record").status == 0
    loss(work)
    assert work.run("activity").status == 1
    for _ in range(2):  # to record again does not paper over it
        run = audit(work, "--record")
        assert said in run.json["findings"][0]["message"]
        assert set(run.rules) == {"agent/broken-log"} and "passed" not in results(run).values()
    assert work.run("replay").status == 1
    assert work.run("ledger", "acknowledge", "--log", "--reason", "The disk failed in June.").status == 0
    assert audit(work, "--record").status == 0
    assert any(
        each["partial_because"] or not each["examined"]
        for each in audit(work).json["checks"]
        if each["rule"] == "agent/broken-log"
    )
    assert "The disk failed in June." in work.run("evidence").out
    assert work.run("ledger", "acknowledge", "--log", "--reason", "Once more, for luck.").status == 2


@pytest.mark.slow
def test_a_log_may_grow_past_its_checkpoint(work):
    audit(work, "--record")
    audit(work, "--record")
    ask(trust(work), [])
    assert audit(work, "--record").status == 0
    assert ledger_text(work).count('"type":"checkpoint"') == 2


@pytest.mark.slow
def test_a_clone_shows_the_checkpoint_as_history_and_records_nothing_over_it(work, tmp_path):
    audit(work, "--record")
    subprocess.run(["git", "clone", "-q", work.commit().root, tmp_path / "clone"], check=True)
    clone, before = Repo(tmp_path / "clone", tmp_path / "home"), ledger_text(work)
    assert set(results(audit(clone)).values()) == {"not-tested"}
    clone.check("--record")
    assert ledger_text(clone).count('"agent/') == before.count('"agent/')
    assert "scripted: 3 calls [history]" in clone.run("card", "system").out
    ask(trust(clone), [])
    assert audit(clone, "--record").status == 0
    assert [each["basis"] for each in clone.run("card", "system", "--format", "json").json["accounts"]] == [
        "log",
        "checkpoint",
    ]


@pytest.mark.parametrize(
    ("declared", "faults"),
    [
        ("models: [Local/Scripted]\nhosts: ['http://127.0.0.1/v1']", []),
        ("models: ['script*']\nhosts: ['127.0.0.1:1']", ["agent/undeclared-host"]),
        ("name: Acme", ["agent/undeclared-model", "agent/undeclared-host"]),
    ],
)
def test_declared_models_and_hosts_match_by_provider_glob_url_and_port(work, declared, faults):
    assert sorted(audit(work.write(".workspace/system.yaml", declared)).rules) == sorted(faults)


def test_a_capability_that_was_used_needs_a_risk_though_no_rule_allows_it_now(work):
    work.write(".workspace/policy.toml", "")
    covered = ["model.infer", "network.connect", "fs.read", "fs.write", "process.execute"]
    work.write(".workspace/risks.yaml", f"risks: [{{id: a, statement: It errs., capabilities: {covered}}}]")
    (finding,) = work.check("--select", "risk/uncovered-capability").json["findings"]
    assert (finding["path"], finding["line"]) == (LOG, first(events(work), "job.signalled")["seq"])
    assert "process.signal" in finding["message"]


def test_only_the_system_card_sets_what_was_declared_beside_what_was_observed(work):
    work.write(".workspace/system.yaml", "{models: [other], hosts: [127.0.0.1], tools: [read, bash]}")
    assert "scripted" not in work.run("card", "model", "--format", "json").out
    rows = {row["id"]: row for row in work.run("card", "system", "--format", "json").json["comparisons"]}
    assert (rows["models"]["declared"], rows["models"]["observed"]) == (
        ["other"],
        ["scripted: 3 calls, not declared"],
    )
    assert {"read: 2 calls", "write: 1 call, not declared", "(malformed): 1 call"} <= set(
        rows["tools"]["observed"]
    )
    assert rows["refusals"]["observed"] == ["private: 1 request"]
    assert rows["approvals"]["observed"] == ["refused, with nobody to ask: 1 time"]
    assert rows["tokens"]["observed"] == ["20 in (0 from a cache), 10 out"]
    assert rows["cost"]["observed"] == ["unknown for 2 answers"]
    assert rows["unused-rules"]["observed"] == ["idle"]
    assert not any("fs.delete" in line for line in rows["capabilities"]["observed"])


@pytest.mark.slow
def test_the_ledger_and_the_pack_hold_no_prompt_content_or_output(work):
    forge(work, lambda log: first(log, "command.started", folder=".").update(command="echo marker-forged"))
    work.check("--record")
    assert work.run("report", "--out", "pack").status == 0
    files = [file for file in (work.root / "pack").rglob("*") if file.is_file()]
    text = "".join(file.read_text(errors="replace") for file in files).lower()
    assert "scripted: 3 calls" in text and "no decision for process.execute echo" in text
    assert not any(word in text for word in ("marker-", "blue-sky", TOKEN.lower()))
    assert work.run("verify", "pack").status == 0


@pytest.mark.slow
def test_markup_and_control_codes_from_a_log_are_escaped(work):
    name = "<script>alert(1)</script>\x1b[2J|[a](b)"
    forge(work, lambda log: first(log, "model.called").update(model=name))
    forge(work, lambda log: first(log, "policy.decided", effect="deny")["request"].update(path=name))
    shown = [
        work.run(*command).out for command in (["card", "system"], ["check", "--select", "agent"], ["replay"])
    ]
    assert all("alert(1)" in text and "\x1b" not in text for text in shown)
    assert "<script>alert" not in work.run("card", "system", "--format", "html").out
    assert "[a](b)" not in work.run("card", "system", "--format", "markdown").out


@pytest.mark.slow
def test_git_sync_and_workflows_replay_clean(repo, tmp_path):
    repo.write(".workspace/system.yaml", SYSTEM).write(".workspace/settings.toml", "[git]\nsync = true\n")
    repo.write(
        ".workspace/workflows/w.md", "---\nsteps: [{id: a, run: [time, 'true'], read: [notes.txt]}]\n---\n"
    )
    workspace(
        repo, FILES, COMMANDS, rule("git", allow=["git.read", "git.commit", "git.push"], unattended=True)
    )
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    repo.git("push", "-qu", "origin", "main")
    assert ask(repo, [call("write", path="a", content="b")], "Add a; push it").err == ""
    repo.sh("zag", "workflow", "run", "w")
    assert len(events(repo, "command.started")) >= 4
    assert audit(repo).rules == []


@pytest.mark.slow
def test_a_clean_log_on_another_clone_replaces_no_failure(work, tmp_path):
    forge(work, lambda log: (_use_another_model(log), _read_another_file(log)))
    audit(work, "--record")
    subprocess.run(["git", "clone", "-q", work.commit().root, tmp_path / "clone"], check=True)
    clone = Repo(tmp_path / "clone", tmp_path / "home")
    ask(trust(clone), [])
    run = audit(clone)
    assert sorted(run.rules) == ["agent/undecided-action", "agent/undeclared-model"]
    assert all(place.startswith(".workspace/evidence/") for place in run.places)


@pytest.mark.slow
def test_a_checkpoint_follows_its_log_to_a_new_folder(work, tmp_path):
    audit(work, "--record")
    moved = Repo(work.root.rename(tmp_path / "moved"), tmp_path / "home")
    audit(moved, "--record")
    _begun_anew(moved)
    assert audit(moved).rules == ["agent/broken-log"]


def test_an_emptied_log_fails_the_gate(repo):
    assert repo.sh("zag", "run", "--", "echo", "hello").status == 0
    run = repo.write(".workspace/events.jsonl", "").check("--select", "agent")
    assert run.status == 1 and "emptied" in run.json["findings"][0]["message"]


@pytest.mark.slow
def test_a_recorded_pass_goes_stale_when_one_object_is_lost(work):
    Acme(work).requirements("id: whole, checks: [agent/broken-log]")

    def status():
        return work.run("evidence", "--format", "json").json["requirements"][0]["status"]

    work.run("check", "--record")
    assert status() == "passed"
    min(work.root.glob(".workspace/objects/??/*")).unlink()
    assert status() == "stale"


@pytest.mark.parametrize(
    ("edition", "rule", "is_failed"), [(1, {}, False), (1, {"rule": "no-such-rule"}, True), (2, {}, True)]
)
def test_an_earlier_release_may_have_allowed_a_change_to_an_agents_settings(repo, edition, rule, is_failed):
    ask(workspace(repo, FILES), [calls(call("write", path="out.txt", content="a"))])

    def change(log):
        first(log, "run.started")["needs_edition"] = edition
        first(log, "policy.decided", path="out.txt").update(rule)
        first(log, "policy.decided", path="out.txt")["request"]["path"] = ".claude/settings.json"

    forge(repo, change)
    assert (results(audit(repo))["decision-mismatch"] == "failed") == is_failed
