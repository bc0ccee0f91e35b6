"""The pack's pages as an auditor or a buyer reads them: their words, findings, links, filter and print."""

import html
import re
from datetime import date

import pytest

from tests.support.acme import Acme
from zag_audit.project.project import Project
from zag_audit.publish.dossier.dossier import open_dossier
from zag_audit.publish.pack import builder
from zag_audit.publish.pack.pages import PAGES

pytestmark = pytest.mark.slow

WIDTHS = pytest.mark.parametrize("width", [390, 1280])
FOR_THE_DEVELOPER = re.compile(
    r"(?i)zag-audit (?!verify|program|\d)\w+|\bgate\b|\bconfig\b|this machine|\brepository\b|\bbaseline\b"
    r"|\bcheckout\b|(?:in|to) \.workspace|\.gitignore\b(?!\n)|--inputs|did you mean|run \"git"
    r"|you meet|\bfs\.(?:read|write)|needs-person|not-tested|not-applicable|not-started"
)
BROKEN_WORDS = """() => {
  const broken = [];
  for (const holder of document.querySelectorAll("table, dl")) {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    while (walker.nextNode())
      for (const word of walker.currentNode.data.matchAll(/\\b\\w{2,24}\\b/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
      }
  }
  return broken;
}"""


@pytest.fixture
def acme(repo):
    return Acme(repo)


def words_of(page):
    """Return the text of an HTML page, without its markup, styles and script."""
    text = re.sub(r"(?s)<(style|script)>.*?</\1>", "", page).replace("</code></li>", "\n")
    return html.unescape(re.sub("<[^>]*>", "", text))


def row(repo, page, name):
    """Return the text of the row whose heading names a claim or an entry."""
    rows = repo.read(f"pack/{page}.html").partition("<footer>")[0].split('<div class="row"')
    return words_of(next(each for each in rows[1:] if f"<code>{name}" in each.partition("</h")[0]))


def assert_links_lead_somewhere(pack):
    for file in pack.glob("*.html"):
        for target, anchor in re.findall(r'href="(?!data:)([^"#]*)#?([^"]*)"', file.read_text()):
            assert (pack / (target or file.name)).is_file(), (file.name, target)
            assert not anchor or (pack / (target or file.name)).read_text().count(f'id="{anchor}"') == 1


def test_no_document_speaks_to_the_developer_but_the_terminal_does(acme, example):
    acme.requirements("id: tests, runs: [tests]", "id: bare", "id: tree, checks: [a11y/missing-name]")
    acme.config("exclude: [vendor/**]\naccessibility: {known-problems: [A map.]}")
    acme.write(".gitignore", ".workspace/evidence\n")
    acme.record("--inputs", "srcs/**")
    acme.record(name="writes", script="echo x >> src/app.py")
    acme.record(name="empty", report="")
    acme.record(name="measured", report='{"measures": [{"name": "recall", "value": 1}]}')
    acme.run("check", "--record")
    acme.run("report", "--out", "pack")
    for pack in (acme.repo.root / "pack", example.root / "pack"):
        documents = [*pack.glob("*.html"), *pack.glob("**/*.md"), pack / "exports/openacr.yaml"]
        for file in documents:
            text = words_of(file.read_text()) if file.suffix == ".html" else file.read_text()
            text = re.sub(r"(?s)\A---.*?\n---|level: \S*", "", text)  # the formats' own terms
            assert FOR_THE_DEVELOPER.findall(text) == [], file.name
    assert "The inputs changed during the run: src/app.py." in row(acme.repo, "entries", "writes")
    assert "narrow --inputs" in " ".join(acme.run("evidence").out.split())
    assert "Write these in .workspace/system.yaml" in acme.run("card", "system").out


def test_a_persons_note_is_never_reworded(acme):
    note = "New: the form. Run it with a keyboard."
    acme.run("attest", "acme-1/review", "--by", "Test team", "--result", "failed", "--note", note)
    acme.run("report", "--out", "pack")
    assert note in row(acme.repo, "index", "acme-1/review") and note in row(acme.repo, "entries", "acme-1/")


def test_each_page_explains_each_status_that_it_shows_once(example):
    for file in (example.root / "pack").glob("*.html"):
        body, _, key = file.read_text().partition("<footer>")
        shown = set(re.findall(r'class="(?:status|tile) is-([\w-]+)', body))
        assert sorted(re.findall(r'class="status is-([\w-]+)', key)) == sorted(shown), file.name
    assert example.read("pack/markdown/index.md").count("- **Needs a person**: ") == 1


def test_a_failed_rule_shows_its_findings_until_they_are_out_of_date(acme):
    acme.write("docs/guide.md", "We utilize it.\n\n" * 205).run("check", "--record")
    acme.run("report", "--out", "pack")
    claim, entry = row(acme.repo, "index", "acme-1/plain"), row(acme.repo, "entries", "prose/complex-word")
    assert '"utilize" is a complex word. docs/guide.md:1' in claim and "And 202 more findings" in claim
    assert entry.count("is a complex word") == 200 and "lists all 205" in entry
    assert "docs/guide.md:5: " in acme.repo.read("pack/markdown/index.md")
    acme.write("docs/guide.md", "We commence it.\n\n" * 205).run("report", "--out", "pack")
    for text in (row(acme.repo, "index", "acme-1/plain"), row(acme.repo, "entries", "prose/complex-word")):
        assert "205 findings is not known" in text and "is a complex word" not in text


def test_a_criterion_shows_only_the_findings_that_bear_on_it(repo):
    pairs = "[{text: --hint, background: --page}, {text: --edge, background: --page, kind: non-text}]"
    repo.config(f"standards: [wcag-2.2]\nthemes: [{{path: a.css, pairs: {pairs}}}]")
    repo.write("a.css", ":root { --page: #fff; --hint: #999; --edge: #eee; }").run("check", "--record")
    repo.run("report", "--out", "pack")
    text, borders = (row(repo, "accessibility", f"wcag-2.2/{number}") for number in ("1.4.3", "1.4.11"))
    assert ("--hint" in text, "--edge" in text) == (True, False)
    assert ("--hint" in borders, "--edge" in borders) == (False, True)


def test_a_run_shows_the_files_that_it_covered_then(acme):
    for number in range(70):
        acme.write(f"src/part{number:02}.py", "")
    acme.record("--inputs", "src/**")
    acme.write("src/added.py", "").run("report", "--out", "pack")
    covered = row(acme.repo, "entries", "tests").partition("Covers")[2]
    assert "71 files in src/**" in covered and "src (71)" in covered and "added.py" not in covered
    assert covered.count(".py") == 50 and "src/app.py" in covered


@pytest.mark.parametrize("names", [("index",), ("accessibility", "files"), ("system-card", "impact")])
def test_a_page_links_only_to_pages_that_the_pack_has(example, tmp_path, monkeypatch, names):
    monkeypatch.setattr(builder, "pages_of", lambda _: [page for page in PAGES if page.name in names])
    made = builder.PackBuilder(*open_dossier(Project.open(example.root, date.today(), None)), None)
    files = made.files({"risks": ("Risks and measures", b"")})
    builder.write_pack(tmp_path / "pack", files, files)
    assert_links_lead_somewhere(tmp_path / "pack")
    linked = {name for name in names if b'href="notebooks/risks.html"' in files[f"{name}.html"]}
    assert linked == set(names) - {"accessibility"}


@pytest.fixture
def visit(example, browser, width):
    """Return a function that opens a page of the example's pack. No page may log an error or load more."""
    problems = []
    context = browser.new_context(viewport={"width": width, "height": 800})
    context.on("console", lambda message: problems.append(message.text))
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def visit(address):
        page = context.new_page()
        page.goto(address if ":" in address else f"{(example.root / 'pack').as_uri()}/{address}")
        return page

    yield visit
    context.close()
    assert problems == []


def shown(page, count):
    from playwright.sync_api import expect

    expect(page.locator(".row[data-status]:visible")).to_have_count(count)


def in_view(page, text):
    from playwright.sync_api import expect

    expect(page.locator(".row:target")).to_contain_text(text)
    expect(page.locator(".row:target .name")).to_be_in_viewport()


@WIDTHS
def test_the_filter_lives_in_the_address_and_back_undoes_each_step(visit):
    page = visit("index.html")
    page.get_by_role("link", name="2 Failed", exact=True).click()
    shown(page, 2)
    page.get_by_label("Standard").select_option("acme-release")
    assert page.url.endswith("index.html?standard=acme-release&status=failed#claims")
    shown(visit(page.url), 1)
    page.get_by_role("button", name="Show all").click()
    shown(page, 60)
    for count in (1, 2, 60):
        page.go_back()
        shown(page, count)
    shown(visit("index.html?status=waived"), 1)
    shown(visit("index.html?status=nonsense&standard=%22"), 60)
    shown(visit("accessibility.html?status=not-applicable"), 5)


@WIDTHS
def test_a_linked_claim_is_never_hidden(visit):
    page = visit("index.html?status=failed#acme-release_guide")
    in_view(page, "The guide works")
    assert "status=" not in page.url
    # A link of the overview, and Back to the filter that would have hidden its claim.
    page = visit("index.html?status=failed")
    page.get_by_role("link", name="The guide works").click()
    in_view(page, "The guide works")
    page.go_back()
    shown(page, 2)
    # A claim's own link, its evidence, and Back.
    page.get_by_role("link", name="acme-release/search").click()
    in_view(visit(page.url), "Quality of search")
    page.get_by_role("link", name="Run of eval").click()
    in_view(page, "notes/evaluate.py")
    page.go_back()
    in_view(page, "Quality of search")
    shown(page, 2)
    # A filter that hides the claim, and Back.
    page.get_by_label("Status").select_option("passed")
    page.go_back()
    shown(page, 2)
    assert page.locator(".row:target").is_visible()


@WIDTHS
def test_a_filtered_print_names_its_filter(visit):
    page = visit("index.html?standard=acme-release&status=failed")
    page.emulate_media(media="print")
    named = "filtered by standard: Acme release rules; status: Failed. Showing 1 of 60."
    assert named in page.locator("header").inner_text() and "status: Failed" in page.title()
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show all").click()
    page.emulate_media(media="print")
    assert "filtered" not in page.locator("body").inner_text().lower()


def test_with_no_script_everything_is_shown(example, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{(example.root / 'pack/index.html').as_uri()}?status=failed")
    assert page.locator(".row[data-status]:visible").count() == 60
    assert not page.locator("form").is_visible()


@WIDTHS
def test_no_page_scrolls_sideways_or_breaks_a_word_in_a_table(visit, width):
    for each in PAGES:
        page = visit(f"{each.name}.html")
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == width, each.name
        assert page.evaluate(BROKEN_WORDS) == [], each.name


def test_an_extent_a_renewal_and_attachments_show_with_the_evidence(repo):
    by = ("--by", "Test team")
    repo.config("standards: [wcag-2.2]").write("web/a.html", "one").write("../Audit report.pdf", "%PDF")
    attach = ("--attach", "../Audit report.pdf")
    repo.run("attest", "wcag-2.2/2.4.7", *by, "--result", "passed", "--note", "Tabbed through.", *attach)
    repo.write("web/a.html", "two").run("attest", "--renew", "wcag-2.2", *by, "--note", "A word changed.")
    failure = ("--result", "failed", "--extent", "partial", "--note", "The date picker.")
    repo.run("attest", "wcag-2.2/2.1.1", *by, *failure, *attach)
    repo.run("report", "--out", "pack")
    for page in ("index", "accessibility", "entries"):
        assert "ailed in part of the product" in row(repo, page, "wcag-2.2/2.1.1")
        assert f"last full test was on {date.today()}, by Test team" in row(repo, page, "wcag-2.2/2.4.7")
        link = re.findall(r'<a href="([^"]*)">Audit report.pdf</a>', repo.read(f"pack/{page}.html"))[0]
        assert repo.read(f"pack/{link}") == "%PDF"
    text = repo.read("pack/markdown/accessibility.md")
    assert all(each in text for each in ("has failed in part", "last full test", f"](../{link})"))
    assert_links_lead_somewhere(repo.root / "pack")


def test_an_attached_page_does_not_run_when_a_reader_opens_it(repo, browser):
    script = "<script>window.ran = true</script>"
    files = {"a.html": script, "b.SVG": f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>'}
    files |= {"c.png": script, "no-type": script}
    repo.config("standards: [wcag-2.2]")
    for name, text in files.items():
        repo.write(f"../{name}", text)
    answer = ("--by", "Test team", "--result", "passed", "--note", "Tabbed through.")
    repo.run("attest", "wcag-2.2/2.4.7", *answer, *(f"--attach=../{name}" for name in files))
    repo.run("report", "--out", "pack")
    page = browser.new_page()
    for name in files:
        page.goto((repo.root / "pack/entries.html").as_uri())
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_url("**/attachments/*")
        assert page.evaluate("window.ran") is None, name
    page.goto((repo.root.parent / "a.html").as_uri())
    assert page.evaluate("window.ran")  # the same page does run outside the pack


def test_a_comparison_uses_the_readers_words_and_explains_its_statuses(acme):
    acme.requirements("id: tree, checks: [a11y/missing-name]", "id: tests, runs: [tests]")
    acme.run("report", "--out", "../old")
    acme.config("exclude: [vendor/**]").run("check", "--record")
    acme.record(script="exit 1")
    acme.run("report", "--out", "../new")
    for form in ("markdown", "html"):
        text = words_of(acme.run("diff", "../old", "../new", "--format", form).out)
        assert FOR_THE_DEVELOPER.findall(text) == [] and "The run ended in failure" in text
        assert text.count("The evidence shows that this is not met.") == 1
