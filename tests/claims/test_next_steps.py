"""Tests that a claim which rests on a rule says what would change its status, not only "run it again"."""

import json
from hashlib import sha256

import pytest

from tests.support.acme import Acme

THEME = ":root { --card: #fff; --card-fg: #999; --edge: #000; --veil: #0001; --veil-fg: #000; }"
EDGE = "pairs: [{text: --edge, background: --card, kind: non-text}]"
AGAIN = "zag-audit check --record"


@pytest.fixture
def acme(repo):
    rows = (f"id: {kind}, checks: [theme/contrast], aspect: {kind}" for kind in ("text", "non-text"))
    return Acme(repo.write("theme.css", THEME)).requirements(*rows)


def recorded(acme, theme):
    acme.config(f"themes: [{{path: theme.css, {theme}}}]").run("check", "--record")
    return acme.statement()


@pytest.mark.slow
def test_a_failed_rule_points_to_its_findings_and_an_idle_one_to_its_input(acme):
    text, edge = recorded(acme, "")["requirements"]
    assert text["renew"] == ["zag-audit check --no-baseline --select theme/contrast", AGAIN]
    assert edge["renew"] == ["zag-audit explain theme/contrast", AGAIN]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "step"), [("theme/contrast", "kind: non-text"), ("a11y/target-size", "zag-audit snapshot")]
)
def test_explain_says_how_to_give_a_rule_its_input(folder, rule, step):
    assert step in folder.run("explain", rule).out


@pytest.mark.slow
def test_a_part_left_out_is_not_blamed_on_findings_of_another_kind(acme):
    statement = recorded(acme, f"conventions: true, {EDGE}")
    edge = statement["requirements"][1]
    assert (edge["status"], len(edge["why"]), statement["left_out"]) == ("not-tested", 1, [])
    assert "left out a part" in edge["why"][0]
    assert edge["renew"][0] == "zag-audit check --no-baseline --select theme"


@pytest.mark.slow
def test_a_statement_says_when_only_the_listed_pairs_are_tested(acme):
    assert recorded(acme, EDGE)["left_out"] == []
    statement = recorded(acme, f"{EDGE}, conventions: false")
    (part,) = statement["left_out"]
    assert part == {"what": "only the pairs that the config lists are tested", "paths": ["theme.css"]}
    assert statement["requirements"][1]["status"] == "passed"


@pytest.mark.slow
def test_a_pack_after_a_green_gate_says_that_the_rules_are_not_on_record(repo):
    acme = Acme(repo).requirements("id: plain, checks: [prose/complex-word]")
    assert acme.obstacles("--release") == {}
    assert AGAIN in acme.run("report", "--out", "../pack", "--format", "json").json["warnings"][0]
    glance = repo.read("../pack/index.html").partition("What was not tested")[2].partition("</div>")[0]
    assert "prose/complex-word has no recorded result" in glance
    acme.run("check", "--record")
    assert AGAIN not in str(acme.run("report", "--out", "../pack", "--format", "json").json["warnings"])


@pytest.mark.parametrize("flags", [("--select", "terms"), ("--since", "HEAD")])
def test_a_release_from_a_part_of_the_gate_asks_for_the_whole(repo, flags):
    Acme(repo).requirements("id: plain, checks: [prose/complex-word]").commit()
    (obstacle,) = repo.check("--release", *flags).json["obstacles"]
    assert "without --select and --since" in obstacle["hint"]


@pytest.mark.parametrize(("source", "status"), [("", "passed"), ("gone.html", "not-tested")])
def test_a_tree_that_names_a_page_must_be_bound_to_it(repo, source, status):
    acme = Acme(repo).requirements("id: names, checks: [a11y/missing-name], aspect: control")
    acme.write(
        "a.a11y.json",
        json.dumps({"version": 1, "source": source, "root": {"role": "button", "name": "Save"}}),
    )
    acme.run("check", "--record", "--select", "a11y")
    assert acme.status("names") == status


@pytest.mark.slow
def test_a_tree_is_no_evidence_once_its_page_has_changed(repo):
    acme = Acme(repo).requirements("id: names, checks: [a11y/missing-name], aspect: control")
    page = b"<button>Save</button>\n"
    tree = {"version": 1, "source": "a.html", "sha256": sha256(page).hexdigest()}
    acme.write("a.a11y.json", json.dumps(tree | {"root": {"role": "button", "name": "Save"}}))
    acme.write("a.html", page.replace(b"\n", b"\r\n")).run("check", "--record", "--select", "a11y")
    assert acme.requirement("names")["status"] == "passed"
    acme.write("a.html", "<button></button>\n")
    assert acme.requirement("names")["status"] == "stale"
    assert "take a new snapshot" in " ".join(acme.run("check", "--record", "--select", "a11y").out.split())
    assert acme.requirement("names")["status"] == "not-tested"
