"""The list of a pack's pages, and the values that each page's template gets."""

from typing import Any, NamedTuple

from msgspec.structs import asdict

from zag_audit.publish.accessibility_page import summary_of
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.pack.subjects import covers_accessibility, covers_ai


class PackPage(NamedTuple):
    """One page of a pack: its file's stem, its title, its template, and whether it has a Markdown copy."""

    name: str
    title: str
    template: str
    has_markdown: bool = True


PAGES = (
    PackPage("index", "Statement", "evidence"),
    PackPage("accessibility", "Accessibility", "accessibility"),
    PackPage("themes", "Colours", "themes"),
    PackPage("model-card", "Model card", "card"),
    PackPage("system-card", "System card", "card"),
    PackPage("activity", "Agents", "activity"),
    PackPage("risk", "Risks", "risk"),
    PackPage("impact", "Impact", "impact"),
    PackPage("lifecycle", "Life cycle", "lifecycle"),
    PackPage("entries", "Evidence", "entries", has_markdown=False),
    PackPage("files", "Files", "files", has_markdown=False),
)


def pages_of(dossier: Dossier) -> tuple[PackPage, ...]:
    """Return those pages of a pack that have something to say. One for a single reader has none on AI."""
    report, is_about_ai = dossier.activity, covers_ai(dossier)
    optional = {
        "accessibility": covers_accessibility(dossier),
        "themes": dossier.accessibility.themes,
        "activity": report and (report.sessions or report.problems),
        "risk": is_about_ai or dossier.risks,
        **dict.fromkeys(("model-card", "system-card", "impact", "lifecycle"), is_about_ai),
    }
    pages = (page for page in PAGES if optional.get(page.name, True))
    return tuple(each for page in pages for each in _for_each_model(page, dossier))


def numbered(number: int) -> str:
    """Return what follows the stem of a file for the model with this number: nothing for the first."""
    return f"-{number}" if number > 1 else ""


def _for_each_model(page: PackPage, dossier: Dossier) -> list[PackPage]:
    if page.name != "model-card" or not dossier.other_model_cards:
        return [page]
    return [
        page._replace(name=page.name + numbered(number), title=f"{page.title}: {card.name}")
        for number, card in enumerate(dossier.model_cards, 1)
    ]


def page_facts(dossier: Dossier, page: PackPage) -> dict[str, Any]:
    """Return the values for the template of one page of a pack.

    They are those that the command for the same report, such as `zag-audit risk`, gives its template.
    """
    own: dict[str, dict[str, Any]] = {
        "index": asdict(dossier.statement) | {"since": None, "changes": None, "asked_for": ()},
        "accessibility": asdict(dossier.accessibility),
        "themes": {"themes": dossier.accessibility.themes},
        **{f"model-card{numbered(n)}": asdict(card) for n, card in enumerate(dossier.model_cards, 1)},
        "system-card": asdict(dossier.system_card),
        "activity": asdict(dossier.activity) | {"shows_all": False} if dossier.activity else {},
        "risk": {"risks": dossier.risks},
        "impact": {"impact": dossier.impact},
        "lifecycle": {"stages": dossier.stages},
        "entries": {"entries": dossier.entries},
        "files": {"tool": dossier.tool, "generated": dossier.generated, "digest": dossier.digest},
    }
    if page.name == "accessibility":
        own[page.name] |= summary_of(
            dossier.accessibility, dossier.conformance, dossier.statement.requirements
        )
    return asdict(dossier.context) | own[page.name]
