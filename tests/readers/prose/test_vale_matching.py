"""Vale's rule files, its patterns, and the rules `existence` and `substitution`."""

import json
import random
import sys

import pytest
import regex

from zag_audit.core import time_limit
from zag_audit.core.errors import ZagError
from zag_audit.core.files import read_text
from zag_audit.core.location import Location
from zag_audit.readers.prose.vale.kinds import build_matcher
from zag_audit.readers.prose.vale.literals import fold, required_literals, searchable
from zag_audit.readers.prose.vale.matcher import Context, UnsupportedRuleError
from zag_audit.readers.prose.vale.patterns import Choices, Pattern
from zag_audit.readers.prose.vale.prefilter import Prefilter
from zag_audit.readers.prose.vale.rules import parse_rule
from zag_audit.readers.prose.vale.syntax import most_paths

HERE = Location("A.yml")


def matcher(body, kind="existence", message="%s", context=None):
    text = f"extends: {kind}\nmessage: {json.dumps(message)}\n{body}\n"
    return build_matcher(parse_rule("Shop.A", text, "A.yml"), context or Context())


@pytest.mark.parametrize(
    ("body", "text", "found"),
    [
        ("tokens: [very, just]", "Just very, every just", ["very", "just"]),
        ("tokens: [just]\nignoreCase: yes", "Just so", ["Just"]),
        ("tokens: [very]\nnonword: true", "every", ["very"]),
        ("tokens: [a, a b]", "a b", ["a"]),
        ("tokens: [b c, a b]", "a b c", ["a b"]),
        ("tokens: caf", "café", []),
        (r"""tokens: ["it\'s", 'a\.', "b\'\'c"]""", "it's b''c", ["it's", "b''c"]),
        ("tokens: []", "any", []),
        ("tokens: ['(?i)foo', bar]", "BAR", ["BAR"]),
        ("tokens: ['(a)x', '(b)\\2']", "bb", ["bb"]),
        ("raw: ['\\bis', '\\s+']\ntokens: ['\\w+ed']", "it is used, used", ["is used"]),
        ("raw: [' now']\ntokens: [go]\nappend: true", "go on, go now", ["go now"]),
        ("raw: ['8%%']", "8%", ["8%"]),
        ("tokens: ['\\w+ly']\nexceptions: [only, '(?i)EARLY']", "only Only early sadly", ["Only", "sadly"]),
        ("tokens: ['p[[:alpha:]]+']\nnonword: true", "paé", ["pa"]),
        ("tokens: ['z[a-z-[aeiou]]']", "za zb", ["zb"]),
        ("tokens: ['k[\\w-.]+']", "ka-b.c", ["ka-b.c"]),
        ("tokens: ['\\x{e9}{e}']\nnonword: true", "é{e} x", ["é{e}"]),
        ("tokens: ['(?<n>\\pL)\\k<n>\\z']", "aa bb", ["bb"]),
    ],
)
def test_existence_matches_as_vale_does(body, text, found):
    assert [alert.message for alert in matcher(body).alerts(text)] == found


def test_the_vocabulary_excuses_a_match_unless_the_rule_declines_it():
    context = Context(["[Ss]imply"])
    assert not matcher("tokens: [simply]", context=context).run(["simply"])
    assert matcher("tokens: [simply]\nvocab: false", context=context).run(["simply"])


REPLACE = "\naction: {name: replace}"


@pytest.mark.parametrize(
    ("body", "text", "message", "replacements"),
    [
        ("swap: {in: at, in order to: to}", "in order to", "'to', not 'in order to'", ("to",)),
        ("swap: {a: b, a: c}", "a", "'c', not 'a'", ("c",)),
        ("swap: [a: b]", "a", "'b', not 'a'", ("b",)),
        ("swap: {'(\\w+)-ish': about $1}", "ten-ish", "'about ten', not 'ten-ish'", ("about ten",)),
        ("swap: {big: large|wide}", "big", "'large' or 'wide', not 'big'", ("large", "wide")),
        ("swap: {big: a|b|c}" + REPLACE, "big", "'a', 'b', or 'c', not 'big'", ("a", "b", "c")),
        ("swap: {pipe: 'a\\|b'}" + REPLACE, "pipe", "'a|b', not 'pipe'", ("a|b",)),
        ("swap: {Big: a|b}\ncapitalize: true" + REPLACE, "Big", "'A' or 'B', not 'Big'", ("A", "B")),
        ("swap: {git: Git}\nignorecase: true", "Git GIT", "'Git', not 'GIT'", ("Git",)),
        ("swap: {'[gG]it': '[g]it'}", "git Git", "'[g]it', not 'Git'", ("[g]it",)),
        ("swap: {'e ?mail': mail}\nexceptions: [email]", "email e mail", "'mail', not 'e mail'", ("mail",)),
    ],
)
def test_substitution_suggests_as_vale_does(body, text, message, replacements):
    (alert,) = matcher(body, "substitution", "'%s', not '%s'").alerts(text)
    assert (alert.message, alert.replacements) == (message, replacements)


def test_a_message_takes_numbered_values_and_percent_signs():
    (alert,) = matcher("swap: {a: b}", "substitution", "%[2]s is 100%% %[1]s").alerts("a")
    assert alert.message == "a is 100% b"


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ('tokens: ["\\q"]', 3, "unknown escape"),
        ("level: fatal", 3, 'Unknown level "fatal"'),
        ("token: [a]", 3, 'Did you mean "tokens"'),
        ("ignorecase: perhaps", 3, "perhaps"),
        ("tokens:\n- fine\n- 'never(closed'", 5, "The pattern is not valid"),
        ("tokens:\n- fine\n- 'rare[z-a]'", 5, "The pattern is not valid"),
        ("tokens:\n- '\\Qa\\E'", 4, "\\Q has no meaning"),
        ("tokens: [a]\nexceptions:\n- '*b'", 5, "The pattern is not valid"),
        ("tokens:\n- a: b", 4, "Expected one value"),
    ],
)
def test_a_faulty_rule_is_refused_at_its_line_before_any_text_is_read(body, line, words):
    with pytest.raises(ZagError) as caught:
        matcher(body)
    assert caught.value.location.line == line and words in caught.value.in_full


def test_a_script_is_valid_but_cannot_run():
    with pytest.raises(UnsupportedRuleError, match="script"):
        matcher("script: x", "script")


def test_a_rule_file_may_have_a_byte_order_mark_and_windows_lines(tmp_path):
    (file := tmp_path / "A.yml").write_bytes(
        b"\xef\xbb\xbfextends: existence\r\nmessage: x\r\ntokens: [a]\r\n"
    )
    rule = parse_rule("Shop.A", read_text(file, "A.yml"), "A.yml")
    assert build_matcher(rule, Context()).run(["b", "b a"]) == [(1, (2, 3, "x", ()))]


@pytest.mark.slow
def test_a_runaway_pattern_is_stopped_and_named_and_other_rules_go_on(monkeypatch):
    monkeypatch.setattr(time_limit, "TIMEOUT_SECONDS", 0.05)
    context, texts = Context(), ["a" * 60 + "! fine"]
    runaway, other = (matcher(f"tokens: ['{token}']", context=context) for token in ("(a|aa)+$", "fine"))
    for words in (*["processor time on a.md, in Shop.A"] * 3, "Shop.A did not run on a.md"):
        with pytest.raises(time_limit.RunawayPatternError, match=f"A.yml.*{words}"):
            runaway.run(texts, "a.md")
    assert len(other.run(texts)) == 1


@pytest.mark.parametrize(
    "source", ["(a+)+$", "a?" * 30 + "a" * 30, "(a|aa){9}", "(?:a|a(?R))", "(?x)(a|aa) {9}", "a{0,99}", "a*"]
)
def test_a_pattern_with_many_paths_keeps_its_time_limit(source):
    assert most_paths("is not|it(?:'s)?") == 3 and most_paths(source) > 64


def test_paths_grow_with_the_text_by_one_power_for_each_repeat_and_without_bound_if_nested():
    assert most_paths(r"(a|b|c)\s*(?:\w+x|y)", 9) == 3 * 10 * 11
    assert most_paths("(a+)+", 250) == most_paths("(?:a|a)*", 250) == float("inf")


def test_a_slow_pattern_on_many_short_texts_is_stopped(monkeypatch):
    monkeypatch.setattr(time_limit, "TIMEOUT_SECONDS", 0.0005)  # for each of 126 parts
    with pytest.raises(time_limit.RunawayPatternError):
        matcher("raw: ['[a-c]*[a-d]*[e-g]']").run(["a" * 250] * 100_000)


@pytest.mark.parametrize(
    ("source", "spared", "kept"),
    [
        (r"\bis\b", "this isle", "Is_it"),
        (r"\d+(?:st|nd)", "first and 2", "\u0662nd"),
        (r"\. {2,}[A-Z]", "One. Two", "One.  Two"),
        (r"a\sb", "ab", "a\u00a0b"),
    ],
)
def test_literals_know_word_edges_digits_spaces_and_repeats(source, spared, kept):
    held = [any(each in searchable(text) for each in required_literals(source)) for text in (spared, kept)]
    assert held == [False, True]


@pytest.mark.slow
def test_folding_joins_all_letters_that_a_pattern_takes_as_equal():
    cased = "".join(c for c in map(chr, range(sys.maxunicode // 8)) if c.lower() != c or c.upper() != c)
    for letter in cased:
        assert {fold(same) for same in regex.findall(f"(?i){letter}", cased)} == {fold(letter)}


LETTERS = "aabbABksi -.éß\u212a\u017f\u0130\u0131"
ATOMS = (*LETTERS, *r"\. \w \s \d \b \B ^ $ [ab] [^a] [a-k] [.\-] [\sa] ab ba (?i) { \p{Lu}".split())
REPEATS = (*[""] * 14, "?", "?", "*", "+", "+?", "{2}", "{0,2}", "{1,}", "{,2}")


def random_pattern(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 4)):
        if depth < 2 and chance.random() < 0.2:
            inner = "|".join(random_pattern(chance, depth + 1) for _ in range(chance.randint(1, 3)))
            atom = chance.choice(("(", "(?:", "(?i:", "(?=", "(?!", "(?<=", "(?<!")) + inner + ")"
        else:
            atom = chance.choice(ATOMS)
        parts.append(atom + chance.choice(REPEATS) * (atom != "(?i)"))
    return "".join(parts)


def joined_matches(pattern, text):
    start = 0
    while start <= len(text) and (match := pattern.search(text, start)):
        yield int(match.lastgroup[1:]), match.span()
        start = max(match.end(), match.start() + 1)


@pytest.mark.slow_but_first
@pytest.mark.parametrize("seed", range(4))
def test_the_prefilter_never_changes_a_result(seed):
    chance, prefilter, matches, filtered = random.Random(seed), Prefilter(), 0, 0
    texts = [
        "".join(chance.choices(LETTERS + "1\n_\u0662\u00a0", k=chance.randint(0, 14))) for _ in range(40)
    ]
    for _ in range(120):
        branches = [random_pattern(chance) for _ in range(chance.randint(1, 4))]
        template = chance.choice(("", "(?i)")) + chance.choice((r"(?m)\b(?:%s)\b", "(?m)(?:%s)"))
        whole = Pattern(template % "|".join(f"(?P<b{n}>{branch})" for n, branch in enumerate(branches)), HERE)
        expected = [(at, *match) for at, text in enumerate(texts) for match in joined_matches(whole, text)]
        choices = Choices([(branch, HERE) for branch in branches], template, prefilter)
        assert [(at, n, match.span()) for at, n, match in choices.find(texts)] == expected, whole.source
        matches += len(expected)
        filtered += sum(b"" not in (required_literals(branch) or {b""}) for branch in branches)
    assert matches > 1000 and filtered > 100
