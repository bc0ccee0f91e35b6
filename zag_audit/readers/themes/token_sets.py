"""Combines sets of design tokens into themes, as a resolver file or a Tokens Studio file directs.

A resolver says which token files make up each theme. Tokens Studio writes one file whose top keys are sets,
and no part of a token's name.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from zag_audit.core.datafiles.base import DataFile, Pointer
from zag_audit.core.datafiles.references import ReferenceReader, broken_reference_error, is_remote
from zag_audit.core.datafiles.tree import MAX_DEPTH, too_long_a_chain
from zag_audit.core.errors import ZagError
from zag_audit.readers.themes.settings import ColorPair
from zag_audit.readers.themes.theme import FileThemes
from zag_audit.readers.themes.token_theme import TokenTheme, shared_tokens
from zag_audit.readers.themes.tokens import (
    DesignToken,
    Tokens,
    in_modes,
    read_tokens,
    refuse_repeated_keys,
    untested_modes,
)

MAX_THEMES = 256


def resolver_themes(file: DataFile, files: ReferenceReader) -> FileThemes:
    """Return a theme for each combination of choices, such as dark and compact, in a design token resolver.
    A modifier (a group of such choices) that sets no colour stays at its default.
    """
    refuse_repeated_keys(file)
    resolver = _Resolver(file, files)
    order = file.get(("resolutionOrder",))
    steps = [resolver.choices(("resolutionOrder", index)) for index in range(len(order))]
    if prod(map(len, steps)) > MAX_THEMES:
        message = f"The modifiers give more than the limit of {MAX_THEMES} themes."
        raise ZagError(message, "Split the resolver.", file.locate(("resolutionOrder",)))
    themes = []
    for choice in product(*(step.items() for step in steps)):
        contexts = [name for name, _ in choice if name]
        tokens = in_modes({name: token for _, chosen in choice for name, token in chosen.items()}, contexts)
        themes.append(TokenTheme(file.path, ", ".join(contexts) or "default", tokens))
    every = (token for step in steps for tokens in step.values() for token in tokens.values())
    return FileThemes(themes, untested_modes(file.path, every, (name for step in steps for name in step)))


class _Resolver:
    """A reader of a resolver file, which follows its references and caches the tokens of each source."""

    def __init__(self, file: DataFile, files: ReferenceReader) -> None:
        self._file = file
        self._files = files
        self._sources: dict[tuple[str, Pointer], Tokens | None] = {}

    def choices(self, step: Pointer) -> dict[str, Tokens]:
        """Return the design tokens for each choice, such as "dark", in one `resolutionOrder` item of a file.
        An item that offers no choice, or whose choices set no colour, has only the key "".
        """
        file, pointer = self._target(self._file, step)
        contexts = file.get((*pointer, "contexts"))
        if not isinstance(contexts, dict) or not contexts:
            return {"": self._tokens(file, pointer)}
        choices = {name: self._tokens(file, (*pointer, "contexts", name)) for name in contexts}
        if any(_is_color(token) for tokens in choices.values() for token in tokens.values()):
            return choices
        return {"": choices.get(str(file.get((*pointer, "default"))), {})}

    def _tokens(self, file: DataFile, pointer: Pointer, depth: int = 0) -> Tokens:
        """Return the design tokens at a path of keys in a resolver: a file that combines token files.
        The path may lead to a list of sources, a set, a group, or a reference, maybe to another file.
        Later tokens override earlier ones.
        """
        key = file.path, pointer
        if key not in self._sources:
            self._sources[key] = None
            node, target = file.get(pointer), self._target(file, pointer)
            if target != (file, pointer):
                parts = [target]
            elif isinstance(node, list):
                parts = [(file, (*pointer, index)) for index in range(len(node))]
            elif isinstance(node, dict) and isinstance(node.get("sources"), list):
                parts = [(file, (*pointer, "sources"))]
            else:
                parts = []
                self._sources[key] = read_tokens(file, pointer)
            if depth > MAX_DEPTH:
                raise too_long_a_chain("references", file.locate(pointer))
            if parts or node == []:
                found = (self._tokens(*part, depth + 1) for part in parts)
                self._sources[key] = {name: token for tokens in found for name, token in tokens.items()}
        if (tokens := self._sources[key]) is None:
            raise ZagError("These references loop.", "Remove this one.", file.locate(pointer))
        return tokens

    def _target(self, file: DataFile, pointer: Pointer) -> tuple[DataFile, Pointer]:
        reference = file.get((*pointer, "$ref"))
        if not isinstance(reference, str):
            return file, pointer
        place = file.locate((*pointer, "$ref"))
        address, _, fragment = reference.partition("#")
        if is_remote(address):
            raise ZagError(
                f'"{address}" is remote, and the gate fetches nothing.', "Copy the file in.", place
            )
        if address:
            file = self._files.data(self._files.beside(file.path, address), place)
        if (target := file.follow(fragment)) is None:
            raise broken_reference_error(reference, place)
        return file, target


def _is_color(token: DesignToken) -> bool:
    value = token.file.get(token.pointer)
    return token.type == "color" or (
        token.type is None and (isinstance(value, str) or "colorSpace" in str(value))
    )


def studio_themes(file: DataFile, given: Sequence[ColorPair]) -> FileThemes:
    """Return one theme for each combination of a Tokens Studio file's themes, and one for each unused set."""
    order = file.get(("$metadata", "tokenSetOrder"))
    names = [*map(str, order if isinstance(order, list) else ()), *file.root]
    sets = {name: read_tokens(file, (name,)) for name in names if name in file.root and name[:1] != "$"}
    shared_names = shared_tokens(sets, given)
    # An alias may start with the name of its set.
    prefixed = shared_tokens({})
    prefixed.values = {
        f"{set}.{name}": token for set, tokens in sets.items() for name, token in tokens.items()
    }
    shared_names.values |= prefixed.values
    themes, unused = [], dict(sets)
    for combination in _combinations(file):
        # An enabled set overrides a set whose status is "source".
        chosen = [
            name
            for status in ("source", "enabled")
            for name in sets
            if any(theme["selectedTokenSets"].get(name) == status for theme in combination)
        ]
        tokens = {name: token for each in chosen for name, token in sets[each].items()}
        themes.append(
            TokenTheme(
                file.path, ", ".join(str(theme.get("name")) for theme in combination), tokens, prefixed
            )
        )
        unused = {name: tokens for name, tokens in unused.items() if name not in chosen}
    return FileThemes(
        [*themes, *(TokenTheme(file.path, name, own, shared_names) for name, own in unused.items())]
    )


def _combinations(file: DataFile) -> Iterator[tuple[Any, ...]]:
    """Yield each combination that takes one Tokens Studio theme from each group."""
    listed = file.get(("$themes",))
    groups = defaultdict(list)
    for theme in listed if isinstance(listed, list) else ():
        if isinstance(theme, dict) and isinstance(theme.get("selectedTokenSets"), dict):
            groups[str(theme.get("group") or "")].append(theme)
    if prod(map(len, groups.values())) > MAX_THEMES:
        message = f"The groups give more than the limit of {MAX_THEMES} themes."
        raise ZagError(message, "Split the file.", file.locate(("$themes",)))
    yield from product(*groups.values()) if groups else ()
