"""No source files import each other in a loop, even inside a function or under TYPE_CHECKING."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest

from tests.support.repos import CHECKOUT


def import_graph(package):
    return grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)


def find_loop(graph):
    """Return the modules of one loop, each of which imports the next, or an empty list."""
    importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return error.args[1]
    return []


@pytest.mark.slow
def test_no_source_files_import_each_other_in_a_loop():
    graph = import_graph("zag_audit")
    # A folder with no __init__.py would be left out of the graph.
    assert len(graph.modules) == len(list((CHECKOUT / "zag_audit").rglob("*.py")))
    loop = find_loop(graph)
    assert not loop, " imports ".join(loop)


@pytest.mark.parametrize("other", ["one.second", "two.second", "two"])
@pytest.mark.parametrize(
    "way_back",
    [
        "import sample.one.first",
        "def later():\n    from sample.one import first",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from sample.one.first import Name",
    ],
)
def test_a_loop_of_two_files_is_found_within_a_package_and_across_packages(
    tmp_path, monkeypatch, other, way_back
):
    root = tmp_path / "sample"
    for package in (root, root / "one", root / "two"):
        package.mkdir()
        (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    second = root / ("two/__init__.py" if other == "two" else f"{other.replace('.', '/')}.py")
    second.touch()
    (root / "one/first.py").write_text(f"import sample.{other}")
    assert find_loop(import_graph("sample")) == []
    second.write_text(way_back)
    assert set(find_loop(import_graph("sample"))) == {"sample.one.first", f"sample.{other}"}
