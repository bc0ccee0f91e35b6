"""Blanks out syntax that the Markdown parser does not know.

Each mask is as long as what it covers, so every offset still holds. Lines and columns always come from
the real source, so a mask is free to add or remove line feeds.
"""

import re
from collections.abc import Callable
from functools import cache

from zag_audit.core.folders import english_words
from zag_audit.core.patterns import LazyPattern
from zag_audit.core.phrases import SubstringFinder
from zag_audit.readers.prose.flat_text import GAP, OPAQUE, STOP, FlatText
from zag_audit.readers.prose.formats.asides import add_attributes

_CODE = r"""
    (?P<code> ^(?P<lead>[ \t>]*+)(?P<marker>(?:[-*+]|\d++[.)])[ \t]++)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)
                  (?s:.*?)(?:^INDENT[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
            | \\.
            | (?P<ticks>`++)(?:(?:[^`\n]++|\n(?![ \t]*+\n)|(?!(?P=ticks)(?!`))`++){1,200}+(?P=ticks))? )
"""
# In Markdown, but not in MDX, a fence that is indented by four more spaces closes nothing.
CODE = _CODE.replace("INDENT", r"(?(marker)|(?!(?P=lead)\ {4}))")
MDX_CODE = _CODE.replace("INDENT", "")
_CODE_TAG = rf"(?:{'|'.join(sorted(english_words('code-tags')))})(?![\w-])"
# The search for a closing tag stops at the next opening one, so it stays linear when none comes.
_TEMPLATES = r"""
    (?P<listing>\{%-?\s*+(?P<name>CODE_TAG)(?:[^{]++|\{(?!%-?\s*+(?:end)?(?P=name)\b))*+
                    \{%-?\s*+end(?P=name)\s*+-?%\}
               |\{\{[<%]\s*+(?P<shortcode>CODE_TAG)(?:[^{]++|\{(?!\{[<%]\s*+/?\s*+(?P=shortcode)\b))*+
                    \{\{[<%]\s*+/\s*+(?P=shortcode)\s*+[>%]\}\}
               |^[ \t]*+:{3,}+\ ?\{?CODE_TAG.*+(?:\n(?![ \t]*+:::).*+)*+\n[ \t]*+:{3,}+[ \t]*+$)
  | (?P<statement>\{%(?:[^%{]++|%(?!\})|\{(?!%)){0,200}+%\} | \{\#\s(?:[^\#{]++|\#(?!\})){0,200}+\#\}
                 |\{\{[<%][^{}]*+\}\}
                 |<%(?!=)(?:[^%<]++|%(?!>)|<(?!%))*+%> | <\?php(?:[^?<]++|\?(?!>)|<(?!\?))*+\?>)
  | (?P<value>\{\{\{?+(?:[^{}]++|\{[^{}]*+\}){0,200}+\}\}\}?+
             |<%=(?:[^%<]++|%(?!>)|<(?!%))*+%> | <\?=(?:[^?<]++|\?(?!>)|<(?!\?))*+\?>)
""".replace("CODE_TAG", _CODE_TAG)
_EXTENSIONS = r"""
    ^[ \t]*+(?:[-*:]\ ++)?(?P<admonition>(?:(?:!!!|\?\?\?\+?|===[+!]*+(?=\ ++"))\ |!!!(?=[a-z]))[^"\n]*+)
        (?:"(?P<title>.*)")?[ \t]*+$
  | ^[ \t]*+(?P<line>:{3,}+\ ?[\w{}.-]*+|\*\[[^\]\n]++\]:.*|-+8<-+.*)
"""
_OPENING = r"(?=[\\`{<]|^)"  # where any of the above can start, so that words are passed over quickly
_ATTRIBUTES = r"""(?<=[\])`\ ])(?P<attributes>\{\ ?(?:[.\#]\w|[\w-]++=)(?:[^{}"]++|"[^"]*+")*+\})"""
_DRAWN_TABLE = LazyPattern(r"(?m)^[ \t]*+\+[-=:+]++(?:\n[ \t]*+[|+].*+)++")  # its widths must stay
# To MkDocs a comment can be the term of a definition. As a list item, its indented body stays prose.
_DEFINITION_OF_MARKUP = LazyPattern(r"(-->[ \t]*+\n\s*+):(?= )")
_FENCE_CLUES = ("``{", "~~{", "::{", "`` {", "~~ {", ":: {")
_TEMPLATE_CLUES = ("{{", "{%", "{# ", "<%", "<?")
_EXTENSION_CLUES = ("!!!", "???", '=== "', '===  "', "===+", "===!", ":::", "*[", "8<-")
_TABLE_CLUE, _DEFINITION_CLUES = "-+\n", ("\n: ", " : ")
_CLUES = SubstringFinder(
    [*_FENCE_CLUES, *_TEMPLATE_CLUES, *_EXTENSION_CLUES, _TABLE_CLUE, *_DEFINITION_CLUES]
)


def mask_templates(flat: FlatText, text: str, offset: int) -> str:
    """Return the text with Jinja, Liquid, Hugo, ERB and PHP tags masked. `offset` is its source offset."""
    return _mask(flat, text, offset, _TEMPLATES) if any(clue in text for clue in _TEMPLATE_CLUES) else text


def mask_extensions(flat: FlatText, source: str, offset: int, end: int, is_pandoc: bool = False) -> str:
    """Return a span of Markdown with the syntax that its parser does not know overwritten.
    That covers directives, template tags, admonitions and tabs.
    """
    text = source[offset:end]
    clues = _CLUES.keys_in(text)
    if is_pandoc or clues.intersection(_FENCE_CLUES):
        from zag_audit.readers.prose.formats.fences import mask_fences

        text = mask_fences(flat, source, offset, end, chunks=is_pandoc)
        clues = _CLUES.keys_in(text)
    if _TABLE_CLUE in clues:
        flat.kept += (row.span() for row in _DRAWN_TABLE.finditer(source, offset, end))
    if clues.intersection(_DEFINITION_CLUES):
        text = _DEFINITION_OF_MARKUP.sub(r"\1-", text)
    if is_pandoc:
        text = _mask(flat, text, offset, f"{CODE}|{_ATTRIBUTES}")
    if clues.intersection(_TEMPLATE_CLUES + _EXTENSION_CLUES):
        return _mask(flat, text, offset, f"{_OPENING}(?:{CODE}|{_TEMPLATES}|{_EXTENSIONS})")
    return text


def stands_alone(match: re.Match[str]) -> bool:
    """Return whether a regex match has nothing but white space beside it on its first and last lines."""
    before = match.string[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + 200].partition("\n")[0]
    return not before.strip() and not after.strip()


def substitute(pattern: str, text: str, mask: Callable[[re.Match[str]], str]) -> str:
    """Return the text with each match of a regex replaced by what the function `mask` returns for it.
    The regex is compiled in verbose, multi-line mode.
    """
    return _compiled(pattern).sub(mask, text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE | re.VERBOSE)


def _mask(flat: FlatText, text: str, offset: int, pattern: str) -> str:
    def mask(match: re.Match[str]) -> str:
        size = len(match[0])
        match match.lastgroup:
            case "code":
                return match[0]
            case "value" | "statement" if _is_mention(match):
                return match[0]
            case "value":
                return OPAQUE * size
            case "attributes":
                add_attributes(flat, match[0], offset + match.start())
                return GAP * size
            case "statement":
                add_attributes(flat, match[0], offset + match.start())
            case "admonition" | "title":
                return _as_list_item(match)
            case "line":
                return "\n" * size
            case "listing" if "\n" not in match[0] and not stands_alone(match):
                return OPAQUE * size
            case "listing":
                flat.containers.append((offset + match.start(), offset + match.end()))
                return "\n" * size
        flat.comment(match[0].strip("{}<>#%- "), offset + match.start(), offset + match.end())
        return (STOP if stands_alone(match) else GAP) * size

    return substitute(pattern, text, mask)


def _is_mention(match: re.Match[str]) -> bool:
    """Return whether a supposed template tag is only prose that mentions "{{" or "{%".
    That is so if it opens mid-line and spans a blank line.
    """
    if not (match[0].startswith(("{%", "{{")) and re.search(r"\n[ \t]*+\n", match[0])):
        return False
    return bool(match.string[max(0, match.start() - 200) : match.start()].rpartition("\n")[2].strip())


def _as_list_item(match: re.Match[str]) -> str:
    """Return a mask that turns an admonition's first line into a list item, and keeps its title.

    The body is indented by four spaces, which Markdown reads as prose in a list item and as code elsewhere.
    """
    indent = match.string[match.start() : match.start("admonition")]
    opening = "-   " + STOP * (len(match["admonition"]) - 4)
    title = "" if match["title"] is None else f"{STOP}{match['title']}"
    return (indent + opening + title).ljust(len(match[0]), STOP)
