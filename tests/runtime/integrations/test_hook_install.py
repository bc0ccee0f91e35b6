"""Tests of `zag hook install` and `uninstall`, of the installed command, and of what `zag doctor` sees."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agents import workspace
from tests.support.repos import as_json
from zag_audit.core.datafiles.json import JsonFile
from zag_audit.core.datafiles.json_editor import JsonEditor
from zag_audit.workspace.policy.hooked_agents import HOOKED_AGENTS

CLAUDE, CODEX, GEMINI, CURSOR = (agent.settings_file for agent in HOOKED_AGENTS.values())
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh # é"}]}
SETTINGS = {"env": {"A": "http://a/*b*/"}, "hooks": {"PreToolUse": [THEIRS], "Stop": [THEIRS]}, "z": 1.10}
COMMENTED = """\
// Ours.
{
    "hooks": { // by event
        "BeforeTool": [
            {"hooks": [{"type": "command", "command": "a"}]} // keep, this
            /* and ] this */
        ],
        "AfterTool": [ /* none yet */ ]
    },
    "theme": "dark" // last
}
"""


@pytest.fixture
def project(repo):
    return workspace(repo)


def hook(repo, *arguments, status=0):
    run = repo.sh("zag", "hook", *arguments)
    assert run.status == status and "Traceback" not in run.err and "fault in" not in run.err, run.err
    return run


def data(repo, file):
    return JsonFile(repo.read(file).removeprefix("\ufeff"), file, comments=True).root


def entry(settings, event):
    last = settings["hooks"][event][-1]
    return last["hooks"][0] if "hooks" in last else last


def doctor(repo, name):
    status, facts = as_json(repo, "zag", "doctor")
    (trial,) = (trial for trial in facts["trials"] if trial["name"] == name)
    assert status == (trial["result"] == "fails")
    return trial["result"], trial["detail"]


@pytest.mark.parametrize("agent", HOOKED_AGENTS.values(), ids=list(HOOKED_AGENTS))
def test_a_new_file_covers_each_event_and_tool_and_goes_again(project, agent):
    hook(project, "install", agent.name)
    text, settings = project.read(agent.settings_file), data(project, agent.settings_file)
    assert text == json.dumps(settings, indent=2) + "\n"
    assert tuple(settings["hooks"]) == agent.events
    assert "matcher" not in text and "$" not in text and "/venv" not in text and str(project.root) not in text
    ours = entry(settings, agent.before)
    assert ours["timeout"] == (600_000 if agent.name == "gemini-cli" else 600)
    assert (settings.get("version"), ours.get("failClosed")) == (
        (1, True) if agent.name == "cursor" else (None, None)
    )
    assert "already" in hook(project, "install", agent.name).out
    assert project.read(agent.settings_file) == text
    hook(project, "uninstall", agent.name)
    assert not (project.root / agent.settings_file).parent.exists()
    assert "no hook" in hook(project, "uninstall", agent.name).out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claude-code", json.dumps(SETTINGS, indent=4, ensure_ascii=False).replace("1.1", "1.10")),
        ("claude-code", "\ufeff" + json.dumps(SETTINGS, indent="\t").replace("\n", "\r\n") + "\r\n"),
        ("claude-code", json.dumps(SETTINGS, separators=(",", ":"))),
        ("claude-code", '{\n  "hooks": {\n    "PreToolUse": [],\n    "PostToolUse": [\n    ]\n  }\n}'),
        ("claude-code", ""),
        ("codex", '{"hooks": {}}'),
        ("gemini-cli", COMMENTED),
        ("gemini-cli", "// nothing yet\n{ }"),
        ("cursor", '{\n  "hooks": {\n    "preToolUse": [\n      { "command": "a" }\n    ]\n  }\n}\n'),
        ("cursor", '{ "version": 1 }\n'),
    ],
)
def test_install_only_adds_and_uninstall_gives_back_each_byte(project, name, text):
    file = HOOKED_AGENTS[name].settings_file
    hook(project.write(file, text), "install", name)
    installed, remaining = project.read(file), iter(project.read(file))
    assert all(character in remaining for character in "".join(text.split()))
    assert all(
        "zag hook" in entry(data(project, file), each)["command"] for each in HOOKED_AGENTS[name].events
    )
    if "\r\n" in text:
        assert (
            installed
            == "\ufeff" + json.dumps(data(project, file), indent="\t").replace("\n", "\r\n") + "\r\n"
        )
    hook(project, "uninstall", name)
    assert project.read(file) == text
    assert not list(project.root.parent.glob("home/.config/zag/before-hooks/*"))


def test_uninstall_keeps_what_was_added_since(project):
    hook(project.write(GEMINI, COMMENTED), "install", "gemini-cli")
    hook(project.write(GEMINI, project.read(GEMINI).replace("dark", "light")), "uninstall", "gemini-cli")
    assert project.read(GEMINI) == COMMENTED.replace("dark", "light")
    hook(project, "install", "claude-code")
    settings = data(project, CLAUDE)
    settings["hooks"]["PreToolUse"][0]["hooks"] += THEIRS["hooks"]
    settings["hooks"]["PostToolUse"].append(THEIRS)
    assert "already" in hook(project.write(CLAUDE, json.dumps(settings)), "install", "claude-code").out
    hook(project, "uninstall", "claude-code")
    assert data(project, CLAUDE) == {
        "hooks": {"PreToolUse": [{"hooks": THEIRS["hooks"]}], "PostToolUse": [THEIRS]}
    }


@given(st.lists(st.sampled_from(["", " ", "\n  ", "\r\n", "/* , ] */", "// a, ]\n"]), min_size=6, max_size=6))
def test_the_editor_keeps_each_comment_wherever_it_stands(gaps):
    text = "[{}1{},{}2{},{}3{}]".format(*gaps)
    for index in range(3):
        editor = JsonEditor(text, "a.json", comments=True)
        editor.append((), {"a": [4]})
        assert editor.file.root == [1, 2, 3, {"a": [4]}]
        editor.remove((3,))
        assert editor.text == text
        editor.remove((index,))
        assert editor.file.root == [number for number in (1, 2, 3) if number != index + 1]
        assert editor.text.count(", ]") >= "|".join(gaps).count(", ]")


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("claude-code", '{\n  "a": 1\n  "b": 2\n}', ":3:3"),
        ("claude-code", '{\n  // a\n  "a": 1\n}', ":2:3: error: The file has a comment"),
        ("claude-code", '{"hooks": {}, "hooks": {}}', ":1:15"),
        ("claude-code", '{"hooks": null}', ":1:11: error: This must be an object"),
        ("claude-code", '{"hooks": {"PreToolUse": {}}}', ":1:26: error: This must be a list"),
        ("claude-code", '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}', "no command"),
        ("claude-code", "{}".encode("utf-16"), "UTF-16"),
        ("codex", "\ufeff{}", "byte-order mark"),
        ("codex", '{"$schema": "a"}', ':1:2: error: Unknown key "$schema"'),
        ("codex", '{"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}', ":1:41: error: Invalid enum"),
        ("codex", '{"hooks": {"Stop": [{"hooks": [{"type": "agent", "timeout": 1.5}]}]}}', ":1:61"),
        ("codex", '{"hooks": {"Stop": {}}}', ":1:20"),
        ("claude-code", '{"hooks": {"PreToolUse": [{"matcher": {}, "hooks": []}]}}', ":1:39"),
        ("claude-code", '{"hooks": {"PreToolUse": [{"type": "command", "command": "a"}]}}', '"hooks"'),
        ("gemini-cli", '{"a": 1,}', ":1:"),
        ("cursor", "[]", "must be an object"),
        ("cursor", '{"hooks": {"preToolUse": [{"command": "uv run zag hook cursor"}]}}', "recorded twice"),
    ],
)
def test_a_file_that_the_agent_would_not_read_is_refused_with_its_place(project, name, text, wanted):
    file = HOOKED_AGENTS[name].settings_file
    before = (project.write(file, text).root / file).read_bytes()
    said = hook(project, "install", name, status=2).err
    assert file in said and wanted in said
    assert (project.root / file).read_bytes() == before


def test_install_needs_a_trusted_policy_and_uninstall_does_not(repo):
    assert "zag policy --init" in hook(repo, "install", "codex", status=2).err
    assert not (repo.root / ".codex").exists()
    hook(workspace(repo), "install", "codex")
    repo.write(".workspace/policy.toml", repo.read(".workspace/policy.toml") + "\n")
    assert "zag policy --trust" in hook(repo, "install", "cursor", status=2).err
    hook(repo, "uninstall", "codex")
    assert not (repo.root / ".codex").exists() and not (repo.root / ".cursor").exists()


def test_install_warns_where_a_rule_that_asks_will_refuse(repo):
    repo.sh("zag", "policy", "--init")
    assert '"ask-before-changes"' in hook(repo, "install", "codex").err
    assert hook(repo, "install", "claude-code").err == ""


def test_install_writes_through_no_link_that_leaves_the_project(project, tmp_path):
    (tmp_path / "shared").mkdir()
    (project.root / ".claude").symlink_to(tmp_path / "shared")
    assert "link" in hook(project, "install", "claude-code", status=2).err
    assert not list((tmp_path / "shared").iterdir())


def installed_command(project):
    hook(project, "install", "codex")
    return entry(data(project, CODEX), "PreToolUse")["command"]


@pytest.mark.slow_but_first
@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish"])
def test_the_installed_command_passes_the_answer_on_in_each_shell(project, shell):
    if not shutil.which(shell):
        pytest.skip(f"no {shell}")
    command = installed_command(project)
    for line, wanted in (("cat notes.txt", False), ("cat private/plan.txt", True)):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
        call |= {"cwd": str(project.root), "session_id": "s", "tool_use_id": line}
        run = project.sh(shell, "-c", command, stdin=json.dumps(call).encode())
        assert (run.status, "deny" in run.out) == (0, wanted), run.err


@pytest.mark.parametrize("program", [None, "#!/bin/sh\nexit 1", "#!/bin/sh\nkill -9 $$", "#!/no/python"])
def test_the_installed_command_blocks_when_zag_is_missing_or_broken(project, program):
    command, folder = installed_command(project), project.root / "bin"
    folder.mkdir()
    (folder / "cat").symlink_to(shutil.which("cat"))
    if program:
        project.write("bin/zag", program).sh("chmod", "+x", "bin/zag")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, shell=True, env={"PATH": str(folder)}, **pipes) as process:
        process.stdin.write(b" " * 2**20)  # Codex lets the call pass if this write fails
        process.stdin.close()
        assert b"no tool may run" in process.stderr.read()
    assert process.returncode == 2


def test_the_installed_command_blocks_when_zag_hangs(project):
    command = installed_command(project).replace("--deadline 60", "--deadline 1")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, shell=True, cwd=project.root, env=project.env, **pipes) as process:
        assert b"no answer in 1 s" in process.stderr.readline()  # zag was waiting for the end of its input
        process.stdin.close()
        assert b"no tool may run" in process.stderr.read()
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("edit", "wanted"),
    [
        (lambda hooks: hooks.pop("PostToolUseFailure"), "PostToolUseFailure does not run it"),
        (lambda hooks: hooks["PreToolUse"][0].update(matcher="Bash"), "only for some tools"),
        (lambda hooks: hooks["PreToolUse"][0]["hooks"][0].update({"async": True}), "edited"),
        (lambda hooks: hooks["PreToolUse"][0]["hooks"][0].update(command="zag hook claude-code"), "outdated"),
        (lambda hooks: hooks["PreToolUse"].extend(hooks["PostToolUse"]), "more than once"),
        (lambda hooks: hooks.update(Stop=hooks["PreToolUse"]), "Stop is no event"),
    ],
)
def test_the_doctor_notices_a_hook_that_is_not_whole_and_install_repairs_it(project, edit, wanted):
    hook(project, "install", "claude-code")
    settings, whole = data(project, CLAUDE), data(project, CLAUDE)
    edit(settings["hooks"])
    result, detail = doctor(project.write(CLAUDE, json.dumps(settings)), "claude-code")
    assert result == "fails" and wanted in detail
    hook(project, "install", "claude-code")
    assert data(project, CLAUDE) == whole


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}'),
        ("claude-code", "../home/.claude/settings.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false"),
        ("gemini-cli", GEMINI, '{"hooksConfig": {"enabled": false}}'),
        ("gemini-cli", "../home/.gemini/settings.json", '{"hooksConfig": {"disabled": ["zag"]}}'),
    ],
)
def test_install_and_the_doctor_name_a_setting_that_switches_the_hook_off(project, name, file, text):
    shown = file.replace("../home", "~")
    assert shown in hook(project.write(file, text), "install", name, status=1).err
    result, detail = doctor(project, name)
    assert result == "fails" and shown in detail


@pytest.mark.slow
def test_the_doctor_shows_which_agents_are_covered(project):
    assert doctor(project.write(CURSOR, "not JSON"), "cursor")[0] == "absent"
    project.write("../home/.claude/settings.json", '{"disableAllHooks": true}')
    hook(project.write(".claude/settings.local.json", '{"disableAllHooks": false}'), "install", "claude-code")
    assert doctor(project, "claude-code")[0] == "works"
    hook(project, "install", "codex")
    assert "/hooks" in doctor(project, "codex")[1]
    trusted = "".join(
        f'[hooks.state."{project.root / CODEX}:{event}_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
        for event in ("pre", "post")
    )
    assert doctor(project.write("../home/.codex/config.toml", trusted), "codex")[0] == "works"
    project.write("../home/.codex/config.toml", f"{trusted}enabled = false")
    assert doctor(project, "codex")[0] == "fails"
