"""The audit of an agent's use of MCP tool servers, as the event log recorded it."""

from zag_audit.workspace.activity.counts import Activity, count
from zag_audit.workspace.eventlog.run_events import ServerCalled, ServerListed, ServerStarted


class ServerAudit:
    """The audit of one agent run's use of MCP tool servers.

    Each method checks one log event, and returns a message for the problem with it, or None.
    """

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._started: dict[str, ServerStarted] = {}
        self._offered: dict[tuple[str, str], str] = {}

    def started(self, event: ServerStarted, *, may_be_called: bool) -> str | None:
        """Note that a tool server started. Return a problem if the policy allows no call to the server."""
        self._started[event.server] = event
        count(self._activity.servers, event.server)
        return None if may_be_called else "This server starts, but the policy allows no call to it."

    def listed(self, event: ServerListed) -> str | None:
        """Note the tools that a server listed. Return a problem if the server had not started."""
        for each in event.tools:
            self._offered[event.server, each.tool] = each.offered_as
            count(self._activity.descriptions, f"{event.server}/{each.tool} {each.digest[:64]}")
        return None if event.server in self._started else "This server lists tools, but it had not started."

    def called(self, event: ServerCalled, requested: str | None) -> str | None:
        """Check a logged MCP tool call, and return a message for its problem, or None.

        The run must have started the server, and the tool must be the one that the model asked for.
        """
        start = self._started.get(event.server)
        if not start or (start.host, start.credential) != (event.host, event.credential):
            return "This call goes to a server that its run had not started."
        if not requested or self._offered.get((event.server, event.tool)) != requested:
            return "This is not the tool that the model had called."
        return None
