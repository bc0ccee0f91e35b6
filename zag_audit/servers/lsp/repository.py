"""`Repository`, a project that stays in memory between edits, and is read again when its settings change.

Invariants:
- The config, and so the list of plug-ins, comes only from the saved file.
- One file's unsaved text never changes the findings of another.
- A file is checked only if `zag-audit check` reads it, or will once it is saved.
- A rule that was stopped at its time limit is left out until its files or the config change.
"""

import os
import time
from collections.abc import Collection, Iterable
from datetime import date
from pathlib import Path

from msgspec import Struct

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.check import Check
from zag_audit.core.errors import ZagError, unexpected_error
from zag_audit.core.files import MAX_FILE_BYTES, decode, refuse_large
from zag_audit.core.findings import Finding
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.time_limit import RunawayPatternError
from zag_audit.gate.baseline import BASELINE_FILE
from zag_audit.gate.config_validation import validate_config
from zag_audit.gate.fixes import compute_fixes
from zag_audit.gate.report import SWITCHED_OFF, Report
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.gate.workers import no_progress
from zag_audit.project.project import DEFAULT_VOCABULARY, REGISTRY_FOLDERS, Project

_ALWAYS_WATCHED = (CONFIG_FILE, BASELINE_FILE, DEFAULT_VOCABULARY, ".gitignore", ".vale.ini")
_LEFT_OUT = "The editor leaves the rule out until you change it or the config."
_RETRY_SECONDS = 5  # the cure for an error may be a file that we do not know to watch


class FileReport(Struct):
    """The open findings in one file, the errors met in checking it, and the rules that ran."""

    findings: list[Finding] = []
    errors: list[ZagError] = []
    rules: dict[str, Check[object]] = {}
    not_tested: dict[str, list[str]] = {}
    """The rules that are on and could not run, by the reason."""
    project: Project | None = None
    """The project that holds the file's unsaved text, or None if no prose rule read that text."""


class Repository:
    """The repository at one root, as the command line would see it if one file were saved."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._project: Project | ZagError | None = None
        self._stamps: dict[str, object] = {}
        self._day = date.today()
        self._retry_at = float("inf")
        self._documents: set[str] = set()
        self._data_files: dict[str, set[str]] = {}
        self._stopped: dict[str, dict[str, object]] = {}  # each rule that ran away, with its files' stamps

    @property
    def is_outdated(self) -> bool:
        """Whether the settings may have changed since they were read. A new day can end a waiver."""
        return (
            self._project is None
            or self._day != date.today()
            or time.monotonic() > self._retry_at
            or self._has_changed(self._stamps)
        )

    def notice(self, name: str) -> None:
        """Note that the editor opened or saved a file. If that is new to us, the listing is outdated."""
        project = self._project
        if not (isinstance(project, Project) and name in project.all_files and (self.root / name).exists()):
            self._project = None

    def reload(self, open_names: Collection[str]) -> None:
        """Read the settings and list the files again. An open file counts before its first save."""
        self._day, self._retry_at = date.today(), float("inf")
        self._stamps = {path: self._stamp(path) for path in _ALWAYS_WATCHED}
        self._stopped = {rule: files for rule, files in self._stopped.items() if not self._has_changed(files)}
        try:
            project = Project.open(self.root, self._day)
            unsaved = (name for name in open_names if not os.path.lexists(self.root / name))
            project.checkout.listing().files.extend(unsaved)
            catalog = RuleCatalog(project)
            validate_config(project, catalog)
            self._watch(path for path in project.files if path.startswith(REGISTRY_FOLDERS))
            for files in {check.also_reads for check in catalog.all(catalog.prose_families)}:
                self._watch(files(project) if files else ())
            self._data_files = {"terms": set(project.vocabulary_files), "theme": set(project.theme_files)}
            self._watch(path for paths in self._data_files.values() for path in paths)
            self._documents = set(project.documents)
            self._project = project
        except Exception as error:
            self._project = known = _as_error(error)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._watch([known.location.path] if known.location else [])

    def check(self, name: str, data: bytes) -> FileReport:
        """Run the prose, vocabulary and theme rules that read a file, with `data` as its contents."""
        result = FileReport()
        families = [family for family, paths in self._data_files.items() if name in paths]
        if not isinstance(project := self._project, Project):
            return FileReport(errors=[project] if project else [])
        if not (families or name in self._documents):
            return result
        try:
            if families:  # the project in memory has parsed the saved file
                checkout, project = project.checkout, Project(self.root, project.config, self._day)
                project.checkout = checkout
            use_text(project, name, data)
            requests = [GateRequest(families=families)] if families else []
            if name in self._documents:
                requests.append(self._lint_request(project, name))
                result.project = project
            for report in (run_gate(project, request) for request in requests):
                result.findings += (each for each in report.without_repeats() if each.location.path == name)
                self._note_runaways(project, report)
                result.errors += (error for error in report.errors if error not in result.errors)
                for ran in report.checks:
                    result.rules[ran.check.id] = ran.check
                    for reason in () if ran.examined else ran.gaps:
                        if not reason.startswith(SWITCHED_OFF):
                            result.not_tested.setdefault(reason, []).append(ran.check.id)
        except Exception as error:
            result.errors.append(_as_error(error))
        return result

    def with_all_fixes(self, project: Project, name: str, data: bytes) -> bytes | None:
        """Return what `lint --fix` would make of a document, or None if it would change nothing."""
        use_text(project, name, data)
        fixed, _ = compute_fixes(project, self._lint_request(project, name), {name: data}, no_progress)
        return fixed[name].after if name in fixed else None

    def _lint_request(self, project: Project, name: str) -> GateRequest:
        catalog = RuleCatalog(project)
        rules = catalog.all(catalog.prose_families) if self._stopped else ()
        select = [rule.id for rule in rules if rule.id not in self._stopped]
        return GateRequest(select, families=catalog.prose_families, documents=[name])

    def _note_runaways(self, project: Project, report: Report) -> None:
        """Note the rules that a run had to stop, and say in each error that they now stay out."""
        runaways = [error for error in report.errors if isinstance(error, RunawayPatternError)]
        for check in (ran.check for ran in report.checks if runaways and ran.errored):
            files = [CONFIG_FILE, *(check.also_reads(project) if check.also_reads else ())]
            self._stopped[check.id] = {path: self._stamp(path) for path in files}
        report.errors = [
            ZagError(each.message, f"{each.hint} {_LEFT_OUT}", each.location) if each in runaways else each
            for each in report.errors
        ]

    def _has_changed(self, stamps: dict[str, object]) -> bool:
        return any(self._stamp(path) != stamp for path, stamp in stamps.items())

    def _watch(self, paths: Iterable[str]) -> None:
        """Note the state of some files, and of their folders, to which a rule or a word list may be added."""
        for path in paths:
            for each in (path, path.rpartition("/")[0]):
                if each and each not in self._stamps:
                    self._stamps[each] = self._stamp(each)

    def _stamp(self, path: str) -> object:
        try:
            status = (self.root / path).stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def use_text(project: Project, name: str, data: bytes) -> None:
    """Make a project read `data` in place of one file, and all others from the disk."""
    refuse_large(len(data), name, MAX_FILE_BYTES)
    project.buffers = {name: decode(data, name)}


def _as_error(error: Exception) -> ZagError:
    return error if isinstance(error, ZagError) else unexpected_error(error)
