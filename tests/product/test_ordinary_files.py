"""Tests that a file saved in another encoding or spelling gives the same result, or a clear message."""

import json
import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.support.repos import CHECKOUT, Repo
from tests.support.scripted import Scripted
from zag_audit.core.notation import parse_date

IMPORTED = CHECKOUT / "tests/fixtures" / "imported"
SKOS = "http://www.w3.org/2004/02/skos/core#"
CONFIG, POLICY, SETTINGS = "zag-audit.yaml", ".workspace/policy.toml", ".workspace/settings.toml"
RISKS, METRICS, BASELINE = ".workspace/risks.yaml", ".workspace/metrics.yaml", ".workspace/baseline.json"
STANDARD, WORKFLOW = "standards/registry/acme.yaml", ".workspace/workflows/ship.md"


def as_json(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


# Each sample holds a fault or a value that shows in the result, so a file that is passed over cannot pass.
AUDITED = {
    CONFIG: """\
profile: team
standards: [acme-1]
rules: {prose/wordy-phrase: note}
prose: {paths: [a.md], limits: {sentence-words: 7}}
vocabulary: [words]
metadata: {interfaces: [api]}
themes: [{path: themes, level: AA}]
waivers:
  - rule: prose/long-sentence
    owner: Docs lead
    reason: It is a quotation.
    expires: 2099-09-25
""",
    STANDARD: """\
id: acme-1
title: Acme rules
status: withdrawn
levels: [A, AA]
usual-level: A
requirements:
  - {id: plain, statement: Words are short., level: A, checks: [prose/complex-word]}
  - {id: read, statement: A reader tried it., level: AA, person: Can they read it?}
""",
    "standards/profiles/team.yaml": "summary: Ours.\nrules:\n  terms/missing-definition: note\n",
    "words/a.yaml": "concepts:\n  - id: café\n    part-of: [town]\n    also: [bistro]\n",
    "words/b.csv": 'id,term,definition,broader\noak,oak,"tall, woody",tre\nelm,elm,,oak\n',
    "words/c.ttl": f'@prefix : <{SKOS}> .\n<urn:t#ash> a :Concept ;\n  :prefLabel "ash"@en .\n',
    "words/d.rdf": f"""\
<?xml version="1.0" encoding="UTF-8"?>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
<Concept r:about="urn:t#fir"><prefLabel>fir</prefLabel></Concept>
</r:RDF>
""",
    "words/e.jsonld": as_json(
        {"@context": {"@vocab": SKOS}, "@id": "urn:t#yew", "@type": "Concept", "prefLabel": "yew"}
    ),
    "vocab/metadata.yaml": """\
fields:
  - name: user_id
    type: integer
    status: preferred-standard
    allowed-values: [1, 2]
""",
    "api/a.json": as_json({"properties": {"user_id": {"type": "string"}}}),
    "api/b.yaml": "openapi: 3.1.0\ncomponents:\n  schemas:\n    A:\n      properties:\n        userId: {}\n",
    "themes/a.css": ":root {\n  --ink: #aaa;\n  --card: rgb(255 255 255);\n  --card-fg: var(--ink);\n}\n",
    "themes/b.json": as_json({"colors": {"editor.background": "#ffffff", "editor.foreground": "#bbbbbb"}}),
    "themes/c.tokens": as_json(
        {"tag": {"$type": "color", "bg": {"$value": "#fff"}, "fg": {"$value": "#ccc"}}}
    ),
    "themes/d.toml": '[colors.primary]\nbackground = "0xffffff"\nforeground = "#dddddd"\n',
    "home.a11y.json": as_json({"version": 1, "root": {"role": "document", "children": [{"role": "button"}]}}),
    POLICY: '[[rule]]\nid = "work"\nallow = ["fs.read", "fs.write"]\npaths = ["src/**"]\nbecause = "So."\n',
    RISKS: """\
risks:
  - id: leak
    statement: A file leaks.
    treatment: accepted
    capabilities: [fs.read]
    review: 2020-03-25
""",
    ".workspace/impact.yaml": "owner: Product team\nreview: 2020-03-25\naffected: [Customers]\n",
    ".workspace/lifecycle.yaml": "stages:\n  design-and-development:\n    documents: [design.md]\n",
    METRICS: "metrics:\n  - name: recall\n    direction: higher\n    threshold: 0.9\n",
}
SARIF = {"tool": {"driver": {"name": "scan"}}, "results": [{"ruleId": "café", "message": {"text": "Bad."}}]}
REPORTS = {
    "junit.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<testsuite>\n'
    '<testcase name="café">\n<failure/>\n</testcase>\n</testsuite>\n',
    "scan.sarif": as_json({"version": "2.1.0", "runs": [SARIF]}),
    "axe.json": as_json([{"violations": [{"id": "café"}], "incomplete": [], "passes": []}]),
    "measures.json": as_json({"measures": [{"name": "recall", "value": 0.5, "dataset": "café"}]}),
}
AGENT_LOGS = {
    name: (IMPORTED / name).read_text() for name in ("claude-code.jsonl", "codex.jsonl", "atif.json")
}
OTHERS = {
    ".workspace/system.yaml": "name: Notes\nnot-for: [Medical advice]\nconfinement: none\n",
    SETTINGS: "[history]\nlimit = 1\n",
    WORKFLOW: "---\nsteps:\n  - id: test\n    run: [make, test]\n  - {id: tag, needs: test, write: a}\n---\n",
    "plan.json": as_json({"items": [{"id": "a", "depends_on": ["b"]}, {"id": "b", "depends_on": ["a"]}]}),
}
COMMANDS = {
    **dict.fromkeys([*AUDITED, BASELINE], "zag-audit check"),
    **{name: f"zag-audit record tests --inputs a.md --exit-status 0 --report {name}" for name in REPORTS},
    **{name: f"zag-audit replay --all --from {name}" for name in AGENT_LOGS},
    STANDARD: "zag-audit evidence",
    ".workspace/system.yaml": "zag-audit card system",
    SETTINGS: "zag history",
    WORKFLOW: "zag workflow ship",
    "plan.json": "zag fleet run --goal Ship --items plan.json --model scripted --api-base URL",
}

# Places, the underlined source, and what differs between any two runs.
INCIDENTAL = re.compile(r"(?m):\d+(?::\d+)?|^ +\d* \|.*\n|[0-9a-f]{64}|^\S+(?=: .* as of)")


SAVES = {
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows and last spaces": lambda text: text.replace("\n", "  \n\n"),
    "no last line feed": str.rstrip,
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("original"), tmp_path_factory.mktemp("home"))
    repo.git("init", "-q")
    repo.write("a.md", "We utilize it in order to make the day a good one.\n").run("baseline")
    for name, text in (AUDITED | REPORTS | AGENT_LOGS | OTHERS).items():
        repo.write(name, text)
    repo.git(
        "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "a"
    )
    assert repo.run("record", "build", "--inputs", "a.md", "--", "true").status == 0
    for word in ("one", "two"):
        assert repo.sh("zag", "run", "--", "echo", word).status == 0
    return repo


@pytest.fixture(scope="module")
def result(original, tmp_path_factory):
    """A function that returns a command's output in a changed copy of the repository. None deletes a file."""

    def result(command, files):
        repo = Repo(tmp_path_factory.mktemp("copy"), original.env["HOME"])
        shutil.copytree(original.root, repo.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("hooks"))
        for name, content in files.items():
            (repo.root / name).unlink() if content is None else repo.write(name, content)
        run = repo.sh(*command.replace("URL", model.url).split())
        return " ".join([*INCIDENTAL.sub("", run.out + run.err).split(), f"exit {run.status}"])

    with Scripted([]) as model:
        yield result
    assert not model.requests


@pytest.fixture(scope="module")
def clean(result):
    return cache(lambda command: result(command, {}))


def files_of(command):
    return [name for name in COMMANDS if COMMANDS[name] == command]


@pytest.mark.parametrize("command", dict.fromkeys(COMMANDS.values()), ids=lambda each: files_of(each)[0])
@pytest.mark.parametrize("save", SAVES)
def test_how_a_file_was_saved_changes_nothing(original, result, clean, command, save):
    saved = {name: SAVES[save](original.read(name)) for name in files_of(command)}
    assert result(command, saved) == clean(command)


@pytest.mark.parametrize(
    "name",
    [
        name if name in (CONFIG, "junit.xml") else pytest.param(name, marks=pytest.mark.slow)
        for name in COMMANDS
    ],
)
def test_utf16_from_powershell_is_named_or_read(original, result, clean, name):
    said = result(COMMANDS[name], {name: original.read(name).replace("\n", "\r\n").encode("utf-16")})
    if name in REPORTS:
        assert said == clean(COMMANDS[name])
    else:
        assert "The file is UTF-16" in said and name in said
        assert said.endswith("exit 0") == (name == SETTINGS)  # settings never stop a command


@pytest.mark.slow_but_first
@pytest.mark.parametrize(
    ("name", "edits"),
    [
        (CONFIG, {"profile: team": "Profile: TEAM", "acme-1": "ACME-1", "level: AA": "LEVEL: aa"}),
        (
            CONFIG,
            {"sentence-words": "sentence_words", "prose/wordy-phrase: note": "Prose/Wordy-Phrase: Note"},
        ),
        (CONFIG, {"[acme-1]": "acme-1", "[words]": "\n  -\n  - .\\words\\", "profile": "---\nprofile"}),
        (RISKS, {"2020-03-25": "25.03.2020"}),
        (
            CONFIG,
            {"profile:": "overrides:\n  - &a {paths: a.md}\n  - {<<: *a}\nproject: {name: Why?}\nprofile:"},
        ),
        (RISKS, {"treatment: accepted": "Treatment: ACCEPTED", "[fs.read]": "FS.Read"}),
        (STANDARD, {"usual-level: A": "Usual level: a", "level: AA": "level: aa"}),
        (METRICS, {"higher": "Higher", "0.9": "'.90'"}),
        (WORKFLOW, {"steps": "Steps", "run:": "Run:"}),
        (SETTINGS, {"[history]": "[History]", "limit": "LIMIT"}),
        ("plan.json", {"depends_on": "Depends-On"}),
        (
            "vocab/metadata.yaml",
            {"preferred-standard": "Preferred standard", "allowed-values": "allowedValues"},
        ),
        (".workspace/lifecycle.yaml", {"design-and-development": "Design and development"}),
        ("words/a.yaml", {"part-of": "Part of"}),
        (
            "words/b.csv",
            {"id,": "Trees\n\nID;", ",": ";", '"tall; woody"': "tall, woody", "elm;elm": ";;\nelm;elm"},
        ),
        ("words/b.csv", {",": "\t", "id\t": "sep=\t\nid\t", "definition": "Meaning", "\n": "\t\t\n"}),
        ("words/b.csv", {"broader\n": "broader,\n", "tre\n": "tre,a note with no heading\n"}),
        ("themes/a.css", {"#aaa": "#AAA", "rgb(255 255 255)": "RGB(255,255,255)", "var(": "VAR("}),
        ("themes/b.json", {'"#bbbbbb"': '"#BBBBBB", // a remark'}),
        ("themes/d.toml", {"0xffffff": "0XFFFFFF"}),
        ("junit.xml", {"testsuite": "TestSuite", "<?xml": "\n<?xml"}),
    ],
    ids=lambda value: value if isinstance(value, str) else [*value.values()][-1],
)
def test_another_spelling_changes_nothing(original, result, clean, name, edits):
    assert result(COMMANDS[name], {name: edited(original.read(name), edits)}) == clean(COMMANDS[name])


@pytest.mark.parametrize(
    "day",
    [
        *("2020/3/25", "3/25/2020 0:00", "2020-03-25T00:00:00Z", "25-Mar-2020", "2020\u201303\u201325"),
        *("Wednesday, March 25th, 2020", "25th of March 2020"),
    ],
)
def test_a_date_with_one_meaning_is_read(day):
    assert str(parse_date(day)) == "2020-03-25"


def edited(text, edits):
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("name", "edits", "words"),
    [
        (CONFIG, {"2099-09-25": "03/04/2099"}, "Write 2099-03-04 or 2099-04-03"),
        (CONFIG, {"profile: team": "profile: team\nProfile: docs"}, '"Profile" appears twice'),
        (CONFIG, {"note}": "note, Prose/Wordy-Phrase: off}"}, "appears twice"),
        (CONFIG, {"profile": "Our config\nprofile"}, 'put "#" before a title'),
        (CONFIG, {"[words]": '["words\\vocabulary\\q"]'}, 'Write "/" in a path'),
        (CONFIG, {"profile": "<<<<<<< HEAD\nprofile"}, "Finish the merge"),
        (RISKS, {"2020-03-25": "25/03/20"}, "Write year-month-day"),
        (METRICS, {"0.9": "0,9"}, "has a comma"),
        (METRICS, {"0.9": "90%"}, "has a percent sign"),
        (STANDARD, {"level: AA": "level: AAA"}, 'Unknown level "AAA"'),
        (POLICY, {'"work"': "“work”"}, "straight quotation marks"),
        (POLICY, {"allow": "Allow"}, 'Did you mean "allow"?'),
        (POLICY, {"[[rule]]": "Our policy\n[[rule]]"}, 'put "#" before a title'),
        (POLICY, {"src/**": "src\\docs"}, 'Write "/" in a path'),
        (SETTINGS, {"= 1": "= True"}, "small letters"),
        (WORKFLOW, {"run: [make, test]": "Run: make test"}, "takes a list of arguments"),
        ("words/c.ttl", {'"ash"': "“ash”"}, "straight quotation marks"),
        ("words/d.rdf", {">fir<": ">fir & pine<"}, 'write "&amp;"'),
        ("api/a.json", {'"string"': '"string",'}, "Remove the comma"),
        ("api/a.json", {'"string"': "'string'"}, "double quotation marks"),
        ("api/a.json", {'"string"': '"string" // for now'}, "Remove the comment"),
        ("home.a11y.json", {'"button"': '"Button"'}, 'Did you mean "button"?'),
        ("words/b.csv", {'"tall, woody"': "tall, woody"}, "Put quotation marks around"),
        ("junit.xml", {"<?xml": "3 tests ran\n<?xml"}, "other output out of the file"),
        ("measures.json", {"0.5": '"0,5"'}, "no quotes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_unclear_gets_a_message_with_its_cause(original, result, name, edits, words):
    said = result(COMMANDS[name], {name: edited(original.read(name), edits)})
    assert words in said and name in said
    assert said.endswith("exit 0") == (name == SETTINGS)


@pytest.mark.parametrize(
    ("name", "slip", "command"),
    [
        (CONFIG, "Zag_Audit.YML", "zag-audit check"),
        (CONFIG, ".zag-audit.yaml", "zag-audit check"),
        (RISKS, ".workspace/Risks.yaml.txt", "zag-audit check"),
        ("vocab/metadata.yaml", "vocab/metadata.YAML.txt", "zag-audit check"),
        (POLICY, f"{POLICY}.txt", "zag-audit check"),
        (POLICY, f"{POLICY}.txt", "zag policy"),
        (SETTINGS, f"{SETTINGS}.txt", "zag history"),
    ],
)
def test_a_file_under_a_wrong_name_is_not_passed_over(original, result, name, slip, command):
    said = result(command, {name: None, slip: original.read(name)})
    assert slip in said and f'Call it "{Path(name).name}"' in said


def test_the_form_of_an_accent_lets_no_measure_past_its_threshold(original, result):
    metrics = original.read(METRICS) + "    dataset: CAFE\u0301\n"
    assert "must be at least 0.9" in result(COMMANDS["measures.json"], {METRICS: metrics})


def test_a_standard_in_capitals_replaces_the_built_in_one(result):
    ours = {"standards/registry/ours.yaml": "id: WCAG-2.2\ntitle: Our edition"}
    assert "Our edition" in result("zag-audit standards wcag-2.2", ours)


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda text: text.replace("\n", "\r\n"), "CRLF"),
        (lambda text: f"\ufeff{text}", "byte-order mark"),
        (lambda text: text.encode("utf-16"), "UTF-16"),
    ],
    ids=["CRLF", "mark", "UTF-16"],
)
@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        (".workspace/events.jsonl", "zagd verify"),
        (".workspace/events.jsonl", "zag-audit check --select agent"),
        (".workspace/evidence/*.jsonl", "zag-audit verify"),
    ],
)
def test_a_hashed_file_that_was_saved_again_fails_and_says_why(
    original, result, save, words, pattern, command
):
    (name,) = (file.relative_to(original.root) for file in original.root.glob(pattern))
    said = result(command, {name: save(original.read(name))})
    assert words in said and said.endswith("exit 1")


def test_a_suffix_can_be_in_capitals(original, result, clean):
    names = [name for name in AUDITED if name.startswith(("words", "api", "themes", "home", "standards"))]
    moves = {name: name.replace(Path(name).suffix, Path(name).suffix.upper()) for name in names}
    files = dict.fromkeys(names) | {moves[name]: original.read(name) for name in names}
    assert result("zag-audit check", files).lower() == clean("zag-audit check").lower()
