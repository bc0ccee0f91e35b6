"""The files that `tar`, `zip`, `rsync` and their like take from the folders that they are given."""

# ruff: noqa: PTH118 - paths are text here
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path

from zag_audit.workspace.policy.shell.lines import UNKNOWN, Words
from zag_audit.workspace.policy.shell.operands import program_of

_TARS = ("tar", "gtar", "bsdtar", "jar")
_SEVEN_ZIPS = ("7z", "7za", "7zz")
_COPIERS = ("rsync", "scp")
ARCHIVERS = (*_TARS, *_SEVEN_ZIPS, *_COPIERS, "zip", "cpio")
_TAR_LETTERS_WITH_A_VALUE = "fCTXIb"
_TAR_NAMES = {
    **{"--create": "c", "--append": "r", "--update": "u", "--dereference": "h"},
    **{"--file": "f", "--directory": "C", "--files-from": "T", "--exclude-from": "X"},
}


def packs_listed_files(words: Words) -> bool:
    """Return whether a command packs files whose names another command gives it."""
    takes_a_list = any(word in ("-T", "-T-", "-@") or word.startswith("--files-from") for word in words)
    program = program_of(words)
    return program in ARCHIVERS and (takes_a_list or program == "cpio" or UNKNOWN in words)


def without_exclusions(words: Words) -> Words:
    """Return a command's words without the patterns that say which files it leaves out."""
    patterns = _other_sources(words)[1] if program_of(words) in ARCHIVERS else []
    kept = [word for word in words if not (patterns and word.startswith("--exclude="))]
    for at in reversed(range(1, len(kept))):
        if kept[at] in patterns and (kept[at - 1] == "--exclude" or "-x" in kept[:at]):
            del kept[at]
    return tuple(kept)


def packed_files(words: Words, folder: str, root: Path) -> Iterator[tuple[str, bool]]:
    """Yield the real path of each file that a command packs, and whether it was met in a walk of a folder."""
    from zag_audit.runtime.integrations.hook.searches import Search, files_in

    program = program_of(words)
    if program in _TARS:
        sources = list(_tar_sources(words, folder))
    else:
        paths, left_out = _other_sources(words)
        sources = [(folder, path, left_out) for path in paths]
    follows_links = program not in (*_TARS, "rsync") or _follows_links(words)
    for base, path, left_out in sources:
        if UNKNOWN in base + path:  # as for a search, a folder that only the shell knows counts as the root
            base, path = str(root), "."
        # Only zip matches a pattern against the whole path. The others also match each name in it.
        names = [] if program == "zip" else [each.rstrip("/") for each in left_out]
        search = Search([path], without=names, without_folders=names, follows_links=follows_links)
        for file, is_met in files_in(search, base, root):
            inner = os.path.relpath(file, os.path.realpath(base))
            globs = (os.path.normpath(each) + end for each in left_out for end in ("", "/*"))
            if not any(fnmatchcase(inner, glob) for glob in globs):
                yield file, is_met


def _follows_links(words: Words) -> bool:
    if program_of(words) == "rsync":
        return "--copy-links" in words or "L" in _letters(words)
    return any(name == "h" for name, _ in _tar_arguments(words))


def _letters(words: Words) -> str:
    return "".join(word for word in words if word[:1] == "-" and word[:2] != "--")


def _tar_arguments(words: Words) -> Iterator[tuple[str, str]]:
    """Yield each option of `tar` with its value, and each operand with an empty name."""
    rest = iter(words[1:])
    for at, word in enumerate(rest):
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            name = _TAR_NAMES.get(name, name)
            takes_next = not equals and name in (*_TAR_LETTERS_WITH_A_VALUE, "--exclude")
            yield name, next(rest, "") if takes_next else value
        elif word[:1] == "-":
            flags = "".join(takewhile(lambda each: each not in _TAR_LETTERS_WITH_A_VALUE, word[1:]))
            yield from ((letter, "") for letter in flags)
            if valued := word[1 + len(flags) :]:
                yield valued[0], valued[1:] or next(rest, "")
        elif at == 0:  # as in "tar czf", where the values follow in the order of the letters
            yield from ((each, next(rest, "") if each in _TAR_LETTERS_WITH_A_VALUE else "") for each in word)
        else:
            yield "", word


def _tar_sources(words: Words, folder: str) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each path that `tar` packs, between its folder and the patterns that come before it."""
    arguments, left_out = list(_tar_arguments(words)), list[str]()
    for name, value in arguments if any(name in ("c", "r", "u") for name, _ in arguments) else ():
        if name == "C":
            folder = os.path.join(folder, value)
        elif name == "--exclude":
            left_out = [*left_out, value]
        elif not name:
            yield folder, value, left_out


def _other_sources(words: Words) -> tuple[list[str], list[str]]:
    """Return the paths that a program other than `tar` packs or sends, and the patterns that it skips."""
    program, operands, left_out, option = program_of(words), [], [], ""
    for word in words[1:]:
        if word[:1] == "-" and word != "-":
            option = word
            left_out += [word.partition("=")[2]] if word.startswith("--exclude=") else []
            left_out += [word.partition("!")[2]] if word.startswith("-xr!") else []
        elif option == "--exclude" or (program, option) == ("zip", "-x"):
            left_out.append(word)
            option = option if program == "zip" else ""  # zip takes patterns up to its next option
        else:
            operands.append(word)
    is_deep = bool(
        {"r", "a"} & set(_letters(words)) or {"--recursive", "--archive", "--recurse-paths"} & {*words}
    )
    if program in _SEVEN_ZIPS:
        return (operands[2:] or ["."] if operands[:1] in (["a"], ["u"]) else []), left_out
    if any(word.startswith("--include") for word in words):  # it can bring back what a pattern leaves out
        left_out = []
    return ((operands[:-1] if program in _COPIERS else operands[1:]) if is_deep else []), left_out
