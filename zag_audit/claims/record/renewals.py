"""Finds the stale attestations that a person may renew without a full test, and records the renewals.

Invariants:
- Only a stale pass is renewed, and only if it answered each of today's questions, with any signature needed.
- A renewal has any signature that the requirement needs, or it would replace a pass and not count.
- Nothing is renewed beside an open failure of the same requirement and variant, which it could end.
- A renewal keeps the inputs and the attachments, and names the last full test.
- A renewal does not move an expiry that is still to come, unless the person gives a new day.
"""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.record.attestations import AttestationAnswer, Attester
from zag_audit.claims.record.ledger_writer import LedgerWriter
from zag_audit.claims.requirements import ClaimedRequirement, ClaimedRequirements
from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.ledger.entries import Attestation, Difference, Renewal, label
from zag_audit.ledger.freshness import covers
from zag_audit.ledger.sources import EvidenceItem


class StalePass(Struct, frozen=True):
    """A stale attestation that can be renewed, with what has changed since it was recorded."""

    requirement: ClaimedRequirement
    entry: Attestation
    day: date
    last_test: Renewal
    changes: Difference | None
    """The files that differ today. None if no recording lists them as they were."""
    has_expired: bool

    @property
    def label(self) -> str:
        return label(self.entry)


class Refusal(Struct, frozen=True):
    """An attestation that needs a full test and not a renewal, with the reason."""

    label: str
    reason: str


class Renewals:
    """The stale attestations of some standards and requirements, sorted by whether they can be renewed."""

    def __init__(
        self, writer: LedgerWriter, names: Sequence[str], variant: str | None, expires: str | None
    ) -> None:
        """Look at the named standards and requirements, or with no names at all claimed and tracked ones."""
        self._writer, self._expires = writer, expires
        self._evaluator = ClaimEvaluator(
            writer.project,
            writer.ledger,
            wanted=lambda entry: isinstance(entry, Attestation) and variant in (None, entry.variant),
        )
        self.stale: list[StalePass] = []
        self.refused: list[Refusal] = []
        named = _requirements(self._evaluator.requirements, names)
        for requirement in {each.spec.attested_as: each for each in named}.values():
            sources = self._evaluator.claim(requirement.spec).sources
            items = [item for source in sources if source.kind == "person" for item in source.items]
            if not items and requirement.spec.id.lower() in map(str.lower, names):
                self.refused.append(Refusal(requirement.spec.id, "It has no attestation to renew."))
            for name in dict.fromkeys(label(item.record.entry) for item in items):
                self._sort(requirement, name, [item for item in items if label(item.record.entry) == name])

    def record(self, by: str, note: str) -> tuple[list[tuple[StalePass, list[str]]], str | None]:
        """Write the renewals as one recording. Return each with notes on it, and the recording's path."""
        attester = Attester(self._writer)
        answers = [self._answer(stale, by, note) for stale in self.stale]
        for answer in answers:
            attester.validate_words(answer)
        renewed, entries = [], list[Attestation]()
        for stale, answer in zip(self.stale, answers, strict=True):
            try:
                entries += filter(None, [attester.entry(answer)])
                renewed.append((stale, attester.notes(answer)))
            except ZagError as error:  # such as a folder that has moved, which must not hold up the others
                self.refused.append(Refusal(stale.label, error.message))
        return renewed, attester.write(entries)

    def _sort(self, requirement: ClaimedRequirement, name: str, items: list[EvidenceItem]) -> None:
        """Add the attestations of one requirement and variant to those to renew, or to those refused."""
        if any(item.is_open_failure for item in items):
            self.refused.append(Refusal(name, "It failed when last tested."))
            return
        signers, key = requirement.spec.signers, self._writer.key
        for item in items:
            entry, day = item.record.entry, date.fromisoformat(item.record.recording.header.at[:10])
            assert isinstance(entry, Attestation)
            if entry.result != "passed" or any(_supersedes(other, item) for other in items):
                continue
            has_expired = self._evaluator.today.has_expired(entry)
            changes = self._evaluator.changes(item.record)
            kept = [each.path for each in entry.attachments if each.path]
            if item.result != "passed":  # a new question, or a missing signature
                reason = " ".join(item.why)
            elif item.state != "stale":
                continue
            elif signers is not None and not (key and key.public in signers):
                reason = "Its renewal needs the signature that the config demands. Give --sign."
            elif has_expired and not (self._expires or requirement.about == "organisation"):
                reason = f"It held until {entry.expires}. To renew it, give --expires."
            elif gone := [path for path in kept if path not in self._evaluator.today.documents]:
                reason = f"What it has attached is gone from the repository: {brief_list(gone)}."
            else:
                test = entry.renewal or Renewal(tested=day, by=entry.by, note=entry.note)
                self.stale.append(StalePass(requirement, entry, day, test, changes, has_expired))
                continue
            self.refused.append(Refusal(name, reason))

    def _answer(self, stale: StalePass, by: str, note: str) -> AttestationAnswer:
        entry = stale.entry
        return AttestationAnswer(
            spec=stale.requirement.spec,
            result="passed",
            by=by,
            note=note,
            globs=entry.inputs.globs or ("**",),
            expires=self._expires
            or (str(entry.expires) if entry.expires and not stale.has_expired else None),
            variant=entry.variant or None,
            attachments=tuple(
                self._writer.project.root / each.path for each in entry.attachments if each.path
            ),
            renewal=stale.last_test,
            kept=tuple(each for each in entry.attachments if not each.path),
        )


def _requirements(known: ClaimedRequirements, names: Sequence[str]) -> Iterator[ClaimedRequirement]:
    if not names:
        yield from (*known.claimed(), *known.tracked())
    for name in names:
        yield from known.named(name)


def _supersedes(later: EvidenceItem, earlier: EvidenceItem) -> bool:
    """Return whether a later attestation has taken an earlier one's place, though their inputs differ.

    It has if its inputs are no narrower, or if the earlier one was on all files for want of a scope.
    """
    ours, theirs = later.record, earlier.record
    return ours.recording.header.at > theirs.recording.header.at and (
        covers(ours.entry, theirs.entry) or not theirs.entry.inputs.globs
    )
