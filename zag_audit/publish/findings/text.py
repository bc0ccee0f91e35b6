"""The `text` format: each finding with its source line, then the summary. Also the patch of `lint --diff`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from unicodedata import combining, east_asian_width

from msgspec.structs import astuple

from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Finding
from zag_audit.core.location import Location
from zag_audit.core.text import printable
from zag_audit.gate.report import Notice, Obstacle, Report
from zag_audit.publish.findings import FindingsFormat
from zag_audit.publish.findings.style import WIDTH, TextStyle
from zag_audit.publish.findings.summary import MANY, summary
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS
from zag_audit.readers.prose.readability import Readability

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_NOTICES_OF_A_KIND = 3
_FIGURES = "  {:>7} {:>9} {:>11} {:>6} {:>6} {:>6}  {}"


def render(report: Report, read: Callable[[str], str], style: TextStyle, next_steps: Sequence[str]) -> str:
    """Return a gate report as text for a person. `read` returns a file's text, for quoting source lines."""

    @lru_cache(1)
    def source(path: str) -> list[str]:
        try:
            return read(path).split("\n")
        except ZagError:
            return []

    shown = report.findings if style.verbose else _without_excess_notes(report)
    if hidden := len(report.findings) - len(shown):
        step = f"{counted(hidden, 'note')} are not shown. Add --verbose, or lint one file."
        next_steps = [step, *next_steps]
    lines = [
        *[_finding(finding, source, style) for finding in shown],
        *(_obstacle(obstacle, style) for obstacle in report.obstacles),
        *_notices(report.notices, style),
        *(() if report.readability is None else _readability(report.readability, style)),
        *summary(report, style),
        *style.section("Next", next_steps),
        "",
    ]
    return "\n".join(lines)


def _without_excess_notes(report: Report) -> list[Finding]:
    """Return the findings to print, leaving out those of severity "note" if they would bury the others.

    They are left out if they are many and in several files, unless notes fail the gate.
    """
    notes = [finding.location.path for finding in report.findings if finding.severity == "note"]
    if report.fail_on == "note" or len(notes) <= MANY or len(set(notes)) == 1:
        return report.findings
    return [finding for finding in report.findings if finding.severity != "note"]


def _finding(finding: Finding, source: Callable[[str], list[str]], style: TextStyle) -> str:
    fault, severity = finding.fault, finding.severity
    path, line, column, _, _ = fault.location
    number = str(line)
    gutter = " " * len(number)
    place, label, quotation = f"{_repeated(path)}:{number}:{column}", str(severity), ""
    if style.colour:
        place, label = style.paint(place), style.paint(label, _COLOURS[severity])
    if _is_quoted(finding.rule, path) and line <= len(lines := source(path)):
        shown, indent, marks = _excerpt(lines[line - 1], fault.location)
        marks = style.paint(marks, _COLOURS[severity]) if style.colour else marks
        quotation = f"  {number} | {shown}\n  {gutter} | {indent}{marks}\n"
    hint = f"  {gutter} = {_repeated(fault.hint)}\n" if fault.hint else ""
    picture = f"  {gutter} = Screenshot: {printable(fault.screenshot)}\n" if fault.screenshot else ""
    return f"{place}: {label}: {printable(fault.message)} [{finding.rule}]\n{quotation}{hint}{picture}"


_repeated = lru_cache(printable)  # for paths and hints, which many findings share


@lru_cache
def _is_quoted(rule: str, path: str) -> bool:
    """Return whether a finding is shown with its source line."""
    # A line of an agent's log can hold a prompt, and this text goes to a CI service.
    is_a_log = rule.startswith(("agent/", "risk/")) and ".json" in path
    return not (is_a_log or rule.partition("/")[0] in PAGE_TOOLS)  # an element of a page has no line


def _obstacle(obstacle: Obstacle, style: TextStyle) -> str:
    name, status = style.paint(printable(obstacle.id)), style.paint(obstacle.status, "red")
    message, hint = printable(obstacle.message), printable(obstacle.hint)
    return f"{name}: {status}: {message} [{obstacle.kind}]\n    = {hint}\n"


def _notices(notices: list[Notice], style: TextStyle) -> Iterator[str]:
    by_kind = defaultdict(list)
    for notice in notices:
        by_kind[notice.kind].append(printable(f"{notice.location}: notice: {notice.message} {notice.hint}"))
    for lines in by_kind.values():
        shown = lines if style.verbose else lines[:_NOTICES_OF_A_KIND]
        yield from shown
        if more := len(lines) - len(shown):
            yield f"... and {more:,} more of this kind, which --verbose shows."
    if notices:
        yield ""


def _readability(files: list[Readability], style: TextStyle) -> Iterator[str]:
    yield style.paint("Readability") + " (for information; no figure passes a requirement):"
    yield _FIGURES.format("Words", "Sentences", "Flesch ease", "Grade", "Fog", "SMOG", "File")
    for path, *numbers in map(astuple, files):
        yield _FIGURES.format(*("-" if number is None else number for number in numbers), printable(path))
    yield ""


def _excerpt(line: str, location: Location) -> tuple[str, str, str]:
    """Return the part of a source line to show, and the spaces and marks that underline the finding."""
    _, number, column, end_number, end_column = location
    start, end = column - 1, end_column - 1 if end_number == number else len(line)
    if len(line) > WIDTH:
        first = 0 if start < 40 else start - 30
        last = first + WIDTH
        before, after = "..." if first else "", "..." if last < len(line) else ""
        shift = len(before) - first
        line, start, end = f"{before}{line[first:last]}{after}", start + shift, min(end, last) + shift
    line = printable(line)
    width = len if line.isascii() else _display_width
    return line, " " * width(line[:start]), "^" * (width(line[start:end]) or 1)


def _display_width(text: str) -> int:
    """Return the number of terminal columns that the text fills."""
    return sum(2 if east_asian_width(char) in "WF" else int(not combining(char)) for char in text)


def as_patch(path: str, before: bytes, after: bytes) -> bytes:
    """Return a change to a file as a unified diff that `git apply` accepts."""
    from difflib import diff_bytes, unified_diff  # at the top it would slow each check

    name = path.encode(errors="surrogateescape")
    lines = diff_bytes(unified_diff, _lines(before), _lines(after), b"a/" + name, b"b/" + name)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _lines(data: bytes) -> list[bytes]:
    *whole, last = data.split(b"\n")
    return [line + b"\n" for line in whole] + ([last] if last else [])


EXTENSION = FindingsFormat(
    "text", lambda context: render(context.report, context.read, context.style, list(context.next_steps))
)
