"""Benchmarks `evidence` and `record`: against sha256sum and release 0.1.0, and as the ledger grows."""

import random
import shutil
import subprocess
import time
from collections.abc import Container, Iterator
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from bench.corpora import first_release
from bench.measure import ZAG_AUDIT, Command, Figure, compare, ratio
from zag_audit.ledger.codec import encode, id_of
from zag_audit.ledger.details import split_details
from zag_audit.ledger.entries import (
    FORMAT,
    UNBOUND,
    VERSION,
    CheckEntry,
    Header,
    Inputs,
    Line,
    ReportFile,
    RunEntry,
    StoredList,
    digest_of,
)
from zag_audit.ledger.importers.contents import Contents
from zag_audit.ledger.store import SUFFIX

_STANDARD = """
id: acme-1
title: Acme
requirements:
  - {id: tests, statement: The tests pass., runs: [tests]}
  - {id: one, statement: One of them passes., tests: ["*::test_1"]}
"""


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the times on 100,000 files, and the time and memory for a ledger of 10,000 recordings."""
    root = make_repository(scratch / "large", 100_000)
    yield from _again(root)
    yield _first_run(root)
    yield _digests(root)
    ledgers = (write_ledger(make_repository(scratch / str(size), 200), size) for size in (10_000, 1_000))
    large, small = compare(*([ZAG_AUDIT, "evidence", "--root", str(root)] for root in ledgers), runs=3)
    yield ratio("Evidence on 10,000 recordings, over a tenth", large, small, at_most=12)
    yield Figure("Evidence on 10,000 recordings, MiB", large.mebibytes, at_most=500)


def _again(root: Path) -> Iterator[Figure]:
    """Compare commands on unchanged files with release 0.1.0. Each release has a ledger of its own."""
    ledgers = {str(first_release()): root.with_suffix(".first"), ZAG_AUDIT: root.with_suffix(".ours")}
    for name, words in (
        ("Record a finished step", ["record", "tests", "--exit-status", "0"]),
        ("Record a command", ["record", "tests", "--", "true"]),
        ("Evidence", ["evidence"]),
    ):
        commands = ([program, words[0], f"--ledger={at}", *words[1:]] for program, at in ledgers.items())
        first, ours = compare(*commands, runs=3, cwd=root)
        yield ratio(f"{name} again on 100,000 files, 0.1.0 over ours", first, ours, at_least=3)


def _first_run(root: Path) -> Figure:
    """Compare a run that fills an empty cache, as each run in CI does, with one that has no cache."""
    cache, command = root.with_suffix(".cache"), [ZAG_AUDIT, "evidence", f"--ledger={root}.ours"]
    filling, without = compare(
        command,
        [*command, "--no-cache"],
        runs=3,
        cwd=root,
        prepare=lambda _: shutil.rmtree(cache, ignore_errors=True),
        env={"ZAG_AUDIT_CACHE_DIR": str(cache)},
    )
    return ratio("First evidence on 100,000 files, over no cache", filling, without, at_most=1.15)


def _digests(root: Path) -> Figure:
    for number, globs in enumerate(([], ["src/**"], ["src/**/*.py"], ["src/1*/**"], ["src/7/**"])):
        inputs = [word for glob in globs for word in ("--inputs", glob)]
        command = [ZAG_AUDIT, "record", "tests", "--variant", str(number), *inputs, "--exit-status", "0"]
        subprocess.run(command, cwd=root, check=True, capture_output=True)
    names = root.with_suffix(".names")
    names.write_bytes(subprocess.check_output(["git", "ls-files", "-z"], cwd=root))
    sha256sum: Command = ["sh", "-c", 'xargs -0 sha256sum < "$0"', names]
    ours, theirs = compare([ZAG_AUDIT, "evidence", "--no-cache"], sha256sum, runs=3, cwd=root)
    return ratio("Evidence on 100,000 files with no cache, over sha256sum", ours, theirs, at_most=3)


def make_repository(root: Path, count: int, largest: int = 16_000) -> Path:
    """Create a git repository with one standard and `count` source files of up to about `largest` bytes."""
    text, sizes = Path(random.__file__).read_bytes(), random.Random(1)
    files = (
        (f"src/{n % 250}/m{n}.py", b"# %d\n" % n + text[: sizes.randrange(largest)]) for n in range(count)
    )
    own = {"zag-audit.yaml": b"standards: [acme-1]", "standards/registry/acme-1.yaml": _STANDARD.encode()}
    for name, data in chain(files, own.items()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    _git(root, "init", "-q")
    commit(root)
    return root


def write_ledger(root: Path, size: int, files: int = 1, failing: Container[int] = ()) -> Path:
    """Write and commit a ledger of `size` recordings in one chain, and return the root.

    Each run but the last has 200 tests, and a number of input `files` of which one has changed. The runs
    whose numbers are in `failing` fail a test. The last is a real run on the current files.
    """
    folder = root / ".workspace" / "evidence"
    folder.mkdir(parents=True, exist_ok=True)
    listing = {f"src/{n % 250}/m{n}.py": "0" * 64 for n in range(files)}
    paths, runs, stored = list(listing), (_run("passed"), _run("failed")), set[str]()
    parents: tuple[str, ...] = ()
    base = None
    for number in range(size - 1):
        listing |= (changed := {paths[number % files]: sha256(b"%d" % number).hexdigest()})
        inputs = Inputs(digest=digest_of(listing), count=files)
        at = time.strftime("%Y-%m-%dT%H:%M:%S.000000Z", time.gmtime(1_700_000_000 + number * 3600))
        run, tests = runs[number in failing]
        lines: list[Line] = [replace(run, variant=str(number % 4), inputs=inputs)]
        lines.append(StoredList(digest=inputs.digest, base=base, rows=dict(changed if base else listing)))
        lines += [] if tests.digest in stored else [tests]
        stored.add(tests.digest)
        base = inputs.digest if files > 1 else None
        data = encode(Header(format=FORMAT, version=VERSION, parents=parents, at=at, tool="bench"), lines)
        parents = (id_of(data),)
        (folder / (parents[0] + SUFFIX)).write_bytes(data)
    subprocess.run([ZAG_AUDIT, "record", "tests", "--", "true"], cwd=root, check=True, capture_output=True)
    commit(root)
    return root


def _run(result: Literal["passed", "failed"]) -> tuple[CheckEntry | RunEntry, StoredList]:
    """Return a run of 200 tests, the first of which has this result, and the stored list of those tests."""
    contents = Contents("junit", tests={f"a::test_{n}": "passed" if n else result for n in range(200)})
    reports, status = (ReportFile(path="r.xml", contents=contents),), int(result == "failed")
    entry, tests = split_details(
        RunEntry(
            name="tests",
            result=result,
            inputs=UNBOUND,
            witness="observed",
            reports=reports,
            exit_status=status,
        )
    )
    return entry, StoredList(digest=digest_of(tests or {}), rows=dict(tests or {}))


def commit(root: Path) -> None:
    """Commit every file in the repository."""
    _git(root, "add", "-A")
    _git(
        root,
        "-c",
        "user.name=Bench",
        "-c",
        "user.email=bench@example.com",
        "-c",
        "gc.auto=0",
        "commit",
        "-qm",
        "save",
    )


def _git(root: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=root, check=True)
