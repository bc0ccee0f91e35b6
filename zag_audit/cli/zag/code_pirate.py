"""`zag code-pirate`: have agents review a project for what it lacks, and then work on the largest gaps."""

from pathlib import Path
from typing import Any

import click

from zag_audit.cli.zag.agent_options import AgentCommand, instruction_flags, mode_flag, run_flags
from zag_audit.cli.zag.console_observer import ConsoleObserver
from zag_audit.cli.zag.fleet_options import fleet_flags, parse_session, task_in
from zag_audit.cli.zag.fleet_view import LiveFleetTable, run_rounds
from zag_audit.runtime.fleet import pirate
from zag_audit.runtime.fleet.session import FleetSession


@click.command("code-pirate", cls=AgentCommand)
@click.argument("words", nargs=-1, metavar="GOAL...")
@click.option(
    "--manifest",
    type=Path,
    metavar="FILE",
    help="The Markdown list to keep. It must lie outside the repository.",
)
@click.option(
    "--rounds",
    type=click.IntRange(0),
    default=pirate.ROUNDS,
    metavar="N",
    help="The most rounds of cannons. Default: 3.",
)
@click.option(
    "--cannons",
    type=click.IntRange(1),
    default=pirate.CANNONS,
    metavar="N",
    help="How many gaps a round takes on. Default: 2.",
)
@mode_flag
@fleet_flags
@run_flags
@instruction_flags
def code_pirate(
    words: tuple[str, ...], manifest: Path | None, rounds: int, cannons: int, mode: str | None, **given: Any
) -> None:
    """Review the project with a fresh agent, and run code-cannon on its largest gaps.

    A manifest is its only memory, and you can edit it. An item passes only by a recorded command that
    succeeded. The exit status is 108 if a limit comes before all items pass.
    """
    raid(*parse_session(mode, given), task_in(words), manifest, rounds, cannons)


def raid(
    session: FleetSession,
    observer: ConsoleObserver,
    goal: str,
    given: Path | None = None,
    rounds: int = pirate.ROUNDS,
    cannons: int = pirate.CANNONS,
) -> None:
    """Have agents review the project and work on its largest gaps (the code pirate), and print the result."""
    file = pirate.manifest_file(session.setup.root, given, goal)
    observer.note(f"The manifest is {file}")
    with (
        LiveFleetTable(observer) as live_table,
        session.with_hidden_file(file).campaign("pirate", live_table.show, plans=True) as campaign,
    ):
        run_rounds(
            observer,
            campaign,
            lambda: pirate.run_pirate(campaign, goal, file, rounds, cannons),
            "Every item passes.",
            manifest=str(file),
        )
