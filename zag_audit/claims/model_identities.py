"""Works out what identifies each declared AI model today: its name, its version and its weights' digest."""

import os
import posixpath
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from zag_audit.core.english import listed
from zag_audit.core.errors import ZagError
from zag_audit.ledger.entries import ABSENT, Evidence, Listing, ModelIdentity, digest_of
from zag_audit.ledger.freshness import CurrentDigests
from zag_audit.project.git import git_text
from zag_audit.project.globs import matcher
from zag_audit.project.ignored_files import IgnoredFiles
from zag_audit.project.input_files import portable_name
from zag_audit.project.project import Project
from zag_audit.project.snapshot import WorkTreeSnapshot
from zag_audit.readers.governance.models import DeclaredModel, card_path
from zag_audit.readers.governance.system import read_system

_WEIGHT_FILES = (
    *("*.safetensors", "*.gguf", "*.onnx", "*model*.bin", "*.pt", "*.pth", "*.ckpt", "*.h5", "*.keras"),
    *("*.tflite", "*.msgpack", "*.joblib", "*.skops", "*model*.pkl"),
)


def card_paths(project: Project) -> tuple[str, ...]:
    """Return the paths of the team's own model cards. They show the measures, and so are no input of them."""
    root, named = project.root.resolve(), project.governance.card_paths
    files = (Path(os.path.realpath(root / path)) for path in named)  # an export writes through a link
    targets = (file.relative_to(root).as_posix() for file in files if file.is_relative_to(root))
    return tuple(sorted(set(map(portable_name, (*named, *targets)))))


def weight_globs(project: Project, model: DeclaredModel) -> tuple[str, ...]:
    """Return the globs of a model's weights, in which a folder stands for all that is in it."""
    if model.weights is None:
        return tuple(dict.fromkeys(_found_weights(project, model)))
    paths = (portable_name(each.replace("\\", "/")).removeprefix("./").strip("/") for each in model.weights)
    # As a glob of inputs, "**" would pass over the files that git ignores.
    globs = ("*" if path in ("", ".", "**") else path for path in paths)
    return tuple(f"{glob}/**" if (project.root / glob).is_dir() else glob for glob in globs)


def _found_weights(project: Project, model: DeclaredModel) -> Iterator[str]:
    """Yield globs for the files of weights beside a model's card, and at a path that is one of its names."""
    beside_card = [posixpath.dirname(card_path(model.card))] if model.card else []
    for name in (*beside_card, *filter(None, (model.name, *model.aliases))):
        path = posixpath.normpath(name.replace("\\", "/"))
        if path.startswith(("/", "..")) or not os.path.lexists(place := project.root / path):
            continue
        if place.is_file() and any(fnmatchcase(path, kind) for kind in _WEIGHT_FILES):
            yield path
        yield from (f"{path}/{kind}".removeprefix("./") for kind in _WEIGHT_FILES if any(place.glob(kind)))


def unbound_weights(project: Project, snapshot: WorkTreeSnapshot, inputs: Collection[str]) -> list[str]:
    """Return the files of weights, also git-ignored ones, that are neither a model's nor among `inputs`."""
    listed_by_git = set(snapshot.paths)
    ignored = IgnoredFiles(project.root, project.root, listed_by_git).under(["**/*"])
    paths = map(portable_name, (*listed_by_git, *(path for path, _ in ignored)))
    is_weights = matcher(tuple(f"**/{kind}" for kind in _WEIGHT_FILES))
    found = {path for path in paths if is_weights(path) and path not in inputs}
    named = tuple(glob for model in project.governance.models for glob in weight_globs(project, model))
    is_named = matcher(named)
    return sorted(path for path in found if not (named and is_named(path)))


def weights_of(
    project: Project, model: DeclaredModel, snapshot: WorkTreeSnapshot, reports: Collection[str]
) -> Listing:
    """Return the digest of each file of a model's weights, also git-ignored ones. Cards are left out."""
    globs = weight_globs(project, model)
    return snapshot.inputs(globs, less={*reports, *card_paths(project)}) if globs else {}


def identity_of(model: DeclaredModel, weights: Listing) -> ModelIdentity:
    """Return what a measure of a declared model is bound to, given the files of its weights."""
    return ModelIdentity(
        name=str(model.name or ""),
        version=str(model.version or ""),
        revision=str(model.revision or ""),
        weights=digest_of(weights) if weights else ABSENT if model.weights else "",
        aliases=tuple(sorted(map(str, model.aliases))),
    )


def models_at(project: Project, commit: str | None) -> tuple[ModelIdentity, ...] | None:
    """Return the models that a commit declared, without their weights, or None if git cannot tell."""
    paths = project.governance.system_paths
    if not (commit and paths):
        return None
    text = git_text(project.root, "cat-file", "blob", "--end-of-options", f"{commit}:./{paths[0]}")
    try:
        system = read_system(text, paths[0]) if text else None
    except ZagError:
        return None
    return tuple(identity_of(model, {}) for model in system.with_cards) if system else None


def model_changes(entry: Evidence, today: CurrentDigests) -> Iterator[str]:
    """Yield a sentence for each way in which the models that a run measured differ from the declared ones."""
    if today.is_of_unknown_model(entry):
        yield "An earlier release recorded it, and nothing shows that it measured today's model."
    for then in today.changed_models(entry):
        name = then.name or listed(then.aliases) or "the model"
        now = next((each for each in today.models if each.name == then.name), None)
        if now is None or not (then.name or then.aliases == now.aliases):
            has_name = then.name or then.aliases
            yield (
                f"It measured {name}, which is not declared now."
                if has_name
                else "It measured a model with no declared name."
            )
            continue
        for what, was, current in (
            ("version", then.version, now.version),
            ("revision", then.revision, now.revision),
        ):
            if was != current:
                yield f'The {what} of {name} has changed from "{was}" to "{current}".'
        if then.weights != now.weights:
            what = {ABSENT: "are not in this checkout", "": "have changed or gone"}.get(
                now.weights, "have changed"
            )
            yield f"The weights of {name} {what}."
        if gone := [alias for alias in then.aliases if alias not in now.aliases]:
            yield f"The model {name} no longer goes by {listed(gone)}."
