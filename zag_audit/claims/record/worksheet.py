"""Turns the rows of a worksheet, in which people fill in their results, into answers on requirements."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from zag_audit.claims.applicability import PROPOSAL
from zag_audit.claims.record.attestations import AttestationAnswer
from zag_audit.claims.record.worksheet_origin import read_origin
from zag_audit.claims.record.worksheet_rows import PROPOSED, Cells, letters, worksheet_rows
from zag_audit.claims.requirements import ClaimedRequirements, refuse_to_exclude
from zag_audit.core.english import listed
from zag_audit.core.errors import ZagError
from zag_audit.core.location import Text
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.readers.governance.risks import is_a_reason

# "Yes" and "No" are left out, since what they mean depends on how the question is put.
RESULT_WORDS = {
    "passed": ("Supports", "Supported", "Pass", "Passed", "Met", "Meets", "Conforms", "Compliant"),
    "partial": (
        *("Partially Supports", "Partially Supported", "Supports With Exceptions", "Partial"),
        *("Partially Met", "Partially Meets", "Partially Conforms", "Partially Compliant"),
    ),
    "failed": (
        *("Does Not Support", "Not Supported", "Fail", "Failed"),
        *("Not Met", "Does Not Meet", "Does Not Conform", "Not Compliant", "Non-compliant"),
    ),
    "not-applicable": ("Not Applicable", "N/A", "Does Not Apply", "Inapplicable", "Not Present"),
    "unanswered": ("Not Evaluated", "Not Tested", "Untested", "Not Checked", "Cannot Tell", "Pending"),
}
"""The words that testers write under "result", by meaning. The first of each is in the drop-down list."""
RESULT_CHOICES = [words[0] for words in RESULT_WORDS.values()]

_JOINERS = re.compile(r"[-\s./_\u2010\u2011]")  # any other mark may cast doubt, as in "pass?"
_MEANINGS = {_JOINERS.sub("", word.lower()): key for key, words in RESULT_WORDS.items() for word in words}


class WorksheetDefaults(Struct, frozen=True):
    """The values from `attest`'s flags that fill the empty cells of a worksheet of attestations."""

    by: str | None
    globs: tuple[str, ...]
    expires: str | None
    variant: str | None


class Worksheet(Struct):
    """The rows of a worksheet, sorted into answers, requirements that do not apply, and unanswered rows."""

    answers: list[AttestationAnswer] = []
    undeclared: dict[str, str] = {}
    """Each requirement that the worksheet calls not applicable but the config does not yet, with why."""
    declared: list[str] = []
    """Each requirement that both the worksheet and the config call not applicable."""
    unanswered: int = 0
    unfinished: list[str] = []
    """The rows that have a note or an attachment but no result. Their author may think that they count."""


def read_worksheet(
    file: Path, root: Path, requirements: ClaimedRequirements, defaults: WorksheetDefaults
) -> Worksheet:
    """Read a worksheet, or standard input for "-". An invalid row raises an error with its place."""
    sheet = Worksheet()
    rows = list(worksheet_rows(file))
    # A row that someone has added is about the same files as the rest.
    exported = next((cells for cells in rows if "digest" in cells), {})
    ruled_out: dict[str, Text] = {}
    for cells in rows:
        if "digest" not in cells:
            cells |= {column: exported[column] for column in ("digest", "exported") if column in exported}
        result = cells.get("result")
        if not result or (meaning := _meaning(result)) == "unanswered":
            sheet.unanswered += 1
            if not result and (begun := cells.get("note") or cells.get("attach")):
                sheet.unfinished.append(cells.get("requirement") or f"line {begun.location.line}")
            continue
        if "requirement" not in cells:
            raise ZagError("This row names no requirement.", "Put its id back.", result.location)
        spec = (found := requirements.find(cells["requirement"])).spec
        if meaning != "not-applicable":
            attachments = tuple(_attachments(cells["attach"], file.parent, root)) if "attach" in cells else ()
            sheet.answers.append(_answer(cells, spec, meaning, defaults, attachments))
            continue
        if found.requirement:
            refuse_to_exclude(found.standard, found.requirement, result.location)
        ruled_out[spec.id] = result
        if "attach" in cells:
            message = "A requirement that does not apply has no attestation, so it can keep no attachment."
            raise ZagError(
                message, 'Empty this cell, and give the reason under "note".', cells["attach"].location
            )
        if not spec.not_applicable:
            if not is_a_reason(reason := cells.get("note") or _proposed_reason(cells)):
                raise ZagError("This row gives no reason.", 'Put one under "note".', result.location)
            # The export asks once for all the clauses that take in one requirement.
            alike = (each.spec for each in requirements.answered_by(spec.same_as or ""))
            ids = [spec.id, *(each.id for each in alike if each.same_as and not each.not_applicable)]
            sheet.undeclared |= dict.fromkeys(ids, reason)
    for answer in sheet.answers:
        if answer.row and (result := ruled_out.get(answer.spec.id) or ruled_out.get(answer.spec.attested_as)):
            message = f"{answer.spec.id} has a result in line {answer.row.line}, so it does apply."
            hint = "Only a whole requirement can be not applicable, never one variant. Empty one of the rows."
            raise ZagError(message, hint, result.location)
    sheet.declared = [id for id in ruled_out if id not in sheet.undeclared]
    return sheet


def _proposed_reason(cells: Cells) -> str:
    proposal = cells.get(PROPOSED, "")
    return proposal.removeprefix(PROPOSAL) if proposal.startswith(PROPOSAL) else ""


def _meaning(result: Text) -> str:
    """Return the key in `RESULT_WORDS` of what a tester wrote. An unknown word is never guessed at."""
    if meaning := _MEANINGS.get(_JOINERS.sub("", result.casefold())):
        return meaning
    choices = listed([f'"{choice}"' for choice in ("Pass", "Fail", *RESULT_CHOICES)], "or")
    raise ZagError(f'"{result[:80]}" is not a result.', f"Write {choices}.", result.location)


def _attachments(cell: Text, folder: Path, root: Path) -> Iterator[Path]:
    """Yield the files that an "attach" cell names, from the worksheet's folder.

    A worksheet can come from outside the team, so it can name only what is in that folder or the repository.
    """
    for line in filter(None, map(str.strip, cell.replace("\\", "/").split("\n"))):
        names = [line] if os.path.isfile(folder / line) else re.split("[,;]", line)  # noqa: PTH113
        for name in filter(None, (name.strip().strip('"') for name in names)):
            real = Path(os.path.realpath(folder / name))
            if not any(real.is_relative_to(each.resolve()) for each in (folder, root)):
                message = f'"{name[:200]}" is neither in the worksheet\'s folder nor in the repository.'
                raise ZagError(message, "Copy it beside the worksheet.", cell.location)
            if not os.path.isfile(real):  # noqa: PTH113 - pathlib raises an error for a name that is too long
                hint = "Give each file's path from the worksheet's folder, with semicolons between them."
                raise ZagError(f'There is no file "{name[:200]}" to attach.', hint, cell.location)
            yield folder / name


def _answer(
    cells: Cells, spec: EvidenceSpec, meaning: str, defaults: WorksheetDefaults, attachments: tuple[Path, ...]
) -> AttestationAnswer:
    """Turn a worksheet's row into a person's answer on a requirement. Refuse it if the question changed."""
    asked = cells.get("question")
    if asked and letters(asked) != letters("".join(spec.questions)):
        message = f"This is not the question that {spec.id} asks today."
        raise ZagError(message, 'Copy it from a new "zag-audit export worksheet".', asked.location)
    globs = tuple(filter(None, map(str.strip, re.split("[,;\n]", cells.get("inputs", "")))))
    return AttestationAnswer(
        spec=spec,
        result="passed" if meaning == "passed" else "failed",
        extent="partial" if meaning == "partial" else None,
        attachments=attachments,
        by=cells.get("by") or defaults.by or "",
        note=cells.get("note", ""),
        globs=globs or defaults.globs,
        expires=cells.get("expires") or defaults.expires,
        variant=cells.get("variant") or defaults.variant,
        row=cells["requirement"].location,
        quotes_question=bool(asked),
        origin=read_origin(cells["digest"], cells.get("exported", "")) if "digest" in cells else None,
    )
