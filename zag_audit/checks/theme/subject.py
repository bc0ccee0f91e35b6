"""The subject of the theme rules: every pair of colours in the themes that the config names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from zag_audit.checks.check import WHOLE_PROJECT, CoveredAspect, Example, Gap, SubjectReading, Subjects
from zag_audit.core import notation
from zag_audit.core.english import brief_list, counted, listed
from zag_audit.core.findings import Fault
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.project.project import Project
from zag_audit.readers.themes.color import REQUIRED_RATIOS
from zag_audit.readers.themes.contrast import MeasuredPair
from zag_audit.readers.themes.conventions import is_named_backwards
from zag_audit.readers.themes.loader import ThemeSurvey
from zag_audit.readers.themes.settings import ColorPair, Conformance


def _read(project: Project, _: str) -> SubjectReading[ThemeSurvey]:
    survey = project.themes
    shown = survey.pairless[:2]
    if more := len(survey.pairless[2:]):
        shown.append(counted(more, "more file"))
    left_out = [f"there is no pair of colours in {listed(shown, 'or')}"] * len(survey.pairless)
    left_out += [*dict.fromkeys(survey.left_out), *_themes_with_no_pair(survey)]
    return SubjectReading(survey, survey.themes + len(survey.unmatched), survey.problems, left_out=left_out)


def _themes_with_no_pair(survey: ThemeSurvey) -> Iterator[str]:
    names: dict[str, list[str]] = defaultdict(list)
    for theme in survey.themes_with_no_pair():
        names[theme.path].append(theme.name)
    for path, themes in names.items():
        noun = "theme" if len(themes) == 1 else "themes"
        yield f"{path} has no pair of colours in the {noun} {brief_list(themes, 10)}"


def theme_files(project: Project) -> list[str]:
    return project.theme_files


THEMES = Subjects(
    "theme", "the config names no theme", lambda _: [WHOLE_PROJECT], _read, theme_files, separable=theme_files
)


def stylesheet_example(*, bad: str, good: str, settings: str = "") -> Example:
    """Return a rule's example stylesheet, built from a failing and a passing text colour on white."""
    before, after = (f":root {{ --card: #fff; --card-foreground: {text}; }}" for text in (bad, good))
    return Example("theme.css", before, after, {CONFIG_FILE: f"themes: [{{path: theme.css{settings}}}]"})


def coverage(survey: ThemeSurvey, measured: Iterable[MeasuredPair]) -> Iterator[CoveredAspect | Gap]:
    """Yield notices of what a contrast rule covered: text or non-text colour pairs, or both.

    Also yield a gap, which marks the result as partial, if any pair has no known contrast.
    """
    yield from map(CoveredAspect, {_aspect(result.pair) for result in measured})
    if survey.unmatched or not all(isinstance(result, MeasuredPair) for result in survey.results):
        yield Gap("theme/unresolved-color found pairs that have no known contrast")


def _aspect(pair: ColorPair) -> str:
    return "non-text" if pair.kind == "non-text" else "text"


def low_contrast_faults(results: Iterable[MeasuredPair], level: Conformance) -> Iterator[Fault]:
    """Yield a fault for each of the given colour pairs, which fall short of a WCAG level.

    A pair that a theme inherits unchanged is reported once.
    """
    seen = set()
    for result in results:
        theme, pair = result.theme, result.pair
        location = theme.fix_location(pair)
        if (identity := (location, pair, result.text, result.background)) in seen:
            continue
        seen.add(identity)
        kind = pair.kind.replace("large-", "large ").capitalize()
        message = (
            f"In {theme.name}, {pair.text} on {pair.background} has a contrast of"
            f" {notation.format_ratio(result.ratio)}."
            f" {kind} needs {REQUIRED_RATIOS[level][pair.kind]:g} at level {level}."
        )
        better = result.suggestion
        hint = (
            f"{better} has the hue of {result.text}, and passes on {result.background}."
            if better
            else f"No colour passes on {result.background}. Change the background."
        )
        yield Fault(location, message, hint, _key(result), aspect=_aspect(pair))


def _key(result: MeasuredPair) -> str:
    """Return the baseline key of a colour pair's finding.

    The key holds the colours, so that a baseline does not cover a pair that gets worse.
    """
    pair = result.pair
    step = -1 if is_named_backwards(pair.text, pair.background) else 1  # baselines go by the names
    sides = *(pair.text, pair.background)[::step], *(result.text, result.background)[::step]
    return " ".join(map(str, (result.theme.name_in_baseline(pair), *sides)))
