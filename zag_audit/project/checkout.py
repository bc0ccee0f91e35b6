"""`Checkout`, which tells which parts of a repository the gate cannot read in this checkout."""

from functools import cached_property
from pathlib import Path

from zag_audit.core.git_files import may_be_sparse
from zag_audit.core.unfetched_files import POINTER, SUBMODULE, UnfetchedError, is_pointer_file
from zag_audit.project.files import INNER_REPOSITORY, Listing, list_files
from zag_audit.project.globs import matcher, may_match_inside


class Checkout:
    """A work tree's file listing, with its sparse files, Git LFS pointers and submodules.

    A submodule's path ends in a slash.
    """

    def __init__(self, root: Path, exclude: tuple[str, ...]) -> None:
        self._root = root
        self._exclude = exclude
        self._listing: Listing | None = None
        self._lacking: dict[str, str] = {}
        self._absent_submodules: list[str] = []

    def listing(self) -> Listing:
        """Return the files in the work tree. Git is asked once."""
        if self._listing is None:
            self._listing = list_files(self._root)
            self._lacking = self._listing.lacking
            self._absent_submodules = [path for path in self._lacking if path.endswith("/")]
        return self._listing

    @property
    def lacking(self) -> dict[str, str]:
        """The files that a sparse checkout leaves out and the empty git submodules, each with the reason.

        Listing all files is slow, so this starts a listing only in a sparse checkout. Elsewhere it is empty
        until something else has listed the files.
        """
        if self._listing is None and self._may_be_sparse:
            self.listing()
        return self._lacking

    def why_lacking(self, path: str) -> str | None:
        """Return the reason why the repository may have `path` though this checkout does not, or None."""
        lacking = self.lacking
        return lacking.get(next(filter(path.startswith, self._absent_submodules), path))

    def why_unfetched(self, path: str) -> str | None:
        """Return the reason why this checkout cannot give the contents of `path`, or None if it can."""
        return self._why_unavailable(path) or (POINTER if is_pointer_file(self._root / path) else None)

    def require(self, *paths: str) -> None:
        """Raise `UnfetchedError` if a path is a submodule or the checkout lacks it. No file is opened."""
        for path in paths:
            if reason := self._why_unavailable(path):
                raise UnfetchedError(path, reason)

    def require_contents(self, *paths: str) -> None:
        """Raise `UnfetchedError` if a path is a submodule or a Git LFS pointer, or the checkout lacks it."""
        for path in paths:
            if reason := self.why_unfetched(path):
                raise UnfetchedError(path, reason)

    def absent(self, patterns: tuple[str, ...], suffixes: tuple[str, ...] = ("",)) -> list[str]:
        """Return the files and submodules that the path patterns may match but this checkout lacks."""
        return [
            path
            for path in self.lacking
            if (
                self._may_match_in(patterns, path)
                if path.endswith("/")
                else self._matches_file(patterns, suffixes, path)
            )
        ]

    def matching_submodules(
        self, patterns: tuple[str, ...] | None, suffixes: tuple[str, ...] = ("",)
    ) -> list[str]:
        """Return the git submodules in which the path patterns match a file, or could once it is fetched."""
        if not patterns:
            return []
        return [
            folder
            for folder, why in self.listing().passed_over.items()
            if (why == INNER_REPOSITORY or folder in self._absent_submodules)
            and self._may_match_in(patterns, folder)
            and (folder in self._lacking or self._holds_a_match(patterns, suffixes, folder))
        ]

    @cached_property
    def _may_be_sparse(self) -> bool:
        return may_be_sparse(self._root)

    def _why_unavailable(self, path: str) -> str | None:
        return self.why_lacking(path) or (SUBMODULE if path.endswith("/") else None)

    def _matches_file(self, patterns: tuple[str, ...], suffixes: tuple[str, ...], path: str) -> bool:
        is_named = path.lower().endswith(suffixes) and matcher(patterns)(path)
        return is_named and not matcher(self._exclude)(path)

    def _may_match_in(self, patterns: tuple[str, ...], folder: str) -> bool:
        negated = tuple(each[1:] if each.startswith("!") else f"!{each}" for each in self._exclude)
        return may_match_inside(patterns, folder) and may_match_inside(("**", *negated), folder)

    def _holds_a_match(self, patterns: tuple[str, ...], suffixes: tuple[str, ...], folder: str) -> bool:
        from zag_audit.project.git_index import indexed_files

        for name in indexed_files(self._root / folder, other_repository=True):
            path = folder + name.rstrip("/")
            is_submodule = self._may_match_in(patterns, f"{path}/") and (self._root / path).is_dir()
            if is_submodule or self._matches_file(patterns, suffixes, path):
                return True
        return False
