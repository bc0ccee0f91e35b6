"""The rules that test a rendered page, each with its WCAG success criteria and its ACT rules.

A scan and every importer of a scanner's report take their mapping from these tables.
"""

from functools import cache

from msgspec import Struct

from zag_audit.core.folders import DATA

AXE, PROBE = "axe", "probe"
PAGE_TOOLS = (AXE, PROBE)
"""The tools whose rules a scan runs: axe-core, and our own probes. Each is a family of rules."""


class PageRule(Struct, frozen=True, kw_only=True):
    """One rule of axe-core or of a probe, such as "axe/link-name"."""

    id: str
    level: str
    """The lowest WCAG level among its criteria. It is empty for a rule that is only best practice."""
    criteria: tuple[str, ...]
    act: tuple[str, ...]
    """The ids of the W3C's ACT rules that this rule implements."""
    runs: bool
    """Whether a scan runs it. The others are known only for the sake of imported reports."""
    summary: str
    fix: str

    @property
    def tool(self) -> str:
        return self.id.partition("/")[0]

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]


@cache
def page_rules() -> dict[str, PageRule]:
    """Return every known rule for pages, by its id."""
    import csv  # at the top it would slow each check

    rules = {}
    for tool in PAGE_TOOLS:
        lines = (DATA / "standards/page-rules" / f"{tool}.tsv").read_text("utf-8").splitlines()
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            id = f"{tool}/{row['rule']}"
            rules[id] = PageRule(
                id=id,
                level=row["level"],
                criteria=tuple(row["criteria"].split()),
                act=tuple(row["act"].split()),
                runs=row.get("runs") != "no",
                summary=row.get("summary") or "",
                fix=row.get("fix", ""),
            )
    return rules


@cache
def scanned_criteria() -> frozenset[str]:
    """Return the numbers of the WCAG success criteria for which a scan has a rule."""
    return frozenset(criterion for rule in page_rules().values() if rule.runs for criterion in rule.criteria)
