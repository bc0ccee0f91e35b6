"""The detection of which files in a repository hold colour themes."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress

from zag_audit.core.errors import ZagError
from zag_audit.project.globs import require_kind
from zag_audit.project.repository_files import RepositoryFiles
from zag_audit.readers.themes.loader import FORMAT_NAMES, THEME_SUFFIXES, format_of
from zag_audit.readers.themes.settings import ThemeSource

# Cheap to look for, and enough to tell a broken theme from a file that never was one.
_SIGN = (
    r'\$value|tokenColors|resolutionOrder|"editor\.\w+ground"|brightBlack|"foreground"\s*:\s*"#'
    r'|\[colors\.primary\]|^colors:|"value"\s*:\s*"[#{]'
    r"""|\bvalue["']?\s*[:=]\s*["']?(?:#[0-9a-fA-F]{3,8}["']|(?:rgba?|hsla?|oklch)\()"""
)
THEME_FORMAT_HINT = f"Name a file in one of these formats: {FORMAT_NAMES}."
_CUSTOM_PROPERTY = r"--[\w-]+\s*:"


def configured_themes(repository: RepositoryFiles, source: ThemeSource) -> list[str]:
    """Return the theme files of one entry under `themes`. Raise `ZagError` if a pattern matches no theme."""
    paths = repository.matching(source.path)
    named = {posixpath.normpath(pattern.replace("\\", "/")) for pattern in source.path}
    found = [path for path in paths if path in named or likely_themes(repository, [path])]
    if not found:
        pattern = source.path[0]
        raise ZagError(f'"{pattern}" matches no theme.', THEME_FORMAT_HINT, pattern.location)
    require_kind(source.path, repository.files, found, THEME_FORMAT_HINT)
    return found


def theme_submodules(repository: RepositoryFiles) -> list[str]:
    """Return the submodules that may hold themes which the config names."""
    sources = repository.config.themes
    return [
        folder
        for source in sources
        for folder in repository.checkout.matching_submodules(source.path, THEME_SUFFIXES)
    ]


def likely_themes(repository: RepositoryFiles, paths: Iterable[str]) -> list[str]:
    """Return the paths that look like themes, by suffix and contents. A file that cannot be read is kept."""
    return [path for path in paths if path.lower().endswith(THEME_SUFFIXES) and _is_likely(repository, path)]


def _is_likely(repository: RepositoryFiles, path: str) -> bool:
    try:
        text = repository.text(path)
    except ZagError:
        return True  # nobody can tell, and the reader will say why
    if path.lower().endswith(".css"):
        return re.search(_CUSTOM_PROPERTY, text) is not None
    with suppress(ZagError):
        format = format_of(repository.theme_reader.data(path))
        # Plenty of files that are not themes have a "value" or a "background".
        if format not in ("tokens", "windows-terminal"):
            return format is not None
    return re.search(_SIGN, text, re.M) is not None
