"""Validates people's answers, from flags or from a worksheet, and records them as attestations."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.claims.record.attachments import FileToAttach, read_attachment
from zag_audit.claims.record.ledger_writer import LedgerWriter, missing_input_errors, validated_variant
from zag_audit.claims.record.worksheet_origin import WorksheetExports, WorksheetOrigin
from zag_audit.claims.requirements import ClaimedRequirements
from zag_audit.core.english import brief_list, is_placeholder
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location
from zag_audit.core.notation import parse_date
from zag_audit.ledger.entries import (
    NO_FILES,
    Attachment,
    Attestation,
    Evidence,
    Extent,
    Inputs,
    Listing,
    Renewal,
    difference,
    digest_of,
)
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import History, Key, covers, key_of, unretired_history
from zag_audit.ledger.store import LedgerLine
from zag_audit.project.files import relative_to
from zag_audit.project.globs import no_match_error
from zag_audit.project.input_files import portable_name
from zag_audit.project.snapshot import METHOD

# The commands that we suggest hold these words, for a person to replace.
_PLACEHOLDERS = {"by": ("", "NAME"), "note": ("", "TEXT")}
_UNKNOWN_EXPORT = (
    "The files have changed since the export, and this clone cannot tell which.",
    "Run this in the clone that exported it, or on those files.",
)
ORGANISATION_TERM = timedelta(days=365)
"""How long a pass about the organisation holds, unless its author gives another last day."""


class AttestationAnswer(Struct, frozen=True, kw_only=True):
    """A person's answer on one requirement, before it is validated and recorded."""

    spec: EvidenceSpec
    result: Literal["passed", "failed"]
    by: str
    note: str
    globs: tuple[str, ...]
    """The input globs that the person named. With none, the requirement's default applies."""
    expires: str | None
    variant: str | None
    extent: Extent | None = None
    attachments: tuple[Path, ...] = ()
    """The paths of the documents to keep with the attestation."""
    renewal: Renewal | None = None
    kept: tuple[Attachment, ...] = ()
    """The attachments that a renewal takes over, and that the ledger holds already."""
    row: Location | None = None
    """The place of this attestation's row in a CSV worksheet. None if it came from command-line flags."""
    origin: WorksheetOrigin | None = None
    """The state of the files when this answer's worksheet was exported. None means today's files."""
    quotes_question: bool = False
    """Whether the worksheet row quotes its requirement's question, and so came from an export.

    Exports of release 0.1.0 have no digest.
    """


class Attester:
    """Validates people's answers on requirements, and turns each into a ledger entry."""

    def __init__(self, writer: LedgerWriter, sheet: Path | None = None) -> None:
        self._writer = writer
        inner = sheet and relative_to(writer.project.root, sheet)
        self._sheet = inner and portable_name(inner)
        self._saved = sheet.stat().st_mtime_ns if sheet and sheet.is_file() else None
        self._exports = WorksheetExports(writer)
        self._listings: dict[tuple[str, ...], Listing] = {NO_FILES: {}}
        self._spellings: dict[str, str] = {}
        """Each glob of a scope as the config has it, with its place for an error, by its normal form."""
        self._attested: dict[tuple[tuple[str, ...], WorksheetOrigin | None], tuple[str, Listing | None]] = {}
        self._rows: dict[Key, Location | None] = {}
        self._requirements = ClaimedRequirements(writer.project)
        self._files: dict[Path, FileToAttach] = {}
        self._is_import = sheet is not None
        self._history = _attestations(writer.ledger.history())
        self._unretired = _attestations(unretired_history(writer.ledger))

    def entry(self, answer: AttestationAnswer) -> Attestation | None:
        """Turn a person's answer on a requirement into an attestation, or None if the ledger has it already.

        Repeats are dropped so that importing an old CSV worksheet cannot renew a pass that nobody retested.
        """
        try:
            entry = self._entry(answer)
        except ZagError as error:
            raise ZagError(error.message, error.hint, error.location or answer.row) from error
        # Within one recording, neither of two attestations could replace the other.
        if (first := self._rows.setdefault(key_of(entry), answer.row)) != answer.row and first:
            message = f"{entry.name} already has an attestation, in line {first.line}."
            raise ZagError(message, 'Keep one, or set them apart under "variant".', answer.row)
        globs = entry.inputs.globs
        if self._is_import and self._repeats(entry):
            return None
        if edited := difference(entry.documents, self._documents(answer)).paths:
            message = f"{brief_list(edited)} changed after the export, so the answer is about another text."
            raise ZagError(message, "Empty this row, and answer it again in a new export.", answer.row)
        listing = self._attested_files(globs, answer.origin)[1]
        if entry.result == "passed":
            self._validate_pass(answer, globs)
        return entry if listing is None else replace(entry, inputs=self._writer.inputs(listing, globs))

    def notes(self, answer: AttestationAnswer) -> list[str]:
        """Return a note if an attestation will not count as its author may expect, as when already stale."""
        spec, key = answer.spec, self._writer.key
        globs = self._globs(answer)
        if (then := self._attested_files(globs, answer.origin)[1]) != (today := self._listing(globs)):
            changed = brief_list(difference(then, today).paths) if then is not None else "Some files"
            return [f"It is stale already. {changed} changed after the worksheet was exported."]
        if answer.result != "passed":
            return []
        if not spec.questions:
            return ['The requirement asks no "person", so this can only take back an earlier failure.']
        if spec.signers is not None and not (key and key.public in spec.signers):
            return ["This pass will not count, since it lacks the signature that the config demands."]
        if any(not covers(self._entry(answer), failure) for failure in self._open_failures(answer)):
            return [f'An earlier failure on other inputs stays open. See "zag-audit evidence {spec.id}".']
        scope = self._requirements.find(spec.id).scope
        if scope and not answer.globs and globs != self._writer.globs(scope):
            return ["It takes the inputs of the failure that it ends, and not those of its scope."]
        for last in self._earlier(spec.attested_as, validated_variant(answer.variant), globs)[-1:]:
            assert isinstance(last.entry, Attestation)
            dropped = (
                last.entry.documents.keys() - self._documents(answer).keys() - self._listing(globs).keys()
            )
            if dropped:
                return [
                    f"It no longer attaches {brief_list(sorted(dropped))}, so a change there goes unseen."
                ]
        return []

    def write(self, entries: Sequence[Attestation]) -> str | None:
        """Write attestations and their attached files as one recording, if any. Return its path."""
        used = {each.sha256 for entry in entries for each in entry.attachments}
        files = {f.attachment.sha256: f.data for f in self._files.values() if f.attachment.sha256 in used}
        return self._writer.write(entries, attachments=files) if entries else None

    def validate_words(self, answer: AttestationAnswer) -> None:
        """Refuse an answer whose name or note says nothing, or whose extent or last day cannot be right."""
        self._last_day(answer.expires)
        for field, text in (("by", answer.by), ("note", answer.note)):
            # "TODO: add captions" is a fair note on a failure, but no ground for a pass.
            if text.strip() in _PLACEHOLDERS[field] or (answer.result == "passed" and is_placeholder(text)):
                what = f'The cell "{field}"' if answer.row else f"--{field}"
                raise ZagError(f"{what} says nothing.", "Say who evaluated it, and on what grounds.")
        if answer.extent and answer.result != "failed":
            message = "Only a failure can be partial."
            raise ZagError(message, 'If a part of the product fails, the result is "failed".')

    def _entry(self, answer: AttestationAnswer) -> Attestation:
        self.validate_words(answer)
        writer, globs, expires = self._writer, self._globs(answer), self._last_day(answer.expires)
        if answer.result == "passed" and self._requirements.find(answer.spec.id).about == "organisation":
            expires = expires or writer.project.today + ORGANISATION_TERM
        files = list(map(self._file, answer.attachments))
        return Attestation(
            name=answer.spec.attested_as,
            variant=validated_variant(answer.variant),
            result=answer.result,
            expires=expires,
            inputs=Inputs(
                digest=self._attested_files(globs, answer.origin)[0], count=0, globs=globs, method=METHOD
            ),
            by=writer.redactor.clean(answer.by.strip()),
            note=writer.redactor.clean(answer.note.strip()),
            questions=answer.spec.questions,
            extent=answer.extent,
            renewal=answer.renewal,
            attachments=tuple(dict.fromkeys([*answer.kept, *(file.attachment for file in files)])),
            documents=self._attested_documents(answer),
        )

    def _documents(self, answer: AttestationAnswer) -> Listing:
        """Return today's digest of each file of the repository that an answer attaches."""
        files = map(self._file, answer.attachments)
        return {path: digest for file in files for path, digest in file.documents.items()}

    def _attested_documents(self, answer: AttestationAnswer) -> Listing:
        """Return the digests of an answer's attached files of the repository, as its author saw them."""
        today = self._documents(answer)
        if not (today and answer.origin):
            return today
        if (then := self._exports.documents(answer.origin, today)) is None:
            raise ZagError(*_UNKNOWN_EXPORT)
        return then

    def _file(self, path: Path) -> FileToAttach:
        if path not in self._files:
            self._files[path] = read_attachment(self._writer, path)
        return self._files[path]

    def _globs(self, answer: AttestationAnswer) -> tuple[str, ...]:
        """Return an answer's input globs: its own, or the config's scope, or the default for its subject.

        Only inputs that are no narrower end a failure. So a pass that names none takes those of an open
        failure, if they are wider than the scope.
        """
        writer, requirement = self._writer, self._requirements.find(answer.spec.id)
        is_organisational = requirement.about == "organisation"
        if is_organisational and (answer.globs or requirement.scope or NO_FILES) == NO_FILES:
            return NO_FILES
        if answer.globs or not (scope := writer.globs(requirement.scope)):
            return writer.globs(answer.globs)
        self._spellings |= {each: glob for glob in requirement.scope for each in writer.globs([glob])}
        for failure in self._open_failures(answer) if answer.result == "passed" else ():
            if covers(failure, replace(failure, inputs=replace(failure.inputs, globs=scope))):
                return failure.inputs.globs if is_organisational or failure.inputs.globs != NO_FILES else ()
        return scope

    def _open_failures(self, answer: AttestationAnswer) -> list[Evidence]:
        """Return the failed attestations of an answer's requirement and variant that no later one covers."""
        failures: list[Evidence] = []
        for record in self._unretired[answer.spec.attested_as, validated_variant(answer.variant)]:
            failures = [each for each in failures if not covers(record.entry, each)]
            failures += [record.entry] if record.entry.result == "failed" else []
        return failures

    def _earlier(self, name: str, variant: str, globs: tuple[str, ...]) -> list[LedgerLine]:
        """Return the attestations, oldest first, that a new one with these input globs would replace."""
        return [r for r in self._history[name, variant] if globs in (r.entry.inputs.globs, NO_FILES)]

    def _attested_files(
        self, globs: tuple[str, ...], origin: WorksheetOrigin | None
    ) -> tuple[str, Listing | None]:
        """Return one digest of all files that an attestation covers, and each file's digest if known."""
        if (globs, origin) not in self._attested:
            today = self._listing(globs)
            listing = self._exports.listing(origin, globs, today) if origin and globs != NO_FILES else today
            if listing is None and globs:
                raise ZagError(*_UNKNOWN_EXPORT)
            digest = origin.digest if origin and listing is None else digest_of(listing or {})
            self._attested[globs, origin] = digest, listing
        return self._attested[globs, origin]

    def _validate_pass(self, answer: AttestationAnswer, globs: tuple[str, ...]) -> None:
        """Refuse a pass on inputs that are missing, or from a worksheet that is older than what it attests.

        A worksheet is too old if the requirement has failed since its export, or if it has no digest and
        an input changed after it was saved.
        """
        snapshot, listing = self._writer.snapshot, self._listing(globs)
        for error in missing_input_errors(snapshot, globs, listing):
            raise ZagError(error.message, error.hint, answer.row)
        earlier = self._earlier(answer.spec.attested_as, validated_variant(answer.variant), globs)
        last, exported = earlier[-1] if earlier else None, answer.origin and answer.origin.at
        if last and exported and last.entry.result == "failed" and last.recording.header.at > exported:
            message = f"{answer.spec.id} has failed since the worksheet was exported."
            raise ZagError(message, "Empty this row, and answer it again in a new export.", answer.row)
        if self._saved is not None and answer.quotes_question and not answer.origin:
            files = listing | self._documents(answer)
            newer = [path for path in snapshot.modified_after(self._saved, files) if path != CONFIG_FILE]
            if newer:
                message = f"The worksheet has no digest, and was saved before {brief_list(newer)} changed."
                raise ZagError(message, "If its answers still hold, save it again.", answer.row)

    def _repeats(self, entry: Attestation) -> bool:
        """Return whether an attestation only repeats one that the ledger already holds.

        A copy of the last attestation counts as new if it adds a signature or a file. So does a failure that
        matches an older attestation, but not the last one.
        """
        earlier, key = self._earlier(entry.name, entry.variant, entry.inputs.globs), self._writer.key
        last = earlier[-1] if earlier else None
        if last and _content(last.entry) == _content(entry) and _on_the_same_files(last.entry, entry):
            assert isinstance(last.entry, Attestation)
            # A file of the repository counts by its path, since the author saw the same state of it.
            held = {each.path or each for each in last.entry.attachments}
            adds_a_file = any((each.path or each) not in held for each in entry.attachments)
            return not adds_a_file and (key is None or key.public in last.recording.signers)
        return entry.result == "passed" and any(_content(each.entry) == _content(entry) for each in earlier)

    def _last_day(self, expires: str | None) -> date | None:
        """Parse an attestation's expiry date, if it has one. Refuse a date that has passed."""
        day = None if expires is None else parse_date(expires)
        if day and day < self._writer.project.today:
            raise ZagError(f"The attestation would have expired on {day}.", "Give a day that has not passed.")
        return day

    def _listing(self, globs: tuple[str, ...]) -> Listing:
        """Return the digest of each file that an attestation's globs match today.

        Refuse an unmatched glob, or the worksheet itself among the files.
        """
        if globs not in self._listings:
            writer, snapshot = self._writer, self._writer.snapshot
            listing = snapshot.inputs(globs, less=writer.ledger.reports)
            if unmatched := writer.unmatched(globs, listing):
                spelled = self._spellings.get(unmatched[0], unmatched[0])
                raise no_match_error(spelled, snapshot.paths, "caches or recorded reports")
            if self._sheet in listing:
                message = "The worksheet is an input, so its next edit would make the attestations stale."
                raise ZagError(message, "Move it out of the repository, or export it with --output.")
            self._listings[globs] = listing
        return self._listings[globs]


def _attestations(history: History) -> dict[tuple[str, str], list[LedgerLine]]:
    """Return the attestations in a ledger's history, oldest first, by requirement and variant."""
    found = defaultdict(list)
    for record in (record for _, records in history for record in records):
        if isinstance(record.entry, Attestation):
            found[record.entry.name, record.entry.variant].append(record)
    return found


def _content(entry: Evidence) -> tuple[object, ...]:
    """Return what an attestation says: its result and extent, its author and its note."""
    assert isinstance(entry, Attestation)
    return entry.result, entry.extent, entry.by, entry.note


def _on_the_same_files(earlier: Evidence, entry: Attestation) -> bool:
    """Return whether two attestations saw the same inputs, and the same state of what both attach."""
    assert isinstance(earlier, Attestation)
    is_edited = difference(earlier.documents, entry.documents).changed
    return earlier.inputs.digest == entry.inputs.digest and not is_edited


class RecordedAttestations(Struct, frozen=True):
    """The outcome of writing attestations to the ledger: those added, and those skipped as repeats."""

    entries: list[tuple[Attestation, list[str]]]
    """Each attestation just written to the ledger, with notes on why it may not count as expected."""
    repeated: list[str]
    """The requirements whose worksheet rows were skipped, since the ledger holds those answers already."""
    file: str | None
    """The path of the new ledger file that holds the attestations. None if no attestation was new."""


def record_attestations(
    writer: LedgerWriter, answers: Sequence[AttestationAnswer], sheet: Path | None = None
) -> RecordedAttestations:
    """Write people's answers on requirements to the ledger as attestations, all in one new file.

    If one answer is invalid, nothing is written. `sheet` is the CSV worksheet that they came from, if any.
    """
    attester = Attester(writer, sheet)
    made = [(answer, attester.entry(answer)) for answer in answers]
    entries = [(entry, attester.notes(answer)) for answer, entry in made if entry]
    return RecordedAttestations(
        entries,
        repeated=[answer.spec.id for answer, entry in made if not entry],
        file=attester.write([entry for entry, _ in entries]),
    )
