"""Measures the time and peak memory of whole processes, and holds figures to their targets."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from bench.corpora import CACHE

ZAG_AUDIT = str(Path(sys.executable).with_name("zag-audit"))
BARE_PYTHON = [sys.executable, "-c", "pass"]
# An installed package has its byte code, so the warm-up must be free to write ours.
_ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "ZAG_AUDIT_CACHE_DIR": str(CACHE / "results")}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    """The wall-clock time and the peak memory of one command."""

    seconds: float
    mebibytes: float
    """The peak resident memory of the largest single process."""
    processor_seconds: float = 0
    """The processor time of the process and its children, which other work on the machine changes little."""


@dataclass(frozen=True)
class Figure:
    """One measured value with its target, which prints as a row of the benchmark table."""

    name: str
    value: float
    at_most: float = float("inf")
    at_least: float = 0
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    @property
    def target(self) -> str:
        if self.at_least:
            return f"at least {self.at_least:g}"
        return f"at most {self.at_most:g}" if self.at_most < float("inf") else "no target"

    def __str__(self) -> str:
        mark = "ok  " if self.met else "MISS"
        return f"{mark} {self.name:58} {self.value:7.1f}  {self.target:14} {self.detail}"


def ratio(name: str, first: Cost, second: Cost, **target: float) -> Figure:
    """Return the first time divided by the second, as a figure with the target `at_most` or `at_least`."""
    detail = " / ".join(
        f"{cost.seconds:.3f} s"
        + (f" ({cost.processor_seconds:.2f} s of CPU)" if cost.processor_seconds else "")
        for cost in (first, second)
    )
    return Figure(name, first.seconds / second.seconds, detail=detail, **target)


def processor_ratio(name: str, first: Cost, second: Cost, **target: float) -> Figure:
    """Return the first processor time divided by the second, as `ratio` does for the clock's time."""
    times = (
        f"{cost.processor_seconds:.2f} s ({cost.seconds:.2f} s by the clock)" for cost in (first, second)
    )
    return Figure(
        name, first.processor_seconds / second.processor_seconds, detail=" / ".join(times), **target
    )


def compare(
    *commands: Command,
    runs: int = 5,
    cwd: Path | None = None,
    prepare: Callable[[Command], None] = lambda _: None,
    stdin: str = "",
    env: Mapping[str, str] = {},
) -> list[Cost]:
    """Run each command `runs` times after one warm-up, and return the median cost of each.

    The commands take turns, so that a busy moment slows them alike. `prepare` is called before each run, and
    is not timed.
    """
    # A child's peak memory starts at its parent's, so a small fresh process starts the commands.
    with get_context("spawn").Pool(1) as starter:

        def measure(command: Command) -> Cost:
            prepare(command)
            return starter.apply(_run, (command, cwd, stdin, dict(env)))

        rounds = [list(map(measure, commands)) for _ in range(runs + 1)][1:]
    return [Cost(*map(median, zip(*map(astuple, costs), strict=True))) for costs in zip(*rounds, strict=True)]


def _run(command: Command, cwd: Path | None, stdin: str, env: dict[str, str]) -> Cost:
    reading, writing = os.pipe()
    os.write(writing, stdin.encode())  # short enough for the pipe to hold
    os.close(writing)
    start = time.perf_counter()
    nothing = subprocess.DEVNULL
    with TemporaryFile() as messages:
        given = reading if stdin else nothing
        process = subprocess.Popen(
            command, cwd=cwd, env=_ENVIRONMENT | env, stdin=given, stdout=nothing, stderr=messages
        )
        os.close(reading)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            messages.seek(0)
            sys.stderr.buffer.write(messages.read())
            sys.stderr.flush()
            raise subprocess.CalledProcessError(process.returncode, command)
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, mebibytes, usage.ru_utime + usage.ru_stime)
