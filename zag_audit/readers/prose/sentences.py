"""Splits prose into sentences, counts their words, and hides what looks like code but is not marked so."""

import re
from collections.abc import Iterator
from functools import cache

from zag_audit.core.folders import english_table, english_words
from zag_audit.readers.prose.flat_text import OPAQUE

_STOP = re.compile(r"""[.!?…。\n](?:(?<=\n)|(?<![.!?]{2})[.!?]*+["'”’)\]]*+(?:\[\d+\])?(?:\ |(?<=。)))""")
_WORD = re.compile(rf"[\w{OPAQUE}](?:(?<={OPAQUE}){OPAQUE}*+(?:[ ,|/]++{OPAQUE}++)*+)?+[^ ]*+")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-Z]")


@cache
def _short_forms() -> dict[str, bool]:
    return {row[0]: len(row) > 1 for row in english_table("short-forms")}


def split_sentences(prose: str) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each sentence. Every block of the prose must end in a line feed."""
    start = 0
    for stop in _STOP.finditer(prose):
        end, after = stop.span()
        if prose[end] != "\n":
            if _sentence_continues(prose, start, stop):
                continue
            end = after - (prose[after - 1] == " ")
        end -= prose[end - 1] == " "
        if end > start:
            yield start, end
        start = after


def word_count_if_over(limit: int, text: str) -> int:
    """Return the number of words in a line of prose if it is over the limit, or else 0.

    A number, a hyphenated compound and a whole series of code spans each count as one word.
    """
    text = text.replace("—", " — ")
    if text.count(" ") < limit:
        return 0
    words = len(_WORD.findall(text))
    return words if words > limit else 0


def _sentence_continues(prose: str, start: int, stop: re.Match[str]) -> bool:
    """Return whether the sentence continues after this stop, as it does after "e.g." or an initial."""
    at, after = stop.span()
    if stop[0] != ". ":
        # After an aside, a quotation or an ellipsis, only a capital starts a new sentence.
        return prose[after : after + 1].islower() and stop[0] not in ("? ", "! ")
    word = prose[start if start > at - 12 else at - 12 : at].rpartition(" ")[2].lstrip("(\"'“‘[")
    can_end = _short_forms().get(word.lower())
    if can_end is None and (len(word) == 1 or "." in word) and _INITIALS.fullmatch(word):
        # "J. Smith" goes on; "plan B. The rest" does not.
        next_word = prose[after : after + 12].partition(" ")[0].rstrip(",")
        return not (next_word.istitle() and next_word.lower() in english_words("function-words"))
    if can_end is None:
        return False
    following = prose[after : after + 1]
    return not can_end or following.islower() or following.isdigit()


# Each branch starts with a rare character, so the scan passes over ordinary words quickly.
_CODE_CLUE = re.compile(
    r"""[_\\@=/$%\#<>(\[{+|&~.:\-A-Z](?<![^a-z][A-Z])(?!(?<=\.)\s)(?:
        (?<=[_\\@=])                        # snake_case, C:\path, me@host, key=value
      | (?<=/)(?=[^\s)])|(?<=\w/)           # a/path
      | (?<=[$%\#])(?=[A-Za-z{])            # $variable, %variable%, #fragment
      | (?<=<)(?=[A-Za-z][\w-]*+>)          # <placeholder>
      | (?<=\w\()(?!e?s\)|ies\))            # call(), but not file(s)
      | (?<=\w[\[{])|(?<=\w[+|<>])(?=\w)    # list[0], set{a}, a+b, List<T>
      | (?<=\w->)|(?<=->)(?=\w)             # pointer->field
      | (?<=[&~])(?<!\w.)(?=[a-z])          # &reference, ~user
      | (?<=\.)(?<!\.\.)(?=[A-Za-z])(?![A-Za-z]\.)(?!(?<=\b[A-Za-z]\.)[A-Za-z]\b)    # name.ext, not e.g.
      | (?<=\w:)(?=[A-Za-z:])               # scheme:name
      | (?<=:)(?<!\w:)(?=[\w+-]++:)         # :shortcode:
      | (?<=-)(?<![\w\-\x1a.,!?)]-)(?=-?[A-Za-z])    # --flag
      | (?<=[a-z][A-Z])                     # camelCase
    )""",
    re.VERBOSE,
)
# A well-known program and its subcommand, for text that does not mark its commands as code.
COMMAND = r"""(?:sudo\ )?(?:
    (?:pip[3x]?|uv|poetry|conda|npm|pnpm|yarn|bun|cargo|gem|go|brew|apt(?:-get)?|dnf|yum|apk|snap|choco|winget
      |git|docker|podman|kubectl|helm|make|composer|dotnet|systemctl)
    \ (?:(?:un)?install|add|remove|rm|run|exec|get|update|upgrade|build|test|start|stop|init|new|create|apply
        |clone|checkout|switch|branch|commit|push|pull|publish|search|i)
  | npx|uvx|mkdir|chmod|chown|cd|cp|mv|rm|wget|python3?\ -m)(?!\S)"""
_TOKEN_END = re.compile(r"[^\s—]*+")
_OPENERS, _CLOSERS = "\"'“‘«([", "\"'”’»)].,;:!?"


def hide_code(prose: str) -> str:
    """Return the prose with addresses, identifiers and flags replaced by `OPAQUE`, at the same length."""
    parts: list[str] = []
    done = 0
    while clue := _CODE_CLUE.search(prose, done):
        at = clue.start()
        start = prose.rfind(" ", done, at) + 1 or done
        start = max(start, prose.rfind("\n", start, at) + 1, prose.rfind("—", start, at) + 1)
        rest = _TOKEN_END.match(prose, at)
        assert rest is not None
        token = prose[start : rest.end()]
        opened = token.lstrip(_OPENERS)
        core = opened.rstrip(_CLOSERS)
        parts += prose[done : start + len(token) - len(opened)], OPAQUE * len(core), opened[len(core) :]
        done = rest.end()
    return "".join(parts) + prose[done:]
