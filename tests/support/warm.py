"""Starts the three commands from a fork of a process that has imported them. Loading is most of a short run.

Each run is still a process of its own, with its own arguments, folder, variables and pipes. It goes through
the entry point that the installed script calls. Only `pytest --warm` uses this.
"""

import atexit
import gc
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from tests.support.preloading import preload

PROGRAMS = {each.name: each for each in distribution("zag-audit").entry_points}


def can_run(command, env):
    """Return whether a fork can run the command.

    Python reads its own variables and the locale as it starts, so a test of those needs a real start.
    """
    usual = env.get("LANG") == "C.UTF-8" and not any(name.startswith(("PYTHON", "LC_")) for name in env)
    return usual and command[0] in PROGRAMS


def run(command, cwd, env, stdin, timeout):
    """Run one of the three commands in a fork, and return it as a `CompletedProcess`."""
    (their_in, our_in), (our_out, their_out), (our_err, their_err) = os.pipe(), os.pipe(), os.pipe()
    line, their_line = socket.socketpair()
    theirs = [their_in, their_out, their_err, their_line.detach()]
    socket.send_fds(_server(), [b"."], theirs)
    for each in theirs:
        os.close(each)
    with line, line.makefile("rb") as answers, ThreadPoolExecutor(3) as pool:
        line.sendall(
            marshal.dumps(([*map(os.fspath, command)], str(cwd), {k: str(v) for k, v in env.items()}))
        )
        line.shutdown(socket.SHUT_WR)
        pid = int(answers.readline())
        pool.submit(_feed, our_in, stdin)
        out, err = pool.submit(_drain, our_out), pool.submit(_drain, our_err)
        line.settimeout(timeout)
        try:
            status = int(answers.readline())
        except BaseException:
            os.kill(pid, signal.SIGKILL)
            raise
        return subprocess.CompletedProcess(command, status, out.result(), err.result())


def _feed(pipe, data):
    with suppress(BrokenPipeError), os.fdopen(pipe, "wb") as file:
        file.write(data)


def _drain(pipe):
    with os.fdopen(pipe, "rb") as file:
        return file.read()


@cache
def _server():
    """Start the fork server, and return the socket to it. The server ends when this process does."""
    ours, theirs = socket.socketpair()
    with theirs:
        command, checkout = [sys.executable, "-m", __name__], Path(__file__).parents[2]
        env = {"LANG": "C.UTF-8", "PATH": os.environ["PATH"]}
        _server.process = subprocess.Popen(command, stdin=theirs, cwd=checkout, env=env)
    return ours


def _serve():
    """Load what the commands share. Then fork for each request, and report its process id and exit status."""
    del sys.path[0]  # the checkout, which a command would not find its modules in
    preload()
    lines = {}
    woken, wake = socket.socketpair()
    wake.setblocking(False)
    signal.set_wakeup_fd(wake.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    requests = socket.socket(fileno=os.dup(0))
    gc.collect()
    gc.freeze()
    while True:
        if woken in select.select([requests, woken], [], [])[0]:
            woken.recv(4096)
            for pid in list(lines):
                if (ended := os.waitpid(pid, os.WNOHANG))[0]:
                    _tell(lines[pid], os.waitstatus_to_exitcode(ended[1]))
                    os.close(lines.pop(pid))
            continue
        if not (descriptors := socket.recv_fds(requests, 1, 4)[1]):
            os._exit(0)
        *pipes, line = descriptors
        request = marshal.loads(_drain(os.dup(line)))
        if not (pid := os.fork()):
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for each in (requests, woken, wake):
                each.close()
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
            for each in (*descriptors, *lines.values()):
                os.close(each)
            _become(*request)
        for pipe in pipes:
            os.close(pipe)
        lines[pid] = line
        _tell(line, pid)


def _tell(line, number):
    with suppress(BrokenPipeError):  # the test has given up
        os.write(line, b"%d\n" % number)


def _become(command, cwd, env):
    """Take on the command's arguments, folder and variables, run its entry point, and exit."""
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    sys.argv = [str(Path(sys.executable).with_name(command[0])), *command[1:]]
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    try:
        sys.exit(PROGRAMS[command[0]].load()())
    except SystemExit as end:
        if isinstance(end.code, str):
            raise
        # Python's own way out would take apart every module of the package.
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code or 0)


if __name__ == "__main__":
    _serve()
