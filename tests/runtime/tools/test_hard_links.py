"""A hard link gives an agent no way around a rule for the file's other name."""

import pytest

from tests.support.agents import COMMANDS, FILES, USUAL, ask, rule, workspace
from tests.support.event_logs import audit, results
from tests.support.hooks import send, trusting
from tests.support.scripted import call, calls

pytestmark = pytest.mark.slow


def link(repo, **names):
    for name, original in names.items():
        (repo.root / name).hardlink_to(repo.root / original)
    return repo


@pytest.mark.parametrize("denied", ["private/**", "**/plan.txt"])
def test_no_tool_and_no_command_reads_a_denied_file_through_a_link(repo, denied):
    workspace(repo, FILES, COMMANDS, rule("private", deny=["fs.read"], paths=[denied]))
    link(repo.write("private/empty", ""), Twin="private/plan.txt", fine="notes.txt", blank="private/empty")
    (repo.root / "alias").symlink_to("Twin")
    reads = [call("read", path="Twin"), call("read", path="alias"), call("grep", pattern="moon|sky")]
    reads += [call("edit", path="Twin", old_string="red", new_string="tan")]
    lines = ["cat Twin", "sh -c 'cat * | cat'", "cat blank fine", "git status --short"]
    run = ask(repo, [calls(*reads, *(call("bash", command=line) for line in lines))])
    assert "red-moon" not in "".join(run.results) and repo.read("Twin") == "red-moon\n"
    assert "refuses" in run.results[0] and "fine" in run.results[2] and run.results[6] == "blue-sky"
    assert results(audit(repo))["undecided-action"] == "passed"


def test_a_command_cannot_write_a_protected_file_through_a_link(repo):
    workspace(repo, FILES, COMMANDS, rule("kept", deny=["fs.write"], paths=["notes.txt"]))
    link(repo, twin="notes.txt").commit()
    run = ask(repo, [call("bash", command="cat twin; echo x >> twin")])
    assert "blue-sky" in run.results[0] and repo.read("notes.txt") == "blue-sky\n"


def test_too_many_links_to_protect_are_named_as_the_cause(repo):
    workspace(repo, FILES, COMMANDS, rule("kept", deny=["fs.write"], paths=["notes.txt"]))
    link(repo.write("store/a", ""), **{f"store/{number}": "notes.txt" for number in range(1000)})
    (result,) = ask(repo, [call("bash", command="sh -c 'echo x > store/0'")]).results
    assert '1,000 more names through hard links, such as "store/0"' in result
    assert repo.read("notes.txt") == "blue-sky\n"


def test_git_works_beside_a_tracked_link_to_a_denied_file(repo):
    workspace(repo, *USUAL, rule("git", allow=["git.read"]))
    link(repo, twin="private/plan.txt").commit()
    run = ask(repo, [calls(call("bash", command="git status --short"), call("bash", command="git log -p"))])
    assert "twin" not in run.results[0] and "blue-sky" in run.results[1] and "red-moon" not in run.results[1]


def test_the_hook_refuses_a_link_to_a_denied_file(repo):
    link(trusting(repo).write(".env", "A=1\n").write("src/a", "a\n"), fine="src/a", **{"src/twin": ".env"})
    for line in ["cat src/twin", "cat src/t*", "grep -r A src", "node --env-file=src/twin", "ls > src/twin"]:
        assert "refuses" in send(repo, "claude-code", "Bash", {"command": line}).out, line
    assert "refuses" in send(repo, "claude-code", "Read", {"file_path": "src/twin"}).out
    for line in ["cat fine", "rm src/twin"]:
        assert send(repo, "claude-code", "Bash", {"command": line}).out == "", line
