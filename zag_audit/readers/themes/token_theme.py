"""Resolves a set of design tokens to colours, following their aliases."""

import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from zag_audit.core.location import Location
from zag_audit.readers.themes.color import Color, DisputedColor, NotAColor, UnresolvedColor
from zag_audit.readers.themes.color_parser import parse_color
from zag_audit.readers.themes.conventions import pairs_among
from zag_audit.readers.themes.settings import ColorPair
from zag_audit.readers.themes.theme import SharedNames, Theme
from zag_audit.readers.themes.tokens import DesignToken, Tokens, holds_token

_ALIAS = re.compile(r"\{([^{}]+)\}")
_OWN_FUNCTION = {"hsl": "{} {}% {}%", "hwb": "{} {}% {}%"} | dict.fromkeys(
    ("lab", "lch", "oklab", "oklch"), "{} {} {}"
)


def colors_in(tokens: Mapping[str, DesignToken]) -> Iterator[str]:
    """Yield the names of the design tokens that may be colours."""
    return (name for name, token in tokens.items() if token.may_be_color)


def shared_tokens(scopes: Mapping[str, Tokens], given: Sequence[ColorPair] = ()) -> SharedNames[DesignToken]:
    """Return the design tokens that several token files or sets may use from each other.
    With only one file or set, the result is empty.
    """
    lenders = scopes if len(scopes) > 1 else {}
    return SharedNames(
        lenders,
        [*given, *pairs_among(name for tokens in lenders.values() for name in colors_in(tokens))],
        lambda token: repr((token.file.get(token.pointer), token.alpha)),
        lambda token: _ALIAS.findall(str(token.file.get(token.pointer))),
    )


class TokenTheme(Theme):
    """A theme whose colours are design tokens."""

    def __init__(
        self, path: str, name: str, tokens: Tokens, shared_names: SharedNames[DesignToken] | None = None
    ) -> None:
        """Make a theme of design tokens. `shared_names` holds those from other files or token sets."""
        super().__init__(path, name)
        self.tokens = tokens
        self._shared_names = shared_names or shared_tokens({})
        self._all = ChainMap(tokens, self._shared_names.values) if self._shared_names.values else tokens
        self._ends: dict[DesignToken, tuple[DesignToken, Any]] = {}

    def names(self) -> Collection[str]:
        return self._all

    def locate(self, name: str) -> Location:
        return self._all[name].file.locate(self._all[name].pointer)

    def fix_location(self, pair: ColorPair) -> Location:
        is_background = pair.text not in self.tokens and pair.background in self.tokens
        return self.locate(pair.background) if is_background else super().fix_location(pair)

    def needs_a_pair(self) -> bool:
        return any(map(self.gives_a_color, colors_in(self.tokens)))

    def applicable_pairs(self, pairs: Sequence[ColorPair]) -> Iterator[ColorPair]:
        changed = set(self._shared_names.pairs_changed_by(list(self.tokens))) if pairs else set()
        return (p for p in pairs if p.text in self.tokens or p.background in self.tokens or p in changed)

    def conventional_pairs(self) -> Iterable[ColorPair]:
        names = list(colors_in(self.tokens))
        pairs = pairs_among(names)
        paired = self._shared_names.paired_otherwise(pairs)
        shared = (pair for pair in self._shared_names.pairs_changed_by(names) if pair.text not in paired)
        return dict.fromkeys([*pairs, *shared])

    def color(self, name: str) -> Color:
        try:
            return self._color(self._named(name))
        except RecursionError:
            raise UnresolvedColor("its aliases loop") from None

    def _color(self, token: DesignToken) -> Color:
        end, alpha = self._follow(token)
        value = end.file.get(end.pointer)
        if not end.may_be_color:
            raise NotAColor(f'it has the type "{end.type}"')
        if isinstance(value, str):
            color = parse_color(_ALIAS.sub(lambda alias: self._inside_text(alias[1]), value.strip()))
        elif isinstance(value, dict) and ("colorSpace" in value or "hex" in value):
            color = self._structured(end, value)
        else:
            raise (UnresolvedColor if end.type else NotAColor)("its value is not a colour")
        return color if alpha is None else color._replace(alpha=min(1, max(0, _number(alpha))))

    def _follow(self, token: DesignToken) -> tuple[DesignToken, Any]:
        """Return the design token at the end of a chain of aliases, and the first opacity set on the way."""
        chain: dict[DesignToken, None] = {}
        while token not in self._ends and (target := self._target(token)):
            chain[token] = None
            if (token := target) in chain:
                raise UnresolvedColor("its aliases loop")
        end, alpha = self._ends.get(token, (token, token.alpha))
        for link in reversed(chain):
            alpha = alpha if link.alpha is None else link.alpha
            self._ends[link] = end, alpha
        return end, alpha

    def _target(self, token: DesignToken) -> DesignToken | None:
        value = token.file.get(token.pointer)
        if token.extensions and token.file.get((*token.extensions, "studio.tokens", "modify")):
            raise UnresolvedColor("a modifier of Tokens Studio changes it, and the gate does not apply those")
        if isinstance(value, str) and (alias := _ALIAS.fullmatch(value.strip())):
            return self._named(alias[1])
        if isinstance(value, dict) and isinstance(reference := value.get("$ref"), str):
            if not reference.startswith("#") or (pointer := token.file.follow(reference)) is None:
                return self._named(reference.partition("#/")[2].removesuffix("/$value").replace("/", "."))
            return DesignToken(
                token.file, (*pointer, "$value") if holds_token(token.file.get(pointer)) else pointer, None
            )
        return None

    def _named(self, alias: str) -> DesignToken:
        spellings = alias, f"{alias}.$root", alias.removesuffix(".value")
        for name in spellings:
            if name in self.tokens:
                return self.tokens[name]
        for name in spellings:
            if name in self._shared_names.disputes:
                raise DisputedColor(self._shared_names.disputes[name])
            if name in self._shared_names.values:
                return self._shared_names.values[name]
        raise UnresolvedColor(f"no token is called {{{alias}}}")

    def _inside_text(self, alias: str) -> str:
        """Return the text to put in place of a design token alias inside a value, as in rgba({ink}, 0.5)."""
        end, _ = self._follow(self._named(alias))
        value = str(end.file.get(end.pointer))
        if not value.startswith(("#", "{")):
            return value
        return ", ".join(f"{part * 255:f}" for part in self._color(end)[:3])

    def _structured(self, token: DesignToken, value: dict[str, Any]) -> Color:
        def part(*steps: str | int) -> Any:
            end, _ = self._follow(DesignToken(token.file, (*token.pointer, *steps), None))
            return end.file.get(end.pointer)

        key = "components" if "components" in value else "channels"
        alpha = _number(part("alpha")) if "alpha" in value else 1
        if key not in value and isinstance(value.get("hex"), str):
            return parse_color(value["hex"])._replace(alpha=min(1, max(0, alpha)))
        holder, _ = self._follow(DesignToken(token.file, (*token.pointer, key), None))
        components = holder.file.get(holder.pointer)
        if not isinstance(components, list) or len(components) != 3:
            raise UnresolvedColor("its value does not have three components")
        ends = (
            self._follow(DesignToken(holder.file, (*holder.pointer, index), None))[0] for index in range(3)
        )
        numbers = [_number(end.file.get(end.pointer)) for end in ends]
        space = str(part("colorSpace")).lower()
        if space == "srgb":
            red, green, blue, alpha = (min(1, max(0, number)) for number in (*numbers, alpha))
            return Color(red, green, blue, alpha)
        channels = (
            _OWN_FUNCTION.get(space, f"{space} {{}} {{}} {{}}").format(*numbers)
            if space.replace("-", "").isalnum()
            else ""
        )
        return parse_color(f"{space if space in _OWN_FUNCTION else 'color'}({channels} / {alpha})")


def _number(value: Any) -> float:
    try:
        number = 0.0 if value == "none" else float(value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if number - number != 0:
        raise UnresolvedColor(f'"{str(value)[:40]}" is not a number')
    return number
