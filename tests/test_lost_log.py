"""A log that is gone fails the gate where it lay, and nowhere else."""

import shutil

import pytest
from conftest import Repo

LOG = ".workspace/events.jsonl"


@pytest.fixture
def logged(repo):
    assert repo.sh("zag", "run", "--", "echo", "hello").status == 0
    return repo


def audit(repo, *arguments):
    return repo.check("--select", "agent", *arguments)


def test_stored_output_shows_that_a_log_was_deleted(logged):
    (logged.root / LOG).unlink()
    run = audit(logged)
    assert (run.status, run.rules) == (1, ["agent/broken-log"])
    assert audit(logged.config(f"exclude: [{LOG}]")).status == 0


@pytest.mark.slow
def test_a_checkpoint_shows_it_too_but_not_in_a_clone_and_a_person_can_accept_it(logged, tmp_path):
    assert audit(logged, "--record").status == 0
    logged.commit().git("clone", "-q", ".", "../clone")
    (logged.root / LOG).unlink()
    shutil.rmtree(logged.root / ".workspace/objects")

    for _ in range(2):  # to record again does not paper over it
        run = audit(logged, "--record")
        assert (run.status, run.rules) == (1, ["agent/broken-log"])
        assert "empty or gone" in run.json["findings"][0]["message"]
    assert "empty or gone" in logged.run("check").out
    assert logged.run("card", "system").status == 1
    in_clone = audit(Repo(tmp_path / "clone", tmp_path / "home"))
    assert (in_clone.status, in_clone.result("agent/broken-log")) == (0, "not-tested")

    assert logged.run("ledger", "acknowledge", "--log", "--reason", "The disk failed in June.").status == 0
    run = audit(logged, "--record")
    assert (run.status, run.result("agent/broken-log")) == (0, "not-tested")
    assert "The disk failed in June." in logged.run("evidence").out
    assert logged.sh("zag", "run", "--", "echo", "again").status == 0
    assert audit(logged).status == 0
