"""Iteration over an event log that is not trusted, which notes the log's damage on the way."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, get_args

from zag_audit.core.layout import LOG, EventLogError
from zag_audit.core.location import Location
from zag_audit.workspace.eventlog import reader
from zag_audit.workspace.eventlog.chain import link_of
from zag_audit.workspace.eventlog.codec import KnownEvent, decode
from zag_audit.workspace.eventlog.events import LogEvent, LogRecovered, UnknownEvent
from zag_audit.workspace.eventlog.verification import is_emptied, objects_in, verify_log

MAX_FLAWS = 200
"""The most faults of one kind that are listed. More would tell a person nothing new."""

_KNOWN_TYPES = {kind.__struct_config__.tag for kind in get_args(KnownEvent)}


class LogFlaw(NamedTuple):
    """A fault on one line of the event log."""

    line: int
    message: str

    @property
    def location(self) -> Location:
        return Location.point(LOG, self.line)


class LogFlaws(list[LogFlaw]):
    """A list of the log's faults of one kind, with a limit on its length."""

    def add(self, line: int, message: str) -> None:
        """Add a fault of the event log. Past `MAX_FLAWS`, add one note that there are more, then nothing."""
        if len(self) < MAX_FLAWS:
            self.append(LogFlaw(line, message))
        elif len(self) == MAX_FLAWS:
            self.append(LogFlaw(line, "There are more faults of this kind, from here on."))


class LogWalker:
    """An iterable of the log's events with their line numbers, up to the first break in the hash chain.

    Invariants:

    - An event is yielded only if the hash chain covers its line.
    - Every covered line is yielded or noted in `damage`.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        try:
            self.verification = verify_log(root)
        except OSError as error:
            hint = "Only the user who wrote it can read it."
            raise EventLogError(f"Cannot read the log: {error.strerror}.", hint, Location(LOG)) from error
        self.damage = LogFlaws()
        """The faults of the log. The list is complete once the iteration has ended."""
        self.recoveries = LogFlaws()
        """The places where a recovery gave up events, which are complete then too."""
        self.has_unknown_events = False

    def __iter__(self) -> Iterator[tuple[int, LogEvent]]:
        drift = 0
        for number, line in enumerate(self._lines(), 1):
            try:
                # 1. Each line must be an event.
                event = decode(line)
            except (ValueError, RecursionError):
                self.damage.add(number, "This line is not an event.")
                continue
            # 2. An event's number must be its line's. Each shift is reported once.
            if event.seq - number != drift:
                drift = event.seq - number
                self.damage.add(
                    number, f"This event has the number {event.seq}, so lines were added or removed."
                )
            # 3. An event of a known type must have that type's keys.
            if type(event) is UnknownEvent:
                if event.type in _KNOWN_TYPES:
                    self.damage.add(number, f"This {event.type} event lacks a key, or has a wrong value.")
                    continue
                self.has_unknown_events = True
            elif type(event) is LogRecovered:
                self.recoveries.add(number, "A recovery gave up a part of the event log here.")
            yield number, event
        # 4. Report a log that is broken, torn or emptied.
        if self.verification.broken:
            message = "The chain breaks here, so this line or the one before was changed."
            cause = reader.break_cause(self._root, self.verification.valid_bytes)
            self.damage.add(self.verification.events + 1, f"{message} {cause}".strip())
        elif self.verification.torn:
            self.damage.add(self.verification.events + 1, "This line has no end, so the log was cut.")
        elif is_emptied(self._root, self.verification):
            self.damage.add(1, "There is stored output, so someone has emptied or deleted the log.")

    def strict_events(self) -> Iterator[tuple[int, LogEvent]]:
        """Yield each log event with its line number, then raise DamagedEventError if the log is damaged.

        This is for a caller that must have all of the log or none.
        """
        yield from self
        if self.damage:
            raise DamagedEventError(self.damage[0].message, reader.RECOVER_HINT, self.damage[0].location)

    def bad_objects(self) -> LogFlaws:
        """Return a fault for each missing or damaged file of stored content, such as a command's output.

        The fault is placed at the first log event that refers to the file.
        """
        bad, flaws = self.verification.bad_objects(self._root), LogFlaws()
        for number, line in enumerate(self._lines() if bad else (), 1):
            for name in objects_in(line):
                if state := bad.pop(name.decode(), None):
                    flaws.add(number, f"The object {name[:12].decode()} that this event names is {state}.")
        return flaws

    def _lines(self) -> Iterator[bytes]:
        with reader.open_log(self._root) as file:
            lines = chain.from_iterable(map(reader.split_lines, reader.read_chunks(file)))
            yield from islice(lines, self.verification.events)


class DamagedEventError(EventLogError):
    """The error for damage that is found in the event log by a caller that needs all of the log."""

    exit_status = 1


def links_at(root: Path, numbers: Collection[int]) -> dict[int, str]:
    """Return the hash chain's link on each of these lines of the log. A line past the end is left out."""
    found, wanted, passed = {}, sorted(set(numbers), reverse=True), 0
    with reader.open_log(root) as file:
        for chunk in reader.read_chunks(file):
            if not wanted:
                break
            size = chunk.count(b"\n")
            lines = reader.split_lines(chunk) if wanted[-1] <= passed + size else []
            while wanted and wanted[-1] <= passed + size:
                number = wanted.pop()
                found[number] = link_of(lines[number - passed - 1]).decode(errors="replace")
            passed += size
    return found
