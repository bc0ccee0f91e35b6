"""Tests one page: axe-core and the probes, in the light and the dark scheme."""

from collections.abc import Awaitable, Iterable, Sequence
from functools import cache
from typing import TypeVar, get_args

from msgspec.structs import replace

from zag_audit.browser.axe import COLOUR_RULES, run_axe
from zag_audit.browser.chromium import within
from zag_audit.browser.probes import PROBES
from zag_audit.browser.probes.probe import Observation, Probe
from zag_audit.browser.screenshots import Camera
from zag_audit.browser.selection import RuleSelection
from zag_audit.browser.tab import Tab
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers.pages import Element, PageOutcome, RuleResult
from zag_audit.readers.accessibility.page_rules import AXE, PROBE, PageRule, page_rules

T = TypeVar("T")


class PageTest:
    """The results of the rules on the page that a tab has loaded, which grow as `run` goes on."""

    def __init__(self, tab: Tab, camera: Camera, selection: RuleSelection) -> None:
        self._tab, self._camera, rules = tab, camera, selection.all
        self._ids, self._counted = {rule.id for rule in rules}, {rule.id for rule in selection.counted}
        self._axe_rules = [rule.name for rule in rules if rule.tool == AXE]
        self._probes = [p for p in PROBES if any(f"{PROBE}/{name}" in self._ids for name in p.rules)]
        self.results: dict[str, RuleResult] = {}
        self.holds: set[str] = set()
        self.axe_version = ""

    async def run(self, in_dark: bool) -> None:
        """Test the page. Raise `ZagError` if it stops answering, which keeps the results so far."""
        tab = self._tab
        # 1. Note what the page holds and run axe-core first, on the page as a visitor finds it.
        self.holds.update(await self._step(tab.call("holdings.run"), "The page"))
        await self._run_axe(self._axe_rules)
        # 2. See what the dark scheme changes, before a probe changes anything.
        differences = await self._step(self._differences(), "The page") if in_dark else set()
        # 3. Run the probes.
        await self._run_probes(self._probes)
        if not differences:
            return
        # 4. Load the page in the dark scheme, and run again whatever could come out differently.
        await self._step(tab.set_scheme("dark"), "The page")
        await self._step(tab.reload(), "The page")
        await self._run_axe([r for r in self._axe_rules if differences != {"colours"} or r in COLOUR_RULES])
        await self._run_probes([probe for probe in self._probes if probe.in_dark])

    async def _differences(self) -> set[str]:
        """Return what the dark scheme changes: "colours", "shape", or "script" if a script asks for it."""
        light = await self._tab.call("looks")
        if light["asksForScheme"] or self._tab.has_stored_scheme:
            return {"script"}
        if len(self._tab.page.frames) > 1:
            return {"frames"}
        await self._tab.set_scheme("dark")
        dark = await self._tab.call("looks")
        await self._tab.set_scheme("light")
        if differences := {aspect for aspect in light if light[aspect] != dark[aspect]}:
            await self._tab.call("finishAnimations")
        return differences

    async def _run_axe(self, rules: Sequence[str]) -> None:
        if not rules:
            return
        page = await self._step(run_axe(self._tab, rules), "The page")
        self.axe_version = page.test_engine.version or ""
        found = page.results()
        await self._add(found.results)
        for problem in found.problems:
            raise ZagError(problem, "Check that the page does not change the browser's own objects.")

    async def _run_probes(self, probes: Sequence[Probe]) -> None:
        for probe in probes:
            seen = await self._step(
                probe.run(self._tab, self._camera), f'Under the probe "{probe.name}", the page'
            )
            results = (_result(page_rules()[f"{PROBE}/{name}"], seen.get(name)) for name in probe.rules)
            await self._add([result for result in results if result.rule in self._ids])

    async def _add(self, results: Sequence[RuleResult]) -> None:
        """Join results to those so far, and take a picture of each element that has failed."""
        note = "In the dark scheme. " if self._tab.scheme == "dark" else ""
        for result in results:
            self.results[result.rule] = _joined(self.results.get(result.rule), result, note)
        failed = [(r.rule, each) for r in results if r.rule in self._counted for each in r.failed]
        await self._step(self._camera.take(failed), "The page")

    async def _step(self, work: Awaitable[T], who: str) -> T:
        return await within(self._tab.settings, work, f"{who} did not answer in time")


def _result(rule: PageRule, seen: Observation | None) -> RuleResult:
    """Return the result of a probe's rule, which has no observation if it does not apply."""
    result = RuleResult(
        rule=rule.id, outcome="inapplicable", criteria=rule.criteria, is_advisory=not rule.criteria
    )
    if seen is None:
        return result
    outcome: PageOutcome = "failed" if seen.failed else "undecided" if seen.undecided else "passed"
    return replace(
        result, outcome=outcome, message=rule.summary, failed=seen.failed, undecided=seen.undecided
    )


def _joined(earlier: RuleResult | None, later: RuleResult, note: str) -> RuleResult:
    """Return the worse of two results of one rule, with the elements of both. New ones get the note."""
    earlier = earlier or replace(later, failed=(), undecided=())

    def elements(
        old: Sequence[Element], new: Iterable[Element], other: Sequence[Element] = ()
    ) -> tuple[Element, ...]:
        found = {each.target: each for each in old}
        for each in new:
            found.setdefault(each.target, Element(each.target, f"{note}{each.detail}".strip()))
        taken = {each.target for each in other}
        return tuple(each for target, each in found.items() if target not in taken)

    worse = min(earlier, later, key=lambda result: get_args(PageOutcome).index(result.outcome))
    failed = elements(earlier.failed, later.failed)
    joined = replace(worse, failed=failed, undecided=elements(earlier.undecided, later.undecided, failed))
    return joined if joined.failed or joined.undecided else _shared(joined)


@cache
def _shared(result: RuleResult) -> RuleResult:
    """Return one copy of a result that names no element, since most are the same on every page."""
    return result
