"""Pairs the figures on a model card with the ledger's measures, and says whether the two agree."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from zag_audit.core.notation import is_unitless
from zag_audit.ledger.views import MeasureView
from zag_audit.readers.governance.metrics import plain_name
from zag_audit.readers.governance.model_index import UNSPECIFIED, Figure

_SYNONYMS = {"acc": "accuracy", "em": "exactmatch", "f1score": "f1", "ppl": "perplexity"}
_NO_SHARE = re.compile(r"loss|perplexity|^r?mse$|^mae$")
_SHARE = re.compile(
    r"accuracy|acc(?:norm)?$|f1|precision|recall|exactmatch|^[wc]er$|rouge|bleu|chrf|meteor|auc$|mrr|ndcg|iou$"
    r"|^(?:m?ap|pass)(?:at)?(?![a-z])|spearman|pearson|(?:error|success|pass|win)rate$"
)
_PERCENT = ("%", "percent")
# The usual configs of MMLU, GSM8K, WinoGrande and CNN/Daily Mail, which tools leave out of a dataset's name.
_WHOLE = re.compile(r"all|main|winogrande_xl|v?\d+\.\d+\.\d+")
_NOISE = Decimal("1e-7")  # a tool may have rounded the value to 32 bits


class MeasureIndex:
    """Some measures of one model, which can be looked up by a figure on its card."""

    def __init__(self, measures: Iterable[MeasureView]) -> None:
        self._by_metric: dict[tuple[str, str], list[MeasureView]] = defaultdict(list)
        self._variants: dict[tuple[str, str], list[MeasureView]] = defaultdict(list)
        for each in measures:
            self._by_metric[_metric(each.name), _key(each.group)].append(each)
            if (plain := plain_name(each.name)) != each.name:
                self._variants[_metric(plain), _key(each.group)].append(each)

    def matching(self, figure: Figure) -> list[MeasureView]:
        """Return the measures of a figure's metric, dataset and group.

        A split or a run that only one side names is no obstacle, unless some measure fits it exactly.
        Nor is a variant, such as "acc,strict". A score on the training split gives way to any other.
        """
        found = self._fitting(figure, self._by_metric) or self._fitting(figure, self._variants)
        found = [each for each in found if has_same_split(figure, each)] or found
        found = [each for each in found if _key(each.split) not in ("train", "training")] or found
        return [each for each in found if _is_from_run(figure, each)] or found

    def _fitting(self, figure: Figure, index: dict[tuple[str, str], list[MeasureView]]) -> list[MeasureView]:
        found: list[MeasureView] = []
        for metric in _metrics(figure):
            own = index.get((metric, _key(figure.group)), ())
            found += (each for each in own if is_on_dataset(figure, each))
            if figure.config and not figure.group:  # a card gives a language or a subject as a config
                by_config = index.get((metric, _key(figure.config)), ())
                found += (each for each in by_config if _key(each.dataset) == _key(figure.dataset))
        found = [each for each in found if not (figure.shots and each.shots) or _has_same_shots(figure, each)]
        return [each for each in found if _fits_split(figure, each)]


def is_on_dataset(figure: Figure, measure: MeasureView) -> bool:
    """Return whether a measure names a figure's dataset. "sst2" and "glue/sst2" fit that config of glue."""
    whole = {figure.dataset, figure.dataset.rpartition("/")[2]}
    names = {figure.config, *(name + figure.config for name in whole)} if figure.config else whole
    names = names | whole if _WHOLE.fullmatch(figure.config) else names
    title = {_key(figure.dataset_name)} - set(map(_key, whole))
    return _key(measure.dataset or UNSPECIFIED) in {*map(_key, names), *title} - {""}


def has_same_split(figure: Figure, measure: MeasureView) -> bool:
    """Return whether a figure and a measure name the same split, or both name none."""
    return _key(figure.split) == _key(measure.split)


def can_replace(figure: Figure, measure: MeasureView) -> bool:
    """Return whether all that a card says around a figure would also be true of a matching measure."""
    fits_config = not figure.metric_config or _is_from_run(figure, measure)
    fits_split = not figure.split or has_same_split(figure, measure)
    fits_metric = _metric(measure.name) in _metrics(figure) and _has_same_shots(figure, measure)
    return fits_config and fits_split and fits_metric and not (figure.has_conditions or figure.has_source)


def in_scale_of(figure: Figure, measure: MeasureView) -> float | str | None:
    """Return a measure's value to put in place of a figure, as a percentage or ratio if the figure is one.

    An error rate of 0.09 in place of 7.5 would make a worse model look far better.
    """
    if (shown := figure.number) is None or measure.value is None:
        return measure.value
    value = Decimal(repr(measure.value))
    is_share = _SHARE.search(_metric(plain_name(measure.name)))
    if _is_ratio(measure, shown) and (figure.is_percent or (is_share and abs(shown) > 1)):
        percent = (value * 100).normalize()
        return f"{percent:f}%" if figure.is_percent or abs(percent) <= 1 else float(percent)
    says_percent = figure.is_percent or any(each in figure.metric_name for each in _PERCENT)
    if is_share and measure.unit in _PERCENT and not says_percent and abs(shown) <= 1 and abs(value) > 10:
        return float(value / 100)
    return measure.value


def agrees(figure: Figure, measure: MeasureView) -> bool:
    """Return whether a figure is a measure's value, rounded to the figure's digits, as a ratio or percent."""
    if (shown := figure.number) is None or measure.value is None:
        return False
    value = Decimal(repr(measure.value))
    is_ratio = _is_ratio(measure, shown)
    if figure.is_percent:
        readings = [value * 100 if is_ratio else value]
    elif measure.unit in _PERCENT and abs(shown) <= 1 < abs(value):
        readings = [value / 100]
    elif is_ratio and abs(shown) > 1 and not _NO_SHARE.search(_metric(measure.name)):
        readings = [value, value * 100]
    else:
        readings = [value]
    return any(_rounds_to(reading, shown) for reading in readings)


def _is_ratio(measure: MeasureView, shown: Decimal) -> bool:
    """Return whether a value is a share of 1. An error rate can pass 1, as a figure above 100 shows."""
    most = 2 if shown > 100 and _metric(measure.name) in ("wer", "cer") else 1
    return is_unitless(measure.unit) and measure.unit != "count" and abs(measure.value or 0) <= most


def _rounds_to(value: Decimal, shown: Decimal) -> bool:
    last_digit = min(int(shown.as_tuple().exponent), 0)
    if abs(value) < 1 and (last_digit == 0 or shown in (0, 1)):  # 0.6 is not "1", nor is 0.96 "1.0"
        last_digit = min(last_digit, -2)
    return abs(value - shown) <= Decimal("0.5").scaleb(last_digit) + abs(value) * _NOISE


def _has_same_shots(figure: Figure, measure: MeasureView) -> bool:
    return (figure.shots or "0") == str(measure.shots or 0)


def _fits_split(figure: Figure, measure: MeasureView) -> bool:
    return not (figure.split and measure.split) or has_same_split(figure, measure)


def _is_from_run(figure: Figure, measure: MeasureView) -> bool:
    return measure.entry is not None and figure.metric_config == measure.entry.label


def _metrics(figure: Figure) -> set[str]:
    """Return the metrics that a figure can be of. A variant in its name makes its type more exact."""
    name = figure.metric_name.removesuffix(f" ({figure.group})")
    if name != figure.metric and plain_name(name) == figure.metric:
        return {_metric(name), _metric(name.rpartition(" in ")[0])} - {""}  # a unit may follow
    return {_metric(figure.metric), _metric(figure.metric_name)} - {""}


def _metric(name: str) -> str:
    key = re.sub(r"^(macro|micro|weighted)(.+)", r"\2\1", _key(name))  # "macro_f1" is "F1 Macro"
    return _SYNONYMS.get(key, key)


def _key(name: str | None) -> str:
    """Return a name without its case and separators, so that "ROUGE-1" is "rouge1". "-1" keeps its sign."""
    return re.sub(r"(?<=.)[\s_/:-]", "", (name or "").strip().casefold())
