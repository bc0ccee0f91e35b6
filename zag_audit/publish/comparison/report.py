"""Builds the comparison of two packs, which `zag-audit diff` prints in each of its forms."""

from collections.abc import Iterator

from msgspec import Struct

from zag_audit.core.english import counted, listed
from zag_audit.ledger.views import count_statuses
from zag_audit.publish.comparison.claims import ClaimChange, claim_changes
from zag_audit.publish.comparison.items import NEED_THE_SAME_SCOPE, ItemChange, item_changes
from zag_audit.publish.comparison.packs import PackSummary, VerifiedPack
from zag_audit.publish.comparison.renames import renamed_files
from zag_audit.publish.comparison.scope import SharedScope


class PackComparison(Struct, frozen=True, kw_only=True):
    """All that differs between two packs. Scripts rely on the field names."""

    version: int = 1
    old_pack: PackSummary
    new_pack: PackSummary
    only: list[str]
    """The standards that were compared, if either pack is for one reader. Empty if both are whole."""
    caveats: list[str]
    """A sentence on each thing that limits the comparison, or that its reader should check."""
    worse: int
    """The number of claims that got worse."""
    unchanged: int
    claims: list[ClaimChange]
    differences: list[ItemChange]

    @property
    def headline(self) -> str:
        """A sentence on the claims that got worse, were withdrawn, or are new and fail."""
        among = f" in {listed(self.only)}" if self.only else ""
        dropped = sum(each.change == "dropped" for each in self.claims)
        failed = sum(each.change == "added" and each.after == "failed" for each in self.claims)
        more = (
            f" The new pack withdraws {counted(dropped, 'other claim' if self.worse else 'claim')}."
            if dropped
            else ""
        )
        more += f" {counted(failed, 'new claim')} failed." if failed else ""
        return f"{counted(self.worse, 'claim') if self.worse else 'No claim'} got worse{among}.{more}"


def compare(old: VerifiedPack, new: VerifiedPack) -> PackComparison:
    """Return what differs between two packs, as far as both were meant to show it."""
    scope = SharedScope(old, new)
    before, after = scope.claims(old), scope.claims(new)
    ids = list(dict.fromkeys(each.id for each in (*after, *before)))
    claims = claim_changes(old, new, ids)
    return PackComparison(
        old_pack=old.summary(count_statuses(before)),
        new_pack=new.summary(count_statuses(after)),
        only=scope.only,
        caveats=[*_scope_caveats(old, new, scope), *_pack_caveats(old, new)],
        worse=sum(each.change == "worse" for each in claims),
        unchanged=len(ids) - len(claims),
        claims=claims,
        differences=list(item_changes(old.dossier, new.dossier, scope, renamed_files(old, new))),
    )


def _scope_caveats(old: VerifiedPack, new: VerifiedPack, scope: SharedScope) -> Iterator[str]:
    for side, pack in (("old", old), ("new", new)):
        if pack.only:
            yield f"The {side} pack shows only {listed(pack.only)}, and withholds the other evidence."
    if scope.only:
        yield f"So this compares only {listed(scope.only)}. Any other claim may have got worse."
    if not scope.is_same:
        yield f"It does not compare {listed(NEED_THE_SAME_SCOPE, 'or')}."


def _pack_caveats(old: VerifiedPack, new: VerifiedPack) -> Iterator[str]:
    if old.context.project != new.context.project:
        yield f'The packs name different projects: "{old.context.project}" and "{new.context.project}".'
    if (new.context.as_of, new.dossier.generated) < (old.context.as_of, old.dossier.generated):
        yield "The new pack is dated before the old one. Check their order."
    if old.signer and old.signer != new.signer:
        yield (
            "Another key signed the new pack."
            if new.signer
            else "The old pack is signed, but the new is not."
        )
    if old.release != new.release:
        yield "Two releases of zag-audit wrote the packs, which alone can change statuses and findings."
    for side, pack in (("old", old), ("new", new)):
        yield from (f"The {side} pack follows earlier rules. {each}" for each in pack.corrections)
        yield from (f"The {side} pack may lack findings. {each}" for each in pack.dossier.findings.incomplete)
