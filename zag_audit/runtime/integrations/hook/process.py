"""The hook as a process, which turns every failure into exit status 2 with a reason.

Each hooked agent blocks a call on that status, and most let it go ahead on any other. So this module
imports nothing of ours until it can catch the failure.
"""

import faulthandler
import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from zag_audit.core.short_process import load_msgspec_alone

DEADLINE_SECONDS = 20
"""The default time in which the hook answers. It must end before the agent's own timeout does."""


def run_hook(name: str, seconds: int = DEADLINE_SECONDS) -> NoReturn:
    """Answer the event on standard input from the agent with this name, and exit."""
    late = f"It had no answer in {seconds} s. The log may be locked, or a search too wide."
    signal.signal(signal.SIGALRM, lambda *_: _block(late))
    for stop in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(stop, lambda *_: _block("It was told to stop."))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.alarm(seconds)
    gc.disable()  # the process is short, and collections would add to the time of its imports
    try:
        # Python runs no handler while a library's own code hangs. This thread ends the process even then.
        faulthandler.dump_traceback_later(seconds + 5, exit=True, file=2)
        message = sys.stdin.buffer.read()
        load_msgspec_alone()
        from zag_audit.runtime.integrations.hook.handler import handle
        from zag_audit.workspace.policy.hooked_agents import HOOKED_AGENTS

        if text := handle(HOOKED_AGENTS[name], message, os.environ):
            sys.stdout.write(f"{text}\n")
            sys.stdout.flush()
    except BaseException as error:
        _block(getattr(error, "in_full", None) or f"{type(error).__name__}: {error}")
    os._exit(0)  # all is written, and to free each module would add a tenth


def _block(reason: str) -> NoReturn:
    with suppress(OSError):
        os.write(2, f"zag cannot decide or record this call. {reason}\n".encode(errors="replace"))
    os._exit(2)
