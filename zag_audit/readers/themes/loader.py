"""Detects the format of each theme file, reads its themes, and measures every pair of colours in them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from zag_audit.core.datafiles.base import DataFile
from zag_audit.core.datafiles.references import ReferenceReader
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.readers.themes.contrast import MeasuredPair, UnmeasuredPair, measure_by_name, measure_theme
from zag_audit.readers.themes.palettes import (
    NoBackground,
    alacritty_theme,
    editor_theme,
    is_alacritty,
    scheme_pointers,
    windows_terminal_themes,
)
from zag_audit.readers.themes.settings import ColorPair, ThemeSource
from zag_audit.readers.themes.theme import FileThemes, Theme
from zag_audit.readers.themes.token_sets import resolver_themes, studio_themes
from zag_audit.readers.themes.token_theme import TokenTheme, shared_tokens
from zag_audit.readers.themes.tokens import read_tokens, untested_modes

T = TypeVar("T")
ThemeFormat = Literal["resolver", "editor", "alacritty", "windows-terminal", "studio", "tokens"]

THEME_SUFFIXES = (".css", ".json", ".json5", ".jsonc", ".tokens", ".toml", ".yaml", ".yml")
FORMAT_NAMES = "CSS, design tokens, VS Code themes, and Windows Terminal and Alacritty palettes"


class ThemeSurvey(Struct):
    """The contrast results for a set of theme files, with all that could not be read or tested."""

    results: list[MeasuredPair | UnmeasuredPair] = []
    themes: int = 0
    """The number of themes that had at least one pair of text and background colours."""
    pairless: list[str] = []
    """The paths of the theme files in which no pair of text and background colours was found."""
    components: list[str] = []
    """The stylesheets with no colour pair that only style a UI component, and so are not themes."""
    left_out: list[str] = []
    """A message for each part of a theme file whose contrast cannot be tested.
    Whole files with no colour pair are listed in `pairless` instead.
    """
    untested: list[Theme] = []
    """The themes that set colours but have no text and background pair to measure.
    A theme is left out if its whole file is already reported as having no such pair.
    """
    unmatched: list[tuple[ColorPair, list[str]]] = []
    """Each colour pair from the config whose two names no theme defines, with the names that themes do."""
    problems: list[ZagError] = []

    def add(self, paths: Sequence[str], source: ThemeSource, files: ReferenceReader) -> None:
        """Measure the contrast in the files of one `themes` entry in the config, and add the results."""
        known_problems, first = len(self.problems), len(self.results)
        themes = _Reader(files, source, self.problems).read(paths)
        for path, found in themes.items():
            self._measure(path, found, source)
        met = {result.pair for result in self.results[first:]} if source.pairs else set()
        if len(self.problems) == known_problems and (missing := [p for p in source.pairs if p not in met]):
            names = {
                name: None for found in themes.values() for theme in found.themes for name in theme.names()
            }
            self.unmatched += (
                (pair, list(names))
                for pair in missing
                if names.keys().isdisjoint((pair.text, pair.background))
            )

    def themes_with_no_pair(self) -> list[Theme]:
        """Return, once each, the themes that have no colour pair to measure under any `themes` entry."""
        tested = {(each.theme.path, each.theme.name) for each in self.results} if self.untested else ()
        themes = {(theme.path, theme.name): theme for theme in self.untested}
        return [theme for key, theme in themes.items() if key not in tested]

    def _measure(self, path: str, found: FileThemes, source: ThemeSource) -> None:
        before, disputes, untested = self.themes, [], []
        for theme in found.themes:
            results, outcomes = [], list(measure_theme(theme, source))
            if not (outcomes or any(measure_by_name(theme, source))) and theme.needs_a_pair():
                untested.append(theme)
            for result in outcomes:
                # A component may be used with any of several themes: no finding, but reported as untested.
                if (
                    isinstance(result, UnmeasuredPair)
                    and result.is_disputed
                    and result.pair not in source.pairs
                ):
                    disputes.append(f"{path} has pairs with no known colours, since {result.reason}")
                else:
                    results.append(result)
            self.results += results
            self.themes += bool(results)
        self.left_out += dict.fromkeys([*found.left_out, *disputes[:1]])
        if self.themes == before and not disputes:
            self.pairless.append(path)
            self.components += [path] if found.is_component else []
            untested = [] if found.is_component or untested == found.themes[:1] else untested
        self.untested += untested


def format_of(file: DataFile) -> ThemeFormat | None:
    """Return the theme format of a data file, from its keys, or None if it is no theme."""
    if isinstance(file.get(("resolutionOrder",)), list):
        return "resolver"
    if is_alacritty(file):
        return "alacritty"
    colors = file.get(("colors",))
    has_keys = isinstance(colors, dict) and any(
        "." in key and not isinstance(colors[key], dict) for key in colors
    )
    if (
        has_keys
        or file.get(("tokenColors",)) is not None
        or str(file.get(("include",))).endswith((".json", ".jsonc"))
    ):
        return "editor"
    if scheme_pointers(file):
        return "windows-terminal"
    if not _holds_a_value(file.root):
        return None
    has_sets = any(isinstance(file.get(key), list) for key in (("$themes",), ("$metadata", "tokenSetOrder")))
    return "studio" if has_sets else "tokens"


def _holds_a_value(node: object) -> bool:
    return isinstance(node, dict) and (
        "$value" in node or isinstance(node.get("value"), str) or any(map(_holds_a_value, node.values()))
    )


class _Reader:
    """The reader of the files in one `themes` entry, which collects each file's error and goes on."""

    def __init__(self, files: ReferenceReader, source: ThemeSource, problems: list[ZagError]) -> None:
        self._files = files
        self._source = source
        self._problems = problems

    def read(self, paths: Sequence[str]) -> dict[str, FileThemes]:
        sheets = [path for path in paths if path.lower().endswith(".css")]
        formats = self._each([path for path in paths if not path.lower().endswith(".css")], self._format)
        themes = self._each(
            [path for path in formats if formats[path] != "tokens"],
            lambda path: self._themes(path, formats[path]),
        )
        self._problems[:] = (
            error
            for error in self._problems
            if not (
                isinstance(error, NoBackground)
                and error.location
                and error.location.path in self._files.named
            )
        )
        # A token file that a resolver names is only a part of a theme.
        loose = [path for path in formats if formats[path] == "tokens" and path not in self._files.named]
        themes |= self._token_themes(loose) if loose else {}
        themes |= self._css_themes(sheets) if sheets else {}
        return {path: themes[path] for path in paths if path in themes}

    def _each(self, paths: Iterable[str], read: Callable[[str], T]) -> dict[str, T]:
        found = {}
        for path in paths:
            try:
                found[path] = read(path)
            except ZagError as error:
                self._problems.append(error)
        return found

    def _format(self, path: str) -> ThemeFormat:
        if path.lower().endswith(THEME_SUFFIXES) and (format := format_of(self._files.data(path))):
            return format
        hint = f"The formats are {FORMAT_NAMES}. For Sass or Less, name the CSS that it builds."
        raise ZagError("This is not a theme in a known format.", hint, Location(path))

    def _themes(self, path: str, format: ThemeFormat) -> FileThemes:
        file = self._files.data(path)
        if format == "resolver":
            return resolver_themes(file, self._files)
        if format == "studio":
            return studio_themes(file, self._source.pairs)
        if format == "alacritty":
            return alacritty_theme(file, self._files)
        return FileThemes(
            [editor_theme(file, self._files)] if format == "editor" else [*windows_terminal_themes(file)]
        )

    def _token_themes(self, paths: Sequence[str]) -> dict[str, FileThemes]:
        tokens = self._each(paths, lambda path: read_tokens(self._files.data(path)))
        shared_names = shared_tokens(tokens, self._source.pairs)
        return {
            path: FileThemes(
                [TokenTheme(path, path.rpartition("/")[2].partition(".")[0], own, shared_names)],
                untested_modes(path, own.values()),
            )
            for path, own in tokens.items()
        }

    def _css_themes(self, paths: Sequence[str]) -> dict[str, FileThemes]:
        from zag_audit.readers.themes.css.sheet import Stylesheet
        from zag_audit.readers.themes.css.theme import css_themes

        sheets = self._each(paths, lambda path: Stylesheet(path, self._files.text(path), self._files))
        return css_themes(list(sheets.values()), self._source)
