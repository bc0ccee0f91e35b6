"""`Project`, the audited repository. Each part is read on first use, so a command pays only for its needs."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from zag_audit.core.cache import Cache
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Text
from zag_audit.project.api_documents import api_documents
from zag_audit.project.config import Config, Override, read_config
from zag_audit.project.documents import named_documents, split_documents
from zag_audit.project.files import list_files
from zag_audit.project.globs import matcher
from zag_audit.project.repository_files import RepositoryFiles
from zag_audit.readers.prose.formats import formats_by_suffix, suffix_of
from zag_audit.readers.prose.language import is_english
from zag_audit.readers.prose.style import ProseProfile, Style
from zag_audit.readers.prose.wordlists import words_in_list
from zag_audit.readers.themes.settings import ThemeSource
from zag_audit.readers.vocabulary.concepts import Vocabulary, language_tag
from zag_audit.readers.vocabulary.loader import PAGE_ENDINGS, SYNTAXES, is_page, read_vocabulary

if TYPE_CHECKING:
    from zag_audit.core.datafiles.references import ReferenceReader
    from zag_audit.project.agent_logs import AgentLogFiles
    from zag_audit.project.governance import Governance
    from zag_audit.readers.metadata.interfaces import Interfaces
    from zag_audit.readers.metadata.registry import FieldRegistry
    from zag_audit.readers.prose.document import Document
    from zag_audit.readers.standards.entries import ConformanceProfile
    from zag_audit.readers.standards.registry import StandardRegistry
    from zag_audit.readers.themes.loader import ThemeSurvey

DEFAULT_VOCABULARY = "vocab/concepts.yaml"
DEFAULT_FIELDS = "vocab/metadata.yaml"
INTERFACE_SUFFIXES = (".json", ".yaml", ".yml")
_VOCABULARY_SUFFIXES = tuple(f".{suffix}" for suffix in (*SYNTAXES, *PAGE_ENDINGS))
_PROFILES = "standards/profiles"
REGISTRY_FOLDERS = ("standards/registry", "standards/crosswalks", _PROFILES)


class Project(RepositoryFiles):
    """The audited repository: its files and what is parsed from them, such as its vocabulary and themes."""

    def __init__(self, root: Path, config: Config, today: date, ledger: Path | None = None) -> None:
        super().__init__(root, config)
        self.today = today
        self.own_ledger = root / ".workspace" / "evidence"
        self.ledger = ledger or self.own_ledger
        self.uses_cache = True
        """Whether a check may use what an earlier run has kept. --no-cache turns that off."""
        self.prose_profile: ProseProfile | None = None
        """The prose profile from the command line, which overrides that of the config."""
        self.set_aside: dict[str, str] = {}
        """The prose files that are not read, each with the reason."""
        self._word_lists: dict[tuple[Text, ...], frozenset[str]] = {}

    @classmethod
    def open(cls, root: Path, today: date, ledger: Path | None = None) -> Self:
        """Read the config at `root`, and return the project. `ledger` replaces the default ledger folder."""
        project = cls(root, read_config(root), today, ledger)
        project.checkout.require(CONFIG_FILE)
        return project

    @property
    def cache(self) -> Cache:
        """What earlier runs have kept for this repository. It is empty unless `uses_cache` is set."""
        return Cache(self.root, enabled=self.uses_cache)

    @cached_property
    def documents(self) -> list[str]:
        """The paths of the files that the prose rules read. First use records the skipped in `set_aside`."""
        if self.config.prose.paths is not None:
            named = named_documents(self.config.prose.paths, self.files, self.formats, self.api_documents)
            return self.without_outputs(named)
        documents, self.set_aside = split_documents(self._included, self.formats)
        documents = sorted({*documents, *self.api_documents}) if self.api_documents else documents
        return self.without_outputs([path for path in documents if not self.is_word_list(path)])

    @cached_property
    def api_documents(self) -> list[str]:
        """The OpenAPI files that `prose.paths` or `metadata.interfaces` names, with their parts."""
        lists = filter(None, (self.config.prose.paths, self.config.metadata.interfaces))
        return api_documents(
            self, sorted({path for each in lists for path in filter(matcher(each), self.files)})
        )

    @cached_property
    def added_suffixes(self) -> dict[str, str]:
        """The new suffixes that `[formats]` in Vale's settings names, each with the one it stands for."""
        if self.config.prose.vale is None:
            return {}
        from zag_audit.readers.prose.vale.ini_files import IniFiles

        added = IniFiles(self.root, str(self.config.prose.vale)).added_suffixes
        return {new: known for new, known in added.items() if new not in formats_by_suffix(self.plugins)}

    @cached_property
    def formats(self) -> dict[str, str]:
        """The name of the format for each suffix that the prose rules read."""
        formats = formats_by_suffix(self.plugins)
        return {**formats, **{new: formats[known] for new, known in self.added_suffixes.items()}}

    def document(self, path: str, source: str | None = None) -> "Document":
        """Read the prose of one file, or of `source` in its place."""
        from zag_audit.readers.prose.document import Document

        source = self.text(path) if source is None else source
        read_as = self.added_suffixes.get(suffix_of(path), "")
        return Document(path, source, self.language_for(path), self.plugins, read_as)

    def without_outputs(self, documents: list[str]) -> list[str]:
        """Return the documents that zag-audit did not write itself, and note the others as skipped."""
        from zag_audit.project.outputs import own_outputs

        ours = own_outputs(self.root).intersection(documents)
        self.set_aside |= dict.fromkeys(sorted(ours), "written by zag-audit")
        return [path for path in documents if path not in ours]

    def is_word_list(self, path: str) -> bool:
        """Return whether the config names this file as a list of approved words."""
        return any(matcher(style.approved_words)(path) for style in self.styles)

    @property
    def styles(self) -> list[Style]:
        """The settings for the prose rules in the config: its `prose` section, then that of each override."""
        return [self.config.prose, *(override.prose for override in self.config.overrides)]

    def overrides_for(self, path: str) -> list[Override]:
        """Return the config's overrides that match a path, in their order."""
        return [override for override in self.config.overrides if matcher(override.paths)(path)]

    def style_for(self, path: str) -> Style:
        """Return the settings of the prose rules for one file.

        Later ones win: the config's `prose` section, each matching item of `overrides`, the command line.
        """
        style: Style = self.config.prose
        for override in self.overrides_for(path):
            style = style.updated(override.prose)
        return replace(style, profile=self.prose_profile or style.profile or "plain")

    def language_for(self, path: str) -> str | None:
        """Return the language tag that the config gives a path. None if unset, or English by default."""
        if not any(style.language for style in self.styles) or not (named := self.style_for(path).language):
            return None
        tag = language_tag(named, any_tag=True)
        return None if named is self.config.prose.language and is_english(tag) else tag

    def word_list(self, patterns: tuple[Text, ...]) -> frozenset[str]:
        """Return the approved words from the team's word list files that match these path patterns."""
        if patterns not in self._word_lists:
            texts = (self.text(path) for path in filter(matcher(patterns), self.all_files))
            self._word_lists[patterns] = frozenset(word for text in texts for word in words_in_list(text))
        return self._word_lists[patterns]

    @cached_property
    def vocabulary_paths(self) -> list[str]:
        """The vocabulary's data files and glossary pages that the config names, or else the default file."""
        if (patterns := self.config.vocabulary) is not None:
            paths = self.matching(patterns, _VOCABULARY_SUFFIXES)
            # In a folder of data files, a page is a README or the like, unless a pattern asks for pages.
            data = [path for path in paths if not is_page(path)]
            for_pages = tuple(each for each in patterns if not any(map(matcher((each,)), data)))
            return [path for path in paths if not is_page(path) or matcher(for_pages)(path)]
        return self.default_file(DEFAULT_VOCABULARY)

    @cached_property
    def _vocabulary_reader(self) -> "ReferenceReader":
        return self.reader()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The repository's vocabulary. Errors from reading it are in its `problems`."""
        paths = self.vocabulary_paths
        return self.read_vocabulary(paths, self._vocabulary_reader) if paths else Vocabulary([])

    def read_vocabulary(self, paths: list[str], files: "ReferenceReader") -> Vocabulary:
        """Read these data files and glossary pages as one vocabulary."""
        pages = None
        if any(map(is_page, paths)):
            from zag_audit.project.glossaries.pages import read_glossaries

            pages = read_glossaries(filter(is_page, paths), files.text)
        return read_vocabulary((path for path in paths if not is_page(path)), files, pages)

    @property
    def vocabulary_files(self) -> list[str]:
        """All paths that the vocabulary depends on, with JSON-LD contexts and matching submodules."""
        may_name = any("json" in path.rpartition(".")[2].lower() for path in self.vocabulary_paths)
        named = self._vocabulary_reader.named if may_name and self.vocabulary else ()
        matching_submodules = self.checkout.matching_submodules(self.config.vocabulary, _VOCABULARY_SUFFIXES)
        return sorted({*self.vocabulary_paths, *named, *matching_submodules})

    def valid_vocabulary(self, *, needed: bool) -> Vocabulary:
        """Return the team's vocabulary. Raise `ZagError` if it has a read error, or is `needed` but empty."""
        if self.vocabulary.problems:
            raise self.vocabulary.problems[0]
        if needed and not self.vocabulary.concepts:
            raise ZagError("This repository has no vocabulary.", f"Write one in {DEFAULT_VOCABULARY}.")
        return self.vocabulary

    @cached_property
    def theme_sources(self) -> list[tuple[list[str], ThemeSource]]:
        """Each entry under `themes` in the config, with the colour theme files that its patterns match."""
        from zag_audit.project.theme_detection import configured_themes

        return [(configured_themes(self, source), source) for source in self.config.themes]

    @cached_property
    def themes(self) -> "ThemeSurvey":
        """The themes that the config names, with the problems met in reading them."""
        from zag_audit.readers.themes.loader import ThemeSurvey

        survey = ThemeSurvey()
        for paths, source in self.theme_sources:
            survey.add(paths, source, self.theme_reader)
        return survey

    @property
    def theme_files(self) -> list[str]:
        """All paths that the colour themes depend on: their files, imports and submodules with themes."""
        from zag_audit.project.theme_detection import theme_submodules

        named = self.theme_reader.named if self.themes else ()
        return sorted(
            {*named, *theme_submodules(self), *(path for paths, _ in self.theme_sources for path in paths)}
        )

    @cached_property
    def field_paths(self) -> list[str]:
        """The files of the metadata field registry: those that the config names, or the default file."""
        named = self.config.metadata.registry
        return self.matching((named,), INTERFACE_SUFFIXES) if named else self.default_file(DEFAULT_FIELDS)

    @cached_property
    def fields(self) -> "FieldRegistry":
        """The team's registry of metadata fields, which its API descriptions and schemas must match."""
        from zag_audit.readers.metadata.registry import FieldRegistry, read_fields

        return FieldRegistry(
            field for path in self.field_paths for field in read_fields(self.text(path), path)
        )

    @cached_property
    def interface_reader(self) -> "ReferenceReader":
        return self.reader()

    @cached_property
    def interface_paths(self) -> list[str]:
        return self.matching(self.config.metadata.interfaces, INTERFACE_SUFFIXES)

    @cached_property
    def interfaces(self) -> "Interfaces":
        """The API descriptions and schemas that `metadata.interfaces` in the config names."""
        from zag_audit.readers.metadata.interfaces import read_interfaces

        return read_interfaces(self.interface_paths, self.interface_reader)

    @cached_property
    def tree_paths(self) -> list[str]:
        """The files that hold accessibility trees."""
        if (patterns := self.config.accessibility.trees) is not None:
            return self.matching(patterns, (".json",))
        return [path for path in self.files if path.lower().endswith(".a11y.json")]

    @cached_property
    def governance(self) -> "Governance":
        from zag_audit.project.governance import Governance

        return Governance(self)

    @cached_property
    def agent_logs(self) -> "AgentLogFiles":
        """The repository's event log and imported agent logs."""
        from zag_audit.project.agent_logs import AgentLogFiles

        return AgentLogFiles(self)

    @cached_property
    def registry(self) -> "StandardRegistry":
        """The registry of standards: the built-in ones, and the repository's own in standards/."""
        from zag_audit.readers.standards.registry import StandardRegistry

        self.checkout.require(*self.checkout.absent(REGISTRY_FOLDERS, (".yaml", ".yml")))
        files = list_files(self.root, "standards/").files if (self.root / "standards").is_dir() else []
        return StandardRegistry(self.root, (path for path in files if not self.excludes(path)))

    @cached_property
    def profile(self) -> "ConformanceProfile":
        """The profile that the config names, or the default profile."""
        return self.registry.profile(self.config.profile or "default")

    @property
    def has_profile(self) -> bool:
        """Whether the config names a profile, or the repository has profiles of its own.

        The built-in default profile sets nothing, so most runs need not load the registry for it.
        """
        is_local = (self.root / _PROFILES).is_dir() or bool(self.checkout.absent((_PROFILES,)))
        return self.config.profile is not None or is_local

    @cached_property
    def claims(self) -> list[Text]:
        """The ids of the standards that this repository claims to meet."""
        named = [*self.profile.standards, *self.config.standards]
        # Evidence that the config names for a standard would go unchecked if that were not a claim.
        named += (Text.at(id.partition("/")[0], id.location) for id in self.config.requirements)
        return [id for id in self._spelt(named) if id not in self.tracked]

    @cached_property
    def tracked(self) -> list[Text]:
        """The ids of the standards that this repository follows without a claim."""
        return self._spelt(self.config.track)

    def _spelt(self, ids: Iterable[Text]) -> list[Text]:
        return list(dict.fromkeys(Text.at(self.registry.canonical_id(id), id.location) for id in ids))
