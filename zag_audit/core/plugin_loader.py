"""The loader of the plug-ins that a config names. It is slow to import, so import it only when needed.

Invariants:
- A distribution that the config does not name is never imported.
- No code is imported from the audited repository, so that `check` is safe on a stranger's clone.
- A plug-in loads whole, or the command ends with an error at its place in the config.
"""

import re
import site
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import Distribution, EntryPoint, PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path

from zag_audit.core.errors import refuse_repeats
from zag_audit.core.extensions import REGISTRIES, Extension, Plugin, Plugins
from zag_audit.core.location import Location, Text

ENTRY_POINT_GROUP = "zag_audit.plugins"


def load_plugins(names: Sequence[Text], root: Path) -> Plugins:
    """Import the plug-ins (installed Python distributions) that the config at `root` names."""
    refuse_repeats("plug-in", ((normalised(name), name) for name in names), "Name it once.")
    plugins = Plugins(dict(_load(normalised(name), name.location, root) for name in names))
    _refuse_taken_names(plugins)
    return plugins


def normalised(name: str) -> str:
    """Return a distribution's name as package indexes spell it."""
    return re.sub(r"[-_.]+", "-", name).lower()


@cache  # a process keeps the code that it has imported, so it must keep that version too
def _load(name: str, location: Location, root: Path) -> tuple[Plugin, list[Extension]]:
    # 1. Find the distribution by its metadata alone.
    plugin = Plugin(name, "", location)
    with plugin.running("load"):
        try:
            found = distribution(name)
        except (PackageNotFoundError, ValueError) as error:
            hint = "Install it in the same environment as zag-audit, or check its spelling."
            raise plugin.error("is not installed", hint) from error
        if not (version := found.metadata.get_all("Version")):
            raise plugin.error("has no version", "Install it again.")
        plugin = Plugin(name, version[0], location)
        if not (entry_points := list(found.entry_points.select(group=ENTRY_POINT_GROUP))):
            raise plugin.error(f'has no entry point in the group "{ENTRY_POINT_GROUP}"')
        # 2. Refuse the repository's own code before any of it runs.
        for place in _code_paths(found, entry_points):
            if _is_repository_code(place.resolve(), root.resolve()):
                hint = "zag-audit runs none of a repository's code. Install a copy, without --editable."
                raise plugin.error(f'would load from "{place}"', hint)
        # 3. Import each extension, and guard its functions.
        return plugin, [_extension(each).guarded(plugin) for each in entry_points]


def _code_paths(found: Distribution, entry_points: list[EntryPoint]) -> Iterator[Path]:
    """Yield where a distribution's metadata and its top-level modules lie, and import nothing."""
    yield Path(str(found.locate_file("")))
    for each in entry_points:
        if spec := find_spec(each.module.partition(".")[0]):
            yield from map(Path, spec.submodule_search_locations or ())
            if spec.has_location and spec.origin:
                yield Path(spec.origin)


def _is_repository_code(place: Path, root: Path) -> bool:
    """Return whether a path is in the repository, or in the working folder that `python -m` searches.

    The environment that we run from is trusted, even where it is a folder of the repository.
    """
    environment = (*site.getsitepackages(), site.getusersitepackages())
    if any(place.is_relative_to(Path(folder).resolve()) for folder in environment):
        return False
    return place.is_relative_to(root) or Path.cwd() in (place, place.parent)


def _extension(entry_point: EntryPoint) -> Extension:
    extension = entry_point.load()
    if not isinstance(extension, Extension):
        raise TypeError(f"{entry_point.value} is not one of the extensions in zag_audit.plugins")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", extension.name):
        raise ValueError(f'the name "{extension.name}" is not in lower-case letters, digits and hyphens')
    return extension


def _refuse_taken_names(plugins: Plugins) -> None:
    for registry in REGISTRIES:
        owners = dict.fromkeys(registry.taken, "zag-audit")
        for plugin, added in plugins.extensions.items():
            for key in (k for each in added if isinstance(each, registry.kind) for k in each.unique_keys()):
                if key in owners:
                    raise plugin.error(f'adds the {registry.noun} "{key}", which {owners[key]} already has')
                owners[key] = f'"{plugin.name}"'
