"""A repository's files as its config selects them, from which its prose, themes and so on are read."""

import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from zag_audit.core.datafiles.references import ReferenceReader
from zag_audit.core.english import listed
from zag_audit.core.errors import ZagError
from zag_audit.core.extensions import NO_PLUGINS, Plugins
from zag_audit.core.files import read_text, refuse_misnamed
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location, Text
from zag_audit.project.checkout import Checkout
from zag_audit.project.config import Config
from zag_audit.project.files import Listing
from zag_audit.project.globs import matcher, require_kind


class RepositoryFiles:
    """Access to a repository's files: it lists, matches and reads those that the config does not exclude."""

    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self.config = config
        self.opened_at = time.time_ns()
        self.checkout = Checkout(root, config.exclude)
        self.buffers: dict[str, str] = {}
        """A map from a path to text, such as standard input, that is read in place of that file on disk."""

    @cached_property
    def plugins(self) -> Plugins:
        """The plug-ins that the config names, imported."""
        if not self.config.plugins:
            return NO_PLUGINS
        from zag_audit.core.plugin_loader import load_plugins

        return load_plugins(self.config.plugins, self.root)

    def __getstate__(self) -> dict[str, object]:
        """Leave out the plug-ins, whose functions cannot be pickled. A worker process loads them again."""
        return {name: value for name, value in vars(self).items() if name != "plugins"}

    def text(self, path: str) -> str:
        """Return a file's text from `buffers` or the disk. Raise `ZagError` if it is unreadable."""
        if path in self.buffers:
            return self.buffers[path]
        self.checkout.require(path)
        return read_text(self.root / path, path, otherwise=f'Or add it to "exclude" in {CONFIG_FILE}.')

    @cached_property
    def _listing(self) -> Listing:
        return self.checkout.listing().with_sparse_files()

    @cached_property
    def _included(self) -> Listing:
        return self._listing.where(lambda path: not self.excludes(path))

    @property
    def all_files(self) -> list[str]:
        """Every file that the ignore files leave in, with those that a sparse checkout lacks."""
        return self._listing.files

    @property
    def files(self) -> list[str]:
        """The paths of the repository's files that neither an ignore file nor the config excludes."""
        return self._included.files

    def excludes(self, path: str) -> bool:
        """Return whether the config's `exclude` matches a path."""
        return matcher(self.config.exclude)(path)

    def default_file(self, path: str) -> list[str]:
        """Return the paths at which the repository has a default file, such as risks.yaml or risks.yml.

        A file that the config excludes does not count.
        """
        names = dict.fromkeys((path, path.replace(".yaml", ".yml")))
        present = [name for name in names if (self.root / name).exists()]
        present = present or [name for name in names if self.checkout.why_lacking(name)][:1]
        if not (present or self.excludes(path)):
            refuse_misnamed(self.root, path)
        found = [name for name in present if not self.excludes(name)]
        self.refuse_links_out(found)
        return found

    def refuse_links_out(self, paths: Iterable[str]) -> None:
        """Raise `ZagError` if a path resolves to a place outside the root."""
        for path in paths:
            if not (self.root / path).resolve().is_relative_to(self.root):
                raise ZagError("This links to a file outside the root.", "Copy the file in.", Location(path))

    def reader(self, *, comments: bool = False) -> ReferenceReader:
        """Return a new reader for files that may refer to other files. `comments` allows them in JSON."""
        return ReferenceReader(self.root, self.text, comments=comments, lacks=self.checkout.why_lacking)

    def matching(self, patterns: tuple[Text, ...], suffixes: tuple[str, ...] = ("",)) -> list[str]:
        """Return the files that patterns from the config match. Raise `ZagError` if one matches none.

        A folder or a wildcard gives only the files with one of these suffixes.
        """
        if not patterns:
            return []
        files = [path for path in self.files if path.lower().endswith(suffixes) or path in patterns]
        require_kind(patterns, self.files, files, f"Name files that end in {listed(suffixes, 'or')}.")
        return list(filter(matcher(patterns), files))

    @cached_property
    def theme_reader(self) -> ReferenceReader:
        return self.reader(comments=True)
