"""Tests of `zag-audit replay --suggest`: what a suggested policy keeps, widens and leaves out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.agent_sessions import transcript
from tests.support.agents import rule
from zag_audit.workspace.activity.policy_replay import RecordedAction, replay
from zag_audit.workspace.activity.suggestion import suggest_policy
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import Policy, parse_policy
from zag_audit.workspace.policy.shell.parser import parse_line
from zag_audit.workspace.policy.shell.requests import line_requests


def bash(*lines):
    return [("Bash", {"command": line}) for line in lines]


def writes(*paths):
    return [("Write", {"file_path": path, "content": ""}) for path in paths]


def suggested(repo, uses):
    run = repo.write("../a.jsonl", transcript(*uses)).run("replay", "--from", "../a.jsonl", "--suggest")
    assert run.status == 0, run.err
    return run.out


def answers(text, *lines, agent="claude-code"):
    actions = [RecordedAction("", 1, tuple(line_requests(parse_line(each), agent))) for each in lines]
    return [replay(parse_policy(text), [action]).actions[0].effect for action in actions]


def test_every_deny_and_ask_rule_is_kept_even_if_the_work_broke_it(repo):
    policy = rule("private", deny=["fs.read"], paths=["private"], except_paths=["private/open"])
    policy += rule("claude-code-allow-process.execute", ask=["process.execute"], commands=["make"])
    text = suggested(repo.write(".workspace/policy.toml", policy), bash("cat private/a", "make all"))
    assert all(parse_policy(text).rule(each.id) == each for each in parse_policy(policy).rules)
    assert answers(text, "cat private/a", "make all") == ["deny", "ask"]
    assert 'Rule "private" denies 1 recorded request' in text
    assert text.count("It wins over the allow rules above") == 1
    assert "It wins" not in suggested(repo, bash("ls"))
    again = suggested(repo.write(".workspace/policy.toml", text), bash("cat private/a", "make all"))
    assert parse_policy(again) == parse_policy(text)


def test_what_only_a_shell_knows_and_a_secret_stay_out(repo):
    token = "ghp_" + "a1B2" * 9
    lines = ('echo x > "$OUT"', 'rm -rf "$D"', 'git "$JOB"', '"$TOOL" x', f"touch {token}", f"make {token}")
    text = suggested(repo, [*bash(*lines, 'cd "$D" && rm a'), *writes(f"a/{token}")])
    assert parse_policy(text) and not any(each in text for each in ("${", "redacted", token))


def test_like_work_is_allowed_and_other_work_is_not(repo):
    uses = bash("git add a", "npm run test -- a", "pytest tests/a.py", "python3 tools/x.py")
    text = suggested(repo, uses + writes("src/a.py", "src/b/c.py", "one/file", "a.md", "b.md"))
    like = (
        "git add b",
        "npm run test",
        "pytest -q",
        "python3 tools/x.py 1",
        "pytest >src/d/e",
        "pytest >c.md",
    )
    assert set(answers(text, *like)) == {"allow"}
    unlike = ("git config a b", "npm run deploy", "python3 -c 1", "pytest >one/other", "pytest >setup.py")
    assert set(answers(text, *unlike) + answers(text, "pytest", agent="codex")) == {"deny"}
    assert "Wider than the work in: *.md and src/**" in text and "BLANKET" not in text


def test_pushes_deletes_hosts_and_the_settings_of_ci_are_not_widened(repo):
    uses = bash("git push origin a", "rm a", "docker run x", 'wget "$URL"')
    uses += [("WebFetch", {"url": f"https://{name}.example.com/"}) for name in "abc"]
    text = suggested(repo, uses + writes(*(f".github/workflows/{name}.yml" for name in "abc")))
    assert answers(text, "git push --force", "rm -r src", "docker run y") == ["ask"] * 3
    others = [
        Request("network.connect", host="d.example.com:443", agent="claude-code"),
        Request("network.connect", agent="claude-code"),
        Request("fs.write", ".github/workflows/d.yml", agent="claude-code"),
    ]
    assert {decide(parse_policy(text), each).effect for each in others} == {"deny"}
    assert "network.connect to an unnamed host" in text.replace("\n# ", " ")


def test_an_unattended_push_stays_as_it_was():
    requests = tuple(line_requests(parse_line("git push origin work"), "zag"))
    text = suggest_policy([RecordedAction("log", 1, requests, ("allow",) * len(requests))], Policy())
    assert answers(text, "git push origin work", "git push origin main", agent="zag") == ["allow", "deny"]
    assert "# UNATTENDED" in text


@pytest.mark.parametrize(
    "line", ["echo $(date)", "python3.12 -c 1", "git -C a status", "make", "node", "cmd.exe /c dir"]
)
def test_a_command_that_can_do_anything_stands_under_a_comment_that_says_so(repo, line):
    text = suggested(repo, bash(line, "ls"))
    plain = "\n\n".join(part for part in text.split("\n\n") if not part.startswith("# BLANKET"))
    assert answers(text, line) + answers(plain, line, "ls") == ["allow", "deny", "allow"]


def test_much_work_gives_a_short_policy_that_counts_what_it_leaves_out(repo):
    uses = writes(*(f"src/p{n % 9}/f{n}.py" for n in range(300)))
    uses += bash(*(f"tool{n} x" for n in range(130)), "tool99 y")
    text = suggested(repo, uses + [(f"Odd{n}", {}) for n in range(30)])
    assert text.count("\n") < 80 and "No rule here covers 10 recorded requests" in text
    assert answers(text, "tool99") == ["allow"]


names = st.text(st.sampled_from("ab .*?[]{},!$~'\"\\\n\x1b\x7f;|é😀#-"), min_size=1, max_size=6)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.lists(st.tuples(names, names), min_size=1, max_size=4), names)
def test_any_work_gives_a_policy_that_parses_and_covers_it_or_says_so(pairs, agent):
    requests = [Request("fs.write", path, agent=agent) for a, b in pairs for path in (f"d/{a}x", b)]
    requests += [Request("process.execute", command=(a, b), agent=agent) for a, b in pairs]
    requests += [Request("mcp.invoke", server=a, tool=b, agent=agent) for a, b in pairs]
    requests += [Request("network.connect", host=a, agent=agent) for a, _ in pairs]
    text = suggest_policy([RecordedAction("log", 1, (each,)) for each in requests], Policy())
    policy = parse_policy(text)
    left = sum(decide(policy, each).effect != "allow" for each in requests)
    assert f"No rule here covers {left} recorded" in text if left else "No rule here" not in text
    assert decide(policy, Request("fs.write", "another/file", agent=agent)).effect == "deny"


def test_a_place_outside_the_root_is_named_exactly_and_a_private_one_never(repo):
    paths = ("/home/someone/notes/a.md", "/home/someone/.config/x/y", "/tmp/x/y")
    text = suggested(repo, writes(*paths * 3, "/srv/once/a") + bash("cat $FILE", 'cd "$D"; echo > a/b'))
    granted = [each for each in parse_policy(text).rules if each.effect == "allow" and not each.commands]
    assert [(each.capabilities, each.paths) for each in granted] == [(("fs.write",), ("~/notes/a.md",))]
    assert "# OUTSIDE THE ROOT" in text


def test_work_that_read_everywhere_gets_a_blanket_for_reads_that_says_so(repo):
    text = suggested(repo, [("Grep", {"pattern": "x"}), ("Read", {"file_path": "/usr/include/stdio.h"})])
    paths = ("/usr/include/errno.h", "/home/someone/.aws/x", "/srv/app/.env")
    reads = [Request("fs.read", path, agent="claude-code", home="/home/someone") for path in paths]
    assert [decide(parse_policy(text), each).effect for each in reads] == ["allow", "deny", "deny"]
    assert "# BLANKET: every file that no rule denies, also outside the root" in text
