"""Describes a pack's evidence, findings, waivers, metrics and risks as named items, and compares those."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.core.english import counted
from zag_audit.core.notation import format_day, format_quantity
from zag_audit.ledger.views import EntryView
from zag_audit.publish.comparison.scope import SharedScope
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.facts import WITNESSES, retirement, signers
from zag_audit.publish.risk_ratings import rating_in_words, residual_in_words
from zag_audit.publish.wording import reworded, reworded_entry, status_in_words

Topic = Literal["standards", "evidence", "waivers", "exclusions", "metrics", "risks", "facts", "findings"]
_Items = Iterator[tuple[str, dict[str, object]]]
"""The name and the properties of each item. Items that share a name are shown as one."""


class PropertyChange(Struct, frozen=True):
    """One property of an item, such as who attested, as text. None where a pack gives it no value."""

    name: str
    was: str | None
    now: str | None


class ItemChange(Struct, frozen=True):
    """An item other than a claim that differs between two packs, with the properties that differ."""

    topic: Topic
    name: str
    change: Literal["added", "changed", "removed"]
    properties: list[PropertyChange]


def item_changes(
    old: Dossier, new: Dossier, scope: SharedScope, renamed: dict[str, str]
) -> Iterator[ItemChange]:
    """Yield each item in `scope` that only one pack has, or whose properties differ.

    `renamed` has the new path of files by their old one. Their findings are compared under the new path.
    """
    shown = {each.path for each in old.findings.items if scope.has_rule(each.rule)}
    moved = [replace(each, path=renamed.get(each.path, each.path)) for each in old.findings.items]
    old = replace(old, findings=replace(old.findings, items=moved))
    for topic, describe in _TOPICS.items():
        if scope.is_same or topic not in NEED_THE_SAME_SCOPE:
            before, after = (_by_name(describe(dossier, scope)) for dossier in (old, new))
            changes = (_change(topic, name, before.get(name), after.get(name)) for name in after | before)
            yield from sorted(filter(None, changes), key=lambda each: each.change)
    for was, now in renamed.items():
        if was in shown:
            yield ItemChange("findings", f"{now}: renamed", "changed", [PropertyChange("File", was, now)])


def _by_name(items: _Items) -> dict[str, dict[str, str]]:
    values: dict[str, dict[str, set[str]]] = {}
    for name, properties in items:
        own = values.setdefault(name, defaultdict(set))
        for key, value in properties.items():
            if value:
                own[key].add(str(value))
    return {name: {key: "; ".join(sorted(own[key])) for key in own} for name, own in values.items()}


def _change(
    topic: Topic, name: str, old: dict[str, str] | None, new: dict[str, str] | None
) -> ItemChange | None:
    if old == new:
        return None
    was, now = old or {}, new or {}
    properties = [PropertyChange(k, was.get(k), now.get(k)) for k in now | was if was.get(k) != now.get(k)]
    return ItemChange(
        topic, name, "added" if old is None else "removed" if new is None else "changed", properties
    )


def _joined(parts: Iterable[object]) -> str:
    return ", ".join(map(str, filter(None, parts)))


def _standards(dossier: Dossier, scope: SharedScope) -> _Items:
    for each in (each for each in dossier.statement.standards if scope.has_standard(each.id)):
        claim = "tracked, and not claimed" if each.tracked else "claimed"
        entry = "replaced by the team's own" if each.origin == "replaced" else None
        bounds = {"Level": each.level, "Scope": each.classification and each.classification.in_words}
        yield each.id, {"Claim": claim, **bounds, "Edition": each.edition, "Requirements": entry}


def _evidence(dossier: Dossier, scope: SharedScope) -> _Items:
    """Yield the newest entry of each name. Any other that still counts is told apart by its files."""
    seen: set[str] = set()
    entries = (each for each in dossier.entries if each.state != "replaced" and scope.has_entry(each))
    for entry in sorted(entries, key=lambda each: (each.state == "current", each.at), reverse=True):
        name = f"{'Check' if entry.type == 'check' else entry.type.capitalize() + ' of'} {entry.label}"
        files = "none" if entry.is_about_organisation else _joined(entry.inputs) or "all"
        last = status_in_words(entry.result)
        result = last if entry.state == "current" else f"stale (last result: {last})"
        # Rules are recorded anew for each release, so their day and commit are no news.
        properties = {"Result": result, "Files": files, **({} if entry.type == "check" else _origin(entry))}
        if name not in seen:
            yield name, properties
        elif entry.state == "current" or entry.unresolved:
            yield f"{name} (files: {files})", properties
        seen.add(name)


def _origin(entry: EntryView) -> dict[str, object]:
    """Return the properties of a run or an attestation that say who made it, when and how."""
    renewal = entry.renewal
    return {
        "Extent": entry.extent and "only a part of the product",
        "By": entry.by,
        "Renewal": renewal and f"not tested in full since {renewal.tested}, by {renewal.by}",
        "Attachments": _joined(sorted(f"{each.name} ({each.sha256[:12]})" for each in entry.attachments)),
        "Recorded": f"{format_day(entry.at)} {entry.at[11:19]} UTC",
        "Commit": entry.commit and entry.commit[:10] + " with changes" * entry.dirty,
        "Holds until": entry.expires,
        "Signature": signers(entry.signed_by),
        "Command": " ".join(entry.command),
        "Witness": entry.witness and WITNESSES[entry.witness],
        "Tools": _joined(f"{name} {version}" for name, version in sorted(entry.tools.items())),
        "Notes": " ".join(reworded_entry(entry).notes),
    }


def _waivers(dossier: Dossier, scope: SharedScope) -> _Items:
    for each in filter(scope.has_waiver, dossier.context.waivers):
        name = f"{each.rule or each.requirement}{f' in {_joined(each.paths)}' if each.paths else ''}"
        state = "ended" if each.expires < dossier.context.as_of else "in force"
        yield name, {"State": state, "Until": each.expires, "Owner": each.owner, "Reason": each.reason}


def _exclusions(dossier: Dossier, _: SharedScope) -> _Items:
    context = dossier.context
    for part in context.left_out:
        yield f"Left out: {reworded(part.what)}", {"Files": _joined(part.paths) or "all"}
    for each in context.retired:
        yield f"Retired: {retirement(each)}", {}
    for gap in context.gaps:
        name = f"Gap in the ledger: {counted(len(gap.missing), 'recording')} gone on {format_day(gap.at)}"
        yield name, {"Reason": gap.reason, "By": gap.by}


def _metrics(dossier: Dossier, _: SharedScope) -> _Items:
    for each in dossier.measures:
        where = _joined(
            (
                each.dataset,
                each.split,
                each.group and f"group {each.group}",
                each.entry and each.entry.variant,
            )
        )
        value, limit = (
            None if number is None else format_quantity(number, each.unit)
            for number in (each.value, each.threshold)
        )
        limit = limit and f"{'at least' if each.direction == 'higher' else 'at most'} {limit}"
        name = f"{each.name} ({where})" if where else each.name
        # A lone model's name is a property, so that its measures pair up whatever it was called.
        model = each.declared_model or each.model
        if model and (each.foreign or dossier.other_model_cards or not each.declared_model):
            name, model = f"{name} of {model}", None
        spans = ", which spans the threshold" if each.spans_threshold else ""
        yield (
            name,
            {
                "Status": status_in_words(each.status),
                "Value": value,
                "95% interval": each.interval and f"{each.interval}{spans}",
                "Samples": each.samples,
                "Threshold": limit,
                "Model": model,
                "Definition": each.definition,
            },
        )


def _risks(dossier: Dossier, _: SharedScope) -> _Items:
    for each in dossier.risks:
        yield (
            each.id,
            {
                "Status": status_in_words(each.status),
                "Why": " ".join(map(reworded, each.why)),
                "Risk": each.statement,
                "Treatment": each.treatment,
                "Inherent risk": rating_in_words(each) or None,
                "Residual risk": residual_in_words(each) or None,
                "Reason": each.reason,
                "Controls": _joined(f"{one.name} ({status_in_words(one.status)})" for one in each.controls),
                "Owner": each.owner,
                "Review": each.review,
            },
        )


def _facts(dossier: Dossier, _: SharedScope) -> _Items:
    for card in (dossier.system_card, *dossier.model_cards):
        name = (
            f" {_joined(card.values('name'))}" if card.kind == "model" and dossier.other_model_cards else ""
        )
        if declared := [fact for fact in card.facts if fact.basis == "declared"]:
            yield f"The {card.kind}{name}", {fact.title: "; ".join(fact.values) for fact in declared}
    for problem in dossier.accessibility.declared_problems:
        yield f"Known problem of accessibility: {problem}", {}


def _findings(dossier: Dossier, scope: SharedScope) -> _Items:
    """Yield the findings by rule, file and message. Lines play no part, since any edit above moves them."""
    states: dict[str, Counter[str]] = defaultdict(Counter)
    for each in dossier.findings.items:
        if scope.has_rule(each.rule):
            state = f"accepted by {each.accepted_by}" if each.accepted_by else "open"
            states[f"{each.path}: {each.message} ({each.rule})"][f"{state} ({each.severity})"] += 1
    for name, counts in states.items():
        yield name, {"Count": _joined(f"{count:,} {state}" for state, count in sorted(counts.items()))}


_TOPICS: dict[Topic, Callable[[Dossier, SharedScope], _Items]] = {
    "standards": _standards,
    "evidence": _evidence,
    "waivers": _waivers,
    "exclusions": _exclusions,
    "metrics": _metrics,
    "risks": _risks,
    "facts": _facts,
    "findings": _findings,
}
NEED_THE_SAME_SCOPE: tuple[Topic, ...] = ("exclusions", "metrics", "risks", "facts")
"""The topics that belong to no standard. If one pack withholds more than the other, they would seem gone."""
