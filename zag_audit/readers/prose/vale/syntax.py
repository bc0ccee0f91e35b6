"""The syntax of Vale's patterns, which is that of Go's regexp2 library, and its translation for `regex`."""

from math import inf

from zag_audit.core.patterns import LazyPattern

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP]\w|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|k<\w+>|c[A-Za-z]|[0-9]+|.)"
_NAMED_SET = r"\[:\^?\w+:\]"
_PLAIN_SET = rf"\[\^?+\]?+(?:{_NAMED_SET}|\\.|[^\]\\])*+\]"
_SUBTRACTION = LazyPattern(rf"(?s)(\[\^?+(?:{_NAMED_SET}|\\.|[^\]\\])+?)-(?!{_NAMED_SET})({_PLAIN_SET})\]")
PIECE = LazyPattern(
    rf"(?s){_ESCAPE}|\[\^?+(?:{_NAMED_SET}|\\.|[^\]\\])+?-(?!{_NAMED_SET}){_PLAIN_SET}\]|{_PLAIN_SET}"
    r"|\(\?#[^)]*\)|\(\?(?:[a-z-]*[:)]|<?[=!]|>|P?<\w+>|'\w+')|(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??|."
)
"""One piece of a pattern: an escape, a set, the opening of a group, a repeat or one character."""
MEMBER = LazyPattern(rf"(?s){_ESCAPE}|{_NAMED_SET}|.")
"""One member of a set, between its square brackets."""

# In regexp2 these sets hold only ASCII, though \w, \d and \s know all scripts.
_ASCII_SETS = {
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "0-9A-Za-z",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:punct:]": r"!-/:-@\[-`\{-~",
}
_RARE_GROUP = LazyPattern(r"\(\?[^:=!<ims-]|\(\?-[0-9]|\(\?[a-z-]*x")  # such as a call, which can recur
_OUTSIDE_SETS = {"{": r"\{", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}


def most_paths(source: str, length: float = inf) -> float:
    """Return a bound on the ways in which a valid pattern can match at one place of a text of this length."""
    if _RARE_GROUP.search(source):
        return inf
    # For each open group: the paths of its earlier branches, of this branch, and of this branch's last part.
    outer: list[tuple[float, float]] = []
    earlier, branch, last = 0.0, 1.0, 1.0
    for piece in PIECE.findall(source):
        if piece[0] in "*+?{" and piece != "{":
            bound = "1" if piece[0] == "?" else piece.strip("*+?{}").rpartition(",")[2]
            times = float(bound) if bound else length
            last = times + 1 if last == 1 else (times + 1) * last**times if max(last, times) < 100 else inf
        elif piece == "|":
            earlier, branch, last = earlier + branch * last, 1, 1
        elif piece[0] == "(" and piece[-1] != ")":
            outer.append((earlier, branch * last))
            earlier, branch, last = 0, 1, 1
        elif piece == ")" and outer:
            last = earlier + branch * last
            earlier, branch = outer.pop()
        else:
            branch, last = branch * last, 1
    return inf if outer else earlier + branch * last


def translate(source: str) -> str:
    """Return a pattern in regexp2's syntax as one that means the same to `regex`, or raise `ValueError`."""
    return "".join(map(_translate_piece, PIECE.findall(source)))


def _translate_piece(piece: str) -> str:
    if piece in _OUTSIDE_SETS:
        return _OUTSIDE_SETS[piece]
    if len(piece) == 1:
        return piece
    if piece[0] == "[":
        if parts := _SUBTRACTION.fullmatch(piece):
            return f"(?:(?!{_translate_set(parts[2])}){_translate_set(parts[1] + ']')})"
        return _translate_set(piece)
    if piece.startswith("(?'"):
        return f"(?P<{piece[3:-1]}>"
    return _translate_escape(piece) if piece[0] == "\\" else piece


def _translate_set(piece: str) -> str:
    opening = "[^" if piece[1] == "^" else "["
    return opening + "".join(map(_translate_member, MEMBER.findall(piece[len(opening) : -1]))) + "]"


def _translate_member(member: str) -> str:
    if member[0] == "\\":
        return _translate_escape(member)
    return f"\\{member}" if member in "[]^" else _ASCII_SETS.get(member, member)


def _translate_escape(escape: str) -> str:
    letter, rest = escape[1], escape[2:]
    if letter == "x" and rest.startswith("{"):
        return f"\\U{int(rest[1:-1], 16):08x}"
    if letter == "k" and rest:
        return f"\\g{rest}"
    if letter == "c" and rest:
        return f"\\x{ord(rest.upper()) - 64:02x}"
    if letter == "e":
        return r"\x1b"
    if letter.isascii() and letter.isalpha() and letter not in "abdfnprstuvwxABDGPSW":
        raise ValueError(f"{escape} has no meaning in Vale")
    return escape
