"""Makes the bytes of a new recording, which stores only what its ledger does not hold yet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from zag_audit.ledger.codec import encode
from zag_audit.ledger.details import split_details
from zag_audit.ledger.entries import (
    AttachedFile,
    CheckEntry,
    Entry,
    Evidence,
    Header,
    Line,
    Listing,
    RunEntry,
    StoredList,
)
from zag_audit.ledger.lists import shortest_form
from zag_audit.ledger.reports import joined_reports
from zag_audit.ledger.store import Ledger
from zag_audit.ledger.tags import marks_of

if TYPE_CHECKING:
    from zag_audit.ledger.keys import SigningKey


def encode_recording(
    ledger: Ledger,
    header: Header,
    entries: Sequence[Entry],
    listings: Mapping[str, Listing],
    attachments: Mapping[str, bytes],
    key: "SigningKey | None",
) -> bytes:
    """Return a recording of the entries, followed by those of their lists and attached files that are new.

    `listings` holds the entries' input files, and `attachments` their attached files, each by digest.
    """
    lists = _NewLists(ledger)
    lines: list[Line] = []
    for entry in entries:
        if isinstance(entry, RunEntry):
            known = ledger.outputs.get(entry.name, ())
            outputs = tuple(path for path in entry.outputs if path not in known)
            entry = replace(entry, outputs=outputs, reports=joined_reports(entry.reports, ledger.reports))
        if isinstance(entry, CheckEntry | RunEntry):
            entry, rows = split_details(entry)
            if rows and entry.details:
                lists.add(entry.details, rows, lists.bases_for_details(entry))
        if isinstance(entry, Evidence) and entry.inputs.digest in listings:
            lists.add(entry.inputs.digest, listings[entry.inputs.digest], lists.bases_for_files(entry))
        lines.append(entry)
    lines += lists.stored
    new_files = (digest for digest in attachments if ledger.attachment(digest) is None)
    lines += (AttachedFile(sha256=digest, data=attachments[digest]) for digest in new_files)
    return encode(header, lines, key, marks=list(map(marks_of, entries)))


class _NewLists:
    """The lists that one recording adds to a ledger, each as its changes from a similar list."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._newest_first = [r.entry for _, records in reversed(ledger.history()) for r in records]
        self._added: dict[str, Listing] = {}
        self.stored: list[StoredList] = []

    def add(self, digest: str, listing: Listing, bases: Iterator[str | None]) -> None:
        """Store a list unless the ledger has it. `bases` yields the digests of lists that may be like it."""
        if digest not in self._added and self._ledger.lists.get(digest, listing) is None:
            found = {base: rows for base in set(bases) if base and (rows := self._get(base))}
            self.stored.append(shortest_form(digest, listing, dict(sorted(found.items()))))
            self._added[digest] = listing

    def bases_for_details(self, entry: CheckEntry | RunEntry) -> Iterator[str | None]:
        """Yield the last details of the same name and variant, and the last of that name.

        Details never build on those of another name, which a pack may have to withhold.
        """
        own = [
            each
            for each in self._newest_first
            if isinstance(each, CheckEntry | RunEntry) and each.name == entry.name and each.details
        ]
        yield next((each.details for each in own if each.variant == entry.variant), None)
        yield own[0].details if own else None

    def bases_for_files(self, entry: Evidence) -> Iterator[str | None]:
        """Yield the last list of files that was chosen in the same way, and the one nearest in length."""
        alike = (each.inputs.digest for each in self._newest_first if _choice(each) == _choice(entry))
        yield next(alike, None)
        counts = [(len(rows), digest) for digest, rows in self._added.items()]
        counts += ((each.inputs.count, each.inputs.digest) for each in self._newest_first)
        yield min(counts, key=lambda pair: abs(pair[0] - entry.inputs.count), default=(0, None))[1]

    def _get(self, digest: str) -> Listing | None:
        return self._added[digest] if digest in self._added else self._ledger.lists.get(digest)


def _choice(entry: Evidence) -> object:
    """Return what chose an entry's input files: its rule, or its globs."""
    return entry.name if isinstance(entry, CheckEntry) else entry.inputs.globs
