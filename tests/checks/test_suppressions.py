"""Suppression comments in each prose format: what they cover, and when they are reported as unused."""

import json

import pytest

IGNORE = "zag-audit: ignore prose/complex-word: a quotation"
START, END = IGNORE.replace("ignore", "ignore-start"), "zag-audit: ignore-end"
OLD, NEW = "We utilize it.", "They commence."


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": cell} for cell in cells]}, indent=1)


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a.md", f"{NEW}\n<!-- {IGNORE} -->\n{OLD}\n{OLD}", 2),
        ("a.md", f"<!-- {IGNORE} -->\n\n- {OLD}\n- {OLD}\n\n{NEW}", 2),
        ("a.md", f"- {OLD} <!-- {IGNORE} -->\n- {NEW}", 1),
        ("a.md", f"- {OLD} [A](b) <!-- {IGNORE} -->\n- {NEW}", 1),
        ("a.md", f"- {OLD}\n  <!-- {IGNORE} -->\n- {NEW}", 1),
        ("a.md", f"- {NEW}\n<!-- {IGNORE} -->\n- {OLD}", 1),
        ("a.md", f"- {NEW}\n  <!-- {IGNORE} -->\n  - {OLD}", 1),
        ("a.md", f"| {OLD} [A](b) <!-- {IGNORE} --> | {NEW} |\n| - | - |", 1),
        ("a.mdx", f"{{/* {IGNORE} */}}\n<A>\n{OLD}\n\n{OLD}\n</A>\n\n{NEW}", 2),
        ("a.rst", f"- {OLD}\n\n  .. {IGNORE}\n\n- {NEW}", 1),
        ("a.html", f"<li><b>{OLD}</b> <!-- {IGNORE} --></li><li>{NEW}</li>", 1),
        ("a.html", f"<li>\n{OLD}\n<!-- {IGNORE} -->\n</li>\n<li>{NEW}</li>", 1),
        ("a.html", f"<p>{NEW}</p><!-- {IGNORE} --><main><p>{OLD}<div>{OLD}</div></main>", 2),
        ("a.ipynb", notebook([f"- {OLD}\n", f"  <!-- {IGNORE} -->\n", f"- {NEW}"]), 1),
        ("a.ipynb", notebook([NEW], [f"<!-- {IGNORE} -->\n", OLD]), 1),
        ("a.md", f"<!-- {START} -->\n\n{OLD}\n\n# A\n\n{OLD}\n\n<!-- {END} -->\n\n{NEW}", 2),
        ("a.mdx", f"{{/* {IGNORE} */}}\n\n{OLD}\n\n{NEW}", 1),
        ("a.mdx", f"{{/* {START} */}}\n<A>{OLD}</A>\n\n{OLD}\n{{/* {END} */}}\n{NEW}", 2),
        ("a.rst", f".. {IGNORE}\n\n.. note::\n\n   {OLD}\n\n   {OLD}\n\n{NEW}", 2),
        ("a.rst", f".. {IGNORE}\n\n- {OLD}\n- {OLD}\n\n{NEW}", 2),
        ("a.rst", f".. {START}\n\n{OLD}\n\n{OLD}\n\n.. {END}\n\n{NEW}", 2),
        ("a.html", f"<!-- {IGNORE} --><ul><li>{OLD}<li>{OLD}</ul><p>{NEW}", 2),
        ("a.txt", f"# {IGNORE}\n{OLD}\n\n{NEW}", 1),
        ("a.txt", f"<!-- {IGNORE} -->\n\n{OLD}\n\n{NEW}", 1),
        ("a.ipynb", notebook([f"<!-- {IGNORE} -->\n", OLD], [NEW]), 1),
    ],
)
def test_a_comment_covers_its_block_or_section_and_no_more(repo, name, text, count):
    report = repo.write(name, text).lint(name).json
    assert ['"commence"' in finding["message"] for finding in report["findings"]] == [True]
    assert [(item["by"], item["reason"]) for item in report["accepted"]] == [
        ("inline", "a quotation")
    ] * count


def test_a_suppressed_finding_exits_with_zero_but_its_rule_still_fails(repo):
    run = repo.write("a.md", f"<!-- {IGNORE} -->\n{OLD}").check()
    assert (run.status, run.result("prose/complex-word")) == (0, "failed")


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("<!-- zag-audit: ignore prose/complex-word -->", "no reason"),
        ("<!-- zag-audit: ignore prose/complex-word:   -->", "no reason"),
        ("<!-- zag-audit: ignore: why not -->", "no rule"),
        ("<!-- zag-audit: skip prose/complex-word: why not -->", "not of the form"),
        (f"<!-- {START} -->", "ignore-end"),
        (f"<!-- {END} -->", "no section is open"),
        (f"<!-- {IGNORE} -->\n\n```\ncode\n```", "unused"),
        ("<!-- zag-audit: ignore prose/wordy-phrase: another rule -->", "unused"),
    ],
)
def test_a_comment_with_no_effect_is_reported_and_hides_nothing(repo, comment, words):
    run = repo.write("a.md", f"{comment}\n\n{OLD}").lint("a.md")
    assert run.rules == ["prose/unused-suppression", "prose/complex-word"]
    assert words in run.json["findings"][0]["message"]


def test_a_comment_for_a_rule_that_did_not_run_is_not_called_unused(repo):
    repo.write("a.md", f"<!-- {IGNORE} -->\n{OLD}")
    assert repo.lint("a.md", "--select", "prose/unused-suppression").places == []


def test_a_comment_inside_code_suppresses_nothing(repo):
    assert repo.write("a.md", f"`<!-- {IGNORE} -->`\n\n{OLD}").lint("a.md").places == ["a.md:3:4"]


def test_an_unknown_rule_in_a_comment_is_an_error_with_the_nearest_name(repo):
    run = repo.write("a.md", f"\n<!-- zag-audit: ignore complex-word: why not -->\n{OLD}").lint("a.md")
    assert (run.status, run.places) == (2, ["a.md:3:4"])
    assert "a.md:2:1" in run.err and '"prose/complex-word"' in run.err


@pytest.mark.slow
def test_switching_a_rule_on_makes_stale_the_evidence_that_no_suppression_is_unused(repo):
    def states(level, *command):
        needs = "{wcag-2.2/2.1.1: {checks: [prose/unused-suppression, prose/complex-word]}}"
        repo.config(f'rules: {{prose/idiom: "{level}"}}\nstandards: [wcag-2.2]\nrequirements: {needs}\n')
        if command:
            repo.run(*command)
        rows = repo.run("evidence", "--format", "json").json["requirements"]
        return {each["name"]: each["state"] for row in rows for each in row["evidence"]}

    repo.write("a.md", "<!-- zag-audit: ignore prose/idiom: we like it -->\nHello there.\n")
    assert states("off", "check", "--record")["prose/unused-suppression"] == "current"
    after = states("warning")
    assert (after["prose/unused-suppression"], after["prose/complex-word"]) == ("stale", "current")
