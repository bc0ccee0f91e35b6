"""The decision of a policy on one request: allow, ask or deny.

Invariants:

- A decision depends only on the policy and the request, so a logged decision can be replayed.
- No rule can allow a request that names a protected path.
- A request that no rule matches is denied, unless it is for another agent's own scratch files.
- Outside the root, a change, or a read of a private place, needs a rule that names the place.
- Deny beats ask, and ask beats allow. The order of the rules never matters.
- An irreversible capability asks a person, unless a matching allow rule is `unattended`.
- A ceiling can only make a decision stricter.
"""

import posixpath
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.core.layout import LOG, OBJECTS, RECOVERY, SETTINGS_FILE
from zag_audit.workspace.policy.capabilities import EDITION, EFFECTS, Effect
from zag_audit.workspace.policy.hooked_agents import HOOK_SETTINGS
from zag_audit.workspace.policy.places import is_outside_glob, is_within
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import ALWAYS_ASK, POLICY_FILE, SCOPES, Policy, Rule
from zag_audit.workspace.policy.scopes import applies, casefolded, is_scoped_outside, path_parts, place_of

NEVER_READ = (POLICY_FILE, LOG, OBJECTS, RECOVERY)
"""The paths that no policy can let an agent read."""
GIT_COPIES = ("lfs", "rr-cache")
"""The folders in `.git` that keep copies of files. No agent's tool may read them: a file may be denied."""
NEVER_CHANGED = (
    *NEVER_READ,
    SETTINGS_FILE,
    ".workspace/evidence",
    ".workspace/.gitignore",
    ".workspace/server",
)
"""The paths that no policy can let an agent write or delete."""
_OUTSIDE_REASON = "The path lies outside the workspace, where each rule against some paths applies."
_SCRATCH_REASON = "An agent may keep its own plans and scratch files there."
_USER_SETTINGS = ".config/zag"
_PROTECTED_PARTS = {protected: tuple(protected.split("/")) for protected in NEVER_CHANGED}


class Decision(Struct, frozen=True):
    """A policy's answer to one request, with the rule and the reason behind the answer."""

    effect: Effect
    ground: Literal["rule", "irreversible", "no-rule", "protected", "scratch"]
    rule: str | None
    """The id of the policy rule that decided, or None if no rule matched or no rule may allow the path."""
    reason: str
    """The explanation for a person. It may quote the policy, which a model must not see."""

    @property
    def is_restricted(self) -> bool:
        """Whether the request is denied or asked about for a reason, and not only for lack of a rule."""
        return self.effect != "allow" and self.ground != "no-rule"


def decide(policy: Policy, request: Request, edition: int = EDITION) -> Decision:
    """Return whether the policy allows a request, asks a person about it, or denies it.

    The audit of a log gives the `edition` that the run logged. Edition 1 did not protect an agent's hooks.
    """
    # 1. Deny a request for a protected path, whatever the rules say.
    if reason := _protection_reason(request, edition):
        return Decision("deny", "protected", None, reason)
    # 2. Evaluate the policy's own rules.
    decision = _decide_by_rules(policy, request)
    # 3. Evaluate each ceiling, and keep the strictest decision. On a tie, the earlier one stays.
    for ceiling in policy.ceilings:
        decision = max(
            decision, _decide_by_rules(ceiling, request), key=lambda each: EFFECTS.index(each.effect)
        )
    return decision


def _decide_by_rules(policy: Policy, request: Request) -> Decision:
    """Return the decision of one policy's own rules, without its ceilings or the protected paths."""
    # 1. Find the rules that apply. If there are none, deny.
    rules = [rule for rule in policy.rules if applies(rule, request)]
    if is_scoped_outside(request) and policy.rules and (decision := _decide_by_place(rules, request)):
        return decision
    if not rules:
        return Decision("deny", "no-rule", None, f"No rule allows this use of {request.capability}.")
    # 2. Pick the strictest rule. On a tie an unattended rule wins, and then the lowest id.
    rule = min(rules, key=lambda r: (("deny", "ask", "allow").index(r.effect), not r.unattended, r.id))
    # 3. Turn an allow of an irreversible capability into an ask, unless the rule is unattended.
    if rule.effect == "allow" and request.capability in ALWAYS_ASK and not rule.unattended:
        reason = f"This cannot be undone, and the rule is not unattended. {rule.because}"
        return Decision("ask", "irreversible", str(rule.id), reason)
    # 4. Give the rule's reason, unless the rule denies only because the path is outside the workspace.
    is_unnamed = request.path and path_parts(request.path) is None and not is_scoped_outside(request)
    if rule.effect == "deny" and rule.paths and is_unnamed:
        return Decision(rule.effect, "rule", str(rule.id), _OUTSIDE_REASON)
    return Decision(rule.effect, "rule", str(rule.id), str(rule.because))


def _decide_by_place(rules: list[Rule], request: Request) -> Decision | None:
    """Return the decision on a path outside the root, or None if the `rules` that apply are to make it."""
    place = place_of(request)
    # 1. A denial, and a rule that names the place, count as anywhere else.
    if any(rule.effect == "deny" or _names_the_place(rule, request) for rule in rules):
        return None
    # 2. Scratch files need no rule, though one may ask about them.
    if place == "scratch":
        is_final = request.capability in ALWAYS_ASK
        if any(rule.effect == "ask" or (is_final and rule.unattended) for rule in rules):
            return None
        if is_final:
            return Decision("ask", "irreversible", None, "This cannot be undone, and no rule is unattended.")
        return Decision("allow", "scratch", None, _SCRATCH_REASON)
    # 3. A rule with no paths covers a read, except of a private place or of a folder that holds one.
    holds_private = request.recursive and is_within(request.home, request.path)
    if request.capability == "fs.read" and place != "private" and not holds_private:
        return None
    return Decision("deny", "no-rule", None, "It lies outside the workspace, and no rule names that place.")


def _names_the_place(rule: Rule, request: Request) -> bool:
    """Return whether one of a rule's globs for places outside the root surely covers a request."""
    paths = tuple(filter(is_outside_glob, rule.paths))
    return bool(paths) and applies(replace(rule, effect="allow", paths=paths), request)


def _outside_protection_reason(request: Request) -> str | None:
    """Return why no rule may allow a request outside the root: it is for git's files, or for zag's own."""
    path, is_read = casefolded(posixpath.normpath(request.path)), request.capability == "fs.read"
    for protected in NEVER_READ if is_read else (".workspace", ".git", _USER_SETTINGS):
        if f"/{protected}/" in f"{path}/":
            return f"No tool {'reads' if is_read else 'changes'} {protected}."
    is_whole = request.recursive or request.capability == "fs.delete"
    if not is_read and is_whole and is_within(casefolded(f"{request.home}/{_USER_SETTINGS}"), path):
        return f"No tool changes a whole folder that holds {_USER_SETTINGS}."
    return None


def _changed_hook_settings(request: Request) -> str | None:
    """Return the hooked agent's settings that a request would change, alone or with their folder."""
    if request.capability not in ("fs.write", "fs.delete"):
        return None
    ending = f"/{posixpath.normpath(casefolded(request.path))}"
    for file in HOOK_SETTINGS:
        if ending.endswith(f"/{file.casefold()}") or (
            request.recursive and ending.endswith(f"/{file.partition('/')[0]}")
        ):
            return file
    return None


def _protection_reason(request: Request, edition: int) -> str | None:
    """Return why no policy can allow the request, or None if the request touches no protected path."""
    # 1. Only requests for files can touch a protected path.
    if request.capability not in SCOPES["paths"]:
        return None
    # 2. A tool must name its file.
    if not request.path:
        # A command such as "git clean" finds its own files. Only a sandbox can keep it from protected ones.
        return None if request.command else "The request names no file."
    is_read, path = request.capability == "fs.read", casefolded(request.path)
    parts = path_parts(path)
    if edition > 1 and (settings := _changed_hook_settings(request)):
        return f"No tool changes {settings}, which could switch the hook off."
    # 3. Outside the workspace, unless rules are to decide, permit only the read of one unprotected file.
    if is_scoped_outside(request):
        return _outside_protection_reason(request)
    if parts is None:
        # Such a path may lead back into the root, or to the digests that a person has trusted.
        whole = "/" + posixpath.normpath(path.replace("\\", "/")) + "/"
        if not is_read or request.recursive or "\0" in path:
            return "No tool changes a file, or reads a whole folder, outside the workspace."
        return next(
            (f"No tool reads {protected}." for protected in NEVER_READ if f"/{protected}/" in whole), None
        )
    # 4. Protect git's files from changes, and git's copies of files from reads.
    if ".git" in parts and not is_read:
        return "No tool changes git's own files, since a hook or a setting there runs as the user."
    if ".git" in parts and any(part in GIT_COPIES for part in parts[parts.index(".git") :]):
        return "No tool reads the copies of files that git keeps, since one may be of a denied file."
    # 5. Protect zag's own files, and the folders that hold them.
    verb = "reads" if is_read else "changes"
    for protected in NEVER_READ if is_read else NEVER_CHANGED:
        protected_parts = _PROTECTED_PARTS[protected]
        if parts[: len(protected_parts)] == protected_parts:
            return f"No tool {verb} {protected}."
        if protected_parts[: len(parts)] == parts and (request.recursive or not is_read):
            return f"No tool {verb} a whole folder that holds {protected}."
    return None
