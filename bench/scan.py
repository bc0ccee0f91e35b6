"""Benchmarks `scan` against pa11y on real pages, and its memory on a long list of pages."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.corpora import npm_package, npm_program
from bench.measure import ZAG_AUDIT, Figure, compare, ratio
from zag_audit.browser.server import SiteServer

PA11Y_CI_VERSION = "4.1.1"
PAGES = 50


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the time of axe-core alone and of a whole scan against pa11y's, and the growth of memory."""
    manual = sorted(npm_package("npm", "12.2.3").glob("docs/output/*/*.html"))[:PAGES]
    for copy in range(5):
        for page in manual:
            (scratch / f"site/{copy}").mkdir(parents=True, exist_ok=True)
            shutil.copy(page, scratch / f"site/{copy}/{page.parent.name}-{page.name}")
    subprocess.run(["git", "init", "--quiet"], cwd=scratch, check=True)
    (scratch / "zag-audit.yaml").write_text("standards: [wcag-2.2]\n", "utf-8")
    server = SiteServer(scratch / "site/0", scratch)
    try:
        addresses = [server.address(page) for page in sorted(server.site.iterdir())]
        scan = [ZAG_AUDIT, "scan", "--same-origin", "--allow-missing", "*", "--format", "json"]
        axe_alone = [*scan, "--select", "axe", "--light-only", "--no-screenshots"]
        rivals = (_pa11y(scratch, addresses, jobs) for jobs in (1, (os.cpu_count() or 1) + 1))
        ours, whole, pa11y, parallel = compare(
            [*axe_alone, *addresses], [*scan, *addresses], *rivals, runs=1, cwd=scratch
        )
    finally:
        server.close()
    yield ratio(f"pa11y-ci / axe alone, on {PAGES} pages of npm's manual", pa11y, ours, at_least=2)
    yield ratio("pa11y-ci with as many tabs as ours / axe alone", parallel, ours)
    yield ratio("a whole scan / pa11y-ci", whole, pa11y, at_most=2)
    yield ratio("a whole scan / pa11y-ci with as many tabs as ours", whole, parallel, at_most=2)
    few, many = compare([*axe_alone, "site/0"], [*axe_alone, "site"], runs=1, cwd=scratch)
    detail = f"{many.mebibytes:.0f} MiB / {few.mebibytes:.0f} MiB"
    yield Figure("memory of five times the pages", many.mebibytes / few.mebibytes, at_most=1.2, detail=detail)


def _pa11y(scratch: Path, addresses: list[str], jobs: int) -> list[str | Path]:
    """Return the command that runs axe-core through pa11y-ci, which keeps one browser for all pages."""
    # Like --same-origin, this lets no page reach another host.
    flags = ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    launch = {"executablePath": shutil.which("chromium"), "args": flags}
    defaults = {"runners": ["axe"], "concurrency": jobs, "chromeLaunchConfig": launch}
    config = scratch / f"pa11y-{jobs}.json"
    config.write_text(json.dumps({"defaults": defaults, "urls": addresses}), "utf-8")
    program = npm_program("pa11y-ci", PA11Y_CI_VERSION, "pa11y-ci")
    return [program, "--config", config, "--json", "--threshold", str(10**6)]
