"""Converts verification results, standards and the origin of evidence to plain data and phrases.

Templates, JSON output and exports share these.
"""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from zag_audit.claims.verification import Verification, hint_for
from zag_audit.core.english import listed
from zag_audit.core.notation import format_day
from zag_audit.project.project import Project
from zag_audit.readers.standards.entries import GRADES, RegistryRequirement, Standard

if TYPE_CHECKING:
    from zag_audit.claims.statement import RetirementView
    from zag_audit.ledger.views import EntryView, SignerView
    from zag_audit.publish.pack.verification import PackVerification


def verification_facts(project: Project, verification: Verification) -> dict[str, Any]:
    """Return the result of verifying a ledger as plain data. An empty ledger does not pass."""
    from zag_audit.claims.requirements import signer_views, trusted_signers
    from zag_audit.claims.statement import gap_views

    ledger, trusted = verification.ledger, trusted_signers(project)
    recordings = ledger.recordings.values()
    signed = Counter(signer for recording in recordings for signer in signer_views(recording, trusted))
    return {
        "passed": bool(recordings) and not verification.problems,
        "ledger": ledger.name,
        "recordings": len(recordings),
        "heads": ledger.heads,
        "problems": [
            {
                "path": ledger.path(each.file),
                "kind": each.kind,
                "message": each.message,
                "hint": hint_for(each),
            }
            for each in verification.problems
        ],
        "verification": verification.levels,
        "signers": [
            {"fingerprint": signer.fingerprint, "name": signer.name, "recordings": count}
            for signer, count in signed.most_common()
        ],
        "unsigned": sum(not recording.signers for recording in recordings),
        "gaps": gap_views(ledger, trusted),
    }


def pack_verification_facts(verification: "PackVerification", key_given: bool) -> dict[str, Any]:
    """Return the result of verifying a pack as plain data. A pack with a flaw gives no counts and no date."""
    from zag_audit.claims.statement import gap_views

    manifest, dossier, ledger, signer = (
        verification.manifest,
        verification.dossier,
        verification.ledger,
        verification.signer,
    )
    if signer:
        from zag_audit.ledger.keys import fingerprint

        signer = fingerprint(signer)
    sound = dossier if not verification.flaws else None
    return {
        "passed": not verification.flaws,
        "pack": verification.folder.as_posix(),
        "problems": verification.flaws,
        "project": manifest and manifest.project,
        "files": len(manifest.files) if manifest else 0,
        "own_templates": manifest.own_templates if manifest else [],
        "recordings": len(ledger.recordings) if ledger else 0,
        "gaps": gap_views(ledger, {}) if ledger else [],
        "signer": signer,
        "signer_checked": key_given,
        "statuses_checked": verification.statuses_checked,
        "corrections": verification.corrections,
        "only": sound and sound.context.only,
        "limits": verification.limits,
        "other_failures": sound and [entry.name for entry in sound.statement.other_failures],
        "as_of": sound and sound.context.as_of,
        "counts": sound and sound.statement.counts,
    }


def registry_facts(project: Project) -> dict[str, Any]:
    """Return all known standards, and all profiles (named sets of standards to claim), as plain data."""
    registry = project.registry
    return {
        "standards": [
            standard_facts(project, s, s.requirements) for s in map(registry.standard, registry.ids)
        ],
        "profile": project.config.profile or "default",
        "profiles": [{"id": name, **asdict(registry.profile(name))} for name in registry.profile_names],
    }


def standard_facts(
    project: Project, standard: Standard, requirements: Sequence[RegistryRequirement]
) -> dict[str, Any]:
    """Return a standard and the given requirements of it as plain data."""
    return asdict(standard) | {
        "grade_means": GRADES[standard.grade] if standard.grade else None,
        "origin": project.registry.origin(standard.id),
        "claimed": standard.id in project.claims,
        "tracked": standard.id in project.tracked,
        "requirements": [_requirement(project, standard, item) for item in requirements],
    }


def _requirement(project: Project, standard: Standard, requirement: RegistryRequirement) -> dict[str, Any]:
    full_id = f"{standard.id}/{requirement.id}"
    related = [
        {"topic": link.topic, "requirements": [other for other in link.requirements if other != full_id]}
        for link in project.registry.links
        if full_id in link.requirements
    ]
    # A built-in clause is not followed, since a local file may have replaced what it takes in.
    is_own = standard.id in project.registry.local
    owner, origin = (
        project.registry.references(standard, requirement)[-1] if is_own else (standard, requirement)
    )
    return asdict(requirement) | {
        "id": full_id,
        "about": origin.about or owner.about,
        "related": related,
    }


WITNESSES = {"observed": "observed", "reported": "reported, not observed", "unseen": "not observed"}


def origin(entry: "EntryView") -> str:
    """Return a phrase on where a ledger entry comes from: its day, commit, author, expiry and signers."""
    if not entry.recording:
        return "this run"
    parts = (
        format_day(entry.at),
        entry.commit and f"commit {entry.commit[:10]}{' with changes' if entry.dirty else ''}",
        entry.by and f"by {entry.by}",
        f"until {entry.expires}" if entry.expires else None,
        entry.witness and WITNESSES[entry.witness],
        signers(entry.signed_by),
    )
    return ", ".join(filter(None, parts))


def retirement(view: "RetirementView") -> str:
    """Return a line on evidence that `zag-audit ledger retire` withdrew: which, why and by whom."""
    last = f", whose last result was {view.last_result}" if view.last_result else ""
    source = ", ".join(filter(None, (view.by, format_day(view.at), signers(view.signed_by))))
    return f"{view.label}{last}: {view.reason} ({source})"


def withholding(only: Sequence[str]) -> str:
    """Return the sentences with which a pack for one reader says that it is one."""
    return f"This pack shows only {listed(only)}. Other evidence was withheld."


def signers(signed_by: list["SignerView"]) -> str:
    """Return "signed by" with the signers' names, or "unsigned"."""
    names = [signer.name or f"the unlisted key {signer.fingerprint}" for signer in signed_by]
    return f"signed by {listed(names)}" if names else "unsigned"
