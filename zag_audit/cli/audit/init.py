"""`zag-audit init`: write a repository's first config, baseline and ignore rules."""

import click
from msgspec.structs import asdict

from zag_audit.cli.audit.options import show, with_project
from zag_audit.cli.common.options import format_option
from zag_audit.cli.common.output import with_progress
from zag_audit.project.project import Project
from zag_audit.publish.adoption import adopt


@click.command()
@click.option("--draft-registry", is_flag=True, help="Also draft a registry of fields from the interfaces.")
@click.option("--no-vale", is_flag=True, help="Leave Vale's styles out of the config.")
@format_option()
@with_project
def init(project: Project, draft_registry: bool, no_vale: bool, form: str) -> None:
    """Set up the gate, and accept the findings of today.

    It writes a config, a baseline and ignore rules. The config names the themes, interfaces and
    vocabularies that it finds. It never changes a file that exists.
    """
    adoption = adopt(project, with_progress, draft_registry=draft_registry, with_vale=not no_vale)
    show(form, "init", asdict(adoption))
