"""`export soa`: the Statement of Applicability of ISO/IEC 42001."""

import re

import openpyxl
import pytest

from tests.support.ai_system import Sorter, plain, row
from tests.support.packs import files, flaws

ISO = "iso-iec-42001"


@pytest.fixture
def sorter(repo):
    return Sorter(repo)


def test_each_of_the_38_controls_has_its_decision_and_no_reason_is_made_up(sorter):
    run = sorter.export("soa")
    text = plain(run.out)
    assert len(re.findall(r"(?m)^\| A\.\d", text)) == 38 and "-agents" not in text and "| 6.1.3" not in text
    assert row(text, "A.2.2 ")[1] == "Included. Our customers' contracts demand a policy."
    assert row(text, "A.7.4 ")[1] == "Included. It is a control for the risk [bias](<#risks>)."
    assert row(text, "A.10.3 ")[1:3] == ["Excluded. We use no supplier.", "Excluded"]
    assert row(text, "A.2.3 ")[1:] == [
        "Included. [Missing: a reason]",
        "Not verified",
        "[Missing: a review]",
    ]
    assert "DRAFT" in text and "no reason to include 35 controls" in text
    assert f'"{ISO}/A.2.3: {{applicable: REASON}}"' in run.err and ".yaml" not in text


@pytest.mark.slow
def test_with_a_reason_for_each_control_it_is_no_draft(sorter):
    numbers = set(re.findall(r"(?m)^\| (A[.\d]+)", sorter.text("soa"))) - {"A.2.2", "A.10.3"}
    sorter.add(
        "zag-audit.yaml", "\n".join(f"  {ISO}/{each}: {{applicable: The law asks.}}" for each in numbers)
    )
    run = sorter.export("soa")
    assert "DRAFT" not in run.out and run.err == ""


@pytest.mark.slow
def test_the_status_follows_the_evidence(sorter):
    sorter.write("policy.pdf", "%PDF-1.7")
    sorter.review(f"{ISO}/A.2.2", "--attach", "policy.pdf", note="The board approved it.")
    sorter.review(f"{ISO}/A.2.3", result="failed", note="Nobody compared them.")
    sorter.review(f"{ISO}/A.4.2").review(f"{ISO}/A.4.3", result="failed", note="The list is lost.")
    sorter.write("src/app.py", "print(2)\n").review(f"{ISO}/A.4.4")
    sorter.review(f"{ISO}/A.4.4-agents", result="failed", note="An agent calls another model.")
    text = sorter.text("soa")
    assert [row(text, f"{each} ")[2] for each in ("A.2.2", "A.2.3", "A.4.2", "A.4.3", "A.4.4")] == [
        "Implemented",
        "Not implemented",
        "Evidence out of date",
        "Not implemented",
        "Not implemented",
    ]
    evidence = row(text, "A.2.2 ")[3]
    assert all(each in evidence for each in ("Quality lead: passed", "The board approved it.", "policy.pdf"))
    assert "failed when last tested" in row(text, "A.4.3 ")[3] and "another model" in row(text, "A.4.4 ")[3]
    assert row(text, "Not implemented")[1] == "3"


@pytest.mark.slow
def test_an_exclusion_that_a_risk_or_a_failure_speaks_against_is_a_contradiction(sorter):
    sorter.review(f"{ISO}/A.3.3", result="failed", note="Nobody reads the inbox.")
    for id in ("A.7.4", "A.3.3"):
        sorter.add("zag-audit.yaml", f"  {ISO}/{id}: {{not-applicable: We have none.}}")
    run = sorter.export("soa")
    text = plain(run.out)
    assert "- A.7.4 is excluded, but the risk bias relies on it." in text and "2 contradictions" in text
    assert "- A.3.3 is excluded, but its evidence shows a failure." in text
    assert row(text, "A.7.4 ")[2] == "Excluded, but contradicted" and "bias relies" in run.err


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("{applicable: yes}", '"applicable" needs a reason'),
        ("{applicable: TBD}", '"applicable" needs a reason'),
        ("{applicable: We must., not-applicable: We need not.}", "both applicable and not"),
    ],
)
def test_a_reason_to_include_must_be_one(sorter, value, message):
    run = sorter.add("zag-audit.yaml", f"  {ISO}/A.2.3: {value}").run("export", "soa")
    assert run.status == 2 and message in run.err and "zag-audit.yaml:" in run.err


def test_a_risk_cannot_rely_on_a_part_for_agents_that_is_ruled_out(sorter):
    sorter.write(
        ".workspace/risks.yaml", sorter.repo.read(".workspace/risks.yaml").replace("7.4", "4.4-agents")
    )
    text = sorter.add("zag-audit.yaml", f"  {ISO}/A.4.4-agents: {{not-applicable: We run none.}}").text("soa")
    assert "- A.4.4 is excluded for agents, but the risk bias relies on that." in text


@pytest.mark.slow
def test_a_review_of_only_some_files_says_so(sorter):
    cells = row(sorter.review(f"{ISO}/A.4.2", "--inputs", "docs/guide.md").text("soa"), "A.4.2 ")
    assert cells[2] == "Implemented" and "It covers only docs/guide.md." in cells[3]


def test_the_statement_bears_the_systems_name_and_speaks_of_no_accessibility(sorter):
    text = sorter.write(".workspace/system.yaml", "name: Hiring aid").text("soa")
    assert "Hiring aid Statement of Applicability" in text and "screen-reader" not in text


def test_without_the_standard_there_is_no_statement(folder):
    run = folder.run("export", "soa")
    assert run.status == 2 and f'Add {ISO} to "standards"' in run.err


@pytest.mark.slow
def test_the_workbook_has_a_row_for_each_control_and_no_formula(sorter):
    sorter.add("zag-audit.yaml", f"  {ISO}/A.2.3: {{applicable: '=SUM(1,2) is our reason'}}")
    sorter.add(".workspace/risks.yaml", "  - {id: '=1+1', statement: It adds., treatment: open}")
    book = openpyxl.load_workbook(sorter.file("soa", "xlsx"))
    assert book.sheetnames == ["Controls", "Risks", "About"]
    caption, header, *rows = book["Controls"].values
    by_control = {each[0]: dict(zip(header, each, strict=True)) for each in rows}
    assert caption[0].startswith("DRAFT") and len(by_control) == 38
    assert by_control["A.2.3"]["Reason"] == "=SUM(1,2) is our reason"
    assert (by_control["A.10.3"]["Included"], by_control["A.7.4"]["Risks"]) == ("No", "bias")
    assert {cell.data_type for sheet in book for line in sheet for cell in line if cell.value} == {"s"}
    for what, flags in (("annex-iv", ("--format", "xlsx")), ("acr", ("--output", "../acr.xlsx"))):
        assert sorter.run("export", what, *flags).status == 2


@pytest.mark.slow
def test_a_pack_for_the_auditor_of_the_standard_has_the_statement_and_nothing_withheld(sorter):
    sorter.evaluate().review(f"{ISO}/A.2.2").review("eu-ai-act/annex-iv-1", note="red-moon")
    assert sorter.run("report", "--out", "pack", "--only", ISO).status == 0 and flaws(sorter.repo) == []
    pack = files(sorter.repo.root / "pack")
    assert {path for path in pack if path.startswith(("documents/", "attachments/"))} == {
        f"documents/soa.{each}" for each in ("md", "html", "docx", "pdf", "xlsx")
    }
    book = openpyxl.load_workbook(sorter.repo.root / "pack/documents/soa.xlsx")
    pack["cells"] = repr([list(sheet.values) for sheet in book]).encode()
    withheld = re.compile(
        rb"red-moon|eu-ai-act|\bbias\b|differ by country|Ranks job|sorter-small|one GPU|declaration\.pdf"
    )
    assert [path for path, data in pack.items() if withheld.search(data)] == []
    text = plain(pack["documents/soa.md"].decode())
    assert "leaves out the risk register" in text and row(text, "A.2.2 ")[2] == "Implemented"
