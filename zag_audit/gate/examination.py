"""The running of checks on one subject, such as a document, at the level that the config gives each rule.

Invariants:
- A reader or a check that crashes gives an error and an errored result, and never a pass.
- Whatever was switched off, unfetched or not read is noted as a gap in the rule's tally.
- A fault that an inline comment accepts still counts as a fault of its rule.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any, Self

from msgspec import Struct, msgpack

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import (
    WHOLE_PROJECT,
    Check,
    CoveredAspect,
    Gap,
    Skipped,
    SubjectReading,
)
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Accepted, Fault, Finding, Level
from zag_audit.core.location import Location, Name
from zag_audit.core.unfetched_files import REASONS, UnfetchedError
from zag_audit.gate.baseline import fingerprint
from zag_audit.gate.report import NOT_READ, OTHER_PROFILE, SWITCHED_OFF, RuleTally
from zag_audit.project.project import Project
from zag_audit.readers.prose.suppressions import Suppression


class _PathSettings(Struct):
    """What decides the rules' levels for all the paths that the same overrides match."""

    prose_profile: str
    layers: list[dict[Name, Level]]
    """The config's levels, with those that win first."""
    levels: dict[tuple[str, str], Level] = {}
    """The levels found so far, by rule, and by path for a rule whose default depends on that."""


class RuleLevels:
    """A lookup of each rule's level (error, warning, note or off) at each path.

    Later settings win: the rule's default, the config's `profile`, its `rules`, then each of its `overrides`.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._everywhere = [project.profile.rules] if project.has_profile else []
        self._everywhere.append(project.config.rules)
        self._by_path: dict[str, _PathSettings] = {}
        self._distinct: dict[tuple[int, ...], _PathSettings] = {}

    def at(self, check: Check[Any], path: str) -> Level:
        """Return the level (error, warning, note or off) that the config gives a rule for one file."""
        settings = self._by_path.get(path) or self._settings(path)
        key = check.id, path if check.level_at else ""
        if (level := settings.levels.get(key)) is None:
            level = settings.levels[key] = self._level(check, path, settings)
        return level

    def _level(self, check: Check[Any], path: str, settings: _PathSettings) -> Level:
        default = (
            check.level_at(path)
            if check.level_at
            else check.by_profile.get(settings.prose_profile, check.level)
        )
        for layer in settings.layers:
            # A family's level does not switch on a rule that belongs to another prose profile.
            if level := layer.get(Name(check.id)) or (default != "off" and layer.get(Name(check.family))):
                return level
        return default

    def is_for_other_profile(self, check: Check[Any], path: str) -> bool:
        """Return whether a rule is off by default, and only other prose profiles than this file's turn it on.

        A prose profile, such as "plain", is a preset of levels for the prose rules.
        """
        return (
            bool(check.by_profile)
            and check.level == "off"
            and self._settings(path).prose_profile not in check.by_profile
        )

    def runs(self, check: Check[Any], name: str) -> bool:
        """Return whether the config has a rule switched on for the file or other subject called `name`.

        A rule that examines the whole repository is also on if an override turns it on for any path.
        """
        if self.at(check, name) != "off":
            return True
        overrides = self._project.config.overrides
        return name == WHOLE_PROJECT and any(
            o.rules.get(Name(key), "off") != "off" for o in overrides for key in (check.id, check.family)
        )

    def _settings(self, path: str) -> _PathSettings:
        if path not in self._by_path:
            overrides = self._project.overrides_for(path)
            if (key := tuple(map(id, overrides))) not in self._distinct:
                layers = [*self._everywhere, *(override.rules for override in overrides)]
                prose_profile = self._project.style_for(path).profile or ""
                self._distinct[key] = _PathSettings(prose_profile, list(filter(None, reversed(layers))))
            self._by_path[path] = self._distinct[key]
        return self._by_path[path]


class SubjectOutcome(Struct):
    """The results of the checks on one subject, such as a document: counts by rule, findings and errors."""

    tallies: dict[str, RuleTally]
    findings: list[Finding] = []
    accepted: list[Accepted] = []
    errors: list[ZagError] = []
    named_rules: list[str] = []
    """The rules that the subject's inline comments name. It is an error if one does not exist."""

    def encoded(self) -> bytes | None:
        """Return the outcome in a form that is quick to store and to read, or None if it has an error."""
        if not self.errors:
            with suppress(UnicodeEncodeError):  # a file's name need not be valid Unicode
                return _ENCODER.encode((self.tallies, self.findings, self.accepted, self.named_rules))
        return None

    @classmethod
    def decoded(cls, data: bytes) -> Self:
        tallies, findings, accepted, named_rules = _DECODER.decode(data)
        return cls(tallies, findings, accepted, [], named_rules)


_ENCODER = msgpack.Encoder(enc_hook=str)  # for strings that know their place
_DECODER = msgpack.Decoder(tuple[dict[str, RuleTally], list[Finding], list[Accepted], list[str]])


def examine(project: Project, levels: RuleLevels, checks: Sequence[Check[Any]], name: str) -> SubjectOutcome:
    """Read one thing to be checked, such as a document, once, and run each of `checks` on it.

    All the checks must be for that type of thing. Errors are returned with the findings and not raised, so
    that the gate goes on to check the rest.
    """
    outcome = _examine(project, levels, checks, name)
    for tally in outcome.tallies.values():
        for reason in tally.gaps if not tally.examined else ():
            if reason in REASONS:
                tally.skip(reason, 1)
    return outcome


def _examine(project: Project, levels: RuleLevels, checks: Sequence[Check[Any]], name: str) -> SubjectOutcome:
    outcome = SubjectOutcome({check.id: RuleTally() for check in checks})
    # 1. Leave out the checks that are off here, or whose files this checkout lacks.
    running = []
    for check in checks:
        tally = outcome.tallies[check.id]
        if levels.runs(check, name):
            if _has_its_files(project, check, name, tally):
                running.append(check)
        elif levels.is_for_other_profile(check, name):
            tally.skip(OTHER_PROFILE, 1)
        else:
            tally.skip(SWITCHED_OFF, 1)
            tally.gap(SWITCHED_OFF, name)
    if not running:
        return outcome
    # 2. Read the subject once. An unfetched file is a gap, and any other failure is an error.
    try:
        if name not in project.buffers:
            project.checkout.require(name)
        reading = running[0].over.read(project, name)
    except UnfetchedError as error:
        for check in running:
            _note_unfetched(outcome.tallies[check.id], {error.path: error.reason})
        return outcome
    except Exception as error:
        outcome.errors.append(_as_error(error, "The reader", name))
        for check in running:
            outcome.tallies[check.id].errored = True
        return outcome
    unfetched = {each.path: each.reason for each in reading.problems if isinstance(each, UnfetchedError)}
    problems = [each for each in reading.problems if not isinstance(each, UnfetchedError)]
    outcome.errors += problems
    outcome.named_rules = [rule for each in reading.suppressions if not each.problem for rule in each.rules]
    outcome.errors += _unknown_rules(project, outcome.named_rules)
    # 3. Run each check, and note what the reader left out as gaps in its tally.
    for check in running:
        tally = outcome.tallies[check.id]
        tally.errored = bool(problems)
        if reading.until:
            tally.holds_until(reading.until)
        if unfetched:
            _note_unfetched(tally, unfetched)
        for reason in reading.left_out:
            tally.skip(reason, 1)
            tally.gap(reason)
        for part in reading.unread:
            tally.gap(f"{part} {NOT_READ}", name)
        findings: list[Finding] = []
        try:
            findings.extend(_findings(check, reading, name, levels, tally) if reading.count else ())
        except UnfetchedError as error:
            _note_unfetched(tally, {error.path: error.reason})
        except Exception as error:
            tally.errored = True
            outcome.errors.append(_as_error(error, f"The check {check.id}", name))
        tally.faults = len(findings)
        _keep_or_suppress(outcome, check, findings, reading.suppressions if tally.examined else ())
    return outcome


def _has_its_files(project: Project, check: Check[Any], name: str, tally: RuleTally) -> bool:
    """Return whether this checkout has the files that a rule needs, and note each missing one in `tally`.

    A sparse checkout may hold half of a vocabulary, say. The rule would then report problems that the
    whole vocabulary does not have.
    """
    if not check.also_reads and name != WHOLE_PROJECT:
        return True
    unfetched = _unfetched_in(project)
    beside = unfetched(check.also_reads) if check.also_reads else {}
    within = unfetched(check.over.sources) if name == WHOLE_PROJECT else {}
    if not (beside or within):
        return True
    _note_unfetched(tally, beside | within)
    return not beside and within.keys() <= unfetched(check.over.separable).keys()


@lru_cache(maxsize=2)
def _unfetched_in(project: Project) -> Callable[[Callable[[Project], Sequence[str]]], dict[str, str]]:
    """Return `_unfetched` for one project, which asks the disk once for each rule and not for each file."""
    return cache(partial(_unfetched, project))


def _unfetched(project: Project, files: Callable[[Project], Sequence[str]]) -> dict[str, str]:
    """Map each path from `files` whose contents the checkout lacks, such as an LFS pointer, to the reason."""
    try:
        return {path: reason for path in files(project) if (reason := project.checkout.why_unfetched(path))}
    except UnfetchedError as error:
        return {error.path: error.reason}
    except Exception:
        return {}  # the reader meets the same problem, and reports it


def _note_unfetched(tally: RuleTally, unfetched: Mapping[str, str]) -> None:
    for path, reason in unfetched.items():
        tally.gap(reason, path)


def _unknown_rules(project: Project, rules: Sequence[str]) -> Iterator[ZagError]:
    catalog = RuleCatalog(project)
    for rule in rules:
        try:
            catalog.rule(rule)
        except ZagError as error:
            yield error


def _keep_or_suppress(
    outcome: SubjectOutcome, check: Check[Any], findings: list[Finding], suppressions: Sequence[Suppression]
) -> None:
    if not suppressions:
        outcome.findings += findings
        return
    relevant = [suppression for suppression in suppressions if check.id in suppression.rules]
    for suppression in relevant:
        suppression.tried.add(check.id)
    for finding in findings:
        if cover := next((s for s in reversed(relevant) if s.covers(check.id, finding.location)), None):
            cover.used.add(check.id)
            outcome.accepted.append(Accepted(finding, "inline", cover.reason))
        else:
            outcome.findings.append(finding)


def _findings(
    check: Check[Any], reading: SubjectReading[Any], name: str, levels: RuleLevels, tally: RuleTally
) -> Iterator[Finding]:
    """Run one rule and yield its findings.

    Note in `tally` what the rule left untested, and the day on which its result expires as evidence.
    """
    tally.examined = reading.count
    seen: dict[tuple[str, str], int] = {}
    own_level = levels.at(check, name)
    for fault in check.run(reading.subject):
        if isinstance(fault, Fault):
            path = fault.location.path
            if (level := own_level if path == name else levels.at(check, path)) == "off":
                tally.skip(SWITCHED_OFF, 1)
                tally.gap(SWITCHED_OFF, path)
            else:
                yield Finding(check.id, level, fingerprint(check.id, fault, seen), fault)
        elif isinstance(fault, Skipped):
            tally.examined = 0
            tally.skip(fault.reason, reading.count)
        elif isinstance(fault, Gap):
            tally.gap(fault.reason, name)
        elif isinstance(fault, CoveredAspect):
            tally.aspects.add(fault.aspect)
        else:
            tally.holds_until(fault.day)


def _as_error(error: Exception, who: str, name: str) -> ZagError:
    if isinstance(error, ZagError):
        return error
    location = None if name == WHOLE_PROJECT else Location(name)
    if isinstance(error, MemoryError):
        return ZagError("There is not enough memory for this input.", "Split it, or exclude it.", location)
    hint = "This is a fault in zag-audit. Please report it, with the input."
    return ZagError(f"{who} crashed: {type(error).__name__}: {error}", hint, location)
