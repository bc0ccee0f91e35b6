"""The registry of standards, profiles and crosswalks: the built-in ones, overridden by a repository's own."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from zag_audit.core.datafiles.conversion import read_yaml
from zag_audit.core.errors import ZagError, refuse_repeats, unknown_name_error
from zag_audit.core.folders import DATA
from zag_audit.core.location import Location, Text
from zag_audit.readers.standards.entries import (
    ConformanceProfile,
    Crosswalk,
    Link,
    RegistryRequirement,
    Standard,
)

WCAG = "wcag-2.2"

_SEE_LIST = 'Run "zag-audit standards" for the list.'


class StandardRegistry:
    """The standards, profiles and crosswalks that a repository can use, both built-in and local.

    A built-in entry is read only on demand. `problems` holds the errors of the local files that failed.
    """

    def __init__(self, root: Path, local_paths: Iterable[str]) -> None:
        self._root = root
        paths = list(local_paths)
        self._local_paths = [path for path in paths if path.lower().endswith((".yaml", ".yml"))]
        self._built_in: dict[str, Standard] = {}
        self.local: dict[str, Standard] = {}
        self.problems = [
            ZagError("This file has the wrong name.", 'Take ".txt" off its end.', Location(path))
            for path in paths
            if re.fullmatch(r"standards/(registry|profiles|crosswalks)/.*\.ya?ml\.txt", path.lower())
        ]
        for path in self._local_files("registry"):
            try:
                self._add(_read_standard(root, path))
            except ZagError as error:
                self.problems.append(error)

    @cached_property
    def ids(self) -> list[str]:
        return sorted({*_built_in_files("registry"), *self.local})

    def canonical_id(self, id: str) -> str:
        """Return a standard's id, such as "wcag-2.2", in its proper letter case, or as it is if unknown."""
        return (
            id if id in self.ids else next((known for known in self.ids if known.lower() == id.lower()), id)
        )

    def standard(self, id: str) -> Standard:
        """Return the standard with this id in any letter case, or raise an error."""
        id = self.canonical_id(id)
        if id in self.local:
            return self.local[id]
        if id not in self.ids:
            raise unknown_name_error(
                "standard", id, self.ids, f"{_SEE_LIST} Your own go in standards/registry/, as YAML."
            )
        if id not in self._built_in:
            self._built_in[id] = _read_standard(DATA, f"standards/registry/{id}.yaml")
        return self._built_in[id]

    def requirement(self, full_id: str) -> tuple[Standard, RegistryRequirement]:
        """Return the standard and the requirement for an id of the form STANDARD/ID, or raise an error."""
        standard_id, _, id = full_id.partition("/")
        if self.canonical_id(standard_id) not in self.ids:
            raise unknown_name_error("requirement", full_id, self.ids, _SEE_LIST)
        standard = self.standard(standard_id)
        alike = [each for each in standard.requirements if each.id.lower() == id.lower()]
        if not alike:
            known = (f"{standard.id}/{requirement.id}" for requirement in standard.requirements)
            raise unknown_name_error(
                "requirement", full_id, known, f'Run "zag-audit standards {standard.id}".'
            )
        return standard, next((each for each in alike if each.id == id), alike[0])

    def named(self, full_id: str) -> tuple[Standard, list[RegistryRequirement]]:
        """Return the requirements that an id names: one, a chapter, a section such as "8.3", or a standard.

        Only a standard with chapters has sections. An id that names nothing raises an error.
        """
        standard_id, slash, id = full_id.lower().partition("/")
        if not slash:
            return (standard := self.standard(full_id)), list(standard.requirements)
        if self.canonical_id(standard_id) in self.ids and (standard := self.standard(standard_id)).chapters:
            listed = standard.requirements
            part = [each for each in listed if (each.chapter or "").lower() == id]
            part = part or [each for each in listed if each.id.lower().startswith(f"{id}.")]
            if id and part and all(each.id.lower() != id for each in listed):
                return standard, part
        standard, requirement = self.requirement(full_id)
        return standard, [requirement]

    def references(
        self, standard: Standard, requirement: RegistryRequirement
    ) -> list[tuple[Standard, RegistryRequirement]]:
        """Return a requirement, the one that it is the same as, and so on. The last one has the sources."""
        chain = {f"{standard.id}/{requirement.id}": (standard, requirement)}
        while target := requirement.same_as:
            try:
                standard, requirement = self.requirement(target)
            except ZagError as error:
                if standard.id in self.local:
                    raise
                own = self.standard(target.partition("/")[0]).id
                message = f"This file replaces {own} and lacks {target}, which {standard.id} takes in."
                raise ZagError(message, "Add it, or give this standard another id.", own.location) from error
            if (id := f"{standard.id}/{requirement.id}") in chain:
                message = f'"same-as" goes round in a loop: {", ".join([*chain, id])}.'
                raise ZagError(message, "Give one of them sources of its own.", target.location)
            chain[id] = standard, requirement
        return list(chain.values())

    def needed_by(
        self, owner: Standard, requirement: RegistryRequirement
    ) -> list[tuple[Standard, RegistryRequirement]]:
        """Return the other requirements that one needs. None of them may need others, so there is no loop.

        A requirement of another standard stands for the owner's clauses that take it in or adapt it, if any.
        """
        found = {}
        for target in requirement.needs:
            clauses = [each for each in owner.requirements if target in (each.same_as, each.adapts)]
            is_foreign = not target.startswith(f"{owner.id}/")
            standard, named = (owner, clauses) if clauses and is_foreign else self.named(target)
            if not (others := [each for each in named if each is not requirement]):
                message = f'"{target}" names no other requirement.'
                raise ZagError(message, 'Remove it from "needs".', target.location)
            for each in others:
                if self.references(standard, each)[-1][1].needs:
                    message = f'{standard.id}/{each.id} has "needs" itself, so no other can need it.'
                    raise ZagError(message, "Name the requirements that it needs.", target.location)
                found[standard.id, each.id] = standard, each
        return list(found.values())

    def requirements_checked_by(self, rule: str) -> list[str]:
        """Return each requirement of a standard that the given rule is evidence for, as STANDARD/ID."""
        # To search a file is much quicker than to parse it.
        files = _built_in_files("registry")
        ids = (id for id in self.ids if id in self.local or rule.encode() in (DATA / files[id]).read_bytes())
        standards = map(self.standard, ids)
        return [f"{s.id}/{each.id}" for s in standards for each in s.requirements if rule in each.checks]

    def origin(self, id: str) -> str:
        """Return a standard's origin: "built-in", "local", or "replaced" by a differing local file."""
        path = _built_in_files("registry").get(id)
        if path is None:
            return "local"
        return "replaced" if id in self.local and self.local[id] != _read_standard(DATA, path) else "built-in"

    @property
    def profile_names(self) -> list[str]:
        return sorted({*_built_in_files("profiles"), *self._local_names("profiles")})

    def profile(self, name: str) -> ConformanceProfile:
        """Return the profile with this name, or raise an error. A local profile overrides a built-in one."""
        if name not in self.profile_names:
            raise unknown_name_error("profile", name, self.profile_names)
        local = self._local_names("profiles").get(name)
        root, path = (self._root, local) if local else (DATA, _built_in_files("profiles")[name])
        return read_yaml(root / path, path, ConformanceProfile)

    @cached_property
    def links(self) -> list[Link]:
        """All the groups of requirements that crosswalks (tables across standards) link by topic.

        A repository's own crosswalk replaces the built-in one of the same name.
        """
        local = self._local_names("crosswalks")
        links: list[Link] = []
        for name, path in _built_in_files("crosswalks").items():
            if name not in local:
                links += read_yaml(DATA / path, path, Crosswalk).links
        for path in local.values():
            for link in read_yaml(self._root / path, path, Crosswalk).links:
                for full_id in link.requirements:
                    self.requirement(full_id)
                links.append(link)
        return links

    def _add(self, standard: Standard) -> None:
        # "WCAG-2.2" replaces the built-in "wcag-2.2", and does not stand beside it.
        known = {id.lower(): id for id in (*_built_in_files("registry"), *self.local)}
        id = Text.at(known.get(standard.id.lower(), standard.id), standard.id.location)
        standard = replace(standard, id=id)
        first = self.local.setdefault(standard.id, standard)
        if first is not standard:
            message = f'The id "{standard.id}" is already in use in {first.id.location.path}.'
            raise ZagError(message, "Give each standard its own id.", standard.id.location)

    def _local_files(self, kind: str) -> list[str]:
        return [path for path in self._local_paths if path.startswith(f"standards/{kind}/")]

    def _local_names(self, kind: str) -> dict[str, str]:
        return {PurePosixPath(path).stem.lower(): path for path in self._local_files(kind)}


@cache
def _built_in_files(kind: str) -> dict[str, str]:
    files = sorted((DATA / "standards" / kind).glob("*.yaml"))
    return {file.stem: f"standards/{kind}/{file.name}" for file in files}


def _read_standard(root: Path, path: str) -> Standard:
    standard = read_yaml(root / path, path, Standard)
    if "/" in standard.id:
        hint = "A slash parts the standard from the requirement. Use a hyphen."
        raise ZagError(f'The id "{standard.id}" holds a slash.', hint, standard.id.location)
    ids = ((each.id, each.id) for each in standard.requirements)
    refuse_repeats("requirement", ids, "Give each requirement its own id.")
    refuse_repeats("chapter", ((each.id, each.id) for each in standard.chapters), "Give each its own id.")
    for requirement in standard.requirements:
        _validate_requirement(standard, requirement)
    return replace(
        standard,
        usual_level=_canonical_level(standard.usual_level, standard.levels) if standard.usual_level else None,
        requirements=tuple(_with_canonical_names(standard, each) for each in standard.requirements),
    )


def _with_canonical_names(standard: Standard, each: RegistryRequirement) -> RegistryRequirement:
    """Return a requirement with its level, roles and risk classes as its standard spells them."""
    if each.level and standard.levels and each.level not in standard.levels:
        level = _canonical_level(Text.at(each.level, each.id.location), standard.levels)
        each = replace(each, level=str(level))
    hint = 'List it under the "roles" or "risk-classes" of the standard.'
    return replace(
        each,
        roles=canonical_names("role", each.roles, standard.roles, hint),
        risk_classes=canonical_names("risk class", each.risk_classes, standard.risk_classes, hint),
    )


def canonical_names(
    kind: str, names: Iterable[Text], known: Sequence[str], hint: str = ""
) -> tuple[Text, ...]:
    """Return some names once each, in the order and letter case of `known`, or raise an error."""
    given = {name.lower(): name for name in names}
    for name in given.values():
        if all(each.lower() != name.lower() for each in known):
            raise unknown_name_error(kind, name, known, hint)
    return tuple(Text.at(each, given[each.lower()].location) for each in known if each.lower() in given)


def _validate_requirement(standard: Standard, requirement: RegistryRequirement) -> None:
    if requirement.chapter and not standard.chapter_of(requirement):
        known = (each.id for each in standard.chapters)
        raise unknown_name_error("chapter", requirement.chapter, known, 'List it under "chapters".')
    for key in (
        ("checks", "aspect", "runs", "tests", "person", "about", "needs") if requirement.same_as else ()
    ):
        if getattr(requirement, key):
            message = f'"{requirement.id}" has "same-as", so it can have no "{key}" of its own.'
            raise ZagError(message, "Make that a requirement of its own.", requirement.id.location)


def _canonical_level(level: Text, levels: tuple[str, ...]) -> Text:
    """Return a conformance level in the letter case of `levels`, or raise an error if it is not listed."""
    alike = [each for each in levels if each.lower() == level.lower()]
    if not alike:
        raise unknown_name_error("level", level, levels, 'List it under "levels".')
    return level if level in alike else Text.at(alike[0], level.location)
