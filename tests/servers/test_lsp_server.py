"""`zag-audit lsp`, as a real client of the protocol meets it."""

import pytest

from tests.support.editor import editing

WORD = "prose/complex-word"
PAGE = "We utilize the tool.\n"
CONCEPTS = "concepts:\n  - {id: ledger, definition: record of evidence, deprecated: [logbook]}\n"
THEME = ":root { /* 😀 */ --card: #fff; --card-foreground: %s; }\n"


@pytest.fixture
def editor(repo):
    with editing(repo) as editor:
        yield editor


@pytest.mark.slow
def test_unsaved_text_gets_the_findings_of_the_command_line(repo, editor):
    repo.write("a.md", "Fine.\n").write("vocab/concepts.yaml", CONCEPTS)
    text = "# Title\n\n### Deep\n\nWe utilize the logbook in order to see [here](x.md).\n"
    expected = repo.lint("--stdin-name", "a.md", "-", stdin=text.encode()).json["findings"]
    found = editor.type("a.md", text)
    assert len(found) >= 4
    assert [(d.code, d.range.start.line + 1, d.range.start.character + 1, d.message) for d in found] == [
        (f["rule"], f["line"], f["column"], f"{f['message']} {f['hint']}") for f in expected
    ]
    assert repo.read("a.md") == "Fine.\n"
    assert editor.type("a.md", "Fine again.\n") == []
    editor.send("a.md", PAGE)
    editor.until(lambda: editor.rules("a.md") == [WORD])
    editor.close("a.md")
    editor.until(lambda: editor.rules("a.md") == [])


def test_positions_and_fixes_are_right_in_utf16(editor):
    for text in (
        "😀 𝒜 We utilize the tool.\n",
        "\ufeffWe utilize the tool.\n",
        "\ufeff# 😀\r\n\r\nThe 😀 is é.\r\nSo 😀 we utilize the tool.\r\n",
        "It is one.\u2028It is two.\x0c\x85\n\nWe utilize the tool.",
        "It is one.\r\rWe utilize the tool.\r",
    ):
        (found,) = editor.type("é 😀.md", text)
        assert editor.covered("é 😀.md", found.range) == "utilize"
        assert WORD in editor.hover("é 😀.md", found.range.start.line, found.range.start.character)
        assert not editor.hover("é 😀.md", found.range.start.line, found.range.start.character - 1)
        fix = editor.actions("é 😀.md", found.range)['Write "use"']
        (fix_all,) = editor.actions("é 😀.md", found.range, ["source.fixAll"]).values()
        for action in fix, fix_all:
            assert editor.after("é 😀.md", action) == text.replace("utilize", "use")


def test_a_fix_that_the_guards_refuse_is_not_offered(editor):
    (found,) = editor.type("a.md", "She wrote this.\n\n> We utilize the tool.\n")
    assert all(title.startswith("Ignore") for title in editor.actions("a.md", found.range))
    assert editor.actions("a.md", found.range, ["source.fixAll"]) == {}


@pytest.mark.slow
def test_an_ignore_comment_fits_its_format_and_works_only_with_a_reason(editor):
    for name, marked in (
        ("a.md", "# Title\r\n\r\n<!-- @ -->\r\nIt is so.\r\nWe utilize the tool.\r\n"),
        ("a.md", "\ufeff<!-- @ -->\n# We utilize the tool\n"),
        ("a.md", "- One.\n- We utilize the **tool**. <!-- @ -->\n- Three.\n"),
        ("a.md", "| A | B |\n| - | - |\n| We utilize the tool <!-- @ --> | Two |\n"),
        ("a.md", "---\n# @\ntitle: We utilize the tool\n---\n\nFine.\n"),
        ("a.mdx", "Fine.\n\n{/* @ */}\nWe utilize the tool.\n"),
        ("a.rst", "Fine.\n\n.. @\n\n- One.\n\n- We utilize the tool.\n"),
        ("a.adoc", "= Title\n\n// @\n* One.\n* We utilize the tool.\n"),
        ("a.html", "<p>We utilize the tool. <!-- @ --></p>\n"),
        ("a.txt", "Fine.\n\n# @\nWe utilize the tool.\n"),
    ):
        text = marked.replace("// @\n", "")
        for comment in ("<!-- @ -->\r\n", " <!-- @ -->", "<!-- @ -->\n", "# @\n", "{/* @ */}\n", ".. @\n\n"):
            text = text.replace(comment, "")
        (found,) = editor.type(name, text)
        actions = editor.actions(name, found.range)
        chosen = editor.after(name, actions[f"Ignore {WORD} here: it is a quotation"])
        blank = editor.after(name, actions[f"Ignore {WORD} here: type your own reason"])
        assert chosen == marked.replace("@", f"zag-audit: ignore {WORD}: a quotation")
        assert editor.type(name, chosen) == []
        assert {each.code for each in editor.type(name, blank)} == {WORD, "prose/unused-suppression"}


def test_hover_gives_the_help_of_a_rule_and_the_definition_of_a_term(repo, editor):
    repo.write("vocab/concepts.yaml", CONCEPTS)
    editor.type("a.md", "😀 The ledgers are in the logbook, not `ledger`.\n")
    assert editor.hover("a.md", 0, 7) == "ledger\nrecord of evidence"
    help = repo.run("explain", "prose/deprecated-term", "--format", "json").json["help"]
    assert editor.hover("a.md", 0, 27) == f"prose/deprecated-term\n{help}\n\nledger\nrecord of evidence"
    assert [editor.hover("a.md", *place) for place in ((0, 1), (0, 42), (0, 999), (99, 0))] == [None] * 4


def test_an_unsaved_theme_and_vocabulary_are_checked(repo, editor):
    repo.config("themes: [{path: theme.css}]").write("theme.css", THEME % "#000")
    repo.write("vocab/concepts.yaml", CONCEPTS)
    (faint,) = editor.type("theme.css", THEME % "#ccc")
    assert faint.code == "theme/contrast"
    assert editor.covered("theme.css", faint.range) in ("#ccc", "--card-foreground")
    assert editor.type("theme.css", THEME % "#111") == []
    (bare,) = editor.type("vocab/concepts.yaml", "concepts:\n  - {id: ledger}\n")
    assert (bare.code, bare.range.start.line) == ("terms/missing-definition", 1)
    (broken,) = editor.type("vocab/concepts.yaml", "concepts:\n  - {id: [\n")
    assert (broken.code, broken.severity) == (None, 1)
    # A page is held to the saved vocabulary.
    assert [each.code for each in editor.type("a.md", "Read the logbook.\n")] == ["prose/deprecated-term"]


def test_what_the_gate_leaves_out_or_accepts_is_not_shown(repo, editor):
    repo.config(f"""
        exclude: [old/]
        waivers:
          - {{rule: {WORD}, paths: [waived.md], reason: legal, owner: docs, expires: 2999-01-01}}
          - {{rule: {WORD}, paths: [ended.md], reason: legal, owner: docs, expires: 2020-01-01}}
    """)
    repo.write(".gitignore", "build/\n").write("waived.md", "Fine.\n").write("ended.md", "Fine.\n")
    for name in ("known.md", "old/a.md", "build/a.md", "LICENSE.md", "code.py", "../outside.md"):
        repo.write(name, PAGE)
    assert repo.run("baseline").status == 0
    for name in ("known.md", "waived.md", "old/a.md", "old/new.md", "build/a.md", "LICENSE.md", "code.py"):
        assert editor.type(name, PAGE) == [], name
    assert editor.type("../outside.md", PAGE) == []
    assert len(editor.type("ended.md", PAGE)) == 1
    (new,) = editor.type("known.md", f"They utilize a pen.\n\n{PAGE}")
    assert new.range.start.line == 0


def test_a_change_on_disk_is_followed_with_no_word_from_the_editor(repo, editor):
    text = "We utilize the logbook.\n"
    editor.type("a.md", text)
    for change, rules in (
        (lambda: repo.write("vocab/concepts.yaml", CONCEPTS), [WORD, "prose/deprecated-term"]),
        (lambda: repo.config(f"rules: {{{WORD}: off}}"), ["prose/deprecated-term"]),
        (lambda: repo.write("a.md", text).run("baseline"), []),
    ):
        change()
        editor.until(lambda rules=rules: editor.rules("a.md") == rules)


def test_a_broken_setting_is_shown_once_and_the_server_lives_on(repo, editor):
    for name, content in (
        ("zag-audit.yaml", "rules: [\n"),
        ("zag-audit.yaml", "exclude: []\nrules: {prose/nonsense: off}\n"),
        (".workspace/baseline.json", "{"),
    ):
        repo.write(name, content)
        editor.client.messages.clear()
        for text in ("Fine.\n", PAGE):
            (error,) = editor.type("a.md", text)
            assert error.message.startswith(f"This file was not checked in full. {name}:")
        (message,) = editor.client.messages
        assert message.message.startswith(f"{name}:")
        (repo.root / name).unlink()
        assert [each.code for each in editor.type("a.md", PAGE)] == [WORD]
    assert "zero byte" in editor.type("a.md", "a\0b")[0].message


def test_the_root_is_the_one_that_the_command_line_finds(repo):
    repo.config(f"rules: {{{WORD}: error}}").write("docs/inner/zag-audit.yaml", "plugins: [absent]\n")
    with editing(repo, "docs") as editor:
        (found,) = editor.type("docs/inner/a.md", PAGE)
        assert (found.code, found.severity) == (WORD, 1)
    with editing(repo, None) as editor:
        assert editor.type("docs/a.md", PAGE)[0].severity == 1


def test_only_a_saved_config_loads_a_plug_in_and_never_from_the_repository(repo):
    ran = repo.root / "ran"
    repo.write("lib/own_rules.py", f"open({str(ran)!r}, 'w')\n")
    repo.write("lib/own_rules-1.dist-info/METADATA", "Name: own-rules\nVersion: 1\n")
    repo.write("lib/own_rules-1.dist-info/entry_points.txt", "[zag_audit.plugins]\nown = own_rules:RULES\n")
    with editing(repo, PYTHONPATH=str(repo.root / "lib")) as editor:
        assert editor.type("zag-audit.yaml", "plugins: [own-rules]\n") == []
        assert [each.code for each in editor.type("a.md", PAGE)] == [WORD]
        repo.config("plugins: [own-rules]")
        assert "runs none of a repository's code" in editor.type("a.md", PAGE)[0].message
    assert not ran.exists()


def test_a_vale_style_is_run_explained_and_followed(repo, editor):
    rule = "extends: substitution\nmessage: Use '%s'.\naction: {name: replace}\nswap:\n  widget: gadget\n"
    repo.config("prose: {vale: .vale.ini}").write("styles/House/Words.yml", rule)
    repo.write(".vale.ini", "StylesPath = styles\n[*.md]\nBasedOnStyles = House\n")
    text = "So 😀 we open the widget on the desk.\n"
    (found,) = editor.type("a.md", text)
    assert [found.code] == repo.lint("--stdin-name", "a.md", "-", stdin=text.encode()).rules
    assert (found.code, editor.covered("a.md", found.range)) == ("vale/House.Words", "widget")
    assert "styles/House/Words.yml" in editor.hover("a.md", 0, found.range.start.character)
    fix, ignore, *_ = editor.actions("a.md", found.range).values()
    assert editor.after("a.md", fix) == text.replace("widget", "gadget")
    assert editor.type("a.md", editor.after("a.md", ignore)) == []
    repo.write("styles/House/Desk.yml", "extends: existence\nmessage: No.\ntokens: [desk]\n")
    assert [each.code for each in editor.type("a.md", text)] == ["vale/House.Words", "vale/House.Desk"]
    assert editor.client.messages == []
    repo.write("styles/House/Words.yml", "extends: [\n")
    for _ in range(2):
        assert [each.code for each in editor.type("a.md", text)] == ["vale/House.Desk"]
    (message,) = editor.client.messages
    assert message.message.startswith("vale/House.Words did not run on a.md: House.Words is broken")


def test_a_misspelt_word_gets_guesses_that_only_a_person_applies(repo, editor):
    repo.config("prose: {vale: .vale.ini}").write("styles/config/vocabularies/Shop/accept.txt", "AcmeQL\n")
    repo.write(".vale.ini", "StylesPath = styles\nVocab = Shop\n[*.md]\nVale.Spelling = YES\n")
    text = "Recieve 😀 the chagnelog from Acmeqll. It doesnt’t rec*ie*ve it.\r\n"
    *words, with_markup = editor.type("a.md", text)
    for found, right in zip(words, ["Receive", "changelog", "AcmeQL", "doesn’t"], strict=True):
        wrong = editor.covered("a.md", found.range)
        guess = editor.actions("a.md", found.range)[f'Change "{wrong}" to "{right}"']
        assert editor.after("a.md", guess) == text.replace(wrong, right) and not guess.is_preferred
    assert all(title.startswith("Ignore") for title in editor.actions("a.md", with_markup.range))
    repo.write("a.md", "We recieve it.\n")
    assert repo.lint("a.md", "--fix").rules == ["vale/Vale.Spelling"]
    assert repo.read("a.md") == "We recieve it.\n"


def test_the_descriptions_in_an_unsaved_openapi_file_are_checked(repo, editor):
    api = "openapi: 3.1.0\ninfo:\n  title: Shop\n  version: '1'\n  description: %s\npaths: {}\n"
    repo.config("prose: {paths: [api.yaml]}").write("api.yaml", api % "Fine.")
    (found,) = editor.type("api.yaml", api % "So 😀 we utilize the tool.")
    assert editor.covered("api.yaml", found.range) == "utilize"


def test_a_suffix_from_vales_formats_is_checked_and_a_repeated_word_shows_once(repo, editor):
    repo.config("prose: {vale: .vale.ini}")
    repo.write(".vale.ini", "[formats]\nmdoc = md\n[*.md]\nVale.Repetition = YES\n")
    assert [each.code for each in editor.type("a.mdoc", "Open the the door.\n")] == ["vale/Vale.Repetition"]
    (found,) = editor.type("a.mdoc", f"`utilize`\n\n{PAGE}")
    ignore = editor.actions("a.mdoc", found.range)[f"Ignore {WORD} here: it is a quotation"]
    assert editor.type("a.mdoc", editor.after("a.mdoc", ignore)) == []


def test_a_runaway_rule_is_named_once_and_left_out_until_it_changes(repo, editor):
    rule = "extends: existence\nmessage: No.\nraw: ['%s']\n"
    repo.config("prose: {vale: .vale.ini}").write("styles/House/Slow.yml", rule % "(a|aa)+$")
    repo.write(".vale.ini", "StylesPath = styles\n[*.md]\nBasedOnStyles = House\n")
    text = f"{PAGE}\n{'a' * 80}!\n"
    assert [each.code for each in editor.type("a.md", text)] == [None, WORD]
    repo.write(".gitignore", "build/\n")  # the server reads all settings again
    (found,) = editor.type("a.md", f"{text}\nIt is a\n")
    assert list(editor.actions("a.md", found.range, ["source.fixAll"])) == ["Make all safe fixes"]
    (message,) = editor.client.messages
    assert all(words in message.message for words in ("House.Slow", "leaves the rule out"))
    repo.write("styles/House/Slow.yml", rule % "a{80}")
    assert [each.code for each in editor.type("a.md", text)] == [WORD, "vale/House.Slow"]
