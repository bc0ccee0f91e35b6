"""Helpers that several exporters share.

They give plain sentences for facts that a format has no field for, values in the shapes that formats
demand, and a YAML writer.
"""

import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from zag_audit.claims.risks import RiskView
from zag_audit.core.english import counted, listed
from zag_audit.core.notation import format_day, format_quantity
from zag_audit.ledger.views import EntryView, MeasureView, RequirementView, WaiverView
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.facts import WITNESSES, origin, retirement, signers, withholding
from zag_audit.publish.risk_ratings import rating_in_words, residual_in_words
from zag_audit.publish.wording import reworded, reworded_entry, status_in_words

UNSPECIFIED = "unspecified"
"""The placeholder for a fact, such as a model's name, that an export format demands and nobody declared."""


def scope(dossier: Dossier) -> str:
    """Return a sentence on the date, the files and the commit for which the statuses hold."""
    context = dossier.context
    commit = f" These files {'differ from' if context.dirty else 'are'} those of commit {context.commit}."
    return (
        f"The statuses hold on {context.as_of}, for the files with the digest {dossier.digest}."
        f"{commit if context.commit else ''}"
    )


_NOT_CHECKED = {
    "files": "The files of evidence were not checked for later changes.",
    "history": "The evidence was not checked against its version history, so a deleted record may not show.",
    "outside": "The evidence has not been checked independently of the team that recorded it.",
}


def caveats(dossier: Dossier) -> Iterator[tuple[str, str]]:
    """Yield each caveat that an export must give with requirements' statuses, as a label and a sentence.

    Examples are a waiver, and evidence that the ledger has lost.
    """
    context = dossier.context
    if context.only:
        yield "withheld", withholding(context.only)
    yield "cannot-establish", f"No program can establish {listed(context.cannot_establish, 'or')}."
    for entry in dossier.statement.other_failures:
        yield "other-failure", f"No claim uses this evidence as a whole. {entry_line(entry)}"
    for gap in context.gaps:
        source = ", ".join(filter(None, (gap.by, format_day(gap.at), signers(gap.signed_by))))
        lost = f"The ledger has lost {counted(len(gap.missing), 'recording')}, which may have held failures"
        yield "gap", f"{lost}: {gap.reason} ({source})."
    yield from (("retired", f"Retired evidence: {retirement(each)}.") for each in context.retired)
    yield from (("coverage", reworded(each.sentence)) for each in context.coverage if each.followed)
    for part in context.left_out:
        yield (
            "left-out",
            f"Left out: {reworded(part.what)}{f' in {listed(part.paths)}' if part.paths else ''}.",
        )
    for standard in dossier.statement.standards:
        if standard.origin == "replaced":
            yield "replaced-standard", replacement(standard.id)
    for level in context.verification:
        if not level.applied:
            yield "not-checked", f"{_NOT_CHECKED[level.id]} {reworded(level.detail)}"
    for waiver in context.waivers:
        yield "waiver", waiver_line(waiver, context.as_of)


def replacement(standard: str) -> str:
    """Return the caveat that a local file has replaced a built-in standard."""
    return f"A local file has replaced the built-in entry for {standard}."


def waiver_line(waiver: WaiverView, as_of: date) -> str:
    """Return a sentence on a waiver: what it covers, its reason, its owner and its expiry."""
    subject = f"{waiver.rule or waiver.requirement}{f' in {listed(waiver.paths)}' if waiver.paths else ''}"
    end = "ended on" if waiver.expires < as_of else "until"
    conditions = f"{waiver.owner}, {end} {waiver.expires}"
    return f"Waiver of {subject}, which changes no status: {waiver.reason} ({conditions})."


def reasons(requirement: RequirementView) -> list[str]:
    """Return the sentences that explain a requirement's status."""
    declared = [f"Declared not applicable: {reason}"] if (reason := requirement.not_applicable) else []
    return [*declared, *(reworded(why) for why in requirement.why if why != reason)]


def status_lines(requirement: RequirementView, as_of: date) -> list[str]:
    """Return sentences on a requirement's status, the reasons for it, and its waivers."""
    waivers = (waiver_line(waiver, as_of) for waiver in requirement.waivers)
    return [f"Status: {status_in_words(requirement.status)}.", *reasons(requirement), *waivers]


def entry_line(entry: EntryView) -> str:
    """Describe a ledger entry in a few sentences: its state, result, origin and notes.

    The state comes first, so that a stale result cannot be read as a current one.
    """
    entry = reworded_entry(entry)
    name = f"{entry.type} {entry.label}"
    is_current = entry.state == "current"
    head = f"Current {name}:" if is_current else f"{entry.state.capitalize()} {name}, which at that time gave"
    sentences = [f"{head} {status_in_words(entry.result)} ({origin(entry)})."]
    if entry.coverage:
        sentences.append(entry.coverage)
    if entry.extent:
        sentences.append("Only a part of the product fails.")
    if last := entry.renewal:
        sentences.append(f"It is a renewal. The last full test was on {last.tested}, by {last.by}.")
    if entry.attachments:
        sentences.append(f"Attached: {listed([each.name for each in entry.attachments])}.")
    if entry.unresolved:
        sentences += ["It failed when last tested.", *entry.why, *(entry.notes if entry.by else ())]
    return " ".join([*sentences, *reliable_notes(entry)])


def reliable_notes(entry: EntryView) -> tuple[str, ...]:
    """Return the notes of a ledger entry if they are fit to publish, or else ().

    They are unfit if the entry is not current, has errored, or is a run of a command whose end was neither
    observed nor reported. Notes quote measured values, and a doubtful figure must not be published.
    """
    is_sound = entry.state == "current" and entry.result != "errored" and entry.witness != "unseen"
    return entry.notes if is_sound else ()


def slice_of(measure: MeasureView) -> str:
    """Return the dataset and split on which a model's metric was measured, such as "squad, test"."""
    return ", ".join(filter(None, (measure.dataset, measure.split)))


def measure_status(measure: MeasureView) -> str:
    """Return a phrase with the status of a model's measured metric, and the threshold that it must meet.

    The phrase also says if the value was only reported to zag-audit, which did not observe the run.
    """
    reported = measure.entry is not None and measure.entry.witness == "reported"
    return _status_with_threshold(measure) + (f"; {WITNESSES['reported']}" if reported else "")


def _status_with_threshold(measure: MeasureView) -> str:
    if measure.threshold is None:
        # With a direction, there is a threshold, but in another unit.
        return measure.status if measure.direction else f"{measure.status}, with no threshold"
    bound = "at least" if measure.direction == "higher" else "at most"
    return f"{measure.status}, must be {bound} {format_quantity(measure.threshold, measure.unit)}"


def risk_status(risk: RiskView) -> str:
    """Return sentences on a risk's status, the reasons for it, its ratings and the status of each control."""
    sentences = [f"Status: {risk.status}.", *risk.why, risk.reason and f"Reason: {risk.reason}"]
    ratings = ("Inherent risk", rating_in_words(risk)), ("Residual risk", residual_in_words(risk))
    sentences += (f"{name}: {words}." for name, words in ratings if words)
    sentences += (f"Control ({each.kind}) {each.name}: {each.status}." for each in risk.controls)
    return " ".join(filter(None, sentences))


Tree = dict[str, Any]


def without_empty(tree: Tree) -> Tree:
    """Return a copy of a mapping without its empty values, since schemas refuse an empty list."""
    return {key: value for key, value in tree.items() if value not in (None, "", [], (), {})}


def uuid_of(content: object) -> str:
    """Return a UUID derived from `content`, so that the same report always has the same bytes."""
    return str(uuid5(NAMESPACE_URL, f"urn:zag-audit:{json.dumps(content)}"))


def timestamp(moment: datetime) -> str:
    """Format a time as RFC 3339 in UTC, to the second."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


# JSON lets these stand in a string. YAML refuses them, or takes them for the end of a line.
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def to_yaml(tree: Tree | list[Tree]) -> str:
    """Serialise data as YAML with every string value quoted, so that "no" or "1.10" stays text.

    Keys are written unquoted, so they must not come from users.
    """
    return "".join(f"{line}\n" for line in _lines(tree))


def _lines(value: object) -> Iterator[str]:
    if value and isinstance(value, dict):
        for key, item in value.items():
            if item and isinstance(item, dict | list):
                yield f"{key}:"
                yield from (f"  {line}" for line in _lines(item))
            else:
                yield f"{key}: {yaml_scalar(item)}"
    elif value and isinstance(value, list):
        for item in value:
            yield from (f"{'  ' if index else '- '}{line}" for index, line in enumerate(_lines(item)))
    else:
        yield yaml_scalar(value)


def yaml_scalar(value: object) -> str:
    """Return a string or a number as YAML, in a form that every reader gives the same type."""
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"  # YAML 1.1 reads 1e-07 as text
    return _NOT_FOR_YAML.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(value, ensure_ascii=False))
