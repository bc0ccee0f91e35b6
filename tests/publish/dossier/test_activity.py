"""`zag-audit activity`, its page in the pack, and its sums on the system card."""

import getpass
import json

import jsonschema
import pytest

import zag_audit
from tests.support.agents import COMMANDS, FILES, PRIVATE, ask, events, rule, workspace
from tests.support.event_logs import LOG, rewrite_log
from tests.support.repos import CHECKOUT
from tests.support.scripted import call, calls
from tests.support.sessions import ClaudeSession

MAY, JUNE = "2026-05-31T23:00:00Z", "2026-06-01T01:00:00Z"
DECLINED = "The user doesn't want to proceed with this tool use."


def report(repo, *flags):
    run = repo.run("activity", "--format", "json", *flags)
    assert run.status == 0, run.err
    return run.json


def card(repo):
    return {
        row["id"]: row["observed"]
        for row in repo.run("card", "system", "--format", "json").json["comparisons"]
    }


@pytest.fixture
def imported(repo):
    """Two sessions of another agent. The first runs past the end of a month."""
    first = ClaudeSession(repo.config("agents: {logs: [logs]}"), "first")
    first.write("src/a.py", at=MAY, cost=1.5).write("<b>x.py", at=JUNE, cost=0.25)
    first.bash("git commit -m marker-message", at=JUNE, cost=0.25, output="[main 1a2b3c4] marker-message")
    first.bash("echo marker-word && rm old.txt", at=JUNE, cost=0, output=DECLINED, error=True)
    first.call("Read", {"file_path": "/srv/marker-client/a.txt"}, at=JUNE, cost=0)
    ClaudeSession(repo, "second").bash("make", at="2026-07-01T00:00:00Z")
    return repo


@pytest.mark.slow
def test_a_run_of_zag_is_known_in_full(repo):
    workspace(repo, FILES, PRIVATE, rule("commands", ask=["process.execute"]))
    edit = call("edit", path="private/plan.txt", old_string="red", new_string="x")
    asked = [call("read", path="notes.txt"), call("write", path="out.txt", content="x"), edit, edit]
    ask(repo, [calls(*asked, call("bash", command="ls marker-word"))])
    (session,) = report(repo)["sessions"]
    assert session["person"] == events(repo, "run.started")[0]["started_by"].removeprefix("person:")
    assert (session["id"], session["agent"], session["models"]) == ("run-2", "zag", ["scripted"])
    assert (session["calls"], session["files_read"], session["files_changed"]) == (
        5,
        ["notes.txt"],
        ["out.txt"],
    )
    assert [(each["action"], each["reason"], each["count"]) for each in session["refusals"]] == [
        ("process.execute ls", "there was nobody to ask", 1),
        ("fs.read private/plan.txt", 'the rule "private" denies it', 2),
    ]
    assert (session["commits"], session["approvals"], session["tokens"]) == ([], [], 30)
    assert (session["cost_usd"], session["partial_facts"]) == (None, ["cost_usd"])
    assert (card(repo)["changes"], card(repo)["commits"]) == (["1"], ["none"])


@pytest.mark.slow
def test_an_approval_names_its_person_and_a_command_leaves_the_changes_unknown(repo):
    ask(workspace(repo, FILES, COMMANDS), [call("bash", command="true")])
    answer = {"type": "approval.answered", "actor": "person:me", "run": 2, "decisions": [], "approved": True}
    rewrite_log(repo, lambda log: [*log[:-1], log[-1] | answer, log[-1] | {"seq": len(log) + 1}])
    (session,) = report(repo)["sessions"]
    assert [(each["reason"], each["person"]) for each in session["approvals"]] == [
        ("a person approved", "me")
    ]
    assert session["files_changed"] is None and card(repo)["changes"] == ["not known"]


@pytest.mark.slow
def test_a_commit_that_zag_makes_for_an_agent_is_listed(repo):
    repo.write(".workspace/settings.toml", "[git]\nsync = true\n")
    workspace(repo, FILES, rule("git", allow=["git.read", "git.commit"]))
    ask(repo, [call("write", path="out.txt", content="x")])
    assert report(repo)["sessions"][0]["commits"] == [repo.git("rev-parse", "HEAD").strip()]


def test_what_a_transcript_does_not_say_is_not_known(imported):
    found = report(imported)
    jsonschema.validate(found, json.loads((CHECKOUT / "docs/generated/schemas/activity.json").read_text()))
    second, first = found["sessions"]
    assert (first["files_changed"], first["commits"]) == (["<b>x.py", "src/a.py"], ["1a2b3c4"])
    assert [(each["action"], each["reason"]) for each in first["refusals"]] == [
        ("fs.delete old.txt", "a person declined")
    ]
    unknown = ("person", "files_changed", "files_read", "commits", "refusals", "approvals", "cost_usd")
    assert [second[fact] for fact in unknown] == [None] * 7
    assert "cost_usd" not in first["partial_facts"] and "cost_usd" in found["totals"]["partial_facts"]
    text = imported.run("activity").out
    assert "at least $2.00" in text and "not known" in text and "none" not in text


@pytest.mark.slow
def test_the_card_sums_up_the_logs_and_says_nothing_only_where_it_knows(imported):
    rows = card(imported)
    assert rows["sessions"] == ["2 sessions of claude-code, run by an unknown person"]
    assert (rows["changes"], rows["commits"]) == (["at least 2"], ["at least 1"])
    assert [id for id, observed in rows.items() if not observed] == ["unused-rules", "not-examined"]
    for form in ("text", "markdown", "html"):
        text = imported.run("card", "system", "--format", form).out
        assert "2 logs of other agents" in text and "first.jsonl" not in text
    (imported.root / "logs/first.jsonl").unlink()
    assert card(imported)["changes"] == ["not known"]


@pytest.mark.slow
def test_a_hook_alone_knows_the_person_and_what_ran_but_no_cost(repo):
    session = ClaudeSession(workspace(repo), "one", hooked=True)
    session.write("a.txt").write("declined.txt", error=True, output=DECLINED).read("private/plan.txt")
    (found,) = report(repo)["sessions"]
    assert (found["person"], found["calls"], found["files_changed"]) == (getpass.getuser(), 3, ["a.txt"])
    assert (found["tokens"], found["cost_usd"], found["witnesses"]) == (None, None, ["hook"])
    assert card(repo)["cost"] == ["not known for 1 session"]


def test_a_period_cuts_a_session_at_its_days(imported):
    (may,) = report(imported, "--until", "2026-05-31")["sessions"]
    (june,) = report(imported, "--since", "2026-06-01", "--until", "2026-06-30")["sessions"]
    assert [(each["calls"], each["cost_usd"]) for each in (may, june)] == [(1, 1.5), (4, 0.5)]
    ClaudeSession(imported, "undated").bash("ls", at="")
    found = report(imported, "--since", "2026-07-01")
    assert found["totals"]["sessions"] == 1 and "no time" in found["incomplete"][0]


@pytest.mark.parametrize(
    ("flags", "ids", "left_out"),
    [
        ("--session fi", ["first"], ""),
        ("--agent codex", [], ""),
        ("--file ./src/", ["first"], "1 session whose files are not all known"),
        ("--file *.py", ["first"], "1 session whose files are not all known"),
        ("--person me", [], "2 sessions whose person is not known"),
        ("--from logs/second.jsonl", ["second"], ""),
    ],
)
def test_a_filter_says_what_it_could_not_tell(imported, flags, ids, left_out):
    found = report(imported, *flags.split())
    assert [each["id"] for each in found["sessions"]] == ids
    assert found["incomplete"] == [f"This leaves out {left_out}."] * bool(left_out)


@pytest.mark.parametrize(
    "flags",
    ["--since May", "--since 2026-02-01 --until 2026-01-01", "--from absent", "logs", "--from a.json"],
)
def test_bad_input_is_refused(repo, flags):
    run = repo.write("a.json", "{}").run("activity", *flags.split())
    assert (run.status, run.out) == (2, "")


def test_a_bad_log_fails_and_hides_no_other(imported):
    ask(workspace(imported), [])
    imported.write("logs/bad.json", "{}").write(LOG, imported.read(LOG).replace("scripted", "other"))
    run = imported.run("activity", "--format", "json")
    assert (run.status, run.json["totals"]["sessions"]) == (1, 3)
    assert [each.split(":")[0] for each in run.json["problems"]] == [LOG, "logs/bad.json"]


def test_a_lost_object_is_a_problem_and_an_unknown_event_leaves_the_report_incomplete(repo):
    ask(workspace(repo), [])
    rewrite_log(repo, lambda log: [*log, log[-1] | {"seq": len(log) + 1, "type": "run.danced"}])
    assert f"Some events in {LOG} could not be examined." in repo.run("activity").out
    next((repo.root / ".workspace/objects").glob("??/*")).unlink()
    run = repo.run("activity", "--format", "json")
    assert run.status == 1 and "is missing" in run.json["problems"][0]


def test_with_no_log_no_figure_is_zero(repo):
    assert report(repo)["totals"]["calls"] is None
    assert "does not show that no agent has worked" in repo.run("activity").out


@pytest.mark.slow
def test_the_pack_has_the_page_and_no_private_text_unless_it_is_for_one_reader(imported, tmp_path):
    imported.config("agents: {logs: [logs]}\nstandards: [wcag-2.2]")
    whole, part = tmp_path / "whole", tmp_path / "part"
    imported.run("report", "--out", whole)
    imported.run("report", "--out", part, "--only", "wcag-2.2")
    assert [imported.run("verify", pack).status for pack in (whole, part)] == [0, 0]
    page = (whole / "activity.html").read_text()
    assert "&lt;b&gt;x.py" in page and "<b>x.py" not in page and "1a2b3c4" in page
    assert "at least \\$2.00" in (whole / "markdown/activity.md").read_text()
    for pack, words in ((whole, ["marker-"]), (part, ["marker-", "src/a.py", "1a2b3c4", "activity.html"])):
        text = "".join(file.read_text(errors="replace") for file in pack.rglob("*") if file.is_file())
        assert [word for word in words if word in text] == []
    for audit in (zag_audit.open(imported.root), zag_audit.open(whole)):
        assert [(each.id, each.refusals) for each in audit.sessions] == [("second", None), ("first", 1)]
        assert [(each.session, each.approved) for each in audit.decisions] == [("first", False)]
    assert zag_audit.open(part).sessions.incomplete
    (whole / "activity.html").write_text(page.replace("1a2b3c4", "0000000"))
    assert imported.run("verify", whole).status == 1
