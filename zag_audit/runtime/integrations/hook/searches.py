"""The files that a search will read: one by an agent's own tool, or by `grep -r` or `rg`.

A doubt about a filter counts for reading, so the list may be too long but is not too short.
"""

# ruff: noqa: PTH110, PTH112, PTH118 - paths are text here
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.folders import data_table
from zag_audit.core.layout import WORKSPACE_FOLDER
from zag_audit.core.patterns import LazyPattern
from zag_audit.runtime.integrations.hook.globs import alternatives, matches
from zag_audit.workspace.policy.shell.lines import Words
from zag_audit.workspace.policy.shell.operands import arguments_of, program_of

_PLAIN_NAME = LazyPattern(r"[\w.@+-]+")
_GIT_EXCLUSION = LazyPattern(r":[!^][\w.][\w./@+ -]*")
_MOST_EXCLUSIONS = 8


class Search(NamedTuple):
    """A read of the files below some paths."""

    paths: Sequence[str]
    only: Sequence[str] = ()
    """Globs of which a file must match one, if there are any. They bring back what would be skipped."""
    without: Sequence[str] = ()
    """The globs of the names of files that are left out. `without_folders` does that for folders."""
    without_folders: Sequence[str] = ()
    types: Sequence[str] = ()
    """Globs of which a file must match one, and which bring nothing back."""
    skips_hidden: bool = False
    skips_ignored: bool = False
    follows_links: bool = False
    without_paths: Sequence[str] = ()
    """The files and folders that are left out, by their exact path from the search's folder."""


def tool_search(tool: str, arguments: Mapping[str, object], path: str) -> Search | None:
    """Return what an agent's search tool reads below `path`, or None for a tool that only lists names."""
    if "pattern" not in arguments and "grep" not in tool.lower():
        return None
    given = next(filter(None, map(arguments.get, ("glob", "include_pattern", "include"))), "")
    # Claude Code splits the text at spaces, and at commas outside braces.
    globs = [each for word in str(given).split() for each in ([word] if "{" in word else word.split(","))]
    kind = arguments.get("type")
    search = _with_globs(Search([path], skips_ignored=not arguments.get("no_ignore")), globs)
    return search._replace(types=_type_globs([kind] if isinstance(kind, str) else []))


def command_search(words: Words, *, has_input: bool) -> Search | None:
    """Return what a command that searches folders reads, or None if it reads only its input."""
    program = program_of(words)
    arguments = arguments_of(("grep", *words[words.index("grep") + 1 :]) if program == "git" else words)
    paths = arguments.inputs if arguments else []
    if not arguments or (has_input and not paths and program in ("rg", "ag", "ack")):
        return None
    if program == "git":
        start = words[2] if words[1] == "-C" else "."
        left_out = [path for path in paths if words[1] == "grep" and _GIT_EXCLUSION.fullmatch(path)]
        paths = [path for path in paths if path not in left_out]
        is_narrow = paths and not any(path.startswith(":") or "*" in path for path in paths)
        return Search(
            [os.path.join(start, path) for path in paths] if is_narrow else [start],
            types=paths if all(path.startswith("*") for path in paths) else (),
            skips_ignored=not arguments.given("--no-index", "--no-exclude-standard"),
            without_paths=[path[2:] for path in left_out],
        )
    only, without = arguments.with_role("only"), arguments.given("--exclude")
    if program == "rg":
        level = len(arguments.given("-u", "--unrestricted"))
        search = Search(
            paths or ["."],
            types=_type_globs(arguments.given("-t", "--type")),
            skips_hidden=level < 2 and not arguments.given("--hidden", "-."),
            skips_ignored=not (level or any(each.option.startswith("--no-ignore") for each in arguments.all)),
            follows_links=bool(arguments.given("-L", "--follow")),
        )
        return _with_globs(search, only)
    # With "--exclude" first, grep reads all that matches neither. A later "--include" beats it.
    if only and without:
        filters = [each for each in arguments.all if each.option in ("--include", "--exclude")]
        last = max((at for at, each in enumerate(filters) if each.option == "--include"), default=-1)
        only = only if filters[0].option == "--include" else []
        without = [each.value for each in filters[last + 1 :]]
    return Search(
        paths or ["."],
        types=only,
        without=without,
        without_folders=arguments.given("--exclude-dir"),
        follows_links=program == "diff" or bool(arguments.given("-R", "--dereference-recursive")),
    )


def exclusions(program: str, paths: Iterable[str]) -> str:
    """Return the options with which grep or rg skips these files, or "" if that takes too many."""
    options: dict[str, None] = {}
    for path in paths:
        is_own = path.startswith(f"{WORKSPACE_FOLDER}/")
        name = WORKSPACE_FOLDER if is_own else path.rpartition("/")[2]
        if not _PLAIN_NAME.fullmatch(name):
            return ""
        options[f"-g '!{name}'" if program == "rg" else f"--exclude{'-dir' * is_own}={name}"] = None
        if len(options) > _MOST_EXCLUSIONS:
            return ""
    return " ".join(sorted(options))


def _with_globs(search: Search, globs: Sequence[str]) -> Search:
    """Return a search with ripgrep's globs, where `!` leaves files out and the last match wins."""
    last = max((at for at, glob in enumerate(globs) if not glob.startswith("!")), default=-1)
    only = [each for glob in globs if not glob.startswith("!") for each in alternatives(glob)]
    left_out = [each.removeprefix("**/") for glob in globs[last + 1 :] for each in alternatives(glob[1:])]
    folders = [each.removesuffix("/**").removesuffix("/") for each in left_out]
    return search._replace(only=only, without=left_out, without_folders=folders)


def _type_globs(names: Sequence[str]) -> list[str]:
    """Return the globs of ripgrep's types of file, or none if a type is not known."""
    known = {name: row[1:] for row in data_table("agents/file-types") for name in row[0].split()}
    return [glob for name in names for glob in known[name]] if known.keys() >= set(names) else []


def files_in(search: Search, folder: str, root: Path) -> Iterator[tuple[str, bool]]:
    """Yield the real path of each file that a search reads, and whether it was met in a walk of a folder."""
    real = os.path.realpath(folder)
    left_out = tuple(os.path.normpath(os.path.join(real, each)) + "/" for each in search.without_paths)
    for path in (each for given in search.paths for each in (given, *matches(given, folder))):
        start = os.path.realpath(os.path.join(folder, path))
        if os.path.isdir(start):
            ignored = _ignored(start, root) if search.skips_ignored else set()
            files = _walk(search, start, ignored, os.path.join(folder, path))
            yield from ((file, True) for file in files if not f"{file}/".startswith(left_out))
        elif os.path.exists(start):
            yield start, False


def _walk(search: Search, start: str, ignored: set[str], given: str) -> Iterator[str]:
    only = [_name_and_folders(glob) for glob in search.only]
    types = [_name_and_folders(glob)[0] for glob in search.types]
    waiting, seen = [start], {start}
    while waiting:
        here = waiting.pop()
        above = set(f"{given}/{here}".lower().split("/"))
        wanted = [name for name, folders in only if search.follows_links or folders <= above]
        try:
            entries = list(os.scandir(here))
        except OSError:  # then the search cannot read it either
            continue
        for entry in entries:
            name, path = entry.name, entry.path
            if entry.is_symlink():
                if not search.follows_links:
                    continue
                path = os.path.realpath(path)
            is_wanted = wanted and _is_among(name.lower(), wanted)
            is_typed = types and _is_among(name.lower(), types)
            if not is_wanted and (
                entry.path in ignored or (search.skips_hidden and name[0] == "." and not is_typed)
            ):
                continue
            if entry.is_dir():
                if name != ".git" and path not in seen and not _is_among(name, search.without_folders):
                    seen.add(path)
                    waiting.append(path)
            elif (is_wanted if only else is_typed or not types) and not _is_among(name, search.without):
                yield path


def _name_and_folders(glob: str) -> tuple[str, set[str]]:
    """Return a glob's last step, and the folders that it spells out. A match lies below all of those."""
    *folders, name = glob.rstrip("/").lower().split("/")
    return name, {step for step in folders if step.strip(".") and not set(step) & set("*?[]{}\\")}


def _is_among(name: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs) if globs else False


def _ignored(start: str, root: Path) -> set[str]:
    """Return the files and folders below `start` that git ignores."""
    listed = untracked_files(root, start, "--ignored", "--exclude-standard", "--directory")
    paths = {os.path.normpath(os.path.join(start, each)) for each in listed}
    # Git also lists a folder that is not ignored itself, if all that it holds is.
    return paths - set(map(os.path.dirname, paths))


def untracked_files(root: Path, folder: str, *options: str) -> list[str]:
    """Return what `git ls-files --others` lists with these options. Outside git, that is nothing."""
    from zag_audit.core.git import USER_QUERY, GitRunner

    try:
        done = GitRunner(USER_QUERY, root).run("ls-files", "-z", "--others", *options, folder=Path(folder))
    except OSError:
        return []
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]
