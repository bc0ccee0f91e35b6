"""The `zag` program: its subcommands, and the rule that other words are a task for `zag ask`."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from zag_audit.cli.audit.main import zag_audit
from zag_audit.cli.common.program import Program
from zag_audit.cli.zagd.main import zagd
from zag_audit.core.errors import ZagError, nearest_name

_JOBS = {
    "Set up": {
        "policy": "Show the policy in force, write one, or trust it.",
        "doctor": "Check what works in this installation.",
        "providers": "List the providers of models, and what each one lacks.",
    },
    "Run an agent": {
        "ask": "Give an agent a task.",
        "chat": "Work with an agent, turn by turn.",
        "acp": "Work in an editor, through the Agent Client Protocol.",
        "skills": "List, search or print the skills that an agent can follow.",
    },
    "Govern another agent": {
        "hook": "Put the policy in front of another agent's tool calls.",
    },
    "Run several agents": {
        "review": "Have an author and a critic take turns.",
        "fleet": "Run many agents on one goal.",
        "code-cannon": "Run fleets in rounds, until they meet the goal.",
        "code-pirate": "Review a project, and run code-cannon on each gap.",
        "workflow": "Show a workflow as a graph of tasks, or run it.",
    },
    "Record your own work": {
        "run": "Run a command, and record it with its output.",
        "term": "Open your shell in a terminal that records each command.",
        "shell-hook": "Print the lines that let a shell mark its commands.",
        "git": "Start a task from the upstream, and save its progress.",
        "knowledge": "List the knowledge, and what is overdue.",
    },
    "Read and repair the log": {
        "history": "Search the recorded commands.",
        "show": "Print the output of a recorded command.",
        "why": "Show what a failure depended on, and what it affected.",
        "secrets": "Show which secrets in a file would stay out of the log.",
        "objects": "Audit the stored output.",
        "recover": "Print a plan for a damaged log, or carry it out.",
    },
}

_OWN_FLAGS = ("-h", "--help", "--version", "--completion")
# These words resemble commands, but often start a task, so they never count as typos.
_PLAIN_WORDS = {
    *("how", "what", "that", "who", "task", "provide", "remove"),
    *("work", "kill", "still", "turn", "cover", "code", "preview", "explain"),
}
_FOR_A_TASK = 'For a task, start with "zag ask".'


class Zag(Program):
    """The `zag` program, which treats a line with no subcommand as `zag ask` or `zag chat`."""

    def expand_arguments(self, args: list[str]) -> list[str]:
        match args:
            case ["help", name, inner, *more] if more or not self.has_subcommand(name, inner):
                return ["ask", *args]  # as in "help me fix this"
        return _with_a_command(super().expand_arguments(args))

    def misplaced_option_error(self, flag: str, name: str) -> ZagError:
        error = super().misplaced_option_error(flag, name)
        return ZagError(error.message, f"{error.hint} {_FOR_A_TASK}")

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ZagError as error:
            if error.message.startswith("Got unexpected extra argument"):  # as in "why did that fail"
                raise ZagError(error.message, f"{error.hint} {_FOR_A_TASK}") from error
            raise

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        found = super().shell_complete(ctx, incomplete)
        if found or not incomplete.startswith("-"):
            return found
        from zag_audit.cli.zag.ask import ask

        return ask.shell_complete(click.Context(ask), incomplete)


def _with_a_command(args: list[str]) -> list[str]:
    """Return the arguments of `zag` with "ask" or "chat" in front, unless they already name a subcommand.

    A likely typo of a subcommand raises an error, since sending it to a model would cost money.
    """
    at_a_terminal = os.isatty(0) and sys.stdout.isatty()
    if not args:
        return ["chat"] if at_a_terminal else []
    first = args[0]
    flag = first.partition("=")[0]
    if first in zag.summaries or flag in _OWN_FLAGS:
        return args
    if first.startswith("-"):
        given = _parse_as_ask(args)
        if flag in ("--root", "--format") and given["words"] and given["words"][0] in zag.summaries:
            raise zag.misplaced_option_error(flag, given["words"][0])
        if flag in ("--root", "--format") and len(given["words"]) == 1:
            _refuse_typo(given["words"][0], _sibling_command)
        return ["chat" if at_a_terminal and not (given["words"] or given["scan_agents"]) else "ask", *args]
    if len(args) == 1 or args[1].startswith("-"):
        _refuse_typo(first, _sibling_command)
    _refuse_typo(first, _intended_command)
    return ["ask", *args]


def _refuse_typo(word: str, guess: Callable[[str], str | None]) -> None:
    if word.lower() not in _PLAIN_WORDS and (meant := guess(word.lower())):
        raise ZagError(f'Unknown command "{word}".', f'Did you mean "{meant}"? {_FOR_A_TASK}')


def _sibling_command(word: str) -> str | None:
    """Return the `zagd` or `zag-audit` command with this name, or None."""
    if word in zagd.summaries:
        return f"zagd {word}"
    return f"zag-audit {word}" if word in zag_audit.summaries else None


def _intended_command(word: str) -> str | None:
    """Return the `zag` command of which a word is likely a typo, or None."""
    if len(word.split()) != 1:
        return None
    swapped = next((name for name in zag.summaries if sorted(name) == sorted(word)), None)
    close = nearest_name(word, zag.summaries, cutoff=0.75)
    # `nearest` also offers any name that starts with the word, as "doctor" does with "do".
    return swapped or (close if close and (len(word) > 3 or len(close) <= 4) and len(word) > 2 else None)


def _parse_as_ask(args: list[str]) -> dict[str, Any]:
    from zag_audit.cli.zag.ask import ask

    return ask.make_context("ask", list(args), resilient_parsing=True).params


zag = Zag(
    "zag",
    """Do your work in a workspace that records it.

    With no command, words are a task for "zag ask", and a terminal opens "zag chat".
    """,
    "zag_audit.cli.zag",
    _JOBS,
)
