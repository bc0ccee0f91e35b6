"""Rewords our own sentences for a reader outside the team, such as an auditor or a buyer.

The terminal speaks to the developer, and the ledger stores its sentences, hints included. A recording can
never change, so documents reword those sentences as they print them. What a person wrote is left as it is.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from zag_audit.ledger.views import EntryView
from zag_audit.readers.accessibility.page_rules import PAGE_TOOLS, page_rules
from zag_audit.workspace.policy.capabilities import Capability

if TYPE_CHECKING:
    from zag_audit.publish.dossier.activity import Totals
    from zag_audit.workspace.activity.sessions import Session

_RULE = r"^([\w.-]+/[\w./-]+): "
_REWORDINGS = {
    # The results of rules.
    _RULE + r"It (?=has|examined|left out|met)": r"The check \1 ",
    _RULE + r"The rule crashed": r"The check \1 crashed",
    r"^The rule('s settings| crashed)": r"The check\1",
    r"^No result of (\S+) is on record\.": r"The check \1 has no recorded result.",
    r"^Accepted, which opens the gate and passes nothing: ": "Findings that the team accepts, unfixed: ",
    r"(?<=\d) by the baseline\b": " as known from earlier",
    r"(?<=\d) by inline comments\b": " by a note in the file",
    r"(?<=examined nothing: )the config names no": "the team has named no",
    r"(?<=examined nothing: )the repository holds no accessibility tree": "no page was captured for it",
    r"(?<=examined nothing: )the repository": "the team",
    r"(?<=examined nothing: )\.workspace holds no knowledge": "the team keeps no notes for agents",
    r'\.workspace/system\.yaml declares no "confinement"': "the team has declared no sandbox",
    r'(no log matches ".*?") in the config': r"\1",
    # The results of runs.
    r"^The command exited with status (-?\d+)\.": r"The run ended in failure, with exit status \1.",
    r"^Nobody saw the command run, and .*": "Only a report was handed in, with no word of how its run ended.",
    r"(?<=no measure with a threshold) in \.workspace/metrics\.yaml": "",
    r"^Only best practice, so the gate reports them as findings": "Advice on best practice, with no failure",
    r"^This checkout does not hold": "The copy that was tested did not hold",
    # The limits of scans.
    r"^Left out from other origins: (.*)\.$": r"It did not test what the pages load from other sites: \1.",
    r"^Loaded from other origins: (.*)\.$": r"The pages load content that other sites may change: \1.",
    r"^The pages were tested without (.*), which did not load\.$": (
        r"The pages were tested without styles or scripts that did not load: \1."
    ),
    # The statuses of claims, and why evidence is stale.
    r"(?<=nothing can show that )you meet it": "the product meets it",
    r"^The config says that it does not apply": "The team says that it does not apply",
    r"^It has no source of evidence\. .*": "The team has named no evidence for it.",
    r"^Changed: ": "Files changed since then: ",
    r"^New: ": "Files added since then: ",
    r"^Gone: ": "Files removed since then: ",
    r"^(Its control .* is )not-tested\.$": r"\1not tested.",
    r"^(Its control .* )is needs-person\.$": r"\1needs a person.",
    # What the evidence leaves out.
    r"^no rule looks at the files$": "no automatic check looks at the files",
    r"^prose is read only$": "writing is checked only",
    r"^only the pairs that the config lists are tested$": "only the colours that the team listed are tested",
    r"^no evidence is bound to the recorded reports$": "no evidence depends on the test reports",
    r"^(\S+ is switched off)$": r"the check \1",
    r"^The entry for (?=\S+ (covers|lists) )": "The checklist for ",
    r"^The local entry for (?=\S+ (covers|lists) )": "The team's own checklist for ",
    # How the ledger was verified.
    r"^Each file was held against its name, .*": "Each was compared with its digest and its signatures.",
    r"^The folder was held against every commit .*?\.": "Each earlier commit was searched for lost ones.",
    r"That leaves out (.*) not yet committed\.$": r"That history does not yet hold \1.",
    r"^This is a shallow clone\. .*": "Only a part of the source code's history was at hand.",
    r"^(Git cannot open this repository|There is no git history).*": "No history of the source was at hand.",
    r"^(Git ignores the ledger|The ledger lies outside).*": "The ledger is kept apart from the source code.",
    r"^No commit holds a recording yet\.$": "The source code's history does not yet hold a recording.",
    # What agents did.
    r'^(and [\d,]+ more), which "zag-audit activity --all" lists$': r"\1",
}
# The reasons that tell of an error, and the first words of the hint that may follow one.
_ERROR = r"\S+(?:, line \d+)?: |\S+ is older than |The inputs? |Cannot start |The copy that |A link among "
_HINT = (
    "Add|Braces give|Check|Did you mean|Fix|Give|Have the tool|Keep|Name|Paths start"
    "|Put|Remove|Run|Save|Set|Split|Upgrade|Use|Write"
)

_ACTIONS: dict[Capability, str] = {
    "fs.read": "read files",
    "fs.write": "write files",
    "fs.delete": "delete files",
    "process.execute": "run programs",
    "process.signal": "stop or signal programs",
    "network.connect": "use the network",
    "network.listen": "accept connections",
    "git.read": "read the code's history",
    "git.commit": "save changes to the code",
    "git.push": "publish changes to the code",
    "credentials.use": "use credentials",
    "credentials.read": "read credentials",
    "mcp.invoke": "call outside tools",
    "container.start": "start containers",
    "remote.execute": "run programs on other computers",
    "model.infer": "ask a model",
}


@lru_cache(maxsize=4096)  # many claims share a reason
def reworded(sentence: str) -> str:
    """Return one of our sentences, such as the reason for a status, in an outside reader's words."""
    for ours, theirs in _REWORDINGS.items():
        sentence = re.sub(ours, theirs, sentence)
    return re.sub(rf"(?<=[.?]) (?:{_HINT}) .*", "", sentence) if re.match(_ERROR, sentence) else sentence


def reworded_entry(entry: EntryView) -> EntryView:
    """Return a ledger entry's view with our sentences in an outside reader's words."""
    stale_because = tuple(map(reworded, entry.stale_because))
    if entry.type == "attestation":
        return replace(entry, stale_because=stale_because)
    why, notes = (tuple(map(reworded, sentences)) for sentences in (entry.why, entry.notes))
    return replace(entry, why=why, notes=notes, stale_because=stale_because)


def page_fault(rule: str, message: str) -> str:
    """Return what is wrong on a page, with no full stop. A scanner's own message is often an order."""
    known = (page_rules().get(f"{tool}/{rule}") for tool in PAGE_TOOLS)
    summary = next((each.summary for each in known if each and each.summary), "")
    return summary.rstrip(".") or f'A page breaks the rule "{message.rstrip(".")}"'


def actions_in_words(text: str) -> str:
    """Replace each capability that a line names, such as "fs.read", with words, such as "read files"."""
    names = {str(name): words for name, words in _ACTIONS.items()}
    return re.sub(r"(?<!\S)[a-z]+\.[a-z]+(?=[:,.]?(?: |$))", lambda name: names.get(name[0], name[0]), text)


def figure_in_words(item: "Session | Totals", fact: str) -> str:
    """Return a figure of agents' sessions, such as "3", "at least 3", "none" or "not known"."""
    value = getattr(item, fact)
    if isinstance(value, tuple):
        value = sum(1 if isinstance(each, str) else each.count for each in value)
    if not value:
        return "not known" if value is None else "none"
    number = f"${value:,.{2 if value >= 1 else 4}f}" if fact == "cost_usd" else f"{value:,}"
    return f"at least {number}" if fact in item.partial_facts else number


def status_in_words(status: str) -> str:
    """Return a status as a document spells it, such as "needs a person" for "needs-person"."""
    return {"needs-person": "needs a person", "no-control": "not counted"}.get(
        status, status.replace("-", " ")
    )
