"""Benchmarks one call of `zag hook`, which another agent waits for before and after each tool call."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.measure import BARE_PYTHON, Figure, compare, processor_ratio
from bench.workspace import ZAG, write_log
from bench.writes import repository

CALLS = {
    "a read": ("PreToolUse", "Read", {"file_path": "src/a.py"}),
    "a command": ("PreToolUse", "Bash", {"command": "git status && cat src/a.py | head -3"}),
    "a script": ("PreToolUse", "Bash", {"command": 'cd src && grep -n "def main" *.py 2>/dev/null'}),
    "a search": ("PreToolUse", "Grep", {"pattern": "main"}),
    "an outcome": ("PostToolUse", "Read", {"file_path": "src/a.py"}),
}
WIDE_CALLS = {
    "a search": ("PreToolUse", "Grep", {"pattern": "main"}),
    "a glob": ("PreToolUse", "Bash", {"command": "cat src/*/*/*.py"}),
}
HOOK = [ZAG, "hook", "claude-code", "--deadline", "60"]


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the processor time of each kind of call under the first policy, over a bare interpreter's."""
    variables = {"XDG_CONFIG_HOME": str(scratch / "config"), "CLAUDE_PROJECT_DIR": ""}
    for name, size in (("a new log", 0), ("a million events", 1_000_000)):
        root = scratch / str(size)
        (root / "src").mkdir(parents=True)
        (root / "src/a.py").write_text("def main(): ...\n")
        for command in (["git", "init", "-q"], [ZAG, "policy", "--init"]):
            subprocess.run(command, cwd=root, env=os.environ | variables, check=True, capture_output=True)
        if size:
            write_log(root, size)
        for what, call in CALLS.items():
            ours, bare = compare(HOOK, BARE_PYTHON, runs=11, cwd=root, stdin=_text(*call), env=variables)
            times = f"{ours.processor_seconds:.3f} s / {bare.processor_seconds:.3f} s of processor time"
            value = ours.processor_seconds / bare.processor_seconds
            yield Figure(f"Hook for {what} on {name}, over Python", value, at_most=8, detail=times)
    root = repository(scratch / "wide", 20_000, variables)
    for what, call in WIDE_CALLS.items():
        grep = ["grep", "-r", "main", "src"]
        ours, rival = compare(HOOK, grep, runs=3, cwd=root, stdin=_text(*call), env=variables)
        yield processor_ratio(f"Hook for {what} of 20,000 files, over grep -r", ours, rival, at_most=4)


def _text(event: str, tool: str, arguments: dict[str, str]) -> str:
    return json.dumps(
        {"hook_event_name": event, "tool_name": tool, "tool_input": arguments, "tool_use_id": "t"}
    )
