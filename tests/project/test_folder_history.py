"""Tests that the cache of a long ledger's history changes no answer, wherever HEAD moves."""

import random

import pytest

from tests.support.reference_ledger import LEDGER, append
from tests.support.repos import Repo
from zag_audit.project.folder_history import CACHED_FROM, ever_committed


def missing(repo, *flags):
    problems = repo.run("verify", "--format", "json", *flags).json["problems"]
    return [problem["path"].rpartition("/")[2] for problem in problems]


def caches(repo):
    return list((repo.root / ".git/zag-audit").glob("*"))


@pytest.fixture
def long(repo):
    """Commit a ledger that is long enough for a cache."""
    for _ in range(CACHED_FROM):
        append(repo.root, "tests")
    return repo.commit()


@pytest.fixture
def lost(long):
    """Commit a recording, and then its deletion. Return its name."""
    file = append(long.root, "lost")
    long.commit()
    file.unlink()
    long.commit()
    return file.name


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_each_commit_of_a_tangled_history_gets_the_files_of_its_own_ancestors(repo, seed):
    chance, stream, held = random.Random(seed), [], {0: set()}
    for number in range(1, 41):
        # A merge keeps only the files of its first parent.
        parents = chance.sample(range(max(number - 5, 1), number), min(number - 1, chance.choice((1, 1, 2))))
        added = [f"{number}-{n}" for n in range(chance.randrange(2) if parents else CACHED_FROM)]
        stream += [f"commit refs/heads/c{number}", f"mark :{number}", "committer T <t@example.com> 1 +0000"]
        stream += ["data 0", *(f"{word} :{id}" for word, id in zip(("from", "merge"), parents, strict=False))]
        stream += [f"D a b/{earlier}-0" for earlier in range(2, number) if chance.random() < 0.1]
        stream += [f"M 644 inline a b/{name}\ndata 0" for name in added]
        held[number] = set(added).union(*(held[parent] for parent in parents))
    assert repo.sh("git", "fast-import", "--quiet", stdin="\n".join([*stream, ""]).encode()).status == 0
    for number in [*range(1, 41), *chance.sample(range(1, 41), 10)]:
        (repo.root / ".git/HEAD").write_text(f"ref: refs/heads/c{number}\n")
        assert ever_committed(repo.root, "a b") == held[number]
    assert caches(repo)


def test_a_merge_cannot_drop_a_recording_of_a_branch_that_was_checked_before(long):
    long.git("checkout", "-qb", "side")
    file = append(long.root, "side")
    assert missing(long.commit().commit()) == []
    long.git("checkout", "-qb", "other", "main")
    long.commit().git("merge", "--no-edit", "--strategy", "ours", "side~1")
    assert missing(long) == [file.name]


@pytest.mark.slow
def test_a_loss_shows_again_from_the_cache_but_not_once_its_commits_are_gone(long, lost):
    assert missing(long) == missing(long) == missing(long.commit()) == [lost]
    long.git("reset", "-q", "--hard", "HEAD~3")
    long.git("reflog", "expire", "--expire=now", "--all")
    long.git("gc", "-q", "--prune=now")
    assert missing(long) == []


def test_a_shallow_clone_leaves_no_cache_that_would_hide_a_loss_later(long, lost):
    long.git("clone", "-q", "--depth=1", long.root.as_uri(), "../clone")
    clone = Repo(long.root.parent / "clone", long.env["HOME"])
    assert missing(clone) == []
    clone.git("fetch", "-q", "--unshallow")
    assert missing(clone) == [lost]


@pytest.mark.slow
def test_a_damaged_or_unwritable_cache_changes_no_answer(long, lost):
    assert missing(long) == [lost]
    (cache,) = caches(long)
    cache.write_bytes(cache.read_bytes()[:60])
    assert missing(long) == [lost]
    cache.unlink()
    cache.mkdir()
    assert missing(long) == [lost]


def test_a_short_ledger_needs_no_cache(repo):
    file = append(repo.root, "tests")
    assert ever_committed(repo.commit().root, LEDGER) == {file.name}
    assert caches(repo) == []


@pytest.mark.slow
def test_no_cache_neither_writes_the_cache_nor_believes_it(long, lost):
    assert missing(long, "--no-cache") == [lost]
    assert caches(long) == []
    assert missing(long) == [lost]
    (cache,) = caches(long)
    cache.write_text(cache.read_text().replace(lost, "another"))
    assert missing(long, "--no-cache") == [lost]
