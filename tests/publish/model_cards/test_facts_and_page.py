"""A team's own card supplies the facts of a model, whose page leads with its purpose and its measures."""

import re

import pytest

from tests.support.model_cards import measure, record, with_card


def declared(repo):
    facts = repo.run("card", "model", "--format", "json").json["facts"]
    return {each["id"]: (each["values"], each["source"]) for each in facts if each["basis"] == "declared"}


def test_the_card_supplies_each_fact_with_its_line_and_the_config_wins(repo):
    assert declared(with_card(repo)) == {
        "name": (["sorter"], "README.md, line 7"),
        "provider": (["Acme"], "README.md, line 31"),
        "licence": (["apache-2.0"], "README.md, line 3"),
        "languages": (["en", "no"], "README.md, line 4"),
        "purpose": (["Sorts letters by their topic."], "README.md, line 36"),
    }
    facts = declared(
        repo.write(".workspace/system.yaml", "{purpose: Mail, model: {card: README.md, licence: X}}")
    )
    assert (facts["licence"][0], facts["purpose"][1]) == (["X"], "README.md, line 36")


@pytest.mark.slow
def test_the_hubs_unfilled_template_states_no_fact(repo):
    from huggingface_hub import ModelCard, ModelCardData

    assert declared(with_card(repo, str(ModelCard.from_template(ModelCardData())))) == {}


@pytest.mark.slow
def test_the_page_leads_with_the_purpose_and_draws_each_group_to_scale(repo):
    with_card(repo).write(
        ".workspace/metrics.yaml", "metrics: [{name: f1, direction: higher, threshold: 0.7}]"
    )
    record(repo, measure("f1", 0.699999, group="<fr>", stderr=0.05), measure("f1", 0.8))
    page = repo.run("card", "model", "--format", "html").out
    assert re.findall("<h2[^>]*>(.*?)<", page)[:4] == ["Purpose", "Measures", "Facts", "Risks"]
    assert re.findall(r'<th scope="row">(.*?)</th>\s*<td><b>(.*?)<', page) == [
        ("All", "0.8"),
        ("&lt;fr&gt;", "0.699999"),
    ]
    assert re.findall('<circle cx="(.*?)%', page) == ["80.0", "70.0"]
    assert (
        page.count('class="threshold" x1="70.0%"') == 2 and 'class="interval" x1="60.2%" x2="79.8%"' in page
    )
    assert page.count("The interval spans the threshold.") == 1
    for form in ("text", "markdown", "html"):
        assert "agents did" not in repo.run("card", "model", "--format", form).out
