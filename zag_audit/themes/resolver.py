"""A design-token resolver file, which says which token files make up each theme."""

from itertools import product
from math import prod

from zag_audit.core.data_file import DataFile, Pointer
from zag_audit.core.errors import ZagError
from zag_audit.core.references import Files, is_remote, leads_nowhere
from zag_audit.core.tree import MAX_DEPTH, too_long_a_chain
from zag_audit.themes.modes import in_modes, untested_modes
from zag_audit.themes.theme import Found
from zag_audit.themes.token_theme import TokenTheme
from zag_audit.themes.tokens import Token, Tokens, read_tokens, refuse_repeated_keys

MAX_THEMES = 256


def resolver_themes(file: DataFile, files: Files) -> Found:
    """One theme for each mix of contexts. A modifier that sets no colour keeps its default."""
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
    return Found(themes, untested_modes(file.path, every, (name for step in steps for name in step)))


class _Resolver:
    def __init__(self, file: DataFile, files: Files) -> None:
        self._file = file
        self._files = files
        self._sources: dict[tuple[str, Pointer], Tokens | None] = {}

    def choices(self, step: Pointer) -> dict[str, Tokens]:
        file, pointer = self._target(self._file, step)
        contexts = file.get((*pointer, "contexts"))
        if not isinstance(contexts, dict) or not contexts:
            return {"": self._tokens(file, pointer)}
        choices = {name: self._tokens(file, (*pointer, "contexts", name)) for name in contexts}
        if any(_is_color(token) for tokens in choices.values() for token in tokens.values()):
            return choices
        return {"": choices.get(str(file.get((*pointer, "default"))), {})}

    def _tokens(self, file: DataFile, pointer: Pointer, depth: int = 0) -> Tokens:
        """Of a list of sources, a set, a reference to either, or a group of tokens. Later ones win."""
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
            raise leads_nowhere(reference, place)
        return file, target


def _is_color(token: Token) -> bool:
    value = token.file.get(token.pointer)
    return token.type == "color" or (
        token.type is None and (isinstance(value, str) or "colorSpace" in str(value))
    )
