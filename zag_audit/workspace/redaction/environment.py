"""Detection of a secret variable's value in a text, also in escaped and encoded forms."""

from binascii import b2a_base64
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

from zag_audit.core.patterns import LazyPattern
from zag_audit.workspace.redaction.heuristics import is_ordinary_text
from zag_audit.workspace.redaction.spans import Secret

_PART_OF_A_NAME = LazyPattern(r"[\w/\[\]-]|::|\w\.|\.\w")


def printed_forms(value: str) -> Iterator[str]:
    """Yield the forms in which a program may print a value: plain, escaped, URL-encoded and in base64."""
    yield value
    if not value.isalnum() or not value.isascii():
        from json import dumps  # at the top it would add a thirtieth to `zag run`

        yield from (dumps(value)[1:-1], dumps(value, ensure_ascii=False)[1:-1], repr(value)[1:-1])
        yield value.replace("\n", "\r\n")
        for safe in ("", "/"):
            yield from (encode(value, safe, errors="replace") for encode in (quote, quote_plus))
    data = value.encode(errors="replace")
    if len(data) < 8:
        return
    # In a longer message, base64 depends on where the value starts. Keep what its neighbours cannot change.
    for shift in range(3):
        whole = b2a_base64(bytes(shift) + data, newline=False).decode()
        middle = whole[(shift * 4 + 2) // 3 : (shift + len(data)) * 4 // 3]
        yield from (middle, middle.replace("+", "-").replace("/", "_"))
        if not shift:
            yield whole


def occurrences(value: str, text: str) -> Iterator[Secret]:
    """Yield each place where a secret value occurs in a text.

    A value that could be an ordinary word counts only where it is not part of a longer name or a path.
    """
    at = text.find(value)
    while at >= 0:
        end = at + len(value)
        # A password such as "swordfish" must not cut up test_swordfish or a path.
        if not (is_ordinary_text(value) and _touches_a_name(text[max(at - 2, 0) : at], text[end : end + 2])):
            yield Secret(at, end, "environment-variable")
        at = text.find(value, end)


def _touches_a_name(before: str, after: str) -> bool:
    return any(_PART_OF_A_NAME.fullmatch(side) for side in (before, before[-1:], after, after[:1]))
