"""Writes new recordings to a verified ledger, and validates the names and globs that go into them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from msgspec.structs import replace

from zag_audit import __version__
from zag_audit.claims.current_state import snapshot_of
from zag_audit.claims.verification import Verification, verify
from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.ledger.codec import encode
from zag_audit.ledger.entries import FORMAT, VERSION, Entry, Header, Inputs, Listing, digest_of
from zag_audit.ledger.recording import encode_recording
from zag_audit.ledger.store import SUFFIX
from zag_audit.project import history
from zag_audit.project.files import relative_to
from zag_audit.project.globs import matcher
from zag_audit.project.input_files import portable_name
from zag_audit.project.project import Project
from zag_audit.project.snapshot import METHOD, WorkTreeSnapshot
from zag_audit.workspace.eventlog.events import now
from zag_audit.workspace.redaction import Redactor

if TYPE_CHECKING:
    from zag_audit.ledger.keys import SigningKey

_LONGEST_NAME = 200


class LedgerWriter:
    """Adds recordings to a project's ledger, signed if it has a key.

    Making one verifies the ledger. Make it before the work, so that a broken ledger wastes no test run.
    """

    def __init__(
        self,
        project: Project,
        key: "SigningKey | None",
        verification: Verification | None = None,
        snapshot: WorkTreeSnapshot | None = None,
    ) -> None:
        self.project = project
        self.verification = verification or verify(project, may_be_new=True).require_valid()
        self.ledger = self.verification.ledger
        self.snapshot = snapshot or snapshot_of(project)
        self.redactor = Redactor(os.environ)
        self.key = key
        self._listings: dict[int, tuple[str, Listing]] = {}

    def globs(self, given: Sequence[str]) -> tuple[str, ...]:
        """Return input globs in their normal form, since only an entry with equal globs replaces another."""
        globs = list(dict.fromkeys(map(self._glob, given)))
        matcher(tuple(globs))
        refuse_secrets("An input glob", *globs)
        if not any(glob.startswith("!") for glob in globs):
            return () if "**" in globs else tuple(sorted(globs))
        return tuple((["**"] if globs[0].startswith("!") else []) + globs)

    def unmatched(self, globs: tuple[str, ...], listing: Listing) -> tuple[str, ...]:
        """Return the input globs that match none of the given files, apart from those starting with "!"."""
        if listing and not globs:
            return ()
        wanted = [glob for glob in globs if not glob.startswith("!")] or ["**"]
        others = (glob for glob in wanted if glob.removesuffix("/**") not in listing)  # it may name a link
        return tuple(glob for glob in others if not any(map(matcher((glob,)), listing)))

    def inputs(
        self, listing: Listing, globs: tuple[str, ...] = (), unmatched: tuple[str, ...] = ()
    ) -> Inputs:
        """Return what binds a new entry to these input files. `write` stores their list if it is new."""
        digest = self.digest(listing)
        return Inputs(digest=digest, count=len(listing), globs=globs, unmatched=unmatched, method=METHOD)

    def digest(self, listing: Listing) -> str:
        """Return the digest of a list of files, and keep the list, which must not change any more.

        Many entries can share one list, so each list is hashed once.
        """
        if id(listing) not in self._listings:
            self._listings[id(listing)] = digest_of(listing), listing
        return self._listings[id(listing)][0]

    def write(
        self,
        entries: Sequence[Entry],
        snapshot: WorkTreeSnapshot | None = None,
        less: Sequence[str] = (),
        attachments: Mapping[str, bytes] | None = None,
    ) -> str:
        """Write entries to the ledger as one new file, and return its path.

        The file notes whether the project had uncommitted changes. `less` holds the paths of new test or
        scanner reports, which do not count as such changes. `attachments` holds attached files by digest.
        """
        ledger, root = self.ledger, self.project.root
        # 1. Read what other writers have added. The files must still verify, unless this acknowledges a gap.
        ledger.refresh()
        excused = {id for entry in entries for id in getattr(entry, "missing", ())}
        if not excused:
            Verification(ledger, ledger.problems, []).require_valid()
        # 2. Name every head as a parent, so that the new recording descends from all others.
        commit, heads = history.head_commit(root), ledger.heads
        snapshot = snapshot or self.snapshot
        header = Header(
            format=FORMAT,
            version=VERSION,
            parents=tuple(heads),
            older=tuple(id for id in heads if ledger.recordings[id].header.version == 1),
            at=now(),
            tool=f"zag-audit {__version__}",
            commit=commit,
            dirty=commit is not None and snapshot.has_uncommitted(commit, {*ledger.reports, *less}),
        )
        # 3. Older releases take format 2 for damage, but for a file with no entries, whose id is the same in
        #    both formats. Put one before the first recording in format 2, and they ask for an upgrade.
        if heads and all(each.header.version == 1 for each in ledger.recordings.values()):
            header = replace(header, parents=(ledger.add(encode(header, [])),), older=())
        # 4. Encode, sign and store the recording.
        listings = dict(self._listings.values())
        data = encode_recording(ledger, header, entries, listings, attachments or {}, self.key)
        return ledger.path(ledger.add(data) + SUFFIX)

    def _glob(self, given: str) -> str:
        negation, path = ("!" if given.startswith("!") else ""), given.removeprefix("!")
        if Path(path).is_absolute():
            path = relative_to(self.project.root, Path(path)) or path
        path = portable_name(path.replace("\\", "/")).removeprefix("./").lstrip("/")
        if path and path.rstrip("/") in (".", "**/*"):
            return f"{negation}**"
        # A folder stands for all that is in it, so "src", "src/" and "src/**" are one scope.
        is_folder = path and not any(sign in path for sign in "*?[") and (self.project.root / path).is_dir()
        return negation + (f"{path.rstrip('/')}/**" if is_folder else path)


def missing_input_errors(
    snapshot: WorkTreeSnapshot, globs: tuple[str, ...], listing: Listing
) -> Iterator[ZagError]:
    """Yield an error for inputs that this checkout has not fetched, or that link out of the repository."""
    if unfetched := snapshot.unfetched(listing):
        hint = (
            'Run "git lfs pull", "git submodule update --init" or "git sparse-checkout disable". '
            "Or name the files that count with --inputs."
        )
        yield ZagError(f"This checkout does not hold the contents of {brief_list(unfetched)}.", hint)
    if globs[:1] not in ((), ("**",)) and (links := snapshot.links_out(listing)):
        hint = 'Add such a link to .gitignore, and its target counts. Or leave it out with --inputs "!PATH".'
        yield ZagError(f"A link among the inputs leads out of the repository: {brief_list(links)}.", hint)


def validated_variant(variant: str | None) -> str:
    """Return a validated variant, or "" if none is given."""
    return "" if variant is None else validated_name(variant, "variant")


def validated_name(name: str, what: str = "name") -> str:
    """Return the name or variant for a ledger entry, trimmed and in Unicode NFC.

    Refuse one that is empty, too long, malformed or a secret.
    """
    name = normalize("NFC", name.strip())
    if not name or "@" in name or not name.isprintable() or len(name) > _LONGEST_NAME:
        hint = f'Give a short name with no "@", such as "{"tests" if what == "name" else "linux"}".'
        raise ZagError(f'"{name[:_LONGEST_NAME]}" cannot be a {what}.', hint)
    refuse_secrets(f"The {what}", name)
    return name


def refuse_secrets(what: str, *texts: str) -> None:
    """Raise an error if a text holds a secret. These texts identify an entry, so they cannot be redacted."""
    if any(map(Redactor(os.environ).find, texts)):
        raise ZagError(
            f"{what} looks like a secret, or holds the value of a secret variable.", "Choose another."
        )
