"""Does once, in the fork server of `warm.py`, the work that each command would repeat.

All of it depends only on the installed package: its modules, tables, patterns, standards and templates.
"""

import gc
import io
import os
import subprocess
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path

# These import an extra, which few runs need.
_COLD = {"acp", "api", "browser", "lsp", "mcp", "notebooks", "temporal", "vers", "__main__"}
_LIBRARIES = [
    "coloraide",
    "cryptography.hazmat.primitives.serialization",
    "encodings.idna",
    "pathspec",
    "tree_sitter",
    "tree_sitter_bash",
]
# What these packages remember depends on the machine or on a test's variables.
_OF_THE_MACHINE = ("zag_audit.runtime.hosts", "zag_audit.runtime.sandbox", "zag_audit.runtime.git")
_METHODS = "match fullmatch search sub split findall finditer".split()
_PAGE = '# A page\n\nWe utilize the API (see [this](a.md)), e.g. "a word". It was made in order to help.\n'


def preload():
    """Import the package, and fill its caches."""
    modules = _import_package()
    _compile_patterns()
    _compile_templates()
    _read_standards()
    _read_tables(modules)
    _rehearse()


def _import_package():
    package = Path(import_module("zag_audit").__file__).parent
    names = (file.relative_to(package.parent).with_suffix("").parts for file in package.rglob("*.py"))
    for name in _LIBRARIES:
        import_module(name)
    return [import_module(".".join(n).removesuffix(".__init__")) for n in names if _COLD.isdisjoint(n)]


def _compile_patterns():
    from zag_audit.core.patterns import LazyPattern

    for each in gc.get_objects():
        if type(each) is LazyPattern:
            vars(each).update({name: getattr(each, name) for name in _METHODS})


def _compile_templates():
    """Have Jinja2 remember the code of each source, and compile the built-in templates."""
    from jinja2 import Environment

    from zag_audit.core.folders import DATA
    from zag_audit.publish.templates import Templates

    compile_anew, known = Environment.compile, {}

    def compile_once(environment, *arguments, **options):
        key = environment.finalize, arguments, tuple(options.items())
        if key not in known:
            known[key] = compile_anew(environment, *arguments, **options)
        return known[key]

    Environment.compile = compile_once
    templates = Templates()
    by_folder = {"html": templates._html, "markdown": templates._markdown}
    for file in (DATA / "templates").rglob("*.j2"):
        name = file.relative_to(DATA / "templates")
        by_folder.get(name.parts[0], templates._plain).get_template(name.as_posix())


def _read_standards():
    """Have the registry remember each built-in file, and read them all."""
    from zag_audit.core.folders import DATA
    from zag_audit.readers.standards import registry

    read_anew = registry.read_yaml
    read_once = cache(read_anew)
    registry.read_yaml = lambda file, *more: (
        read_once if file.is_relative_to(DATA / "standards") else read_anew
    )(file, *more)
    built_in = registry.StandardRegistry(DATA, ())
    assert [*map(built_in.standard, built_in.ids), *map(built_in.profile, built_in.profile_names)]
    assert built_in.links


def _read_tables(modules):
    """Call each cached function that takes no arguments."""
    for module in modules:
        for each in () if module.__name__.startswith(_OF_THE_MACHINE) else list(vars(module).values()):
            is_cached = type(each) is type(cache(id)) and each.__module__ == module.__name__
            if is_cached and not signature(each).parameters:
                each()


def _rehearse():
    """Run the commonest commands on a small repository, for what they load on first use."""
    from zag_audit.cli.audit.main import zag_audit

    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home  # each fork sets its own variables
        Path(home, "repo").mkdir()
        Path(home, "repo", "README.md").write_text(_PAGE)
        subprocess.run(["git", "init", "-q", "repo"], cwd=home, check=True, capture_output=True)
        output = io.TextIOWrapper(io.BytesIO())
        with chdir(Path(home, "repo")), redirect_stdout(output), redirect_stderr(output):
            for line in ("init", "check --record", "check --format json", "evidence"):
                with suppress(SystemExit):
                    zag_audit.main(line.split(), standalone_mode=False)
    tempfile.tempdir = None  # or a fork would ignore its TMPDIR
