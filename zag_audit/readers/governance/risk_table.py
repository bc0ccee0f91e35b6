"""The reader of a risk register that a team keeps as CSV or as an Excel workbook.

Invariants:
- A row claims no more than it says. A treatment that is planned, under way or unknown leaves the risk open.
- Free text is shown, and is never evidence. Neither is anything in a column of planned controls.
- Ratings stay as the team wrote them.
"""

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

from msgspec.structs import asdict, replace

from zag_audit.core.datafiles.conversion import fit
from zag_audit.core.datafiles.csv import Row, is_failed_formula
from zag_audit.core.datafiles.spreadsheets import read_grids
from zag_audit.core.english import is_placeholder
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location, Text
from zag_audit.core.notation import parse_date
from zag_audit.readers.governance.ratings import is_rating, is_unrated
from zag_audit.readers.governance.risk_columns import RATINGS, Column, count_fields, split_header
from zag_audit.readers.governance.risks import Residual, RiskControl, RiskEntry, Treatment
from zag_audit.readers.governance.treatments import declared_treatment, is_unfinished, named_treatment
from zag_audit.workspace.policy.capabilities import Capability

_REQUIREMENT = r"[a-z][a-z\d.]*(?:-[a-z\d.]+)+/[\w.-]*\w(?:\(\w+\))*"
_TITLE = r"(?i)\W*(?:risk|(?:risk.?)?title|risk.?name)\W*"
_DESCRIPTION = r"(?i)\W*(?:risk.?)?(?:description|scenario|statement)\W*"
_DAY_AND_MONTH = r"(\d\d?)[./-](\d\d?)[./-](\d{4})\b.*"


def read_risk_table(data: bytes, path: str) -> tuple[RiskEntry, ...]:
    """Return the risks on each sheet that holds some. A row that continues a risk adds controls."""
    risks: dict[str, RiskEntry] = {}
    for sheet in _registers(data, path):
        for place, risk in sheet.risks():
            risks[risk.id] = _joined(risks[risk.id], risk, place) if risk.id in risks else risk
    return tuple(risks.values())


def unknown_headings(data: bytes, path: str) -> list[str]:
    """Return the heading of each column of a register that has values, but names no field of a risk."""
    sheets = _registers(data, path)
    return list(dict.fromkeys(" ".join(each.split())[:60] for sheet in sheets for each in sheet.unknown))


def _registers(data: bytes, path: str) -> list["_Sheet"]:
    """Return the sheets that hold risks, or raise an error if none does."""
    sheets = [_Sheet(grid, path) for grid in read_grids(data, path, count_fields)]
    stated = sorted((sheet for sheet in sheets if sheet.has("statement")), key=lambda s: -len(s.fields))
    likeliest = [sheet for sheet in stated[:1] if len(sheets) == 1 or len(sheet.fields) > 2]
    registers = [sheet for sheet in sheets if sheet.is_register] or likeliest
    if not registers:
        hint = 'Give it a header, with a column named "Risk" or "Description".'
        raise ZagError("No table of risks was found in this file.", hint, Location(path))
    return registers


def _joined(first: RiskEntry, other: RiskEntry, place: Location) -> RiskEntry:
    """Return one risk from two rows with its id, or raise an error if the rows disagree."""
    if "open" in (first.treatment, other.treatment):  # one row's work is not done
        first, other = (replace(each, treatment="open") for each in (first, other))
    facts = asdict(first)
    for name, value in asdict(other).items():
        if name != "controls" and value and value != facts[name]:
            if facts[name]:
                message = (
                    f'The risk "{first.id}" is also in row {first.id.location.line}, with another {name}.'
                )
                raise ZagError(message, "Give each risk its own id, or make the rows agree.", place)
            facts[name] = value
    return replace(RiskEntry(**facts), controls=tuple(dict.fromkeys((*first.controls, *other.controls))))


class _Sheet:
    """One sheet of a register, whose columns are known."""

    def __init__(self, grid: list[Row], path: str) -> None:
        self._path = path
        self._columns, self._rows, self.unknown = split_header(grid)
        self.fields = {column.field for column in self._columns}
        self._chosen = {field: self._best(field) for field in self.fields}
        dates = (re.fullmatch(_DAY_AND_MONTH, self._cell(row, "review") or "") for row in self._rows)
        self._day_places = {n for found in dates if found for n in (1, 2) if int(found[n]) > 12}

    def has(self, *fields: str) -> bool:
        return not self.fields.isdisjoint(fields)

    @property
    def is_register(self) -> bool:
        """Whether the sheet rates or treats risks, unlike a key to the scales or a list of actions."""
        return (
            self.has("statement")
            and (self.has("id", "owner") or "risk" in self._chosen["statement"].heading.lower())
            and self.has(*RATINGS, "treatment")
        )

    def _best(self, field: str) -> Column:
        """Return the column for a field. "Impact", say, can hold words beside a rating under "Severity"."""
        columns = [column for column in self._columns if column.field == field]
        is_rated = field.endswith(("likelihood", "severity"))
        tests: dict[str, Callable[[str], object]] = {"treatment": named_treatment, "statement": _is_sentence}
        fits = is_rating if is_rated else tests.get(field, bool)

        def is_unfit(column: Column) -> bool:
            cells = [cell for row in self._rows if (cell := _at(row, column))]
            return 2 * sum(bool(fits(cell)) for cell in cells) <= len(cells)

        return min(columns, key=is_unfit)

    def _cell(self, row: Row, field: str) -> Text | None:
        return _at(row, self._chosen[field]) if field in self._chosen else None

    def risks(self) -> Iterator[tuple[Location, RiskEntry]]:
        """Yield each row as a risk, with its place in the sheet."""
        self._refuse_twin_columns()
        last, end = None, 0
        for row in self._rows:
            id = self._cell(row, "id")
            statement = self._cell(row, "statement") or self._other_statement(row)
            follows, end = last and row[0].location.line == end + 1, row[-1].location.end_line
            is_judged = named_treatment(self._cell(row, "treatment") or "") or all(
                is_rating(self._cell(row, field) or "") for field in ("likelihood", "severity")
            )
            # Below a gap, text with no id and no rating is a key or a footnote.
            if statement and (id or is_judged or follows or not self.has("id")):
                risk = self._risk(row, id or _id_from(statement), statement)
                if last and last.id == risk.id:
                    if not (self._cell(row, "treatment") or self._cell(row, "status")):
                        risk = replace(risk, treatment=self._continued(row, last))
                    if risk.statement in last.statement.split(": ", 1):
                        risk = replace(risk, statement=last.statement)
                last = risk
                yield (id or statement).location, last
            elif last and id in (None, last.id):
                controls = tuple(each for each in self._controls(row) if id or follows or not each.note)
                end = end if id or follows else 0
                last = replace(last, treatment=self._continued(row, last)) if end else last
                yield row[0].location, replace(last, controls=controls)
            elif id and is_judged:
                raise ZagError(
                    f'The risk "{id}" has no description.', "Say what could go wrong.", id.location
                )
            else:
                last = None

    def _statuses(self, row: Row) -> list[Text]:
        cells = (_at(row, column) for column in self._columns if column.field in ("status", "progress"))
        return [cell for cell in cells if cell]

    def _continued(self, row: Row, last: RiskEntry) -> Treatment:
        """Return the treatment of a risk after a further row of it, whose control may be unfinished."""
        return "open" if any(map(is_unfinished, self._statuses(row))) else last.treatment

    def _treatment(self, row: Row) -> Treatment:
        treatment, status = (self._cell(row, field) for field in ("treatment", "status"))
        claim = declared_treatment(
            self._placed(treatment) if treatment else "",
            self._placed(status) if status else "",
            self._statuses(row),
        )
        # A target counts on the planned controls, so only a status can say that it is reached.
        plans = (_at(row, column) for column in self._columns if column.field == "plans")
        has_target = any(
            self._cell(row, field) and column.is_target for field, column in self._chosen.items()
        )
        is_aim = claim == "mitigated" and not status and has_target and not all(map(is_placeholder, plans))
        return "open" if is_aim else claim

    def _whole(self, row: Row, statement: Text) -> Text:
        """Return a statement with both the title and the description, if the row has the two."""
        title, description = (
            next(
                (
                    cell
                    for column in self._columns
                    if re.fullmatch(heading, column.heading) and column.field == "statement"
                    if (cell := _at(row, column)) and _is_sentence(cell) and not is_placeholder(cell)
                ),
                None,
            )
            for heading in (_TITLE, _DESCRIPTION)
        )
        if not (title and description and statement in (title, description)):
            return self._placed(statement)
        start = "" if title in description else f"{self._placed(title).rstrip('.:')}: "
        return self._placed(statement, start + self._placed(description))

    def _other_statement(self, row: Row) -> Text | None:
        cells = (_at(row, column) for column in self._columns if column.field == "statement")
        return next((cell for cell in cells if cell and _is_sentence(cell)), None)

    def _refuse_twin_columns(self) -> None:
        for field in ("likelihood", "severity"):
            twins = [
                c for c in self._columns if c.field == field and c.heading == self._chosen[field].heading
            ]
            if len(twins) > 1 and not self.has(f"residual {field}"):
                hint = f'If this is the rating after the controls, call it "Residual {field}".'
                heading = twins[1].heading
                raise ZagError(f'Two columns are named "{heading}".', hint, heading.location)

    def _risk(self, row: Row, id: Text, statement: Text) -> RiskEntry:
        def text(field: str) -> Text | None:
            return self._placed(cell) if (cell := self._cell(row, field)) else None

        def rating(field: str) -> Text | None:
            cell = self._cell(row, field)
            return None if not cell or is_failed_formula(cell) or is_unrated(cell) else self._placed(cell)

        residual = Residual(*(rating(f"residual {field}") for field in RATINGS))
        return RiskEntry(
            id=self._placed(id, " ".join(id.split())),
            statement=self._whole(row, statement),
            owner=text("owner"),
            treatment=self._treatment(row),
            capabilities=tuple(self._capabilities(row)),
            controls=tuple(self._controls(row)),
            reason=None if is_placeholder(reason := text("reason")) else reason,
            review=self._review(row),
            likelihood=rating("likelihood"),
            severity=rating("severity"),
            level=rating("level"),
            residual=None if residual == Residual() else residual,
        )

    def _placed(self, cell: Text, text: str | None = None) -> Text:
        """Return a cell's text at its row in the file itself, since a finding's path can name no sheet."""
        if is_failed_formula(cell):
            raise ZagError(f'"{cell}" is a formula that failed.', "Write the text itself.", cell.location)
        return Text.at(cell if text is None else text, cell.location._replace(path=self._path))

    def _capabilities(self, row: Row) -> Iterator[Any]:
        shape: Any = Capability
        if cell := self._cell(row, "capabilities"):
            yield from (fit(self._placed(cell, name), shape) for name in re.findall(r"[^\s,;]+", cell))

    def _review(self, row: Row) -> Text | None:
        """Return a row's review date. Other dates in the column can show whether the day comes first."""
        cell = self._cell(row, "review")
        if not (cell and any(map(str.isdigit, self._placed(cell)))):  # such as "Quarterly"
            return None
        written = re.sub(r"^(\d\d?-[A-Za-z]{3}-)(\d\d)$", r"\g<1>20\2", cell)  # Excel's 1-Mar-27
        if len(self._day_places) == 1 and (found := re.fullmatch(_DAY_AND_MONTH, cell)):
            (day,) = self._day_places
            written = f"{found[3]}-{found[3 - day]:0>2}-{found[day]:0>2}"
        return self._placed(cell, str(parse_date(Text.at(written, cell.location))))

    def _controls(self, row: Row) -> Iterator[RiskControl]:
        for column in sorted(self._columns, key=lambda column: column.position):
            if not (cell := _at(row, column)) or is_placeholder(cell):
                continue
            if column.field == "plans":
                yield RiskControl(note=self._placed(cell, f"{column.heading}: {cell}"))
            elif column.field in ("controls", "tests", "policy-rule"):
                yield from self._controls_in(cell, column.field)
            elif column.field == "treatment" and not named_treatment(cell):
                yield RiskControl(note=self._placed(cell))

    def _controls_in(self, cell: Text, field: str) -> Iterator[RiskControl]:
        """Yield each control that a cell names by its id, then the rest of the cell as one note."""
        words, parts = list[str](), re.split(rf"[;\n]|,\s*(?={_REQUIREMENT})", cell)
        for part in filter(None, map(str.strip, parts)):
            item = re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", part)
            labelled = re.fullmatch(r"(?i)(tests?|policy[- ]rule|requirement|instruction):\s*(.+)", item)
            kind, name = (labelled[1].lower(), labelled[2]) if labelled else (field, item)
            text, id = self._placed(cell, name), re.match(rf"{_REQUIREMENT}(?=\.?$|[\s:])", name)
            if kind.startswith("test") and re.search(r"\*|::", name):
                yield RiskControl(tests=(text,))
            elif kind.startswith("policy") and " " not in name:
                yield RiskControl(policy_rule=text)
            elif kind == "instruction":
                yield RiskControl(instruction=text)
            elif id and re.search(r"\d", id[0]):
                yield RiskControl(requirement=self._placed(cell, id[0]))
                words += filter(None, [name[id.end() :].strip(" .:-")])
            elif kind == "requirement" and re.fullmatch(r"\S+/\S+", name):
                yield RiskControl(requirement=text)
            else:
                words.append(part)
        if words:
            yield RiskControl(note=self._placed(cell, "; ".join(words)))


def _at(row: Row, column: Column) -> Text | None:
    return row[column.position] or None if column.position < len(row) else None


def _is_sentence(cell: str) -> bool:
    return not is_rating(cell) or len(cell.split()) > 3


def _id_from(statement: Text) -> Text:
    """Return an id for a risk that has none. Unlike a row's number, it survives sorting."""
    words = re.findall(r"\w+", statement.lower())
    digest = [sha256(" ".join(words).encode()).hexdigest()[:6]] if len(words) > 5 else []
    return Text.at("-".join([*words[:5], *digest]) or statement, statement.location)
