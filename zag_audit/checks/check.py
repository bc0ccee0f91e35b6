"""The types that define a rule: what it runs over, what it can yield, and the `check` decorator."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import Generic, TypeVar

from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Fault, Level
from zag_audit.project.project import Project
from zag_audit.readers.prose.suppressions import Suppression

T = TypeVar("T")

WHOLE_PROJECT = ""  # the name of a subject that spans several files
ONLY_VALE = "only Vale can run this kind of rule"
NO_AAA_THEME = "no theme asks for level AAA"


class Skipped(Struct, frozen=True):
    """A notice that a rule yields in place of findings, with the reason why it did not evaluate its input."""

    reason: str


class Gap(Struct, frozen=True):
    """A notice from a rule that it could not evaluate a part of its input.

    The rule's result then does not count as evidence for the whole subject.
    """

    reason: str


def skip_with_gap(reason: str) -> tuple[Skipped, Gap]:
    """Return a `Skipped` and a `Gap` notice, for input that a rule should have evaluated but could not.

    The gap makes the gate's summary always show the reason, which a skip alone does not.
    """
    return Skipped(reason), Gap(reason)


class CoveredAspect(Struct, frozen=True):
    """A notice from a rule that its input held a certain kind of thing to evaluate, such as "image".

    That kind is called an aspect. A rule that serves several requirements is evidence only for those whose
    aspect it covered.
    """

    aspect: str


class ValidUntil(Struct, frozen=True):
    """A notice from a rule of the last day on which its result is evidence, even if no file changes."""

    day: date


CheckOutput = Fault | Skipped | Gap | CoveredAspect | ValidUntil


class SubjectReading(Struct, Generic[T], frozen=True):
    """One input that has been read for the rules to evaluate, such as a parsed file.

    It comes with the number of things in it to examine, and with the parts that could not be read.
    """

    subject: T
    count: int = 1
    problems: Sequence[ZagError] = ()
    """The errors from reading parts of a rule's input. The rule still runs on the rest, but cannot pass."""
    suppressions: Sequence[Suppression] = ()
    left_out: Sequence[str] = ()
    """Why each valid part of the rules' input, such as a file, gave the rules nothing to evaluate."""
    until: date | None = None
    """The last day on which a rule's result for this input is evidence, even if no file changes."""
    unread: Sequence[str] = ()
    """The name of each part of the rules' input that its parser did not understand."""


class Subjects(Struct, Generic[T], frozen=True, eq=False):
    """A kind of thing that rules run over, such as prose files, with functions to list and read each.

    The gate counts the subjects, so that no rule passes when there was nothing to examine.
    """

    noun: str
    when_absent: str
    names: Callable[[Project], Sequence[str]]
    read: Callable[[Project, str], SubjectReading[T]]
    sources: Callable[[Project], Sequence[str]]
    """A function that lists the source files of the rules' input, even those that git has not checked out."""
    separable: Callable[[Project], Sequence[str]] = lambda _: ()
    """A function that lists the files that can be left out when the rules read many files as one input."""
    is_prose: bool = False


class Example(Struct, frozen=True):
    """An example file for a rule, in a failing and a passing version.

    `explain` prints both versions, and a test runs both.
    """

    path: str
    bad: str
    good: str
    given: Mapping[str, str] = {}
    """The other files that a rule's example needs, such as a config file, as text by path."""


class Check(Struct, Generic[T], frozen=True, eq=False):
    """One rule: its id, its subjects, the function that evaluates them, and its default level."""

    id: str
    over: Subjects[T]
    run: Callable[[T], Iterable[CheckOutput]]
    level: Level
    by_profile: Mapping[str, Level]
    example: Example | None
    """A sample file that fails this rule, with a version that passes.

    It is None for a rule from a team's config or for rendered pages.
    """
    also_reads: Callable[[Project], Sequence[str]] | None = None
    level_at: Callable[[str], Level] | None = None
    """A function that gives the default level for a path, if the rule has settings of its own."""
    link: str = ""
    """The address of a page about the rule."""
    outside_digest: Callable[[], str] | None = None
    """A function that gives a digest of what the rule reads outside the repository, such as a dictionary."""
    guesses: Callable[[str], Sequence[str]] | None = None
    """A function that gives what a flagged text may stand for. It is slow, and only a person may choose."""

    @property
    def family(self) -> str:
        return self.id.partition("/")[0]

    @property
    def help(self) -> str:
        """The text that `explain` prints for the rule, which is the docstring of its function."""
        return "\n".join(line.strip() for line in (self.run.__doc__ or "").strip().splitlines())

    @property
    def summary(self) -> str:
        """The first line of the rule's help."""
        return self.help.partition("\n")[0]


def check(
    id: str,
    *,
    over: Subjects[T],
    level: Level,
    example: Example,
    by_profile: Mapping[str, Level] | None = None,
    also_reads: Callable[[Project], Sequence[str]] | None = None,
) -> Callable[[Callable[[T], Iterable[CheckOutput]]], Check[T]]:
    """Return a decorator that turns a generator function into a rule.

    The function's docstring is the help that users read. `by_profile` gives the default level under
    each prose profile that differs from `level`. `also_reads` lists the files that the rule reads
    besides its subjects, so that a change in them makes its evidence stale too.
    """
    return lambda run: Check(id, over, run, level, by_profile or {}, example, also_reads)
