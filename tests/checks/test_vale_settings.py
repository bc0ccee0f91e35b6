"""A team's .vale.ini: which rules run on which file, at which level, and what is said of the rest."""

import json

import pytest

AVOID = "extends: existence\nmessage: \"Drop '%s'.\"\nlink: https://example.com/avoid\ntokens: [simply]\n"
SWAP = "extends: substitution\nmessage: Use %s.\nlevel: error\nignorecase: true\nswap: {utilize: use}\n"
ACTION = "action: {name: replace}\n"
BASE = "StylesPath = styles\n[*]\nBasedOnStyles = Shop\n"
STANDARD = """
id: house
title: House style
edition: "1"
status: published
covers: our style
requirements: [{id: plain, statement: The docs are plain., checks: [vale/Shop.Avoid]}]
"""
TEXT = "We simply do it.\n"


@pytest.fixture
def shop(repo):
    repo.write("styles/Shop/Avoid.yml", AVOID).write(".vale.ini", BASE).write("a.md", TEXT)
    return repo.config("prose: {vale: .vale.ini}\n")


def found(repo):
    return [(f["path"], f["severity"]) for f in repo.lint("--select", "vale").json["findings"]]


@pytest.mark.parametrize(
    ("glob", "paths"),
    [
        ("*.md", ["a.md", "docs/b.md", "docs/old/c.md"]),
        ("*.{txt,rst}", ["d.txt"]),
        ("docs/*.md", ["docs/b.md", "docs/old/c.md"]),
        ("**/docs/*.md", ["docs/b.md"]),
        ("docs/**/*.md", ["docs/b.md", "docs/old/c.md"]),
        ("{a.md,docs/old/**}", ["a.md", "docs/old/c.md"]),
        ("!docs/*", ["a.md", "d.txt"]),
        ("[a-c].m?", ["a.md"]),
    ],
)
def test_a_section_applies_to_the_files_that_vale_gives_it(shop, glob, paths):
    for name in ("docs/b.md", "docs/old/c.md", "d.txt"):
        shop.write(name, TEXT)
    shop.write(".vale.ini", f"StylesPath = styles\n[{glob}]\nBasedOnStyles = Shop\n")
    assert [path for path, _ in found(shop)] == paths


@pytest.mark.parametrize(
    ("ini", "level"),
    [
        (BASE, "warning"),
        (BASE + "Shop.Avoid = error ; louder\n", "error"),
        (BASE + "Shop.Avoid = suggestion\n", "note"),
        ("MinAlertLevel = warning\n" + BASE + "Shop.Avoid = suggestion\n", None),
        ("MinAlertLevel = error\n" + BASE, None),
        (BASE + "[*.md]\nShop.Avoid = NO\n", None),
        (BASE + "[*.md]\nBasedOnStyles =\n", None),
        (BASE + '[*.md]\nBasedOnStyles = ""\nShop.Avoid = YES\n', "warning"),
        (BASE + "[*.txt]\nShop.Avoid = error\n", "warning"),
        ("StylesPath = styles\n[*.md]\nShop.Avoid = YES\n[*]\nShop.Avoid = NO\n", "warning"),
        ("\ufeff" + BASE.replace("\n", "\r\n").replace("= Shop", "= Shop, \\\r\n  Shop"), "warning"),
        (BASE + "TokenIgnores = nothing, \\\n  (We \\w+)\n", None),
        (BASE + "BlockIgnores = (?s)We.*?it\n", None),
    ],
)
def test_the_settings_give_a_rule_its_level(shop, ini, level):
    assert found(shop.write(".vale.ini", ini)) == ([("a.md", level)] if level else [])


def test_only_an_error_fails_unless_the_command_says_otherwise(shop):
    assert shop.lint("--select", "vale").status == 0
    assert shop.lint("--select", "vale", "--fail-on", "warning").status == 1
    assert shop.config("prose: {vale: .vale.ini}\nrules: {vale/Shop.Avoid: error}").check().status == 1


def test_settings_in_a_folder_are_read_from_the_command_line(repo):
    repo.write("docs/s/Shop/Avoid.yml", AVOID).write("docs/guide/a.md", TEXT).write("b.md", TEXT)
    repo.write("docs/.vale.ini", "StylesPath = s\n[guide/*.md]\nBasedOnStyles = Shop\n")
    assert repo.lint("--vale", ".vale.ini", "--select", "vale", cwd="docs").places == ["docs/guide/a.md:1:4"]
    assert "--vale .vale.ini" in repo.run("lint", "--select", "vale").err


def test_a_package_brings_settings_and_the_teams_own_win(shop):
    shop.write("styles/.vale-config/0-Shop.ini", "[*.md]\nBasedOnStyles = Shop\nShop.Avoid = NO\n")
    assert found(shop.write(".vale.ini", "StylesPath = styles\n[*.md]\nShop.Avoid = error\n")) == [
        ("a.md", "error")
    ]


@pytest.mark.parametrize("place", ["config/vocabularies", "Vocab"])
def test_an_accepted_word_is_an_exception(shop, place):
    shop.write(f"styles/{place}/Ours/accept.txt", "# ours\r\n[Ss]imply\r\n")
    assert found(shop.write(".vale.ini", "Vocab = Ours\n" + BASE)) == []


@pytest.mark.parametrize("line", ["Shop.Avoid = NO", "BasedOnStyles =", "Shop.Avoid = error"])
def test_a_file_in_another_format_keeps_the_rules_of_its_own_section(shop, line):
    ini = "StylesPath = styles\n[formats]\nmdx = md\n[*.mdx]\nBasedOnStyles = Shop\n[*.md]\n"
    shop.write(".vale.ini", f"{ini}{line}\nTokenIgnores = (simply!)\n").write("b.mdx", f"{TEXT}\nsimply!\n")
    assert [each for each in found(shop) if each[0] == "b.mdx"] == [("b.mdx", "warning")]


def test_formats_and_comment_delimiters(shop):
    text = (
        "`simply`\n\n{# vale off #}\n\nsimply\n\n{# vale on #}\n\n`{# vale off #}`\n\nsimply {# simply #}\n"
    )
    ini = (
        "StylesPath = styles\n[formats]\ntxt = md\n[*.md]\nBasedOnStyles = Shop\nCommentDelimiters = {#, #}\n"
    )
    shop.write(".vale.ini", ini.replace(", #}", ",#}")).write("b.txt", text)
    assert shop.lint("b.txt", "--select", "vale").places == ["b.txt:11:1"]


@pytest.mark.parametrize(
    ("ini", "said"),
    [
        ("Packages = Google\n" + BASE.replace("Shop", "Google"), '"vale --config=.vale.ini sync"'),
        ("Vocab = Gone\n" + BASE, "styles/config/vocabularies/Gone"),
        ("MinAlertLevel = loud\n" + BASE, ".vale.ini:1"),
        (BASE + "StylesPath = x\n", ".vale.ini:4"),
        (BASE + "nonsense\n", ".vale.ini:4"),
        (BASE + "[*.{md]\n", "not a valid glob"),
        ("BasedOnStyles = Shop\n", "belongs in a section"),
    ],
)
def test_wrong_settings_stop_the_run(shop, ini, said):
    run = shop.write(".vale.ini", ini).run("lint")
    assert (run.status, said in run.err) == (2, True), run.err


def test_a_setting_that_is_not_honoured_is_named(shop):
    shop.write(".vale.ini", BASE + "Transform = a.xsl\nShop.Gone = YES\n[*.{md,py}]\nBasedOnStyles = Shop\n")
    messages = " ".join(notice["message"] for notice in shop.lint().json["notices"])
    assert all(name in messages for name in ("Transform", "Shop.Gone", "read .py files"))


def test_each_rule_that_cannot_run_is_named_and_the_others_run(shop):
    for number in range(6):
        shop.write(f"styles/Shop/Odd{number}.yml", "extends: script\nmessage: Odd.\nscript: x\n")
    shop.write("styles/Shop/Torn.yml", "extends: [\n").write(
        "styles/Shop/Open.yml", AVOID.replace("simply", '"(do"')
    )
    run = shop.lint()
    assert run.rules == ["vale/Shop.Avoid"]
    for name in ("Odd0", "Odd5", "Torn", "Open"):
        assert run.result(f"vale/Shop.{name}") == "not-tested"
    untested = shop.run("lint").out.partition("Not tested")[2]
    assert all(f"Shop.{name}" in untested for name in ("Odd0", "Odd5", "Torn", "Open"))


@pytest.mark.slow
def test_a_finding_is_accepted_as_any_other(shop):
    shop.write("b.md", f"<!-- zag-audit: ignore vale/Shop.Avoid: a quotation -->\n{TEXT}").write("c.md", TEXT)
    waiver = "{rule: vale/Shop.Avoid, paths: [c.md], owner: Docs, reason: Old, expires: 2999-01-01}"
    shop.config(f"prose: {{vale: .vale.ini}}\nwaivers: [{waiver}]\n")
    assert shop.check().places == ["a.md:1:4"]
    assert shop.run("baseline", "--select", "vale/Shop.Avoid").status == 0
    assert shop.check().places == []
    shop.commit().write("a.md", f"{TEXT}\nThey simply go.\n")
    assert shop.check("--since", "HEAD", "--no-baseline").places == ["a.md:3:6"]


def test_sarif_and_explain_give_the_rules_link(shop):
    [run] = shop.run("lint", "--select", "vale", "--format", "sarif").json["runs"]
    assert [rule["helpUri"] for rule in run["tool"]["driver"]["rules"]] == ["https://example.com/avoid"]
    assert "https://example.com/avoid" in shop.run("explain", "vale/Shop.Avoid").out


def test_a_replacement_is_a_fix_only_where_ours_would_be(shop):
    text = '# We utilize it\n\nUtilize the tool, and do not write "utilize it all".\n\n> We utilize it.\n'
    shop.write("a.md", text).write("styles/Shop/Swap.yml", SWAP).run("lint", "--fix", "--select", "vale")
    assert shop.read("a.md") == text
    shop.write("styles/Shop/Swap.yml", SWAP + ACTION).run("lint", "--fix", "--select", "vale")
    assert shop.read("a.md") == text.replace("Utilize", "Use")


WORDS = """extends: substitution
message: Use %s.
ignorecase: true
action: {name: replace}
swap: {application: app, admin: administrator, api: API, Email: email, above: preceding, in order to: to,
  it is: "it's", we have: "we've", is not: "isn't", image based: image-based,
  salesman: seller or clerk}
"""
HARMED = """Edit the application.properties file before you start.
Set the value of spring.application in the file.
Write to admin@example.com for help with the account.
Send a request to the /api endpoint of the server.
Call the application() function with the text of the page.
Export the $admin variable in the shell of the server.
Run the tool with mode=admin in the query.
Email notifications can be sent to all users.
The tool has all of the features listed above.
The tool fails at loads above the limit.
The pages are written in order to disk.
Check the box to see how large it is.
The size of it is shown in the table.
Build the image based on the latest tag.
We have two servers in the rack.
The tool is NOT safe for the old projects.
Ask the salesman for the price of the tool.
"""


def test_a_fix_spares_names_of_files_and_addresses_and_keeps_the_sentence_whole(shop):
    spared = HARMED.replace("\n", "\n\n")
    plain = (
        "It is time to restart the image based application. Send an Email if the above step is not done.\n"
    )
    fixed = "It's time to restart the image-based app. Send an email if the preceding step isn't done.\n"
    shop.write("a.md", spared + plain).write("styles/Shop/Words.yml", WORDS)
    shop.run("lint", "--fix", "--select", "vale")
    assert shop.read("a.md") == spared + fixed
    assert len(found(shop)) == HARMED.count("\n")


def test_a_fix_drops_no_comma(shop):
    rule = SWAP.replace("utilize: use", r"'i\.e\.,?': that is") + ACTION + "nonword: true\n"
    text = "The two are coprime (i.e., they share no factor), and it is the last (i.e. the third) pair.\n"
    shop.write("a.md", text).write("styles/Shop/Swap.yml", rule).run("lint", "--fix", "--select", "vale")
    assert shop.read("a.md") == text.replace("i.e. the", "that is the")


def test_a_link_that_shows_its_email_address_is_no_prose(shop):
    shop.write(
        "a.md", "Ask [simply@example.com](mailto:simply@example.com), or [simply ask](mailto:a@b.c).\n"
    )
    assert len(found(shop)) == 1


def test_explain_says_that_only_vale_can_run_a_rule(shop):
    rule = "extends: sequence\nmessage: Write %[1]s, not %[2]s.\ntokens: [{tag: NN}]\n"
    out = shop.write("styles/Shop/Order.yml", rule).run("explain", "vale/Shop.Order").out
    assert "Write ..., not ...." in out
    assert "not tested" in out
    assert "not tested" not in shop.run("explain", "vale/Shop.Avoid").out


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    "name", [".vale.ini", "styles/Shop/Avoid.yml", "styles/config/vocabularies/Ours/accept.txt"]
)
def test_evidence_goes_stale_with_each_file_even_if_git_ignores_it(shop, name):
    shop.write("a.md", "We do it.\n").write(".gitignore", "styles/\n.vale.ini\n")
    shop.write(".vale.ini", "Vocab = Ours\n" + BASE).write(
        "styles/config/vocabularies/Ours/accept.txt", "Shop\n"
    )
    shop.write("standards/registry/house.yaml", STANDARD)
    shop.config("prose: {vale: .vale.ini}\nstandards: [house]\n").commit()

    def status():
        return shop.run("evidence", "--format", "json").json["requirements"][0]["status"]

    assert shop.check("--record").status == 0
    assert status() == "passed"
    shop.write(name, shop.read(name) + "# more\n")
    assert status() == "stale"


@pytest.mark.slow
def test_init_finds_the_settings_and_accepts_todays_findings(repo):
    repo.write("styles/Shop/Swap.yml", SWAP).write(".vale.ini", BASE).write("a.md", "We utilize it.\n")
    assert "Found 1 Vale rule." in repo.run("init").out
    run = repo.check()
    assert (run.status, run.result("vale/Shop.Swap")) == (0, "failed")
    assert repo.write("b.md", "They utilize it.\n").check("--select", "vale").status == 1


def test_init_writes_nothing_until_the_packages_are_there(repo):
    run = repo.write(".vale.ini", "Packages = Shop\n" + BASE).write("a.md", "We utilize it.\n").run("init")
    assert run.status == 2 and "vale --config=.vale.ini sync" in run.err
    assert not (repo.root / "zag-audit.yaml").exists() and not (repo.root / ".workspace").exists()
    assert "Found 1 Vale rule." in repo.write("styles/Shop/Swap.yml", SWAP).run("init").out
    run = repo.check()
    assert (run.status, run.result("vale/Shop.Swap")) == (0, "failed")


def test_init_names_each_rule_that_cannot_run_but_none_that_is_switched_off(repo):
    repo.write(".vale.ini", BASE + "Shop.Off = NO\n").write("a.md", "We utilize it.\n")
    repo.write("styles/Shop/Swap.yml", SWAP).write("styles/Shop/Off.yml", SWAP)
    out = (
        repo.write("styles/Shop/Spell.yml", "extends: spelling\nmessage: M\ndictionaries: [x]")
        .run("init")
        .out
    )
    assert out.count("Not tested") == 1 and "vale/Shop.Spell: the dictionary file x.aff is missing" in out


def test_init_can_leave_vale_out(repo):
    repo.write(".vale.ini", "Packages = Shop\n" + BASE).write("a.md", TEXT)
    assert repo.run("init", "--no-vale").status == repo.check().status == 0
    assert 'name it as "vale"' in repo.run("init").out


@pytest.mark.slow
def test_formats_makes_a_new_suffix_prose_but_not_source_code(shop):
    formats = "[formats]\nmdoc = md\nrest = rst\npy = md\n"
    shop.write(".vale.ini", BASE.replace("[*]", "[*.{md,rest}]") + formats).write("c.py", "simply = 1\n")
    shop.write("docs/b.mdoc", "`simply`\n\nWe simply utilize it.\n").write("d.rest", f".. simply\n\n{TEXT}")
    places = ["docs/b.mdoc:3:4", "docs/b.mdoc:3:11"]
    for run in (shop.lint("docs"), shop.lint("docs/b.mdoc")):
        assert run.places == places
    run = shop.check()
    assert run.places == ["a.md:1:4", "d.rest:3:4", *places]
    assert ['"py = md"' in notice["message"] for notice in run.json["notices"]] == [True]
    assert shop.config("prose: {vale: .vale.ini, paths: [docs/**]}").check().places == places
    assert shop.config("").lint("docs", "--vale", ".vale.ini").places == places


@pytest.mark.parametrize("top", ["", "Packages = Shop\n"])
def test_styles_outside_the_repository_are_refused_with_the_cause(repo, tmp_path, monkeypatch, top):
    (home := tmp_path / "home-styles" / "Shop").mkdir(parents=True)
    (home / "Avoid.yml").write_text(AVOID)
    monkeypatch.setenv("VALE_STYLES_PATH", str(home.parent))
    repo.write(".vale.ini", f"{top}[*]\nBasedOnStyles = Shop\n").write("a.md", TEXT)
    run = repo.run("lint", "--vale", ".vale.ini")
    assert run.status == 2
    assert all(words in run.err for words in ("has no StylesPath", '"StylesPath = styles"'))


def test_a_package_that_brings_all_the_settings_is_missed(repo):
    repo.write(".vale.ini", "StylesPath = styles\nPackages = House\n").write("a.md", TEXT)
    run = repo.run("lint", "--vale", ".vale.ini")
    assert (run.status, 'package "House" is missing' in run.err) == (2, True)


@pytest.mark.slow
def test_an_invalid_pattern_is_named_though_no_text_reaches_it(shop):
    rules = {
        "Token": "existence\ntokens: ['zebra(']",
        "Flags": "existence\ntokens: ['(?i-i:zebra)']",
        "Except": "existence\ntokens: [zebra]\nexceptions: ['a(']",
        "Edit": "existence\ntokens: [zebra]\naction: {name: edit, params: [regex, 'a(', b]}",
        "Swap": "substitution\nswap: {'zebra(': horse}",
        "Count": "occurrence\nscope: heading\nmax: 1\ntoken: 'a('",
        "Again": "repetition\nscope: heading\ntokens: ['a(']",
        "Case": "capitalization\nscope: heading\nmatch: 'a('",
        "Prefix": "capitalization\nscope: heading\nmatch: $title\nprefix: 'a('",
        "Pair": "consistency\neither: {'zebra(': horse}",
        "First": "conditional\nfirst: zebra\nsecond: 'zebra('",
        "Filter": "spelling\nscope: heading\nfilters: ['a(']",
    }
    for name, rule in rules.items():
        shop.write(f"styles/Shop/{name}.yml", f"message: No.\nextends: {rule}\n")
    run = shop.lint()
    assert [name for name in rules if run.result(f"vale/Shop.{name}") != "not-tested"] == []
    shop.write(".vale.ini", "WordTemplate = (%s\n" + BASE).write("a.md", "Fine.\n")
    assert shop.lint().result("vale/Shop.Avoid") == "not-tested"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "shown"), [("error", "vale/Vale.Repetition"), ("warning", "prose/repeated-word")]
)
def test_a_repeated_word_is_shown_once_and_fails_both_rules(shop, level, shown):
    shop.write(".vale.ini", f"{BASE}Vale.Repetition = {level}\n").write("a.md", "Open the the door.\n")
    run, both = shop.check(), ("vale/Vale.Repetition", "prose/repeated-word")
    assert (run.rules, run.status) == ([shown], 1)
    assert [run.result(rule) for rule in both] == ["failed", "failed"]
    assert [shop.lint("--select", rule).rules for rule in both] == [[rule] for rule in both]
    assert shop.run("baseline").status == 0
    assert shop.check().rules == []


def test_a_fault_in_raw_source_names_its_cell(shop):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [text]} for text in ("Fine.", TEXT)]
    shop.write("b.ipynb", json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1))
    shop.write("styles/Shop/Avoid.yml", AVOID + "scope: raw\n")
    shop.config("prose: {vale: .vale.ini, rules: [{id: raw, pattern: simply, scope: [raw], message: No.}]}")
    findings = shop.lint("b.ipynb").json["findings"]
    assert [(each["rule"], each["message"][:10]) for each in findings] == [
        ("custom/raw", "In cell 2:"),
        ("vale/Shop.Avoid", "In cell 2:"),
    ]
