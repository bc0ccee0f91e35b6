"""Scans a list of pages in several tabs at once. A page that fails ends alone, and the rest go on."""

import asyncio
import gc
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.browser.chromium import BrowserSettings, Chromium, web_origin, within
from zag_audit.browser.missing_files import missing_error, not_allowed
from zag_audit.browser.page_test import PageTest
from zag_audit.browser.screenshots import Camera
from zag_audit.browser.selection import RuleSelection
from zag_audit.browser.server import SiteServer
from zag_audit.browser.stored_scheme import in_light, stored_items
from zag_audit.browser.tab import Tab, page_path
from zag_audit.browser.traffic import Traffic
from zag_audit.claims.record.scans import PageScan, ScanSources
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location
from zag_audit.ledger.importers.pages import Element, RuleResult
from zag_audit.project.addresses import masked, masked_address, public_address, secrets_in
from zag_audit.project.pages import Page
from zag_audit.readers.accessibility.holdings import UNKNOWN
from zag_audit.workspace.redaction import Redactor

_PAGES_PER_TAB = 25  # then a new tab frees what the old one has gathered
_SHORTEST_SECRET = 8


class ScanOptions(Struct, frozen=True, kw_only=True):
    """What a scan runs, and how."""

    rules: RuleSelection
    in_dark: bool
    same_origin: bool
    screenshots: bool
    jobs: int
    is_recorded: bool


class Scanner:
    """One scan. `sources` is complete once `scan` has given its last page."""

    def __init__(self, root: Path, settings: BrowserSettings, options: ScanOptions) -> None:
        self._root, self._options = root, options
        self._settings = replace(settings, state=settings.state and in_light(settings.state))
        self._servers: dict[Path, SiteServer] = {}
        self._redactor = Redactor(os.environ)
        self.sources = ScanSources()

    def scan(self, pages: Sequence[Page]) -> Iterator[PageScan]:
        """Yield the result of each page as it ends."""
        with asyncio.Runner() as runner:
            done: asyncio.Queue[PageScan | None] = asyncio.Queue()
            work = runner.get_loop().create_task(self._scan(pages, done))
            work.add_done_callback(lambda _: done.put_nowait(None))
            try:
                while result := runner.run(done.get()):
                    yield result
                work.result()
            finally:
                work.cancel()
                runner.run(asyncio.wait([work]))
                for server in self._servers.values():
                    server.close()
                    self.sources.files.update(server.asked)

    async def _scan(self, pages: Sequence[Page], done: "asyncio.Queue[PageScan | None]") -> None:
        waiting = iter(pages)
        async with Chromium(self._settings, "A scan") as chromium:
            self.sources.versions["Chromium"] = chromium.version
            jobs = range(min(self._options.jobs, len(pages)))
            await asyncio.gather(*(self._work(chromium, waiting, done) for _ in jobs))

    async def _work(
        self, chromium: Chromium, waiting: Iterator[Page], done: "asyncio.Queue[PageScan | None]"
    ) -> None:
        """Test pages in one tab until none is left. A page that had an error leaves its tab unusable."""
        tab: Tab | None = None
        has_failed = False
        for page in waiting:
            url = self._address(page)
            origin = web_origin(url)
            if tab and (has_failed or tab.origin != origin or tab.visits >= _PAGES_PER_TAB):
                await tab.close()
                tab = None
                gc.collect()
            tab = tab or await Tab.open(
                chromium,
                self._settings,
                origin,
                is_served=bool(page.file),
                same_origin=self._options.same_origin,
            )
            result = await self._test(tab, page, url)
            has_failed = result.error is not None
            done.put_nowait(result)

    async def _test(self, tab: Tab, page: Page, url: str) -> PageScan:
        options, error, test, moved = self._options, None, None, None
        needed: list[str] = []
        traffic = Traffic(tab.page, self.sources.loads) if options.is_recorded and not page.file else None
        secrets = [*([] if page.file else secrets_in(url)), *_stored_values(self._settings.state or {})]

        def clean(text: str) -> str:
            return self._redactor.clean(masked(text, secrets))

        try:
            # 1. Load the page. The results for an address that has moved go under the address that it led to.
            await within(self._settings, tab.visit(url), "The page did not load in time")
            is_undrawn = tab.is_undrawn
            if traffic:
                self.sources.loads |= {load.url: load for load in await traffic.loads()}
            secrets += await self._cookies(tab)
            if page_path(tab.address) != page_path(url) or web_origin(tab.address) != tab.origin:
                moved = clean(masked_address(tab.address).removeprefix(tab.origin if page.file else ""))
            if moved and not page.file:
                self._require_within(url, tab.address)
                page = replace(page, name=moved)
            # 2. Test it. A page that is blank or lacks a style or script keeps its results, but is an error.
            test = PageTest(
                tab, Camera(tab, self._root if options.screenshots else None, page.name, clean), options.rules
            )
            await test.run(options.in_dark)
            secrets += await self._cookies(tab)
            if needed := not_allowed(map(clean, tab.missing.names), self._settings.allowed_missing):
                raise missing_error(needed, _remedy(needed, options.same_origin))
            if is_undrawn:
                raise ZagError(
                    "Its scripts have drawn nothing.", "Check them for errors, or give --wait-for."
                )
        except ZagError as failure:
            error = failure
        if test and test.axe_version:
            self.sources.versions["axe-core"] = test.axe_version
        is_partial = error or tab.missing.names or (options.same_origin and tab.foreign)
        implied = [UNKNOWN] * bool(is_partial) + ["sign-in"] * (self._settings.state is not None)
        return PageScan(
            page=page,
            results=[_cleaned(result, clean) for result in test.results.values()] if test else [],
            foreign=list(map(clean, tab.foreign)),
            missing=list(map(clean, tab.missing.names)),
            needed=needed,
            holds=sorted({*(test.holds if test else ()), *implied}),
            redirected_to=moved,
            error=error and ZagError(clean(error.message), error.hint, Location(page.name)),
        )

    def _require_within(self, asked: str, reached: str) -> None:
        """Refuse to record an address that led outside its own path, as an ended session's pages do."""
        if self._options.is_recorded and not f"{page_path(reached)}/".startswith(f"{page_path(asked)}/"):
            hint = "List that address in its place. If it asks you to sign in, give a new --state."
            raise ZagError(f"It leads to another page, {public_address(reached)}.", hint)

    async def _cookies(self, tab: Tab) -> list[str]:
        """Return the values that a signed-in session's cookies have now."""
        if self._settings.state is None:
            return []
        cookies = await within(self._settings, tab.page.context.cookies(), "The page did not answer")
        return _stored_values({"cookies": cookies})

    def _address(self, page: Page) -> str:
        if not (page.file and page.site):
            return page.given
        if page.site not in self._servers:
            self._servers[page.site] = SiteServer(page.site, self._root)
        return self._servers[page.site].address(page.file)


def _stored_values(state: dict[str, Any]) -> list[str]:
    """Return the values of the cookies and local storage in a browser's state, longest first."""
    items = [*state.get("cookies", ()), *stored_items(state)]
    forms = {form(item["value"]) for item in items for form in (str, quote, unquote)}
    return sorted((form for form in forms if len(form) >= _SHORTEST_SECRET), key=len, reverse=True)


def _remedy(needed: Sequence[str], same_origin: bool) -> str:
    """Return how to make missing files load. A file of the page's own origin goes by its path."""
    if any(name.startswith("/") for name in needed):
        return "Check the file's address, and that you named the root of a built site."
    if same_origin:
        return "--same-origin blocks other sites. Leave it out to test the page as visitors get it."
    return "Check the file's address, and that this computer can reach it."


def _cleaned(result: RuleResult, clean: Callable[[str], str]) -> RuleResult:
    """Return a rule's result with the secrets taken out of its elements."""
    if not (result.failed or result.undecided):
        return result
    failed, undecided = (
        tuple(Element((clean(each.selector),), clean(each.detail)) for each in elements)
        for elements in (result.failed, result.undecided)
    )
    return replace(result, failed=failed, undecided=undecided)
