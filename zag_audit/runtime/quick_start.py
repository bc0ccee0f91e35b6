"""A shortcut for the commands whose time is mostly that of their imports."""

import sys
from importlib import import_module


def load_msgspec_alone() -> None:
    """Import msgspec without `typing_extensions`, which would add a tenth to a short command.

    msgspec loads that package if it can, and otherwise uses Python's own module.
    """
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import_module("msgspec")
        finally:
            del sys.modules["typing_extensions"]
