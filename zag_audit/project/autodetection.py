"""The detection of vocabularies, interfaces, themes and risk registers in a repository with no config."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import PurePosixPath

from msgspec.structs import replace

from zag_audit.core.datafiles.csv import read_table
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location, Text
from zag_audit.project.config import Config, Metadata
from zag_audit.project.documents import THIRD_PARTY
from zag_audit.project.globs import literal_pattern
from zag_audit.project.glossaries.pages import find_glossaries
from zag_audit.project.project import Project
from zag_audit.project.risk_registers import is_named_like_a_register, read_registers
from zag_audit.project.theme_detection import likely_themes
from zag_audit.project.vale_detection import find_vale_ini
from zag_audit.readers.metadata.interfaces import is_api, read_interfaces
from zag_audit.readers.prose.vale.settings import ValeSettings
from zag_audit.readers.themes.loader import THEME_SUFFIXES, ThemeSurvey
from zag_audit.readers.themes.settings import ThemeSource
from zag_audit.readers.vocabulary.concepts import term_key
from zag_audit.readers.vocabulary.loader import is_page, syntax_of
from zag_audit.readers.vocabulary.spreadsheet import count_known_columns
from zag_audit.readers.vocabulary.triples import NAMESPACES

_SCHEMA_SIGN = r"""(?:openapi|swagger)["']?\s*:\s*["']?[23]|//json-schema\.org/"""
_GLOSSARY_SIGN = r"(?i)glossar|vocab|term|thesaur|concept|taxonom"
_NOT_OWN_DOCS = r"(?:^|/)(?:tests?|fixtures|testdata|vendor|third[-_]party|_build|versioned_docs)/"
_GENERATED_SIGN = r"""(?:# |# .*\s+<!-- |\{\s*"\$comment":\s*")zag-audit emit wrote """
_COLOUR_SIGN = (
    r"(?i)--[\w-]+\s*:\s*(?:#[0-9a-f]{3}|(?:rgb|hsl|hwb|lab|lch|ok|color|light-dark)[\w-]*\(|[\d.]+%?[ ,]+\d)"
)
_DEFINED_NAME, _USED_NAME = r"(--[\w-]+)\s*:", r"var\(\s*(--[\w-]+)"
_REPEATS = "It repeats terms that another vocabulary file defines."
_FULL_FOLDER = 3  # files


class ConfigDetector:
    """A search of a repository for vocabularies, interfaces, themes and risks, which proposes a config.

    `config` names each such file that can be read. `unreadable` says what is wrong with the rest.
    """

    def __init__(self, project: Project, *, with_vale: bool) -> None:
        self._project = project
        self._paths = [path for path in project.files if not re.search(THIRD_PARTY, path)]
        self.unreadable: dict[str, str] = {}
        vocabularies = self._compatible_vocabularies(list(self._vocabularies()))
        vocabularies += self._glossaries([*project.vocabulary_paths, *vocabularies])
        interfaces = self._without_problems(self._interfaces(), self._interface_problems)
        self.config: Config = replace(
            project.config,
            vocabulary=self._vocabulary_patterns(vocabularies) if vocabularies else None,
            metadata=Metadata(interfaces=self._by_folder(interfaces)),
            themes=tuple(ThemeSource(self._by_folder(paths)) for paths in self._themes()),
            risk_register=_patterns(self._registers()),
            prose=replace(project.config.prose, vale=self._vale_ini() if with_vale else None),
        )

    def _vale_ini(self) -> Text | None:
        """Return the path of Vale's settings. Raise `ZagError` if they cannot be used yet.

        A config without them would pass the gate with none of the team's own rules.
        """
        if (path := find_vale_ini(self._paths)) is None:
            return None
        try:
            ValeSettings(self._project.root, path)
        except ZagError as error:
            hint = f'{error.hint} Then run "zag-audit init" again, or add --no-vale. Nothing was written.'
            raise ZagError(error.message, hint, error.location) from error
        return Text.at(path, Location(path))

    def _registers(self) -> list[str]:
        """Return the spreadsheets of risks that can be read together, and note the others as unreadable."""
        chosen, own = list[str](), self._project.governance.risk_paths
        known = len(self._project.governance.risks) if any(map(is_named_like_a_register, self._paths)) else 0
        for path in filter(is_named_like_a_register, self._paths):
            if path in own or re.search(_NOT_OWN_DOCS, path):
                continue
            try:
                self._project.refuse_links_out([path])
                count = len(read_registers(self._project, [*own, *chosen, path]))
            except ZagError as error:
                self.unreadable[path] = error.message
                continue
            chosen += [path] if count > known else []  # a blank template is no register
            known = count
        return chosen

    def _by_folder(self, paths: list[str]) -> tuple[Text, ...]:
        """Return path patterns that cover these files, for a proposed config.

        If they include all of a folder's files with one suffix, and at least three, a wildcard such as
        "themes/*.css" replaces those, so that new files match too.
        """
        chosen, existing = Counter(map(_siblings, paths)), Counter(map(_siblings, self._paths))
        full = {pattern for pattern, count in chosen.items() if _FULL_FOLDER <= count == existing[pattern]}
        patterns = (_siblings(path) if _siblings(path) in full else literal_pattern(path) for path in paths)
        return tuple(map(Text, dict.fromkeys(patterns)))

    def _texts(self, wanted: Callable[[str], object]) -> Iterator[tuple[str, str]]:
        """Yield the path and text of each readable, `wanted` file that zag-audit did not generate."""
        for path in filter(wanted, self._paths):
            with suppress(ZagError):
                # What `emit` wrote is a copy of the team's vocabulary, or one of our own schemas.
                if not re.match(_GENERATED_SIGN, text := self._project.text(path)):
                    yield path, text

    def _vocabularies(self) -> Iterator[str]:
        for path, text in self._texts(lambda path: syntax_of(path) not in (None, "yaml")):
            if syntax_of(path) != "table":
                if NAMESPACES["skos"] in text and re.search(r"prefLabel|[:#\"<]Concept\b", text):
                    yield path
                continue
            with suppress(ZagError):
                table = read_table(text[:20_000].rpartition("\n")[0] or text, path, count_known_columns)
                headings = (
                    " ".join(table[0]).lower() if table and count_known_columns([*table[0]]) > 1 else ""
                )
                # Plenty of tables have a name and a description.
                if headings and (
                    re.search(_GLOSSARY_SIGN, path) or re.search(r"\bterm\b|definition|label", headings)
                ):
                    yield path

    def _vocabulary_patterns(self, paths: list[str]) -> tuple[Text, ...]:
        data = [*self._project.vocabulary_paths, *(path for path in paths if not is_page(path))]
        # A wildcard suits a folder with one page for each term. Other pages may join a whole glossary.
        pages = list(filter(is_page, paths))
        whole = [
            path for path in pages if re.search(f"{_GLOSSARY_SIGN}|definition", PurePosixPath(path).stem)
        ]
        named = {_siblings(path) for path in whole if 2 * len(whole) > len(pages)}
        listed = [path for path in pages if _siblings(path) in named]
        return (*_patterns([*data, *listed]), *self._by_folder([p for p in pages if p not in listed]))

    def _glossaries(self, data_files: list[str]) -> list[str]:
        """Return the glossary pages, without those that repeat the terms of another file."""
        project = self._project
        texts = dict(self._texts(lambda path: is_page(path) and not re.search(_NOT_OWN_DOCS, path)))
        # A built site and a copy for an older version come after their source.
        paths = sorted(
            find_glossaries(texts), key=lambda path: (".htm" in path, path.count("/"), _siblings(path))
        )
        known = project.read_vocabulary(data_files, project.reader())
        ids = set(known.concepts)
        terms = {(tag or "en", key) for tag, view in known.by_language() for key in view.spellings}
        chosen: list[str] = []
        for _, group in groupby(paths, _siblings):
            pages = list(group)
            found = project.read_vocabulary(pages, project.reader())
            broken = {error.location.path: error.message for error in found.problems if error.location}
            self.unreadable |= broken
            own = {
                (tag or "en", term_key(each.label))
                for tag, view in found.by_language()
                for each in view.concepts.values()
            }
            if 2 * len(own & terms) > len(own) or not ids.isdisjoint(found.concepts):
                self.unreadable[pages[0]] = _REPEATS
            elif own:
                chosen += (path for path in pages if path not in broken)
                terms |= own
            elif not broken:
                self.unreadable[pages[0]] = "No entry of a glossary could be read in it."
        return chosen

    def _compatible_vocabularies(self, paths: list[str]) -> list[str]:
        """Return the vocabulary files that can be read together, and note the others as unreadable.

        A file that was exported from another, say, is valid alone, but would define each concept twice.
        """
        chosen, own = list[str](), self._project.vocabulary_paths
        if not self._conflict([*own, *paths]):
            return paths
        for path in paths:
            if problem := self._conflict([*own, *chosen, path]):
                self.unreadable[path] = problem
            else:
                chosen.append(path)
        return chosen

    def _conflict(self, paths: list[str]) -> str | None:
        """Return why these files cannot be read as one vocabulary, if there is a reason."""
        vocabulary = self._project.read_vocabulary(paths, self._project.reader())
        path_by_iri: dict[str, str] = {}
        for concept in vocabulary.concepts.values():
            path = concept.id.location.path
            if concept.iri and path_by_iri.setdefault(concept.iri, path) != path and not vocabulary.problems:
                return _REPEATS
        return vocabulary.problems[0].message if vocabulary.problems else None

    def _interfaces(self) -> Iterator[str]:
        for path, text in self._texts(lambda path: path.lower().endswith((".json", ".yaml", ".yml"))):
            if ".schema." in path.lower() or re.search(_SCHEMA_SIGN, text):
                try:
                    file = self._project.interface_reader.data(path)
                    if (
                        ".schema." in path.lower()
                        or is_api(file)
                        or "json-schema.org" in str(file.get(("$schema",)))
                    ):
                        yield path
                except ZagError as error:
                    self.unreadable[path] = error.message

    def _themes(self) -> list[list[str]]:
        """Return the colour theme files to propose for the config, as a list of at most one group of paths.

        The files are grouped so that each can use the variables that another defines.
        """
        readable = {path for path, _ in self._texts(lambda path: path.lower().endswith(THEME_SUFFIXES))}
        # A data file that cannot be read is seldom a theme, but a style sheet may well be.
        candidates = (path for path in self._paths if path in readable or path.lower().endswith(".css"))
        paths = [path for path in likely_themes(self._project, candidates) if not path.endswith(".min.css")]
        survey, files = ThemeSurvey(), self._project.reader(comments=True)
        survey.add(paths, ThemeSource(()), files)
        self.unreadable |= {error.location.path: error.message for error in survey.problems if error.location}
        pairless = set(survey.pairless)
        unwanted = {*self.unreadable, *files.named, *survey.components, *self._colourless(paths, pairless)}
        sound = [path for path in paths if path not in unwanted]
        if survey.problems:  # the fault may lie in a file that a theme includes
            sound = self._without_problems(iter(sound), self._theme_problems)
        return [sound] if not pairless.issuperset(sound) else []

    def _colourless(self, paths: list[str], pairless: set[str]) -> Iterator[str]:
        """Yield the CSS files that hold no colour and define no variable that a theme needs.

        In the config, each would always be reported as not tested.
        """
        sheets = dict(self._texts(lambda path: path in paths and path.lower().endswith(".css")))
        themes = "\n".join(text for path, text in sheets.items() if path not in pairless)
        needed = set(re.findall(_USED_NAME, themes)) - set(re.findall(_DEFINED_NAME, themes))
        for path in pairless & sheets.keys():
            if needed.isdisjoint(re.findall(_DEFINED_NAME, sheets[path])) and not re.search(
                _COLOUR_SIGN, sheets[path]
            ):
                yield path

    def _without_problems(self, paths: Iterator[str], problems: Callable[[str], list[ZagError]]) -> list[str]:
        """Return the files in which `problems` finds no error, and note the others as unreadable."""
        errors_by_path = {path: problems(path) for path in paths}
        self.unreadable |= {path: errors[0].message for path, errors in errors_by_path.items() if errors}
        return [path for path, errors in errors_by_path.items() if not errors]

    def _interface_problems(self, path: str) -> list[ZagError]:
        return read_interfaces([path], self._project.interface_reader).problems

    def _theme_problems(self, path: str) -> list[ZagError]:
        survey = ThemeSurvey()
        survey.add([path], ThemeSource(()), self._project.theme_reader)
        return survey.problems


def _patterns(paths: list[str]) -> tuple[Text, ...]:
    return tuple(Text(literal_pattern(path)) for path in paths)


def _siblings(path: str) -> str:
    """Return the pattern for files with this file's folder and suffix. In the root, match only the file."""
    file = PurePosixPath(literal_pattern(path))
    return str(file.with_name(f"*{file.suffix}") if "/" in path else file)
