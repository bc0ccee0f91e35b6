"""What a command is kept from, and what is recorded as its change, when the tree changes during a run."""

import random
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.sandboxes import EVERY_LEVEL, GIT, SAVE, deny, policy
from zag_audit.runtime.git.inspection import ReadOnlyGit
from zag_audit.runtime.hosts import watcher
from zag_audit.runtime.hosts.changes import watch
from zag_audit.runtime.hosts.host import CommandGrants
from zag_audit.runtime.hosts.syscalls import failure
from zag_audit.runtime.sandbox.restrictions import restriction

SECRETS = deny("fs.read", "**/*.key", "**/.aws/config")
START = "git init -q; mkdir -p a/b empty; echo > a/b/f; echo > a/t; echo > a/u; echo built/ > .gitignore"


@pytest.fixture(params=["watched", "no inotify", "few watches"])
def watching(request, monkeypatch):
    """Let the kernel grant every watch, none, or only the first few."""
    real, granted = watcher.function, []

    def function(name, *arguments):
        granted.extend([name] * (name == "inotify_add_watch"))
        if name == "inotify_init1" and request.param == "no inotify":
            raise failure(24)
        if name == "inotify_add_watch" and request.param == "few watches" and len(granted) > 3:
            raise failure(28)
        return real(name, *arguments)

    monkeypatch.setattr(watcher, "function", function)


def running(box):
    """Make a repository, and return a function that runs a command and gives the paths that it changed."""
    box.outside(f"{START}; {SAVE}")
    host = box.host()
    box.out("true", host=host)

    def changed(script):
        changes = host.watch([])
        box.out(script, host=host, granted=[GIT] * ("git " in script))
        return [each.path for each in changes()]

    return changed


def test_a_secret_that_appears_between_commands_is_hidden(box, watching):
    box.outside("mkdir -p a/b c/x; echo private > a/b/plain; echo private > c/x/config")
    host = box.host()
    assert box.out("cat a/b/plain", SECRETS, host=host) == "private\n"
    for script, secret in [
        ("echo private > a/b/new.key", "a/b/new.key"),
        ("rm a/b/new.key; mv c/x c/.aws", "c/.aws/config"),
        ("mkdir -p ../out/in; echo private > ../out/in/x.key; mv ../out d", "d/in/x.key"),
        ("mv a e; mkdir -p a/b; mv e/b/plain e/b/plain.key", "e/b/plain.key"),
        ("echo private > a/b/again.key", "a/b/again.key"),
    ]:
        box.outside(script)
        assert "private" not in box.run(f"cat {secret}", SECRETS, host=host)[1], script
    box.out("mkdir own; echo private > own/made.key", SECRETS, host=host)
    assert box.succeeding(["cat own/made.key"], SECRETS, host=host) == []


@pytest.mark.slow
def test_lost_events_hide_no_secret_and_no_change(box):
    changed = running(box)
    box.out("true", SECRETS, host=box.hosts[0])
    assert changed("true") == []
    files = [box.root / "a/t", box.root / "a/u"]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        files[number % 2].chmod(0o644)
    box.outside("echo private > empty/x.key; echo mine > a/b/f")
    assert box.succeeding(["cat empty/x.key"], SECRETS, host=box.hosts[0]) == []
    assert changed("mkdir new; echo 1 > a/t") == ["a/t"]


@pytest.mark.slow
def test_each_change_goes_to_the_command_that_made_it(box, watching):
    changed = running(box)
    for script, paths in [
        ("echo 1 > a/b/f", ["a/b/f"]),
        ("echo > a/b/f", ["a/b/f"]),
        ("echo > empty/new", ["empty/new"]),
        ("mkdir -p c/d", []),
        ("echo > c/d/f", ["c/d/f"]),
        ("mv c e", ["c/d/f", "e/d/f"]),
        ("echo > e/d/g", ["e/d/g"]),
        ("mkdir -p built/in; ln e/d/g built/in/f", []),
        ("echo 2 > built/in/f", ["e/d/g"]),
        ("ln a/t brief; echo 3 > brief; rm brief", ["a/t"]),
        ("ln a/u built/x; echo 4 > built/x; mv built/x built/y", ["a/u"]),
        (": > .gitignore", [".gitignore"]),
        ("echo > built/in/g", ["built/in/g"]),
        (SAVE, []),
        ("sed -i s/3/5/ a/t", ["a/t"]),
        ("rm a/b/f", ["a/b/f"]),
    ]:
        assert changed(script) == paths, script
    box.outside("echo mine > e/d/f; echo mine > a/mine")  # a person, between two commands
    assert changed("true") == []
    box.outside("echo mine > empty/new")
    assert changed("echo > empty/new") == ["empty/new"]  # back to the committed text


@EVERY_LEVEL
def test_git_is_asked_only_about_changed_files_if_no_link_can_leave_the_sandbox(box, monkeypatch):
    changed, asked, status = running(box), [], ReadOnlyGit.status
    changed("true")
    monkeypatch.setattr(
        ReadOnlyGit, "status", lambda git, paths=(): asked.append(paths) or status(git, paths)
    )
    assert changed("cat a/t") == []
    assert changed("sed -i s/^/x/ a/t; echo > a/new") == ["a/new", "a/t"]
    assert [len(paths) > 0 for paths in asked] == ([True] if box.level == "bubblewrap" else [False, False])


@pytest.mark.parametrize("later", ["mkdir new", "git commit -qam saved", "echo 1 > a/u"])
def test_a_write_through_a_link_outside_goes_to_no_later_command(box, later):
    changed = running(box)
    changed("true")
    box.outside("ln a/t ../twin; echo mine > ../twin; sleep 0.02")
    assert "a/t" not in changed(later) + changed("mkdir newer")
    box.outside("ln a/b/f ../other; echo mine > ../other")
    changes = box.hosts[0].watch([])
    box.out("echo more >> a/b/f", host=box.hosts[0])
    assert [each.before for each in changes()] == [sha256(b"mine\n").hexdigest()]


def test_a_file_with_a_link_outside_gets_no_earlier_digest_that_is_in_doubt(box):
    changed, host = running(box), box.hosts[0]
    changed("true")
    box.outside("ln a/t ../twin; echo mine > ../twin")
    changes = host.watch([])
    box.out("echo more >> a/t", host=host)
    assert (found := changes()) == [] and found.undigested == ["a/t"]


@pytest.mark.slow
def test_each_change_out_of_the_sight_of_git_is_named(box, watching):
    box.outside(f"git init -q in; cd in; echo > f; {SAVE}; cd ..; git init -q; git submodule -q add ./in in")
    running(box)
    box.outside("echo '*.log' >> .gitignore; mkdir -p built/old; echo > built/old/f; echo > a/x.log")
    for script, paths in [
        ("cat a/x.log built/old/f; echo 1 > a/t; mkdir c; echo > c/f", None),
        ("echo 22 > a/x.log", ["a/x.log"]),
        ("echo > built/brief; rm built/brief; echo > brief.log; rm brief.log", None),
        ("mkdir -p built/new/deep; echo > built/new/deep/f", ["built/new/deep/f"]),
        ("mkdir d; echo > d/y.log", ["d/y.log"]),
        ("mv d e", ["d/y.log", "e/y.log"]),
        ("rm built/old/f a/x.log", ["a/x.log", "built/old/f"]),
        ("echo 22 > in/f", ["in/f"]),
    ]:
        changes = box.hosts[0].watch([])
        box.out(script, host=box.hosts[0])
        assert getattr(changes(), "undigested", None) == paths, script


def test_a_named_file_that_git_ignores_is_not_followed_afterwards(box):
    changed, host = running(box), box.hosts[0]
    box.outside("echo '*.log' >> .gitignore")
    changes = host.watch(["a/x.log", "a/t"])
    box.out("echo 1 > a/x.log; echo 1 > a/t", host=host)
    assert [each.path for each in changes()] == ["a/t", "a/x.log"]
    assert changed("echo 2 > a/x.log; echo > a/t") == ["a/t"]


def test_a_change_to_the_users_own_ignore_file_counts_at_once(box):
    rules = box.home / "ignored"
    rules.write_text("*.log\n")
    box.outside(f"git init -q; git config core.excludesfile {rules}; echo > x.log")
    changed = running(box)
    assert changed("echo 1 > x.log") == []
    rules.write_text("")
    assert changed("echo 2 > x.log") == ["x.log"]


def test_a_commit_in_a_linked_work_tree_is_seen(box):
    box.outside(f"{START}; {SAVE}; git worktree add -q ../linked")
    box.root = box.home / "linked"
    host = box.host()
    box.out("true", host=host)
    host.watch([])()
    box.outside("echo 1 > a/t")
    host.watch([])()
    box.outside(SAVE)
    assert host._statuses.now(after_command=False) == host._statuses._repository.status()
    assert not host._statuses._watcher.unwatched


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_what_a_fresh_look_gives(box, seed):
    running(box)
    box.outside("echo '*.o' >> .gitignore")
    host, chance = box.hosts[0], random.Random(seed)
    tree, secrets = (
        host._sandboxes.planner.watcher,
        restriction(CommandGrants(policy(SECRETS), "", ()), "fs.read"),
    )
    blind = watcher.TreeWatcher(box.root)
    blind.close()
    folders, names = [".", "a", "a/b", "built", "a/.aws"], ["f", "t", "u", "x.key", "x.o", "config", "b", "*"]
    edits = ["echo $$ >> '{}'", "echo $$ > '{}'"] * 2 + ["rm -r '{}'", "mv '{}' '{}'", "ln '{}' '{}'", SAVE]
    edits += ["ln -s '{}' '{}'", "mkdir -p built a/.aws a/b", "sed -i s/1/2/ '{}'", "mv '{}' '{}'"]
    for _ in range(60):
        places = (f"{chance.choice(folders)}/{chance.choice(names)}" for _ in range(8))
        script = "; ".join(each.format(next(places), next(places)) for each in chance.choices(edits, k=2))
        named = script.split("'")[1::2] if chance.random() < 0.5 else []
        kept, fresh = host.watch(named), watch(box.root, named)
        subprocess.run(["sh", "-c", script], cwd=box.root, env=box.env, capture_output=True)
        if chance.random() < 0.8:  # or else it was a person, between two commands
            assert kept() == fresh(), script
        assert set(secrets.paths(tree)) == set(secrets.paths(blind)), script
