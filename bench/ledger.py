"""Benchmarks a ledger in daily use, with one commit for each recording: its history, size and commands."""

import csv
import subprocess
from collections.abc import Iterator
from itertools import count, pairwise
from math import inf
from pathlib import Path

from bench.evidence import commit, make_repository, write_ledger
from bench.measure import ZAG_AUDIT, Command, Figure, compare, processor_ratio
from zag_audit.ledger.store import Ledger
from zag_audit.project.history import LOG, WHOLE

_LEDGER = ".workspace/evidence"
_EDITS = count()


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the growth of the check of git's history, a further recording's size, and the commands' times."""
    yield from _history(scratch)
    yield _further_recording(make_repository(scratch / "tests", 3_000, 200))
    yield from _commands(make_repository(scratch / "large", 100_000, 200))


def _history(scratch: Path) -> Iterator[Figure]:
    sizes = (2_000, 200)
    roots = [commit_each(write_ledger(make_repository(scratch / str(size), 200), size)) for size in sizes]
    # A fresh clone has no cache, so git reads the ledger's folder once for each commit. That is not linear.
    for name, program, rest, at_most in (
        ("Verify", [ZAG_AUDIT, "verify", "--root"], [], 12),
        ("Verify with no cache", [ZAG_AUDIT, "verify", "--root"], ["--no-cache"], inf),
        ("Git's part of that", ["git", "-C"], [*LOG, *WHOLE, "--diff-filter=D", "--", _LEDGER], inf),
    ):
        large, small = compare(*([*program, str(root), *rest] for root in roots), runs=3)
        yield processor_ratio(f"{name} on {sizes[0]:,} commits, over a tenth", large, small, at_most=at_most)


def commit_each(root: Path) -> Path:
    """Replace the last commit, which holds the whole ledger, with one commit for each recording."""
    branch = subprocess.check_output(["git", "symbolic-ref", "HEAD"], cwd=root).strip()
    stream = [b"reset %b\nfrom HEAD~1\n" % branch]
    for recording in Ledger(root / _LEDGER, _LEDGER).in_order():
        data = (root / (path := f"{_LEDGER}/{recording.id}.jsonl")).read_bytes()
        stream.append(b"commit %b\ncommitter Bench <bench@example.com> 1700000000 +0000\ndata 0\n" % branch)
        stream.append(b"M 644 inline %b\ndata %d\n%b\n" % (path.encode(), len(data), data))
    subprocess.run(["git", "fast-import", "--quiet", "--force"], cwd=root, input=b"".join(stream), check=True)
    return root


def _further_recording(root: Path) -> Figure:
    (root / ".gitignore").write_text("report.xml\n")
    sizes = []
    for turn in range(3):
        _edit(root)
        cases = (f'<testcase classname="m{n}" name="test_{n}" time="0.{turn}{n}"/>' for n in range(3_000))
        (root / "report.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
        _run(root, "record", "tests", "--report", "report.xml", "--exit-status", "0")
        sizes.append(sum(file.stat().st_size for file in (root / _LEDGER).iterdir()) / 1000)
    further = max(after - before for before, after in pairwise(sizes))
    name = "A further recording of 3,000 files and tests, KB"
    return Figure(name, further, at_most=20, detail=f"the first took {sizes[0]:.0f} KB")


def _commands(root: Path) -> Iterator[Figure]:
    (root / "zag-audit.yaml").write_text("standards: [acme-1, wcag-2.2]")
    sheet = root.with_suffix(".csv")

    def prepare(command: Command) -> None:
        _edit(root)
        if sheet in command:
            _fill_worksheet(root, sheet)

    record, attest, evidence = compare(
        [ZAG_AUDIT, "record", "tests", "--", "true"],
        [ZAG_AUDIT, "attest", "--from", sheet],
        [ZAG_AUDIT, "evidence"],
        runs=3,
        cwd=root,
        prepare=prepare,
    )
    yield processor_ratio("Attest 55 rows on 100,000 files, over one record", attest, record, at_most=1)
    yield processor_ratio("Evidence on 100,000 files, over one record", evidence, record, at_most=1)


def _fill_worksheet(root: Path, sheet: Path) -> None:
    """Export a worksheet, and pass each of its 55 rows with a new note, so that none is a repeat."""
    sheet.unlink(missing_ok=True)
    _run(root, "export", "worksheet", "--output", sheet)
    answer = {"result": "passed", "by": "Test team", "note": f"Tried build {next(_EDITS)} by keyboard."}
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | answer for row in csv.DictReader(file)]
    assert len(rows) == 55
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def _edit(root: Path) -> None:
    """Change one file, and commit it with the last recording."""
    (root / "src/0/m0.py").write_text(f"# edit {next(_EDITS)}\n")
    commit(root)


def _run(root: Path, *arguments: str | Path) -> None:
    subprocess.run([ZAG_AUDIT, *arguments], cwd=root, check=True, capture_output=True)
