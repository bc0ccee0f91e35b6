"""The settings of the prose rules: the profile, length limits and word lists."""

from functools import cache
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import astuple

from zag_audit.core.folders import english_table
from zag_audit.core.location import Text

ProseProfile = Literal["plain", "controlled-english", "easy-read"]
PROSE_PROFILES: tuple[ProseProfile, ...] = get_args(ProseProfile)


class Limits(Struct, frozen=True, rename="kebab"):
    """The length limits of the prose rules. A limit that is left out keeps the profile's value."""

    sentence_words: int | None = None
    instruction_words: int | None = None
    paragraph_words: int | None = None
    paragraph_sentences: int | None = None
    cluster_nouns: int | None = None


class Style(Struct, frozen=True, rename="kebab"):
    """The `prose` settings that may differ from path to path."""

    profile: ProseProfile | None = None
    limits: Limits = Limits()
    words: dict[str, tuple[str, ...]] = {}
    """More words and phrases to report, each with what to write in its place."""
    allow: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    approved_words: tuple[Text, ...] = ()
    """The files that list the only words that controlled English may use."""
    language: Text | None = None
    """The language tag, such as "fr", for files that declare none."""

    def updated(self, later: "Style") -> "Style":
        """Return these prose settings overridden by later ones. Lists add up, and the rest is replaced."""
        return Style(
            later.profile or self.profile,
            Limits(
                *(new or old for new, old in zip(astuple(later.limits), astuple(self.limits), strict=True))
            ),
            self.words | later.words,
            self.allow + later.allow,
            self.abbreviations + later.abbreviations,
            self.approved_words + later.approved_words,
            later.language or self.language,
        )

    def limit(self, name: str) -> int:
        """Return a prose length limit such as "sentence-words": as configured, or the profile's default."""
        if chosen := getattr(self.limits, name.replace("-", "_")):
            return int(chosen)
        default = _default_limit(name, self.profile or "plain")
        return self.limit("sentence-words") if default == "-" else int(default)


@cache
def _default_limit(name: str, profile: ProseProfile) -> str:
    header, *rows = english_table("limits")
    return next(row for row in rows if row[0] == name)[header.index(profile)]
