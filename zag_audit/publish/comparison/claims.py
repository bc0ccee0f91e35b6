"""Finds the claims that differ between two packs, and says why each does."""

from collections.abc import Iterator
from typing import get_args

from msgspec import Struct

from zag_audit.core.english import listed
from zag_audit.core.findings import Result
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.measures import is_past_threshold, measure_name
from zag_audit.ledger.views import RequirementView, SourceView
from zag_audit.publish.comparison.movement import Movement, Standing, movement
from zag_audit.publish.comparison.packs import VerifiedPack
from zag_audit.publish.wording import reworded, status_in_words

_SOURCES = {"check": "the check", "run": "the run", "tests": "the tests", "scan": "the scan by"}
_STANDINGS = {
    "passed": Standing.PASSED,
    "not-applicable": Standing.NOT_APPLICABLE,
    "errored": Standing.ERRORED,
}


class ClaimChange(Struct, frozen=True, kw_only=True):
    """A claim that differs between two packs: its two statuses, which way it moved, and why."""

    id: str
    title: str
    change: Movement
    before: Result | None
    """The status in the old pack. None if that pack does not claim the requirement."""
    after: Result | None
    why: list[str]


class _Claim:
    """One claim of one pack, with the sources that it demands."""

    def __init__(self, pack: VerifiedPack, view: RequirementView, spec: EvidenceSpec) -> None:
        self.pack, self.view, self.spec = pack, view, spec
        self.sources = {_source_name(each.kind, each.name): each for each in view.sources}
        kinds = {"check": spec.checks, "run": spec.runs, "tests": spec.tests, "person": spec.questions}
        kinds["requirements"] = (spec.needs_name,) if spec.needs else ()
        self.demands = {_source_name(kind, name) for kind, names in kinds.items() for name in names}
        self.failures = [name for name, source in self.sources.items() if self._has_failed(source)]
        self.standing = _STANDINGS.get(view.status, Standing.UNPROVEN)
        if self.failures:
            extents = {each.extent for each in view.evidence if each.status == "failed" or each.unresolved}
            self.standing = Standing.PARTLY_FAILED if extents == {"partial"} else Standing.FAILED

    def _has_failed(self, source: SourceView) -> bool:
        # The first edition of the rules did not mark the failures that are still open.
        is_unmarked = self.pack.basis.rules == 1 and source.status == "stale" and not self.view.is_met
        return source.status == "failed" or any(
            each.unresolved or (is_unmarked and (each.state, each.result) == ("stale", "failed"))
            for each in source.evidence
        )


def _source_name(kind: str, name: str) -> str:
    return "a person's attestation" if kind == "person" else f"{_SOURCES.get(kind, kind)} {name}"


def claim_changes(old: VerifiedPack, new: VerifiedPack, ids: list[str]) -> list[ClaimChange]:
    """Return how each of the claims with these ids differs, worse ones first. Leave out those that do not."""
    before, after = _claims(old), _claims(new)
    changes = (_change(id, before.get(id), after.get(id), new) for id in ids)
    return sorted(filter(None, changes), key=lambda each: get_args(Movement).index(each.change))


def _claims(pack: VerifiedPack) -> dict[str, _Claim]:
    specs = {spec.id: spec for spec in pack.basis.demands}
    views = (view for view in pack.dossier.statement.requirements if view.claimed)
    return {view.id: _Claim(pack, view, specs.get(view.id, EvidenceSpec(id=view.id))) for view in views}


def _change(id: str, old: _Claim | None, new: _Claim | None, new_pack: VerifiedPack) -> ClaimChange | None:
    why, earned = [], False
    if old and new:
        easings = list(_easings(old, new))
        why = [*_differences(old, new), *(f"Its test is easier: {each}." for each in easings)]
        if not why and (old.view.status, old.standing) == (new.view.status, new.standing):
            return None
        earned = not easings and _has_recovered(old, new)
    elif old:
        why = [_why_dropped(old.view, new_pack)]
    if old and old.failures and not (new and new.standing is Standing.PASSED):
        gone = [name for name in old.failures if not (new and (name in new.failures or _passes(new, name)))]
        why += [f"No pass has ended the failure of {listed(gone)}."] * bool(gone)
    if new and (old or new.standing < Standing.UNPROVEN):
        why += _reasons(new.view)
    shown = new or old
    assert shown
    return ClaimChange(
        id=id,
        title=shown.view.title or shown.view.statement,
        change=movement(old.standing if old else None, new.standing if new else None, earned=earned),
        before=old.view.status if old else None,
        after=new.view.status if new else None,
        why=list(dict.fromkeys(why)),
    )


def _passes(claim: _Claim, source: str) -> bool:
    return source in claim.sources and claim.sources[source].status == "passed"


def _has_recovered(old: _Claim, new: _Claim) -> bool:
    """Return whether a claim now passes, or else whether each of its sources that had failed does."""
    return new.standing is Standing.PASSED or (
        bool(old.failures) and all(_passes(new, name) for name in old.failures)
    )


def _reasons(view: RequirementView) -> Iterator[str]:
    """Yield why a claim is not met, with the words of each person who found that it fails."""
    if not view.is_met:
        yield from map(reworded, view.why)
        for entry in view.evidence:
            if entry.by and (entry.status == "failed" or entry.unresolved):
                yield from (f"{entry.by} wrote: {note}" for note in entry.notes)


def _differences(old: _Claim, new: _Claim) -> Iterator[str]:
    """Yield a sentence for each change in what a claim says, in what it demands, and in its sources."""
    was, now = old.view, new.view
    if was.not_applicable != now.not_applicable:
        yield (
            f"The team declares that it does not apply: {now.not_applicable}"
            if now.not_applicable
            else "The team no longer declares that it does not apply."
        )
    if {old.standing, new.standing} == {Standing.PARTLY_FAILED, Standing.FAILED}:
        is_whole = new.standing is Standing.FAILED
        yield f"Its failure is {'no longer' if is_whole else 'now'} limited to a part of the product."
    if was.statement != now.statement:
        yield f'Its wording went from "{was.statement}" to "{now.statement}"'
    if old.spec.questions and new.spec.questions and old.spec.questions != new.spec.questions:
        asked, asks = (" ".join(each.spec.questions) for each in (old, new))
        yield f'Its question went from "{asked}" to "{asks}"'
    for name, source in new.sources.items() if now.status != "not-applicable" else ():
        if (earlier := old.sources.get(name)) and earlier.status != source.status:
            before, after = (status_in_words(each.status) for each in (earlier, source))
            yield f'The status of {name} went from "{before}" to "{after}".'
    if now.status == "passed" != was.status:
        yield from map(reworded, now.why)  # such as a check that had nothing to examine
    if added := sorted(new.demands - old.demands):
        yield f"It now also needs {listed(added)}."
    if removed := [name for name in sorted(old.demands - new.demands) if _passes(old, name)]:
        yield f"It no longer needs {listed(removed)}, which had passed."
    for waiver in (each for each in now.waivers if each not in was.waivers):
        yield f"{waiver.owner} waived it until {waiver.expires}, and it is still not met: {waiver.reason}"
    if was.waived and not now.waived:
        yield "It is no longer waived."


def _easings(old: _Claim, new: _Claim) -> Iterator[str]:
    """Yield a clause for each way in which the new pack asks less of a claim than the old one did."""
    if removed := [name for name in sorted(old.demands - new.demands) if not _passes(old, name)]:
        yield f"it no longer needs {listed(removed)}, which had not passed"
    if old.spec.signers is not None and new.spec.signers is None:
        yield "its evidence no longer needs a signature"
    earlier = {each.recording for each in old.pack.context.retired}
    labels = {entry.label for entry in old.view.evidence}
    for each in new.pack.context.retired:
        if each.recording not in earlier and each.label in labels:
            yield f"the evidence of {each.label} was retired"
    runs = {entry.label for entry in old.view.evidence if entry.type == "run"}
    limits = {each.label: each for each in new.pack.dossier.measures}
    limits = {measure_name(each): each for each in limits.values() if not each.foreign} | limits
    for was in old.pack.dossier.measures:
        if was.entry and was.entry.label in runs and was.threshold is not None:
            now = limits.get(was.label)
            if not now or now.threshold is None or now.direction != was.direction:
                yield f"{was.label} is no longer held to its threshold"
            elif is_past_threshold(now.threshold, was.threshold, was.direction):
                yield f"the threshold of {was.label} is looser"


def _why_dropped(view: RequirementView, new: VerifiedPack) -> str:
    statement = new.dossier.statement
    standard = next((each for each in statement.standards if each.id == view.standard), None)
    if now := next((each for each in statement.requirements if each.id == view.id), None):
        why = f'The new pack lists it as "{status_in_words(now.status)}", but does not claim it'
        stated = standard and not standard.tracked and standard.classification
        return f"{why} in its scope ({stated.in_words})." if stated else f"{why}."
    if not standard:
        return f"The new pack does not claim {view.standard}."
    level = f" at level {standard.level}" if standard.level else ""
    return f"The new pack has {view.standard}{level}, but without this requirement."
