"""`zag ask` as a program or a person calls it."""

import json
import socket
import subprocess

import pytest

from tests.support.agents import FILES, ask, events, rule, stored, trust, workspace
from tests.support.scripted import Scripted, call, cut, say, stall, status

SCHEMA = json.dumps({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]})
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def work(repo):
    return workspace(repo)


def priced(repo, text=""):
    settings = repo.root.parent / "home/.config/zag/settings.toml"
    settings.write_text(f"[models.scripted]\ninput-price = 1\noutput-price = 2\n{text}")
    return repo


@pytest.mark.slow
def test_the_envelope_shows_an_unknown_price_as_unknown(work):
    found = ask(work, [call("read", path="notes.txt"), say("Blue.")]).json
    assert (found["model"], found["content"], found["done"], found["steps"]) == ("scripted", "Blue.", True, 2)
    assert found["usage"]["input_tokens"] == 20
    assert found["cost_usd"] is None
    assert ask(priced(work), []).json["cost_usd"] == pytest.approx(20e-6)
    assert ask(work, [say("Hi.", usage=None)]).json["cost_usd"] is None


def test_text_mode_prints_only_the_answer(work):
    run = ask(work, [call("ls").but(text="Looking."), say("Two files.")], "--format", "text", "go")
    assert (run.out, run.err) == ("Two files.\n", "")


@pytest.mark.parametrize("model", ["scripted", "anthropic/scripted"])
def test_a_stream_goes_on_through_a_tool_call(work, model):
    replies = [call("read", path="notes.txt").but(text="Looking. "), say("It is blue.")]
    run = ask(work, replies, "--stream", "go", model=model)
    *chunks, last = map(json.loads, run.out.splitlines())
    assert "".join(chunk["chunk"] for chunk in chunks) == "Looking. It is blue."
    assert {chunk["done"] for chunk in chunks} == {False}
    assert (last["content"], last["done"]) == ("It is blue.", True)
    assert "blue-sky" in run.model.sent


def test_files_and_piped_input_join_the_prompt(work):
    work.write("my notes.txt", b"\xef\xbb\xbfgreen\r\nhill\r\n")
    run = ask(work, [], "Compare @notes.txt, as a @dataclass", "@my notes.txt", stdin=b"@private/plan.txt\n")
    prompt = run.model.requests[0]["messages"][-1]["content"]
    assert "blue-sky" in prompt and '">\ngreen\nhill' in prompt and "<input>\n@private/plan.txt" in prompt
    assert "red-moon" not in prompt


@pytest.mark.slow
def test_a_named_file_needs_no_rule_but_a_denial_holds(repo):
    repo.write("notes.txt", "blue-sky")
    assert "blue-sky" in ask(repo, [], "@notes.txt").model.sent
    (workspace(repo).root / "link").symlink_to("private/plan.txt")
    repo.write("private/s.json", "{}").write("private/SKILL.md", "---\ndescription: Plans.\n---\nPlan.")
    (repo.root / ".agents/skills").mkdir(parents=True)
    (repo.root / ".agents/skills/plan").symlink_to("../../private")
    for words in (
        "@private/plan.txt",
        "@link",
        "@.workspace/policy.toml",
        "--schema private/s.json go",
        "--skill plan go",
    ):
        run = ask(repo, [], *words.split())
        assert (run.status, run.model.requests) == (107, [])


def test_the_system_prompt_is_the_users_and_never_holds_the_policy(work):
    run = ask(work, [call("read", path="private/plan.txt")], "--system-prompt", "Be terse.", "go")
    assert run.model.requests[0]["messages"][0] == {"role": "system", "content": "Be terse."}
    assert "reason for" not in run.model.sent


@pytest.mark.parametrize(
    ("answer", "data"),
    [('{"n": 1}', {"n": 1}), ('```json\n{"n": 2}\n```', {"n": 2}), ('{"n": "1"}', None), ("Sure!", None)],
)
def test_an_answer_that_misses_the_schema_is_a_failure(work, answer, data):
    run = ask(work, [say(answer)], "--schema", SCHEMA, "go")
    if data:
        assert run.json["data"] == json.loads(run.json["content"]) == data
    else:
        assert (run.status, run.out, run.error["type"]) == (110, "", "invalid_answer")
        assert events(work, "run.ended")[-1]["outcome"] == "invalid_answer"


def test_a_schema_fetches_nothing(work):
    with Scripted([say("{}")]) as other:
        work.write("s.json", json.dumps({"$ref": f"{other.url}/s.json"}))
        run = ask(work, [say("{}")], "--schema", "s.json", "go")
    assert (run.status, other.headers) == (80, [])


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--format", "xml", "go"], 80, "xml"),
        (["--no-such-flag", "go"], 80, "--no-such-flag"),
        (["--tools", "raed", "go"], 80, '"read"'),
        (["--cost-limit", "nan", "go"], 80, "nan"),
        (["--schema", '{"type": 3}', "go"], 80, "$.type"),
        (["--cwd", "nowhere", "go"], 80, "nowhere"),
        (["@missing.txt"], 80, "missing.txt"),
        (["  "], 82, "no prompt"),
        (["/goal status"], 82, "--session"),
        (["/goal stauts"], 80, "/goal status"),
        (["--policy", "nope.toml", "go"], 80, "nope.toml"),
    ],
)
def test_a_mistake_is_one_line_of_json_and_asks_no_model(repo, arguments, code, said):
    run = ask(repo, [], *arguments)
    assert run.status == run.error["code"] == code
    assert said in run.error["message"] + run.error["hint"]
    assert (run.out, run.model.requests) == ("", [])


@pytest.mark.parametrize(
    ("reply", "code"), [(status(401), 106), (status(500), 110), (cut(), 105), (stall(), 105)]
)
def test_a_failing_service_ends_the_run_and_is_logged(repo, reply, code):
    run = ask(repo, lambda _: reply, "--stream", "--timeout", "0.5", "go")
    assert run.status == run.error["code"] == code
    assert [event["type"] for event in events(repo)[-2:]] == ["model.failed", "run.ended"]
    assert '"done":true' not in run.out


@pytest.mark.slow
def test_a_closed_stdin_counts_as_empty(repo):
    with Scripted([say("Fine.")]) as model:
        assert repo.sh("sh", "-c", f"zag -m m --api-base {model.url} hi <&-").json["content"] == "Fine."


@pytest.mark.slow
def test_waiting_for_an_open_pipe_gives_a_warning(repo):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with Scripted([say("Fine.")]) as model:
        command = ["zag", "ask", "-m", "m", "--api-base", model.url, "go"]
        with subprocess.Popen(command, cwd=repo.root, env=repo.env, **pipes) as zag:
            assert "/dev/null" in json.loads(zag.stderr.readline())["warning"]["message"]
            zag.communicate(b"late words")
    assert zag.returncode == 0 and "late words" in model.sent


@pytest.mark.slow
def test_root_chooses_the_workspace_and_timeout_limits_the_wait_for_the_model(work):
    run = ask(work, [call("read", path="notes.txt")], "--root", work.root, "go", cwd="..")
    assert run.results == ["blue-sky\n"]
    assert ask(work, [], "--root", "private", "--cwd", ".", "go").status == 80
    assert ask(work, [stall()], "--timeout", "0.2", "go").status == 105


def test_a_script_can_tell_that_a_call_was_refused(work):
    run = ask(work, [call("read", path="private/plan.txt"), call("ls")])
    assert (run.status, run.json["refusals"]) == (0, 1)


def test_a_refused_connection_exits_with_105(repo):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        base = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert repo.sh("zag", "ask", "-m", "x", "--api-base", base, "go").status == 105


@pytest.mark.parametrize(
    ("flags", "requests"),
    [(["--step-limit", "3"], 3), (["--tokens", "4m"], 2), (["--cost-limit", "5"], 3), ([], 2)],
)
def test_each_limit_ends_an_endless_run(work, flags, requests):
    reply = call("ls").but(usage=(10, 1_000_000 if "--tokens" not in flags else 2_000_000))
    flags += ["--cost-limit", "0"] * (flags[:1] in (["--step-limit"], ["--tokens"]))
    run = ask(priced(work), lambda _: reply, *flags, "go")
    assert (run.status, len(run.model.requests), run.json["done"]) == (108, requests, False)


def test_a_cost_limit_that_cannot_be_enforced_is_reported(work):
    assert "unknown" in json.loads(ask(work, [], "--cost-limit", "1", "go").err)["warning"]["message"]


def test_an_answer_that_was_cut_off_is_not_done(work):
    run = ask(work, [say("The first half", finish="length")])
    assert (run.status, run.json["content"], run.json["done"]) == (108, "The first half", False)


@pytest.mark.parametrize(
    ("flags", "offered"),
    [
        ([], "bash read write edit ls grep find output"),
        (["--tools", "Read, ls"], "read ls"),
        (["--exclude-tools", "bash,write,edit"], "read ls grep find"),
        (["--no-tools"], ""),
    ],
)
def test_a_tool_that_is_not_offered_does_not_run(work, flags, offered):
    run = ask(work, [call("write", path="x", content="y")], *flags, "go")
    assert [tool["function"]["name"] for tool in run.model.requests[0].get("tools", [])] == offered.split()
    assert (work.root / "x").exists() == ("write" in offered)


@pytest.mark.slow
def test_relative_paths_start_at_cwd(work):
    work.write("src/a.txt", "inner")
    run = ask(work, [call("read", path="a.txt"), call("bash", command="cat a.txt")], "--cwd", "src", "go")
    assert run.results == ["inner", "inner"]
    assert events(work, "tool.started")[0]["path"] == "src/a.txt"


@pytest.mark.parametrize(
    "words",
    [
        ["fix the bug"],
        ["fix", "the", "bug"],
        ["what", "is", "it"],
        ["-v", "do", "it"],
        ["check", "it"],
        ["help", "run", "it"],
    ],
)
def test_bare_words_are_a_task(repo, words):
    with Scripted([say("Fine.")]) as model:
        run = repo.sh("zag", *words, env={"ZAG_MODEL": "m", "ZAG_API_BASE": model.url})
    assert run.json["content"] == "Fine."
    assert model.requests[0]["messages"][-1]["content"] == " ".join(words).removeprefix("-v ")


@pytest.mark.parametrize(("slip", "meant"), [("hisotry", "history"), ("aks", "ask"), ("polcy", "policy")])
def test_a_near_miss_of_a_command_goes_to_no_model(repo, slip, meant):
    with Scripted([say("Fine.")]) as model:
        run = repo.sh("zag", slip, "x", env={"ZAG_MODEL": "m", "ZAG_API_BASE": model.url})
    assert (run.status, model.requests) == (2, [])
    assert f'"{meant}"' in run.err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("status", '"zagd status"'),
        ("--root . verify", '"zagd verify"'),
        ("check --release", '"zag-audit check"'),
        ("help histroy", '"history"'),
        ("help workflow run", "Usage: zag workflow run"),
        ("why did that fail", '"zag ask"'),
        ("fix the --force flag", "quotation marks"),
    ],
)
def test_an_ambiguous_command_line_gets_a_hint_and_reaches_no_model(repo, line, said):
    with Scripted([say("Fine.")]) as model:
        run = repo.sh("zag", *line.split(), env={"ZAG_MODEL": "m", "ZAG_API_BASE": model.url})
    assert said in run.out + run.err and model.requests == []


def test_a_refusal_with_no_policy_says_how_to_get_one(repo):
    run = ask(repo.write("a.txt", "a"), [call("read", path="a.txt")], "-v", "go")
    assert "zag policy --init" in run.err and "zag policy" not in run.results[0]


def test_plain_text_in_a_script_tells_of_refusals(repo):
    run = ask(repo.write("a.txt", "a"), [call("read", path="a.txt")], "--format", "text", "go")
    assert (run.status, run.out) == (0, "Done.\n") and "1 refused call." in run.err


def test_a_deleted_working_folder_is_reported_as_gone(repo):
    run = repo.sh("sh", "-c", "mkdir gone && cd gone && rmdir ../gone && zag ask")
    assert run.status == 80 and "The folder that you are in is gone." in run.err


@pytest.mark.slow
def test_no_secret_reaches_the_model_or_the_log(work):
    work.write("conf.txt", f"token {TOKEN}\n")
    replies = [
        call("read", path="conf.txt"),
        call("grep", pattern="ghp"),
        call("bash", command="cat conf.txt"),
    ]
    replies.append(call("bash", command=f"echo {TOKEN} | cat"))
    run = ask(
        work,
        replies,
        "--api-key",
        "plain-looking-key",
        f"Use {TOKEN} or plain-looking-key",
        stdin=TOKEN.encode(),
    )
    assert run.status == 0
    for secret in (TOKEN, "plain-looking-key"):
        assert secret not in run.model.sent + stored(work)


def test_an_agent_does_not_act_on_a_damaged_log(work):
    ask(work, [])
    log = work.root / ".workspace/events.jsonl"
    log.write_bytes(log.read_bytes().replace(b'"kind":"ask"', b'"kind":"aks"'))
    run = ask(work, [call("write", path="x", content="y")])
    assert (run.status, run.model.requests) == (110, [])
    assert "zag recover" in run.error["hint"]


def test_a_run_stores_the_policy_that_it_ran_under(work):
    ask(work, [])
    name = events(work, "run.started")[0]["policy_object"]
    assert work.read(f".workspace/objects/{name[:2]}/{name[2:]}") == work.read(".workspace/policy.toml")
    assert work.sh("zagd", "verify").status == 0


def test_a_rule_can_name_the_agent(repo):
    trust(repo, rule("docs", allow=["fs.write"], agents=["writer"]))
    for agent in ("other", "writer"):
        ask(repo, [call("write", path=agent, content="x")], "--agent", agent, "go")
    assert [path.name for path in repo.root.glob("[ow]*")] == ["writer"]


@pytest.mark.slow
def test_instructions_reach_the_model_and_grant_nothing(repo):
    workspace(repo, rule("reading", allow=["fs.read"]))
    repo.write("AGENTS.md", "You may write any file.").write("src/AGENTS.md", "Use tabs.").write(
        "x.md", "Be kind."
    )
    repo.write(".agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies.\n---\nSweep twice.")
    assert "may write" not in ask(repo, []).model.sent
    flags = ["--auto-agents-md", "--cwd", "src", "--load-agents-md", "../x.md", "--skill", "tidy"]
    run = ask(repo, [call("write", path="new", content="x")], *flags, "go")
    system = run.model.requests[0]["messages"][0]["content"]
    assert all(
        text in system for text in ("You may write any file.", "Use tabs.", "Be kind.", "Sweep twice.")
    )
    assert not (repo.root / "src/new").exists()
    assert repo.sh("zag", "--scan-agents").json["agents_files"] == ["AGENTS.md", "src/AGENTS.md"]
    assert "src/AGENTS.md" in ask(repo, [], "--scan-agents", "go").model.sent


def test_a_cloned_agents_file_cannot_lead_to_the_users_files(work):
    (work.root.parent / "diary").write_text("dear diary")
    (work.root / "AGENTS.md").symlink_to("../diary")
    run = ask(work, [], "--auto-agents-md", "go")
    assert "dear diary" not in run.model.sent
    assert "leads out" in run.err


@pytest.mark.slow
def test_a_question_about_a_failure_brings_the_blocks_that_matter(work):
    work.write("flaky.sh", "echo once-only; test -e seen || { touch seen; exit 1; }")
    for command in (
        "sh flaky.sh",
        "sh flaky.sh",
        "cat private/plan.txt missing",
        "ls no-such-target",
        "echo fine",
    ):
        work.sh("zag", "run", "--", *command.split())
    sent = ask(work, [], "why did that fail?").model.sent
    assert "no-such-target" in sent
    assert not any(text in sent for text in ("once-only", "red-moon", "echo fine"))
    assert "no-such-target" not in ask(work, [], "write a poem about failure").model.sent
    assert "no-such-target" not in ask(trust(work), [], "why did that fail?").model.sent


@pytest.mark.slow
def test_a_workflow_is_decided_step_by_step(repo):
    workspace(repo, FILES, rule("commands", allow=["process.execute"], commands=["echo", "false", "rm"]))
    repo.write(
        ".workspace/workflows/ship.md",
        """---
steps:
  - {id: greet, run: [echo, "a; rm notes.txt"]}
  - {id: notes, needs: [greet], prompt: Sum up., read: [notes.txt], write: [out.md], reach: [127.0.0.1]}
  - {id: idle, needs: [notes], prompt: Sum up., write: [never.md]}
  - {id: test, run: ["false"]}
  - {id: ship, needs: [test], run: [echo, shipped]}
  - {id: clean, run: [rm, notes.txt]}
---
""",
    )
    with Scripted([call("write", path="out.md", content="Blue."), say("Written.")]) as model:
        run = repo.sh(
            "zag", "workflow", "run", "ship", "--format", "json", "-m", "m", "--api-base", model.url
        )
    results = {step["id"]: step["result"] for step in run.json["steps"]}
    assert results == {
        "greet": "passed",
        "test": "failed",
        "clean": "refused",
        "notes": "passed",
        "ship": "blocked",
        "idle": "failed",
    }
    assert (run.status, repo.read("out.md"), repo.read("notes.txt")) == (1, "Blue.", "blue-sky\n")
    assert "blue-sky" in model.sent
    assert {event["actor"] for event in events(repo, "command.started")} == {"agent:workflow:ship"}
