"""The requirements that a repository claims or tracks, and the evidence and signers that each needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.checks.catalog import RuleCatalog
from zag_audit.claims.classification import Classification, classifications
from zag_audit.core.errors import ZagError, unknown_name_error
from zag_audit.core.location import Location, Text
from zag_audit.gate.acceptance import requirement_waivers
from zag_audit.ledger.codec import LedgerFile
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.views import SignerView
from zag_audit.project.config import Signer, Sources, Waiver
from zag_audit.project.globs import matcher
from zag_audit.project.pages import configured_targets
from zag_audit.project.project import Project
from zag_audit.readers.accessibility.page_rules import scanned_criteria
from zag_audit.readers.governance.risks import is_a_reason
from zag_audit.readers.standards.entries import About, RegistryRequirement, Standard


class ClaimedRequirement(Struct, frozen=True):
    """One requirement of a standard, with the evidence that it needs and whether the team claims it."""

    standard: Standard
    requirement: RegistryRequirement | None
    """The registry's entry for the requirement. None stands for a standard that lists no requirement."""
    spec: EvidenceSpec
    claimed: bool = True
    """Whether the team claims the requirement.

    False in a standard that is not claimed. Unless the config names the requirement, it is also false above
    the claimed level, and outside the stated roles and risk classes.
    """
    tracked: bool = False
    scope: tuple[Text, ...] = ()
    """The default input globs that the config gives this requirement's attestations, if any."""
    about: About = "product"
    waivers: tuple[Waiver, ...] = ()
    """The config's waivers of this requirement, and of any that it takes in. Some may have expired."""
    binds_others: bool = False
    """Whether the stated roles and risk classes leave the requirement out."""


class ClaimedRequirements:
    """The requirements of each claimed or tracked standard, with the evidence that the config asks for.

    Making one raises an error if the config names an unknown requirement, rule, level, role or signer.

    A clause that takes in another requirement by reference shares its sources, questions and signers,
    whichever of the two the config names. "Not applicable" and waivers pass only from that requirement to
    the clause, since a clause can be out of scope while the requirement itself still applies.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        config, catalog = project.config, RuleCatalog(project)
        self.signers = trusted_signers(project)
        self._pages = configured_targets(project)
        self._added: dict[str, list[Sources]] = defaultdict(list)
        self._named: set[str] = set()
        self._ruled_out: dict[str, str] = {}
        self.reasons_to_apply: dict[str, str] = {}
        """The config's reason why a requirement applies, by its full id."""
        for id, sources in config.requirements.items():
            if "/" not in id:
                self.full_id(id)
            self._validate(id, sources, catalog)
        for id in self._widest_first(config.requirements):
            self._add(id, config.requirements[id])
        self.waivers: dict[str, list[Waiver]] = defaultdict(list)
        for waiver in requirement_waivers(project):
            if waiver.paths is not None:
                hint = 'Leave out "paths", or waive a rule.'
                raise ZagError("A requirement is waived whole or not at all.", hint, waiver.target.location)
            for waived in self._waived_ids(waiver.target):
                self.waivers[waived].append(waiver)
        for standard in map(project.registry.standard, project.tracked):
            if claim := next(
                (each for each in config.standards if each.lower() == standard.id.lower()), None
            ):
                hint = 'Keep it under "standards" to claim it, or under "track" to follow it with no claim.'
                raise ZagError(f'"{claim}" is both claimed and tracked.', hint, claim.location)
        self._levels = dict(self._chosen_levels())
        self.classifications = classifications(project)
        self._scopes = self._chosen_scopes()

    def full_id(self, id: str) -> str:
        """Return a requirement's id as STANDARD/ID, in the registry's spelling."""
        standard, requirement = self._project.registry.requirement(id)
        return f"{standard.id}/{requirement.id}"

    def level(self, standard: Standard) -> str | None:
        """Return the level at which a standard is followed: the config's choice, or else its usual level."""
        return self._levels.get(standard.id) or standard.usual_level

    def classification(self, standard: Standard) -> Classification:
        """Return the roles and risk classes under which a standard is followed."""
        return self.classifications.get(standard.id) or Classification()

    def claimed(self) -> Iterator[ClaimedRequirement]:
        """Yield every requirement of the claimed standards, even one that a level or a role leaves out."""
        for standard in map(self._project.registry.standard, self._project.claims):
            yield from self.of(standard)

    def tracked(self) -> Iterator[ClaimedRequirement]:
        """Yield every requirement of the tracked standards."""
        for standard in map(self._project.registry.standard, self._project.tracked):
            yield from self.of(standard)

    def of(self, standard: Standard) -> list[ClaimedRequirement]:
        """Return a standard's requirements. A standard that lists none gets one that cannot pass."""
        listed = [self._build(standard, requirement) for requirement in standard.requirements]
        claimed, tracked = standard.id in self._project.claims, standard.id in self._project.tracked
        whole = ClaimedRequirement(standard, None, EvidenceSpec(id=standard.id), claimed, tracked)
        return listed or [replace(whole, waivers=tuple(self.waivers.get(standard.id, ())))]

    def named(self, id: str) -> list[ClaimedRequirement]:
        """Return the requirement with this id, or each one of the standard, chapter or section with it."""
        standard, requirements = self._project.registry.named(id)
        return [self._build(standard, each) for each in requirements] or self.of(standard)

    def answered_by(self, name: str) -> list[ClaimedRequirement]:
        """Return the claimed and tracked requirements that the attestations of this name are evidence for."""
        return self._followed.get(name, [])

    @cached_property
    def _followed(self) -> dict[str, list[ClaimedRequirement]]:
        found: dict[str, list[ClaimedRequirement]] = defaultdict(list)
        for each in (*self.claimed(), *self.tracked()):
            found[each.spec.attested_as] += [each] if each.claimed or each.tracked else []
        return found

    def find(self, id: str) -> ClaimedRequirement:
        """Return the requirement with the id STANDARD/ID, or raise an error if there is none."""
        if "/" not in id:  # people know a criterion by its number alone
            claimed = (each.spec.id for each in self.claimed() if each.requirement)
            raise unknown_name_error("requirement", id, claimed, "Write it as STANDARD/ID.")
        first = self.named(id)[0]
        if first.spec.id.lower() != id.lower():
            hint = f'Name one of its requirements. "zag-audit standards {id}" lists them.'
            place = id.location if isinstance(id, Text) else None
            raise ZagError(f'"{id}" is a chapter or a section.', hint, place)
        return first

    def _build(self, standard: Standard, requirement: RegistryRequirement) -> ClaimedRequirement:
        """Return a requirement with its evidence, scope and waivers, and those of any that it takes in."""
        chain = self._project.registry.references(standard, requirement)
        ids = [f"{owner.id}/{each.id}" for owner, each in chain]
        spec = replace(
            self._spec(*chain[-1]),
            id=ids[0],
            same_as=ids[-1] if requirement.same_as else None,
            not_applicable=next(filter(None, map(self._ruled_out.get, ids)), None),
            needs=tuple(self._build(*each).spec for each in self._project.registry.needed_by(*chain[-1])),
        )
        levels, level = standard.levels, self.level(standard)
        above = levels[levels.index(level) + 1 :] if level else ()
        is_named = spec.id in self._named
        binds_others = not (is_named or self.classification(standard).binds(requirement))
        counts = not binds_others and (is_named or requirement.level not in above)
        return ClaimedRequirement(
            standard,
            requirement,
            spec,
            claimed=counts and standard.id in self._project.claims,
            tracked=counts and standard.id in self._project.tracked,
            scope=self._scope([*ids, *(owner.id for owner, _ in reversed(chain))]),
            about=chain[-1][1].about or chain[-1][0].about,
            waivers=tuple(dict.fromkeys(waiver for id in ids for waiver in self.waivers.get(id, ()))),
            binds_others=binds_others,
        )

    def _scope(self, ids: list[str]) -> tuple[Text, ...]:
        return next(filter(None, map(self._scopes.get, ids)), ())

    def _spec(self, standard: Standard, requirement: RegistryRequirement) -> EvidenceSpec:
        """Return the evidence that a requirement needs, such as rules, tests and attestations.

        That is what the registry of standards asks for, and what the project's config adds.
        """
        id = f"{standard.id}/{requirement.id}"
        added = self._added.get(id, [])
        parts: list[RegistryRequirement | Sources] = [requirement, *added]
        named = [name for sources in added for name in sources.signed_by]
        signers = {key: name for key, name in self.signers.items() if not named or name in named}
        criterion = str(requirement.id) if standard.id.startswith("wcag-2") else None
        return EvidenceSpec(
            id=id,
            checks=tuple(dict.fromkeys(str(rule) for part in parts for rule in part.checks)),
            aspect=requirement.aspect,
            runs=tuple(dict.fromkeys(name for part in parts for name in part.runs)),
            tests=tuple(dict.fromkeys(glob for part in parts for glob in part.tests)),
            questions=tuple(dict.fromkeys(" ".join(part.person.split()) for part in parts if part.person)),
            criterion=criterion,
            pages=self._pages if self._pages and criterion in scanned_criteria() else (),
            signers=signers if named or any(sources.signed for sources in added) else None,
        )

    def _ids(self, id: str) -> list[str]:
        """Return the full id of each requirement that the id of a requirement, chapter or standard names."""
        standard, requirements = self._project.registry.named(id)
        return [f"{standard.id}/{each.id}" for each in requirements]

    def _widest_first(self, ids: Iterable[Text]) -> list[Text]:
        """Sort the config's ids, so that what it says of a requirement comes after that of its chapter."""
        return sorted(ids, key=lambda id: -len(self._ids(id)))

    def _add(self, id: Text, sources: Sources) -> None:
        """Give what the config says under an id to the requirement, or to each one of the chapter."""
        registry = self._project.registry
        standard, requirements = registry.named(id)
        for requirement in requirements:
            own = f"{standard.id}/{requirement.id}"
            owner, origin = registry.references(standard, requirement)[-1]
            self._added[f"{owner.id}/{origin.id}"].append(sources)
            self._named.update([own] if own.lower() == id.lower() else [])
            if sources.not_applicable:
                refuse_to_exclude(standard, requirement, id.location)
                self._ruled_out[own] = str(sources.not_applicable)
            elif sources.applicable:
                self._ruled_out.pop(own, None)
                self.reasons_to_apply[own] = str(sources.applicable)

    def _validate(self, id: Text, sources: Sources, catalog: RuleCatalog) -> None:
        for rule in sources.checks:
            catalog.rule(rule)
        if (reason := sources.not_applicable) is not None and not is_a_reason(reason):
            hint = "Say why the requirement does not apply, or remove the key."
            raise ZagError('"not-applicable" needs a reason.', hint, reason.location)
        if (reason := sources.applicable) is not None and not is_a_reason(reason):
            hint = "Say why the requirement applies, or remove the key."
            raise ZagError('"applicable" needs a reason.', hint, reason.location)
        if sources.applicable and sources.not_applicable:
            raise ZagError(f"{id} is both applicable and not.", "Remove one of the two keys.", id.location)
        if (sources.signed or sources.signed_by) and not self.signers:
            hint = 'List the public keys that you trust under "signers".'
            raise ZagError(f"{id} demands a signature, but there is no signer.", hint, id.location)
        for name in sources.signed_by:
            if name not in self.signers.values():
                raise unknown_name_error("signer", name, self.signers.values())

    def _waived_ids(self, id: Text) -> list[str]:
        """Return the full ids of the requirements that a waiver names.

        A standard can be waived as a whole if it has chapters. So can one that lists no requirements, which
        gives its own id.
        """
        registry = self._project.registry
        if "/" not in id:
            standard = registry.standard(id) if registry.canonical_id(id) in registry.ids else None
            if not standard or (standard.requirements and not standard.chapters):
                return [self.full_id(id)]
        return self._ids(id) or [registry.canonical_id(id)]

    def _chosen_scopes(self) -> dict[str, tuple[Text, ...]]:
        """Return the config's scopes by requirement or standard. A chapter's goes to its requirements."""
        scopes: dict[str, tuple[Text, ...]] = {}
        seen = set[tuple[str, ...]]()
        for id in self._widest_first(self._project.config.scopes):
            globs = self._project.config.scopes[id]
            full_ids = self._ids(id) if "/" in id else [str(self._project.registry.standard(id).id)]
            if not globs:
                hint = 'Name the files that count, such as ["web/**"], or remove the line.'
                raise ZagError(f'The scope of "{id}" is empty.', hint, id.location)
            if tuple(full_ids) in seen:
                name = full_ids[0] if len(full_ids) == 1 else id
                raise ZagError(f"{name} has two scopes.", "Join them into one.", id.location)
            matcher(globs)
            seen.add(tuple(full_ids))
            scopes |= dict.fromkeys(full_ids, globs)
        return scopes

    def _chosen_levels(self) -> Iterator[tuple[str, str]]:
        for id, chosen in self._project.config.levels.items():
            standard = self._project.registry.standard(id)
            known = {level.lower(): level for level in standard.levels}
            if standard.id not in (*self._project.claims, *self._project.tracked):
                raise ZagError(f'"{id}" has a level, but no claim.', 'Add it to "standards".', id.location)
            if chosen.lower() not in known:
                raise unknown_name_error(
                    "level", chosen, standard.levels, "" if known else f"{id} has no levels. Remove the line."
                )
            yield standard.id, known[chosen.lower()]


def refuse_to_exclude(standard: Standard, requirement: RegistryRequirement, place: Location | None) -> None:
    """Raise an error if a requirement is one that its standard lets nobody call "not applicable"."""
    if not requirement.excludable:
        message = f"{standard.id}/{requirement.id} always applies: its standard lets nobody exclude it."
        raise ZagError(message, "Answer its question. If it is not met yet, the team can waive it.", place)


def trusted_signers(project: Project) -> dict[str, str]:
    """Return the name of each signer in the config, by public key."""
    return {_public_key(project, signer): str(signer.name) for signer in project.config.signers}


def signer_views(recording: LedgerFile, trusted: dict[str, str]) -> list[SignerView]:
    """Return the fingerprint of each key that signed a ledger file, with its name if it is trusted."""
    if not recording.signers:
        return []
    from zag_audit.ledger.keys import fingerprint

    return [SignerView(fingerprint(key), trusted.get(key)) for key in recording.signers]


def _public_key(project: Project, signer: Signer) -> str:
    from zag_audit.ledger.keys import public_key

    if signer.key.lstrip().startswith(("ssh-", "ecdsa-", "sk-", "-----")):
        return public_key(signer.key, signer.key.location)
    if not (project.root / signer.key).is_file():
        hint = 'Give a line that starts with "ssh-ed25519", or the path of a file from the root.'
        raise ZagError(f"The key of {signer.name} is neither a key nor a file.", hint, signer.key.location)
    return public_key(project.text(signer.key), Location(signer.key))
