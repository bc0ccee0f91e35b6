"""The styles and scripts that a page did not get. Without them, a test of it may pass wrongly."""

import glob
import shlex
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlsplit

from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.ledger.scan_status import MISSING_FILES
from zag_audit.project.addresses import public_address

_MOST_OPTIONS = 10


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


def not_allowed(missing: Iterable[str], allowed: Sequence[str]) -> list[str]:
    """Return the missing files that match none of the patterns of `--allow-missing`."""
    return sorted(name for name in missing if not any(fnmatchcase(name, each) for each in allowed))


def missing_error(needed: Sequence[str], hint: str) -> ZagError:
    """Return the error of a page that did not get these files."""
    return ZagError(f"{MISSING_FILES} {brief_list(needed)}, so it may not look as it should.", hint)


def how_to_allow(needed: Sequence[str]) -> str:
    """Return advice with the options that accept these files, so that one more run is enough."""
    options = " ".join(f"--allow-missing {shlex.quote(glob.escape(name))}" for name in needed[:_MOST_OPTIONS])
    more = " (there are more, and * matches any characters)" * (len(needed) > _MOST_OPTIONS)
    return f"For each file that does not affect the page, such as analytics, add its option{more}: {options}"
