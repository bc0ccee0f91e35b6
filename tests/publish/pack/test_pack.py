"""The pack: what it holds, what `verify` catches in it, and how its pages behave in a browser."""

import json
import re
import shutil
from datetime import date

import pytest

from bench import corpora
from tests.support.acme import Acme, junit
from tests.support.packs import files, flaws, forge

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def acme(repo):
    return Acme(repo)


@pytest.fixture
def copy(example, folder):
    """Return the example's pack, in a folder away from its repository."""
    shutil.copytree(example.root / "pack", folder.root / "pack")
    return folder


def make_key(where):
    where.sh(
        "sh",
        "-c",
        "openssl genpkey -algorithm ed25519 -out ../key; openssl pkey -in ../key -pubout -out ../key.pub",
    )


@pytest.mark.slow
def test_the_example_shows_passed_failed_stale_and_waived_claims(example):
    claims = json.loads(example.read("pack/report.json"))["statement"]["requirements"]
    shown = {claim["id"]: (claim["status"], claim["waived"]) for claim in claims}
    assert [shown[f"acme-release/{id}"] for id in ("tests", "search", "guide")] == [
        ("passed", False),
        ("failed", False),
        ("stale", False),
    ]
    assert shown["wcag-2.2/1.4.3"] == ("failed", True)
    assert claims == example.run("evidence", "--format", "json").json["requirements"], (
        "its own pack is no input"
    )
    assert not any(finding["path"].startswith("pack/") for finding in example.check().json["findings"])


@pytest.mark.slow
def test_the_example_shows_a_real_run_with_a_refusal_and_stores_no_trust(example):
    (account,) = json.loads(example.read("pack/report.json"))["system_card"]["accounts"]
    assert (account["basis"], account["activity"]["refused_by_rule"]) == ("log", {"no-customer-notes": 1})
    assert "no-customer-notes: 1 request" in example.read("pack/system-card.html")
    assert "To remove the note" in example.read("docs/guide.md")
    assert [each for each in example.check().json["findings"] if each["rule"].startswith("agent/")] == []
    assert list(example.root.parent.rglob("trusted")) == []


def test_every_link_stays_inside_and_leads_somewhere(example):
    pack = files(example.root / "pack")
    pages = {name: data.decode() for name, data in pack.items() if re.fullmatch(r"[^/]*\.html", name)}
    assert len(pages) == 11
    for name, page in pages.items():
        assert "What no program can establish" in page
        assert not re.search(r"(?i)\bcompliant|\bscore|url\(|@import", page)
        for target, anchor in re.findall(r'(?:href|src)="(?!data:)([^"#]*)#?([^"]*)"', page):
            assert (target or name) in pack
            assert not anchor or f'id="{anchor}"' in pages[target or name]


def test_the_pages_pass_our_own_lint(example):
    run = example.lint(*sorted(str(page) for page in (example.root / "pack").glob("*.html")))
    assert [finding for finding in run.json["findings"] if finding["severity"] != "note"] == []
    assert run.result("prose/long-sentence") == "passed"


def test_an_edited_added_or_missing_file_is_named(copy):
    assert flaws(copy) == []
    files = (copy.root / "pack/ledger").iterdir()
    newest = max(files, key=lambda file: json.loads(file.read_text().partition("\n")[0])["at"])
    recording = f"ledger/{newest.name}"
    copy.write("pack/index.html", "x").write("pack/exports/new.txt", "x").write("pack/.DS_Store", "x")
    copy.sh("sh", "-c", f"rm pack/{recording} pack/risk.html; ln -s impact.html pack/risk.html")
    copy.config("a broken config nearby: [")
    assert flaws(copy) == [
        ("exports/new.txt", "added"),
        ("index.html", "edited"),
        (recording, "missing"),
        ("risk.html", "edited"),
    ]


def every(value, key, match, new):
    """Set `key` in each object that has all of `match`."""
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        every(inner, key, match, new)
    if isinstance(value, dict) and match.items() <= value.items():
        value[key] = new


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (
            lambda d: every(d, "status", {"id": "acme-release/search"}, "passed"),
            "but the ledger gives failed",
        ),
        (lambda d: every(d, "status", {"id": "acme-release/guide"}, "passed"), "but the ledger gives stale"),
        (lambda d: d["statement"]["requirements"].pop(2), "leaves out acme-release/search"),
        (lambda d: every(d, "by", {"by": "Docs team"}, "An auditor"), "is not what the ledger says"),
        (lambda d: every(d, "evidence", {"kind": "run", "name": "eval"}, []), "leaves out an entry for eval"),
        (lambda d: d["statement"]["counts"].pop("failed"), "counts do not match"),
        (lambda d: every(d, "value", {"name": "recall"}, 0.99), "no such current measure of recall"),
        (lambda d: every(d, "status", {"id": "note-not-found"}, "mitigated"), "its controls do not hold"),
        (
            lambda d: every(d, "status", {"id": "verification-and-validation"}, "passed"),
            "its evidence does not hold",
        ),
    ],
)
def test_a_forged_status_fails_verification(copy, change, says):
    forge(copy, "report.json", change)
    run = copy.run("verify", "pack")
    assert run.status == 1 and says in run.out


def test_a_status_that_differs_in_a_pack_of_another_release_says_so(copy):
    forge(copy, "report.json", lambda d: d["statement"]["counts"].pop("failed"))
    assert "that release" not in copy.run("verify", "pack").out
    manifest = json.loads(copy.read("pack/manifest.json")) | {"tool": "zag-audit 0.0.1"}
    run = copy.write("pack/manifest.json", json.dumps(manifest)).run("verify", "pack")
    assert run.status == 1 and "zag-audit 0.0.1 wrote it" in run.out


def test_a_pack_without_its_manifest_or_of_a_newer_format_is_refused(copy):
    copy.write("pack/manifest.json", copy.read("pack/manifest.json").replace('"version": 2', '"version": 3'))
    run = copy.run("verify", "pack")
    assert run.status == 2 and "format version 3" in run.err
    newer, run = copy.read("pack/manifest.json"), copy.run("report", "--out", "pack")
    assert run.status == 2 and "format version 3" in run.err and copy.read("pack/manifest.json") == newer
    copy.sh("rm", "pack/manifest.json")
    assert flaws(copy) == [("manifest.json", "missing")]


@pytest.mark.slow
def test_only_the_signers_own_pack_passes_with_their_key(acme):
    repo, signer = acme.repo, ("--signer", "../key.pub")
    make_key(repo)
    acme.run("report", "--out", "pack", "--sign", "../key")
    assert flaws(repo, *signer) == []
    forge(repo, "basis.json", lambda basis: None)
    assert flaws(repo) == [("manifest.json", "signature")]
    repo.sh("rm", "pack/manifest.sig")
    assert (flaws(repo), flaws(repo, *signer)) == ([], [("manifest.json", "signature")])


@pytest.mark.slow
def test_two_runs_give_the_same_bytes_and_an_old_date_revives_nothing(acme):
    make_key(acme.repo)
    acme.record(report=junit(test_ok="passed"))
    acme.run("check", "--record")
    acme.attest("--as-of", "2020-01-01", "--expires", "2021-01-01")
    for seed in "12":
        env = {"SOURCE_DATE_EPOCH": "1500000000", "PYTHONHASHSEED": seed}
        assert acme.run("report", "--out", f"out/{seed}", "--sign", "../key", env=env).status == 0
    assert files(acme.repo.root / "out/1") == files(acme.repo.root / "out/2")
    report = json.loads(acme.repo.read("out/1/report.json"))
    assert (report["generated"], report["context"]["as_of"]) == ("2017-07-14T02:40:00Z", str(date.today()))
    assert report["statement"]["counts"] == {"stale": 1, "passed": 3}


@pytest.mark.parametrize(
    "out", ["src", "src/app.py", ".", "..", "site", ".workspace", ".workspace/evidence/pack"]
)
def test_a_folder_that_is_not_ours_is_left_alone(acme, out):
    acme.write("site/manifest.json", '{"name": "An app", "files": {}}')
    before = files(acme.repo.root)
    assert acme.run("report", "--out", out).status == 2
    assert files(acme.repo.root) == before


@pytest.mark.slow
def test_an_earlier_pack_is_replaced_unless_someone_has_added_to_it(acme):
    repo = acme.repo
    make_key(repo)
    (repo.root / "pack").mkdir()
    inode = (repo.root / "pack").stat().st_ino
    acme.run("report", "--out", "pack", "--sign", "../key")
    acme.record()
    assert acme.run("report", "--out", "pack").status == 0
    assert (flaws(repo), (repo.root / "pack").stat().st_ino) == ([], inode)
    run = repo.write("pack/notes.txt", "Mine.").run("report", "--out", "pack")
    assert run.status == 2 and "notes.txt" in run.err and repo.read("pack/notes.txt") == "Mine."


ACCESSIBILITY = {"accessibility.html", "exports/openacr.yaml"}
AI = {f"{page}.html" for page in ("model-card", "system-card", "risk", "impact", "lifecycle")}
AI |= {"exports/hugging-face.md", "exports/ml-bom.cdx.json"}
RISK = "risks: [{id: leak, statement: It leaks., owner: Test team, treatment: avoided}]"


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("README.md", "![](a.png)", set()),
        pytest.param("zag-audit.yaml", "track: [nist-ai-rmf]", AI, marks=pytest.mark.slow),
        pytest.param("zag-audit.yaml", "track: [wcag-2.2]", ACCESSIBILITY, marks=pytest.mark.slow),
        pytest.param(
            "zag-audit.yaml",
            "standards: [eu-accessibility-act]",
            ACCESSIBILITY,
            marks=pytest.mark.slow,
        ),
        pytest.param("zag-audit.yaml", "track: [datasheets-for-datasets]", AI, marks=pytest.mark.slow),
        pytest.param(".workspace/system.yaml", "name: Notes", AI, marks=pytest.mark.slow),
        pytest.param(".workspace/risks.yaml", RISK, {"risk.html"}, marks=pytest.mark.slow),
    ],
)
def test_a_pack_has_only_the_reports_with_something_to_say(acme, path, text, wanted):
    acme.write(path, text).run("check", "--record")
    assert acme.run("report", "--out", "pack").status == 0
    assert files(acme.repo.root / "pack").keys() & (ACCESSIBILITY | AI) == wanted


@pytest.mark.slow
def test_a_failure_outside_every_claim_is_not_kept_from_the_reader(acme):
    acme.config("track: [nist-ai-rmf]").record(name="security", script="false")
    assert "outside any claim: security" in acme.run("report", "--out", "pack").out
    assert "outside any claim: security" in acme.run("verify", "pack").out
    assert '<a href="#other-evidence">security</a>' in acme.repo.read("pack/index.html")
    for name in ("assessment-results.oscal.json", "requirements.csv", "ml-bom.cdx.json"):
        assert "run security: failed" in acme.repo.read(f"pack/exports/{name}")


@pytest.mark.slow
def test_a_report_says_what_it_overwrote_ignored_or_backdated(acme):
    acme.record()
    acme.run("report", "--out", "pack")
    acme.write("pack/files.html", "Mine.").write(".workspace/templates/html/rsk.html.j2", "")
    acme.write(".workspace/templates/html/theme.css", "@media print{#x{color:red}}")
    out = " ".join(acme.run("report", "--out", "pack", "--as-of", "2020-01-01").out.split())
    assert "edited files.html" in out and 'Did you mean "html/risk.html.j2"?' in out
    assert all(
        text in acme.repo.read("pack/index.html")
        for text in ("{#x{color:red}}", "Nothing expires after 2020-01-01")
    )


def test_no_pack_is_built_on_a_broken_ledger(acme):
    acme.record()
    acme.commit().sh("sh", "-c", "rm -f .workspace/evidence/*.jsonl")
    assert acme.run("report", "--out", "pack").status == 1
    assert not (acme.repo.root / "pack").exists()


def test_a_pack_survives_git_with_autocrlf(copy):
    copy.sh(
        "sh", "-c", "git init -q; git add -A; git commit -qm a; git clone -qc core.autocrlf=true . ../clone"
    )
    assert copy.run("verify", cwd="../clone/pack").status == 0


@pytest.mark.slow
def test_users_text_stays_text_on_every_page(acme):
    text = json.dumps(f'{SCRIPT}" onfocus="alert(1) \u202e')
    acme.config(f"project: {{name: {text}, contact: {text}}}\naccessibility: {{known-problems: [{text}]}}")
    acme.requirements(
        f"id: {json.dumps(SCRIPT.replace('/', ''))}, title: {text}, runs: [tests], person: {text}"
    )
    acme.write(".workspace/system.yaml", f"{{name: {text}, purpose: {text}}}")
    acme.write(".workspace/risks.yaml", f"risks: [{{id: {text}, statement: {text}}}]")
    acme.write(".workspace/impact.yaml", f"harms: [{{statement: {text}, risks: [{text}]}}]")
    acme.write(".workspace/lifecycle.yaml", f"stages: {{deployment: {{note: {text}}}}}")
    acme.record("--variant", SCRIPT, script=f"false # {SCRIPT}")
    acme.run(
        "attest", f"acme-1/{SCRIPT.replace('/', '')}", "--by", SCRIPT, "--result", "passed", "--note", SCRIPT
    )
    assert acme.run("report", "--out", "../pack").status == 0
    for name, data in files(acme.repo.root / "../pack").items():
        if name.endswith(".html") or name.startswith("markdown/"):
            page = re.sub("`.*?`", "", data.decode()) if name.endswith(".md") else data.decode()
            assert "<script>alert" not in page and "\u202e" not in page, name
            assert name.endswith(".md") or ('" onfocus' not in page and "&lt;script&gt;" in page), name


@pytest.mark.slow
def test_a_teams_template_takes_the_place_of_ours_and_is_named(acme):
    page = (
        '{% extends "built-in/html/page.html.j2" %}{% block style %}h1 { font-family: serif; }{% endblock %}'
    )
    acme.write(".workspace/templates/html/page.html.j2", page).write(
        ".workspace/templates/terminal/card.txt.j2", "{{ kind }}!"
    )
    assert acme.run("card", "model").out == "model!"
    acme.run("report", "--out", "pack")
    assert "font-family: serif" in acme.repo.read("pack/files.html")
    assert "html/page.html.j2" in acme.run("verify", "pack").out


@pytest.mark.parametrize(
    ("template", "says"),
    [
        ("\n{% if %}", "card.txt.j2:2:1"),
        ("\n\n{{ nothing }}", "card.txt.j2:3:1"),
        ("{{ kind.__class__.__mro__ }}", "SecurityError"),
        ('{% include "../../zag-audit.yaml" %}', "TemplateNotFound"),
        ('{% include "link" %}', "may not link out"),
    ],
)
def test_a_bad_template_is_an_error_with_its_place(acme, template, says):
    acme.write(".workspace/templates/terminal/card.txt.j2", template).sh(
        "ln", "-s", "../../src/app.py", ".workspace/templates/link"
    )
    run = acme.run("card", "model")
    assert run.status == 2 and says in run.err


@pytest.mark.slow
def test_the_theme_follows_the_system_and_prints_light(example, browser):
    page, seen = browser.new_page(), []
    page.goto((example.root / "pack/index.html").as_uri())
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        page.emulate_media(media=media, color_scheme=scheme)
        seen.append(
            (page.evaluate("getComputedStyle(document.body).color"), page.locator("header nav").is_visible())
        )
    assert seen[0] != seen[1] and seen[2] == (seen[0][0], False)


@pytest.mark.full
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_passes_axe(example, browser, scheme, width):
    axe = (corpora.npm_package("axe-core", "4.11.0") / "axe.min.js").read_text(encoding="utf-8")
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    for file in sorted((example.root / "pack").glob("*.html")):
        page.goto(file.as_uri())
        page.evaluate(axe)
        results = page.evaluate("axe.run({rules: {'target-size': {enabled: true}}})")
        assert [(file.name, rule["id"], rule["nodes"][0]["html"]) for rule in results["violations"]] == []
        assert len(results["passes"]) > 15


@pytest.mark.full
@pytest.mark.parametrize("width", ["1280", "360"])
def test_every_page_passes_our_own_rules_for_targets_names_and_headings(example, repo, browser, width):
    for file in (example.root / "pack").glob("*.html"):
        assert repo.run("snapshot", file, "--width", width, "--out", f"{file.stem}.a11y.json").status == 0
    run = repo.check("--select", "a11y")
    assert (run.json["findings"], {check["result"] for check in run.json["checks"]}) == ([], {"passed"})
