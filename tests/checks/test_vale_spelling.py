"""Vale's `spelling` rules and its built-in style, through `lint --vale`."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

RULE = "extends: spelling\nmessage: Odd '%s'.\n"
STANDARD = """
id: house
title: House style
edition: "1"
status: published
covers: our style
requirements: [{id: plain, statement: The docs are plain., checks: [vale/Shop.Words]}]
"""
AFF = "SFX S Y 1\nSFX S 0 s .\n"


def setup(repo, text, styles="Shop", rule="", core="", section=""):
    repo.write(".vale.ini", f"StylesPath = styles\n{core}\n[*.md]\nBasedOnStyles = {styles}\n{section}")
    repo.write("styles/Shop/Words.yml", RULE + rule)
    repo.write("a.md", text + "\n")


def dictionary(repo, name, words="2\nzorb/S\nblüp\n"):
    repo.write(f"{name}.aff", AFF)
    repo.write(f"{name}.dic", words)


def found(repo, rule="Shop.Words", **options):
    """Return the text that each finding of a rule covers."""
    run = repo.lint("a.md", "--vale", ".vale.ini", "--select", f"vale/{rule}", **options)
    assert run.result(f"vale/{rule}") != "not-tested"
    lines = repo.read("a.md").split("\n")
    return [lines[f["line"] - 1][f["column"] - 1 : f["end_column"] - 1] for f in run.json["findings"]]


def test_each_unknown_word_is_reported_in_its_own_place(repo):
    setup(repo, "Teh cat isn’t (“teh”) `tehh`'s dog, teh!\n\nNor JSONX, GitHubb, zorb2, x.zorb or Drr. Who.")
    assert found(repo) == ["Teh", "teh", "teh"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("", ["zorbs", "Zorb", "qux"]),
        ("custom: true", ["zorbs", "Zorb", "qux", "blüp", "QZX", "жук"]),
        ("filters: ['^[zZ]orb']", ["qux"]),
        ("dictionaries: [own]", ["The", "qux"]),
        ("dictionaries: [own]\nappend: true\ncustom: true", ["qux", "QZX", "жук"]),
        ("dictionaries: [other]\ndicpath: lists\nappend: true", ["zorbs", "Zorb"]),
        ("aff: config/dictionaries/own.aff\ndic: lists/other.dic", ["The", "zorbs", "Zorb"]),
        ("ignore: mine.txt", ["zorbs"]),
        ("ignore: [config/ignore/mine.txt, absent.txt]", ["zorbs"]),
    ],
)
def test_the_keys_of_a_rule(repo, rule, expected):
    setup(repo, "The zorbs Zorb qux blüp QZX жук 0x1f 12", rule=rule)
    dictionary(repo, "styles/config/dictionaries/own")
    dictionary(repo, "styles/lists/other", "\ufeffqux\r\n")  # with no count of words
    repo.write("styles/config/ignore/mine.txt", "\ufeffzorb\r\nqux \r\n")
    assert found(repo) == expected


def test_a_missing_dictionary_is_not_tested_until_dicpath_has_it(repo):
    setup(repo, "zorbs qux", rule="dictionaries: [own]")
    said = " ".join(repo.run("lint", "a.md", "--vale", ".vale.ini").out.split())
    assert "Not tested" in said and "own.aff is missing" in said and "vale sync" in said
    dictionary(repo, "elsewhere/own")
    assert found(repo, env={"DICPATH": str(repo.root / "elsewhere")}) == ["qux"]


def test_the_default_knows_ordinary_software_words_and_not_their_misspellings(repo):
    right = "Kubernetes's schemas, dropdowns, SDKs, subpaths, changelog and metadata are backported."
    wrong = ["shemas", "dropdwon", "changlog", "metdata", "Kubernets", "proxyed", "formated", "untill"]
    setup(repo, " ".join([right, *wrong]))
    assert found(repo) == wrong


def test_the_default_accepts_british_spellings_and_a_named_dictionary_does_not(repo):
    right = "Behaviour organisation's analysed centred cancelled licences enrolment catalogued greyed"
    wrong = ["authour", "humourous", "cancell", "sise", "organisaton", "entred", "licenced", "programmme"]
    setup(repo, " ".join([right, *wrong]))
    assert found(repo) == wrong
    setup(repo, "color colour", rule="dictionaries: [own]")
    dictionary(repo, "styles/config/dictionaries/own", "color\n")
    assert found(repo) == ["colour"]


def test_the_default_takes_no_words_from_the_machine(repo):
    setup(repo, "The zorbs are arbitral.")  # Debian's hunspell-en-us has the last word
    dictionary(repo, "elsewhere/en_US")
    assert found(repo, env={"DICPATH": str(repo.root / "elsewhere")}) == ["zorbs", "arbitral"]


@pytest.mark.slow
@pytest.mark.parametrize("package", ["hunspell", "spylls"])
def test_without_the_extra_the_rule_is_not_tested_and_the_command_is_named(repo, package):
    setup(repo, "The the qux.", styles="Vale")
    code = f"import sys; sys.modules['{package}'] = None; from zag_audit.cli.audit.main import main; main()"
    said = " ".join(repo.sh(sys.executable, "-c", code, "lint", "a.md", "--vale", ".vale.ini").out.split())
    assert "Not tested" in said and "pip install chunspell spylls" in said and "vale/Vale.Repetition" in said


@pytest.mark.slow
def test_the_built_in_style(repo):
    text = "We use acmeql and AcmeQL, pyzorb, Pyzorb and PYZORB. Go, go, GO."
    text += " The the qux, zorbs, flib and whitelist."
    setup(repo, text, styles="Vale", core="Vocab = Shop")
    repo.write("styles/config/vocabularies/Shop/accept.txt", "AcmeQL\n[Pp]yzorb\nGo\ngo\n")
    repo.write("styles/config/vocabularies/Shop/reject.txt", "(?:white|black)list\n")
    repo.write("styles/config/ignore/deep/more.txt", "flib\nwhitelist\n")
    dictionary(repo, "styles/config/dictionaries/own")
    assert found(repo, "Vale.Spelling") == ["qux"]
    assert found(repo, "Vale.Terms") == ["acmeql", "PYZORB", "GO"]
    assert found(repo, "Vale.Avoid") == ["whitelist"]
    assert found(repo, "Vale.Repetition") == ["The the"]


@pytest.mark.parametrize(
    ("styles", "section", "expected"),
    [
        ("Shop", "Shop.Words = NO\nVale.Repetition = YES", {"vale/Vale.Repetition"}),
        ("Vale", "Vale.Repetition = NO", {"vale/Vale.Spelling"}),
        ("Shop", "", {"vale/Shop.Words"}),
    ],
)
def test_a_section_chooses_among_the_built_in_rules(repo, styles, section, expected):
    setup(repo, "The the qux.", styles=styles, section=section)
    run = repo.lint("a.md", "--vale", ".vale.ini", "--select", "vale")
    assert {finding["rule"] for finding in run.json["findings"]} == expected


@pytest.mark.slow
def test_evidence_goes_stale_with_a_list_of_words(repo):
    setup(repo, "The qux.", rule="ignore: words.lst")
    repo.write("words.lst", "qux\n")
    repo.write("standards/registry/house.yaml", STANDARD)
    repo.config("prose: {vale: .vale.ini}\nstandards: [house]\n").commit()
    assert repo.check("--record").status == 0
    for status in ("passed", "stale"):
        assert repo.run("evidence", "--format", "json").json["requirements"][0]["status"] == status
        repo.write("words.lst", "zorb\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "changed"),
    [
        ("", "spylls/hunspell/data/en/en_US.dic"),
        ("dictionaries: [own]\nappend: true", "spylls/hunspell/data/en/en_US.aff"),
        ("dictionaries: [own]\nappend: true", "own.dic"),
    ],
)
def test_evidence_goes_stale_with_a_dictionary_outside_the_repository(repo, tmp_path_factory, rule, changed):
    def machine():
        folder = tmp_path_factory.mktemp("machine")
        shutil.copytree(Path(find_spec("spylls").origin).parent, folder / "spylls")
        (folder / "own.aff").write_text(AFF)
        (folder / "own.dic").write_text("1\nzorb\n")
        return folder

    def status(folder):
        env = {"PYTHONPATH": str(folder), "DICPATH": str(folder)}
        return repo.run("evidence", "--format", "json", env=env).json["requirements"][0]["status"]

    setup(repo, "The cat.", rule=rule)
    repo.write("standards/registry/house.yaml", STANDARD)
    repo.config("prose: {vale: .vale.ini}\nstandards: [house]\n").commit()
    first, second = machine(), machine()
    assert repo.check("--record", env={"DICPATH": str(first)}).status == 0
    assert status(second) == "passed"
    (second / changed).write_bytes((second / changed).read_bytes() + b"qux\n")
    assert status(second) == "stale"


def test_a_term_with_two_accepted_forms_names_both(repo):
    setup(repo, "Open a Websocket.", styles="Vale", core="Vocab = Shop")
    repo.write("styles/config/vocabularies/Shop/accept.txt", "WebSocket\nwebsocket\n")
    run = repo.lint("a.md", "--vale", ".vale.ini", "--select", "vale/Vale.Terms")
    assert [f["message"] for f in run.json["findings"]] == [
        "Use 'WebSocket' or 'websocket' instead of 'Websocket'."
    ]
