"""String helpers: safe output for terminals, shell quoting, JSON output and the words in identifiers."""

import re
import shlex
from collections.abc import Iterable
from functools import partial

from zag_audit.core.patterns import LazyPattern

# Control characters, the marks that reorder text, and code points that no encoding can carry.
_UNSAFE = LazyPattern("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Return the text with control characters replaced, so that it is one safe line of the same length."""
    return text if text.isprintable() else _UNSAFE.sub(lambda c: " " if c[0] in "\t\n" else "\ufffd", text)


def encodable(text: str) -> str:
    """Return the text with a backslash escape for each byte of a file name that is not valid UTF-8."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def shell_line(words: Iterable[str]) -> str:
    """Return a command as one line, quoted so that a shell would give it the same words."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """Quote one word for a shell. Control characters are escaped, so that the command fits on one line."""
    if word.isprintable():
        return shlex.quote(word)
    spelt = (
        c if c.isprintable() and c not in "\\'" else "".join(f"\\x{b:02x}" for b in c.encode()) for c in word
    )
    return f"$'{''.join(spelt)}'"


def to_json(value: object) -> str:
    """Return a value as indented JSON with a final line feed, as every command prints it."""
    import json

    import msgspec  # at the top these would add an eighth to `--help`

    plain = partial(msgspec.to_builtins, enc_hook=str)  # the hook is for strings that know their place
    # msgspec refuses a file name that is not valid text, and json indents slowly, so each does half.
    compact = json.dumps(value, ensure_ascii=False, default=plain).encode(errors="replace")
    text = msgspec.json.format(compact).decode()
    # JSON lets these control codes stand as they are, but a terminal would act on them.
    return (text if text.isascii() else re.sub("[\x80-\x9f]", lambda c: f"\\u{ord(c[0]):04x}", text)) + "\n"


_WORD = LazyPattern(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


def name_key(name: str) -> str:
    """Return a key that is equal for all spellings of a name, such as "part-of", "Part of" and "partOf"."""
    return "".join(name.casefold().replace("-", "").replace("_", "").split())


def words_of(name: str) -> list[str]:
    """Split an identifier into lower-case words: "userID" and "--user-id" both give user and id."""
    return [word.lower() for word in _WORD.findall(name)]
