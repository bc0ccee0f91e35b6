"""The prose rules and a team's own rules. In each text, «these marks» enclose what a rule must report."""

import re
from collections import Counter

import pytest

from zag_audit.core.folders import english_table
from zag_audit.readers.prose.wordlists import find_swaps

TWENTY = (
    "the long gray pipe on the left side of the big tank at the far end of the hall"  # with two more words
)

CASES = {
    "complex-word": [
        "«Utilizing» it «necessitates» CPU utilization, not re-utilize or utilizes2.",
    ],
    "wordy-phrase": [
        "«In order to» win, use the prior to guess. «Due to the fact that» it rains, stay.",
        "It runs in the process of the parent. We are «in the process of» moving.",
        "Keep them in order for speed. «In order for» it to work, send them in order to the host.",
        "Look in the event that was sent. «In the event that» it fails, stop.",
    ],
    "repeated-word": [
        "«The the» server «is is» down, as «I I» said (in «a a» note). It «isn't isn't» up.",
        "Read «the\nthe» page.\n\n> Sign «of\n> of» life. It is «in in» the box, «to to» keep.",
        "He had had enough, and said that that was very very bad. What it is is a long long.",
        "Log in in the morning. Turn it on on Monday. We do do that. The host it refers to to start.",
        'The key *key* and the URL url of Bora Bora. Fix "the the" typos. Take x x, or 2 2.',
        "Use `a` `a`, the theme, a a-frame, an in in.txt and is, is.\n\n# Setup\n\nSetup is\n\nis",
    ],
    "hidden-verb": [
        "We «conducted an analysis» and will «give consideration to» it.",
        "Press Make a Payment or **Make a payment**. Then «make a payment».",
    ],
    "long-sentence": [
        f"«Dr. J. Smith, e.g. at 3.5 p.m. today, saw {TWENTY}.» Then he left.",
        f"We saw {TWENTY} in plan B. The rest of us saw {TWENTY}. npm saw {TWENTY} too.",
        f'We saw {TWENTY}, etc. Then we said "{TWENTY}." It was {TWENTY}!',
        "It takes " + ", ".join(f"`k{n}`" for n in range(40)) + " or none.",
        f"{TWENTY}  \n{TWENTY}",
    ],
    "long-paragraph": ["«" + f"We saw {TWENTY}. " * 7 + f"We saw {TWENTY}.»", "- Go on now.\n" * 20],
    "passive-voice": [
        "It «is being rebuilt». It «wasn't, however, sent». They «got paid». It«'s not yet known».",
        "Why «was the old file deleted»? «Attached» is the plan. It «was closed» at noon by staff.",
        "The door is closed. I am very pleased. It is unchanged. These are cached files. He's done it.",
        "She is interested in it. It is red. We need to get started. There are broken links. It has arrived.",
        "You get detailed logs. All you do is run it. What it does is read files. These are named tuples.",
        "The next step is set up the host. It «is set» up by hand, and «is run» the same way.",
        "It «is URL-encoded» and «was rate-limited». It is well-known. It is web-based.",
        "It «is called» Frank and can «be easily and quickly undone».",
    ],
    "undefined-abbreviation": [
        "The «RTO» is low. The recovery time objective (RTO) matters. Set «SLA»s and the SLA.",
        "RTO (recovery time objective), cross-site scripting (XSS) and WAF, short for web app firewall.",
        "# RTO\n\nThe recovery time objective (RTO) is low. Tell the team («SRE»).",
        "DO NOT TOUCH THE FUSE. Use HTML, RFC 9110, Part IV, TODO and U+FFFD.",
        '*[RTO]: Recovery time objective\n\nThe RTO and the <abbr title="Point">RPO</abbr>.',
    ],
    "vague-link-text": [
        'Go [«here»](a), [*«Read more»*](b), <a href="c">«click here.»</a> or [here is the plan](d).',
        "# Details\n\nSee [Details](#details).",
        "Ask [IT](it.md). See [Details](#details), [More info](a.md#more-info) or [«HERE»](#a).",
    ],
    "heading-order": ["## A\n\n#### «B»\n\n# C\n\n## D\n\n<h4>«E»</h4>"],
    "missing-alt-text": [
        '«![](a.png)» «![a.png](a.png)» ![A cat](a.png) <img src="a" alt=""> «<img src="a">»',
    ],
    "ambiguous-date": [
        "Due «03/04/2027», «3-4-2027», «03.04.2027» or by «3/4/27».",
        "Not 25/12/2027, 04/04/2027, v1.2.2024, 1.2.2024, 8/10/12, a.example/03/04/2027 or `03/04/2027`.",
    ],
}
CONTROLLED = {
    "long-sentence": [
        f"«If it leaks, remove {TWENTY}.» Oil often leaks from {TWENTY}.",
        f"Log files from {TWENTY} are old.",
    ],
    "one-instruction": [
        "Open the valve, then «wait» 5 minutes. Do not stop it and «remove» the cap.",
        "Read the plan and report. It opens the valve and starts the pump.",
        "Drag and drop the file. Press and hold the key. Remove and «discard» the seal.",
        "Log files from the server fill the disk and stop the pump.",
        "Copy files from the server and «delete» them. Check valves that are old and «clean» them.",
        "Hold the pin and turn the key at the same time.",
    ],
    "noun-cluster": [
        "Check «runway light connection resistance». The fuel pump filter stops the dirt.",
        "Visit the Acme Cloud Storage Console. The new engine fuel pumps need oil.",
    ],
    "complex-tense": [
        "It «has not been» on. It «is running». They «had already left». It will «be starting».",
        "It has limited range. It is a string. One is missing. We have red oil.",
    ],
}
EASY = {
    "number-word": ["Take «twenty-one» pills for «one» week. This one is for no one, or 5 million."],
    "percentage": ["It is «5%», or «12.5 per cent»."],
    "idiom": ["«Keep an eye on» it. Keep an eye open."],
    "abbreviation": ["Ask the National Health Service («NHS»), «e.g.» by phone. It is OK. Do NOT wait."],
    "one-idea": ["I came «and» she left. We sell tea and cake. Stay «because» it rains."],
}


@pytest.mark.parametrize(
    ("profile", "rule", "marked"),
    [
        pytest.param(profile, rule, text, id=f"{profile}-{rule}-{number}")
        for profile, cases in (("plain", CASES), ("controlled-english", CONTROLLED), ("easy-read", EASY))
        for rule, texts in cases.items()
        for number, text in enumerate(texts)
    ],
)
def test_a_rule_marks_just_what_is_wrong(repo, profile, rule, marked):
    text = re.sub("[«»]", "", marked)
    run = repo.lint("-", "--profile", profile, "--select", f"prose/{rule}", stdin=text.encode())
    lines = text.split("\n")
    for finding in reversed(run.json["findings"]):
        for mark, line, column in (("»", "end_line", "end_column"), ("«", "line", "column")):
            row, at = finding[line] - 1, finding[column] - 1
            lines[row] = lines[row][:at] + mark + lines[row][at:]
    assert "\n".join(lines) == marked
    assert run.result(f"prose/{rule}") != "not-tested"


def test_the_lists_hold_300_entries_and_no_suggestion_is_itself_listed():
    names = ("complex-words", "wordy-phrases", "hidden-verbs")
    rows = [row for name in names for row in english_table(name) if len(row) > 1]
    assert len(rows) >= 300 and max(Counter(row[0] for row in rows).values()) == 1
    suggestions = "\n".join(row[1].replace("|", ", ") for row in rows)
    assert [
        suggestions[a:b] for name in names for a, b, swap in find_swaps(name, (), suggestions) if swap
    ] == []


def test_users_add_and_allow_words_and_change_limits(repo):
    repo.config("""
        prose:
          words: {ideate: think, going forward: [from now on, later]}
          allow: [Utilize, leverage ratio]
          abbreviations: [rto]
          limits: {sentence-words: 12}
    """)
    repo.write(
        "a.md", "We utilized the RTO to ideate, going forward, on the leverage ratio and we leverage it."
    )
    assert [(f["rule"], f["column"], f["hint"]) for f in repo.lint("a.md").json["findings"]] == [
        ("prose/long-sentence", 1, "Split it, or turn it into a list."),
        ("prose/complex-word", 24, 'Write "think".'),
        ("prose/wordy-phrase", 32, 'Write "from now on" or "later".'),
        ("prose/complex-word", 76, 'Write "use".'),
    ]


def test_a_users_word_may_be_spelt_like_code(repo):
    repo.config("prose: {words: {and/or: or, Node.js: Node, javascript: JavaScript}}")
    repo.write("a.md", "Node.js and/or Javascript, not JavaScript, `and/or` or a.example/node.js.")
    assert repo.lint("a.md").places == ["a.md:1:1", "a.md:1:9", "a.md:1:16"]


def test_an_empty_list_of_approved_words_is_an_error(repo):
    repo.config("prose: {profile: controlled-english, approved-words: words.txt}")
    run = repo.write("words.txt", "# ours\n").write("a.md", "Stop.").write("b.md", "Go.").check()
    assert (run.status, run.places, run.err.count("holds no words")) == (2, [], 1)


def test_approved_words_come_from_the_users_own_list(repo):
    repo.write("words.txt", "\ufeff# ours\r\nSTOP (v)\r\n\r\nthe;article\r\nbattery\tnoun\r\n")
    repo.write("vocab/concepts.yaml", "concepts: [{id: fuel pump, definition: x}]")
    repo.write("a.md", "Stop the 2 fuel pumps. The batteries stopped. Halt the APU. Halt `it`.")
    select = ("--select", "prose/unapproved-word")
    assert (
        repo.config("prose: {profile: controlled-english}").check(*select).result(select[1]) == "not-tested"
    )
    repo.config("prose: {profile: controlled-english, approved-words: words.txt}")
    assert repo.check(*select).places == ["a.md:1:47"]
    assert repo.config("prose: {approved-words: word.txt}").check().status == 2


OWN = """
    prose:
      rules:
        - {id: brand, phrases: [acme cloud], use: Acme Sky, fix: true, message: The product has a new name.}
        - {id: ticket, pattern: 'JIRA-\\d+', message: Readers cannot open tickets., level: error}
"""


@pytest.mark.slow
def test_a_teams_own_rules_work_like_any_other(repo):
    repo.config(OWN).write("a.md", "Try acme\ncloud, per JIRA-12, not `JIRA-13`.\n")
    run = repo.lint("a.md", "--select", "custom")
    assert [(f["rule"], f["severity"], f["fix"]) for f in run.json["findings"]] == [
        ("custom/brand", "warning", "Acme Sky"),
        ("custom/ticket", "error", None),
    ]
    assert "Readers cannot open tickets." in repo.run("explain", "custom/ticket").out
    repo.config(OWN + "    rules: {custom/ticket: off}\n").run("lint", "a.md", "--fix")
    assert repo.check().status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("{id: a, message: M, pattern: '('}", "not valid"),
        ("{id: a, message: M}", "phrases"),
        ("{id: a, message: M, pattern: '(?i)(x)', use: '\\2'}", "does not fit"),
        ("{id: a/b, message: M, phrases: x}", "cannot be the id"),
        ("{id: a, message: M, phrases: x, fix: true}", '"use"'),
        ("{id: a, message: M, pattern: '(a|aa)+$'}", "took more than"),
    ],
)
def test_an_invalid_custom_rule_is_an_error_with_its_place(repo, rule, words):
    run = repo.config(f"prose:\n  rules: [{rule}]").write("a.md", "a" * 80 + " b").check()
    assert run.status == 2 and "zag-audit.yaml:2:" in run.err and words in run.err


@pytest.mark.slow
def test_readability_figures_are_shown_and_never_fail_the_gate(repo):
    repo.write("easy.md", "# Title\n\nThe cat sat on the mat. It saw `a.b.c` and ran.\n").write(
        "none.md", "`x`"
    )
    repo.write("hard.md", "Institutional interoperability presupposes organisational harmonisation.\n")
    run = repo.lint(".", "--readability")
    easy, hard, none = run.json["readability"]
    assert (easy["words"], easy["sentences"], none["flesch_reading_ease"], run.status) == (10, 2, None, 0)
    assert easy["flesch_reading_ease"] == round(206.835 - 1.015 * 5 - 84.6 * 1, 1)
    assert hard["flesch_kincaid_grade"] > 20
    assert "no figure passes a requirement" in repo.run("lint", ".", "--readability").out
