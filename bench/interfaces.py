"""Benchmarks how the Python interface, the MCP tools and the notebooks grow with a project."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.evidence import commit, make_repository, write_ledger
from bench.ledger import commit_each
from bench.measure import ZAG_AUDIT, Command, Figure, compare, processor_ratio
from bench.replay import RunWriter

_TABLES = """
import functools, sys, zag_audit
audit = zag_audit.open(sys.argv[1])
for owner in (audit, audit.timeline()):
    for name, member in vars(type(owner)).items():
        if isinstance(member, functools.cached_property) and name[0] != "_":
            getattr(owner, name)._repr_html_()
"""
_TOOLS = """
import anyio, mcp, sys
async def main():
    server = mcp.StdioServerParameters(command=sys.argv[1], args=["mcp", "--root", sys.argv[2]])
    async with mcp.stdio_client(server) as streams, mcp.ClientSession(*streams) as session:
        await session.initialize()
        for tool in (await session.list_tools()).tools:
            result = await session.call_tool(tool.name, {"paths": ["docs"]} if tool.name == "lint" else {})
            if result.is_error:
                raise ValueError(result)
try:
    anyio.run(main)
except Exception as error:
    print(repr(error), file=sys.stderr)
    sys.exit(2)
"""


def run(scratch: Path) -> Iterator[Figure]:
    """Yield the time of each interface on a project, over that on a project a tenth of its size."""
    roots = [make_project(scratch / str(scale), scale) for scale in (10, 1)]
    works: dict[str, Command] = {
        "Every table of the Python interface": [sys.executable, "-c", _TABLES],
        "Every MCP tool": [sys.executable, "-c", _TOOLS, ZAG_AUDIT],
        "A pack with the notebooks": [
            ZAG_AUDIT,
            "report",
            "--notebooks",
            "--out",
            scratch / "pack",
            "--root",
        ],
    }
    for name, command in works.items():
        large, small = compare(*([*command, root] for root in roots), runs=1)
        yield processor_ratio(f"{name}, over a tenth", large, small, at_most=10)


def make_project(root: Path, scale: int) -> Path:
    """Create a project with `scale` times 100 recordings, each in a commit, and as much more of all else.

    That is 200 source files and concepts, 50 requirements, 20 risks, 10 pages and 1,000 events.
    """
    make_repository(root, 200 * scale, 2_000)
    requirements = [
        {"id": f"r{n}", "statement": f"Rule {n} holds."}
        | ({"tests": [f"*::test_{n % 200}"]} if n % 5 else {"person": f"Does rule {n} hold?"})
        for n in range(50 * scale)
    ]
    risks = [
        {"id": f"risk-{n}", "statement": f"Part {n} fails.", "owner": "Test team", "treatment": "mitigated"}
        | {"controls": [{"tests": [f"*::test_{n}"]}, {"requirement": f"acme-1/r{n}"}]}
        for n in range(20 * scale)
    ]
    concepts = [
        {"id": f"c{n}", "term": f"thing{n}", "definition": f"a part of thing{n // 2}"}
        | ({"broader": [f"c{n // 2}"]} if n else {})
        for n in range(200 * scale)
    ]
    files = {
        "zag-audit.yaml": {"standards": ["acme-1", "wcag-2.2", "iso-iec-42001", "eu-ai-act"]},
        "standards/registry/acme-1.yaml": {"id": "acme-1", "title": "Acme", "requirements": requirements},
        ".workspace/risks.yaml": {"risks": risks},
        ".workspace/system.yaml": {"models": ["large"], "hosts": ["api.example.com"]},
        "vocab/concepts.yaml": {"concepts": concepts},
    }
    texts = {name: json.dumps(value, indent=1) for name, value in files.items()}
    for page in range(10 * scale):
        lines = (f"We utilize thing{page + n} in order to finish step {n}.\n" for n in range(20))
        texts[f"docs/page-{page}.md"] = "\n".join([f"# Page {page}\n", *lines])
    for name, text in texts.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    RunWriter(root).write(1_000 * scale)
    commit(root)
    commit_each(write_ledger(root, 100 * scale, 200 * scale, range(7, 100 * scale, 9)))
    cases = "".join(f'<testcase classname="a" name="test_{n}"/>' for n in range(200 * scale))
    (report := root.with_suffix(".xml")).write_text(f"<testsuite>{cases}</testsuite>")
    for words in (["check", "--record"], ["record", "tests", f"--report={report}", "--exit-status=0"]):
        if (done := subprocess.run([ZAG_AUDIT, *words], cwd=root, capture_output=True)).returncode > 1:
            raise ValueError(done.stderr)
        commit(root)
    return root
