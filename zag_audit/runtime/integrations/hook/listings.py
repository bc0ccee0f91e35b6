"""The files that `find`, `ls`, `echo`, git or `rg --files` names, and what other commands then do to them.

A filter between the two is taken to let every name through, so the list may be too long.
"""

# ruff: noqa: PTH112, PTH118, PTH208 - paths are text here
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from zag_audit.core.errors import ZagError
from zag_audit.runtime.integrations.hook.archives import packs_listed_files
from zag_audit.runtime.integrations.hook.git_contents import listed_files
from zag_audit.runtime.integrations.hook.globs import matches
from zag_audit.runtime.integrations.hook.searches import command_search, files_in
from zag_audit.workspace.policy.requests import Request, relative_to_root
from zag_audit.workspace.policy.shell.lines import UNKNOWN, ShellCommand, ShellLine, Words
from zag_audit.workspace.policy.shell.operands import arguments_of, program_of
from zag_audit.workspace.policy.shell.requests import Step, unconfined_steps

_SHOW_NO_TEXT = ("wc", "cksum", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "b2sum")
_WRITE_ELSEWHERE = ("cp", "ln", "mv")
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0", "-printf", "-ls")
_BARE_TESTS = ("(", ")", "!", "-not", "-o", "-or", "-a", "-and", "-prune", "-empty", "-depth", "-xdev")
_TESTS_OF_A_VALUE = (
    *("-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-type"),
    *("-maxdepth", "-mindepth", "-size", "-mtime", "-mmin", "-newer"),
)
_FIND_SECONDS = 50


def uses_of_names(steps: Sequence[Step], at: int, script: str, root: str, home: str) -> list[Request]:
    """Return a request for each thing that a script does to the files which its command `at` names."""
    words = steps[at].command.argv
    later = [step for step in steps[at + 1 :] if step.command.argv not in ((), words)]
    piped = list(takewhile(lambda step: step.command.has_input or step.command.argv[0] == "read", later))
    programs = [program_of(step.command.argv) for step in piped]
    is_find = program_of(words) == "find"
    takers = [step for step in piped if program_of(step.command.argv) == "xargs"] + [steps[at]] * is_find
    users = [
        each
        for step in takers
        for each in unconfined_steps(_with_a_name(step.command.argv), root, step.folder, home)
    ]
    if "read" in programs:
        users += later
    elif "wc" not in programs and re.search(rf"(?:[$<]\(|`)\s*{re.escape(words[0])}\s", script):
        users += steps
    uses = {
        request.capability: request
        for step in users
        for request in step.requests
        if request.path == relative_to_root(UNKNOWN, root, step.folder) and _acts_on_the_file(request)
    }
    runs = (
        each for step in (*users, *piped) for each in step.requests if each.capability == "process.execute"
    )
    if packer := next((each.command for each in runs if packs_listed_files(each.command)), None):
        uses.setdefault("fs.read", Request("fs.read", command=packer))
    if is_find and "-delete" in words:
        uses.setdefault("fs.delete", Request("fs.delete", command=words))
    return list(uses.values())


def _with_a_name(words: Words) -> ShellLine:
    """Return a command of `xargs` or `find`, with the placeholder wherever it puts a file's name."""
    arguments = arguments_of(words)
    marks = arguments.given("-I") if arguments else ["{}"]
    named = tuple(word.replace(marks[0], UNKNOWN) for word in words) if any(marks) else (*words, UNKNOWN)
    return ShellLine("", (ShellCommand(named),), literal=True)


def _acts_on_the_file(request: Request) -> bool:
    """Return whether a request shows a file's text, or changes the very file that was named."""
    if not request.command:  # a redirection
        return request.capability == "fs.read"
    spared = {"fs.read": _SHOW_NO_TEXT, "fs.write": _WRITE_ELSEWHERE}
    return program_of(request.command) not in spared.get(request.capability, ())


def named_files(words: Words, folder: str, root: Path) -> list[str]:
    """Return the absolute paths of the files and folders that a command names."""
    if program_of(words) == "git":
        return listed_files(words, folder, root)
    if program_of(words) == "rg":  # with a pattern, its operands are read as those of a search
        search = command_search(("rg", "-e.", *words[1:]), has_input=False)
        return [file for file, _ in files_in(search, folder, root)] if search else []
    if program_of(words) == "find":
        return [os.path.join(folder, path) for path in _found(words, folder)]
    given = [word for word in words[1:] if word[:1] != "-"]
    paths = [os.path.join(folder, path) for path in _on_disk(given, folder)]
    if program_of(words) == "ls":
        shows_hidden = any(re.fullmatch(r"-\w*[aA]\w*|--(?:almost-)?all", word) for word in words)
        for inner in filter(os.path.isdir, list(paths) if given else [folder]):
            paths += (
                os.path.join(inner, name) for name in os.listdir(inner) if shows_hidden or name[0] != "."
            )
    return paths


def _on_disk(words: Sequence[str], folder: str) -> list[str]:
    paths = (path for word in words for path in (word, *matches(word, folder)))
    return [path for path in paths if path and os.path.lexists(os.path.join(folder, path))]


def _found(words: Words, folder: str) -> list[str]:
    """Return what a `find` command acts on. The system's own `find` says so, and is given no action."""
    rest = [word for word in words[1:] if word not in ("-H", "-L", "-P")]
    end = next((at for at, word in enumerate(rest) if word[:1] in "-(!"), len(rest))
    starts = _on_disk(["." if UNKNOWN in path else path for path in rest[:end]] or ["."], folder)
    if not starts or not os.path.isdir(folder):
        return []
    if not (program := shutil.which("find", path=os.defpath)):
        raise ZagError('There is no "find" to say which files this command reaches.')
    links = [word for word in words[1:] if word in ("-H", "-L")]
    # A glob may match a name that "find" would take for an action.
    starts = [f"./{path}" if path[0] in "-(!" else path for path in starts]
    for expression in (_harmless(rest[end:]), ["-print0"]):  # the first can fail on a file yet to be made
        command = [program, *links, *starts, *expression]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, timeout=_FIND_SECONDS, check=False, env={}
        )
        if done.stdout or not done.returncode or b"Permission denied" in done.stderr:
            break
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]


def _harmless(expression: Sequence[str]) -> list[str]:
    """Return an expression of `find` that prints where the given one acts. In doubt, it prints every file."""
    kept: list[str] = []
    rest: Iterator[str] = iter(expression)
    has_run = False
    for word in rest:
        if word in _TESTS_OF_A_VALUE:
            kept += [word, next(rest, UNKNOWN)]
        elif word in _BARE_TESTS and not (has_run and word in ("-o", "-or")):  # a program may fail
            kept.append(word)
        elif word in (*_RUNS, *_PRINTS, "-delete"):
            has_run = has_run or word in _RUNS
            if word in _RUNS:
                next((each for each in rest if each in (";", "+")), None)
            elif word == "-printf":
                next(rest, None)
            kept.append("-print0")
        else:
            return ["-print0"]
    if any(UNKNOWN in word for word in kept):
        return ["-print0"]
    return kept if "-print0" in kept else ["(", *kept, ")", "-print0"] if kept else ["-print0"]
