"""Tests of how a command's output is shortened for a model while its failures are kept."""

import ast
import random
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from zag_audit.runtime.tools.compression import shorten
from zag_audit.runtime.tools.compression.budget import HARD_LIMIT
from zag_audit.runtime.tools.compression.kinds import kind_of


def shorten_output(line, output, status=0, limit=6000):
    return shorten([shlex.split(part) for part in re.split(r"&&|\|", line) if part], output, status, limit)


def run_command(folder, line):
    argv = [sys.executable if word == "python" else word for word in shlex.split(line)]
    variables = {"PATH": "/usr/bin:/bin", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        argv, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.stdout, done.returncode


def many(template, count=300):
    return "".join(template.format(n=n) + "\n" for n in range(count))


@pytest.mark.parametrize(
    ("kind", "lines"),
    {
        "tests": "python3.12 -m pytest,uv run --with x pytest,npx vitest,npm run test:unit,make -C a test,"
        "env CI=1 timeout 9 go test,node --test,.venv/bin/pytest,./mvnw test",
        "build": "make,gcc-12 a.c,cargo build,npm run build",
        "packages": "python -m pip install a,uv pip install a,npm ci",
        "environment": "env,env -i A=1,printenv HOME,export -p",
        "general": "python a.py,node a.js,env A=1 ./a,npm ls,git status,uv run a.py",
    }.items(),
)
def test_a_wrapper_does_not_hide_the_kind(kind, lines):
    assert {line: kind_of(line.split()) for line in lines.split(",")} == dict.fromkeys(lines.split(","), kind)


def test_small_output_comes_back_as_it_is_and_loads_no_filter():
    script = (
        "import sys; from zag_audit.runtime.tools.compression import compress\n"
        "assert compress([['pytest']], 'a\\n\\n\\n\\nb', 1) == ('a\\n\\n\\n\\nb', 'general', False)\n"
        "print(*(name.rpartition('.')[2] for name in sys.modules if 'tools.compression.' in name))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "kinds\n"


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["-v", "-v --color=yes", "-rA --tb=short"])
def test_pytest_keeps_the_failing_test_and_its_assertion(tmp_path, flags):
    passing = many("def test_error_{n}(): pass", 200)
    failing = "def test_total():\n    print('row\\n' * 9000)\n    assert [1, 2] == [1, 3]\n"
    (tmp_path / "test_shop.py").write_text(passing + failing)
    line = f"python -m pytest {flags}"
    text, kind, shortened = shorten_output(line, *run_command(tmp_path, line))
    assert (kind, shortened) == ("tests", True)
    for kept in ("test_total", "assert [1, 2] == [1, 3]", "test_shop.py:203", "1 failed, 200 passed"):
        assert kept in text
    assert "test_error_100" not in text and len(text) < 3000


def test_make_keeps_the_compilers_error_and_warning_with_their_places(tmp_path):
    (tmp_path / "ok.c").write_text("int ok;\n")
    (tmp_path / "bad.c").write_text("int f(void) {\n  int spare;\n  return missing;\n}\n")
    steps = "\tgcc -Werror -fsyntax-only ok.c -DSTEP={n}"
    (tmp_path / "Makefile").write_text(f"all:\n{many(steps, 12)}\tgcc -Wall -c bad.c\n")
    text, kind, _ = shorten_output("make", *run_command(tmp_path, "make"))
    assert kind == "build" and "STEP" not in text
    for kept in ("bad.c:3:10: error", "return missing;", "bad.c:2:7: warning", "exit status 2"):
        assert kept in text


CHATTER = {
    "pytest -v": "tests/test_a.py::test_error[{n}] PASSED      [ 10%]",
    "python -m unittest -v": "test_{n} (a.B.test_{n}) ... ok",
    "cargo test": "test errors::case_{n} ... ok",
    "go test -v": "=== RUN   TestFail{n}\n--- PASS: TestFail{n} (0.00s)",
    "npx jest": "    ✓ throws an error {n} (2 ms)",
    "node --test": "# Subtest: case {n}\nok {n} - case {n}\n  ---\n  duration_ms: 0.1\n  ...",
    "mvn test": "[INFO] Running a.T{n}\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Time elapsed: 0.1 s",
    "make": "cc -O2 -Werror -c error{n}.c",
    "cargo build": "   Compiling thiserror{n} v1.0.0",
    "pip install a": "Collecting part{n}\n  Downloading part{n}.whl (9 kB)\n     ━━━━━━━━━━ 9/9 kB",
    "npm ci": "npm http fetch GET 200 https://example.org/part{n} 9ms",
    "docker pull a": "{n:012x}: Pull complete",
}
OTHER_OUTPUT = {
    "grep -rn a .": "src/a.py:{n}:    raise ValueError(a)",
    "cat build.log": "step {n}",
    "env": "NAME_{n}=value",
    "kubectl logs web": "2026-01-01T10:00:00Z served page {n}",
    "find .": "./node_modules/part{n}/index.js",
    "git diff": "--- a/{n}\n+++ b/{n}\n@@ -1 +1 @@\n-old\n+new",
    "./job": "\x1b[32mstep {n}\x1b[0m\n\n\n\n10%\r100%",
    "make && pytest": "cc -c a{n}.c\ntest_a.py::test_{n} PASSED",
    "pytest | tail -n 9000": "test_a.py::test_{n} PASSED",
    "ls && cargo test": "test case_{n} ... ok",
    "": "step {n}",
}
FAILURES = (
    "____ test_total ____\n\n    def test_total():\n>       assert total() == 3\nE       assert 2 == 3",
    'Traceback (most recent call last):\n  File "a.py", line 9, in <module>\n    main()\n'
    '  File "a.py", line 4, in main\n    rows[3]\n    ~~~~^^^\nKeyboardInterrupt',
    "src/a.c:3:10: error: no member named size\n    3 |   return a.size;\n      |            ^",
    "error[E0308]: mismatched types\n --> src/lib.rs:3:5\n  |\n1 | fn f() -> u32 {\n2 |     g();\n3 |     ()",
    "thread 'total' panicked at src/lib.rs:8:5:\ntotals differ\n  left: 2\n right: 3",
    "    shop_test.go:12: got 2, want 3\n--- FAIL: TestTotal (0.00s)",
    "  ● cart › adds up\n\n    expect(received).toBe(expected)\n\n    Expected: 3\n    Received: 2",
    "  1) cart\n       adds up:\n\n      expected 2 to equal 3\n      at Context.it (test/cart.js:4:9)",
    "not ok 7 - adds up\n  expected: 3\n  actual: 2",
    "[ERROR]   CartTest.addsUp:14 expected: <3> but was: <2>",
    "java.lang.IllegalStateException: empty\n\tat a.Cart.total(Cart.java:9)\n\tat a.Main.main(Main.java:3)",
    "ERROR: No matching distribution found for shopp",
    "Downloading part9 failed: connection reset",
    "find: './private': Permission denied",
    "Segmentation fault (core dumped)",
)


@pytest.mark.parametrize(("line", "chatter"), CHATTER.items())
def test_a_runners_progress_lines_are_dropped_even_if_they_hold_the_word_error(line, chatter):
    text, kind, _ = shorten_output(line, many(chatter) + "all done\n")
    assert re.fullmatch(r"\[… \d+ lines left out\]\nall done\n", text)
    assert kind == kind_of(line.split())


@pytest.mark.parametrize("seed", range(150))
def test_failures_survive_any_kind_any_noise_and_any_limit(seed):
    chance = random.Random(seed)
    line, noise = chance.choice([*CHATTER.items(), *OTHER_OUTPUT.items()])
    parts = [noise.format(n=n) for n in range(chance.choice([0, 10, 600]))]
    parts += [f"note {n} " + "word " * chance.choice([1, 900]) for n in range(chance.choice([0, 40]))]
    failures = chance.sample(FAILURES, chance.randint(1, 6))
    for failure in failures:
        parts.insert(chance.randint(0, len(parts)), failure)
    output, status = "\n".join(parts) + "\n", chance.choice([0, 1, None])
    text, _, shortened = shorten_output(line, output, status, chance.choice([200, 1000, 6000]))
    assert [row for failure in failures for row in failure.split("\n") if row not in text] == []
    assert len(text) <= min(len(output), HARD_LIMIT)
    assert not (shortened and status) or "failed with exit status 1" in text


@pytest.mark.parametrize("seed", range(40))
def test_output_without_failures_fits_the_limit_and_each_cut_is_counted(seed):
    chance = random.Random(seed)
    rows = [f"row {n} " + "x" * chance.choice([0, 5, 60, 9000]) for n in range(chance.choice([1, 30, 400]))]
    limit = chance.choice([300, 1000, 6000])
    text = shorten_output(chance.choice([*CHATTER, *OTHER_OUTPUT]), "\n".join(rows), 0, limit).text
    cut = sum(map(int, re.findall(r"\[… (\d+) lines? left out", text)))
    assert len(text) <= limit
    assert 0 < text.count("row ") == len(rows) - cut


@pytest.mark.parametrize("seed", range(60))
def test_scrambled_output_never_crashes_a_filter_or_grows(seed):
    chance = random.Random(seed)
    pieces = re.split(r"( |\n)", "\n".join([*CHATTER.values(), *OTHER_OUTPUT.values(), *FAILURES]))
    pieces += ["\r", "\x1b", "\x1b]", "İ", "\0", "\ud800", "'''", "/*", "\n@@ -1,9 +1,9 @@\n", "├── "]
    output = "".join(chance.choices(pieces, k=chance.choice([3, 900])))
    for line in (*OTHER_OUTPUT, "cat a.py", "cat a.ts", "docker ps", "printenv A_TOKEN"):
        assert len(shorten_output(line, output, 0, chance.choice([0, 500, 6000])).text) <= len(output)


@pytest.mark.slow
def test_one_error_survives_a_hundred_thousand_lines():
    text = shorten_output(
        "./job", many("row {n}", 50_000) + "ERROR: disk 3 is gone\n" + many("row {n}", 50_000)
    ).text
    assert "row 49999\nERROR: disk 3 is gone\nrow 0" in text and len(text) <= 6000


def test_an_error_survives_inside_one_huge_line_and_under_a_progress_bar():
    assert "fatal: no disk" in shorten_output("./job", "a " * 90_000 + "fatal: no disk" + " b" * 90_000).text
    bar = "".join(f"copied {n}%\r" for n in range(100))
    assert shorten_output("./job", f"{bar}error: no disk\r{bar}").text.startswith(
        "error: no disk\ncopied 99%\n["
    )


def test_a_flood_of_one_failure_does_not_push_out_another_and_the_rest_is_counted():
    flood = many("error: row {n} is bad", 5000)
    text = shorten_output("./job", flood + "fatal: out of disk\n" + flood, 1).text
    lost = int(re.search(r"(\d+) more of their lines", text)[1])
    assert "fatal: out of disk" in text and 6000 < len(text) <= HARD_LIMIT
    assert text.count("error: row") + lost == 10_000


def test_a_crash_without_a_message_keeps_the_last_test_and_the_status():
    text = shorten_output("pytest -v", many("a.py::test_{n} PASSED") + "a.py::test_last ", 139).text
    assert text.endswith("a.py::test_last \n[The command failed with exit status 139.]")


def test_colours_blank_runs_and_repeats_are_removed():
    assert shorten_output("./job", "\x1b[31mred\x1b[0m\r\n") == ("red\n", "general", False)
    assert shorten_output("./job", "waiting\n" * 90 + "\n" * 50 + "up\n").text == (
        "waiting\n[… the line above comes 90 times]\n\nup\n[Runs of blank lines show as one.]\n"
    )


def test_a_flood_of_one_line_becomes_a_count():
    assert (
        shorten_output("yes", "y\n" * 2_000_000, None).text == "y\n[… the line above comes 2000000 times]\n"
    )


def test_grep_gives_each_file_a_share_and_counts_the_rest(tmp_path):
    (tmp_path / "big.py").write_text(many("raise Error({n})", 2000))
    (tmp_path / "small.py").write_text("import Error\nError()\n")
    line = "grep -n Error big.py absent.py small.py"
    text, kind, _ = shorten_output(line, *run_command(tmp_path, line))
    assert kind == "search" and len(text) <= 6000
    assert text.startswith("big.py:\n  1:raise Error(0)\n") and "small.py:\n  1:import Error\n" in text
    assert "absent.py: No such file" in text and "Matching lines: 2002. Files: 2." in text


@pytest.mark.parametrize(
    ("name", "comment", "code"),
    [
        ("a.py", "# it's {n}", 'a = """\n# kept\n"""  # after\nb = "#"'),
        ("a.c", "/* it's\n {n} */", 'char q = \'"\';\nchar *a = "\\\n// kept";\n/* x */ int b;'),
        ("a.go", "// it's {n}", "//go:embed a\nvar a = `\n// kept\n`"),
        ("a.rs", "/// it's {n}", 'fn f<\'a>() { r#"a"\n// kept\n"#; "\n/* kept */\n"; }'),
        ("a.ts", "// it's {n}", "const r = /[`/]/, a = `${b}\n// kept\n`;"),
        ("a.java", "// it's {n}", 'String a = """\n// kept\n""";'),
        ("a.sh", "# it's {n}", "#!/bin/sh\necho $# '\n# kept\n'"),
        ("a.sql", "-- it's {n}", "select '\n-- kept\n';"),
    ],
)
def test_comments_are_removed_and_strings_are_kept(name, comment, code):
    text = shorten_output(f"cat {name}", f"{many(comment)}{code}\n{many(comment)}").text
    assert text == f"{code}\n[Comments were removed. The `read` tool gives the exact file.]\n"


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("cat a.py", many("# small {n}", 100)),
        ("cat a.py | tail -n 400", many("# maybe text {n}")),
        ("cat a.sh", "cat <<END\n" + many("# a text {n}") + "END\n"),
        ("cat a.js", "a = `${b ? `\n" + many("// a text {n}") + "` : c}`\n"),
        ("cat a.cpp", 'a = R"x("\n' + many("// a text {n}") + '")x";\n'),
        ("cat a.md", many("# heading {n}")),
    ],
    ids=["small", "piped", "here-document", "nested-template", "raw-string", "markdown"],
)
def test_a_file_stays_whole_if_it_is_small_or_a_comment_could_be_text(line, source):
    assert shorten_output(line, source).text == source


@pytest.mark.parametrize("module", ["tokenize", "shlex", "configparser", "doctest"])
def test_real_python_means_the_same_without_its_comments(module):
    source = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_text()
    code, _, note = shorten_output("cat a.py", source, limit=len(source)).text.rstrip().rpartition("\n")
    assert "Comments were removed" in note
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(source))


@pytest.mark.parametrize("line", ["env", "env | sort", "make && printenv"])
def test_secret_variables_are_redacted_even_in_small_output(line):
    output = "HOME=/home/a\nDB_PASSWORD=correct horse\nDB=pg://a:hunter2x@db/a\nA_TOKEN=[redacted: secret]\n"
    assert shorten_output(line, output).text == (
        "HOME=/home/a\nDB_PASSWORD=***\nDB=pg://a:***@db/a\nA_TOKEN=[redacted: secret]\n"
    )


def test_a_secret_value_without_its_name_is_redacted():
    assert shorten_output("printenv API_TOKEN", "aGVsbG8x==\n").text == "***\n"
    assert shorten_output("env", "A_SECRET=first\nsecond line\nB=\n").text == "A_SECRET=***\n***\nB=\n"
    assert shorten_output("printenv EDITOR", "nano\n").text == "nano\n"


def test_a_long_table_of_pods_keeps_its_heading_and_the_broken_pod():
    pods = many("web-{n:<20} 1/1       Running            0")
    output = (
        f"NAME      READY     STATUS     RESTARTS\n{pods}db-0      0/1     CrashLoopBackOff     9\n{pods}"
    )
    text, kind, _ = shorten_output("kubectl get pods", output)
    assert kind == "containers" and text.startswith("NAME  READY  STATUS  RESTARTS\n")
    assert "db-0  0/1  CrashLoopBackOff  9" in text


def test_a_log_shows_each_message_once_whatever_its_time():
    output = many("2026-01-01T10:00:{n:02}Z ping\n2026-01-01T10:00:{n:02}Z pong", 60)
    assert shorten_output("docker logs web", output).text.splitlines() == [
        f"2026-01-01T10:00:00Z {word} [… 59 more times, last at 2026-01-01T10:00:59Z]"
        for word in ("ping", "pong")
    ]


def test_a_listing_folds_a_noisy_folder_unless_the_command_names_it(tmp_path):
    for name in ("src/shop.js", *(f"node_modules/left-pad/part-number-{n}.js" for n in range(120))):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for line in ("find .", "ls -R"):
        text = shorten_output(line, *run_command(tmp_path, line)).text
        assert "shop.js" in text and "./node_modules/ [… " in text and "part-number" not in text
    assert not shorten_output("find node_modules", *run_command(tmp_path, "find node_modules")).shortened
    tree = ".\n├── node_modules\n" + many("│   ├── part{n}") + "└── src\n    └── a.js\n"
    assert (
        shorten_output("tree", tree).text
        == ".\n├── node_modules [… 301 lines left out]\n└── src\n    └── a.js\n"
    )


def test_a_diff_keeps_a_small_change_beside_a_huge_one(tmp_path):
    before = {"a.txt": "", "b.sql": many("select {n};", 9) + "-- old\n", "c.txt": "", "uv.lock": ""}
    after = {"a.txt": many("a {n}", 3000), "b.sql": many("select {n};", 9) + "++ new\n"}
    after |= {"c.txt": many("c {n}", 3000), "uv.lock": many("pin {n}")}
    for files, line in (({}, "git init -q"), (before, "git add ."), (after, "git diff")):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        output, status = run_command(tmp_path, line)
    text, kind, _ = shorten_output(line, output, status)
    assert kind == "diff" and len(text) <= 6000
    assert "b/b.sql (+1 -1)" in text and " select 8;\n--- old\n+++ new\n" in text
    assert "b/uv.lock (+300 -0)" in text and "pin 1" not in text and "will not apply" in text
