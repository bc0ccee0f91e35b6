"""The agents' logs as the agent rules and the cards read them, with the reasons to distrust them.

Invariants:
- A fault found in an unreliable log still counts, but such a log gives no pass for the whole.
- A log that was removed after this clone checkpointed it counts as a loss, not as an absent log.
- A clean log in this clone does not replace a failure that another log's checkpoint records.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from zag_audit.checks.check import Gap, Skipped, skip_with_gap
from zag_audit.core.english import brief_list, counted
from zag_audit.core.findings import Fault
from zag_audit.core.layout import LOG
from zag_audit.core.location import Location
from zag_audit.project.agent_logs import Observation
from zag_audit.project.files import relative_to
from zag_audit.project.project import Project
from zag_audit.workspace.activity.counts import FirstUses

# These load on first use. At the top they would add a tenth to `check` in a repository with no log.
if TYPE_CHECKING:
    from zag_audit.ledger.checkpoints import LogCheckpoints
    from zag_audit.ledger.entries import Checkpoint
    from zag_audit.ledger.store import Ledger
    from zag_audit.workspace.activity.audit import LogAudit
    from zag_audit.workspace.activity.traversal import LogFlaw


class AgentLogs:
    """A project's event log and imported logs, with the ledger's checkpoints and the team's declarations."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.work = project.agent_logs
        self.governance = project.governance

    @cached_property
    def log_audit(self) -> "LogAudit":
        """The result of examining the event log in this git clone for damage and for agents' actions.

        A missing log reads as empty.
        """
        from zag_audit.workspace.activity.audit import audit_log

        return self.work.log_audit or audit_log(self.project.root)

    @cached_property
    def is_log_gone(self) -> bool:
        """Whether the event log is missing, though the ledger holds a checkpoint from this clone."""
        # 1. A log that exists or is excluded is not gone. Without a ledger, nothing can show a loss.
        if self.work.log_paths or self.project.excludes(LOG) or not self.project.ledger.is_dir():
            return False
        if not self.ledger.checkpoints:
            return False
        # 2. The log is gone if an empty log contradicts a checkpoint, or a person has accepted a loss.
        checkpoints = self.checkpoints_at(0)
        return bool(checkpoints.contradiction) or checkpoints.has_accepted_loss

    @cached_property
    def ledger(self) -> "Ledger":
        from zag_audit.ledger.store import Ledger

        folder = self.project.ledger
        return Ledger(folder, relative_to(self.project.root, folder) or folder.as_posix())

    @cached_property
    def checkpoints(self) -> "LogCheckpoints":
        return self.checkpoints_at(self.log_audit.events)

    def checkpoints_at(self, events: int) -> "LogCheckpoints":
        """Return the ledger's checkpoints, for comparison with an event log that has `events` events.

        A checkpoint is a record of an event log's length and digest at one time.
        """
        from zag_audit.ledger.checkpoints import LogCheckpoints

        return LogCheckpoints(self.project.root, events, self.ledger.checkpoints)

    @cached_property
    def integrity_flaws(self) -> "list[LogFlaw]":
        """The flaws that make the event log unreliable: its damage, or else the parts that it has lost."""
        if not (self.work.log_audit or self.is_log_gone):
            return []
        return self.log_audit.damage or self.checkpoints.losses(self.log_audit.recoveries)

    @property
    def damage(self) -> str | None:
        """The event log's first fault with its place, or None if the log and its stored objects are whole."""
        lost = self.work.log_audit.bad_objects if self.work.log_audit else []
        return first_in_words([*self.integrity_flaws, *lost])

    @cached_property
    def history(self) -> "list[tuple[str, Checkpoint]]":
        """The ledger's checkpoints of event logs other than this clone's, each with its file's path."""
        if not self.work.log_paths:
            return []
        from zag_audit.ledger.checkpoints import past_checkpoints
        from zag_audit.ledger.store import SUFFIX
        from zag_audit.workspace.activity.traversal import links_at

        checkpoints = past_checkpoints(self.ledger.checkpoints, links_at(self.project.root, [1]).get(1))
        return [(self.ledger.path(mark.recording.id + SUFFIX), mark.entry) for mark in checkpoints]

    @cached_property
    def observations(self) -> list[Observation]:
        """What agents did, as one summary for each log.

        The logs in this git clone come first. Then come other event logs, known only from the records of them
        (checkpoints) in the ledger.
        """
        earlier = [
            Observation(path, entry.activity, FirstUses.of(entry.activity), "history")
            for path, entry in self.history
        ]
        return [*self.work.observations, *earlier]

    def checkpoint_faults(self, kind: str, what: str) -> Iterator[Fault]:
        """Yield a fault for each problem count that the ledger records for an event log kept elsewhere.

        Such a record is a checkpoint. `kind` names the counter to read from it, and zero is no fault. `what`
        is the noun for the message.
        """
        for path, entry in self.history:
            if number := getattr(entry, kind):
                message = f"A checkpoint says that another log held {counted(number, what)}."
                yield Fault(Location(path), message, "Run this rule where that log lies.", key=kind)

    def reliability_gaps(self) -> Iterator[Skipped | Gap]:
        """Yield the notices that keep a rule from passing on unreliable or partly read agent logs.

        A rule yields these last, so the faults that it found still count.
        """
        log_audit = self.work.log_audit
        # 1. The event log must be undamaged, agree with its checkpoints, and have its stored objects.
        if log_audit and (flaws := self.integrity_flaws or log_audit.bad_objects):
            yield from skip_with_gap(f"the event log is broken at line {flaws[0].line:,}")
        # 2. The ledger must verify, or a checkpoint that contradicts the log could be missing.
        elif log_audit and self.ledger.problems:
            yield from skip_with_gap("the ledger fails to verify, so a checkpoint may be missing")
        # 3. Every event must be of a type that this release can examine.
        elif log_audit and log_audit.activity.not_examined:
            kinds = brief_list(sorted(log_audit.activity.not_examined))
            yield from skip_with_gap(f"this release cannot examine {kinds} in the log")
        # 4. The imported logs must be present and read in full.
        yield from self.imported_gaps()

    def imported_gaps(self) -> Iterator[Gap]:
        """Yield a notice for unexamined parts of imported agent logs, and for globs that match no log."""
        unexamined = Counter(each.what for log in self.work.readable_transcripts for each in log.unexamined)
        if unexamined:
            count = counted(unexamined.total(), "imported item")
            yield Gap(f"{count} not examined: {brief_list(sorted(unexamined))}")
        for pattern in self.work.unmatched:
            yield Gap(f'no log matches "{pattern}" in the config')


def first_in_words(flaws: "list[LogFlaw]") -> str | None:
    """Return the first of an event log's faults with its place, or None if there is none."""
    return f"{LOG}:{flaws[0].line}: {flaws[0].message}" if flaws else None


@lru_cache(maxsize=1)
def load_agent_logs(project: Project) -> AgentLogs:
    """Return the `AgentLogs` of a project, cached so that all rules share one reading."""
    return AgentLogs(project)
