"""What the config says of colour themes: their files, the pairs to test, and the WCAG level."""

from typing import Literal

from msgspec import Struct

from zag_audit.core.location import Text

PairKind = Literal["text", "large-text", "non-text"]
Conformance = Literal["AA", "AAA"]


class ColorPair(Struct, frozen=True):
    """A foreground and a background that are seen together, each given by name or as a CSS colour."""

    text: Text
    background: Text
    kind: PairKind = "text"
    under: tuple[Text, ...] = ()
    """The colours that lie beneath a see-through background, from the top down."""


class ThemeSource(Struct, frozen=True):
    """One entry under `themes` in the config: its files, the pairs to test, and the WCAG level."""

    path: tuple[Text, ...]
    pairs: tuple[ColorPair, ...] = ()
    conventions: bool | None = None
    """Whether to also guess colour pairs from names, such as --card-fg on --card. None counts as true."""
    under: tuple[Text, ...] = ()
    level: Conformance = "AA"

    def overridden(
        self, pairs: tuple[ColorPair, ...], under: tuple[Text, ...], level: Conformance | None
    ) -> "ThemeSource":
        """Return a copy of this `themes` config entry with the given overrides, as from the command line.
        If colour pairs are given, others are guessed from names only if `conventions` is explicitly true.
        """
        conventions = bool(self.conventions) if pairs else self.conventions
        return ThemeSource(
            self.path, pairs or self.pairs, conventions, under or self.under, level or self.level
        )
