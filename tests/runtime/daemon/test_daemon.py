"""`zagd status`, `serve` and `follow`, through the real commands and a real socket."""

import base64
import json
import os
import pty
import select
import signal
import socket
import stat
import subprocess
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.repos import Repo
from zag_audit.runtime.daemon import sockets
from zag_audit.runtime.daemon.server import MAX_CLIENTS

PATIENCE = 120  # seconds; only a test that fails waits this long
LOG = ".workspace/events.jsonl"
SOCKET = ".workspace/server/socket"


def line_from(stream):
    """Return the next line of an unbuffered stream."""
    assert select.select([stream], [], [], PATIENCE)[0], "nothing came"
    return stream.readline()


class Workspace:
    def __init__(self, repo, stack):
        self.repo, self.stack = repo, stack
        self.log, self.socket = repo.root / LOG, repo.root / SOCKET

    def start(self, *arguments, stdout=subprocess.PIPE):
        command = ["zagd", *map(str, arguments)]
        process = subprocess.Popen(
            command, cwd=self.repo.root, env=self.repo.env, stdout=stdout, stderr=subprocess.PIPE, bufsize=0
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def serve(self, *arguments):
        server = self.start("serve", *arguments)
        assert line_from(server.stdout).startswith(b"Listening on "), server.stderr.read()
        return server

    def follow(self, through, *arguments):
        if through == "socket":
            self.serve()
            arguments += ("--socket", self.socket)
        return self.start("follow", *arguments)

    def zagd(self, *arguments):
        return self.repo.sh("zagd", *map(str, arguments))

    def run(self, script):
        return self.repo.sh("zag", "run", "--", "sh", "-c", script)

    def send(self, request):
        with sockets.connect(self.socket) as connection:
            connection.settimeout(PATIENCE)
            connection.sendall(
                request if isinstance(request, bytes) else json.dumps(request).encode() + b"\n"
            )
            return self.stack.enter_context(connection.makefile("rb"))

    def ask(self, **request):
        return [json.loads(line) for line in self.send(request)]

    def lines(self):
        return self.log.read_bytes().splitlines(keepends=True)

    def add(self, *events):
        """Writes as docs/formats/log.md says, as another program would."""
        self.log.parent.mkdir(exist_ok=True)
        old = self.lines() if self.log.exists() else []
        first = [] if old else [{"type": "log.started", "format": "zag-log", "version": 1}]
        link = old[-1][9:73] if old else b"0" * 64
        with self.log.open("ab") as file:
            for seq, event in enumerate([*first, *events], len(old) + 1):
                facts = {"seq": seq, "type": "", "at": "2020-03-01T09:30:00.000000Z", "actor": "system"}
                body = json.dumps(facts | event, separators=(",", ":"), ensure_ascii=False)[1:] + "\n"
                link = sha256(link + body.encode()).hexdigest().encode()
                file.write(b'{"link":"%s",%s' % (link, body.encode()))

    def spoil(self, text):
        """In place, so that a follower never sees an empty file."""
        with self.log.open("r+b") as file:
            file.seek(file.read().index(text))
            file.write(text.upper())


def note(text, **more):
    return {"type": "later.note", "text": text, **more}


def started(command):
    return {"type": "command.started", "command": command, "folder": "."}


@pytest.fixture
def space(repo):
    with ExitStack() as stack:
        yield Workspace(repo, stack)


both_ways = pytest.mark.parametrize("through", ["file", "socket"])


@pytest.mark.slow
def test_the_status_of_an_empty_workspace_creates_nothing(space):
    facts = space.zagd("status", "--format", "json").json
    assert (facts["events"], facts["first_at"], facts["server"]) == (0, None, None)
    assert "Server     none\n" in space.zagd("status").out
    assert not space.log.parent.exists()


def test_status_counts_what_the_log_holds(space):
    session = {"type": "session.started", "kind": "term"}
    decoy = note("x", inner={"type": "command.started"}, exit_status="fine")
    space.add(session, {"type": "session.ended"}, session, started("sleep 9"), decoy)
    for script in ("echo one", "echo one", "echo three; exit 3"):
        space.run(script)
    lines = space.lines()
    assert space.zagd("status", "--format", "json").json == {
        "version": 1,
        "root": str(space.repo.root),
        "events": 12,
        "unreadable_lines": 0,
        "log_bytes": sum(map(len, lines)),
        "first_at": "2020-03-01T09:30:00.000000Z",
        "last_at": json.loads(lines[-1])["at"],
        "blocks": {"passed": 2, "failed": 1, "unfinished": 1},
        "sessions": 2,
        "open_sessions": 1,
        "objects": 2,
        "object_bytes": 10,
        "marked_damaged": False,
        "server": None,
    }
    assert "Blocks     4 (2 passed, 1 failed, 1 unfinished)\n" in space.zagd("status").out


def test_status_counts_a_suspended_command_as_unfinished(space):
    space.run("exit 148")
    blocks = space.zagd("status", "--format", "json").json["blocks"]
    assert blocks == {"passed": 0, "failed": 0, "unfinished": 1}


@pytest.mark.slow
def test_damage_shows_in_the_status_and_in_a_remote_search(space):
    space.add(note("a"))
    space.log.write_bytes(space.log.read_bytes() + b"rubbish\n")
    assert "Damage     1 unreadable line." in space.zagd("status").out
    assert space.zagd("verify").status == 1
    assert "Damage     marked" in space.zagd("status").out
    space.serve()
    assert "failed to verify" in space.zagd("history", "--socket", space.socket).err


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_the_server_is_private_unseen_by_git_and_ends_cleanly(space, stop):
    server = space.serve()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (space.socket.parent, space.socket)] == [
        0o700,
        0o600,
    ]
    assert space.repo.git("status", "--porcelain", "-uall") == ""
    follower = space.start("follow", "--socket", space.socket)
    assert line_from(follower.stderr) == b"Waiting for new events.\n"
    server.send_signal(stop)
    assert (server.wait(PATIENCE), server.stderr.read(), space.socket.exists()) == (0, b"", False)
    assert follower.wait(PATIENCE) == 2
    assert b"closed the connection" in follower.stderr.read()


@pytest.mark.slow
def test_a_second_server_is_refused_and_a_dead_ones_socket_is_cleared(space, tmp_path):
    first = space.serve()
    second = space.zagd("serve", "--socket", tmp_path / "other" / "socket")
    assert second.status == 2
    assert f"process {first.pid}, on {space.socket}" in second.err
    (tmp_path / "elsewhere").mkdir()
    assert "Another program listens" in space.zagd("serve", "--root", "../elsewhere", "--socket", SOCKET).err
    first.kill()
    first.wait(PATIENCE)
    assert space.socket.is_socket()
    assert space.zagd("status", "--format", "json").json["server"] is None
    assert "Cannot reach a server" in space.zagd("status", "--socket", SOCKET).err
    third = space.serve()
    assert space.ask(ask="status")[0]["server"] == {
        "socket": str(space.socket),
        "pid": third.pid,
        "protocol": 1,
    }


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("private/file", "is not a socket"),
        ("private/link", "symbolic link"),
        ("link/socket", "symbolic link"),
        ("open/socket", "only you can enter"),
    ],
)
def test_an_unsafe_socket_path_is_refused_and_left_as_it_is(space, path, reason):
    root = space.repo.write("private/file", "mine").write("open/file", "").root
    (root / "private").chmod(0o700)
    (root / "open").chmod(0o755)
    (root / "link").symlink_to("private")
    (root / "private/link").symlink_to("file")
    run = space.zagd("serve", "--socket", path)
    assert (run.status, reason in run.err) == (2, True)
    assert sorted(file.name for file in (root / "private").iterdir()) == ["file", "link"]
    assert space.repo.read("private/link") == "mine"


def test_the_default_folder_may_not_be_a_link(space, tmp_path):
    (tmp_path / "away").mkdir()
    space.log.parent.mkdir()
    space.socket.parent.symlink_to(tmp_path / "away")
    assert "symbolic link" in space.zagd("serve").err
    assert not any((tmp_path / "away").iterdir())


@pytest.mark.skipif(not hasattr(socket, "SO_PEERCRED"), reason="this system does not name the peer")
def test_a_peer_of_another_user_is_not_taken_for_the_owner(monkeypatch):
    near, far = socket.socketpair()
    with near, far:
        assert sockets.is_own_user(near)
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert not sockets.is_own_user(near)


def test_a_root_too_long_for_a_socket_address_is_served(space):
    root = space.repo.root / ("long" * 40)
    root.mkdir()
    space.serve("--root", root)
    assert space.zagd("status", "--socket", root / SOCKET, "--format", "json").json["root"] == str(root)


@pytest.mark.slow
def test_a_client_with_no_workspace_gets_the_same_answers(space, tmp_path):
    for script in ("echo one", "echo two; exit 1", "echo three; exit 1"):
        space.run(script)
    path = tmp_path / "new" / "socket"
    space.serve("--socket", path)
    remote = Repo(tmp_path / "home", tmp_path / "home")
    for arguments, expected in (
        (["status"], f"on {path}\n"),
        (["history", "status:failed", "--limit", "1"], "Older blocks match too"),
        (["history", "output:two", "--format", "json"], '"command": "sh -c \'echo two; exit 1\'"'),
        (["history", "stauts:failed"], 'Did you mean "status"?'),
    ):
        run = remote.sh("zagd", *arguments, "--socket", str(path))
        assert run == space.zagd(*arguments)
        assert expected in run.out + run.err


@pytest.mark.slow
def test_a_blocks_output_arrives_byte_for_byte(space):
    expected = b"".join(b"%d\n" % number for number in range(30_000)) + b"\xff\x1b[2J"
    space.repo.write("data", expected).sh("sh", "-c", "zag run -- cat data >/dev/null")
    space.serve()
    found, *parts, done = space.ask(ask="output", block=2)
    assert b"".join(base64.b64decode(part["data"]) for part in parts) == expected
    assert (found["block"]["id"], done["reply"]) == (2, "done")
    assert space.ask(ask="output", block=9)[0]["message"] == "There is no block 9."


def test_a_bad_request_gets_an_error_and_the_server_goes_on(space):
    server = space.serve()
    follower = space.send({"ask": "follow"})
    assert json.loads(follower.readline()) == {"reply": "waiting", "next": 1}
    for request, reason in (
        (b"\n", "not valid"),
        (b"\xff\x00\n", "not valid"),
        (b"[" * 9000 + b"\n", "not valid"),
        (b"x" * 20_000, "larger than 16 KiB"),
        ({"ask": "append"}, "append"),
        ({"ask": "follow", "snice": 1}, "snice"),
        ({"ask": "history", "limit": -1}, "limit"),
        ({"ask": "history", "query": ["until:9999-12-31"]}, ""),
        ({"ask": "output", "block": "../x"}, "not the number of a block"),
    ):
        reply = json.loads(space.send(request).readline())
        assert (reply["reply"], reason in reply["message"]) == ("error", True), request
    space.add()
    assert follower.readline() == space.lines()[0]
    server.terminate()
    assert server.stderr.read() == b""


def test_a_client_past_the_limit_gets_an_error(space):
    space.serve()
    for _ in range(MAX_CLIENTS):
        space.send(b"")
    assert f"has {MAX_CLIENTS} clients" in space.zagd("status", "--socket", SOCKET).err


@pytest.mark.slow
@both_ways
def test_a_follower_gets_each_exact_line_once(space, through):
    space.add(note("one"), note("zwölf \u2028", shape=[{"reply": "done"}]))
    follower = space.follow(through, "--since", 3, "--format", "json")
    assert line_from(follower.stdout) == space.lines()[2]
    with space.log.open("ab") as file:
        file.write(b'{"link":"torn')
    space.run("true")
    assert [line_from(follower.stdout) for _ in range(3)] == space.lines()[3:]
    follower.send_signal(signal.SIGTERM)
    assert follower.stdout.read() == b""


def test_a_follower_starts_at_the_end_or_at_a_number_yet_to_come(space):
    space.add(note("old"))
    space.serve()
    new, later = space.send({"ask": "follow"}), space.send({"ask": "follow", "since": 5})
    assert [json.loads(client.readline()) for client in (new, later)] == [{"reply": "waiting", "next": 3}] * 2
    space.add(note("a"), note("b"), note("c"))
    firsts = [next(line for line in client if line.startswith(b'{"link"')) for client in (new, later)]
    assert firsts == [space.lines()[2], space.lines()[4]]


@pytest.mark.slow
@both_ways
def test_a_follower_is_told_where_a_recovery_cut_the_log(space, through):
    space.add(note("kept"), note("spoilt"), note("lost"))
    follower = space.follow(through, "--format", "json")
    assert line_from(follower.stderr) == b"Waiting for new events.\n"
    space.spoil(b"spoilt")
    assert space.repo.sh("zag", "recover", "--apply").status == 0
    assert json.loads(line_from(follower.stdout)) == {"reply": "cut", "next": 3}
    assert b"Events start again from 3." in line_from(follower.stderr)
    assert line_from(follower.stdout) == space.lines()[2]
    space.log.unlink()
    assert json.loads(line_from(follower.stdout)) == {"reply": "cut", "next": 1}


def test_a_cut_shows_even_if_the_log_has_grown_back_meanwhile(space):
    space.add(note("kept"), note("spoilt"), note("lost"))
    follower = space.follow("file", "--format", "json")
    line_from(follower.stderr)
    follower.send_signal(signal.SIGSTOP)
    space.spoil(b"spoilt")
    space.repo.sh("zag", "recover", "--apply")
    space.add(*[note("new")] * 5)
    follower.send_signal(signal.SIGCONT)
    assert json.loads(line_from(follower.stdout)) == {"reply": "cut", "next": 3}
    assert [line_from(follower.stdout) for _ in range(6)] == space.lines()[2:]


def test_a_follower_waits_at_damage_for_the_recovery(space):
    space.add(note("spoilt"))
    space.spoil(b"spoilt")
    follower = space.follow("file", "--since", 1)
    assert b"log.started" in line_from(follower.stdout)
    assert b"The chain breaks at event 2." in line_from(follower.stderr)
    space.repo.sh("zag", "recover", "--apply")
    assert b"log.recovered" in line_from(follower.stdout)


@pytest.mark.slow
def test_a_client_that_never_reads_stalls_nobody_and_loses_nothing(space):
    space.add(*[started("x" * 100_000)] * 400)
    server = space.serve()
    stuck = [space.send({"ask": "follow", "since": 1}), space.send({"ask": "history", "limit": 400})]
    assert all(client.peek(1) for client in stuck)
    space.send(b'{"ask":')
    live = space.send({"ask": "follow"})
    assert json.loads(live.readline()) == {"reply": "waiting", "next": 402}
    assert space.run("true").err == ""
    assert json.loads(live.readline())["seq"] == 402
    if (facts := Path(f"/proc/{server.pid}/status")).exists():
        peak_kib = int(facts.read_text().split("VmHWM:")[1].split()[0])
        assert peak_kib < 60 * 1024  # each of the two is owed 40 MB
    assert space.ask(ask="status")[0]["holds"]["events"] == 403
    assert all(stuck[0].readline() == line for line in space.lines())


@pytest.mark.parametrize("form", ["text", "json"])
def test_control_codes_in_the_log_do_not_reach_the_terminal(space, form):
    nasty = "a\x1b[2J\x9b2J\u202e\nb"
    space.add(started(nasty), {"type": nasty, "actor": nasty, "at": nasty, nasty: nasty})
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stdout:
        space.start("follow", "--since", 2, "--format", form, stdout=stdout)
        rows = [line_from(shown).decode().removesuffix("\r\n") for _ in range(2)]
    assert all(row.isprintable() and "2J\ufffd2J\ufffd" in row for row in rows), rows


def test_follow_ends_when_its_reader_has_gone(space):
    follower = space.follow("file")
    line_from(follower.stderr)
    follower.stdout.close()
    space.add()
    assert (follower.wait(PATIENCE), follower.stderr.read()) == (0, b"")
