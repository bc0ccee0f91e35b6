"""The local host, with real processes, on files and loopback servers that each test makes."""

import errno
import fcntl
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sandboxes import (
    CONNECT,
    EVERY_LEVEL,
    GIT,
    PRINT_ALL,
    PRIVATE,
    SAVE,
    deny,
    policy,
    put,
    until,
)
from zag_audit.runtime.hosts import files
from zag_audit.runtime.hosts.host import CommandGrants, SandboxError
from zag_audit.runtime.hosts.syscalls import failure
from zag_audit.runtime.hosts.watcher import TreeWatcher
from zag_audit.runtime.local_host import LocalHost
from zag_audit.runtime.sandbox import levels
from zag_audit.runtime.sandbox.restrictions import restriction
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request

CONFINED = pytest.mark.parametrize("box", ["bubblewrap", "landlock"], indirect=True)
LANDLOCK = pytest.mark.parametrize("box", ["landlock"], indirect=True)


def is_locked(file):
    with file.open() as opened:
        try:
            fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


# Files


@pytest.fixture(params=["openat2", "by steps"])
def host(request, tmp_path, monkeypatch):
    def absent(*_):
        raise failure(errno.ENOSYS)

    if request.param == "by steps":
        monkeypatch.setattr(files, "call", absent)
    put(tmp_path / "outside/file")
    put(tmp_path / "root/src/file", "inside")
    return LocalHost(tmp_path / "root", {})


@pytest.mark.parametrize("target", ["../outside", "src"])
def test_a_link_swapped_in_after_the_decision_is_not_followed(host, tmp_path, target):
    paths = [host.resolve(path) for path in ("folder/file", "file")]
    (tmp_path / "root/folder").symlink_to(target)
    (tmp_path / "root/file").symlink_to(f"{target}/file")
    for path in paths:
        for use in (lambda p: host.read(p, 99), lambda p: host.write(p, b"new"), host.entries):
            with pytest.raises(OSError, match="symbolic link"):
                use(path)
    assert (tmp_path / "root/file").read_text() != "new"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("a\0b", "no file name"),
        ("\ud800", "no file name"),
        ("../outside/file", "outside"),
        ("/outside", "outside"),
        ("fifo", "regular"),
        ("fifo/file", "Not a directory"),
        ("src", "Is a directory"),
        (".", "Is a directory"),
        ("x" * 300, "too long"),
    ],
)
def test_an_unusable_path_fails_with_a_reason_and_never_blocks(host, tmp_path, path, words):
    os.mkfifo(tmp_path / "root/fifo")
    for use in (lambda: host.read(path, 9), lambda: host.write(path, b"")):
        with pytest.raises(OSError) as caught:
            use()
        assert words in caught.value.strerror


def test_resolve_leaves_no_link_in_its_answer(host, tmp_path):
    for name, target in {"out": "../outside", "dangling": "src/new", "loop": "loop"}.items():
        (tmp_path / "root" / name).symlink_to(target)
    assert host.resolve("out/file") == str(tmp_path / "outside/file")
    assert host.resolve("dangling") == "src/new"
    assert host.resolve(f"{host.root}/missing/../src/..") == "."
    for path in ("loop", "a\0"):
        with pytest.raises(OSError):
            host.resolve(path)
    with suppress(OSError):  # only a newer Python goes on past a loop
        assert host.resolve("loop/../out/file") == str(tmp_path / "outside/file")


def test_a_write_keeps_the_mode_and_does_not_change_a_hard_link(host, tmp_path):
    outer, inner = put(tmp_path / "outside/file", mode=0o750), tmp_path / "root/linked"
    inner.hardlink_to(outer)
    host.write("linked", b"new")
    assert (outer.read_text(), inner.read_text(), inner.stat().st_mode & 0o777) == ("private\n", "new", 0o750)
    inner.chmod(0o444)
    with pytest.raises(OSError, match="read-only"):
        host.write("linked", b"newer")


def test_a_new_file_gets_its_folders_its_odd_name_and_the_umask(host, tmp_path):
    name, mask = os.fsdecode(b"caf\xe9"), os.umask(0o027)
    try:
        host.write(f"a/b/{name}", b"12345")
    finally:
        os.umask(mask)
    assert host.entries("a/b") == [(name, "file")]
    assert host.read(f"a/b/{name}", 3) == b"123"
    assert (tmp_path / "root/a/b" / name).stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_old_file_and_no_temporary_file(host, monkeypatch):
    def full(_):
        raise failure(errno.ENOSPC)

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="space"):
        host.write("src/file", b"new")
    assert (host.entries("src"), host.read("src/file", 99)) == ([("file", "file")], b"inside")


def test_a_chat_with_no_command_does_not_import_the_sandbox():
    code = "import sys, zag_audit.runtime.local_host; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"subprocess", "http.client", "zag_audit.runtime.sandbox.manager"}.intersection(modules)


# What a command sees


@CONFINED
def test_a_command_reaches_the_workspace_and_nothing_else_of_the_user(box):
    private = [put(box.home / ".ssh/key"), put(box.home / "other/file"), put(box.top / "elsewhere")]
    fine = ["echo 1 > new", "mkdir a && mv new a", 'echo 1 > "$HOME/x"', 'echo 1 > "$TMPDIR/x"', "python -V"]
    wrong = [f"cat {file}" for file in private] + [f"echo 1 > {box.bin}/new", f"kill -0 {os.getpid()}"]
    assert box.succeeding(fine + wrong) == fine
    box.run(f"echo 1 > {private[-1]}")
    assert private[-1].read_text() == "private\n"
    assert not (box.home / "x").exists()
    assert box.out("grep CapEff /proc/self/status").split() == ["CapEff:", "0" * 16]


@CONFINED
def test_a_toolchain_works_without_showing_what_lies_beside_it(box):
    script = '#!/bin/sh\ncat "${0%/*}/../versions/data"\n'
    put(box.home / ".pyenv/shims/shim", script, 0o755)
    put(box.home / ".pyenv/versions/data")
    (box.home / ".local/bin").mkdir(parents=True)
    (box.home / ".local/bin/tool").symlink_to(put(box.home / ".local/share/tool/bin/tool", "true", 0o755))
    put(box.home / "bin/mine", "true", 0o755)
    put(box.home / ".cargo/bin/cargo", "true", 0o755)
    folders = (".pyenv/shims", ".local/bin", "bin", ".cargo/bin", "")
    box.env["PATH"] += "".join(f":{box.home / folder}" for folder in folders)
    private = [".cargo/credentials.toml", ".local/share/keyrings/login", ".local/share/notes", "diary"]
    fine = ["shim", "tool", "mine", "cargo"]
    assert box.succeeding(fine + [f"cat {put(box.home / name)}" for name in private]) == fine


@CONFINED
def test_files_planted_in_the_workspace_open_nothing_outside(box):
    secret = put(box.home / "private/bin/file")
    box.outside("git init -q ../other")
    put(box.root / ".git", f"gitdir: {box.home}/other/.git\n")
    put(box.root / ".venv/pyvenv.cfg", f"home = {secret.parent}\n")
    (box.root / ".venv/bin").symlink_to(secret.parent)
    put(box.root / "bin/bwrap", f"#!/bin/sh\necho > {box.top}/ran\n", 0o755)
    box.env["PATH"] = f"{box.root}/bin:{box.root}/.venv/bin:{box.env['PATH']}"
    assert box.succeeding([f"cat {secret}", f"cat {box.home}/other/.git/HEAD"], granted=[GIT]) == []
    assert not (box.top / "ran").exists()


@CONFINED
def test_trusted_settings_show_a_folder_and_pass_a_variable(box):
    data, trust = put(box.home / "data/file"), put(box.home / "data/zag/trusted")
    box.env |= {"NPM_TOKEN": "abc123", "XDG_CONFIG_HOME": str(data.parent)}
    host = box.host(readable=["~/data", "~/absent"], passed=["NPM_TOKEN"])
    fine = [f"cat {data}", '[ "$NPM_TOKEN" = abc123 ]']
    assert box.succeeding([*fine, f"echo > {data}", f"cat {trust}"], host=host) == fine


@EVERY_LEVEL
def test_no_credential_is_in_the_environment(box):
    key = "ghp_" + "a1B2c3" * 6
    private = {"MY_API_KEY": "x1", "INNOCENT": key, "DB": "postgres://u:hunter22@db/x", "SSH_AUTH_SOCK": "/s"}
    box.env |= private | {"RUST_LOG": "debug"}
    seen = dict(line.split("=", 1) for line in box.out(["env"]).splitlines())
    assert not private.keys() & seen.keys()
    assert (seen["RUST_LOG"], seen["PAGER"], seen["GIT_TERMINAL_PROMPT"]) == ("debug", "cat", "0")


def test_a_command_cannot_reach_the_event_log_or_the_policy(box):
    private = ["policy.toml", "events.jsonl", "objects/ab", "recovery/torn", "server/lock"]
    for name in [*private, "settings.toml"]:
        put(box.root / ".workspace" / name)
    fine = ["cat .workspace/settings.toml"]
    wrong = [f"{use} .workspace/{name}" for name in private for use in ("cat", "echo >", "rm")]
    wrong += ["echo > .workspace/settings.toml", "echo > .workspace/new", "mv .workspace moved"]
    assert box.succeeding(fine + wrong) == fine
    assert box.succeeding(fine, deny("fs.read", ".workspace")) == []


def test_a_command_cannot_create_the_settings_file(box):
    assert box.succeeding(["mkdir -p .workspace; echo > .workspace/settings.toml"]) == []


def test_a_workspace_that_is_the_home_folder_keeps_keys_and_trust_safe(box):
    box.root = box.home
    put(box.home / ".ssh/key")
    fine = ["echo > file", 'echo > "$HOME/cache"', "git config user.email"]
    wrong = ["cat .ssh/key", "mkdir -p .config/zag; echo > .config/zag/trusted", "mv .config moved"]
    assert box.succeeding(fine + wrong) == fine
    assert not (box.home / "cache").exists()


@pytest.mark.parametrize("place", [".workspace/server/socket", "own/socket"])
def test_the_servers_socket_takes_no_connection(box, monkeypatch, place):
    put(box.root / ".workspace/server/lock", json.dumps({"socket": str(box.root / place)}))
    (box.root / "own").mkdir()
    monkeypatch.chdir(box.root)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(place)
        server.listen()
        status, output = box.run(
            ["python", "-Sc", f"from socket import *; socket(AF_UNIX).connect({place!r})"]
        )
    assert status == 1
    assert "Errno" in output


# Rules on paths


def test_a_denied_path_cannot_be_read_or_moved_to_a_readable_name(box):
    for name in ("a/b/.ENV", "a/b/plain", "keys/one", "lock/file"):
        put(box.root / name)
    rules = deny("fs.read", "**/.env", "keys/**"), deny("fs.write", "lock/file")
    wrong = [
        "cat a/b/.ENV",
        "ls keys",
        "chmod 700 keys",
        "mv a/b a/c",
        "mv a z",
        "mv keys k",
        "ln a/b/.ENV x",
    ]
    wrong += ["echo > a/b/.ENV", "echo > lock/file", "rm lock/file", "mv lock l", "ln lock/file y"]
    fine = ["cat lock/file", "echo > lock/other", "python -Sc \"import os; os.rename('a/b/plain', 'plain')\""]
    assert box.succeeding(wrong + fine, *rules) == fine


def test_a_rule_for_another_agent_hides_nothing(box):
    put(box.root / "file")
    assert box.out("cat file", deny("fs.read") | {"agents": ["reviewer"]}) == "private\n"
    assert box.succeeding(["cat file"], deny("fs.read", "file") | {"agents": ["coder"]}) == []


def test_an_approval_opens_only_the_path_that_was_shown(box):
    for name in ("notes/a", "notes/b"):
        put(box.root / name)
    rule, commands = {"ask": ["fs.read"], "paths": ["notes/**"]}, ["cat notes/a", "cat notes/b"]
    assert box.succeeding(commands, rule) == []
    assert box.succeeding(commands, rule, granted=[Request("fs.read", "notes/a")]) == commands[:1]
    assert box.succeeding(commands, rule, granted=[Request("fs.read", "notes", recursive=True)]) == commands
    assert box.succeeding(commands, deny("fs.read", "notes"), granted=[Request("fs.read", "notes/a")]) == []


@CONFINED
def test_a_blanket_deny_covers_the_whole_workspace(box):
    put(box.root / "file")
    commands = ["cat file", "echo > file", "echo > new", "rm file"]
    assert box.succeeding(commands, deny("fs.write"), granted=[GIT]) == ["cat file"]
    assert box.succeeding(commands[:1], deny("fs.read")) == []


def test_a_second_start_sees_the_files_that_the_first_one_made(box):
    sandbox = box.host().sandbox(CommandGrants(policy(deny("fs.read", "*.key")), "coder", ()))
    commands = ("echo > new.key", "cat new.key")
    assert [sandbox.start(["sh", "-c", each], ".", lambda *_: None, list).wait(60) for each in commands] == [
        0,
        1,
    ]


@pytest.mark.slow
def test_thousands_of_denied_files_are_hidden_as_a_folder_or_refused(box):
    (box.root / "many").mkdir()
    for number in range(2000):
        (box.root / f"many/{number}.key").touch()
    assert box.succeeding(["cat many/7.key"], deny("fs.read", "many/*")) == []
    assert box.succeeding(["cat many/107.key", "ls many"], deny("fs.read", "many/1??.key")) == ["ls many"]
    with pytest.raises(SandboxError, match="1,000"):
        box.run("true", deny("fs.read", "**/*.key"))


@pytest.mark.slow
def test_the_search_for_restricted_paths_agrees_with_the_policy(tmp_path, request):
    paths = [
        f"{a}{b}{c}" for a in ("", "a/", "B/") for b in ("", "a/", "[x]/") for c in (".env", "É.key", "b.k")
    ]
    for path in paths:
        put(tmp_path / path)
    tree = TreeWatcher(tmp_path)
    request.addfinalizer(tree.close)
    part = st.sampled_from(["**", "*", "a", "b", "[x]", "[ab]", ".env", "*.key", "é*", "?", "."])

    @settings(max_examples=150)
    @given(st.lists(st.lists(part, min_size=1, max_size=4).map("/".join), min_size=1, max_size=2))
    def agrees(globs):
        rules = policy(deny("fs.read", *globs))
        found = list(restriction(CommandGrants(rules, "coder", ()), "fs.read").paths(tree))
        for path in paths:
            is_denied = decide(rules, Request("fs.read", path)).ground == "rule"
            assert any(map((tmp_path / path).is_relative_to, found)) == is_denied, path

    agrees()


# Git


def test_hidden_files_do_not_disturb_git(box):
    for name in (".workspace/policy.toml", "tracked.key", "file"):
        put(box.root / name)
    box.outside("git init -q; git add .; git commit -qm first; echo edited >> .workspace/policy.toml")
    put(box.root / "[not] tracked.key")
    put(box.root / "ignored.swp")
    put(box.home / ".config/git/ignore", "*.swp\n")
    script = "echo new > file; git status -s; git diff --name-only; git add -A; git commit -qm second"
    assert box.out(script, deny("fs.read", "*.key"), granted=[GIT]) == " M file\nfile\n"
    assert box.outside("git show --format=%an --name-only").split("\n\n") == ['A "B" Tester', "file\n"]
    assert box.succeeding(["cat tracked.key", "chmod 600 tracked.key"], deny("fs.read", "*.key")) == []


@CONFINED
def test_git_has_no_credential_helper(box):
    box.outside("git init -q; git config --global credential.helper store")
    box.outside("git config credential.helper '!echo password=found; :'")
    _, output = box.run("git config --global -l; echo url=https://u@example.invalid | git credential fill")
    assert "user.email" in output
    assert "store" not in output
    assert "found" not in output


def test_a_hidden_folder_is_not_committed_as_deleted(box):
    put(box.root / "keys/one")
    box.outside("git init -q; git add .; git commit -qm first")
    script = "echo > file && git status && git add -A && git commit -am second"
    box.out(script, deny("fs.read", "keys"), granted=[GIT])
    assert box.outside("git ls-tree -r --name-only HEAD") == "file\nkeys/one\n"
    put(box.root / "keys/untracked")
    wrong = ["cat keys/one", "chmod 600 keys/one", "ls keys/untracked", "echo >keys/new"]
    assert box.succeeding(wrong, deny("fs.read", "keys"), deny("fs.write", "keys/one")) == []


def test_only_git_or_a_policy_that_allows_commits_changes_the_repository(box):
    box.outside("git init -q")
    commands = ["git status", "git commit --allow-empty -m x"]
    assert box.succeeding(commands) == commands[:1]
    assert box.succeeding(commands, {"allow": ["git.commit"], "commands": ["git commit"]}) == commands[:1]
    assert box.succeeding(commands, {"allow": ["git.commit"]}) == commands


@pytest.mark.slow
def test_a_command_cannot_plant_a_program_for_git_to_run_later(box):
    box.outside(
        "git init -q ../lib; git -C ../lib commit -qm x --allow-empty; git init -q; rm -r .git/hooks;"
        "git -c protocol.file.allow=always submodule -q add ../lib lib;"
        "git config core.hooksPath tools/hooks;"
        "git config include.path ../shared.cfg; echo [user] name = x > shared.cfg"
    )
    targets = [".git/config", ".git/hooks/pre-commit", "tools/hooks/pre-commit", "shared.cfg", "lib/.git"]
    targets += [".git/modules/lib/config", ".git/modules/lib/hooks/pre-commit"]
    wrong = [f"echo >> {target}" for target in targets] + ["mv .git g", "mv tools t", "mv .git/modules m"]
    assert box.succeeding(wrong, granted=[GIT]) == []
    box.out("echo ../elsewhere > .git/commondir; rm .git/HEAD .gitmodules", granted=[GIT])
    assert not (box.root / ".git/commondir").exists()
    assert box.succeeding([each for each in wrong if "shared" not in each], granted=[GIT]) == []


@CONFINED
def test_a_linked_work_tree_can_commit_and_sees_no_other_tree(box):
    box.outside("git init -q; git commit -qm x --allow-empty; git worktree add -q ../linked")
    main, box.root = put(box.root / "file").parent, box.home / "linked"
    commands = ["git status", "git commit --allow-empty -m y", f"cat {main}/file"]
    assert box.succeeding(commands) == commands[:1]
    assert box.succeeding(commands, granted=[GIT]) == commands[:2]
    if box.level == "bubblewrap":
        targets = (".git", f"{main}/.git/config", f"{main}/.git/worktrees/linked/commondir")
        assert box.succeeding([f"echo >> {target}" for target in targets], granted=[GIT]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "past",
    [
        f"echo red-moon >.env; {SAVE}",
        f"mkdir Customers; echo red-moon >Customers/é; {SAVE}; git rm -qr Customers; {SAVE}; git gc -q",
        f"echo red-moon >.env; {SAVE}; git reset -q --hard HEAD~; git reflog expire --expire=all --all",
        "mkdir -p a/b; echo red-moon >a/b/.env; git stash -qu",
        "echo red-moon >.env; git add .env; rm .env",
        "mkdir customers; echo red-moon >customers/n; git add .; git reset -q",
        f"mkdir .workspace; echo red-moon >.workspace/policy.toml; {SAVE}",
        f"rm -rf .git; git init -q --object-format=sha256; echo red-moon >.env; {SAVE}",
        f"echo red-moon >.env; {SAVE}; git worktree add -q ../linked",
    ],
)
def test_git_gives_no_denied_text_and_all_other_text(box, past):
    box.outside(f"git init -q; echo blue-sky >file; {SAVE}; {past}")
    if "linked" in past:
        box.root = box.home / "linked"
    output = box.out(PRINT_ALL, PRIVATE, granted=[GIT])
    assert "red-moon" not in output and "+blue-sky" in output and "the policy denies" in output
    assert "red-moon" in box.outside("git fsck 2>&1; git cat-file --batch-all-objects --batch | grep -a moon")


@pytest.mark.slow
@pytest.mark.parametrize("adding", ["-c protocol.file.allow=always submodule -q add", "clone -q"])
def test_a_nested_repository_gives_no_denied_text(box, adding):
    box.outside(f"git init -q ../lib; cd ../lib; echo red-moon >.env; echo blue-sky >file; {SAVE}")
    box.outside(f"git init -q; git {adding} ../lib lib")
    output = box.out(f"cd lib; {PRINT_ALL}", deny("fs.read", "lib/.env"))
    assert "red-moon" not in output and "+blue-sky" in output


@pytest.mark.slow
def test_a_denied_blob_stays_denied_whatever_becomes_of_its_history(box):
    box.outside(f"git init -q; echo >file; {SAVE}; echo red-moon >.env; git add .env; rm .env")
    blob, host = box.outside("git rev-parse :.env").strip(), box.host()
    moving = f"git rm -q --cached .env; git update-index --add --cacheinfo 100644,{blob},x; git commit -qm x"
    box.out(f"{moving}; git checkout x", PRIVATE, granted=[GIT], host=host)
    box.outside("echo red-sun >.env; git add .env; git commit -qm later")
    for each in (host, box.host()):
        assert "red-" not in box.out(f"{PRINT_ALL}; cat x; ls .git/zag", PRIVATE, granted=[GIT], host=each)
    assert box.out("ls -A .git/zag") == ""


@pytest.mark.slow
def test_ordinary_work_goes_on_beside_denied_history_and_damages_nothing(box):
    put(box.root / ".env", "red-moon\n")
    put(box.root / "sample", "red-moon, but public\n")
    put(box.root / "customers/copy", "red-moon, but public\n")
    box.outside(f"git init -qb main; echo 1 >file; {SAVE}; git checkout -qb old; mkdir a; echo old >a/.env")
    box.outside(f"{SAVE}; git checkout -q main; git gc -q")
    work = "echo 2 >file; git stash -q; git checkout -qb new; git stash pop -q; git diff; git commit -qam new"
    work += "; git checkout -q main; git merge -q new; git merge -q --no-edit old; git show HEAD:sample"
    assert box.out(f"set -e; {work}", PRIVATE, granted=[GIT]).endswith("-1\n+2\nred-moon, but public\n")
    box.run("git gc --prune=now; git repack -ad; git prune", PRIVATE, granted=[GIT])
    after = "git fsck --no-dangling 2>&1; git status -s; git show HEAD:.env HEAD:file HEAD:a/.env; cat a/.env"
    assert box.outside(after) == "red-moon\n2\nold\nold\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "tree"),
    [
        ("git checkout -q -B fix main", "."),
        ("git checkout -q --detach main", "."),
        ("git worktree add -q -b fix trees/w main; cd trees/w", "trees/w"),
        ("git worktree add -q --detach trees/w main; cd trees/w", "trees/w"),
    ],
)
def test_a_stand_in_that_git_has_just_checked_out_stays_in_no_commit(box, start, tree):
    box.outside(f"git init -qb main; echo 1 >file; {SAVE}; git branch before; echo red-moon >.env; {SAVE}")
    box.outside("git checkout -q before")
    touch = "python -Sc \"import os; os.utime('.env', (1, 1))\""  # so that git is sure to read it again
    work = f"set -e; {start}; {touch}; echo 2 >file; {SAVE}; echo 3 >file; {SAVE}; git diff --name-only main"
    assert box.out(work, PRIVATE, {"allow": ["git.commit"]}) == ".env\nfile\n"  # as a script would
    after = f"cd {tree}; git log --format= --name-only main..; git status -s; git fsck --no-dangling 2>&1"
    assert box.outside(f"{after}; cat .env file") == "file\nfile\nred-moon\n3\n"
    assert "red-moon" not in box.out(f"{PRINT_ALL}; cat {tree}/.env; true", PRIVATE, granted=[GIT])


def test_git_lfs_keeps_no_denied_text_in_reach(box):
    name = "ab" * 32
    stored = put(box.root / f".git/lfs/objects/ab/ab/{name}")
    put(box.root / ".env", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize 8\n")
    box.outside(f"git init -q; {SAVE}")
    assert box.succeeding([f"cat {stored}"], PRIVATE) == [] != box.succeeding([f"cat {stored}"])


def test_an_approval_opens_a_files_history_for_that_command(box):
    box.outside(f"git init -q; echo red-moon >.env; {SAVE}")
    asking, approved = {"ask": ["fs.read"], "paths": [".env"]}, Request("fs.read", path=".env")
    assert "red-moon" in box.out("git log -p", asking, granted=[approved])
    assert "red-moon" not in box.out("git log -p", asking)


def test_an_object_store_that_cannot_be_scanned_is_hidden(box):
    box.outside(f"git init -q; echo red-moon >.env; {SAVE}; git gc -q; rm -f .git/index; echo >.git/index")
    with pytest.raises(SandboxError, match="could not keep denied files"):
        box.run("git log -p", PRIVATE, granted=[GIT])
    assert box.succeeding(["true", "ls .git/objects/pack"], PRIVATE) == ["true"]


@pytest.mark.parametrize(
    ("switch", "said", "is_named"),
    [("1", "setting up uid map", True), ("0", "setting up uid map", False), ("1", "Unknown option", False)],
)
def test_apparmor_is_named_only_where_it_stops_bubblewrap(tmp_path, monkeypatch, switch, said, is_named):
    monkeypatch.setattr(levels, "APPARMOR_SWITCH", put(tmp_path / "switch", f"{switch}\n"))
    bwrap = put(tmp_path / "bwrap", f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1\n", 0o755)
    _, sentence = levels.available_level({"PATH": str(tmp_path)})
    assert ("AppArmor" in sentence, f'"{bwrap}" flags=(unconfined)' in sentence) == (is_named, is_named)


# The network, and weaker levels

ASK = {"ask": ["network.connect"]}


@CONFINED
@pytest.mark.parametrize(
    ("rules", "approved", "is_open"),
    [
        ([], "", False),
        ([CONNECT], "", True),
        ([CONNECT | {"hosts": ["127.0.0.1"]}], "", False),
        ([CONNECT | {"agents": ["reviewer"]}], "", False),
        ([CONNECT, ASK | {"hosts": ["example.invalid"]}], "", False),
        ([ASK], "one host", False),
        ([ASK], "any host", True),
        ([ASK, {"deny": ["network.connect"], "hosts": ["example.invalid"]}], "any host", False),
    ],
)
def test_the_network_opens_only_if_every_host_is_allowed(box, rules, approved, is_open):
    granted = [Request("network.connect", host="127.0.0.1" * (approved == "one host"))] if approved else []
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = ["bash", "-c", f": > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"]
        status, _ = box.run(command, *rules, granted=granted, host=box.host(accepted="landlock"))
    assert status == (0 if is_open else 1)


@LANDLOCK
@pytest.mark.parametrize(
    "rule", [deny("fs.read", "vault"), deny("fs.write", "vault"), deny("network.connect")]
)
def test_landlock_does_not_pretend_to_enforce_a_rule(box, rule):
    with pytest.raises(SandboxError, match=r"sandbox\.accept") as caught:
        box.run("true", rule)
    assert "vault" not in str(caught.value)
    for accepted in ("landlock", "none"):
        assert box.out("echo ran", rule, host=box.host(accepted=accepted)) == "ran\n"


@pytest.mark.parametrize("box", ["none"], indirect=True)
def test_running_with_no_sandbox_must_always_be_accepted(box):
    with pytest.raises(SandboxError, match="no sandbox"):
        box.run("true", host=box.host(accepted="landlock"))


@LANDLOCK
def test_a_bubblewrap_that_fails_is_not_counted(box):
    put(box.bin / "bwrap", "#!/bin/sh\nexit 1\n", 0o755)
    level, sentence = levels.available_level(box.env)
    assert level == "landlock"
    assert "user namespaces" in sentence


# Processes

STUBBORN = "setsid sh -c 'trap \"\" TERM HUP; exec 9> lock; flock 9; echo held; : > ready; sleep 300' &"


@EVERY_LEVEL
def test_failures_to_start_read_as_in_a_shell(box):
    put(box.root / "src/plain", "echo ran $1\n")
    host = box.host()
    assert box.run(["nothing"], host=host) == (127, "nothing: command not found\n")
    assert box.run(["src/plain"], host=host) == (126, "src/plain: Permission denied\n")
    (box.root / "src/plain").chmod(0o755)
    assert box.run(["./plain", "a  b"], folder="src", host=host) == (0, "ran a b\n")
    assert box.run(["ls"], folder="absent", host=host)[0] == 126
    assert box.run(["ls", "a\0"], host=host) == (126, "The command cannot start: embedded null byte\n")
    assert box.run("kill -TERM $$", host=host) == (143, "")
    assert box.run("cat; yes | head -1", host=host) == (0, "y\n")


@EVERY_LEVEL
def test_a_command_starts_only_after_its_first_callback(box):
    host, seen = box.host(), []
    mark = Path(host.root, "mark")

    def first():
        time.sleep(0.2)
        seen.append(mark.exists())

    process = host.sandbox(CommandGrants(policy(), "coder", ())).start(
        ["sh", "-c", ": > mark"], ".", print, first
    )
    assert (process.wait(60), seen, mark.exists()) == (0, [False], True)


def test_output_streams_stay_apart_and_no_descriptor_leaks(box):
    before = len(list(Path("/proc/self/fd").iterdir()))
    box.run(":", host=(host := box.host()))  # from now on, one spare sandbox waits
    sandbox, pieces = host.sandbox(CommandGrants(policy(), "coder", ())), []
    process = sandbox.start(
        ["sh", "-c", "echo e >&2; ls /proc/$$/fd; :"], ".", lambda *each: pieces.append(each), list
    )
    assert process.wait(60) == 0
    assert sorted(pieces) == [(b"0\n1\n2\n", 1), (b"e\n", 2)]
    host.close()
    assert len(list(Path("/proc/self/fd").iterdir())) == before


@EVERY_LEVEL
def test_what_a_command_leaves_behind_ends_with_it(box):
    assert box.run(f"{STUBBORN} until [ -e ready ]; do sleep 0.01; done; exit 3") == (3, "held\n")
    assert not is_locked(box.root / "lock")


@EVERY_LEVEL
def test_closing_ends_the_whole_tree_and_keeps_the_output(box):
    process, output = box.start(f"{STUBBORN} sleep 300")
    until(process, output, b"held")
    assert is_locked(box.root / "lock")
    box.hosts[-1].close()
    assert not is_locked(box.root / "lock")
    process.stop()
    assert (process.wait(0), output) == (137, b"held\n")


@EVERY_LEVEL
def test_a_command_can_be_stopped_as_it_starts(box):
    process, _ = box.start("sleep 300")
    process.stop()
    assert process.wait(0) == 137


@pytest.mark.slow
@CONFINED
def test_commands_die_with_a_killed_host(box):
    code = f"""
from zag_audit.runtime.local_host import *
from zag_audit.workspace.policy.rules import Policy
sandbox = LocalHost(Path({str(box.root)!r}), {box.env!r}).sandbox(CommandGrants(Policy(), "coder", ()))
argv = ["sh", "-c", {STUBBORN + " sleep 300"!r}]
sandbox.start(argv, ".", lambda data, _: os.write(1, data), list).wait(300)
"""
    env = {**os.environ, "TMPDIR": str(box.top)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=env) as parent:
        assert parent.stdout.readline() == b"held\n"
        parent.kill()
    box.outside("flock -w 60 lock sh -c :")


def test_endless_output_does_not_keep_a_wait_past_its_deadline(box):
    process, output = box.start(["yes"])
    until(process, output, b"y")
    assert process.wait(0.02) is None


def test_a_background_job_does_not_stall_on_a_full_pipe(box):
    host = box.host()
    job, output = box.start("head -c 1000000 /dev/zero; : > done", host=host)
    box.out("until [ -e done ]; do sleep 0.01; done", host=host)
    assert (job.wait(60), len(output)) == (0, 1000000)
