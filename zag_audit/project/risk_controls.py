"""The test of whether a requirement can be a risk's control, which the rules and the reports share."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.project.config import Sources
from zag_audit.project.project import Project
from zag_audit.readers.standards.entries import RegistryRequirement, Standard


class Flaw(NamedTuple):
    """The reason why a requirement cannot control a risk, whatever its evidence."""

    kind: Literal["unknown", "not-applicable", "circular"]
    hint: str = ""


def rests_on_risk_rules(rules: Iterable[str]) -> bool:
    """Return whether a requirement's rules hold a risk rule, by which the register would vouch for itself."""
    return any(rule.lower().startswith("risk/") for rule in rules)


def requirement_flaw(project: Project, id: str) -> Flaw | None:
    """Return why the requirement with this id can be no control, or None if it can be one."""
    registry = project.registry
    try:
        chain = registry.references(*registry.requirement(id))
    except ZagError as error:
        return Flaw("unknown", error.hint or "Write it as STANDARD/ID.")
    if any(sources.not_applicable for each in chain for sources in _configured(project, *each)):
        return Flaw("not-applicable", 'Name another control, or remove "not-applicable" from the config.')
    needed = (link for each in registry.needed_by(*chain[-1]) for link in registry.references(*each))
    for standard, requirement in (*chain, *needed):
        added = (rule for sources in _configured(project, standard, requirement) for rule in sources.checks)
        if rests_on_risk_rules([*requirement.checks, *added]):
            return Flaw("circular")
    return None


def _configured(project: Project, standard: Standard, requirement: RegistryRequirement) -> Iterator[Sources]:
    """Yield what the config says of a requirement, under its own id or that of its chapter or standard."""
    for id, sources in project.config.requirements.items():
        owner, named = project.registry.named(id)
        if owner.id == standard.id and any(each.id == requirement.id for each in named):
            yield sources
