"""The manual is true to the product: its commands parse and run, its examples load, and its links hold."""

import json
import re
import shlex
import tomllib
from urllib.parse import unquote

import click
import pytest
import tree_sitter
import tree_sitter_bash
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.fleets import fleet_workspace
from tests.support.manual import FENCE, blocks, steps_in
from tests.support.public import PROGRAMS, answer, every_command
from tests.support.repos import CHECKOUT
from tests.support.scripted import Scripted, say
from zag_audit.core.datafiles.conversion import fit
from zag_audit.core.datafiles.yaml import parse_yaml
from zag_audit.core.errors import ZagError
from zag_audit.ledger.importers import read_report
from zag_audit.project.config import Config
from zag_audit.readers.accessibility.tree import read_tree
from zag_audit.readers.governance import lifecycle, metrics, risks, system
from zag_audit.readers.governance.risks import ImpactAssessment
from zag_audit.readers.metadata.registry import FieldRegistryFile
from zag_audit.readers.standards.entries import ConformanceProfile, Crosswalk, Standard
from zag_audit.readers.vocabulary.loader import ConceptFile
from zag_audit.runtime.fleet.plans import read_plan
from zag_audit.workspace.policy.rules import parse_policy
from zag_audit.workspace.settings.file import read_settings_files
from zag_audit.workspace.settings.schema import TABLES

README = CHECKOUT / "README.md"
MANUAL = [README, *sorted(CHECKOUT.glob("docs/**/*.md"))]
WRITTEN = [page for page in MANUAL if page.parent.name != "generated"]
COMMANDS = every_command()
BASH = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def name_of(page):
    return page.relative_to(CHECKOUT).as_posix()


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=name_of)


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


# Commands parse


def commands_in(script):
    """Yield the words of each simple command in a shell script, at any depth."""
    nodes = [BASH.parse(script.encode()).root_node]
    while nodes:
        node = nodes.pop()
        nodes += reversed(node.children)
        if node.type == "command":
            parts = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
            yield [" ".join(shlex.split(part.text.decode())) for part in parts]


def scripts_in(page):
    for kind, line, text in blocks(page):
        if kind in ("sh", "bash"):
            yield text
        elif kind == "console":
            yield from (step.command for step in steps_in(text, line))
        else:  # a hint in some output, or a step of CI
            yield from re.findall(r"(?:^ *\$|^ *-|run:|Run:) (zag.*)", text, re.M)


def resolve(words):
    """Return the full name of the command that the words call, and its arguments."""
    name, *rest = words
    while rest and f"{name} {rest[0]}" in COMMANDS:
        name += f" {rest.pop(0)}"
    # zag takes any words as a task. In the manual, only a sentence may be one.
    is_task = len(" ".join(word for word in rest if not word.startswith("-")).split()) >= 3
    implied = {"zag": "zag ask" if is_task else "zag", "zag workflow": "zag workflow show"}
    return implied.get(name, name), rest


def parse(words, is_whole=True):
    """Parse a command line without converting its values, so that a placeholder in capitals passes."""
    name, rest = resolve(words)
    command = COMMANDS[name]
    context = click.Context(command, **{"help_option_names": ["-h", "--help"]} | command.context_settings)
    try:
        values, extra, _ = command.make_parser(context).parse_args(list(rest))
    except click.BadOptionUsage:
        assert not is_whole, f"{name}: a flag lacks its value"
        return
    assert not extra or "--" in rest, f"{name} does not take {extra}"
    for each in command.params:
        value, choices = values.get(each.name), getattr(each.type, "choices", None)
        if not isinstance(value, str | list | tuple):
            assert not (each.required and is_whole and "help" not in values), f"{name} needs {each.name}"
        elif choices and isinstance(value, str) and not value.isupper():
            each.type.convert(value, each, context)


@each_page(WRITTEN)
def test_each_command_parses(page):
    for script in scripts_in(page):
        for words in commands_in(script):
            if words[0] in PROGRAMS:
                parse(words)
    if page.name != "coming-from.md":  # it quotes the commands of an earlier program named zag
        for span in re.findall(r"`((?:zag-audit|zagd?) [^`\[|]+)`", prose_of(page)):
            parse(shlex.split(span), is_whole=False)


@pytest.mark.parametrize(
    "script",
    [
        "zag-audit chekc",
        "zag verify",
        "zagd status extra",
        "zag fleet stats",
        "zag-audit card",
        "zag-audit check --since",
        "cat a | zag-audit lint --fixed -",
        'A=1 echo "$(zag-audit check --format xml)"',
    ],
)
def test_a_wrong_command_would_fail(script):
    (words,) = (each for each in commands_in(script) if each[0] in PROGRAMS)
    with pytest.raises((AssertionError, click.UsageError)):
        parse(words)


# Commands run. The walk-throughs have a test of their own.

# Only these run, so that a new line can reach no host unasked. "zag ask" gets a scripted model.
OFFLINE = re.compile(
    r"zag-audit (?!scan|snapshot|mcp).*|zagd (status|verify|history|plan)|zag (ask|doctor|git .*|history"
    r"|knowledge|objects|policy|providers|recover|run|secrets|shell-hook|show|skills|why|workflow show)"
)
LEFT_OUT = re.compile(
    r"""\ (-m|--model|--api-base|--socket|--open)\b  # another server
    | ledger\ acknowledge                            # a past that only the reader has
    | pa11y | garak | promptfoo                      # programs that only the reader has
    | \ (?!AA)[A-Z]{2,}(\ |$)                        # a placeholder""",
    re.X,
)
THEME = ":root { --text: #222; --background: #fff; --fg: #222; --bg: #fff; }\n"
TRANSCRIPT = (CHECKOUT / "tests/fixtures/imported/claude-code.jsonl").read_bytes()
FILES = {
    **dict.fromkeys(("README.md", "CONTRIBUTING.md", "draft.md", "docs/guide.md"), "We utilize it.\n"),
    **dict.fromkeys(("theme.css", "web/theme.css", "themes/light.css"), THEME),
    **dict.fromkeys(("claude-code.jsonl", "../home/.claude/projects/my-project/a.jsonl"), TRANSCRIPT),
    "zag-audit.yaml": "standards: [wcag-2.2]\ntrack: [iso-iec-42001]\nvocabulary: [vocab/concepts.yaml]\n",
    ".gitignore": "__pycache__\n.pytest_cache\n",
    "Makefile": "test:\n\tfalse\n",
    "src/test_app.py": "def test_app():\n    assert 1\n",
    "vocab/concepts.yaml": "concepts: [{id: account, also: [login], translations: {de: {term: Konto}}}]",
    "findings.json": '{"type": "object"}',
    "stricter.toml": '[[rule]]\nid = "read"\nallow = ["fs.read"]\nbecause = "Reading is free."\n',
    ".agents/skills/release/SKILL.md": "---\nname: release\ndescription: Cut a release.\n---\nTag it.\n",
}


def can_run(line):
    ours = [resolve(words)[0] for words in commands_in(line) if words[0] in PROGRAMS]
    others = {words[0] for words in commands_in(line)} - PROGRAMS.keys()
    is_offline = all(map(OFFLINE.fullmatch, ours)) and others <= {"cat", "git"}
    return bool(ours) and is_offline and not LEFT_OUT.search(line.partition(" # ")[0])


def lines_to_run(page):
    scripts = (text.replace("\\\n", "") for kind, _, text in blocks(page) if kind == "sh")
    return [line for script in scripts for line in script.splitlines() if can_run(line)]


@pytest.mark.slow
@each_page([page for page in WRITTEN if lines_to_run(page) and page.parent.name != "walk-throughs"])
def test_each_command_that_needs_no_server_does_its_job(page, repo):
    for name, content in FILES.items():
        repo.write(name, content)
    key = Ed25519PrivateKey.generate()
    for name in ("release.key", "../home/key.pem"):
        repo.write(name, key.private_bytes(keys.Encoding.PEM, keys.PrivateFormat.PKCS8, keys.NoEncryption()))
    repo.write("release.pub", key.public_key().public_bytes(keys.Encoding.OpenSSH, keys.PublicFormat.OpenSSH))
    if "zag policy --init" not in "".join(lines_to_run(page)):
        assert repo.sh("zag", "policy", "--init").status == 0
    repo.commit()
    with Scripted(lambda request: say("<GOAL_MET>" if "GOAL_MET" in str(request) else "{}")) as model:
        repo.env |= {"ZAG_MODEL": "m", "ZAG_API_BASE": model.url}
        assert repo.sh("zag", "ask", "Start a log.").status == 0
        for line in lines_to_run(page):
            run = repo.sh("bash", "-c", line)
            # With 1, it did its job and found a fault. "zag run" passes on the status of its command.
            assert run.status in (0, 1) or line.startswith("zag run"), f"{line}\n{run.err}"
            assert "Traceback" not in run.err


@pytest.mark.slow
def test_each_local_fleet_of_the_manual_ends_well(repo):
    found = {kind: text for kind, _, text in blocks(CHECKOUT / "docs/fleets.md")}
    scripts = "".join(scripts_in(CHECKOUT / "docs/fleets.md"))
    lines = [line for line in scripts.splitlines() if not re.search("temporal|fleet worker", line)]
    repo.write("plan.json", found["json"]).write("tests/test_api.py", "def test_api():\n    assert 1\n")
    fleet_workspace(repo.write(".gitignore", FILES[".gitignore"]))
    assert len(lines) > 5
    with Scripted(answer) as model:
        repo.env |= {"ZAG_MODEL": "m", "ZAG_API_BASE": model.url}
        for line in lines:
            run = repo.sh("bash", "-c", line)
            assert run.status == 0, f"{line}\n{run.out}{run.err}"


# Examples load

SHAPES = [Config, ConceptFile, FieldRegistryFile, risks.RisksFile, ImpactAssessment, lifecycle.LifecycleFile]
SHAPES += [metrics.MetricRegistry, system.SystemDeclaration, Standard, Crosswalk, ConformanceProfile]
FOREIGN = {"repos", "jobs", "steps", "include", "on"}  # pre-commit and CI


def load(kind, text, file):
    if kind == "toml" and tomllib.loads(text).keys() & TABLES.keys():
        file.write_text(text, encoding="utf-8")
        assert read_settings_files({"settings.toml": file})[0].problems == []
    elif kind == "toml" and "language-server" not in tomllib.loads(text):  # that one is for Helix
        parse_policy(text)
    elif kind == "yaml":
        given = parse_yaml(text, "example.yaml")
        if isinstance(given, dict) and not given.keys() & FOREIGN:
            fit(given, max(SHAPES, key=lambda shape: len(given.keys() & shape.__struct_encode_fields__)))
    elif kind == "json":
        given = json.loads(text)
        if "root" in given:
            read_tree(text, "example.json")
        elif "measures" in given:
            read_report(text.encode(), "example.json")
        elif "items" in given:
            read_plan(text, strict=True)


@each_page([page for page in WRITTEN if {kind for kind, *_ in blocks(page)} & {"toml", "yaml", "json"}])
def test_each_example_of_a_file_loads(page, tmp_path):
    for kind, _, text in blocks(page):
        load(kind, text, tmp_path / "example")


@pytest.mark.parametrize(
    ("kind", "text"),
    [("yaml", "standard: [a]"), ("toml", "[agent]\nmodle = 'a'"), ("toml", "[[rule]]\nid = 'a'")],
)
def test_a_wrong_example_would_fail(kind, text, tmp_path):
    with pytest.raises((AssertionError, ZagError)):
        load(kind, text, tmp_path / "example")


# Links


def links_in(page):
    """Yield the path and the anchor of each relative link in a page."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if not re.match(r"\w+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield ((page.parent / path).resolve() if path else page), anchor


def anchors_of(page):
    """Return the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ +(.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w\- ]|(?<=\])\(.*?\)", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(
    sorted(
        {
            *MANUAL,
            *CHECKOUT.glob("*.md"),
            *CHECKOUT.glob("bench/*.md"),
            *CHECKOUT.glob("examples/*/README.md"),
        }
    )
)
def test_each_link_leads_somewhere(page):
    dead = [
        f"{path.name}#{anchor}"
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and path.suffix == ".md" and anchor not in anchors_of(path))
    ]
    assert dead == []


def test_each_page_can_be_reached_from_the_readme():
    reached, fresh = set(), {README}
    while fresh:
        reached |= fresh
        found = {path for page in fresh for path, _ in links_in(page)}
        fresh = {path for path in found if path.suffix == ".md" and path.exists()} - reached
    assert [name_of(page) for page in MANUAL if page not in reached] == []
