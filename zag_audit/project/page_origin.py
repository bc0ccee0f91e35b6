"""The binding of a new accessibility tree to the files that its page loaded."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.project.git_index import ignored_files
from zag_audit.project.page_files import file_digest_in, path_in, repository_digest
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.tree import TreeOrigin

LIFETIME = timedelta(days=30)
"""How long a scan or a saved accessibility tree counts as current, if its page is not a repository file.

Such a page can change with no sign in the repository.
"""


class PageResource(NamedTuple):
    """One resource, such as a script or an image, that the browser requested while it loaded a web page."""

    url: str
    sha256: str | None = None
    """The digest of the HTTP response's body, with CRLF read as LF. None if it failed or did not finish."""
    is_page: bool = False


def local_file(url: str) -> Path | None:
    """Return the file that a file:// address names, or None for any other address."""
    if not url.lower().startswith("file:"):
        return None
    from urllib.request import url2pathname  # it loads SSL and mail, which would slow every command

    return Path(url2pathname(url.partition("://")[2].split("?")[0].split("#")[0].removeprefix("localhost")))


def origin_of(project: Project, page: Path | str, loads: Sequence[PageResource], started: int) -> TreeOrigin:
    """Return the origin of a new accessibility tree: its page, and the digests of the files that it loaded.

    `page` is a file, or an address with no secret in it. `started` is when the browser began, in nanoseconds.
    """
    root, finder = project.root, FileFinder(project)
    # 1. Trace each loaded resource to files in the repository, and hash those.
    found = [(load, finder.paths(load)) for load in loads]
    own = path_in(root, page) if isinstance(page, Path) else None
    paths = {path for _, paths in found for path in paths} | (
        {own} if own and file_digest_in(root, own) else set()
    )
    project.checkout.require_contents(*sorted(paths))
    files = {path: file_digest_in(root, path) for path in paths}
    # 2. Refuse a file that was written while the browser ran.
    for path in filter(files.get, paths):
        if started <= (root / path).stat().st_mtime_ns <= time.time_ns():
            message = "The file changed while the browser read the page."
            raise ZagError(message, "Run the command again.", Location(path))
    # 3. If a resource came from no file, bind the tree to the whole repository.
    #    If the page itself came from no file, the tree also expires.
    unbound = [load for load, paths in found if not paths]
    return TreeOrigin(
        source=own or (page.name if isinstance(page, Path) else page),
        sha256=files.get(own or "") or "",
        files=files,
        repository=repository_digest(project) if unbound else "",
        expires=project.today + LIFETIME if any(load.is_page for load in unbound) else None,
    )


class FileFinder:
    """A finder of the repository files, git-ignored ones too, behind the URLs that a web page loaded."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def paths(self, load: PageResource) -> list[str]:
        """Return the repository paths of a file that a web page loaded, such as a script.

        A file:// URL gives the path itself. Any other URL is matched by file name and the response's digest.
        """
        root = self._project.root
        if file := local_file(load.url):
            path = path_in(root, file)
            is_ours = Path(os.path.realpath(file)).is_relative_to(root)
            return [path] if path and is_ours and not os.path.isdir(file) else []  # noqa: PTH112, for long names
        if not load.sha256:
            return []
        # The name must fit too. An answer such as "[]" can equal a file that has nothing to do with it.
        name = unquote(urlsplit(load.url).path.rpartition("/")[2])
        names = (name, f"{name}.html", "index.html", "index.htm")
        alike = {path for name in names for path in self._by_name.get(name, ())}
        return [path for path in alike if file_digest_in(root, path) == load.sha256]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self._project.all_files, *ignored_files(self._project.root)):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name
