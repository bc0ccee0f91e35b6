"""`export annex-iv` and `annex`: the technical documentation of the AI Act, alone and in a pack."""

import re
import shutil
import subprocess
from hashlib import sha256
from zipfile import ZipFile

import pytest

from tests.support.ai_system import MEASURES, Sorter, plain, row
from tests.support.packs import files, flaws, replace_file
from zag_audit.claims.record.attachments import MAX_ATTACHMENT_BYTES
from zag_audit.publish.dossier.annex_files import MOST_QUOTED_BYTES

SYSTEM = ".workspace/system.yaml"
PARTS = ["1", "2", "2g", "3", "4", "5", "6", "7", "8", "9"]


@pytest.fixture
def sorter(repo):
    return Sorter(repo)


def section(text, number):
    """Return the text from the heading of a part or a point to that of the next."""
    return (
        text.partition(f'<a id="part_{number}"></a>')[2]
        .partition('<a id="part_')[0]
        .partition("\n## Files")[0]
    )


def states(text):
    return dict(re.findall(r"(?m)^\| \[.*?\]\(<#part_(\w+)>\) \| (.*?) \|", text))


def test_the_parts_come_in_the_annexs_order_and_an_empty_one_is_missing(folder):
    run = folder.run("export", "annex-iv")
    text = plain(run.out)
    points = [f"{part}{letter}" for part in "12" for letter in ("", *"abcdefgh")]
    assert re.findall(r'<a id="part_(\w+)"', text) == [*points, *"3456789"]
    assert states(text) == dict.fromkeys(PARTS, "Missing") and "DRAFT" in text
    assert [each for each in [*points, *"3456789"] if "[Missing: " not in section(text, each)] == []
    assert 'under "annex-iv" in .workspace/system.yaml' in run.err and "risks.yaml" in run.err
    assert not re.search(r"\.yaml|zag-audit [a-z]", text.partition("About this document")[0])


def test_facts_measures_and_risks_stand_in_their_parts(sorter):
    text = sorter.evaluate().text("annex-iv")
    assert "Ranks job applications" in section(text, "1a")
    assert row(section(text, "2a"), "sorter-large")[1:] == ["3", "Not stated", "MIT"]
    small, large = section(text, "2g").split("Measures of the model ")[1:]
    assert small.startswith("sorter-small") and large.startswith("sorter-large")
    assert row(small, "recall applications | All")[2:] == [
        "0.91 95% interval: 0.87 to 0.95 400 samples",
        "At least 0.9",
        "Passed The interval spans the threshold.",
    ]
    assert row(small, "recall applications | German")[4] == "Failed"
    assert row(large, "recall")[2] == "0.97 No interval"
    assert "Share of fit applicants found." in section(text, "4")
    risk = row(section(text, "5"), "bias")
    assert risk[1] == "Likelihood: high Severity: major" and risk[4].startswith("Not mitigated")
    assert risk[3] == "Likelihood: low Severity: major An aim that the evidence does not yet show."
    assert "Role: provider; risk class: high-risk" in text


@pytest.mark.slow
def test_a_failure_reads_as_one_whatever_a_reviewer_says_and_after_the_files_change(sorter):
    sorter.write(".workspace/lifecycle.yaml", "stages: {operation-and-monitoring: {runs: [drift]}}")
    sorter.record(name="drift", script="false")
    sorter.evaluate().review("eu-ai-act/annex-iv-2g").review("eu-ai-act/annex-iv-3")
    found = states(sorter.text("annex-iv"))
    assert [found[each] for each in ("2g", "3", "9")] == ["Failed"] * 3
    parts = {each["number"]: each for each in sorter.run("annex", "--format", "json").json["parts"]}
    assert "failed" in {each["basis"] for each in parts["9"]["pointers"]} and parts["9"]["missing"]
    assert re.search(r"Part 2g.*: failed\n", sorter.run("annex").out)
    text = sorter.write("src/app.py", "print(2)\n").text("annex-iv")
    assert [states(text)[each] for each in ("2g", "3", "9")] == ["Failed"] * 3
    assert "Failed when last tested" in row(text, "eval")[2] and "0.91" not in text
    assert row(text, "recall applications | German")[4].startswith("Failed when last tested")
    assert "drift: failed when last tested" in section(text, "9")


@pytest.mark.slow
def test_part_2_fails_with_its_point_on_testing(sorter):
    text = sorter.evaluate().review("eu-ai-act/annex-iv-2").text("annex-iv")
    state, why = row(text, "[2 ")[1:]
    assert state == "Failed" and why.startswith("Failed: testing (in 2(g)).")


def test_another_standards_failure_still_shows_once_it_is_stale(sorter):
    text = sorter.review("iso-iec-42001/A.4.3", result="failed").write("src/app.py", "").text("annex-iv")
    counts = row(text, "ISO/IEC 42001")[2]
    assert "Failed when last tested: 1" in counts and "Out of date" not in counts


@pytest.mark.slow
def test_a_review_cannot_make_up_for_an_overdue_assessment_or_a_control_that_does_not_hold(sorter):
    risks = sorter.repo.read(".workspace/risks.yaml")
    sorter.write(".workspace/risks.yaml", risks.replace("mitigated", "transferred"))
    text = sorter.review("eu-ai-act/annex-iv-5").text("annex-iv")
    assert row(text, "[5 ")[1:] == ["Incomplete", "Missing: a proven treatment of 1 risk."]
    assert row(text, "bias")[4] == "Transferred A control is not shown to hold."
    sorter.write(".workspace/risks.yaml", f"{risks}    review: 2020-01-01\n")
    sorter.write(".workspace/impact.yaml", "{review: 2020-01-01, harms: [{statement: A person is refused.}]}")
    text = sorter.review("iso-iec-42001/A.7.4").review("eu-ai-act/annex-iv-5").text("annex-iv")
    assert row(text, "[5 ")[1:] == ["Incomplete", "Missing: a current review of 1 risk."]
    assert "a current review of the harms" in row(text, "[3 ")[2]
    assert row(text, "bias")[4] == "Mitigated Its review was due on 2020-01-01."


@pytest.mark.slow
def test_a_quoted_table_whose_words_do_not_fit_is_split_and_word_keeps_the_halves_apart(sorter):
    names = ["Model", *(f"Interpretability{n}" for n in range(6))]
    sorter.write("docs/architecture.md", f"Scores:\n\n|{'|'.join(names)}|\n{'|-' * 7}|\n|big|0|1|2|3|4|5|\n")
    rows = re.findall(r"(?m)^\| big .*", sorter.text("annex-iv"))
    assert rows == ["| big | 0 | 1 | 2 |", "| big | 3 | 4 | 5 |"]
    word = ZipFile(sorter.file("annex-iv", "docx")).read("word/document.xml").decode()
    assert "</w:tbl><w:tbl>" not in word
    assert "<w:keepNext/>" in word.partition("Scores:")[0].rpartition("<w:p>")[2]


@pytest.mark.slow
def test_one_models_measures_do_not_hide_that_another_has_none(sorter):
    text = sorter.evaluate(MEASURES[2:]).text("annex-iv")
    assert row(text, "[2(g) ")[1:] == ["Incomplete", "Missing: a current value of 1 measure."]


@pytest.mark.slow
def test_a_whole_and_reviewed_file_is_no_draft(sorter):
    named = ", ".join(f"{each}: [docs/architecture.md]" for each in PARTS)
    system = sorter.repo.read(SYSTEM).partition("annex-iv:")[0]
    sorter.write(SYSTEM, f"{system}not-for: [Refusals with no review]\nannex-iv: {{{named}}}")
    sorter.write(".workspace/impact.yaml", "harms: [{statement: A fit person is refused., risks: [bias]}]")
    sorter.evaluate([MEASURES[0], MEASURES[2]])
    assert row(sorter.text("annex-iv"), "[5 ")[1:] == ["Incomplete", "Missing: a proven treatment of 1 risk."]
    assert set(states(sorter.review("iso-iec-42001/A.7.4").text("annex-iv")).values()) == {"Not reviewed"}
    for each in PARTS:
        sorter.review(f"eu-ai-act/annex-iv-{each}", note=f"Part {each} is whole.")
    run = sorter.export("annex-iv")
    text = plain(run.out)
    assert set(states(text).values()) == {"Reviewed"} and "DRAFT" not in text and run.err == ""
    assert "Part 6 is whole." in section(text, "6") and text.count("one GPU") == 1


def test_a_text_file_is_quoted_in_its_part_and_any_other_is_listed_with_its_digest(sorter):
    (sorter.repo.root.parent / "plan.txt").write_bytes(b"\xef\xbb\xbfWe sample\r\n  each week.\r\n")
    text = sorter.review("eu-ai-act/annex-iv-9", "--attach", "../plan.txt").text("annex-iv")
    quoted = section(text, "2c")
    assert (
        "#### Document: docs/architecture.md\n\n##### Architecture" in quoted and "\n###### Parts" in quoted
    )
    assert "2. The ranker\n\n- small" in quoted and row(quoted, "ranker") == ["ranker", "one GPU"]
    assert "parser --> ranker\n    |--> log" in quoted and "[Image, not shown: The flow]" in quoted
    assert "(<https://example.com/ranker>). See the data." in quoted
    assert "```\nWe sample\n  each week.\n```" in section(text, "9")
    assert f"legal/declaration.pdf (SHA-256 {sha256(b'%PDF-1.7 signed').hexdigest()})" in section(text, "8")


@pytest.mark.slow
def test_a_teams_markup_stays_text(sorter):
    markup = "<script>alert(1)</script>\n\nA <img> [b](java:c) [d](#e)\n\n````\n```\n<i>\n````\n"
    sorter.write("docs/architecture.md", markup + ">" * 5000)
    deep = sorter.export("annex-iv", "--format", "html").out
    sorter.write("docs/architecture.md", markup)
    for page in (deep, sorter.export("annex-iv", "--format", "html").out):
        assert "&lt;script&gt;alert(1)" in page and not re.search('<script|<img|<i>|href="(java|#e)', page)
    assert "````\n```\n<i>\n````" in sorter.export("annex-iv").out


@pytest.mark.slow
def test_a_file_that_is_unfit_to_hand_over_is_not_quoted(sorter):
    root, secret = sorter.repo.root, "-".join(["hush", "9f3a1c7e", "5b2d8046"])
    (root.parent / "private.md").write_text("red-moon")
    (root / "docs/link.md").symlink_to(root.parent / "private.md")
    sorter.write("docs/blank.md", " \n").write("docs/keys.md", f"Sign in with {secret}.")
    sorter.write("docs/long.md", "a" * (MOST_QUOTED_BYTES + 1))
    with (root / "docs/huge.bin").open("wb") as file:
        file.truncate(MAX_ATTACHMENT_BYTES + 1)
    sorter.add(SYSTEM, "  6: [docs/blank.md, docs/link.md]\n  7: [docs/keys.md, docs/long.md, docs/huge.bin]")
    run = sorter.run("export", "annex-iv", env={"SERVICE_TOKEN": secret})
    text = plain(run.out)
    assert states(text)["6"] == "Missing" and not re.search(f"red-moon|{secret}|aaaaaaaaaaaa", text)
    assert re.findall(r"(\w[\w ,]+): docs/", section(text, "7")) == [
        "File, not enclosed",
        "Separate file",
        "File, not enclosed",
    ]
    assert all(
        each in run.err
        for each in ("keys.md holds a secret", "huge.bin is too large", '"docs/blank.md" matches no')
    )


def test_an_unknown_part_is_refused_at_its_place(sorter):
    run = sorter.write(SYSTEM, "annex-iv: {10: [docs]}").run("export", "annex-iv")
    assert run.status == 2 and "system.yaml:1:12" in run.err
    assert "We use it." in section(
        sorter.write(SYSTEM, "annex-iv: {2(h): [docs/guide.md]}").text("annex-iv"), "2h"
    )


@pytest.mark.slow
def test_the_pack_encloses_the_files_and_each_link_has_its_anchor(sorter):
    sorter.write("policy.pdf", "%PDF-1.7").evaluate().review("iso-iec-42001/A.2.2", "--attach", "policy.pdf")
    packs = []
    for zone in ("UTC0", "XXX-0:01"):
        assert (
            sorter.run("report", "--out", "pack", env={"SOURCE_DATE_EPOCH": "1700000000", "TZ": zone}).status
            == 0
        )
        packs.append(files(sorter.repo.root / "pack"))
    pack = packs[0]
    assert pack == packs[1] and flaws(sorter.repo) == []
    assert pack[f"attachments/{sha256(b'%PDF-1.7 signed').hexdigest()}-declaration.pdf"] == b"%PDF-1.7 signed"
    for name in ("annex-iv", "soa"):
        assert f'href="documents/{name}.html"' in pack["index.html"].decode()
        page, text = (pack[f"documents/{name}.{each}"].decode() for each in ("html", "md"))
        word = ZipFile(sorter.repo.root / f"pack/documents/{name}.docx").read("word/document.xml").decode()
        for source, link, anchor in (
            (page, 'href="#(.*?)"', ' id="{}"'),
            (text, r"\(<#(.*?)>\)", '<a id="{}">'),
            (word, 'w:anchor="(.*?)"', 'w:name="{}"'),
        ):
            assert {source.count(anchor.format(each)) for each in re.findall(link, source)} == {1}
        assert {each in pack for each in re.findall(r'href="\.\./(.*?)"', page)} == {True}
    replace_file(sorter.repo, next(path for path in pack if path.endswith("declaration.pdf")), b"%PDF-1.7")
    assert flaws(sorter.repo) == [("report.json", "status")]
    assert 'href="../' not in sorter.export("annex-iv", "--format", "html").out
    assert sorter.run("report", "--out", "pack", "--only", "eu-ai-act").status == 0
    assert not [
        path for path in files(sorter.repo.root / "pack") if path.startswith(("documents", "attachments"))
    ]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("verapdf"), reason="needs verapdf")
def test_verapdf_passes_both_documents_as_pdf_ua(sorter):
    sorter.add("docs/architecture.md", "###### Deep\n\n#\n\n| | |\n|-|-|\n| | a |\n\n-\n- []()\n").evaluate()
    sorter.add("docs/architecture.md", f"```\n{'exact_match ' * 600}\n```")
    assert sorter.run("report", "--out", "pack").status == 0
    made = [sorter.repo.root / f"pack/documents/{name}.pdf" for name in ("soa", "annex-iv")]
    judged = subprocess.run(["verapdf", "-f", "ua1", "--format", "text", "-v", *made], capture_output=True)
    assert re.findall(r"(?m)^\s*(PASS|FAIL)", judged.stdout.decode()) == ["PASS"] * 2, judged.stdout
