"""`zag term`, `zag shell-hook` and `zag run`, with real shells on a real pseudoterminal."""

import fcntl
import json
import os
import re
import shutil
import signal
import sys
import termios
from pathlib import Path

import pytest

from tests.support import terminals
from tests.support.terminals import PATIENCE

PROMPT = "ready> "
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
# Each sets a prompt and a hook of its own, in the way that is most likely to lose ours.
OWN_FILES = {
    "bash": (".bashrc", "PS1='ready> '; HISTCONTROL=ignoreboth; PROMPT_COMMAND='echo \"own hook $?\"'\n"),
    "zsh": (".zshrc", "PS1='ready> '; own() { echo \"own hook $?\" }; precmd_functions=(own)\n"),
    "fish": (
        ".config/fish/config.fish",
        "function fish_prompt; printf 'ready> '; end; set fish_greeting; set fish_autosuggestion_enabled 0\n"
        'function own --on-event fish_prompt; echo "own hook $status"; end\n',
    ),
}
# It says that it has started in words that the echo of its command line does not hold.
WAITER = """import signal
signal.signal(signal.SIGINT, signal.SIG_DFL)
print('waiting', flush=True)
print('got', input())
"""


def installed(program):
    return pytest.param(program, marks=pytest.mark.skipif(not shutil.which(program), reason=f"no {program}"))


every_shell = pytest.mark.parametrize("shell", [installed(shell) for shell in OWN_FILES])


class Terminal(terminals.Terminal):
    def prompt(self):
        self.expect("own hook")
        self.expect(PROMPT)

    def enter(self, line):
        self.type(f"{line}\r")
        self.prompt()

    def leave(self):
        self.type("exit 0\r")
        assert self.ended() == 0
        return [block for block in blocks(self.repo) if block["command"] != "exit 0"]


def events(repo):
    log = repo.root / ".workspace/events.jsonl"
    return [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]] if log.exists() else []


def blocks(repo):
    found = [event for event in events(repo) if event["type"] == "command.finished"]
    for block in found:
        name = block.get("output_object")
        block["output"] = repo.read(f".workspace/objects/{name[:2]}/{name[2:]}") if name else ""
    return found


def facts(found):
    return [(block["command"], block["exit_status"], block["output"]) for block in found]


def stored(repo):
    return b"".join(file.read_bytes() for file in (repo.root / ".workspace").rglob("*") if file.is_file())


@pytest.fixture
def home(repo):
    home = Path(repo.env["HOME"])
    for name, text in OWN_FILES.values():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    # Without this folder, fish starts to read every manual page in the background.
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    repo.write("waiter.py", WAITER)
    return home


@pytest.fixture
def terminal(repo, home):
    opened = []

    def start(*command, **env):
        opened.append(Terminal(repo, command, env))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


@pytest.fixture
def term(terminal):
    def start(shell="bash", **env):
        opened = terminal("zag", "term", SHELL=shutil.which(shell), **env)
        opened.prompt()
        return opened

    return start


@pytest.mark.slow
@every_shell
def test_each_command_is_a_block_and_the_persons_own_hooks_still_run(repo, term, shell):
    repo.write("a; é%41/kept", "")
    lines = ["echo 'one; 100%41 é' | cat", "", "cd a*", "sh -c 'printf open; exit 3'", "echo 'two\rlines'"]
    screen = term(shell)
    for line in lines:
        screen.enter(line)
    screen.type("exit 7\r")
    assert screen.ended() == 7
    assert b"own hook 3" in screen.shown
    found = blocks(repo)
    assert facts(found[:4]) == [
        (lines[0], 0, "one; 100%41 é\n"),
        ("cd a*", 0, ""),
        (lines[3], 3, "open"),
        ("echo 'two\nlines'", 0, "two\nlines\n"),
    ]
    assert [block["folder"] for block in found[:3]] == [".", ".", "a; é%41"]
    _, first, *middle, last = events(repo)
    assert (first["type"], first["kind"], first["program"]) == (
        "session.started",
        "terminal",
        shutil.which(shell),
    )
    assert (last["type"], last["exit_status"], last["cause"]) == ("session.ended", 7, first["seq"])
    assert {event["cause"] for event in middle if event["type"] == "command.started"} == {first["seq"]}
    assert {event["session"] for event in (*middle, last)} == {first["session"]}
    assert repo.sh("zagd", "verify").status == 0


@pytest.mark.slow
@every_shell
def test_the_hook_is_harmless_outside_and_twice_and_marks_an_inner_shell(repo, home, terminal, term, shell):
    load = "zag shell-hook fish | source\n" if shell == "fish" else f'eval "$(zag shell-hook {shell})"\n'
    name, text = OWN_FILES[shell]
    (home / name).write_text(text + load * 2)
    outside = terminal(shell)
    outside.prompt()
    outside.enter("true")
    assert b"zag" not in outside.shown.replace(os.fsencode(repo.root), b"")
    screen = term(shell)
    for line in (shell, "echo inner", "exit 4", "echo outer"):
        screen.enter(line)
    found = [
        (block["command"], block["exit_status"]) for block in screen.leave() if block["command"] != "exit 4"
    ]
    assert found == [("echo inner", 0), (shell, 4), ("echo outer", 0)]


@pytest.mark.slow
@every_shell
def test_ctrl_c_job_control_and_resizing_reach_the_command(term, shell):
    screen = term(shell)
    screen.type("python waiter.py\r", then="waiting")
    screen.enter("first")
    screen.type("python waiter.py\r", then="waiting")
    screen.type("\x03")
    screen.prompt()
    screen.type("python waiter.py\r", then="waiting")
    screen.type("\x1a")
    screen.prompt()
    screen.type("fg\r", then="waiter.py")
    screen.type("back\n", then="got back")
    screen.prompt()
    termios.tcsetwinsize(screen.master, (31, 101))
    screen.enter("stty size")
    found = screen.leave()
    assert [block["exit_status"] for block in found[:2]] == [0, 130]
    assert facts(found)[-1] == ("stty size", 0, "31 101\n")


@pytest.mark.slow
@pytest.mark.parametrize("shell", [installed("zsh")])
def test_zsh_keeps_its_own_folder_of_files(home, term, shell):
    (home / "dots").mkdir()
    (home / ".zshrc").rename(home / "dots/.zshrc")
    (home / "dots/.zshenv").write_text("early=yes\n")
    screen = term(shell, ZDOTDIR=str(home / "dots"))
    screen.enter("echo $early $ZDOTDIR")
    assert screen.leave()[0]["output"] == f"yes {home}/dots\n"


@pytest.mark.slow
def test_a_line_that_bash_keeps_out_of_its_history_is_still_named_rightly(term):
    lines = ["echo same", "echo same", " echo hidden " + "x" * 100, "source ~/.bashrc", "false", "false"]
    screen = term()
    for line in lines:
        screen.enter(line)
    screen.enter("history")
    *found, history = screen.leave()
    assert [(block["command"], block["exit_status"]) for block in found] == [
        (line.strip(), int(line == "false")) for line in lines
    ]
    assert "hidden" not in history["output"]


SEEN = {
    "bar": ("10%\r50%\r\x1b[32mdone\x1b[0m\n", "done\n"),
    "rows": ("a 1\nb 1\n\x1b[2A\x1b[Ka 2\n\x1b[Kb 2\n", "a 2\nb 2\n"),
    "editor": ("before\n\x1b[?1049h\x1b[2J\x1b[Hlitter\x1b[?1049lafter\n", "before\nafter\n"),
    "wrapped": ("-\r" + "word " * 50 + "end\n", "word " * 50 + "end\n"),
    "scrolled": ("-\r" + "line\n" * 99, "line\n" * 99),
    "wide": ("-\r日本 ⚠\ufe0f語\n", "日本 ⚠語\n"),
    "odd-codes": ("-\r\x1b[1;2;3A\x1b[9K\x1b[>4;2m\x1b[38:5:1m\x1bP+q\x1b\\\x1b]0;title\aok\n", "ok\n"),
}


@pytest.mark.slow
def test_a_block_holds_what_a_person_saw_and_the_terminal_gets_every_byte(repo, term):
    screen = term()
    for name, (printed, _) in SEEN.items():
        repo.write(name, printed)
        screen.enter(f"cat {name}")
        assert printed.replace("\n", "\r\n").encode() in screen.shown
    assert facts(screen.leave()) == [(f"cat {name}", 0, seen) for name, (_, seen) in SEEN.items()]


@pytest.mark.slow
def test_no_secret_is_stored_whether_wrapped_coloured_or_typed_unseen(repo, term):
    repo.write("wrapped", f"-\r{'.' * 59} {TOKEN}\n").write(
        "coloured", f"{TOKEN[:9]}\x1b[31m\x1b[K{TOKEN[9:]}\n"
    )
    repo.write("ask.py", "import getpass\nprint(len(getpass.getpass('Say it: ')))\n")
    screen = term()
    for line in ("cat wrapped", "cat coloured", f"true {TOKEN}"):
        screen.enter(line)
    screen.type("python ask.py\r", then="Say it: ")
    screen.enter("opensesame")
    found = screen.leave()
    assert found[0]["output"].startswith("." * 59)
    assert found[3]["output"] == "Say it: \n10\n"
    for part in ("opensesame", "a1B2c3", "D4e5F6"):
        assert part.encode() not in stored(repo)


@pytest.mark.slow
def test_neither_a_file_of_marks_nor_a_replay_of_the_terminal_makes_a_block(repo, term):
    screen = term()
    screen.enter("echo real")
    repo.write("replay", b"".join(re.findall(rb"\x1b\]133;[CD].*?\a", screen.shown)))
    repo.write("forged", f"\x1b]133;D;9\a\x1b]133;C;0;zag={'0' * 32};1;1;/;forged\a")
    screen.enter("cat replay forged; echo end")
    assert facts(screen.leave()) == [("echo real", 0, "real\n"), ("cat replay forged; echo end", 0, "end\n")]


@pytest.mark.slow
def test_a_file_that_a_quick_command_writes_counts_as_changed(repo, term):
    repo.write("source", "text")
    os.utime(repo.root / "source", (0, 0))
    screen = term()
    screen.enter("echo $(<source) > copy")
    assert screen.leave()[0]["files"] == {"source": "named", "copy": "changed"}


@pytest.mark.slow
def test_a_file_that_a_stopped_editor_saves_counts_as_changed_by_fg(repo, term):
    repo.write("notes", "")
    os.utime(repo.root / "notes", (0, 0))
    screen = term()
    screen.enter("sh -c 'kill -TSTP $$; echo saved > notes'")
    screen.until(lambda: blocks(repo))
    screen.enter("fg")
    assert [block["files"] for block in screen.leave()] == [{"notes": "named"}, {"notes": "changed"}]


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "-\r"], ids=["plain", "played"])
def test_long_output_keeps_its_ends_and_records_the_cut(repo, term, start):
    repo.write(".workspace/settings.toml", "[terminal]\nscrollback = 4\n[record]\noutput-limit = 20000\n")
    repo.write("long", start + "".join(f"{number}\n" for number in range(100_000)))
    screen = term()
    screen.enter("cat long")
    (block,) = screen.leave()
    assert block["output"] == f"0\n1\n[zag cut {block['cut_bytes']:,} bytes here]\n99998\n99999\n"
    assert block["output_bytes"] - block["cut_bytes"] == 16
    assert block["output_bytes"] > 588_000


@pytest.mark.slow_but_first
@every_shell
def test_a_secret_that_the_shell_exports_later_is_not_stored(repo, term, shell):
    repo.write("keys", "export MY_TOKEN=Zebra4x9q8w7\n")
    screen = term(shell)
    for line in ("source keys", "echo $MY_TOKEN", "echo $ZAG_TERM_VARIABLES"):
        screen.enter(line)
    _, echoed, file = (block["output"].strip() for block in screen.leave())
    assert echoed == "[redacted: environment-variable]" and b"Zebra" not in stored(repo)
    assert file.startswith("/dev/shm/") and not Path(file).exists()


@pytest.mark.slow
@every_shell
def test_a_job_stopped_by_ctrl_z_is_recorded_as_unfinished(repo, term, shell):
    screen = term(shell)
    screen.type("python waiter.py\r", then="waiting")
    screen.type("\x1a")
    screen.prompt()
    screen.until(lambda: blocks(repo))
    assert repo.sh("zag", "history", "--format", "json").json["blocks"][0]["status"] == "unfinished"


@pytest.mark.slow
def test_what_was_shown_before_clear_stays_in_the_block(repo, term):
    screen = term()
    screen.enter("echo before; clear; echo after")
    assert screen.leave()[0]["output"] == "before\nafter\n"


@pytest.mark.slow
def test_a_cut_splits_no_secret(repo, term):
    repo.write(".workspace/settings.toml", "[record]\noutput-limit = 2000\n")
    key = (
        "-----BEGIN PRIVATE KEY-----\n" + ("MIIEvQIBADANBgkq" * 4 + "\n") * 30 + "-----END PRIVATE KEY-----\n"
    )
    repo.write("long", f"first\n{key}" + "filler\n" * 50_000 + f"{key}last\n")
    screen = term()
    screen.enter("cat long")
    assert re.fullmatch(r"first\n\[zag cut [\d,]+ bytes here\]\n+last\n", screen.leave()[0]["output"])


@pytest.mark.slow
def test_a_locked_log_does_not_hold_up_the_terminal(repo, term):
    screen = term()
    with (repo.root / ".workspace/events.jsonl").open() as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        screen.enter("echo one")
        screen.enter("echo two")
    assert [block["output"] for block in screen.leave()] == ["one\n", "two\n"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_ends_the_session(repo, term, number):
    screen = term()
    screen.type("python waiter.py\r", then="waiting")
    assert termios.tcgetattr(screen.master) != screen.modes
    screen.process.send_signal(number)
    assert screen.ended() == -number
    assert b"\x1b[?25h" in screen.shown
    assert [(block["command"], block["exit_status"]) for block in blocks(repo)] == [
        ("python waiter.py", None)
    ]
    assert events(repo)[-1]["exit_status"] == 128 + number


def test_closing_the_window_ends_the_session(repo, term):
    screen = term()
    os.close(screen.master)
    screen.master = -1
    assert screen.process.wait(PATIENCE) == -signal.SIGHUP
    assert events(repo)[-1]["type"] == "session.ended"


def test_a_crash_restores_the_terminal(repo, terminal):
    broken = (
        "from zag_audit.runtime.terminal.recorded_shell import ShellSession\n"
        "ShellSession.on_output = lambda *_: 1 / 0\n"
        "from zag_audit.cli.zag.entry import main; main()"
    )
    screen = terminal(sys.executable, "-c", broken, "term", "--shell", "bash")
    assert screen.ended() == 2
    assert b"ZeroDivisionError" in screen.shown
    assert events(repo)[-1]["type"] == "session.ended"


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("trouble", "warning"),
    [
        ("echo 'terminal.scrollback = -1' > .workspace/settings.toml", "terminal.scrollback is -1"),
        ("echo damage > .workspace/events.jsonl", "The log is damaged"),
        ("ulimit -f 0", "Cannot write"),
    ],
)
def test_a_failure_to_write_the_log_does_not_end_the_shell(terminal, trouble, warning):
    screen = terminal("sh", "-c", f"mkdir .workspace; {trouble}; exec zag term --shell bash")
    screen.expect(warning)
    screen.prompt()
    screen.type("echo $((6 * 7))th; unset HISTFILE; exit 5\r", then="42th")
    assert screen.ended() == 5


def test_an_unsupported_shell_opens_with_a_warning(repo, terminal):
    screen = terminal("zag", "term", "--shell", "sh", PS1=PROMPT)
    screen.expect("no command is marked")
    screen.expect(PROMPT)
    assert screen.leave() == []
    assert [event["type"] for event in events(repo)[1:]] == ["session.started", "session.ended"]


def test_a_missing_shell_is_an_error(repo):
    run = repo.sh("zag", "term", "--shell", "no-such-shell")
    assert (run.status, events(repo)) == (2, [])
    assert 'Cannot find the shell "no-such-shell"' in run.err


def test_piped_input_is_typed_and_its_end_ends_the_shell(repo, home):
    assert repo.sh("zag", "term", "--shell", "bash", stdin=b"echo one\nfalse\n").status == 1
    assert facts(blocks(repo)) == [("echo one", 0, "one\n"), ("false", 1, "")]


def test_run_gives_its_command_a_terminal(repo, terminal):
    script = r"test -t 0 -a -t 1 -a -t 2 && printf '1%%\r\033[31mred\033[0m\n' >&2; stty size; exit 3"
    screen = terminal("zag", "run", "--", "sh", "-c", script)
    assert screen.ended() == 3
    assert screen.shown == b"1%\r\x1b[31mred\x1b[0m\r\n24 80\r\n"
    assert facts(blocks(repo))[0][1:] == (3, "red\n24 80\n")


def test_run_leaves_a_redirected_standard_error_redirected(repo, terminal):
    screen = terminal("sh", "-c", "zag run -- sh -c 'test -t 1 && echo out; echo err >&2' 2>errors")
    assert screen.ended() == 0
    assert (screen.shown, repo.read("errors")) == (b"out\r\n", "err\n")
    assert blocks(repo)[0]["output"] == "err\nout\n"


def test_run_on_a_terminal_reports_a_missing_program(repo, terminal):
    assert terminal("zag", "run", "no-such-program").ended() == 127
    assert facts(blocks(repo)) == [
        ("no-such-program", 127, "zag: no-such-program: No such file or directory\n")
    ]


def test_ctrl_c_in_run_also_ends_the_script_that_called_it(repo, terminal):
    screen = terminal("bash", "-c", "zag run python waiter.py; echo went on")
    screen.expect("waiting")
    screen.type("\x03")
    assert screen.ended() == -signal.SIGINT
    assert [block["exit_status"] for block in blocks(repo)] == [130]


def test_run_passes_on_a_signal(repo, terminal):
    screen = terminal("zag", "run", "python", "waiter.py")
    screen.expect("waiting")
    screen.process.terminate()
    assert screen.ended() == -signal.SIGTERM
    assert facts(blocks(repo)) == [("python waiter.py", 143, "waiting\n")]


@pytest.mark.slow
def test_run_suspends_resumes_and_follows_the_window_size(repo, terminal):
    screen = terminal("bash")
    screen.prompt()
    screen.type("zag run sh -c 'python waiter.py; stty size'\r", then="waiting")
    screen.type("\x1a", then="Stopped")
    screen.prompt()
    screen.enter("bg")
    screen.type("fg\r", then="stty size'\r\n")
    screen.until(lambda: not termios.tcgetattr(screen.master)[3] & termios.ISIG)
    termios.tcsetwinsize(screen.master, (31, 101))
    screen.enter("back")
    (block,) = screen.leave()
    assert block["exit_status"] == 0
    assert block["output"].endswith("got back\n31 101\n")


def test_run_in_the_background_leaves_the_keyboard_alone(repo, terminal):
    screen = terminal("bash")
    screen.prompt()
    screen.enter("zag run sh -c 'test -t 1 || echo piped' & wait")
    assert screen.leave()[0]["output"] == "piped\n"


@pytest.mark.slow
def test_two_runs_at_once_give_the_terminal_back_as_it_was(repo, terminal):
    for name in ("held", "both", "done"):
        os.mkfifo(repo.root / name)
    # The first ends while the second runs, as under make -j.
    first = "zag run sh -c 'echo > held; cat both' </dev/tty && echo > done"
    screen = terminal("sh", "-c", f"({first}) & cat held; zag run sh -c 'echo > both; cat done'; wait")
    assert screen.ended() == 0
    assert [block["exit_status"] for block in blocks(repo)] == [0, 0]


def test_what_run_leaves_behind_lives_on_and_can_print(repo, terminal):
    os.mkfifo(repo.root / "go")
    screen = terminal("bash")
    screen.prompt()
    screen.enter("zag run sh -c '(cat go; echo $((6 * 7))th) &'")
    screen.type("echo > go\r", then="42th")


def test_run_without_a_terminal_loads_no_terminal_code(repo):
    loaded = repo.sh("zag", "run", "true", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "zag_audit.runtime.relay" in loaded
    assert "runtime.terminal" not in loaded
