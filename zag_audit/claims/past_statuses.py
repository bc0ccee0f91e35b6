"""Derives the status of requirements on past days, from the ledger alone.

The ledger knows a file only as its recordings saw it. So the files of a past day are taken to be as they were
last seen by then, and the functions that give today's status do the rest.

Invariants:
- No result and no retirement counts for a day before it was recorded.
- Evidence is stale only if it had expired, or if a later recording saw other files or settings.
- A pass stands only if all of its files were seen unchanged on that day, or both before and after it.
  Otherwise it is "unconfirmed".
- A list of files that the ledger lacks confirms nothing, and turns nothing stale.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from math import ceil
from typing import Literal, NamedTuple

from msgspec import field
from msgspec.structs import replace

from zag_audit.core.findings import Result
from zag_audit.ledger.codec import LedgerFile
from zag_audit.ledger.entries import (
    NO_FILES,
    Attestation,
    CheckEntry,
    Evidence,
    Listing,
    ModelIdentity,
    RunEntry,
    digest_of,
    models_of,
)
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.failures import with_open_failures
from zag_audit.ledger.freshness import (
    CurrentDigests,
    History,
    classify_entries,
    load_full_entries,
    scope_of,
    unretired_history,
)
from zag_audit.ledger.status import status
from zag_audit.ledger.store import Ledger
from zag_audit.project.globs import matcher
from zag_audit.readers.governance.metrics import MetricRegistry

PastResult = Result | Literal["unconfirmed"]
"""A status on a past day. "unconfirmed" is a pass whose files the ledger cannot vouch for on that day."""

_MOST_PERIODS = 12
_DOUBT = "in doubt"


def days_of(history: History) -> list[date]:
    """Return the day of each recording in UTC. A wrong clock never puts one before an earlier recording."""

    def stated(recording: LedgerFile) -> date:
        try:
            return date.fromisoformat(recording.header.at[:10])
        except ValueError:
            return date.min

    return list(accumulate((stated(recording) for recording, _ in history), max))


def _period_ends(first: date, today: date) -> list[date]:
    """Return the last days of at most 12 equal periods that reach back to `first`, and end before today.

    A period is a day, a week, a month or several months.
    """
    span = (today - first).days
    for days, back in ((1, 1), (7, today.isoweekday())):
        if span <= _MOST_PERIODS * days:
            return [today - timedelta(ago) for ago in reversed(range(back, span + 1, days))]
    start, end = (day.year * 12 + day.month - 1 for day in (first, today))
    months = reversed(range(end, start, -ceil((end - start) / _MOST_PERIODS)))
    return [date(month // 12, month % 12 + 1, 1) - timedelta(1) for month in months]


def past_statuses(
    ledger: Ledger, history: History, specs: Sequence[EvidenceSpec], today: date, current: Iterable[Evidence]
) -> Iterator[tuple[date, str, PastResult]]:
    """Yield one day of each past period, with the id of each requirement and its status on that day.

    That is the period's last day with evidence, or else its last day. `history` holds all recordings of the
    ledger, but only the entries that may be used. `current` holds those of them that match today's files.
    """
    days = days_of(history)
    used = [day for day, (_, records) in zip(days, history, strict=True) if records and day > date.min]
    last_met = {_state_of(r.entry): number for number, (_, records) in enumerate(history) for r in records}
    last_met |= {_state_of(entry): len(history) for entry in current}
    listing, end, before = listings_of(ledger, history), 0, date.min
    latest: dict[str, _Sighting] = {}
    documents: dict[str, tuple[int, str]] = {}
    models: dict[str, tuple[int, ModelIdentity]] = {}
    for last in _period_ends(min(used, default=today), today):
        day, before = max((each for each in used if before < each <= last), default=last), last
        # 1. Note the newest entry on each set of files, and the newest digest of each attached file.
        start, end = end, bisect_right(days, day)
        for number in range(start, end):
            for entry in (record.entry for record in history[number][1]):
                latest[scope_of(entry)] = _Sighting(number, entry)
                documents |= {path: (number, digest) for path, digest in documents_of(entry).items()}
                models |= {model.name: (number, model) for model in models_of(entry)}
        # 2. Work out how the files were when last seen.
        seen = _last_seen(day, first := bisect_left(days, day), latest, documents, cache(listing))
        seen = replace(seen, models=tuple(model for _, model in models.values()))
        seen.sure_models.update(name for name, (at, _) in models.items() if at >= first)
        # 3. Sort the entries as `ClaimEvaluator` does, and derive each status.
        earlier = unretired_history(ledger, history[:end])
        ids = {recording.id for recording, _ in earlier}
        found = load_full_entries(classify_entries(earlier, seen), ledger)
        found = replace(found, retirements=[each for each in found.retirements if each.recording.id in ids])
        found = with_open_failures(found, earlier, seen, ledger.full_entry)
        for spec in specs:
            claim = status(spec, found, MetricRegistry())  # a measure is held to the threshold of its time
            # 4. A pass needs files that were seen on that day, or seen the same again after it.
            own = (i.record.entry for i in claim.items if i.state == "current")
            is_sure = all(seen.confirms(entry) or last_met[_state_of(entry)] >= end for entry in own)
            yield day, spec.id, claim.status if is_sure or claim.status != "passed" else "unconfirmed"


def _state_of(entry: Evidence) -> tuple[object, ...]:
    """Return a key that is equal for entries which saw the same files and settings."""
    documents = sorted(documents_of(entry).items())
    return scope_of(entry), entry.inputs.digest, settings_of(entry), models_of(entry), *documents


def settings_of(entry: Evidence) -> str:
    """Return the digest of a rule's settings in an entry. Other entries have none."""
    return entry.settings if isinstance(entry, CheckEntry) else ""


def documents_of(entry: Evidence) -> Listing:
    """Return the digest of each file of the repository that is attached to an entry, by path."""
    return entry.documents if isinstance(entry, Attestation) else {}


def listings_of(ledger: Ledger, history: History) -> Callable[[str], Listing | None]:
    """Return a reader of the ledger's lists of files that leaves out reports, since they are no inputs."""
    runs = (r.entry for _, records in history for r in records if isinstance(r.entry, RunEntry))
    reports = {report.path for run in runs for report in run.reports if report.contents}

    def listing(digest: str) -> Listing | None:
        files = ledger.listing(digest)
        if files is None or files.keys().isdisjoint(reports):
            return files
        return {path: each for path, each in files.items() if path not in reports}

    return listing


class _Sighting(NamedTuple):
    """An entry, as a record of how its files were, with its recording's place in the history."""

    number: int
    entry: Evidence


class _LastSeen(CurrentDigests, frozen=True):
    """The files and settings as they were last seen by a past day, which stand in for today's."""

    attached: Listing = field(default_factory=dict)
    sure_scopes: set[str] = field(default_factory=set)
    sure_paths: set[str] = field(default_factory=set)
    sure_models: set[str] = field(default_factory=set)

    def matches(self, entry: Evidence) -> bool:
        """Return whether no later recording has seen other files, settings or plug-ins than an entry did."""
        return (
            entry.inputs.digest in self.digests[scope_of(entry)]
            and (not isinstance(entry, CheckEntry) or entry.settings == self.settings[entry.name])
            and not self.changed_plugins(entry)
            and {_build(model) for model in models_of(entry)} <= set(map(_build, self.models))
            and documents_of(entry).items() <= self.attached.items()
        )

    def confirms(self, entry: Evidence) -> bool:
        """Return whether all the files of an entry were seen on that day."""
        # Only a run of the model sees its weights, or a declaration that is no input.
        unseen = {
            model.name for model in models_of(entry) if model.weights or (model.name and entry.inputs.globs)
        }
        is_whole = documents_of(entry).keys() <= self.sure_paths and unseen <= self.sure_models
        return scope_of(entry) in self.sure_scopes and is_whole


def _build(model: ModelIdentity) -> ModelIdentity:
    """Return a measured model without the aliases that one run happened to use."""
    return replace(model, aliases=())


def _last_seen(
    day: date,
    start: int,
    latest: dict[str, _Sighting],
    documents: dict[str, tuple[int, str]],
    listing: Callable[[str], Listing | None],
) -> _LastSeen:
    """Return the files as last seen by `day`, whose first recording has the number `start`."""
    seen, documents = _LastSeen(day), dict(documents)
    sightings = sorted(latest.values(), key=lambda sighting: sighting.number)
    for number, entry in sightings:
        if isinstance(entry, CheckEntry):
            seen.settings[entry.name] = entry.settings
        if not isinstance(entry, Attestation):
            seen.plugins.update(entry.plugins)
        files = (listing(entry.inputs.digest) or {}) if documents and entry.inputs.method > 1 else {}
        documents |= {p: (number, files[p]) for p, (at, _) in documents.items() if at < number and p in files}
        # The newest later entry that can tell whether these files have changed decides.
        later = (each for each in reversed(sightings) if each.number > number)
        verdicts = ((each.number, _digests_seen_by(each.entry, entry, listing)) for each in later)
        at, digests = next(
            (each for each in verdicts if each[1] is not None), (number, {entry.inputs.digest})
        )
        seen.digests[scope_of(entry)] = digests or set()
        if at >= start or entry.inputs.globs == NO_FILES:
            seen.sure_scopes.add(scope_of(entry))
        if digests and _DOUBT in digests:
            seen.sure_scopes.discard(scope_of(entry))
    seen.attached.update({path: digest for path, (_, digest) in documents.items()})
    seen.sure_paths.update(path for path, (at, _) in documents.items() if at >= start)
    return seen


def _digests_seen_by(
    later: Evidence, entry: Evidence, listing: Callable[[str], Listing | None]
) -> set[str] | None:
    """Return the digests that the files of `entry` may have had when a later entry was recorded.

    The set is empty if the files had changed in an unknown way, and holds `_DOUBT` if they may have changed.
    Return None if the later entry cannot tell.
    """
    ours, theirs = entry.inputs, later.inputs
    if ours.method != theirs.method or ours.globs == NO_FILES:
        return None
    before, after = listing(ours.digest), listing(theirs.digest)
    if before is None or after is None:
        return None
    after = (
        {path: digest for path, digest in after.items() if path not in ours.cards} if ours.cards else after
    )
    has_changed = any(after.get(path, digest) != digest for path, digest in before.items())
    # 1. An entry on only some of the files can show a change, but never that there was none.
    is_rule = isinstance(entry, CheckEntry) or isinstance(later, CheckEntry)
    if is_rule or theirs.globs not in ((), ours.globs):
        return set() if has_changed else None
    # 2. An entry on all of them shows how they were, which also finds a return to an earlier state.
    if ours.globs != theirs.globs:
        matches = matcher(ours.globs)
        after = {path: digest for path, digest in after.items() if path in before or matches(path)}
    if after == before:
        return {ours.digest}
    if has_changed or (not theirs.globs and after.keys() - before.keys()):
        return {digest_of(after)}
    # 3. A file that only one of the two lists may be one that git ignores, or the output of a run.
    return {ours.digest, _DOUBT}
