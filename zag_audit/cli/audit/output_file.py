"""The --output flag, which sends what a command prints to a file that evidence does not depend on."""

import atexit
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from zag_audit.cli.common.output import print_error, print_out
from zag_audit.core.errors import ZagError
from zag_audit.core.files import write_atomically
from zag_audit.core.folders import chosen_root
from zag_audit.project.destination import Destination, is_repository
from zag_audit.project.outputs import expect_output

_HELP = "Write to this file, in place of standard output."


def destination() -> Destination:
    """Return the `Destination` that says which file, if any, receives the running command's output.

    The command may set its `content`.
    """
    found: Destination = click.get_current_context().meta.setdefault("destination", Destination())
    return found


def refuse_terminal(what: str, example: str) -> None:
    """Raise `ZagError` if the command's output, which is not text, would go to a terminal."""
    is_terminal, file = sys.stdout.isatty(), destination().file
    if file and file.is_char_device():
        with file.open("wb", buffering=0) as device:
            is_terminal = device.isatty()
    if is_terminal:
        raise ZagError(f"{what} cannot be shown in a terminal.", f'Name a file, as in "--output {example}".')


def with_output(command: Callable[..., None]) -> Callable[..., None]:
    """Add the --output option to a command, which sends what the command prints to a file.

    Put this decorator above `with_project`, since it reads the options which that decorator adds.
    """

    @click.option("--output", "output_file", type=Path, metavar="FILE", help=_HELP)
    @wraps(command)
    def run(output_file: Path | None, **arguments: Any) -> None:
        root, target = chosen_root(arguments.get("root")), destination()
        if (redirected := _redirected_file()) and is_repository(root):
            expect_output(redirected)
            # An error message can still follow the command, and the note must cover the last byte.
            atexit.register(_note_redirected, root, redirected, target)
        if output_file is None or output_file == Path("-") or _is_stream(output_file, 1):
            command(**arguments)
            return
        target.choose(root, output_file, arguments.get("ledger"), _paths_among(arguments))
        printed = io.BytesIO()
        stream = io.TextIOWrapper(printed, "utf-8", "backslashreplace", newline="\n", write_through=True)
        status: str | int | None = 0
        try:
            with redirect_stdout(stream):
                command(**arguments)
        except SystemExit as end:
            status = end.code
        if printed.getvalue() or status != 2:
            _write(root, output_file, printed.getvalue(), target)
        sys.exit(status)

    return run


def _paths_among(arguments: dict[str, Any]) -> Iterator[Path]:
    for name, value in arguments.items():
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(each, Path) or (each and name in ("sign", "signers", "checkpoints")):
                yield Path(each)


def _write(root: Path, file: Path, data: bytes, target: Destination) -> None:
    if _is_stream(file, 2):
        print_out(data, to_stderr=True)
    elif file.exists() and not file.is_file():  # a device or a pipe, which must not be replaced
        try:
            file.write_bytes(data)
        except OSError as error:  # a failed write does not name its file
            raise OSError(error.errno, error.strerror, str(file)) from error
    else:
        write_atomically(file, data)
        # Someone who verifies a pack may have no repository, and wants no folder of notes.
        if "project" in click.get_current_context().meta or is_repository(root):
            target.note(root, file.resolve())


def _note_redirected(root: Path, file: Path, target: Destination) -> None:
    """Mark the target of a shell redirect, as in `zag-audit check > out.txt`, as a file that we wrote.

    The file then does not count as an input of any evidence.
    """
    try:
        with suppress(OSError):  # the file is gone, so it is no input
            sys.stdout.flush()
            target.note(root, file)
    except ZagError as error:
        print_error(error, "warning")


def _redirected_file() -> Path | None:
    """Return the empty file that a shell has opened as standard output. Only Linux gives its name."""
    with suppress(OSError):
        facts = os.fstat(1)
        if stat.S_ISREG(facts.st_mode) and not facts.st_size:
            file = Path("/proc/self/fd/1").readlink()
            return file if _is_stream(file, 1) else None
    return None


def _is_stream(file: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(file.stat(), os.fstat(descriptor))
    except OSError:
        return False
