"""Property tests of the format readers, on seeded random mixes of markup."""

import json
import re
from bisect import bisect_right
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zag_audit.checks.family import PROSE_FAMILIES
from zag_audit.gate import workers
from zag_audit.gate.fixes import compute_fixes
from zag_audit.gate.run import GateRequest, run_gate
from zag_audit.project.config import Config
from zag_audit.project.project import Project
from zag_audit.publish.findings import json as as_json
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.formats import markdown

SUFFIXES = [".md", ".qmd", ".mdx", ".rst", ".adoc", ".html", ".txt", ".ipynb"]
MARKUP = [
    *"`*_|<>{}[]()\\\"'#:.!$=+-&é🎉İ\t\xa0",
    *"\n,\n\n,\n    ,\n- ,\n> ,\n# ,\n```,``,**,::,\n---\n,\n====\n,](x),![,[^1]".split(","),
    *"<p>,</p>,<code>,</code>,<pre>,<a href=x>,</a>,<A b={c}>,</A>,<!--,-->,<br>,<img>".split(","),
    *'&amp;,{{,}},{%,%},{/*,*/},\n!!! note ",\n.. note:: ,\n.. image:: ,\n.. ,:ref:`,`_'.split(","),
    *"<%,%>,<?php ,{{< code >}},{% code %},\n:::code\n,<script>,<q>,</q>,<div>,<li lang=fr>,«,“".split(","),
    *("\n+--+--+\n| ", "\n== ==\n", "\nimport ", " was sent", " RTO", " 1/2/2020"),
    *(
        "\n```{note} ",
        "\n:::{card} ",
        "\n```{eval-rst}\n",
        "\n```{odd}\n",
        "\n:alt: ",
        "\n:::\n",
        '<img alt="',
        '">',
    ),
    *(
        "---\ntitle: ",
        "+++\ntitle = '",
        "\n+++\n",
        "<b translate=no>",
        "\n.. odd:: ",
        "\n.. deprecated:: ",
        "{.a ",
    ),
    *("\n|===\n", " a|", "\n,===\n", "\n--\n", "\n+\n", "\n// ", "\n[quote]\n", "\n== ", "\n.", ":: ", "^"),
    *("link:a[", "image:a[", "footnote:[", "pass:[", "<<a,", ">>", "((", "))", "+++", "\nifdef::a[", "{a}"),
    " zag-audit: ignore prose/complex-word: x",
]
markup_mixes = st.lists(
    st.sampled_from([" utilize ", " in order to ", " word ", " "] * 12 + MARKUP), max_size=40
).map("".join)


def as_file(text, suffix):
    if suffix == ".ipynb":
        return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(True)}]}, indent=1)
    return text


def project_of(source, name):
    project = Project(Path("/nowhere"), Config(), date.today())
    project.buffers[name] = source
    return project


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=300)
@given(markup_mixes)
def test_every_word_of_the_prose_maps_back_to_its_place_in_the_source(suffix, markup):
    source = as_file(markup, suffix)
    document = Document(f"a{suffix}", source)
    assert len(document.text) == len(document.written) == len(document.folded)
    for word in re.finditer("utilize|order|word", document.text):
        start, end = document.flat.span(*word.span())
        assert source[start:end] == word[0]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=200)
@given(markup_mixes, st.sampled_from(["plain", "controlled-english", "easy-read"]))
def test_no_rule_crashes_and_each_span_lies_on_the_text_that_it_names(suffix, markup, profile):
    name, source = f"a{suffix}", as_file(markup, suffix)
    project = project_of(source, name)
    project.prose_profile = profile
    report = run_gate(project, GateRequest(families=PROSE_FAMILIES, documents=[name]))
    assert [error for error in report.errors if "Unknown rule" not in error.message] == []
    lines = Document(name, source).lines
    for finding in report.findings:
        marked = source[lines.offset(*finding.location.start) : lines.offset(*finding.location.end)]
        assert marked
        if finding.rule in ("prose/complex-word", "prose/wordy-phrase", "prose/ambiguous-date"):
            words = finding.fault.message.split('"')[1].split()
            assert marked.startswith(words[0]) and marked.endswith(words[-1])


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=150)
@given(markup_mixes)
def test_a_fix_changes_nothing_outside_its_span(suffix, markup):
    name, source = f"a{suffix}", as_file(markup, suffix)
    request, lines = GateRequest(families=PROSE_FAMILIES, documents=[name]), Document(name, source).lines
    expected = source
    for finding in reversed(run_gate(project_of(source, name), request).findings):
        if finding.fault.fix is not None:
            start, end = lines.offset(*finding.location.start), lines.offset(*finding.location.end)
            expected = expected[:start] + finding.fault.fix + expected[end:]
    fixes, _ = compute_fixes(project_of(source, name), request, {name: source.encode()}, workers.no_progress)
    assert (fixes[name].after.decode() if fixes else source) == expected


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_unclosed_markup_does_not_hide_the_findings_before_it(folder, suffix):
    for number, markup in enumerate(MARKUP):
        folder.write(f"{number}{suffix}", as_file("We utilize it.\n\n" + f"{markup}a " * 1500, suffix))
    run = folder.lint(".", "--select", "prose/complex-word")
    assert len({finding["path"] for finding in run.json["findings"]}) == len(MARKUP)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*MARKUP, *"é漢。«🎉\xa0\u3000\u2028\x85\ufeff" * 12]), max_size=30).map("".join)
)
def test_each_offset_of_the_markdown_parser_becomes_the_right_character(text):
    ends, extras = markdown._extra_bytes(text)
    for _, span in markdown._PARSER.events_with_range(text):
        for at in span.values():
            assert at - extras[bisect_right(ends, at)] == len(text.encode()[:at].decode())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_report_in_the_same_order(folder, monkeypatch, method):
    for number in range(12):
        folder.write(
            f"{number}.md", b"\xff" if number % 5 == 0 else "We utilize it, as was said.\n\n" * (number + 1)
        )
    folder.write("vocab/concepts.yaml", "concepts: [{id: a, deprecated: [it]}]")
    folder.config("standards: [wcag-2.2]\nprose: {rules: [{id: we, phrases: we, message: No.}]}")
    alone = as_json.as_data(run_gate(Project.open(folder.root, date.today()), GateRequest()))
    monkeypatch.setattr(workers, "START_METHOD", method)
    monkeypatch.setattr(workers, "BYTES_FOR_A_WORKER", 1)
    monkeypatch.setattr(workers, "core_count", lambda: 3)
    assert as_json.as_data(run_gate(Project.open(folder.root, date.today()), GateRequest())) == alone
