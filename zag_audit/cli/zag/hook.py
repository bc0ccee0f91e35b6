"""`zag hook`: put the policy in front of another agent's tool calls."""

import sys
from pathlib import Path

import click

from zag_audit.cli.common.output import print_error
from zag_audit.cli.common.workspace import print_lines, root_option, warn
from zag_audit.core.english import listed
from zag_audit.core.errors import ZagError
from zag_audit.core.layout import POLICY_FILE
from zag_audit.runtime.integrations.hook.process import DEADLINE_SECONDS, run_hook
from zag_audit.workspace.policy.hooked_agents import HOOKED_AGENTS, HookedAgent


@click.group()
def hook() -> None:
    """Put the policy in front of another agent's tool calls."""


_agent_argument = click.argument("name", metavar="AGENT", type=click.Choice(list(HOOKED_AGENTS)))


@hook.command()
@_agent_argument
@root_option
def install(root: Path, name: str) -> None:
    """Add the hook to an agent's settings for this project.

    It needs a policy that you trust, and keeps all else in the file. The exit status is 1 if another
    setting switches the hook off.
    """
    from zag_audit.runtime.integrations.hook.installation import install_hook
    from zag_audit.runtime.integrations.hook.switches import refuse_if_switched_off
    from zag_audit.workspace.policy.trust import policy_in_force

    agent = HOOKED_AGENTS[name]
    if install_hook(root, agent):
        start = f"Start {agent.title} again in this folder, and trust the folder if it asks."
        review = ['Then type "/hooks", and trust each hook of zag. Until then Codex skips them.']
        print_lines([f"Added the hook to {agent.settings_file}.", start, *review * (name == "codex")])
    else:
        print_lines([f"{agent.settings_file} has the hook already."])
    asking = [f'"{rule.id}"' for rule in policy_in_force(root).policy.rules if rule.effect == "ask"]
    if asking and not agent.can_ask:
        message = (
            f"A hook of {agent.title} cannot ask you, so it refuses all that {listed(asking)} would ask."
        )
        remedy = (
            f"An ask rule wins over an allow rule. In {POLICY_FILE}, replace it with rules that allow"
            ' the work that you want. Then run "zag policy --trust".'
        )
        warn(ZagError(message, remedy))
    try:
        refuse_if_switched_off(root, agent)
    except ZagError as error:
        print_error(error)
        sys.exit(1)


@hook.command()
@_agent_argument
@root_option
def uninstall(root: Path, name: str) -> None:
    """Take the hook out of an agent's settings for this project."""
    from zag_audit.runtime.integrations.hook.agent_settings import AgentSettings
    from zag_audit.runtime.integrations.hook.installation import uninstall_hook

    agent = HOOKED_AGENTS[name]
    file = agent.settings_file
    was_there = uninstall_hook(root, agent)
    print_lines([f"Removed the hook from {file}." if was_there else f"There is no hook of ours in {file}."])
    for place in AgentSettings(root, agent).other_uses():
        warn(ZagError("This command of yours still runs the hook.", "Remove it by hand.", place))


def _command_for(agent: HookedAgent) -> click.Command:
    @click.option(
        "--deadline",
        type=click.IntRange(1, 3600),
        default=DEADLINE_SECONDS,
        metavar="SECONDS",
        help="Block the call if there is no answer after this long.",
    )
    def answer(deadline: int) -> None:
        run_hook(agent.name, deadline)

    summary = f"Decide and record one tool call of {agent.title}."
    more = "The agent runs this, with the call on standard input. Exit status 2 blocks the call."
    return click.command(agent.name, help=f"{summary}\n\n{more}")(answer)


for _agent in HOOKED_AGENTS.values():
    hook.add_command(_command_for(_agent))
