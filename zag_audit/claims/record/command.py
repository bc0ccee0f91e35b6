"""Runs the command that `zag-audit record` is given, and passes signals on to it."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from zag_audit.ledger.outcome import (
    Reason,
)

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class CommandResult(NamedTuple):
    """The exit status of a command, and a reason if it could not start or was interrupted."""

    exit_status: int | None
    problem: Reason | None = None


def run_command(command: Sequence[str], hidden: Collection[str]) -> CommandResult:
    """Run a command on the user's own streams, pass signals on to it, and return how it ended.

    The command does not get the `hidden` environment variables.
    """
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    received: list[int] = []
    process = None

    def pass_on(number: int, _: object) -> None:
        received.append(number)
        if process and not (number == signal.SIGINT and os.isatty(0)):  # a terminal signals both processes
            process.send_signal(number)

    with _handling_signals(pass_on):
        try:
            process = subprocess.Popen(command, executable=shutil.which(command[0]), env=env, close_fds=False)
        except OSError as error:
            hint = ' Give its words apart, or put "sh -c" before it.' if " " in command[0] else ""
            return CommandResult(
                None, Reason("errored", f'Cannot start "{command[0]}": {error.strerror}.{hint}')
            )
        if received:  # while it was starting
            process.send_signal(received[0])
        status = process.wait()
    exit_status = 128 - status if status < 0 else status  # as a shell reports a signal
    if not received:
        return CommandResult(exit_status)
    # A runner may stop early on a signal, and still exit with 0 and a clean report.
    return CommandResult(
        exit_status, Reason("errored", f"{signal.Signals(received[0]).name} cut the run short.")
    )


@contextmanager
def _handling_signals(handler: Callable[[int, object], None]) -> Iterator[None]:
    heeded = (number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN)  # as under nohup
    earlier = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)
