"""The rule card/unsupported-figure, which reports figures on a model card that no current measure gives."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from zag_audit.checks.card.subject import CARDS, MeasuredCard
from zag_audit.checks.check import Example, check
from zag_audit.core.english import listed
from zag_audit.core.findings import Fault
from zag_audit.core.location import Location
from zag_audit.core.notation import format_quantity
from zag_audit.readers.governance.system import SYSTEM_FILE

if TYPE_CHECKING:
    from zag_audit.ledger.views import MeasureView
    from zag_audit.readers.governance.model_index import Figure

_EXPORT = 'Run "zag-audit export model-card --write".'
_RESULT = """---
model-index:
- name: sorter
  results:
  - task: {type: text-classification}
    dataset: {type: letters, name: Letters}
    metrics: [{type: f1, value: 0.99}]
---"""


@check(
    "card/unsupported-figure",
    over=CARDS,
    level="error",
    example=Example(
        "CARD.md",
        bad=_RESULT,
        good="---\nmodel-index:\n- name: sorter\n  results: []\n---",
        given={SYSTEM_FILE: "model: {card: CARD.md}\n"},
    ),
)
def unsupported_figure(cards: list[MeasuredCard]) -> Iterator[Fault]:
    """A model card gives a figure that the ledger's current measure contradicts or lacks.

    People choose a model by the figures in its "model-index", which often outlive the weights
    that earned them. A figure may be rounded, and may give a ratio as a percentage.
    """
    for model, card, measures in cards:
        from zag_audit.ledger.card_figures import MeasureIndex, agrees, can_replace

        sound, others = MeasureIndex(m for m in measures if m.is_sound), MeasureIndex(measures)
        own = card.own_entry(model.name)
        if card.section and card.section.is_edited:
            place, message = (
                Location.point(card.path, card.section.first + 1),
                "The table of results was edited after its export.",
            )
            yield Fault(place, message, _EXPORT, "edited table")
        for figure in card.figures:
            current = sound.matching(figure) if figure.place[0] == own else []
            if not current and figure.place[0] != own:
                yield _lacking(figure, [])
            elif not current and not others.matching(figure) and sound.matching(replace(figure, config="")):
                hint = (
                    "If the data is the same, remove the config from the card. If not, measure that config."
                )
                yield _fault(figure, f"the measure on {figure.dataset} names no config", hint, "")
            elif not current:
                yield _lacking(figure, others.matching(figure))
            elif not any(agrees(figure, each) for each in current):
                yield _contradicted(figure, current, len(current) == 1 and can_replace(figure, current[0]))


def _contradicted(figure: "Figure", current: list["MeasureView"], can_update: bool) -> Fault:
    values = listed([format_quantity(each.value or 0, each.unit) for each in current], "or")
    hint = _EXPORT if can_update else "Correct the figure, or remove it."
    return _fault(figure, f"the current measure is {values}", hint, f"not {values}")


def _lacking(figure: "Figure", unsound: list["MeasureView"]) -> Fault:
    hint = 'Measure it with "zag-audit record", under the same names of metric and dataset. Or remove it.'
    if recorded := [each for each in unsound if each.entry]:
        state = "is stale" if all(each.status == "stale" for each in recorded) else "is no full result"
        return _fault(
            figure, f"its measure {state}", 'Measure it again. "zag-audit card model" says why.', ""
        )
    return _fault(figure, "the ledger has no such measure", hint, "")


def _fault(figure: "Figure", problem: str, hint: str, kind: str) -> Fault:
    """Return a finding. Its key has `kind`, so that to accept a lack does not accept a contradiction."""
    where = ", ".join(filter(None, (figure.dataset, figure.config, figure.split, figure.group)))
    message = f"The card gives {figure.value[:80]} for {figure.metric} ({where}), but {problem}."
    return Fault(figure.value.location, message, hint, " ".join((*figure.identity, figure.value, kind)))
