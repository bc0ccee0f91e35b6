"""Presses real keys in a tab, and calls our scripts in any of its frames."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from zag_audit.browser.tab import ZAG, Tab
from zag_audit.ledger.importers.pages import Element


class Document:
    """The document of a tab's main frame, or of a frame within it."""

    def __init__(self, tab: Tab, frame: Any = None, path: Element | None = None) -> None:
        """`frame` is a playwright frame, and `path` names its element."""
        self.tab, self.frame, self.path = tab, frame, path or Element()

    async def call(self, function: str, *arguments: object) -> Any:
        if self.frame is None:
            return await self.tab.call(function, *arguments)
        return await self.frame.evaluate(f"{ZAG}.{function}(...{json.dumps(arguments)})")

    def element(self, described: Any, detail: str | None = None) -> Element:
        """Return an element that a script of this document has described, with the frames that lead to it."""
        steps = (step if isinstance(step, str) else tuple(step) for step in described["target"])
        return Element((*self.path.target, *steps), described["detail"] if detail is None else detail)

    async def frames(self) -> list["Document"]:
        """Return the documents of the frames in this one that the Tab key enters."""
        describe = (
            f"e => e.tabIndex >= 0 && !e.closest('[inert]') && {ZAG}.basics.hasBox(e)"
            f" && e.clientWidth > 1 && e.clientHeight > 1 && {ZAG}.describe(e)"
        )
        frames = (self.frame or self.tab.page.main_frame).child_frames
        owners = await asyncio.gather(*(each.frame_element() for each in frames), return_exceptions=True)
        return [
            Document(self.tab, frame, self.element(described))
            for frame, owner in zip(frames, owners, strict=True)
            if not isinstance(owner, BaseException) and (described := await owner.evaluate(describe))
        ]

    async def press(self, keys: str) -> None:
        """Press a key, or several together such as "Shift+Tab", by their names in playwright."""
        await self.tab.page.keyboard.press(keys)


@asynccontextmanager
async def offline(tab: Tab, is_needed: bool = True) -> AsyncIterator[None]:
    """Keep a page off the network, so that no key of ours changes anything on its server."""
    if is_needed:
        await tab.page.context.set_offline(True)
    try:
        yield
    finally:
        if is_needed:
            await tab.page.context.set_offline(False)
