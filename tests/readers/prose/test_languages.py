"""Tests that text in another language gets no English finding and no fix, and that English loses none."""

import pytest

from zag_audit.readers.prose.document import Document

FRENCH = "Le serveur utilise le cache quand la tâche commence."
ENGLISH = "We utilize a pool."


def lines(run):
    return [finding["line"] for finding in run.json["findings"]]


def unread(run):
    return [row["path"] for row in run.json["not_read"]]


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        "Le serveur utilise le cache.",
        "Utilize o comando para criar um RTO no servidor.",
        "El RTO se revisa el 03/04/2027 con los clientes.",
        "Il valore di RTO non è ancora stato scelto.",
        "Der RTO wird am 03/04/2027 geprüft, was in der Regel reicht.",
        "De RTO is in het plan of in de lijst te vinden.",
        "Valoarea RTO este stabilită de echipă.",
        "El valor RTO és al pla de l'equip.",
        "Значение RTO указано в плане команды.",
        "RTO の値はチームの計画に書かれています。",
        "# Cache\n\n- Utilise RTO\n\n" + FRENCH + "\n\n| Nom |\n| - |\n| Commence |",
    ],
)
def test_another_language_is_not_tested_and_the_file_is_named(repo, text):
    run = repo.write("a.md", text).lint("a.md", "--fix")
    assert (lines(run), unread(run), repo.read("a.md")) == ([], ["a.md"], text)
    results = {check["rule"]: check["result"] for check in run.json["checks"]}
    assert results["prose/complex-word"] == "not-tested"


@pytest.mark.parametrize(
    "text",
    [f"{FRENCH}\n\n{{}}\n\n{FRENCH}", f"{{}} It is the one that we have had for all of this year. {FRENCH}"],
)
def test_a_mixed_page_is_fixed_only_in_its_english(repo, text):
    run = repo.write("a.md", text.format(ENGLISH)).run("lint", "a.md", "--fix")
    assert repo.read("a.md") == text.format("We use a pool.")
    assert run.status == 0 and "a.md: holds another language" in run.out + run.err


def test_an_abbreviation_in_a_translation_does_not_hide_its_first_english_use(repo):
    assert lines(repo.write("a.md", "Le RTO est dans le plan.\n\nKeep the RTO low.").lint("a.md")) == [3]


@pytest.mark.parametrize(
    "text",
    [
        "Ludwig Mies van der Rohe, José de la Cruz and Zoë Müller",
        "- Centre national de la recherche scientifique\n- Banco do Brasil\n- Los Angeles",
        "English | Français | Русский | 简体中文 | 日本語",
        "| Code | Greeting |\n| - | - |\n| de, es, la | Merci pour votre aide |",
        "Café résumé\n\nDe facto standard\n\nSans serif",
        "Release notes; new features, bug fixes, removals; upgrade steps; known issues; changelog format.",
    ],
)
def test_names_and_fragments_leave_a_page_english(repo, text):
    run = repo.write("a.md", f"# Utilize caches\n\n{text}\n\n{ENGLISH}").lint("a.md")
    assert (len(lines(run)), unread(run)) == (2, [])


@pytest.mark.parametrize(("path", "found"), [("docs/pt-BR/a.md", []), ("README.pt.md", []), ("a.md", [1])])
def test_a_fragment_takes_its_language_from_its_path_and_gets_no_fix(repo, path, found):
    run = repo.write(path, "Utilize containers").lint(".", "--fix")
    assert (lines(run), repo.read(path)) == (found, "Utilize containers")


def test_an_override_sets_the_language_of_its_paths(repo):
    repo.write("x/a.md", ENGLISH).write("y/a.md", FRENCH).write("a.md", FRENCH)
    overrides = "[{paths: [x/**], prose: {language: fr}}, {paths: [y/**], prose: {language: en}}]"
    run = repo.config(f"prose: {{language: en}}\noverrides: {overrides}").lint(".", "--fix")
    assert {finding["path"] for finding in run.json["findings"]} == {"y/a.md"}
    assert (unread(run), repo.read("y/a.md")) == (["a.md", "x/a.md"], FRENCH)


def test_a_language_that_does_not_exist_is_an_error(repo):
    run = repo.write("a.md", ENGLISH).config("prose: {language: frnch}").run("lint", ".")
    assert run.status == 2 and 'zag-audit.yaml:1:19: error: Unknown language "frnch"' in run.err


@pytest.mark.parametrize(("language", "word", "found"), [("en", "serveur", [1]), ("fr", "service", [])])
def test_a_teams_rule_reports_in_any_language_and_fixes_only_in_its_own(repo, language, word, found):
    rule = "{id: a, message: M, phrases: serveur, use: service, fix: true}"
    repo.config(f"prose: {{language: {language}, rules: [{rule}]}}").write("a.md", FRENCH)
    assert lines(repo.lint("a.md", "--fix")) == found
    assert repo.read("a.md") == FRENCH.replace("serveur", word)


def test_a_span_that_declares_a_language_is_hidden_except_for_english_inside_it():
    document = Document("a.md", "We say bon appetit or enjoy it here.")
    document.flat.languages += [(7, 30, "fr"), (19, 27, "en")]
    assert document.in_english.text.replace("\x1a", "#") == "We say ########### or enjoy ## here.\n"
