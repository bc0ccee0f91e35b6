"""The ratings of risks as reports show them: in words, and as matrices of likelihood against severity.

A risk moves to its residual place only while that rating holds. No cell is ranked or coloured, since that
would be a score.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from zag_audit.readers.governance.ratings import Scale, scale_of

if TYPE_CHECKING:
    from zag_audit.claims.risks import ResidualView, RiskView


class Matrix(NamedTuple):
    """A table of risks' ids, with the highest likelihood in its first row."""

    title: str
    severities: list[str]
    rows: list[tuple[str, list[list[str]]]]
    """Each likelihood, with the ids at each severity."""
    unplaced: list[str]
    """The risks that lack a likelihood or a severity on these scales."""


def rating_in_words(rated: "RiskView | ResidualView") -> str:
    """Return a rating as in "likelihood high, severity medium", or "" if there is none."""
    parts = ("likelihood", rated.likelihood), ("severity", rated.severity), ("overall", rated.level)
    return ", ".join(f"{name} {value}" for name, value in parts if value)


def residual_in_words(risk: "RiskView") -> str:
    """Return a risk's residual rating, led by whether it holds, or "" if there is none."""
    if not risk.residual:
        return ""
    state = "holds today" if risk.residual.holds else "not shown to hold; the team expects"
    return f"{state}{':' if risk.residual.holds else ''} {rating_in_words(risk.residual)}"


def risk_matrices(risks: "Sequence[RiskView]") -> list[Matrix]:
    """Return the matrix before controls and, if a risk has a residual rating, that of today."""
    ratings: list[RiskView | ResidualView] = [*risks, *(risk.residual for risk in risks if risk.residual)]
    likelihoods = scale_of(each.likelihood for each in ratings if each.likelihood)
    severities = scale_of(each.severity for each in ratings if each.severity)
    views: dict[str, dict[str, RiskView | ResidualView]] = {"Before controls": {r.id: r for r in risks}}
    if any(each.likelihood and each.severity for each in ratings[len(risks) :]):
        today = {r.id: r.residual if r.residual and r.residual.holds else r for r in risks}
        views["With the controls that hold today"] = today
    matrices = (_matrix(title, rated, likelihoods, severities) for title, rated in views.items())
    return [matrix for matrix in matrices if len(matrix.unplaced) < len(risks)]


def _matrix(title: str, rated: "dict[str, RiskView | ResidualView]", down: Scale, across: Scale) -> Matrix:
    cells: dict[tuple[int, int], list[str]] = defaultdict(list)
    unplaced = []
    for id, each in rated.items():
        row, column = down.steps.get(each.likelihood or ""), across.steps.get(each.severity or "")
        if row is None or column is None:
            unplaced.append(id)
        else:
            cells[row, column].append(id)
    rows = [
        (label, [cells[row, column] for column in range(len(across.labels))])
        for row, label in enumerate(down.labels)
    ]
    return Matrix(title, across.labels, rows[::-1], unplaced)
