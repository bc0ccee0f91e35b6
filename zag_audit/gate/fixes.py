"""The automatic fixes of `lint --fix` and `lint --diff`, which apply the replacements that findings carry."""

import os
import stat
import sys
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from zag_audit.core.errors import ZagError
from zag_audit.core.files import decode, write_atomically
from zag_audit.core.findings import Fault
from zag_audit.core.location import LineIndex, Location
from zag_audit.gate.baseline_updates import update_after_fixes
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.gate.workers import ProgressCallback
from zag_audit.project.project import Project

_ROUNDS = 6  # one fix can uncover another, and two of a team's own rules can undo each other


class FixedFile(Struct):
    """One file's bytes before and after the automatic prose fixes, and the number of fixes."""

    before: bytes
    after: bytes
    count: int = 0


class AppliedFixes(Struct, frozen=True):
    """A summary of what `apply_fixes` changed."""

    fixes: int
    files: int
    texts: dict[str, bytes]
    """The bytes, after the automatic fixes, of each document that is not on disk, such as standard input."""
    baseline_updated: bool
    errors: list[ZagError]


def apply_fixes(
    project: Project, request: GateRequest, given: dict[str, bytes], watch: ProgressCallback
) -> AppliedFixes:
    """Make the automatic prose fixes, and update the baseline so that what it accepted stays accepted.

    `given` holds the bytes of documents that are not on disk, such as standard input. Their fixed text goes
    to `project.buffers`, from which the gate then reads them.
    """
    fixed, errors = compute_fixes(project, request, given, watch)
    texts = {name: fixed[name].after if name in fixed else data for name, data in given.items()}
    project.buffers |= {name: decode(text, name) for name, text in texts.items()}
    for path in [path for path in fixed if path not in given]:
        try:
            _write_fix(project, path, fixed[path])
        except ZagError as error:
            errors.append(error)
            del fixed[path]
    old_texts = {path: decode(change.before, path) for path, change in fixed.items() if path not in given}
    updated = False
    try:
        updated = bool(old_texts) and update_after_fixes(project, old_texts)
    except ZagError as error:
        errors.append(error)
    return AppliedFixes(sum(change.count for change in fixed.values()), len(fixed), texts, updated, errors)


def compute_fixes(
    project: Project, request: GateRequest, given: dict[str, bytes], watch: ProgressCallback
) -> tuple[dict[str, FixedFile], list[ZagError]]:
    """Return the fixed bytes of each file that would change, and any errors, without writing anything.

    `given` holds the bytes of documents that are not on disk.
    """
    fixed: dict[str, FixedFile] = {}
    errors: dict[object, ZagError] = {}
    buffers = dict(project.buffers)
    # Git knows the line numbers of the file on disk only, so --since allows one round.
    for _ in range(1 if request.since else _ROUNDS):
        faults = defaultdict(list)
        report = run_gate(project, request, watch)
        errors |= {error.args: error for error in report.errors}
        for finding in report.findings:
            if finding.fault.fix is not None:
                faults[finding.location.path].append(finding.fault)
        if not faults:
            break
        with suppress(ZagError):  # read now if the cache spared that, since a fix may change a glossary page
            _ = project.vocabulary
        for path in faults:
            if path not in fixed:
                data = given[path] if path in given else (project.root / path).read_bytes()
                fixed[path] = FixedFile(data, data)
            fixed[path].after, count = _apply(fixed[path].after, faults[path])
            fixed[path].count += count
            project.buffers[path] = decode(fixed[path].after, path)
        request = replace(request, documents=list(faults))
    else:
        for path in () if request.since else faults:
            hint = 'Remove "fix" from your own rules that change each other\'s words.'
            errors[path] = ZagError("The fixes do not come to rest, so none was made.", hint, Location(path))
            del fixed[path]
    project.buffers = buffers
    changed = {path: fix for path, fix in sorted(fixed.items()) if fix.after != fix.before}
    return changed, list(errors.values())


def _write_fix(project: Project, path: str, change: FixedFile) -> None:
    file = project.root / path
    # Through a link, the same file can come up twice.
    if file.read_bytes() not in (change.before, change.after):
        raise ZagError("The file changed while it was being fixed.", "Run the command again.", Location(path))
    status = file.stat()
    if not (status.st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise ZagError("The file is read-only, so it was not fixed.", "Make it writable.", Location(path))
    if status.st_nlink > 1:
        message = "The file has hard links that a fix would break, so it was not fixed."
        raise ZagError(message, "Make the changes that --diff shows in your editor.", Location(path))
    write_atomically(file, change.after)
    if sys.platform != "win32":
        with suppress(OSError):  # only an administrator can hand a file back to its owner
            os.chown(file, status.st_uid, status.st_gid)


def _apply(data: bytes, faults: Iterable[Fault]) -> tuple[bytes, int]:
    """Return a file's bytes with its findings' automatic fixes applied, and the number applied.

    It works by line and column, which are the same whatever the file's line ends are.
    """
    text = data.decode("utf-8-sig")
    lines = LineIndex("", text)
    parts: list[str] = []
    done = 0
    for fault in faults:
        start, end = lines.offset(*fault.location.start), lines.offset(*fault.location.end)
        if start >= done and text[start:end] != fault.fix:
            line_end = "\r\n" if "\r\n" in text[start:end] else "\n"
            parts += text[done:start], (fault.fix or "").replace("\n", line_end)
            done = end
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    return mark + ("".join(parts) + text[done:]).encode(), len(parts) // 2
