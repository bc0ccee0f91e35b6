"""Completion for shells. Click writes the scripts, which call the program again at each press of Tab."""

import re
from collections.abc import Callable
from contextlib import suppress

import click
from click.shell_completion import BashComplete, CompletionItem, FishComplete, ShellComplete, ZshComplete

from zag_audit.core.errors import ZagError

_PATHS = re.compile("FILE|PATH|GLOB|PROGRAM|KEY")
_COMPLETERS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


def completer(program: click.Command, shell: str, variable: str) -> ShellComplete:
    return _COMPLETERS[shell](program, {}, str(program.name), variable)


def offers(completer: ShellComplete, spelt_out: Callable[[list[str]], list[str]]) -> str:
    words, last = completer.get_completion_args()
    with suppress(ZagError):
        words = words and spelt_out(words)  # a task with no command takes the flags of "ask"
    found = completer.get_completions(words, last)
    if not found and (kind := _kind_of_path(completer.cli, words)):
        found = [CompletionItem(last, type=kind)]
    return "".join(f"{completer.format_completion(item)}\n" for item in found)


def _kind_of_path(command: click.Command, words: list[str]) -> str | None:
    """Most free words here are paths. The value of a flag is one only if the flag's help says so."""
    for word in words:
        if isinstance(command, click.Group):
            command = command.get_command(click.Context(command, resilient_parsing=True), word) or command
    for flag in command.params:
        if isinstance(flag, click.Option) and not flag.is_flag and words and words[-1] in flag.opts:
            takes = flag.metavar or ""
            return "dir" if takes == "DIR" else "file" if _PATHS.search(takes) else None
    return "file"
