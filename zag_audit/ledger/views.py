"""Evaluated evidence as plain values, which both the templates and the JSON output print.

Scripts rely on the field names. Packs store these values, so a new field needs a default.
"""

import re
from collections import Counter
from datetime import date
from typing import Literal

from msgspec import Struct

from zag_audit.core.english import listed
from zag_audit.core.findings import Result
from zag_audit.ledger.entries import NO_FILES, Attachment, Difference, Extent, Renewal, Witness
from zag_audit.ledger.freshness import State
from zag_audit.ledger.intervals import Interval
from zag_audit.ledger.measures import is_past_threshold, measure_name, shortened
from zag_audit.ledger.outcome import WORST_FIRST
from zag_audit.ledger.sources import Kind

_LONGEST_NAME = 60
_INERT_TYPE = re.compile(
    r"\.(pdf|png|jpe?g|gif|webp|avif|txt|csv|json|docx?|xlsx?|pptx?|od[tsp]|zip|gz|mp[34]|mov|webm|wav)$"
)


class SignerView(Struct, frozen=True):
    """A public key that signed a ledger file, as reports show it: its fingerprint and its owner's name."""

    fingerprint: str
    name: str | None
    """The name that the config gives the key. None for a key that the config does not list."""


class WaiverView(Struct, frozen=True):
    """A waiver of a rule or a requirement, as reports show it."""

    rule: str | None
    requirement: str | None
    owner: str
    reason: str
    expires: date
    paths: tuple[str, ...] | None


class AttachmentView(Struct, frozen=True):
    """A document that is kept with an attestation, as reports show it."""

    name: str
    sha256: str
    size: int
    path: str | None
    """The document's path from the root, if it lives in the repository."""
    link: str | None
    """The document's path in a pack. None if the recording that held it was lost."""


def attachment_link(attachment: Attachment) -> str:
    """Return the path of an attached document in a pack, which is safe on every system and in an address.

    A type that a browser could run, such as HTML or SVG, gets ".txt" after its name.
    """
    name = re.sub(r"[^a-z0-9_.]+", "-", attachment.name.lower())[-_LONGEST_NAME:]
    digest = re.sub("[^0-9a-f]", "", attachment.sha256)
    return f"attachments/{digest}-{name}{'' if _INERT_TYPE.search(name) else '.txt'}"


class EntryView(Struct, frozen=True, kw_only=True):
    """One entry of the ledger, with its state and its result, as reports show it."""

    recording: str | None
    """The id of the ledger file that holds this evidence. None for a result of the gate's run under way."""
    line: int
    type: str
    name: str
    variant: str
    state: State
    result: Result
    """The result that this ledger entry has while it is current. `status` is what it counts as today."""
    why: tuple[str, ...]
    notes: tuple[str, ...]
    at: str
    commit: str | None
    dirty: bool
    signed_by: list[SignerView]
    inputs: tuple[str, ...]
    witness: Witness | None = None
    command: tuple[str, ...] = ()
    tools: dict[str, str] = {}
    by: str | None = None
    expires: date | None = None
    stale_because: tuple[str, ...] = ()
    changes: Difference | None = None
    """The input files changed, added and removed since this stale evidence was recorded.

    It lists at most 100 of each kind. `stale_because` counts all.
    """
    unresolved: bool = False
    """Whether this ledger entry is an out-of-date failure that no later pass has cleared."""
    extent: Extent | None = None
    """The word "partial" if this attestation fails only a part of the product."""
    renewal: Renewal | None = None
    """The last full test, if this attestation only confirms that its result still holds."""
    attachments: tuple[AttachmentView, ...] = ()

    @property
    def is_about_organisation(self) -> bool:
        """Whether this attestation depends on no file of the product, but only on what it has attached."""
        return self.inputs == NO_FILES

    @property
    def coverage(self) -> str:
        """A sentence that says what this ledger entry covers, or "" if it covers every file."""
        if self.is_about_organisation:
            return "It is about the organisation, not the product's files."
        return f"It covers only {listed(self.inputs)}." if self.inputs else ""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.variant}" if self.variant else self.name

    @property
    def status(self) -> Result | State:
        """The ledger entry's result if it is current, or else "stale" or "replaced"."""
        return self.result if self.state == "current" else self.state


class SourceView(Struct, frozen=True):
    """One source of a requirement's evidence, such as a rule or a run, with its status and its entries."""

    kind: Kind
    name: str
    status: Result
    why: tuple[str, ...]
    renew: list[str]
    """The commands that would make this source of evidence, such as a rule or run, current and passing."""
    evidence: list[EntryView]
    waivers: list[WaiverView] = []
    """The waivers that together cover all findings of the rule behind this evidence."""

    @property
    def uses_whole_entries(self) -> bool:
        """Whether this evidence uses whole ledger entries, and not just some tests or violations of a run."""
        return self.kind not in ("tests", "scan")


class ChapterView(Struct, frozen=True):
    """The chapter of a standard that holds a requirement, as reports show it."""

    id: str
    title: str


class RequirementView(Struct, frozen=True, kw_only=True):
    """One requirement of a standard, with its status, waivers and evidence, as reports show it."""

    id: str
    standard: str
    title: str | None
    statement: str
    level: str | None
    claimed: bool
    """Whether the team claims the requirement. False above the claimed level, and in a tracked standard."""
    required: bool
    """Whether a release needs the requirement to be met or waived."""
    tracked: bool = False
    """Whether the team follows the requirement without claiming it."""
    status: Result
    why: list[str]
    renew: list[str]
    not_applicable: str | None
    waived: bool
    waivers: list[WaiverView]
    sources: list[SourceView]
    evidence: list[EntryView]
    chapter: ChapterView | None = None
    same_as: str | None = None
    """The requirement whose status this one takes, such as "wcag-2.2/2.1.1"."""
    adapts: str | None = None
    """The requirement that this one applies to another subject, with evidence of its own."""
    applicable: str | None = None
    """The team's own reason why the requirement applies."""

    @property
    def has_failed(self) -> bool:
        """Whether the requirement fails now, or has a failure that no later pass has ended."""
        return self.status == "failed" or any(each.unresolved for each in self.evidence)

    @property
    def is_met(self) -> bool:
        """Whether the requirement has passed or does not apply. A waiver does not meet it."""
        return self.status in ("passed", "not-applicable")

    @property
    def open_question(self) -> SourceView | None:
        """The question on this requirement that still needs a person's attestation, if any.

        None if the requirement is met, or if the team neither claims nor tracks it.
        """
        asked = (s for s in self.sources if s.kind == "person" and s.name and s.status != "passed")
        return next(asked, None) if (self.claimed or self.tracked) and not self.is_met else None


class MeasureView(Struct, frozen=True, kw_only=True):
    """A measured value or an unmeasured metric, with its threshold and its status, as reports show it."""

    name: str
    value: float | None
    """The measured value. None for a metric that nobody has measured."""
    unit: str | None
    dataset: str | None
    split: str | None
    definition: str | None
    threshold: float | None
    direction: Literal["higher", "lower"] | None
    stderr: float | None = None
    samples: int | None = None
    group: str | None = None
    model: str | None = None
    revision: str | None = None
    shots: int | None = None
    is_share: bool = False
    decimals: int | None = None
    declared_model: str | None = None
    """The declared model whose measure this is. `model` and `revision` are as the tool's report has them."""
    foreign: bool = False
    """Whether the value is of no declared model, and so meets no threshold."""
    interval: Interval | None = None
    """The 95% confidence interval of the value, if its report gives a standard error."""
    spans_threshold: bool = False
    """Whether one end of the interval meets the threshold and the other does not."""
    status: Result
    why: tuple[str, ...] = ()
    entry: EntryView | None = None

    @property
    def label(self) -> str:
        """What the value measures, with its dataset, split, group and model."""
        return measure_name(self, self.declared_model or self.model)

    @property
    def short_value(self) -> float | None:
        """The value in the few digits that a page shows."""
        return None if self.value is None else shortened(self.value, self.threshold)

    @property
    def is_sound(self) -> bool:
        """Whether this measured value can be trusted for today's files, even if it misses its threshold."""
        if self.value is None or self.foreign or self.status in ("stale", "errored", "needs-person"):
            return False
        # If it failed though it is within its threshold, its run failed.
        return self.status != "failed" or is_past_threshold(self.value, self.threshold, self.direction)


def count_statuses(requirements: list[RequirementView]) -> dict[Result, int]:
    """Return how many of the requirements have each status, worst first, without the counts of zero."""
    counts = Counter(requirement.status for requirement in requirements)
    return {status: counts[status] for status in (*WORST_FIRST, "not-applicable") if counts[status]}
