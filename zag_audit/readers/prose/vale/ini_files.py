"""`IniFiles`, the keys of a `.vale.ini` and of its packages, which can be read while a style is missing."""

import os
from pathlib import Path

from zag_audit.core.files import read_text
from zag_audit.core.location import Text
from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.formats import FORMATS
from zag_audit.readers.prose.vale.ini import CORE, Keys, items, read_ini

# To Vale, "py = md" names the markup of the comments or values in such a file, and not of the whole file.
_CODE_OR_DATA = LazyPattern(
    r"bsh|cc?|clj[cds]?|cpp?|cs[sx]?|cxx|[ch]\+\+|gemspec|go|h|hpp|hs|java|jl|json|[jt]sx?|less|lua|php|p[lm]"
    r"|pod|proto|ps[dm]?1|[cr]?py[3w]?|r[bs]?|sass|sbt|scala|swift|toml|ya?ml"
)


class IniFiles:
    """The sections of a `.vale.ini`, laid over those that its packages brought."""

    def __init__(self, root: Path, path: str) -> None:
        self.root, self.path = root, path
        self._sections: dict[Text, Keys] = {}
        self._read_ini(path)
        own = self._sections[Text(CORE)]
        self.packages = items(own.get(Text("Packages"), []))
        self.styles_path = self._styles_path()
        self.ini_files = [*self._files_in(f"{self.styles_path}/.vale-config"), path]
        if len(self.ini_files) > 1:
            self._sections = {}
            for file in self.ini_files:
                self._read_ini(file)
        formats = self._sections.get(Text("formats"), {})
        self.formats: dict[str, Text] = {key: values[-1] for key, values in formats.items()}
        """The suffix as which each other suffix is read, both without a dot."""

    @property
    def added_suffixes(self) -> dict[str, str]:
        """The known suffix that `[formats]` gives each one that no reader takes, both with their dots."""
        pairs = ((f".{new.lower()}", f".{known.lower()}") for new, known in self.formats.items())
        return {
            new: known
            for new, known in pairs
            if new not in FORMATS and known in FORMATS and not _CODE_OR_DATA.fullmatch(new[1:])
        }

    def text(self, path: str) -> str:
        return read_text(self.root / path, path)

    def _read_ini(self, path: str) -> None:
        read_ini(self.text(path), path, self._sections)

    def _list(self, section: str, key: str) -> tuple[Text, ...]:
        return items(self._sections[Text(section)].get(Text(key), []))

    def _last(self, section: str, key: str) -> Text | None:
        return next(reversed(self._sections[Text(section)].get(Text(key), [])), None)

    def _styles_path(self) -> str:
        named = self._last(CORE, "StylesPath")
        folder = (self.root / self.path).parent / (named or "styles").replace("\\", "/")
        return Path(os.path.relpath(folder, self.root)).as_posix()

    def _files_in(self, folder: str) -> list[str]:
        walk = os.walk(self.root / folder, followlinks=True)
        files = (
            os.path.relpath(Path(parent, name), self.root) for parent, _, names in walk for name in names
        )
        return sorted(file.replace(os.sep, "/") for file in files)
