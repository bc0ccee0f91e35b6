"""`ReportCollector`, which reads the reports of a run that is being recorded, and redacts them."""

from collections.abc import Iterator, Sequence
from hashlib import file_digest
from pathlib import Path

from msgspec.structs import replace

from zag_audit.claims.record.ledger_writer import LedgerWriter
from zag_audit.claims.record.measures import MeasureBinder
from zag_audit.claims.record.report_files import report_files
from zag_audit.core.errors import ZagError
from zag_audit.core.files import stamp_of
from zag_audit.core.location import Location
from zag_audit.ledger.entries import ReportFile
from zag_audit.ledger.importers import read_report
from zag_audit.ledger.importers.contents import Contents
from zag_audit.ledger.importers.unknown import UnknownReportError
from zag_audit.ledger.outcome import (
    Reason,
    worst_outcomes,
)
from zag_audit.project.files import relative_to
from zag_audit.project.input_files import portable_name

_LONGEST_MESSAGE = 500


class ReportCollector:
    """Finds and reads a run's reports, and redacts them for the ledger.

    Make it before the run, since it notes today's thresholds and which reports exist already.
    """

    def __init__(
        self, writer: LedgerWriter, patterns: Sequence[str], model: str | None, *, watched: bool
    ) -> None:
        self._writer = writer
        self._patterns = patterns
        self._plugins = writer.project.plugins
        self.measures = MeasureBinder(writer, model)
        earlier = (file for pattern in patterns if watched for file in report_files(pattern, lambda _: False))
        self._before = {file: stamp_of(file) for file in earlier}
        self.reasons: list[Reason] = []
        self.passed_over: list[str] = []
        """The files in a folder of reports that are in no known format."""

    def collect(self) -> tuple[ReportFile, ...]:
        """Find and parse the report files of the run being recorded. Each problem is added to `reasons`."""
        return tuple(self._reports())

    def _reports(self) -> Iterator[ReportFile]:
        named = {pattern: report_files(pattern, self._is_left_over) for pattern in self._patterns}
        found = {
            file: self._report(file, is_optional=all(files.get(file, True) for files in named.values()))
            for file in dict.fromkeys(file for files in named.values() for file in files)
        }
        yield from filter(None, found.values())
        for pattern, files in named.items():
            if not any(map(found.get, files)):
                message = "The folder holds no report in a known format. Name a file to see the formats."
                self.reasons.append(Reason("errored", f"{self._path(Path(pattern))}: {message}"))

    def _is_left_over(self, file: Path) -> bool:
        return file in self._before and self._before[file] == stamp_of(file)

    def _path(self, file: Path) -> str:
        return portable_name(relative_to(self._writer.project.root, file) or file.as_posix())

    def _report(self, file: Path, *, is_optional: bool) -> ReportFile | None:
        """Return a file as a report, or None if it `is_optional` and is in no known format."""
        path = self._path(file)
        try:
            contents, digest, modified = self._read(file, path, is_optional=is_optional)
            contents = replace(
                storable(self._writer, contents), measures=tuple(map(self.measures.bound, contents.measures))
            )
        except ZagError as error:
            if is_optional and isinstance(error, UnknownReportError):
                self.passed_over.append(path)
                return None
            at = error.location or Location(path)  # a plug-in's crash has its place in the config
            place = f"{at.path}, line {at.line}" if at.line > 1 else at.path
            self.reasons.append(Reason("errored", f"{place}: {error.message} {error.hint}"))
            return ReportFile(path=path)
        return ReportFile(path=path, sha256=digest, modified=str(modified), contents=contents)

    def _read(self, file: Path, path: str, *, is_optional: bool) -> tuple[Contents, str, int]:
        """Return a test or scanner report's contents, digest and modification time.

        Refuse a report that is absent, or that the command being recorded left untouched. A file that
        `is_optional` is parsed even then, since it may be no report at all.
        """
        if not file.is_file():
            problem = "This is not a regular file." if file.exists() else "The report is absent."
            raise ZagError(problem, "Name the file that the tool writes.", Location(path))
        if not is_optional:
            self._refuse_left_over(file)
        stamp = stamp_of(file)
        try:
            with file.open("rb") as stream:
                contents = read_report(stream, path, self._plugins)
                stream.seek(0)
                digest, modified = file_digest(stream, "sha256").hexdigest(), file.stat().st_mtime_ns
        except OSError as error:
            raise ZagError(f"Cannot read the report: {error.strerror}.", "Check its permissions.") from error
        if stamp_of(file) != stamp:
            raise ZagError("The report changed while it was read.", "Wait for the tool to end.")
        self._refuse_left_over(file)
        # An export made today can be of a run on older code, so the report is as old as that run.
        return contents, digest, min(modified, contents.ended_ms * 1_000_000 or modified)

    def _refuse_left_over(self, file: Path) -> None:
        if self._is_left_over(file):
            hint = "Have the command write it, or use --exit-status."
            raise ZagError("The report is left from an earlier run.", hint)


def storable(writer: LedgerWriter, contents: Contents) -> Contents:
    """Return the contents of a report with its secrets redacted, and its long messages cut.

    A scanned file of the repository goes by its path from the root, which is the same in every clone.
    """
    clean, tests, root = writer.redactor.clean, contents.tests, f"{writer.project.root.as_uri()}/"

    def short(message: str) -> str:
        # Redact before cutting, since half of a secret would not be recognized.
        message = clean(message)
        return message if len(message) <= _LONGEST_MESSAGE else message[:_LONGEST_MESSAGE] + "..."

    if clean(names := "\n".join(tests)) != names:  # one pass is far quicker than one for each test
        tests = worst_outcomes((clean(id), outcome) for id, outcome in tests.items())
    alerts = (
        replace(
            a,
            rule=clean(a.rule),
            message=short(a.message),
            path=a.path and clean(a.path.removeprefix(root)),
            elements=tuple(map(short, a.elements)),
            explanations=tuple(map(short, a.explanations)),
        )
        for a in contents.alerts
    )
    return replace(
        contents,
        tools={clean(name): clean(version) for name, version in contents.tools.items()},
        tests=tests,
        advisory=tuple(map(clean, contents.advisory)),
        expected_failures=tuple(dict.fromkeys(map(clean, contents.expected_failures))),
        alerts=tuple(alerts),
        pages=tuple(clean(page.removeprefix(root)) for page in contents.pages),
        problems=tuple(map(short, contents.problems)),
    )
