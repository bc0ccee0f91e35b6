"""Tests of risk registers that teams keep as CSV or as Excel workbooks."""

from datetime import date, datetime
from io import BytesIO

import pytest
from openpyxl import Workbook

from zag_audit.core.errors import ZagError
from zag_audit.readers.governance.risk_table import read_risk_table
from zag_audit.readers.governance.risks import Residual, RiskControl

CSV = ".workspace/risks.csv"
PLAIN = "Risk ID,Risk Description,Likelihood,Impact,Treatment\nR1,It leaks.,3 - High,Low,Mitigate\n"
GROUPED = [
    ["Register of AI risks"],
    [],
    ["Ref", "Risk", "Inherent risk", None, "Treatment", "Controls", "Residual risk", None, "Next review"],
    [None, None, "Likelihood\n(1-5)", "Impact", None, None, "Likelihood\n(1-5)", "Impact", None],
    ["R1", "It leaks.", 4, 5, "Reduce", "iso-iec-42001/A.2.2", 2, 5, datetime(2031, 3, 1)],
    [None, None, None, None, None, "We train staff."],
    ["R2", "It is slow.", 1, 2, "Reduce", "A cache"],
    ["R3"],
    [],
    [None, "Key: 1 is the least."],
]  # fmt: skip


def workbook(merged=(), **sheets):
    book, saved = Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(saved)
    return saved.getvalue()


def read(text):
    return read_risk_table(text if isinstance(text, bytes) else text.encode(), "risks")


def grouped_workbook():
    key = [["Likelihood", "Description"], [1, "Once in ten years"]]
    merged = ("A1:I1", "A3:A4", "B3:B4", "C3:D3", "G3:H3", "A5:A6", "B5:B6", "E5:E6")
    return workbook(merged, Key=key, Risks=GROUPED)


def grouped_csv():
    rows = ([f'"{cell or ""}"' for cell in [*row, *[None] * 9][:9]] for row in GROUPED)
    return "\ufeff" + "".join(";".join(row) + "\r\n" for row in rows)


@pytest.mark.parametrize("make", [grouped_workbook, grouped_csv])
def test_a_title_a_header_of_two_rows_merged_cells_and_a_key_are_read_as_meant(make):
    first, second = read(make())
    assert (first.id, first.statement, first.treatment) == ("R1", "It leaks.", "mitigated")
    assert (first.likelihood, first.severity, first.residual) == ("4", "5", Residual("2", "5"))
    assert first.controls == (
        RiskControl(requirement="iso-iec-42001/A.2.2"),
        RiskControl(note="We train staff."),
    )
    assert (first.due, second.id, second.residual) == (date(2031, 3, 1), "R2", None)


@pytest.mark.parametrize(
    "header",
    [
        "id,statement,likelihood,severity,residual_likelihood,residual_severity,owner",
        "#,Risk Title,Probability (1-5),Consequence,Net probability,Net consequence,Assigned to",
        "RiskID,Hazard,Initial Likelihood,Gross Impact,Post-Mitigation Likelihood,Impact (residual),Owner",
        "No.,Description,Likelihood Score,Impact Rating,Likelihood after controls,Target Impact,Risk Owner",
    ],
)
def test_the_usual_names_of_columns_are_known(header):
    (risk,) = read(f"{header},Asset owner,Last review\n7,It leaks.,4,3,2,1,Model team,Finance,2020-01-01\n")
    assert (risk.id, risk.statement, risk.owner, risk.review) == ("7", "It leaks.", "Model team", None)
    assert (risk.likelihood, risk.severity, risk.residual) == ("4", "3", Residual("2", "1"))


def test_the_content_decides_between_columns_with_like_names():
    (risk,) = read("Hazard,Impact,Severity,Risk,Residual risk\nIt leaks.,We lose clients.,Major,High,Low\n")
    assert (risk.id, risk.statement, risk.severity) == ("it-leaks", "It leaks.", "Major")
    assert risk.residual == Residual(level="Low")


@pytest.mark.parametrize(
    ("treatment", "status", "claim"),
    [
        ("Mitigate", "", "mitigated"),
        ("Treat (reduce)", "Closed", "mitigated"),
        ("Mitigate", "In progress", "open"),
        ("Transfer", "Awaiting contract", "open"),
        ("Transfer data over TLS", "", "open"),
        ("Share", "Done", "transferred"),
        ("Tolerate", "Open", "accepted"),
        ("Accept", "Proposed", "open"),
        ("", "Risk accepted", "accepted"),
        ("", "Not mitigated", "open"),
        ("", "Closed", "open"),
        ("Mitigate", "Mitigated (partially)", "open"),
        ("Mitigate", "Closed - pending verification", "open"),
        ("Accept", "Open - awaiting the board", "open"),
        ("Accept (proposed)", "", "open"),
        ("Avoid?", "", "open"),
        ("Accept (not worth the cost)", "", "accepted"),
        ("Mitigate", "Closed (2031-03-01)", "mitigated"),
    ],
)
def test_a_row_claims_no_more_than_it_says(treatment, status, claim):
    assert read(f"Risk,Response,Status\nIt leaks.,{treatment},{status}\n")[0].treatment == claim


@pytest.mark.parametrize(
    ("header", "rows", "claim"),
    [
        ("Control status", "Not implemented", "open"),
        ("Control status", "Effective", "mitigated"),
        ("Status,Treatment status", "Closed,In-progress", "open"),
        ("Status,Action status", "Mitigated,Open", "open"),
        ("Controls,Status", "A filter,Done\n,,,A review,Planned", "open"),
        ("Controls,Status", "A filter,Done\nR1,It leaks.,Mitigate,A review,Planned", "open"),
        ("Controls,Status", "A filter,Done\n,,,A review,Done", "mitigated"),
        ("Further actions,Target likelihood", "Train it again,1", "open"),
        ("Further actions,Target likelihood,Status", "Train it again,1,Done", "mitigated"),
        ("Further actions,Residual likelihood", "Train it again,1", "mitigated"),
    ],
)
def test_work_that_remains_in_any_column_or_row_leaves_the_risk_open(header, rows, claim):
    (risk,) = read(f"ID,Risk,Treatment,{header}\nR1,It leaks.,Mitigate,{rows}\n")
    assert risk.treatment == claim


def test_brackets_can_make_a_column_one_of_plans():
    (risk,) = read(
        "Risk,Controls (existing or planned),Controls (planned)\nIt leaks.,eu-ai-act/14,eu-ai-act/15"
    )
    assert [each.requirement for each in risk.controls] == ["eu-ai-act/14", None]


@pytest.mark.parametrize("header", ["Risk,Description", "title,scenario", "Risk Name,Risk Description"])
def test_a_title_and_a_description_are_both_kept(header):
    rows = "R1,Drift.,Errors grow.,A check\nR1,,Errors grow.,A review\nR2,Bias,Bias harms people.,\n"
    first, second = read(f"ID,{header},Controls\n{rows}")
    assert (first.statement, len(first.controls)) == ("Drift: Errors grow.", 2)
    assert second.statement == "Bias harms people."


def test_not_assessed_is_no_rating(repo):
    repo.write(CSV, "Risk,Inherent rating,Residual rating\nIt leaks.,Not assessed,Not yet rated\n")
    repo.write(
        ".workspace/risks.yaml", "risks: [{id: a, statement: It errs., level: TBD, residual: {level: TBD}}]"
    )
    risks = repo.run("risk", "--format", "json").json["risks"]
    assert [(each["level"], each["residual"]) for each in risks] == [(None, None)] * 2


def test_only_ids_in_a_column_of_controls_in_place_are_evidence():
    cell = "1. eu-ai-act/14, iso-iec-42001/A.2.2\n"
    cell += "2. tests: *::test_mask*; policy-rule: no-net; Test: ask users; anti-virus/EDR"
    (risk,) = read(f'Risk,Controls,Planned controls\nIt leaks.,"{cell}",eu-ai-act/15\n')
    assert risk.controls == (
        RiskControl(requirement="eu-ai-act/14"),
        RiskControl(requirement="iso-iec-42001/A.2.2"),
        RiskControl(tests=("*::test_mask*",)),
        RiskControl(policy_rule="no-net"),
        RiskControl(note="Test: ask users; anti-virus/EDR"),
        RiskControl(note="Planned controls: eu-ai-act/15"),
    )


@pytest.mark.parametrize("written", ["2031-03-04", "4 March 2031", '"Mar 4, 2031"', "4-Mar-31", "04/03/2031"])
def test_a_date_is_read_in_the_order_that_its_column_shows(written):
    risks = read(f"Risk,Review date\nIt leaks.,{written}\nIt errs.,25/03/2031\nIt is slow.,Quarterly\n")
    assert [risk.due for risk in risks] == [date(2031, 3, 4), date(2031, 3, 25), None]


def test_each_sheet_of_risks_is_read():
    header = ["ID", "Risk", "Likelihood"]
    data = workbook(Model=[header, ["M1", "It errs.", "Low"]], Data=[header, ["D1", "It leaks.", "High"]])
    assert [risk.id for risk in read(data)] == ["M1", "D1"]


@pytest.mark.parametrize(
    ("text", "says", "line"),
    [
        ("", "No table of risks", 1),
        ("Name of fruit,Price\nPear,1\n", "No table of risks", 1),
        (PLAIN + "R1,It errs.,Low,Low,Mitigate\n", "also in row 2, with another statement", 3),
        (PLAIN + "R1,It leaks.,3 - High,Low,Accept\n", "with another treatment", 3),
        (PLAIN + "R2,,Low,Low,Accept\n", "has no description", 3),
        (PLAIN + "R2,It errs, badly.,Low,Low,Accept\n", "more cells than the header", 3),
        (PLAIN + "R2,It errs.,Low,Low,#REF!\n", "formula that failed", 3),
        ("Risk,Review\nIt errs.,03/04/2031\n", "reads two ways", 2),
        ("Risk,Likelihood,Likelihood\nIt errs.,3,1\n", "Two columns", 1),
        ("Risk,Capabilities\nIt errs.,fs.reed\n", "fs.reed", 2),
        (b"\xd0\xcf\x11\xe0", "old Excel file", 1),
    ],
)
def test_a_fault_is_named_at_its_row(text, says, line):
    with pytest.raises(ZagError) as raised:
        read(text)
    assert says in raised.value.message and raised.value.location.line == line


@pytest.mark.parametrize("form", ["text", "sarif", "github"])
def test_a_finding_stands_at_its_row_of_the_default_workbook(repo, form):
    repo.write(".workspace/risks.xlsx", grouped_workbook())
    (finding,) = repo.check("--select", "risk").json["findings"]
    assert (finding["path"], finding["line"]) == (".workspace/risks.xlsx", 7)
    assert "only a description" in finding["message"]
    run = repo.run("check", "--select", "risk", "--format", form)
    assert run.status == 1 and ".workspace/risks.xlsx" in run.out


def test_a_spreadsheet_and_yaml_add_up_but_share_no_id(repo):
    repo.write(CSV, PLAIN).write(".workspace/risks.yaml", "risks: [{id: agent, statement: It strays.}]")
    assert [risk["id"] for risk in repo.run("risk", "--format", "json").json["risks"]] == ["agent", "R1"]
    run = repo.write(CSV, PLAIN.replace("R1", "agent")).run("risk")
    assert run.status == 2 and f"{CSV}:2:1" in run.err and "also in .workspace/risks.yaml" in run.err


def test_a_register_that_the_config_names_must_exist(repo):
    run = repo.config("risk-register: docs/register.csv").check()
    assert run.status == 2 and "docs/register.csv" in run.out + run.err


@pytest.mark.slow
def test_init_finds_the_register_and_no_template_or_data_set(repo):
    repo.write("docs/AI Risk Register.xlsx", grouped_workbook()).write("docs/~$AI Risk Register.xlsx", "lock")
    repo.write("risk-register-template.csv", PLAIN.partition("\n")[0]).write("data/credit_risk.csv", PLAIN)
    run = repo.write("old/risk_log.csv", "Price\n1\n").run("init")
    assert "Found 2 risks." in run.out and "Left out old/risk_log.csv" in run.out
    assert repo.check().status == 0
    assert [risk["id"] for risk in repo.run("risk", "--format", "json").json["risks"]] == ["R1", "R2"]
    assert "template" not in repo.read("zag-audit.yaml")


def test_risk_names_each_column_with_values_that_it_ignores(repo):
    repo.write(".workspace/risks.csv", "ID,Risk,Severity,Steward,Spare\nR1,Data leaks out.,High,Legal,\n")
    run = repo.run("risk")
    assert run.status == 0 and 'These columns are ignored: "Steward".' in run.err
