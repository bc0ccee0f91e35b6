"""The cache of findings, which spares the prose rules the documents that an earlier run has examined.

It holds what the rules found, before waivers and the baseline apply. Those and the date count anew each time.

Invariants:
- An outcome is used only for the same path and text, the same rules and settings, and the same contents of
  every file that those rules read. Times and sizes never stand in for contents.
- An outcome with an error, such as a time-out, is not kept.
- A file that changed during this run may have been read in either state, so nothing that rests on it is kept.
- A project with plug-ins has no cache, since nobody knows what their code reads.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from typing import Any

import msgspec
from msgspec import Struct

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.core.cache import MAX_VALUE_BYTES
from zag_audit.core.errors import ZagError
from zag_audit.core.files import stamp_of
from zag_audit.gate.examination import SubjectOutcome
from zag_audit.project.project import Project

CACHED_FROM_BYTES = 50_000
"""The amount of text from which a run uses the cache. Less is examined as fast as a large cache is read."""

_SECOND = 10**9


class _Outcomes(Struct):
    """The outcomes of one choice of rules under one state of the settings."""

    settings: bytes
    documents: dict[str, tuple[bytes, bytes]] = {}
    """The digest of each document's text and its encoded outcome, by path."""


def examine_changed(
    project: Project,
    checks: Sequence[Check[Any]],
    names: Sequence[str],
    examine_all: Callable[[Sequence[str]], list[SubjectOutcome]],
) -> list[SubjectOutcome]:
    """Return what `examine_all` would return for these documents, but call it only for those not cached."""
    # 1. Find the outcomes that were kept under today's settings.
    is_worthwhile = not project.config.plugins and _is_much_text(project, names) and project.cache.enabled
    if not (is_worthwhile and (settings := _settings_digest(project, checks))):
        return examine_all(names)
    slot = f"findings {project.prose_profile} {[check.id for check in checks]}"
    kept = project.cache.read(slot, _Outcomes)
    kept = kept if kept and kept.settings == settings else _Outcomes(settings)
    # 2. Use each whose text is the same, if the rules that its inline comments name still exist.
    digests = {name: _text_digest(project, name) for name in names}
    catalog, outcomes = RuleCatalog(project), {}
    for name, digest in digests.items():
        if (entry := kept.documents.get(name)) and entry[0] == digest:
            with suppress(ZagError, msgspec.DecodeError):
                outcome = SubjectOutcome.decoded(entry[1])
                if all(map(catalog.rule, outcome.named_rules)):
                    outcomes[name] = outcome
    # 3. Examine the others, and keep what is sure to come out the same next time.
    if missing := [name for name in names if name not in outcomes]:
        outcomes |= zip(missing, examine_all(missing), strict=True)
        new = {}
        for name in missing:
            is_settled = name in project.buffers or _is_older_than_run(project, name)
            if is_settled and (text := digests[name]) and (encoded := outcomes[name].encoded()):
                new[name] = text, encoded
        if new and _settings_digest(project, checks) == settings:
            old = {name: entry for name, entry in kept.documents.items() if name not in new}
            project.cache.write(slot, _Outcomes(settings, _within_limit(project, new | old)))
    return [outcomes[name] for name in names]


def _is_much_text(project: Project, names: Iterable[str]) -> bool:
    total = 0
    for name in names:
        stamp = stamp_of(project.root / name)
        if (total := total + (stamp[2] if stamp else 0)) >= CACHED_FROM_BYTES:
            return True
    return False


def _sources(project: Project, checks: Sequence[Check[Any]]) -> list[str]:
    """Return the files that decide the outcomes, beside the documents and the config."""
    listers = {check.also_reads for check in checks if check.also_reads}
    return sorted({path for lister in listers for path in lister(project)})


def _settings_digest(project: Project, checks: Sequence[Check[Any]]) -> bytes | None:
    """Return a digest of all that decides an outcome but the document, or None if some of it is in doubt."""
    try:
        files = {}
        for path in _sources(project, checks):
            if path in project.buffers or not _is_older_than_run(project, path):
                return None
            project.checkout.require_contents(path)
            with (project.root / path).open("rb") as file:
                files[path] = file_digest(file, "sha256").digest()
        outside = [check.outside_digest() for check in checks if check.outside_digest]
        levels = project.profile.rules if project.has_profile else {}
        settings = project.config, levels, project.added_suffixes, files, outside
    except (ZagError, OSError):
        return None  # the rules meet the same problem, and report it
    return sha256(ascii(settings).encode()).digest()


def _text_digest(project: Project, name: str) -> bytes | None:
    try:
        return sha256(project.text(name).encode(errors="surrogatepass")).digest()
    except ZagError:
        return None


def _is_older_than_run(project: Project, path: str) -> bool:
    """Return whether a path is a regular file that nobody has written or replaced since the run began."""
    file = project.root / path
    try:
        changed = max(file.stat().st_ctime_ns, file.lstat().st_ctime_ns)
    except OSError:
        return False
    # A file's clock lags by a tick, and on some file systems it counts in steps of two seconds.
    return (
        changed + (_SECOND // 100 if changed % _SECOND else 2 * _SECOND) < project.opened_at
        and file.is_file()
    )


def _within_limit(
    project: Project, entries: dict[str, tuple[bytes, bytes]]
) -> dict[str, tuple[bytes, bytes]]:
    """Return the first entries that fit in one value of the cache, without those of deleted files."""
    room, kept = MAX_VALUE_BYTES - 100, {}
    for name, entry in entries.items():
        size = len(path := os.fsencode(name)) + len(entry[1]) + 50
        if size <= room and path.decode(errors="replace") == name and stamp_of(project.root / name):
            room -= size
            kept[name] = entry
    return kept
