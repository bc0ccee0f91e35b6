"""The model that all theme formats share: a theme, its colour pairs, and names shared between files."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Generic, TypeVar

from msgspec import Struct

from zag_audit.core.english import listed
from zag_audit.core.location import Location, Text
from zag_audit.readers.themes.color import Color, UnresolvedColor
from zag_audit.readers.themes.settings import ColorPair, PairKind


class Theme(ABC):
    """The base class for one set of named colours that apply together, such as a site's dark mode."""

    def __init__(self, path: str, name: str) -> None:
        self.path = path
        self.name = name

    @abstractmethod
    def names(self) -> Collection[str]:
        """Return the name of each property, design token or key that the theme defines or inherits.
        That includes any whose value is not a colour.
        """

    @abstractmethod
    def color(self, name: str) -> Color:
        """Return the colour of a name that the theme defines, or raise `UnresolvedColor`."""

    @abstractmethod
    def locate(self, name: str) -> Location:
        """Return the place in the theme's files where a colour's name is defined."""

    @abstractmethod
    def conventional_pairs(self) -> Iterable[ColorPair]:
        """Return the text and background pairs that the theme's format or colour names alone imply."""

    def applicable_pairs(self, pairs: Sequence[ColorPair]) -> Iterator[ColorPair]:
        """Yield the configured colour pairs whose text or background name this theme defines."""
        names = self.names()
        return (pair for pair in pairs if pair.text in names or pair.background in names)

    def needs_a_pair(self) -> bool:
        """Return whether the theme sets colours, so that having no text and background pair leaves a gap."""
        return any(map(self.gives_a_color, self.names()))

    def gives_a_color(self, name: str) -> bool:
        """Return whether the theme's value for a name is a colour that is more than half opaque.
        That rules out most shadows.
        """
        with suppress(UnresolvedColor):
            return self.color(name).alpha > 0.5
        return False

    def name_in_baseline(self, pair: ColorPair) -> str:
        """Return the theme's name as it identifies a contrast finding on this colour pair in a baseline."""
        return self.name

    def fix_location(self, pair: ColorPair) -> Location:
        """Return where to fix a colour pair's low contrast: at the definition of its text colour.
        If the theme does not define that, it is at the definition of the background.
        """
        return self.locate(pair.text if pair.text in self.names() else pair.background)


class FileThemes(Struct, frozen=True):
    """The themes that one file gives, and the parts of the file that cannot be tested."""

    themes: Sequence[Theme]
    left_out: Sequence[str] = ()
    """A message for each part of the theme file whose contrast cannot be tested, saying why."""
    is_component: bool = False
    """Whether the file only uses the colours of a theme that is defined elsewhere."""


def pair_of(text: str, background: str, kind: PairKind = "text", under: Iterable[str] = ()) -> ColorPair:
    """Return a `ColorPair` of a text colour and a background, given as strings. Equal pairs are cached."""
    return _pair(text, background, kind, *under)


@cache  # most themes of one kind have the same pairs
def _pair(text: str, background: str, kind: PairKind, *under: str) -> ColorPair:
    return ColorPair(Text(text), Text(background), kind, tuple(map(Text, under)))


T = TypeVar("T")


class SharedNames(Generic[T]):
    """The names that the files of one `themes` entry define and may use from each other.

    A name to which two files give different values is in `disputes`, and no other file can use it.
    """

    def __init__(
        self,
        scopes: Mapping[str, Mapping[str, T]],
        pairs: Iterable[ColorPair],
        meaning: Callable[[T], Hashable],
        reads: Callable[[T], Iterable[str]],
    ) -> None:
        """Collect the custom properties or design tokens that each theme file in `scopes` defines.

        `meaning` gives equal results for equivalent values. `reads` gives the names that a value refers to.
        """
        meanings: dict[str, dict[Hashable, str]] = defaultdict(dict)
        self.values: dict[str, T] = {}
        for owner, scope in scopes.items():
            for name, value in scope.items():
                self.values.setdefault(name, value)
                meanings[name].setdefault(meaning(value), owner)
        self.disputes = {
            name: f"{name} differs between {listed([*owners.values()][:2], 'and')}"
            for name, owners in meanings.items()
            if len(owners) > 1
        }
        """For each property or token whose value differs between theme files, a message naming two files."""
        self._pairs = pairs_by_name(pairs)
        self._readers: dict[str, list[str]] = defaultdict(list)
        for name, value in self.values.items():
            for read in reads(value) if name not in self.disputes else ():
                self._readers[read].append(name)

    def paired_otherwise(self, own: Iterable[ColorPair]) -> set[str]:
        """Return the names of text colours that one theme file pairs differently from all the files together.
        Such a colour keeps the background from its own file, and gets none from another.
        """
        return {pair.text for pair in own if pair not in self._pairs.get(pair.text, ())}

    def pairs_changed_by(self, names: Sequence[str], *, is_variant: bool = False) -> list[ColorPair]:
        """Return the colour pairs that use one of these custom properties or design tokens.
        Also return the pairs that depend on one indirectly, if the theme files give it different values.
        With `is_variant`, as for a dark mode, indirect dependence on any of the names counts.
        """
        reached = dict.fromkeys(names)
        queue = [name for name in names if is_variant or name in self.disputes]
        for name in queue:
            fresh = [reader for reader in self._readers.get(name, ()) if reader not in reached]
            reached |= dict.fromkeys(fresh)
            queue += fresh
        return list(dict.fromkeys(pair for name in reached for pair in self._pairs.get(name, ())))


def pairs_by_name(pairs: Iterable[ColorPair]) -> dict[str, list[ColorPair]]:
    """Return a map from each colour's name to the pairs that use it as their text or their background."""
    found: dict[str, list[ColorPair]] = defaultdict(list)
    for pair in pairs:
        found[pair.text].append(pair)
        found[pair.background].append(pair)
    return found
