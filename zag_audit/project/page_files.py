"""The files that an accessibility tree is bound to, and whether they have changed since."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path

from zag_audit.core.english import brief_list
from zag_audit.core.files import MAX_FILE_BYTES, unreadable_error
from zag_audit.project.file_hash import LineFeedHash
from zag_audit.project.globs import matcher
from zag_audit.project.input_files import InputFiles, portable_name
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.tree import TreeOrigin

_CHUNK = 2**20
_NAMES_A_PAGE = r"(?i)(?:https?|file)://|\S+\.(?:x?html?|svg)$"
_NOT_INLINE = rb"""(?![\s"']*+(?:data:|#))"""
# Whatever can make a browser load a second file. A false match only asks for a new snapshot.
_MAY_LOAD = b"|".join(
    (
        rb"<(?:script|i?frame|object|embed)\b|<!ENTITY|xml-stylesheet|<link\b[^<]*stylesheet",
        rb"""@import|image-set\(|srcset|http-equiv\s*=[\s"']*refresh""",
        rb"\son(?:load|error|focus|toggle|pageshow|animation|transition|begin)\w*\s*=",
        rb"(?:url\(|\b(?:src|poster|background)\s*=|<(?:use|image|feImage)\b[^<]*?href\s*=)" + _NOT_INLINE,
    )
)


def content_digest(chunks: Iterable[bytes]) -> str:
    """Return the SHA-256 of a stream of bytes with each CRLF read as LF, since git may change line ends.

    Unlike the ledger's digests, this treats binary files so too. Saved trees depend on that.
    """
    digest = LineFeedHash()
    for chunk in chunks:
        digest.update(chunk)
    return digest.finish()


def file_digest_in(root: Path, path: str) -> str | None:
    """Return the `content_digest` of a file, or None if the root holds no such file."""
    file = root / path
    # Unlike Path.is_file, this takes a name that is too long for one that is absent.
    if not (os.path.isfile(file) and file.resolve().is_relative_to(root)):  # noqa: PTH113
        return None
    try:
        with file.open("rb") as stream:
            return content_digest(iter(partial(stream.read, _CHUNK), b""))
    except OSError as error:
        raise unreadable_error(error, path) from error


def path_in(root: Path, file: Path) -> str | None:
    """Return the path of an absolute `file` from the root, or None. Links below the root keep their names."""
    file = Path(os.path.normpath(file))
    if "\0" in str(file):
        return None
    for folder in reversed(file.parents):
        if (real := Path(os.path.realpath(folder))).is_relative_to(root):
            return (real / file.relative_to(folder)).relative_to(root).as_posix()
    return None


def loaded_files(root: Path, origin: TreeOrigin) -> list[str]:
    """Return the repository's paths that an accessibility tree's page loaded, whether or not they exist."""
    return list(filter(None, (path_in(root, root / name) for name in _stored_digests(origin))))


@lru_cache(maxsize=1)
def repository_files(project: Project) -> list[str]:
    """Return the files from which a server may build a web page: those that evidence is bound to by default.

    Accessibility trees and the files in `.workspace` are left out.
    """
    is_tree = matcher(project.config.accessibility.trees or ())
    return [
        path
        for path in InputFiles(project.root, (project.ledger, project.own_ledger)).paths
        if not (path.startswith(".workspace/") or path.lower().endswith(".a11y.json"))
        and not (path.lower().endswith(".json") and is_tree(path))
    ]


@lru_cache(maxsize=1)
def repository_digest(project: Project) -> str:
    """Return one digest of the names and contents of all files from which a server may build a web page."""
    digests = (
        (portable_name(path), file_digest_in(project.root, path)) for path in repository_files(project)
    )
    return sha256(
        "".join(sorted(f"{name}\0{digest}\n" for name, digest in digests if digest)).encode()
    ).hexdigest()


def why_outdated(project: Project, origin: TreeOrigin, tree: str) -> str | None:
    """Return the reason why the accessibility tree at the path `tree` is stale, or None if it is current.

    Invariant: a tree of a page is current only if all that it is bound to is unchanged. A tree that is
    bound to too little to tell is stale.
    """
    root, then = project.root, _stored_digests(origin)
    now = {name: (path := path_in(root, root / name)) and file_digest_in(root, path) for name in then}
    # 1. Each file that the page loaded must still exist, and each listed file must be unchanged.
    if gone := [name for name in then if then[name] and not now[name]]:
        return f"{tree} was taken from {brief_list(gone)}, which the repository no longer has"
    if changed := [name for name in then if then[name] != now[name]]:
        return (
            f"{brief_list(changed)} {'has' if len(changed) == 1 else 'have'} changed since {tree} was taken"
        )
    # 2. A tree of a page from outside the repository must not have expired.
    if origin.expires and origin.expires < project.today:
        return f"{tree} shows a page that is no file of the repository, and it expired on {origin.expires}"
    # 3. A tree that is bound to the whole repository needs all of that unchanged.
    if origin.repository and origin.repository != repository_digest(project):
        return f"the repository has changed since {tree} was taken, and its page loads more than its files"
    # 4. A tree with none of these bindings is stale if its page may load files that it does not list.
    if origin.files or origin.repository or origin.expires:
        return None
    is_unbound = _may_load_more(root / origin.source) if then else re.match(_NAMES_A_PAGE, origin.source)
    return f"{tree} does not list the files that its page loads" if is_unbound else None


def _stored_digests(origin: TreeOrigin) -> dict[str, str | None]:
    """Return the digests that a saved accessibility tree holds of its web page's files, by path.

    A digest is None if the file was absent when the tree was captured.
    """
    return {**({origin.source: origin.sha256} if origin.sha256 else {}), **(origin.files or {})}


def _may_load_more(page: Path) -> bool:
    """Return whether an HTML file may load other files, such as scripts, by a search of its bytes.

    Zero bytes are dropped, so that UTF-16 is searched too.
    """
    if page.stat().st_size > MAX_FILE_BYTES:
        return True
    return re.search(_MAY_LOAD, page.read_bytes().replace(b"\0", b""), re.IGNORECASE) is not None
