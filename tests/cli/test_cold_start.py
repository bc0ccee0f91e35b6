"""Each command starts in a new interpreter, and each module can be the first to load.

`pytest --warm` forks from a process that has imported the package, so it hides a wrong order of imports.
"""

import shlex
import shutil
import sys
from pathlib import Path

import click
import pytest

from tests.support import first_import
from tests.support.public import commands_under
from tests.support.repos import CHECKOUT
from tests.support.scripted import Scripted, say
from zag_audit.cli.audit.main import zag_audit
from zag_audit.cli.zag.main import zag
from zag_audit.cli.zagd.main import zagd

_POLICY = "--policy .workspace/policy.toml"
# For each command, the arguments of a cheap run in the example repository, and its exit status.
RUNS = {
    "zag-audit check": ("", 0),
    "zag-audit init": ("", 0),
    "zag-audit lint": ("README.md", 0),
    "zag-audit contrast": ("", 0),
    "zag-audit scan": ("missing.html", 2),
    "zag-audit snapshot": ("missing.html", 2),
    "zag-audit record": ("tests -- true", 0),
    "zag-audit attest": ("", 2),
    "zag-audit evidence": ("", 0),
    "zag-audit verify": ("", 1),
    "zag-audit ledger acknowledge": ("--reason Gone", 2),
    "zag-audit ledger restore": ("", 0),
    "zag-audit ledger retire": ("tests --reason Gone", 2),
    "zag-audit risk": ("", 0),
    "zag-audit impact": ("", 0),
    "zag-audit lifecycle": ("", 0),
    "zag-audit baseline": ("", 0),
    "zag-audit explain": ("", 0),
    "zag-audit standards": ("", 0),
    "zag-audit terms": ("", 0),
    "zag-audit accessibility": ("", 0),
    "zag-audit card": ("system", 0),
    "zag-audit activity": ("", 0),
    "zag-audit replay": ("", 2),
    "zag-audit annex": ("", 0),
    "zag-audit report": ("--out pack", 0),
    "zag-audit diff": ("old new", 2),
    "zag-audit export": ("csv", 0),
    "zag-audit notebook": ("", 0),
    "zag-audit lsp": ("", 0),
    "zag-audit mcp": ("", 0),
    "zag-audit emit": ("", 0),
    "zag ask": (f"hello {_POLICY}", 0),
    "zag chat": ("", 80),
    "zag acp connect": ("", 2),
    "zag acp serve": ("", 0),
    "zag acp status": ("", 1),
    "zag acp stop": ("", 0),
    "zag review": (f"hello --rounds 1 {_POLICY}", 108),
    "zag fleet cancel": ("none", 80),
    "zag fleet list": ("", 0),
    "zag fleet logs": ("", 80),
    "zag fleet resume": ("", 80),
    "zag fleet run": ("--goal hello --items []", 80),
    "zag fleet status": ("", 80),
    "zag fleet worker": ("--cwd missing", 80),
    "zag code-cannon": ("hello", 107),
    "zag code-pirate": ("hello", 107),
    "zag run": ("-- true", 0),
    "zag term": ("--shell sh", 0),
    "zag shell-hook": ("bash", 0),
    "zag hook install": ("codex", 2),
    "zag hook uninstall": ("codex", 0),
    **{
        f"zag hook {agent}": ("--deadline 60", 2)
        for agent in ("claude-code", "codex", "gemini-cli", "cursor")
    },
    "zag history": ("", 0),
    "zag show": ("", 2),
    "zag why": ("", 0),
    "zag secrets": ("README.md", 0),
    "zag objects": ("", 0),
    "zag recover": ("", 0),
    "zag policy": (_POLICY, 0),
    "zag workflow show": ("", 0),
    "zag workflow run": ("missing", 2),
    "zag knowledge": ("", 0),
    "zag git progress": ("Save README.md --no-push", 0),
    "zag git start": ("", 0),
    "zag providers": ("", 0),
    "zag skills": ("", 0),
    "zagd status": ("", 0),
    "zagd verify": ("", 0),
    "zagd history": ("", 0),
    "zagd plan": (_POLICY, 0),
    "zagd follow": ("--socket missing", 2),
}
# These serve until someone stops them, or try the whole machine.
NO_CHEAP_RUN = {"zag acp start", "zag doctor", "zagd serve"}


COMMANDS = dict(each for program in (zag_audit, zag, zagd) for each in commands_under(program, program.name))
MODULES = sorted(
    ".".join(file.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__")
    for file in (CHECKOUT / "zag_audit").rglob("*.py")
)
_SHARES = 4  # so that several cores can take them


@pytest.fixture
def cold(repo):
    repo.start_warm = False
    return repo


def failures_as_first_import(folder, modules):
    run = folder.sh(sys.executable, "-P", Path(first_import.__file__), *modules)
    assert run.status == 0, run.err
    return run.json


def test_each_command_has_a_run_or_is_known_to_have_none():
    leaves = {line for line, command in COMMANDS.items() if not isinstance(command, click.Group)}
    assert leaves == RUNS.keys() | NO_CHEAP_RUN


@pytest.mark.slow
@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_prints_its_help_from_cold(cold, line):
    run = cold.sh(*line.split(), "--help")
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith(f"Usage: {line} ")


@pytest.mark.slow
@pytest.mark.parametrize("line", RUNS)
def test_each_command_runs_from_cold(cold, line):
    arguments, status = RUNS[line]
    shutil.copytree(CHECKOUT / "examples/notes", cold.root, dirs_exist_ok=True)
    cold.commit()
    with Scripted([say("Done.")]) as model:
        env = {"ZAG_API_BASE": model.url, "ZAG_MODEL": "scripted"}
        run = cold.sh(*line.split(), *shlex.split(arguments), env=env)
    for sign in ("Traceback", "fault in zag-audit", "ImportError", "ModuleNotFoundError", "No such option"):
        assert sign not in run.out + run.err
    assert run.status == status, run.err


@pytest.mark.slow
@pytest.mark.parametrize("share", range(_SHARES))
def test_each_module_can_be_the_first_import(folder, share):
    assert failures_as_first_import(folder, MODULES[share::_SHARES]) == {}


def test_a_loop_that_works_in_only_one_order_is_found(folder):
    folder.write("loop/__init__.py", "")
    folder.write("loop/first.py", "ONE = 1\nfrom loop.second import TWO\n")
    folder.write("loop/second.py", "from loop.first import ONE\nTWO = 2\n")
    folder.env["PYTHONPATH"] = str(folder.root)
    failures = failures_as_first_import(folder, ["loop", "loop.first", "loop.second"])
    assert list(failures) == ["loop.second"]
    assert "partially initialized module" in failures["loop.second"]
