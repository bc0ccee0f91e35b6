"""The entry point of `zag`.

`zag run -- COMMAND` has no flags to parse, so it does not load click, which would add a seventh to its time.
Nor does `zag hook AGENT`, which another agent runs twice for each tool call.
"""

import gc
import os
import sys

from zag_audit.core.errors import ZagError
from zag_audit.core.folders import current_folder, find_root
from zag_audit.core.short_process import load_msgspec_alone


def main() -> None:
    """Run `zag` with the arguments of this process."""
    # Fewer collections while modules load. It gains only 4%, but `zag ask` is that close to its target.
    gc.set_threshold(50_000)
    # The log must never get the number of a closed stream, or output would go straight into it.
    while (spare := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(spare)
    if sys.argv[1:2] in (["run"], ["ask"]):
        load_msgspec_alone()
    if sys.argv[1:3] == ["run", "--"] and sys.argv[3:]:
        from zag_audit.runtime.recorded_run import run_recorded

        gc.freeze()  # skips the last collection at exit, which would add a seventh too
        run_recorded(find_root(current_folder()), sys.argv[3:], _warn)
    match sys.argv[1:]:
        case ["hook", "claude-code" | "codex" | "gemini-cli" | "cursor" as agent, *more]:
            _run_hook(agent, more)
    from zag_audit.cli.zag.main import zag

    zag.start()


def _run_hook(agent: str, options: list[str]) -> None:
    """Run the hook and exit, unless there are options that only click can explain."""
    from zag_audit.runtime.integrations.hook.process import run_hook

    match options:
        case []:
            run_hook(agent)
        case ["--deadline", seconds] if seconds.isdecimal() and 1 <= int(seconds) <= 3600:
            run_hook(agent, int(seconds))


def _warn(problem: ZagError) -> None:
    from zag_audit.cli.common.workspace import warn

    warn(problem)
