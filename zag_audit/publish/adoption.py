"""The work of `zag-audit init`: write a repository's first config, baseline and ignore rules."""

import os
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.checks.knowledge.subject import entry_paths
from zag_audit.claims.audit import collect_findings
from zag_audit.core.errors import ZagError
from zag_audit.core.files import write_atomically
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Text
from zag_audit.gate.baseline import BASELINE_FILE
from zag_audit.gate.baseline_updates import refuse_errors, rewrite_baseline
from zag_audit.gate.report import SWITCHED_OFF, Report
from zag_audit.gate.run import GateRequest
from zag_audit.gate.workers import ProgressCallback
from zag_audit.project.autodetection import ConfigDetector
from zag_audit.project.card_detection import find_model_cards
from zag_audit.project.config import Config
from zag_audit.project.git import is_ignored
from zag_audit.project.globs import literal_pattern
from zag_audit.project.project import DEFAULT_FIELDS, Project
from zag_audit.project.scope_detection import propose_scopes
from zag_audit.project.vale_detection import find_vale_ini
from zag_audit.publish.templates import Templates
from zag_audit.readers.governance.system import SYSTEM_FILE
from zag_audit.readers.metadata.draft import draft_fields

_IGNORE_FILE = ".workspace/.gitignore"


class Adoption(Struct, frozen=True, kw_only=True):
    """What `zag-audit init` found in a repository and wrote to it. `--format json` prints these fields."""

    found: dict[str, int]
    """How many things of each kind, such as documents and themes, the repository has for rules to check."""
    written: list[str]
    kept: list[str]
    accepted: dict[str, int]
    """The number of findings in the new baseline, by rule."""
    ignored_by_git: list[str]
    excluded: dict[str, str]
    left_out: dict[str, str]
    unnamed_cards: list[str]
    """The model cards that were found, but that the existing system.yaml does not name."""
    unnamed_vale: str | None
    """The settings of Vale that were found, but that the config does not name."""
    untested_vale: list[str]
    """Each Vale rule that is switched on but cannot run, with the reason, as "RULE: REASON"."""
    can_draft: bool
    """Whether `zag-audit init` could draft a field registry, the file that defines each API field's name.

    It can if the repository's interface files, such as schemas, have fields, and no registry exists yet.
    """


def adopt(project: Project, watch: ProgressCallback, *, draft_registry: bool, with_vale: bool) -> Adoption:
    """Set up the gate in a repository: write its config, ignore rules and baseline, where they are absent.

    If it has model cards and no system.yaml, write one that names them.
    A new baseline accepts today's findings. With `draft_registry`, also write a registry of the fields that
    the repository's interface files, such as schemas, use.
    """
    cards = find_model_cards(project)
    if cards and not (project.governance.system_paths or project.excludes(SYSTEM_FILE)):
        project.buffers[SYSTEM_FILE] = Templates(project).plain("init/system.yaml", {"cards": cards})
    survey = _survey(project, watch, draft_registry, with_vale)
    project = survey.project
    files = (CONFIG_FILE, BASELINE_FILE, _IGNORE_FILE, *(project.field_paths if draft_registry else ()))
    files += (SYSTEM_FILE,) if SYSTEM_FILE in project.buffers else ()
    absent = [name for name in files if not os.path.lexists(project.root / name)]
    accepted = rewrite_baseline(project, survey.report).accepted if BASELINE_FILE in absent else []
    values = {
        "name": project.root.name,
        "config": project.config,
        "exclude": {literal_pattern(path): problem for path, problem in survey.unreadable.items()},
        "left_out": survey.left_out,
        "scopes": propose_scopes(project),
    }
    texts = {
        CONFIG_FILE: Templates(project).plain("init/zag-audit.yaml", values),
        _IGNORE_FILE: Templates(project).plain("init/gitignore", {}),
    }
    for name, text in (texts | project.buffers).items():
        if name in absent:
            write_atomically(project.root / name, text.encode())
    return Adoption(
        found=_subject_counts(project),
        written=absent,
        kept=[name for name in files if name not in absent],
        accepted=dict(Counter(finding.rule for finding in accepted).most_common()),
        ignored_by_git=[name for name in files if is_ignored(project.root, name)],
        excluded=survey.unreadable,
        left_out=survey.left_out,
        unnamed_cards=[path for path in cards if path not in project.governance.card_paths],
        unnamed_vale=None if project.config.prose.vale or not with_vale else find_vale_ini(project.files),
        untested_vale=_untested_vale(survey.report),
        can_draft=bool(project.interfaces.uses and not project.field_paths),
    )


class _Survey(Struct, frozen=True):
    """The result of the trial run of the gate that `zag-audit init` makes before it writes any file."""

    project: Project
    report: Report
    unreadable: dict[str, str]
    """The documents that cannot be read, each with its error. A config that `init` writes excludes them."""
    left_out: dict[str, str]
    """The theme, interface and vocabulary files that `init` found but cannot read, each with its error.

    The config that it writes does not name them.
    """


def _survey(project: Project, watch: ProgressCallback, draft_registry: bool, with_vale: bool) -> _Survey:
    """Make a trial run of the gate, with no baseline, for `zag-audit init`.

    If there is no config, work one out from the repository's files, and exclude unreadable documents from it.
    A mistake in one of zag-audit's own kinds of file is an error instead, since excluding that file would
    switch off its rules. With `draft_registry`, the run uses a drafted registry of the API's fields as if it
    were on disk.
    """
    is_new = not (project.root / CONFIG_FILE).exists()
    finder = ConfigDetector(project, with_vale=with_vale) if is_new else None
    project = _with_config(project, finder.config if finder else project.config)
    if draft_registry and not project.field_paths:
        project.buffers[DEFAULT_FIELDS], project.field_paths = _draft(project), [DEFAULT_FIELDS]
    report = collect_findings(project, GateRequest(use_baseline=False, use_cache=True), watch)
    broken = {error.location.path: error.message for error in report.errors if error.location}
    unreadable = {path: broken[path] for path in project.documents if path in broken}
    if unreadable and is_new:
        exclude = tuple(Text(literal_pattern(path)) for path in unreadable)
        project = _with_config(project, replace(project.config, exclude=exclude))
        report = collect_findings(project, GateRequest(use_baseline=False, use_cache=True), watch)
    refuse_errors(report)
    return _Survey(project, report, unreadable, finder.unreadable if finder else {})


def _untested_vale(report: Report) -> list[str]:
    return [
        f"{result.check.id}: {reason}"
        for result in report.checks
        if result.check.family == "vale" and not result.examined
        for reason in result.gaps
        if not reason.startswith(SWITCHED_OFF)
    ]


def _with_config(project: Project, config: Config) -> Project:
    other = Project(project.root, config, project.today, project.ledger)
    other.uses_cache = project.uses_cache
    if project.buffers:
        other.buffers = project.buffers
    if DEFAULT_FIELDS in project.buffers:
        other.field_paths = project.field_paths
    if SYSTEM_FILE in project.buffers:
        other.governance.system_paths = [SYSTEM_FILE]
    return other


def _draft(project: Project) -> str:
    if not (fields := list(draft_fields(project.interfaces))):
        hint = f'Name your schemas under "metadata.interfaces" in {CONFIG_FILE}.'
        raise ZagError("There is no interface with a field to draft a registry from.", hint)
    return Templates(project).plain("init/metadata.yaml", {"fields": fields})


def _subject_counts(project: Project) -> dict[str, int]:
    return {
        "documents": len(project.documents),
        "vale_rules": len(RuleCatalog(project).checks("vale")),
        "concepts": len(project.vocabulary.concepts),
        "standards": len(project.registry.local),
        "themes": project.themes.themes,
        "interfaces": len(project.interface_paths),
        "fields": len(project.fields.fields),
        "trees": len(project.tree_paths),
        "knowledge": len(entry_paths(project)),
        "cards": len(project.governance.card_paths),
        "risks": len(project.governance.risks),
    }
