"""Behaviour that `zag-audit`, `zag` and `zagd` share: flags, help, errors, streams and completion."""

import os
import shutil
import subprocess
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import click
import pytest

from tests.support.terminals import Terminal
from zag_audit import __version__
from zag_audit.cli.audit.main import zag_audit
from zag_audit.cli.zag.main import zag
from zag_audit.cli.zagd.main import zagd

# For each program, a command that works in an empty repository.
COMMANDS = {"zag-audit": "standards", "zag": "history", "zagd": "status"}
each_program = pytest.mark.parametrize(("program", "command"), COMMANDS.items())


def leaves(command, path):
    if not isinstance(command, click.Group):
        yield path, {name: option for option in command.params for name in option.opts if name[0] == "-"}
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        yield from leaves(command.get_command(context, name), f"{path} {name}")


def test_the_three_programs_use_the_same_flag_for_the_same_thing():
    flags = dict(leaf for program in (zag_audit, zag, zagd) for leaf in leaves(program, program.name))
    assert not [path for path, own in flags.items() if "--cwd" in own and "--root" not in own]
    assert not [path for path, own in flags.items() if "--format" in own and not has_json(own["--format"])]
    takes = defaultdict(set)
    for own in flags.values():
        for name, option in own.items():
            takes[name].add("nothing" if option.is_flag else option.metavar)
    assert {name for name, kinds in takes.items() if len(kinds) > 1} <= {"--out", "--since", "--from"}


def has_json(option):
    return "json" in option.type.choices


@each_program
def test_version_and_help_are_flags_or_words(repo, program, command):
    assert (
        repo.sh(program, "--version").out == repo.sh(program, "version").out == f"{program} {__version__}\n"
    )
    assert repo.sh(program, "help", command).out.startswith(f"Usage: {program} {command} ")


@each_program
def test_a_wrong_flag_is_an_error_that_says_what_to_do(repo, program, command):
    run = repo.sh(program, command, "--fromat", "json")
    first, second = run.err.splitlines()
    assert (run.status, run.out, second) == (2, "", f'  See "{program} {command} --help".')
    assert first.startswith("error: ") and "--format" in first
    early = repo.sh(program, "--root", ".", command)
    assert early.status == 2 and f'Write "{program} {command} --root ...".' in early.err


@each_program
def test_help_for_a_typo_suggests_the_command(repo, program, command):
    assert f'Did you mean "{command}"?' in repo.sh(program, "help", command[:-1]).err


@each_program
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_a_plain_error(repo, program, command):
    run = repo.sh("sh", "-c", f"{program} --version > /dev/full")
    assert (run.status, run.err.splitlines()[:-1]) == (
        2,
        ["error: Standard output: No space left on device."],
    )


def test_tab_completes_the_flags_of_a_bare_task():
    assert [item.value for item in zag.shell_complete(click.Context(zag), "--sess")] == ["--session"]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("zag ask --tools gr", "plain,grep"),
        (
            "zag --exclude-tools read,",
            " ".join(f"plain,read,{t}" for t in "bash write edit ls grep find".split()),
        ),
        ("zag fix it --role cr", "plain,critic"),
        ("zag fleet run --step-limit ", ""),
        ("zag fleet run --items p", "file,p"),
        ("zag skills --format j", "plain,json"),
        ("zagd status --root d", "dir,d"),
        ("zag-audit check --as-of ", ""),
        ("zag-audit check --format zz", ""),
        ("zag-audit lint --fix d", "file,d"),
        ("zag-audit notebook ri", "plain,risks"),
    ],
)
def test_tab_offers_a_path_only_where_one_fits(folder, line, offered):
    program = line.split()[0]
    env = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    env[f"_{program.upper().replace('-', '_')}_COMPLETE"] = "bash_complete"
    run = folder.sh(program, env=env)
    assert (run.status, run.out.split()) == (0, offered.split())


@each_program
def test_a_wrong_root_gets_a_suggestion(repo, program, command):
    assert 'Did you mean "docs"' in repo.write("docs/a.md", "").sh(program, command, "--root", "dosc").err


@pytest.mark.slow_but_first
@each_program
@pytest.mark.parametrize(
    ("env", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_needs_a_terminal_that_wants_it(repo, program, command, env, is_coloured):
    with closing(Terminal(repo, [program, command, "--nope"], env)) as terminal:
        assert terminal.ended() == 2
    assert (b"\x1b[31m" in terminal.shown) == is_coloured


@each_program
@pytest.mark.parametrize(("flag", "status"), [("--format=text", 0), ("--help", 0), ("--nope", 2)])
def test_a_closed_pipe_keeps_the_status(repo, program, command, flag, status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(
            [program, command, flag], cwd=repo.root, env=repo.env, stdout=pipe, stderr=pipe, timeout=60
        )
    assert done.returncode == status


@pytest.mark.slow_but_first
@each_program
def test_closed_streams_stop_nothing(repo, program, command):
    assert repo.sh("sh", "-c", f"{program} {command} <&- >&- 2>&-").status == 0


LOADING = {
    "bash": (["--norc"], 'eval "$({} --completion bash)"'),
    "zsh": (["-f"], 'autoload -U compinit && compinit -uD; eval "$({} --completion zsh)"'),
    "fish": (["--no-config"], "{} --completion fish | source"),
}


@pytest.mark.slow
@each_program
@pytest.mark.parametrize("shell", LOADING)
def test_tab_completes_commands_flags_choices_and_paths(repo, program, command, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not on the PATH")
    options, loading = LOADING[shell]
    repo.write("somewhere/a.md", "")
    with closing(Terminal(repo, [shell, *options], {})) as terminal:
        terminal.type(f"{loading.format(program)}; echo loa''ded\r", then="loaded")
        terminal.type(f"{program} {command[:-2]}\t--form\tjs\t--root somew\t > out; echo en''ded\r", "ended")
    assert repo.read("out") == repo.sh(program, command, "--format", "json", "--root", "somewhere").out != ""
