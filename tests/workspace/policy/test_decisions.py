"""Tests of the policy's decisions, and of the requests that a command line makes."""

import random

import msgspec
import pytest

from tests.support.policies import policy_of
from zag_audit.core.folders import data_table
from zag_audit.workspace.policy.alike_paths import AllowedReads
from zag_audit.workspace.policy.capabilities import CAPABILITIES, EFFECTS
from zag_audit.workspace.policy.decision import Decision, decide
from zag_audit.workspace.policy.requests import Request, command_requests
from zag_audit.workspace.policy.rules import SCOPES, Policy, parse_policy


def reach(request, **scope):
    """Whether an allow rule with this scope covers the request, and whether a deny rule does."""
    names = [request.capability]
    allowed = decide(policy_of({"allow": names, **scope}), request)
    denied = decide(policy_of({"allow": names}, {"deny": names, **scope}), request)
    return {(True, True): "sure", (False, True): "doubt", (False, False): "no"}[
        allowed.rule == "r0", denied.rule == "r1"
    ]


@pytest.mark.parametrize("capability", CAPABILITIES)
def test_deny_beats_ask_beats_allow_and_no_rule_refuses(capability):
    request = Request(capability, "a", "example.com", ("x",), "me")
    allow, ask, deny = ({effect: [capability]} for effect in EFFECTS)
    others = {"allow": [name for name in CAPABILITIES if name != capability]}
    assert decide(policy_of(others), request) == Decision(
        "deny", "no-rule", None, f"No rule allows this use of {capability}."
    )
    assert decide(policy_of(allow, ask, deny), request) == Decision("deny", "rule", "r2", "Reason 2.")
    assert decide(policy_of(allow, ask), request) == Decision("ask", "rule", "r1", "Reason 1.")
    alone = "ask" if capability in ("fs.delete", "git.push") else "allow"
    assert decide(policy_of(allow), request).effect == alone


def test_an_irreversible_action_asks_unless_a_matching_rule_is_unattended():
    rules = [{"allow": ["fs.delete"]}, {"allow": ["fs.delete"], "paths": ["build"], "unattended": True}]
    assert decide(policy_of(*rules), Request("fs.delete", "build/a")).effect == "allow"
    asked = decide(policy_of(*rules), Request("fs.delete", "src/a"))
    assert (asked.effect, asked.ground, asked.rule) == ("ask", "irreversible", "r0")
    assert decide(policy_of(*rules, {"ask": ["fs.delete"]}), Request("fs.delete", "build/a")).effect == "ask"


@pytest.mark.parametrize(
    ("scope", "host", "wanted"),
    [
        ("example.com", "EXAMPLE.com.:8443", "sure"),
        ("Example.com.", "example.com", "sure"),
        ("example.com", "a.example.com", "no"),
        ("example.com", "example.com.example.org", "no"),
        ("example.com:443", "example.com:443", "sure"),
        ("example.com:443", "example.com:80", "no"),
        ("example.com:443", "example.com", "doubt"),
        ("::1", "[0:0:0:0:0:0:0:1]:80", "sure"),
        ("[::1]:80", "[::1]:81", "no"),
        ("[2001:DB8::1]", "2001:db8:0::1", "sure"),
        ("127.0.0.1", "[::ffff:127.0.0.1]:1", "sure"),
        ("bücher.example", "xn--bcher-kva.example", "sure"),
        *(
            ("127.0.0.1", odd, "doubt")
            for odd in ("", "127.1", "0x7f000001", "a@127.0.0.1", "http://a", "a..b")
        ),
    ],
)
def test_a_host_scope_matches_exactly_loosely_or_not_at_all(scope, host, wanted):
    assert reach(Request("network.connect", host=host), hosts=[scope]) == wanted


@pytest.mark.parametrize(
    ("glob", "path", "wanted"),
    [
        ("src/**", "./x/../src//a/b.py", "sure"),
        ("./src/", "src/a/b.py", "sure"),
        ("src/**", "src/../a.py", "no"),
        ("src", "src2/a.py", "no"),
        ("*.md", "docs/a.md", "no"),
        ("**/*.md", "a.md", "sure"),
        ("**/*.md", "a.md/b/.c.md", "sure"),
        ("a/**/z", "a/b/c/z", "sure"),
        ("app/[id]/*", "app/[id]/page", "sure"),
        ("src/*", "src/a/b.py", "doubt"),
        ("src/**", "SRC/a.py", "doubt"),
        *(("**", out, "doubt") for out in ("../a", "a/../../b", "/tmp/a", "..\\a", "C:/a")),
    ],
)
def test_a_path_glob_matches_exactly_loosely_or_not_at_all(glob, path, wanted):
    assert reach(Request("fs.read", path), paths=[glob]) == wanted


def test_a_request_for_a_whole_folder_matches_the_deny_rules_inside_it():
    assert reach(Request("fs.delete", "src"), paths=["src/keep"]) == "doubt"
    assert reach(Request("fs.delete", "src", recursive=True), paths=["**/*.db"]) == "doubt"
    assert reach(Request("fs.delete", "src/a", recursive=True), paths=["src/*"]) == "doubt"
    assert reach(Request("fs.delete", "src/a", recursive=True), paths=["src/**"]) == "sure"
    assert reach(Request("fs.delete", "build", recursive=True), paths=["src/**"]) == "no"


@pytest.mark.parametrize(
    ("line", "glob", "effect"),
    [
        ("git clean", "src/**", "ask"),
        ("rm -r build", "**/.env", "ask"),
        ("git clean", "**", "deny"),
        ("rm -r src", "src/*/keep", "deny"),
        ("rm -r a/.env", "**/.env", "deny"),
        ("rm -r a/keys/b", "**/keys/**", "deny"),
    ],
)
def test_a_command_that_names_no_denied_path_is_left_to_the_sandbox(line, glob, effect):
    rules = f'[[rule]]\nid = "a"\nbecause = "b"\ndeny = ["fs.delete"]\npaths = ["{glob}"]\n'
    rules += '[[rule]]\nid = "c"\nbecause = "d"\nallow = ["fs.delete"]\n'
    assert decide(parse_policy(rules), command_requests(line.split())[-1]).effect == effect


@pytest.mark.parametrize(
    ("scope", "line", "wanted"),
    [
        ("git  status", "git status -s", "sure"),
        ("git status", "git statuses", "no"),
        ("git status", "git", "no"),
        ("git push", "git commit -m push", "no"),
        ("git push", "git -C src push", "doubt"),
        ("git push --force", "git push origin --force", "doubt"),
        ("git push --force", "git push origin", "no"),
        ("rm", "/bin/rm a", "doubt"),
        ("rm", "", "doubt"),
    ],
)
def test_a_command_scope_matches_exactly_loosely_or_not_at_all(scope, line, wanted):
    assert reach(Request("process.execute", command=tuple(line.split())), commands=[scope]) == wanted


def test_an_agent_scope_matches_by_name_and_every_scope_must_match():
    found = [reach(Request("mcp.invoke", agent=name), agents=["a"]) for name in ("a", "b", "")]
    assert found == ["sure", "no", "doubt"]
    assert reach(Request("fs.read", "docs/x", agent="a"), agents=["a"], paths=["src"]) == "no"


EVERYTHING = policy_of({"allow": list(CAPABILITIES), "unattended": True})
UNREAD = ["policy.toml", "events.jsonl", "objects", "objects/ab/cd", "recovery/damaged", "x/../Policy.toml"]


@pytest.mark.parametrize("capability", SCOPES["paths"])
def test_no_policy_allows_access_to_protected_files(capability):
    def ground(path, **more):
        return decide(EVERYTHING, Request(capability, path, **more)).ground

    for name in UNREAD:
        assert {ground(f"{start}.workspace/{name}") for start in ("", "./", "../r/", "/r/")} == {"protected"}
    only_read = (".workspace/settings.toml", ".workspace/evidence/a", ".workspace/", ".", "..", "/tmp/a")
    assert {ground(path) for path in only_read} == {"rule" if capability == "fs.read" else "protected"}
    assert ground(".", recursive=True) == ground("") == "protected"
    assert ground(".workspace/rules/a.md") == ground(".workspace/objects.md") == "rule"


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("make test", []),
        ("/bin/rm -f a -- -b", ["fs.delete a", "fs.delete -b"]),
        ("rm /r/src/../a /rx/b", ["fs.delete a", "fs.delete /rx/b"]),
        ("git -C src -c a=b push origin", ["git.push"]),
        ("git commit -m push", ["git.commit"]),
        ("git reset a", []),
        ("git reset a --hard", ["fs.delete"]),
        ("kill -9 1", ["process.signal"]),
        ("cp a/b c/", ["fs.read a/b", "fs.write c/b"]),
        ("mv a b", ["fs.read a", "fs.write b", "fs.delete a"]),
        ("head -n 3 a", ["fs.read a"]),
        ("cat", []),
        ("sed -Ei.bak s/a/b/ c", ["fs.write c"]),
        ("sed -i -e p c d", ["fs.write c", "fs.write d"]),
        ("sed -i .bak s/a/b/ c", ["fs.write c"]),
        ("sed -n p c", []),
        ("chmod +x a", ["fs.write a"]),
        ("chmod -x a", ["fs.write a"]),
        ("git diff --output=a", ["fs.write", "git.read"]),
        ("find . -exec rm {} +", ["process.execute", "fs.delete"]),
        ("xargs rm", ["process.execute", "fs.delete"]),
        ("env A=1 timeout -s INT 5s rm a", ["process.execute", "process.execute", "fs.delete a"]),
        ("ssh -p 22 me@example.com ls", ["network.connect", "remote.execute example.com"]),
    ],
)
def test_a_known_command_needs_its_own_capability(line, wanted):
    first, *rest = command_requests(line.split(), "me", "/r")
    assert first == Request("process.execute", command=tuple(line.split()), agent="me")
    assert [f"{r.capability} {r.path or r.host}".strip() for r in rest] == wanted


def test_a_commands_requests_resolve_its_folder_and_note_recursion():
    assert command_requests(["rm", "-rf", "../a"], folder="src/x")[1] == Request(
        "fs.delete", "src/a", command=("rm", "-rf", "../a"), recursive=True
    )
    assert not command_requests(["tee", "-a", "x"])[1].recursive
    for capability, kind, *_ in data_table("commands/capabilities"):
        assert capability in CAPABILITIES
        assert kind in ("paths", "inputs", "sources", "target", "later", "host", "address", "command", "none")


FACTS = {
    "hosts": ["example.com", "example.com:443", "::1"],
    "paths": ["src", "src/a.py", "docs/a.md", "**", "**/*.py"],
    "commands": ["git", "git push", "rm"],
    "agents": ["a", "b"],
}
OUTSIDE = {"servers": ["db", "DB"], "tools": ["get", "db__get"]}


def any_rule(chance, capability, effect):
    fitting = [scope for scope in SCOPES if capability in SCOPES[scope] and chance.random() < 0.4]
    rule = {effect: [capability]} | {scope: chance.sample((FACTS | OUTSIDE)[scope], 1) for scope in fitting}
    may_be_unattended = effect == "allow" and capability in ("fs.delete", "git.push")
    return rule | {"unattended": may_be_unattended and chance.random() < 0.5}


@pytest.mark.parametrize("capability", CAPABILITIES)
def test_order_never_matters_and_a_deny_never_allows_more(capability):
    chance, seen = random.Random(capability), set()
    for _ in range(40):
        rules = [any_rule(chance, capability, effect) for effect in chance.choices(EFFECTS, (4, 1, 1), k=4)]
        *plain, deny = policy_of(*rules, any_rule(chance, capability, "deny")).rules
        for _ in range(15):
            host, path, line, agent = (chance.choice([*FACTS[scope], "", "../x"]) for scope in FACTS)
            request = Request(capability, path, host, tuple(line.split()), agent, chance.random() < 0.2)
            if capability == "mcp.invoke":
                server, tool = (chance.choice([*names, ""]) for names in OUTSIDE.values())
                request = msgspec.structs.replace(request, server=server, tool=tool)
            before = decide(Policy(tuple(plain)), request)
            assert decide(Policy(tuple(chance.sample(plain, 4))), request) == before
            after = decide(Policy((*plain, deny)), request)
            assert after == before or after.effect == "deny"
            stored = msgspec.json.encode((request, before))
            assert msgspec.json.decode(stored, type=tuple[Request, Decision]) == (request, before)
            seen.add(before.effect)
    assert seen == set(EFFECTS)


def test_one_decision_for_alike_paths_gives_each_path_its_own_result():
    chance = random.Random(1)
    names = ["a", "b", "A", "src", ".env", ".ENV", "x.key", "é.KEY", "[x]", "x", ".git", "lfs", ".workspace"]
    names += ["objects", "c:", "a\\b", "other", "more"]
    steps = ["**", "*", "a", "src", ".env", "*.key", "[x]", "?"]
    for _ in range(20):
        globs = [["/".join(chance.choices(steps, k=chance.randint(1, 3)))] for _ in range(4)]
        policy = policy_of(
            {"allow": ["fs.read"], "paths": [*globs[0], "*/*/**"]},
            {"deny": ["fs.read"], "paths": globs[1], "except_paths": [f"{globs[2][0]}/a"]},
            {"ask": ["fs.read"], "paths": [f"{globs[3][0]}/x"]},
        )
        allowed = AllowedReads(policy, "coder")
        for path in ("/".join(chance.choices(names, k=chance.randint(1, 4))) for _ in range(400)):
            wanted = decide(policy, Request("fs.read", path, agent="coder")).effect == "allow"
            assert (path in allowed) == wanted, (globs, path)
        assert "/etc/hosts" not in allowed
