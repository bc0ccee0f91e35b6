"""Shell completion. Click writes the scripts, which call the program again at each press of Tab."""

import re
from collections.abc import Callable
from contextlib import suppress

import click
from click.shell_completion import BashComplete, CompletionItem, FishComplete, ShellComplete, ZshComplete

from zag_audit.core.errors import ZagError

_PATHS = re.compile("FILE|PATH|GLOB|PROGRAM|KEY")
_COMPLETERS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


def completer(program: click.Command, shell: str, variable: str) -> ShellComplete:
    """Return click's completion handler for a program in a shell."""
    return _COMPLETERS[shell](program, {}, str(program.name), variable)


def completions(completer: ShellComplete, expand_arguments: Callable[[list[str]], list[str]]) -> str:
    """Return the completions for the shell's current line, falling back on file or folder names."""
    words, last = completer.get_completion_args()
    with suppress(ZagError):
        words = words and expand_arguments(words)  # a task with no command takes the flags of "ask"
    found = completer.get_completions(words, last)
    if not found and (kind := _kind_of_path(completer.cli, words)):
        found = [CompletionItem(last, type=kind)]
    return "".join(f"{completer.format_completion(item)}\n" for item in found)


def _kind_of_path(command: click.Command, words: list[str]) -> str | None:
    """Return "file" or "dir" if the next word should complete as such a path, or else None.

    A positional word counts as a file. An option's value is a path only if its metavar says so.
    """
    for word in words:
        if isinstance(command, click.Group):
            command = command.get_command(click.Context(command, resilient_parsing=True), word) or command
    for flag in command.params:
        if isinstance(flag, click.Option) and not flag.is_flag and words and words[-1] in flag.opts:
            takes = flag.metavar or ""
            return "dir" if takes == "DIR" else "file" if _PATHS.search(takes) else None
    return "file"
