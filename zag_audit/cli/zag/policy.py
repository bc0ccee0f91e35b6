"""`zag policy`: show the policy in force, write a first one, or trust it."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from zag_audit.cli.common.options import format_option
from zag_audit.cli.common.output import print_error
from zag_audit.cli.common.workspace import print_json, print_lines, root_option, warn
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.runtime.models.providers import hosts_with_keys
from zag_audit.workspace.policy.descriptions import rule_in_words, source_in_words
from zag_audit.workspace.policy.rules import SCOPES, Rule
from zag_audit.workspace.policy.trust import ActivePolicy, policy_in_force, write_starter_policy
from zag_audit.workspace.settings.agent import (
    guarded_settings,
    is_trusted,
    load_agent_settings,
    trust_workspace,
    workspace_settings_file,
)
from zag_audit.workspace.settings.file import SettingsFile, dotted_key, shown_in_full


@click.command()
@click.option("--init", "starts", is_flag=True, help="Write a safe starter policy, and trust it.")
@click.option("--trust", "trusts", is_flag=True, help="Show the policy and the settings, and trust them.")
@click.option("--policy", "given", type=Path, metavar="FILE", help="Trust this file for one run.")
@format_option()
@root_option
def policy(root: Path, starts: bool, trusts: bool, given: Path | None, form: str) -> None:
    """Show the policy in force, write one, or trust it.

    A file allows nothing while it has a mistake, or until you trust it. The exit status is then 1.
    The starter policy also opens the host of each provider whose key you have set.
    """
    if starts + trusts + bool(given) > 1:
        raise ZagError("--init, --trust and --policy do not go together.", "Give one of them.")
    found = write_starter_policy(root, _hosts_with_keys(root)) if starts else policy_in_force(root, given)
    settings = workspace_settings_file(root)
    for problem in settings.problems if settings else ():
        warn(ZagError(problem))
    if trusts:
        found = trust_workspace(root, found, settings)
    covered = _settings_facts(root, settings)
    if form == "json":
        rules = [_rule_facts(rule) for rule in found.written.rules]
        print_json(policy_facts(found) | {"rules": rules, "settings": covered})
    else:
        print_lines(_lines(found) + _settings_lines(covered))
        if starts and (root / CONFIG_FILE).exists():
            print_lines(["", 'Next, run "zag-audit check --select risk", for the risks of what this allows.'])
        if found.problem:
            once_read = ZagError(found.problem.message, 'If you agree with it, run "zag policy --trust".')
            print_error(found.problem if found.source == "wrong" else once_read)
    sys.exit(int(bool(found.problem)))


def policy_facts(found: ActivePolicy) -> dict[str, Any]:
    """Return the active policy's source, digest and problem as plain data for JSON."""
    problem = found.problem and {"message": str(found.problem), "hint": found.problem.hint}
    facts = {"source": found.source, "path": found.path, "digest": found.digest}
    return {"in_force": not problem, **facts, "problem": problem}


def _hosts_with_keys(root: Path) -> list[str]:
    return hosts_with_keys(load_agent_settings(root)[0], os.environ)


def _settings_facts(root: Path, file: SettingsFile | None) -> dict[str, Any] | None:
    if not (file and (values := guarded_settings(file))):
        return None
    lines = [f"{dotted_key(key)} = {shown_in_full(key, value)}" for key, value in values.items()]
    return {"path": file.name, "digest": file.digest, "trusted": is_trusted(root, file), "guarded": lines}


def _settings_lines(facts: dict[str, Any] | None) -> list[str]:
    if not facts:
        return []
    if facts["trusted"]:
        head = f"You trust {facts['path']}, so these settings apply:"
    else:
        head = f'Until you run "zag policy --trust", these settings in {facts["path"]} can only narrow a run:'
    return ["", head, *(f"  {line}" for line in facts["guarded"])]


def _rule_facts(rule: Rule) -> dict[str, Any]:
    keys = ("id", "effect", "capabilities", "because", *SCOPES, "except_paths", "unattended")
    return {key: getattr(rule, key) for key in keys}


def _lines(found: ActivePolicy) -> list[str]:
    lines = [source_in_words(found)]
    if found.source == "wrong":
        return lines
    if found.problem:
        lines.append(f"This is what {found.path} would say.")
    for rule in found.written.rules:
        lines += ["", rule.id, *(f"  {line}" for line in rule_in_words(rule))]
    lines += ["", "Deny beats ask, and ask beats allow. Whatever no rule covers is refused."]
    if found.source == "built-in":
        lines.append('Write your own with "zag policy --init".')
    return lines
