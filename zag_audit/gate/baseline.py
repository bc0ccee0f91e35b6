"""The baseline file, which lists the findings that a repository had when it adopted the gate.

It identifies findings by fingerprint. Users store these, so the way to compute one must never change.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.core.files import read_text, write_atomically
from zag_audit.core.findings import Fault, Finding
from zag_audit.core.location import Location
from zag_audit.core.text import encodable


def digest(*parts: str) -> str:
    """Join the strings with line feeds, and return the first 32 hex digits of their SHA-256."""
    return sha256("\n".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]


def fingerprint(rule: str, fault: Fault, seen: dict[tuple[str, str], int]) -> str:
    """Return the id by which the baseline recognises a rule's finding from run to run.

    Identical findings in a file are numbered, so that a new copy of an accepted one still fails the gate.
    `seen` holds their counts so far.
    """
    identity = fault.location.path, fault.key
    count = seen[identity] = seen.get(identity, 0) + 1
    return digest(rule, *identity, str(count))


BASELINE_FILE = ".workspace/baseline.json"
VERSION = 1

_MAX_BYTES = 512 * 2**20
_RESTORE = 'Restore it from git, or write it anew with "zag-audit baseline".'
_MERGE = 'Finish the merge: keep the lines of both sides, then run "zag-audit baseline --prune".'


class BaselineEntry(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """One accepted finding, as the baseline file stores it."""

    path: str
    rule: str
    fingerprint: str
    context: str = ""
    """A digest of the words around a finding, by which the baseline knows it after lines are rewrapped."""
    message: str = ""
    """The start of the finding's message, for the person who reviews the baseline. Matching ignores it."""


class _Header(Struct):
    version: int


class BaselineFile(Struct, forbid_unknown_fields=True):
    """The contents of the baseline file."""

    version: int
    findings: list[BaselineEntry]


class BaselineVersionError(ZagError):
    """The error for a baseline file whose format version this release does not read."""


def entry_for(finding: Finding) -> BaselineEntry:
    """Return the baseline entry that accepts a finding."""
    fault = finding.fault
    context = digest(fault.quote)[:16] if fault.quote else ""
    return BaselineEntry(
        encodable(fault.location.path), finding.rule, finding.fingerprint, context, fault.message[:160]
    )


def read_baseline(root: Path) -> list[BaselineEntry]:
    """Return the baseline's entries, or [] if there is no baseline. Raise `ZagError` if it is damaged."""
    if not (root / BASELINE_FILE).exists():
        return []
    return list(_entries_in(read_text(root / BASELINE_FILE, BASELINE_FILE, _MAX_BYTES)))


@lru_cache(maxsize=1)  # an editor asks again at each edit, and so does each round of fixes
def _entries_in(text: str) -> list[BaselineEntry]:
    try:
        if (version := msgspec.json.decode(text, type=_Header).version) != VERSION:
            message = f"The baseline has format version {version}; this release reads version {VERSION}."
            raise BaselineVersionError(message, "Upgrade zag-audit.", Location(BASELINE_FILE))
        return msgspec.json.decode(text, type=BaselineFile).findings
    except (msgspec.DecodeError, RecursionError) as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(offset[1]) if offset else 0) + 1
        hint = _MERGE if re.search("^<{7} ", text, re.M) else _RESTORE
        raise ZagError(
            f"The baseline is damaged: {error}.", hint, Location.point(BASELINE_FILE, line)
        ) from error


def write_baseline(root: Path, entries: Iterable[BaselineEntry]) -> None:
    """Replace the baseline file with one that holds these entries."""
    import json  # at the top it would slow each check

    # One entry a line, sorted, so that diffs are short and merges seldom conflict.
    rows = ",".join(
        f"\n{json.dumps(msgspec.to_builtins(entry), ensure_ascii=False)}" for entry in sorted(entries)
    )
    write_atomically(root / BASELINE_FILE, f'{{"version": {VERSION}, "findings": [{rows}\n]}}\n'.encode())


def entries_near(root: Path, entries: Sequence[BaselineEntry], paths: Iterable[str]) -> list[BaselineEntry]:
    """Return the entries that can accept a finding in these files: their own, and those of files now gone."""
    near = set(map(encodable, paths))
    near |= {path for path in {entry.path for entry in entries} if not os.path.lexists(f"{root}/{path}")}
    return [entry for entry in entries if entry.path in near]


def match(
    root: Path, entries: Sequence[BaselineEntry], findings: Sequence[Finding]
) -> tuple[set[str], list[BaselineEntry]]:
    """Pair a baseline's entries with findings. Return the accepted findings' ids, and the unused entries.

    Invariants: an entry accepts at most one finding, of its own rule. It accepts one in another file only
    if its own file is gone, as after a rename.
    """
    # 1. Match entries to findings by fingerprint.
    present = {finding.fingerprint for finding in findings}
    accepted = present & {entry.fingerprint for entry in entries}
    unmatched = [entry for entry in entries if entry.fingerprint not in present]
    # 2. Index the other entries by path, rule and context. If a file is gone, it may have been renamed,
    #    so its entries fit any path.
    gone = {path for path in {entry.path for entry in unmatched} if not os.path.lexists(root / path)}
    spare: dict[tuple[str | None, str, str], list[BaselineEntry]] = defaultdict(list)
    for entry in unmatched:
        spare[None if entry.path in gone else entry.path, entry.rule, entry.context].append(entry)
    # 3. Match the other findings by their context, and use up one entry for each.
    for finding in findings if spare else ():
        if finding.fingerprint not in accepted and finding.fault.quote:
            now = entry_for(finding)
            if same := spare.get((now.path, now.rule, now.context)) or spare.get(
                (None, now.rule, now.context)
            ):
                same.pop()
                accepted.add(finding.fingerprint)
    return accepted, [entry for rest in spare.values() for entry in rest]
