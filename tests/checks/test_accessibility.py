"""The a11y rules, on trees as a native app would write them."""

import json
import re
from hashlib import sha256
from math import dist
from random import Random

import pytest

from tests.support.repos import CHECKOUT
from zag_audit.readers.accessibility.tree import Node

SIZE, NAME, ORDER = "a11y/target-size", "a11y/missing-name", "a11y/heading-order"


def box(x, y=0, width=16, height=16):
    return {"x": x, "y": y, "width": width, "height": height}


def button(name, *place, **more):
    return {"role": "button", "name": name, "box": box(*place)} | more


def tree(*nodes):
    """Return the JSON of a tree with the given nodes, one on each line from line 2."""
    children = ",\n".join(map(json.dumps, nodes))
    return f'{{"version": 1, "root": {{"role": "document", "children": [\n{children}\n]}}}}'


def check(repo, *nodes):
    return repo.write("app.a11y.json", tree(*nodes)).check("--select", "a11y")


def lines(run, rule):
    return [finding["line"] for finding in run.json["findings"] if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("nodes", "failing"),
    [
        ([button("a", 0, 0, 24, 24), button("b", 24, 0, 24, 24)], []),
        ([button("a", 0, 0, 23.99, 24), button("b", 23.99, 0, 24, 24)], [2]),
        ([button("a", 8.3), button("b", 32.3)], []),
        ([button("a", 0), button("b", 23.9)], [2, 3]),
        ([button("a", 0, 0), button("b", 17, 17)], []),
        ([button("a", 50, 50), button("card", -1e8, -1e8, 1e9, 1e9)], [2]),
        ([button("a", 0, inline=True), button("b", 16)], [3]),
        ([button("a", 0, exempt="A pin on a map."), button("b", 16, exempt=" ")], [3]),
        ([button("a", 0, **{"default-size": True}), button("b", 16)], [3]),
        ([button("a", 0, labels=[box(0, 16, 90, 24)]), button("b", 16)], [3]),
        ([button("a", 0, href="/a"), button("b", 16), button("c", 99, 0, 30, 30, href="/a")], [3]),
        ([button("a", 0, href="#"), button("b", 16), button("c", 99, 0, 30, 30, href="#")], [2, 3]),
        ([button("a", 0, href="/a"), button("b", 16, href="/a")], []),
        ([button("a", 0), button("b", 16, 0, 0, 0)], []),
        ([button("a", 0, role="link", children=[button("b", 0)])], []),
        ([button("a", 0), {"role": "group", "disabled": True, "children": [button("b", 16)]}], []),
        ([button("a", 0), {"role": "group", "hidden": True, "children": [button("b", 16)]}], []),
        ([button("a", 0), {"role": "dialog", "layer": "top", "children": [button("b", 16)]}], []),
        ([button("a", 0), {"role": "button", "name": "no box"}], [3]),
    ],
)
def test_a_small_crowded_target_fails_unless_an_exception_applies(repo, nodes, failing):
    run = check(repo, *nodes)
    assert (lines(run, SIZE), run.result(SIZE)) == (failing, "failed" if failing else "passed")


@pytest.mark.slow
def test_the_grid_finds_what_comparing_every_pair_finds(repo):
    random = Random(1)
    sides = (4, 10, 20, 23, 24, 40, 150)
    places = [(*random.sample(range(-900, 900), 2), *random.choices(sides, k=2)) for _ in range(700)]

    def centre(x, y, width, height):
        return x + width / 2, y + height / 2

    def crowds(place, other):
        (x, y), (left, top, width, height) = centre(*place), other
        nearest = min(max(x, left), left + width), min(max(y, top), top + height)
        return dist((x, y), nearest) < 12 or (min(width, height) < 24 and dist((x, y), centre(*other)) < 24)

    expected = [
        line
        for line, place in enumerate(places, 2)
        if min(place[2:]) < 24 and any(crowds(place, other) for other in places if other is not place)
    ]
    assert 100 < len(expected) < 500
    assert lines(check(repo, *(button("a", *place) for place in places)), SIZE) == expected


def test_spaces_and_icon_fonts_are_no_names(repo):
    names = ("", " \u00a0\u200b", "\uf00d", "×", "閉じる")
    run = check(repo, *({"role": "img", "name": name} for name in names), {"role": "group"})
    assert lines(run, NAME) == [2, 3, 4]


def test_a_heading_may_go_up_any_number_of_levels_but_down_only_one(repo):
    run = check(repo, *({"role": "heading", "name": "A", "level": level} for level in (2, 3, 1, 3, None, 4)))
    assert lines(run, ORDER) == [5, 6]


def test_a_tree_with_nothing_to_evaluate_is_not_tested_and_says_what_it_left_out(repo):
    run = check(repo, {"role": "document", "name": "Map", "unread": "another app draws it"})
    assert {run.result(rule) for rule in (SIZE, NAME, ORDER)} == {"not-tested"}
    assert "another app draws it" in run.out


def test_a_fingerprint_survives_a_move(repo):
    def prints(*nodes):
        return {finding["fingerprint"] for finding in check(repo, *nodes).json["findings"]}

    before = prints(button("", 0, selector="p > button.x"), button("b", 16, selector="#b-7"))
    moved = button("b", 50, selector="#b-8"), button("", 66, selector="nav > button.x:nth-of-type(2)")
    assert len(before) == 3
    assert prints({"role": "main", "children": moved}) == before


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ('{"version": 2, "nodes": []}', "1:13", "has version 2"),
        ('{"root": {"role": "main"}}', "1:1", '"version"'),
        ("[]", "1:1", "A tree looks like"),
        ('{"version": 1,\n', "2:1", "not valid JSON"),
        (tree({"role": "main", "childs": []}), "2:18", 'Did you mean "children"?'),
        (tree({"role": "buton"}), "2:10", 'Did you mean "button"?'),
        (tree({"role": "tab", "box": {"widht": 1}}), "2:25", 'Did you mean "width"?'),
        (tree({"role": "tab", "default-size": "yes"}), "2:33", 'Expected "bool"'),
        (tree({"role": "tab", "box": box(float("nan"))}), "2:30", 'Expected "float"'),
        (tree({"role": "tab", "box": box(0, 0, -1)}), "2:50", ">= 0"),
        ("[" * 5000 + "]" * 5000, "1:101", "nests deeper"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_tree_is_an_error_with_its_place_and_hides_no_other_tree(repo, text, place, advice):
    repo.write("bad.a11y.json", text).write("good.a11y.json", tree(button("", 0)))
    run = repo.run("check", "--select", "a11y")
    assert run.status == 2
    for expected in (f"bad.a11y.json:{place}", advice, "has no name"):
        assert expected in run.out + run.err


def test_the_config_names_other_files_and_must_match_one(repo):
    repo.config("accessibility: {trees: [screens/*.json]}")
    assert repo.check("--select", "a11y").status == 2
    assert repo.write("screens/home.json", tree(button("", 0))).check("--select", "a11y").rules == [NAME]


@pytest.mark.slow
def test_the_gate_imports_no_browser(repo):
    run = repo.write("app.a11y.json", tree(button("a", 0))).check(env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "zag_audit.readers.accessibility.tree" in run.err
    assert "playwright" not in run.err


def test_the_manual_names_every_key_and_its_example_passes(repo):
    manual = (CHECKOUT / "docs/formats/subjects.md").read_text()
    assert [key for key in Node.__struct_encode_fields__ if f"| `{key}` |" not in manual] == []
    run = repo.write("app.a11y.json", re.search(r"```json\n(.*?)```", manual, re.S)[1]).check()
    assert {run.result(rule) for rule in (SIZE, NAME, ORDER)} == {"passed"}


@pytest.mark.parametrize(
    "page", [b"", b"\0<p>a\r\r\n", b"a" * (2**20 - 1) + b"\r\nb\r"], ids=["empty", "zero byte", "long"]
)
def test_a_page_has_the_digest_of_its_bytes_with_plain_line_ends(repo, page):
    # Half of a surrogate pair is JSON that some parsers refuse. It must not hide a change.
    root = {"role": "button", "name": "Save \ud83d"}
    digest = sha256(page.replace(b"\r\n", b"\n")).hexdigest()
    repo.write("a.a11y.json", json.dumps({"version": 1, "source": "a.html", "sha256": digest, "root": root}))
    assert "new snapshot" not in str(repo.write("a.html", page).check("--select", "a11y").json)
    assert "new snapshot" in str(repo.write("a.html", page + b"!").check("--select", "a11y").json)
