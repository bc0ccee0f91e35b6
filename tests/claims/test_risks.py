"""Tests of risks' ratings and of requirements as controls, from the register to the verified pack."""

import json
import re

import pytest

import zag_audit
from tests.support.governance_files import RISKS
from tests.support.packs import flaws, forge
from zag_audit.readers.governance.ratings import scale_of

POLICY = "iso-iec-42001/A.2.2"
CLAUSE = "en-301-549-3.2.1/9.2.1.1"
RULED_OUT = "{not-applicable: We have no AI.}"
CIRCULAR = "iso-iec-23894/treat-risks"


def register(*controls, treatment="mitigated", more=""):
    return (
        f"risks:\n  - {{id: bias, statement: Scores differ by country., treatment: {treatment}, {more}\n"
        "     likelihood: high, severity: medium, residual: {likelihood: low, severity: medium},\n"
        f"     controls: [{', '.join(controls)}]}}\n"
    )


def attest(repo, id=POLICY, result="passed"):
    words = ("--by", "Model team", "--note", "We read the policy.", "--expires", "2090-01-01")
    run = repo.run("attest", id, "--result", result, *words)
    assert run.status in (0, 1), run.err


def shown(repo, *flags):
    """Return the risk's status, whether its residual rating holds, and the status of each control."""
    (risk,) = repo.run("risk", "--format", "json", *flags).json["risks"]
    return risk["status"], risk["residual"]["holds"], [control["status"] for control in risk["controls"]]


def blocks_release(repo, *flags):
    return "It claims to be mitigated." in " ".join(repo.run("check", "--release", *flags).out.split())


def findings(repo):
    return [each["message"] for each in repo.check("--select", "risk/uncontrolled").json["findings"]]


@pytest.mark.slow
@pytest.mark.parametrize("config", ["{}", "standards: [iso-iec-42001]", "track: [iso-iec-42001]"])
def test_a_requirement_controls_a_risk_while_its_attestation_is_current(repo, config):
    repo.config(config).write(RISKS, register(f"{{requirement: {POLICY.upper()}}}")).commit()
    assert shown(repo) == ("not-mitigated", False, ["needs-person"])
    assert blocks_release(repo) and findings(repo) == []
    assert "Residual risk: not shown to hold" in repo.run("risk").out
    attest(repo)
    assert shown(repo) == ("mitigated", True, ["passed"]) and not blocks_release(repo)
    assert "Residual risk: holds today: likelihood low, severity medium." in repo.run("risk").out
    assert repo.run("report", "--out", "pack").status == 0 and flaws(repo) == []
    later = ("--as-of", "2090-01-02")
    assert shown(repo, *later) == ("not-mitigated", False, ["stale"]) and blocks_release(repo, *later)
    attest(repo, result="failed")
    assert shown(repo) == ("not-mitigated", False, ["failed"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("id", "config", "status", "says"),
    [
        ("iso-iec-42001/A.99", "", "failed", "does not exist"),
        ("A.2.2", "", "failed", "does not exist"),
        (POLICY, f"requirements: {{{POLICY}: {RULED_OUT}}}", "not-applicable", "not apply"),
        (CLAUSE, f"requirements: {{en-301-549-3.2.1/9: {RULED_OUT}}}", "not-applicable", "not apply"),
        (CLAUSE, f"requirements: {{wcag-2.2/2.1.1: {RULED_OUT}}}", "not-applicable", "not apply"),
        (CIRCULAR, "", "no-control", "rests on the risk rules"),
        (
            POLICY,
            f"requirements: {{{POLICY}: {{checks: [risk/uncontrolled]}}}}",
            "no-control",
            "rests on the risk",
        ),
    ],
)
def test_an_unknown_ruled_out_or_circular_requirement_controls_nothing(repo, id, config, status, says):
    repo.write(RISKS, register(f"{{requirement: {id}}}")).commit()
    attest(repo)
    repo.config(f"standards: [iso-iec-42001]\n{config}").commit()
    assert shown(repo) == ("not-mitigated", False, [status]) and blocks_release(repo)
    assert says in " ".join(findings(repo))
    assert repo.run("report", "--out", "pack").status == 0 and flaws(repo) == []

    def turn_green(report):
        for risk in (*report["system_card"]["risks"], *report["model_card"]["risks"]):
            risk["status"], risk["controls"][0]["status"] = "mitigated", "passed"

    forge(repo, "report.json", turn_green)
    assert flaws(repo)


@pytest.mark.slow
def test_a_circular_requirement_counts_for_nothing_even_when_it_is_passed(repo):
    repo.config("standards: [iso-iec-23894]")
    repo.write(RISKS, register(f"{{requirement: {CIRCULAR}}}", treatment="open")).commit()
    repo.check("--record")
    attest(repo, CIRCULAR)
    statuses = {each.id: each.status for each in zag_audit.open(repo.root).requirements}
    assert statuses[CIRCULAR] == "passed" and shown(repo) == ("open", False, ["no-control"])


def test_a_waived_requirement_controls_nothing(repo):
    waiver = f"{{requirement: {POLICY}, owner: Model team, reason: It is in review., expires: 2090-01-01}}"
    repo.config(f"standards: [iso-iec-42001]\nwaivers: [{waiver}]")
    repo.write(RISKS, register(f"{{requirement: {POLICY}}}")).commit()
    assert shown(repo)[:2] == ("not-mitigated", False) and blocks_release(repo)


@pytest.mark.slow
def test_words_count_neither_for_nor_against_a_risk(repo):
    words = ("{instruction: Be fair.}", "{note: We review samples.}", f"{{requirement: {CIRCULAR}}}")
    repo.write(RISKS, register(*words)).commit()
    assert shown(repo) == ("not-mitigated", False, ["no-control"] * 3) and findings(repo)
    attest(repo.write(RISKS, register(*words, f"{{requirement: {POLICY}}}")))
    assert shown(repo)[:2] == ("mitigated", True) and findings(repo) == []


def test_the_residual_rating_of_an_open_risk_does_not_hold(repo):
    attest(repo.write(RISKS, register(f"{{requirement: {POLICY}}}", treatment="open")).commit())
    assert shown(repo) == ("open", False, ["passed"])


@pytest.mark.slow
def test_a_residual_rating_ends_with_the_review_date_and_cannot_be_forged(repo):
    attest(repo.write(RISKS, register(f"{{requirement: {POLICY}}}", more="review: 2020-01-01,")).commit())
    assert shown(repo) == ("mitigated", False, ["passed"])
    repo.run("report", "--out", "pack")
    forge(repo, "report.json", lambda data: data["system_card"]["risks"][0]["residual"].update(holds=True))
    assert "residual rating of bias as holding" in " ".join(repo.run("verify", "pack").out.split())


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("likelihood: hgih", '"hgih" is no step'),
        ("residual: {}", "is empty"),
        ("residual: {severity: x}", '"x"'),
    ],
)
def test_a_rating_on_no_scale_is_an_error_at_its_place(repo, keys, says):
    run = repo.write(RISKS, f"risks:\n  - {{id: a, statement: It fails., {keys}}}\n").run("risk")
    assert run.status == 2 and says in run.err and f"{RISKS}:2:" in run.err


@pytest.mark.parametrize(
    ("ratings", "labels", "steps"),
    [
        ("high|Low", "Low|Medium|High", [2, 0]),
        ("H|M", "Low|M|H", [2, 1]),
        ("very_high|low", "Very low|Low|Medium|High|Very high", [4, 1]),
        ("Almost certain|Unlikely", "Rare|Unlikely|Possible|Likely|Almost certain", [4, 1]),
        ("Catastrophic|Minor", "Negligible|Minor|Moderate|Major|Catastrophic", [4, 1]),
        ("3|1", "1|2|3", [2, 0]),
        ("4.0|2", "1|2|3|4|5", [3, 1]),
        ("3 - High|Low (1)|3|high", "1 Low|2|3 High", [2, 0, 2, 2]),
        ("1 - High|3 - Low", "3 Low|2|1 High", [2, 0]),
        ("High (1 a month)|low", "Low|Medium|High", [2, 0]),
        ("1|40%|0.05", "0.05|40%|1", [2, 1, 0]),
        ("high|It stops work for 2 days", "Low|Medium|High", [2, None]),
    ],
)
def test_ratings_take_their_place_on_the_teams_scale(ratings, labels, steps):
    scale = scale_of(ratings.split("|"))
    assert (scale.labels, list(map(scale.steps.get, ratings.split("|")))) == (labels.split("|"), steps)


def rows_with(id, repo):
    """Return the likelihood at which each matrix of the Markdown report shows a risk."""
    return re.findall(rf"^\| (\w+) \|  \| {id} \|  \|$", repo.run("risk", "--format", "markdown").out, re.M)


@pytest.mark.slow
def test_a_risk_moves_in_the_matrix_the_api_and_the_diff_only_when_its_controls_hold(repo):
    repo.write(".gitignore", "old/\nnew/\n").write(RISKS, register(f"{{requirement: {POLICY}}}")).commit()
    assert rows_with("bias", repo) == ["High", "High"]
    (risk,) = zag_audit.open(repo.root).risks
    assert (risk.likelihood, risk.residual_likelihood, risk.residual_holds) == ("high", "low", False)
    repo.run("report", "--out", "old")
    attest(repo)
    assert rows_with("bias", repo) == ["High", "Low"]
    repo.run("report", "--out", "new")
    changes = json.dumps(repo.run("diff", "old", "new", "--format", "json").json)
    assert "not shown to hold" in changes and "holds today: likelihood low" in changes
