"""The reader of the metrics of one MLflow run, as JSON from its command or REST API, or as CSV from a search.

A run's parameters and tags are never kept. Nor is a logged model's id, which is new in each run.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from math import nan

from msgspec import Struct

from zag_audit.core.datafiles.base import Pointer
from zag_audit.core.datafiles.json import JsonFile
from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location, Text
from zag_audit.core.patterns import LazyPattern
from zag_audit.ledger.importers import RawReport, ReportImporter
from zag_audit.ledger.importers.contents import Contents, ReportedMeasure

_HINT = 'Save what "mlflow runs describe --run-id ID" prints.'
_COLUMNS = ("run_id", "experiment_id", "status")
_PREFIX = "metrics."
_METRIC_HEADING = LazyPattern(r'[,;\t][" ]*metrics\.')
_PAGE_HEADER = LazyPattern(r"Run ID,Name,Source Type,Source Name,User,Status")
_PLACES: dict[str, Pointer] = {"": (), "run.": ("run",), "runs.item.": ("runs",), "item.": ()}


class _Info(Struct, frozen=True):
    status: str
    lifecycle_stage: str = "active"
    end_time: float | str | None = None
    """Milliseconds since 1970, or in CSV a date and time."""

    @property
    def ended_ms(self) -> int:
        """When the run ended, in milliseconds since 1970, or 0 if the export does not say."""
        with suppress(ValueError, OverflowError):
            return max(0, int(float(self.end_time or 0)))
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(str(self.end_time))
            return max(0, round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))
        return 0


class _Metric(Struct, frozen=True):
    key: str
    value: float | str | None
    """The REST API writes NaN and Infinity as text."""
    dataset_name: str | None = None


class _Data(Struct, frozen=True):
    metrics: dict[str, float | str | None] | list[_Metric] = {}


class _Tag(Struct, frozen=True):
    key: str
    value: str = ""


class _Dataset(Struct, frozen=True):
    name: str
    profile: str | None = None


class _Input(Struct, frozen=True):
    dataset: _Dataset
    tags: dict[str, str] | list[_Tag] = {}

    @property
    def context(self) -> str | None:
        """What the run used the dataset for, such as "test"."""
        tags = self.tags if isinstance(self.tags, dict) else {tag.key: tag.value for tag in self.tags}
        return tags.get("mlflow.data.context")

    @property
    def rows(self) -> int | None:
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            if type(rows := json.loads(self.dataset.profile or "")["num_rows"]) is int and rows > 0:
                return rows
        return None


class _Inputs(Struct, frozen=True):
    dataset_inputs: list[_Input] = []


class _Run(Struct, frozen=True):
    info: _Info
    data: _Data = _Data()
    inputs: _Inputs = _Inputs()

    def measures(self) -> Iterator[ReportedMeasure]:
        """Yield each metric but those of the machine. Only the REST API says which dataset one is of."""
        metrics = self.data.metrics
        for metric in metrics if isinstance(metrics, list) else (_Metric(*each) for each in metrics.items()):
            inputs = [each for each in self.inputs.dataset_inputs if each.dataset.name == metric.dataset_name]
            split, samples = (inputs[0].context, inputs[0].rows) if len(inputs) == 1 else (None, None)
            if not metric.key.lower().startswith("system/"):
                dataset = metric.dataset_name or None
                yield ReportedMeasure(
                    metric.key, _number(metric.value), None, dataset, split, samples=samples
                )

    def problems(self) -> Iterator[str]:
        if self.info.status.upper() != "FINISHED":
            yield f"The MLflow run did not finish: its status is {self.info.status[:40] or 'empty'}."
        if self.info.lifecycle_stage.lower() == "deleted":
            yield "The MLflow run was deleted."


def read_mlflow(report: RawReport) -> Contents:
    """Read the last value of each metric of one run. Refuse several runs, since any may be the one meant."""
    run = _from_json(report.json, _place(report) or "") if report.is_json else _from_csv(report)
    measures = sorted(run.measures(), key=lambda measure: measure.name)
    return Contents(
        "mlflow", measures=tuple(measures), problems=tuple(run.problems()), ended_ms=run.info.ended_ms
    )


def _from_json(file: JsonFile, place: str) -> _Run:
    pointer = _PLACES[place]
    if isinstance(runs := file.get(pointer), list):
        _refuse_unless_one(len(runs), file.locate(pointer))
        pointer = (*pointer, 0)
    return file.fit(_Run, _HINT, pointer)


def _from_csv(report: RawReport) -> _Run:
    at = Location(report.path)
    if _PAGE_HEADER.search(report.start):
        raise ZagError("The CSV from MLflow's web page does not tell metrics from parameters.", _HINT, at)
    header, rows = report.table(_COLUMNS)
    if "status" not in (names := [cell.lower() for cell in header]):
        raise ZagError('The table has no column "status".', _HINT, at)
    _refuse_unless_one(len(rows), at)
    if len(set(header)) < len(header):
        raise ZagError("Two columns have the same heading.", _HINT, header[0].location)
    # An empty cell stands for NaN, and the reader drops those at the end of a row.
    cells = [*rows[0], *[Text.at("", at)] * len(header)]
    metrics: dict[str, float | str | None] = {}
    for heading, cell in zip(header, cells, strict=False):
        if heading.lower().startswith(_PREFIX):
            if re.fullmatch(r"-?[\d.]*,[\d,.eE+-]+", cell):
                hint = "Write it with a decimal point, and with no separator of thousands."
                raise ZagError(f'The number "{cell[:40]}" has a comma.', hint, cell.location)
            metrics[heading[len(_PREFIX) :]] = cell
    ended = cells[names.index("end_time")] if "end_time" in names else None
    return _Run(_Info(cells[names.index("status")], end_time=ended), _Data(metrics))


def _refuse_unless_one(runs: int, at: Location) -> None:
    if runs != 1:
        hint = f"{_HINT} For the newest run, save mlflow.search_runs(max_results=1) as CSV."
        raise ZagError(f"The export holds {counted(runs, 'run')} of MLflow, and must hold one.", hint, at)


def _number(value: float | str | None) -> float:
    """Return a metric's value, or NaN. MLflow's SQL stores write infinity as the largest finite number."""
    with suppress(ValueError):
        if value is not None and abs(number := float(value)) < sys.float_info.max:
            return number
    return nan


def _place(report: RawReport) -> str | None:
    """Return the path in a JSON report under which a run's keys stand."""
    ids = ("info.run_id", "info.run_uuid")
    return next((place for place in _PLACES for id in ids if place + id in report.first_keys), None)


def _is_mlflow(report: RawReport) -> bool:
    if report.is_json or report.is_xml:
        return _place(report) is not None
    start = report.start.lower()
    is_search = all(column in start for column in _COLUMNS) and _METRIC_HEADING.search(start)
    return bool(is_search or _PAGE_HEADER.search(report.start))


EXTENSION = ReportImporter("mlflow", "a run of MLflow", detect=_is_mlflow, read=read_mlflow)
