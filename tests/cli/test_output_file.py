"""--output, and what becomes of a report that lies in the work tree."""

import sys

import pytest

from tests.support.acme import Acme
from tests.support.repos import CHECKOUT

BAD = "We utilize it.\n"
TRANSCRIPT = CHECKOUT / "tests/fixtures/imported/claude-code.jsonl"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux names the file behind a stream")


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


@pytest.fixture
def failed(repo):
    """A repository whose gate is red only while its recorded failure is current."""
    acme = Acme(repo)
    acme.record(script="false")
    acme.commit()
    return acme


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    "line",
    [
        "check --format sarif",
        "lint",
        "lint --diff",
        "contrast --pair #999 #fff",
        "export csv",
        "evidence --format markdown",
        "verify",
        "accessibility",
        "card model --format json",
        "annex",
        "risk",
        "impact",
        "lifecycle",
        "standards",
        "explain",
        "terms",
        "replay --suggest --from ../log.jsonl",
    ],
)
def test_the_file_holds_what_the_command_would_print(repo, line):
    acme = Acme(repo.write("a.md", BAD).write("../log.jsonl", TRANSCRIPT.read_bytes()))
    acme.record()
    printed, written = repo.run(*line.split()), repo.run(*line.split(), "--output", "new/out.data")
    assert printed.out and (written.status, written.out) == (printed.status, "")
    assert repo.read("new/out.data") == printed.out
    assert acme.status() == "passed"


@pytest.mark.parametrize("command", ["check", "lint"])
def test_with_an_output_file_the_outcome_still_goes_to_stderr(repo, command):
    run = repo.write("a.md", BAD).run(command, "--format", "json", "--output", "../out.json")
    assert (run.status, run.out, run.err) == (1, "", "Failed: 1 warning.\n")


@pytest.mark.slow
def test_a_report_is_no_input_until_someone_edits_or_tracks_it(failed):
    failed.run("evidence", "--output", "out.txt")
    assert failed.status() == "failed" and failed.git("status", "--porcelain") == "?? out.txt\n"
    failed.write("out.txt", "Edited.\n")
    assert failed.status() == "stale"
    failed.run("evidence", "--output", "out.txt")
    failed.git("add", "out.txt")
    assert failed.status() == "stale"


def test_the_file_to_be_replaced_is_no_input_to_that_run(failed):
    assert failed.write("out.json", "from a cache").run("check", "--output", "out.json").status == 1


@pytest.mark.slow
def test_a_worksheet_is_no_input_after_a_person_fills_it_in(failed):
    failed.run("export", "worksheet", "--output", "answers.csv")
    failed.write("answers.csv", failed.repo.read("answers.csv") + "more\n")
    assert failed.status() == "failed"


@pytest.mark.slow
@pytest.mark.parametrize("config", ["", "prose: {paths: ['**/*.md']}"])
def test_our_report_is_not_linted_unless_it_is_named(repo, config):
    repo.write("a.md", "Fine.\n").config(config).run("explain", "prose/complex-word", "--output", "rule.md")
    for run in (repo.check(), repo.lint(), repo.lint(".")):
        assert (run.status, run.places) == (0, [])
        assert run.json["not_read"] == [{"path": "rule.md", "reason": "written by zag-audit"}]
    assert "prose/complex-word" in repo.lint("rule.md").rules
    assert [repo.run("check", "--output", "out.txt").status for _ in range(2)] == [0, 0]


def test_an_error_before_any_output_leaves_the_file_alone(repo):
    repo.write("out.json", "old")
    for name in ("out.json", "new.json"):
        assert repo.run("check", "--since", "absent", "--output", name).status == 2
        assert repo.run("lint", "absent.md", "--diff", "--output", name).status == 2
    assert names_in(repo.root) == [".git", "out.json"] and repo.read("out.json") == "old"


def test_an_incomplete_report_is_written_and_an_empty_one_replaces_the_last(repo):
    assert repo.write("a.md", b"\xff").check("--output", "out.json").status == 2
    assert "not UTF-8" in repo.read("out.json")
    assert repo.write("a.md", "Fine.\n").run("lint", "--diff", "--output", "out.json").status == 0
    assert repo.read("out.json") == ""


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("check --output zag-audit.yaml", "is the config"),
        ("evidence --output link", "is the config"),
        ("evidence --output .workspace/evidence/new.jsonl", "lies in the ledger"),
        ("check --record --ledger ../other --output ../other/a", "lies in the ledger"),
        ("risk --output .workspace/risks.yaml", "is part of the workspace"),
        ("check --record --output docs/guide.md", "one of the files to examine"),
        ("lint --fix --output draft.md", "one of the files to examine"),
        ("lint draft.md --output docs/../draft.md", "one of the files to examine"),
        ("contrast . --output theme.css", "one of the files to examine"),
        ("export in-toto --sign key --output key", "a file that the command reads"),
        ("terms --output docs", "is a folder"),
    ],
)
def test_output_refuses_to_overwrite_the_commands_own_inputs(repo, line, says):
    Acme(repo).write("draft.md", BAD).write("key", "secret").write(".workspace/risks.yaml", "risks: []")
    repo.write("theme.css", ":root { --text: #222; --background: #fff; }")
    (repo.root / "link").symlink_to("zag-audit.yaml")

    def contents():
        return {file: file.read_bytes() for file in repo.root.parent.rglob("*") if file.is_file()}

    before, run = contents(), repo.run(*line.split())
    assert run.status == 2 and says in run.err and contents() == before


@pytest.mark.slow
def test_verifying_a_pack_leaves_only_the_file(failed):
    failed.run("report", "--out", "../inbox/pack")
    assert failed.run("verify", "pack", "--output", "out.txt", cwd="../inbox").status == 0
    assert names_in(failed.repo.root / "../inbox") == ["out.txt", "pack"]
    assert "lies in a pack" in failed.run("verify", "--output", "out.txt", cwd="../inbox/pack").err


@pytest.mark.slow
@on_linux
def test_a_stream_or_a_pipe_is_written_to_and_never_replaced(repo):
    printed = repo.run("explain").out
    assert [repo.run("explain", "--output", name).out for name in ("-", "/dev/stdout")] == [printed] * 2
    script = """echo first > ../log; zag-audit explain --output /dev/stdout >> ../log
        zag-audit explain --output /dev/stderr 2>> ../log; cat ../log
        zag-audit explain --output >(cat)"""
    assert repo.sh("bash", "-ec", script).out == "first\n" + printed * 3
    assert names_in(repo.root) == [".git"]


def test_notes_are_not_written_through_a_link_out_of_the_root(repo):
    repo.write("../elsewhere/.gitignore", "mine").write(".workspace/a", "")
    (repo.root / ".workspace/outputs").symlink_to("../../elsewhere")
    run = repo.run("explain", "--output", "out.txt")
    assert run.status == 2 and "outside the root" in run.err
    assert repo.read("../elsewhere/.gitignore") == "mine"


@on_linux
@pytest.mark.slow
def test_a_report_that_a_shell_redirects_cannot_turn_the_gate_green(failed):
    script = """zag-audit check --format gitlab > code-quality.json; echo $?
        zag-audit check --record > log.txt; echo $?
        zag-audit check --since absent > error.txt 2>&1; echo $?
        zag-audit check --format junit > audit.xml; echo $?"""
    assert failed.repo.sh("bash", "-c", script).out.split() == ["1", "1", "2", "1"]
    assert (failed.status(), failed.status("plain")) == ("failed", "passed")


@pytest.mark.slow_but_first
@on_linux
@pytest.mark.parametrize(
    "script",
    [
        "zag-audit lint --fix - < docs/guide.md > new.md",
        "zag-audit lint --fix - --output new.md < docs/guide.md",
        "zag-audit lint --diff > new.patch",
        "echo mine > new.txt; zag-audit explain >> new.txt",
    ],
)
def test_a_file_with_the_teams_own_text_stays_an_input(failed, script):
    assert failed.repo.sh("bash", "-ec", script).status == 0
    assert failed.status() == "stale"
