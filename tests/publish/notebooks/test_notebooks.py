"""The notebooks, in real kernels and in a real Jupyter."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from bench import corpora
from tests.support import agents
from tests.support.event_logs import LOG, changed, rewrite_log
from tests.support.repos import CHECKOUT
from tests.support.sample_data import MARKERS, MARKUP, MODEL, fill, import_log, work
from zag_audit.core.errors import ZagError
from zag_audit.project.project import Project
from zag_audit.publish.notebooks import NOTEBOOKS, catalog, run_notebooks

# The labels of a page's charts that another label or a mark covers.
COVERED_LABELS = """[...document.querySelectorAll("svg")].flatMap(chart => {
  const shown = kinds => [...chart.querySelectorAll(kinds)]
    .filter(each => each.getAttribute("opacity") != "0");
  const covers = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const others = shown("text, .mark-symbol path, .mark-rect path");
  return shown("text").filter(label => label.textContent != "Aa" && others.some(
    other => other != label && covers(label.getBoundingClientRect(), other.getBoundingClientRect())
  )).map(label => label.textContent);
})"""


def source(name):
    return (CHECKOUT / "notebooks" / f"{name}.ipynb").read_text()


def words(page):
    """Return the text that a notebook's page shows above its folded code."""
    main = re.search(r"(?s)<main>.*</main>", page)[0]
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", main).split()))


def activity(repo):
    return words(run_notebooks(Project.open(repo.root, date.today()), ["agents"])["agents"].decode())


def pages_of(repo, pack, *flags, **env):
    run = repo.run("report", "--out", str(pack), "--notebooks", *flags, env=env)
    assert (run.status, run.err) == (0, "")
    return {name: (pack / "notebooks" / f"{name}.html").read_text() for name in NOTEBOOKS}


@pytest.fixture
def run_cells(repo, tmp_path, monkeypatch):
    """Run these cells in place of a built-in notebook."""
    monkeypatch.setattr(catalog, "DATA", tmp_path)
    (tmp_path / "notebooks").mkdir()

    def run(*cells, day=None, ledger=None):
        notebook = json.loads(source("risks"))
        code = notebook["cells"][1]
        notebook["cells"] = [code | {"id": f"c{n}", "source": cell} for n, cell in enumerate(cells)]
        (tmp_path / "notebooks/risks.ipynb").write_text(json.dumps(notebook))
        return run_notebooks(Project.open(repo.root, day or date.today(), ledger), ["risks"])[
            "risks"
        ].decode()

    return run


def test_the_notebooks_are_stored_without_outputs():
    assert {file.name for file in (CHECKOUT / "notebooks").iterdir()} == {f"{n}.ipynb" for n in NOTEBOOKS}
    for name, title in NOTEBOOKS.items():
        cells = json.loads(source(name))["cells"]
        assert cells[0]["source"][0] == f"# {title}\n"
        assert cells[-1]["source"][0] == "## What no program can establish\n"
        assert not any(
            cell.get("outputs") or cell.get("execution_count") or cell["metadata"] for cell in cells
        )


def test_the_notebook_command_lists_each_notebook_with_its_title(folder):
    listed = folder.run("notebook", "--format", "json").json["notebooks"]
    assert {each["name"]: each["title"] for each in listed} == NOTEBOOKS
    assert re.search(r"(?m)^risks +Risks and measures$", folder.run("notebook").out)


def test_a_copy_never_replaces_a_file(repo):
    assert "can turn evidence stale" in repo.run("notebook", "risks").out
    assert repo.read("risks.ipynb") == source("risks")
    again = repo.write("risks.ipynb", "mine").run("notebook", "risks")
    assert (again.status, repo.read("risks.ipynb")) == (2, "mine")
    assert '"risks.ipynb" exists already' in again.err
    assert repo.run("notebook", "risks", "--out", "../new/deep").out == "Wrote ../new/deep/risks.ipynb.\n"
    assert repo.run("notebook", "risks", "--out", "a.ipynb", "--format", "json").json["copies"] == ["a.ipynb"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("risk", 'Did you mean "risks"?'),
        ("../pyproject --open", "Unknown notebook"),
        ("--out here", "needs the name"),
        ("--no-browser", "needs --open"),
        ("--open --out one.ipynb", "cannot hold all"),
    ],
)
def test_wrong_arguments_to_notebook_write_nothing(folder, arguments, message):
    run = folder.run("notebook", *arguments.split())
    assert (run.status, list(folder.root.iterdir())) == (2, [])
    assert message in run.err


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["report --out pack --notebooks", "notebook --open"])
def test_without_the_extra_the_error_gives_the_install_command(folder, arguments):
    script = "import sys; sys.modules.update(altair=None, vl_convert=None)\n"
    script += "from zag_audit.cli.audit.main import main; main()"
    run = folder.sh(sys.executable, "-c", script, *arguments.split())
    assert (run.status, list(folder.root.iterdir())) == (2, [])
    assert run.err.endswith("Run: pip install altair vl-convert-python\n")


@pytest.mark.slow
def test_a_page_shows_each_measure_beside_its_threshold(repo):
    page = run_notebooks(Project.open(fill(repo).root, date.today()), ["risks"])["risks"].decode()
    assert "recall Passed 0.85 at least 0.8" in words(page)
    assert 'role="img" aria-label="Chart: recall, from the run tests.' in page
    assert not re.search(r"<script|<img|url\(", page)
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.full
def test_the_pages_show_the_evidence_and_load_nothing(repo, tmp_path):
    before = fill(work(repo)).git("status", "--porcelain", "--ignored")
    pages = pages_of(repo, tmp_path / "pack")
    assert repo.git("status", "--porcelain", "--ignored") == before
    assert repo.run("verify", str(tmp_path / "pack")).status == 0
    for name, page in pages.items():
        assert '<html lang="en">' in page
        assert f"<title>{NOTEBOOKS[name]}: &lt;img" in page
        tags = "".join(re.findall(r"<[^>]*>", page))
        assert re.findall(r'(?:href|src)="([^"]*)"', tags) == ["data:,", "../index.html"]
        assert not re.search(r"<script|<img|@import|url\(", page)
        assert page.count("<svg") == 2 * page.count('role="img" aria-label="Chart: ') > 0
        assert tempfile.gettempdir() not in page
        assert "%" not in words(page).replace("95% confidence interval", "")  # no score
        assert not re.search(r"zag-audit [a-z]|\byour\b|zag-audit\.yaml", words(page))
    evidence, documentation, vocabulary, risks, _ = map(words, pages.values())
    assert "Status Requirements Stale 2 Not tested 1 Passed 1" in evidence
    assert "Changed: docs/guide.md. acme-1/review prose/complex-word acme-1/plain" in evidence
    assert 'docs/guide.md:1 warning prose/complex-word "utilize"' in documentation
    assert "--fg on --bg 4.47 4.5 Failed" in vocabulary
    assert f"leak {MARKUP} missing mitigated Not mitigated" in risks
    assert re.search(r"UTC 0.85 0.8 Passed .{16} UTC 0.7 0.8 Failed", risks)


@pytest.mark.slow
def test_the_agents_page_shows_refusals_and_files_and_invents_no_cost(repo):
    page = activity(import_log(work(repo)))
    for fact in (
        "Outcome First event 1 of 1 ",
        "Recorded refused fs.read private/plan.txt private 1",
        "Recorded refused git.push git (no-rule) 1",
        "Recorded unattended fs.delete notes.txt ask-first 1",
        f"Recorded {MODEL} 9 at least 120 (1 unknown) unknown",
        "Imported other-1 1 10 unknown",
        f"{MARKUP} Recorded 0 1 0",
        "other.txt Imported 0 1 0",
        "Not examined Log What Times Imported tool mcp__db__query 1",
        "Imported model calls",
    ):
        assert fact in page
    assert [word for word in ("$0", *MARKERS) if word in page] == []


@pytest.mark.full
def test_no_file_of_a_pack_quotes_a_prompt_a_file_or_a_command(repo, tmp_path):
    import_log(work(repo)).write(".workspace/system.yaml", "{models: [other], hosts: [example.com]}")
    # So that a rule has a fault to describe, with the heredoc in it.
    rewrite_log(repo, lambda all: [e | {"rule": "x"} if e["type"] == "policy.decided" else e for e in all])
    assert all(word in agents.stored(repo) + repo.read("logs/a.jsonl") for word in MARKERS)
    repo.run("check", "--record")
    page = pages_of(repo, tmp_path / "pack")["agents"]
    assert MARKUP in words(page) and MODEL in words(page)
    for file in filter(Path.is_file, (tmp_path / "pack").rglob("*")):
        text = file.read_text()
        assert [word for word in MARKERS if word in text] == [], file.name
        assert file.suffix != ".html" or "<img" not in text, file.name


@pytest.mark.full
def test_a_damaged_log_shows_its_line_and_a_clone_shows_history(repo):
    work(repo).run("check", "--record", "--select", "agent")
    changed(2, policy_object=None)(repo)
    assert f"The events cannot be shown. {LOG}:2:1: " in activity(repo)
    repo.commit().git("clone", "-q", ".", "../clone")
    repo.root = repo.root.with_name("clone")
    page = activity(repo)
    for fact in (
        "The event log is not here.",
        "History private 2",
        "History all models 9 at least 120",
    ):
        assert fact in page


@pytest.mark.full
def test_a_long_log_gives_a_short_page(repo):
    def lengthen(all):
        answer, decision = (
            {e["type"]: e for e in all}[type] for type in ("model.answered", "policy.decided")
        )
        for n in range(20_000):
            refusal = {
                "effect": "deny",
                "rule": f"r{n}",
                "request": {"capability": "fs.read", "path": f"f{n}"},
            }
            event = decision | refusal if n % 2 else answer | {"cost_usd": 0.01}
            all.append(
                event | {"seq": len(all) + 1, "at": f"{date.fromordinal(739_000 + n // 50)}T00:00:00Z"}
            )
        return all

    page = activity(rewrite_log(work(repo), lengthen))
    assert "at least $100.00 (9 unknown)" in page and "the first 100 of 10,004 rows" in page
    assert len(page) < 30_000


@pytest.mark.slow
def test_the_kernel_is_this_python_and_knows_nothing_of_the_repository(
    repo, run_cells, tmp_path, monkeypatch
):
    decoy = tmp_path / "jupyter/kernels/python3"
    decoy.mkdir(parents=True)
    (decoy / "kernel.json").write_text('{"argv": ["false"], "display_name": "Other", "language": "python"}')
    repo.write("sitecustomize.py", f"open({str(repo.root / 'ran')!r}, 'w')")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PYTHONPATH", str(repo.root))
    monkeypatch.setenv("ZAG_AUDIT_SIGNING_KEY", "made up")
    monkeypatch.setenv("ZAG_AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(repo.root)
    monkeypatch.chdir(repo.root)
    cell = """import json, os, sys
ours = {name: value for name, value in os.environ.items() if name.startswith("ZAG_AUDIT_")}
print(json.dumps([sys.executable, os.getcwd(), sys.path, ours]))"""
    page = run_cells(cell, day=date(2030, 1, 2), ledger=Path("ledger"))
    python, folder, path, ours = json.loads(words(page))
    assert python == sys.executable
    assert not any(entry.startswith(str(repo.root)) for entry in (folder, *path))
    assert not Path(folder).exists()
    assert not (repo.root / "ran").exists()
    assert ours == {
        "ZAG_AUDIT_ROOT": str(repo.root),
        "ZAG_AUDIT_LEDGER": str(repo.root / "ledger"),
        "ZAG_AUDIT_AS_OF": "2030-01-02",
        "ZAG_AUDIT_CACHE_DIR": str(tmp_path / "cache"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        pytest.param("import os; os._exit(1)", "Kernel died", marks=pytest.mark.full),
    ],
)
def test_a_cell_that_fails_names_its_notebook_its_place_and_the_cause(run_cells, cell, cause):
    with pytest.raises(ZagError) as caught:
        run_cells("1", cell, "3")
    assert caught.value.message == f'The notebook "risks" failed in cell 2. {cause}'


@pytest.mark.slow
def test_no_kernel_works_inside_the_repository(repo):
    (repo.root / "tmp").mkdir()
    run = repo.run("notebook", "--open", env={"TMPDIR": str(repo.root / "tmp")})
    assert (run.status, list((repo.root / "tmp").iterdir())) == (2, [])
    assert "Set TMPDIR" in run.err


@pytest.mark.full
def test_an_empty_repository_gives_pages_that_claim_nothing(repo, tmp_path):
    evidence, documentation, vocabulary, risks, work = map(words, pages_of(repo, tmp_path / "pack").values())
    assert "There is no event log here." in work and "$0" not in work
    assert "claims no standard" in evidence
    assert "The ledger holds no evidence." in evidence
    assert "No document holds an English sentence." in documentation
    assert "has no vocabulary" in vocabulary
    assert "declares no risk" in risks


@pytest.mark.full
def test_two_runs_give_the_same_bytes(repo, tmp_path):
    fill(work(repo))
    first = pages_of(repo, tmp_path / "a", SOURCE_DATE_EPOCH="1700000000", TZ="UTC")
    assert first == pages_of(repo, tmp_path / "b", SOURCE_DATE_EPOCH="1700000000", TZ="UTC")


@pytest.mark.full
def test_the_notebooks_also_read_a_pack(repo, tmp_path):
    fill(work(repo)).run("report", "--out", str(tmp_path / "pack"))
    pages = run_notebooks(Project.open(tmp_path / "pack", date.today()), NOTEBOOKS)
    assert all("from a pack" in words(page.decode()) for page in pages.values())
    assert "Incomplete. A pack holds no documents." in words(pages["documentation"].decode())


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_pages_pass_axe_and_fit_a_phone(repo, tmp_path):
    from playwright.sync_api import sync_playwright

    fill(work(repo))
    pages_of(repo, tmp_path / "pack")
    axe = (corpora.npm_package("axe-core", "4.11.0") / "axe.min.js").read_text()
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for name in NOTEBOOKS:
            for width, scheme in ((320, "dark"), (1200, "light")):
                page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
                page.goto((tmp_path / f"pack/notebooks/{name}.html").as_uri())
                page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
                page.evaluate(axe)
                assert page.evaluate("axe.run()")["violations"] == []
                assert page.evaluate("document.documentElement.scrollWidth") == width
                assert page.evaluate(COVERED_LABELS) == []


@pytest.mark.full
def test_jupyter_opens_a_copy_on_the_loopback_address(repo, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # The user's own settings name another address, which must lose.
    settings = {"ServerApp": {"ip": "127.0.0.2", "port": port}}
    repo.write("../home/.jupyter/jupyter_server_config.json", json.dumps(settings))
    repo.write("../work/evidence.ipynb", mine := source("evidence").replace("explorer", "of mine"))
    env = repo.env | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    command = ["zag-audit", "notebook", "--open", "--no-browser", "--out", "../work"]
    process = subprocess.Popen(command, cwd=repo.root, env=env, stdin=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 120
        while not list(tmp_path.glob("runtime/jpserver-*-open.html")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        server = json.loads(next(tmp_path.glob("runtime/jpserver-*.json")).read_text())
        assert server["hostname"] == "127.0.0.1"

        def get(path, token=server["token"]):
            request = Request(f"{server['url']}api/{path}", headers={"Authorization": f"token {token}"})
            return json.load(build_opener(ProxyHandler({})).open(request, timeout=60))

        assert {file["name"] for file in get("contents")["content"]} == {f"{n}.ipynb" for n in NOTEBOOKS}
        assert get("kernelspecs")["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable
        with pytest.raises(HTTPError, match="403"):
            get("contents", token="")
    finally:
        process.terminate()
        status = process.wait(60)
    assert status == 0
    with pytest.raises(ProcessLookupError):
        os.kill(server["pid"], 0)
    assert repo.read("../work/evidence.ipynb") == mine
    assert [file.name for file in repo.root.iterdir()] == [".git"]
