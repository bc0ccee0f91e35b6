"""The resolution of the paths on a command line to theme files."""

import os
from collections.abc import Sequence
from pathlib import Path

from zag_audit.core.errors import ZagError
from zag_audit.project.files import list_files
from zag_audit.project.project import Project
from zag_audit.project.targets import missing_path_error, relative_name
from zag_audit.project.theme_detection import THEME_FORMAT_HINT, likely_themes
from zag_audit.readers.themes.settings import ThemeSource

Sources = list[tuple[list[str], ThemeSource]]


def themes_in(project: Project, paths: Sequence[Path]) -> tuple[Sources, list[ZagError]]:
    """Return the theme files that command-line paths name, grouped by their settings, and any errors.

    A theme that the config also names keeps its settings from there.
    """
    named: dict[str, None] = {}
    problems = []
    for path in paths:
        name = relative_name(project.root, path.resolve() if path.is_dir() else path)
        if not os.path.lexists(path):
            problems.append(missing_path_error(path))
        elif not path.is_dir():
            named[name] = None
        elif found := likely_themes(project, _inside(project, path, name)):
            named |= dict.fromkeys(found)
        else:
            problems.append(ZagError(f'The folder "{path}" holds no theme.', THEME_FORMAT_HINT))
    sources = [([path for path in files if path in named], source) for files, source in project.theme_sources]
    configured = {path for files, _ in sources for path in files}
    sources.append(([path for path in named if path not in configured], ThemeSource(())))
    return [(files, source) for files, source in sources if files], problems


def _inside(project: Project, folder: Path, name: str) -> list[str]:
    paths = [path if name == "." else f"{name}/{path}" for path in list_files(folder).files]
    return [path for path in paths if not project.excludes(path)] or paths
