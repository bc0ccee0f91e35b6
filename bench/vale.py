"""Benchmarks `zag-audit lint --vale` against Vale, with the same styles and no cache.

Set VALE_INI to another `.vale.ini`, with a folder `styles` beside it, to replace the seven reference rules.
"""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.corpora import conda_program, git_manual, node_api_docs
from bench.lint import REFERENCE_INI, VALE_VERSION, copy_npm_docs
from bench.measure import ZAG_AUDIT, Figure, compare, processor_ratio, ratio


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the ratios of time, and our memory, on 1 MB of Markdown, short pages, one page and AsciiDoc."""
    config = Path(os.environ.get("VALE_INI", REFERENCE_INI)).resolve()
    if not config.exists():
        print(f"skipped the comparison with Vale: there is no {config}")
        return
    shutil.copytree(config.parent / "styles", scratch / "styles")
    shutil.copy(config, scratch / ".vale.ini")
    copy_npm_docs(scratch)
    shutil.copytree(scratch / "docs", scratch / "long")
    for name in ("http", "http2", "https", "process"):
        shutil.copy(node_api_docs() / f"{name}.md", scratch / "long")
    cases = [("1 MB", "long", 1, 10), ("npm's short pages", "docs", 3, 10), ("one README", "README.md", 7, 1)]
    if shutil.which("asciidoctor"):
        _copy_asciidoc(scratch)
        cases.append(("40 pages of AsciiDoc", "manual", 1, 10))
    else:
        print("skipped AsciiDoc: Vale needs asciidoctor to read it")
    vale = [str(conda_program("vale", VALE_VERSION)), "--no-exit", "--output=JSON"]
    lint = [ZAG_AUDIT, "lint", "--vale=.vale.ini", "--select=vale", "--no-cache", "--format=json"]
    for name, path, runs, target in cases:
        theirs, ours = compare([*vale, path], [*lint, path], runs=runs, cwd=scratch)
        title = f"Vale {VALE_VERSION} over lint --vale: {name}"
        yield ratio(title, theirs, ours, at_least=target)
        yield processor_ratio(f"{title}, processor", theirs, ours, at_least=target)
        yield Figure(f"lint --vale, MiB: {name}", ours.mebibytes, at_most=round(theirs.mebibytes))


def _copy_asciidoc(scratch: Path) -> None:
    """Put pages of git's manual in the folder `manual`, and give them the settings for Markdown."""
    (scratch / "manual").mkdir()
    for page in sorted(git_manual().iterdir())[:40]:
        shutil.copy(page, scratch / "manual")
    ini = scratch / ".vale.ini"
    ini.write_text(ini.read_text(encoding="utf-8").replace("[*.md]", "[*.{md,adoc}]"), encoding="utf-8")
