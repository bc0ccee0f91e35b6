"""The worksheet export: the questions that need an attestation, as CSV or Excel, for `attest --from`."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from zag_audit.claims.applicability import PROPOSAL, reason_not_to_apply
from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.record.worksheet import RESULT_CHOICES
from zag_audit.claims.record.worksheet_origin import register_export
from zag_audit.ledger.scan_status import left_to_a_person
from zag_audit.ledger.views import RequirementView
from zag_audit.project.pages import configured_targets
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.exports import common
from zag_audit.publish.exports.csv import as_csv
from zag_audit.publish.machine_results import machine_results

Row = dict[str, str]

_CSV_COLUMNS = (
    *("requirement", "title", "question", "result", "by", "note", "inputs", "expires", "variant"),
    *("required", "status", "why", "earlier", "digest", "exported", "found", "attach", "proposed"),
    "scope",
)
_CAPTION = 'Fill in the shaded cells: at least "result", "note" and "by". The sheet "Instructions" says how.'
_INSTRUCTIONS = {
    "result": "Choose from the list. Pass and Fail work too. Leave it empty to answer later.",
    "result: Supports": "The whole product meets the requirement.",
    "result: Partially Supports": "A part of the product fails. This counts as a failure.",
    "result: Does Not Support": "All or most of the product fails.",
    "result: Not Applicable": 'It applies to no part of the product. Give the reason under "note". '
    "It counts once the product's team has declared it.",
    "result: Not Evaluated": "Nothing is recorded, and the question stays open.",
    "note": "Say what you did, and what you saw. For a failure, say where it is.",
    "by": "Who evaluated it.",
    "attach": "Optional. The names of files to keep as evidence, with semicolons between them. "
    "Put the files in this workbook's folder, and send them with it.",
    "expires": "Optional. The last day on which your answer holds.",
    "found": "What automatic rules, test runs and scans found, and the elements that a scan left for you. "
    "It does not answer the question. Your pass cannot overrule their failure.",
    "proposed": "A scan found nothing that this applies to. It saw only its pages, as they first load. "
    'If you agree for the whole product, choose "Not Applicable" under "result". Until then, nothing counts.',
    "scope": "The role and the risk class that the team states. They decide which questions are here.",
    "earlier": "An earlier answer that has failed or is out of date.",
    "inputs, variant": "Optional. The files, and the platform or edition, that your answer is about. "
    "If they are filled in, leave them, so that your answer replaces the earlier one.",
    "digest, exported": "The version of the product that the questions are about. Leave them as they are.",
    "When you are done": "Save this as .xlsx, and send it to the product's team. You may sort and filter, "
    "and add columns or sheets of your own. Hidden rows count too.",
}


def open_questions(dossier: Dossier, evaluator: ClaimEvaluator) -> list[Row]:
    """Return a worksheet's rows: the open questions, those of required requirements first."""
    origin = register_export(evaluator)
    asked = _each_once(each for each in dossier.statement.requirements if each.open_question)
    found = machine_results(evaluator, asked)
    scopes = {id: each.in_words for id, each in evaluator.requirements.classifications.items()}
    return [
        row
        | {"found": found[each.id], "proposed": _proposal(evaluator, each)}
        | {"scope": scopes.get(each.standard, "")}
        | origin.cells
        for each in sorted(asked, key=lambda each: not each.required)
        for row in _rows(each)
    ]


def to_csv(rows: list[Row]) -> bytes:
    """Return a worksheet as CSV."""
    return as_csv(_CSV_COLUMNS, rows).encode()


def to_xlsx(rows: list[Row]) -> bytes:
    """Return a worksheet as an Excel workbook, with what a tester reads and fills in first."""
    from zag_audit.publish.workbook import Sheet, SheetColumn, as_xlsx

    for_the_tester = [
        SheetColumn("requirement", 22),
        SheetColumn("title", 22),
        SheetColumn("question", 42),
        SheetColumn("found", 46),
        *([SheetColumn("proposed", 26)] if any(row["proposed"] for row in rows) else []),
        SheetColumn("result", 19, is_input=True, choices=RESULT_CHOICES),
        SheetColumn("note", 38, is_input=True),
        SheetColumn("by", 15, is_input=True),
        SheetColumn("attach", 18, is_input=True),
        SheetColumn("expires", 12, is_input=True, number_format="yyyy-mm-dd"),
    ]
    for_reference = [
        SheetColumn("earlier", 60),
        *([SheetColumn("scope", 26)] if any(row["scope"] for row in rows) else []),
        SheetColumn("inputs", 18),
        *(SheetColumn(name, 14) for name in ("variant", "required", "status")),
        SheetColumn("digest", 14, wraps=False),
        SheetColumn("exported", 24, wraps=False),
    ]
    questions = Sheet("Questions", [*for_the_tester, *for_reference], rows, _CAPTION, len(for_the_tester))
    steps = [{"Topic": topic, "What to know": text} for topic, text in _INSTRUCTIONS.items()]
    instructions = Sheet("Instructions", [SheetColumn("Topic", 24), SheetColumn("What to know", 100)], steps)
    return as_xlsx("Worksheet of attestations", [questions, instructions])


def _proposal(evaluator: ClaimEvaluator, requirement: RequirementView) -> str:
    """Return the proposal that a requirement does not apply. What has met such content rules that out."""
    spec, freshness = evaluator.demands[requirement.id], evaluator.freshness
    has_failed = any(entry.result == "failed" for entry in requirement.evidence)
    if has_failed or any(left_to_a_person(record.entry, spec.criterion) for record in freshness.current):
        return ""
    reason = reason_not_to_apply(spec, freshness, configured_targets(evaluator.project))
    return reason and PROPOSAL + reason


def _each_once(requirements: Iterable[RequirementView]) -> list[RequirementView]:
    """Return one of each group of requirements that share an answer: the one taken in, or else the first."""
    groups: dict[str, list[RequirementView]] = {}
    for each in requirements:
        groups.setdefault(each.same_as or each.id, []).append(each)
    return [
        replace(min(own, key=lambda each: bool(each.same_as)), required=any(each.required for each in own))
        for own in groups.values()
    ]


def _rows(requirement: RequirementView) -> Iterator[Row]:
    """Yield the rows of the attestation worksheet that ask a person a requirement's question, if it is open.

    The cells for the result, the name and the note stay empty, since only the person can fill them in.
    """
    if not (source := requirement.open_question):
        return
    row = {
        "requirement": requirement.id,
        "title": requirement.title or requirement.statement,
        "question": source.name,
        "required": "yes" if requirement.required else "no",
        "status": requirement.status,
        "why": " ".join(why for why in requirement.why if source.name not in why),
    }
    # Only an attestation with the same variant and inputs replaces an earlier one.
    earlier = [entry for entry in source.evidence if entry.status not in ("passed", "replaced")]
    for entry in earlier:
        said = " ".join(
            [
                common.entry_line(entry),
                *(entry.notes if entry.state == "stale" and not entry.unresolved else ()),
                *entry.stale_because,
            ]
        )
        yield row | {"inputs": ", ".join(entry.inputs), "variant": entry.variant, "earlier": said}
    if not earlier:
        yield row
