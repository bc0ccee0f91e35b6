"""Tests of the cache's store: what it returns, what it treats as empty, and its limits."""

import os
import shutil
import sys

import pytest

from tests.support.repos import CHECKOUT
from zag_audit.core import cache
from zag_audit.core.cache import Cache


@pytest.fixture
def place(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_value_is_private_and_belongs_to_one_name_and_repository(folder, place):
    Cache(folder.root).write("a", {"x": 1})
    assert Cache(folder.root).read("a", dict[str, int]) == {"x": 1}
    assert Cache(folder.root).read("a", list[int]) is None
    assert Cache(folder.root).read("b", dict) is None
    assert Cache(folder.root / "other").read("a", dict) is None
    assert Cache(folder.root, enabled=False).read("a", dict) is None
    assert [each.stat().st_mode & 0o777 for each in (place, *place.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_bytes(file.read_bytes().replace(b"value", b"other")),
        lambda file: file.write_bytes(file.read_bytes()[:20]),
        lambda file: file.chmod(0o666),
        lambda file: file.parent.chmod(0o770),
        lambda file: (file.unlink(), os.mkfifo(file)),
        lambda file: (file.unlink(), file.mkdir()),
        lambda file: (shutil.rmtree(file.parent), file.parent.touch()),
    ],
)
def test_a_damaged_or_shared_cache_is_empty_and_fails_nothing(folder, place, spoil):
    Cache(folder.root).write("a", "value")
    spoil(next(place.iterdir()))
    assert Cache(folder.root).read("a", str) is None
    Cache(folder.root).write("a", "value")


def test_nothing_is_kept_in_the_work_tree(repo, place, monkeypatch):
    (repo.root / "kept").mkdir()
    place.symlink_to(repo.root / "kept")
    for named in (place, repo.root / "kept", "kept"):
        monkeypatch.setenv(cache.FOLDER_VARIABLE, str(named))
        assert not Cache(repo.root).enabled and not Cache(repo.root / "part").enabled


@pytest.mark.parametrize(("limit", "value"), [("MAX_CACHE_FILES", 2), ("MAX_CACHE_BYTES", 2500)])
def test_the_value_that_was_used_longest_ago_goes_first(folder, place, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    store = Cache(folder.root)
    for name in "ab":
        store.write(name, name * 1000)
    (place / "notes.txt").touch()
    for file in place.iterdir():
        os.utime(file, (1, 1))
    store.read("a", str)
    store.write("c", "c" * 1000)
    assert [name for name in "abc" if store.read(name, str)] == ["a", "c"]
    assert (place / "notes.txt").exists()


@pytest.mark.slow
def test_an_edit_of_our_own_code_empties_the_cache(folder):
    for part in ("zag_audit/core", "vocab", "standards"):
        shutil.copytree(CHECKOUT / part, folder.root / part)
    shutil.copy(CHECKOUT / "zag_audit/__init__.py", folder.root / "zag_audit")
    script = "from zag_audit.core.cache import *; c = Cache(Path.cwd())\n"
    script += "print(c.read('a', int)); c.write('a', 1)"
    seen = [folder.sh(sys.executable, "-c", script).out for _ in range(2)]
    file = folder.root / "zag_audit/core/english.py"
    before = file.stat()
    file.write_text(file.read_text().replace("the", "teh", 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [*seen, folder.sh(sys.executable, "-c", script).out] == ["None\n", "1\n", "None\n"]
