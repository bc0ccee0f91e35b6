"""Benchmarks `zag-audit lint` against Vale and release 0.1.0, its cache, and how its time grows.

The runs have no config, so language detection is on.
"""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.corpora import conda_program, first_release, npm_package, python_manual
from bench.measure import ZAG_AUDIT, Figure, compare, processor_ratio, ratio

VALE_VERSION = "3.13.1"
REFERENCE_INI = Path(os.environ.get("ZAG_REFERENCE", "../shared"), "peers", "vale", "vale.ini")
LINT = [ZAG_AUDIT, "lint", "--no-cache", "--verbose"]  # so that it prints every finding, as Vale does


def run(scratch: Path) -> Iterator[Figure]:
    """Yield lint's time and memory against Vale, its time against 0.1.0, and its growth with the text."""
    copy_npm_docs(scratch)
    yield from _against_vale(scratch)
    yield from _against_first_release(scratch / "manual")
    yield from _growth(scratch)


def copy_npm_docs(scratch: Path) -> None:
    """Put npm's Markdown docs in the folder `docs`, and one page beside it as `README.md`."""
    package = npm_package("npm", "12.2.3")
    shutil.copytree(package / "docs" / "content", scratch / "docs")
    # A README of about 16 KB, which is a common size.
    shutil.copy(package / "node_modules" / "@npmcli" / "arborist" / "README.md", scratch / "README.md")


def _against_vale(scratch: Path) -> Iterator[Figure]:
    config = REFERENCE_INI.resolve()
    if not config.exists():
        print(f"skipped the comparison with Vale: there is no {config}")
        return
    vale = [str(conda_program("vale", VALE_VERSION)), "--no-exit", f"--config={config}"]
    for name, path, runs, target in (
        ("npm's Markdown docs", "docs", 5, 20),
        ("one README", "README.md", 11, 1.2),
    ):
        theirs, ours = compare([*vale, path], [*LINT, path], runs=runs, cwd=scratch)
        yield ratio(f"Vale {VALE_VERSION} over lint: {name}", theirs, ours, at_least=target)
        yield Figure(f"lint, MiB: {name}", ours.mebibytes, at_most=round(theirs.mebibytes))


def _against_first_release(folder: Path) -> Iterator[Figure]:
    """Yield the gains on the first 5 MB of Python's manual, which is in reStructuredText."""
    folder.mkdir()
    size = 0
    for page in sorted(python_manual().iterdir()):
        if (size := size + Path(shutil.copy(page, folder)).stat().st_size) >= 5_000_000:
            break
    old, cache = first_release(), folder.with_name("cache")
    where = {"ZAG_AUDIT_CACHE_DIR": str(cache)}
    for command in ("check", "lint"):
        theirs, again = compare([old, command], [ZAG_AUDIT, command], runs=3, cwd=folder, env=where)
        yield processor_ratio(f"0.1.0 over {command} again: 5 MB unchanged", theirs, again, at_least=4)
    theirs, uncached, filling = compare(
        [old, "lint"],
        [ZAG_AUDIT, "lint", "--no-cache"],
        [ZAG_AUDIT, "lint"],
        runs=3,
        cwd=folder,
        env=where,
        prepare=lambda _: shutil.rmtree(cache, ignore_errors=True),
    )
    yield processor_ratio(
        "0.1.0 over lint, no cache: 5 MB of reStructuredText", theirs, uncached, at_least=1.5
    )
    yield processor_ratio("lint that fills the cache, over no cache", filling, uncached, at_most=1.15)


def _growth(scratch: Path) -> Iterator[Figure]:
    text = "".join(file.read_text(encoding="utf-8") for file in sorted((scratch / "docs").glob("**/*.md")))
    sentence = "The file was saved in order to utilize `it`, e.g. on the RTO list"
    shapes = {
        "one document": text,
        "one paragraph": f"{sentence}. " * (500_000 // (len(sentence) + 2)),
        "one sentence": f"{sentence}, " * (500_000 // (len(sentence) + 2)),
        "two languages": f"{sentence}.\n\nLe serveur utilise le cache.\n\n# Cache\n\n" * 4_500,
    }
    for name, small in shapes.items():
        (scratch / "small.md").write_text(small, encoding="utf-8")
        (scratch / "large.md").write_text(small * 10, encoding="utf-8")
        large_cost, small_cost = compare([*LINT, "large.md"], [*LINT, "small.md"], runs=1, cwd=scratch)
        yield ratio(f"ten times the text as {name}", large_cost, small_cost, at_most=12)
