"""The selectors of a scanner's report, without the page's data that they quote.

Scanners tell elements apart by link addresses and alt texts, which may hold tokens or people's names.
The ledger is committed and the pack is published, so neither may get them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_PART = re.compile(
    r"""
    \\.  # an escaped sign, which starts nothing
    | \#(?P<id>(?:\\[0-9a-fA-F]{1,6}\ ?|\\.|[\w-])+)
    | \[(?P<attribute>(?:\\.|[^\[\]=\\])+?)[~|^$*]?=
      (?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\\.|[^\]])*\]?
    """,
    re.VERBOSE | re.DOTALL,
)
_DATA = re.compile(r"\\|\d(?:\D*\d){3}")
"""What shows that an id is made from data: a sign such as "@" or "/", or four digits."""


def without_values(selectors: Iterable[str]) -> Iterator[str]:
    """Yield each selector with no attribute's value. Those that become alike get a number, to stay apart."""
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for selector in selectors:
        plain = _PART.sub(_plain_part, selector)
        number = alike[plain].setdefault(selector, len(alike[plain]) + 1)
        yield plain if number == 1 else f"{plain} ({number})"


def _plain_part(part: re.Match[str]) -> str:
    if part["attribute"]:
        return f"[{part['attribute'].strip()}]"
    return "[id]" if _DATA.search(part["id"] or "") else part[0]
