import asyncio
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import click

from zag_audit.accessibility.tree import VERSION, Tree
from zag_audit.accessibility.writing import write_tree
from zag_audit.cli.browsing import Visit, capture, find_browser, without_password
from zag_audit.cli.console import print_out
from zag_audit.core.errors import ZagError
from zag_audit.core.files import MAX_FILE_BYTES, write_atomically
from zag_audit.project.inputs import page_hash

_PAGE_SUFFIXES = (".htm", ".html", ".svg", ".xhtml")
_PIXELS = click.IntRange(1, 10_000)


@click.command()
@click.argument("page", metavar="FILE_OR_URL")
@click.option("--out", type=Path, metavar="FILE", help='Write here. The gate finds "NAME.a11y.json".')
@click.option("--width", type=_PIXELS, default=1280, show_default=True, help="The window's width in pixels.")
@click.option("--height", type=_PIXELS, default=720, show_default=True, help="Its height.")
@click.option("--wait-for", metavar="SELECTOR", help="Wait until the page shows this element.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Give up after this long.",
)
@click.option("--browser", metavar="PROGRAM", help="The Chromium to run. The default is the first on PATH.")
@click.option("--no-sandbox", is_flag=True, help="Run the browser without its sandbox, as root always does.")
def snapshot(
    page: str,
    out: Path | None,
    width: int,
    height: int,
    wait_for: str | None,
    timeout: float,
    browser: str | None,
    no_sandbox: bool,
) -> None:
    """Write the accessibility tree of a page, from a real browser.

    The browser runs the page's scripts and loads what the page asks for. Commit the tree, and
    "zag-audit check" reads it with no browser.
    """
    url, source = _address(page)
    if out and _is_a_page(out, url):
        raise ZagError(
            f'The tree would overwrite the page "{out}".', 'Give --out a name such as "home.a11y.json".'
        )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox will not start as root
    visit = Visit(url, find_browser(browser), width, height, wait_for, timeout, not (no_sandbox or is_root))
    sha256 = "" if url == page else page_hash(Path(page))
    data = write_tree(Tree(version=VERSION, source=source, sha256=sha256, root=asyncio.run(capture(visit))))
    if len(data) > MAX_FILE_BYTES:
        message = f"The tree is larger than the {MAX_FILE_BYTES // 2**20} MiB that the gate reads."
        raise ZagError(message, "Take a page with fewer rows.")
    if out:
        write_atomically(out, data)
    else:
        print_out(data)


def _address(page: str) -> tuple[str, str]:
    """What the browser opens, and what the tree calls it. A password stays out of the tree."""
    if re.match(r"(?i)(https?|file)://", page):
        return page, without_password(page)
    if not Path(page).is_file():
        hint = 'Name an HTML file, or an address that starts with "http://" or "https://".'
        raise ZagError(f'There is no file "{page}".', hint)
    return Path(page).resolve().as_uri(), Path(page).as_posix()


def _is_a_page(out: Path, url: str) -> bool:
    """A server may have read its page from this file too, so the suffix is enough."""
    with suppress(OSError, ValueError):
        address = urlsplit(url)
        return out.is_file() and (
            out.suffix.lower() in _PAGE_SUFFIXES
            or (address.scheme == "file" and out.samefile(url2pathname(address.path)))
        )
    return False
