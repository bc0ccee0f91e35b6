"""The kinds of Vale rule. Each module is named after a value of `extends`, and its `KIND` is a `Matcher`."""

from importlib import import_module

from zag_audit.core.errors import unknown_name_error
from zag_audit.readers.prose.vale.matcher import Context, Matcher, UnsupportedRuleError
from zag_audit.readers.prose.vale.rules import Rule
from zag_audit.readers.prose.vale.validation import valid_pattern

KINDS = (
    *("capitalization", "conditional", "consistency", "existence", "metric", "occurrence"),
    *("readability", "repetition", "script", "sequence", "spelling", "substitution"),
)


def is_left_to_vale(rule: Rule) -> bool:
    """Return whether a rule is of one of Vale's kinds that has no module here."""
    return rule.extends in ("script", "sequence")


def build_matcher(rule: Rule, context: Context) -> Matcher:
    """Return a rule ready to run. Raise `UnsupportedRuleError` for a kind that has no module here."""
    if rule.extends not in KINDS:
        raise unknown_name_error("kind of rule", rule.extends, KINDS)
    if is_left_to_vale(rule):
        message = f'Only Vale can run a rule that extends "{rule.extends}".'
        raise UnsupportedRuleError(message, "Keep Vale for it, or switch it off.", rule.extends.location)
    if (template := context.word_template) and rule.extends in ("consistency", "existence", "substitution"):
        valid_pattern(template.replace("%s", "a"), getattr(template, "location", rule.location))
    kind: type[Matcher] = import_module(f"{__name__}.{rule.extends}").KIND
    return kind(rule, context)
