"""The driver that `scan` and `snapshot` share: it starts Chromium, opens pages, and limits their time."""

import asyncio
import os
import shutil
from collections.abc import Awaitable
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.project.addresses import public_text, without_login

T = TypeVar("T")

INSTALL = "Run: pip install playwright axe-playwright-python pillow"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # A visitor's browser may let sound start by itself, so ours does.
    "--autoplay-policy=no-user-gesture-required",
    "--disable-smooth-scrolling",
    # Loads images and frames far down the page too, and keeps the mouse that playwright would set here.
    "--blink-settings=lazyLoadEnabled=false,"
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)


class BrowserSettings(Struct, frozen=True, kw_only=True):
    """The browser's path, window size, time limit and other settings, as the user gave them."""

    program: str | None
    width: int
    height: int
    wait_for: str | None
    seconds: float
    sandbox: bool
    allowed_missing: tuple[str, ...] = ()
    """Patterns for the style sheets and scripts that a page may lack."""
    state: dict[str, Any] | None = None
    """The cookies and local storage of a signed-in browser, in the form that playwright saves."""


class Chromium:
    """A running Chromium, as an asynchronous context manager. It starts again if it has crashed."""

    def __init__(self, settings: BrowserSettings, purpose: str) -> None:
        """`purpose` starts the message if the extra is missing, as in "A scan"."""
        self._settings, self._program = settings, _find_browser(settings.program)
        try:
            from playwright.async_api import async_playwright
        except ImportError as error:
            raise ZagError(f'{purpose} needs the "browser" extra.', INSTALL) from error
        self._driver = async_playwright()
        self._starting = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._playwright = await self._driver.start()
        try:
            await self._launch()
        except BaseException:
            await self._playwright.stop()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._playwright.stop()  # which closes the browser

    @property
    def version(self) -> str:
        return self._browser.version

    async def new_context(self, **options: Any) -> Any:
        """Return a new playwright context, with no time limit of its own."""
        async with self._starting:
            if not self._browser.is_connected():
                await self._launch()
        settings: Any = self._settings
        context = await self._browser.new_context(
            viewport={"width": settings.width, "height": settings.height},
            storage_state=settings.state,
            accept_downloads=False,
            **options,
        )
        context.set_default_timeout(0)
        return context

    async def _launch(self) -> None:
        from playwright.async_api import Error

        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox will not start as root
        try:
            self._browser = await self._playwright.chromium.launch(
                executable_path=self._program,
                args=_FLAGS,
                chromium_sandbox=self._settings.sandbox and not is_root,
            )
        except Error as error:
            hint = "Check that it is Chromium and that it runs. In a container, it may need --no-sandbox."
            raise ZagError(f"Cannot start {self._program}.", hint) from error


async def go_to(page: Any, url: str, settings: BrowserSettings) -> None:
    """Load an address in a playwright page, and wait for the element that the user has named, if any."""
    response = await page.goto(url)
    if response and response.status >= 400:
        raise ZagError(f"The server answered with status {response.status}.", "Check the address.")
    if settings.wait_for:
        await page.wait_for_selector(settings.wait_for)


async def within(settings: BrowserSettings, work: Awaitable[T], too_slow: str) -> T:
    """Await some work on a page. Raise `ZagError` if the browser fails, or with `too_slow` if time is up."""
    from playwright.async_api import Error

    try:
        return await asyncio.wait_for(work, settings.seconds)
    except TimeoutError as error:
        hint = "Raise --timeout" + (", or check --wait-for." if settings.wait_for else ".")
        raise ZagError(f"{too_slow} ({settings.seconds:g} s).", hint) from error
    except Error as error:
        reason = public_text(error.message.partition("\n")[0].split(": ", 1)[-1]).rstrip(".")
        raise ZagError(f"Cannot read the page: {reason}.", "Check that it opens in a browser.") from error


def web_origin(url: str) -> str:
    """Return the scheme, host and port of an address, as a browser writes them."""
    parts = urlsplit(without_login(url))
    return f"{parts.scheme}://{parts.netloc.lower()}".removesuffix(
        ":443" if parts.scheme == "https" else ":80"
    )


def _find_browser(given: str | None) -> str:
    """Return the path of the given browser, or of the first Chromium on `PATH`. Raise `ZagError` if none."""
    if found := next(filter(None, map(shutil.which, [given] if given else _BROWSERS)), None):
        return found
    message = f'Cannot find the browser "{given}".' if given else "Cannot find Chromium on PATH."
    raise ZagError(message, "Install Chromium or Chrome, or give its path with --browser.")
