"""`export model-card` updates the results of a team's own card, and nothing else in it."""

import difflib
import re

import pytest

from tests.support.model_cards import CARD, figures, measure, record, with_card

OURS = re.compile(r"(?:\r?\n)<!-- zag-audit:start.*<!-- zag-audit:end -->(?:\r?\n)?", re.S)
THEIRS = [("acme/letters", "accuracy", 91.2), ("memos", "f1", 0.5)]


def write(repo):
    run = repo.run("export", "model-card", "--write")
    assert run.status == 0, run.err
    return run


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.rstrip("\n")],
    ids=["plain", "from Windows", "no final line end"],
)
def test_only_the_measured_figure_and_the_marked_section_change(repo, saved):
    record(with_card(repo, saved(CARD)), measure("F1", 0.8), measure("acc", 0.91234))
    assert "README.md gave 0.75 for F1 (letters, test) of sorter. It now gives 0.8." in write(repo).err
    written = repo.read("README.md")
    expected = CARD.replace("0.75  #", "0.8  #").replace("      verified: true\n      verifyToken: abc\n", "")
    assert written.startswith(saved(expected))
    assert OURS.fullmatch(written.removeprefix(saved(expected)).replace("\n\n", "\n", 1))
    assert written.count("\r\n") in (0, written.count("\n"))
    assert written.count("## Evaluation results") == 1 and "| letters, test | acc | 0.9123 |" in written
    assert write(repo).out == "README.md is up to date\n"
    assert repo.run("export", "model-card").out.replace("\r", "") == written.replace("\r", "")


def test_the_section_is_updated_where_the_team_put_it(repo):
    pair = "<!-- zag-audit:start -->\nold\n<!-- zag-audit:end -->\n"
    before, after = f"# Sorter\n\n```\n{pair}```\n\n", "\r\n## Citation\n"
    write(record(with_card(repo, before + pair + after), measure("f1", 0.8)))
    body = repo.read("README.md").partition("\n---\n")[2]
    assert body.startswith(before + "<!-- zag-audit:start ") and body.endswith("end -->\n" + after)
    assert body.count("\nold\n") == 1 and figures(repo.read("README.md")) == [("letters", "f1", 0.8)]


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    "metadata",
    [
        "",
        "# only a comment\n",
        "  license: mit\n",
        "note: |\n  two\n  lines\n\n# the end\n",
        "{license: mit}\n",
        "model-index:\n# none yet\nlicense: mit\n",
        "model-index: []  # none yet\nlicense: mit\n",
        "model-index:\n- name: x\n  results: []\nlicense: mit\n",
        "model-index:\n  -\n    name: x\nlicense: mit\n",
        "model-index: [{name: x}]\n",
        "model-index: [{name: x, results: [{dataset: {type: letters, split: test},\n"
        "  metrics: [{verified: true, type: f1, value: 0.1, verifyToken: a}, ]}]}]\n",
        "model-index:\n- name: x\n  results:\n  - dataset: {type: letters, split: test}\n    metrics:\n"
        "    - verified: true\n      type: f1\n      value: '0.1'\nlicense: mit\n",
    ],
)
def test_any_layout_of_the_metadata_gains_and_loses_results(repo, metadata):
    with_card(repo, f"---\n{metadata}---\nText.\n")
    write(record(repo, measure("f1", 0.8), measure("loss", 1e-7), measure("f1", 3, dataset="b")))
    assert sorted(figures(repo.read("README.md"))) == [
        ("b", "f1", 3),
        ("letters", "f1", 0.8),
        ("letters", "loss", 1e-7),
    ]
    write(record(repo, measure("loss", 0.5)))
    assert figures(text := repo.read("README.md")) == [("letters", "loss", 0.5)]
    assert all(kept in text for kept in re.findall(r"#.*|license: mit|\|\n  two\n  lines", metadata))


@pytest.mark.slow
def test_writing_keeps_the_measures_current_and_a_stale_one_leaves_the_card(repo):
    with_card(repo).write("model.py", "1").commit()
    record(repo, measure("f1", 0.8), measure("recall", 0.7), measure("f1", 0.6, dataset="new"))
    repo.run("record", "tests", "--", "true")
    write(repo)
    assert len(figures(repo.read("README.md"))) == 5
    assert {
        each["entry"]["state"] for each in repo.run("card", "model", "--format", "json").json["measures"]
    } == {"current"}
    assert repo.run("report", "--out", "../pack").status == 0 == repo.run("verify", "../pack").status
    assert (repo.root.parent / "pack/exports/hugging-face.md").read_bytes().decode() == repo.read("README.md")
    assert "leaves out 3 stale or incomplete measures" in write(repo.write("model.py", "2")).err
    assert figures(text := repo.read("README.md")) == THEIRS
    assert "no measured results" in text and "0.8" not in text


def test_a_failed_run_gives_no_result_and_changes_nothing(repo):
    write(record(with_card(repo), measure("f1", 0.8), status=3))
    assert repo.read("README.md") == CARD


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (CARD.replace("      split: test\n", "      split: test\n      args: {num_few_shot: 5}\n"), {}),
        (CARD.replace("    metrics:\n    -", "    source: {url: x}\n    metrics:\n    -"), {}),
        (CARD.replace("      split: test\n", "      split: test\n      config: fr\n"), {}),
        (CARD, {"split": None}),
        (CARD, {"split": "dev"}),
        (CARD, {"group": "fr"}),
    ],
    ids=["shots", "credited", "config", "unknown split", "other split", "one group"],
)
def test_a_figure_that_may_be_about_something_else_is_not_overwritten(repo, theirs, ours):
    write(record(with_card(repo, theirs), measure("f1", 0.8, **ours)))
    changes = difflib.ndiff(theirs.splitlines(), repo.read("README.md").splitlines())
    assert [line for line in changes if line.startswith("- ")] == []
    assert sorted(value for _, _, value in figures(repo.read("README.md"))) == [0.5, 0.75, 0.8, 91.2]
    assert write(repo).out == "README.md is up to date\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# A\n\n<!-- zag-audit:start -->\n\nOur text.\n", "README.md:3:1: error: The card's markers"),
        ("# A\n\n```\ncode\n", "inside a block of code"),
        ("---\nmodel-index: {name: x}\n---\n", 'README.md:2:14: error: "model-index" must be a list'),
        ("---\nlicense: [\n---\n", "not valid YAML"),
        ("---\nx: &x [{name: x, results: []}]\nmodel-index: *x\n---\n", "cannot be updated safely"),
        ("# A\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_card_that_cannot_be_updated_safely_is_left_alone(repo, text, message):
    record(
        with_card(repo).write(".workspace/system.yaml", "model: {name: x, card: README.md}"),
        measure("f1", 0.8),
    )
    before = (repo.write("README.md", text).root / "README.md").read_bytes()
    run = repo.run("export", "model-card", "--write")
    assert run.status == 2 and message in run.err
    assert (repo.root / "README.md").read_bytes() == before


@pytest.mark.parametrize("path", ["../README.md", "model.py", "absent.md", "link.md"])
def test_a_card_must_be_a_markdown_file_of_the_repository(repo, path):
    (repo.root.parent / "README.md").write_text("# A\n")
    (repo.root / "link.md").symlink_to("../README.md")
    run = repo.write(".workspace/system.yaml", f"model: {{card: {path}}}").run(
        "export", "model-card", "--write"
    )
    assert run.status == 2 and path in run.err


@pytest.mark.slow
def test_a_card_that_the_shell_has_emptied_is_named(repo):
    run = with_card(repo).sh("sh", "-c", "zag-audit export model-card > README.md")
    assert run.status == 2 and "use --write" in run.err


@pytest.mark.slow
@pytest.mark.parametrize("model", ["{card: README.md}", "{name: sorter, task: text-classification}"])
def test_huggingface_hub_reads_back_the_same_results(repo, model):
    from huggingface_hub import ModelCard

    repo.write("README.md", "---\npipeline_tag: text-classification\n---\n# sorter\n")
    repo.write(".workspace/system.yaml", f"model: {model}")
    repo.write(".workspace/metrics.yaml", "metrics: [{name: f1, direction: higher, threshold: 0.7}]")
    weak = measure("f1", 0.6, group="no|<b>", stderr=0.1, samples=30)
    record(repo, measure("f1", 0.8123456789), weak, measure("delay", 12, unit="ms"))
    run = repo.run("export", "model-card")
    card = ModelCard(run.out)
    assert run.err == "" and card.data.model_name == "sorter"
    results = card.data.eval_results
    assert [(r.metric_type, r.metric_name, r.metric_value, r.metric_args) for r in results] == [
        ("f1", "f1", 0.8123456789, None),
        ("f1", "f1 (no|<b>)", 0.6, {"group": "no|<b>"}),
        ("delay", "delay in ms", 12, None),
    ]
    places = {(r.task_type, r.dataset_type, r.dataset_split) for r in results}
    assert places == {("text-classification", "letters", "test")}
    assert r"| f1 | no\|\<b\> | 0.6 | 0.4 to 0.8 | 30 | at least 0.7: not met" in card.text
    assert not re.search(r"(?i)not.tested|passed|failed|stale|ledger|missing", run.out)
    headings = re.findall("(?m)^#+ (.*)", card.text)
    assert len(headings) == len(set(headings)) == 2


@pytest.mark.slow
def test_each_of_several_models_has_its_own_card(repo):
    repo.write(
        ".workspace/system.yaml", "model: [{name: a, card: a/README.md}, {name: b, card: b/README.md}]"
    )
    repo.write("a/README.md", "# A\n").write("b/README.md", "# B\n")
    record(repo, measure("f1", 0.25, model="a"), measure("f1", 0.75, model="b"))
    assert "--model NAME" in repo.run("export", "model-card").err
    assert "another model" in repo.run("export", "model-card", "--model", "a", "--output", "b/README.md").err
    assert write(repo).out == "Updated a/README.md\nUpdated b/README.md\n"
    assert [figures(repo.read(f"{name}/README.md"))[0][2] for name in "ab"] == [0.25, 0.75]
    assert repo.run("export", "model-card", "--model", "b").out == repo.read("b/README.md")
    assert repo.run("report", "--out", "../pack").status == 0 == repo.run("verify", "../pack").status
    for name in ("model-card{}.html", "exports/hugging-face{}.md"):
        first, second = (repo.read(f"../pack/{name.format(number)}") for number in ("", "-2"))
        assert [bool(re.search(r"[> ]0\.75\b(?!rem)", text)) for text in (first, second)] == [False, True]
    bill = repo.run("export", "cyclonedx").json["components"]
    values = [each["modelCard"]["quantitativeAnalysis"]["performanceMetrics"][0]["value"] for each in bill]
    assert values == ["0.25", "0.75"]


@pytest.mark.slow
def test_a_baseline_in_the_same_report_stays_off_the_card(repo):
    both = measure("f1", 0.8, model="sorter"), measure("f1", 0.3, model="other")
    write(record(with_card(repo), *both))
    assert figures(repo.read("README.md")) == [("acme/letters", "f1", 0.8), *THEIRS]
    run = write(record(with_card(repo, "It has no name.\n"), *both))
    assert "leaves out the measures of other and sorter" in run.err
    assert repo.read("README.md") == "It has no name.\n"


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("metric", "theirs", "value", "unit", "expected"),
    [
        ("wer", 7.54, 0.0912, None, 9.12),
        ("wer", 7.54, 0.008, None, "0.8%"),
        ("wer", 141, 1.52, None, 152),
        ("wer", 1.8, 1.52, None, 1.52),
        ("speedup", 1.5, 0.8, "ratio", 0.8),
        ("f1", 0.75, 80, "%", 0.8),
        ("loss", 2.5, 0.9, None, 0.9),
        ("reward", 2.5, 0.9, None, 0.9),
    ],
)
def test_a_new_value_keeps_the_scale_of_the_old_figure(repo, metric, theirs, value, unit, expected):
    result = f"{{dataset: {{type: letters}}, metrics: [{{type: {metric}, value: {theirs}}}]}}"
    with_card(repo, f"---\nmodel-index: [{{name: x, results: [{result}]}}]\n---\n")
    assert f"It now gives {expected}" in write(record(repo, measure(metric, value, unit=unit))).err
    assert figures(repo.read("README.md")) == [("letters", metric, expected)]
    assert write(repo).out == "README.md is up to date\n" and repo.check("--select", "card").status == 0


@pytest.mark.slow
def test_a_variant_has_the_type_of_its_metric_and_replaces_no_plain_figure(repo):
    variants = [measure("f1,strict", 0.8), measure("f1,loose", 0.9), measure("f1,loose", 0.7, group="fr")]
    write(record(with_card(repo), *variants))
    text = repo.read("README.md")
    assert text.count('type: "f1"') == 3 and ("acme/letters", "f1", 0.75) in figures(text)
    assert write(repo).out == "README.md is up to date\n"
    write(record(repo, measure("f1,strict", 0.9), measure("f1,loose", 0.8)))
    now = {name: value for _, name, value in figures(repo.read("README.md")) if "," in name}
    assert now == {"f1,strict": 0.9, "f1,loose": 0.8}


@pytest.mark.slow
def test_writing_through_a_link_keeps_the_measures_current(repo):
    with_card(repo).write("docs/card.md", CARD)
    (repo.root / "README.md").unlink()
    (repo.root / "README.md").symlink_to("docs/card.md")
    write(record(repo, measure("f1", 0.8)))
    assert write(repo).out == "README.md is up to date\n" and "value: 0.8" in repo.read("docs/card.md")


@pytest.mark.parametrize(
    "command",
    [
        ["true", "--system_instruction", "Our own words"],
        ["true", "--system-message=Our own words"],
        ["sh", "-c", 'true --system-message \\\n \'Our own words\' --system_instruction="Our \\"own words"'],
    ],
)
def test_a_system_prompt_in_the_command_stays_out_of_the_ledger(repo, command):
    assert repo.write("a.txt", "").run("record", "eval", "--", *command, "--last").status == 0
    stored = "".join(file.read_text() for file in repo.root.glob(".workspace/evidence/*.jsonl"))
    assert "[redacted: prompt]" in stored and "--last" in stored and "words" not in stored


def test_the_page_leads_with_a_failed_group(repo):
    with_card(repo).write(
        ".workspace/metrics.yaml", "metrics: [{name: f1, direction: higher, threshold: 0.5}]"
    )
    groups = [measure("f1", 0.9, group="strong"), measure("f1", 0.1, group="weak")]
    page = record(repo, measure("f1", 0.9, dataset="easy-set"), *groups).run(
        "card", "model", "--format", "html"
    )
    assert page.out.index(">weak<") < page.out.index(">strong<") < page.out.index("easy-set")
