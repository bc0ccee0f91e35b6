"""What a sandboxed command can do to the settings of other agents, and read in those of git."""

import pytest

from tests.support.sandboxes import GIT, put
from zag_audit.workspace.policy.hooked_agents import HOOK_SETTINGS


def test_a_script_cannot_change_the_settings_of_another_agent(box):
    for name in HOOK_SETTINGS:
        put(box.root / name, "{}")
    changes = [f"{verb} {name}" for name in HOOK_SETTINGS for verb in ("echo x >", "rm")]
    allowed = "mkdir .claude/commands && echo x > .claude/commands/a.md"
    assert box.succeeding([*changes, "mv .claude old", allowed]) == [allowed]


def test_settings_that_a_script_creates_are_renamed_with_a_warning(box):
    host = box.host()
    script = (
        "mkdir .claude own; echo x > .claude/settings.local.json; echo x > own/hooks.json; ln -s own .codex"
    )
    box.out(script, host=host)
    assert [name for name in HOOK_SETTINGS if (box.root / name).exists()] == []
    assert [path.read_text() for path in box.root.glob(".claude/*.refused")] == ["x\n"]
    assert [text.split()[0] for text in host.take_warnings()] == [".claude/settings.local.json", ".codex"]


@pytest.mark.parametrize("granted", [(), (GIT,)])
def test_a_command_sees_no_login_in_gits_config(box, granted):
    box.outside(
        "git init -q; git remote add a https://me:red-moon@git.example.com/a.git;"
        "git remote add b https://red-moon@git.example.com/b; git remote add c ssh://git@git.example.com/c;"
        "git config http.https://git.example.com/.extraHeader 'Authorization: basic red-moon'"
    )
    seen = box.out("cat .git/config; git remote -v; git config -l", granted=granted)
    assert "red-moon" not in seen
    assert "https://git.example.com/a.git" in seen and "ssh://git@git.example.com/c" in seen
    assert box.succeeding(["echo x >> .git/config", "git config a.b c"], granted=granted) == []
    assert box.outside("cat .git/config").count("red-moon") == 3
