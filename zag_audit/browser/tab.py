"""A browser tab that loads one page after another, and calls our scripts in them.

One tab serves many pages, since a new one would cost a new process and a new compilation of axe-core.
"""

import asyncio
import json
import re
import socket
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from msgspec import to_builtins

from zag_audit.browser.chromium import INSTALL, BrowserSettings, Chromium, go_to
from zag_audit.browser.missing_files import MissingFiles
from zag_audit.browser.stored_scheme import Scheme, chosen, stored_items
from zag_audit.core.errors import ZagError
from zag_audit.project.addresses import public_address

ZAG = 'window[Symbol.for("zag")]'
"""The expression by which a page's scripts of ours are reached."""

MOST_REDIRECTS = 10
_QUIET_MS = 40
_SECONDS_TO_SETTLE = 3
_CONTENT = ("document", "stylesheet", "script", "xhr", "fetch")


class Tab:
    """A tab in a context of its own, for the pages of one origin."""

    def __init__(self, page: Any, session: Any, settings: BrowserSettings, origin: str) -> None:
        self.page = page
        """The playwright page."""
        self.session = session
        """The page's DevTools session, which is several times as fast as playwright's own calls."""
        self.settings, self.origin = settings, origin
        self.scheme: Scheme = "light"
        self.visits = 0
        self.foreign: dict[str, None] = {}
        """The addresses at other origins that the present page has asked for."""
        self.missing = MissingFiles(page, origin)
        self.address = ""
        """The address at which the present page ended, after any redirect."""
        self.is_undrawn = False
        """Whether the present page's scripts have drawn nothing, or only a sign that it is loading."""
        self._url = ""
        self._pending: set[Any] = set()
        self._navigations = 0
        self._is_loading = False
        self._problem: asyncio.Future[ZagError] = asyncio.Future()
        self._refuser: socket.socket | None = None
        page.on("request", self._on_request)
        page.on("requestfinished", self._pending.discard)
        page.on("requestfailed", self._pending.discard)
        page.on("response", self._on_response)
        page.on("dialog", self._on_dialog)
        page.on("popup", lambda popup: popup.close())

    @classmethod
    async def open(
        cls, chromium: Chromium, settings: BrowserSettings, origin: str, *, is_served: bool, same_origin: bool
    ) -> Self:
        """Open a tab. With `same_origin`, it can reach no other origin, by any kind of request."""
        options: dict[str, Any] = {"service_workers": "block"}
        refuser = socket.socket() if same_origin else None
        if refuser:
            # The proxy for all other origins is a port that we hold, and on which nothing listens.
            refuser.bind(("127.0.0.1", 0))
            scheme, _, host = origin.partition("://")
            host += "" if urlsplit(origin).port else ":443" if scheme == "https" else ":80"
            options["proxy"] = {
                "server": f"127.0.0.1:{refuser.getsockname()[1]}",
                "bypass": f"<-loopback>,{host}",
            }
        context = await chromium.new_context(**options)
        await context.add_init_script(_scripts(is_served or same_origin, settings.state is not None))
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page), settings, origin)
        tab._refuser = refuser
        return tab

    @property
    def has_stored_scheme(self) -> bool:
        """Whether the signed-in state holds a choice of colour scheme, which `reload` sets to `scheme`."""
        state = self.settings.state or {}
        return bool(chosen([*state.get("cookies", ()), *stored_items(state)], "dark"))

    async def close(self) -> None:
        from playwright.async_api import Error

        with suppress(Error):
            await self.page.context.close()
        if self._refuser:
            self._refuser.close()

    async def visit(self, url: str) -> None:
        """Load a new page in the light scheme."""
        self._url, self.foreign, self.missing.names = url, {}, {}
        self.visits += 1
        await self.set_scheme("light")
        await self.reload()

    async def reload(self) -> None:
        """Load the present page afresh, and wait until it has settled."""
        if self.address:
            await self._forget()
        if "#" in self._url:  # or the browser would only scroll
            await self.page.goto("about:blank")
        self._navigations, self._is_loading, self.missing.is_online = 0, True, True
        self._pending.clear()
        loading = asyncio.create_task(self._load())
        try:
            ends: list[asyncio.Future[Any]] = [loading, self._problem]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._is_loading = self.missing.is_online = False  # a probe may take the page offline
            loading.cancel()
        if self._problem.done():
            loading.add_done_callback(lambda task: task.cancelled() or task.exception())
            raise self._problem.result()
        await loading

    async def set_scheme(self, scheme: Scheme) -> None:
        if scheme != self.scheme:
            self.scheme = scheme
            await self.page.emulate_media(color_scheme=scheme)

    async def call(self, function: str, *arguments: object) -> Any:
        """Call a function of our scripts in the main frame, such as "axe.run", and return its result."""
        return await self.evaluate(f"{ZAG}.{function}(...{json.dumps(to_builtins(arguments))})")

    async def evaluate(self, expression: str) -> Any:
        """Return the value of a JavaScript expression in the main frame, after awaiting it."""
        wanted = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        answer = await self.session.send("Runtime.evaluate", wanted)
        if failure := answer.get("exceptionDetails"):
            reason = failure.get("exception", {}).get("description", failure["text"]).partition("\n")[0]
            raise ZagError(f"Cannot test the page: {reason.rstrip('.')}.", "Check that it is an HTML page.")
        return answer["result"].get("value")

    async def _forget(self) -> None:
        """Drop the cookies and storage that the last load added.

        Those that a signed-in state names keep their latest values, since a session may renew its tokens.
        A choice of colour scheme among them is set to the present scheme.
        """
        state, context = self.settings.state or {}, self.page.context
        stored = stored_items(state)
        await self.call("forget", [item["name"] for item in stored], chosen(stored, self.scheme))
        if not state:
            wanted = {"origin": self.origin, "storageTypes": "cookies,indexeddb"}
            await self.session.send("Storage.clearDataForOrigin", wanted)
            return
        for name in {each["name"] for each in await context.cookies()} - {
            c["name"] for c in state["cookies"]
        }:
            await context.clear_cookies(name=name)
        if values := chosen(state["cookies"], self.scheme):
            await context.add_cookies(
                [
                    each | {"value": values[each["name"]]}
                    for each in state["cookies"]
                    if each["name"] in values
                ]
            )

    async def _load(self) -> None:
        from playwright.async_api import Error

        try:
            await go_to(self.page, self._url, self.settings)
        except Error as error:
            if self._refuser and re.search("ERR_(PROXY|TUNNEL)_CONNECTION_FAILED", error.message):
                hint = "Scan the address that it leads to, or leave out --same-origin."
                raise ZagError("It redirects to another origin.", hint) from error
            if "interrupted by another navigation" not in error.message:
                raise
        deadline = time.monotonic() + _SECONDS_TO_SETTLE
        while True:
            navigations = self._navigations
            try:
                await self.call("quiet", _QUIET_MS, 10 * _QUIET_MS)
                may_wait = time.monotonic() < deadline
                if not (self._pending and may_wait) and (facts := await self.call("settle", may_wait)):
                    break
            except Error:
                if navigations == self._navigations and not self._pending:  # so it was no redirect
                    raise
            await asyncio.sleep(0.01)
        self.address, self.is_undrawn = facts["address"], facts["isUndrawn"]
        for url in facts["refusedStyles"]:
            self.missing.add(url)
        if self.address.startswith("chrome-error:"):
            raise ZagError("It leads to a page that does not load.", "Check where it redirects.")
        if facts["asksForPassword"] and page_path(self.address) != page_path(self._url):
            hint = "Give a signed-in browser state with --state, or save a new one."
            raise ZagError(f"It leads to the sign-in page {public_address(self.address)}.", hint)

    def _on_request(self, request: Any) -> None:
        if request.url.startswith(("http:", "https:")) and not request.url.startswith(f"{self.origin}/"):
            self.foreign[public_address(request.url)] = None
        if request.resource_type in _CONTENT:
            self._pending.add(request)
        if request.resource_type == "document" and request.frame == self.page.main_frame:
            self._navigations += 1
            if self._navigations > MOST_REDIRECTS:
                self._stop(ZagError("It redirects in a loop.", "Check it in a browser."))

    def _on_response(self, response: Any) -> None:
        if response.status < 400:
            return
        request = response.request
        self._pending.discard(request)
        if request.resource_type == "document" and request.frame == self.page.main_frame:
            self._stop(ZagError(f"The server answered with status {response.status}.", "Check the address."))

    async def _on_dialog(self, dialog: Any) -> None:
        from playwright.async_api import Error

        is_farewell = dialog.type == "beforeunload"
        if not is_farewell:
            self._stop(
                ZagError(f"It opens a dialog ({dialog.type}) as it loads.", "Scan a page that does not.")
            )
        with suppress(Error):
            await (dialog.accept() if is_farewell else dialog.dismiss())

    def _stop(self, problem: ZagError) -> None:
        if self._is_loading and not self._problem.done():
            self._problem.set_result(problem)


def page_path(url: str) -> str:
    """Return the path of an address, in the form that all names of one page share."""
    return urlsplit(url).path.removesuffix(".html").removesuffix("index").rstrip("/")


@cache
def _scripts(stays_on_origin: bool, is_signed_in: bool) -> str:
    """Return the script that starts each document. Each file but page.js returns what `zag.NAME` holds."""
    package = find_spec("axe_playwright_python")
    if not (package and package.origin and find_spec("PIL")):
        raise ZagError('A scan needs the "browser" extra.', INSTALL)
    axe, here = Path(package.origin).with_name("axe.min.js").read_text("utf-8"), Path(__file__).parent
    options = json.dumps({"staysOnOrigin": stays_on_origin, "isSignedIn": is_signed_in})
    modules = (
        f"zag.{file.stem} = (() => {{\n{file.read_text('utf-8')}\n}})();"
        for file in (here / "axe.js", *sorted(here.glob("probes/*.js")))
    )
    return "\n".join(
        [
            f"(() => {{ const zag = {ZAG} = {{}}, options = {options};",
            # The page's own module loader must not take the library for one of its modules.
            f"function loadAxe(define, module, exports) {{\n{axe}\nreturn window.axe; }}",
            (here / "page.js").read_text("utf-8"),
            *modules,
            "})();",
        ]
    )
