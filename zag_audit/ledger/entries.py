"""The types of line in a recording, and the lists of input files that entries are bound to.

These types are a stored format, which docs/formats/ledger.md specifies. Fields may only be added.
"""

from datetime import date
from hashlib import sha256
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from zag_audit.core.findings import Result
from zag_audit.ledger.importers.contents import Contents, ReportedMeasure
from zag_audit.workspace.activity.counts import Activity

FORMAT = "zag-audit-ledger"
VERSION = 2

Witness = Literal["observed", "reported", "unseen"]
"""How a run's end is known: we ran the command, or CI gave its exit status, or there is only a report."""

Extent = Literal["partial"]
"""How much of the product a failed attestation is about, if not the whole."""
NO_FILES = ("!**",)
"""The input globs of an attestation about the organisation. They match no file, while () matches all."""
SCAN_COMMAND = ("zag-audit", "scan")
"""The start of the command in the entry of a scan of our own."""
ABSENT = "absent"
"""What a list of files holds in place of the digest of a file that a page asked for in vain."""


class _Line(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    pass


class Inputs(_Line, frozen=True, kw_only=True):
    """The input files that a ledger entry depends on. The entry goes stale when their digest changes."""

    digest: str
    count: int
    globs: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    """The globs of a ledger entry's input files that matched no file when it was recorded."""
    files: dict[str, str | None] | None = None
    """In format 1, the digest of each input file by path, unless another entry stores the same list."""
    base: str | None = None
    """In format 1, the digest of another list of input files, on which this list builds.

    If set, `files` holds only what differs, with None for a removed file.
    """
    method: int = 1
    """The version of the algorithm that listed and digested a ledger entry's input files.

    Release 0.1.0 used version 1.
    """
    loaded: str | None = None
    """In a scan of pages, a digest of the paths in its list of files. They are inputs, whatever the globs."""
    cards: tuple[str, ...] = ()
    """In a run with measures, the paths of the model cards. They show its results, so are no inputs."""


UNBOUND = Inputs(digest="", count=0)
"""The inputs of a rule's entry as it is stored, with a `binding` in their place."""


class Binding(_Line, frozen=True, kw_only=True):
    """The input files and settings that the results of several rules share, stored once in the header."""

    inputs: Inputs
    settings: str


class Header(_Line, frozen=True, kw_only=True):
    """The first line of a ledger file: its format, the earlier files it builds on, its time and commit."""

    format: str
    version: int
    parents: tuple[str, ...]
    at: str
    tool: str
    commit: str | None = None
    dirty: bool = False
    """Whether the project had uncommitted changes when this ledger file was written."""
    older: tuple[str, ...] = ()
    """The parents that have format 1. In a pack, only such a file may be replaced by a copy."""
    copy_of: str | None = None
    """In a pack that withholds part of a ledger file of format 1, the id of that file."""
    signers: tuple[str, ...] = ()
    """The public key of each signature that ends this ledger file."""
    bindings: tuple[Binding, ...] = ()
    lines: tuple[str, ...] = ()
    """The tag, a space and the digest of each further line of this ledger file, but for signatures."""


class CheckEntry(_Line, frozen=True, kw_only=True, tag="check"):
    """The recorded result of one rule in one run of the gate."""

    name: str
    variant: str = ""
    result: Result
    inputs: Inputs = UNBOUND
    settings: str = ""
    """A digest of the rule's settings, its word lists and zag-audit's version.

    When it changes, the rule's recorded result goes stale.
    """
    examined: int
    faults: int = 0
    why: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    partial: bool = False
    complete: bool = False
    """Whether the rule was applied to all its subjects, so that what it did not meet is absent."""
    paths: tuple[str, ...] = ()
    """The files in which the rule has findings."""
    aspects: dict[str, Result] | None = None
    expires: date | None = None
    plugins: dict[str, str] = {}
    """The version of each plug-in that gave the rule, or that read its files."""
    binding: int | None = None
    """The place, from 0, of the rule's inputs and settings among the header's bindings."""
    details: str | None = None
    """The digest of the stored list that holds `paths`, if they are many."""


class ReportFile(_Line, frozen=True, kw_only=True):
    """A test or scanner report from a recorded command: its path, digest and parsed contents."""

    path: str
    sha256: str | None = None
    modified: str | None = None
    """A test or scanner report's modification time in nanoseconds, which tells a new report from an old one.

    It is stored as text, since JavaScript would round the number.
    """
    contents: Contents | None = None
    """The tests, findings and measured values parsed from a tool's report. Absent if it was unusable."""
    other_paths: tuple[str, ...] = ()
    """The further files of a report that was joined from many, unless an earlier run has named them."""


class Holding(_Line, frozen=True):
    """How many pages of a scan hold one kind of content, such as video, and the first of them."""

    count: int
    page: str


class ModelIdentity(_Line, frozen=True, kw_only=True):
    """A declared AI model as it was at one time. A measure counts only while its model is still the same."""

    name: str = ""
    version: str = field(default="", name="model_version")
    revision: str = ""
    weights: str = ""
    """The digest of the list of the model's files, or "" if it declares none, or `ABSENT`."""
    aliases: tuple[str, ...] = ()
    """The model's other names. A run keeps those that its reports used, or all if the model has no name."""

    def is_still(self, now: "ModelIdentity") -> bool:
        """Return whether a model that was measured is the same as a declared one."""
        has_aliases = set(self.aliases) <= set(now.aliases) if self.name else self.aliases == now.aliases
        return has_aliases and replace(self, aliases=()) == replace(now, aliases=())


class RunEntry(_Line, frozen=True, kw_only=True, tag="run"):
    """The recorded result of one run of a command, such as a test suite, with its reports."""

    name: str
    variant: str = ""
    result: Result
    inputs: Inputs
    witness: Witness
    why: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    command: tuple[str, ...] = ()
    folder: str = ""
    exit_status: int | None = None
    started: str | None = None
    finished: str | None = None
    platform: str = ""
    tools: dict[str, str] = {}
    report_patterns: tuple[str, ...] = ()
    reports: tuple[ReportFile, ...] = ()
    outputs: tuple[str, ...] = ()
    """The git-ignored files that the recorded command wrote and that match its input globs.

    They do not count as its inputs. Those that an earlier run of this name has listed are left out.
    """
    omitted: dict[str, bool] = {}
    """The ids of tests that earlier runs had and the source still defines, but that this test run left out.

    Each id maps to whether an earlier run has run that test on the same input files.
    """
    plugins: dict[str, str] = {}
    """The version of each plug-in that read one of the run's reports."""
    details: str | None = None
    """The digest of the stored list that holds the run's tests, alerts and pages, if they are many."""
    pages: tuple[str, ...] = ()
    """The files, folders, globs and addresses that `zag-audit scan` was given. Empty in any other run."""
    criteria: tuple[str, ...] = ()
    """The numbers of the WCAG success criteria for which that scan ran a rule."""
    holdings: dict[str, Holding] | None = None
    """The kinds of content that such a scan saw on its pages. None in any other run."""
    expires: date | None = None
    models: tuple[ModelIdentity, ...] = ()
    """The declared AI models that the run measured. The run goes stale when one of them changes."""
    chosen_model: str = ""
    """The name that `--model` gave."""


class Attachment(_Line, frozen=True):
    """A document that is kept with an attestation, by the digest of its bytes."""

    name: str
    sha256: str
    size: int
    path: str | None = None
    """The document's path from the root, if it lives in the repository."""


class Renewal(_Line, frozen=True, kw_only=True):
    """The last full test behind a renewed attestation: its day, who made it, and what they noted."""

    tested: date
    by: str
    note: str


class Attestation(_Line, frozen=True, kw_only=True, tag="attestation"):
    """A named person's statement that one requirement passes or fails on the input files."""

    name: str
    """The id of the attested requirement, in the form STANDARD/ID."""
    variant: str = ""
    result: Literal["passed", "failed"]
    inputs: Inputs
    by: str
    note: str
    questions: tuple[str, ...] = ()
    expires: date | None = None
    extent: Extent | None = None
    renewal: Renewal | None = None
    """The last full test, if this attestation only confirms that its result still holds."""
    attachments: tuple[Attachment, ...] = ()
    documents: dict[str, str] = {}
    """The digest, as for an input file, of each attachment that lives in the repository, by its path.

    They are kept apart from `inputs`, so that an attestation replaces another whatever each has attached.
    """


class Acknowledgement(_Line, frozen=True, kw_only=True, tag="acknowledgement"):
    """A team's statement of why some recordings are missing, after which the ledger verifies without them."""

    missing: tuple[str, ...]
    reason: str
    by: str | None = None


class Retirement(_Line, frozen=True, kw_only=True, tag="retirement"):
    """A ledger entry that withdraws evidence: earlier entries of one name and variant no longer count.

    In "tests@linux", the name is "tests" and the variant is "linux".
    """

    name: str
    variant: str = ""
    reason: str
    by: str | None = None


class Checkpoint(_Line, frozen=True, kw_only=True, tag="checkpoint"):
    """The length and last link of an event log at one time, by which a later cut or rewrite is detected.

    Each clone of a repository has an event log of its own.
    """

    place: str
    """A digest of the machine's name and the repository's path, which tells where the event log was kept."""
    clone: str | None = None
    """A digest that tells the git clone which held the event log from a later clone in the same folder."""
    first_link: str
    events: int
    link: str
    activity: Activity
    undecided: int = 0
    """The number of findings in the event log so far about agent actions with no matching policy decision."""
    mismatches: int = 0
    """The number of policy decisions in the event log so far that a replay of the policy did not confirm."""
    reason: str | None = None
    """The reason that a person gave for accepting that the event log has lost events."""
    by: str | None = None
    gives_up: tuple[str, ...] = ()
    """The event log's digests in earlier ledger entries that the log no longer matches.

    The log is no longer verified against those entries.
    """


class StoredList(_Line, frozen=True, kw_only=True, tag="list"):
    """A list that entries name by its digest: their input files, or their details, such as tests."""

    digest: str
    base: str | None = None
    """The digest of the list on which this one builds. If set, `rows` holds only what differs."""
    rows: dict[str, str | None]
    """The value of each row by its name, or None for a row of the base that is gone."""


class AttachedFile(_Line, frozen=True, kw_only=True, tag="file"):
    """The bytes of a document that attestations name by its digest."""

    sha256: str
    data: bytes


class Signature(_Line, frozen=True, kw_only=True, tag="signature"):
    """The last line of a signed ledger file: an Ed25519 signature that covers all lines before it."""

    key: str
    """An Ed25519 public key, as OpenSSH writes it."""
    signature: bytes


Evidence = CheckEntry | RunEntry | Attestation
"""A ledger entry with a result that depends on input files: a rule's, a command's or an attestation's."""
Entry = Evidence | Acknowledgement | Retirement | Checkpoint
Line = Entry | StoredList | AttachedFile
"""Anything that a ledger file holds between its header and its signatures."""


def kind_of(entry: Entry) -> str:
    """Return the "type" field with which a ledger entry is stored, such as "run"."""
    return str(entry.__struct_config__.tag)


def contents_of(entry: Evidence) -> list[Contents]:
    """Return the parsed contents of each usable report in a run's ledger entry. Other entries have none."""
    reports = entry.reports if isinstance(entry, RunEntry) else ()
    return [report.contents for report in reports if report.contents]


def measures_of(entry: Evidence) -> list[ReportedMeasure]:
    """Return the measured values in all the reports of a run. Other entries have none."""
    return [measure for contents in contents_of(entry) for measure in contents.measures]


def models_of(entry: Evidence) -> tuple[ModelIdentity, ...]:
    """Return the declared AI models that a run measured. Other entries have none."""
    return entry.models if isinstance(entry, RunEntry) else ()


def pages_of(entry: Evidence) -> tuple[str, ...]:
    """Return the list of pages that `zag-audit scan` was given for an entry. Other entries have none."""
    return entry.pages if isinstance(entry, RunEntry) else ()


def label(entry: Evidence | Retirement) -> str:
    """Return a ledger entry's name as users write it: "tests", or "tests@linux" if it has a variant."""
    return f"{entry.name}@{entry.variant}" if entry.variant else entry.name


Listing = dict[str, str]
"""The state of a set of project files, as a mapping from each file's path to its digest."""


class Difference(Struct, frozen=True):
    """The paths of the files that were changed, added and removed between two states of a project."""

    changed: list[str] = []
    added: list[str] = []
    removed: list[str] = []

    @property
    def paths(self) -> list[str]:
        return [*self.changed, *self.added, *self.removed]


def digest_of(listing: Listing) -> str:
    """Return one SHA-256 digest for a whole list of files, whatever its order."""
    names = sorted(listing)
    parts = ["DIGEST", " ", "NAME", "\0"] * len(names)  # to fill these in takes half the time of a loop
    parts[::4] = listing.values() if names == list(listing) else map(listing.__getitem__, names)
    parts[2::4] = names
    return sha256("".join(parts).encode()).hexdigest()


def difference(before: Listing, after: Listing) -> Difference:
    """Return the files changed, added and removed between two mappings of path to digest."""
    if before == after:
        return Difference()
    return Difference(
        sorted(name for name, digest in after.items() if before.get(name, digest) != digest),
        sorted(after.keys() - before.keys()),
        sorted(before.keys() - after.keys()),
    )


def delta(base: Listing, listing: Listing) -> dict[str, str | None]:
    """Return what differs between two mappings of path to digest: each new digest, or None if removed."""
    return {name: listing.get(name) for name in sorted(difference(base, listing).paths)}
