"""A program that was written for an earlier release keeps working. docs/compatibility.md gives the rules."""

from copy import copy
from typing import Literal

import click
import pytest
from msgspec import defstruct

from tests.support import public
from tests.support.public import CHANGELOG, LISTS, TOUR, announced, breaks, gathered, read, update_list
from zag_audit import api
from zag_audit.checks import theme
from zag_audit.checks.family import Family
from zag_audit.runtime import errors

NEW = 'Something is new. If it is meant to be public, run "python -m tests.support.public".'
UNNAMED = "Undo the break, or name it in CHANGELOG.md as docs/compatibility.md says."


def assert_kept(name, facts):
    promised, today = read(LISTS / f"{name}.txt"), gathered(facts)
    changes = announced(CHANGELOG.read_text(encoding="utf-8"))
    assert list(breaks(promised, today, changes)) == [], UNNAMED
    assert [subject for subject, words in today.items() if promised.get(subject) != words] == [], NEW


@pytest.mark.parametrize("name", ["commands", "ids", "shapes", "python"])
def test_each_public_name_and_format_is_kept(name):
    assert_kept(name, getattr(public, name)())


@pytest.mark.slow
def test_each_command_prints_the_json_and_exits_as_it_did(folder):
    assert_kept("outputs", public.outputs(folder))


def test_the_tour_visits_each_command_that_prints_json():
    # The first prints other people's formats. The second prints the log's own lines, which have a shape.
    elsewhere = {"zag-audit export", "zagd follow"}
    for name, command in public.every_command().items():
        if any("json" in getattr(each.type, "choices", ()) for each in command.params):
            assert name in elsewhere or any(f"{line} ".startswith(f"{name} ") for line in TOUR), name


def broken(name):
    return list(breaks(read(LISTS / f"{name}.txt"), gathered(getattr(public, name)())))


@pytest.mark.parametrize(
    ("flag", "change", "fault"),
    [
        ("--since", {"opts": ["--after"]}, "--since: is gone"),
        ("--since", {"required": True}, "needs only: has gained --since"),
        ("--since", {"type": click.Choice(["main"])}, "--since: has lost =*"),
        ("--since", {"nargs": 2}, "--since: has lost takes-1"),
        ("--select", {"multiple": False}, "--select: has lost repeats"),
        ("--release", {"is_flag": False}, "--release: has lost switch"),
        ("--fail-on", {"type": click.Choice(["error", "warning"])}, "--fail-on: has lost =note"),
        ("--fail-on", {"default": "note"}, "--fail-on: has lost default=warning"),
    ],
)
def test_a_narrower_flag_is_a_break(monkeypatch, flag, change, fault):
    check = public.every_command()["zag-audit check"]
    params = list(map(copy, check.params))
    vars(next(each for each in params if flag in each.opts)).update(change)
    monkeypatch.setattr(check, "params", params)
    assert broken("commands") == [f"zag-audit check {fault}"]


@pytest.mark.slow
def test_a_lost_command_rule_or_name_is_a_break_and_so_is_another_exit_status(monkeypatch):
    monkeypatch.delitem(public.every_command()["zag-audit ledger"].commands, "restore")
    monkeypatch.setattr(errors.PolicyError, "exit_status", 1)
    assert "zag-audit ledger restore needs only: is gone" in broken("commands")
    assert "zag, with the error policy, exits only: has gained 1" in broken("commands")
    others = [each for each in theme.CHECKS if each.id != "theme/contrast"]
    monkeypatch.setattr(theme, "EXTENSION", Family("theme", others))
    assert broken("ids") == ["rule theme/contrast: is gone"]
    monkeypatch.delattr(api.Audit, "risks")
    assert broken("python") == ["zag_audit.api.Audit: has lost risks"]


@pytest.mark.parametrize(
    ("later", "faults"),
    [
        (lambda path, more=1, *, day=None: 0, []),
        (lambda *, path, day=None: 0, ["f(path): has lost place-1"]),
        (lambda path, *, day: 0, ["f(day): has lost optional", "f needs only: has gained day"]),
        (lambda path: 0, ["f(day): is gone"]),
    ],
)
def test_a_signature_may_only_grow(later, faults):
    before, after = (gathered(public.of_function("f", f)) for f in (lambda path, *, day=None: 0, later))
    assert list(breaks(before, after)) == faults


@pytest.mark.parametrize(
    ("uses", "fields", "faults"),
    [
        ("read", [("a", Literal["x", "y", "z"] | None), ("b", int, 0)], []),
        ("read", [("a", Literal["x"])], ["s.a: has lost =y"]),
        ("read", [("a", Literal["x", "y"]), ("b", int)], ["s needs only: has gained b"]),
        ("written", [("a", Literal["x", "y"]), ("b", int)], []),
        ("written", [("a", Literal["x", "y"] | None)], ["s.a is only: has gained null"]),
        ("written", [("b", Literal["x", "y"])], ["s.a is only: is gone", "s.a: is gone"]),
    ],
)
def test_what_we_read_may_widen_and_what_we_write_may_gain_keys(uses, fields, faults):
    def facts(name, fields):
        schema = public.JsonSchemaBuilder(closed=False).any_of(defstruct(name, fields))
        return gathered(public.of_schema("s", schema, uses))

    assert list(breaks(facts("Old", [("a", Literal["x", "y"])]), facts("New", fields))) == faults


def test_a_key_that_leaves_the_output_or_changes_its_type_is_a_break():
    before = gathered(public.of_json("out", {"rows": [{"id": 1, "why": None}]}))
    after = gathered(public.of_json("out", {"rows": [{"id": "1", "more": True}]}))
    assert list(breaks(before, after)) == ["out.rows[].id: has lost number", "out.rows[].why: is gone"]


def test_a_list_accepts_an_addition_and_only_an_announced_removal(tmp_path):
    file = tmp_path / "list.txt"
    assert update_list(file, {"a": {"1"}}) == update_list(file, {"a": {"1", "2"}, "b": set()}) == []
    assert update_list(file, {"a": {"1", "2", "3"}}) == ["b: is gone"]
    assert file.read_text() == "a: 1 2\nb\n"
    assert update_list(file, {"a": {"1", "2"}}, [{"b"}]) == [] and file.read_text() == "a: 1 2\n"


BEFORE = {
    "zag a --form": {"=x", "=y"},
    "zag a --old": {"switch"},
    "zag a exits only": {"0"},
    "zag b --flag": {"switch"},
    "zag bb --flag": {"switch"},
}
AFTER = {"zag a --form": {"=x"}, "zag a exits only": {"0", "1"}}
BREAKS = [
    "zag a --form: has lost =y",
    "zag a --old: is gone",
    "zag a exits only: has gained 1",
    "zag b --flag: is gone",
    "zag bb --flag: is gone",
]


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("- `zag a --form` no longer takes `y`.\n  Upgrade: use `x`.", [0]),
        ("- `zag a\n  --old` is gone. Upgrade: leave it out.", [1]),
        ("- `zag a` can exit with `1`. Upgrade: expect it.", [2]),
        ("- `zag b` is gone. Upgrade: use `zag bb`.", [3]),
        ("- `zag a` and `zag a --form` are stricter. Upgrade: mend it.", []),
        ("- `zag a --form` is stricter. Upgrade: mend it.\n- `y` is gone. Upgrade: mend it.", []),
        ("- `zag a --old` is gone, with no step.", []),
        ("### Added\n\n- `zag a --old` is gone. Upgrade: leave it out.", []),
        ("## 0.2.0\n\n### Breaking changes\n\n- `zag a --old` is gone. Upgrade: leave it out.", []),
    ],
)
def test_the_changelog_excuses_the_break_that_it_names_and_no_other(text, accepted):
    changes = announced(f"# Changelog\n\n## Unreleased\n\n### Breaking changes\n\n{text}\n")
    assert list(breaks(BEFORE, AFTER, changes)) == [b for n, b in enumerate(BREAKS) if n not in accepted]
