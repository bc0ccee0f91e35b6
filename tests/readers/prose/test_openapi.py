"""The descriptions in OpenAPI files, as prose with exact positions."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from zag_audit.readers.prose.document import Document

API = """\
openapi: 3.1.0
info:
  title: We utilize no title
  summary: We «utilize» a plain
    string that can «utilize» two lines.
  description: |  # we utilize a comment
    # Shop

    We «utilize» **café** and `utilize`.

    ```
    utilize
paths:
  /pets:
    get:
      summary: 'It''s here, and we «utilize» it.'
      description: >-
        We fold this line, and
        we «utilize» the next.

            utilize as code
      x-notes: {description: We utilize it.}
      responses:
        default:
          description: "Caf\\u00e9 \\"one\\".\\n\\nWe \\
            «utilize» it."
          links:
            next: {description: We «utilize» it., parameters: {id: {description: We utilize it.}}}
          content:
            application/json:
              example: {description: We utilize it.}
              examples:
                one: {summary: We utilize it., value: {description: We utilize it.}}
              schema:
                default: {description: We utilize it.}
                properties:
                  example: {description: We «utilize» it.}
                  description: {description: null, enum: [{description: We utilize it.}]}
"""
BARE = API.replace("«", "").replace("»", "")
NAMED = "metadata: {interfaces: [api/*]}"


def lint(repo, *arguments):
    return repo.lint(*arguments, "--select", "prose/complex-word")


def marked(text, run):
    lines = text.split("\n")
    for each in sorted(run.json["findings"], key=lambda each: (-each["line"], -each["column"])):
        line, start, end = lines[each["line"] - 1], each["column"] - 1, each["end_column"] - 1
        lines[each["line"] - 1] = f"{line[:start]}«{line[start:end]}»{line[end:]}"
    return "\n".join(lines)


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_yaml_has_exact_positions_and_no_findings_in_data(repo, mark, line_end):
    repo.write("api/shop.yaml", (mark + BARE.replace("\n", line_end)).encode())
    repo.config(NAMED)
    assert marked(BARE, lint(repo)) == API


@pytest.mark.parametrize("indent", [None, 2])
def test_json_has_the_same_findings(repo, indent):
    text = json.dumps(yaml.safe_load(API), indent=indent).replace("\\u00ab", "«").replace("\\u00bb", "»")
    bare = text.replace("«", "").replace("»", "")
    repo.write("shop.json", bare)
    assert marked(bare, lint(repo, "shop.json")) == text


@pytest.mark.slow
@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*" \n\t'\"é😀\xa0\u2028:#u", "\n\n", "a b", "\\ "]), max_size=25).map("".join),
    st.sampled_from([None, "'", '"', "|", ">", "json"]),
    st.booleans(),
)
def test_any_style_of_string_maps_back(before, style, unicode):
    api = {"info": {"description": f"Go {before}\n\nThe needle is here."}}
    if style == "json":
        path, source = "a.json", json.dumps(api, ensure_ascii=not unicode)
    else:
        path, source = "a.yaml", yaml.dump(api, default_style=style, allow_unicode=unicode, width=20)
    document = Document(path, source)
    at = document.written.index("needle")
    assert document.flat.span(at, at + 6) == (source.index("needle"), source.index("needle") + 6)


@pytest.mark.slow
def test_only_files_that_the_config_names_and_their_parts_are_read(repo):
    said = "description: We utilize it.\n"
    paths = (
        "paths: {/a: {$ref: '../parts/a.yaml#/a'}}\ncomponents: {examples: {a: {$ref: ../parts/b.yaml}}}\n"
    )
    repo.write("api/shop.yaml", f"openapi: 3.0.0\ninfo:\n  {said}{paths}")
    repo.write("api/settings.yaml", said)
    repo.write("parts/a.yaml", f"a:\n  {said}")
    repo.write("parts/b.yaml", said)
    repo.write("README.md", "Hello.\n")
    assert not lint(repo, ".").json["findings"]
    for config, expected in (
        (NAMED, {"api/shop.yaml", "parts/a.yaml"}),
        ("prose: {paths: [api/**]}", {"api/shop.yaml"}),
        ("prose: {paths: [api/**, parts/**]}", {"api/shop.yaml", "parts/a.yaml"}),
        (f"{NAMED}\nprose: {{paths: [README.md]}}", set()),
        (f"{NAMED}\noverrides: [{{paths: [api/**], prose: {{allow: [utilize]}}}}]", {"parts/a.yaml"}),
    ):
        repo.config(config)
        for arguments in ((), (".",)):
            assert {each["path"] for each in lint(repo, *arguments).json["findings"]} == expected
    assert "not in a known format" in str(lint(repo, "api/settings.yaml"))


def test_a_fix_changes_only_words_that_are_safe_to_change(repo):
    text = """\
openapi: 3.0.0
tags:
  - description: We {0} the pool for the shop.
  - description: 'We have a shop, and we {0} the pool.'
  - description: >
      We have a shop, and
      we {0} the pool.
  - description: &shared We utilize the pool for the shop.
  - description: *shared
  - description: "They said this:\\n\\n> We utilize the pool for the shop."
  - description: We open the acme for the day.
"""
    repo.write("api/shop.yaml", text.format("utilize"))
    own = "{id: a, phrases: [acme], use: 'shop: #1', fix: true, message: No.}"
    repo.config(f"{NAMED}\nprose: {{rules: [{own}]}}")
    repo.lint("--fix")
    assert repo.read("api/shop.yaml") == text.format("use")


def test_a_comment_suppresses_the_next_description_and_headings_have_no_order(repo):
    repo.write(
        "shop.yml",
        "swagger: '2.0'\ntags:\n  # zag-audit: ignore prose/complex-word: a quotation\n"
        "  - description: We utilize it.\n  - description: We utilize it.\n"
        "  - description: '# One'\n  - description: '### Three'\n",
    )
    found = repo.lint("shop.yml").json["findings"]
    assert [(each["rule"], each["line"]) for each in found] == [("prose/complex-word", 5)]


def test_a_broken_file_is_named_with_its_line(repo):
    repo.write("shop.yaml", "openapi: 3.0.0\ninfo: {description: 'We\n")
    run = repo.run("lint", "shop.yaml")
    assert "not valid YAML" in str(run) and "shop.yaml:3" in str(run)
