"""What the log says of changes to files that git does not see."""

import pytest

from tests.support.agents import ask, events, stored, workspace
from tests.support.scripted import call, calls

pytestmark = pytest.mark.slow


def finished(repo, *lines):
    ask(repo, [calls(*(call("bash", command=line) for line in lines))])
    return [(each.get("changes_cut", False), each.get("files")) for each in events(repo, "command.finished")]


def test_an_ignored_file_that_a_script_changes_is_named_and_not_read(repo):
    repo.write("build.sh", "echo $((6 * 7))-made > .env; mkdir dist; echo > dist/x\n")
    workspace(repo.write(".gitignore", ".env\ndist\n").write(".env", "old\n"))
    assert finished(repo, "sh build.sh", "touch dist/y") == [
        (True, {"build.sh": "named", ".env": "changed", "dist/x": "changed"}),
        (False, {"dist/y": "changed"}),
    ]
    assert [each["path"] for each in events(repo, "file.changed")] == ["dist/y"]
    assert "42-made" not in stored(repo)
    assert "such as ones that git ignores" in " ".join(repo.run("activity").out.split())
    (session,) = repo.run("activity", "--file", "dist/x", "--format", "json").json["sessions"]
    assert session["files_changed"] == [".env", "dist/x", "dist/y"]


def test_a_large_build_is_flagged_with_a_few_names(repo):
    repo.write("build.sh", "mkdir dist; cd dist; seq 2000 | xargs touch\n")
    ((is_cut, files),) = finished(workspace(repo.write(".gitignore", "dist\n")), "sh build.sh")
    assert is_cut and len(files) == 50


def test_a_job_that_changes_a_file_it_does_not_name_is_flagged(repo):
    workspace(repo.write("job.sh", "echo > made\n"))
    assert finished(repo, "sh job.sh &", "wait %1") == [(True, {"job.sh": "named"})]
