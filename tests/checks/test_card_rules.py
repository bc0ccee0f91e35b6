"""The rule card/unsupported-figure compares a card's figures with the ledger's current measures."""

import pytest

from tests.support.model_cards import CARD, measure, record, with_card

RULE = "card/unsupported-figure"


def messages(repo):
    return [each["message"] for each in repo.check("--select", "card").json["findings"]]


def test_a_figure_may_be_rounded_or_be_a_percentage_and_nothing_more(repo):
    cases = [
        ("0.91", 0.9149, None, True),
        ("0.91", 0.9151, None, False),
        ("0.910", 0.914, None, False),
        ("91.5", 0.9149, None, True),
        ("91", 0.9149, None, True),
        ("'91.5 %'", 0.9149, None, True),
        ("'0.91%'", 0.91, None, False),
        ("0.9", 0.009, None, False),
        ("0.915", 91.49, "%", True),
        ("91", 0.91, "ms", False),
        ("1", 0.6, None, False),
        ("1.0", 0.96, None, False),
        ("'20.0 +/- 1.2'", 20.04, None, True),
        ("1e-07", 1e-7, None, True),
        (".nan", 0.5, None, False),
        ("[0.5]", 0.5, None, False),
    ]
    metrics = ", ".join(f"{{type: m{n}, value: {case[0]}}}" for n, case in enumerate(cases))
    with_card(
        repo,
        f"---\nmodel-index: [{{results: [{{dataset: {{type: letters}}, metrics: [{metrics}]}}]}}]\n---\n",
    )
    record(repo, *(measure(f"m{n}", value, unit=unit) for n, (_, value, unit, _) in enumerate(cases)))
    found = " ".join(messages(repo))
    assert [f" for m{n} " not in found for n in range(len(cases))] == [case[3] for case in cases]


@pytest.mark.slow
def test_a_contradicted_a_lacking_and_a_stale_figure_are_each_named(repo):
    record(with_card(repo), measure("f1", 0.8), measure("acc", 0.912))
    assert [(each["line"], each["message"]) for each in repo.check("--select", "card").json["findings"]] == [
        (16, "The card gives 0.75 for f1 (acme/letters, test), but the current measure is 0.8."),
        (25, "The card gives 0.5 for f1 (memos), but the ledger has no such measure."),
    ]
    repo.run("export", "model-card", "--write")
    assert len(messages(repo)) == 1
    assert sum("its measure is stale" in each for each in messages(repo.write("model.py", ""))) == 2


def test_a_run_that_failed_supports_no_figure(repo):
    record(with_card(repo), measure("f1", 0.75), status=1)
    assert "is no full result" in messages(repo)[0]


@pytest.mark.slow
def test_accepting_a_lack_does_not_accept_a_later_contradiction(repo):
    with_card(repo).run("baseline")
    assert messages(repo) == []
    assert len(messages(record(repo, measure("f1", 0.8)))) == 1


def test_the_result_is_not_recorded_since_it_could_outlive_the_measures(repo):
    run = with_card(repo).check("--record")
    stored = b"".join(file.read_bytes() for file in repo.root.glob(".workspace/evidence/*.jsonl"))
    assert run.result(RULE) == "failed" and b"prose/" in stored and RULE.encode() not in stored


@pytest.mark.parametrize("folders", [[""], ["a/", "b/"]], ids=["one", "several"])
def test_init_finds_the_cards_and_accepts_their_figures(repo, folders):
    for folder in folders:
        repo.write(f"{folder}README.md", CARD)
    repo.write("data/README.md", "---\ntask_categories: [x]\nlibrary_name: y\n---\n")
    repo.write("docs/README.md", "---\ntags: [x]\n---\n# Manual\n")
    assert f"Found {len(folders)} model card" in repo.run("init").out
    assert all(f'card: "{folder}README.md"' in repo.read(".workspace/system.yaml") for folder in folders)
    run = repo.check()
    assert (run.status, run.result(RULE)) == (0, "failed")


def test_init_points_to_a_card_that_an_existing_file_does_not_name(repo):
    run = repo.write("README.md", CARD).write(".workspace/system.yaml", "name: Mail\n").run("init")
    assert "README.md looks like a model card" in run.out
    assert repo.read(".workspace/system.yaml") == "name: Mail\n"


@pytest.mark.parametrize(
    ("dataset", "measures"),
    [
        ("type: letters, config: main", [measure("f1", 0.4)]),
        ("type: acme/letters, config: all", [measure("f1", 0.4)]),
        ("type: letters", [measure("f1,strict-match", 0.4)]),
        ("type: letters", [measure("f1", 0.4), measure("f1,loose", 0.99)]),
        ("type: letters", [measure("f1", 0.4), measure("f1", 0.99, split="train")]),
    ],
    ids=["main", "all", "variant", "better variant", "training split"],
)
def test_an_accepted_figure_cannot_hide_from_the_measure_that_contradicts_it(repo, dataset, measures):
    result = f"{{dataset: {{{dataset}}}, metrics: [{{type: f1, value: 0.99}}]}}"
    with_card(repo, f"---\nmodel-index: [{{results: [{result}]}}]\n---\n").run("baseline")
    [message] = messages(record(repo, *measures))
    assert message.endswith("but the current measure is 0.4.")


@pytest.mark.slow
def test_the_exported_table_may_be_formatted_but_not_edited(repo):
    record(with_card(repo, "# Sorter\n"), measure("f1", 0.5)).run("export", "model-card", "--write")
    text = repo.read("README.md")
    assert messages(repo.write("README.md", text.replace(" | ", "   |   ").replace("\n", "\r\n"))) == []
    repo.write("README.md", text.replace("| 0.5 |", "| 0.95 |"))
    assert messages(repo) == ["The table of results was edited after its export."]
    repo.run("export", "model-card", "--write")
    assert repo.read("README.md") == text


def test_init_finds_a_card_that_has_only_tags_and_a_widget(repo):
    repo.write("README.md", "---\ntags: [ocr]\nwidget: [{src: a.png}]\n---\n# Reader\n")
    assert "Found 1 model card" in repo.run("init").out


@pytest.mark.parametrize(("config", "problem"), [("3.0.0", None), ("french", "names no config")])
def test_a_measure_with_no_config_supports_only_the_usual_config_of_its_dataset(repo, config, problem):
    result = f"{{dataset: {{type: letters, config: {config}}}, metrics: [{{type: f1, value: 0.8}}]}}"
    record(with_card(repo, f"---\nmodel-index: [{{results: [{result}]}}]\n---\n"), measure("f1", 0.8))
    assert [problem in each for each in messages(repo)] == ([True] if problem else [])
