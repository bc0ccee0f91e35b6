"""The size of further recordings, and the lists that they store as changes."""

import shutil

import pytest

from tests.support import reference_ledger
from tests.support.acme import Acme, junit

COUNT = 3000
MOST_BYTES = 20_000


def suite(**changed):
    return junit(**{f"test_ok_of_the_module_{n}": "passed" for n in range(COUNT)} | changed)


def record(acme, report):
    acme.write("../in.xml", report)
    return acme.run("record", "tests", "--report", "../r.xml", "--", "cp", "../in.xml", "../r.xml")


def added(acme, action):
    """Return the recording that an action adds."""
    before = set(acme.recordings())
    action()
    (new,) = set(acme.recordings()) - before
    return new


@pytest.fixture
def acme(repo):
    acme = Acme(repo)
    for number in range(COUNT):
        acme.write(f"src/package_{number % 50}/module_{number}.py", f"print({number})\n")
    acme.commit()
    return acme


@pytest.mark.slow
def test_a_further_recording_stays_small_when_one_file_has_changed(acme):
    actions = (lambda: record(acme, suite()), acme.attest, lambda: acme.run("check", "--record"))
    assert sum(added(acme, action).stat().st_size for action in actions) > 10 * MOST_BYTES
    acme.write("src/app.py", "print(2)\n").commit()
    assert max(added(acme, action).stat().st_size for action in actions) <= MOST_BYTES
    assert acme.status("ok") == "passed"
    failure = added(acme, lambda: record(acme, suite(test_ok_of_the_module_7="failed")))
    assert failure.stat().st_size <= MOST_BYTES
    assert "test_ok_of_the_module_7" in acme.requirement("ok")["why"][0]
    assert len(acme.entries()[-1]["reports"][0]["contents"]["tests"]) == COUNT


def test_a_run_with_one_report_for_each_class_stays_small(acme):
    for number in range(300):
        acme.write(f"../in/TEST-class_{number}.xml", junit(**{f"test_ok_{number}": "passed"}))
    command = ("record", "tests", "--report", "../out/*.xml", "--", "cp", "-rT", "../in", "../out")
    acme.run(*command)
    acme.write("src/app.py", "print(2)\n")
    assert added(acme, lambda: acme.run(*command)).stat().st_size <= MOST_BYTES
    assert acme.status("ok") == "passed"


@pytest.mark.slow
def test_parallel_jobs_join_by_copying_their_recordings(acme):
    record(acme, suite())
    acme.write("src/app.py", "print(2)\n").commit()
    ledger = acme.repo.root / reference_ledger.LEDGER
    for job in ("one", "two"):
        shutil.copytree(ledger, acme.repo.root.parent / job)
    acme.write("../in.xml", suite(test_ok_new="failed"))
    command = ("--report", "../r.xml", "--", "cp", "../in.xml", "../r.xml")
    acme.run("record", "tests", "--ledger", "../one", *command)
    acme.attest("--ledger", "../two")
    for job in ("one", "two"):
        for file in (acme.repo.root.parent / job).glob("*.jsonl"):
            if not (ledger / file.name).exists():
                shutil.copy(file, ledger)
    assert acme.run("verify").status == 0
    assert (acme.status("ok"), acme.status("review")) == ("failed", "passed")


@pytest.mark.slow
def test_a_run_whose_list_of_tests_was_lost_cannot_pass(acme):
    first = added(acme, lambda: record(acme, suite()))
    acme.write("src/app.py", "print(2)\n")
    record(acme, suite(test_ok_new="passed"))
    first.unlink()
    run = acme.run("ledger", "acknowledge", "--reason", "The disk was lost.")
    assert run.status == 0, run.err
    assert acme.status("tests") == "errored"
    record(acme, suite(test_ok_new="passed"))
    assert (acme.status("tests"), acme.status("ok")) == ("passed", "passed")
