"""Evaluates requirements against a verified ledger and today's files, and explains each status."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import asdict, astuple, replace

from zag_audit.checks.pages import place_of
from zag_audit.claims.applicability import contradiction, current_holdings
from zag_audit.claims.current_state import CurrentState
from zag_audit.claims.model_identities import model_changes
from zag_audit.claims.renewal import renewal_commands
from zag_audit.claims.requirements import ClaimedRequirement, ClaimedRequirements, signer_views
from zag_audit.core.english import brief_list
from zag_audit.gate.acceptance import covers, rule_waivers
from zag_audit.ledger.codec import LedgerFile
from zag_audit.ledger.entries import (
    FORMAT,
    VERSION,
    Attachment,
    Attestation,
    CheckEntry,
    Difference,
    Evidence,
    Header,
    RunEntry,
    contents_of,
    kind_of,
    pages_of,
)
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.failures import with_open_failures
from zag_audit.ledger.freshness import State, classify_entries, load_full_entries, unretired_history
from zag_audit.ledger.outcome import WORST_FIRST, conclude
from zag_audit.ledger.sources import EvidenceItem, EvidenceSource, evaluate_entry
from zag_audit.ledger.status import Claim, status
from zag_audit.ledger.store import Ledger, LedgerLine
from zag_audit.ledger.views import (
    AttachmentView,
    ChapterView,
    EntryView,
    RequirementView,
    SourceView,
    WaiverView,
    attachment_link,
)
from zag_audit.project.config import Waiver
from zag_audit.project.project import Project
from zag_audit.project.snapshot import WorkTreeSnapshot

_MOST_PATHS = 100
_THIS_RUN = LedgerFile("", Header(format=FORMAT, version=VERSION, parents=(), at="", tool=""))


class ClaimEvaluator:
    """Gives the status of requirements and entries, from a project's ledger and today's files.

    It does not verify the ledger: the caller must have done so.
    """

    only: tuple[str, ...] = ()
    """The standards to which an `ExcerptEvaluator` is narrowed. Empty for all."""

    def __init__(
        self,
        project: Project,
        ledger: Ledger,
        own_checks: Sequence[CheckEntry] | None = None,
        wanted: Callable[[Evidence], bool] = lambda _: True,
        snapshot: WorkTreeSnapshot | None = None,
    ) -> None:
        """Sort the ledger's entries into current, stale, and replaced by a later entry.

        `own_checks` are the rule results of the gate's present run. If given, they replace all recorded rule
        results. Entries that `wanted` rejects are ignored, which saves computing their files' digests.
        """
        self.project = project
        self.ledger = ledger
        self.flags = (
            [] if project.ledger == project.own_ledger else ["--ledger", str(project.ledger.resolve())]
        )
        """The flags that a suggested command needs to write to this ledger."""
        self.governance = project.governance
        self.current_state = CurrentState(project, ledger, snapshot)

        # 1. Take the wanted entries that are not retired.
        def counts(entry: Evidence) -> bool:
            return wanted(entry) and not (own_checks is not None and isinstance(entry, CheckEntry))

        history = [
            (each, [r for r in records if counts(r.entry)]) for each, records in unretired_history(ledger)
        ]
        # 2. Compute today's digests, and sort the entries into current, stale and replaced.
        self.today = self.current_state.today(history)
        found = classify_entries(history, self.today)
        # 3. Load the long lists of the entries that are left.
        shown = load_full_entries(found, ledger)
        self.replaced_not_shown = len(found.replaced) - len(shown.replaced)
        # 4. Bring back each failure that nothing has ended.
        self.freshness = with_open_failures(shown, history, self.today, ledger.full_entry)
        # 5. Add the results of the gate's own run, which are current by definition.
        self.freshness.current.extend(LedgerLine(_THIS_RUN, 0, entry) for entry in own_checks or ())
        self.demands: dict[str, EvidenceSpec] = {}
        """The sources of evidence of each requirement that has been evaluated, by its id."""
        self._views: dict[str, RequirementView] = {}

    @cached_property
    def requirements(self) -> ClaimedRequirements:
        """The project's claimed and tracked requirements."""
        return ClaimedRequirements(self.project)

    def shows(self, name: str) -> bool:
        """Return whether reports may speak of the requirement or the evidence with this name."""
        return True

    def shows_rule(self, rule: str) -> bool:
        """Return whether reports may speak of this rule, or of a rule of this family."""
        return True

    def claim(self, spec: EvidenceSpec) -> Claim:
        """Return a requirement's status, from the ledger's evidence for the rules and tests that it needs."""
        return status(spec, self.freshness, self.governance.metrics)

    def sources(self, spec: EvidenceSpec) -> list[SourceView]:
        """Return each source of a requirement's evidence, such as a rule or a run, as reports show it."""
        return [self._source(spec, source) for source in self.claim(spec).sources]

    def requirement(self, declared: ClaimedRequirement) -> RequirementView:
        """Return a requirement's view, with its status, waivers and evidence. Each is evaluated once."""
        id = declared.spec.id
        if id not in self._views:
            self.demands[id], self._views[id] = declared.spec, self._requirement(declared)
        return self._views[id]

    def _requirement(self, declared: ClaimedRequirement) -> RequirementView:
        spec, requirement = declared.spec, declared.requirement
        claim = self.claim(spec)
        sources = [self._source(spec, source) for source in claim.sources]
        unmet = [
            source for source in sources if source.status != "passed" and claim.status != "not-applicable"
        ]
        waivers = list(map(waiver_view, self._unexpired(declared.waivers)))
        by_rule = bool(unmet) and all(source.waivers for source in unmet)
        if by_rule:
            waivers += dict.fromkeys(waiver for source in unmet for waiver in source.waivers)
        worst_first = sorted(unmet, key=lambda source: WORST_FIRST.index(source.status))
        waived = bool(waivers) and claim.status not in ("passed", "not-applicable")
        is_taken = spec.same_as and claim.status != "not-applicable"
        seen = spec.not_applicable and contradiction(spec, current_holdings(self.freshness))
        chapter = requirement and declared.standard.chapter_of(requirement)
        return RequirementView(
            id=spec.id,
            standard=declared.standard.id,
            title=requirement.title if requirement else declared.standard.title,
            statement=requirement.statement if requirement else "",
            level=requirement.level if requirement else None,
            claimed=declared.claimed,
            required=declared.claimed,
            tracked=declared.tracked,
            status=claim.status,
            why=[
                *_own_reasons(declared, claim),
                *([f"The config says that it does not apply, but a scan saw {seen}."] if seen else []),
                *dict.fromkeys(why for source in worst_first for why in source.why),
                *([f"It takes the status of {spec.same_as}."] if is_taken else []),
            ],
            renew=list(dict.fromkeys(command for source in unmet for command in source.renew)),
            not_applicable=spec.not_applicable,
            applicable=None if spec.not_applicable else self.requirements.reasons_to_apply.get(spec.id),
            waived=waived,
            waivers=waivers if waived else [],
            sources=sources,
            evidence=[entry for source in sources for entry in source.evidence],
            chapter=ChapterView(str(chapter.id), chapter.title) if chapter else None,
            same_as=spec.same_as,
            adapts=str(requirement.adapts) if requirement and requirement.adapts else None,
        )

    def entry_view(self, record: LedgerLine, state: State) -> EntryView:
        """Return the view of a ledger entry that reports show, with the entry's own result and reasons."""
        reasons, notes = evaluate_entry(record.entry, self.governance.metrics)
        return self._entry(EvidenceItem(record, state, *conclude(reasons), tuple(notes)))

    def changes(self, record: LedgerLine) -> Difference | None:
        """Return which of an entry's inputs and attached files differ today, or None if that is unknown."""
        inputs, attached = self.current_state.changes(record), self.today.changed_documents(record.entry)
        if not (inputs and attached.paths):
            return inputs
        return Difference(
            *(sorted({*a, *b}) for a, b in zip(astuple(inputs), astuple(attached), strict=True))
        )

    def _source(self, spec: EvidenceSpec, source: EvidenceSource) -> SourceView:
        evidence = list(map(self._entry, source.items))
        why = source.why
        if source.status == "stale":
            why = (*why, *dict.fromkeys(reason for entry in evidence for reason in entry.stale_because))
        waivers = self._covering_waivers(spec, source) if source.status == "failed" else []
        if source.kind == "requirements" and source.status != "passed":
            waivers = self._waivers_of_needed(spec)
        return SourceView(
            source.kind,
            source.name,
            source.status,
            why,
            renewal_commands(spec, source, self.flags),
            evidence,
            waivers,
        )

    def _waivers_of_needed(self, spec: EvidenceSpec) -> list[WaiverView]:
        """Return the waivers of the unmet requirements that another needs, or [] unless all are waived."""
        found = []
        for each in spec.needs:
            view = self._views.get(each.id) or self._requirement(self.requirements.find(each.id))
            if not (view.is_met or view.waived):
                return []
            found += view.waivers
        return list(dict.fromkeys(found))

    def _covering_waivers(self, spec: EvidenceSpec, source: EvidenceSource) -> list[WaiverView]:
        """Return the unexpired waivers of a rule's or a scan's findings, or [] unless all are waived."""
        live, found = self._unexpired(rule_waivers(self.project)), []
        for item in source.items:
            if item.state != "current" or item.result == "passed":
                continue
            if not (places := _places_of_findings(spec, source, item.record.entry)):
                return []
            for rule, path in places:
                if not (waiver := next((w for w in live if covers(w, rule, path)), None)):
                    return []
                found.append(waiver_view(waiver))
        return list(dict.fromkeys(found))

    def _unexpired(self, waivers: Iterable[Waiver]) -> list[Waiver]:
        return [waiver for waiver in waivers if waiver.expires >= self.project.today]

    def _entry(self, item: EvidenceItem) -> EntryView:
        recording, entry = item.record.recording, item.record.entry
        view = EntryView(
            recording=recording.id or None,
            line=item.record.line,
            type=kind_of(entry),
            name=entry.name,
            variant=entry.variant,
            state=item.state,
            result=item.result,
            why=item.why,
            notes=item.notes,
            at=recording.header.at,
            commit=recording.header.commit,
            dirty=recording.header.dirty,
            signed_by=signer_views(recording, self.requirements.signers),
            inputs=pages_of(entry) or entry.inputs.globs,
            expires=entry.expires,
        )
        if isinstance(entry, RunEntry):
            view = replace(view, witness=entry.witness, command=entry.command, tools=entry.tools)
        if isinstance(entry, Attestation):
            files = tuple(map(self._attachment, entry.attachments))
            view = replace(view, by=entry.by, extent=entry.extent, renewal=entry.renewal, attachments=files)
        if item.state != "stale":
            return view
        changes = self.changes(item.record)
        changes = changes and Difference(*(paths[:_MOST_PATHS] for paths in astuple(changes)))
        reasons = tuple(self._why_stale(item.record))
        return replace(view, stale_because=reasons, changes=changes, unresolved=item.record.unresolved)

    def _attachment(self, attachment: Attachment) -> AttachmentView:
        is_held = attachment.sha256 in self.ledger.attached
        return AttachmentView(**asdict(attachment), link=attachment_link(attachment) if is_held else None)

    def _why_stale(self, record: LedgerLine) -> Iterator[str]:
        """Yield a sentence for each reason why a ledger entry is stale.

        It may have expired, or its rule settings, plug-ins, measured models or input files may have changed.
        """
        entry = record.entry
        if self.today.has_expired(entry):
            yield f"It held until {entry.expires}."
        if isinstance(entry, CheckEntry) and entry.settings != self.today.settings.get(entry.name):
            yield "The rule's settings, its word lists or the version of zag-audit have changed."
        for name, then in (plugins := self.today.changed_plugins(entry)).items():
            now = f"is {self.today.plugins[name]} now" if name in self.today.plugins else "is no longer named"
            yield f'The plug-in "{name}" was at version {then}, and {now}.'
        yield from model_changes(entry, self.today)
        if changes := self.changes(record):
            for what, paths in (
                ("Changed", changes.changed),
                ("New", changes.added),
                ("Gone", changes.removed),
            ):
                if paths:
                    yield f"{what}: {brief_list(paths, 5)}."
        elif not (plugins or self.today.matches(entry)):
            yield "Its files have changed." + ("" if self.only else " No recording lists them as they were.")


def waiver_view(waiver: Waiver) -> WaiverView:
    return WaiverView(**asdict(waiver))


def _places_of_findings(spec: EvidenceSpec, source: EvidenceSource, entry: Evidence) -> list[tuple[str, str]]:
    """Return the rule and path of each finding by which an entry fails a source, if waivers can cover it.

    A waiver accepts findings. It does not cover what the rule did not examine.
    """
    if isinstance(entry, CheckEntry):
        return [] if entry.partial else [(entry.name, path) for path in entry.paths]
    reports = contents_of(entry) if source.kind == "scan" and pages_of(entry) else []
    return [
        (f"{contents.format}/{alert.rule}", place_of(alert.path))
        for contents in reports
        for alert in contents.alerts
        if alert.fails and spec.criterion in alert.criteria
    ]


def _own_reasons(declared: ClaimedRequirement, claim: Claim) -> Iterator[str]:
    """Yield the reasons for a requirement's status that lie outside its evidence, such as having none."""
    if declared.binds_others:
        yield "It does not count, since it binds only other roles or risk classes than those stated."
    if declared.requirement is None:
        yield "This standard lists no requirement, so nothing can show that you meet it."
    elif claim.spec.not_applicable and claim.status != "not-applicable":
        yield "The config says that it does not apply, but its evidence has failed."
    elif not claim.sources and claim.status != "not-applicable":
        yield 'It has no source of evidence. Give it one under "requirements" in the config.'
    elif claim.idle_rules and claim.status == "passed":
        yield f"The attestation stands without {brief_list(claim.idle_rules)}, which had nothing to examine."
