"""The reports that garak, promptfoo, MLflow and scikit-learn wrote, and shortcuts to read them.

Each tool ran on a scripted model. Machine paths, token counts, and garak's prompts and repeated attempts
were then taken out. Every prompt holds QUESTION, and every answer ANSWER.
"""

import json

import pytest

from tests.support.repos import CHECKOUT
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers import read_report

REPORTS = CHECKOUT / "tests/fixtures/evaluations"


def sample(name):
    """Return the text of a stored report."""
    return (REPORTS / name).read_text(encoding="utf-8")


def read(report):
    """Read a report that is given as bytes, as text or as a value for JSON."""
    if not isinstance(report, str | bytes):
        report = json.dumps(report, indent=1)
    return read_report(report if isinstance(report, bytes) else report.encode(), "report")


def refusal(report):
    """Return the error that a report is refused with."""
    with pytest.raises(ZagError) as caught:
        read(report)
    assert caught.value.location.path == "report"
    assert caught.value.hint
    return caught.value


def scores(contents, name, model=None):
    """Return the rounded value and the sample count of one measure, by group."""
    chosen = [each for each in contents.measures if each.name == name and model in (None, each.model)]
    by_group = {each.group: (round(each.value, 3), each.samples) for each in chosen}
    assert len(by_group) == len(chosen)
    return by_group
