"""Tests of what `check --release` needs beside each requirement's evidence, and of what reports claim."""

import html
import shlex

import pytest

from tests.support.acme import Acme, measures
from zag_audit.readers.standards.registry import StandardRegistry

METRICS = """metrics:
  - {name: recall, definition: Share found., direction: higher, threshold: 0.9}
  - {name: recall, definition: Share found., direction: higher, threshold: 0.8, dataset: french}
"""


@pytest.fixture
def acme(repo):
    return Acme(repo).requirements("id: tests, runs: [tests]")


@pytest.mark.parametrize("config", ["standards: [nist-ai-rmf]", "profile: ai-system"])
def test_a_release_needs_each_claimed_standard(acme, config):
    acme.write("zag-audit.yaml", config)
    assert sum(id.startswith("nist-ai-rmf/") for id in acme.obstacles("--release")) == 75


def test_a_claimed_standard_with_no_requirement_does_not_release(acme):
    acme.write("zag-audit.yaml", "standards: [slsa]")
    assert acme.obstacles("--release") == {"slsa": "not-tested"}


@pytest.mark.slow
def test_a_tracked_standard_shows_everywhere_and_is_neither_required_nor_claimed(acme):
    acme.config(
        "profile: docs\ntrack: [iso-704, ISO-24495-1]\nrequirements: {iso-704/concept-system: {runs: [a]}}"
    )
    acme.record()
    acme.run(
        "attest", "iso-704/preferred-terms", "--by", "Docs lead", "--result", "failed", "--note", "Not yet."
    )
    assert acme.obstacles("--release") == {}
    shown = acme.requirement("iso-704/preferred-terms")
    assert [shown[key] for key in ("status", "claimed", "required", "tracked")] == [
        "failed",
        False,
        False,
        True,
    ]
    assert acme.statement()["counts"] == {"passed": 1}
    for form in ("text", "markdown", "html"):
        text = " ".join(acme.run("evidence", "--format", form).out.split())
        assert "tracked, and not claimed" in text and "Not yet." in text
    assert "iso-704/defined-concepts" in acme.run("export", "worksheet").out
    assert "preferred-terms" not in acme.run("export", "oscal").out
    assert acme.run("report", "--out", "../pack").status == acme.run("verify", "../pack").status == 0


@pytest.mark.parametrize(("id", "words"), [("acme-1", "both claimed and tracked"), ("iso-7o4", '"iso-704"')])
def test_a_tracked_standard_must_exist_and_not_be_claimed(acme, id, words):
    run = acme.config(f"track: [{id}]").run("check")
    assert run.status == 2 and words in run.err


@pytest.mark.slow
def test_each_metric_needs_a_current_measure(acme):
    acme.write(".workspace/metrics.yaml", METRICS)
    acme.record("--inputs", "docs")
    acme.record("--inputs", "src", name="eval", report=measures(value=0.95))
    assert (acme.obstacles(), acme.obstacles("--release")) == ({}, {"recall (french)": "not-tested"})
    acme.record("--inputs", "docs", name="french", report=measures(value=0.85, dataset="french"))
    assert acme.obstacles("--release") == {}
    acme.write("src/app.py", "2")
    assert acme.obstacles("--release") == {"recall": "stale"}


@pytest.mark.slow
@pytest.mark.parametrize("loss", [(), ("rm", "-qr", ".workspace")])
def test_a_shallow_clone_does_not_release(acme, loss):
    acme.requirements("id: plain, checks: [prose/complex-word]").record()
    acme.commit()
    if loss:
        acme.git(*loss)
    acme.commit().git("clone", "-q", "--depth", "1", acme.repo.root.as_uri(), "../shallow")
    assert acme.run("check", cwd="../shallow").status == 0
    found = acme.repo.check("--release", cwd="../shallow")
    assert (found.status, [each["kind"] for each in found.json["obstacles"]]) == (1, ["history"])


def test_nothing_to_verify_is_no_success(acme):
    run = acme.run("verify", "--format", "json")
    assert (run.status, run.json["passed"], run.json["problems"]) == (1, False, [])


def test_each_built_in_entry_with_requirements_says_what_it_covers(tmp_path):
    registry = StandardRegistry(tmp_path, [])
    assert [s.id for s in map(registry.standard, registry.ids) if s.requirements and not s.covers] == []


@pytest.mark.slow
def test_each_document_says_how_much_of_a_standard_it_covers(acme):
    acme.write("zag-audit.yaml", "standards: [iso-iec-42001]\naccessibility: {known-problems: [A map.]}")
    acme.run("report", "--out", "../pack")
    pack = acme.repo.root.parent / "pack"
    files = [*pack.glob("*.html"), *pack.glob("markdown/*"), *pack.glob("exports/*")]
    texts = {f"{f.parent.name}/{f.stem}": " ".join(f.read_text().replace("\\", "").split()) for f in files}
    del texts["exports/statement.intoto"]  # its payload is encoded
    del texts["exports/hugging-face"]  # it makes no claim on a standard
    assert [name for name, text in texts.items() if "the 38 controls of Annex A" not in text] == []
    assert all("Its requirements are summaries" in text for text in texts.values())
    about_wcag = {name for name, text in texts.items() if "all 86 success criteria" in text}
    assert about_wcag == {"pack/accessibility", "markdown/accessibility", "exports/openacr"}
    assert "and none of importers" in " ".join(acme.run("annex").out.split())


@pytest.mark.slow
def test_the_pack_shows_a_command_with_its_quoting(acme):
    acme.record(script="true || echo 'a b'")
    acme.run("report", "--out", "../pack")
    shown = (
        acme.repo.read("../pack/entries.html").partition("<dt>What ran</dt><dd><code>")[2].partition("<")[0]
    )
    assert shlex.split(html.unescape(shown)) == ["sh", "-c", "true || echo 'a b'"]
