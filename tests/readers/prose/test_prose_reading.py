"""Tests of front matter, alt text, marked elements, and the parts that a reader must report as unread."""

import json
import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from zag_audit.core.datafiles.front_matter import find_front_matter, read_front_matter, text_fields
from zag_audit.core.datafiles.yaml import parse_yaml
from zag_audit.readers.prose.formats.extraction import flatten

WORD = ("--select", "prose/complex-word")


def fixed(repo, name, text):
    repo.write(name, text).run("lint", name, "--fix")
    return repo.read(name)


def test_each_markdown_suffix_is_read_in_any_letter_case(repo):
    names = sorted(f"a.{ending}" for ending in "MD Markdown mdown mdwn mkd mkdn qmd Rmd Rmarkdown".split())
    for name in names:
        repo.write(name, "We utilize it.\n\n    utilize\n")
    assert repo.lint(".", *WORD).places == [f"{name}:1:4" for name in names]


@pytest.mark.parametrize(
    ("top", "is_front_matter"),
    [
        ("---\nslug: utilize\n---", True),
        ("\n---\n\n# Remark\nslug: utilize\n...", True),
        ("---\nLast Edit: We utilize it.\n---", True),
        ('---\n{"slug": "utilize"}\n---', True),
        ("+++\n\nslug = 'utilize'\n+++", True),
        pytest.param(f"+++\nslug = 'utilize'\nweight = 0x{'f' * 5000}\n+++", True, id="huge number"),
        ("---\nWe utilize it.\n---", False),
        ("\n---\nWe utilize it.\nIt is small.\n\n---", False),
        ("---\n\nNote: we utilize it.\n\n---", False),
        ("---\nNote: we utilize it,\nand it is small.\n\n---", False),
        ("---\n\n# We utilize it\n\n---", False),
        ("---\n- We utilize it.\n\n---", False),
        ("+++\nWe utilize it.\n+++", False),
    ],
)
def test_prose_and_knowledge_agree_on_what_is_front_matter(repo, top, is_front_matter):
    text = f"{top}\nThe end.\n"
    assert bool(read_front_matter(text, "a.md")) == is_front_matter
    assert len(repo.write("a.md", text).lint(".", *WORD).places) == (not is_front_matter)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.recursive(
        st.text(" \n:#'\"-|ab", max_size=30) | st.just("title: a b " * 9),
        lambda inner: (
            st.lists(st.dictionaries(st.sampled_from(["title", "k"]), inner), max_size=2)
            | st.dictionaries(st.sampled_from(["title", "k"]), inner)
        ),
        max_leaves=5,
    ),
    st.sampled_from([None, '"', "'", "|", ">"]),
)
def test_front_matter_fields_are_those_that_a_yaml_library_finds(value, style):
    def texts(node):
        if isinstance(node, list):
            return [pair for item in node for pair in texts(item)]
        return [pair for k, v in node.items() for pair in ([(k, v)] if isinstance(v, str) else texts(v))]

    def letters(pairs):
        return [(key, kept) for key, text in pairs if (kept := [char for char in text if char in "ab"])]

    data = {"title": value, "k": "b"}
    text = f"---\n{yaml.safe_dump(data, default_style=style, sort_keys=False, width=30)}---\n"
    found = text_fields(text, find_front_matter(text))
    assert letters((key, text[start:end]) for key, start, end, _ in found) == letters(texts(data))


def test_a_title_gets_no_fix_and_has_no_place_in_the_order_of_headings(repo):
    text = "---\ntitle: We utilize it\ndescription: We utilize it\n---\n### Start\n\n#### Next\n"
    assert repo.write("a.md", text).lint(".").places == ["a.md:2:11", "a.md:3:17"]
    assert fixed(repo, "a.md", text) == text.replace("description: We utilize", "description: We use")


@pytest.mark.parametrize("use", ["Acme: Sky", "Ann's", "#1", "[x]", "a & b", "null", "Acme Sky"])
def test_a_fix_in_front_matter_or_alt_text_is_offered_only_if_it_breaks_nothing(repo, use):
    repo.config(
        f"prose: {{rules: [{{id: a, phrases: [old], use: {json.dumps(use)}, fix: true, message: No.}}]}}"
    )
    want = use if use == "Acme Sky" else "old"
    page = "---\ndescription: old is here\nsummary: 'old is here'\n---\n"
    page += "![old is here](a) <img alt='old is here'> <img alt=old>\n"
    assert fixed(repo, "a.md", page) == page.replace("old", want, 4)
    toml = fixed(repo, "b.md", "+++\nsummary = 'old is here'\n+++\n").strip("+\n")
    assert tomllib.loads(toml) == {"summary": f"{want} is here"}


def test_alt_text_leaves_the_sentence_around_it_whole(repo):
    half = "red " * 13
    repo.write("a.md", f"The {half}![A cat. It sits.](a.png) {half}end.\n\nSee ![{half}](a.png) {half}end.\n")
    assert repo.lint(".", "--select", "prose/long-sentence").places == ["a.md:1:1"]


def test_a_baseline_still_accepts_the_same_finding_when_a_title_repeats_it(repo):
    body = "# We utilize it\n\nSee ![we utilize it](a.png) as we utilize it.\n"
    repo.write("a.md", "---\nslug: x\n---\n" + body)
    before = {finding["fingerprint"]: finding["line"] for finding in repo.lint(".", *WORD).json["findings"]}
    repo.write("a.md", "---\ntitle: We utilize it\n---\n" + body)
    after = {finding["fingerprint"]: finding["line"] for finding in repo.lint(".", *WORD).json["findings"]}
    assert before.items() < after.items()


@pytest.mark.parametrize(
    "text",
    [
        "---\n# zag-audit: ignore prose/complex-word: a name\ntitle: Utilize\n---\n",
        "See ![a cat](a.png), and utilize it. <!-- zag-audit: ignore prose/complex-word: a name -->\n",
        '<!-- zag-audit: ignore prose/complex-word: a name -->\n{{< tip title="Utilize" >}}\nUtilize it.\n',
        "<!-- zag-audit: ignore prose/complex-word: a name -->\n```{tip}\nUtilize it.\n\nUtilize it.\n```\n",
    ],
)
def test_a_comment_accepts_findings_in_and_around_asides(repo, text):
    run = repo.write("a.md", text + "\nWe utilize it.\n").lint(".")
    assert run.places == [f"a.md:{text.count(chr(10)) + 2}:4"]


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.html"])
@pytest.mark.parametrize(
    "marked",
    [
        'We <span translate="no">utilize <span>it</span> utilize</span> it.',
        "We <b class='a notranslate'>utilize</b> it.",
        '<div translate="no">\n\n<div>We utilize it.</div>\n\nWe utilize it.\n\n</div>',
        '<ul><li translate="NO">We utilize it.<li>Then</ul>',
        '<img translate="no" alt="We utilize it" />',
    ],
)
def test_text_that_must_not_be_translated_gets_no_fix(repo, name, marked):
    text = f"{marked}\n\n<p>They utilize it.</p>\n"
    assert fixed(repo, name, text) == text.replace("They utilize", "They use")


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.html"])
def test_the_span_of_each_element_that_declares_a_language_is_recorded(name):
    parts = ['<i lang="fr">oui <i>si</i></i>', '<div lang="de">\n\nJa <b lang="en">yes</b>\n\n</div>']
    text = f"Say {parts[0]} now.\n\n{parts[1]}\n\nThe end.\n"
    spans = {language: text[start:end] for start, end, language in flatten(text, name).languages}
    assert spans == {"fr": parts[0], "de": parts[1], "en": '<b lang="en">yes</b>'}


@pytest.mark.parametrize(
    ("name", "text", "part"),
    [
        ("a.md", "```{odd}\nutilize = 1\n```\n", 'the unknown directive "odd"'),
        (
            "a.md",
            "````{odd}\nSee what it says.\n```{tip} Hi\nUtilize it.\n```\n````\n",
            'the directive "tip"',
        ),
        ("a.md", "  1.  Step\n\n    We utilize it here.\n\nEnd.\n", "indented text below a list"),
        ("a.rst", ".. odd::\n\n   utilize = 1\n", 'the unknown directive "odd"'),
        ("a.mdx", "{on && <p>We utilize it here.</p>}\n", "text inside JavaScript"),
        ("a.mdx", '<Cards all={[{text: "We utilize it here."}]} />\n', "text inside JavaScript"),
    ],
)
def test_what_may_hold_prose_and_is_not_read_is_counted_and_named(repo, name, text, part):
    run = repo.write(name, f"Hello.\n\n{text}\n{text}").lint(".", *WORD)
    assert (run.places, run.json["checks"][0]["partial_because"]) == ([], [f"{part} was not read"])
    assert f"in 2 places ({name}): {part} was not read" in " ".join(repo.run("lint", ".").out.split())


def test_sentences_in_an_unknown_directive_are_read_but_not_fixed(repo):
    text = ".. odd::\n\n   We utilize a pool.\n\n.. odd:: path\n   :flag:\n"
    assert fixed(repo, "a.rst", text) == text
    run = repo.lint(".", *WORD)
    assert (run.places, run.json["checks"][0]["partial_because"]) == (["a.rst:3:7"], [])


def test_block_text_in_yaml_may_start_with_a_tab():
    tree = parse_yaml("a: |-\n  \t\n  x\nb:\tc\nd:\n- | # note\n\n  \ty\n", "a.yaml")
    assert (tree, tree["b"].location.start) == ({"a": "\t\nx", "b": "c", "d": ["\n\ty\n"]}, (4, 4))


@pytest.mark.parametrize(
    "config",
    [
        "vocabulary: [img]",
        "prose: {paths: [a.md, img]}",
        "prose: {approved-words: [img]}",
        "metadata: {interfaces: [img]}",
        "metadata: {registry: img}",
        "accessibility: {trees: [img]}",
        "themes: [{path: [t.css, img]}]",
        "overrides: [{paths: [img], prose: {profile: easy-read}}]",
    ],
)
def test_a_pattern_that_matches_only_files_of_the_wrong_kind_says_so(repo, config):
    repo.write("img/a.png", "x").write("a.md", "Hi.").write("t.css", ":root{--fg:#000;--bg:#fff}")
    run = repo.config(config).run("check")
    assert run.status == 2
    assert '"img" matches only files of the wrong kind: img/a.png.' in " ".join((run.out + run.err).split())
