"""The base of the three programs: lazy subcommands, error handling and shell completion.

A subcommand is imported only when it runs, since importing them all makes `--help` four times as slow.
"""

import gc
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import click

from zag_audit import __version__
from zag_audit.cli.common.output import prepare_streams, print_error, print_out
from zag_audit.core.errors import ZagError, unexpected_error, unknown_name_error

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_SHELLS = ("bash", "zsh", "fish")


class Program(click.Group):
    """A top-level click group that imports its subcommands on demand and reports all errors in one form."""

    def __init__(self, name: str, help: str, package: str, jobs: Mapping[str, Mapping[str, str]]) -> None:
        """Define a command-line program, such as `zagd`, with its --version and --completion options.

        `jobs` maps each heading of the help to its subcommands, each with its one-line summary.
        A subcommand's name is also the name of a module of `package`, and of the click command in it.
        """
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(name, help=help, context_settings=settings)
        click.version_option(__version__, prog_name=name, message="%(prog)s %(version)s")(self)
        click.option(
            "--completion",
            type=click.Choice(_SHELLS),
            expose_value=False,
            callback=self._print_script,
            help="Print the script that completes commands in this shell.",
        )(self)
        self._package = package
        self._jobs = jobs
        self.summaries = {name: summary for job in jobs.values() for name, summary in job.items()}
        self._tab_variable = f"_{name.upper().replace('-', '_')}_COMPLETE"

    def start(self) -> None:
        """Run the program or answer a completion request. On an error, print it and exit with its status."""
        prepare_streams()
        try:
            shell, _, step = os.environ.get(self._tab_variable, "").partition("_")
            if shell in _SHELLS and step == "complete":
                from zag_audit.cli.common.completion import completer, completions

                print_out(completions(completer(self, shell, self._tab_variable), self.expand_arguments))
            else:
                self(prog_name=self.name)
        except Exception as error:
            if os.environ.get("ZAG_DEBUG"):
                raise
            known = error if isinstance(error, ZagError) else unexpected_error(error)
            print_error(known)
            sys.exit(known.exit_status)
        finally:
            gc.freeze()  # skips the last collection at exit, which would add an eighth to a short command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _converted_errors():
            return super().parse_args(ctx, args if ctx.resilient_parsing else self.expand_arguments(args))

    def expand_arguments(self, args: list[str]) -> list[str]:
        """Rewrite shorthand arguments to their full form, such as `help check` to `check --help`."""
        match args:
            case ["help" | "version" as word]:
                return [f"--{word}"]
            case ["help", name, inner] if self.has_subcommand(name, inner):
                return [name, inner, "--help"]
            case ["help", name, *_]:
                return [name, "--help"]
            case ["--root" | "--format" as flag, _, name, *_] if name in self.summaries:
                raise self.misplaced_option_error(flag, name)
        return args

    def has_subcommand(self, name: str, inner: str) -> bool:
        """Return whether the command `name` has the subcommand `inner`, as `zag fleet` has `cancel`."""
        ctx = click.Context(self)
        command = self.get_command(ctx, name) if name in self.summaries else None
        return isinstance(command, click.Group) and inner in command.list_commands(ctx)

    def misplaced_option_error(self, flag: str, name: str) -> ZagError:
        """Return the error for an option that was given before its command."""
        return ZagError(f"{flag} goes after the command.", f'Write "{self.name} {name} {flag} ...".')

    def invoke(self, ctx: click.Context) -> object:
        with _converted_errors():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.summaries:
            name = cmd_name.replace("-", "_")
            command: click.Command = getattr(import_module(f"{self._package}.{name}"), name)
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise unknown_name_error("command", cmd_name, self.summaries, f'See "{self.name} --help".')

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.summaries))
        for heading, summaries in self._jobs.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """Complete a command or a flag. Click's own method would import each command for its summary."""
        from click.shell_completion import CompletionItem

        names = [name for name in self.summaries if name.startswith(incomplete)]
        flags = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=self.summaries[name]) for name in names), *flags]

    def _print_script(self, ctx: click.Context, _: click.Parameter, shell: str | None) -> None:
        if shell and not ctx.resilient_parsing:
            from zag_audit.cli.common.completion import completer

            print_out(completer(self, shell, self._tab_variable).source())
            ctx.exit()


@contextmanager
def _converted_errors() -> Iterator[None]:
    """Turn click's usage errors and a broken pipe into our errors, and Ctrl-C into exit status 130.

    Click would print its own kind of error, or exit with 1, which here means that the gate failed.
    """
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise usage_error(error) from error
    except BrokenPipeError as error:
        raise unexpected_error(error) from error
    except KeyboardInterrupt:
        sys.exit(130)


def usage_error(error: click.UsageError) -> ZagError:
    """Convert click's usage error into a `ZagError` that points to --help."""
    hint = f'See "{error.ctx.command_path} --help".' if error.ctx else "Add --help to see what it takes."
    return ZagError(" ".join(error.format_message().split()), hint)
