"""Finds pairs of text and background colours from the names of custom properties and design tokens.

Tables add the pairs and defaults of CSS frameworks whose names do not show their pairs.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from zag_audit.core.folders import data_table
from zag_audit.core.text import words_of
from zag_audit.readers.themes.settings import ColorPair
from zag_audit.readers.themes.theme import pair_of


class Framework(NamedTuple):
    """A CSS framework, such as Docusaurus's, that a site restyles by setting a few custom properties."""

    prefix: str
    product: str
    page: str
    """The CSS custom property in which the framework keeps the page's background colour."""
    light: str
    dark: str
    """The CSS selector that turns on the framework's dark mode. `light` is the one for its light mode."""
    dark_by_default: bool

    def defaults(self) -> dict[str, tuple[str, ...]]:
        """Return the CSS framework's default for each custom property: the light value, then any dark one."""
        rows = data_table("themes/framework-defaults")
        return {row[0]: row[1:] for row in rows if row[0].startswith(self.prefix)}


@cache
def frameworks() -> list[Framework]:
    """Return the CSS frameworks whose pairs and defaults are known."""
    rows = data_table("themes/frameworks")
    return [Framework(row[0], row[1], row[2], row[3], row[4], row[5] == "yes") for row in rows]


@cache
def documented_pairs() -> dict[tuple[str, str], None]:
    """Return the (text, background) property names that known CSS frameworks draw together, as dict keys."""
    return {(text, row[0]): None for row in data_table("themes/framework-pairs") for text in row[1:]}


def is_named_backwards(text: str, background: str) -> bool:
    """Return whether a CSS framework draws text in a colour named "bg" on a background named "fg".
    Material for MkDocs does that.
    """
    return "-fg-" in background and (text, background) in documented_pairs()


def with_framework_pairs(pairs: list[ColorPair], names: Container[str]) -> list[ColorPair]:
    """Return the colour pairs, plus those that a known CSS framework draws with the properties in `names`.
    A see-through background in a framework's pair is laid over its page colour, and that over white.
    """
    pairs = [pair for pair in pairs if not is_named_backwards(pair.background, pair.text)]
    pairs += (pair_of(*each) for each in documented_pairs() if each[0] in names and each[1] in names)
    for framework in (each for each in frameworks() if each.page in names):
        pairs = [
            pair_of(pair.text, pair.background, pair.kind, [framework.page, "white"])
            if pair.text.startswith(framework.prefix)
            else pair
            for pair in pairs
        ]
    return list(dict.fromkeys(pairs))


Words = tuple[str, ...]

_SYNONYMS = {"bg": "background", "fg": "foreground", "colour": "color", "colors": "color"}
_TEXT = {"foreground", "text", "icon"}
_ON_TOP = {"foreground", "content", "contrast"}
_NO_SURFACE = {*_TEXT, "border", "font", "heading"}
_GRAPHICS = {"checkbox", "progress", "radio", "range", "scrollbar", "slider", "spinner", "switch", "thumb"}
_FILLER_WORDS = {"color", "root", "default", "main", "rest"}
_STATES = {"active", "checked", "down", "focus", "focused", "hover", "hovered", "pressed", "rgb", "selected"}


def pairs_among(names: Iterable[str]) -> list[ColorPair]:
    """Return the pairs of text and background that the names suggest, such as --card-fg on --card."""
    spelt = {name: tuple(_SYNONYMS.get(word, word) for word in words_of(name)) for name in names}
    # Of names that differ only in words such as "color", the shortest represents the rest.
    known: dict[Words, str] = {}
    for name, words in sorted(spelt.items(), key=lambda item: len(item[1])):
        known.setdefault(_key(words), name)
    pairs: list[ColorPair] = []
    for name, words in spelt.items():
        # WCAG exempts disabled controls. A channel list beside its colour is that colour again.
        if "disabled" in words or (words[-1:] == ("rgb",) and _key(words[:-1]) in known):
            continue
        # Beside --button-fg, --button-color is the tint that the button is made from.
        if words[-1:] == ("color",) and any((*_key(words), word) in known for word in ("foreground", "text")):
            continue
        for choice in _backgrounds(words):
            found = [known[key] for key in map(_key, choice) if known.get(key, name) != name]
            if found := [each for each in found if _is_surface(spelt[each], words, known)]:
                is_graphic = "icon" in words or (words[-1] == "color" and _GRAPHICS.intersection(words[-2:]))
                pairs += (pair_of(name, each, "non-text" if is_graphic else "text") for each in found)
                break
    return with_framework_pairs(pairs, spelt)


def _is_surface(words: Words, text: Words, known: Container[Words]) -> bool:
    """Return whether the colour named by `words` could be the background of the colour `text`.

    Only the names count. One that suggests text, or a line such as a border, is no background.
    """
    if "background" in words:
        return True
    key = _key(words)
    # Beside --ui-background, --ui-color is a text. Beside --ui-contrast-background, --ui-contrast is a tint.
    is_text = words[-1:] == ("color",) and (*key, "background") in known
    is_tint = "contrast" in text and (*_key(text), "background") in known
    return not (is_text or is_tint or _NO_SURFACE.intersection(key[-1:]))


def _key(words: Words) -> Words:
    return tuple(word for word in words if word not in _FILLER_WORDS)


def _backgrounds(written: Words) -> Iterator[list[Words]]:
    """Yield likely names for the background of a named text colour, the likeliest first.
    Each name is split into words. For "on-primary", one is ("primary",).
    """
    words = _key(written)
    if "on" in words[:-1]:
        before, after = words[: words.index("on")], words[words.index("on") + 1 :]
        # text.brand.on-brand lies on background.brand.
        stem = next((before[:at] for at, word in enumerate(before) if word in _TEXT), before)
        yield from ([(*stem, "background", *after)], [(*stem, *after, "background")], [(*stem, *after)])
        return
    if words[-2:] == ("text", "emphasis"):
        yield [(*words[:-2], "background", "subtle")]
    end = len(words)
    while end and words[end - 1] in _STATES:
        end -= 1
    # Only a state may follow: text.danger is red text on the page, not text on background.danger.
    stem, last, state = words[: end - 1], words[end - 1] if end else "", words[end:]
    if last == "text" and stem[-1:] == ("contrast",):
        stem, last = stem[:-1], "contrast"
    if last in _TEXT:
        yield [(*stem, "background", *state)]
        yield [(*stem, *state, "background")]
    if last in _ON_TOP and stem:
        yield [(*stem, *state)]
        if last == "contrast" and not state:  # the ninth of Radix's twelve steps is the solid one
            yield [(*stem, "9")]
        if last == "content" and stem[-1] == "base":
            yield [(*stem, shade) for shade in ("100", "200", "300")]
    if written[-1:] == ("color",) and last not in (*_TEXT, *_ON_TOP, "background"):
        yield [(*words, "background")]
