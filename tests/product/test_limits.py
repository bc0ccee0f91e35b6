"""docs/limits.md states each limit as the code has it, and input just past one is refused cheaply."""

import csv
import json
import re
from contextlib import nullcontext
from pkgutil import resolve_name

import pytest

from tests.support.agents import workspace
from tests.support.repos import CHECKOUT
from tests.support.resource_caps import MIB, under_caps
from tests.support.scripted import Scripted, call, calls, say

# Each row of the page, and the constant that it states.
CONSTANTS = {
    "A file": "core.files:MAX_FILE_BYTES",
    "A policy, or a file of settings": "core.files:MAX_SETTINGS_BYTES",
    "The baseline": "gate.baseline:_MAX_BYTES",
    "Nesting in YAML, JSON, TOML, CSS, XML or Turtle": "core.datafiles.tree:MAX_DEPTH",
    "Nesting in the tree that `snapshot` writes": "readers.accessibility.chromium.nodes:_DEEPEST",
    "Nesting of blocks in AsciiDoc": "readers.prose.formats.asciidoc:DEEPEST",
    "Keys and values in a YAML file, or cells in a table": "core.datafiles.tree:MAX_VALUES",
    "What all the aliases of a YAML file expand to": "core.datafiles.yaml:MAX_ALIASED",
    "What an XML entity in SKOS expands to": "readers.vocabulary.rdf_locations:MAX_ENTITY",
    "Selectors that a CSS rule stands for": "readers.themes.css.selectors:MAX_ALTERNATIVES",
    "Parts in a CSS value, with its variables written out": "readers.themes.css.variables:MAX_TOKENS",
    "Themes from a token resolver, or from Tokens Studio": "readers.themes.token_sets:MAX_THEMES",
    "Tokens that `$extends` adds to a file": "readers.themes.tokens:MAX_EXTENDED",
    "Time for one of your own patterns on one file": "core.time_limit:TIMEOUT_SECONDS",
    "A formula in a Vale rule": "readers.prose.vale.formulas:_MAX_LENGTH",
    "A test or scanner report": "ledger.importers.raw:MAX_REPORT_BYTES",
    "A log of Inspect, garak or promptfoo": "ledger.importers.raw:MAX_LOG_BYTES",
    "One string or line in such a log": "core.datafiles.streams:MAX_PIECE_BYTES",
    "Values in one imported part of such a log": "core.datafiles.streams:MAX_KEPT_VALUES",
    "An attachment to an attestation": "claims.record.attachments:MAX_ATTACHMENT_BYTES",
    "A text file that Annex IV quotes": "publish.dossier.annex_files:MOST_QUOTED_BYTES",
    "An Excel worksheet, once unpacked": "core.datafiles.xlsx:MAX_UNPACKED_BYTES",
    "XML tags in an Excel worksheet": "core.datafiles.xlsx:MAX_TAGS",
    "A recording in the ledger": "ledger.codec:MAX_RECORDING_BYTES",
    "A data file in a pack": "publish.pack.verification:MAX_DATA_BYTES",
    "An event in the log": "workspace.eventlog.chain:MAX_LINE_BYTES",
    "A word of a command that `zag hook` logs": "runtime.integrations.hook.abridgement:LONGEST_WORD",
    "Words of such a command": "runtime.integrations.hook.abridgement:MOST_WORDS",
    "Choices in the braces of a glob in `zag hook`": "runtime.integrations.hook.globs:MOST_ALTERNATIVES",
    "Time for one of the hook's queries to git": "runtime.integrations.hook.git_contents:_SECONDS",
    "A line in another agent's log": "workspace.activity.importers.json_lines:MAX_LINE_BYTES",
    "A command in another agent's log": "workspace.activity.importers.tools:MAX_COMMAND",
    "`@FILE`, piped input, or an editor's prompt": "runtime.agent.prompt:MAX_INPUT_BYTES",
    "Redirects of a page": "browser.tab:MOST_REDIRECTS",
    "Findings of a page that get a screenshot": "browser.screenshots:MOST_SCREENSHOTS",
    "Views of the window for the screenshots of axe-core, or of one probe": "browser.screenshots:MOST_VIEWS",
    "Elements of a page or frame that the keyboard visits": "browser.probes.keyboard:MOST_STOPS",
    "Frames of a page that the keyboard enters": "browser.probes.keyboard:MOST_FRAMES",
    "Comparisons of pixels for the focus, on a page": "browser.probes.keyboard:MOST_COMPARISONS",
    "Undecided elements that the ledger keeps for a rule on a page": "ledger.importers.pages:MOST_UNDECIDED",
    "A skill": "runtime.agent.skills:MAX_BYTES",
    "A file that a tool reads, edits or searches": "runtime.tools.files:LARGEST_FILE",
    "A page of a file or of output": "runtime.tools.pages:PAGE_CHARACTERS",
    "Lines that a search gives": "runtime.tools.search:_MOST_LINES",
    "Lines that `grep` gives with context": "runtime.tools.search:_MOST_LINES_WITH_CONTEXT",
    "Calls side by side": "runtime.tools.toolbox:_MOST_AT_ONCE",
    "A path that a tool takes": "runtime.tools.base:_LONGEST_PATH",
    "A command that `zag run` records": "runtime.recorder:_LONGEST_COMMAND",
    "A shell line": "runtime.tools.bash:_LONGEST_LINE",
    "Requests in a shell line": "runtime.tools.execution:_MOST_REQUESTS",
    "What a command prints": "runtime.tools.execution:FLOOD_BYTES",
    "Jobs at once": "runtime.tools.jobs:_MOST_RUNNING",
    "Paths that the sandbox protects": "runtime.sandbox.spec:MOST_PATHS",
    "Files that one scan for changes covers": "runtime.git.digests:MOST_FILES",
    "The total size of those files": "runtime.git.digests:MOST_BYTES",
    "One of those files": "runtime.git.digests:MOST_BYTES_IN_FILE",
    "Entries in a named folder that git does not see": "runtime.hosts.changes:MOST_IN_FOLDER",
    "Files that neither git nor inotify sees": "runtime.hosts.unseen:MOST_UNWATCHED",
    "Items in a fleet's plan": "runtime.fleet.plans:MOST_ITEMS",
    "The pirate's list": "runtime.fleet.manifest:_LARGEST",
    "A model's answer": "runtime.models.exchange:MAX_MIB",
    "What a tool server sends at its start, or for a call": "runtime.integrations.mcp.transports:MOST_BYTES",
    "A server's tools": "runtime.integrations.mcp.client:MOST_TOOLS",
    "The pages of that list": "runtime.integrations.mcp.client:MOST_PAGES",
    "A tool's schema": "runtime.integrations.mcp.descriptions:_LARGEST_SCHEMA",
    "A tool's description": "runtime.integrations.mcp.descriptions:_LONGEST_DESCRIPTION",
    "A tool's result": "runtime.integrations.mcp.descriptions:LONGEST_RESULT",
    "A message to `zag-audit mcp`": "servers.mcp.transport:LONGEST_LINE",
    "A message from an editor": "runtime.integrations.acp.transport:LONGEST_LINE",
    "A request to `zagd`": "runtime.daemon.protocol:MAX_REQUEST_BYTES",
    "Clients of `zagd`": "runtime.daemon.server:MAX_CLIENTS",
    "An answer of Vers": "runtime.integrations.vers.wire:MOST_BYTES",
    "Files that go to a Vers machine": "runtime.integrations.vers.sync:MOST_FILES",
    "The total size of the files that go": "runtime.integrations.vers.sync:MOST_BYTES",
    "Files that come back, for each command": "runtime.integrations.vers.sync:MOST_FILES_BACK",
    "The total size of the files that come back": "runtime.integrations.vers.sync:MOST_BYTES_BACK",
}
HUGE = 2048 * MIB  # twice the memory that a command gets
SKOS = "http://www.w3.org/2004/02/skos/core#"
RECORD = "zag-audit record tests --inputs zag-audit.yaml --exit-status 0 --report {}"
REPLAY = "zag-audit replay --policy none.toml --from {}"
FLEET = "zag fleet run --goal Ship --model scripted --api-base URL --items {}"
CHECK = "zag-audit check"
FOLDERS = {"themes": "themes: [{path: %s}]", "words": "vocabulary: %s", "api": "metadata: {interfaces: %s}"}


@pytest.mark.slow
def test_the_page_states_each_limit_as_the_code_has_it():
    page = (CHECKOUT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| ([\d,]+) ?(\w*) ?\|", page)
    units = {"KiB": 2**10, "MiB": MIB, "GiB": 2**30}
    stated = [(what, int(number.replace(",", "")) * units.get(unit, 1)) for what, number, unit in rows]
    actual = {"A cell": csv.field_size_limit()} | {
        what: resolve_name(f"zag_audit.{name}") * (MIB if name.endswith("_MIB") else 1)
        for what, name in CONSTANTS.items()
    }
    assert sorted(stated) == sorted(actual.items())
    assert len(rows) == page.count("\n| ") - 2 * page.count("| What |")


def capped(repo, command, name, content, others=None):
    """Write a file, and run a command under the resource caps. A number as `content` is the file's size."""
    if setting := FOLDERS.get(name.partition("/")[0]):
        repo.config(setting % name)
    elif name != "zag-audit.yaml":
        repo.config("{}").write("none.toml", "")
    for other, text in (others or {}).items():
        repo.write(other, text)
    if isinstance(content, int):
        with (repo.write(name, "").root / name).open("r+b") as file:
            file.truncate(content)  # it takes no room on the disk
    else:
        repo.write(name, content() if callable(content) else content)
    with Scripted([]) if "URL" in command else nullcontext() as model:
        line = command.format(name).replace("URL", model.url if model else "")
        run = under_caps(repo, line)
    (repo.root / name).unlink()
    return run.status, " ".join((run.out + run.err).split())


def nested(opening, closing, depth=101, inside=""):
    return opening * depth + inside + closing * depth


def aliases(first, each, count):
    rows = (f"a{n + 1}: &a{n + 1} {each.replace('*', f'*a{n}')}\n" for n in range(count))
    return f"a0: &a0 {first}\n" + "".join(rows)


def chain(name, text):
    """Return 101 files, each of which but the last refers to the next."""
    return {name % n: text % (n + 1) for n in range(1, 101)} | {name % 101: "{}"}


def rdf(inside, doctype=""):
    names = f'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}"'
    return f"{doctype}<r:RDF {names}>{inside}</r:RDF>"


def extended():
    base = {f"t{n}": {"$value": 1} for n in range(1_001)}
    return json.dumps({"base": base} | {f"g{n}": {"$extends": "{base}"} for n in range(200)})


def bash(command):
    use = {"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": command}}
    return json.dumps({"type": "assistant", "sessionId": "s", "message": {"content": [use]}})


DEEP = "limit of 100 levels. Flatten it."
CHAIN = "limit of 100 levels. Remove this one"
WIDE = "limit of 1,000,000 values. Split it."
CONTEXTS = {f"c{n}": [{"a": {"$value": "#fff"}}] for n in range(257)}
STUDIO = {"a": {"b": {"$value": "#fff"}}, "$themes": [{"selectedTokenSets": {}}] * 257}
REFERENCES = {f"s{n}": {"$ref": f"#/s{n + 1}"} for n in range(101)} | {"s101": {}}


def case(name, content, words, command=CHECK, others=None, slow=False):
    marks = [pytest.mark.slow] if slow else []
    return pytest.param(command, name, content, others, words, id=f"{name} {words[:30]}", marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "name", "content", "others", "words"),
    [
        case("a.md", 32 * MIB + 1, '32 MiB. Make it smaller. Or add it to "exclude"'),
        case("themes/a.css", HUGE, "32 MiB. Make it smaller."),
        case(".workspace/policy.toml", "#" * (MIB + 1), "1 MiB. Make it smaller."),
        case(".workspace/policy.toml", MIB + 1, "1 MiB. Make it smaller.", "zag policy"),
        case(".workspace/settings.toml", MIB + 1, "1 MiB. Make it smaller.", "zag history"),
        case("a.md", HUGE, "32 MiB. Make it smaller.", "zag-audit lint --fix {}"),
        case(".agents/skills/a/SKILL.md", 256 * 1024 + 1, "at most 256 KiB", "zag skills load a"),
        case(".workspace/baseline.json", 512 * MIB + 1, "512 MiB. Make it smaller."),
        case("report.xml", 64 * MIB + 1, "64 MiB. Split it", RECORD),
        case("report.xml", HUGE, "64 MiB. Split it", RECORD),
        case("log.eval", 4096 * MIB + 1, "4 GiB. Split the run", RECORD),
        case(f".workspace/evidence/{'0' * 64}.jsonl", 256 * MIB + 1, "256 MiB. = Run", "zag-audit verify"),
        case(".workspace/events.jsonl", HUGE, "zag recover", "zagd verify"),
        case("log.jsonl", HUGE, "32 MiB. Check that", REPLAY),
        case("plan.json", json.dumps([{"id": "a"}] * 10_001), "1 to 10,000 items", FLEET),
        case("zag-audit.yaml", nested("[", "]"), DEEP),
        case("api/a.yaml", aliases("x", nested("[", "]", 50, "*"), 2), DEEP),
        case("api/a.json", nested("[", "]"), DEEP),
        case("a.a11y.json", "[" * MIB, DEEP),
        case("themes/a.toml", "a = " + nested("[", "]", 100), DEEP),
        case(".workspace/policy.toml", "a." * 400_000 + "a = 1", DEEP),
        case("themes/a.css", nested("a{", "}"), DEEP),
        case("words/a.ttl", "<a> <b> " + nested("[ <c> ", "]", inside="<d>"), DEEP),
        case("words/a.rdf", rdf(nested("<Concept><related>", "</related></Concept>", 50)), DEEP),
        case("report.xml", nested("<testsuite>", "</testsuite>"), DEEP, RECORD),
        case(
            "themes/0.css", '@import "./1.css";', CHAIN, others=chain("themes/%d.css", '@import "./%d.css";')
        ),
        case(
            "themes/0.json",
            '{"include": "1.json"}',
            CHAIN,
            others=chain("themes/%d.json", '{"include": "%d.json"}'),
        ),
        case("themes/a.json", json.dumps({"resolutionOrder": [{"$ref": "#/s0"}]} | REFERENCES), CHAIN),
        case("zag-audit.yaml", aliases("x", "[*, *]", 60), "1,000,000 characters. Use fewer aliases."),
        case("api/a.yaml", lambda: "- a\n" * 1_000_000, WIDE, slow=True),
        case("words/a.csv", lambda: "id,term\n" + "a,b\n" * 500_000, WIDE, slow=True),
        case("words/a.csv", "id\n" + "a" * 131_073, "(131072). Close each quotation mark"),
        case(
            "words/a.rdf", rdf("&a;", f'<!DOCTYPE r [<!ENTITY a "{"a" * 501}">]>'), "limit of 500 characters"
        ),
        case("report.xml", '<!DOCTYPE a [<!ENTITY a "a">]><testsuite/>', "with no DOCTYPE", RECORD),
        case("themes/a.css", ".a," * 4_096 + ".a{--a:red}", "4,096 selectors or conditions. Nest it less"),
        case("themes/a.css", ":root{--a:red;--a-foreground:" + "1 " * 10_001 + "}", "10,000 parts"),
        case("themes/a.json", json.dumps({"resolutionOrder": [{"contexts": CONTEXTS}]}), "256 themes. Split"),
        case("themes/a.json", json.dumps(STUDIO), "256 themes. Split"),
        case("themes/a.tokens", extended, "200,000 tokens. Extend fewer groups."),
    ],
)
def test_past_a_limit_comes_a_refusal_with_its_place_and_the_next_step(
    repo, command, name, content, others, words
):
    status, said = capped(repo, command, name, content, others)
    assert words in said
    assert status or name.endswith("settings.toml")  # settings never stop a command
    assert command == FLEET or any(
        re.search(rf"{re.escape(each)}[:,]", said) for each in (name, *(others or ()))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "name", "content", "others", "words"),
    [
        case("api/a.json", nested('{"not":', "}", 98, '{"properties": {"a": true}}'), "1 field"),
        case("api/a.yaml", nested("{not: ", "}", 98, "{properties: {a: true}}"), "1 field"),
        case("themes/a.css", nested(".a{", "}", 100, "--a:#fff;--a-foreground:#eee"), "contrast of 1.16"),
        case("themes/a.css", ".a{" + nested("&&{", "}", 60, "--a:#fff;--a-foreground:#eee") + "}", "of 1.16"),
        case("themes/a.json", '{"colors": "' + '\\"' * 300_000, "Unterminated string"),
        case("themes/a.toml", 'a = "' + '\\"' * 300_000, "Unterminated string"),
        case("api/a.json", "1" * 5_000, "too many digits"),
        case(".workspace/policy.toml", "a = " + "1" * 5_000, "too many digits"),
        case("words/a.csv", lambda: "id,term\na,b\n" + ",\n" * MIB, "1 concept"),
        case("a.md", ">" * 100_000 + " We utilize it.", "prose: 1 file"),
        case("a.mdx", "We utilize it.\n\n" + "{" * 100_000, "prose: 1 file"),
        case("a.adoc", "*a `b link:c[ <<d, ((" * 20_000 + "\n\nWe utilize it.", "complex word"),
        case("a.rst", "- " * 50_000 + "We utilize it.", "prose: 1 file"),
        case("a.html", "<div><b>" * 20_000 + "We utilize it.", "complex word"),
        case(".workspace/baseline.json", '{"a":' + "[" * MIB, "Restore it"),
        case("log.jsonl", bash("ls") + '\n{"a":' + "[" * MIB, "nested too deep", REPLAY),
        case("log.jsonl", bash("a" * 262_145), "Not examined", REPLAY),
        case("log.jsonl", bash(nested("$(", ")", 20_000, "ls")), "refused", REPLAY),
        case("plan.json", "[" * MIB, "The plan is not JSON", FLEET),
    ],
)
def test_an_extreme_file_gets_its_answer_under_the_caps(repo, command, name, content, others, words):
    assert words in capped(repo, command, name, content, others)[1]


@pytest.mark.slow
def test_the_agent_refuses_what_is_past_its_limits_and_goes_on(repo):
    past = {
        "16 MiB": call("read", path="large.txt"),
        "16,000 characters. Write it to a script.": call("bash", command="echo " + "a" * 15_996),
        "200 requests. Split it.": call("bash", command=";".join(f"echo {n}" for n in range(201))),
        "or is too long": call("read", path="a" * 4_097),
        "over 32 MiB": call("bash", command="yes"),
        "16 jobs are running. Stop one first.": call("bash", command="sleep 60 &"),
    }
    jobs = [call("bash", command="sleep 60 &") for _ in range(16)]
    with Scripted([calls(*jobs, *past.values()), say("Done.")]) as model:
        command = f"zag ask -m scripted --api-base {model.url} go"
        status, said = capped(workspace(repo), command, "large.txt", 16 * MIB + 1)
    assert status == 0, said
    results = [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"]
    assert [words for words, result in zip(past, results[16:], strict=True) if words not in result] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "name", "size", "words"),
    [
        ("zag ask %s @{}", "a.txt", 4 * MIB + 1, "at most 4 MiB"),
        ("zag ask %s go < {}", "a.txt", HUGE, "4 MiB."),
        ("zag code-pirate %s --manifest {} Ship", "../list.md", MIB + 1, "limit of 1 MiB"),
    ],
)
def test_what_is_too_large_never_reaches_the_model(repo, command, name, size, words):
    with Scripted([say("Done.")]) as model:
        status, said = capped(workspace(repo), command % f"-m scripted --api-base {model.url}", name, size)
    assert status and words in said and not model.requests


@pytest.mark.slow
def test_verify_does_not_load_a_huge_file_of_a_pack(repo):
    assert repo.commit().run("report", "--out", "pack").status == 0
    status, said = capped(repo, "zag-audit verify pack", "pack/manifest.json", 512 * MIB + 1)
    assert status and "manifest.json" in said and "512 MiB" in said
