"""Tests of the worksheet as an Excel workbook: what the export writes, and what `attest --from` reads."""

import io
import json
import os
import pty
import shutil
import subprocess
import zipfile
from datetime import datetime

import openpyxl
import pytest

from tests.support.acme import Acme
from tests.support.resource_caps import MIB, under_caps

BOOK = "../answers.xlsx"
HEADER = ["requirement", "result", "by", "note"]
PASS = ["acme-1/a", "Supports", "Test team", "Tried."]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def acme(repo):
    return Acme(repo).requirements(*(f"id: {id}, person: 'Does {id} hold?'" for id in "abc"))


def export(acme):
    run = acme.run("export", "worksheet", "--output", BOOK)
    assert (run.status, run.out) == (0, ""), run.err
    return openpyxl.load_workbook(acme.repo.root / BOOK)


def row_of(book, number):
    return {
        heading.value: cell for heading, cell in zip(book.active[2], book.active[number + 2], strict=True)
    }


def fill(book, number, **values):
    for column, value in ({"by": "Test team", "note": "Tried."} | values).items():
        row_of(book, number)[column].value = value
    return book


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book, changes=None):
    """Return a workbook's bytes. `changes` maps a part's name to a function that rewrites the part."""
    book.save(plain := io.BytesIO())
    with (
        zipfile.ZipFile(plain) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        parts = {name: old.read(name) for name in old.namelist()}
        for name, change in (changes or {}).items():
            parts[name] = change(parts.get(name, b""))
        for name, content in parts.items():
            new.writestr(name, content)
    return out.getvalue()


def attest(acme, book):
    return acme.write(BOOK, book if isinstance(book, bytes) else saved(book)).run("attest", "--from", BOOK)


@pytest.mark.slow
def test_a_workbook_goes_out_ready_to_fill_in_and_comes_back(acme):
    book = export(acme)
    (choices,) = book.active.data_validations.dataValidation
    assert (book.sheetnames, book.active.freeze_panes) == (["Questions", "Instructions"], "B3")
    assert "Partially Supports" in choices.formula1 and row_of(book, 3)["result"].coordinate in choices
    fill(book, 1, result="Supports", expires=datetime(2999, 3, 4), variant=11.0)
    fill(book, 2, result="Partially Supports", note="The menu:\nno focus.")
    assert "in 1 row" in attest(acme, fill(book, 3, result="Not Evaluated")).out
    first, second = acme.entries()
    assert (first["result"], first["expires"], first["variant"]) == ("passed", "2999-03-04", "11")
    assert (second["result"], second["extent"], second["note"]) == (
        "failed",
        "partial",
        "The menu:\nno focus.",
    )


@pytest.mark.slow
def test_a_workbook_answers_for_the_files_at_its_export(acme):
    book = fill(export(acme), 1, result="Pass")
    acme.write("src/app.py", "2")
    assert "stale already" in attest(acme, book).out
    assert acme.status("a") == "stale"


def test_no_cell_is_a_formula(acme):
    acme.requirements("id: a, title: '#REF!', person: '=1+1'", 'id: b, person: "@SUM(1)\\a"')
    book = export(acme)
    cells = [row_of(book, 1)["question"], row_of(book, 1)["title"], row_of(book, 2)["question"]]
    assert [cell.value for cell in cells] == ["=1+1", "#REF!", "@SUM(1)\ufffd"]
    assert {cell.data_type for cell in cells} == {"s"} and cells[0].quotePrefix


@pytest.mark.slow
def test_what_the_machines_found_stands_beside_the_question(acme):
    acme.requirements("id: a, person: 'Is it plain?', checks: [prose/complex-word], runs: [tests, lint]")
    acme.write("docs/guide.md", "We utilize it.\n").run("check", "--record")
    acme.record()
    rule, finding, tests, lint = row_of(export(acme), 1)["found"].value.split("\n")
    assert rule.startswith("Rule prose/complex-word: failed.")
    assert "utilize" in finding and finding.endswith("(docs/guide.md:1)")
    assert tests.startswith("Run tests: passed.") and lint == "Run lint: not tested."


@pytest.mark.slow
def test_a_scan_s_violations_stand_beside_their_criterion(acme):
    rule = {
        "id": "image-alt",
        "tags": ["wcag2a", "wcag111"],
        "help": "No text",
        "nodes": [{"target": ["img"]}],
    }
    scan = {
        "testEngine": {"name": "axe-core"},
        "url": "http://localhost/",
        "violations": [rule],
        "passes": [],
        "incomplete": [],
    }
    acme.write("zag-audit.yaml", "standards: [wcag-2.2]\n")
    acme.record(name="axe", report=json.dumps(scan))
    book = export(acme)
    assert row_of(book, 1)["found"].value.endswith("\n• No text (http://localhost/: img)")
    assert row_of(book, 2)["found"].value is None


def test_hidden_rows_merged_cells_and_every_sheet_of_answers_count(acme):
    book = workbook(["Notes"], ["requirement", "title", "note"], ["acme-1/a", "A bug", "Ask."])
    first, second = book.create_sheet("Web"), book.create_sheet("App")
    rows = [["Our audit"], [], [None, "Expires", "Note", "BY", "Result ", "Requirement", "ticket"]]
    rows += [[1, datetime(2999, 1, 2), "Tried.", "Test team", "fail", f"acme-1/{id}", "=A1"] for id in "ab"]
    for row in rows:
        first.append(row)
    first.merge_cells("B4:B5")
    first.row_dimensions[5].hidden = True
    first["XFD1048576"].number_format = "@"
    for row in (HEADER, ["acme-1/c", *PASS[1:]]):
        second.append(row)
    assert attest(acme, book).status == 0
    found = [(each["name"], each.get("expires")) for each in acme.entries()]
    assert found == [("acme-1/a", "2999-01-02"), ("acme-1/b", "2999-01-02"), ("acme-1/c", None)]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ([1.1, *PASS[1:]], '3:1: error: Unknown requirement "1.1"'),
        (["acme-1/b", True, *PASS[2:]], '3:2: error: "True" is not a result'),
        (["acme-1/b", "=B2", *PASS[2:]], '3:2: error: "#UNCALCULATED!" is a formula'),
        (["acme-1/b", *PASS[1:3], "#REF!"], '3:4: error: "#REF!" is a formula'),
    ],
)
def test_a_bad_cell_is_named_by_sheet_row_and_column(acme, row, words):
    run = attest(acme, workbook(HEADER, PASS, row))
    assert run.status == 2 and f"answers.xlsx[Sheet]:{words}" in run.err and not acme.recordings()


def merged_far_down(sheet):
    merge = b'<mergeCells><mergeCell ref="D2:D1048576"/></mergeCells>'
    return sheet.replace(b"</sheetData>", b"</sheetData>" + merge).replace(b"Tried.", b"x" * 30_000)


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"content.xml": lambda _: b"<a/>"}, "OpenDocument"),
        ({SHEET: lambda sheet: sheet[:-40]}, "damaged"),
        ({SHEET: lambda sheet: b'<!DOCTYPE a [<!ENTITY b "c">]>' + sheet}, "damaged"),
        ({SHEET: lambda _: b" " * 33 * MIB}, "limit of 32 MiB"),
        ({SHEET: merged_far_down}, "limit of 32 MiB"),
        ({SHEET: lambda _: b"<c/>" * 500_000}, "limit of 500,000 XML tags"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_refused_cheaply(acme, changes, words):
    acme.write(BOOK, saved(workbook(HEADER, PASS), changes))
    run = under_caps(acme.repo, f"zag-audit attest --from {BOOK}")
    assert run.status == 2 and words in run.err, run.err


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize(
    ("suffix", "words"), [("xlsx", ""), ("csv", ""), ("xls", "(.xls)"), ("ods", "(.ods)")]
)
def test_a_workbook_that_libreoffice_saved(acme, suffix, words):
    book = fill(export(acme), 1, result="Supports", expires=datetime(2999, 3, 4))
    acme.write(BOOK, saved(fill(book, 2, result="=E3")))
    acme.repo.sh("soffice", "--headless", "--convert-to", suffix, "--outdir", "../saved", BOOK)
    run = acme.run("attest", "--from", f"../saved/answers.{suffix}")
    assert words in run.err
    found = [(each["result"], each.get("expires")) for each in acme.entries()]
    assert found == ([] if words else [("passed", "2999-03-04"), ("passed", None)])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("worksheet --format csv --output ../a.xlsx", "does not fit the name"),
        ("worksheet --output ../a.ods", "cannot be written as .ods"),
        ("worksheet --format turtle", "only for skos"),
        ("oscal --format xlsx", "only for worksheet"),
    ],
)
def test_a_format_must_fit_the_export_and_the_name(acme, flags, words):
    run = acme.run("export", *flags.split())
    assert run.status == 2 and words in run.err


@pytest.mark.slow
def test_a_workbook_goes_through_a_pipe_but_never_to_a_terminal(acme):
    def run(stdout, *flags):
        command = ["zag-audit", "export", "worksheet", "--format", "xlsx", *flags]
        return subprocess.run(
            command, cwd=acme.repo.root, env=acme.repo.env, stdout=stdout, stderr=subprocess.PIPE
        )

    book = fill(openpyxl.load_workbook(io.BytesIO(run(subprocess.PIPE).stdout)), 1, result="Pass")
    assert "1 passed" in acme.run("attest", "--from", "-", stdin=saved(book)).out
    screen, terminal = pty.openpty()
    refusals = [run(terminal), run(subprocess.PIPE, "--output", os.ttyname(terminal))]
    os.close(screen)
    os.close(terminal)
    assert all(each.returncode == 2 and b"in a terminal" in each.stderr for each in refusals)
