"""Builds the command lines that reports suggest for renewing or retiring evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from zag_audit.core.text import shell_line
from zag_audit.ledger.entries import NO_FILES, Attestation, CheckEntry, Evidence, label
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.sources import EvidenceItem, EvidenceSource


def renewal_commands(spec: EvidenceSpec, source: EvidenceSource, flags: Sequence[str]) -> list[str]:
    """Return the commands that would make one source of a requirement's evidence current and passing.

    A source that has passed gets none. `flags` go into each command that writes to the ledger.
    """
    if source.status == "passed":
        return []
    if source.kind == "requirements":  # each has commands of its own
        return [_line(["evidence", *dict.fromkeys(each.id.partition("/")[0] for each in spec.needs)], ())]
    items = [item for item in source.items if item.state == "current" and item.result != "passed"]
    stale = [item for item in source.items if item.state == "stale" and source.status == "stale"]
    # Beside a current pass, only the failures have to run again.
    has_a_pass = any(item.state == "current" for item in source.items)
    items += (has_a_pass and [item for item in stale if item.record.unresolved]) or stale
    items = items or [item for item in source.items if item.state == "replaced" and source.status != "stale"]
    flags = [*flags, *(["--sign", "KEY"] if spec.signers is not None else [])]
    commands = [command for item in items for command in _diagnostic_commands(spec, item)]
    commands += (renewal_command(item.record.entry, flags) for item in items)
    return list(dict.fromkeys(commands)) or [_line(_first_recording(spec, source), flags)]


def renewal_command(entry: Evidence, flags: Sequence[str]) -> str:
    """Return the command line that renews a ledger entry, with placeholders for what only the user knows."""
    # A glob that matched nothing would only fail again.
    named = () if entry.inputs.globs == NO_FILES else entry.inputs.globs
    globs = ("GLOB" if glob in entry.inputs.unmatched else glob for glob in named)
    scope = [*_flag("--variant", [entry.variant] if entry.variant else []), *_flag("--inputs", globs)]
    if isinstance(entry, CheckEntry):
        return _line(["check", "--record", *scope], flags)
    if isinstance(entry, Attestation):
        attached = _flag(
            "--attach", (each.path or "FILE" for each in entry.attachments if entry.result == "passed")
        )
        expires = None if entry.inputs.globs == NO_FILES else entry.expires  # the default is a year
        return _line([*_attest(entry.name, entry.by, expires), *scope, *attached], flags)
    if entry.pages:
        return _line(
            [*entry.command[1:], "--record", *_flag("--variant", filter(None, [entry.variant]))], flags
        )
    words = ["record", entry.name, *scope, *_flag("--report", entry.report_patterns)]
    words += _flag("--model", filter(None, [entry.chosen_model]))
    # The mark of a redacted secret must not be run as the secret, so it becomes a placeholder.
    command = [re.sub(r"\[redacted: [\w-]+\]", "SECRET", word) for word in entry.command] or ["COMMAND"]
    line = _line(
        [*words, *(["--exit-status", "STATUS"] if entry.witness == "reported" else ["--", *command])], flags
    )
    return f"(cd {shell_line([entry.folder])} && {line})" if entry.folder else line


def retirement_command(entry: Evidence, flags: Sequence[str]) -> str:
    """Return the `zag-audit ledger retire` command that stops evidence of this entry's name from counting."""
    return _line(["ledger", "retire", label(entry), "--reason", "TEXT"], flags)


def _diagnostic_commands(spec: EvidenceSpec, item: EvidenceItem) -> Iterator[str]:
    """Yield a command that shows why a rule has not passed, since recording it again would not help."""
    entry = item.record.entry
    if not isinstance(entry, CheckEntry) or item.state != "current":
        return
    met_nothing = not entry.examined or (spec.aspect and spec.aspect not in (entry.aspects or ()))
    if item.result == "not-tested" and met_nothing:
        yield _line(["explain", entry.name], ())
    elif item.result == "not-tested":  # another rule of the family may say what this one left out
        yield _line(["check", "--no-baseline", "--select", entry.name.partition("/")[0]], ())
    elif item.result in ("failed", "errored"):
        yield _line(["check", "--no-baseline", "--select", entry.name], ())


def _first_recording(spec: EvidenceSpec, source: EvidenceSource) -> list[str]:
    """Return the zag-audit arguments that record a rule, run, test or attestation for the first time."""
    if source.kind == "check":
        return ["check", "--record"]
    if source.kind == "person":
        return _attest(spec.id, "NAME", None)
    if source.kind == "scan":
        return ["scan", "--record"]
    if source.kind == "tests":
        return ["record", "tests", "--report", "FILE", "--", "COMMAND"]
    name, _, variant = source.name.partition("@")
    return ["record", name, *_flag("--variant", [variant] if variant else []), "--", "COMMAND"]


def _attest(id: str, by: str, expires: date | None) -> list[str]:
    """Return the arguments of `attest`. The result is a placeholder, since only the person can give it."""
    return [
        "attest",
        id,
        "--by",
        by,
        "--result",
        "RESULT",
        "--note",
        "TEXT",
        *(["--expires", "DATE"] if expires else []),
    ]


def _flag(name: str, values: Iterable[str]) -> Iterator[str]:
    for value in values:
        yield from (name, value)


def _line(words: list[str], flags: Sequence[str]) -> str:
    """Return a zag-audit command line, with `flags` placed before any "--"."""
    end = words.index("--") if "--" in words else len(words)
    return shell_line(["zag-audit", *words[:end], *flags, *words[end:]])
