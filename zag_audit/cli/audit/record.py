"""`zag-audit record`: run a command or read its reports, and record the result in the ledger."""

import sys

import click
from msgspec.structs import asdict

from zag_audit.claims.current_state import snapshot_of
from zag_audit.claims.record.ledger_writer import LedgerWriter, validated_name, validated_variant
from zag_audit.claims.record.runs import RunRequest, record_run
from zag_audit.cli.audit.options import (
    KEY_VARIABLE,
    PASSPHRASE_VARIABLE,
    inputs_option,
    show,
    sign_option,
    signing_key,
    variant_option,
    with_project,
)
from zag_audit.cli.common.options import format_option
from zag_audit.core.errors import ZagError
from zag_audit.ledger.outcome import notes_of
from zag_audit.project.project import Project

_EXIT_STATUS = {"passed": 0, "errored": 2}


class _CommandWithTrailingProgram(click.Command):
    """A click command that takes the words after "--" as the program to run.

    Other stray words are an error, so a glob that the shell has expanded is never run.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = args[end + 1 :]
        try:
            rest = super().parse_args(ctx, args[:end])
        except click.NoSuchOption as error:
            raise ZagError(
                error.format_message(), 'If it is for your command, put "--" before that.'
            ) from error
        if rest and not ctx.resilient_parsing:
            raise ZagError(f'"{rest[0]}" is out of place.', 'Put "--" before a command, and quote a glob.')
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND...]"]


@click.command(cls=_CommandWithTrailingProgram, context_settings={"allow_extra_args": True})
@click.argument("name")
@variant_option
@inputs_option
@click.option(
    "--report",
    "reports",
    multiple=True,
    metavar="FILE",
    help="A report that the run writes. You can repeat it, or give a glob or a folder.",
)
@click.option("--exit-status", type=int, metavar="N", help="How a step that has already run ended.")
@click.option("--model", metavar="NAME", help="The model that the run measured, if the report names none.")
@click.option("--tool", "tools", multiple=True, metavar="NAME=VERSION", help="Note the version of a tool.")
@sign_option
@format_option()
@with_project
def record(
    project: Project,
    name: str,
    variant: str | None,
    globs: tuple[str, ...],
    reports: tuple[str, ...],
    exit_status: int | None,
    model: str | None,
    tools: tuple[str, ...],
    sign: str | None,
    form: str,
) -> None:
    """Run a command, and keep its result as evidence.

    The evidence holds until one of its input files changes. The command's own output passes through.
    The exit status is 0 only for a pass.
    """
    command = click.get_current_context().meta["command"]
    if command and exit_status is not None:
        raise ZagError("--exit-status is for a step that has already run.", "Leave it out, or the command.")
    if not (command or reports or exit_status is not None):
        raise ZagError(
            "There is nothing to record.", 'Give a command after "--", a --report or an --exit-status.'
        )
    if variant is None and "@" in name:  # NAME@VARIANT, the form that a requirement uses
        name, _, variant = name.partition("@")
    job = RunRequest(
        name=validated_name(name),
        variant=validated_variant(variant),
        globs=globs,
        reports=reports,
        tools=dict(map(_tool, tools)),
        exit_status=exit_status,
        command=command,
        model=model,
    )
    key = signing_key(sign)
    snapshot = snapshot_of(project)
    with snapshot.listing_meanwhile():
        writer = LedgerWriter(project, key, snapshot=snapshot)
    entry, file = record_run(writer, job, hidden=(KEY_VARIABLE, PASSPHRASE_VARIABLE))
    facts = {
        key: asdict(entry)[key] for key in ("name", "variant", "result", "why", "witness", "exit_status")
    }
    facts |= {"notes": notes_of(entry), "files": entry.inputs.count, "file": file, "signed": bool(key)}
    show(form, "recorded", facts, to_stderr=form == "text")
    sys.exit(_EXIT_STATUS.get(entry.result, 1))


def _tool(given: str) -> tuple[str, str]:
    name, _, version = given.partition("=")
    if not (name.strip() and version.strip()):
        raise ZagError(f'"{given}" gives no name and version.', "Write --tool NAME=VERSION.")
    return name.strip(), version.strip()
