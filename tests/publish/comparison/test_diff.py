"""`zag-audit diff`: which claims count as worse, what else it shows, and which packs it refuses."""

import json
import shutil

import jsonschema
import pytest
from markdown_it import MarkdownIt

from bench import corpora
from tests.support.acme import Acme, measures
from tests.support.releases import RELEASED, done, restored
from tests.support.repos import CHECKOUT, Repo
from tests.support.signing_keys import PEM
from zag_audit.publish.comparison.movement import Standing, movement

pytestmark = pytest.mark.slow

MARKUP = "<script>alert(1)</script> *a* [b](c) \x1b[31m"
ASKED = "person: Is it so"
BOTH = (
    *(
        f"id: {id}, runs: [{id}]"
        for id in ("same", "breaks", "fixed", "ruled-out", "ages", "retired", "eval")
    ),
    *(f"id: {id}, {ASKED}" for id in ("answered", "spreads", "attested", "scoped")),
)
METRIC = "metrics: [{name: recall, definition: Share found., unit: ratio, direction: higher, threshold: %s}]"
RISK = "risks: [{id: leak, statement: It leaks., owner: Test team, treatment: %s}]"


def pack(acme, name, *flags):
    done(acme.run("report", "--out", f"../{name}", *flags))


def compared(repo, *arguments, status):
    return done(repo.run("diff", *arguments, "--format", "json", cwd=".."), status).json


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """Return a folder with no repository, in which the packs `old` and `new` differ in each way."""
    home = tmp_path_factory.mktemp("releases")
    repo = Repo(home / "repo", home).write("../.gitconfig", "[user]\nname = Test\nemail = t@example.com\n")
    repo.write("old.txt", "").git("init", "-q")
    acme, source = Acme(repo), ("--inputs", "src/**")
    gone = (f"id: {id}, runs: [{run}]" for id, run in (("won", "same"), ("lost", "fixed"), ("idle", "no")))
    acme.requirements(*BOTH, *gone, "id: eased, runs: [same, absent]")
    acme.write(".workspace/metrics.yaml", METRIC % 0.9).write(".workspace/risks.yaml", RISK % "avoided")
    acme.write("docs/guide.md", "We utilize it.\n")
    for name in ("same", "breaks", "ruled-out", "fixed", "retired"):
        acme.record(*source, name=name, script=str(name not in ("fixed", "retired")).lower())
    acme.record("--inputs", "old.txt", name="ages", script="false")
    acme.record(*source, name="eval", report=measures(value=0.8))
    done(acme.attest(*source, id="attested"))
    acme.attest(*source, "--extent", "partial", id="spreads", result="failed")
    pack(acme, "old", "--sign", PEM)

    acme.requirements(*BOTH, "id: eased, runs: [same]", "id: fresh, runs: [breaks]").config(
        "requirements: {acme-1/ruled-out: {not-applicable: Gone.}, "
        "acme-1/scoped: {not-applicable: No video.}}\n"
        "waivers: [{requirement: acme-1/breaks, owner: Test team, reason: Soon., expires: 2099-01-01}]"
    )
    acme.write(".workspace/metrics.yaml", METRIC % 0.7).write(".workspace/risks.yaml", RISK % "mitigated")
    acme.write("old.txt", "edited").write("docs/guide.md", "Hello.\n\nWe utilize it. We commence.\n")
    acme.record(*source, name="breaks", script="false")
    acme.record(*source, name="fixed")
    acme.record(*source, name="eval", report=measures(value=0.8))
    done(acme.run("ledger", "retire", "retired", "--reason", "Too slow."))
    done(acme.attest(*source, id="answered"))
    acme.attest(*source, "--note", MARKUP, id="spreads", result="failed")
    done(acme.attest(*source, "--by", "Test team", id="attested"))
    pack(acme, "new")
    shutil.rmtree(repo.root)
    return repo.write("empty", "")


@pytest.fixture(scope="module")
def changes(releases):
    return compared(releases, "old", "new", status=1)


def test_each_claim_moves_as_the_manual_says(changes):
    assert {each["id"].removeprefix("acme-1/"): each["change"] for each in changes["claims"]} == {
        **dict.fromkeys(("breaks", "ruled-out", "won", "lost", "spreads"), "worse"),
        **dict.fromkeys(("fixed", "answered"), "better"),
        **dict.fromkeys(("ages", "retired", "eval", "eased"), "changed"),
        **dict.fromkeys(("idle", "scoped"), "dropped"),
        "fresh": "added",
    }
    assert (changes["worse"], changes["unchanged"]) == (5, 2)


@pytest.mark.parametrize(
    ("id", "reason"),
    [
        ("breaks", "The run ended in failure, with exit status 1."),
        ("breaks", "Test team waived it until 2099-01-01"),
        ("ruled-out", "does not apply: Gone."),
        ("lost", "No pass has ended the failure of the run fixed."),
        ("spreads", "no longer limited to a part"),
        ("retired", "the evidence of retired was retired"),
        ("eval", "the threshold of recall is looser"),
        ("eased", "no longer needs the run absent, which had not passed"),
    ],
)
def test_a_change_says_why(changes, id, reason):
    assert reason in " ".join(next(each["why"] for each in changes["claims"] if each["id"] == f"acme-1/{id}"))


def test_no_withdrawal_is_better_and_no_loss_of_a_pass_is_harmless():
    for standing in Standing:
        assert movement(standing, None, earned=True) in ("worse", "dropped")
        assert movement(standing, Standing.NOT_APPLICABLE, earned=True) != "better"
        assert standing is Standing.PASSED or movement(Standing.PASSED, standing, earned=True) == "worse"


def properties(changes):
    return {
        (item["topic"], item["name"], each["name"]): (each["was"], each["now"])
        for item in changes["differences"]
        for each in item["properties"]
    }


def test_the_other_items_show_what_differs(changes):
    found = properties(changes)
    assert found["evidence", "Attestation of acme-1/attested", "By"] == ("Docs lead", "Test team")
    assert found["waivers", "acme-1/breaks", "Reason"] == (None, "Soon.")
    assert found["metrics", "recall", "Threshold"] == ("at least 0.9", "at least 0.7")
    assert found["risks", "leak", "Status"] == ("avoided", "not mitigated")
    # The finding that only moved to another line is no change.
    assert ["commence" in name for _, name, _ in found if name.startswith("docs/guide.md")] == [True]
    assert changes["caveats"] == ["The old pack is signed, but the new is not."]


def test_the_json_fits_its_schema(changes):
    jsonschema.validate(changes, json.loads((CHECKOUT / "docs/generated/schemas/diff.json").read_text()))


def test_a_pack_does_not_differ_from_itself(releases):
    same = compared(releases, "new", "new", status=0)
    assert (same["claims"], same["differences"], same["caveats"]) == ([], [], [])


def test_a_users_text_stays_text(releases):
    text, markdown = (
        done(releases.run("diff", "../old", "../new", "--format", form), 1).out for form in ("text", "md")
    )
    assert "<script>alert(1)</script> *a* [b](c)" in text and "\x1b" not in text + markdown
    assert "&lt;script&gt;alert(1)&lt;/script&gt; *a* [b](c)" in MarkdownIt().render(markdown)


def test_a_damaged_pack_is_not_compared(releases, folder):
    for name in ("old", "new"):
        shutil.copytree(releases.root.parent / name, folder.root / name)
    folder.write("new/report.json", folder.read("new/report.json").replace('"failed"', '"passed"'))
    for pair in (("old", "new"), ("new", "old")):
        run = folder.run("diff", *pair, "--output", "out.txt")
        assert (run.status, run.out) == (2, "") and "new/report.json" in run.err
    assert not (folder.root / "out.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old", "absent"], "is not a folder"),
        (["repo", "new"], "is not a pack"),
        (["old", "new", "--checkpoint", "0" * 64], "You hold it as a checkpoint"),
        (["old", "new", "--output", "new/diff.txt"], "lies in a pack"),
        (["old", "old", "--signer", RELEASED / "0.1.0/repo/release.pub"], "Your key has not signed it"),
    ],
)
def test_bad_input_is_refused(releases, arguments, message):
    assert message in done(releases.run("diff", *arguments, cwd=".."), 2).err


def test_a_pack_of_the_first_release_is_compared_with_todays(folder):
    repo = restored(folder, "0.1.0")
    pack(repo, "today")
    # Its failures have gone stale or are still current, and neither is a step up or down.
    assert {each["change"] for each in compared(repo, "pack", "today", status=0)["claims"]} <= {"changed"}
    key = ("--signer", repo.root / "release.pub")
    assert compared(repo, "pack", "pack", *key, status=0)["new_pack"]["signer_checked"]
    assert "today/manifest.json" in done(repo.run("diff", "../pack", "../today", *key), 2).err


@pytest.fixture
def page(releases):
    """Return the comparison's HTML in Chromium, at the width of a phone."""
    if not (program := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    done(releases.run("diff", "../old", "../new", "--format", "html", "--output", "diff.html"), 1)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto((releases.root / "diff.html").as_uri())
        yield page


def test_the_page_fits_a_phone_and_runs_nothing(page):
    assert page.evaluate("[document.documentElement.scrollWidth, document.scripts.length]") == [390, 0]
    assert "<script>alert(1)</script>" in page.inner_text("#claim-acme-1_spreads")
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")


@pytest.mark.full
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_passes_axe(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.evaluate((corpora.npm_package("axe-core", "4.11.0") / "axe.min.js").read_text(encoding="utf-8"))
    results = page.evaluate("axe.run({rules: {'target-size': {enabled: true}}})")
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in results["violations"]] == []
    assert len(results["passes"]) > 15


def test_a_pass_that_rests_on_a_person_alone_says_so(repo):
    repo.config("standards: [wcag-2.2]").run("check", "--record")
    repo.run("report", "--out", "../old")
    repo.run("attest", "wcag-2.2/4.1.2", "--by", "Test team", "--result", "passed", "--note", "Listened.")
    repo.run("report", "--out", "../new")
    said = " ".join(repo.run("diff", "../old", "../new").out.split())
    assert "The attestation stands without a11y/missing-name, which had nothing to examine." in said


def test_a_renamed_file_is_one_change_and_an_edited_one_is_not_taken_for_it(repo):
    Acme(repo).write("docs/a.md", "We utilize it.\n").write("docs/c.md", "We utilize this.\n")
    repo.run("check", "--record")
    pack(repo, "old")
    (repo.root / "docs/a.md").rename(repo.root / "docs/b.md")
    (repo.root / "docs/c.md").unlink()
    repo.write("docs/d.md", "We utilize that.\n").run("check", "--record")
    pack(repo, "new")
    found = [
        each for each in compared(repo, "old", "new", status=0)["differences"] if each["topic"] == "findings"
    ]
    changes = {(each["name"].partition(":")[0], each["change"]) for each in found}
    assert changes == {("docs/b.md", "changed"), ("docs/c.md", "removed"), ("docs/d.md", "added")}
    assert found[-1]["properties"] == [{"name": "File", "was": "docs/a.md", "now": "docs/b.md"}]
