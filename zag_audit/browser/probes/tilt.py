"""The probe for functions that need a device to be tilted or shaken."""

from zag_audit.browser.probes.keys import offline
from zag_audit.browser.probes.probe import Observations, Probe, observations
from zag_audit.browser.screenshots import Camera
from zag_audit.browser.tab import ZAG, Tab


async def _run(tab: Tab, _: Camera) -> Observations:
    if not await _ask(tab, "listens"):
        return {}
    has_control = await _ask(tab, "hasControl")
    # A shake may undo or send something, so the page is offline until it has been thrown away.
    async with offline(tab):
        seen = observations(await tab.call("tilt.run", has_control))
        await tab.page.goto("about:blank")
    await tab.reload()
    return seen


async def _ask(tab: Tab, function: str) -> bool:
    """Call a function of tilt.js that needs to see the page's event listeners."""
    wanted = {"expression": f"{ZAG}.tilt.{function}(getEventListeners)", "includeCommandLineAPI": True}
    return (await tab.session.send("Runtime.evaluate", wanted))["result"].get("value") is True


TILT = Probe("tilt", ("device-motion",), _run)
