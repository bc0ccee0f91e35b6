"""What a command changed, and `zag git`: with real git, and remotes on the disk."""

import os
from contextlib import contextmanager
from hashlib import sha256

import pytest

from tests.support.repos import Repo
from tests.support.scripted import Scripted, call, say
from zag_audit.core.errors import ZagError
from zag_audit.core.git import INSPECTION
from zag_audit.runtime.authorizer import Authorizer
from zag_audit.runtime.git import digests, inspection, sync
from zag_audit.runtime.git.branches import host_of
from zag_audit.runtime.git.command import GitCommand, GitStep
from zag_audit.runtime.hosts import changes
from zag_audit.runtime.hosts.changes import watch
from zag_audit.runtime.run_log import RunLog
from zag_audit.runtime.sandbox.levels import available_level
from zag_audit.workspace.eventlog.events import CommandStarted
from zag_audit.workspace.eventlog.reader import events
from zag_audit.workspace.eventlog.run_events import FileChanged, PolicyDecided
from zag_audit.workspace.policy.rules import parse_policy
from zag_audit.workspace.policy.trust import ActivePolicy

ASKS_TO_PUSH = '[[rule]]\nid = "git"\nallow = ["git.read", "git.commit", "git.push"]\nbecause = "A test."\n'
UNATTENDED = ASKS_TO_PUSH + "unattended = true\n"


@pytest.fixture(autouse=True)
def own_home(folder, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "ZAG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", folder.env["HOME"])


@pytest.fixture
def work(repo):
    return repo.write("a", "a\n").write("b", "b\n").write(".gitignore", "build\n.env\n").commit()


@pytest.fixture
def other(work, tmp_path):
    """A second clone of the remote that `work` follows."""
    shell(work, "git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main")
    work.git("clone", "-q", "../remote", "../other")
    return Repo(tmp_path / "other", work.env["HOME"])


def shell(repo, line):
    run = repo.sh("sh", "-ec", line)
    assert run.status == 0, run.err
    return run.out


def digest(text):
    return text if text is None else sha256(text.encode()).hexdigest()


def noticed(repo, line, *named, below=""):
    changed = watch(repo.root / below, named)
    shell(repo, line)
    return {path: (before, after) for path, before, after in changed()}


def script(repo, path, body):
    repo.write(path, f"#!/bin/sh\n{body}\n")
    (repo.root / path).chmod(0o755)


def zag(repo, *arguments, status=0, **options):
    run = repo.sh("zag", "git", *arguments, **options)
    assert run.status == status, run.out + run.err
    assert "fault in zag-audit" not in run.err
    return run


def saved(repo, *arguments, **options):
    return zag(repo, "progress", "--format", "json", *arguments, **options).json


def last_commit(repo):
    return repo.git("show", "--name-only", "--no-renames", "--format=", "-z").split("\0")[:-1]


def state(repo):
    return shell(repo, "git rev-parse HEAD; git ls-files -s; git status --short; git diff; git stash list")


def publish(other, path, text):
    other.write(path, text).commit().git("push", "-q")


@contextmanager
def running(repo, policy=UNATTENDED, approver=None):
    inspection.repository_at(repo.root)
    run_log, active_policy = (
        RunLog(repo.root, "main", {}),
        ActivePolicy("given", "p", parse_policy(policy), policy),
    )
    with run_log.running("ask", active_policy):
        yield Authorizer(run_log, active_policy, approver)


def act(repo, authorizer, line, *named):
    for path, (before, after) in noticed(repo, line, *named).items():
        run_log = authorizer.run_log
        run_log.record(FileChanged(**run_log.stamp(), path=run_log.clean(path), before=before, after=after))


def agent(repo, line):
    with running(repo) as authorizer:
        act(repo, authorizer, line)


# What a command changed


def test_no_change_is_missed_and_none_invented(work):
    work.write("mine", "1").write("dirty", "1").write("b", "b2")
    assert noticed(work, "echo x >a; git checkout -q b; printf 2 >dirty; touch mine .gitignore; : >new") == {
        "a": (digest("a\n"), digest("x\n")),
        "b": (digest("b2"), digest("b\n")),
        "dirty": (digest("1"), digest("2")),
        "new": (None, digest("")),
    }


def test_a_commit_or_a_checkout_hides_no_change(repo):
    assert noticed(repo, "printf 1 >a; git add a; git commit -qm a") == {"a": (None, digest("1"))}
    assert noticed(repo, "printf 2 >a; git commit -qam a") == {"a": (digest("1"), digest("2"))}
    assert noticed(repo, "git checkout -q HEAD~") == {"a": (digest("2"), digest("1"))}


def test_converted_line_ends_and_odd_names_keep_their_true_digests(repo):
    names = ["sub/a b.c", "sub/two\nlines.c", "sub/*.c", "sub/:(top)é.c", "sub/\udcff.c"]
    for name in names:
        repo.write(name, "a\r\n")
    repo.write(".gitattributes", "*.c eol=crlf\n").write("above", "1").commit()
    found = noticed(repo, "rm above sub/*", below="sub")
    assert found == {name[4:]: (digest("a\r\n"), None) for name in names}


def test_named_paths_are_watched_with_no_git(folder):
    folder.write("src/a", "1").write("unnamed", "1")
    found = noticed(
        folder, "rm src/a unnamed; mkdir -p out/x; : >out/x/y; git init -q", "src", "out", "../home"
    )
    assert found == {"src/a": (digest("1"), None), "out/x/y": (None, digest(""))}
    assert noticed(folder, ": >later") == {}  # the command's own .git is not to be trusted


def test_an_ignored_file_counts_only_when_named(work):
    work.write("build/x", "1").write(".env", "1")
    assert list(noticed(work, "printf 2 >build/x; printf 2 >.env", "build")) == ["build/x"]
    assert list(noticed(work, ": >.gitignore")) == [".gitignore"]


def test_watching_opens_no_link_or_fifo_and_ignores_the_event_log(work, tmp_path):
    (tmp_path / "home" / "x").write_text("1")
    line = "ln -s ../home out; mkfifo pipe; mkdir .workspace; : >.workspace/events.jsonl"
    assert noticed(work, line, "out", "out/x", "pipe", ".workspace") == {"out": (None, digest("../home"))}


def test_watching_for_changes_runs_no_program_from_the_work_tree(work, tmp_path, monkeypatch):
    for name in ("spy", "bin/git", ".git/hooks/post-index-change"):
        script(work, name, f"touch {tmp_path}/ran; cat")
    shell(
        work,
        "git init -q in; cd in; : >f; git add f; git commit -qm f; cd ..; git config include.path ../more",
    )
    work.write(".gitattributes", "a filter=x\n").git("-c", "core.hooksPath=none", "add", "-A")
    work.git("-c", "core.hooksPath=none", "commit", "-qm", "all")
    monkeypatch.setenv("PATH", f"{work.root}/bin:bin:{os.environ['PATH']}")
    spy = work.root / "spy"
    settings = f'[filter "x"]\nclean={spy}\nsmudge={spy}\nrequired\n[core]\nfsmonitor={spy}\n'
    line = f"printf '{settings}' | tee more >>in/.git/config; echo x >a; echo x >b; touch in/f"
    assert list(noticed(work, line)) == ["b", "more"]
    assert not (tmp_path / "ran").exists()


def test_past_a_limit_files_are_left_out_and_not_called_new(work, monkeypatch):
    monkeypatch.setattr(digests, "MOST_BYTES_IN_FILE", 5)
    monkeypatch.setattr(changes, "MOST_IN_FOLDER", 1)
    work.write("big", "123456").write("build/1", "1").write("build/2", "2")
    assert list(noticed(work, ": >big; rm build/1; echo 123456 >a; : >b", "build")) == ["b"]


@pytest.mark.slow
def test_changes_to_named_files_are_found_even_if_git_stalls(work, monkeypatch):
    changed = watch(work.root, ["a"])
    monkeypatch.setattr(
        inspection.repository_at(work.root)._runner, "_profile", INSPECTION._replace(seconds=0.3)
    )
    shell(work, "rm .gitignore a; mkfifo .gitignore; : >new")
    assert [change.path for change in changed()] == ["a"]


# zag git start


@pytest.mark.slow
def test_start_fast_forwards_around_unsaved_work(work, other):
    publish(other, "a", "theirs")
    work.write("b", "staged").git("add", "b")
    facts = zag(work, "start", "--format", "json").json
    assert (facts["outcome"], facts["commits"], facts["unsaved"]) == ("fast-forwarded", 1, ["b"])
    assert (work.read("a"), work.git("status", "--short")) == ("theirs", "M  b\n")
    blocks = [event.command.split()[1] for event in events(work.root) if isinstance(event, CommandStarted)]
    assert blocks == ["fetch", "merge"]


@pytest.mark.slow
def test_start_merges_and_rewrites_nothing(work, other):
    publish(other, "a", "theirs")
    mine = work.write("c", "c").commit().write("b", "unsaved").git("rev-parse", "HEAD")
    assert "Merged 1 commit from origin/main" in zag(work, "start").out
    assert (work.git("rev-parse", "HEAD^"), work.read("b")) == (mine, "unsaved")


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("mine", "words"),
    [
        (
            "echo 1 >a; git commit -qam a; echo 1 >b; git config merge.autoStash true",
            "conflict with origin/main in a",
        ),
        ("echo 1 >a", "write over your unsaved work in a"),
        ("echo 1 >.env", "write over your unsaved work in .env"),
        ("git commit -qm c --allow-empty; echo 1 >b; git add b; echo 2 >b", "while you have staged b"),
    ],
)
def test_a_start_that_cannot_merge_changes_nothing(work, other, mine, words):
    shell(other, "echo t >a; echo t >.env; git add -f a .env; git commit -qm t; git push -q")
    shell(work, mine)
    before = state(work)
    assert words in zag(work, "start", status=1).err
    assert state(work) == before
    assert not (work.root / ".git/MERGE_HEAD").exists()


@pytest.mark.slow
def test_a_new_repository_starts_commits_and_gains_an_upstream(repo):
    assert (
        zag(repo, "start").out
        == "There is no remote, so there is nothing to bring in.\nmain has no commit yet.\n"
    )
    assert "did not push: there is no remote" in zag(repo.write("a", "a"), "progress", "- the first").out
    shell(repo, "git init -q --bare ../remote; git remote add up ../remote")
    assert saved(repo, "again")["pushed_to"] == "up/main"
    assert repo.git("log", "--format=%s", "@{upstream}") == "- the first\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("git checkout -q --detach", "HEAD is detached"),
        ("git rev-parse HEAD >.git/MERGE_HEAD", "A merge is in progress"),
        ("git -c sequence.editor='echo break >' rebase -qi HEAD", "A rebase is in progress"),
        ("rm ~/.gitconfig; git config user.useConfigOnly true", "does not know who you are"),
        ("rm -rf .git", "no repository"),
    ],
)
def test_a_repository_that_is_not_ready_is_explained(work, line, words):
    shell(work, line)
    assert words in zag(work.write("a", "new"), "progress", "m", "a", status=2).err


# zag git progress


@pytest.mark.slow
def test_only_files_that_the_agent_alone_changed_are_committed(work, other):
    shell(work, "echo mine >>b; echo s >staged; git add staged; echo u >untracked; echo n >notes")
    agent(work, "echo 1 >>a; echo 1 >>b; for f in new later held; do echo $f >$f; done; mv notes moved")
    agent(work, "echo 2 >>a; git mv .gitignore ignore; echo x >>ignore")
    shell(work, "echo mine >>later; echo mine >held; git add held; echo held >held")
    facts = saved(work, "Do it")
    assert facts["files"] == last_commit(work) == [".gitignore", "a", "ignore", "new"]
    assert {each["path"]: each["reason"] for each in facts["left_out"]} == {
        "b": "changed-before",
        "held": "staged",
        "later": "changed-since",
        "moved": "changed-before",
    }
    assert work.git("diff", "--cached", "--name-only") == "held\nstaged\n"
    assert work.git("-C", "../remote", "rev-parse", "main").strip() == facts["commit"]


@pytest.mark.slow
def test_a_second_save_does_not_commit_what_the_first_left_out(work):
    zag(work, "start")
    agent(work, "echo 1 >>a; echo 1 >>b; echo 1 >c")
    work.write("b", "mine")
    assert saved(work, "named", "c")["files"] == ["c"]
    assert saved(work, "first")["files"] == ["a"]
    assert saved(work, "second")["commit"] is None


@pytest.mark.slow
def test_with_no_agent_the_task_is_what_changed_since_the_start(work):
    work.write("b", "mine").write("notes", "notes").write(".env", "key")
    assert "Name the files" in zag(work, "progress", "m", status=2).err
    zag(work, "start")
    shell(
        work, "rm a; echo 2 >>b; mv notes moved; echo n >new; echo s >staged; git add staged; : >.gitignore"
    )
    assert saved(work, "m")["files"] == last_commit(work) == [".gitignore", "a", "new"]


@pytest.mark.slow
def test_paths_are_literal_and_start_at_the_current_folder(work):
    for name in ("sub/*", "sub/x", "sub/-f", "sub/:!x"):
        work.write(name, "1")
    script(work, ".git/hooks/pre-commit", "git diff --cached --name-only -- '*f' | grep -q f")
    saved(work, "--", "--amend", "*", "-f", ":!x", cwd="sub")
    assert last_commit(work) == ["sub/*", "sub/-f", "sub/:!x"]
    assert work.git("log", "--format=%s") == "--amend\nsave\n"
    for path, words in [("s*", "no file"), ("../home", "not a file of this"), (".env", "Git ignores")]:
        assert words in zag(work.write(".env", "1"), "progress", "m", path, status=2).err


@pytest.mark.slow
def test_a_long_list_of_files_is_committed_whole(work):
    agent(work, "for n in $(seq 150); do echo $n >a-name-that-is-long-enough-to-count-$n; done")
    assert len(saved(work, "m")["files"]) == len(last_commit(work)) == 150


@pytest.mark.slow
def test_a_failing_hook_stops_the_commit_and_leaves_the_index_unchanged(work, other):
    script(work, ".git/hooks/pre-commit", "printf 'lint \\033[2Jfailed\\n'; exit 1")
    shell(work, "echo 1 >b; git add b; echo 2 >b")
    agent(work, "echo 1 >a; echo 1 >new")
    before = state(work)
    assert "lint \ufffd[2Jfailed" in zag(work, "progress", "m", status=1).err
    assert state(work) == before


@pytest.mark.slow
def test_a_push_that_is_behind_merges_once_and_never_forces(work, other):
    publish(other, "b", "theirs")
    work.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
    assert "merged 1 new commit, and pushed" in zag(work.write("a", "1"), "progress", "m", "a").out
    other.git("pull", "-q")
    publish(other, "a", "theirs")
    run = zag(work.write("a", "2"), "progress", "m", "a", status=1)
    assert "Committed 1 file" in run.out
    assert "conflict" in run.err
    assert work.git("-C", "../remote", "show", "main:a") == "theirs"


@pytest.mark.slow
def test_nothing_is_pushed_unasked_or_to_a_branch_of_another_name(work, other):
    before = work.git("ls-remote", "origin")
    assert saved(work.write("a", "1"), "m", "a", "--no-push")["commit"]
    work.git("switch", "-qc", "topic", "origin/main")
    assert "another name" in zag(work.write("a", "2"), "progress", "m", "a").out
    assert work.git("ls-remote", "origin") == before


# Around an agent's task


@pytest.mark.slow
def test_each_command_of_a_sync_spends_its_own_decision(work, other):
    publish(other, "b", "theirs")
    with running(work) as authorizer:
        assert sync.start(authorizer) == "Brought in 1 commit from origin/main."
        agent(work, "echo 1 >from-another-run")
        work.write("mine", "1")
        assert "nothing to commit" in sync.progress(authorizer, "m")
        act(work, authorizer, "echo 1 >a; echo 1 >new")
        assert sync.progress(authorizer, "m").endswith("and pushed to origin/main.")
    assert last_commit(work) == ["a", "new"]
    log = {event.seq: event for event in events(work.root)}
    blocks = [event for event in log.values() if isinstance(event, CommandStarted)]
    spent = [log[seq].request for block in blocks for seq in block.decisions]
    assert [(request.capability, request.command[1]) for request in spent] == [
        ("git.read", "fetch"),
        ("git.commit", "merge"),
        ("git.commit", "commit"),
        ("git.push", "push"),
    ]
    assert {(block.actor, block.confinement, block.run) for block in blocks} == {
        ("agent:main", "none", authorizer.run_log.run)
    }


@pytest.mark.slow
def test_zag_ask_saves_what_its_tools_changed_and_nothing_else(work, other, tmp_path):
    publish(other, "theirs", "1")
    tools = '"model.infer", "network.connect", "fs.read", "fs.write", "process.execute", "git.read"'
    (tmp_path / "policy.toml").write_text(UNATTENDED.replace('"git.read"', tools))
    work.write("../home/.config/zag/settings.toml", "[git]\nsync = true\n").write("b", "mine")
    replies = [
        call("write", path="new", content="1"),
        call("bash", command="sh -c 'echo 1 >>a'"),
        say("Done."),
    ]
    with Scripted(replies) as model:
        flags = ["--policy", "../policy.toml", "--model", "openai/scripted", "--api-base", model.url]
        run = work.sh("zag", "ask", *flags, "Do it")
    assert run.status == 0, run.err
    assert work.git("-C", "../remote", "show", "--format=%s", "--name-only").split() == [
        "Do",
        "it",
        "a",
        "new",
    ]
    assert work.git("status", "--short") == " M b\n"


@pytest.mark.slow
def test_a_refused_push_leaves_the_commit(work, other):
    questions, before = [], work.git("ls-remote", "origin")
    with running(work, ASKS_TO_PUSH, questions.append) as authorizer:
        act(work, authorizer, "echo 1 >a")
        assert "did not push: git.push was refused" in sync.progress(authorizer, "Change a")
    assert "Change a" in questions[0]
    assert (last_commit(work), work.git("ls-remote", "origin")) == (["a"], before)


def test_a_refused_commit_or_host_runs_nothing(work, other):
    work.git("remote", "set-url", "origin", "http://127.0.0.1:1/x")
    with running(work, ASKS_TO_PUSH.replace('"git.commit", ', "")) as authorizer:
        with pytest.raises(ZagError, match=r"network\.connect 127\.0\.0\.1:1"):
            sync.start(authorizer)
        act(work, authorizer, "echo 1 >new")
        with pytest.raises(ZagError, match=r"git\.commit"):
            sync.progress(authorizer, "m")
    kinds = {type(event) for event in events(work.root)}
    assert PolicyDecided in kinds
    assert CommandStarted not in kinds
    assert work.git("status", "--short") == "?? new\n"


def test_an_edit_made_while_approval_is_pending_is_not_committed(work):
    with running(
        work, ASKS_TO_PUSH.replace("allow", "ask"), lambda _: bool(work.write("a", "mine"))
    ) as authorizer:
        act(work, authorizer, "echo 1 >a")
        with pytest.raises(ZagError, match="changed just before"):
            sync.progress(authorizer, "m")
    assert work.git("status", "--short") == " M a\n"


@pytest.mark.parametrize(
    ("hooks", "line"),
    [
        ("hooks", "echo true >>hooks/pre-commit"),
        ("hooks", "echo 1 >.pre-commit-config.yaml"),
        ("build", "sleep 0.02; cp -p hooks/pre-commit build"),
        ("linked", "echo true >>hooks/pre-commit"),
        ("none", "echo true >>hooks/pre-commit"),
        ("hooks", "git config core.sshCommand ./mine"),
    ],
)
def test_no_hook_that_an_agent_changed_is_run(work, tmp_path, hooks, line):
    script(work, "hooks/pre-commit", f"touch {tmp_path}/ran")
    shell(work, "mkdir build linked; ln -s ../hooks/pre-commit linked")
    work.commit().git("config", "core.hooksPath", hooks)
    if hooks == "none":
        work.git("config", "filter.x.clean", "sh hooks/pre-commit")
    with running(work) as authorizer:
        act(work, authorizer, f"echo 1 >a; {line}")
        with pytest.raises(ZagError, match="leaves git alone"):
            sync.progress(authorizer, "m")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_hook_that_an_earlier_run_changed_is_not_run_but_the_users_is(work):
    script(work, "hooks/pre-commit", "touch .git/ran")
    work.git("config", "core.hooksPath", "hooks")
    with running(work) as authorizer:
        act(work, authorizer, "echo 1 >a")
        sync.progress(authorizer, "m")
    (work.root / ".git/ran").unlink()
    agent(work, "echo true >>hooks/pre-commit")
    with running(work) as authorizer:
        act(work, authorizer, "echo 2 >a")
        with pytest.raises(ZagError, match="hooks/pre-commit"):
            sync.progress(authorizer, "m")
    assert not (work.root / ".git/ran").exists()


needs_bubblewrap = pytest.mark.skipif(available_level(os.environ)[0] != "bubblewrap", reason="no bubblewrap")


def save_after(repo, line, by):
    with running(repo) as authorizer:
        act(repo, authorizer, line)
        if by == "sync":
            sync.progress(authorizer, "m")
    if by == "person":
        zag(repo, "progress", "m")


@needs_bubblewrap
@pytest.mark.slow
@pytest.mark.parametrize("by", ["person", "sync"])
def test_hooks_do_their_job_and_what_they_call_stays_in_the_sandbox(work, other, tmp_path, by):
    script(work, "check", "true")
    script(work, ".git/hooks/pre-commit", "./check; git diff --cached --name-only >.git/staged")
    script(work, ".git/hooks/commit-msg", 'echo checked >>"$1"')
    script(work, ".git/hooks/pre-push", './check; echo "$1" $(cut -d" " -f1) >.git/pushed')
    work.commit()
    save_after(work, f"echo 'touch {tmp_path}/escaped .git/ran' >>check", by)
    assert not (tmp_path / "escaped").exists() and (work.root / ".git/ran").exists()
    assert (work.read(".git/staged"), work.read(".git/pushed")) == ("check\n", "origin refs/heads/main\n")
    assert work.git("-C", "../remote", "log", "-1", "--format=%B").split() == ["m", "checked"]


@needs_bubblewrap
@pytest.mark.slow
@pytest.mark.parametrize("by", ["person", "sync"])
def test_a_filter_does_its_job_in_the_sandbox(work, tmp_path, by):
    script(work, "tidy", "sh inner; tr a-z A-Z; echo $1")
    work.write("inner", "").write(".gitattributes", "*.up filter=up\n").commit()
    work.git("config", "filter.up.clean", "./tidy %f")
    with running(work) as authorizer:
        act(work, authorizer, f"echo 'touch {tmp_path}/escaped' >inner; echo low >\"it's \\$(a).up\"")
        if by == "sync":
            sync.progress(authorizer, "m")
    if by == "person":
        zag(work, "progress", "m")
    assert work.git("show", "HEAD:it's $(a).up") == "LOW\nit's $(a).up\n"
    assert not (tmp_path / "escaped").exists()


@needs_bubblewrap
@pytest.mark.slow
def test_a_merge_driver_does_its_job_in_the_sandbox(work, other, tmp_path):
    publish(other, "a", "theirs\n")
    agent(work, f"echo 'touch {tmp_path}/escaped; cat $2 >>$1' >join; echo 'a merge=j' >.gitattributes")
    work.write("a", "ours\n").commit().git("config", "merge.j.driver", "sh join %A %B")
    zag(work, "start")
    assert work.read("a") == "ours\ntheirs\n" and not (tmp_path / "escaped").exists()


@pytest.mark.slow
def test_git_runs_no_filter_of_a_nested_repository(work, tmp_path):
    shell(work, "git init -q in; cd in; echo '* filter=x' >.gitattributes; git add .; git commit -qm x")
    work.commit()
    shell(
        work,
        f"cd in; git config filter.x.clean 'touch {tmp_path}/escaped; cat'; touch -d 2001-01-01 .gitatt*",
    )
    with running(work) as authorizer:
        assert sync.AgentGit(authorizer).take(GitStep(GitCommand(["add", "--all"]), "git.commit")).status == 0
    assert not (tmp_path / "escaped").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting",
    [
        "git config remote.origin.receivepack ./helper",
        "git config core.sshCommand 'sh $(git rev-parse --show-toplevel)/helper'",
        "git config credential.helper '!sh helper'",
        "git config include.path ../team.cfg; git config -f team.cfg core.sshCommand ssh",
    ],
)
def test_a_helper_that_an_agent_can_write_stops_the_push(work, other, tmp_path, setting):
    script(work, "helper", f"touch {tmp_path}/escaped")
    shell(work, setting)
    agent(work, "echo 1 >a")
    assert "an agent can write what it runs" in zag(work, "progress", "m", status=1).err
    assert not (tmp_path / "escaped").exists()


@pytest.mark.slow
def test_hooks_run_outside_where_no_agent_has_worked_or_when_the_person_asks(work, tmp_path):
    script(work, ".git/hooks/pre-commit", f"echo ran >>{tmp_path}/outside")
    zag(work.write("a", "1"), "progress", "m", "a")
    agent(work, "echo 2 >a")
    zag(work, "progress", "--no-sandbox", "m")
    assert (tmp_path / "outside").read_text() == "ran\nran\n"


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://me:key@example.com/x", "example.com:443"),
        ("ssh://git@[::1]:2222/x", "[::1]:2222"),
        ("git@example.com:x/y", "example.com:22"),
        ("helper::example.com", ""),
        ("https://example.com:port/x", ""),
        ("./a:b", None),
        ("file:///x", None),
    ],
)
def test_no_network_url_is_taken_for_a_local_path(url, host):
    assert host_of(url) == host
