"""The options for the browser, which `scan` and `snapshot` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from zag_audit.browser.chromium import BrowserSettings
from zag_audit.core.datafiles.json import JsonFile
from zag_audit.core.files import read_text

WINDOW = (1280, 720)
_PIXELS = click.IntRange(1, 10_000)
_STATE_HINT = 'Save one with "playwright open --save-storage=FILE ADDRESS".'

Command = Callable[..., None]


class _Stored(Struct):
    name: str
    value: str


class _Origin(Struct, rename="camel"):
    origin: str
    local_storage: list[_Stored] = []


class _State(Struct):
    cookies: list[_Stored]
    origins: list[_Origin] = []


def with_browser(seconds: int, limit_help: str) -> Callable[[Command], Command]:
    """Return a decorator that adds the browser's options, passed on as `settings`."""

    def decorate(command: Command) -> Command:
        @click.option("--state", type=Path, metavar="FILE", help="Sign in with this saved browser state.")
        @click.option(
            "--width",
            type=_PIXELS,
            default=WINDOW[0],
            show_default=True,
            help="The window's width in pixels.",
        )
        @click.option("--height", type=_PIXELS, default=WINDOW[1], show_default=True, help="Its height.")
        @click.option("--wait-for", metavar="SELECTOR", help="Wait until the page shows this element.")
        @click.option(
            "--allow-missing",
            multiple=True,
            metavar="PATTERN",
            help='Let a style sheet or script fail to load, as in "https://stats.example.com/*".',
        )
        @click.option(
            "--timeout",
            type=click.FloatRange(0, 86_400, min_open=True),
            default=seconds,
            show_default=True,
            metavar="SECONDS",
            help=limit_help,
        )
        @click.option(
            "--browser", metavar="PROGRAM", help="The Chromium to run. The default is the first on PATH."
        )
        @click.option(
            "--no-sandbox", is_flag=True, help="Run the browser without its sandbox, as root always does."
        )
        @wraps(command)
        def run(
            state: Path | None,
            width: int,
            height: int,
            wait_for: str | None,
            allow_missing: tuple[str, ...],
            timeout: float,
            browser: str | None,
            no_sandbox: bool,
            **rest: Any,
        ) -> None:
            settings = BrowserSettings(
                program=browser,
                width=width,
                height=height,
                wait_for=wait_for,
                seconds=timeout,
                sandbox=not no_sandbox,
                allowed_missing=allow_missing,
                state=_read_state(state) if state else None,
            )
            command(settings=settings, **rest)

        return run

    return decorate


def _read_state(path: Path) -> dict[str, Any]:
    file = JsonFile(read_text(path, str(path)), str(path))
    file.fit(_State, _STATE_HINT)
    return dict(file.root)
