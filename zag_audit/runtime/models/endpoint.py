"""One model at one address."""

from collections.abc import Callable
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from zag_audit.workspace.addresses import with_port
from zag_audit.workspace.record.run_events import Usage

Protocol = Literal["openai", "anthropic"]


class Price(NamedTuple):
    """In US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    def of(self, usage: Usage) -> float:
        fresh = usage.input_tokens * self.input + usage.output_tokens * self.output
        cached = usage.cache_read_tokens * self.cache_read + usage.cache_write_tokens * self.cache_write
        return (fresh + cached) / 1e6


class Credential(NamedTuple):
    source: str
    """The name of its variable, or `--api-key`."""
    reveal: Callable[[], str]
    """Call it only once `credentials.use` is allowed."""


class Endpoint(NamedTuple):
    provider: str
    protocol: Protocol
    model: str
    base: str
    """With the version path, and no final slash."""
    context_tokens: int
    output_tokens: int
    credential: Credential | None = None
    price: Price | None = None
    limit_key: str = "max_tokens"
    """What an OpenAI-compatible service calls its limit on output."""

    @property
    def host(self) -> str:
        """With its port, as a request holds it."""
        parts = urlsplit(self.base)
        name, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
        return with_port(name, port)
