"""The themes in a stylesheet: one for each selector and condition under which its colours differ."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import tinycss2
from msgspec.structs import replace

from zag_audit.core.location import Location
from zag_audit.themes.color import Color, Unresolved
from zag_audit.themes.commons import Commons, pairs_by_name
from zag_audit.themes.conventions import pairs_among
from zag_audit.themes.css.cascade import PAGE, Cascade, Scope
from zag_audit.themes.css.colors import color_of
from zag_audit.themes.css.selectors import IS_BODY
from zag_audit.themes.css.sheet import DARK, LIGHT, SCHEME, Declaration, Sheet
from zag_audit.themes.css.variables import Variables, is_dark
from zag_audit.themes.theme import Found, Pair, Theme

_DISABLED = re.compile(
    r"(:has\([^()]*)?(:disabled|\[disabled\]|\[aria-disabled(=true)?\])\)?|\.(.+-)?(?<!not-)disabled"
)
_READ = re.compile(r"var\((--[^,)]+)", re.I)


def css_themes(sheets: Sequence[Sheet], given: Sequence[Pair]) -> dict[str, Found]:
    cascades = [Cascade(sheet) for sheet in sheets]
    lenders = cascades if len(cascades) > 1 else []
    commons = Commons(
        {each.sheet.path: each.on_page() for each in lenders},
        [*given, *pairs_among(name for each in lenders for name in each.names())],
        _compact,
        lambda declaration: _READ.findall(_compact(declaration)),
    )
    borrowed = {
        name: replace(declaration, dispute=commons.disputes.get(name, ""))
        for name, declaration in commons.values.items()
        if name != SCHEME
    }
    wrappers = {name: function for sheet in sheets for name, function in sheet.wrappers.items()}
    found = {}
    for cascade in cascades:
        themes = list(_Stylesheet(cascade, given, commons, borrowed, wrappers).themes())
        is_component = not any(theme.pairs for theme in themes) and _is_component(cascade)
        found[cascade.sheet.path] = Found(themes, cascade.sheet.left_out, is_component)
    return found


def _compact(declaration: Declaration) -> str:
    """The same for a value and its minified copy."""
    text = " ".join(tinycss2.serialize(declaration.value).split())
    return re.sub(r"\b0(?=\.\d)|(?<=[(,/]) | (?=[),/])", "", text)


def _is_component(cascade: Cascade) -> bool:
    """A component's file leaves the page alone, and takes all its colours from elsewhere."""
    for declaration in (each for block in cascade.sheet.blocks for each in block.declarations):
        with suppress(Unresolved, RecursionError):
            if color_of(declaration.value).alpha == 1:
                return False
    return not (cascade.sheet.wrappers or cascade.sheet.left_out or cascade.on_page())


class _Stylesheet:
    """What the themes of one file have in common."""

    def __init__(
        self,
        cascade: Cascade,
        given: Sequence[Pair],
        commons: Commons[Declaration],
        borrowed: Mapping[str, Declaration],
        wrappers: dict[str, str],
    ) -> None:
        self.cascade = cascade
        self.given = dict.fromkeys(given)
        self.commons = commons
        self.borrowed = borrowed
        self.wrappers = ChainMap(cascade.sheet.wrappers, wrappers)
        conventional = pairs_among(cascade.names())
        self.pairs = pairs_by_name([*given, *conventional])
        self.paired = commons.paired_otherwise(conventional)
        self.root = CssTheme(self, PAGE)

    def themes(self) -> Iterator["CssTheme"]:
        yield self.root
        seen = {self.root.identity}
        for scope in self.cascade.scopes():
            theme = CssTheme(self, scope)
            if theme.pairs and theme.identity not in seen:
                seen.add(theme.identity)
                yield theme

    @cached_property
    def page_names(self) -> set[str]:
        """The properties that the root's pairs are made from. Whatever sets one is a theme of the page."""
        return {name for name, _ in self.root.sources}


class CssTheme(Theme):
    """Its selector counts as set on the root element if it can be, and else on the highest that it can."""

    def __init__(self, file: _Stylesheet, scope: Scope) -> None:
        selector, sheet = scope.selector, file.cascade.sheet
        shown = sorted(scope.conditions - {LIGHT})
        is_whole = not selector.needs and (not selector.above or IS_BODY in selector.subject)
        super().__init__(sheet.path, " ".join([":root" if is_whole else selector.text, *shown]))
        self._file = file
        self._is_root = scope is PAGE
        self._is_page = not selector.needs and scope.conditions <= {LIGHT, DARK}
        self._is_disabled = any(map(_DISABLED.fullmatch, selector.needs))
        self._elements = file.cascade.styled(scope)
        layers: list[Any] = [ChainMap(*element) for element in self._elements]
        layers[0].maps += sheet.initial, file.borrowed
        self.declarations: Mapping[str, Declaration] = ChainMap(
            *(each for layer in reversed(layers) for each in layer.maps)
        )
        # light-dark() is settled where a value is used, not where it is declared.
        dark = is_dark(self.declarations.get(SCHEME), DARK in scope.conditions)
        self.variables = Variables(layers[0], dark)
        for layer in layers[1:]:
            self.variables = Variables(layer, dark, self.variables)

    @cached_property
    def pairs(self) -> list[Pair]:
        """A component, which sets nothing that the page's pairs use, has only its own."""
        file, names = self._file, self.declarations
        touched = [
            name for own, shared in self._elements for name in ([*shared, *own] if self._is_page else own)
        ]
        pairs = [pair for name in touched for pair in file.pairs.get(name, ())]
        pairs += (
            pair
            for pair in file.commons.pairs_changed_by(touched, is_variant=not self._is_root)
            if pair in file.given or pair.text not in file.paired
        )
        if self._is_disabled:  # WCAG exempts a disabled control, but not the page's own pairs
            pairs = [pair for pair in pairs if pair in file.given or pair.text in file.borrowed]
        if not self._is_root and (self._is_page or not file.page_names.isdisjoint(touched)):
            pairs = [*file.root.pairs, *pairs]
        return [
            pair
            for pair in dict.fromkeys(pairs)
            if (any if pair in file.given else all)(name in names for name in (pair.text, pair.background))
        ]

    @cached_property
    def sources(self) -> list[tuple[str, Declaration | None]]:
        return self.variables.sources(*(name for pair in self.pairs for name in (pair.text, pair.background)))

    @cached_property
    def identity(self) -> object:
        """Equal for two themes whose pairs come from the same declarations."""
        used = frozenset(declaration for name, declaration in self.sources if name != SCHEME)
        return used, self.variables.is_dark and any(name == SCHEME for name, _ in self.sources)

    def names(self) -> Collection[str]:
        return self.declarations

    def color(self, name: str) -> Color:
        try:
            value, wrappers = self.variables.value(name), self._file.wrappers
            sources = self.variables.sources(name) if len(value) > 2 else ()
            return color_of(value, next((wrappers[each] for each, _ in sources if each in wrappers), None))
        except RecursionError:
            raise Unresolved("its value nests too deep") from None

    def locate(self, name: str) -> Location:
        return self.declarations[name].location

    def conventional_pairs(self) -> Iterable[Pair]:
        return (pair for pair in self.pairs if pair not in self._file.given)

    def own(self, pairs: Sequence[Pair]) -> Iterator[Pair]:
        return (pair for pair in self.pairs if pair in self._file.given)

    def blame(self, pair: Pair) -> Location:
        """The declaration that this theme changed, if it changed any."""
        sources = [
            each for name, each in self.variables.sources(pair.text, pair.background) if name != SCHEME
        ]
        file = self._file
        for inherited in (file.root.declarations, file.borrowed):
            for declaration in filter(None, sources):
                if declaration is not inherited.get(declaration.name):
                    return declaration.location
        return super().blame(pair)
