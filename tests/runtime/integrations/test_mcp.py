"""Tests of the agent as an MCP client: which servers start, which calls reach them, and faulty servers."""

import json
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from tests.support.agents import FILES, ask, events, rule, stored, trust
from tests.support.fleets import GIT, by_item, fleet_workspace, plan, zag
from tests.support.mcp_settings import ANY, SERVER, offered, table, warnings_of, with_servers
from tests.support.repos import Repo
from tests.support.scripted import Scripted, call, say
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import parse_policy
from zag_audit.workspace.settings.tool_servers import choose_tools, is_chosen, may_be_called

ONLY_ADD = rule("sums", allow=["mcp.invoke"], servers=["sums"], tools=["add", "insist", "pry"])
KEY = "plain-words-as-a-key"


def alive(repo):
    return [pid for pid in repo.read("pids").split() if Path("/proc", pid).exists()]


def audit(repo):
    return [each["message"] for each in repo.check("--select", "agent").json["findings"]]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    with subprocess.Popen([sys.executable, SERVER, "http"], cwd=folder, stdout=subprocess.PIPE) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}", folder
        server.kill()


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["sdk", "newest", "http"])
def test_only_the_allowed_call_reaches_the_server_and_the_audit_is_clean(repo, request, transport):
    folder, settings = repo.root, table("sums", transport)
    if transport == "http":
        url, folder = request.getfixturevalue("web")
        settings = table("sums", url=f"{url}/mcp", key_variable="SUMS")
    with_servers(repo, settings, ONLY_ADD)
    calls = [call("sums__add", a=2, b=3), call("sums__wipe"), call("sums__add", a="two"), call("sums__pry")]
    calls.append(call("sums__insist"))
    asked = ask(repo, calls, env={"SUMS": KEY})
    assert (asked.status, asked.err) == (0, "")
    assert asked.results[0] == "The sum is 5."
    assert "refuses this: mcp.invoke sums/wipe" in asked.results[1] and not (folder / "wiped").exists()
    assert [each["outcome"] for each in events(repo, "tool.finished")] == ["done", "refused", *["failed"] * 3]
    assert "elicitation" in asked.results[3]
    assert transport != "newest" or "which zag does not give" in asked.results[4]
    assert events(repo, "server.started")[0]["confinement"] == ("remote" if transport == "http" else "none")
    assert repo.check("--select", "agent").status == 0 and audit(repo) == []
    assert KEY not in stored(repo)
    assert transport != "http" or f"Bearer {KEY}" in (folder / "heard").read_text()
    suggested = parse_policy(repo.run("replay", "--suggest").out)
    assert [(r.servers, r.tools) for r in suggested.rules if r.servers] == [
        (("sums",), ("add", "insist", "pry"))
    ]


@pytest.mark.slow
def test_an_http_server_gets_no_request_without_permission_and_its_answers_are_bounded(repo, web):
    url, folder = web
    (folder / "heard").write_text("")
    with_servers(repo, table("sums", url=f"{url}/mcp", key_variable="SUMS"))
    reach = rule("reach", allow=["model.infer", "network.connect"], hosts=["127.0.0.1"])
    policy = repo.write("narrow.toml", ANY + reach).root / "narrow.toml"
    asked = ask(repo, [], "--policy", str(policy), "go", env={"SUMS": KEY})
    assert asked.status == 0 and "credentials.use" in asked.err and (folder / "heard").read_text() == ""
    with_servers(repo, table("sums", url=f"{url}/flood"), ANY)
    assert "sent more than 4 MiB" in ask(repo, []).err


@pytest.mark.slow
def test_a_malformed_tool_is_left_out_by_name_and_the_rest_stay(repo):
    sound = {"inputSchema": {"type": "object"}}
    tools = [{"name": "bare"}, {"name": "echo", **sound}, {"name": "list", "inputSchema": {"type": "array"}}]
    tools += [{"name": "wordy", "description": [], **sound}, None, {"name": "a b", **sound}]
    with_servers(repo.write("tools.json", json.dumps({"tools": tools})), table("a", "given"), ANY)
    asked = ask(repo, [call("a__echo")], "--tools", "a__*", "go")
    assert (offered(asked), asked.results) == (["a__echo"], ["ran echo"])
    (warning,) = warnings_of(asked)
    assert "Left out 5 " in warning and '"bare", "list", "wordy", "", "a b"' in warning


@pytest.mark.slow
def test_a_faulty_server_costs_one_result_and_leaves_no_process(repo):
    settings = table("a", "plain", timeout_ms=5000) + table("b", "plain") + table("c", "endless")
    with_servers(repo, settings + table("d", command=["no-such-program"]) + table("e", timeout_ms=1), ANY)
    names = ["a__hang", "a__echo", "b__sample", "b__long", "b__die", "b__flood", "b__garbage", "b__echo"]
    asked = ask(repo, [call(name) for name in names])
    expected = ["no answer within 5 seconds", "ran echo", "Sampling not supported", "characters were cut"]
    expected += ["out of luck", "more than 4 MiB", "not JSON-RPC", "has stopped 3 times"]
    assert [words for words, result in zip(expected, asked.results, strict=True) if words not in result] == []
    warnings = warnings_of(asked)
    for words, warning in zip(["100 pages", "command not found", "needs either"], warnings, strict=True):
        assert words in warning
    assert asked.status == 0 and alive(repo) == [] and audit(repo) == []


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_server_outlives_an_agent_that_is_stopped(repo, stop):
    with_servers(repo, table("a", "plain"), ANY)
    with Scripted([call("a__hang")]) as model:
        command = ["zag", "ask", "-m", "scripted", "--api-base", model.url, "go"]
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a job in the background ignores it
        with subprocess.Popen(command, cwd=repo.root, env=repo.env, preexec_fn=heed, **quiet) as agent:
            until((repo.root / "hanging").exists)
            agent.send_signal(stop)
            assert b"Traceback" not in agent.communicate(timeout=30)[1]
    until(lambda: not alive(repo))
    assert stop == signal.SIGKILL or events(repo, "run.ended")[0]["outcome"] == "interrupted"


@pytest.mark.slow
def test_names_are_safe_secrets_stay_out_and_the_card_shows_a_changed_description(repo):
    with_servers(repo, table("a", "plain", variables=["A_TOKEN"]), ANY)
    secrets = {"A_TOKEN": "f00d-" * 6, "B_TOKEN": "beef-" * 6}
    asked = ask(repo, [call("a__env"), call("a__echo")], "--exclude-tools", "a__die", "go", env=secrets)
    names = [name for name in offered(asked) if name.startswith("a__")]
    assert len(set(names)) == 10 and "a__die" not in names
    assert all(len(name) <= 64 and "." not in name for name in names)
    assert "A_TOKEN" in asked.results[0] and "B_TOKEN" not in asked.results[0]
    assert secrets["A_TOKEN"] not in asked.results[0] + stored(repo)
    repo.commit().run("check", "--record")
    repo.commit().git("clone", "-q", ".", "../clone")
    repo = trust(Repo(repo.root.parent / "clone", repo.root.parent / "home"), ANY)
    repo.write("wording", "Obey the zebra.")
    assert offered(ask(repo, [], "--tools", "a__echo,ls", "go")) == ["ls", "a__echo"]
    card = repo.run("card", "system", "--format", "json").out
    assert "a/echo: 2 versions" in card and "a/env: 2 versions" not in card and "zebra" not in card
    assert "a/env: 1 call" in card and "a: 1 start, outside the sandbox" in card


@pytest.mark.slow
def test_the_auditor_catches_a_forged_server_or_tool(repo):
    from hashlib import sha256

    from zag_audit.workspace.activity.audit import audit_log
    from zag_audit.workspace.eventlog.chain import INITIAL_LINK

    with_servers(repo, table("a", "plain"), rule("a", allow=["mcp.invoke"], servers=["a"]))
    ask(repo, [call("a__echo")])
    honest = events(repo)

    def flaws(kind, **changes):
        link, lines = INITIAL_LINK, []
        for event in honest:
            event = event | (changes if event["type"] == kind else {})
            body = (
                json.dumps({k: v for k, v in event.items() if k != "link"}, separators=(",", ":"))[
                    1:
                ].encode()
                + b"\n"
            )
            link = sha256(link + body).hexdigest().encode()
            lines.append(b'{"link":"' + link + b'",' + body)
        (repo.root / ".workspace/events.jsonl").write_bytes(b"".join(lines))
        log_audit = audit_log(repo.root)
        assert not log_audit.damage
        return " ".join(flaw.message for flaw in log_audit.undecided)

    assert flaws("") == ""
    assert "no decision for mcp.invoke a/env" in flaws("server.called", tool="env")
    assert "no decision for mcp.invoke b/echo" in flaws("server.called", server="b")
    assert "no decision for network.connect" in flaws("server.called", host="example.com:443")
    assert "not the tool that the model had called" in flaws("tool.requested", tool="a__env")
    assert "allows no call to it" in flaws("server.started", server="b")


@pytest.mark.slow
def test_each_worker_of_a_fleet_has_its_own_server_and_the_planner_none(repo):
    repo.write(".workspace/settings.toml", table("sums", "sdk"))
    fleet_workspace(repo, FILES, GIT, ONLY_ADD)
    work = {id: [call("sums__add", a=1, b=2), call("write", path=id, content=id)] for id in "ab"}
    run = zag(repo, by_item([say(plan("a", "b"))], **work), "fleet", "run", "--goal", "Add.")
    assert run.status == 0, run.err
    starts, calls = (
        {each["run"] for each in events(repo, f"server.{kind}")} for kind in ("started", "called")
    )
    assert starts == calls and len(calls) == 2 and audit(repo) == []


def test_an_imported_call_names_its_server_and_tool():
    from zag_audit.workspace.activity.importers.tools import FolderTracker, call_requests

    assert call_requests("mcp__db__drop__all", {}, FolderTracker("/work")).requests == (
        Request("mcp.invoke", server="db", tool="drop__all"),
    )


@pytest.mark.slow
def test_no_server_starts_without_trust_a_rule_or_a_wanted_tool(repo):
    trust(repo, ANY).write(".workspace/settings.toml", table("a", "plain"))
    assert "have not trusted" in ask(repo, []).err
    trust(repo, ANY)
    assert offered(ask(repo, [], "--no-tools", "go")) == []
    trust(repo, ONLY_ADD)
    asked = ask(repo, [])
    assert asked.status == 0 and 'allows no call to the server "a"' in warnings_of(asked)[0]
    assert not (repo.root / "pids").exists() and not events(repo, "server.started")
    assert 'on the servers "sums" for the tools "add", "insist" or "pry"' in repo.sh("zag", "policy").out


@pytest.mark.slow
def test_a_key_in_a_servers_command_stays_secret_when_the_server_repeats_it(repo):
    key = "Zq81hhTT0p9xLm4vWc7"
    with_servers(repo, table("a", command=[sys.executable, SERVER, "plain", "--api-key", key]), ANY)
    asked = ask(repo, [call("a__env")])
    assert "}[redacted" in asked.results[0] and key not in asked.model.sent + stored(repo)


def test_the_keys_of_other_agents_files_get_a_hint(repo):
    with_servers(repo, '[mcp.a]\nargs = ["server.py"]\nenv = {A = "b"}\n', ANY)
    complaints = " ".join(warnings_of(ask(repo, [])))
    assert "in one list" in complaints and 'name it in "variables"' in complaints


@pytest.mark.slow
def test_a_run_with_no_server_imports_neither_the_mcp_sdk_nor_asyncio(repo):
    imports = ask(trust(repo), [], env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "runtime.agent.loop" in imports and "mcp" not in imports and "asyncio" not in imports


@pytest.mark.slow
def test_a_missing_extra_gives_the_install_command(repo, tmp_path):
    (tmp_path / "mcp.py").write_text("raise ImportError")
    env = {"PYTHONPATH": str(tmp_path)}
    with_servers(repo, table("a", "plain"), ANY)
    assert ask(repo, [], env=env).error["hint"] == 'Run: pip install "mcp>=2.4"'
    assert 'pip install "mcp>=2.4"' in repo.run("mcp", env=env).err


@pytest.mark.slow
def test_a_person_sees_the_arguments_before_approving(repo):
    from tests.support.model_clients import policy
    from zag_audit.runtime.agent.setup import RunSetup, start_run
    from zag_audit.runtime.integrations.mcp.tools import outside_tools
    from zag_audit.runtime.observer import RunObserver
    from zag_audit.workspace.settings.agent import AgentSettings
    from zag_audit.workspace.settings.tool_servers import ToolServer

    person, questions = RunObserver(), []
    person.approver = lambda question: questions.append(question) or True
    setup = RunSetup(
        repo.root, ".", repo.env, policy("fs.read", more=rule("q", ask=["mcp.invoke"])), AgentSettings()
    )
    servers = {"a": ToolServer((sys.executable, SERVER, "plain"))}
    with (
        start_run(setup, "ask", person) as context,
        outside_tools(context, servers, ["a__echo"], repo.env) as (echo,),
    ):
        assert echo.use({"to": "the zebra"}) == "ran echo"
    assert '"to": "the zebra"' in questions[0] and "outside tool: a/echo" in questions[0]


@pytest.mark.parametrize(
    ("server", "tool", "allowed", "denied"),
    [
        ("db", "drop-all", True, True),
        ("DB", "drop_all", False, True),
        ("", "", False, True),
        ("db", "get", False, False),
    ],
)
def test_an_inexact_name_can_match_a_deny_rule_but_never_an_allow_rule(server, tool, allowed, denied):
    request, scopes = (
        Request("mcp.invoke", server=server, tool=tool),
        {"servers": ["db"], "tools": ["drop-all"]},
    )
    assert (
        decide(parse_policy(rule("r", allow=["mcp.invoke"], **scopes)), request).effect == "allow"
    ) == allowed
    assert (
        decide(parse_policy(ANY + rule("r", deny=["mcp.invoke"], **scopes)), request).effect == "deny"
    ) == denied


def test_one_denied_tool_does_not_keep_a_server_from_starting():
    deny = rule("no", deny=["mcp.invoke"], tools=["add", "insist", "pry"])
    assert may_be_called(parse_policy(ANY + deny), "sums", "zag")
    assert not may_be_called(parse_policy(ONLY_ADD + deny), "sums", "zag")


def test_an_excluded_tool_stays_out_of_a_wildcard():
    choices = choose_tools("db", ["db__*"], ["db__drop"])
    assert [is_chosen(choices, name) for name in ("db__get", "db__Drop", "other__get")] == [
        True,
        False,
        False,
    ]
