"""The formats of a pack's manifest.json and basis.json, and the listing and hashing of its files.

docs/formats/ledger.md is the contract for these formats: add to them, and never remove.
"""

import os
from collections.abc import Iterator
from datetime import date, datetime
from hashlib import file_digest
from pathlib import Path
from typing import Literal

from msgspec import Struct

from zag_audit.claims.classification import Classification
from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location, Text
from zag_audit.ledger.entries import ModelIdentity
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import CurrentDigests
from zag_audit.project.files import FORMAT, MANIFEST
from zag_audit.readers.governance.metrics import Metric, MetricRegistry

VERSION = 2
RULES = 2
"""The current edition of the logic that derives a requirement's status from the ledger.

Each pack stores its edition in `Basis.rules`.
"""
SIGNATURE = "manifest.sig"
REPORT = "report.json"
BASIS = "basis.json"
LEDGER = "ledger"

# File managers drop these into any folder that someone opens.
_FILE_MANAGER_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


class PackStamp(Struct):
    """The format name and version, which the manifest of every pack version holds."""

    format: str
    version: int

    def refuse_newer(self, folder: Path, hint: str) -> None:
        """Raise an error if the pack's format version is newer than this release can read."""
        if self.format == FORMAT and self.version > VERSION:
            message = f"This pack has format version {self.version}. This release reads up to {VERSION}."
            raise ZagError(message, hint, Location((folder / MANIFEST).as_posix()))


class Manifest(Struct, frozen=True, kw_only=True):
    """A pack's manifest.json, which says what wrote the pack and lists each file with its digest."""

    format: str
    """The name of the pack format. It must be manifest.json's first key, since that identifies a pack."""
    version: int
    tool: str
    generated: datetime
    project: str
    own_templates: list[str] = []
    """The built-in report templates that the team replaced with its own when this pack was written."""
    files: dict[str, str]
    """The SHA-256 digest of each file by path, except for the manifest and its signature."""


class Threshold(Struct, frozen=True, kw_only=True):
    """The pass mark of one metric of a model, such as accuracy, as a pack's basis.json stores it."""

    name: str
    unit: str | None
    dataset: str | None
    split: str | None
    direction: Literal["higher", "lower"]
    threshold: float
    model: str | None = None


class Basis(Struct, frozen=True, kw_only=True):
    """A pack's basis.json: all that is needed, besides the ledger, to derive each claim's status again."""

    day: date
    digests: dict[str, list[str]]
    settings: dict[str, str]
    demands: list[EvidenceSpec]
    thresholds: list[Threshold]
    rules: int = 1
    """The edition of the logic that derived this pack's statuses from the ledger.

    In edition 1, a recorded failure could stop counting even though no later test had passed.
    """
    plugins: dict[str, str] = {}
    """The version of each plug-in when the pack was written.

    Verifying the pack compares these with the versions in ledger entries, and loads no plug-in.
    """
    documents: dict[str, str] = {}
    """The digest of each file of the repository that an attestation has attached, by path."""
    models: tuple[ModelIdentity, ...] = ()
    """Each declared AI model when the pack was written, if the ledger holds measures."""
    unbound_reports: tuple[str, ...] = ()
    """The digest and time of each report of an earlier release whose measures may be of another model."""
    classifications: dict[str, Classification] = {}
    """The roles and risk classes that the team states, by standard."""
    duties: list[str] = []
    """The requirements of those standards that bind the team, each of which the report must count."""

    @property
    def today(self) -> CurrentDigests:
        """The pack's date, digests, settings and plug-in versions, which tell if ledger entries are stale."""
        return CurrentDigests(
            self.day,
            {scope: set(digests) for scope, digests in self.digests.items()},
            self.settings,
            self.plugins,
            self.documents,
            self.models,
            self.unbound_reports,
        )

    @property
    def metrics(self) -> MetricRegistry:
        """The pack's thresholds, as the registry of metrics that decides whether a measured value passes."""

        def text(value: str | None) -> Text | None:
            return None if value is None else Text(value)

        return MetricRegistry(
            tuple(
                Metric(
                    name=Text(each.name),
                    unit=text(each.unit),
                    dataset=text(each.dataset),
                    split=text(each.split),
                    model=text(each.model),
                    direction=each.direction,
                    threshold=each.threshold,
                )
                for each in self.thresholds
            )
        )


def basis_of(evaluator: ClaimEvaluator, day: date) -> Basis:
    """Return a pack's basis.json: the inputs, besides the ledger, of each claim's status as of `day`."""
    known, only = evaluator.requirements, evaluator.only
    stated = {id: each for id, each in known.classifications.items() if not only or id in only}
    return Basis(
        classifications=stated,
        duties=[each.spec.id for id in stated for each in known.named(id) if each.claimed or each.tracked],
        rules=RULES,
        day=day,
        digests={scope: sorted(digests) for scope, digests in sorted(evaluator.today.digests.items())},
        settings=dict(sorted(evaluator.today.settings.items())),
        plugins=evaluator.today.plugins,
        documents=dict(sorted(evaluator.today.documents.items())),
        models=evaluator.today.models,
        unbound_reports=evaluator.today.unbound_reports,
        demands=list(evaluator.demands.values()),
        thresholds=[
            Threshold(**{field: getattr(metric, field) for field in Threshold.__struct_fields__})
            for metric in evaluator.governance.metrics.metrics
        ],
    )


def files_in(folder: Path) -> Iterator[str]:
    """Yield the relative path of each file and link below `folder`, except those like .DS_Store.

    No link is followed.
    """
    for place, folders, names in os.walk(folder):
        links = (name for name in folders if Path(place, name).is_symlink())
        for name in (*names, *links):
            if not _is_file_manager_file(Path(place, name)):
                yield Path(place, name).relative_to(folder).as_posix()


def digest_of_file(file: Path) -> str | None:
    """Return the SHA-256 digest of a regular file, or None for a link or anything else."""
    if file.is_symlink() or not file.is_file():
        return None
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def _is_file_manager_file(file: Path) -> bool:
    if file.name.startswith("._") and file.is_file():  # macOS keeps a file's attributes in such a twin
        with file.open("rb") as stream:
            return stream.read(4) == b"\0\x05\x16\x07"
    return file.name in _FILE_MANAGER_FILES
