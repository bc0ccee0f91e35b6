"""Reads a page's accessibility tree from Chromium."""

from contextlib import suppress
from typing import Any

from zag_audit.browser.chromium import BrowserSettings, Chromium, go_to, web_origin, within
from zag_audit.browser.missing_files import MissingFiles, how_to_allow, missing_error, not_allowed
from zag_audit.browser.traffic import Traffic
from zag_audit.project.page_origin import PageResource
from zag_audit.readers.accessibility.chromium.dom import (
    PLAIN_CONTROLS,
    STYLES,
    DefaultSizes,
    Dom,
    parse_snapshot,
)
from zag_audit.readers.accessibility.chromium.nodes import FRAME_TAGS, FrameSnapshot, build_tree
from zag_audit.readers.accessibility.tree import Node

# Boxes must not depend on the moment, or on how far the page has scrolled.
_SETTLE = """async () => {
  for (const element of document.querySelectorAll("*"))
    if (getComputedStyle(element).contentVisibility === "auto") element.style.contentVisibility = "visible";
  await document.fonts.ready;
  for (const animation of document.getAnimations())
    try { animation.finish(); } catch { animation.cancel(); }
}"""


async def capture(url: str, settings: BrowserSettings) -> tuple[Node, list[PageResource]]:
    """Open a page, and return its accessibility tree and the resources that the browser loaded for it."""
    async with Chromium(settings, "A snapshot") as chromium:
        context = await chromium.new_context(reduced_motion="reduce")
        # One limit for everything, since a page that is stuck in a script never answers.
        return await within(settings, _read_page(context, url, settings), "The page was not ready in time")


async def _read_page(context: Any, url: str, settings: BrowserSettings) -> tuple[Node, list[PageResource]]:
    page = await context.new_page()
    await page.set_content(PLAIN_CONTROLS)
    (plain,) = (await _documents(await context.new_cdp_session(page), set())).values()

    failures: set[str] = set()
    page.on("response", lambda response: failures.add(response.url) if response.status >= 400 else None)
    traffic, missing = Traffic(page), MissingFiles(page, web_origin(url))
    await go_to(page, url, settings)
    if needed := not_allowed(missing.names, settings.allowed_missing):
        remedy = "Check the file's address. A built site may need a web server."
        raise missing_error(needed, f"{remedy} {how_to_allow(needed)}")
    sessions = await _sessions(page, failures)
    root = build_tree(await _read_frame(next(iter(sessions)), sessions), DefaultSizes(plain))
    return root, await traffic.loads()


async def _sessions(page: Any, failures: set[str]) -> dict[str, tuple[Any, Dom]]:
    """Return each frame's DevTools session and document, by the frame's id. The main frame comes first."""
    from playwright.async_api import Error

    for frame in page.frames:
        if frame.url:
            await frame.evaluate(_SETTLE)
    sessions = [await page.context.new_cdp_session(page)]
    for frame in page.frames[1:]:
        # Only a frame from another site has a session of its own, and playwright cannot say which do.
        with suppress(Error):
            sessions.append(await page.context.new_cdp_session(frame))
    found: dict[str, tuple[Any, Dom]] = {}
    for session in sessions:
        found |= {id: (session, dom) for id, dom in (await _documents(session, failures)).items()}
    return found


async def _documents(session: Any, failures: set[str]) -> dict[str, Dom]:
    wanted = {"computedStyles": list(STYLES), "includeDOMRects": True}
    return parse_snapshot(await session.send("DOMSnapshot.captureSnapshot", wanted), failures)


async def _read_frame(id: str, sessions: dict[str, tuple[Any, Dom]]) -> FrameSnapshot:
    session, dom = sessions[id]
    accessible = (await session.send("Accessibility.getFullAXTree", {"frameId": id}))["nodes"]
    inner = {}
    for node_id, node in dom.items():
        if node.tag in FRAME_TAGS and node.bounds:
            holder = (await session.send("DOM.describeNode", {"backendNodeId": node_id}))["node"]
            inner_id = holder.get("frameId")
            inner[node_id] = await _read_frame(inner_id, sessions) if inner_id in sessions else None
    return FrameSnapshot(dom, accessible, inner)
