"""Builds the statement of every claim's status, and compares it with that of an earlier commit.

It also builds the context that every report shows: the ledger's state, the waivers and what was left out.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.claims.classification import Classification
from zag_audit.claims.current_state import snapshot_of
from zag_audit.claims.evaluator import ClaimEvaluator, waiver_view
from zag_audit.claims.excerpt import ExcerptEvaluator
from zag_audit.claims.requirements import signer_views
from zag_audit.claims.validation import require_valid_settings
from zag_audit.claims.verification import Level, Verification, verify
from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Result
from zag_audit.core.notation import format_day
from zag_audit.gate.acceptance import rule_waivers
from zag_audit.gate.report import READERS_QUESTIONS, UNDECIDABLE_QUESTIONS
from zag_audit.ledger.entries import SCAN_COMMAND, CheckEntry, label
from zag_audit.ledger.store import Ledger
from zag_audit.ledger.views import EntryView, RequirementView, SignerView, WaiverView, count_statuses
from zag_audit.project import history
from zag_audit.project.config import Waiver
from zag_audit.project.files import relative_to
from zag_audit.project.project import Project
from zag_audit.readers.standards.entries import Enforcement


class GapView(Struct, frozen=True):
    """A person's acknowledgement that some ledger files were lost, with the reason, as reports show it."""

    missing: tuple[str, ...]
    reason: str
    by: str | None
    at: str
    recording: str
    signed_by: list[SignerView]


class RetirementView(Struct, frozen=True):
    """A team's decision that earlier evidence of one name, such as "tests", no longer counts, for reports."""

    label: str
    reason: str
    by: str | None
    at: str
    recording: str
    signed_by: list[SignerView]
    last_result: Result | None


class Coverage(Struct, frozen=True):
    """A sentence on how much of a standard its entry in the registry covers."""

    standard: str
    sentence: str
    followed: bool
    """Whether the project claims or tracks this standard, or names it in a stage of its life cycle.

    Any other standard matters only to a generated document about that standard.
    """


class LeftOut(Struct, frozen=True):
    """One limit on what the evidence covers, such as excluded files or a rule that is switched off."""

    what: str
    paths: Sequence[str]
    """The paths to which this exclusion, such as a switched-off rule, applies. Empty means everywhere."""


class Context(Struct, frozen=True, kw_only=True):
    """The facts that every report on evidence shows: the commit, the ledger's state, waivers and limits."""

    project: str
    as_of: date
    commit: str | None
    dirty: bool = False
    """Whether the project files that the evidence depends on have changes that are not committed."""
    ledger: str
    recordings: int
    verification: list[Level]
    gaps: list[GapView]
    left_out: list[LeftOut]
    waivers: list[WaiverView]
    cannot_establish: Sequence[str] = UNDECIDABLE_QUESTIONS
    retired: list[RetirementView] = []
    coverage: list[Coverage] = []
    only: tuple[str, ...] = ()
    """The standards that a pack for one reader shows. Empty if nothing is withheld."""


def open_evaluator(
    project: Project, about: Sequence[str] = (), only: Sequence[str] = ()
) -> tuple[ClaimEvaluator, Context]:
    """Return a project's evaluator, and the context for a report that is `about` some standards.

    Given the ids of some standards or profiles, both know `only` those.
    Raises an error if the ledger fails to verify, or if the settings name something unknown.
    """
    require_valid_settings(project)
    snapshot = snapshot_of(project)
    with snapshot.listing_meanwhile():
        verification = verify(project).require_valid()
    evaluator = ClaimEvaluator(project, verification.ledger, snapshot=snapshot)
    evaluator = ExcerptEvaluator(evaluator, only) if only else evaluator
    context = _context(evaluator, verification)
    coverage = [each for each in _coverage(project, about) if not only or each.standard in evaluator.only]
    return evaluator, replace(context, coverage=coverage)


def gap_views(ledger: Ledger, trusted: dict[str, str]) -> list[GapView]:
    """Return each acknowledged loss of ledger files as reports show it, oldest first."""
    views = []
    for gap in ledger.gaps:
        entry, recording = gap.entry, gap.recording
        signers = signer_views(recording, trusted)
        views.append(
            GapView(entry.missing, entry.reason, entry.by, recording.header.at, recording.id, signers)
        )
    return sorted(views, key=lambda view: view.at)


def _context(evaluator: ClaimEvaluator, verification: Verification) -> Context:
    project = evaluator.project
    commit = history.head_commit(project.root)
    return Context(
        project=project.config.project.name or project.root.name,
        as_of=project.today,
        commit=commit,
        dirty=commit is not None and evaluator.current_state.has_uncommitted(commit),
        ledger=evaluator.ledger.name,
        recordings=len(evaluator.ledger.recordings),
        verification=verification.levels,
        gaps=gap_views(evaluator.ledger, evaluator.requirements.signers),
        left_out=[
            *_other_duties(evaluator),
            *_left_out(evaluator),
            *_backdating(evaluator),
            *_losses(evaluator),
        ],
        waivers=list(map(waiver_view, _waivers(evaluator))),
        cannot_establish=READERS_QUESTIONS if evaluator.only else UNDECIDABLE_QUESTIONS,
        retired=sorted(_retirements(evaluator), key=lambda view: view.at),
        only=evaluator.only,
    )


def _waivers(evaluator: ClaimEvaluator) -> list[Waiver]:
    """Return the config's waivers of the rules and the requirements that reports show."""
    withheld = [
        waiver for waiver in rule_waivers(evaluator.project) if not evaluator.shows_rule(waiver.target)
    ]
    by_id = evaluator.requirements.waivers
    shown = {waiver for id in filter(evaluator.shows, by_id) for waiver in by_id[id]}
    withheld += (waiver for waivers in by_id.values() for waiver in waivers if waiver not in shown)
    return [waiver for waiver in evaluator.project.config.waivers if waiver not in withheld]


def _retirements(evaluator: ClaimEvaluator) -> Iterator[RetirementView]:
    """Yield each withdrawal of evidence by `ledger retire`, with the last result that the evidence had."""
    retirements = {each.recording.id for each in evaluator.ledger.retirements}
    last: dict[str, Result] = {}
    for recording, records in evaluator.ledger.history() if retirements else ():
        last |= {label(record.entry): record.entry.result for record in records}
        for each in evaluator.ledger.retirements if recording.id in retirements else ():
            if each.recording is recording and evaluator.shows(each.entry.name):
                name, signers = label(each.entry), signer_views(recording, evaluator.requirements.signers)
                facts = each.entry.reason, each.entry.by, recording.header.at, recording.id
                yield RetirementView(name, *facts, signers, last.get(name))


def _coverage(project: Project, about: Sequence[str]) -> Iterator[Coverage]:
    followed = [*project.claims, *project.tracked]
    for plan in (plan for _, plan in project.governance.lifecycle.stages):
        followed += (project.registry.requirement(id)[0].id for id in plan.requirements)
    for standard in map(project.registry.standard, dict.fromkeys([*followed, *about])):
        is_ours = project.registry.origin(standard.id) == "built-in"
        covers = (
            f"covers {standard.covers}"
            if standard.covers
            else f"lists {counted(len(standard.requirements), 'requirement')}"
        )
        sentence = f"The {'' if is_ours else 'local '}entry for {standard.id} {covers}."
        if standard.requirements and (is_ours or standard.publisher or standard.source):
            sentence += " Its requirements are summaries, and only the publisher's text has authority."
        yield Coverage(str(standard.id), sentence, standard.id in followed)


def _other_duties(evaluator: ClaimEvaluator) -> Iterator[LeftOut]:
    """Yield a caveat for each standard that the stated roles and risk classes narrow."""
    for id in evaluator.requirements.classifications:
        own = evaluator.requirements.of(evaluator.project.registry.standard(id))
        if (count := sum(each.binds_others for each in own)) and id in (evaluator.only or [id]):
            what = f"the duties of other roles or risk classes under {id} ({counted(count, 'requirement')})"
            yield LeftOut(what, ())


def _losses(evaluator: ClaimEvaluator) -> Iterator[LeftOut]:
    """Yield a caveat for reports each time that a person accepted the loss of events from an event log."""
    marks = evaluator.ledger.checkpoints if evaluator.shows_rule("agent") else []
    for mark in sorted(marks, key=lambda mark: mark.recording.header.at):
        if mark.entry.reason:
            when = format_day(mark.recording.header.at)
            yield LeftOut(f"an event log had lost a part by {when}, for this reason: {mark.entry.reason}", ())


def _backdating(evaluator: ClaimEvaluator) -> Iterator[LeftOut]:
    """Yield a caveat if the report is dated more than a day before the newest evidence in the ledger."""
    newest = max(
        (format_day(recording.header.at) for recording in evaluator.ledger.recordings.values()), default=""
    )
    as_of = evaluator.project.today
    if as_of < date.max and newest > format_day(as_of + timedelta(days=1)):  # a day's grace for time zones
        yield LeftOut(f"nothing expires after {as_of}, though the evidence runs to {newest}", ())


def _left_out(evaluator: ClaimEvaluator) -> Iterator[LeftOut]:
    """Yield what the evidence does not cover, such as files that the config excludes or rules that are off.

    This includes the recorded test and scanner reports, since no evidence depends on their contents.
    """
    project, config = evaluator.project, evaluator.project.config
    if config.exclude:
        yield LeftOut("no rule looks at the files", config.exclude)
    if config.prose.paths is not None and evaluator.shows_rule("prose"):
        yield LeftOut("prose is read only", config.prose.paths)
    for source in config.themes:
        if source.conventions is False and evaluator.shows_rule("theme"):
            yield LeftOut("only the pairs that the config lists are tested", tuple(map(str, source.path)))
    if not evaluator.only and (reports := evaluator.current_state.reports_among_the_files()):
        yield LeftOut("no evidence is bound to the recorded reports", reports)
    everywhere = (project.profile.rules if project.has_profile else {}) | config.rules
    for rules, paths in (
        (everywhere, ()),
        *((override.rules, override.paths) for override in config.overrides),
    ):
        off = (rule for rule, level in rules.items() if level == "off" and evaluator.shows_rule(rule))
        yield from (LeftOut(f"{rule} is switched off", paths) for rule in off)


class StandardView(Struct, frozen=True):
    """One standard as `zag-audit evidence` shows it, with a count of its requirements by status."""

    id: str
    title: str
    edition: str | None
    enforcement: Enforcement
    level: str | None
    origin: str
    counts: dict[Result, int]
    tracked: bool = False
    """Whether the team follows the standard without claiming it."""
    classification: Classification | None = None
    """The roles and risk classes that the team states, if the standard has any."""


class Statement(Struct, frozen=True, kw_only=True):
    """The status of a project's standards and requirements, as `zag-audit evidence` shows it."""

    standards: list[StandardView]
    requirements: list[RequirementView]
    other_evidence: list[EntryView]
    """The recorded commands and attestations that no listed requirement uses, or uses only in part."""
    replaced_not_shown: int
    counts: dict[Result, int]
    """The number of claimed requirements that have each status."""

    @property
    def other_failures(self) -> list[EntryView]:
        """The failed or errored ledger entries that no listed requirement uses in full.

        The counts of requirements by status do not show these.
        """
        # Our own scan holds nothing but results for criteria, so a claim that it fails already shows it.
        scans = {
            (entry.recording, entry.line)
            for requirement in self.requirements
            for entry in requirement.evidence
            if entry.command[:2] == SCAN_COMMAND and entry.result in ("failed", "errored")
        }
        return [
            entry
            for entry in self.other_evidence
            if (entry.status in ("failed", "errored") or entry.unresolved)
            and (entry.recording, entry.line) not in scans
        ]


class Change(Struct, frozen=True):
    """A requirement whose status differs between an earlier commit and today."""

    id: str
    before: Result | None
    """The status at the earlier commit. None if the requirement was not claimed then."""
    after: Result | None


def build_statement(evaluator: ClaimEvaluator, ids: Sequence[str] = ()) -> Statement:
    """Return the status of standards and their requirements, as `zag-audit evidence` shows it.

    `ids` selects standards or requirements. The default is all that the team claims or tracks.
    """
    chosen = [each for id in ids or evaluator.only for each in evaluator.requirements.named(id)] or [
        *evaluator.requirements.claimed(),
        *evaluator.requirements.tracked(),
    ]
    asked = {id.lower() for id in ids}
    shown = (each for each in chosen if not (ids and each.binds_others) or each.spec.id.lower() in asked)
    requirements = list({each.spec.id: evaluator.requirement(each) for each in shown}.values())
    standards = [
        StandardView(
            standard.id,
            standard.title,
            standard.edition,
            standard.enforcement,
            evaluator.requirements.level(standard),
            evaluator.project.registry.origin(standard.id),
            count_statuses(
                [r for r in requirements if r.standard == standard.id and (r.claimed or r.tracked)]
            ),
            standard.id in evaluator.project.tracked,
            evaluator.requirements.classifications.get(standard.id),
        )
        for standard in {each.standard.id: each.standard for each in chosen}.values()
    ]
    return Statement(
        standards=standards,
        requirements=requirements,
        counts=count_statuses([each for each in requirements if each.claimed]),
        other_evidence=[] if ids else list(_unused(evaluator, requirements)),
        replaced_not_shown=evaluator.replaced_not_shown,
    )


def changes_since(project: Project, ref: str, now: Statement, ids: Sequence[str]) -> list[Change]:
    """Return the claimed requirements whose status at the commit `ref` differs from that in `now`.

    That commit is evaluated with its own config and ledger, as of its own day.
    """
    with history.checked_out(project.root, ref) as root:
        # A ledger that --ledger names serves both sides, unless that commit holds it too.
        inner = relative_to(project.root, project.ledger)
        is_held = inner and (project.ledger == project.own_ledger or (root / inner).exists())
        try:
            ledger = root / inner if inner and is_held else project.ledger
            past = Project.open(root, history.commit_date(project.root, ref), ledger)
            # Only today's config decides which code may run.
            plugins = tuple(name for name in past.config.plugins if name in project.config.plugins)
            past.config = replace(past.config, plugins=plugins)
            then = build_statement(open_evaluator(past)[0])
        except ZagError as error:
            raise type(error)(f"At {ref}: {error}", error.hint) from error
    wanted = {id.lower() for id in (*ids, *(each.id for each in now.requirements))}
    before = {
        each.id: each.status
        for each in then.requirements
        if each.claimed and (not ids or each.id.lower() in wanted or each.standard.lower() in wanted)
    }
    after = {each.id: each.status for each in now.requirements if each.claimed}
    return [
        Change(id, before.get(id), after.get(id)) for id in after | before if before.get(id) != after.get(id)
    ]


def _unused(evaluator: ClaimEvaluator, requirements: list[RequirementView]) -> Iterator[EntryView]:
    """Yield the ledger's runs and attestations that no requirement uses as a whole.

    A requirement that names some tests uses only part of a run.
    """
    sources = (source for each in requirements for source in each.sources if source.uses_whole_entries)
    used = {(entry.recording, entry.line) for source in sources for entry in source.evidence}
    for state_name, records in evaluator.freshness.by_state():
        for record in records:
            if (record.recording.id, record.line) not in used and not isinstance(record.entry, CheckEntry):
                yield evaluator.entry_view(record, state_name)
