"""The terms rules on YAML vocabularies, and the `terms` command."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zag_audit.core.graphs import find_loops


def vocabulary(repo, *rows):
    return repo.write("vocab/concepts.yaml", "concepts:\n" + "".join(f"  - {{{row}}}\n" for row in rows))


def messages(repo, rule):
    return [finding["message"] for finding in repo.check("--select", f"terms/{rule}").json["findings"]]


def loops(repo, rule):
    return [message.partition(": ")[2] for message in messages(repo, rule)]


def test_each_loop_in_the_hierarchy_is_one_finding_with_its_path(repo):
    vocabulary(
        repo,
        "id: a, broader: [b], part-of: [c]",
        "id: b, broader: [a]",
        "id: c, part-of: [d]",
        "id: d, broader: [a], related: [c]",
        "id: leaf, broader: [a, d]",
        "id: self, part-of: [self]",
    )
    assert loops(repo, "hierarchy-cycle") == ["a -> b -> a.", "a -> c -> d -> a.", "self -> self."]


def test_a_loop_deeper_than_the_interpreters_stack_is_reported(repo):
    vocabulary(repo, *(f"id: c{n}, broader: [c{(n + 1) % 5000}]" for n in range(5000)))
    (message,) = messages(repo, "hierarchy-cycle")
    assert message.endswith("c199 -> (4,800 more) -> c0.")


def test_a_densely_linked_hierarchy_says_that_it_lists_only_some_loops(repo):
    ids = [f"c{n}" for n in range(40)]
    vocabulary(repo, *(f"id: {id}, broader: [{', '.join(ids)}]" for id in ids))
    found = messages(repo, "hierarchy-cycle")
    assert len(found) == 50 and sum("among the same 40 concepts" in message for message in found) == 1


@pytest.mark.parametrize(
    ("term", "definition", "loop"),
    [
        ("term: policy", "holder of Policies", True),
        ("term: index", "set of indices", True),
        ("term: alias", "set of aliases", True),
        ("term: body of text", "set of bodies  of text", True),
        ("term: folders", "a folder's holder", True),
        ("term: x1, also: [access key]", "holder of access keys", True),
        ("term: work-item", "holder of work items", True),
        ("term: data set", "holder of data-sets", True),
        ("term: IT", "holder of IT staff", True),
        ("term: IT", "whoever has it", False),
        ("term: port", "a report for support", False),
        ("term: key", "holder of a key ring", False),
    ],
)
def test_a_definition_depends_on_whole_terms_in_any_number(repo, term, definition, loop):
    vocabulary(
        repo,
        f"id: a, {term}, definition: what an owner keeps",
        f"id: b, term: owner, definition: {definition}",
        "id: c, term: key ring, definition: metal circle",
    )
    assert loops(repo, "circular-definition") == ["a -> b -> a."] * loop


def test_a_definition_that_uses_its_own_term_is_a_loop(repo):
    vocabulary(repo, "id: log, definition: the thing that logs hold")
    assert loops(repo, "circular-definition") == ["log -> log."]


def test_one_term_for_three_concepts_is_one_finding(repo):
    vocabulary(
        repo,
        "id: a, term: café bar, also: [Café bar]",
        "id: b, term: CAFE\u0301  BAR",
        "id: c, also: [café bar]",
        "id: d, deprecated: [café bar]",
    )
    (message,) = messages(repo, "ambiguous-term")
    assert message.endswith("names 3 concepts: a, b and c.")


def test_an_unknown_concept_points_to_the_name_and_offers_the_id(repo):
    vocabulary(repo, "id: acct, term: account", "id: b, related: [account]")
    run = repo.check("--select", "terms/unknown-concept")
    assert (run.places, run.json["findings"][0]["hint"]) == (
        ["vocab/concepts.yaml:3:23"],
        'Did you mean "acct"?',
    )


def test_concepts_join_across_files_and_an_id_is_used_once(repo):
    repo.write("v/a.yaml", "concepts: [{id: a, broader: [b]}]").write("v/b.yaml", "concepts: [{id: b}]")
    assert repo.config("vocabulary: [v/*.yaml]").check().result("terms/unknown-concept") == "passed"
    run = repo.write("v/c.yaml", "concepts: [{id: b}]").check()
    assert run.status == 2 and "already in use at v/b.yaml:1:17" in run.err


def test_a_deprecated_term_inside_a_good_one_is_left_alone(repo):
    vocabulary(repo, "id: primary, deprecated: [master]", "id: key, term: master key")
    run = repo.write("a.md", "Keep the master key. Masters write.\n").check(
        "--select", "prose/deprecated-term"
    )
    assert (run.places, run.json["findings"][0]["hint"]) == (["a.md:1:22"], 'Write "Primaries".')


def test_this_projects_own_concepts_do_not_apply_to_users(repo):
    assert repo.write("a.md", "A violation of the ruleset.\n").check().places == []


@pytest.mark.parametrize("word", ["acct", "Accounts", "customer record", "login"])
def test_terms_looks_a_word_up_by_any_name(repo, word):
    vocabulary(
        repo,
        "id: acct, term: account, definition: one buyer, also: [customer record], deprecated: [login]",
        "id: trial, broader: [acct]",
    )
    out = repo.run("terms", word).out
    assert out.startswith("account: one buyer") and "Narrower:    trial" in out


def test_terms_lists_all_and_offers_the_nearest(repo):
    vocabulary(repo, "id: account", "id: no, term: 1.10")
    assert [c["term"] for c in repo.run("terms", "--format", "json").json["concepts"]] == ["account", "1.10"]
    run = repo.run("terms", "acount")
    assert run.status == 2 and '"account"' in run.err


nodes = st.sampled_from("abcdefg")


@pytest.mark.slow
@given(st.sets(st.tuples(nodes, nodes), max_size=16))
def test_the_loops_found_are_real_distinct_and_show_every_edge_that_lies_on_one(edges):
    graph = {node: [b for a, b in edges if a == node] for node in "abcdefg"}
    reach = set(edges)
    for via in graph:
        reach |= {(a, b) for a in graph for b in graph if (a, via) in reach and (via, b) in reach}
    paths = [tuple(loop.path) for loop in find_loops(graph)]
    assert len(set(paths)) == len(paths) and all(len(set(path)) == len(path) for path in paths)
    assert {edge for path in paths for edge in pairwise((*path, path[0]))} == {
        e for e in edges if e[::-1] in reach
    }


def test_a_real_definition_may_look_like_a_placeholder(repo):
    real = {"TBD": "to be determined", "task": "TODO item", "person": "someone", "sodium": "Na", "tree": "木"}
    unfilled = {"a": "to be determined", "b": "TODO write this", "c": "<definition>", "d": "None", "e": "?"}
    vocabulary(repo, *(f"id: {id}, definition: '{text}'" for id, text in (real | unfilled).items()))
    assert messages(repo, "missing-definition") == [f'"{id}" has no definition.' for id in unfilled]
