"""What the commands of one run share, and what they must not."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.agents import ask, workspace
from tests.support.event_logs import SYSTEM, audit, results
from tests.support.repos import CHECKOUT
from tests.support.sandboxes import CONNECT, EVERY_LEVEL, deny, policy, put, until
from tests.support.scripted import call
from zag_audit.runtime.hosts.host import CommandGrants
from zag_audit.runtime.sandbox.levels import available_level

SERVER = """
import socket
with socket.create_server(("127.0.0.1", 0)) as server:
    print(server.getsockname()[1], flush=True)
    while True:
        with server.accept()[0] as client:
            client.send(b"hello")
"""
SECRETS = deny("fs.read", "**/*.key")


def warmed(box, *rules):
    """A host that has built its next sandbox ahead."""
    host = box.host()
    for _ in range(3):
        box.out("true", *rules, host=host)
    spare, deadline = host._sandboxes._spare, time.monotonic() + 60
    spare._is_ready.wait()
    # Until its shell starts, bubblewrap makes anew any mount point that a test removes.
    while not has_shell(spare._built._head.pid):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return host


def has_shell(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return Path(f"/proc/{pid}/cmdline").read_bytes() == b"/bin/sh\0-s\0" or any(map(has_shell, children))


@EVERY_LEVEL
def test_the_scratch_folder_lasts_for_one_run(box):
    host = box.host()
    place = box.out('echo blue > "$TMPDIR/note"; echo > "$HOME/note"; echo "$TMPDIR"', host=host).strip()
    assert box.out('cat "$TMPDIR/note"; ! [ -e "$HOME/note" ]', host=host) == "blue\n"
    assert box.succeeding(['cat "$TMPDIR/note"']) == []
    host.close()
    assert not Path(place, "note").exists()


def test_a_command_with_the_network_has_the_same_tmp(box):
    host = box.host()
    box.out("echo blue > /tmp/note", host=host)
    assert box.out("cat /tmp/note", CONNECT, host=host) == "blue\n"


def test_a_command_reaches_the_server_of_a_job_and_nobody_else_does(box):
    host = box.host()
    job, output = box.start(["python", "-Sc", SERVER], host=host)
    until(job, output, b"\n")
    client = ["bash", "-c", f"cat < /dev/tcp/127.0.0.1/{int(output)}"]
    assert box.run(client, host=host) == (0, "hello")
    assert box.run(client)[0] == 1
    with socket.socket() as outside:
        outside.bind(("127.0.0.1", int(output)))  # the port is free here
    box.run("kill -KILL -1", host=host)
    assert box.run(client, host=host) == (0, "hello")
    job.stop()
    assert box.run(client, host=host)[0] == 1


def test_each_command_gets_the_sandbox_of_its_own_policy(box):
    with socket.create_server(("127.0.0.1", 0)) as server:
        both = ["echo > file", f"bash -c ': > /dev/tcp/127.0.0.1/{server.getsockname()[1]}'"]
        host = warmed(box, CONNECT)
        assert box.succeeding(both, host=host) == both[:1]
        assert box.succeeding(both, host=host) == both[:1]
        assert box.succeeding(both, deny("fs.write"), host=host) == []
        assert box.succeeding(both, CONNECT, host=host) == both


@pytest.mark.parametrize(
    "edit",
    [
        "echo private > a/b.key",
        "echo private > new; mv new a/a.key",
        "rm a/a.key; echo private > a/a.key",
        "ln a/a.key other; rm a/a.key; mv other a/a.key",
        "mv a b; mkdir a; echo private > a/a.key; rm -r b",
    ],
)
def test_a_denied_file_that_arrives_between_commands_is_hidden(box, edit):
    put(box.root / "a/a.key")
    host = warmed(box, SECRETS)
    box.outside(edit)
    assert "private" not in box.run("cat a/*.key", SECRETS, host=host)[1]


def test_a_denied_file_that_you_delete_does_not_come_back(box):
    key = put(box.root / "a.key")
    host = warmed(box, SECRETS)
    process, output = box.start("echo ready; until [ -e go ]; do sleep 0.01; done", SECRETS, host=host)
    until(process, output, b"ready")
    key.unlink()
    put(box.root / "go")
    assert process.wait(60) == 0
    time.sleep(0.05)
    assert not key.exists()


def test_a_folder_that_leads_to_a_mount_in_tmp_cannot_be_replaced(box):
    if not box.root.is_relative_to("/tmp"):
        pytest.skip("the workspace is not in /tmp")
    host, top = box.host(), Path(*box.root.parts[:3])
    box.out(f"ln -s elsewhere {box.top}/link", host=host)
    assert box.succeeding([f"mv {top} /tmp/moved", f"[ -L {box.top}/link ]"], host=host) == []


def test_any_argument_reaches_the_command_unchanged(box):
    words = ["'", '"$(x)`y`', "a\nb}\n", "", "\\", os.fsdecode(bytes(range(1, 256)))]
    code = "import sys; print(ascii(sys.argv[1:]))"
    assert box.out(["python", "-Sc", code, *words], host=warmed(box)) == f"{words!a}\n"


@EVERY_LEVEL
@pytest.mark.slow
def test_a_killed_host_leaves_no_process_and_no_folder(box):
    put(box.root / "a.key")
    box.outside("git init -q; git add .")
    (temporary := box.top / "temporary").mkdir()
    code = f"""
import os, time
from pathlib import Path
from tests.support.sandboxes import deny, policy
from zag_audit.runtime.hosts.host import CommandGrants
from zag_audit.runtime.local_host import LocalHost
host = LocalHost(Path({str(box.root)!r}), {box.env!r}, accepted="none")
for _ in range(3):
    sandbox = host.sandbox(CommandGrants(policy(deny("fs.read", "*.key")), "coder", ()))
    sandbox.start(["sh", "-c", 'echo > "$TMPDIR/note"'], ".", print, list).wait(60)
print(Path(f"/proc/self/task/{{os.getpid()}}/children").read_text(), flush=True)
time.sleep(300)
"""
    env = {**os.environ, "TMPDIR": str(temporary), "PYTHONPATH": str(CHECKOUT)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=env) as parent:
        children = parent.stdout.readline().decode().split()
        assert children
        assert list(temporary.iterdir())
        parent.send_signal(signal.SIGKILL)

    def is_alive(pid):
        try:
            return Path("/proc", pid, "cmdline").read_bytes() != b""
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while list(temporary.iterdir()) or any(map(is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_closed_host_holds_no_descriptor(box):
    before = len(list(Path("/proc/self/fd").iterdir()))
    warmed(box).close()
    assert len(list(Path("/proc/self/fd").iterdir())) == before


def test_a_system_that_refuses_nsenter_still_has_bubblewrap(box):
    put(box.bin / "nsenter", "#!/bin/sh\nexit 1\n", 0o755)
    host = box.host()
    assert host.sandbox(CommandGrants(policy(), "coder", ())).level == "bubblewrap"
    box.out("echo > /tmp/note", host=host)
    assert box.succeeding(["cat /tmp/note"], host=host) == []


def test_only_a_path_that_stays_in_the_runs_tmp_is_private(box):
    host = box.host()
    box.out(f"mkdir /tmp/d; ln -s {box.root} /tmp/d/link", host=host)
    sandbox = host.sandbox(CommandGrants(policy(), "coder", ()))
    private = ["/tmp/new", "/tmp/d", "/tmp/d/new/file"]
    others = ["/tmp", "/tmp/d/link", "/tmp/d/link/file", str(box.home / "file"), "/var/tmp/file"]
    assert list(filter(sandbox.is_private, private + others)) == private


@pytest.mark.slow
def test_an_agent_needs_no_rule_for_its_own_tmp_and_the_auditor_agrees(repo):
    if available_level(os.environ)[0] != "bubblewrap":
        pytest.skip("no working bubblewrap")
    workspace(repo.write(".workspace/system.yaml", SYSTEM))
    lines = ["echo blue > /tmp/zag-note", "tr a-z A-Z < /tmp/zag-note", "echo > /var/tmp/zag-note"]
    _, read, outside = ask(repo, [call("bash", command=line) for line in lines]).results
    assert read.strip() == "BLUE"
    assert "refuses" in outside
    assert not Path("/tmp/zag-note").exists()
    assert results(audit(repo))["undecided-action"] == results(audit(repo))["decision-mismatch"] == "passed"
