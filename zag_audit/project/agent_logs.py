"""Access to a repository's agent logs: zag's own event log, and the imported logs that the config names."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.extensions import Plugins
from zag_audit.core.files import unreadable_error
from zag_audit.core.layout import LOG
from zag_audit.project.repository_files import RepositoryFiles

if TYPE_CHECKING:
    from zag_audit.workspace.activity.audit import LogAudit
    from zag_audit.workspace.activity.counts import Activity, FirstUses
    from zag_audit.workspace.activity.hook_coverage import HookCoverage
    from zag_audit.workspace.activity.importers.transcript import Transcript

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_DATABASE = "opencode*.db"
_BESIDE_LOGS = (".meta.json", "sessions-index.json")  # Claude Code keeps these among its transcripts
_SESSION_FILE = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl")
_WHO = {"log": "An agent", "history": "By a checkpoint, an agent", "imported": "The agent of an imported log"}


def logs_in(path: Path) -> list[Path]:
    """Return the log files at any depth in a folder, or `path` alone if it is not a folder."""
    if not path.is_dir():
        return [path]
    found = (each for each in _files_below(path) if each.suffix.lower() in _SUFFIXES or each.match(_DATABASE))
    return sorted(each for each in found if not _is_beside_logs(each))


def _is_beside_logs(file: Path) -> bool:
    """Return whether a file is one that an agent keeps among its transcripts, and that records no work."""
    if file.name == "logs.json":  # Gemini CLI's list of prompts
        return file.with_name("chats").is_dir()
    if _SESSION_FILE.fullmatch(file.name):  # a session in which nothing was said leaves an empty file
        return file.is_file() and not file.stat().st_size
    patterns = ("tool-results/*", "subagents/workflows/*/journal.jsonl")
    return file.name.endswith(_BESIDE_LOGS) or any(map(file.match, patterns))


def _files_below(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth, with links to nothing. Raise ZagError if a folder cannot be listed."""

    def refuse(error: OSError) -> None:
        raise unreadable_error(error, os.path.relpath(error.filename)) from error

    for above, _, names in os.walk(folder, onerror=refuse):
        yield from filter(_is_file_or_lost, (Path(above, name) for name in names))


def _is_file_or_lost(path: Path) -> bool:
    """Return whether a path is a file, or a link whose target is gone and so must fail to be read."""
    return path.is_file() or not path.exists()


def read_logs(paths: Sequence[Path], root: Path, plugins: Plugins) -> "list[Transcript | ZagError]":
    """Read the logs in these files and folders, wherever they lie. An unreadable one gives its error."""
    files = {os.path.realpath(file): file for path in paths for file in logs_in(path)}.values()
    return _read_together([(file, str(file)) for file in files], root, plugins)


def _read_together(
    files: list[tuple[Path, str]], root: Path, plugins: Plugins, check: Callable[[str], object] = str
) -> "list[Transcript | ZagError]":
    """Read each file under its name, once `check` has passed that. Work that the logs share counts once."""
    from zag_audit.workspace.activity.importers.batch import count_once
    from zag_audit.workspace.activity.importers.detection import read_transcript

    readings: list[Transcript | ZagError] = []
    for file, name in files:
        try:
            check(name)
            readings.append(read_transcript(file, name, root.as_posix(), plugins))
        except ZagError as error:
            # Its traceback would keep the file's contents in memory.
            readings.append(
                ZagError(error.message, error.hint, error.location) if type(error) is ZagError else error
            )
    count_once([each for each in readings if not isinstance(each, ZagError)])
    return readings


class Observation(NamedTuple):
    """The agent activity that one log or checkpoint shows, with the path of its source."""

    path: str
    activity: "Activity"
    seen: "FirstUses"
    basis: Literal["log", "history", "imported"] = "log"

    @property
    def is_imported(self) -> bool:
        return self.basis == "imported"

    @property
    def who(self) -> str:
        """The words by which a message names the agent, such as "The agent of an imported log"."""
        return _WHO[self.basis]


class AgentLogFiles:
    """The event log and the imported agent logs of one repository, each read on first use.

    Most repositories have no such log, so the readers are imported only when there is one.
    """

    def __init__(self, repository: RepositoryFiles) -> None:
        self._repository = repository
        self.unmatched: list[str] = []

    @cached_property
    def log_paths(self) -> list[str]:
        """The path of the event log as a list of one, or [] if it is absent or excluded."""
        return self._repository.default_file(LOG)

    @cached_property
    def imported_paths(self) -> list[str]:
        """The paths of the logs that `agents.logs` in the config matches.

        Git is not asked, as such logs are often ignored. On a clone a pattern may match nothing: it then
        goes into `unmatched`, which a rule reports.
        """
        root, found = self._repository.root, set[Path]()
        absent: list[str] = []
        for pattern in self._repository.config.agents.logs:
            glob = pattern.removeprefix("./").rstrip("/")
            if glob.startswith(("/", "~")) or ".." in glob.split("/") or not glob:
                hint = 'Copy the logs in, or evaluate them with "zag-audit replay --from".'
                raise ZagError(f'"{pattern}" is not a path inside the root.', hint, pattern.location)
            # To this matcher, stars at the end or before a suffix do not mean what they do to git.
            matches = root.glob(glob.removesuffix("/**").replace("/**.", "/**/*."))
            files = [file for match in matches for file in logs_in(match) if not _is_beside_logs(file)]
            absent += (lacking := self._repository.checkout.absent((glob,), _SUFFIXES))
            if not (files or lacking):
                self.unmatched.append(str(pattern))
            found.update(files)
        paths = sorted(file.relative_to(root).as_posix() for file in found)
        self._repository.refuse_links_out(paths)
        absent = [path for path in absent if not path.endswith(_BESIDE_LOGS)]
        return sorted({*absent, *(path for path in paths if _is_file_or_lost(root / path))})

    @property
    def paths(self) -> list[str]:
        """The paths of all the files that hold the event log and the imported logs."""
        return self.files_of([*self.log_paths, *self.imported_paths])

    def files_of(self, logs: Sequence[str]) -> list[str]:
        """Return the paths of these logs, and of the files in which a database's latest changes wait."""
        root = self._repository.root.resolve()
        waiting = (Path(f"{os.path.realpath(root / log)}-wal") for log in logs)
        # Merely to open a database leaves an empty one.
        held = (file for file in waiting if file.is_file() and file.stat().st_size)
        return [*logs, *(file.relative_to(root).as_posix() for file in held if file.is_relative_to(root))]

    @cached_property
    def log_audit(self) -> "LogAudit | None":
        """The result of auditing the event log, or None if there is no event log."""
        if not self.has_log():
            return None
        from zag_audit.workspace.activity.audit import audit_log

        return audit_log(self._repository.root)

    def has_log(self) -> bool:
        """Return whether there is an event log. Raise `ZagError` if the checkout lacks its contents."""
        if self.log_paths:
            self._repository.checkout.require_contents(*self.log_paths)
        return bool(self.log_paths)

    @property
    def transcripts(self) -> "list[Transcript]":
        """The transcripts of all imported logs. Raises `ZagError` if any of them cannot be read."""
        if self.problems:
            raise self.problems[0]
        return self.readable_transcripts

    @property
    def problems(self) -> list[ZagError]:
        """An error for each log of another agent that the config names and that cannot be read."""
        return [each for each in self.readings if isinstance(each, ZagError)]

    @property
    def readable_transcripts(self) -> "list[Transcript]":
        """The transcripts of the imported logs that can be read."""
        return [each for each in self.readings if not isinstance(each, ZagError)]

    @cached_property
    def readings(self) -> "list[Transcript | ZagError]":
        """The transcript of each imported log, or the error that kept it from being read."""
        if not self.imported_paths:
            return []
        root, plugins = self._repository.root, self._repository.plugins
        files = [(root / path, path) for path in self.imported_paths]
        return _read_together(files, root, plugins, self._repository.checkout.require_contents)

    @cached_property
    def hook_coverage(self) -> "HookCoverage":
        """The imported logs, held against the hook's calls. With no such log, those calls are not read."""
        from zag_audit.workspace.activity.hook_coverage import HookCoverage, hooked_calls
        from zag_audit.workspace.activity.traversal import LogWalker

        transcripts = self.readable_transcripts
        events = LogWalker(self._repository.root) if transcripts and self.has_log() else ()
        return HookCoverage(hooked_calls(events), transcripts)

    @property
    def beyond_hook(self) -> "list[Transcript]":
        """The readable transcripts without the calls that the event log holds, so that each counts once."""
        return self.hook_coverage.transcripts if self.imported_paths else []

    @cached_property
    def observations(self) -> list[Observation]:
        """The agent activity in the event log, and then what each imported log adds to that."""
        audits = [self.log_audit] if self.log_audit else []
        if not self.readable_transcripts:
            return [Observation(LOG, each.activity, each.seen) for each in audits]
        from zag_audit.workspace.activity.counts import activity_in

        coverage = self.hook_coverage
        return [
            *(Observation(LOG, *coverage.without_repeats(each.activity, each.seen)) for each in audits),
            *(Observation(each.path, *activity_in(each), "imported") for each in coverage.transcripts),
        ]
