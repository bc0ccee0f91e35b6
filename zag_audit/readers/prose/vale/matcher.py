"""`Matcher`, the base of each kind of Vale rule, and the alerts that it gives."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.time_limit import RUNAWAY_HINT, RunawayPatternError, time_limit
from zag_audit.readers.prose.vale.patterns import NONWORD_TEMPLATE, WORD_TEMPLATE, Exceptions
from zag_audit.readers.prose.vale.prefilter import Prefilter
from zag_audit.readers.prose.vale.rules import Rule

MOST_RUNAWAYS = 3  # after which a rule is not tried again, so that many files do not each cost the limit


class Alert(NamedTuple):
    """What a Vale rule found in one segment of text, with offsets into that segment."""

    start: int
    end: int
    message: str
    replacements: tuple[str, ...] = ()
    """The texts that could stand in place of the match. An empty one removes it."""


class UnsupportedRuleError(ZagError):
    """The error for a valid Vale rule that we cannot run, such as a script."""


class Context:
    """What all the rules of one `.vale.ini` share. Make one, and build every matcher with it."""

    def __init__(
        self,
        accepted: Sequence[str] = (),
        styles: Path | None = None,
        word_template: str = "",
        root: Path = Path(),
    ) -> None:
        """`accepted` holds the vocabularies' accepted patterns, and `styles` is the `StylesPath`."""
        self.accepted = accepted
        self.styles = styles
        self.root = root
        """The folder in which Vale would run."""
        self.word_template = word_template
        self.prefilter = Prefilter()
        self._vocabulary: Exceptions | None = None

    def exceptions(self, rule: Rule) -> Exceptions:
        """Return a rule's exceptions, with the accepted vocabulary unless the rule says `vocab: false`."""
        self._vocabulary = self._vocabulary or Exceptions(self.accepted, rule.location)
        accepted = self._vocabulary if rule.flag("vocab", True) else None
        return Exceptions(rule.texts("exceptions"), rule.location, accepted)

    def template(self, rule: Rule, *, whole_words: bool) -> str:
        """Return the pattern that goes round a rule's tokens, with %s in their place."""
        return "(?i)" * rule.flag("ignorecase") + (
            (self.word_template or WORD_TEMPLATE) if whole_words else NONWORD_TEMPLATE
        )


class Matcher:
    """A Vale rule that is ready to run. A kind overrides `alerts`, or `scan` if it needs the whole file."""

    def __init__(self, rule: Rule, context: Context) -> None:
        self.rule = rule
        self.context = context
        self._runaways = 0

    def alerts(self, text: str) -> Iterable[Alert]:
        """Yield the alerts in one segment."""
        return [alert for _, alert in self.scan((text,))]

    def scan(self, texts: Sequence[str]) -> Iterable[tuple[int, Alert]]:
        """Yield each alert in the segments of one file, after the index of its segment."""
        return ((index, alert) for index, text in enumerate(texts) for alert in self.alerts(text))

    def may_match(self, texts: Sequence[str]) -> bool:
        """Return False if a quick look shows that `scan` would find nothing, as most rules do on a page."""
        return True

    def run(self, texts: Sequence[str], path: str = "this file") -> list[tuple[int, Alert]]:
        """Return what `scan` finds in all the segments of one file, or raise `RunawayPatternError`.

        The caller applies `rule.limit`, since an alert that a comment switches off does not count.
        """
        if self._runaways >= MOST_RUNAWAYS:
            message = f"{self.rule.name} did not run on {path}: it was stopped {MOST_RUNAWAYS} times before."
            raise RunawayPatternError(message, RUNAWAY_HINT, self.rule.location)
        if not self.may_match(texts):
            return []
        try:
            with time_limit(sum(map(len, texts)), self.rule.location, f"{path}, in {self.rule.name}"):
                return list(self.scan(texts))
        except RunawayPatternError:
            self._runaways += 1
            raise


@lru_cache(maxsize=1024, typed=True)
def format_message(template: str, *values: object) -> str:
    """Return a rule's message on one line, with `values` in place of Go's %s and %[2]s."""
    position = 0

    def fill(verb: re.Match[str]) -> str:
        nonlocal position
        if verb[2] == "%":
            return "%"
        position = int(verb[1]) if verb[1] else position + 1
        value = str(values[position - 1]) if 0 < position <= len(values) else ""
        return f'"{value}"' if verb[2] == "q" else value

    return re.sub(r"%(?:\[(\d{1,9})\])?([svdq%])", fill, template).replace("\n", " ").strip()


def quoted_choices(choices: Sequence[str]) -> str:
    """Return choices as Vale's messages list them: 'a', 'b', or 'c'."""
    quoted = [f"'{choice}'" for choice in choices]
    return " or ".join(quoted) if len(quoted) < 3 else f"{', '.join(quoted[:-1])}, or {quoted[-1]}"
