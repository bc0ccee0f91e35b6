"""Finds the themes in a stylesheet: one for each selector and condition under which its colours differ."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import tinycss2
from msgspec.structs import replace

from zag_audit.core.location import Location
from zag_audit.readers.themes.color import Color, SystemColor, UnresolvedColor
from zag_audit.readers.themes.conventions import documented_pairs, pairs_among
from zag_audit.readers.themes.css.cascade import PAGE, Cascade, Scope
from zag_audit.readers.themes.css.colors import color_of
from zag_audit.readers.themes.css.conditions import DARK, LIGHT, forces_colors, is_usual
from zag_audit.readers.themes.css.defaults import default_blocks, frameworks_of, names_dark_mode
from zag_audit.readers.themes.css.selectors import IS_BODY, IS_HOST, PLACES
from zag_audit.readers.themes.css.sheet import SCHEME, Declaration, Stylesheet
from zag_audit.readers.themes.css.variables import CssVariables, is_dark, keyword_of, names_read
from zag_audit.readers.themes.settings import ColorPair, ThemeSource
from zag_audit.readers.themes.theme import (
    FileThemes,
    SharedNames,
    Theme,
    pair_of,
    pairs_by_name,
)

_DISABLED = re.compile(
    r"(:has\([^()]*)?(:disabled|\[disabled\]|\[aria-disabled(=true)?\])\)?|\.(.+-)?(?<!not-)disabled"
)


def css_themes(sheets: Sequence[Stylesheet], source: ThemeSource) -> dict[str, FileThemes]:
    """Return the themes of each stylesheet, by path. The stylesheets may use each other's properties."""
    cascades = [Cascade(sheet) for sheet in sheets]
    lenders = cascades if len(cascades) > 1 else []
    shared_names = SharedNames(
        {each.sheet.path: each.on_page() for each in lenders},
        [*source.pairs, *pairs_among(name for each in lenders for name in each.names())],
        _compact,
        names_read,
    )
    borrowed = {
        name: replace(declaration, dispute=shared_names.disputes.get(name, ""))
        for name, declaration in shared_names.values.items()
        if name != SCHEME
    }
    wrappers = {name: function for sheet in sheets for name, function in sheet.wrappers.items()}
    found = {}
    for cascade in cascades:
        file = _SheetContext(cascade, source, shared_names, borrowed, wrappers)
        themes = file.themes()
        is_component = not any(theme.pairs for theme in themes) and _is_component(cascade)
        found[cascade.sheet.path] = FileThemes(themes, list(file.left_out(sheets)), is_component)
    return found


def _compact(declaration: Declaration) -> str:
    """Return a declaration's value as text that is equal for the value and for its minified copy."""
    text = " ".join(tinycss2.serialize(declaration.value).split())
    return re.sub(r"\b0(?=\.\d)|(?<=[(,/]) | (?=[),/])", "", text)


def _is_component(cascade: Cascade) -> bool:
    """Return whether a stylesheet only styles a UI component, and so defines no theme.
    Such a file gives no custom property an opaque colour, and sets none for the whole page.
    """
    for declaration in (each for block in cascade.sheet.blocks for each in block.declarations):
        with suppress(UnresolvedColor, RecursionError):
            if color_of(declaration.value).alpha == 1:
                return False
    return not (cascade.sheet.wrappers or cascade.sheet.left_out or cascade.on_page())


class _SheetContext:
    """What all themes of one stylesheet share: its cascade, colour pairs and CSS frameworks."""

    def __init__(
        self,
        cascade: Cascade,
        source: ThemeSource,
        shared_names: SharedNames[Declaration],
        borrowed: Mapping[str, Declaration],
        wrappers: dict[str, str],
    ) -> None:
        sheet = cascade.sheet
        self.frameworks = frameworks_of(sheet)
        if self.frameworks:
            lent = borrowed.keys() - cascade.on_page().keys()
            defaults = [block for each in self.frameworks for block in default_blocks(sheet, each, lent)]
            cascade = Cascade(sheet, defaults)
        self.cascade = cascade
        self.given = dict.fromkeys(source.pairs)
        self.under = source.under
        self.shared_names = shared_names
        self.borrowed = borrowed
        self.wrappers = ChainMap(sheet.wrappers, wrappers)
        conventional = pairs_among(cascade.names())
        self.pairs = pairs_by_name([*source.pairs, *conventional])
        self.paired = shared_names.paired_otherwise(conventional)
        self.root = CssTheme(self, PAGE)
        self._themes = [self.root]

    def themes(self) -> list["CssTheme"]:
        """Return a stylesheet's themes: the default one, and each variant whose colour pairs differ.
        A variant with no text and background pair is included too, if it sets colours that go untested.
        """
        seen, pairless = {self.root.identity}, []
        for scope in self.cascade.scopes():
            theme = CssTheme(self, scope)
            if not theme.pairs:
                pairless.append(theme)
            elif theme.identity not in seen:
                seen.add(theme.identity)
                self._themes.append(theme)
        themes = list(self._themes)
        known = set(self.root.own_declarations) if pairless else set()
        for theme in pairless:
            if any(theme.gives_a_color(each.name) for each in theme.own_declarations if each not in known):
                if not theme.needs_a_pair():
                    continue
                themes.append(theme)
            known.update(theme.own_declarations)
        return themes

    def left_out(self, entry: Sequence[Stylesheet]) -> Iterator[str]:
        """Yield a message for each part of a stylesheet whose contrast is not tested, saying why."""
        sheet = self.cascade.sheet
        yield from sheet.left_out
        for block in self.cascade.unmatched():
            for each in [each for each in block.declarations if each.name in self.pairs][:1]:
                place = f"{each.location.path}:{each.location.line}"
                yield f"{place} sets {each.name} under a selector that the gate finds no element for"
        for framework in self.frameworks:
            if framework.dark_by_default and not any(names_dark_mode(each, framework) for each in entry):
                yield f"{sheet.path} sets nothing for the dark mode of {framework.product}"

    @cached_property
    def page_names(self) -> set[str]:
        """The custom properties that the default theme's colour pairs depend on.
        A CSS rule that sets one of them counts as a theme of the whole page, not of one component.
        """
        return {name for name, _ in self.root.sources_of(self.root.candidates)}

    @cached_property
    def palette(self) -> set[Declaration | None]:
        """The CSS declarations of base colours, like --blue-500, that text and backgrounds read with var().
        They are in no text and background pair, so their contrast is tested only where they are used.
        """
        return {
            declaration
            for theme in self._themes
            for name, declaration in theme.sources
            if name not in self.pairs
        }


class CssTheme(Theme):
    """The theme that a stylesheet gives under one selector and one set of conditions.

    The selector is placed on the root element, or else on the highest element on which it takes effect.
    """

    def __init__(self, file: _SheetContext, scope: Scope) -> None:
        selector, sheet = scope.selector, file.cascade.sheet
        is_whole = not selector.needs and (not selector.above or IS_BODY in selector.subject)
        self._selector_text = ":root" if is_whole else selector.text
        is_host = is_whole and IS_HOST in selector.subject and not file.cascade.host_is_root
        super().__init__(
            sheet.path,
            " ".join([IS_HOST if is_host else self._selector_text, *sorted(scope.conditions - {LIGHT})]),
        )
        self.scope = scope
        self.elements = file.cascade.styled(scope)
        self._file = file
        self._is_root = scope is PAGE
        self._is_page = not selector.needs and scope.conditions <= {LIGHT, DARK}
        self._is_mode = selector.subject & PLACES or all(each.startswith("[data-") for each in selector.needs)
        self._is_disabled = any(map(_DISABLED.fullmatch, selector.needs))
        layers: list[Any] = [ChainMap(each.own, each.shared) for each in self.elements]
        layers[0].maps += sheet.initial, file.borrowed
        for layer in layers[1:] if sheet.uninherited else ():
            layer.maps.append(sheet.uninherited)
        self.declarations: Mapping[str, Declaration] = ChainMap(
            *(each for layer in reversed(layers) for each in layer.maps)
        )
        # light-dark() is settled where a value is used, not where it is declared.
        dark = DARK in scope.conditions
        if SCHEME in self.declarations:
            dark = is_dark(_inherited(layers, dark), dark)
        self.variables = _inherited(layers, dark)

    @cached_property
    def own_declarations(self) -> list[Declaration]:
        """The declarations that this theme itself sets, without a framework's defaults."""
        return [each for each in self._touched if not each.is_default]

    @cached_property
    def _touched(self) -> list[Declaration]:
        layers = (layer for each in self.elements for layer in (each.shared, each.own)[not self._is_page :])
        return [declaration for layer in layers for declaration in layer.values()]

    @cached_property
    def candidates(self) -> list[ColorPair]:
        """The text and background pairs whose colours this CSS theme affects.
        The default theme's pairs are included only if this theme restyles the whole page.
        """
        file, names = self._file, self.declarations
        touched = [each.name for each in self._touched]
        pairs = [pair for name in touched for pair in file.pairs.get(name, ())]
        pairs += (
            pair
            for pair in file.shared_names.pairs_changed_by(touched, is_variant=not self._is_root)
            if pair in file.given or pair.text not in file.paired
        )
        if self._is_disabled:  # WCAG exempts a disabled control, but not the page's own pairs
            pairs = [pair for pair in pairs if pair in file.given or pair.text in file.borrowed]
        if not self._is_root and (self._is_page or not file.page_names.isdisjoint(touched)):
            pairs = [*file.root.candidates, *pairs]
        return [
            pair
            for pair in dict.fromkeys(pairs)
            if (any if pair in file.given else all)(name in names for name in (pair.text, pair.background))
        ]

    @cached_property
    def pairs(self) -> list[ColorPair]:
        """The colour pairs to test in this CSS theme: those that visitors see, in colours the team chose."""
        file, pairs = self._file, self.candidates
        if file.frameworks:
            pairs = [pair for pair in pairs if pair in file.given or self._is_customized(pair)]
            if self.scope.selector.needs and {each for _, each in self.sources_of(pairs)}.isdisjoint(
                self._touched
            ):
                return []  # it only repeats the page's pairs
        if forces_colors(self.scope.conditions):
            pairs = [
                pair for pair in pairs if not any(map(self._is_system_color, (pair.text, pair.background)))
            ]
        if self.scope.selector.needs:
            pairs = [pair if pair in file.given else self._as_drawn(pair) for pair in pairs]
        return pairs

    def _is_customized(self, pair: ColorPair) -> bool:
        """Return whether a colour pair is the site's own, so that its contrast is to be tested.
        A CSS framework's pair counts only if it is drawn in this theme and the site has changed it.
        A pair that belongs to no framework always counts.
        """
        file = self._file
        text, background = self.declarations[pair.text], self.declarations[pair.background]
        if not pair.text.startswith(tuple(each.prefix for each in file.frameworks)):
            return True
        if "inherit" in map(keyword_of, (text, background)):  # a framework's way to leave a colour unset
            return False
        is_of_one_part = pair.text.split("-")[:4] == pair.background.split("-")[:4]
        if (pair.text, pair.background) in documented_pairs() and not (self._is_mode or is_of_one_part):
            return False  # a link in an alert does not lie on the page's background
        sources = [each for _, each in self.variables.sources(pair.text, pair.background) if each]
        if text.is_default and any(
            (name, pair.background) in documented_pairs()
            or replace(pair, text=name) in file.pairs.get(name, ())
            for name, _ in self.variables.sources(pair.text)[1:]
        ):
            return False  # it only repeats the pair whose colour it takes
        lent = file.borrowed if self._is_root else {}
        return any(not each.is_default and each is not lent.get(each.name) for each in sources)

    def _is_system_color(self, name: str) -> bool:
        """Return whether a property holds a colour of the user's system, such as CanvasText."""
        try:
            self.color(name)
        except UnresolvedColor as error:
            return isinstance(error, SystemColor)
        return False

    def _as_drawn(self, pair: ColorPair) -> ColorPair:
        """Return a colour pair guessed from property names, corrected to what a component's CSS draws."""
        own, selector = self.elements[-1].own, self.scope.selector
        if pair.background in own and not self._is_mode:
            pair = replace(pair, under=())  # the component may lie on something other than the page
        if (pair.text in own) == (pair.background in own) or not pair.text.endswith("-color"):
            return pair
        stem = pair.text.removesuffix("color")
        if pair.background in own:
            # .badge-pale sets --badge-background, and takes its color from another name than --badge-color.
            is_its_class = any(each.startswith(f".{stem.split('-')[-2]}-") for each in selector.subject)
            text_colors = {each.text_color for each in own.values() if each.text_color in self.declarations}
            return (
                pair_of(text_colors.pop(), pair.background, pair.kind)
                if is_its_class and len(text_colors) == 1
                else pair
            )
        # A table's td sets --table-color, and lays it on --table-cell-background.
        part = re.compile(rf"{re.escape(stem)}\w+-{re.escape(pair.background.removeprefix(stem))}")
        parts = [name for name in own if part.fullmatch(name) and name not in self._file.pairs]
        is_a_part = selector.above and any(each[0].isalpha() for each in selector.subject - PLACES)
        return (
            pair_of(pair.text, parts[0], pair.kind, [pair.background])
            if is_a_part and len(parts) == 1
            else pair
        )

    def sources_of(self, pairs: Iterable[ColorPair]) -> list[tuple[str, Declaration | None]]:
        """Return the custom properties, with their declarations, that these colour pairs depend on.

        That includes those of the colours beneath a see-through background.
        """
        under = self._file.under
        names = (name for pair in pairs for name in (pair.text, pair.background, *pair.under, *under))
        return self.variables.sources(*dict.fromkeys(names))

    @cached_property
    def sources(self) -> list[tuple[str, Declaration | None]]:
        """The custom properties, with their declarations, that this theme's colour pairs depend on."""
        return self.sources_of(self.pairs)

    @cached_property
    def identity(self) -> object:
        """A value for spotting duplicate themes: equal if their colour pairs use the same declarations."""
        used = frozenset(declaration for name, declaration in self.sources if name != SCHEME)
        return used, self.variables.is_dark and any(name == SCHEME for name, _ in self.sources)

    def needs_a_pair(self) -> bool:
        if self._is_disabled or (forces_colors(self.scope.conditions) and self.candidates):
            return False
        is_palette = not self._file.palette.isdisjoint(self.own_declarations)
        return not is_palette and any(self.gives_a_color(each.name) for each in self.own_declarations)

    def name_in_baseline(self, pair: ColorPair) -> str:
        """Return the CSS theme's name as it identifies a contrast finding on this colour pair in a baseline.
        It includes each @media or @supports condition that holds by default and that the pair depends on.
        """
        sources = (each for _, each in self.variables.sources(pair.text, pair.background) if each)
        usual = {condition for each in sources for condition in each.conditions if is_usual(condition)}
        return " ".join([self._selector_text, *sorted((self.scope.conditions | usual) - {LIGHT})])

    def names(self) -> Collection[str]:
        return self.declarations

    def color(self, name: str) -> Color:
        try:
            value, wrappers = self.variables.value(name), self._file.wrappers
            sources = self.variables.sources(name) if len(value) > 2 else ()
            return color_of(value, next((wrappers[each] for each, _ in sources if each in wrappers), None))
        except RecursionError:
            raise UnresolvedColor("its value nests too deep") from None

    def locate(self, name: str) -> Location:
        return self.declarations[name].location

    def conventional_pairs(self) -> Iterable[ColorPair]:
        return (pair for pair in self.pairs if pair not in self._file.given)

    def applicable_pairs(self, pairs: Sequence[ColorPair]) -> Iterator[ColorPair]:
        return (pair for pair in self.pairs if pair in self._file.given)

    def fix_location(self, pair: ColorPair) -> Location:
        """Return where to fix a colour pair's contrast: at a declaration that this theme changed, if any."""
        sources = [
            each
            for name, each in self.variables.sources(pair.text, pair.background)
            if each and name != SCHEME
        ]
        file, written = self._file, [each for each in sources if not each.is_default]
        for inherited in (file.root.declarations, file.borrowed):
            for declaration in written:
                if declaration is not inherited.get(declaration.name):
                    return declaration.location
        return super().fix_location(pair)


def _inherited(layers: Sequence[Mapping[str, Declaration]], dark: bool) -> CssVariables:
    """Return the innermost element's custom properties, given each element's CSS declarations, root first."""
    variables = CssVariables(layers[0], dark)
    for layer in layers[1:]:
        variables = CssVariables(layer, dark, variables)
    return variables
