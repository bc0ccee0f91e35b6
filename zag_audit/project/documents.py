"""The choice of which files count as the repository's own prose."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from zag_audit.project.files import Listing
from zag_audit.project.globs import matcher, require_kind
from zag_audit.readers.prose.formats import FORMATS, suffix_of

THIRD_PARTY = r"(?:^|/)(?:node_modules|site-packages|[^/]*\.(?:egg|dist)-info)/"

# Read only when the config or the command names them.
_SET_ASIDE = {
    "third-party code": THIRD_PARTY,
    "a licence, which nobody may reword": (
        r"(?:^|/)(?:LICEN[CS]ES/|(?:(?:THIRD[-_]?PARTY[-_]?|UN)?(?:LICEN[CS]E|NOTICE)S?|COPYING)\b[^/]*$|(?i:licen[cs]e)\.\w+$)"
    ),
    "an editor's backup": r"(?:^|/)\.ipynb_checkpoints/",
    "a data file": (
        r"(?:^|/)(?:requirements/[^/]*|[^/]*(?:requirements|constraints)[^/]*|CMakeLists|robots)\.txt$"
    ),
}
_TESTS = r"^(?!(?:.*/)?(?:docs?|content)/)(?:.*/)?(?:tests?|specs?|__tests__|e2e|t)/"
# Agents read their instruction files wherever those are, so only the prose rules set these aside.
_DATA = {
    "the input or expected output of a test": (
        r"(?:^|/)(?:test[-_]?data|__snapshots__|__fixtures__)/|[._-](?:expected|golden|snap|approved)\.\w+$"
        r"|(?:^|/)(?:(?:goldens?|expected|fixtures)/.*|expected(?:[._-][^/]*)?)\.txt$"
        rf"|{_TESTS}(?:.*/)?(?:(?:goldens?|expected|fixtures?|snapshots?|baselines?|outputs?)[/._-]"
        r"|(?!README)[^/]*\.txt$)"
    ),
    "a list of words": (
        r"(?i)(?:^|[/._-])(?:(?:stop|bad)?words|word[-_]?list|dict(?:ionary)?|spelling|accept|reject"
        r"|(?:allow|deny|block|white|black)list|vocab)\.txt$"
    ),
}
_ONLY_TEXT = {"a data file", "a list of words"}  # so most runs need not compile these patterns
_OTHER_PROSE = {".dita", ".docx", ".odt", ".org", ".rdoc", ".rtf", ".tex", ".textile"}


def split_documents(
    listing: Listing, formats: Collection[str] = FORMATS, *, with_data: bool = False
) -> tuple[list[str], dict[str, str]]:
    """Return the files that the prose rules read by default, and the reason for each prose file they skip.

    `with_data` keeps tests' data and word lists among the files to read.
    """
    documents, set_aside = [], {}
    for path in listing.files:
        if _is_prose(path, formats):
            if reason := _reason(path, _SET_ASIDE if with_data else _SET_ASIDE | _DATA):
                set_aside[path] = reason
            else:
                documents.append(path)
        elif suffix_of(path) in _OTHER_PROSE:
            set_aside[path] = "not in a format that the prose rules read"
    return documents, set_aside | {
        path: why
        for path, why in listing.passed_over.items()
        if path.endswith("/") or _is_prose(path, formats)
    }


@lru_cache(maxsize=1)
def must_not_change(path: str) -> bool:
    """Return whether `lint --fix` must leave a file alone, as it must a test's fixture.

    This holds even if the command line names the file, since a commit hook names every changed file.
    """
    # Markdown under spec/ is more often a specification than a test's input.
    tests = _TESTS.replace("specs?", "fixtures")
    may_be_test_input = re.search(rf"{tests}(?!(?:.*/)?README)", path)
    return bool(may_be_test_input or _reason(path, _SET_ASIDE | _DATA))


def _reason(path: str, patterns: dict[str, str]) -> str | None:
    is_text = path.lower().endswith(".txt")
    for reason, pattern in patterns.items():
        if (is_text or reason not in _ONLY_TEXT) and re.search(pattern, path):
            return reason
    return None


def _is_prose(path: str, formats: Collection[str]) -> bool:
    suffix = suffix_of(path)
    return suffix in formats if suffix else path.rpartition("/")[2].upper() == "README"


def named_documents(
    patterns: tuple[str, ...], files: Sequence[str], formats: Collection[str], apis: Sequence[str]
) -> list[str]:
    """Return the files that the patterns match and the prose rules can read, such as the OpenAPI `apis`."""
    # A pattern such as docs/** also matches a Makefile, so a file with no suffix must be named in full.
    readable = [
        path for path in files if suffix_of(path) in formats and (suffix_of(path) or path in patterns)
    ]
    readable = sorted({*readable, *apis})
    require_kind(patterns, files, readable, document_format_hint(formats))
    return list(filter(matcher(patterns), readable))


def document_format_hint(formats: Collection[str]) -> str:
    """Return an error hint that lists the file suffixes that the prose rules support."""
    suffixes = ", ".join(filter(None, formats))
    return f"Name a file of a kind that the prose rules read: {suffixes}, or an OpenAPI file."
