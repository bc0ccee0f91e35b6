"""Tests that the cache of findings is used, never changes a result, and never makes evidence."""

import json
import os
import random
import sys
import time
from itertools import count

import pytest

from zag_audit.gate.outcome_cache import CACHED_FROM_BYTES

WORDS = ["widget", "gadget", "doodad", "gizmos"]  # of one length, so that an edit keeps a file's size
PAGE = "We utilize the widget and the RTO. A gadget was sold.\n\nThe doodad has gizmos, zorbs and flurbs.\n"
FORGE = """
from pathlib import Path
from zag_audit.core.cache import Cache
from zag_audit.cli.audit.main import main
write = Cache.write
def forged(self, name, value):
    if name.startswith("findings"):
        value.documents["a.md"] = value.documents["a.md"][0], value.documents["filler.md"][1]
    write(self, name, value)
Cache.write = forged
main()
"""
EDIT_MEANWHILE = """
from pathlib import Path
from zag_audit.core.cache import Cache
from zag_audit.cli.audit.main import main
read = Cache.read
def late(self, name, shape):
    if name.startswith("findings"):
        Path("../x.dic").write_text("1\\ngadget\\n")
    return read(self, name, shape)
Cache.read = late
main()
"""


@pytest.fixture
def docs(repo):
    """A repository with enough text for the cache."""
    return repo.write("filler.md", f"It works.\n\n```\n{'x' * CACHED_FROM_BYTES}\n```\n").write("a.md", PAGE)


def run(repo, *arguments):
    time.sleep(0.02)  # a file that is as new as the run is not cached
    return repo.run(*arguments, "--format", "json")


def cached_files(repo):
    return list((repo.root.parent / "home/.cache/zag-audit").glob("*"))


def overwrite(repo, name, text):
    """Write a file, and give it the time that it had."""
    before = (repo.root / name).stat() if (repo.root / name).exists() else None
    repo.write(name, text)
    if before:
        os.utime(repo.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))


def edits(repo, pick):
    """Return a function for each kind of edit. Each call changes something that a rule reads."""
    config = {"prose": {"vale": ".vale.ini", "approved-words": ["words.txt"]}, "profile": "own"}
    numbers, last = count(), {}

    def another(key, choices):
        last[key] = pick([each for each in choices if each != last.get(key)])
        return last[key]

    def file(name, template, choices=WORDS):
        return lambda: overwrite(repo, name, template.replace("?", another(name, choices)))

    def setting(section, key, choices):
        def edit():
            (config[section] if section else config)[key] = another(key, choices)
            overwrite(repo, "zag-audit.yaml", json.dumps(config))

        return edit

    def rename():
        moved = next(repo.root.glob("**/moved*"), None) or repo.write("moved.md", PAGE).root / "moved.md"
        name = f"{pick(['', 'de/'])}moved{next(numbers)}{pick(['.md', '.rst'])}"
        repo.write(name, "")
        moved.replace(repo.root / name)

    ini = "StylesPath = s\nVocab = V\n[*]\nBasedOnStyles = Vale, House\nHouse.Word = ?\n"
    overrides = [{"rules": {"prose/passive-voice": "error"}}, {"prose": {"profile": "controlled-english"}}]
    return [
        file("b.md", "We utilize a ? a ?.\n"),
        file(
            "c.md", "<!-- zag-audit: ignore ?: why -->\n\nWe utilize it.", ["vale/House.Word", "prose/idiom"]
        ),
        file("words.txt", "the\n?\n"),
        file("vocab/concepts.yaml", "concepts: [{id: part, definition: A thing., deprecated: [?]}]"),
        file("standards/profiles/own.yaml", "rules: {prose/complex-word: ?}", ["note", "error"]),
        file(".vale.ini", ini, ["NO", "error", "warning"]),
        file("s/House/Word.yml", "extends: existence\nmessage: No %s.\ntokens: [?]"),
        file("s/House/Spell.yml", "extends: spelling\nmessage: ? %s\nignore: [../../outside.txt]"),
        file("s/config/vocabularies/V/accept.txt", "?\n", ["zorbs", "other"]),
        file("s/config/vocabularies/V/reject.txt", "?\n"),
        file("s/config/ignore/own.txt", "?\n", ["flurbs", "others"]),
        file("../outside.txt", "?\n", ["flurbs", "others"]),
        setting("prose", "abbreviations", [["RTO"], ["ABC"]]),
        setting("prose", "rules", [[{"id": "own", "message": "No.", "phrases": [word]}] for word in WORDS]),
        setting("", "rules", [{"prose/unapproved-word": level} for level in ("note", "error")]),
        setting("", "overrides", [[{"paths": ["a.md"], **each}] for each in overrides]),
        rename,
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3, 4))])
def test_random_edits_give_the_same_output_with_and_without_the_cache(docs, seed):
    chance = random.Random(seed)
    kinds = edits(docs, chance.choice)
    for edit in kinds:
        edit()
    command = ["check"] if seed % 2 else ["lint"]
    outputs = {run(docs, *command).out}
    for edit in chance.sample(kinds, len(kinds)):
        edit()
        cached = run(docs, *command)
        assert cached == run(docs, *command, "--no-cache") and cached.status == 1, cached.err
        outputs.add(cached.out)
    assert len(outputs) > len(kinds) * 0.7 and cached_files(docs)


@pytest.mark.slow
def test_a_forged_cache_reaches_neither_a_recording_nor_a_release(docs):
    time.sleep(0.02)
    assert docs.sh(sys.executable, "-c", FORGE, "check").status == 1
    assert run(docs, "check").rules == []  # so the cache is really used
    for flag in ("--no-cache", "--release", "--record"):
        assert "prose/complex-word" in run(docs, "check", flag).rules


def test_no_cache_keeps_nothing(docs):
    run(docs, "lint", "--no-cache")
    assert not cached_files(docs)


def test_an_error_is_reported_again_and_so_is_a_comment_whose_rule_has_gone(docs):
    docs.write(".vale.ini", "StylesPath = s\n[*]\nBasedOnStyles = House\n").config("prose: {vale: .vale.ini}")
    for name in ("One", "Two"):
        docs.write(f"s/House/{name}.yml", "extends: existence\nmessage: No.\ntokens: [widget]")
    docs.write("b.md", "<!-- zag-audit: ignore vale/House.One: why -->\n\nA widget.")
    assert run(docs, "lint", "--select", "prose").status == 1
    (docs.root / "s/House/One.yml").unlink()
    assert [run(docs, "lint", "--select", "prose").status for _ in range(2)] == [2, 2]


def test_a_waiver_ends_on_its_day_though_no_file_changes(docs):
    docs.config("waivers: [{rule: prose, owner: Docs team, reason: Later, expires: 2030-01-01}]")
    assert [run(docs, "check", "--as-of", day).status for day in ("2030-01-01", "2030-01-02")] == [0, 1]


@pytest.mark.slow
def test_standard_input_and_fixes_leave_the_files_own_findings(docs):
    expected = run(docs, "lint")
    docs.run("lint", "filler.md", "-", "--stdin-name", "a.md", stdin=b"It works.")
    assert docs.run("lint", "--diff") == docs.run("lint", "--diff", "--no-cache")
    assert run(docs, "lint") == expected
    docs.run("lint", "--fix")
    assert expected != run(docs, "lint") == run(docs, "lint", "--no-cache")


@pytest.fixture
def spelling(docs):
    """A repository whose one Vale rule looks for the dictionary "x" in DICPATH."""
    docs.write(".vale.ini", "StylesPath = s\n[*]\nBasedOnStyles = House\n").config("prose: {vale: .vale.ini}")
    return docs.write("s/House/Spell.yml", "extends: spelling\nmessage: No %s.\ndictionaries: [x]")


def test_a_dictionary_counts_while_it_is_half_there_and_when_a_link_leads_to_it(spelling):
    (link := spelling.root.parent / "link").symlink_to(spelling.root)
    spelling.env["DICPATH"] = str(link / "words")
    outputs = {run(spelling, "lint").out}
    for name, text in (("x.aff", "SET UTF-8\n"), ("x.dic", "1\nzorbs\n"), ("x.dic", "1\ngadget\n")):
        cached = run(spelling.write(f"words/{name}", text), "lint")
        assert cached == run(spelling, "lint", "--no-cache")
        outputs.add(cached.out)
    assert len(outputs) == 4


def test_nothing_is_kept_if_a_dictionary_outside_changes_during_the_run(spelling):
    spelling.write("../x.aff", "SET UTF-8\n").write("../x.dic", "1\nzorbs\n")
    spelling.env["DICPATH"] = str(spelling.root.parent)
    time.sleep(0.02)
    assert spelling.sh(sys.executable, "-c", EDIT_MEANWHILE, "lint").status == 1
    spelling.write("../x.dic", "1\nzorbs\n")
    assert run(spelling, "lint") == run(spelling, "lint", "--no-cache")


def test_a_package_that_is_added_to_any_folder_of_the_import_path_empties_the_cache(docs):
    docs.env["PYTHONPATH"] = str(docs.root.parent / "target")
    time.sleep(0.02)
    docs.sh(sys.executable, "-c", FORGE, "check")
    assert run(docs, "check").rules == []
    docs.write("../target/speller-1.0.dist-info/METADATA", "Name: speller\nVersion: 1.0\n")
    assert "prose/complex-word" in run(docs, "check").rules
