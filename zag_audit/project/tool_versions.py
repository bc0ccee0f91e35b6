"""The version of the tool behind a command, from its package's own files. Nothing is run to find out."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

_LAUNCHERS = {"npx", "pnpm", "yarn", "bunx", "uv", "poetry"}
_NOT_A_TOOL = {"run", "exec"}


def tool_versions(command: Sequence[str]) -> dict[str, str]:
    """Return the name and version of the Python or Node package behind a command, or {} for other tools."""
    name, words = Path(command[0]).stem, [word for word in command[1:] if not word.startswith("-")]
    module = (
        words[0].partition(".")[0] if name.startswith("python") and "-m" in command[1:2] and words else None
    )
    if name in _LAUNCHERS and (tool := next((word for word in words if word not in _NOT_A_TOOL), None)):
        program = shutil.which(tool, path="node_modules/.bin") or shutil.which(tool, path=".venv/bin")
    else:
        program = shutil.which(command[0])
    with suppress(OSError, ValueError, KeyError, TypeError):  # the packages are not ours
        if program:
            return _node_package(Path(program).resolve()) or _python_package(Path(program).absolute(), module)
    return {}


def _node_package(script: Path) -> dict[str, str]:
    for folder in islice(script.parents, 4 if "node_modules" in script.parts else 0):
        if (folder / "package.json").is_file():
            package = json.loads((folder / "package.json").read_bytes())
            return {str(package["name"]): str(package["version"])}
    return {}


def _python_package(program: Path, module: str | None) -> dict[str, str]:
    home = program.parent.parent
    folders = [*home.glob("lib/python*/site-packages"), *home.glob("Lib/site-packages")]
    if not folders:
        return {}
    from importlib.metadata import distributions

    wanted = f"{module}/__main__.py" if module else f"/{program.parent.name}/{program.name},"
    for package in distributions(path=list(map(str, folders))):
        if wanted in (package.read_text("RECORD") or ""):
            return {package.name: package.version}
    return {}
