"""Measures the contrast of each pair of colours in a theme."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from zag_audit.core.errors import ZagError, nearest_name
from zag_audit.core.location import Location
from zag_audit.readers.themes.color import (
    REQUIRED_RATIOS,
    Color,
    DisputedColor,
    NotAColor,
    UnresolvedColor,
    contrast,
    nearest_passing,
)
from zag_audit.readers.themes.color_parser import parse_color
from zag_audit.readers.themes.palettes import KeyedTheme
from zag_audit.readers.themes.settings import ColorPair, Conformance, ThemeSource
from zag_audit.readers.themes.theme import Theme


class MeasuredPair(Struct, frozen=True):
    """The measured contrast of one pair of colours in one theme."""

    theme: Theme
    pair: ColorPair
    level: Conformance
    text: Color
    background: Color
    """The background colour as it is seen: blended with any colours under it, and so opaque.
    The same holds for `text`.
    """
    ratio: float

    @property
    def required(self) -> float:
        """The least ratio that the configured WCAG level requires for this kind of pair."""
        return REQUIRED_RATIOS[self.level][self.pair.kind]

    def meets(self, level: Conformance) -> bool:
        return self.ratio >= REQUIRED_RATIOS[level][self.pair.kind]

    @property
    def suggestion(self) -> Color | None:
        """The nearest text colour that would pass, or None if the pair passes or no such colour exists."""
        return None if self.meets(self.level) else nearest_passing(self.text, self.background, self.required)


class UnmeasuredPair(Struct, frozen=True):
    """A pair of colours whose contrast could not be measured, with the reason and a hint."""

    theme: Theme
    pair: ColorPair
    level: Conformance
    name: str
    """The name of the colour that keeps contrast from being measured: it is unresolved or see-through."""
    reason: str
    hint: str
    is_disputed: bool = False

    @property
    def location(self) -> Location:
        """Where the unmeasurable colour is defined or, if it is not, where the colour paired with it is."""
        return (
            self.theme.locate(self.name)
            if self.name in self.theme.names()
            else self.theme.fix_location(self.pair)
        )


def measure_theme(theme: Theme, source: ThemeSource) -> Iterator[MeasuredPair | UnmeasuredPair]:
    """Yield the contrast of each of a theme's text and background pairs, or why it cannot be measured.
    Configured pairs come first. Those guessed from colour names follow, unless `conventions` is false.
    """
    for pair in theme.applicable_pairs(source.pairs):
        yield measure(theme, pair, source)
    if source.conventions is not False:
        yield from measure_by_name(theme, source)


def measure_by_name(theme: Theme, source: ThemeSource) -> Iterator[MeasuredPair | UnmeasuredPair]:
    """Yield the contrast result of each colour pair guessed from a theme's names, like --card-fg on --card.
    Pairs that the config lists are left out.
    """
    given = {(pair.text, pair.background) for pair in source.pairs}
    for pair in theme.conventional_pairs():
        if (pair.text, pair.background) not in given:
            result = measure(theme, pair, source)
            if isinstance(result, MeasuredPair) or not _holds_a_non_color(theme, pair):
                yield result


def measure(theme: Theme, pair: ColorPair, source: ThemeSource) -> MeasuredPair | UnmeasuredPair:
    """Return the contrast of one pair, with see-through colours blended, or the reason why it is unknown."""
    name: str = pair.text
    try:
        text = _color(theme, name)
        background = _color(theme, name := pair.background)
        layers: Sequence[str] = (*pair.under, *source.under) if background.alpha < 1 else ()
        for layer in layers:
            if background.alpha < 1 and layer != pair.background:
                background = background.over(_color(theme, name := layer))
    except DisputedColor as error:
        hint = "Define it in this file, or put this file in an entry with just one of those."
        return UnmeasuredPair(theme, pair, source.level, name, str(error), hint, is_disputed=True)
    except UnresolvedColor as error:
        return UnmeasuredPair(theme, pair, source.level, name, str(error), _hint(theme, name))
    if background.alpha < 1:
        reason = "it is see-through, and nothing is known to lie under it"
        hint = 'Name the colour beneath it, with "under" in the config or --under.'
        return UnmeasuredPair(theme, pair, source.level, pair.background, reason, hint)
    text = text.over(background)
    return MeasuredPair(theme, pair, source.level, text, background, contrast(text, background))


def _color(theme: Theme, name: str) -> Color:
    if name in theme.names():
        return theme.color(name)
    try:
        return parse_color(name)  # a pair may give a colour in place of a name
    except UnresolvedColor:
        raise UnresolvedColor("the theme does not define it") from None


def _hint(theme: Theme, name: str) -> str:
    inner = name.removeprefix("var(").removesuffix(")")
    guess = None if name in theme.names() else nearest_name(inner, theme.names(), cutoff=0.8)
    return f'Did you mean "{guess}"?' if guess else "Give it a colour, so that its contrast can be tested."


def _holds_a_non_color(theme: Theme, pair: ColorPair) -> bool:
    """Return whether a supposed text or background colour is no colour, as when --card-content is a width."""
    for name in (pair.text, pair.background):
        try:
            _color(theme, name)
        except NotAColor:
            return True
        except UnresolvedColor:
            continue
    return False


def measure_literals(pairs: Sequence[ColorPair], source: ThemeSource) -> list[MeasuredPair | UnmeasuredPair]:
    """Measure pairs of CSS colours that belong to no theme. Raise an error for a colour that is invalid."""
    for name in (*(name for pair in pairs for name in (pair.text, pair.background)), *source.under):
        try:
            parse_color(name)
        except UnresolvedColor as error:
            hint = 'Write a CSS colour, such as "#767676", in quotes. For a name, give its theme too.'
            raise ZagError(f"Cannot read the colour: {error}.", hint) from error
    theme = KeyedTheme("", "", {})
    return [measure(theme, pair, source) for pair in pairs]
