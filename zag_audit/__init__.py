"""A release gate that ties every claim of conformance to current evidence."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """Return `zag_audit.open`, importing the API on first use so that no command waits for it."""
    if name != "open":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("zag_audit.api").open
