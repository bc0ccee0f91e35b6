"""The CSV export, with one row for each requirement, and a CSV writer that is safe for spreadsheets."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from io import StringIO

from zag_audit.core.text import printable
from zag_audit.ledger.views import RequirementView
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.exports import ExportContext, Exported, Exporter, common

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read the file as UTF-8
_LONGEST_CELL = 32_000  # Excel spills what is past 32,767 into the next row
# Where the list separator is a semicolon, a spreadsheet starts a cell after each of those too.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*+[-=+@＝＋－＠])')


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> str:
    """Return rows as CSV with a byte order mark, escaping each cell that a spreadsheet would run."""
    field = cache(_field)  # each row may repeat a long text
    lines = (",".join(field(row.get(column, "")) for column in columns) for row in rows)
    return _BYTE_ORDER_MARK + "\r\n".join([",".join(map(field, columns)), *lines, ""])


def _field(text: str) -> str:
    """Return a cell's text on one line, cut to Excel's limit, with an apostrophe before any formula."""
    out = StringIO()
    csv.writer(out).writerow([cut_to_cell(_FORMULA.sub("'", printable(text).strip())), ""])
    return out.getvalue().removesuffix(",\r\n")  # alone in a row, an empty cell would get quotes


def cut_to_cell(text: str) -> str:
    """Return a text cut to the length that a cell in Excel can hold, with a mark if it was longer."""
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}… (cut short)"


_COLUMNS = (
    *("id", "standard", "title", "level", "status", "claimed", "required", "waived", "statement"),
    *("why", "waivers", "evidence", "renew", "as_of", "limits"),
)


def write(export: ExportContext) -> Exported:
    """Export the requirements as CSV, one in each row."""
    dossier = export.dossier
    as_of = dossier.context.as_of
    shared = {"as_of": str(as_of), "limits": _limits(dossier)}
    return Exported(as_csv(_COLUMNS, (_row(each, as_of) | shared for each in dossier.statement.requirements)))


def _row(each: RequirementView, as_of: date) -> dict[str, str]:
    flags = {"claimed": each.claimed, "required": each.required, "waived": each.waived}
    return {name: "yes" if flag else "no" for name, flag in flags.items()} | {
        "id": each.id,
        "standard": each.standard,
        "title": each.title or "",
        "level": each.level or "",
        "status": each.status,
        "statement": each.statement,
        "why": " ".join(common.reasons(each)),
        "waivers": " ".join(common.waiver_line(waiver, as_of) for waiver in each.waivers),
        "evidence": " ".join(map(common.entry_line, each.evidence)),
        "renew": " ; ".join(each.renew),
    }


def _limits(dossier: Dossier) -> str:
    """Return the disclaimer of the CSV of requirements: the date and files that it covers, and its caveats.

    Each row repeats it, so that sorting or filtering in a spreadsheet cannot hide it.
    """
    waivers = (waiver for each in dossier.statement.requirements for waiver in each.waivers)
    in_a_row = {common.waiver_line(waiver, dossier.context.as_of) for waiver in waivers}
    caveats = (sentence for _, sentence in common.caveats(dossier) if sentence not in in_a_row)
    return " ".join([common.scope(dossier), *caveats])


EXTENSION = Exporter("csv", "requirements.csv", write)
