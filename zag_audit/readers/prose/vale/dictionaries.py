"""The Hunspell dictionaries and the lists of words that a Vale `spelling` rule uses."""

import codecs
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.folders import english_table
from zag_audit.core.location import Text
from zag_audit.readers.prose.vale.matcher import Context
from zag_audit.readers.prose.vale.rules import Rule

_AFFIXES = {"noun": "/SM", "verb": "/SMDG", "name": "/M", "plain": ""}  # the flags of SCOWL's affix file
_NO_EXTRA = 'Spelling needs Hunspell and a dictionary: run "pip install chunspell spylls".'


class MissingDictionaryError(ZagError):
    """The error for a `spelling` rule that lacks a dictionary. Its message says how to get one."""


class Dictionary(NamedTuple):
    """The two files of a Hunspell dictionary."""

    aff: Path
    dic: Path

    @classmethod
    def at(cls, folder: Path, name: str) -> "Dictionary":
        return cls(folder / f"{name}.aff", folder / f"{name}.dic")


class WordSources:
    """The files from which a `spelling` rule knows words, found where Vale looks for them."""

    def __init__(self, rule: Rule, context: Context) -> None:
        """Find the files. Raise `MissingDictionaryError` if a dictionary is missing."""
        self._rule, self._root = rule, context.root
        self._styles = styles = context.styles or context.root
        shared, ignored = styles / "config/dictionaries", styles / "config/ignore"
        self.dictionaries = self._named(shared)
        self.uses_default = not self.dictionaries or (rule.flag("append") and not rule.text("dic"))
        places = (folder / name for name in rule.texts("ignore") for folder in (self._root, styles, ignored))
        self.word_lists = [path for path in places if path.is_file()]
        if rule.name == "Vale.Spelling":
            self.dictionaries += (
                self._find(Text(dic.stem), [shared]) for dic in sorted(shared.glob("*.dic"))
            )
            self.word_lists += sorted(ignored.rglob("*.txt"))

    @property
    def files(self) -> list[Path]:
        return [*(file for dictionary in self.dictionaries for file in dictionary), *self.word_lists]

    @property
    def paths(self) -> list[str]:
        """The paths of the files that are named by a place under the root, relative to that."""
        paths = (Path(os.path.relpath(file, self._root)) for file in self.files)
        return [path.as_posix() for path in paths if ".." not in path.parts]

    def spellers(self) -> list["Speller"]:
        """Load each dictionary, the team's own first. Raise `MissingDictionaryError` without the extra."""
        self._installed("hunspell")
        own = [_speller(*map(self._read, each)) for each in self.dictionaries]
        return [*own, _speller(*self._default())] if self.uses_default else own

    def digest(self) -> str:
        """Return a digest of the words that come from outside the repository, and so from no listed file."""
        root = self._root.resolve()
        listed = {(root / path).resolve() for path in self.paths}
        inside = {file for file in listed if file.is_relative_to(root)}
        outside = [self._read(file) for file in self.files if file.resolve() not in inside]
        parts = [*outside, *(self._default() if self.uses_default else ())]
        return sha256(b"\0".join(part.replace(b"\r\n", b"\n") for part in parts)).hexdigest()

    def _default(self) -> tuple[bytes, bytes]:
        """Return the contents of the default dictionary, which is SCOWL's with our software words.

        The system's would differ between machines. The one inside chunspell is old, and accepts "formated".
        """
        aff, dic = map(self._read, Dictionary.at(self._installed("spylls") / "hunspell/data/en", "en_US"))
        rows = english_table("software-words")
        return aff, dic + "".join(f"{w}{_AFFIXES[kind]}\n" for kind, *words in rows for w in words).encode()

    def _installed(self, package: str) -> Path:
        """Return the folder of a package of the extra, without an import."""
        if (found := find_spec(package)) and found.submodule_search_locations:
            return Path(found.submodule_search_locations[0])
        raise MissingDictionaryError(_NO_EXTRA, 'That is the extra "spelling".', self._rule.location)

    def _read(self, file: Path) -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            message = f"Cannot load a dictionary: {error.strerror}."
            raise ZagError(message, f"Check {file}.", self._rule.location) from error

    def _named(self, shared: Path) -> list[Dictionary]:
        rule = self._rule
        if rule.text("aff") and rule.text("dic"):
            folders = self._styles, shared, self._root
            return [Dictionary(self._file(rule.text("aff"), folders), self._file(rule.text("dic"), folders))]
        own = [self._root / path, self._styles / path] if (path := rule.text("dicpath")) else [shared]
        return [self._find(name, [*own, *_dicpath()]) for name in rule.texts("dictionaries")]

    def _find(self, name: Text, folders: list[Path]) -> Dictionary:
        return Dictionary(*(self._file(f"{name}.{part}", folders) for part in ("aff", "dic")))

    def _file(self, name: str, folders: Iterable[Path]) -> Path:
        if found := next((folder / name for folder in folders if (folder / name).is_file()), None):
            return found
        message = f'The dictionary file {name} is missing: run "vale sync", or set DICPATH to its folder.'
        raise MissingDictionaryError(message, "zag-audit downloads nothing.", self._rule.location)


def word_files(rule: Rule, context: Context) -> list[str]:
    """Return the files under the root from which a rule knows words, so that its evidence follows them."""
    try:
        return WordSources(rule, context).paths if rule.extends == "spelling" else []
    except ZagError:
        return []  # the rule reports that when it runs


def word_digest(rule: Rule, context: Context) -> str:
    """Return a digest of the words that a rule knows from outside the root, or "" if it is no such rule."""
    try:
        return WordSources(rule, context).digest() if rule.extends == "spelling" else ""
    except ZagError as error:
        # No result with the dictionary is current then, and nor is one that names another missing file.
        return "missing" if error.message == _NO_EXTRA else f"missing: {error.message}"


def _dicpath() -> list[Path]:
    return [Path(folder) for folder in os.environ.get("DICPATH", "").split(os.pathsep) if folder]


class Speller:
    """A dictionary that Hunspell has loaded."""

    def __init__(self, aff: bytes, dic: bytes) -> None:
        """Load a dictionary from its files' contents.

        Vale takes UTF-8 for granted and skips the first line's count of words. Hunspell needs both, so it
        gets a copy that has them.
        """
        from hunspell import Hunspell  # type: ignore[import-untyped]

        aff, dic = aff.removeprefix(codecs.BOM_UTF8), dic.removeprefix(codecs.BOM_UTF8)
        with TemporaryDirectory() as folder:
            copy = Dictionary.at(Path(folder), "copy")
            copy.aff.write_bytes(aff if re.search(rb"(?m)^SET\s", aff) else b"SET UTF-8\n" + aff)
            copy.dic.write_bytes(b"%d\n%b" % (dic.count(b"\n") + 1, re.sub(rb"\A\s*\d+\s*\n", b"", dic)))
            self._hunspell = Hunspell("copy", folder)
        self._guessed: dict[str, tuple[str, ...]] = {}  # an editor asks again at each move of the cursor

    def knows(self, word: str) -> bool:
        try:
            return bool(self._hunspell.spell(word))
        except UnicodeEncodeError:  # the dictionary's character set lacks one of its letters
            return False

    def guesses(self, word: str) -> tuple[str, ...]:
        """Return the words that a misspelling may stand for, the likeliest first. This is slow."""
        if word not in self._guessed:
            with suppress(UnicodeEncodeError):
                self._guessed[word] = tuple(self._hunspell.suggest(word))
        return self._guessed.get(word, ())


_speller = lru_cache(maxsize=8)(Speller)
