"""A Vale rule's `action`, which works out the texts that could replace a match."""

import re
from collections.abc import Callable

from zag_audit.core.errors import ZagError, unknown_name_error
from zag_audit.readers.prose.vale.matcher import Alert, format_message, quoted_choices
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

_ACTIONS = ("convert", "edit", "remove", "replace", "suggest")
# Each edit, with the number of values that follow its name.
_EDITS = {"regex": 2, "split": 2, "trim": 1, "trim_left": 1, "trim_right": 1, "truncate": 1}
_TRIMS = {"trim": str.strip, "trim_left": str.lstrip, "trim_right": str.rstrip}


class Corrector:
    """A rule's action, ready to apply. One that needs a script or a dictionary gives no replacement."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        name, params = rule.action
        if name and name not in _ACTIONS:
            raise unknown_name_error("action", name, _ACTIONS)
        self._change: Callable[[str], str] | None = None
        if name == "convert" and params[:1] == ("simple",):
            self._change = _plain_words
        elif name == "edit" and params and params[0] in _EDITS:
            self._change = _edit(rule, *params)

    def replacements(self, match: str) -> tuple[str, ...]:
        """Return the texts that could stand in place of a match, without the match itself."""
        return tuple(choice for choice in self._choices(match) if choice != match)

    def alert(self, text: str, start: int, end: int) -> Alert:
        """Return the alert for a span of a segment. Its message gets the match, and then the replacement."""
        match = text[start:end]
        choices = self._choices(match) or (match,)
        advice = choices[0] if len(choices) == 1 else quoted_choices(choices)
        message = format_message(self._rule.message, match, advice)
        return Alert(start, end, message, tuple(choice for choice in choices if choice != match))

    def _choices(self, match: str) -> tuple[str, ...]:
        if self._change:
            return (self._change(match).strip(),)
        name, params = self._rule.action
        return params if name == "replace" else ("",) if name == "remove" else ()


def _edit(rule: Rule, name: str, *values: str) -> Callable[[str], str]:
    place = rule.options["action"].location
    if len(values) != _EDITS[name]:
        hint = f'Write {_EDITS[name]} after "{name}", under "params".'
        raise ZagError(f'The edit "{name}" has the wrong number of values.', hint, place)
    if name in _TRIMS:
        return lambda match: _trim(name, match, values[0])
    if name == "regex":
        pattern = valid_pattern(values[0], place)
        return lambda match: pattern.replace(match, values[1])
    if name == "split" and not re.fullmatch("[0-9]{1,9}", values[1]):
        raise ZagError(f'"{values[1]}" is not the number of a part.', "The first part is 0.", place)
    index = int(values[1]) if name == "split" else 0

    def part(match: str) -> str:
        # A line break in the match is a space to its reader.
        parts = match.replace("\n", " ").split(values[0]) if values[0] else list(match)
        return parts[index] if index < len(parts) else match

    return part


def _trim(name: str, match: str, signs: str) -> str:
    """Return a match without these signs at its edges. An ending goes once: "class(s)" keeps its "ss"."""
    if name != "trim_left" and len(signs) > 1 and match.endswith(signs):
        return match.removesuffix(signs)
    return _TRIMS[name](match, signs)


def _plain_words(name: str) -> str:
    """Return a name such as "snake_case" or "camelCase" as words in lower case."""
    return re.sub(r"[\W_]+|(?<=..)(?<=[a-z])(?=[A-Z])", " ", name).lower()
