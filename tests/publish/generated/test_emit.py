"""`emit`: what it writes, what it leaves alone, and whether the schemas agree with the readers."""

import json
import shutil
import tomllib
from fnmatch import fnmatch
from functools import cache

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from tests.support.acme import Acme, junit, measures, sarif
from tests.support.repos import CHECKOUT
from zag_audit.checks.catalog import RuleCatalog
from zag_audit.cli.audit.main import zag_audit as auditor
from zag_audit.cli.zag.main import zag
from zag_audit.cli.zagd.main import zagd
from zag_audit.core.datafiles.conversion import fit
from zag_audit.core.datafiles.json import JsonFile
from zag_audit.core.datafiles.yaml import parse_yaml
from zag_audit.core.errors import ZagError
from zag_audit.core.text import to_json
from zag_audit.ledger.importers.measures import read_measures
from zag_audit.project.config import Config
from zag_audit.publish.generated.schemas import schemas
from zag_audit.readers.accessibility.tree import read_tree
from zag_audit.readers.governance.lifecycle import read_lifecycle
from zag_audit.readers.governance.metrics import read_metrics
from zag_audit.readers.standards.entries import Standard
from zag_audit.workspace.policy.rules import _KEYS, parse_policy
from zag_audit.workspace.settings.defaults import DEFAULTS
from zag_audit.workspace.settings.loader import load_settings

OUT = "docs/generated"
CONCEPTS = """
concepts:
  - {id: host, definition: machine that we utilize <b>a lot</b>, translations: {de: {term: Rechner}}}
  - {id: allowlist, definition: set of names, also: [safe list], deprecated: [whitelist], related: [host]}
"""
SCHEMA_OF = {
    "*zag-audit.yaml": "config",
    "*standards/registry/*.yaml": "standard",
    "*standards/profiles/*.yaml": "profile",
    "*standards/crosswalks/*.yaml": "crosswalk",
    "*.workspace/policy.toml": "policy",
    "*.workspace/baseline.json": "baseline",
    "*.a11y.json": "accessibility-tree",
    **{f"*vocab/{name}.yaml": name for name in ("concepts", "metadata")},
    **{f"*.workspace/{name}.yaml": name for name in ("risks", "impact", "lifecycle", "metrics", "system")},
}
READERS = {
    "config": lambda text: fit(parse_yaml(text, "a"), Config),
    "standard": lambda text: fit(parse_yaml(text, "a"), Standard),
    "lifecycle": lambda text: read_lifecycle(text, "a"),
    "metrics": lambda text: read_metrics(text, "a"),
    "policy": parse_policy,
    "accessibility-tree": lambda text: read_tree(text, "a"),
    "measures": lambda text: read_measures(JsonFile(text, "a")),
}
RULE = '[[rule]]\nid = "a"\nbecause = "b"\n'


@cache
def all_schemas():
    return json.loads(to_json(schemas()))


def faults(name, value):
    return [error.message for error in Draft202012Validator(all_schemas()[name]).iter_errors(value)]


def parsed(name, text):
    value = tomllib.loads(text) if name == "policy" else YAML(typ="safe").load(text)
    return json.loads(json.dumps(value, default=str))  # an editor sees a date as text


def schema_of(path):
    return next((name for pattern, name in SCHEMA_OF.items() if fnmatch(path, pattern)), None)


def tree(repo):
    files = (file for file in repo.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(repo.root).as_posix(): file.read_bytes() for file in files}


@pytest.mark.slow
def test_each_schema_is_valid_and_the_policy_schema_has_the_readers_keys():
    for schema in all_schemas().values():
        Draft202012Validator.check_schema(schema)
    assert set(all_schemas()["policy"]["properties"]["rule"]["items"]["properties"]) == set(_KEYS)


@pytest.mark.slow
def test_our_own_files_and_each_rules_example_match_the_schemas(folder):
    paths = folder.sh("git", "-C", CHECKOUT, "ls-files").out.splitlines()
    files = [(path, (CHECKOUT / path).read_text()) for path in paths if schema_of(path)]
    for example in (check.example for check in RuleCatalog().all()):
        files += [(example.path, example.bad), (example.path, example.good), *example.given.items()]
    ours = [(path, schema_of(path), text) for path, text in files if schema_of(path)]
    assert {name for _, name, _ in ours} == set(SCHEMA_OF.values())
    assert [(path, found) for path, name, text in ours if (found := faults(name, parsed(name, text)))] == []


@pytest.mark.parametrize(
    ("name", "text", "is_sound"),
    [
        ("config", "", True),
        (
            "config",
            "project:\nstandards: wcag-2.2\nexclude: [a, null]\nrules: {prose: off, terms: Error}",
            True,
        ),
        ("config", "themes: {path: a.css, level: aaa, conventions: yes}\nlevels: {a: 2}", True),
        (
            "config",
            "prose: {limits: {sentence-words: '20'}, words: {a: , b: c}}\nrequirements: {a/1: }",
            True,
        ),
        ("config", "waivers: {rule: prose, owner: 7, reason: true, expires: 2027-03-01}", True),
        ("config", "standard: [a]", False),
        ("config", "overrides: [{paths: a, prose: {limits: {words: 3}}}]", False),
        ("config", "overrides: [{paths: []}]", False),
        ("config", "rules: {prose: loud}", False),
        ("config", "rules: {prose: }", False),
        ("config", "prose: {limits: {sentence-words: 0}}", False),
        ("config", "project: {name: [a]}", False),
        ("standard", "{id: 9001, title: A, edition: 1.10, requirements: {id: 4.1, statement: B}}", True),
        ("standard", "{id: a, title: }", False),
        ("standard", "", False),
        ("lifecycle", "stages: {Design and development: , operation_and_monitoring: {runs: a}}", True),
        ("lifecycle", "stages: {launch: }", False),
        ("metrics", "metrics: {name: a, direction: higher, threshold: '0.9'}", True),
        ("metrics", "metrics: {name: a, direction: higher, threshold: 90%}", False),
        ("policy", RULE + 'allow = ["git.push"]\nhosts = []', False),
        ("policy", RULE + 'allow = ["git.push"]\nunattended = true', True),
        ("policy", RULE + 'allow = ["fs.read"]\ndeny = ["fs.write"]', False),
        ("policy", RULE + 'allow = ["fs.reed"]', False),
        ("policy", RULE + 'allow = ["fs.read"]\npath = ["a"]', False),
        ("accessibility-tree", '{"version": 1, "root": {"role": "link", "default-size": true}}', True),
        ("accessibility-tree", '{"version": 1, "root": {"role": "lnk"}}', False),
        ("accessibility-tree", '{"version": 1, "root": {"role": "main", "children": [{"rol": 1}]}}', False),
        ("measures", measures(value=1, unit=None), True),
        ("measures", measures(value=1, threshold=0), False),
        ("measures", measures(value="1"), False),
    ],
)
def test_a_schema_and_its_reader_agree(name, text, is_sound):
    assert (faults(name, parsed(name, text)) == []) == is_sound
    if is_sound:
        READERS[name](text)
    else:
        with pytest.raises(ZagError):
            READERS[name](text)


def test_the_config_schema_accepts_false_for_off():
    assert faults("config", {"rules": {"prose": False}}) == []
    assert faults("config", {"rules": {"prose": True}}) != []


@pytest.mark.slow
def test_real_output_matches_its_schemas_which_allow_new_keys(repo, tmp_path):
    acme = Acme(repo)
    shutil.copytree(CHECKOUT / "examples/notes", repo.root, dirs_exist_ok=True)
    repo.write("zag-audit.yaml", repo.read("zag-audit.yaml").replace("standards: [", "standards: [acme-1, "))
    repo.write("vocab/concepts.yaml", CONCEPTS).write("a.md", "We utilize it.\n").commit()
    repo.run("baseline")
    key = Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (tmp_path / "key").write_bytes(key)
    acme.record(report=junit(test_ok="passed"))
    acme.record(name="scan", report=sarif({"ruleId": "a", "message": {"text": "b"}}))
    acme.record(name="eval", report=measures(value=0.5))
    acme.attest("--expires", "2999-01-01", "--sign", tmp_path / "key")
    repo.write("b.md", "We utilize it.\n")
    outputs = [("findings", repo.check("--record", "--release").json)]
    assert outputs[0][1]["findings"] and outputs[0][1]["accepted"] and outputs[0][1]["obstacles"]
    outputs += [
        ("findings", repo.lint("a.md", "none.md").json),
        ("evidence", acme.statement("--since", "HEAD")),
    ]
    assert repo.run("report", "--out", "pack").status == 0
    outputs += [
        (f"pack-{name}", json.loads(repo.read(f"pack/{name}.json"))) for name in ("report", "manifest")
    ]
    for name, value in outputs:
        assert set(value) <= set(all_schemas()[name]["properties"])
        assert faults(name, value | {"version": "1"})
    lines = [json.loads(line) for file in acme.recordings() for line in file.read_text().splitlines()]
    assert {line.get("type") for line in lines} == {None, "check", "run", "attestation", "list", "signature"}
    for name, value in [*outputs, *(("ledger-line", line) for line in lines)]:
        assert faults(name, value | {"new": 1}) == []
    assert faults("ledger-line", {"type": "run", "name": "tests"})
    assert faults("baseline", json.loads(repo.read(".workspace/baseline.json"))) == []


@pytest.mark.slow
def test_an_outside_validator_takes_the_written_schema(repo):
    repo.config("standards: wcag-2.2\nrules: {prose: off}").run("emit")
    validate = ("check-jsonschema", "-o", "json", "--schemafile", f"{OUT}/schemas/config.json")
    (error,) = repo.sh(*validate, "zag-audit.yaml", "-", stdin=b'{"standard": "wcag-2.2"}').json["errors"]
    assert "'standard' was unexpected" in error["message"]
    # This project's own concepts lie in the packaged data, and must not reach a user.
    assert {path for path in tree(repo) if "schemas/" not in path} == {
        "zag-audit.yaml",
        f"{OUT}/rules.md",
        f"{OUT}/commands.md",
        f"{OUT}/settings.toml",
    }
    run = repo.config("metadata: {interfaces: docs/generated/schemas}").check("--select", "metadata")
    assert run.result("metadata/unregistered-field") == "not-tested"


@pytest.mark.slow
def test_the_pages_hold_the_vocabulary_the_rules_and_the_commands(repo):
    Acme(repo).config("prose: {rules: {id: brand, message: Keep *our* name., phrases: akme}}")
    assert repo.write("vocab/concepts.yaml", CONCEPTS).run("emit").status == 0
    assert repo.read(f"{OUT}/glossary.md").partition("-->\n\n")[2] == (
        "## allowlist\n\nset of names\n\n- Also: safe list\n- Do not use: `whitelist`\n- See also: host\n\n"
        "## host\n\n`machine that we utilize <b>a lot</b>`\n\n- See also: allowlist\n- In `de`: Rechner\n"
    )
    assert repo.read(f"{OUT}/vocabulary.ttl").partition("\n")[2] == repo.run("export", "skos").out
    rules = dict(part.split("`\n", 1) for part in repo.read(f"{OUT}/rules.md").split("\n### `")[1:])
    assert list(rules) == ["custom/brand", *(check.id for check in RuleCatalog().all())]
    assert r"Keep \*our\* name." in rules["custom/brand"]
    for part in ("`acme-1/plain`", "```text\nWe utilize a cache.\n```", "Default level: `warning`"):
        assert part in rules["prose/complex-word"]
    commands = repo.read(f"{OUT}/commands.md")
    assert "Usage: zag-audit ledger restore [" in commands
    for program in (auditor, zag, zagd):
        assert all(f"Usage: {program.name} {name} [" in commands for name in program.list_commands(None))


@pytest.mark.slow
def test_a_system_without_unix_modules_gets_the_commands_that_load(repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules.update(fcntl=None, termios=None)\n")
    assert repo.run("emit", env={"PYTHONPATH": str(tmp_path)}).status == 0
    assert "Usage: zag policy [" in repo.read(f"{OUT}/commands.md")


@pytest.mark.slow
def test_the_example_settings_hold_every_default(repo):
    repo.run("emit")
    example = repo.read(f"{OUT}/settings.toml")
    assert example.startswith("# zag-audit emit wrote settings.toml.")
    written = {
        f"{table}.{key}": v for table, keys in tomllib.loads(example).items() for key, v in keys.items()
    }
    assert written.items() > DEFAULTS.items() and written["agent.step-limit"] == 250
    assert load_settings(repo.write(".workspace/settings.toml", example).root) == (DEFAULTS, [])
    assert repo.run("emit", "--check").status == 0


@pytest.mark.slow
def test_llms_txt_quotes_the_documents_and_invents_nothing(repo):
    for name, text in {
        "README.md": "# Acme ![logo](a.png)\n\n[![CI](b.svg)](c)\n\nRun `acme --up` on\nport 80. Wait.\n",
        "docs/a (b).md": "---\ntitle: 'First [steps]'\n---\n\nIt is **quick**.\n",
        "docs/bare.md": "| a |\n| - |\n| b |\n\nThat was a table.\n\n## Install\n",
        "docs/old.rst": "Old\n===\n\nCall ``go()`` first. Then stop.\n",
        "docs/web.html": "<h1>Web</h1><p>Set <code>a&amp;b</code> now.</p>",
        "docs/hidden.md": "# Hidden\n",
        "docs/LICENSE.md": "# Terms\n",
        "src/notes.md": "# Notes\n",
    }.items():
        repo.write(name, text)
    repo.config("exclude: docs/hidden.md").run("emit")
    assert repo.read("llms.txt").splitlines() == [
        "# Acme",
        "",
        "> Run `acme --up` on port 80.",
        "",
        "`zag-audit emit wrote llms.txt. Do not edit it.`",
        "",
        "## Docs",
        "",
        "- [Acme](README.md): Run `acme --up` on port 80.",
        r"- [First \[steps\]](docs/a%20%28b%29.md): It is quick.",
        "- [`docs/bare.md`](docs/bare.md)",
        "- [Old](docs/old.rst): Call `go()` first.",
        "- [Web](docs/web.html): Set `a&b` now.",
    ]
    repo.run("emit", "--out", "site/ref")
    assert "(../../docs/old.rst)" in repo.read("site/ref/llms.txt")


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["controlled-english", "easy-read"])
def test_emit_adds_no_finding_whatever_the_rules(repo, profile):
    repo.config(f"""
        prose:
          profile: {profile}
          approved-words: words.txt
          limits: {{sentence-words: 3}}
          rules: {{id: brand, message: Say page., phrases: [glossary, docs, rules]}}
        """)
    repo.write("README.md", "# The whitelist\n\nWe utilize an XYZ, which is kept in order to pay.\n")
    repo.write("words.txt", "the\n").write("vocab/concepts.yaml", CONCEPTS).run("baseline")
    assert repo.run("emit").status == 0
    run = repo.check("--fail-on", "note")
    assert (run.status, run.places) == (0, [])
    assert {finding["path"] for finding in run.json["accepted"]} == {"README.md"}
    assert "We utilize an XYZ, which is kept in order to pay." in repo.read("llms.txt")


@pytest.mark.slow
def test_init_does_not_take_the_generated_files_for_the_teams_own(repo):
    repo.write("vocab/concepts.yaml", CONCEPTS).write("api.schema.json", '{"properties": {"a": {}}}').run(
        "emit"
    )
    run = repo.run("init")
    assert "generated" not in run.out + repo.read("zag-audit.yaml")
    assert "api.schema.json" in repo.read("zag-audit.yaml")
    assert repo.check().status == 0
    run = repo.config("vocabulary: vocab").run("emit", "--out", "vocab")
    assert run.status == 2 and "would take in the generated file vocab/" in run.err


@pytest.mark.slow
def test_check_names_each_drift_and_emit_repairs_only_its_own_files(repo):
    repo.write("README.md", "# Acme\n").write("vocab/concepts.yaml", CONCEPTS).run("emit")
    fresh = tree(repo)
    theirs = {
        f"{OUT}/copy.md": fresh[f"{OUT}/glossary.md"],
        f"{OUT}/schemas/logo.png": b"\xff\0",
        f"{OUT}/inner/glossary.md": fresh[f"{OUT}/glossary.md"],
    }
    for name, data in theirs.items():
        repo.write(name, data)
    repo.config(f"exclude: [{OUT}/copy.md]")
    repo.write(f"{OUT}/commands.md", fresh[f"{OUT}/commands.md"].replace(b"\n", b"\r\n"))
    repo.write(f"{OUT}/rules.md", fresh[f"{OUT}/rules.md"] + b"More.\n")
    (repo.root / OUT / "schemas/risks.json").unlink()
    (repo.root / "vocab/concepts.yaml").unlink()
    before = tree(repo)
    run = repo.run("emit", "--check")
    assert (run.status, tree(repo)) == (1, before)
    assert [line.split() for line in run.out.splitlines()[:-1]] == [
        ["changed", f"{OUT}/rules.md"],
        ["missing", f"{OUT}/schemas/risks.json"],
        ["leftover", f"{OUT}/glossary.md"],
        ["leftover", f"{OUT}/vocabulary.ttl"],
    ]
    assert repo.run("emit").status == 0
    after = tree(repo)
    assert before.keys() - after.keys() == {f"{OUT}/glossary.md", f"{OUT}/vocabulary.ttl"}
    assert {name: after[name] for name in theirs} == theirs
    assert all(after[name] == fresh[name] for name in (f"{OUT}/rules.md", f"{OUT}/schemas/risks.json"))


@pytest.mark.slow
def test_emit_never_overwrites_a_file_that_it_did_not_write(repo, tmp_path):
    repo.write("README.md", "# Acme\n").write("llms.txt", "# Ours\n")
    repo.write(
        f"{OUT}/rules.md", "# Ours\n\nIt says:\n\n<!-- zag-audit emit wrote rules.md. Do not edit it. -->\n"
    )
    before = tree(repo)
    run = repo.run("emit")
    assert (run.status, tree(repo)) == (2, before) and f'"{OUT}/rules.md" is in the way' in run.err
    (repo.root / OUT / "rules.md").unlink()
    (repo.root / OUT / "schemas").symlink_to(tmp_path / "home")
    assert "is not a plain folder" in repo.run("emit").err
    (repo.root / OUT / "schemas").unlink()
    run = repo.run("emit", "--format", "json")
    assert (run.status, repo.read("llms.txt")) == (0, "# Ours\n")
    assert {"path": "llms.txt", "state": "foreign"} in run.json["files"]


@pytest.mark.slow
def test_generated_files_depend_on_neither_the_folder_nor_the_terminal(repo, tmp_path):
    repo.write("docs/a.md", "Text.\n").write("vocab/concepts.yaml", CONCEPTS)
    repo.run("emit", env={"COLUMNS": "40", "PYTHONHASHSEED": "1"})
    repo.root = repo.root.rename(tmp_path / "elsewhere")
    run = repo.run("emit", "--check", cwd="docs", env={"COLUMNS": "200", "PYTHONHASHSEED": "2", "LANG": "C"})
    assert (run.status, run.out) == (0, "Up to date: 28 files.\n")


def test_only_the_known_schema_fields_have_two_spellings(repo):
    """Our config switches off the spelling rules for some schemas, so this test runs them there."""
    for name, schema in all_schemas().items():
        repo.write(f"schemas/{name}.json", json.dumps(schema))
    repo.write("vocab/metadata.yaml", (CHECKOUT / "vocab/metadata.yaml").read_text())
    rules = "metadata/name-variants,metadata/alias-in-use,metadata/unregistered-field"
    run = repo.config("metadata: {interfaces: schemas}").check("--select", rules)
    names = {finding["message"].split('"')[1].replace("_", "-") for finding in run.json["findings"]}
    assert names == {"not-applicable", "same-as", "signed-by", "annex-iv", "risk-classes", "risk-register"}
    assert run.rules.count("metadata/name-variants") == len(names)
