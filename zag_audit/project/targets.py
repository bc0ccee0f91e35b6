"""The resolution of the paths on a command line to prose documents."""

import os
from collections.abc import Sequence
from pathlib import Path

from zag_audit.core.errors import ZagError, nearest_name
from zag_audit.project.api_documents import is_api_document
from zag_audit.project.documents import document_format_hint, split_documents
from zag_audit.project.files import list_files
from zag_audit.project.project import Project
from zag_audit.readers.prose.formats import STANDARD_INPUT, suffix_of


def relative_name(root: Path, path: Path) -> str:
    """Return a path as seen from the root, with "/" between its parts. It may start with "../"."""
    return Path(os.path.relpath(path.parent.resolve() / path.name, root)).as_posix()


def documents_in(project: Project, paths: Sequence[Path]) -> tuple[list[str], list[ZagError]]:
    """Return the documents that command-line paths name, and an error for each path that gives none.

    A file that is named is read even if it is excluded. A folder gives what the gate would read in it.
    """
    documents: set[str] = set()
    problems = []
    for path in paths:
        try:
            documents.update(_folder(project, path) if path.is_dir() else [_file(project, path)])
        except ZagError as error:
            problems.append(error)
    return sorted(documents), problems


def input_name(project: Project, path: Path | None) -> str:
    """Return the name to use for standard input. A path gives it that file's format and settings."""
    return STANDARD_INPUT if path is None else _in_known_format(project, path)


def missing_path_error(path: Path) -> ZagError:
    """Return the error for a path that does not exist, with the nearest existing name as a hint."""
    existing = next(parent for parent in path.parents if parent.is_dir())
    wrong, *rest = path.relative_to(existing).parts
    guess = nearest_name(wrong, (sibling.name for sibling in existing.iterdir() if sibling.name != wrong))
    hint = f'Did you mean "{existing.joinpath(guess, *rest)}"?' if guess else "Check the path."
    return ZagError(f'The path "{path}" does not exist.', hint)


def _file(project: Project, path: Path) -> str:
    if not os.path.lexists(path):
        raise missing_path_error(path)
    return _in_known_format(project, path)


def _in_known_format(project: Project, path: Path) -> str:
    name = relative_name(project.root, path)
    if not (
        suffix_of(name) in project.formats or is_api_document(project, name) or name in project.api_documents
    ):
        raise ZagError(f'"{path}" is not in a known format.', document_format_hint(project.formats))
    return name


def _folder(project: Project, path: Path) -> list[str]:
    name = relative_name(project.root, path.resolve())
    prefix = "" if name == "." else f"{name}/"
    found = []
    if project.config.prose.paths is not None:
        found = [document for document in project.documents if document.startswith(prefix)]
    if not found:
        listing = list_files(path)
        included = listing.where(lambda file: not project.excludes(prefix + file))
        # Naming an excluded folder asks for it, just as naming a file does.
        inside, set_aside = split_documents(
            included if included.files or not prefix else listing, project.formats
        )
        project.set_aside |= {prefix + file: reason for file, reason in set_aside.items()}
        found = [prefix + file for file in inside if not project.is_word_list(prefix + file)]
        if project.config.prose.paths is None:
            found += (api for api in project.api_documents if api.startswith(prefix))
        found = project.without_outputs(found)
    if not found:
        raise ZagError(f'The folder "{path}" holds no prose to read.', document_format_hint(project.formats))
    return found
