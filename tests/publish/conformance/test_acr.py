"""`export acr`: its levels, remarks, methods and editions, its place in a pack, and its twin in OpenACR."""

import os
import re
import shutil
import socket
from pathlib import Path

import jsonschema_rs
import pytest
import yaml

from tests.support.audited_shop import CRITERIA, Shop
from zag_audit.publish.conformance.pages import page_names

EN, US = "en-301-549-3.2.1", "section-508"
WITHOUT_EXTRA = (
    "import sys; sys.modules.update(docx=None, typst=None); from zag_audit.cli.audit.main import main; main()"
)


@pytest.fixture
def shop(repo):
    return Shop(repo)


def openacr_rows(report):
    return {
        row["num"]: (adherence["level"], re.sub(r"\\(.)", r"\1", adherence["notes"]))
        for chapter in report["chapters"].values()
        for row in chapter.get("criteria", ())
        for adherence in [row["components"][0]["adherence"]]
    }


@pytest.mark.slow
def test_each_status_has_its_level_and_remarks(shop):
    waiver = {
        "requirement": "wcag-2.2/2.1.1",
        "owner": "Web",
        "reason": "A new menu.",
        "expires": "2999-01-01",
    }
    shop.config(requirements={"wcag-2.2/1.2.1": {"not-applicable": "We ship no audio."}}, waivers=[waiver])
    shop.attest("2.1.2").attest("2.2.1", "failed", "It times out.").attest(
        "2.4.3", note="The order is right."
    )
    shop.repo.write("web/index.html", "<p>Shut.</p>")
    shop.run("attest", "--renew", "wcag-2.2/2.4.3", "--by", "Web team", "--note", "Only a word changed.")
    shop.attest("1.2.2", note="All have captions.").attest("2.1.1", "failed", "The menu needs a mouse.")
    shop.attest("2.4.7", "failed", "No ring on the search box.", "--extent", "partial")
    rows = {
        number: (level, re.sub(r"20\d\d-\d\d-\d\d", "DAY", text))
        for number, (level, text) in shop.rows().items()
    }
    assert sorted(rows) == sorted([*CRITERIA, "4.1.1"])
    assert rows["1.2.1"] == ("Not Applicable", "We ship no audio.")
    assert rows["1.2.2"] == ("Supports", "All have captions.")
    assert rows["2.4.7"] == ("Partially Supports", "No ring on the search box.")
    assert rows["2.1.1"] == (
        "Does Not Support",
        "The menu needs a mouse. The supplier has put this off until 2999-01-01, which changes no result: "
        "A new menu.",
    )
    assert rows["2.1.2"] == ("Not Evaluated", "It passed on DAY, but that result is out of date.")
    assert rows["2.2.1"][0] == "Not Evaluated" and "last tested, on DAY. It times out." in rows["2.2.1"][1]
    assert rows["2.4.3"] == (
        "Supports",
        "The order is right. Renewed on DAY without a full test. The last full test was on DAY. "
        "Web team noted: Only a word changed.",
    )
    assert rows["3.1.1"] == ("Not Evaluated", "No person has evaluated this yet.")
    text = shop.text("acr")
    assert text.startswith("# DRAFT: Shop") and "50 of its 55 criteria are not evaluated." in text
    assert "Manual evaluation of 4 requirements by Test team" in text
    assert "Renewal, without a full test, of 1 requirement by Web team" in text


@pytest.mark.slow
def test_a_scans_failure_is_partial_only_on_few_pages_and_with_a_persons_answer(shop):
    shop.attest("2.4.4").attest("3.1.1").attest("1.3.1", "failed", "No table has headers.")
    shop.scan(4, {"few": ("2.4.4", 2), "most": ("3.1.1", 3), "alone": ("2.4.2", 1), "both": ("1.3.1", 1)})
    rows = shop.rows()
    assert rows["2.4.4"] == (
        "Partially Supports",
        "An automated scan found failures on 2 of 4 pages (products/page-0.html and products/page-1.html). "
        'A page breaks the rule "Elements must have a name that says what they do" (few, 6 elements). '
        "A person's test passed: It works.",
    )
    assert {rows[number][0] for number in ("3.1.1", "2.4.2", "1.3.1")} == {"Does Not Support"}
    text = shop.text("acr")
    assert "An automated scan of 4 pages with axe-core 4.12.1" in text and "products/page-3.html" in text
    assert "selector" not in text and "localhost" not in text
    shop.repo.write("web/index.html", "<p>Shut.</p>")
    level, remarks = shop.rows()["2.4.2"]
    assert level == "Not Evaluated" and remarks.startswith("An out-of-date scan")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_our_own_scan_is_reported_and_finds_no_fault_in_the_documents(shop):
    with socket.create_server(("127.0.0.1", 0)) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        page = '<html lang="en"><title>A</title><a href="/" style="padding:2em"></a>'
        page += f'<script src="/a.js"></script><img alt="" src="http://{host}/a.png">'
        shop.repo.write("web/help/index.html", page)
        shop.run("scan", "web/help/index.html", "--same-origin", "--allow-missing", "/a.js", "--record")
    assert "(help/index.html). A link has no name for screen readers" in shop.rows()["2.4.4"][1]
    for text in map(shop.text, ("acr", "eu-statement")):
        assert re.search(r"scan of 1 page with .*axe-core \d", text) and "web/" not in text
        assert f"It did not test what the pages load from other sites: {host}." in text
        assert "tested without styles or scripts that did not load: /a.js." in text
    shop.config(accessibility={"pages": ["web/help/index.html"]})
    assert "You must still test all of this. A scan ran only" in shop.run("export", "worksheet").out
    for name in ("acr", "eu-statement"):
        shop.repo.write(f"out/{name}.html", shop.run("export", name, "--format", "html").out)
    run = shop.run("scan", "out")
    assert run.status == 0, run.out + run.err


@pytest.mark.slow
def test_a_rules_failure_is_told_with_no_id_or_file_and_adds_no_row_of_level_aaa(shop):
    shop.repo.write("docs/a.md", "# Help\n\n![](a.png)\n\nSee [click here](a.md).\n").run("check", "--record")
    rows = shop.rows()
    assert rows["1.1.1"][1].startswith("An automated check of the product's files found 1 fault. An image")
    assert "2.4.9" not in rows
    assert openacr_rows(yaml.safe_load(shop.run("export", "openacr").out))["2.4.9"][0] == "not-evaluated"
    for name in ("acr", "eu-statement"):
        assert not re.search(r"prose/|a\.md", shop.text(name))
    assert shop.attest("2.4.9").rows()["2.4.9"][0] == "Does Not Support"


def test_a_pages_name_holds_nothing_private():
    addresses = ["file:///home/a/web/i.html", "file:///home/a/web/b/c.html", "http://127.0.0.1:80/"]
    names = page_names([*addresses, "https://me:pw@e.test/a?token=1", "http://localhost.e.test/"])
    assert list(names.values()) == [
        "i.html",
        "b/c.html",
        "/",
        "https://e.test/a?…",
        "http://localhost.e.test/",
    ]


@pytest.mark.slow
def test_a_full_audit_is_no_draft_until_a_claimed_row_is_not_evaluated(shop):
    run = shop.audit().run("export", "acr")
    assert (
        "DRAFT" not in run.out and "Missing" not in run.out and "level AAA" not in run.out.split("## WCAG")[1]
    )
    assert run.err == ""
    run = shop.config(project={"version": "TBD"}, levels={"wcag-2.2": "AAA"}).run("export", "acr")
    assert "31 of its 86 criteria are not evaluated" in run.out and run.out.count("Missing: ") == 4
    assert "marked as a draft" in run.err and "project.version, project.description" in run.err


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("standards", "edition", "criteria", "clause"),
    [
        (["wcag-2.2"], "WCAG edition", 56, "4.1.1"),
        ([US], "Revised Section 508 edition", 38, "302.1"),
        ([EN], "EN 301 549 edition", 50, "12.1.1"),
        (["wcag-2.2", US, EN], "International edition", 56, "602.2"),
    ],
)
def test_the_edition_follows_the_claims_and_openacr_agrees(shop, standards, edition, criteria, clause):
    shop.config(standards).attest("2.4.7", "failed", "No *ring*.", "--extent", "partial").attest("2.1.1")
    if len(standards) > 1:
        shop.attest(f"{US}/602.2", "failed", "It is not described.")
    text, rows = shop.text("acr"), shop.rows()
    assert f"\n{edition}, " in text and clause in rows
    tables = re.search(r"(?s)## WCAG 2\.\d report.*?\n## ", text)[0]
    assert len(re.findall(r"(?m)^\| \d", tables)) == criteria
    assert rows["2.4.7"] == ("Partially Supports", "No *ring*.") and rows["2.1.1"][0] == "Supports"
    twin = openacr_rows(yaml.safe_load(shop.run("export", "openacr").out))
    shared = rows.keys() & twin.keys()
    assert clause in shared and len(shared) >= criteria
    assert {n: (rows[n][0].lower().replace(" ", "-"), rows[n][1]) for n in shared} == {
        n: twin[n] for n in shared
    }
    assert {twin[n][0] for n in twin.keys() - shared} <= {"not-evaluated"}  # level AAA


def test_a_chapter_that_is_ruled_out_has_one_line(shop):
    shop.config([EN], requirements={f"{EN}/8": {"not-applicable": "We make no hardware."}})
    text = shop.text("acr")
    assert re.search(r"Chapter 8: Hardware\n\nNot Applicable \(\d+ clauses\)\. We make no hardware\.\n", text)
    assert "(EN 301 549: 9.2.1.1)" in text


def test_flags_that_do_not_fit_are_refused(shop):
    for arguments, message in {
        ("acr", "--edition", "508"): "neither claims nor tracks",
        ("eu-statement", "--edition", "eu"): "only for acr and openacr",
        ("acr", "--format", "csv"): "only for worksheet",
        ("acr", "--format", "html", "--output", "../a.pdf"): "does not fit the name",
        ("acr", "--output", "../a.doc"): "cannot be written as .doc",
    }.items():
        run = shop.run("export", *arguments)
        assert (run.status, message in run.err) == (2, True), run.err


def documents_in(shop, *flags):
    pack = shop.repo.root.parent / "pack"
    assert shop.run("report", "--out", str(pack), *flags).status == 0
    assert shop.run("verify", str(pack)).status == 0
    files = sorted(f"documents/{file.name}" for file in pack.glob("documents/*"))
    assert set(re.findall('href="(documents/[^"]*)', (pack / "files.html").read_text())) == set(files)
    return [name for name in files if not name.startswith("documents/soa.")]


@pytest.mark.slow
def test_a_pack_holds_the_documents_only_if_it_shows_accessibility(shop):
    pack = shop.repo.root.parent / "pack"
    shop.config(["wcag-2.2", EN, "iso-iec-42001"], accessibility={"methods": "We used NVDA."})
    shop.attest("2.1.1", note="Keys work.").attest("iso-iec-42001/A.2.2", note="Withheld words.")
    shop.scan(2, {"link-name": ("2.4.4", 1)})
    assert len(documents_in(shop)) == 8
    assert "The team claims EN 301 549." in (pack / "accessibility.html").read_text()
    for standard in ("wcag-2.2", EN):
        assert len(documents_in(shop, "--only", standard)) == 8
        text = (pack / "documents/acr.md").read_text()
        assert all(
            each in text for each in ("Keys work.", "link-name", "We used NVDA.", "access@example.com")
        )
        page = (pack / "accessibility.html").read_text()
        assert 'href="documents/acr.html"' in page and "Keys work." in page and "Withheld words" not in page
        assert ("The team claims EN 301 549." in page) == (standard == EN)
        assert ("level AA" in page.partition("Known problems")[0]) == (standard != EN)
        assert "Withheld" not in text and ("EN 301 549" in text) == (standard == EN)
    assert documents_in(shop, "--only", "iso-iec-42001") == []
    assert not re.search("NVDA|link-name", (pack / "report.json").read_text())


@pytest.mark.slow
def test_without_the_extra_a_command_says_how_to_install_it(shop):
    run = shop.repo.sh("python", "-c", WITHOUT_EXTRA, "export", "acr", "--output", "../a.pdf")
    assert run.status == 2 and 'pip install "python-docx>=1.2" "typst>=0.15"' in run.err
    run = shop.repo.sh("python", "-c", WITHOUT_EXTRA, "report", "--out", "../pack")
    assert run.status == 0 and "no Word or PDF files" in run.out + run.err
    assert {file.suffix for file in shop.repo.root.parent.glob("pack/documents/*")} == {".md", ".html"}


@pytest.mark.skipif("ZAG_OPENACR" not in os.environ, reason="set ZAG_OPENACR to a clone of GSA/openacr")
@pytest.mark.parametrize("standards", [["wcag-2.2"], [US], ["wcag-2.2", US], [EN], ["wcag-2.2", US, EN]])
def test_openacr_fits_its_schema_and_its_catalog(shop, standards):
    clone = Path(os.environ["ZAG_OPENACR"])
    report = yaml.safe_load(shop.config(standards).attest("2.1.1").run("export", "openacr").out)
    schema = yaml.safe_load((clone / "schema/openacr-0.1.0.json").read_bytes())
    jsonschema_rs.Draft7Validator({k: v for k, v in schema.items() if k[0] != "$"}).validate(report)
    catalog = yaml.safe_load((clone / f"catalog/{report['catalog']}.yaml").read_bytes())
    assert list(report["chapters"]) == [chapter["id"] for chapter in catalog["chapters"]]
    for chapter in catalog["chapters"]:
        listed = {row["id"]: row["components"] for row in chapter.get("criteria") or ()}
        for row in report["chapters"][chapter["id"]].get("criteria", ()):
            (component,) = row["components"]
            assert component["name"] in listed[row["num"]]
            assert component["adherence"]["level"] in [term["id"] for term in catalog["terms"]]
