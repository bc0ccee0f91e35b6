"""Tests of the importer for opencode's export and database."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.acme import Acme
from tests.support.agent_sessions import (
    as_document,
    imported,
    opencode_answer,
    opencode_call,
    opencode_database,
    opencode_export,
    unexamined,
    work,
)
from zag_audit.core.errors import ZagError
from zag_audit.workspace.eventlog.run_events import Usage


def reading(path, **fields):
    return opencode_export(opencode_answer(opencode_call("read", {"filePath": path})), **fields)


@pytest.fixture(params=["export", "database"])
def read(request, tmp_path):
    def read(*messages):
        if request.param == "export":
            return imported(tmp_path / "s", as_document(opencode_export(*messages)))
        return imported(opencode_database(tmp_path / "s", opencode_export(*messages)))

    return read


def test_each_step_counts_and_reasoning_counts_once(read):
    tokens = {"input": 10, "output": 5, "reasoning": 2, "cache": {"read": 100, "write": 20}}
    steps = ({"type": "step-finish", "cost": 0.5, "tokens": tokens | {"total": n}} for n in (135, 137))
    log = read(opencode_answer(*steps, tokens=tokens, cost=1.0))
    assert [(use.model, use.usage, use.cost_usd) for use in log.model_uses] == [
        ("open-test", Usage(10, output, 100, 20), 0.5) for output in (5, 7)
    ]
    assert (log.version, log.model_uses[0].at) == ("1.17.0", "2026-05-01T10:00:00.000000Z")


def test_refused_and_unstarted_calls_did_not_run(read):
    errors = (
        "Error: The user rejected permission to use this specific tool call.",
        "The user has specified a rule which prevents you from using this specific tool call.",
        "Tool execution aborted",
    )
    calls = (opencode_call("bash", {"command": "rm a"}, status="error", error=each) for each in errors)
    log = read(opencode_answer(*calls, opencode_call("write", {}, status="pending")))
    assert [(use.ran, use.refused_by) for use in log.tool_uses] == [
        (False, "person"),
        (False, "rules"),
        (True, None),
        (False, None),
    ]
    assert unexamined(log) == []


def test_a_message_of_the_second_generation_is_read(read):
    state = {
        "status": "completed",
        "input": {"command": "git commit"},
        "content": [{"text": "[a 1a2b3c4] x"}],
    }
    call = {"type": "tool", "id": "c9", "name": "shell", "state": state}
    log = read({"type": "assistant", "model": {"id": "open-test"}, "content": [call], "cost": 0.5})
    assert [(use.id, use.commits) for use in log.tool_uses] == [("c9", ("1a2b3c4",))]
    assert [(use.model, use.cost_usd) for use in log.model_uses] == [("open-test", 0.5)]


def test_odd_and_withheld_parts_are_unexamined(read):
    parts = "{cut", {"type": "future"}, opencode_call("grep", {"redacted": "tool-input:1"})
    log = read(opencode_answer(*parts, opencode_call("read", {"filePath": "/w/app/a"})))
    assert (work(log), unexamined(log)) == (
        ["fs.read a"],
        ["part of the wrong shape", "part future", "tool grep"],
    )


def test_the_notice_before_an_export_is_passed_over(tmp_path):
    log = imported(tmp_path / "s", "Exporting session: ses_1\n" + as_document(reading("a")))
    assert (work(log), unexamined(log)) == (["fs.read a"], [])


def test_a_database_gives_this_projects_sessions_with_their_subagents(tmp_path):
    task = opencode_call("task", {"prompt": "go"}, metadata={"sessionId": "ses_2"})
    file = opencode_database(
        tmp_path / "opencode.db",
        opencode_export(opencode_answer(task)),
        reading("/w/app/a", id="ses_2", parentID="ses_1"),
        reading("/trees/red/b", id="ses_3", directory="/trees/red"),
        reading("/w/shop/c", id="ses_4", directory="/w/shop", projectID="q"),
    )
    before = file.read_bytes()
    log = imported(file)
    assert (work(log), unexamined(log)) == (["fs.read a", "fs.read b"], ["session of another project"])
    assert [(use.session, use.subagent) for use in log.tool_uses] == [("ses_1", "ses_2"), ("ses_3", None)]
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


def test_a_database_in_use_gives_its_latest_changes(tmp_path):
    file = opencode_database(tmp_path / "a?#.db", reading("old"))
    with closing(sqlite3.connect(file, isolation_level=None)) as running:
        running.execute("update part set data = replace(data, '\"old\"', '\"new\"')")
        assert work(imported(file)) == ["fs.read new"]


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["agent/unexamined-action", "risk/uncovered-capability"])
def test_a_change_that_still_waits_beside_the_database_makes_evidence_stale(repo, rule):
    def status():
        return repo.run("evidence", "--format", "json").json["requirements"][0]["status"]

    Acme(repo).requirements(f"id: whole, checks: [{rule}]")
    config = (repo.root / "zag-audit.yaml").read_text()
    repo.config(config + "\nagents: {logs: [logs]}").write(".gitignore", "logs\n")
    repo.write(".workspace/policy.toml", '[[rule]]\nid = "r"\nallow = ["fs.read"]\nbecause = "It must."\n')
    (repo.root / "logs").mkdir()
    file = opencode_database(repo.root / "logs/opencode.db", reading("old"))
    repo.run("check", "--record")
    with closing(sqlite3.connect(file, isolation_level=None)) as running:
        running.execute("select * from part").fetchall()
        assert status() in ("passed", "failed")
        running.execute("update part set data = replace(data, '\"old\"', '\"new\"')")
        assert status() == "stale"


def test_another_database_a_cut_one_and_the_old_storage_are_named(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("create table session (id)")
    with pytest.raises(ZagError, match="does not have opencode's tables"):
        imported(tmp_path / "other")
    file = opencode_database(tmp_path / "cut", reading("a"))
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(ZagError, match="database cannot be read"):
        imported(file)
    with pytest.raises(ZagError, match="old storage"):
        imported(tmp_path / "prt", as_document({"id": "prt_1", "sessionID": "s", "messageID": "m"}))
