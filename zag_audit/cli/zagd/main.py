"""The entry point of `zagd`, and the list of its subcommands."""

from zag_audit.cli.common.program import Program

_JOBS = {
    "Read a workspace": {
        "status": "Show what the workspace holds.",
        "verify": "Check the event log and the stored output.",
        "history": "Search the recorded commands.",
        "plan": "Show what each step of a workflow would need.",
    },
    "Serve it to clients": {
        "serve": "Hold the workspace open for clients.",
        "follow": "Print events as they happen.",
    },
}

zagd = Program("zagd", "Read a workspace, or hold it open for clients.", "zag_audit.cli.zagd", _JOBS)
main = zagd.start
