"""The entry point of `python -m bench`, which runs the benchmark suites."""

import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

SUITES = (
    "startup",
    "vocabulary",
    "lint",
    "vale",
    "lsp",
    "subjects",
    "accessibility",
    "scan",
    "evidence",
    "evaluations",
    "ledger",
    "pack",
    "interfaces",
    "workspace",
    "compression",
    "search",
    "agent",
    "writes",
    "replay",
    "transcripts",
    "suggestion",
    "hook",
    "fleet",
    "acp",
)


def main(names: list[str]) -> int:
    """Run the named suites, or all of them, and print each figure. Return 1 if any misses its target."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    for name in names or SUITES:
        with tempfile.TemporaryDirectory() as scratch:
            for figure in import_module(f"bench.{name}").run(Path(scratch)):
                print(figure, flush=True)
                missed += not figure.met
    return int(missed > 0)


sys.exit(main(sys.argv[1:]))
