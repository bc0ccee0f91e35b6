"""The segments that each of Vale's scopes gives in each format, and Vale's comments."""

import re

import pytest

from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.vale.segments import Ignored, ScopedDocument

PAGES = {
    "a.md": """\
# Top

## Next `x`

One **bold** word. A *slanted* [guide](g.md).

- Item

Then

> Quote

| Name |
| --- |
| Cell |

![Picture](p.png)
""",
    "a.html": """\
<h1>Top</h1><h2>Next <code>x</code></h2>
<p>One <b>bold</b> word. A <em>slanted</em> <a href="g.md">guide</a>.</p>
<ul><li>Item</li></ul><p>Then</p><blockquote><p>Quote</p></blockquote>
<table><tr><th>Name</th></tr><tr><td>Cell</td></tr></table><img src="p.png" alt="Picture">
""",
    "a.rst": """\
Top
===

Next ``x``
----------

One **bold** word. A *slanted* `guide <g.md>`_.

- Item

Then

    Quote

+------+
| Name |
+======+
| Cell |
+------+

.. image:: p.png
   :alt: Picture
""",
    "a.adoc": """\
= Top

== Next `x`

One *bold* word. A _slanted_ link:g.md[guide].

* Item

Then

____
Quote
____

|===
| Name

| Cell
|===

image::p.png[Picture]
""",
}
PAGES["a.mdx"] = PAGES["a.md"]
BODY = "One bold word. A slanted guide."
SCOPES = {
    "text": ["Top", "Next *", BODY, "Item", "Then", "Quote", "Name", "Cell", "Picture"],
    "heading": ["Top", "Next *"],
    "heading.h2": ["Next *"],
    "heading & ~heading.h2": ["Top"],
    "paragraph": [BODY, "Then"],
    "sentence": ["One bold word.", "A slanted guide.", "Then"],
    "summary": [f"{BODY}\n\nItem\n\nThen\n\nQuote\n\n"],
    "list": ["Item"],
    "blockquote": ["Quote"],
    "table": ["Name", "Cell"],
    "table.header": ["Name"],
    "table.cell": ["Cell"],
    "alt": ["Picture"],
    "link": ["guide"],
    "strong": ["bold"],
    "emphasis": ["slanted"],
    "code": ["x"],
    "~heading & ~paragraph & ~table": ["Item", "Quote", "Picture"],
    ("list", "heading.h1"): ["Top", "Item"],
    ("paragraph", "sentence"): [BODY, "Then"],
    "text.py": [],
}


def texts(source, scope="text", path="a.md", **ignored):
    return [each.text for each in ScopedDocument(Document(path, source), Ignored(**ignored)).segments(scope)]


@pytest.mark.parametrize("path", PAGES)
def test_each_scope_gives_the_same_segments_in_each_format(path):
    assert {scope: texts(PAGES[path], scope, path) for scope in SCOPES} == SCOPES
    assert texts(PAGES[path], "raw", path) == [PAGES[path]]


@pytest.mark.parametrize("path", PAGES)
def test_each_word_maps_back_to_its_place_in_the_file(path):
    source = PAGES[path].replace("word. A", "wörd.   A")
    scoped = ScopedDocument(Document(path, source))
    assert "wörd.   A" in scoped.segments("summary")[0].text
    for scope in (*SCOPES, "raw"):
        for segment in scoped.segments(scope):
            for word in re.finditer(r"\w+", segment.text):
                assert source[slice(*scoped.in_file(segment, *word.span()))] == word[0]


def test_code_is_as_wide_as_it_was_typed_and_the_words_after_it_keep_their_place():
    source = "Run `make all` or  `b` now.\n"
    scoped = ScopedDocument(Document("a.md", source))
    [segment] = scoped.segments()
    assert segment.text == "Run ******** or  * now."
    found = [
        source[slice(*scoped.in_file(segment, *each.span()))] for each in re.finditer(r"\S+", segment.text)
    ]
    assert found == ["Run", "`make all`", "or", "`b`", "now."]


def test_an_alert_about_the_whole_summary_stands_at_the_top_of_the_file():
    scoped = ScopedDocument(Document("a.md", PAGES["a.md"]))
    assert scoped.locate(scoped.segments("summary")[0], 0, 0).start == (1, 1)


@pytest.mark.parametrize("path", ["a.md", "a.rst"])
def test_front_matter_has_a_scope_for_each_key(path):
    source = "---\ntitle: Top\nowner: The team\nweight: 3\nmenu:\n  title: Inner\n---\n\nBody\n"
    assert texts(source, "frontmatter", path) == ["Top", "The team"]
    assert texts(source, "text.frontmatter.owner") == ["The team"]
    assert texts(source, scopes=["text.frontmatter.title"]) == ["Body", "The team"]


def test_a_style_reads_an_asciidoc_attribute_only_if_the_page_shows_it():
    source = "= Top\n:description: For search\n:navtitle: For menus\n:lead: In sight\n\n{lead}\n"
    assert texts(source, path="a.adoc") == ["Top", "In sight"]
    assert texts(source, path="a.adoc", nested_fields=False) == ["Top", "For search", "For menus", "In sight"]


def test_addresses_and_what_the_settings_ignore_are_masked():
    source = 'See https://a.example, [it](b.md) and <span class="x ui">OK</span> :tag:.\n\n> Quote\n'
    assert texts(source) == ["See *****************, it and OK :tag:.", "Quote"]
    tag = re.search(":tag:", source).span()
    assert texts(source, scopes=["a"], classes=["ui"], skipped=["blockquote"], spans=[tag]) == [
        "See *****************, ** and ** *****."
    ]


def shown(source, rule="Shop.Avoid", path="a.md"):
    scoped = ScopedDocument(Document(path, source))
    words = ((each, word) for each in scoped.segments() for word in re.finditer(r"\w+", each.text))
    return " ".join(word[0] for each, word in words if not scoped.is_off(rule, each, *word.span()))


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("a.md", "<!-- %s -->"),
        ("a.html", "<!--%s-->"),
        ("a.mdx", "{/* %s */}"),
        ("a.mdx", "{/* <!-- %s --> */}"),
        ("a.rst", ".. %s"),
        ("a.adoc", "pass:[<!-- %s -->]"),
        ("a.adoc", "// %s"),
    ],
)
def test_a_comment_in_each_format_switches_vale_off_and_on(path, form):
    source = "\n\n".join(["one", form % "vale off", "two", form % "vale on", "three\n"])
    assert shown(source, path=path) == "one three"


@pytest.mark.parametrize(
    ("off", "on", "left", "left_of_another_style"),
    [
        ("Shop.Avoid = NO", "Shop.Avoid = YES", "a d", "a b c d"),
        ("Shop = off", "Shop = on", "a d", "a b c d"),
        ('Shop.Avoid["b", "d"] = NO', 'Shop.Avoid["d"] = YES', "a c d", "a b c d"),
        ("style = Other", "styles = Shop, Third", "a d", "a b c"),
        ("Shop.Avoid[b] = NO", "is a linter", "a b c d", "a b c d"),
    ],
)
def test_a_comment_can_name_a_rule_a_style_or_a_match(off, on, left, left_of_another_style):
    source = f"a <!-- vale {off} -->b c<!-- vale {on} --> d\n"
    assert (shown(source), shown(source, "Other.Avoid")) == (left, left_of_another_style)


def test_a_comment_in_code_switches_nothing():
    assert shown("```\n<!-- vale off -->\n```\n\n`<!-- vale off -->` one\n") == "one"
