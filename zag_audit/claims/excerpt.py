"""Evaluates only the standards that one reader may see, for `report --only`.

Invariants:
- Each status is the one that the whole ledger gives, since all evidence of a name is kept or none.
- Evidence of any other name is never loaded, so no report can quote it.
- No changed file is named, since its name could tell of the claims that are withheld.
"""

from collections.abc import Sequence

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.core.english import brief_list, listed
from zag_audit.core.errors import ZagError, unknown_name_error
from zag_audit.ledger.entries import Attestation, contents_of
from zag_audit.ledger.store import Ledger, LedgerLine
from zag_audit.ledger.tags import SCAN, marks_of
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS
from zag_audit.readers.standards.registry import WCAG

ACCESSIBILITY_FAMILIES = ("theme", "a11y")
"""The families of rules whose findings are problems of accessibility."""


class ExcerptEvaluator(ClaimEvaluator):
    """An evaluator that knows only some standards, and the evidence that bears on their requirements."""

    def __init__(self, whole: ClaimEvaluator, ids: Sequence[str]) -> None:
        """Narrow an evaluator to the standards and profiles with these ids."""
        project = whole.project
        self.only = tuple(dict.fromkeys(each for id in ids for each in _standards(project, id)))
        standards = map(project.registry.standard, self.only)
        specs = [each.spec for standard in standards for each in whole.requirements.of(standard)]
        names = {name for spec in specs for name in spec.evidence_names}
        names.update(item.record.entry.name for spec in specs for item in whole.claim(spec).items)
        if any(spec.reads_scans for spec in specs):
            names.update(_names_of_scans(whole.ledger))
        self.names = frozenset(names)
        self.rules = {rule for spec in specs for rule in spec.checks}
        self.rules.update([*ACCESSIBILITY_FAMILIES, *PAGE_TOOLS] if WCAG in self.only else [])
        super().__init__(project, whole.ledger, wanted=lambda entry: entry.name in names)

    def shows(self, name: str) -> bool:
        return name in self.names

    def shows_rule(self, rule: str) -> bool:
        own = {*self.rules, *(each.partition("/")[0] for each in self.rules)}
        return rule in own or rule.partition("/")[0] in self.rules

    def changes(self, record: LedgerLine) -> None:
        return None

    def shared_words(self) -> list[str]:
        """Return the notes and attachments that one recording gave both to shown and to withheld claims.

        A note that was filled down a worksheet can be about any of its rows, as that of a renewal can.
        """
        shared: dict[str, None] = {}
        for _, records in self.ledger.history():
            shown, withheld = set[str](), set[str]()
            for entry in (each.entry for each in records if isinstance(each.entry, Attestation)):
                words = [f"the file {each.name}" for each in entry.attachments]
                words.append(f'the note "{entry.note}"')
                (shown if self.shows(entry.name) else withheld).update(words)
            shared |= dict.fromkeys(sorted(shown & withheld))
        return list(shared)

    def refuse_shared_words(self) -> None:
        """Raise an error if a note or a file was given to withheld claims too."""
        if shared := self.shared_words():
            raise ZagError(
                f"The pack would show what you also gave to withheld claims: {brief_list(shared, 10)}.",
                "Read that first. If this reader may see it, add --allow-shared.",
            )


def _standards(project: Project, id: str) -> list[str]:
    """Return the claimed or tracked standards that the id of a standard or of a profile names."""
    registry, followed = project.registry, [*project.claims, *project.tracked]
    if id.lower() in registry.profile_names:
        named = [registry.canonical_id(each) for each in registry.profile(id.lower()).standards]
    elif registry.canonical_id(id) in registry.ids:
        named = [registry.canonical_id(id)]
    else:
        raise unknown_name_error("standard or profile", id, [*followed, *registry.profile_names])
    if not (found := [str(each) for each in named if each in followed]):
        hint = f"It follows {listed(followed)}." if followed else 'Name one under "standards" in the config.'
        raise ZagError(f'"{id}" names no standard that this project claims or tracks.', hint)
    return found


def _names_of_scans(ledger: Ledger) -> set[str]:
    """Return the name of each run that ever held a scan of pages, since any scan can fail a criterion."""

    def is_scan(record: LedgerLine) -> bool:
        if record.recording.header.version > 1:
            return record.line in record.recording.scan_lines
        return bool(contents_of(record.entry)) and SCAN in marks_of(ledger.full_entry(record).entry)

    return {record.entry.name for _, records in ledger.history() for record in records if is_scan(record)}
