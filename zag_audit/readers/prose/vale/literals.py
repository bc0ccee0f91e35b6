"""The literal texts that a pattern needs, so that it need not run on text that has none of them.

Invariant: the `searchable` form of a text with a match holds one of the pattern's literals. Where that is
unsure, there are none.
"""

from typing import NamedTuple

from zag_audit.core.patterns import LazyPattern
from zag_audit.readers.prose.vale.syntax import MEMBER, PIECE

_MOST_SPELLINGS = 48
_LONG_ENOUGH = 8  # characters, past which a longer literal is hardly rarer
_ANYTHING = frozenset({""})  # each text holds the empty literal
_PLAIN = LazyPattern(r"[^\\\[(){*+?|.^$]*")
_REPEAT = LazyPattern(r"(?:[*+?]|\{([0-9]{1,3})(?:,([0-9]{0,3}))?\})\??")
_GROUP = LazyPattern(r"\((?:\?(?:-[ims]+:|[ims]*:|>))?")
_FLAGS = LazyPattern(r"\(\?-?[ims]+\)")
_LOOKAROUNDS = ("(?!", "(?<=", "(?<!")
_EDGE = "B"  # stands for the edge of a word. No folded text has a capital.
_STAND_INS = {r"\b": _EDGE, r"\d": "0", r"\s": " "}
_POSITIONS = ("^", "$", r"\B", r"\A", r"\z", r"\Z")
_CLASSES = (".", r"\w", r"\W", r"\s", r"\S", r"\d", r"\D", r"\n", r"\t", r"\r")
_WIDE_KIN = LazyPattern(r"[^\0-\x7f](?<=[\d\s])")
_KIN = bytes.maketrans(b"123456789\t\n\v\f\r\x1c\x1d\x1e\x1f", b"0" * 9 + b" " * 9)
_OUTLINE = bytes(byte if bytes([byte]).isalnum() else ord("_") for byte in range(256)).upper()


def fold(text: str) -> str:
    """Return text in a form that is equal for all that a pattern takes as equal when it ignores case."""
    return text.replace("\u0130", "i").replace("\u0131", "i").casefold()


def searchable(text: str) -> bytes:
    """Return a text twice: once for any literal, and once as an outline in which the edges of words show."""
    plain = _plain(text)
    return b"%b_%b_" % (plain, plain.translate(_OUTLINE))


def _plain(text: str) -> bytes:
    """Return folded text with "0" for each digit, and a space for each kind of white space."""
    if text.isascii():
        return text.encode().lower().translate(_KIN)
    text = _WIDE_KIN.sub(lambda sign: " " if sign[0].isspace() else "0", fold(text))
    return text.encode(errors="surrogatepass").translate(_KIN)


def _as_searched(literal: str) -> bytes:
    """Return a literal as `searchable` shows it: in outline if a word begins or ends at its edge."""
    plain = _plain(literal.replace(_EDGE, ""))
    before = b"_" * (literal.startswith(_EDGE) and plain[:1].isalnum())
    after = b"_" * (literal.endswith(_EDGE) and plain[-1:].isalnum())
    return before + plain.translate(_OUTLINE) + after if before or after else plain


class _Part(NamedTuple):
    """What is known of the matches of a part of a pattern."""

    literals: frozenset[str]
    is_exact: bool
    """Whether each match is one of the literals. Otherwise it only holds one."""


_EMPTY, _UNKNOWN = _Part(_ANYTHING, True), _Part(_ANYTHING, False)


def required_literals(source: str, *, whole_words: bool = False) -> frozenset[bytes] | None:
    """Return the literals of which a text with a match holds one. An empty one rules nothing out.

    Return None if the pattern is not valid, or has rare syntax, such as a reference to a group.
    """
    if _PLAIN.fullmatch(source):
        whole = _Part(frozenset({fold(source)}), True)
    else:
        pieces = PIECE.findall(source)[::-1]
        try:
            whole = _choice(pieces)
        except (ValueError, RecursionError):
            return None
        if pieces:
            return None
    edge = _EDGE * (whole_words and whole.is_exact)
    return frozenset(_as_searched(edge + literal + edge) for literal in whole.literals)


def _choice(pieces: list[str]) -> _Part:
    """Take pieces from the end of the list, up to the bracket that closes their group."""
    branches = [_sequence(pieces)]
    while pieces and pieces[-1] == "|":
        pieces.pop()
        branches.append(_sequence(pieces))
    literals = frozenset[str]().union(*(branch.literals for branch in branches))
    return _Part(literals, all(branch.is_exact for branch in branches))


def _sequence(pieces: list[str]) -> _Part:
    run = _ANYTHING  # the spellings of the exact parts since the last other one
    earlier: list[frozenset[str]] = []
    while pieces and pieces[-1] not in ("|", ")"):
        if _FLAGS.fullmatch(pieces[-1]):
            pieces.pop()
            continue
        for part in _next_parts(pieces):
            if not part.is_exact:
                earlier += run, part.literals
                run = _ANYTHING
            elif len(run) * len(part.literals) > _MOST_SPELLINGS:
                earlier.append(run)
                run = part.literals
            else:
                run = frozenset([start + end for start in run for end in part.literals])
    return _Part(max(run, *earlier, key=_rarity), False) if earlier else _Part(run, True)


def _next_parts(pieces: list[str]) -> list[_Part]:
    if pieces[-1] != "(?=":
        return _repeated(_atom(pieces), pieces)
    # The text goes on as a look ahead says, but the rest of the match starts over.
    pieces[-1] = "(?:"
    return [_repeated(_atom(pieces), pieces)[0], _UNKNOWN]


def _rarity(literals: frozenset[str]) -> tuple[int, int]:
    return min(_LONG_ENOUGH, *map(_weight, literals)), -len(literals)


def _weight(literal: str) -> int:
    signs = literal.replace(_EDGE, "")
    weight = sum([1 if sign.isalpha() or sign in " ." else 2 if sign in ",-" else 3 for sign in signs])
    return weight + 2 * signs.count("  ")


def _repeated(part: _Part, pieces: list[str]) -> list[_Part]:
    """Take the repeat that follows a part, if any, and return the parts that its matches consist of."""
    if not (pieces and pieces[-1][0] in "*+?{" and (repeat := _REPEAT.fullmatch(pieces[-1]))):
        return [part]
    sign = pieces.pop()[0]
    if repeat[2] and int(repeat[2]) < int(repeat[1]):
        raise ValueError
    if sign == "?":
        return [_Part(part.literals | _ANYTHING, part.is_exact)]
    # A match begins with the least number of repeats, and also ends with it.
    least = [part] * min(3, int(repeat[1] or sign == "+"))
    return [*least, _UNKNOWN, *least]


def _atom(pieces: list[str]) -> _Part:
    piece = pieces.pop()
    if piece in _STAND_INS:
        return _Part(frozenset({_STAND_INS[piece]}), True)
    if piece in _POSITIONS:
        return _EMPTY
    if piece in _CLASSES:
        return _UNKNOWN
    if piece[0] == "(" and (piece in _LOOKAROUNDS or _GROUP.fullmatch(piece)):
        inner = _choice(pieces)
        if not pieces:
            raise ValueError
        pieces.pop()
        return _EMPTY if piece in _LOOKAROUNDS else inner
    if piece[0] == "[" and len(piece) > 1:
        return _set(piece[1:-1])
    if piece in "*+?[":
        raise ValueError
    return _Part(frozenset({fold(_character(piece))}), True)


def _set(inside: str) -> _Part:
    members = MEMBER.findall(inside.removeprefix("^"))
    ranges = [members[at - 1 : at + 2 : 2] for at in range(1, len(members) - 1) if members[at] == "-"]
    if "[" in members or any(_character(low) > _character(high) for low, high in ranges):
        raise ValueError
    signs = [member if member in _CLASSES[1:] else _character(member) for member in members]
    if ranges or inside[0] == "^" or any(len(sign) > 1 for sign in signs):
        return _UNKNOWN
    return _Part(frozenset(map(fold, signs)), True)


def _character(piece: str) -> str:
    if len(piece) == 2 and piece[0] == "\\" and not piece[1].isalnum():
        return piece[1]
    if len(piece) > 1 or piece == "\\":
        raise ValueError
    return piece
