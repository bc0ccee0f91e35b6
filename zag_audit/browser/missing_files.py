"""The styles and scripts that a page did not get. Without them, a test of it may pass wrongly."""

import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlsplit

from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.project.addresses import public_address


class MissingFiles:
    """A recorder of the style sheets and scripts that fail to load in one playwright page."""

    def __init__(self, page: Any, origin: str) -> None:
        self._page, self._prefix = page, f"{origin}/"
        self.names: dict[str, None] = {}
        """The path of each such file at the page's origin, and the address of each other one."""
        self.is_online = True
        """Whether a request should get through. If not, its failure is no fault of the page."""
        page.on("response", lambda response: self._check(response.request, response.status >= 400))
        page.on("requestfailed", self._on_failure)

    def add(self, url: str) -> None:
        if url.startswith(("http:", "https:", "file:")):
            address = public_address(url)
            self.names[urlsplit(address).path if address.startswith(self._prefix) else address] = None

    def _on_failure(self, request: Any) -> None:
        # The browser aborts the requests of a page that it leaves.
        self._check(request, self.is_online and "ERR_ABORTED" not in str(request.failure))

    def _check(self, request: Any, has_failed: bool) -> None:
        if has_failed and request.resource_type in ("stylesheet", "script") and not request.service_worker:
            frame = request.frame  # what another site's frame lacks is that site's concern
            if frame == self._page.main_frame or frame.url.startswith((self._prefix, "about:")):
                self.add(request.url)


def require_loaded(missing: Sequence[str], allowed: Sequence[str], remedy: str) -> None:
    """Raise `ZagError` if a missing file matches none of the allowed patterns. `remedy` starts the hint."""
    if needed := sorted(name for name in missing if not any(fnmatchcase(name, each) for each in allowed)):
        hint = f"{remedy}. If it makes no difference, add --allow-missing {shlex.quote(needed[0])}"
        raise ZagError(f"The page did not get {brief_list(needed)}, so it may not look as it should.", hint)
