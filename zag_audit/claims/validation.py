"""Validates the standards that a repository defines, and the claims that its config makes."""

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.core.errors import ZagError
from zag_audit.gate.acceptance import requirement_waivers
from zag_audit.gate.config_validation import validate_config
from zag_audit.project.project import Project


def require_valid_settings(project: Project) -> None:
    """Raise the first error in the config or the registry, so that no report shows only some claims."""
    validate_config(project, RuleCatalog(project))
    if problems := registry_problems(project):
        raise problems[0]


def registry_problems(project: Project) -> list[ZagError]:
    """Return an error for each local standard that fails to load, and each unknown name in one or a claim."""
    config = project.config
    has_claim_settings = bool(
        config.requirements
        or config.levels
        or config.roles
        or config.risk_classes
        or config.scopes
        or config.signers
        or config.track
        or requirement_waivers(project)
    )
    if not (
        has_claim_settings or project.has_profile or config.standards or (project.root / "standards").is_dir()
    ):
        return []
    registry, catalog = project.registry, RuleCatalog(project)
    problems = list(registry.problems)
    own = registry.local.values()
    rules = [rule for standard in own for requirement in standard.requirements for rule in requirement.checks]
    successors = [standard.replaced_by for standard in own if standard.replaced_by]
    # A claim may name the very entry that failed to load.
    standards = [] if problems else [*project.claims, *successors]
    adapted = [each.adapts for standard in own for each in standard.requirements if each.adapts]
    clauses = [f"{s.id}/{each.id}" for s in own for each in s.requirements if each.same_as]
    needing = [f"{s.id}/{each.id}" for s in own for each in s.requirements if each.needs]
    for look_up, names in (
        (catalog.rule, rules),
        (registry.standard, standards),
        (registry.requirement, [] if problems else adapted),
        (lambda id: registry.references(*registry.requirement(id)), [] if problems else clauses),
        (lambda id: registry.needed_by(*registry.requirement(id)), [] if problems else needing),
    ):
        for name in names:
            try:
                look_up(name)
            except ZagError as error:
                problems.append(error)
    if has_claim_settings and not problems:
        from zag_audit.claims.requirements import ClaimedRequirements

        try:
            ClaimedRequirements(project)
        except ZagError as error:
            problems.append(error)
    return problems
