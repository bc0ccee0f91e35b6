"""The sRGB colour type, the WCAG contrast ratio, and the errors for a value that gives no colour."""

from colorsys import hls_to_rgb, rgb_to_hls
from functools import cache
from typing import NamedTuple

import wcag_contrast_ratio

from zag_audit.readers.themes.settings import Conformance, PairKind

# WCAG 2.2, criteria 1.4.3, 1.4.6 and 1.4.11. AAA asks no more of what is not text.
REQUIRED_RATIOS: dict[Conformance, dict[PairKind, float]] = {
    "AA": {"text": 4.5, "large-text": 3.0, "non-text": 3.0},
    "AAA": {"text": 7.0, "large-text": 4.5, "non-text": 3.0},
}
_HALVINGS = 9  # finer than one step in 255


class UnresolvedColor(Exception):
    """The error for a value that cannot be resolved to a colour. Its message says why."""


class NotAColor(UnresolvedColor):
    """The error for a value that is plainly not meant as a colour, such as a length."""


class SystemColor(UnresolvedColor):
    """The error for a colour that depends on the user's system, such as CanvasText."""


class DisputedColor(UnresolvedColor):
    """The error for a colour that depends on a name whose value is in doubt.

    Either the theme files disagree on that value, or it is a CSS framework's default that we do not know.
    """


class Color(NamedTuple):
    """A colour in sRGB, with each channel and the alpha from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1

    def __str__(self) -> str:
        return _as_hex(self)

    def over(self, under: "Color") -> "Color":
        """Return the colour that results from painting this colour over another."""
        if self.alpha == 1:
            return self
        rest = under.alpha * (1 - self.alpha)
        if not (alpha := 1 if under.alpha == 1 else self.alpha + rest):
            return under
        parts = zip(self[:3], under[:3], strict=True)
        red, green, blue = (min(1, (top * self.alpha + low * rest) / alpha) for top, low in parts)
        return Color(red, green, blue, alpha)


@cache
def _as_hex(color: Color) -> str:
    return "#" + bytes(round(part * 255) for part in color[: 3 if color.alpha == 1 else 4]).hex()


@cache
def from_hex(digits: str) -> Color:
    """Return the colour for the 3, 4, 6 or 8 hex digits after a "#", or raise `UnresolvedColor`."""
    if len(digits) not in (3, 4, 6, 8) or digits.strip("0123456789abcdefABCDEF"):
        raise UnresolvedColor(f'"#{digits[:60]}" is not a colour')
    parts = bytes.fromhex("".join(digit * 2 for digit in digits) if len(digits) < 6 else digits)
    return Color(*(part / 255 for part in parts))


@cache
def contrast(first: Color, second: Color) -> float:
    """Return the WCAG contrast ratio of two opaque colours, from 1 to 21."""
    ratio: float = wcag_contrast_ratio.rgb(first[:3], second[:3])
    return ratio


@cache
def nearest_passing(text: Color, background: Color, required: float) -> Color | None:
    """Return the text colour with the least change of lightness that reaches the `required` contrast.

    The HSL hue and saturation stay the same. Return None if neither black nor white reaches that contrast.
    """
    hue, lightness, saturation = rgb_to_hls(*(round(part * 255) / 255 for part in text[:3]))

    def shade(lightness: float) -> tuple[float, float, float]:
        # Rounded before it is measured, since the user will write it in hex.
        red, green, blue = hls_to_rgb(hue, lightness, saturation)
        return round(red * 255) / 255, round(green * 255) / 255, round(blue * 255) / 255

    found = []
    for passing in (0.0, 1.0):
        if contrast(Color(passing, passing, passing), background) >= required:
            failing = lightness
            for _ in range(_HALVINGS):
                middle = (passing + failing) / 2
                if wcag_contrast_ratio.rgb(shade(middle), background[:3]) >= required:
                    passing = middle
                else:
                    failing = middle
            found.append((abs(passing - lightness), shade(passing)))
    return Color(*min(found)[1]) if found else None
