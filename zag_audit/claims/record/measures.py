"""Binds the measures of a run that is being recorded to the declared models and their thresholds.

Invariants:
- A value whose report names a model is a declared model's only by its name or an alias, and its revision.
  A lone model with no name and no alias takes any.
- A value whose report names no model is that of `--model`, or of the only declared model.
- Any other value is foreign. It is kept, but meets no threshold and is on no model's card.
- A run errors if a measured model's weights are absent, or are newer than a report that it did not write.
- A run is not tested if its model has no known weights, while the repository has some that nothing watches.
"""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from zag_audit.claims.model_identities import identity_of, unbound_weights, weight_globs, weights_of
from zag_audit.claims.record.ledger_writer import LedgerWriter, missing_input_errors
from zag_audit.core.english import brief_list, listed
from zag_audit.core.errors import nearest_name
from zag_audit.ledger.entries import ModelIdentity, ReportFile, RunEntry
from zag_audit.ledger.importers.contents import ReportedMeasure
from zag_audit.ledger.measures import full_name, with_threshold
from zag_audit.ledger.outcome import Reason
from zag_audit.project.snapshot import COARSEST_CLOCK_NS, WorkTreeSnapshot
from zag_audit.readers.governance.metrics import folded
from zag_audit.readers.governance.models import DeclaredModel, fits_alias
from zag_audit.readers.governance.system import SYSTEM_FILE

_TEXTS = ("name", "unit", "dataset", "split", "group", "model", "revision")


class MeasureBinder:
    """Gives each measure of one run its model and its threshold, and redacts it for the ledger.

    Make it before the run, since it notes today's models and thresholds.
    """

    def __init__(self, writer: LedgerWriter, chosen: str | None) -> None:
        governance = writer.project.governance
        self._writer, self._models, self._metrics = writer, governance.models, governance.metrics
        self._default = governance.model(chosen) if chosen is not None or len(self._models) == 1 else None
        self._measured: dict[DeclaredModel, set[str]] = {}
        """Each model that the run has measured, with the aliases by which its reports named it."""
        self._chosen = self._default if chosen is not None else None
        self._own: list[ReportedMeasure] = []
        self._why_foreign: dict[str, None] = {}
        self._reasons: list[Reason] = []

    def bound(self, given: ReportedMeasure) -> ReportedMeasure:
        """Return a report's measure as the ledger stores it."""
        model = self._model_of(given)
        name = str(model.name) if model and model.name else None
        measure, mismatch = with_threshold(
            replace(given, declared_model=name, foreign=not model), self._metrics
        )
        self._reasons += [Reason("errored", mismatch)] if mismatch else []
        self._own += [measure] if model else []
        texts = {key: text for key in _TEXTS if (text := getattr(measure, key))}
        return replace(measure, **{key: self._writer.redactor.clean(text) for key, text in texts.items()})

    @property
    def notes(self) -> list[str]:
        """A sentence on each other model that a run measured beside a declared one."""
        return list(self._why_foreign) if self._own else []

    def finish(
        self,
        reports: Sequence[ReportFile],
        snapshot: WorkTreeSnapshot,
        inputs: Collection[str],
        known: Collection[str],
        started: int | None,
    ) -> tuple[tuple[ModelIdentity, ...], list[Reason]]:
        """Return the models that the run measured, and each reason against it that its measures give.

        `snapshot` has the files after the run, `inputs` the run's own, `known` the paths of all reports, and
        `started` the time in nanoseconds at which our command began, if there was one.
        """
        project, identities = self._writer.project, []
        reasons = [*self._reasons, *self._misspelt()]
        reasons += (Reason("not-tested", why) for why in self._why_foreign if not self._own)
        measuring = [report for report in reports if report.contents and report.contents.measures]
        # A run that crashed is still a run of the chosen model, and replaces no other's.
        for model, aliases in (self._measured or ({self._chosen: set()} if self._chosen else {})).items():
            weights, globs = weights_of(project, model, snapshot, known), weight_globs(project, model)
            identity = identity_of(model, weights)
            identities.append(replace(identity, aliases=tuple(sorted(aliases))) if model.name else identity)
            is_unnamed = model.weights is None and not globs
            if is_unnamed and (loose := unbound_weights(project, snapshot, inputs)):
                why = f"The measures would not go stale if these weights changed: {brief_list(loose)}."
                hint = f'Give the model its "weights" in {SYSTEM_FILE}, or "weights: []" if it has none here.'
                reasons.append(Reason("not-tested", f"{why} {hint}"))
            for glob in self._writer.unmatched(globs, weights) if globs else ():
                hint = f'Fetch them, or correct "weights" in {SYSTEM_FILE}.'
                reasons.append(Reason("errored", f'The weights "{glob}" match no file. {hint}'))
            reasons += (
                Reason("errored", each.message) for each in missing_input_errors(snapshot, globs, weights)
            )
            for report in measuring:
                modified = int(report.modified or 0)
                is_from_this_run = started is not None and modified > started - COARSEST_CLOCK_NS
                if not is_from_this_run and (newer := snapshot.modified_after(modified, weights)):
                    why = f"{report.path} is older than the weights {brief_list(newer)}. Run the tool again."
                    reasons.append(Reason("errored", why))
        return tuple(identities), reasons + ([] if started else list(self._reused(measuring, identities)))

    def _model_of(self, measure: ReportedMeasure) -> DeclaredModel | None:
        """Return the declared model that a value is of. If there is none, note why."""
        reported, found = measure.model, [self._default] if self._default else []
        if reported:
            found = [each for each in self._models if each.is_called(reported)]
            found = found or [m for m in self._models if m.has_alias(reported) or not (m.name or m.aliases)]
        if len(found) == 1 and found[0].has_revision(measure.revision):
            model = found[0]
            used = self._measured.setdefault(model, set())
            if reported and not model.is_called(reported):
                used.update([str(alias) for alias in model.aliases if fits_alias(reported, alias)][:1])
            return model
        names = listed([str(each.name or listed(each.aliases)) for each in found or self._models], "or")
        if len(found) == 1:
            declared = found[0].revision or found[0].version
            why = f'The report is of the revision "{measure.revision}", but the model is at "{declared}".'
            why += f' If they are the same, give it as the model\'s "revision" in {SYSTEM_FILE}.'
        elif not reported:
            why = f"The report names no model, and could be of {names}. Say which with --model NAME."
        elif found:
            why = f'The report is of "{reported}", which could be {names}. Keep that alias for one of them.'
        else:
            why = f'The report is of "{reported}", and not of {names}.'
            why += f' If that is another name for it, add it to the model\'s "aliases" in {SYSTEM_FILE}.'
        self._why_foreign[why] = None
        return None

    def _misspelt(self) -> Iterator[Reason]:
        """Yield a "not-tested" reason for each measured value whose name looks like a misspelt metric.

        Such a value has no threshold, and its name is close to that of a metric that was not measured.
        A report may hold values with no threshold, but a spelling mistake must not let one escape its own.
        If no value has a threshold and no name is close, the reason gives the names that were expected.
        """
        for model in dict.fromkeys(measure.declared_model for measure in self._own):
            own = [measure for measure in self._own if measure.declared_model == model]
            held = {folded(measure.name) for measure in own if measure.direction}
            absent = [each.name for each in self._metrics.of_model(model) if folded(each.name) not in held]
            doubts = [
                f'No threshold fits {full_name(measure)}. Is it the metric "{guess}"?'
                for measure in {each.name: each for each in reversed(own) if not each.direction}.values()
                if (guess := nearest_name(measure.name, absent, cutoff=0.8))
            ]
            if absent and not (held or doubts):
                names = brief_list([f'"{name}"' for name in dict.fromkeys(absent)])
                doubts.append(f"No measure fits {names}. A metric needs the name that the report uses.")
            yield from (Reason("not-tested", why) for why in doubts)

    def _reused(self, reports: Sequence[ReportFile], models: Sequence[ModelIdentity]) -> Iterator[Reason]:
        """Yield an error for each report that was already recorded for another model, version or weights."""
        ours = {(report.sha256, report.modified): report.path for report in reports}
        runs = (record.entry for _, records in self._writer.ledger.history() for record in records)
        for run in (run for run in runs if ours and isinstance(run, RunEntry)):
            if any(then.name and not any(map(then.is_still, models)) for then in run.models):
                for path in filter(None, (ours.get((each.sha256, each.modified)) for each in run.reports)):
                    why = "The report is left from an earlier run, on another model. Run the tool again."
                    yield Reason("errored", f"{path}: {why}")
