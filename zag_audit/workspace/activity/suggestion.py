"""Suggestion of a short policy under which past work, and more like it, could be done.

Invariants:

- Each deny or ask rule of the current policy is kept as it is.
- A refused action, or a request that a kept rule denies, gets no rule.
- A host or an outside tool is listed only if the work used it.
- Nothing irreversible becomes unattended unless the log shows that it was, and then it is not generalised.
- A comment stands above each rule that covers more than the work did, and the header counts what is left out.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from zag_audit.core.english import brief_list, counted
from zag_audit.core.location import Text
from zag_audit.workspace.activity import generalisation as general
from zag_audit.workspace.activity.policy_replay import RecordedAction
from zag_audit.workspace.policy.capabilities import CAPABILITIES, Effect
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.descriptions import program_in_brief
from zag_audit.workspace.policy.places import is_outside_glob, is_within
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rule_text import comment_text, rule_text, table_text
from zag_audit.workspace.policy.rules import ALWAYS_ASK, SCOPES, Policy, Rule, parse_policy
from zag_audit.workspace.policy.scope_items import is_scope_item
from zag_audit.workspace.policy.scopes import is_scoped_outside, path_parts, place_of
from zag_audit.workspace.policy.trust import starter_text

_MOST_ITEMS = 120  # in one rule; the least used are left out
_HEADER = """\
# A policy for work like the recorded work. It is not in force, and nothing has trusted it.
# The work may have held mistakes, so review each rule, and write your own reasons.
# A command stands for its leading words, so any arguments may follow. A script can do more than it says.
"""
# No leading words make these safe, so a person decides.
_RISKY = ("credentials.read", "container.start", "remote.execute")
_MAY_BE_UNSCOPED = ("process.signal", "credentials.read")
_UNNAMED = ""  # stands among the paths for a read of files that the log does not name
_ENOUGH_OUTSIDE = 3  # uses of a path outside the root, below which it gets no rule
_EVERY_FILE = (
    "BLANKET: every file that no rule denies, also outside the root, but for private places there. The work"
    " ranged over the root, and read other files too."
)
_WINS = " It wins over the allow rules above. To let that work run without a question, remove or narrow it."

Work = Counter[tuple[Request, Effect | None]]
"""How often agents carried out each request, with the decision that the log holds for it."""


class _RuleKey(NamedTuple):
    """What past requests must share to be covered by one rule of a suggested policy."""

    agent: str
    effect: Effect
    scope: str
    """The key that narrows the suggested policy rule, such as "paths", or "" if nothing can narrow it."""
    is_blanket: bool
    unattended: bool
    server: str
    """The MCP server of a suggested policy rule, since two servers can have tools of the same name."""


class _Grant(NamedTuple):
    """One allow or ask rule of a suggested policy, less its capabilities."""

    key: _RuleKey
    items: tuple[str, ...]
    comment: str


def suggest_policy(actions: Iterable[RecordedAction], current: Policy) -> str:
    """Return the TOML of a short policy that covers the actions that agents carried out, and their like."""
    work: Work = Counter()
    for action in (action for action in actions if action.went_ahead):
        work.update(zip(action.requests, action.effects or [None] * len(action.requests), strict=True))
    # 1. Keep the current restrictions, and deny files of credentials.
    taken = {str(rule.id) for rule in current.rules if rule.effect != "allow"}
    kept = [rule for rule in current.rules if rule.effect != "allow"]
    added = list(_credentials_rule(kept, taken))
    limits = Policy((*kept, *added))
    # 2. Grant the rest of the work.
    grants = [_grant_text(*each, taken) for each in _grants(work, limits).items()]
    granted = parse_policy("\n".join(grants))
    decisions = (decide(limits, request) for request, _ in work if decide(granted, request).effect == "allow")
    winners = {each.rule for each in decisions if each.effect == "ask"}
    restrictions = [
        *(
            comment_text(f"Kept from your policy.{_WINS * (each.id in winners)}") + rule_text(each)
            for each in kept
        ),
        *(comment_text("Added from the starter policy.") + rule_text(each) for each in added),
    ]
    rules = "\n".join([*grants, *restrictions])
    # 3. Try the result on the work, and say what it does not allow.
    return _HEADER + "".join(map(comment_text, _shortfalls(work, parse_policy(rules)))) + "\n" + rules


def _credentials_rule(kept: list[Rule], taken: set[str]) -> Iterator[Rule]:
    """Yield the first policy's denial of credentials, unless a kept rule denies as much."""
    first = parse_policy(starter_text()).rule("keep-secrets")
    assert first
    denials = (rule for rule in kept if rule.effect == "deny" and not rule.agents)
    if not any({*first.paths, *first.capabilities} <= {*rule.paths, *rule.capabilities} for rule in denials):
        yield replace(first, id=Text.at(_free_id("credential-files", taken), first.id.location))


def _grants(work: Work, restrictions: Policy) -> dict[_Grant, list[str]]:
    """Return the allow and ask rules that the work needs, each with the capabilities that share it."""
    uses: dict[tuple[_RuleKey, str], Counter[str]] = defaultdict(Counter)
    capabilities: dict[tuple[_RuleKey, str], set[str]] = defaultdict(set)
    allowed = {request for request, effect in work if effect == "allow"}
    for (request, logged), times in work.items():
        decision, capability = decide(restrictions, request), request.capability
        if decision.ground in ("protected", "scratch") or (decision.effect == "deny" and decision.rule):
            continue
        if logged == "ask" and (decision.effect == "ask" or request in allowed):
            continue
        unattended = logged == "allow" and capability in ALWAYS_ASK
        if found := _scope_item(request, is_exact=unattended):
            scope, item, is_blanket = found
            asks = logged == "ask" or (capability in _RISKY and scope != "hosts")
            effect: Effect = "ask" if asks else "allow"
            key = _RuleKey(request.agent, effect, scope, is_blanket and not asks, unattended, request.server)
            # Commands share a rule, but those that cannot be undone have their own.
            shared = "fs.delete" if capability in ALWAYS_ASK else "process.execute"
            group = key, shared if scope == "commands" else capability
            uses[group][item] += times
            capabilities[group].add(capability)
    grants: dict[_Grant, set[str]] = defaultdict(set)
    for group in sorted(uses, key=lambda each: (each[0].agent, CAPABILITIES.index(each[1]), each[0])):
        grant = _grant(*group, uses[group])
        if grant.items or not grant.key.scope:  # an empty list would be no limit
            grants[grant] |= capabilities[group]
    return {grant: sorted(names, key=CAPABILITIES.index) for grant, names in grants.items()}


def _scope_item(request: Request, *, is_exact: bool) -> tuple[str, str, bool] | None:
    """Return how a rule could cover a request: its scope, an item, and whether that is a blanket.

    Return None if only a rule for every file, host or tool could.
    """
    capability = request.capability
    is_by_command = capability in ALWAYS_ASK and request.command and not is_exact
    if request.path and capability in SCOPES["paths"] and not is_by_command:
        return ("paths", item, False) if (item := _path_item(request)) is not None else None
    if capability == "fs.read":
        return "paths", _UNNAMED, False
    if request.host and capability in SCOPES["hosts"]:
        return ("hosts", request.host, False) if is_scope_item("hosts", request.host) else None
    if request.server:
        names = (("servers", request.server), ("tools", request.tool))
        fits = all(name and is_scope_item(scope, name) for scope, name in names)
        fits = fits and not general.holds_placeholder(request.server + request.tool)
        return ("tools", request.tool, False) if fits else None
    if request.command and capability in SCOPES["commands"]:
        words = (general.exact_words if is_exact else general.leading_words)(request.command)
        if not words or (is_exact and words != request.command):
            return None
        is_open = capability not in ALWAYS_ASK and general.leaves_job_open(words)
        item = shlex.join(words)
        return ("commands", item, is_open) if is_scope_item("commands", item) else None
    return ("", "", True) if capability in _MAY_BE_UNSCOPED else None


def _path_item(request: Request) -> str | None:
    """Return the glob for a request's path, or None if no suggested rule should name that place."""
    path, start = request.path, ""
    if path_parts(path) is None:
        if not is_scoped_outside(request) or place_of(request) == "private":
            return None
        start = "~/" if is_within(path, request.home) else "/"
        path = path.removeprefix(request.home if start == "~/" else "").lstrip("/")
        if "/" not in path and request.capability != "fs.read":
            return None  # it could be a whole top folder
    if general.holds_placeholder(request.path) or not path:
        return _UNNAMED if request.capability == "fs.read" else None
    item = start + general.path_glob(path, recursive=request.recursive)
    return item if is_scope_item("paths", item) else None


def _grant(key: _RuleKey, capability: str, used: Counter[str]) -> _Grant:
    """Return the rule for these uses of one capability, with a comment on how far it goes past them."""
    found, said = used, []
    if key.scope == "paths" and not key.unattended:
        inside = {item: times for item, times in used.items() if item and not is_outside_glob(item)}
        found = general.general_paths(inside, changes=capability != "fs.read")
        if "." in found and len(inside) < len(used) and key.effect == "allow":
            return _Grant(key._replace(scope="", is_blanket=True), (), _EVERY_FILE)
        found.update({item: n for item, n in used.items() if is_outside_glob(item) and n >= _ENOUGH_OUTSIDE})
    items = sorted(sorted(found, key=lambda item: (-found[item], item))[:_MOST_ITEMS])
    if not key.scope:
        said.append("BLANKET: the log names nothing that could narrow this.")
    elif key.is_blanket:
        said.append("BLANKET: each of these can run any code, or any job of its tool. It can do what the")
        said.append("other rules leave out. To decide each use yourself, change allow to ask.")
    elif key.scope == "paths" and "." in items:
        said.append("BLANKET: every file in the root that no rule denies, as the work ranged over it.")
    elif key.scope == "commands" and key.unattended:
        said.append("Further arguments may follow, such as --force.")
    elif key.scope == "commands" and key.effect == "allow" and (added := general.other_looks(items)):
        items = sorted([*items, *added])
        said.append(f"Wider than the work, by other commands for looking: {brief_list(added, 6)}.")
    elif wider := [item for item in items if item not in used]:
        said.append(f"Wider than the work in: {brief_list(wider, 8)}")
    if key.scope == "paths" and any(map(is_outside_glob, items)):
        said.insert(0, 'OUTSIDE THE ROOT: the paths that start with "/" or "~".')
    if key.unattended:
        said.insert(0, "UNATTENDED: this cannot be undone, and nobody is asked, as in the log.")
    elif capability in ALWAYS_ASK:
        said.insert(0, "This cannot be undone, so a person is asked each time.")
    return _Grant(key, tuple(items) if key.scope else (), " ".join(said))


def _grant_text(grant: _Grant, capabilities: list[str], taken: set[str]) -> str:
    key, comment = grant.key, grant.comment
    agent = key.agent if is_scope_item("agents", key.agent) else ""
    if not agent or general.holds_placeholder(agent):
        agent, comment = "", f"For every agent, as the log names none that a rule can hold. {comment}"
    marks = ("blanket" if key.is_blanket else "", "unattended" if key.unattended else "")
    name = "-".join(filter(None, (agent, key.effect, capabilities[0], key.server, *marks)))
    return comment_text(comment) + table_text(
        {
            "id": _free_id(name, taken),
            key.effect: capabilities,
            "agents": agent and [agent],
            "servers": key.server and [key.server],
            key.scope: grant.items,
            "unattended": key.unattended,
            "because": "The recorded work needed this.",
        }
    )


def _free_id(name: str, taken: set[str]) -> str:
    """Return an id for a rule that no other has, and add it to `taken`."""
    names = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
    taken.add(free := next(each for each in names if each not in taken))
    return free


def _shortfalls(work: Work, policy: Policy) -> Iterator[str]:
    """Yield a sentence for each reason why a policy would stop a part of the recorded work."""
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for (request, _), times in work.items():
        decision = decide(policy, request)
        if decision.effect == "deny" or (decision.effect == "ask" and decision.ground == "rule"):
            verb = "denies" if decision.effect == "deny" else "asks about"
            reason = f'Rule "{decision.rule}" {verb}' if decision.rule else "No rule here covers"
            reasons[reason][_kind_of_use(request)] += times
    for reason, kinds in sorted(reasons.items()):
        examples = brief_list([f"{kind} ({times:,})" for kind, times in kinds.most_common()], 6)
        yield f"{reason} {counted(kinds.total(), 'recorded request')}: {examples}."
    if reasons:
        yield 'To see each, save this and run "zag-audit replay --all" with --policy.'


def _kind_of_use(request: Request) -> str:
    """Return a request's capability, with what keeps a rule from naming it."""
    capability = request.capability
    if request.path:
        return capability + (" outside the root" if path_parts(request.path) is None else "")
    if capability in SCOPES["paths"]:
        return f"{capability} of unnamed files"
    if capability in SCOPES["hosts"] and not request.host:
        return f"{capability} to an unnamed host"
    return f"{capability} {program_in_brief(request.command)}".rstrip()
