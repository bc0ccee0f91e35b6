"""What a shell line asks for, and that what runs is what was read."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zag_audit.workspace.policy_words import request_in_words
from zag_audit.workspace.shell.needs import requests_of
from zag_audit.workspace.shell.parsing import parse_line


def needs(text):
    return {request_in_words(each) for each in requests_of(parse_line(text), root="/w")}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a | b >> 'c d' 2>&1", {"process.execute a", "process.execute b", "fs.write c d"}),
        ("a < /w/in > /dev/null # rm x", {"process.execute a", "fs.read in"}),
        ("a > out b", {"process.execute a b", "fs.write out"}),
        ("cd src && rm x", {"process.execute rm x", "fs.delete src/x"}),
        ("cd src; rm x", {"process.execute rm x", "fs.delete src/x", "fs.delete x"}),
        (
            "a || cd src && rm x",
            {"process.execute a", "process.execute rm x", "fs.delete src/x", "fs.delete x"},
        ),
        ("git diff HEAD~1", {"process.execute git diff 'HEAD~1'", "git.read git diff 'HEAD~1'"}),
        ("sh -ec 'rm x'", {"process.execute sh -ec 'rm x'", "fs.delete x"}),
        ("a $(rm x)", {"process.execute bash -c 'a $(rm x)'", "fs.delete x"}),
        ("(cd a; rm ../x)", {"process.execute bash -c '(cd a; rm ../x)'", "fs.delete rm ../x"}),
    ],
)
def test_the_requests_of_a_line(text, wanted):
    assert needs(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# a",
        "a $b",
        'a "$b"',
        "a *",
        "a ~",
        "a {b,c}",
        "A=1 b",
        "a <<< b",
        "a &&",
        "a 'b",
        "eval a",
        "! a",
        "> a",
        "a\\\nb",
        "a >& b",
        "time a",
        "f() { a; }",
        "a\x00b",
        "(" * 5000,
    ],
)
def test_anything_else_is_a_request_to_run_bash(text):
    assert requests_of(parse_line(text))[0].command == ("bash", "-c", text)


PIECES = [
    "a",
    "b1",
    " ",
    " ",
    "'",
    '"',
    "\\",
    "\n",
    "$",
    "#",
    "~",
    "=",
    "{}",
    "*",
    "-",
    "!",
    "é",
    "\t",
    "'x y'",
    '"\\$"',
]


@pytest.mark.slow
@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_bash_reads_a_literal_line_as_we_do(words):
    text = f"printf '<%s>' . {words}"
    line = parse_line(text)
    assert parse_line(line.text).commands == line.commands or not line.literal
    if line.plain:
        printed = subprocess.run(["bash", "-c", text], capture_output=True, check=True).stdout.decode()
        assert printed == "".join(f"<{word}>" for word in line.plain[2:])


_BARE_COMMAND = st.lists(
    st.sampled_from(["ls", "./a-1.sh", "cd", "if", "-n", "2", "a=b", "=", "é"]), max_size=3
)


@given(
    st.lists(
        st.tuples(st.sampled_from([" | ", "|", " && ", "||", "; "]), _BARE_COMMAND), min_size=1, max_size=3
    )
)
@settings(derandomize=True, deadline=None)
def test_a_list_of_bare_words_reads_as_the_grammar_reads_it(rest):
    text = "make" + "".join(operator + " ".join(words) for operator, words in rest)
    quick, slow = parse_line(text), parse_line(f"\t{text}")  # only the grammar reads a tab
    assert (quick.commands, quick.literal) == (slow.commands, slow.literal)
