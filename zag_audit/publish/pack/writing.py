"""Puts a pack's files into a folder, and harms nothing that it did not put there."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from zag_audit.core.english import some
from zag_audit.core.errors import ZagError
from zag_audit.project.packs import MANIFEST, is_pack
from zag_audit.publish.pack.manifest import SIGNATURE, Manifest, Stamp, files_in, hash_of

_ELSEWHERE = "Name a new or empty folder with --out."


def own_files(out: Path) -> dict[str, str | None]:
    """What an earlier pack has left there, with its hash. Anything else is a reason to refuse."""
    if not os.path.lexists(out):
        return {}
    if not out.is_dir():
        raise ZagError(f'"{out}" is not a folder.', _ELSEWHERE)
    if not is_pack(out):
        if any(out.iterdir()):
            raise ZagError(f'"{out}" is not empty, and is not a pack.', _ELSEWHERE)
        return {}
    try:
        manifest = (out / MANIFEST).read_bytes()
        msgspec.json.decode(manifest, type=Stamp).refuse_newer(out, f"Upgrade zag-audit. Or: {_ELSEWHERE}")
        listed = msgspec.json.decode(manifest, type=Manifest).files
    except ValueError as error:
        raise ZagError(f'The manifest of the pack in "{out}" is damaged.', _ELSEWHERE) from error
    found = list(files_in(out))
    if foreign := sorted(path for path in found if path not in listed and path not in (MANIFEST, SIGNATURE)):
        raise ZagError(
            f'The pack in "{out}" holds {some(foreign)}, which we did not write.',
            f"Move that out. Or: {_ELSEWHERE}",
        )
    return {path: listed.get(path) for path in found}


def write_pack(out: Path, files: Mapping[str, bytes | Path], names: Iterable[str]) -> list[str]:
    """Gives warnings. `names` passes the keys of `files` through, and may show progress."""
    old = own_files(out)
    # The name of a recording is its hash, so there is no need to read those.
    edited = [p for p, hash in old.items() if hash and hash not in p and hash_of(out / p) != hash]
    warnings = [f"Someone had edited {some(sorted(edited))}. Those edits are gone."] if edited else []
    if SIGNATURE in old and SIGNATURE not in files:
        warnings.append("The pack that was there had a signature.")
    for path in old:
        (out / path).unlink()
    for folder in sorted({parent for path in old for parent in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (out / folder).rmdir()
    for folder in {Path(path).parent for path in files}:
        (out / folder).mkdir(parents=True, exist_ok=True)
    # The manifest goes first. A pack that is cut short then fails to verify, and can be written again.
    (out / MANIFEST).write_bytes(contents(files[MANIFEST]))
    for path in names:
        (out / path).write_bytes(contents(files[path]))
    return warnings


def contents(file: bytes | Path) -> bytes:
    return file if isinstance(file, bytes) else file.read_bytes()
