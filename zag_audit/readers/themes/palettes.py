"""Reads VS Code colour themes, and the terminal palettes of Windows Terminal and Alacritty.

In all three, colours are plain strings in a data file. A key that a VS Code theme leaves to the editor's
default is not tested.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, cast

from zag_audit.core.datafiles.base import DataFile, Pointer
from zag_audit.core.datafiles.references import ReferenceReader
from zag_audit.core.datafiles.tree import MAX_DEPTH, too_long_a_chain
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import data_table
from zag_audit.core.location import Location
from zag_audit.core.text import words_of
from zag_audit.readers.themes.color import Color, UnresolvedColor, contrast
from zag_audit.readers.themes.color_parser import parse_color
from zag_audit.readers.themes.settings import ColorPair, PairKind
from zag_audit.readers.themes.theme import FileThemes, Theme, pair_of

LocatedValue = tuple[object, DataFile, Pointer]
"""A value from a theme file, with that file and the path of keys that leads to the value."""


class KeyedTheme(Theme):
    """A theme whose colours are plain strings under keys in data files. Its reader fills in `pairs`."""

    def __init__(self, path: str, name: str, places: Mapping[str, LocatedValue]) -> None:
        super().__init__(path, name)
        self._places = places
        self.pairs: list[ColorPair] = []

    def names(self) -> Collection[str]:
        return self._places

    def color(self, name: str) -> Color:
        value = self._places[name][0]
        if not isinstance(value, str):
            raise UnresolvedColor("its value is not a colour")
        return _parse(value)

    def locate(self, name: str) -> Location:
        _, file, pointer = self._places[name]
        return file.locate(pointer)

    def conventional_pairs(self) -> Iterable[ColorPair]:
        return self.pairs


@cache
def _parse(value: str) -> Color:
    return parse_color(f"#{value[2:]}" if value.startswith(("0x", "0X")) else value)


_ANSI = {"black", "red", "green", "yellow", "blue", "purple", "magenta", "cyan", "white"}
_TERMINAL_PAGE = "colors.primary.background"
_MID_GREY = 4.58  # the contrast with white of a colour that has the same with black


def scheme_pointers(file: DataFile) -> list[Pointer]:
    """Return the path of keys to each Windows Terminal colour scheme in a JSON file.
    The file may be the terminal's settings, a list of schemes, or one scheme.
    """
    start: Pointer = ("schemes",) if isinstance(file.get(("schemes",)), list) else ()
    node = file.get(start)
    pointers = [(*start, index) for index in range(len(node))] if isinstance(node, list) else [start]
    return [
        pointer
        for pointer in pointers
        if any(isinstance(file.get((*pointer, key)), str) for key in ("foreground", "background"))
    ]


def windows_terminal_themes(file: DataFile) -> Iterator[KeyedTheme]:
    """Yield a theme for each Windows Terminal scheme in a file."""
    for number, pointer in enumerate(scheme_pointers(file), 1):
        scheme = file.get(pointer)
        places = {key: (value, file, (*pointer, key)) for key, value in scheme.items() if key != "name"}
        theme = KeyedTheme(file.path, str(scheme.get("name", f"scheme {number}")), places)
        theme.pairs = [pair_of("foreground", "background"), *ansi_pairs(theme, list(places), "background")]
        if "cursorColor" in places:
            theme.pairs.append(pair_of("cursorColor", "background", "non-text"))
        yield theme


def is_alacritty(file: DataFile) -> bool:
    """Return whether a file is an Alacritty config: it has such colours, or such a path and imports."""
    signs = [("primary", "background"), *product(("normal", "bright"), _ANSI)]
    return any(isinstance(file.get(("colors", *sign)), str) for sign in signs) or (
        "alacritty" in file.path.lower() and any(_imports(file))
    )


class NoBackground(ZagError):
    """The error for an Alacritty palette with no background. It is dropped for an imported file."""


def alacritty_theme(file: DataFile, files: ReferenceReader) -> FileThemes:
    """Return the theme of an Alacritty config and its imports, and the imports that could not be read.

    Raise `NoBackground` if they set colours but no background, and no import is missing.
    """
    places: dict[str, LocatedValue] = {}
    left_out: list[str] = []
    for each in _with_imports(file, files, {file.path}, left_out):
        groups = each.get(("colors",))
        for group, colors in groups.items() if isinstance(groups, dict) else ():
            for key, value in colors.items() if isinstance(colors, dict) else ():
                places.pop(name := f"colors.{group}.{key}", None)
                # "CellForeground" and its like name whatever the cell holds.
                if not isinstance(value, dict) and not str(value).startswith(("Cell", "None")):
                    places[name] = value, each, ("colors", group, key)
    if _TERMINAL_PAGE in places:
        return FileThemes([_palette(file.path, places)], left_out)
    if places and not left_out:
        message = "This Alacritty palette has no background to test its colours on."
        raise NoBackground(
            message, f"Set {_TERMINAL_PAGE}, or name the file that imports this one.", Location(file.path)
        )
    return FileThemes([], left_out)


def _imports(file: DataFile) -> Iterator[Pointer]:
    for key in (("import",), ("general", "import")):
        listed = file.get(key)
        yield from ((*key, index) for index in range(len(listed) if isinstance(listed, list) else 0))


def _with_imports(
    file: DataFile, files: ReferenceReader, seen: set[str], left_out: list[str]
) -> Iterator[DataFile]:
    """Yield the files that an Alacritty config imports, recursively, and then the config itself.
    Later files override earlier ones.
    """
    for pointer in _imports(file):
        address, place = str(file.get(pointer)), file.locate(pointer)
        path = files.beside(file.path, address)
        if address.startswith(("/", "~")) or not files.has(path):
            left_out.append(f'{file.path} imports "{address[:80]}", which is not a local file')
        elif len(seen) > MAX_DEPTH:
            raise too_long_a_chain("imports", place)
        elif path not in seen:
            seen.add(path)
            yield from _with_imports(files.data(path, place), files, seen, left_out)
    yield file


def _palette(path: str, places: dict[str, LocatedValue]) -> KeyedTheme:
    theme = KeyedTheme(path, path.rpartition("/")[2].rpartition(".")[0], places)
    theme.pairs = [pair_of("colors.primary.foreground", _TERMINAL_PAGE)]
    theme.pairs += ansi_pairs(theme, [name for name in places if ".dim." not in name], _TERMINAL_PAGE)
    optional = (
        pair_of("colors.primary.bright_foreground", _TERMINAL_PAGE),
        pair_of("colors.selection.text", "colors.selection.background"),
        pair_of("colors.cursor.text", "colors.cursor.cursor"),
        pair_of("colors.cursor.cursor", _TERMINAL_PAGE, "non-text"),
    )
    theme.pairs += (pair for pair in optional if pair.text in places and pair.background in places)
    return theme


def ansi_pairs(theme: KeyedTheme, names: list[str], background: str, *under: str) -> Iterator[ColorPair]:
    """Yield a pair on the background for each ANSI colour among the names that programs use for text."""
    try:
        is_dark = contrast(theme.color(background), Color(1, 1, 1)) > _MID_GREY
    except (KeyError, UnresolvedColor):
        return  # the pair with the foreground reports it
    for name in names:
        if _is_ansi_text(name, is_dark):
            yield pair_of(name, background, under=under)


@cache
def _is_ansi_text(name: str, is_dark: bool) -> bool:
    """Return whether a name is that of an ANSI terminal colour that programs use for text.
    Black on a dark palette and white on a light one are not: programs use them only as backgrounds.
    """
    *shade, hue = words_of(name) or [""]
    is_backdrop = (hue == "black" and "bright" not in shade) if is_dark else hue == "white"
    return hue in _ANSI and not is_backdrop


_PAGE = "editor.background"
_TERMINAL = ("terminal.background", "panel.background", _PAGE)


def editor_theme(file: DataFile, files: ReferenceReader) -> KeyedTheme:
    """Return a VS Code theme, with its includes, and with pairs for the workbench, terminal and syntax."""
    places: dict[str, LocatedValue] = {}
    syntax: dict[str, LocatedValue | None] = {}
    for each in reversed(_with_includes(file, files)):
        _add_syntax_colors(each, syntax, places)
        for key, value in _mapping(each.get(("colors",))).items():
            if value in (None, "default"):
                places.pop(key, None)
            else:
                places[key] = value, each, ("colors", key)
    name = file.get(("name",)) or file.path.rpartition("/")[2].rpartition(".")[0]
    theme = KeyedTheme(file.path, str(name), places)
    theme.pairs = list(_workbench_pairs(places))
    if surfaces := [key for key in _TERMINAL if key in places]:
        theme.pairs += ansi_pairs(
            theme, [key for key in places if key.startswith("terminal.ansi")], *surfaces
        )
    if _PAGE in places:
        theme.pairs += _syntax_pairs(syntax, places)
    return theme


def _with_includes(file: DataFile, files: ReferenceReader) -> list[DataFile]:
    chain = [file]
    while isinstance(included := file.get(("include",)), str):
        place, path = file.locate(("include",)), files.beside(file.path, included)
        if path in (each.path for each in chain):
            shown = " -> ".join([*(each.path for each in chain[:10]), path])
            raise ZagError(f"The includes loop: {shown}.", "Remove this one.", place)
        if len(chain) > MAX_DEPTH:
            raise too_long_a_chain("includes", place)
        chain.append(file := files.data(path, place))
    return chain


def _add_syntax_colors(
    file: DataFile, syntax: dict[str, LocatedValue | None], places: dict[str, LocatedValue]
) -> None:
    """Add a VS Code theme file's syntax colours to `syntax`, by TextMate scope or semantic selector.
    A rule with no scope gives the editor's own colours, which are added to `places`.
    VS Code draws no background for a syntax token, so only the foreground of a scoped rule counts.
    """
    for key in ("settings", "tokenColors"):
        rules = file.get((key,))
        if isinstance(rules, str):
            hint = "Put the rules in this file, or in a JSON theme that it includes."
            raise ZagError("The syntax colours are in a TextMate file.", hint, file.locate((key,)))
        for index, rule in enumerate(map(_mapping, rules) if isinstance(rules, list) else ()):
            scope, settings = rule.get("scope") or "", _mapping(rule.get("settings"))
            scopes = ",".join(map(str, scope)) if isinstance(scope, list) else str(scope)
            if not scopes:  # such a rule gives the editor's own colours
                for part in filter(settings.get, ("foreground", "background")):
                    place = settings[part], file, (key, index, "settings", part)
                    places.setdefault(f"editor.{part}", place)
            elif value := settings.get("foreground"):
                syntax[scopes] = value, file, (key, index, "settings", "foreground")
            else:
                syntax.setdefault(scopes)
    for selector, style in _mapping(file.get(("semanticTokenColors",))).items():
        pointer = "semanticTokenColors", selector
        if isinstance(style, str):
            syntax[f"semantic {selector}"] = style, file, pointer
        elif "foreground" in _mapping(style):
            syntax[f"semantic {selector}"] = style["foreground"], file, (*pointer, "foreground")


def _syntax_pairs(
    syntax: Mapping[str, LocatedValue | None], places: dict[str, LocatedValue]
) -> Iterator[ColorPair]:
    """Yield one pair for each distinct syntax colour, named after the first scope that has it."""
    seen = {"inherit"}
    for scopes, place in syntax.items():
        if place and (value := str(place[0]).lower()) not in seen:
            seen.add(value)
            name = scopes.partition(",")[0].strip()
            name = name if name not in places else f"{name} ({value})"
            places[name] = place
            yield pair_of(name, _PAGE)


def _workbench_pairs(places: Mapping[str, LocatedValue]) -> Iterator[ColorPair]:
    listed, beneath = _tables()
    for key in places:
        if key in listed:
            kind, choices = listed[key]
        elif key.endswith("oreground") and "isabled" not in key:
            kind, choices = "text", [key[:-10] + ("background" if key[-10] == "f" else "Background")]
        else:
            continue
        if background := next(filter(places.get, choices), None):
            under = beneath.get(background.partition(".")[0], ())
            yield pair_of(key, background, kind, filter(places.get, under))


@cache
def _tables() -> tuple[dict[str, tuple[PairKind, list[str]]], dict[str, list[str]]]:
    listed = {
        key: (cast(PairKind, kind), choices) for key, kind, *choices in data_table("themes/editor-pairs")
    }
    return listed, {part: layers for part, *layers in data_table("themes/editor-layers")}


def _mapping(node: Any) -> dict[str, Any]:
    return node if isinstance(node, dict) else {}
