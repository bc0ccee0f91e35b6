"""The listing of a folder's files, without those that are ignored or lie in an evidence pack.

A pack reports on the repository's files, so it must not become one of them.
"""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.git_files import may_be_in_repository
from zag_audit.core.location import Location
from zag_audit.core.unfetched_files import EMPTY_SUBMODULE, SPARSE

FORMAT = "zag-audit-pack"
MANIFEST = "manifest.json"


def is_pack(folder: Path) -> bool:
    """Return whether a folder is an evidence pack, by the start of its manifest."""
    # Many tools write a manifest.json, and some are large. Ours names its format first.
    with suppress(OSError):
        if (folder / MANIFEST).is_file():
            with (folder / MANIFEST).open("rb") as file:
                return b"".join(file.read(100).split()).startswith(b'{"format":"%s"' % FORMAT.encode())
    return False


def containing(paths: Iterable[str], *parts: str) -> set[str]:
    """Return the paths that hold any of some rare `parts`. One search of them all is quicker than a loop."""
    text, found = "\0".join(paths) + "\0", set()
    for part in parts:
        end = 0
        while (at := text.find(part, end)) >= 0:
            found.add(text[text.rfind("\0", 0, at) + 1 : (end := text.index("\0", at))])
    return found


def outside_packs(root: Path, paths: Iterable[str]) -> list[str]:
    """Return the paths that do not lie in an evidence pack below the root."""
    paths = list(paths)
    named = containing(paths, MANIFEST)
    folders = [path.removesuffix(MANIFEST) for path in named if path.endswith(f"/{MANIFEST}")]
    packs = tuple(folder for folder in folders if is_pack(root / folder))
    return [path for path in paths if not path.startswith(packs)] if packs else paths


_VERSION_CONTROL = {".git", ".hg", ".svn"}
_DELETED = "tracked, but not in the work tree"
INNER_REPOSITORY = "a repository of its own"


def relative_to(root: Path, file: Path) -> str | None:
    """Return a file's path relative to `root`, or None if it lies outside.

    Symbolic links among its folders are resolved, but the file itself is not, if it is a link.
    """
    file = file.resolve() if file.name in ("", "..") else file.parent.resolve() / file.name
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else None


class Listing(NamedTuple):
    """The readable files in a folder, and the paths in it that cannot be read."""

    files: list[str]
    """Regular files, and links to regular files inside the folder, as sorted relative paths."""
    passed_over: dict[str, str]
    """The paths that a folder should hold but that cannot be read as files, each with the reason."""

    def where(self, wanted: Callable[[str], bool]) -> "Listing":
        """Return this list of a folder's files with only the paths for which `wanted` is true."""
        passed_over = {path: reason for path, reason in self.passed_over.items() if wanted(path)}
        return Listing(list(filter(wanted, self.files)), passed_over)

    @property
    def lacking(self) -> dict[str, str]:
        """The files and submodules that the repository has and this checkout lacks, each with the reason."""
        return {path: why for path, why in self.passed_over.items() if why in (SPARSE, EMPTY_SUBMODULE)}

    def with_sparse_files(self) -> "Listing":
        """Return this list of a folder's files, plus those that git's sparse checkout leaves out."""
        sparse = {path for path in self.lacking if not path.endswith("/")}
        others = {path: why for path, why in self.passed_over.items() if path not in sparse}
        return Listing(sorted([*self.files, *sparse]), others) if sparse else self


def list_files(folder: Path, start: str = "") -> Listing:
    """List the files in a folder that are not ignored, through git if it can.

    `start` limits the listing to one subfolder, and ends in a slash.
    """
    listing, skips = Listing([], {}), {}
    inside = folder.resolve()
    if may_be_in_repository(inside):
        from zag_audit.project.git_index import indexed_files, submodule_paths

        # Git lists nothing in a folder that it ignores, such as an unpacked download.
        skips = (indexed_files(folder, start) if start else {}) or indexed_files(folder)
    paths = {path for path in skips or walk(folder) if path.startswith(start)}
    for path in outside_packs(folder, sorted(paths)):
        if reason := _why_unreadable(inside, f"{inside}/{path}"):
            name = path.rstrip("/")
            reason = SPARSE if reason == _DELETED and skips.get(path) else reason
            listing.passed_over[f"{name}/" if (inside / path).is_dir() else name] = reason
        else:
            listing.files.append(path)
    if SPARSE in listing.passed_over.values():
        for name in sorted(submodule_paths(folder) & listing.passed_over.keys()):
            listing.passed_over[f"{name}/"] = listing.passed_over.pop(name)
    return listing


def _why_unreadable(folder: Path, file: str) -> str | None:
    """Return the reason why a listed path cannot be read as a file, or None."""
    try:
        mode = os.lstat(file).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return _DELETED
    except OSError:
        return None  # reading it will say what is wrong
    if stat.S_ISLNK(mode):
        target = Path(os.path.realpath(file))
        return None if target.is_relative_to(folder) and target.is_file() else "a link to no file in the root"
    if stat.S_ISDIR(mode):
        return INNER_REPOSITORY if os.path.lexists(f"{file}/.git") else _why_folder_unreadable(file)
    return None if stat.S_ISREG(mode) else "not a regular file"


def _why_folder_unreadable(file: str) -> str:
    """Return the reason to report for a path that git lists as a file but that is a folder on disk.

    An empty folder is taken for a submodule that is not checked out.
    """
    return "not a regular file" if any(Path(file).glob("*")) else EMPTY_SUBMODULE


def walk(root: Path) -> Iterator[str]:
    """Yield the files below `root` without git, leaving out `.gitignore` matches and virtual environments."""
    folders: list[tuple[str, list[tuple[str, Any]]]] = [("", [])]
    while folders:
        prefix, rules = folders.pop()
        try:
            entries = list(os.scandir(root / prefix))
        except OSError as error:
            hint = "Check its permissions, or add it to .gitignore."
            raise ZagError(
                f"Cannot list the folder: {error.strerror}.", hint, Location(prefix or ".")
            ) from error
        if (ignore_file := root / prefix / ".gitignore").is_file():
            rules = [(prefix, _ignore_rules(ignore_file)), *rules]
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = prefix + entry.name + ("/" if is_folder else "")
            matches = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
            if entry.name in _VERSION_CONTROL or next((v for v in matches if v is not None), False):
                continue
            if not is_folder:
                yield path
            elif not (root / path / "pyvenv.cfg").exists():
                folders.append((path, rules))


def _ignore_rules(file: Path) -> Any:
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines():
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except Exception:  # git passes over a line that it cannot read
            continue
    return GitIgnoreSpec(patterns)
