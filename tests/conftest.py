"""Options and fixtures for all tests."""

import gc
import itertools
import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.repos import CHECKOUT, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_NUMBERS = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--warm", action="store_true", help="start our commands from a fork; see warm.py")


def pytest_configure(config):
    Repo.start_warm = config.getoption("warm")
    # A test that runs our code in this process, or with this environment, must not fill the user's cache.
    cache = tempfile.TemporaryDirectory(prefix="zag-cache-")
    config.add_cleanup(cache.cleanup)
    os.environ["ZAG_AUDIT_CACHE_DIR"] = cache.name


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector off the collected tests, which live to the end of the run."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow each case of a `slow_but_first` test, except its first."""
    seen = set()
    for item in items:
        if item.get_closest_marker("slow_but_first"):
            if item.function in seen:
                item.add_marker("slow")
            seen.add(item.function)


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """A new folder. To number it, pytest's own fixture would list the folders of all earlier tests."""
    name = re.sub(r"\W", "_", request.node.name)[:26]
    return tmp_path_factory.mktemp(f"{name}_{next(_NUMBERS)}", numbered=False)


@pytest.fixture
def folder(tmp_path):
    """A folder that is not under git."""
    root, home = tmp_path / "repo", tmp_path / "home"
    root.mkdir()
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    return Repo(root, home)


@pytest.fixture(scope="session")
def new_git_folder(tmp_path_factory):
    """What `git init` makes, but for its sample hooks: each path, with its bytes or None for a folder."""
    root = tmp_path_factory.mktemp("git-init")
    env = {"PATH": os.environ["PATH"], "HOME": str(root)}
    subprocess.run(["git", "init", "-q", "--initial-branch=main"], cwd=root, env=env, check=True)
    paths = (path for path in sorted(root.rglob("*")) if path.suffix != ".sample")
    return {path.relative_to(root): path.read_bytes() if path.is_file() else None for path in paths}


@pytest.fixture
def repo(folder, new_git_folder):
    """An empty git repository, with a home folder of its own."""
    for path, content in new_git_folder.items():
        if content is None:
            (folder.root / path).mkdir()
        else:
            (folder.root / path).write_bytes(content)
    return folder


@pytest.fixture
def reference():
    """The folder of reference cases and tables. A test that needs it is skipped if it is absent."""
    path = Path(os.environ.get("ZAG_REFERENCE", CHECKOUT.parent / "shared")).resolve()
    if not path.is_dir():
        pytest.skip(f"no reference folder at {path}; set ZAG_REFERENCE")
    return path
