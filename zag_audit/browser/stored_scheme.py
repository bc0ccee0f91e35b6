"""The choice of colour scheme that a site has stored in a signed-in browser's cookies or local storage.

Such a choice wins over the browser's own preference. So a scan sets it to the scheme that it is testing.
"""

import re
from collections.abc import Iterable
from typing import Any, Literal

Scheme = Literal["light", "dark"]

# A whole value, or a whole string in JSON, which a cookie may hold in percent-encoding.
_NAME = r'(^|"|%22)(light|dark)(?=$|"(?!\s*:)|%22(?!%3a))'
_SWITCHES = (("false", "true"), ("0", "1"), ("off", "on"), ("disabled", "enabled"))


def chosen(items: Iterable[dict[str, Any]], scheme: Scheme) -> dict[str, str]:
    """Return the value that selects the scheme, by name, for each stored item that holds such a choice."""
    values = ((item["name"], _selecting(item["name"], item["value"], scheme)) for item in items)
    return {name: value for name, value in values if value is not None}


def stored_items(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the items of local storage in a browser's state."""
    return [item for origin in state.get("origins", ()) for item in origin.get("localStorage", ())]


def in_light(state: dict[str, Any]) -> dict[str, Any]:
    """Return a browser's state with each choice of scheme set to light."""

    def lit(items: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        return [item | {"value": chosen([item], "light").get(item["name"], item["value"])} for item in items]

    origins = [
        each | {"localStorage": lit(each.get("localStorage", ()))} for each in state.get("origins", ())
    ]
    return state | {"cookies": lit(state.get("cookies", ())), "origins": origins}


def _selecting(name: str, value: str, scheme: Scheme) -> str | None:
    if re.search(_NAME, value, re.I):
        return re.sub(
            _NAME, lambda old: old[1] + (scheme.title() if old[2].istitle() else scheme), value, flags=re.I
        )
    switches = _SWITCHES if re.search("(?i)dark", name) else ()
    return next((switch[scheme == "dark"] for switch in switches if value in switch), None)
