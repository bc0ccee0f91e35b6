"""Groups the file names that a policy cannot tell apart, so that a search needs few decisions."""

import re
from collections.abc import Callable, Hashable
from fnmatch import fnmatchcase, translate
from functools import cached_property, lru_cache

from zag_audit.workspace.policy.decision import GIT_COPIES, NEVER_READ, decide
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import Policy
from zag_audit.workspace.policy.scopes import casefolded

_FEW = 100  # so many decisions cost less than the patterns take to compile


class AllowedReads:
    """The files inside the root that a policy lets an agent read, with one decision for all alike paths."""

    def __init__(self, policy: Policy, agent: str) -> None:
        self._policy, self._agent = policy, agent
        self._known: dict[Hashable, bool] = {}
        self._folder_key = lru_cache(maxsize=1024)(lambda folder: tuple(map(self._key, folder.split("/"))))

    def __contains__(self, path: str) -> bool:
        """Return whether the policy allows reading the file at a normalized path from the root."""
        if path.partition("/")[0] in ("", ".", ".."):
            return False
        folder, slash, name = path.rpartition("/")
        key = path if len(self._known) < _FEW else (slash and self._folder_key(folder), self._key(name))
        if (found := self._known.get(key)) is None:
            decision = decide(self._policy, Request("fs.read", path, agent=self._agent))
            found = self._known[key] = decision.effect == "allow"
        return found

    @cached_property
    def _key(self) -> Callable[[str], Hashable]:
        return glob_key_function(self._policy)


def glob_key_function(policy: Policy) -> Callable[[str], Hashable]:
    """Return a function that gives a file name a key for caching the policy's decisions.

    Two names get the same key only if every path glob of the policy treats them alike.
    """
    rules = [rule for each in (policy, *policy.ceilings) for rule in each.rules]
    globs = [glob for rule in rules for glob in (*rule.paths, *rule.except_paths)]
    steps = {step for glob in (*globs, *NEVER_READ, ".git", *GIT_COPIES) for step in glob.split("/")} - {
        "",
        "*",
        "**",
    }
    steps |= set(map(casefolded, steps))
    wild = [step for step in steps if not set(step).isdisjoint("*?[")]
    any_step = re.compile("|".join(map(translate, wild)) or "(?!)").match

    def glob_key(name: str) -> Hashable:
        if not name.isascii() or "\\" in name or ":" in name or name == ".":
            return name
        if name in steps or (lower := name.lower()) in steps:  # a step also matches its own spelling
            return name
        if not (any_step(name) or (lower != name and any_step(lower))):
            return None
        return tuple(fnmatchcase(form, step) for step in wild for form in (name, lower))

    return glob_key
