"""The reader of a rule file of a Vale style, such as `styles/Shop/Avoid.yml`."""

from pathlib import Path
from typing import NamedTuple

from zag_audit.core.datafiles.conversion import fit
from zag_audit.core.datafiles.tree import Mapping, Node, Null, Sequence
from zag_audit.core.datafiles.yaml import parse_yaml
from zag_audit.core.errors import ZagError, unknown_name_error
from zag_audit.core.location import LineIndex, Text

LEVELS = ("suggestion", "warning", "error")
_COMMON_KEYS = (
    "action",
    "code",
    "description",
    "extends",
    "level",
    "limit",
    "link",
    "message",
    "name",
    "scope",
)
_MOST_ESCAPED_APOSTROPHES = 100
_SHORT_FLAGS = {"y": True, "t": True, "1": True, "n": False, "f": False, "0": False, "": False}


class Action(NamedTuple):
    """A Vale rule's way to correct a match, such as `replace` or `remove`. The name is empty for none."""

    name: str = ""
    params: tuple[str, ...] = ()


class Rule:
    """One rule of a Vale style. Keys that only some kinds have are read through its methods."""

    def __init__(self, name: str, tree: Node) -> None:
        """Take the rule `STYLE.RULE` from a parsed file, or raise `ZagError` at its first problem."""
        self.name = name
        self.location = tree.location
        self.options = _options(tree)
        """The values that are not empty, by their keys in lower case."""
        for key in ("extends", "message"):
            if key not in self.options:
                raise ZagError(f'"{key}" is missing.', "Each rule of a Vale style needs it.", self.location)
        self.extends = self.text("extends")
        self.message = self.text("message")
        self.description = self.text("description")
        self.link = self.text("link")
        self.level = self.text("level", "warning")
        if self.level not in LEVELS:
            raise unknown_name_error("level", self.level, LEVELS)
        self.limit = int(self.number("limit") or 0)
        """The most alerts to report in one file, or 0 for all."""
        self.scope = self.texts("scope") or (Text.at("text", self.location),)
        action = _options(self.options.get("action", Mapping()))
        self.action = Action(
            fit(action["name"], str) if "name" in action else "", _texts(action.get("params"))
        )
        if self.flag("code"):
            raise ZagError(
                'Vale no longer takes "code".', 'Write "scope: raw".', self.options["code"].location
            )

    def text(self, key: str, default: str = "") -> Text:
        return fit(self.options[key], Text) if key in self.options else Text.at(default, self.location)

    def texts(self, key: str) -> tuple[Text, ...]:
        """Return the list under a key. One value stands for a list of one."""
        return _texts(self.options.get(key))

    def flag(self, key: str, default: bool = False) -> bool:
        if key not in self.options:
            return default
        short = _SHORT_FLAGS.get(self.text(key).lower())
        return fit(self.options[key], bool) if short is None else short

    def number(self, key: str) -> float | None:
        return fit(self.options[key], float) if key in self.options else None

    def table(self, key: str) -> dict[Text, Text]:
        """Return the keys and values under a key. Vale also takes them as a list of pairs."""
        node = self.options.get(key, Mapping())
        parts = node if isinstance(node, Sequence) else [node]
        return {old: new for part in parts for old, new in fit(part, dict[Text, Text]).items()}

    def refuse_other_keys(self, *keys: str) -> None:
        """Raise `ZagError` at a key that is neither one of `keys` nor common to all kinds, as Vale does."""
        for key in self.options:
            if key not in keys and key not in _COMMON_KEYS:
                raise unknown_name_error("key", key, (*keys, *_COMMON_KEYS))


def parse_rule(name: str, text: str, path: str) -> Rule:
    """Return the rule `STYLE.RULE` that YAML text defines. `path` names the file in errors."""
    for _ in range(_MOST_ESCAPED_APOSTROPHES):
        try:
            return Rule(name, parse_yaml(text, path, last_key_wins=True))
        except ZagError as error:
            # Between double quotation marks, Vale's parser also takes a backslash before an apostrophe.
            if not (error.location and "unknown escape" in error.message):
                raise
            at = LineIndex(path, text).offset(*error.location.start)
            if (slash := text.find("\\'", at - 1, at + 2)) < 0:
                raise
            text = text[:slash] + text[slash + 1 :]
    return Rule(name, parse_yaml(text, path, last_key_wins=True))


def rule_name(file: Path) -> str:
    """Return Vale's name for the rule in a file, such as "Shop.Avoid"."""
    return f"{file.parent.name}.{file.name.partition('.')[0]}"


def _options(node: Node) -> dict[str, Node]:
    if isinstance(node, Null):
        return {}
    if not isinstance(node, Mapping):
        raise ZagError("Expected keys with values.", 'Write "key: value", with the space.', node.location)
    return {Text.at(key.lower(), key.location): v for key, v in node.items() if not isinstance(v, Null)}


def _texts(node: Node | None) -> tuple[Text, ...]:
    items = [] if node is None else node if isinstance(node, Sequence) else [node]
    return tuple(fit(item, Text) for item in items if not isinstance(item, Null))
