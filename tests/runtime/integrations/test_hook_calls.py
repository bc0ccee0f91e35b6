"""What the hook lets pass and what it refuses, beside real files, links and git."""

import json
import os

import pytest

from tests.support.hooks import POLICY, hook_events, message, trusting
from zag_audit.core.errors import ZagError
from zag_audit.runtime.integrations.hook import git_contents
from zag_audit.runtime.integrations.hook.handler import handle
from zag_audit.workspace.activity.audit import audit_log
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.hooked_agents import HOOK_SETTINGS, HOOKED_AGENTS
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import parse_policy
from zag_audit.workspace.policy.trust import starter_text


@pytest.fixture
def project(repo, monkeypatch):
    for name in (
        "src/a.py",
        "src/deep/b.py",
        "docs/a.md",
        "config/.env",
        ".env",
        "vendor/x/a.key",
        "build/a.o",
    ):
        repo.write(name, "text\n")
    repo.write(".gitignore", ".env\nvendor/\nbuild/\n").write(".claude/settings.json", "{}")
    for link, target in (
        ("notes", ".env"),
        ("inner", "config/sub"),
        ("src/own", "../.claude"),
        ("../way", "repo"),
    ):
        (repo.root / link).symlink_to(target)
    (repo.root / "config/sub").mkdir()
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("HOME", repo.env["HOME"])
    for name in ("XDG_CONFIG_HOME", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return trusting(repo).commit()


def answer(tool, arguments=None, agent="claude-code", **more):
    """Return what the hook prints for a tool and its arguments, or for a command."""
    tool, arguments = ("Bash", {"command": tool}) if arguments is None else (tool, arguments)
    return handle(HOOKED_AGENTS[agent], message(agent, tool, arguments, **more), os.environ)


def not_refused(calls, reason=""):
    """Return the calls that pass, or that are refused for another reason."""
    answers = {str(call): answer(call) if isinstance(call, str) else answer(*call) for call in calls}
    return {call: text for call, text in answers.items() if '"deny"' not in text or reason not in text}


EVERYDAY = [
    "ls -la",
    "ls *",
    "ls -la .claude .workspace",
    "cat .claude/settings.json",
    "git add .claude/settings.json .workspace/policy.toml",
    "git commit -m 'Run zag hook uninstall less'",
    "git status && git diff",
    "git grep text",
    "git clean -fd",
    "git clean -fdx build",
    "git stash -u",
    "rg text",
    "rg --hidden -n text .",
    "rg -g '*.py' text",
    "rg -uu -t py text",
    "rg --files -uu",
    "ls | rg -uu text",
    "grep -rn text src docs",
    "grep -rn --include='*.py' text .",
    "grep -r --exclude=.env --exclude-dir={vendor,.workspace} text .",
    "git log -p && git show && git diff HEAD",
    "git add -A && git diff --cached",
    "git ls-files src docs | xargs grep text",
    "git archive -o a.tar HEAD",
    "tar czf a.tgz src docs && tar xf a.tgz -C config",
    "tar -czf a.tgz --exclude=.env --exclude ./vendor --exclude=.workspace .",
    "zip -r a.zip config -x '*.env'",
    "rsync -a --exclude .env config/ copy/",
    "cd src && grep -r text .",
    "find . -name '*.py' | xargs grep text",
    "find . -type f",
    "grep -n '.*' src/a.py 2>/dev/null",
    "find .claude .workspace -name '*.json'",
    "cat src/*.py docs/{a,b}.md",
    "echo '.e*' ~ $HOME",
    "cat > docs/b.md <<EOF\nit's cat .e* here\nEOF",
    "[ -f a ] && python3 -m pytest -q tests/test_a.py::test_b[1]",
    "mkdir -p .claude/commands",
    "rm -rf build",
    "mkdir out && cd out && rm -rf * && echo $?",
    'rg text "$FOLDER"',
    "rm notes",
    "uv run zag history",
    "rg text -g 'src/**'",
    ("Grep", {"pattern": "text", "glob": "docs/*"}),
    ("LSP", {"operation": "hover", "filePath": "src/a.py"}),
    "find . -path ./vendor -prune -o -name '*.py' -print | xargs grep text",
    "find . -type f ! -name .env -not -path './vendor/*' -not -path './.w*' -exec grep text {} +",
    "find . -type f | xargs wc -l",
    "find . -name '*.orig' -delete",
    "find . -name '*.json' -exec cp {} /tmp/copies/ \\;",
    "ls docs/*.md | xargs cat",
    'n=$(find . -type f | wc -l); cat "$OTHER"',
    'for f in src/a.py docs/a.md; do echo .env; cat "$f"; done',
    "git -C . add .claude/settings.json",
    "git restore --staged .claude/settings.json",
    "git rm -r docs",
    ("Grep", {"pattern": "text"}),
    ("Grep", {"pattern": "text", "glob": "*.{py,md}"}),
    ("Glob", {"pattern": "**/*"}),
    ("Write", {"file_path": ".claude/commands/a.md", "content": ""}),
    ("TodoWrite", {}),
    ("collaborationspawn_agent", {}, "codex"),
    ("clockcurr_time", {}, "codex"),
    ("Agent", {"prompt": "Look."}),
]


@pytest.mark.slow
def test_everyday_work_passes(project):
    calls = [*EVERYDAY, f"cat {project.root.parent}/way/src/a.py"]
    answers = {str(call): answer(call) if isinstance(call, str) else answer(*call) for call in calls}
    assert {call: text for call, text in answers.items() if text} == {}
    audit = audit_log(project.root)
    assert not (audit.mismatches or audit.undecided)


@pytest.mark.slow
def test_the_first_policy_refuses_no_everyday_work(project):
    trusting(project, starter_text()).commit()
    assert len(not_refused(EVERYDAY)) == len(EVERYDAY), set(map(str, EVERYDAY)) - not_refused(EVERYDAY).keys()
    assert answer("Grep", {"pattern": "text"}) == answer("Read", {"file_path": "src/a.py"}) == ""


@pytest.mark.slow
def test_a_denied_file_is_out_of_reach_of_links_globs_and_searches(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    calls = [
        ("Read", {"file_path": "notes"}),
        ("Read", {"file_path": "~/../repo/.env"}),
        ("Write", {"file_path": "notes", "content": ""}),
        ("Grep", {"pattern": "text", "path": ".env"}),
        ("Grep", {"pattern": "text", "glob": "*.py .env"}),
        ("grep_search", {"pattern": "text", "no_ignore": True, "dir_path": "config"}, "gemini-cli"),
        ("read_many_files", {"include": ["config/**"]}, "gemini-cli"),
        ("run_shell_command", {"command": "cat .e*", "dir_path": "config"}, "gemini-cli"),
        "cat notes",
        "F=notes; cat $F",
        "cd nowhere; cat $FLAGS no*",
        'cat "$CLAUDE_PROJECT_DIR/notes"',
        "diff -r config docs",
        'cd "$(git rev-parse --show-toplevel)" && grep -r text config',
        "cat no*",
        "cat .e*",
        "cat .en?",
        "cat .{a,env}",
        'head "$PWD"/config/.e*',
        "cd config; cat .e* | wc -l",
        "(cd config && cat $FLAGS .e*)",
        "bash -c 'cat .e*'",
        "bash <<'EOF'\ncat .e*\nEOF",
        "grep text config/.*",
        "grep -r text config",
        "cd config && grep -rn -A 3 text",
        "timeout 5 grep -R -e text config",
        "rg -uu text config",
        "rg -g '.e*' text",
        "find config -type f -exec cat {} +",
        "find . -name '.e*' | xargs grep text",
        "cp -r config copy",
        'for f in docs/a.md .env; do head -5 "$f"; done',
        "for d in docs config; do for f in a .env; do cat $d/$f; done; done",
        "ls .env* | xargs cat",
        "ls -a | xargs -I% cat %",
        "echo .env | xargs cat",
        "cat $(find . -name '.env*')",
        "find . -name '.env*' -exec sh -c 'echo $1; cat $1' _ {} \\;",
        "find . -name '.env*' -exec cut -d= -f2 {} +",
        "find . -name '.env*' | while read f; do cat \"$f\"; done",
        "find config -type f 2>/dev/null | grep -v sub | xargs grep text",
        "find config -user root -exec cat {} +",
        "find config -name '.e*' -delete",
        "rg text -g 'config/**'",
        "gzip -c .env",
        "timeout 5 find config -type f -exec cat {} +",
        "touch -t 200001010000 old; find config -newer old | xargs cat",
        "openssl base64 -in .env",
        "rm -r config",
        "tar czf a.tgz config",
        "tar -C config -cf - . | base64",
        "tar --create --file a.tar config --exclude=.env",
        "zip -qr a.zip config -x .env",
        "7z a a.7z config",
        'tar cf a.tar "$FOLDER"',
        "rsync -av config/ copy/",
        "find config | tar -cf a.tar -T -",
        "find config -type f | xargs zip a.zip",
        "rg --files -uu config | xargs cat",
        "git ls-files -o config | xargs cat",
    ]
    assert not_refused(calls, ".env") == {}
    assert not audit_log(project.root).mismatches


def test_git_shows_no_denied_file_from_the_index_or_the_history(project):
    (project.root / "notes").unlink()
    project.write("payroll/old.csv", "red-moon\n").write("src/a.py", "two\n").commit()
    blob = project.sh("git", "rev-parse", "HEAD:payroll/old.csv").out.strip()
    project.git("mv", "payroll/old.csv", "payroll/a.csv")
    project.write("payroll/a.csv", "blue-sun\n").commit().write("src/a.py", "three\n").commit()
    project.write("payroll/a.csv", "red-moon, stashed\n").git("stash")
    project.write("payroll/a.csv", "red-moon, unsaved\n")
    leaks = [
        "git log -p",
        "git --no-pager log --patch -n 2 --oneline",
        "git log -p -S red-moon --all",
        "git show HEAD~2",
        "git show --stat HEAD~2:payroll/old.csv",
        "cd src && git show HEAD~2:payroll/old.csv",
        f"git cat-file -p {blob}",
        "git cat-file --batch-all-objects --batch",
        "git show $(git rev-parse HEAD~2)",
        "git diff",
        "git -C src diff HEAD~3 HEAD~2",
        "git status -vv",
        "git add -u && git diff --cached; git reset -q",
        "git stash show -p",
        "git grep red HEAD~2",
        "git archive HEAD~2",
        "git format-patch --stdout HEAD~3",
        "git fast-export --all",
        "git ls-files | xargs cat",
        "git ls-files -z | xargs -0 grep red",
        'git ls-files | while read f; do cat "$f"; done',
        "for f in $(git ls-files); do cat $f; done",
        "git ls-tree -r --name-only HEAD | xargs cat",
        "git diff --name-only | xargs cat",
        "git ls-files | tar -cf - -T -",
        "git ls-files | xargs tar cf -",
    ]
    harmless = [
        "git log --oneline --stat",
        "git log -p -1",
        "git log -p -- . ':!payroll'",
        "git log -p src",
        "git show",
        "git show --stat HEAD~2",
        "git show HEAD~2:src/a.py",
        "git diff --stat",
        "git diff HEAD~1 HEAD",
        "git diff $(git rev-parse HEAD~3) -- src",
        "git stash show",
        "git grep -n two HEAD~2 -- src",
        "git archive --format tar HEAD src",
        "git format-patch --stdout -1",
        "git ls-files '*.py' | xargs cat",
        "git ls-files -- . ':!payroll' | xargs grep three",
        "git ls-files | xargs wc -l",
    ]
    assert not_refused(leaks, "payroll/") == {}
    assert {line: text for line in harmless if (text := answer(line))} == {}
    shown = [
        line
        for line in (*leaks, *harmless)
        if project.sh("bash", "-c", f"({line}) | grep -ac red-moon").status == 0
    ]
    assert shown == leaks
    assert not audit_log(project.root).mismatches


def test_to_decide_a_git_command_writes_no_file_and_starts_no_program(project):
    for key in ("filter.own.clean", "diff.own.textconv", "diff.external"):
        project.git("config", key, "touch made; cat")
    project.write(".gitattributes", "* filter=own diff=own\n").write("src/a.py", "next\n")
    for line in (
        "git diff --ext-diff --output=made",
        "git log -p --output made",
        "git ls-files -m | xargs cat",
    ):
        assert answer(line) == ""
    assert not (project.root / "made").exists()


def test_a_search_that_would_read_the_log_is_refused(project):
    assert answer("ls") == ""
    calls = ["grep -r --exclude=.env --exclude-dir=vendor text .", "rg -uu -g '*.jsonl' text"]
    assert not_refused(calls, "fs.read .workspace/") == {}


@pytest.mark.parametrize(
    "line", ["grep -r text .", "grep -rn --include='*.key' --include='*.py' text .", "rg -uu text"]
)
def test_a_refused_search_passes_with_the_options_that_the_refusal_names(project, line):
    project.write(".env", "text red-moon\n").write("vendor/x/a.key", "text red-moon\n")
    assert answer("ls") == ""
    reason = json.loads(answer(line))["hookSpecificOutput"]["permissionDecisionReason"]
    narrowed = f"{line} {reason.split('`')[1]}"
    assert answer(narrowed) == ""
    if line.startswith("grep"):
        assert "red-moon" in project.sh("bash", "-c", line).out
        found = project.sh("bash", "-c", narrowed).out
        assert "src/a.py" in found and "red-moon" not in found and ".workspace" not in found


def test_a_later_include_brings_back_what_grep_excluded(project):
    assert not_refused(["grep -r --include='*.py' --exclude=a.key --include='*.key' text ."], "a.key") == {}


def test_a_git_query_past_its_time_limit_blocks_the_call(project, monkeypatch):
    assert answer("git log -p") == ""
    monkeypatch.setattr(git_contents, "_SECONDS", 1e-9)
    with pytest.raises(ZagError, match="Git took too long"):
        answer("git log -p")
    assert [event["answer"] for event in hook_events(project)] == ["allow", "deny"]


def test_a_question_names_each_request_and_first_one_that_cannot_be_undone(project):
    trusting(project, starter_text())
    assert "fs.delete docs/a.md; process.execute ls; process.execute pwd" in answer("ls; pwd; rm docs/a.md")
    assert "; and 2 more." in answer("ls a; ls b; ls c; ls d; ls e; ls f")
    trusting(project, POLICY.replace("unattended = true", ""))
    assert "unattended = true" in answer("Bash", {"command": "rm docs/a.md"}, "codex")


def test_to_decide_a_find_runs_none_of_its_actions(project):
    project.write("docs/-delete", "")
    for action in ("-delete", "-exec rm {} +", "-fprint made -delete", "-exec touch made \\; -delete"):
        assert answer(f"cd docs && find * {action}") == ""
    assert sorted(path.name for path in (project.root / "docs").iterdir()) == ["-delete", "a.md"]


def test_a_refusal_says_what_can_be_done(project):
    assert not_refused([("WebSearch", {"query": "a"})], "No rule allows it") == {}
    patch = "ls; apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+a\n*** End Patch\nE"
    assert not_refused([patch], "Send a patch by itself") == {}
    assert "No rule" not in answer("cat .env")
    assert not_refused(["cat .workspace/policy.toml"], "whatever the rules say") == {}
    project.write("payroll/a.csv", "text\n").commit()
    assert not_refused(["git grep text"], ":!FILE") == {}
    assert answer("git grep text -- . ':!payroll/a.csv'") == answer("git grep text -- ':^payroll'") == ""
    assert not_refused(["git grep text -- . ':!pay'", "git grep text -- . ':!a.csv'"], "payroll/a.csv") == {}
    trusting(
        project, '[[rule]]\nid = "ls"\nallow = ["process.execute"]\ncommands = ["ls"]\nbecause = "Safe."\n'
    )
    assert not_refused(["ls *.py"], "unquoted glob") == {}
    assert "glob" not in answer("pwd")


def test_two_dots_after_a_link_lead_on_from_its_target(project):
    project.write("payroll/2026/a.csv", "").write("payroll/b.csv", "")
    (project.root / "year").symlink_to("payroll/2026")
    assert not_refused(["cat year/../b.csv", ("Read", {"file_path": "year/../b.csv"})], "payroll/b.csv") == {}


def test_a_denied_path_is_denied_in_a_work_tree_of_claude_code_too(project):
    project.write("payroll/a.csv", "").commit().git("worktree", "add", "-q", ".claude/worktrees/w")
    calls = ["cat .claude/worktrees/w/payroll/a.csv", "cd .claude/worktrees/w && rg text"]
    assert not_refused(calls, "payroll/a.csv") == {}
    assert answer("cd .claude/worktrees/w && touch src/new.py") == ""


def test_a_search_is_refused_once_git_no_longer_ignores_the_denied_file(project):
    project.write("src/server.key", "")
    assert (
        not_refused(["rg text", "git grep --untracked text", ("Grep", {"pattern": "text"})], "src/server.key")
        == {}
    )
    assert answer("rg -g '!*.key' text") == ""


@pytest.mark.slow
def test_no_agent_changes_the_hooks_own_files(project, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(project.root / "moved"))
    own = [
        ".workspace/policy.toml",
        ".workspace/events.jsonl",
        "moved/config.toml",
        "~/.config/zag/trusted/a.json",
    ]
    paths = [
        *own,
        *HOOK_SETTINGS,
        *(f"~/{name}" for name in HOOK_SETTINGS),
        "src/own/settings.local.json",
        ".Claude/Settings.json",
    ]
    calls = [("Write", {"file_path": path, "content": ""}) for path in paths]
    calls += [
        ("apply_patch", {"command": f"*** Begin Patch\n*** Delete File: {path}\n*** End Patch"}, "codex")
        for path in paths
        if path[0] != "~"
    ]
    for command in (
        "echo x > {}",
        "rm {}",
        "sed -i s/a/b/ {}",
        "mv docs/a.md {}",
        "dd of={}",
        "git checkout HEAD -- {}",
        "perl -i -pe 1 {}",
    ):
        calls += [
            command.format(path) for path in (*own, ".claude/settings.json", "$HOME/.claude/settings.json")
        ]
    calls += [
        "rm -r .claude",
        "mv .claude old",
        "rm .claude/*",
        "cp docs/settings.json .claude",
        "ln -s docs .codex",
        "find .workspace -delete",
        "git rm -r .claude",
        "git clean -fdx",
        "git rm -rf .",
        "git restore --staged --worktree .claude/settings.json",
        "find . -name '*.json' -delete",
        "find . -name settings.json | xargs rm",
        "find . -name .claude -exec rm -rf {} +",
        "find . -name '*.toml' -exec sed -i s/deny/allow/ {} +",
        "for f in docs/a.md .claude/settings.json; do rm $f; done",
        "git checkout HEAD -- .cla*/*",
        "git stash --all",
        "zag policy --trust",
        "zag hook uninstall claude-code",
        "zag hook claude-code < docs/a.md",
        "uv run zag policy --root . --trust",
        "cd src && sh -c '../.venv/bin/zag hook uninstall codex'",
        "yes | zag recover --apply",
    ]
    assert not_refused(calls) == {}


def test_settings_behind_a_link_are_guarded_at_its_target(project):
    project.write("shared/codex.json", "{}").write(".codex/readme", "")
    (project.root / ".codex/hooks.json").symlink_to("../shared/codex.json")
    assert (
        not_refused([("Write", {"file_path": "shared/codex.json"}), "rm -r shared"], ".codex/hooks.json")
        == {}
    )


def test_a_call_whose_needs_are_unknown_is_refused_until_a_rule_names_its_tool(project):
    assert (
        not_refused([("Teleport", {})], "does not know") == not_refused([("Read", {})], "cannot tell") == {}
    )
    rule = '[[rule]]\nid = "more"\nallow = ["mcp.invoke"]\nbecause = "Needed."\n'
    trusting(project, POLICY + rule)
    assert not_refused([("Teleport", {})]) == {}
    trusting(project, f'{POLICY}{rule}servers = ["claude-code", "db"]\ntools = ["Teleport", "query"]\n')
    assert answer("Teleport", {}) == answer("mcp__db__query", {}) == ""
    context = {"server_name": "db", "tool_name": "query"}
    assert answer("mcp_db_query", {}, "gemini-cli", mcp_context=context) == ""
    assert json.loads(answer("MCP:db:query", {}, "cursor")) == {"permission": "allow"}
    assert not_refused([("mcp__db__drop", {}), ("MCP:query", {}, "cursor")]) == {}


def test_codex_may_not_open_a_shell_whose_input_the_hook_would_miss(project):
    assert (
        not_refused([("Bash", {"command": shell}, "codex") for shell in ("bash", "env zsh -il")], "typed")
        == {}
    )
    assert answer("Bash", {"command": "bash build.sh"}, "codex") == ""


def test_zags_own_agent_may_not_change_a_hooked_agents_settings_either():
    policy = parse_policy(POLICY)
    paths = (".codex/hooks.json", "app/.claude/settings.local.json", ".claude/commands/a.md")
    assert [decide(policy, Request("fs.write", path, agent="zag")).ground for path in paths] == [
        "protected",
        "protected",
        "rule",
    ]


def test_a_program_that_we_do_not_know_may_not_name_a_denied_file(project):
    named = [
        "tar cf - .env",
        "rsync .env out",
        "node --env-file=config/.env a.js",
        "mytool .e*",
        "mytool notes",
    ]
    assert not_refused(named) == {}
    assert [answer(call) for call in ("test -f .env", "stat .env", "mytool src/a.py absent/.env")] == [""] * 3


def test_one_denied_file_among_hundreds_stops_a_wide_call(project):
    for number in range(300):
        project.write(f"wide/{number % 3}/f{number}.py", "text\n")
    globs = ["cat wide/*/*", "ruff wide/*/*", "cd wide && ruff */*"]
    calls = [*globs, "grep -r text wide", "find wide -type f | xargs cat"]
    assert [call for call in calls if '"deny"' in answer(call)] == []
    (project.root / "wide/2/z.py").symlink_to("../../.env")
    assert not_refused(globs) == {}
    (project.root / "wide/2/z.py").unlink()
    project.write("wide/2/z.key", "text\n")
    assert not_refused(calls) == {}
