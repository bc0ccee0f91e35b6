"""Works out from the policy which files a command may not read or write, and whether it has the network."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from zag_audit.core.layout import OBJECTS
from zag_audit.runtime.git.paths import lies_in
from zag_audit.runtime.hosts.host import CommandGrants
from zag_audit.runtime.hosts.listings import HardLinks, Listing, link_count
from zag_audit.runtime.hosts.watcher import TreeWatcher, with_parents
from zag_audit.workspace.policy.capabilities import Capability
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import Rule
from zag_audit.workspace.policy.scopes import applies, casefolded, covers_path, root_globs

_Globs = frozenset[tuple[str, ...]]
"""The parts of each path glob that are still to match at some folder: `*.py` for `src/*.py` at `src`.

Such a remainder is called a rest. An empty one means that the folder itself matches.
"""


class Restriction(NamedTuple):
    """The paths that the policy denies, or asks about, for reading or for writing."""

    is_total: bool
    """Whether the policy denies this access, reading or writing, for the whole workspace."""
    denied: _Globs
    asked: _Globs
    approved: tuple[Request, ...]
    """The file accesses allowed for this command. A policy rule that asks a person no longer blocks them."""
    rules: tuple[Rule, ...] = ()
    """The policy rules from which the denied and the asked-about path globs came."""
    without_exception: _Globs = frozenset()
    """The denied path globs that zag added itself, to which no policy rule's `except_paths` applies."""

    @property
    def is_partial(self) -> bool:
        """Whether the policy denies or asks about some paths, but does not deny the whole workspace."""
        return not self.is_total and bool(self.denied or self.asked)

    def paths(self, tree: TreeWatcher) -> Iterator[Path]:
        """Yield the existing paths that the policy forbids a command to read, or to write.

        A folder stands for everything in it.
        """
        root = tree.root
        if self.is_total:
            yield root
            return
        for path in chain(_matches(tree, self.denied, ()), _matches(tree, self.asked, self.approved)):
            if not self._is_excepted(path.relative_to(root).as_posix(), is_folder=os.path.isdir(path)):  # noqa: PTH112
                yield path

    def _is_excepted(self, path: str, *, is_folder: bool = False) -> bool:
        """Return whether each policy rule that would restrict this path exempts it in `except_paths`.

        A folder counts only if all that lies in it is exempt.
        """
        if not any(rule.except_paths for rule in self.rules) or () in _rests_at(self.without_exception, path):
            return False
        request = Request("fs.read", path, recursive=is_folder)
        return not any(covers_path(rule, request) for rule in self.rules)

    def covers(self, path: str) -> bool:
        """Return whether a policy rule denies access to this file, or asks a person first.

        The file need not exist.
        """
        return () in _rests_at(self.denied | self.asked, path) and not self._is_excepted(path)

    def is_approved(self, path: str) -> bool:
        """Return whether access to this file was granted for the command, and no policy rule denies it."""
        return any(
            each.path == path or (each.recursive and Path(path).is_relative_to(each.path))
            for each in self.approved
        ) and () not in _rests_at(self.denied, path)

    def with_links(self, tree: TreeWatcher, protected: Iterable[Path]) -> "Restriction":
        """Return a copy that also denies each hard link to a file that lies in the `protected` paths."""
        places = {path.relative_to(tree.root).as_posix() for path in protected}
        if "." in places or all(link_count(tree.root / path) == 1 for path in places):
            return self
        links = HardLinks(tree.root, tree.listing)
        others = (name for path in links.names if lies_in(path, places) for name in links.same_text(path))
        found = {name for name in others if not lies_in(name, places)}
        return self.with_denied(map(casefolded, found)) if found else self

    def with_denied(self, paths: Iterable[str]) -> "Restriction":
        """Return a copy of these limits on file access that also denies `paths`, with no exception."""
        added = {tuple(path.split("/")) for path in paths}
        return self._replace(denied=self.denied | added, without_exception=self.without_exception | added)


def restriction(grants: CommandGrants, capability: Capability) -> Restriction:
    """Return the paths that the policy keeps from a command, for `fs.read` or `fs.write`."""

    def is_total(rule: Rule) -> bool:
        return replace(rule, agents=()).covers_all(capability)

    denying, asking = (_rules(grants, capability, effect) for effect in ("deny", "ask"))
    if capability == "fs.write" and any(_may_delete_unnamed(request) for request in grants.granted):
        denying += (rule for rule in _rules(grants, "fs.delete", "deny") if rule.paths)
    covering = ("fs.write", "fs.delete") if capability == "fs.write" else (capability,)
    return Restriction(
        any(map(is_total, denying)) or (grants.read_only and capability == "fs.write"),
        _globs(denying),
        _globs(rule for rule in asking if not is_total(rule)),
        tuple(request for request in grants.granted if request.capability in covering and request.path),
        (*denying, *(rule for rule in asking if not is_total(rule))),
    )


def has_network(grants: CommandGrants) -> bool:
    """Return whether a sandboxed command may use the network.

    That is so only if the policy, or a person, allows connections to every host.
    """
    # With no host named, only a rule for every host allows, and any rule that denies or asks applies.
    if decide(grants.policy, Request("network.connect", agent=grants.agent)).effect == "allow":
        return True
    is_approved = any(each.capability == "network.connect" and not each.host for each in grants.granted)
    return is_approved and not denies(grants, "network.connect")


def is_withheld(grants: CommandGrants, capability: Capability) -> bool:
    """Return whether a capability such as `fs.write` is wholly denied by limits set on top of the policy.

    Such limits come from the agent's role, or from the fleet of parallel agents that it works in.
    """
    return any(ceiling.unscoped_rule(capability, "deny") for ceiling in grants.policy.ceilings)


def may_change_git(grants: CommandGrants) -> bool:
    """Return whether a sandboxed command may write in `.git`: it runs git, or the policy allows commits.

    It never may if the agent's role, or the fleet of parallel agents that it works in, denies `git.commit`.
    """
    if is_withheld(grants, "git.commit"):
        return False
    if any(each.command and Path(each.command[0]).name == "git" for each in grants.granted):
        return True
    return decide(grants.policy, Request("git.commit", agent=grants.agent)).effect == "allow"


def denies(grants: CommandGrants, capability: Capability) -> bool:
    """Return whether a policy rule denies the agent any use of a capability, such as `network.connect`."""
    return bool(_rules(grants, capability, "deny"))


def _may_delete_unnamed(request: Request) -> bool:
    return request.capability == "fs.delete" and (request.recursive or not request.path)


def _rules(grants: CommandGrants, capability: Capability, effect: str) -> list[Rule]:
    any_use = Request(capability, agent=grants.agent)
    rules = (rule for policy in (grants.policy, *grants.policy.ceilings) for rule in policy.rules)
    return [rule for rule in rules if rule.effect == effect and applies(rule, any_use)]


def _globs(rules: Iterable[Rule]) -> _Globs:
    paths = (casefolded(path).split("/") for rule in rules for path in root_globs(rule))
    return _past_stars(tuple(part for part in parts if part not in ("", ".")) for parts in paths)


def nested_git_folders(tree: TreeWatcher) -> list[Path]:
    """Return the git folder of each repository that lies below the root."""
    found = _matches(tree, _past_stars([("*", "**", ".git")]), ())
    return [path for path in found if os.access(path / "objects", os.F_OK)]


def _rests_at(globs: _Globs, path: str) -> _Globs:
    """Return the part of each glob that is still to match below `path`: `*.py` for `src/*.py` at `src`."""
    folder, _, name = path.rpartition("/")
    rests = _rests_in(globs, folder) if folder else globs
    if () in rests or not rests:
        return rests
    (fits_a_part, for_any_folder), name = _next_step(rests), casefolded(name)
    return _past_name(rests, name) | for_any_folder if fits_a_part(name) else for_any_folder


_rests_in = lru_cache(maxsize=4096)(_rests_at)


def _matches(tree: TreeWatcher, globs: _Globs, approved: tuple[Request, ...]) -> Iterator[Path]:
    """Yield the existing workspace paths that match one of the policy's globs, except those `approved`.

    Only folders that a glob can reach are entered, since testing every file would take seconds. A folder
    with no match below it is noted, and is not entered again until the watcher sees a name in it change.
    """
    if not globs:
        return
    tree.update()
    root, notes = tree.root, tree.notes
    whole = {str(root / each.path) for each in approved if each.recursive}
    spared = {str(path) for each in approved for path in (root / each.path, *(root / each.path).parents)}
    objects = str(root / OBJECTS)  # no command sees this folder, and it grows with each step
    waiting, entered, unsettled = [(str(root), True, globs)], [], set(spared)
    while waiting:
        path, is_folder, rests = waiting.pop()
        if path in whole or path == objects or rests in notes.get(path, ()):
            continue
        if () in rests or (is_folder and ("*",) in rests):
            if path not in spared:
                unsettled.update(with_parents(path))
                yield Path(path)
                continue
            rests = frozenset({("*",)})
        if is_folder:
            try:
                waiting += _children(path, tree.listing(path), rests)
                if path in notes:
                    entered.append((path, rests))
                    continue
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError:
                yield Path(path)  # a command could change its mode, and find what we could not
            unsettled.update(with_parents(path))
    for path, rests in entered:
        if path not in unsettled:
            notes[path].add(rests)


def _children(folder: str, listing: Listing, rests: _Globs) -> Iterator[tuple[str, bool, _Globs]]:
    """Yield each file or subfolder of `folder` that matches a path glob, or could contain a match.

    Each is a tuple: its path, whether it is a folder, and what is left of the globs there, such as `*.py` of
    `src/*.py` at `src`. A listing has no links: the policy evaluates where one leads, and never the link.
    """
    fits_a_part, for_any_folder = _next_step(rests)
    folder = folder.rstrip("/")
    may_fit = _may_fit(rests)(casefolded("/".join([listing.files, *listing.folders])))
    for name in listing.folders:
        if may_fit and fits_a_part(folded := casefolded(name)):
            yield f"{folder}/{name}", True, _past_name(rests, folded) | for_any_folder
        elif for_any_folder:
            yield f"{folder}/{name}", True, for_any_folder
    for name in listing.files.split("/") if may_fit and listing.files else ():
        if fits_a_part(folded := casefolded(name)):
            yield f"{folder}/{name}", False, _past_name(rests, folded)


@lru_cache(maxsize=256)
def _may_fit(rests: _Globs) -> Callable[[str], object]:
    """Return a quick test of a folder's joined names, which is false only if no name fits a glob's next part.

    It looks for the longest plain text that each part demands.
    """
    parts = (rest[0].partition("[")[0] for rest in rests if rest[0] != "**")
    texts = {max(re.split(r"[*?]", part), key=len) for part in parts}
    needed = [text for text in texts if not any(other in text for other in texts - {text})]
    return lambda names: any(map(names.__contains__, needed))


@lru_cache(maxsize=256)
def _next_step(rests: _Globs) -> tuple[Callable[[str], object], _Globs]:
    """Return what is needed to match path globs one folder deeper.

    That is a function that tests a file name against the next part of any glob, and the remainders of the
    globs that start with `**`, which apply in every subfolder.
    """
    patterns = {_pattern(rest[0]).pattern for rest in rests if rest[0] != "**"}
    return re.compile("|".join(patterns)).match, _past_stars(rest for rest in rests if rest[0] == "**")


@lru_cache(maxsize=1024)
def _pattern(part: str) -> re.Pattern[str]:
    return re.compile(rf"{translate(part)}|{re.escape(part)}\Z")


def _past_name(rests: _Globs, name: str) -> _Globs:
    """Return the remainder of each path glob whose first part matches this case-folded file name."""
    return _past_stars(rest[1:] for rest in rests if rest[0] != "**" and _pattern(rest[0]).match(name))


def _past_stars(rests: Iterable[tuple[str, ...]]) -> _Globs:
    """Return the path globs, plus each without its leading `**`, which may match no folder at all.

    For example, `**/a` gives `**/a` and `a`.
    """
    found = set()
    for rest in rests:
        found.add(rest)
        while rest[:1] == ("**",):
            found.add(rest := rest[1:])
    return frozenset(found)
