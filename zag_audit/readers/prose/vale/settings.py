"""A team's `.vale.ini`, with its vocabularies: which rules run on a file, at which level, and on what."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Severity
from zag_audit.core.location import Location, Text
from zag_audit.readers.prose.formats import FORMATS
from zag_audit.readers.prose.vale.ini import CORE, section_matches
from zag_audit.readers.prose.vale.ini_files import IniFiles

BUILT_IN = "Vale"  # the style that has no folder
LEVELS: dict[str, Severity] = {"suggestion": "note", "warning": "warning", "error": "error"}
_CORE_KEYS = (
    *("StylesPath", "MinAlertLevel", "Vocab", "Packages"),
    *("IgnoredScopes", "SkippedScopes", "IgnoredClasses", "WordTemplate"),
)
_SECTION_KEYS = ("BasedOnStyles", "TokenIgnores", "BlockIgnores", "IgnorePatterns", "CommentDelimiters")
_NO_GLOBS = (CORE, "formats", "asciidoctor")


class FileSettings(Struct, frozen=True):
    """What the sections that match one file say about it."""

    styles: tuple[str, ...]
    switches: Mapping[str, bool]
    """Whether each rule that a section names, as STYLE.RULE, is on."""
    levels: Mapping[str, Severity]
    token_ignores: tuple[Text, ...]
    block_ignores: tuple[Text, ...]
    comment_delimiters: tuple[Text, ...]
    """The marks that open and close a comment, or nothing for the format's own."""

    def uses(self, rule: str) -> bool:
        """Return whether the rule STYLE.RULE is on for the file, whatever its level."""
        return self.switches.get(rule, rule.partition(".")[0] in self.styles)


class ValeSettings(IniFiles):
    """The contents of a `.vale.ini`, laid over the settings that its packages brought.

    Paths are relative to the root. Files come straight from the disk, since git often ignores packages.
    """

    def __init__(self, root: Path, path: str) -> None:
        """Read the settings. Raise `ZagError` if they are wrong, or name a style that is not there."""
        super().__init__(root, path)
        self._by_path: dict[str, FileSettings] = {}
        self._require_packages()
        self._refuse_misplaced_keys()
        self.min_level = self._min_level()
        self.ignored_scopes = self._list(CORE, "IgnoredScopes")
        self.skipped_scopes = self._list(CORE, "SkippedScopes")
        self.ignored_classes = self._list(CORE, "IgnoredClasses")
        self.word_template = self._last(CORE, "WordTemplate")
        self.globs = sorted((n for n in self._sections if n not in _NO_GLOBS), key=lambda name: name != "*")
        self.styles = tuple(
            dict.fromkeys(s for glob in self.globs for s in self._list(glob, "BasedOnStyles"))
        )
        self.named_rules = [
            (key, self._sections[glob][key][-1]) for glob in self.globs for key in self._rules(glob)
        ]
        """Each line that switches a rule on or off, or gives it a level."""
        self.rule_files = dict(sorted(self._rule_files()))
        """The file of each rule that some section may use, by STYLE.RULE."""
        self.vocabulary_files = [
            file for name in self._list(CORE, "Vocab") for file in self._vocabulary(name)
        ]
        self.accepted, self.rejected = self._words("accept.txt"), self._words("reject.txt")

    def for_file(self, path: str) -> FileSettings:
        """Return the settings of one document. Of the sections that match it, later ones win."""
        if path not in self._by_path:
            self._by_path[path] = self._for_file(path)
        return self._by_path[path]

    def sources(self) -> list[str]:
        """Return the files that can change any rule's result, beside the rule's own file."""
        shared = (f"{self.styles_path}/config/{name}" for name in ("dictionaries", "ignore"))
        assets = (file for folder in shared for file in self._files_in(folder))
        return [*self.ini_files, *self.vocabulary_files, *assets]

    def unheeded(self) -> Iterator[tuple[Text, str]]:
        """Yield each key that has no effect here, with the reason."""
        for section, keys in self._sections.items():
            known = _CORE_KEYS if section == CORE else (*_SECTION_KEYS, *self._rules(section))
            for key in keys if section != "formats" else ():
                if section == "asciidoctor" or key not in known:
                    yield key, "zag-audit has no such setting"
        for suffix, other in self.formats.items():
            if unread := self._unread([suffix, other]):
                yield (
                    Text.at(f"{suffix} = {other}", other.location),
                    f"zag-audit does not read {unread} files",
                )
        for glob in (glob for glob in self.globs if self._list(glob, "BasedOnStyles")):
            ending = re.search(r"\.\{?([\w, ]+)\}?$", glob)
            if ending and (unread := self._unread(ending[1].split(","))):
                yield Text.at(f"[{glob}]", glob.location), f"zag-audit does not read {unread} files"
        for rule, value in self.named_rules:
            if value.upper() == "NO":
                continue
            if value not in ("YES", *LEVELS):
                line = Text.at(f"{rule} = {value}", value.location)
                yield line, "that is not YES, NO or a level, so the rule is off, as in Vale"
            elif rule not in self.rule_files and not rule.startswith(f"{BUILT_IN}."):
                yield rule, f"{self.styles_path} holds no such rule"

    def _for_file(self, path: str) -> FileSettings:
        # Vale matches the path as it was typed: in the root, or in the folder of the settings.
        names = [path, path.removeprefix(f"{posixpath.dirname(self.path)}/")]
        own = globs = [glob for glob in self.globs if section_matches(glob, tuple(names))]
        suffix = posixpath.splitext(path)[1]
        if other := self.formats.get(suffix[1:]):
            names += [f"{name.removesuffix(suffix)}.{other}" for name in names]
            globs = [glob for glob in self.globs if section_matches(glob, tuple(names))]
            # The other suffix's sections choose the rules only where Vale would silently run no style.
            if not any("BasedOnStyles" in self._sections[glob] for glob in own):
                own = globs

        def last(key: str, among: list[Text]) -> tuple[Text, ...]:
            return next(
                (self._list(glob, key) for glob in reversed(among) if key in self._sections[glob]), ()
            )

        def every(*keys: str) -> tuple[Text, ...]:
            return tuple(
                dict.fromkeys(item for glob in globs for key in keys for item in self._list(glob, key))
            )

        lines = [(str(key), self._sections[glob][key][-1]) for glob in own for key in self._rules(glob)]
        return FileSettings(
            styles=last("BasedOnStyles", own),
            switches={rule: value in ("YES", *LEVELS) for rule, value in lines},
            levels={rule: LEVELS[value] for rule, value in lines if value in LEVELS},
            token_ignores=every("TokenIgnores"),
            block_ignores=every("BlockIgnores", "IgnorePatterns"),
            comment_delimiters=last("CommentDelimiters", globs),
        )

    def _rules(self, section: Text) -> list[Text]:
        return [key for key in self._sections[section] if "." in key]

    def _refuse_misplaced_keys(self) -> None:
        for section, keys in self._sections.items():
            for key in keys:
                if section == CORE and key in _SECTION_KEYS:
                    raise ZagError(f"{key} belongs in a section.", 'Put "[*]" above it.', key.location)
                if section not in _NO_GLOBS and key in _CORE_KEYS and key != "Packages":
                    hint = "Move it above the first section."
                    raise ZagError(f"{key} holds for all files, not for a section.", hint, key.location)
                if key == "CommentDelimiters" and len(self._list(section, key)) != 2:
                    hint = 'Write the opening and the closing mark, as in "{/*, */}".'
                    raise ZagError("CommentDelimiters needs two items.", hint, key.location)

    def _min_level(self) -> Severity:
        if (level := self._last(CORE, "MinAlertLevel")) is None:
            return "note"
        if level not in LEVELS:
            raise ZagError(
                f'"{level}" is not a level.', "Write suggestion, warning or error.", level.location
            )
        return LEVELS[level]

    def _rule_files(self) -> Iterator[tuple[str, str]]:
        for style in self.styles:
            if style != BUILT_IN:
                for file in self._files_in(self._folder("style", style, style)):
                    *_, folder, name = file.split("/")
                    if name.endswith(".yml"):
                        yield f"{folder}.{name.partition('.')[0]}", file
        for rule, value in self.named_rules:
            folder, _, name = rule.partition(".")
            if folder not in (BUILT_IN, *self.styles) and value in ("YES", *LEVELS):
                file = f"{self._folder('style', Text.at(folder, rule.location), folder)}/{name}.yml"
                if (self.root / file).is_file():
                    yield str(rule), posixpath.normpath(file)

    def _vocabulary(self, name: Text) -> list[str]:
        folder = self._folder("vocabulary", name, f"config/vocabularies/{name}", f"Vocab/{name}")
        return [file for file in self._files_in(folder) if file.endswith(("/accept.txt", "/reject.txt"))]

    def _words(self, name: str) -> tuple[Text, ...]:
        return tuple(
            Text.at(word, Location.point(file, number))
            for file in self.vocabulary_files
            if file.endswith(name)
            for number, word in enumerate(map(str.strip, self.text(file).split("\n")), 1)
            if word and word != "#" and not word.startswith("# ")
        )

    def _folder(self, kind: str, name: Text, *places: str) -> str:
        """Return the first of these folders that exists under StylesPath, or raise an error that names it."""
        folders = [f"{self.styles_path}/{place}" for place in places]
        if found := next((folder for folder in folders if (self.root / folder).is_dir()), None):
            return found
        raise self._missing(kind, name, folders[0])

    def _require_packages(self) -> None:
        """Raise `ZagError` if no package was fetched. One may bring the only section that names a style."""
        if self.packages and not (self.root / self.styles_path).is_dir():
            raise self._missing("package", self.packages[0], self.styles_path)

    def _missing(self, kind: str, name: Text, folder: str) -> ZagError:
        command, why = f'"vale --config={self.path} sync"', f"there is no {folder}"
        if not self._last(CORE, "StylesPath"):
            why = (
                f"{self.path} has no StylesPath, so Vale looks in VALE_STYLES_PATH or your home folder."
                " zag-audit does not, so that each machine gets the same result"
            )
            step = f"run {command}" if self.packages else f"copy it to {folder}"
            hint = f'Put "StylesPath = styles" on the first line of {self.path}, and {step}.'
        elif self.packages:
            hint = (
                f"Run {command} to get the packages: {', '.join(self.packages)}. zag-audit downloads nothing."
            )
        else:
            hint = f'Check StylesPath. For a package, add "Packages = {name}" and run {command}.'
        return ZagError(f'The Vale {kind} "{name}" is missing: {why}.', hint, name.location)

    def _unread(self, suffixes: list[str]) -> str:
        """Return those of some suffixes, given without their dots, that no reader takes, for a message."""
        dotted = (f".{suffix.strip().lower()}" for suffix in suffixes)
        return ", ".join(suffix for suffix in dotted if suffix not in FORMATS | self.added_suffixes)
