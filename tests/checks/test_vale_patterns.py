"""The patterns of Vale's styles in a whole run: one pass for all rules, and one that runs away."""

import pytest

import zag_audit
from zag_audit.readers.prose.vale.prefilter import Prefilter


def style(repo, **tokens):
    for name, token in tokens.items():
        repo.write(f"styles/Shop/{name}.yml", f"extends: existence\nmessage: No.\ntokens: ['{token}']\n")
    repo.write(".vale.ini", "StylesPath = styles\n[*]\nBasedOnStyles = Shop\n")
    return repo.config("prose: {vale: .vale.ini}\n")


@pytest.mark.slow
def test_a_runaway_pattern_is_named_and_the_other_rules_go_on(repo):
    style(repo, Away="(a|aa)+$", Plain="simply").write("a.md", f"We simply say {'a' * 60}!\n")
    run = repo.lint("--select", "vale")
    assert run.status == 2
    assert [finding["rule"] for finding in run.json["findings"]] == ["vale/Shop.Plain"]
    (error,) = run.json["errors"]
    assert error["path"] == "styles/Shop/Away.yml" and "on a.md, in Shop.Away" in error["message"]


def test_rules_with_one_scope_share_one_pass_over_a_file(repo, monkeypatch):
    passes, real = [], Prefilter._pass
    monkeypatch.setattr(Prefilter, "_pass", lambda self, texts: passes.append(texts) or real(self, texts))
    style(repo, A="simply", B="just", C="very").write("a.md", "We simply do.\n\nWe just do.\n")
    assert sum(finding.rule.startswith("vale/") for finding in zag_audit.open(repo.root).findings) == 2
    assert len(passes) == 1


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Use it (now). Or\nwait (a day) or (two). Stop.\n", ["a.md:1:8", "a.md:2:6"]),
        ("Use it (now. Or later). Stop.\n", ["a.md:1:8"]),
        ("- Use it (now). Or wait (a day).\n", ["a.md:1:10"]),
    ],
)
def test_a_long_match_hides_none_in_a_later_sentence_of_its_paragraph(repo, text, places):
    style(repo).write("styles/Shop/A.yml", "extends: existence\nmessage: No.\nraw: ['\\(.+\\)']\n")
    assert repo.write("a.md", text).lint("--select", "vale").places == places
