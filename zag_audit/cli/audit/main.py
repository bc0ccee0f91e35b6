"""The entry point of `zag-audit`, and the list of its subcommands."""

import gc
import sys

from zag_audit.cli.common.program import Program
from zag_audit.core.short_process import load_msgspec_alone, quick_exit

_JOBS = {
    "Check a repository": {
        "init": "Set up the gate, and accept today's findings.",
        "check": "Run every check. This is the release gate.",
        "lint": "Check prose in the files or folders that you name.",
        "contrast": "Test the contrast of themes, or of two colours.",
        "baseline": "Rewrite the list of accepted findings.",
        "explain": "Say what a rule checks and why, or list the rules.",
        "terms": "Look up a word in the vocabulary, or list the concepts.",
    },
    "Test the accessibility of a site": {
        "scan": "Test the accessibility of pages in Chromium.",
        "snapshot": "Write the accessibility tree of a page, from a real browser.",
        "accessibility": "Show the accessibility statement.",
    },
    "Tie claims to evidence": {
        "standards": "List the standards, or explain one.",
        "record": "Run a command, and record its result as evidence.",
        "attest": "Record a person's answer as evidence.",
        "evidence": "Show the status of each requirement that you claim.",
        "verify": "Check that nobody has changed the ledger or a pack.",
        "ledger": "Restore deleted evidence, explain a gap, or retire a run.",
    },
    "Document an AI system": {
        "card": "Show the model card or the system card.",
        "risk": "Show each risk, with the evidence for its controls.",
        "impact": "Show whom the system affects, and how.",
        "lifecycle": "Show each stage of the life cycle, with its evidence.",
        "annex": "Show the AI Act's Annex IV, and what it lacks.",
    },
    "Audit what agents did": {
        "activity": "Show who ran which agent, and what each session did.",
        "replay": "Try a policy on what agents did, or suggest one.",
    },
    "Hand over reports": {
        "report": "Write all reports as a pack that others can verify.",
        "export": "Write one document, such as a conformance report.",
        "diff": "Show what changed between two packs.",
        "notebook": "List the notebooks, copy one out, or open Jupyter.",
    },
    "Work with other tools": {
        "lsp": "Show findings in an editor, as you type.",
        "mcp": "Serve read-only tools to a coding agent.",
        "emit": "Write the schemas, the glossary and the references.",
    },
}
_HELP = """Audit a repository against the standards that it claims to meet.

The exit status is 0 when clean, 1 when the gate fails, and 2 when the tool cannot do the job.
"""

zag_audit = Program("zag-audit", _HELP, "zag_audit.cli.audit", _JOBS)


def main() -> None:
    """Run `zag-audit` with the arguments of this process."""
    # A run builds large trees with no cycles. At its usual pace the collector would scan them over and over,
    # and a check of 50,000 concepts would take half as long again.
    gc.set_threshold(2_000_000)
    if sys.argv[1:2] in (["check"], ["lint"]):
        load_msgspec_alone()
    with quick_exit():
        zag_audit.start()
