"""The event log, through `zag run`, `history`, `show`, `why`, `objects`, `recover` and `zagd verify`."""

import hashlib
import json
import random
import signal
import stat
import subprocess
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zag_audit.runtime.capture import Capture
from zag_audit.runtime.run_log import RunLog
from zag_audit.workspace.eventlog import reader
from zag_audit.workspace.eventlog.events import CommandStarted, SessionStarted
from zag_audit.workspace.eventlog.verification import verify_log
from zag_audit.workspace.eventlog.writer import LogWriter
from zag_audit.workspace.redaction import Redactor

LOG = ".workspace/events.jsonl"
TOKEN = "ghp_" + "a1B2c3" * 6


def run(repo, script, **options):
    return repo.sh("zag", "run", "--", "sh", "-c", script, **options)


def facts(repo, *command):
    return repo.sh(*command, "--format", "json").json


def found(repo, *query):
    return [block["command"] for block in facts(repo, "zag", "history", *query)["blocks"]]


def lines(repo):
    return (repo.root / LOG).read_bytes().splitlines(keepends=True)


def stored(repo):
    return b"".join(file.read_bytes() for file in (repo.root / ".workspace").rglob("*") if file.is_file())


def chained(bodies):
    """As docs/formats/log.md says, with none of our code."""
    link, data = "0" * 64, b""
    for body in bodies:
        link = hashlib.sha256(link.encode() + body).hexdigest()
        data += b'{"link":"%s",%s' % (link.encode(), body)
    return data


def fill(root, count, size=200):
    log = LogWriter(root)
    log.append(
        *(CommandStarted(actor="person:a", command=f"job-{n} {'x' * size}", folder=".") for n in range(count))
    )
    log.close()


@pytest.mark.slow
def test_streams_and_status_pass_through_and_the_block_holds_the_facts(repo):
    repo.write("src/a", "").commit()
    script = "cat; printf 'oops\\377' >&2; exit 3"
    done = subprocess.run(
        ["zag", "run", "--", "sh", "-c", script],
        cwd=repo.root / "src",
        env=repo.env,
        input=b"in\r\n\0\n",
        capture_output=True,
    )
    assert (done.stdout, done.stderr, done.returncode) == (b"in\r\n\0\n", b"oops\xff", 3)
    (block,) = facts(repo, "zag", "history")["blocks"]
    assert [block[key] for key in ("folder", "branch", "exit_status", "status")] == [
        "src",
        "main",
        3,
        "failed",
    ]
    assert block["started"] < block["finished"] and block["actor"].startswith("person:")
    assert subprocess.check_output(["zag", "show", "2"], cwd=repo.root, env=repo.env) == b"in\r\n\0\noops\xff"
    assert (repo.root / LOG).read_bytes() == chained(line[75:] for line in lines(repo))


def test_a_command_that_cannot_start_ends_as_in_a_shell(repo):
    repo.write("plain", "")
    assert [repo.sh("zag", "run", name).status for name in ("no-such-program", "./plain")] == [127, 126]
    assert found(repo, "status:failed") == ["no-such-program", "./plain"]


@pytest.mark.parametrize(("trap", "status"), [("trap 'exit 9' TERM;", 9), ("", -signal.SIGTERM)])
def test_a_signal_reaches_the_command_and_zag_run_ends_as_the_command_did(repo, trap, status):
    command = ["zag", "run", "sh", "-c", f"{trap} echo ready; while :; do sleep 0.05; done"]
    with subprocess.Popen(command, cwd=repo.root, env=repo.env, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
    assert process.returncode == status
    assert facts(repo, "zag", "show")["block"]["exit_status"] == (9 if trap else 143)


def test_closing_the_output_pipe_ends_the_command(repo):
    assert repo.sh("bash", "-c", "zag run yes | head -1; echo ${PIPESTATUS[0]}").out == "y\n141\n"


def test_a_background_process_neither_blocks_zag_run_nor_loses_its_output(repo):
    script = "mkfifo gate; zag run sh -c '(read x < gate; echo late) &'; echo back; echo > gate"
    assert repo.sh("sh", "-c", script).out == "back\nlate\n"


@pytest.mark.parametrize("lost", [">&-", ">/dev/full", ">&- 2>&- <&-"])
def test_output_with_nowhere_to_go_fails_and_stays_out_of_the_log(repo, lost):
    assert repo.sh("sh", "-c", f"zag run -- env MY_TOKEN=Zebra4x9q8w7 printenv MY_TOKEN {lost}").status == 1
    assert repo.sh("zagd", "verify").status == 0 and b"Zebra" not in stored(repo)


@pytest.mark.slow
def test_a_program_that_runs_in_a_shell_also_runs_under_zag_run(repo):
    repo.write("plain", "echo ran $1 ${LC_CTYPE-unset}").sh("chmod", "+x", "plain")
    assert repo.sh("sh", "-c", "env -u LANG zag run -- ./plain a").out == "ran a unset\n"
    assert repo.sh("sh", "-c", "mkdir gone; cd gone; rmdir ../gone; zag run -- echo ran").out == "ran\n"


@pytest.mark.slow
def test_a_log_that_was_removed_does_not_verify(repo):
    run(repo, "echo one")
    repo.write(LOG, "")
    assert [repo.sh("zag", name).status for name in ("objects", "recover")] == [1, 1]
    assert repo.sh("zagd", "verify").status == 1
    assert "not recorded" in run(repo, "true").err
    assert repo.sh("zag", "recover", "--apply").status == repo.sh("zagd", "verify").status == 0
    assert [json.loads(line)["type"] for line in repo.read(LOG).splitlines()] == [
        "log.started",
        "log.recovered",
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("{log}\n", "This line is empty"), ('{{"id":1}}\n', "another program wrote it")]
)
def test_a_broken_chain_with_an_obvious_cause_is_reported_with_that_cause(repo, text, cause):
    run(repo, "true")
    assert cause in repo.write(LOG, text.format(log=repo.read(LOG))).sh("zagd", "verify").out


def test_the_log_and_its_objects_are_private_and_ignored_by_git(repo):
    for ignore in (None, "other\n"):
        if ignore:
            repo.sh("rm", "-r", ".workspace")
            repo.write(".workspace/.gitignore", ignore).commit()
        run(repo, f"echo out; printf torn >> {LOG}")
        assert repo.git("status", "--porcelain") == ""
    paths = [LOG, ".workspace/objects", ".workspace/recovery"]
    assert [stat.S_IMODE((repo.root / path).stat().st_mode) for path in paths] == [0o600, 0o700, 0o700]


@pytest.mark.parametrize("path", [".workspace", LOG, ".workspace/objects"])
def test_nothing_is_written_through_a_link(repo, path):
    repo.write("../outside/file", "").sh("mkdir", "-p", path.rpartition("/")[0] or ".")
    repo.sh("ln", "-s", repo.root.parent / "outside" / ("file" if path == LOG else ""), path)
    done = run(repo, "echo ran")
    assert (done.out, done.status) == ("ran\n", 0) and "symbolic link" in done.err
    assert [(file.name, file.stat().st_size) for file in (repo.root.parent / "outside").iterdir()] == [
        ("file", 0)
    ]


def test_no_secret_is_stored_though_it_comes_in_pieces(repo):
    script = (
        f"printf {TOKEN[:20]}; sleep 0.1; echo other >&2; sleep 0.1; echo {TOKEN[20:]}; echo $DB_PASSWORD"
    )
    assert TOKEN in run(repo, script, env={"DB_PASSWORD": "correct-horse-91"}).out
    repo.write(f"{TOKEN}/a.txt", "").sh(
        "zag", "run", "true", "a.txt", "--password", "battery-staple", cwd=TOKEN
    )
    assert not any(secret.encode() in stored(repo) for secret in (TOKEN, "correct-horse", "battery-staple"))
    assert b"[redacted: github-token]" in stored(repo)


@pytest.mark.slow
@given(st.integers(0, 300), st.integers(0, 300), st.integers(1, 50), st.integers(0, 400))
def test_truncated_output_keeps_no_part_of_a_secret(before, after, step, limit):
    data, capture = b"." * before + f" {TOKEN} ".encode() + b"." * after, Capture(limit)
    for at in range(0, len(data), step):
        capture.add(data[at : at + step])
    kept = capture.finish(Redactor({}))
    assert b"a1B" not in kept.data and b"2c3" not in kept.data
    assert (kept.total_bytes, kept.cut_bytes > 0) == (len(data), len(data) > limit)


def test_long_output_passes_whole_and_is_stored_with_its_middle_cut(repo):
    repo.write(".workspace/settings.toml", "[record]\noutput-limit = 1000\n")
    size = len(run(repo, "seq 200000").out)
    shown = facts(repo, "zag", "show")
    assert (shown["block"]["output_bytes"], shown["block"]["cut_bytes"]) == (size, size - 1000)
    assert (
        shown["output"].startswith("1\n2\n")
        and shown["output"].endswith("\n200000\n")
        and "zag cut" in shown["output"]
    )


def test_secrets_shows_the_place_and_kind_but_not_the_secret(repo):
    done = repo.write(".env", f"\ufeffA=1\r\nGH={TOKEN}\r\n").sh("zag", "secrets", ".env")
    assert done.out.startswith(".env:2:4: github-token, 40 characters\n") and "a1B2" not in done.out


@pytest.mark.slow
def test_each_history_filter_selects_only_the_matching_blocks(repo):
    repo.write("src/a.c", "").commit()
    repo.sh("zag", "run", "echo", "Caf\u00e9 time")
    repo.git("checkout", "-qb", "fix/one")
    repo.sh("zag", "run", "ls", "a.c", "gone", cwd="src")
    LogWriter(repo.root).append(CommandStarted(actor="agent:coder", command="make", folder="."))
    echo, ls = "echo 'Caf\u00e9 time'", "ls a.c gone"
    for query, expected in {
        "CAF\u00c9": [echo],
        '"caf\u00e9 time" status:ok': [echo],
        "status:failed branch:fix/* folder:src/ exit:2 file:src": [ls],
        "actor:coder status:running": ["make"],
        "actor:person since:1h until:today": [echo, ls],
        "output:cannot": [ls],
        "until:2020-01-01": [],
        "main": [],
    }.items():
        assert found(repo, query) == expected, query
    assert found(repo, "--limit", "2") == [ls, "make"]


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("staus:failed", '"status"'),
        ("status:faild", '"failed"'),
        ("since:3/4/2027", "two ways"),
        ("branch:", "no value"),
        ("until:9999-12-31", "not a time"),
    ],
)
def test_a_bad_query_is_refused(repo, query, says):
    done = repo.sh("zag", "history", query)
    assert done.status == 2 and says in done.err


def test_recorded_text_cannot_act_on_the_terminal(repo):
    repo.sh("zag", "run", "true", "\x1b[2J\n     9  forged")
    out = repo.sh("zag", "history").out
    assert "\x1b" not in out and len(out.splitlines()) == 2


@pytest.mark.slow
def test_a_long_log_reads_the_same_from_either_end_and_any_event(repo):
    fill(repo.root, 12_000)
    assert [next(reader.events(repo.root, seq)).seq for seq in (1, 2, 3333, 9000, 12_001)] == [
        1,
        2,
        3333,
        9000,
        12_001,
    ]
    assert len(found(repo, "job-", "--limit", "20000")) == 12_000
    assert facts(repo, "zag", "show", "7000")["block"]["command"].startswith("job-6998 ")
    assert run(repo, "true").err == "" and facts(repo, "zagd", "verify")["events"] == 12_003


@pytest.mark.slow
def test_why_follows_files_and_causes(repo):
    build = ["zag", "run", "sh", "check.sh"]
    repo.write("check.sh", "zag run true; grep -q good a.txt || { echo 'a.txt:1: bad'; exit 1; }").write(
        "a.txt", "good"
    )
    repo.sh(*build)
    run(repo, "echo other > b.txt")
    run(repo, "echo bad > a.txt")
    repo.sh(*build)
    run(repo, "echo good >> a.txt")
    repo.sh(*build)
    answer = facts(repo, "zag", "why")
    assert answer == repo.sh("zag", "why", repo.root / LOG, "--format", "json", cwd="..").json
    assert [link["reason"] for link in answer["depended_on"]] == [
        "last changed a.txt",
        "changed b.txt since the command last passed",
        "is the last run of the same command that passed",
    ]
    assert [link["reason"] for link in answer["affected"]] == [
        "ran inside it",
        "then changed a.txt",
        "is the next run of the same command",
    ]
    inner = facts(repo, "zag", "why", str(answer["affected"][0]["event"]))
    assert inner["depended_on"][0]["event"] == answer["block"]["id"]
    assert "a.txt:1: bad" in repo.sh("zag", "why").out


@pytest.mark.slow
def test_changing_any_byte_fails_verification(repo):
    run(repo, "echo one")
    data, choices = (repo.root / LOG).read_bytes(), random.Random(7)
    for at in range(len(data)):
        repo.write(LOG, data[:at] + bytes([data[at] ^ choices.randrange(1, 256)]) + data[at + 1 :])
        result = verify_log(repo.root)
        assert result.broken or result.torn, at
        assert at % 300 or repo.sh("zagd", "verify").status == 1
    assert repo.write(LOG, data).sh("zagd", "verify").status == 0


def test_a_torn_line_is_kept_and_noted(repo):
    run(repo, "true")
    repo.write(LOG, b"".join(lines(repo)) + b'{"link":"ab')
    assert [problem["kind"] for problem in facts(repo, "zagd", "verify")["problems"]] == ["torn"]
    assert run(repo, "true").err == ""
    repaired = json.loads(lines(repo)[3])
    assert (repaired["type"], repo.read(repaired["kept_as"])) == ("log.mended", '{"link":"ab')
    assert repo.sh("zagd", "verify").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("later", [1, 6000])
def test_damage_stops_writers_until_a_recovery_that_keeps_the_bytes(repo, later):
    for word in ("one", "two"):
        run(repo, f"echo {word}")
    fill(repo.root, later)
    damaged = (repo.root / LOG).read_bytes().replace(b"echo two", b"echo 2wo", 1)
    repo.write(LOG, damaged)
    if later > 1:  # beyond the end that a writer reads, so it takes the marker
        assert f"{LOG}:4" in repo.sh("zagd", "verify").out
    done = run(repo, "echo ran")
    assert (done.out, done.status) == ("ran\n", 0) and "not recorded" in done.err
    assert repo.sh("zag", "recover").status == 1 and (repo.root / LOG).read_bytes() == damaged
    kept = facts(repo, "zag", "recover", "--apply")["kept_as"]
    assert (repo.root / kept).read_bytes() == damaged
    assert run(repo, "true").err == "" and repo.sh("zagd", "verify").status == 0
    assert found(repo) == ["sh -c 'echo one'", "sh -c true"]


def test_a_writer_that_stays_open_follows_a_recovery(repo):
    log, event = LogWriter(repo.root), SessionStarted(actor="system", kind="test")
    for _ in range(3):
        log.append(event)
    repo.write(LOG, b"".join(lines(repo)[:2]) + b"junk\n").sh("zag", "recover", "--apply")
    assert log.append(event) == 4 and repo.sh("zagd", "verify").status == 0


@pytest.mark.slow
def test_missing_and_damaged_objects_are_named_and_given_up_only_when_asked(repo):
    for word in ("one", "two"):
        run(repo, f"echo {word}")
    gone, edited = sorted((repo.root / ".workspace/objects").glob("??/*"))
    gone.unlink()
    edited.write_text("forged")
    before = stored(repo)
    assert [problem["kind"] for problem in facts(repo, "zag", "objects")["problems"]] == [
        "missing",
        "damaged",
    ]
    assert [
        repo.sh(*command.split()).status
        for command in ("zagd verify", "zag recover", "zag show 2", "zag show 4")
    ] == [1, 1, 2, 2]
    assert stored(repo) == before
    assert repo.sh("zag", "recover", "--apply").status == repo.sh("zagd", "verify").status == 0
    assert b"forged" in stored(repo) and len(facts(repo, "zag", "objects")["lost"]) == 2


def test_an_unknown_event_is_kept_and_a_newer_log_is_refused(repo):
    header = b'"seq":1,"type":"log.started","actor":"system","format":"zag-log","version":%d}\n'
    later = (
        b'"seq":2,"type":"robot.danced","at":"2027-01-01T00:00:00.000000Z","actor":"system","steps":[1]}\n'
    )
    repo.write(LOG, chained([header % 1, later]))
    assert run(repo, "true").err == "" and facts(repo, "zagd", "verify")["events"] == 4
    repo.write(LOG, newer := chained([header % 2]))
    for command in ("zagd verify", "zag history", "zag recover --apply"):
        done = repo.sh(*command.split())
        assert done.status == 2 and "format version 2" in done.err
    assert "format version 2" in run(repo, "true").err and (repo.root / LOG).read_bytes() == newer


def test_recording_makes_no_evidence_stale(repo):
    repo.write("a.py", "").config("standards: [iso-704]").run("record", "tests", "--", "true")
    run(repo, f"echo out; printf torn >> {LOG}")
    assert repo.run("evidence", "--format", "json").json["other_evidence"][0]["state"] == "current"


def test_the_log_exists_before_the_first_object_is_stored(repo):
    with closing(RunLog(repo.root, "zag", {})) as run_log:
        run_log.store(b"a policy")
    assert repo.sh("zagd", "verify").status == 0
