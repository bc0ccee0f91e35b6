"""Tests that the tools give a model what it asked for, damage no file, and run reads in parallel."""

import os
import random
import re
import subprocess
import time

import pytest

from tests.support.agents import COMMANDS, FILES, PRIVATE, ask, events, rule, trust, workspace
from tests.support.scripted import call, calls, say
from tests.support.tool_calls import bash, outcomes, results
from zag_audit.runtime.tools.compression import compress
from zag_audit.runtime.tools.line_ends import replacements
from zag_audit.runtime.tools.pages import PAGE_CHARACTERS, page_of
from zag_audit.workspace.activity.audit import audit_log

ROOMY = ["--context-limit", "10000000"]


@pytest.fixture
def work(repo):
    return workspace(repo)


def edit(old, new, path="a.txt", **more):
    return call("edit", path=path, old_string=old, new_string=new, **more)


def assert_clean_audit(repo):
    log_audit = audit_log(repo.root)
    assert log_audit.actions
    assert [*log_audit.damage, *log_audit.bad_objects, *log_audit.undecided, *log_audit.mismatches] == []


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("latin-1", "café"), ("shift_jis", "表示"), ("gbk", "丂"), ("utf-16", "café"), ("utf-16-le", "café")],
)
def test_a_file_in_another_encoding_is_never_damaged(work, encoding, word):
    data = f"{word} = 2\n".encode(encoding)
    work.write("a.txt", data)
    seen, *refused = results(
        work,
        call("read", path="a.txt"),
        call("write", path="a.txt", content="caf\ufffd = 3\n"),
        call("write", path="a.txt", content=f"{word} = 3\n"),
        edit("2", "é"),
        edit(word, "x"),
        edit("\\", "/"),  # the second byte of 表
        edit("@", "a"),  # and of 丂
    )
    assert "not UTF-8" in seen and all(text.startswith("Error: ") for text in refused)
    assert (work.root / "a.txt").read_bytes() == data
    results(work, edit("2", "31"))
    expected = data if "16" in encoding else f"{word} = 31\n".encode(encoding)
    assert (work.root / "a.txt").read_bytes() == expected


def test_write_keeps_a_byte_order_mark(work):
    results(work.write("a.txt", b"\xef\xbb\xbfone"), call("write", path="a.txt", content="two"))
    assert (work.root / "a.txt").read_bytes() == b"\xef\xbb\xbftwo"


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("a\nb\nc\n", "A\nB\nC\n", "A\r\nB\nC\r\nd"),
        ("a\r\nb\nc", "a\r\nB\r\nc", "a\r\nB\nc\r\nd"),
        ("a\nb\nc", "a\nx\nb\ny\nc", "a\r\nx\r\nb\ny\nc\r\nd"),
        ("a\nb\nc\n", "b\nc\n", "b\nc\r\nd"),
        ("a\nb", "b", "b\nc\r\nd"),
        ("a", "a\nx", "a\r\nx\r\nb\nc\r\nd"),
        ("b", "b\nx", "a\r\nb\nx\nc\r\nd"),
        ("d", "d\nx", "a\r\nb\nc\r\nd\r\nx"),
        ("a\r", "x", "x\r\nb\nc\r\nd"),
        ("\nb", "\nx", "a\r\nx\nc\r\nd"),
        ("a\r\n", "a\n", "a\nb\nc\r\nd"),
    ],
)
def test_an_edit_keeps_the_end_of_each_line(work, old, new, after):
    results(work.write("a.txt", b"a\r\nb\nc\r\nd"), edit(old, new))
    assert (work.root / "a.txt").read_bytes() == after.encode()


def test_any_edit_keeps_the_end_of_each_line_that_stays():
    dice = random.Random(3)
    for _ in range(500):
        lines = [b"<%d>%s" % (n, dice.choice([b"\n", b"\r\n"])) for n in range(9)]
        first, last = sorted(dice.sample(range(10), 2))
        old = [line.strip() for line in lines[first:last]]
        new = [word for each in old for word in dice.choice([[each], [], [b"x"], [b"x", each]])]
        data = b"".join(lines)
        ((start, end, text),) = replacements(
            data, *(b"".join(w + b"\n" for w in each) for each in (old, new))
        )
        assert text.splitlines() == new and data[start:end] == b"".join(lines[first:last])
        assert all(line in lines for line in text.splitlines(keepends=True) if line.startswith(b"<"))


@pytest.mark.slow
def test_lines_that_were_asked_for_come_whole(work):
    lines = [f"# comment {n // 4} that says no more than the one before it" for n in range(600)]
    work.write("a.py", "\n".join(lines) + "\n")
    asked = {
        "sed -n 100,500p a.py": lines[99:500],
        "head -n 400 a.py": lines[:400],
        "cat a.py | tail -n +201": lines[200:],
        "awk 'NR > 100' a.py": lines[100:],
        "for f in *.py; do head -400 $f; done": lines[:400],
        "sh -c 'tail -400 a.py'": lines[200:],
        "grep -A 599 -m1 comment a.py": lines,
    }
    assert results(work, *map(bash, asked), flags=ROOMY) == ["\n".join(each) for each in asked.values()]


@pytest.mark.slow
def test_a_diff_comes_whole_whatever_printed_it(work):
    for age in ("old", "new"):
        work.commit() if age == "new" else None
        for name in ("a.txt", "uv.lock"):
            work.write(name, "".join(f"{age} \x1b[1mline {n}\r\n" for n in range(500)).encode())
    work.write("show.sh", "git diff")
    diff = subprocess.check_output(["git", "diff"], cwd=work.root).decode().rstrip("\n")
    trust(work, FILES, COMMANDS, rule("git", allow=["git.read"]))
    found = results(work, bash("git diff a.txt uv.lock"), bash("sh show.sh"), flags=ROOMY)
    assert found[0] == diff and diff in found[1]


@pytest.mark.slow
def test_a_diff_shows_an_edit_of_the_same_size_in_the_same_second(repo):
    workspace(repo, FILES, COMMANDS, rule("git", allow=["git.read"]))
    second = int(time.time())

    def date(*names):
        for name in names:
            os.utime(repo.root / name, (second, second))

    date("notes.txt", ".workspace/policy.toml")
    repo.git("add", ".")
    (repo.write("new", "grey-sky\n").root / "new").replace(repo.root / "notes.txt")
    date("notes.txt", ".git/index")
    assert "+grey-sky" in results(repo, bash("git diff"))[0]


def test_output_past_the_first_page_is_shortened_and_keeps_its_failure():
    output = "".join(f"step {n}\n" for n in range(30_000)) + "error: it broke\n"
    text = compress([["make"], ["tail", "-n", "99999"]], output, 0).text
    page, last = re.match(r"(?s)(.*?)\n\[Lines 1 to (\d+) of 30001", text).groups()
    assert page.split("\n") == output.split("\n")[: int(last)]
    assert "error: it broke" in text and len(text) < PAGE_CHARACTERS + 7000


def test_pages_add_up_to_the_text_even_with_a_huge_line():
    text = "a\n" + "".join(map(str, range(60_000))) + "\n" + "row\n" * 40_000
    joined, place = "", [1, None, None]
    while (page := page_of(text, "file", *place)).note:
        offset, column = re.search(r"offset (\d+)(?: and column (\d+))?", page.note).groups()
        joined += page.text + ("" if column else "\n")
        place = [int(offset), None, column and int(column)]
    assert joined + page.text == text


def paging(command, **arguments):
    def reply(request):
        found = [each["content"] for each in request["messages"] if each["role"] == "tool"]
        if len(found) == 1:
            return call("output", block=int(re.search(r"as block (\d+)", found[0])[1]), **arguments)
        return say("Done.") if found else bash(command)

    return reply


@pytest.mark.slow
def test_the_model_pages_through_stored_output_and_that_is_recorded(work):
    run = ask(work, paging("seq 20000", offset=9000, limit=2))
    assert run.results[1] == "9000\n9001\n[Lines 9000 to 9001 of 20000. Go on with offset 9002.]"
    assert [each["tool"] for each in events(work, "tool.started")] == ["output"]
    assert_clean_audit(work)
    work.sh("zag", "run", "--", "cat", "private/plan.txt")
    blocks = [each["seq"] for each in events(work, "command.started")]
    found = results(work, *(call("output", block=block) for block in (*blocks, 0, 10**9)))
    assert len(blocks) == 2 and all("not a command of this run" in text for text in found)


@pytest.mark.slow
def test_paging_needs_the_policy_and_shows_no_secret(repo):
    workspace(repo, COMMANDS, rule("some", allow=["fs.read"], paths=["src/**"]))
    assert "refuses" in ask(repo, paging("seq 20000")).results[1]
    trust(repo, FILES, COMMANDS)
    found = ask(repo, paging("env SHOP_TOKEN=k3Jd81hQz0pLw7 LONG=" + "ab" * 900)).results[1]
    assert "ab" * 900 in found and "k3Jd81hQz0pLw7" not in found


@pytest.mark.slow
def test_a_setting_turns_compression_off(work):
    work.write(".workspace/settings.toml", "[agent]\ncompress-output = false\n")
    assert results(work, bash("seq 9000"), flags=ROOMY)[0].split() == [str(n) for n in range(1, 9001)]


@pytest.mark.slow
def test_a_line_gets_the_time_that_it_asks_for_up_to_the_setting(work):
    work.write(
        ".workspace/settings.toml", "[agent]\ncommand-timeout-ms = 300\nmax-command-timeout-ms = 60000\n"
    )
    usual, longer, too_long, none, job = results(
        work,
        bash("sleep 30"),
        call("bash", command="sleep 1 && echo awake", timeout=50),
        call("bash", command="echo a", timeout=61),
        call("bash", command="echo a", timeout=0),
        call("bash", command="sleep 9 &", timeout=5),
    )
    assert "ran out of time" in usual and longer == "awake"
    assert "at most 60" in too_long and "at most 60" in none and "no timeout" in job


def test_an_unknown_argument_is_an_error_that_lists_the_known_ones(work):
    asked = [call("bash", command="echo", cwd="a"), call("read", path="notes.txt", lines=1)]
    asked += [call("ls", all=True), call("grep", pattern="a", type="py"), call("find", pattern="a", glob="b")]
    found = results(work, *asked, call("output", block=1, page=2))
    assert outcomes(work) == ["malformed"] * 6
    assert "`cwd`" in found[0] and found[0].endswith("It takes: command, timeout.")


@pytest.mark.slow
def test_the_options_of_grep_give_what_git_grep_gives(work):
    dice = random.Random(5)
    for name in ("a.py", "b.ts", "src/c.tsx", "src/d.py"):
        work.write(name, "".join(dice.choice(["hit\n", "HIT\n", *["other\n"] * 7]) for _ in range(40)))
    work.commit()
    searches = {
        "-n -C2 hit": {"context": 2},
        "-n -i -C1 hit -- *.py": {"context": 1, "ignore_case": True, "glob": "*.py"},
        "-l hit -- *.ts *.tsx": {"files_only": True, "glob": "**/*.{ts,tsx}"},
        "-n hit -- :!*.py": {"glob": "!*.py"},
        "-n hit -- src/*.py": {"glob": "src/*.py"},
    }
    found = results(work, *(call("grep", pattern="hit", **each) for each in searches.values()))
    assert found == [work.git("grep", *line.split()).strip() for line in searches]


@pytest.mark.slow
def test_grep_searches_just_the_files_that_read_would_read(repo):
    denied = ["**/.env", "**/*.PEM", "a/*/key?", "[b]/x.txt", "**/café"]
    workspace(repo, FILES, PRIVATE, rule("some", deny=["fs.read"], paths=denied))
    names = [".ENV", "1.txt", "c.pem", "key1", "key12", "x.txt", "cafe\u0301", "z.txt"]
    paths = [f"{folder}{name}" for folder in ("", "a/", "a/a/", "b/", "c/", "Private/") for name in names]
    for path in paths:
        repo.write(path, "needle")
    *reads, found = results(
        repo, *(call("read", path=path) for path in paths), call("grep", pattern="needle", files_only=True)
    )
    readable = {path for path, text in zip(paths, reads, strict=True) if text == "needle"}
    assert set(found.split("\n")) == readable and len(readable) == 23
    for path in set(paths) - readable:  # the time that a pattern takes would tell what they hold
        repo.write(path, "a" * 5000 + "!")
    slow = call("grep", pattern="^(a|aa)+\\1$")
    assert results(repo, slow, flags=["--timeout", "5"]) == ["[No line matches.]"]


@pytest.mark.slow
def test_a_search_that_several_processes_share_keeps_its_order_and_the_policy(work):
    for n in range(1300):
        work.write(f"d{n // 50:02}/f{n % 50:02}", "other" if n % 70 else "red-fox")
    work.write("z/large", "a" * (2**24 + 1))
    expected = [f"d{n // 50:02}/f{n % 50:02}:1:red-fox" for n in range(0, 1300, 70)]
    expected.append("[Not searched: 1 file over 16 MiB.]")
    search = call("grep", pattern="red-")
    assert (
        results(work, search, search, call("write", path="a", content=""), search)[::3]
        == ["\n".join(expected)] * 2
    )


@pytest.mark.slow
def test_reads_run_in_parallel_and_a_write_waits_for_them(work):
    found = results(
        work,
        bash("sleep 0.5 && cat notes.txt"),
        call("grep", pattern="-sky"),
        call("read", path="private/plan.txt"),
        bash("cat missing"),
        call("find", pattern="notes.*"),
        call("grep", pattern="a", path="missing"),
        call("write", path="notes.txt", content="grey-sky"),
        bash("cat notes.txt"),
    )
    assert found[:2] == ["blue-sky", "notes.txt:1:blue-sky"] and found[4] == "notes.txt"
    assert "No such file" in found[5] and found[7] == "grey-sky"
    assert outcomes(work) == ["done", "done", "refused", "failed", "done", "failed", "done", "done"]
    kinds = [each["type"][5] for each in events(work) if each["type"] in ("tool.requested", "tool.finished")]
    assert "".join(kinds) == "rrrrrrffffffrfrf"
    assert_clean_audit(work)


@pytest.mark.slow
def test_a_redirect_to_a_file_is_not_a_read(work):
    run = ask(work, [calls(bash("sleep 0.2 && echo new > notes.txt"), call("read", path="notes.txt"))])
    assert run.results[1] == "new\n"
