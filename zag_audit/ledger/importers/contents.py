"""The common form into which every importer reads another tool's report.

The ledger stores these types, so fields may only be added.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

TestOutcome = Literal["failed", "undecided", "flaky", "passed", "skipped"]
"""The outcome of one test. "flaky" passed on a retry, and "undecided" is left to a person."""
PA11Y, HTMLCS = "pa11y", "htmlcs"
PAGE_FORMATS = ("axe", "probe", PA11Y)
"""The formats of the reports that hold a scan of web pages. That of pa11y lists no rule that passed."""
PAGE_ENGINES = ("axe", "probe", HTMLCS)
"""The tools whose rules such reports hold."""


def engine_of(format: str, rule: str) -> str:
    """Return the tool that a rule in a scan of pages belongs to. Only the codes of htmlcs hold a dot."""
    return format if format != PA11Y else HTMLCS if "." in rule else "axe"


class Alert(Struct, frozen=True, omit_defaults=True):
    """One finding in a scanner's report."""

    rule: str
    level: Literal["error", "warning", "note", "none"]
    message: str
    path: str | None = None
    line: int | None = None
    suppressed: bool = False
    criteria: tuple[str, ...] = ()
    """The numbers of the WCAG success criteria that the finding violates."""
    elements: tuple[str, ...] = ()
    """A selector for each element of a page that is at fault."""
    explanations: tuple[str, ...] = ()
    """What is wrong with each of those elements, if the scanner says."""
    undecided: int = 0
    """The number of elements that the rule leaves to a person. If there are any, `elements` has the first."""

    @property
    def fails(self) -> bool:
        """Whether the alert fails its run: it is an error or a warning, and is not suppressed."""
        return self.level in ("error", "warning") and not self.suppressed


class ReportedMeasure(Struct, frozen=True, omit_defaults=True):
    """One measured value in a report, such as a model's accuracy on a dataset."""

    name: str
    value: float
    unit: str | None = None
    dataset: str | None = None
    split: str | None = None
    threshold: float | None = None
    """The limit that the project set for this measured value when it was recorded.

    A tool's report cannot set the limit, or which side of it passes (`direction`).
    """
    direction: Literal["higher", "lower"] | None = None
    stderr: float | None = None
    """The standard error of the measured value, in its unit."""
    samples: int | None = None
    """The number of samples that the measured value rests on."""
    group: str | None = None
    """The part of the dataset that was measured, such as one language. None is the whole dataset."""
    model: str | None = None
    """The name that the tool's report gives to the AI model that it measured."""
    revision: str | None = None
    """The version of that AI model which the tool's report names, such as a commit on a model hub."""
    declared_model: str | None = None
    """The name of the declared model that was measured. It is set when the value is recorded."""
    foreign: bool = False
    """Whether the value is of no declared model, and so meets no threshold. It is set at the same time."""
    shots: int | None = None
    """The number of solved examples that the model saw before each question."""
    is_share: bool = False
    """Whether the value is by definition the share of its `samples` that passed some test."""
    decimals: int | None = None
    """The number of decimals that the report rounded the value to, if it did."""


class Contents(Struct, frozen=True, omit_defaults=True):
    """What one report says, whatever its format: its tests, alerts, measures and problems."""

    format: str
    """The report's format, such as junit. The other fields mean the same whatever it is."""
    tools: dict[str, str] = {}
    """The version of each tool that the report names."""
    tests: dict[str, TestOutcome] = {}
    """The outcome of each test, by an id of the form CLASSNAME::NAME."""
    expected_failures: tuple[str, ...] = ()
    """The ids of a report's tests that are marked as known to fail. Their outcome is stored as "skipped"."""
    advisory: tuple[str, ...] = ()
    """The ids of a page scan's rules that are only best practice and did not pass. They fail no run."""
    alerts: tuple[Alert, ...] = ()
    pages: tuple[str, ...] = ()
    """The address of each page that was scanned."""
    scans: int = 0
    """The number of scanner runs in the report. A scan with no alert is still evidence."""
    measures: tuple[ReportedMeasure, ...] = ()
    problems: tuple[str, ...] = ()
    """A sentence for each sign in the report that it is incomplete, or that its tool did not finish."""
    ended_ms: int = 0
    """When the work ended, in milliseconds since 1970, if the report can be exported long after that."""

    @property
    def is_page_scan(self) -> bool:
        """Whether this report is a scan of web pages, whose tests are the rules that ran.

        Each alert then only repeats a failed test. This follows from the stored format alone, since a pack is
        verified with no importer.
        """
        return self.format in PAGE_FORMATS

    def test_of(self, rule: str) -> str:
        """Return the id of the test that stands for a rule in a scan of pages."""
        return f"{engine_of(self.format, rule)}::{rule}"


_WORST_FIRST: tuple[TestOutcome, ...] = ("failed", "undecided", "flaky", "passed", "skipped")


def add_test(tests: dict[str, TestOutcome], test: str, outcome: TestOutcome) -> None:
    """Store a test's outcome in `tests`, unless that test already has a worse one there."""
    if (known := tests.setdefault(test, outcome)) != outcome:
        tests[test] = min(outcome, known, key=_WORST_FIRST.index)


def tool_versions(tools: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """Return each tool's versions by its name, joined by commas. A tool that gives none gets ""."""
    versions: dict[str, set[str]] = {}
    for name, version in tools:
        versions.setdefault(name, set()).update([version] if version else [])
    return {name: ", ".join(sorted(found)) for name, found in versions.items()}
