"""Opens a pack for a comparison, which needs it to verify, and says which pack it is."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from zag_audit.core.english import counted
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Result
from zag_audit.core.location import Location
from zag_audit.core.text import shell_line
from zag_audit.project.files import MANIFEST
from zag_audit.publish.facts import pack_verification_facts
from zag_audit.publish.pack.manifest import BASIS, Basis, Manifest
from zag_audit.publish.pack.verification import PackVerification


class PackSummary(Struct, frozen=True, kw_only=True):
    """What identifies one of two compared packs, and how far its reader can trust it."""

    name: str
    """The name of the pack's folder."""
    project: str
    as_of: date
    commit: str | None
    dirty: bool
    tool: str
    signer: str | None
    """The fingerprint of the key that signed the pack."""
    signer_checked: bool
    """Whether that key is one which the reader gave."""
    counts: dict[Result, int]
    """The number of compared claims that have each status."""

    @property
    def origin(self) -> str:
        """A phrase with the pack's day and commit."""
        commit = f", at commit {self.commit[:10]}{' with changes' * self.dirty}" if self.commit else ""
        return f"as of {self.as_of}{commit}"

    @property
    def trust(self) -> str:
        """A sentence or two on the pack's signature."""
        if not self.signer:
            return "It is unsigned, so whoever held it could have rewritten it."
        if self.signer_checked:
            return f"It is signed by a key that was given as trusted, {self.signer}."
        return f"It is signed by {self.signer}. Whose key that is was not checked."


class VerifiedPack:
    """A pack that has verified, with its reports' data and the basis of its statuses."""

    def __init__(self, folder: Path, keys: Collection[str] = (), checkpoints: Collection[str] = ()) -> None:
        """Verify the pack in `folder` as `zag-audit verify` does, and raise an error if it has any flaw."""
        verification = PackVerification(folder, keys, checkpoints)
        if flaws := verification.flaws:
            more = f" It has {counted(len(flaws) - 1, 'more problem')}." if flaws[1:] else ""
            raise ZagError(
                f"The pack fails to verify ({flaws[0].kind}), so nothing was compared. "
                f"{flaws[0].message}{more}",
                f'Ask its maker for a new copy. "{shell_line(["zag-audit", "verify", str(folder)])}" '
                "lists each problem, given the same options.",
                Location((folder / flaws[0].path).as_posix()),
            )
        assert verification.dossier and verification.ledger
        self._ledger = verification.ledger
        self.dossier, self.context = verification.dossier, verification.dossier.context
        self.basis = msgspec.json.decode((folder / BASIS).read_bytes(), type=Basis)
        layout = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest).version
        self.release = (self.dossier.tool, self.basis.rules, layout)
        """The marks that tell apart the releases which wrote two packs."""
        self.corrections = verification.corrections
        self.only: tuple[str, ...] = self.context.only
        """The standards that a pack for one reader shows. Empty for a whole pack."""
        self._name, self._key_given = folder.resolve().name, bool(keys)
        self.signer: str | None = pack_verification_facts(verification, self._key_given)["signer"]

    def files(self) -> dict[str, str]:
        """Return the digest of each file as it was when the pack was written, as far as its ledger tells."""
        current = sorted({digest for digests in self.basis.digests.values() for digest in digests})
        return {path: row for each in current for path, row in (self._ledger.listing(each) or {}).items()}

    def summary(self, counts: dict[Result, int]) -> PackSummary:
        """Return what identifies the pack, with the `counts` of its compared claims."""
        return PackSummary(
            name=self._name,
            project=self.context.project,
            as_of=self.context.as_of,
            commit=self.context.commit,
            dirty=self.context.dirty,
            tool=self.dossier.tool,
            signer=self.signer,
            signer_checked=self._key_given,
            counts=counts,
        )
