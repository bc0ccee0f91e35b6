"""Tests that the cache of digests spares reading files, and never changes a result."""

import mmap
import os
import random
import shutil
import time

import pytest

from tests.support.acme import Acme
from zag_audit.core.cache import Cache
from zag_audit.project import digest_cache, forks, git_index, uncommitted
from zag_audit.project.digest_cache import DigestCache
from zag_audit.project.snapshot import WorkTreeSnapshot

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n" % 7
TEXTS = (b"one\n", b"two\n", b"on\r\n", b"tw\r\n", b"\0\r\n1", b"a.txt", b"", POINTER)
NAMES = ("a.txt", "b.txt", "src/c.txt", "src/d.bin", "lib/c.txt", "caf\u00e9", os.fsdecode(b"\xff"))


@pytest.fixture
def tree(repo, tmp_path, monkeypatch):
    """A repository on a file system whose stamps the cache trusts, in which three files count as many."""
    repo.write("a.txt", "one\n").write("src/c.txt", "two\n").write("lib/c.txt", "six\n").commit()
    with (repo.root / "a.txt").open() as file:
        if digest_cache._file_system(file.fileno()) not in digest_cache._FILE_SYSTEMS:
            pytest.skip("Digests are not cached on this file system.")
    monkeypatch.setenv("ZAG_AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", repo.env["HOME"])
    for module in (digest_cache, uncommitted):
        monkeypatch.setattr(module, "MANY_FILES", 3)
    tick()
    return repo


@pytest.fixture
def reads(monkeypatch):
    """A list that grows by one for each file that is read."""
    sizes, real = [], digest_cache.hash_contents
    monkeypatch.setattr(digest_cache, "hash_contents", lambda *file: sizes.append(file[1]) or real(*file))
    return sizes


def tick():
    time.sleep(0.011)


def snapshot(repo, cached=True):
    return WorkTreeSnapshot(repo.root, (), DigestCache(Cache(repo.root, enabled=cached)))


def facts(repo, cached=True):
    now = snapshot(repo, cached)
    listing = now.inputs(())
    return listing, now.inputs(("src/**",), method=1), now.unfetched(listing), now.has_uncommitted("HEAD", ())


def overwrite(file, data):
    """Write a file in place, and set its time back."""
    before = file.stat()
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_a_file_that_was_written_is_read_again(tree, reads):
    first = facts(tree)
    assert (facts(tree), len(reads)) == (first, 3)
    overwrite(tree.root / "a.txt", b"ten\n")
    assert (facts(tree)[0]["a.txt"] != first[0]["a.txt"], len(reads)) == (True, 4)


def test_a_file_that_changed_in_this_tick_of_the_clock_is_not_kept(tree, reads, monkeypatch):
    newest = (tree.root / "lib/c.txt").stat().st_ctime_ns
    oldest = (tree.root / "a.txt").stat().st_ctime_ns
    for now, read in ((oldest, 6), (newest + 1, 3)):
        reads.clear()
        monkeypatch.setattr(time, "clock_gettime_ns", lambda _, now=now: now)
        assert (facts(tree) == facts(tree), len(reads)) == (True, read)


def test_nothing_is_kept_on_another_file_system(tree, reads, monkeypatch):
    monkeypatch.setattr(digest_cache, "_file_system", lambda _: "vfat")
    assert (facts(tree) == facts(tree), len(reads)) == (True, 6)


def test_a_write_through_mmap_is_seen_though_it_keeps_every_time(tree):
    with (tree.root / "a.txt").open("r+b") as file:
        mapped = mmap.mmap(file.fileno(), 0)
    mapped[:3] = b"ten"
    tick()
    first = facts(tree)
    mapped[:3] = b"end"
    mapped.close()
    assert first != facts(tree) == facts(tree, cached=False)


def test_a_file_that_is_swapped_before_it_is_opened_leaves_no_digest(tree):
    cache, status = DigestCache(Cache(tree.root)), (tree.root / "src/c.txt").stat()
    cache.contents(str(tree.root / "lib/c.txt"), status)
    cache.save((), 10)
    assert facts(tree) == facts(tree, cached=False)


def test_the_digests_of_earlier_versions_do_not_pile_up(tree):
    for number in range(12):
        tree.write("a.txt", str(number))
        tick()
        facts(tree)
    assert 3 <= len(DigestCache(Cache(tree.root))._plain) <= 6


def test_git_does_not_look_at_unchanged_files_again(tree, monkeypatch):
    for name in ("a.txt", "src/c.txt", "lib/c.txt"):
        os.utime(tree.root / name, (1, 1))
    tree.commit()
    tick()
    assert facts(tree)[-1] is False
    asked, real = [], uncommitted.git
    monkeypatch.setattr(uncommitted, "git", lambda *words: asked.extend(words) or real(*words))
    assert (facts(tree)[-1], {"diff", "diff-index"} & set(asked)) == (False, set())
    tree.write("a.txt", "changed\n")
    assert facts(tree)[-1] is True


@pytest.mark.parametrize("name", ["src", "src/deep"])
def test_a_folder_that_is_swapped_while_git_looks_leaves_no_wrong_answer(tree, tmp_path, monkeypatch, name):
    tree.write("src/deep/d.txt", "ten\n")
    for file in tree.root.rglob("*.txt"):
        os.utime(file, (1, 1))
    tree.commit()
    place, clean, edited = tree.root / name, tmp_path / "clean", tmp_path / "edited"
    shutil.copytree(place.rename(clean), place)
    overwrite(tree.root / "src/deep/d.txt", b"edited\n")
    tick()
    real = uncommitted.git

    def git(*words):
        if "diff-index" not in words:
            return real(*words)
        place.rename(edited), clean.rename(place)
        answer = real(*words)
        place.rename(clean), edited.rename(place)
        return answer

    monkeypatch.setattr(uncommitted, "git", git)
    facts(tree)
    monkeypatch.setattr(uncommitted, "git", real)
    assert facts(tree)[-1] is True


@pytest.mark.parametrize("change", ["true", "git rm -q --cached a.txt", "mv .git/other .git/index"])
def test_the_index_is_listed_again_only_if_it_may_have_changed(tree, monkeypatch, change):
    tree.write(".gitignore", "a.txt").sh("sh", "-c", "GIT_INDEX_FILE=.git/other git add src")
    tick()
    monkeypatch.setattr("zag_audit.project.snapshot.COARSEST_CLOCK_NS", 5 * 10**6)
    before, asked, real = snapshot(tree), [], git_index.running_git
    assert "a.txt" in before.inputs(())
    tick()
    tree.sh("sh", "-c", change)
    monkeypatch.setattr(git_index, "running_git", lambda *w, **k: asked.extend(w) or real(*w, **k))
    after = before.again().inputs(())
    assert ("a.txt" in after, "--stage" not in asked) == (change == "true",) * 2


def test_a_file_dated_after_2262_counts_like_any_other(tree):
    os.utime(tree.root / "a.txt", (1, 10**10 + 10**9))
    tick()
    assert facts(tree) == facts(tree) == facts(tree, cached=False)
    before = snapshot(tree)
    first = before.inputs(())
    overwrite(tree.root / "a.txt", b"ten\n")
    after = before.again()
    assert (after.inputs(()) != first, before.rewritten_in(after)) == (True, ["a.txt"])


@pytest.mark.parametrize("worker", ["lives", "dies", "cannot start"])
def test_a_worker_that_reads_half_of_the_files_changes_no_result(tree, reads, monkeypatch, worker):
    for name, text in zip(NAMES, TEXTS[1:], strict=True):
        (tree.root / name).write_bytes(text)
    (tree.root / "link").symlink_to("a.txt")
    tree.write("run", "#!").write("z", "z").root.joinpath("run").chmod(0o755)
    tick()
    wanted, fork, started = facts(tree, cached=False), os.fork, []

    def start():
        started.append(worker)
        if worker == "cannot start":
            raise BlockingIOError
        return fork() or (os._exit(1) if worker == "dies" else 0)

    monkeypatch.setattr(forks, "ITEMS_FOR_A_WORKER", 2)
    monkeypatch.setattr(forks, "_has_one_thread", lambda: True)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(os, "fork", start)
    assert facts(tree, cached=False) == facts(tree) == wanted
    reads.clear()
    assert (facts(tree), reads, bool(started)) == (wanted, [], True)


def edit(repo, dice):
    """Make one random change to the work tree, to git's index or to its settings."""
    file, other = (repo.root / name for name in dice.sample(NAMES, 2))
    file.parent.mkdir(exist_ok=True)
    is_plain = file.is_file() and not file.is_symlink()
    match dice.choice(("write", "write", "mode", "link", "move", "folders", "rules", "config", "index")):
        case "write" if is_plain:
            overwrite(file, dice.choice(TEXTS))
        case "mode" if is_plain:
            file.chmod(file.stat().st_mode ^ 0o100)
        case "link" if other.is_file() and not other.is_symlink():
            file.unlink(missing_ok=True)
            file.hardlink_to(other) if dice.random() < 0.5 else file.symlink_to(other)
        case "move" if os.path.lexists(other):
            other.replace(file)
        case "folders":
            for old, new in (("src", "swap"), ("lib", "src"), ("swap", "lib")):
                (repo.root / old).rename(repo.root / new)
        case "rules":
            rules = dice.choice(("* text", "* -text", "* text=auto", ""))
            repo.write(dice.choice((".gitattributes", ".git/info/attributes")), rules)
        case "config":
            key = dice.choice(("core.autocrlf", "core.filemode", "core.symlinks"))
            repo.git("config", key, dice.choice(("true", "false")))
        case "index":
            repo.sh("git", "update-index", dice.choice(("--chmod=+x", "--force-remove")), "a.txt")
        case _:
            file.unlink(missing_ok=True)
            file.write_bytes(dice.choice(TEXTS))
            os.utime(file, (1, 1))


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_the_same_digests_with_and_without_the_cache(tree, reads, seed):
    dice, spared, states = random.Random(seed), 0, set()
    tree.git("config", "core.safecrlf", "false")
    for step in range(30):
        edit(tree, dice)
        if dice.random() < 0.4:
            tree.commit()
        if dice.random() < 0.7:
            tick()
        reads.clear()
        wanted, needed = facts(tree, cached=False), len(reads)
        assert facts(tree) == wanted, step
        spared += 2 * needed - len(reads)
        states.add(wanted[-1])
    assert (spared > 30, states) == (True, {False, True})


def test_the_commands_see_an_edit_that_keeps_size_and_time(tree):
    acme = Acme(tree)
    acme.record()
    assert acme.statement() == acme.statement("--no-cache")
    overwrite(tree.root / "src/app.py", b"print(2)\n")
    assert acme.status() == "stale"
    run = acme.record(script="cp -p a.txt .git/was; echo ten > a.txt; touch -r .git/was a.txt")
    assert "The inputs changed during the run: a.txt" in run.err
