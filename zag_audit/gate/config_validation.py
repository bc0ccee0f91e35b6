"""Checks that the config names real rules and files. A typo there would otherwise pass for a clean result."""

from collections.abc import Iterator

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.core.errors import ZagError
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location
from zag_audit.gate.acceptance import rule_waivers
from zag_audit.gate.report import Notice
from zag_audit.project.documents import document_format_hint
from zag_audit.project.files import relative_to
from zag_audit.project.globs import matcher, require_kind, require_matches, typo_hint
from zag_audit.project.project import REGISTRY_FOLDERS, Project
from zag_audit.readers.prose.formats import suffix_of
from zag_audit.readers.prose.style import Style
from zag_audit.readers.vocabulary.concepts import language_tag

_NOT_WORD_LISTS = {".css", ".docx", ".html", ".ipynb", ".jpg", ".js", ".pdf", ".png", ".py", ".svg", ".xlsx"}


def validate_config(project: Project, catalog: RuleCatalog) -> None:
    """Raise `ZagError` at the config's first unknown rule, malformed waiver or unmatched path pattern."""
    config = project.config
    if config.prose.rules:
        catalog.checks("custom")
    for waiver in config.waivers:
        if bool(waiver.rule) == bool(waiver.requirement):
            message = f'The waiver by {waiver.owner} must name a "rule" or a "requirement".'
            raise ZagError(message, "Give it exactly one of the two.", waiver.target.location)
    catalog.select([*config.rules, *(waiver.target for waiver in rule_waivers(project))])
    if project.has_profile:
        catalog.select(list(project.profile.rules))
    for waiver in config.waivers:
        if waiver.paths == ():
            hint = 'Name the files, or leave out "paths" to cover them all.'
            raise ZagError('The waiver\'s "paths" is empty.', hint, waiver.target.location)
        matcher(waiver.paths or ())
    if config.prose.paths is not None and all(path.startswith("!") for path in config.prose.paths):
        hint = 'Name the files, or write "rules: {prose: off}".'
        raise ZagError('"prose.paths" names no file.', hint, Location(CONFIG_FILE))
    for override in config.overrides:
        catalog.select(list(override.rules))
        require_matches(override.paths, project.all_files)
        if override.prose != Style() and not override.rules:
            readable = [path for path in project.all_files if suffix_of(path) in project.formats]
            readable += project.api_documents
            require_kind(override.paths, project.all_files, readable, document_format_hint(project.formats))
    for language in filter(None, (style.language for style in project.styles)):
        language_tag(language, any_tag=True)
    named = [*(config.vocabulary or ()), *(config.prose.paths or ()), *(config.accessibility.trees or ())]
    named += [*config.metadata.interfaces, *filter(None, [config.metadata.registry])]
    named += (pattern for source in config.themes for pattern in source.path)
    if named:
        require_matches(named, project.files)
    if word_lists := [path for style in project.styles for path in style.approved_words]:
        texts = [path for path in project.all_files if suffix_of(path) not in _NOT_WORD_LISTS]
        require_kind(word_lists, project.all_files, texts, "Name a text file with one word on each line.")


def require_gate_files(project: Project, *, with_ledger: bool) -> None:
    """Raise `UnfetchedError` if this checkout lacks the config, the ledger or a team's own standards.

    Those files would otherwise be taken for absent.
    """
    checkout = project.checkout
    checkout.require(*checkout.matching_submodules(REGISTRY_FOLDERS, (".yaml", ".yml")), CONFIG_FILE)
    if with_ledger and (ledger := relative_to(project.root, project.ledger)):
        checkout.require(*(path for path in checkout.lacking if path.startswith(f"{ledger}/")))


def unused_exclusions(project: Project) -> Iterator[Notice]:
    """Yield a notice for each `exclude` pattern that matches no file and looks like a typo.

    Other unmatched patterns get none, since they may name a build folder that is not there today.
    """
    for pattern in project.config.exclude:
        is_unused = not pattern.startswith("!") and not any(map(matcher((pattern,)), project.all_files))
        if is_unused and (hint := typo_hint(pattern, project.all_files)):
            message = f'"{pattern}" excludes no file.'
            yield Notice("unused-exclusion", pattern.location, message, hint)
