"""Computes the digests of today's input files and rule settings, which decide whether evidence is current."""

from datetime import datetime
from functools import cache, partial
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from zag_audit import __version__
from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.checks.family import Family
from zag_audit.claims.model_identities import identity_of, models_at, weights_of
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import DATA
from zag_audit.ledger.entries import (
    ABSENT,
    Attestation,
    CheckEntry,
    Difference,
    Evidence,
    Listing,
    ModelIdentity,
    RunEntry,
    difference,
    digest_of,
    measures_of,
    models_of,
)
from zag_audit.ledger.freshness import CurrentDigests, History, newest, report_stamps, scope_of
from zag_audit.ledger.store import SUFFIX, Ledger, LedgerLine
from zag_audit.project.digest_cache import DigestCache
from zag_audit.project.history import changed_beyond_text, first_commit_of
from zag_audit.project.input_files import portable_name
from zag_audit.project.project import Project
from zag_audit.project.snapshot import METHOD, WorkTreeSnapshot
from zag_audit.readers.prose.formats import ProseFormat, formats_by_suffix, suffix_of

# The parts of the config that count for every rule. Each family names the others that its rules read.
SHARED_CONFIG_KEYS = ("exclude", "rules", "overrides")
_SECONDS_TO_WRITE = 5


def snapshot_of(project: Project) -> WorkTreeSnapshot:
    """Return a snapshot of the project's files, without the ledger's recordings."""
    return WorkTreeSnapshot(project.root, (project.ledger, project.own_ledger), DigestCache(project.cache))


def check_listing(
    project: Project, check: Check[Any], snapshot: WorkTreeSnapshot, method: int = METHOD
) -> Listing:
    """Return the digest of each file that a rule reads."""
    extra = check.also_reads(project) if check.also_reads else ()
    return snapshot.listing({*check.over.sources(project), *extra}, method=method)


def check_settings(project: Project, check: Check[Any], family: Family) -> str:
    """Return a digest of the settings that a rule reads, and of the release that runs it."""

    def levels(rules: dict[Any, Any]) -> list[str | None]:
        return [rules.get(check.id), rules.get(check.family)]

    config, is_prose = project.config, check.over.is_prose
    keys = {*SHARED_CONFIG_KEYS, *family.config_keys, *(["prose"] if is_prose else [])}
    parts = {key: part for key, part in asdict(config).items() if key in keys}
    parts["rules"] = [levels(config.rules), levels(project.profile.rules if project.has_profile else {})]
    overrides = ((o.paths, levels(o.rules), o.prose if is_prose else None) for o in config.overrides)
    parts["overrides"] = [override for override in overrides if is_prose or any(override[1])]
    if check.id in family.reads_prose_findings:  # so each other rule that is switched on or off counts
        profile = project.profile.rules if project.has_profile else {}
        if any(others := [config.rules, profile, *(each.rules for each in config.overrides)]):
            parts["other_rules"] = others
    if is_prose and project.added_suffixes:
        parts["formats"] = project.added_suffixes
    if check.outside_digest and (outside := check.outside_digest()):
        parts["outside"] = outside
    if family.version != 1:
        parts["version"] = family.version
    return sha256(_release_digest() + msgspec.json.encode(parts, enc_hook=str)).hexdigest()


def check_plugins(project: Project, check: Check[Any], family: Family, listing: Listing) -> dict[str, str]:
    """Return the version of each plug-in that can affect a rule's result on the given files, by name."""
    if not project.config.plugins:
        return {}
    plugins = project.plugins
    versions = plugins.versions(Family, [family.name])
    if check.id in family.reads_prose_findings:
        with_prose = [each.name for each in plugins.of_kind(Family) if each.has_prose_rules]
        versions |= plugins.versions(Family, with_prose)
    if check.over.is_prose:
        formats = formats_by_suffix(plugins)
        versions |= plugins.versions(ProseFormat, {formats.get(suffix_of(path), "") for path in listing})
    if family.reads_agent_logs and project.config.agents.logs and listing:
        from zag_audit.workspace.activity.importers.detection import LogImporter

        logs = project.agent_logs
        # Any importer may be the one that failed on a log.
        used = None if logs.problems else {each.format for each in logs.readable_transcripts}
        versions |= plugins.versions(LogImporter, used)
    return versions


@cache
def _release_digest() -> bytes:
    """Return a digest of zag-audit's version and built-in word lists, since either can change a result."""
    lists = [file.read_bytes().replace(b"\r\n", b"\n") for file in sorted(DATA.glob("vocab/**/*.tsv"))]
    return sha256(b"\0".join([__version__.encode(), *lists])).digest()


class CurrentState:
    """Today's input files and settings of a project, for comparison with the ledger's entries.

    Lists of files are cached, since many entries select the same input files.
    """

    def __init__(self, project: Project, ledger: Ledger, snapshot: WorkTreeSnapshot | None = None) -> None:
        self._project = project
        self._ledger = ledger
        self._catalog = RuleCatalog(project)
        self._snapshot = snapshot or snapshot_of(project)
        self._listings: dict[object, Listing] = {}
        self._differences: dict[tuple[str, str], Difference | None] = {}
        self._changed_beyond_text = cache(partial(changed_beyond_text, project.root))

    def today(self, history: History) -> CurrentDigests:
        """Return today's date, digests and plug-in versions, which tell whether ledger entries are stale."""
        plugins, documents = self._project.plugins.versions(), self._documents(history)
        today = CurrentDigests(self._project.today, {}, {}, plugins, documents, self._models(history))
        digests: dict[str, str] = {}
        for record in newest(history):
            entry, scope = record.entry, scope_of(record.entry)
            # 1. Compute each rule's settings. A rule that no longer exists gets none, so it is stale.
            if isinstance(entry, CheckEntry) and entry.name not in today.settings:
                if not (check := self._check(entry.name)):
                    continue
                family = self._catalog.family(check.family)
                today.settings[entry.name] = check_settings(self._project, check, family)
            # 2. Compute each scope's digest, once.
            if scope not in digests:
                digests[scope] = digest_of(self._listing(entry, entry.inputs.method))
                today.digests[scope] = {digests[scope]}
            # 3. Also accept the entry's own digest, if its files differ only by reports and outputs.
            may_differ = self._ledger.reports or self._ledger.outputs
            if may_differ and entry.inputs.digest != digests[scope] and self.changes(record) == Difference():
                today.digests[scope].add(entry.inputs.digest)
        # 4. Reject a digest of release 0.1.0 if there is a change that its method could not see.
        earlier = (r for _, records in history for r in records if r.entry.inputs.method == 1)
        by_digest = {(scope_of(r.entry), r.entry.inputs.digest): r for r in earlier if today.matches(r.entry)}
        for (scope, digest), record in by_digest.items():
            if self._missed_by_method_1(record):
                today.digests[scope].remove(digest)
        # 5. Find the measures that an earlier release bound to no model, and that may be of another.
        runs = (
            r for _, records in history for r in records if report_stamps(r.entry) and not models_of(r.entry)
        )
        unsure = (r for r in runs if today.matches(r.entry) and not self._had_todays_model(r, today.models))
        return replace(today, unbound_reports=tuple(each for r in unsure for each in report_stamps(r.entry)))

    @property
    def paths(self) -> set[str]:
        """The paths of the project's files, without the test and scanner reports that the ledger names."""
        return set(self._snapshot.paths) - self._ledger.reports

    def has_uncommitted(self, commit: str) -> bool:
        """Return whether any of the project's `paths` differs from a commit."""
        return self._snapshot.has_uncommitted(commit, self._ledger.reports)

    def digest(self) -> str:
        """Return the digest of all input files."""
        return digest_of(self.listing())

    def listing(self) -> Listing:
        """Return today's digest of each project file that evidence can depend on, by path."""
        return self._snapshot.inputs((), less=self._ledger.reports)

    def reports_among_the_files(self) -> list[str]:
        """Return the project's files that the ledger knows as test or scanner reports.

        A change to one of them makes no evidence stale.
        """
        reports = self._ledger.reports
        return [path for path in self._snapshot.paths if path in reports] if reports else []

    def changes(self, record: LedgerLine) -> Difference | None:
        """Return which input files were changed, added or removed since a ledger entry was recorded.

        Return None if the ledger does not list the files as they were then.
        """
        entry = record.entry
        key = scope_of(entry), entry.inputs.digest
        if key not in self._differences:
            self._differences[key] = self._difference(entry)
        found = self._differences[key]
        if found == Difference() and entry.inputs.method == 1:
            return Difference(changed=self._missed_by_method_1(record))
        return found

    def _models(self, history: History) -> tuple[ModelIdentity, ...]:
        """Return each declared model as it is today. Weights are large, so they are read only if needed."""
        entries = (record.entry for _, records in history for record in records)
        if not any(models_of(entry) or measures_of(entry) for entry in entries):
            return ()
        project, reports = self._project, self._ledger.reports
        models = project.governance.models
        return tuple(identity_of(each, weights_of(project, each, self._snapshot, reports)) for each in models)

    def _had_todays_model(self, record: LedgerLine, models: tuple[ModelIdentity, ...]) -> bool:
        """Return whether a run that noted no model is known to be of today's, by its inputs or by git."""
        project, header = self._project, record.recording.header
        inputs = self._ledger.listing(record.entry.inputs.digest) or {}
        if models == (ModelIdentity(),) or not inputs.keys().isdisjoint(project.governance.system_paths):
            return True
        if (then := models_at(project, header.commit)) and not header.dirty:
            return then == models
        # The run took place between its commit and the one that added it to the ledger.
        added = first_commit_of(project.root, self._ledger.folder / (record.recording.id + SUFFIX))
        return models_at(project, added) == models and then in (None, models)

    def _documents(self, history: History) -> Listing:
        """Return today's digest of each file of the repository that an attestation has attached."""
        entries = (record.entry for _, records in history for record in records)
        names = {name for entry in entries if isinstance(entry, Attestation) for name in entry.documents}
        paths = (path for path in self._snapshot.paths if portable_name(path) in names)
        return self._snapshot.listing(paths) if names else {}

    def _difference(self, entry: Evidence) -> Difference | None:
        if (then := self._ledger.listing(entry.inputs.digest)) is None:
            return None
        now = self._listing(entry, entry.inputs.method)
        if not isinstance(entry, CheckEntry):
            then = {name: digest for name, digest in then.items() if name not in self._ledger.reports}
        if isinstance(entry, RunEntry) and (written := self._ledger.outputs.get(entry.name)):
            outputs = (self._snapshot.ignored & written) - then.keys()
            now = {name: digest for name, digest in now.items() if name not in outputs}
        return difference(then, now)

    def _missed_by_method_1(self, record: LedgerLine) -> list[str]:
        """Return the changed input files that the digest in a ledger entry of release 0.1.0 cannot detect.

        Git shows changes to executable bits, line endings and the targets of links. For git-ignored files
        only the modification time shows a change, and only in the checkout where the entry was recorded.
        """
        entry, header, project = record.entry, record.recording.header, self._project
        if isinstance(entry, CheckEntry):
            check = self._check(entry.name) if entry.result == "passed" else None
            return self._catalog.family(check.family).missed_by_method_1(project) if check else []
        listing = self._listing(entry, METHOD)
        file = self._ledger.folder / (record.recording.id + SUFFIX)
        commit = (not header.dirty and header.commit) or first_commit_of(project.root, file)
        unseen = self._changed_beyond_text(commit) & listing.keys() if commit else set()
        stored = file.stat()
        if abs(stored.st_mtime - datetime.fromisoformat(header.at).timestamp()) < _SECONDS_TO_WRITE:
            ignored = self._snapshot.ignored & (listing.keys() - self._listing(entry, 1).keys())
            unseen.update(self._snapshot.modified_after(stored.st_mtime_ns, ignored))
        return sorted(unseen)

    def _listing(self, entry: Evidence, method: int) -> Listing:
        """Return today's digest of each input file of a ledger entry, by hashing version `method`."""
        inputs = entry.inputs
        key = (
            entry.name if isinstance(entry, CheckEntry) else inputs.globs,
            method,
            inputs.loaded,
            inputs.cards,
        )
        if key not in self._listings:
            if method > METHOD:
                listing = {"": "of a newer release"}  # so that no digest matches
            elif not isinstance(entry, CheckEntry):
                listing = self._snapshot.inputs(inputs.globs, {*self._ledger.reports, *inputs.cards}, method)
                listing = self._loaded(entry) | listing if entry.inputs.loaded else listing
            else:
                check = self._check(entry.name)
                listing = check_listing(self._project, check, self._snapshot, method) if check else {}
            if len(self._listings) > 8:  # ten thousand scopes of a large tree would not fit in memory
                self._listings.clear()
            self._listings[key] = listing
        return self._listings[key]

    def _loaded(self, entry: Evidence) -> Listing:
        """Return today's digest of each file that a scan's pages loaded, and of each that they missed."""
        then = self._ledger.listing(entry.inputs.digest) or {}
        return {path: ABSENT for path in then if then[path] == ABSENT} | self._snapshot.listing(then)

    def _check(self, rule: str) -> Check[Any] | None:
        try:
            return self._catalog.rule(rule)
        except ZagError:
            return None  # a team's own rule that it has removed
