"""`EvidenceSpec`, which says what evidence one requirement needs."""

from msgspec import Struct

from zag_audit.core.english import brief_list
from zag_audit.ledger.tags import SCAN_PREFIX


class EvidenceSpec(Struct, frozen=True, kw_only=True):
    """The sources of evidence that one requirement needs: its rules, runs, tests, questions and signers."""

    id: str
    checks: tuple[str, ...] = ()
    aspect: str | None = None
    """The only kind of a rule's findings that bears on the requirement, such as "text" for contrast.

    None means that all kinds do.
    """
    runs: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    criterion: str | None = None
    """The requirement's number, if it is a WCAG success criterion. Any scan of pages can then fail it."""
    pages: tuple[str, ...] = ()
    """The pages of which the criterion needs a current scan, as the config lists them."""
    not_applicable: str | None = None
    signers: dict[str, str] | None = None
    """The signers' names by public key. One of them must sign evidence for it to pass this requirement.

    None if no signature is needed.
    """
    same_as: str | None = None
    """The requirement whose sources these are, if this one only takes it in by reference."""
    needs: tuple["EvidenceSpec", ...] = ()
    """The other requirements that must each pass too, unless they do not apply."""

    @property
    def needs_name(self) -> str:
        """The name of the source that the needed requirements make up, or "" if there are none."""
        return brief_list([each.id for each in self.needs], 1)

    @property
    def attested_as(self) -> str:
        """The name under which the ledger keeps attestations of the requirement."""
        return self.same_as or self.id

    @property
    def evidence_names(self) -> set[str]:
        """The names of the attestations, rules and runs that the requirement asks for."""
        runs = (*self.runs, *(name.partition("@")[0] for name in self.runs))
        needed = (name for each in self.needs for name in each.evidence_names)
        return {self.id, self.attested_as, *self.checks, *runs, *needed}

    @property
    def reads_scans(self) -> bool:
        """Whether a scan of pages can bear on the requirement, whatever the name of its run."""
        by_name = any(glob.startswith(SCAN_PREFIX) for glob in self.tests)
        return bool(self.criterion) or by_name or any(each.reads_scans for each in self.needs)
