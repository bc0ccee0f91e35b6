"""Verification of the event log's hash chain and of the objects that its events name.

Invariants:

- A line is valid only if it continues the chain and every line before it is valid. The first line must be the
  header of this format and version.
- Nothing after the first break counts: no event, no object name and no recovery.
- An incomplete last line is torn, not broken. Whole lines that a writer adds meanwhile are no damage.
- A missing object is excused only if a valid `log.recovered` event gave it up. A damaged one never is.
- Verification takes no lock and changes nothing.
"""

import os
import re
from binascii import unhexlify
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from zag_audit.core.layout import LOG
from zag_audit.workspace.eventlog import objects, reader
from zag_audit.workspace.eventlog.chain import INITIAL_LINK, count_valid_lines, link_of
from zag_audit.workspace.eventlog.events import FORMAT, VERSION, LogRecovered
from zag_audit.workspace.eventlog.objects import object_path, unsound_objects
from zag_audit.workspace.eventlog.reader import break_cause

# Finds the object names in log lines. A quote inside a string is escaped, so this can match only a key.
objects_in = re.compile(rb'_object":"([0-9a-f]{64})"').findall


class LogVerification(Struct):
    """The result of verifying the event log's hash chain."""

    events: int = 0
    """The number of valid events, counted from the start of the log."""
    valid_bytes: int = 0
    last_link: str = INITIAL_LINK.decode()
    size: int = 0
    broken: bool = False
    """Whether the event log's hash chain breaks, which is then on the line after the valid events."""
    named: set[bytes] = set()
    """The digests of the stored content that the log's valid events name, as raw bytes to save memory."""
    lost: set[str] = set()
    """The digests of the stored content that a repair of the event log has declared lost."""

    @property
    def torn(self) -> bool:
        """Whether the event log's hash chain holds, but the log ends with an incomplete line."""
        return not self.broken and self.valid_bytes < self.size

    def bad_objects(self, root: Path) -> dict[str, objects.ObjectState]:
        """Check the stored content that valid log events name. Return "missing" or "damaged" by digest.

        Intact content is left out, and so is missing content that a repair of the log has declared lost.
        """
        bad = unsound_objects(root, map(bytes.hex, self.named))
        return {name: state for name, state in bad if state != "missing" or name not in self.lost}


def verify_log(root: Path) -> LogVerification:
    """Verify the event log's hash chain, from the first line up to the first break."""
    found = LogVerification()
    with reader.open_log(root) as file:
        for chunk in reader.read_chunks(file):
            lines = reader.split_lines(chunk)
            # 1. Count the lines that continue the chain. The log's first line must be the header.
            count = (
                count_valid_lines(lines, found.last_link.encode())
                if found.events or is_header(lines[0])
                else 0
            )
            found.broken = count < len(lines)
            # 2. Add the valid lines, and the objects that they name, to the result.
            if count:
                _add_valid_lines(found, b"".join(lines[:count]) if found.broken else chunk)
                found.events, found.last_link = found.events + count, link_of(lines[count - 1]).decode()
            # 3. Stop at the first break.
            if found.broken:
                break
        # 4. Measure what follows the valid lines. Whole lines that a writer has added since do not count:
        #    only an end with no line feed is torn.
        file.seek(found.valid_bytes)
        is_whole = not found.broken and b"\n" in file.read(reader.CHUNK_BYTES)
        found.size = found.valid_bytes if is_whole else file.seek(0, os.SEEK_END)
    return found


def is_emptied(root: Path, found: LogVerification) -> bool:
    """Return whether someone emptied or removed the log: it has no bytes, but stored objects remain."""
    return (
        not found.size and any(objects.stored_objects(root)) and not verify_log(root).size
    )  # a writer may have begun


def is_header(line: bytes) -> bool:
    """Return whether a line is the `log.started` event of this format and version."""
    header = reader.parse_header(line)
    return header is not None and (header.format, header.version) == (FORMAT, VERSION)


def _add_valid_lines(found: LogVerification, chunk: bytes) -> None:
    """Add valid lines of the event log to the result of its verification.

    The result gains their size, and the digests of the stored content that they name or declare lost.
    """
    found.valid_bytes += len(chunk)
    found.named.update(map(unhexlify, set(objects_in(chunk))))
    for line in reader.lines_with(chunk, [b'"type":"log.recovered"']):
        if isinstance(event := reader.decode_event(line), LogRecovered):
            found.lost.update(event.lost)


def log_problems(root: Path, found: LogVerification) -> list[tuple[str, str, str]]:
    """Return the place, the kind and a message for each problem that verification of the log found.

    A break in the chain comes first.
    """
    problems: list[tuple[str, str, str]] = [
        (object_path(name), state, f"This stored output is {state}.")
        for name, state in found.bad_objects(root).items()
    ]
    line = f"{LOG}:{found.events + 1}"
    if found.broken:
        more = break_cause(root, found.valid_bytes) or "Nothing from this line on can be trusted."
        problems.insert(0, (line, "broken", f"The chain breaks here. {more}"))
    elif found.torn:
        problems.insert(0, (line, "torn", "The last line has no end. The next writer will set it aside."))
    elif is_emptied(root, found):
        problems.append(
            (LOG, "missing", "There is stored output, so someone has emptied or removed the log.")
        )
    return problems


def audit_objects(
    root: Path, found: LogVerification, names: Iterable[str]
) -> tuple[list[str], dict[str, str]]:
    """Check the content stored beside the event log, such as command output.

    Return the digests that no event names, and "missing" or "damaged" for each digest with bad content.
    """
    unnamed = sorted(name for name in names if bytes.fromhex(name) not in found.named)
    bad: dict[str, str] = {**found.bad_objects(root)} | {
        name: state for name, state in unsound_objects(root, unnamed) if state == "damaged"
    }
    return unnamed, bad
