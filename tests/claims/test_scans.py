"""A recorded scan as evidence: what it fails, what it cannot pass, and when it goes stale."""

from datetime import date, timedelta

import pytest

from tests.support.acme import Acme
from tests.support.sites import NAMELESS_LINK, NEEDS_CHROMIUM, page, serving

pytestmark = NEEDS_CHROMIUM

LINKS, LANGUAGE = "wcag-2.2/2.4.4", "wcag-2.2/3.1.1"
STYLED = page('<img alt="" src="later.png">', '<link rel="stylesheet" href="s.css">')


@pytest.fixture
def shop(repo):
    """A repository whose built site is ignored by git, and whose language a person has passed."""
    shop = Acme(repo)
    repo.write(".gitignore", "dist\n").write("dist/index.html", STYLED).write("dist/s.css", "")
    shop.write = lambda name, text: repo.write(name, text) and shop
    configure(shop, "[dist]")
    words = ("--result", "passed", "--by", "Test team", "--note", "Read it.", "--inputs", "src")
    assert shop.run("attest", LANGUAGE, *words).status == 0
    return shop


def configure(shop, pages, more=""):
    shop.write("zag-audit.yaml", f"standards: [wcag-2.2]\naccessibility: {{pages: {pages}}}\n{more}")


def test_a_scan_is_bound_to_its_list_of_pages_and_to_what_they_loaded(shop):
    needed = shop.requirement(LANGUAGE)
    assert (needed["status"], needed["renew"]) == ("not-tested", ["zag-audit scan --record"])
    assert shop.run("scan", "--record").status == 0
    assert (shop.status(LANGUAGE), shop.status("wcag-2.2/2.4.2")) == ("passed", "needs-person")
    assert shop.write("README.md", "Hi.\n").write("dist/unused.css", "").status(LANGUAGE) == "passed"
    for name in ("dist/later.png", "dist/new/page.HTML"):
        stale = shop.write(name, "a").requirement(LANGUAGE)
        assert stale["status"] == "stale" and name in " ".join(stale["why"])
        (shop.repo.root / name).unlink()
    assert shop.write("dist/s.css", "p { color: #eee }").status(LANGUAGE) == "stale"
    assert shop.write("dist/s.css", "").status(LANGUAGE) == "passed"
    configure(shop, "[dist, 'http://127.0.0.1:9/cart']")
    assert shop.status(LANGUAGE) == "not-tested"


def test_a_scan_of_fewer_pages_is_not_the_one_that_the_config_asks_for(shop):
    shop.write("dist/bad.html", page(NAMELESS_LINK))
    assert shop.run("scan", "dist", "!dist/bad.html", "--record").status == 0
    assert shop.status(LANGUAGE) == "not-tested"


def test_a_failure_closes_the_gate_as_a_finding_until_the_page_passes(shop):
    assert shop.write("dist/bad.html", page(NAMELESS_LINK)).run("scan", "--record").status == 1
    assert (shop.status(LINKS), shop.status(LANGUAGE)) == ("failed", "passed")
    run = shop.repo.check()
    assert (run.status, run.rules, run.json["obstacles"]) == (1, ["axe/link-name"], [])
    run = shop.run("report", "--out", "../pack", "--only", "wcag-2.2")
    assert run.status == 0 and "outside any claim" not in run.out
    assert shop.run("verify", "../pack").status == 0
    # A waiver opens the release, and a baseline only the gate. Neither passes the criterion.
    waiver = "{rule: axe/link-name, paths: [dist/b*], owner: QA, reason: Soon., expires: 2999-01-01}"
    configure(shop, "[dist]", f"waivers: [{waiver}]")
    assert shop.repo.check().status == 0
    assert [each["kind"] for each in shop.requirement(LINKS)["sources"] if each["waivers"]] == ["scan"]
    configure(shop, "[dist]")
    assert shop.run("baseline").status == 0
    assert (shop.repo.check().status, shop.run("scan").status, shop.status(LINKS)) == (0, 0, "failed")
    assert shop.obstacles("--release")[LINKS] == "failed"
    # An edit leaves the failure open, and the next scan ends it.
    assert "no pass since" in " ".join(shop.write("dist/bad.html", page()).requirement(LINKS)["why"])
    assert shop.run("scan", "--record").status == 0
    assert "scan" not in shop.obstacles("--release") and shop.status(LINKS) != "stale"


def test_a_page_that_did_not_load_keeps_each_scanned_criterion_from_passing(shop):
    assert shop.write("dist/asks.html", page("<script>alert(1)</script>")).run("scan", "--record").status == 2
    assert shop.status(LANGUAGE) == "errored"


def test_a_scan_of_an_address_expires_and_ends_no_failure_of_a_file(shop):
    body = [NAMELESS_LINK]
    with serving(lambda _: page(body[0])) as server:
        configure(shop, f"['{server.origin}/']")
        assert shop.run("scan", "--record").status == 1
        body[0] = ""
        assert shop.run("scan", "--record").status == 0
        assert shop.status(LINKS) != "failed"
        later = str(date.today() + timedelta(days=31))
        assert (shop.status(LANGUAGE), shop.status(LANGUAGE, "--as-of", later)) == ("passed", "stale")
        assert shop.write("README.md", "Hi.\n").status(LANGUAGE) == "stale"
        shop.write("dist/bad.html", page(NAMELESS_LINK)).run("scan", "dist", "--record")
        shop.write("dist/s.css", "p {}").run("scan", "--record")
    assert "no pass since" in " ".join(shop.requirement(LINKS)["why"])


def test_an_address_that_leads_elsewhere_is_no_scan_of_that_page(shop):
    answers = {"/orders": page(NAMELESS_LINK)}
    with serving(lambda request: answers.get(request.path, page())) as server:
        configure(shop, f"['{server.origin}/orders']")
        assert shop.run("scan", "--record").status == 1
        answers["/orders"] = 302, {"Location": "/welcome"}
        run = shop.run("scan", "--record")
        assert run.status == 2 and "leads to another page" in run.err
        answers["/orders"] = 302, {"Location": "/orders/welcome"}
        assert f"leads to {server.origin}/orders/welcome" in shop.run("scan", "--record").out
    assert shop.status(LINKS) == "failed"
