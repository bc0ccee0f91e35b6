"""`Timeline`, which gives the past and the next expiries of some standards, and of the evidence they use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from zag_audit.api.conversion import flat_row, history_of
from zag_audit.api.rows import Rows, render
from zag_audit.api.values import Entry, Expiry, Lapse, PastStatus, Requirement, StaleCause, StaleFile
from zag_audit.claims.lapses import Lapses, count_lapses
from zag_audit.claims.past_statuses import past_statuses
from zag_audit.core.english import counted
from zag_audit.core.errors import unknown_name_error
from zag_audit.ledger.entries import CheckEntry, RunEntry, label
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness, History, Subject, subject_of
from zag_audit.ledger.status import status
from zag_audit.ledger.store import Ledger
from zag_audit.ledger.views import EntryView
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.readers.governance.metrics import MetricRegistry

_TYPES = ("attestation", "run", "check")  # a person's time costs most
_MOST_FILES = 3


class Timeline:
    """The standards of an `Audit` over time, as `Audit.timeline` returns them.

    Given some standards, it draws only on their requirements and on the evidence that these use. It then
    names no changed file, since a path can tell of other work.
    """

    def __init__(
        self,
        dossier: Dossier,
        ledger: Ledger,
        specs: Iterable[EvidenceSpec],
        standards: Sequence[str] | None,
        is_pack: bool,
    ) -> None:
        known = [each.id for each in dossier.statement.standards]
        for id in standards or ():
            if id not in known:
                raise unknown_name_error("claimed or tracked standard", id, known)
        self._dossier, self._ledger, self._is_pack = dossier, ledger, is_pack
        self._is_whole = standards is None
        self._views = {
            each.id: each
            for each in dossier.statement.requirements
            if (each.claimed or each.tracked) and (standards is None or each.standard in standards)
        }
        by_id = {spec.id: spec for spec in specs}
        self._specs = [by_id.get(id, EvidenceSpec(id=id)) for id in self._views]

    @cached_property
    def requirements(self) -> Rows[Requirement]:
        """The requirements that the team claims or tracks, with their status today."""
        hidden = {why for entry in self._entries if not self._is_whole for why in entry.stale_because}
        return Rows(
            Requirement,
            (
                flat_row(Requirement, each, why=[why for why in each.why if why not in hidden])
                for each in self._views.values()
            ),
        )

    @cached_property
    def history(self) -> Rows[Entry]:
        """The recorded runs and attestations, and the results of the rules in use, oldest first."""
        return Rows(Entry, history_of(self._history), self._gaps())

    @cached_property
    def statuses(self) -> Rows[PastStatus]:
        """The status of each requirement on one day of each of up to 12 past periods, and then today."""
        today = self._dossier.context.as_of
        places = {(each.recording, each.line) for each in self._entries if each.state == "current"}
        current = (r.entry for _, own in self._history for r in own if (r.recording.id, r.line) in places)
        found = [
            *past_statuses(self._ledger, self._history, self._specs, today, current),
            *((today, id, view.status) for id, view in self._views.items()),
        ]
        rows = (flat_row(PastStatus, self._views[id], day=day, status=result) for day, id, result in found)
        return Rows(PastStatus, rows, self._gaps())

    @cached_property
    def stale(self) -> Rows[StaleCause]:
        """The evidence that is stale today, with one row for each cause."""
        causes: dict[tuple[str, ...], list[EntryView]] = defaultdict(list)
        for entry in (entry for entry in self._entries if entry.state == "stale"):
            causes[self._why_stale(entry)].append(entry)
        rows = (
            flat_row(StaleCause, None, cause=cause, evidence=_labels(own), requirements=self._users(own))
            for cause, own in causes.items()
        )
        return Rows(StaleCause, rows)

    @cached_property
    def lapses(self) -> Rows[Lapse]:
        """How often evidence went stale, by type and then most first. Equal histories share a row."""
        alike: dict[tuple[str, int, int, int, tuple[str, ...]], list[str]] = defaultdict(list)
        for (type, name, variant), own in self._lapses.items():
            files = tuple(path for path, _ in _most_first(own.files)[:_MOST_FILES] if self._is_whole)
            if own.stale:
                names = alike[type, own.stale, own.expired, own.recorded, files]
                names.append(f"{name}@{variant}" if variant else name)
        fields = ("type", "times", "expired", "recorded", "files")
        rows = (
            flat_row(Lapse, None, evidence=names, **dict(zip(fields, facts, strict=True)))
            for facts, names in alike.items()
        )
        return Rows(Lapse, sorted(rows, key=lambda row: (_TYPES.index(row.type), -row.times)), self._gaps())

    @cached_property
    def stale_files(self) -> Rows[StaleFile]:
        """The files that had changed when evidence went stale, by type of evidence and then most first."""
        if not self._is_whole:
            return Rows(StaleFile, [], ["Changed files are not named, since a path can tell of other work."])
        totals: dict[str, Counter[str]] = {type: Counter() for type in _TYPES}
        for (type, _, _), own in self._lapses.items():
            totals[type].update(own.files)
        rows = (
            flat_row(StaleFile, None, type=type, path=path, times=times)
            for type, files in totals.items()
            for path, times in _most_first(files)
        )
        unlisted = sum(own.unlisted for own in self._lapses.values())
        lacking = [f"The ledger does not list the files of {counted(unlisted, 'change')}."] * bool(unlisted)
        return Rows(StaleFile, rows, lacking)

    @cached_property
    def expiries(self) -> Rows[Expiry]:
        """The current evidence and the waivers that have a last day, soonest first, by day and type."""
        entries: dict[tuple[date, str], list[EntryView]] = defaultdict(list)
        for entry in self._entries:
            if entry.state == "current" and entry.expires:
                entries[entry.expires, entry.type].append(entry)
        found = {key: (_labels(own), self._users(own)) for key, own in entries.items()}
        for id, view in self._views.items():
            for day in {waiver.expires for waiver in view.waivers}:
                found.setdefault((day, "waiver"), ([], []))[1].append(id)
        today = self._dossier.context.as_of
        rows = (
            flat_row(
                Expiry, None, day=day, days_left=(day - today).days, type=type, evidence=own, requirements=ids
            )
            for (day, type), (own, ids) in sorted(found.items())
        )
        return Rows(Expiry, rows)

    @cached_property
    def _history(self) -> History:
        """All recordings, each with only the entries that this timeline may use."""
        history = self._ledger.history()
        names = {("attestation", spec.attested_as) for spec in self._specs}
        names.update(("check", rule) for spec in self._specs for rule in spec.checks)
        names.update(("run", name) for spec in self._specs for name in spec.runs)
        cited = (entry for view in self._views.values() for entry in view.evidence)
        names.update((entry.type, entry.label) for entry in cited)
        if not self._is_whole:
            names.update(("run", name) for name in self._runs_with_failures(history, names))
        kept = {
            subject
            for subject, entry in {subject_of(r.entry): r.entry for _, own in history for r in own}.items()
            if not names.isdisjoint([subject[:2], (subject[0], label(entry))])
            or (self._is_whole and not isinstance(entry, CheckEntry))
        }
        return [(each, [r for r in records if subject_of(r.entry) in kept]) for each, records in history]

    def _runs_with_failures(self, history: History, known: set[tuple[str, str]]) -> set[str]:
        """Return the other runs that once failed with a test or a scan that bears on a requirement."""
        specs = [spec for spec in self._specs if spec.tests or spec.criterion]
        found: set[str] = set()
        for record in (record for _, records in history if specs for record in records):
            run = record.entry
            is_new = run.name not in found and ("run", run.name) not in known
            if isinstance(run, RunEntry) and run.reports and run.result != "passed" and is_new:
                alone = EntryFreshness([self._ledger.full_entry(record)])
                if any(status(spec, alone, MetricRegistry()).items for spec in specs):
                    found.add(run.name)
        return found

    @cached_property
    def _entries(self) -> list[EntryView]:
        """The entries of `_history` that count today, with attestations first and rules last."""
        places = {(record.recording.id, record.line) for _, records in self._history for record in records}
        entries = (each for each in self._dossier.entries if (each.recording, each.line) in places)
        return sorted(entries, key=lambda entry: _TYPES.index(entry.type))

    @cached_property
    def _lapses(self) -> dict[Subject, Lapses]:
        return count_lapses(self._ledger, self._history, self._entries, self._dossier.context.as_of)

    def _users(self, entries: list[EntryView]) -> list[str]:
        """Return the ids of the requirements that use any of the entries."""
        places = {(entry.recording, entry.line) for entry in entries}
        views = self._views.values()
        return [view.id for view in views if any((e.recording, e.line) in places for e in view.evidence)]

    def _why_stale(self, entry: EntryView) -> tuple[str, ...]:
        if self._is_whole:
            return entry.stale_because
        if entry.expires and entry.expires < self._dossier.context.as_of:
            return (f"It held until {entry.expires}.",)
        return ("Its files or settings have changed.",)

    def _gaps(self) -> list[str]:
        gaps = self._dossier.context.gaps
        return ["The ledger has lost recordings, so the past may lack results."] if gaps else []

    def __repr__(self) -> str:
        return f"<Timeline of {self._dossier.context.project!r} as of {self._dossier.context.as_of}>"

    def _repr_html_(self) -> str:
        context = self._dossier.context
        if not self._is_whole:
            views = self._views.values()
            labels = {label(record.entry) for _, records in self._history for record in records}
            context = replace(
                context,
                recordings=sum(bool(records) for _, records in self._history),
                gaps=[],
                left_out=[],
                waivers=list(dict.fromkeys(waiver for view in views for waiver in view.waivers)),
                retired=[each for each in context.retired if each.label in labels],
                coverage=[each for each in context.coverage if each.standard in {v.standard for v in views}],
            )
        return render("audit", context=context, is_pack=self._is_pack, is_part=not self._is_whole)


def _labels(entries: list[EntryView]) -> list[str]:
    return list(dict.fromkeys(entry.label for entry in entries))


def _most_first(files: Counter[str]) -> list[tuple[str, int]]:
    return sorted(files.items(), key=lambda each: (-each[1], each[0]))
