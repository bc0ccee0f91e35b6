"""Options and fixtures for all tests."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.repos import CHECKOUT, Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--warm", action="store_true", help="start our commands from a fork; see warm.py")


def pytest_configure(config):
    Repo.start_warm = config.getoption("warm")
    # A test that runs our code in this process, or with this environment, must not fill the user's cache.
    cache = tempfile.TemporaryDirectory(prefix="zag-cache-")
    config.add_cleanup(cache.cleanup)
    os.environ["ZAG_AUDIT_CACHE_DIR"] = cache.name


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


@pytest.fixture
def repo(folder):
    """An empty git repository, with a home folder of its own."""
    folder.git("init", "-q")
    return folder


@pytest.fixture
def reference():
    """The folder of reference cases and tables. A test that needs it is skipped if it is absent."""
    path = Path(os.environ.get("ZAG_REFERENCE", CHECKOUT.parent / "shared")).resolve()
    if not path.is_dir():
        pytest.skip(f"no reference folder at {path}; set ZAG_REFERENCE")
    return path
