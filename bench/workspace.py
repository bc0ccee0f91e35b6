"""Benchmarks the event log: verifying and searching a million events, and the cost of `zag run`."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from bench.measure import BARE_PYTHON, ZAG_AUDIT, Figure, compare, processor_ratio, ratio
from zag_audit.core.layout import LOG, OBJECTS
from zag_audit.workspace.eventlog.events import CommandFinished, CommandStarted, LogEvent, now
from zag_audit.workspace.eventlog.objects import make_private_folder, object_path
from zag_audit.workspace.eventlog.writer import LogWriter

ZAG, ZAGD = (str(Path(ZAG_AUDIT).with_name(name)) for name in ("zag", "zagd"))


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the time and memory of `zagd verify`, `zag history` and `zag run`."""
    empty, full, distinct = scratch / "empty", scratch / "full", scratch / "distinct"
    for root in (empty, full, distinct):
        root.mkdir()
    write_log(full, 1_000_000)
    verify, rival, search = compare(
        [ZAGD, "verify"], ["sha256sum", LOG], [ZAG, "history", "needle"], runs=3, cwd=full
    )
    yield ratio("Verify of a million events, over sha256sum", verify, rival, at_most=2)
    yield Figure("Verify of a million events, MiB", verify.mebibytes, at_most=100)
    yield ratio("History of a rare word in them, over verify", search, verify, at_most=1)
    write_log(distinct, 200_000, output_count=100_000)
    digests = ["find", LOG, OBJECTS, "-type", "f", "-exec", "sha256sum", "{}", "+"]
    verify, rival = compare([ZAGD, "verify"], digests, runs=3, cwd=distinct)
    yield processor_ratio("Verify of 100,000 distinct outputs, over sha256sum", verify, rival, at_most=2)
    for name, root in (("an empty log", empty), ("a million events", full)):
        ours, bare = compare([ZAG, "run", "--", "true"], BARE_PYTHON, runs=21, cwd=root)
        yield ratio(f"zag run on {name}, over a bare interpreter", ours, bare, at_most=6)
    (flood,) = compare(
        [ZAG, "run", "--", "sh", "-c", "yes a line of output | head -c 1000000000"], runs=1, cwd=empty
    )
    yield Figure("1 GB through zag run, MiB", flood.mebibytes, at_most=100, detail=f"{flood.seconds:.1f} s")


def write_log(root: Path, size: int, output_count: int = 1000) -> None:
    """Write an event log of about `size` events, for commands that share `output_count` outputs.

    Only the first command holds the word "needle", which the search looks for.
    """
    outputs = [_store(root, b"line %d\n" % number * 40) for number in range(output_count)]
    log, started = LogWriter(root), now()
    for first in range(2, size, 2000):
        batch: list[LogEvent] = []
        for seq in range(first, first + 2000, 2):
            command = "make needle" if seq == 2 else f"pytest tests/test_{seq % 997}.py -q"
            start = CommandStarted(
                actor="person:ada", session=f"{seq // 50:016x}", command=command, folder=".", branch="main"
            )
            same = {
                field: getattr(start, field) for field in ("actor", "session", "command", "folder", "branch")
            }
            end = CommandFinished(
                cause=seq,
                started=started,
                exit_status=seq % 3,
                output_object=outputs[seq // 2 % output_count],
                **same,
            )
            batch += (start, end)
        log.append(*batch)


def _store(root: Path, output: bytes) -> str:
    """Store an output as `store_object` does, but without waiting for the disk."""
    path = object_path(name := sha256(output).hexdigest())
    make_private_folder(root, path.rpartition("/")[0])
    (root / path).write_bytes(output)
    return name
