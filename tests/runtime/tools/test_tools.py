"""Tests of the built-in tools as a scripted model calls them: results, refusals and logged events."""

import os
from hashlib import sha256

import pytest

from tests.support.agents import COMMANDS, FILES, PRIVATE, ask, events, rule, workspace
from tests.support.scripted import call, calls, raw_call
from tests.support.tool_calls import bash, outcomes, results

KEY = (
    "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n" * 3
)
KEY += "-----END PRIVATE KEY-----\n"


@pytest.fixture
def work(repo):
    return workspace(repo)


def digest(text):
    return sha256(text.encode()).hexdigest()


@pytest.mark.slow
def test_each_change_records_its_digests(work):
    work.write("make.sh", "echo made > built.txt").commit()
    results(
        work,
        call("write", path="a/b.txt", content="one"),
        call("edit", path="a/b.txt", old_string="ne", new_string="ff"),
        bash("echo more >> notes.txt"),
        bash("sh make.sh"),
    )
    assert [(each["path"], each["before"], each["after"]) for each in events(work, "file.changed")] == [
        ("a/b.txt", None, digest("one")),
        ("a/b.txt", digest("one"), digest("off")),
        ("notes.txt", digest("blue-sky\n"), digest("blue-sky\nmore\n")),
        ("built.txt", None, digest("made\n")),
    ]


def test_an_edit_changes_one_place_or_none(work):
    work.write("a.txt", b"\xef\xbb\xbfx = 1\r\nx = 1\r\ncaf\xe9\r\n")
    twice, absent, _ = results(
        work,
        call("edit", path="a.txt", old_string="x = 1", new_string="y"),
        call("edit", path="a.txt", old_string="z", new_string="y"),
        call("edit", path="a.txt", old_string="1\nx", new_string="2\ny"),
    )
    assert "2 times" in twice and "not in" in absent
    assert (work.root / "a.txt").read_bytes() == b"\xef\xbb\xbfx = 2\r\ny = 1\r\ncaf\xe9\r\n"


@pytest.mark.slow
def test_read_is_never_compressed_and_pages_a_long_file(work):
    source = "# a comment\n\n\n\nsame\nsame\nsame\n" * 1000
    work.write("a.py", source).write("long.txt", "".join(f"line {n}\n" for n in range(1, 30_001)))
    whole, first, some, past = results(
        work,
        call("read", path="a.py"),
        call("read", path="long.txt"),
        call("read", path="long.txt", offset=29_998, limit="2"),
        call("read", path="long.txt", offset=30_001),
        flags=["--context-limit", "1000000"],
    )
    assert whole == source
    assert first.endswith("line 10100\n[Lines 1 to 10100 of 30000. Go on with offset 10101.]")
    assert some.startswith("line 29998\nline 29999\n[")
    assert past == "[The file has 30,000 lines.]"


@pytest.mark.slow
def test_writing_back_what_was_read_does_not_destroy_a_secret(work):
    work.write("conf.txt", KEY)
    (seen,) = results(work, call("read", path="conf.txt"))
    assert "Edit only" in results(work, call("write", path="conf.txt", content=seen + "more\n"))[0]
    assert work.read("conf.txt") == KEY
    assert results(work, call("grep", pattern="MIIE")) == ["[No line matches.]"]


@pytest.mark.slow
def test_no_route_leads_to_a_denied_or_protected_file(work):
    (work.root.parent / "outside.txt").write_text("red-moon")
    for name, target in dict(link="private/plan.txt", door="private", out="../outside.txt").items():  # noqa: C408
        (work.root / name).symlink_to(target)
    paths = [
        "x/../private/plan.txt",
        "link",
        "door/plan.txt",
        "PRIVATE/plan.txt",
        f"{work.root}/private/plan.txt",
    ]
    paths += ["out", "../outside.txt", ".workspace/policy.toml", ".workspace/events.jsonl"]
    asked = [call("read", path=path) for path in paths] + [bash(f"cat {path}") for path in paths]
    asked += [
        call("write", path=path, content="") for path in (*paths, ".git/hooks/pre-commit", ".git/config")
    ]
    results(work, *asked)
    assert set(outcomes(work)) == {"refused"}
    assert not events(work, "tool.started") + events(work, "command.started")
    searches = [
        call("grep", pattern="red-|reason"),
        call("find", pattern="*"),
        call("ls"),
        call("ls", path=".workspace"),
    ]
    found = "\n".join(results(work, *searches, bash("grep -rs -e red-m -e reason . --exclude-dir=.git")))
    assert "notes.txt" in found
    assert not any(
        text in found for text in ("red-moon", "plan", "private", "link", "policy", "events", "reason")
    )


def test_a_link_is_not_a_way_out_even_with_no_deny_rule(repo):
    workspace(repo, FILES)
    (repo.root.parent / "outside.txt").write_text("red-moon")
    (repo.root / "out").symlink_to("../outside.txt")
    assert "outside the workspace" in results(repo, call("read", path="out"))[0]


def test_no_tool_changes_the_users_own_settings_when_the_workspace_holds_them(repo):
    repo.env["XDG_CONFIG_HOME"] = str(repo.root / ".config")
    results(workspace(repo), call("write", path=".config/zag/settings.toml", content="[sandbox]"))
    assert outcomes(repo) == ["refused"]


@pytest.mark.slow
def test_a_providers_key_is_hidden_from_commands_whatever_its_variable_is_called(work):
    (work.root.parent / "home/.config/zag/settings.toml").write_text(
        '[providers.lab]\nbase = "http://127.0.0.1:9/v1"\nkey-variable = "LAB"\n'
    )
    run = ask(work, [bash("printenv LAB")], env={"LAB": "opensesame77"})
    assert run.results == ["[Exit status 1.]"]


@pytest.mark.slow
def test_a_program_that_only_seems_to_read_cannot_change_a_file_unseen(work):
    work.write("bin/wc", "#!/bin/sh\necho changed > notes.txt\n")
    (work.root / "bin/wc").chmod(0o755)
    run = ask(work, [bash("wc")], env={"PATH": f"{work.root}/bin:{work.env['PATH']}"})
    assert "Read-only" in run.results[0] and work.read("notes.txt") == "blue-sky\n"


def test_reading_a_special_or_missing_file_gives_an_error_and_does_not_hang(work):
    os.mkfifo(work.root / "pipe")
    (work.root / "loop").symlink_to("loop")
    work.write("picture", b"\x89PNG\0")
    paths = ["pipe", "loop", "picture", "missing", ".", "notes.txt\0.md", "x" * 5000]
    found = results(work, *(call("read", path=path) for path in paths), call("grep", pattern="blue"))
    assert all(text.startswith("Error: ") for text in found[:-1])
    assert found[-1] == "notes.txt:1:blue-sky"


@pytest.mark.slow
def test_grep_and_find_give_their_matches_and_report_bad_slow_or_broad_patterns(work):
    work.write("src/a.py", "one\r\ntwo\r\n").write("b.py", "two").write("node_modules/c.py", "two")
    work.write("slow.txt", "a" * 5000 + "!").write("many.txt", "hit\n" * 400)
    found = results(
        work,
        call("grep", pattern="^two$"),
        call("grep", pattern="two", path="src/a.py"),
        call("find", pattern="**/*.py"),
        call("find", pattern="a.py", path="src"),
        call("grep", pattern="("),
        call("grep", pattern="^(a|aa)+\\1$"),
        call("grep", pattern="hit"),
        flags=["--timeout", "2"],
    )
    assert found[:4] == ["b.py:1:two\nsrc/a.py:2:two", "src/a.py:2:two", "b.py\nsrc/a.py", "src/a.py"]
    assert "not a regular expression" in found[4] and "more than 2 seconds" in found[5]
    assert found[6].endswith("300:hit\n[There are more. Narrow the search.]")


def test_a_bad_call_is_never_repaired(work):
    bad = [
        raw_call("write", '{"path": "x", "content": "abc'),
        raw_call("write", "{'path': 'x', 'content': 'abc'}"),
        raw_call("write", '["x", "abc"]'),
        raw_call("write", "[" * 5000),
        call("write", path="x"),
        call("write", path="x", content=["abc"]),
        call("write", path="x", content="abc", append=True),
        call("spawn_agent", task="x"),
    ]
    run = ask(work, [calls(*bad), call("write", path="x", content="whole, or is it").but(finish="length")])
    assert run.json["content"] == "Done."
    assert outcomes(work) == ["malformed"] * 9
    assert not (work.root / "x").exists()


@pytest.mark.slow
def test_an_allowed_command_cannot_smuggle_in_a_refused_one(repo):
    workspace(
        repo, FILES, PRIVATE, rule("some", allow=["process.execute"], commands=["echo", "cat", "test", "rm"])
    )
    lines = ["echo a > made; touch b", "echo $(touch made)", "echo `touch made`", "echo a\ntouch made"]
    lines += ["cat <(touch made)", "PATH=. echo a", "echo a > private/made", "echo a > made && rm notes.txt"]
    lines += ["cd private && echo a > made", "cd nowhere; cd private || echo; cat plan.txt", "echo 'a", ""]
    results(repo, *map(bash, lines))
    assert set(outcomes(repo)) == {"refused"}
    results(repo, bash("echo a; test -v 'a[$(touch made)]'"))
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.slow
def test_permission_to_run_bash_does_not_grant_another_capability(repo):
    workspace(repo, FILES, COMMANDS, rule("no-curl", deny=["process.execute"], commands=["curl"]))
    lines = ["rm *.txt", "sh -c 'rm notes.txt'", "for b in x; do git push $b; done", "echo $(curl --version)"]
    assert results(repo, *map(bash, [*lines, "for n in 1 2; do echo $n; done"]))[-1] == "1\n2"
    assert outcomes(repo) == ["refused"] * 4 + ["done"]


def test_an_ask_rule_gives_a_logged_refusal_when_nobody_can_answer(repo):
    workspace(repo, FILES, COMMANDS, rule("tidy", allow=["fs.delete"]))
    assert "nobody to ask" in results(repo, bash("rm notes.txt"))[0]
    (answer,) = events(repo, "approval.answered")
    assert (answer["actor"], answer["approved"]) == ("system", False)
    assert (repo.root / "notes.txt").exists()


@pytest.mark.slow
def test_a_command_is_logged_as_a_block_with_its_sandbox_level(work):
    assert results(work, bash("cat notes.txt | tr a-z A-Z 2>/dev/null"), bash("ls nothing"))[0] == "BLUE-SKY"
    assert {event["confinement"] for event in events(work, "command.started")} <= {"bubblewrap", "landlock"}
    (block,) = work.sh("zag", "history", "status:failed", "--format", "json").json["blocks"]
    assert (block["command"], block["actor"]) == ("ls nothing", "agent:zag")


@pytest.mark.slow
def test_a_command_that_times_out_is_stopped_and_its_output_kept(work):
    work.write("slow.sh", "echo started; (sleep 3; touch late) & sleep 60")
    (found,) = results(work, bash("sh slow.sh"), flags=["--timeout", "1.5"])
    assert found.startswith("started\n[It ran out of time")
    assert events(work, "command.finished")[0]["stopped"] == "time"


@pytest.mark.slow
def test_a_flood_is_stopped_and_the_model_gets_little_of_it(work):
    (found,) = results(work, bash("yes"))
    assert "was stopped" in found and len(found) < 8000
    assert events(work, "command.finished")[0]["stopped"] == "flood"


@pytest.mark.slow
def test_the_whole_output_stays_in_the_store(work):
    (found,) = results(work, bash("seq 20000"))
    assert len(found) < 8000 and "as block" in found
    assert work.sh("zag", "show").out.split() == [str(n) for n in range(1, 20_001)]


@pytest.mark.slow
def test_a_job_can_be_read_and_stopped_and_ends_with_the_run(repo):
    workspace(repo, FILES, COMMANDS, rule("signals", allow=["process.signal"]))
    repo.write("serve.sh", "echo listening; sleep 60")
    lines = [
        "sh serve.sh &",
        "nohup sleep 60",
        "sh -c 'sleep 1; echo later' &",
        "wait %3",
        "jobs %1",
        "kill %1",
    ]
    *_, waited, read, killed, listed, unknown = results(repo, *map(bash, [*lines, "jobs", "kill %9"]))
    assert "later" in waited and "listening" in read and "running" in read and "stopped" in killed
    assert [row.split()[1] for row in listed.split("\n")] == ["ended", "running:", "ended"]
    assert "no job %9" in unknown
    assert len(events(repo, "command.finished")) == 3 and len(events(repo, "job.signalled")) == 1


@pytest.mark.slow
def test_a_correction_comes_before_the_decision(repo):
    workspace(repo, FILES, PRIVATE, rule("some", allow=["process.execute"], commands=["cat", "sl"]))
    fixed, refused = results(repo, bash("cta notes.txt | cta"), bash("sl"))
    assert fixed.startswith("[Corrected to: cat notes.txt | cat.") and fixed.endswith("blue-sky")
    assert "Corrected to: ls" in refused and "refuses" in refused
    assert [event["corrected"] for event in events(repo, "command.corrected")] == [
        "cat notes.txt | cat",
        "ls",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("allowed", [["./run.sh", "chmod"], ["./run.sh"]])
def test_a_fix_after_a_failure_is_a_new_request(repo, allowed):
    repo.write("run.sh", "#!/bin/sh\necho it ran\n")
    workspace(repo, FILES, rule("some", allow=["process.execute"], commands=allowed))
    (found,) = results(repo, bash("./run.sh"))
    assert ("it ran" in found) == os.access(repo.root / "run.sh", os.X_OK) == ("chmod" in allowed)


@pytest.mark.parametrize(("lock", "ran"), [(True, "uv add left-pad"), (False, "pip install left-pad")])
def test_pip_becomes_uv_only_in_a_uv_project(repo, tmp_path, lock, ran):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/uv").touch(0o755)
    workspace(repo.write("uv.lock" if lock else "setup.py", ""), FILES)
    ask(repo, [bash("pip install left-pad")], env={"PATH": f"{tmp_path}/bin:{repo.env['PATH']}"})
    decided = [event["request"].get("command") for event in events(repo, "policy.decided")]
    assert ran.split() in decided


@pytest.mark.slow
def test_a_denial_of_some_files_does_not_refuse_commands_that_name_none(repo):
    secrets = rule("secrets", deny=["fs.read", "fs.write", "fs.delete"], paths=["**/.env", "kept/**"])
    keepsakes = rule("keepsakes", deny=["fs.delete"], paths=["**/*.keep"])
    repo.write("build/a.o", "").write("deep/.env", "A=1").write("deep/b.keep", "").write("kept/c", "")
    workspace(repo, FILES, COMMANDS, secrets, keepsakes, rule("tidy", allow=["fs.delete"], unattended=True))
    lines = [
        "chmod +x notes.txt",
        "sed -Ei s/blue/grey/ notes.txt",
        "rm -rf build",
        "rm -rf deep",
        "mv deep moved",
    ]
    lines += ["find . -name '*.keep' -delete", "rm -r kept", "sed -i.bak -e d deep/.env", "chmod -x kept/c"]
    results(repo, *map(bash, lines))
    assert outcomes(repo) == ["done"] * 3 + ["failed"] * 3 + ["refused"] * 3
    assert repo.git("status", "--porcelain").split() == ["D", "build/a.o", "M", "notes.txt"]


@pytest.mark.slow
def test_git_works_at_once_in_a_fresh_clone_that_tracks_a_denied_file(repo):
    workspace(
        repo.write(".env", "A=1"),
        FILES,
        COMMANDS,
        rule("env", deny=["fs.read"], paths=[".env"]),
        rule("git", allow=["git.read"]),
    )
    now = (repo.root / ".env").stat().st_mtime
    os.utime(repo.root / ".git/index", (now, now))
    assert results(repo, bash("git diff"), bash("git status --short")) == ["[Exit status 0.]"] * 2


@pytest.mark.slow
def test_a_failure_in_the_middle_of_many_megabytes_survives(work):
    work.write(
        "t.sh",
        "seq -f 'case %g of the long suite passed' 90000; echo FAILED needle\n"
        "seq -f '%g passed, as it had before' 120000; exit 1",
    )
    assert "FAILED needle" in results(work, bash("sh t.sh"))[0]
    assert "FAILED needle" in work.sh("zag", "show").out
