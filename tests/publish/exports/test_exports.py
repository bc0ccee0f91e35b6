"""The exchange formats, each read by software that is not ours."""

import csv
import io
import json
import re
from base64 import b64decode, b64encode
from datetime import date
from functools import cache

import msgspec
import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.acme import Acme, junit
from tests.support.repos import Repo
from zag_audit.core.text import to_json
from zag_audit.ledger.keys import SigningKey, fingerprint
from zag_audit.project.project import Project
from zag_audit.publish.dossier.dossier import Dossier, open_dossier
from zag_audit.publish.exports import EXPORTERS, ExportContext
from zag_audit.publish.templates import Templates

EXPORTS = {each.name: each.file for each in EXPORTERS.all()}
EPOCH = {"SOURCE_DATE_EPOCH": "1700000000"}
HOSTILE = r'"=1+1;@x \"a\": <b>bold</b> [go](http://e.test) {{ x }} é😀\n---\n# Head\x85\u2028"'
STALE, MISMATCHED = 0.7171, 0.6161
STATUSES = {
    "9-acme/passes": "passed",
    "9-acme/fails": "failed",
    "9-acme/old": "stale",
    "9-acme/broken": "errored",
    "9-acme/absent": "not-tested",
    "9-acme/asks": "needs-person",
    "9-acme/excused": "failed",
    "9-acme/none": "not-applicable",
}
STANDARD = f"""
id: 9-acme
title: Acme release rules
requirements:
  - {{id: passes, statement: {HOSTILE}, tests: ["*::ok"]}}
  - {{id: fails, statement: "-2+3", tests: ["*::bad"]}}
  - {{id: old, statement: It holds., runs: [old]}}
  - {{id: broken, statement: It holds., runs: [broken]}}
  - {{id: absent, statement: It holds., runs: [absent]}}
  - {{id: asks, statement: It holds., person: "Does it?"}}
  - {{id: excused, statement: It holds., tests: ["*::bad"]}}
  - {{id: none, statement: It holds., runs: [absent]}}
"""
CONFIG = """
project: {name: "no", contact: "Access team <access@example.com>"}
standards: [9-acme, wcag-2.2]
exclude: ["vendor/**"]
accessibility: {known-problems: ["The <b>map</b> needs a mouse."]}
requirements:
  9-acme/none: {not-applicable: We ship no video.}
  wcag-2.2/1.2.1: {not-applicable: We ship no audio.}
  wcag-2.2/2.1.1: {tests: ["*::bad"]}
  wcag-2.2/2.1.2: {runs: [old]}
waivers:
  - {requirement: 9-acme/excused, owner: Design team, reason: The new layout is due., expires: 2999-01-01}
  - {rule: theme/contrast, owner: Design team, reason: The old theme goes soon., expires: 2999-01-01}
"""
SYSTEM = """
name: Acme Assistant
version: "1.10"
purpose: "Finds <b>notes</b>.\\n---\\n# Head \\x85\\u2028 😀"
not-for: [Medical advice]
models: [finder, ranker]
hosts: [api.example.com, api.example.com]
model: {name: "finder: \\"1\\"\\n---\\n\\x85😀", licence: Apache-2.0, languages: ["no", en-GB, Old Norse]}
"""
METRICS = """
metrics:
  - {name: recall, direction: higher, threshold: 0.9}
  - {name: loss, direction: lower, threshold: 0.1}
  - {name: delay, unit: ms, direction: lower, threshold: 2000}
  - {name: drift, direction: lower, threshold: 0.9}
  - {name: size, unit: MB, direction: lower, threshold: 5}
  - {name: fairness, direction: higher, threshold: 0.5}
"""
RISKS = """
risks:
  - {id: leak, statement: A note leaks., treatment: mitigated, controls: [{tests: ["*::bad"]}]}
"""
MEASURES = [
    {"name": "recall", "value": 0.93, "dataset": "notes", "split": "test"},
    {"name": "loss", "value": 1e-07, "dataset": "notes", "split": "test"},
    {"name": "recall", "value": 0.5, "dataset": "notes", "split": "dev"},
    {"name": "delay", "value": 1200, "unit": "ms"},
]


class Product:
    """A repository that runs each export only once, since most tests only read the result."""

    def __init__(self, folder):
        (folder / "repo").mkdir()
        (folder / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        self.repo = Repo(folder / "repo", folder)
        self.export = cache(self._export)

    def _export(self, name):
        run = self.repo.run("export", name, env=EPOCH)
        assert run.status == 0, run.err
        return run


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return Product(tmp_path_factory.mktemp("empty"))


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    """Return a product with each status, a waiver, an exclusion, a gap and measures of every kind."""
    product = Product(tmp_path_factory.mktemp("rich"))
    repo = product.repo
    repo.git("init", "-q")
    acme = Acme(repo)
    repo.config(CONFIG).write("standards/registry/9-acme.yaml", STANDARD).write(".gitignore", "r.out\n")
    for name, text in {"system": SYSTEM, "metrics": METRICS, "risks": RISKS}.items():
        repo.write(f".workspace/{name}.yaml", text)
    assert acme.record(name="lost").status == 0
    repo.commit()
    acme.recordings()[0].unlink()
    assert repo.run("ledger", "acknowledge", "--reason", "A disk broke.").status == 0

    def measure(name, *measures):
        return acme.record(name=name, report=json.dumps({"measures": measures})).status

    assert measure("old", {"name": "drift", "value": STALE}) == 0
    repo.write("src/app.py", "print(2)\n")
    assert measure("broken", {"name": "size", "value": MISMATCHED, "unit": "GB"}) == 2
    assert measure("evaluation", *MEASURES) == 1
    assert acme.record(report=junit(ok="passed", bad="failed")).status == 1
    attestation = ("--by", "Design team", "--result", "passed", "--note", "Tried.")
    assert repo.run("attest", "wcag-2.2/1.2.2", *attestation).status == 0
    repo.commit()
    return product


def own(statuses):
    return {id: status for id, status in statuses.items() if id.startswith("9-acme/")}


def props(item):
    return {prop["name"]: prop["value"] for prop in item.get("props", item.get("properties"))}


def payload(run):
    return json.loads(b64decode(run.json["payload"]))


def rows(run):
    assert run.out.startswith("\ufeffid,")
    return list(csv.DictReader(io.StringIO(run.out[1:], newline="")))


def adherence(report):
    criteria = (row for chapter in report["chapters"].values() for row in chapter["criteria"])
    return {row["num"]: row["components"][0]["adherence"] for row in criteria}


def card_of(run):
    from huggingface_hub import ModelCard

    return ModelCard(run.out)


def text_of(product, name):
    run = product.export(name)
    return b64decode(run.json["payload"]).decode() if name == "in-toto" else run.out


@pytest.mark.parametrize("name", [name for name in EXPORTS if name != "model-card"])  # it states no claim
def test_no_export_hides_what_a_reader_must_know(rich, name):
    text = text_of(rich, name)
    for words in ("new layout is due", "old theme goes", "vendor/", "A disk broke", "screen-reader user can"):
        assert words in text
    assert "compliant" not in text.lower()


@pytest.mark.parametrize("name", EXPORTS)
def test_an_unreliable_measure_is_exported_without_its_value(rich, name):
    assert [value for value in (STALE, MISMATCHED) if str(value) in text_of(rich, name)] == []


@pytest.mark.slow
def test_the_stored_dossier_gives_the_same_bytes_as_the_command(rich, monkeypatch):
    monkeypatch.setenv(*next(iter(EPOCH.items())))
    dossier, _ = open_dossier(Project.open(rich.repo.root, date.today(), None))
    stored = msgspec.json.decode(to_json(dossier), type=Dossier)
    for name in EXPORTS:
        assert EXPORTERS.get(name).write(ExportContext(stored, Templates())).text == rich.export(name).out, (
            name
        )


def test_oscal_has_a_finding_only_where_the_evidence_decides(rich):
    document = rich.export("oscal").json["assessment-results"]
    (result,) = document["results"]
    observed = {each["uuid"]: props(each) for each in result["observations"]}
    assert own({each["requirement"]: each["status"] for each in observed.values()}) == STATUSES
    assert [each["requirement"] for each in observed.values() if "waived" in each] == ["9-acme/excused"]
    assert {
        each["target"]["target-id"]: each["target"]["status"]["state"] for each in result["findings"]
    } == {
        "_9-acme_passes": "satisfied",
        "_9-acme_fails": "not-satisfied",
        "_9-acme_excused": "not-satisfied",
        "wcag-2.2_1.2.2": "satisfied",
        "wcag-2.2_2.1.1": "not-satisfied",
    }
    for finding in result["findings"]:
        related = observed[finding["related-observations"][0]["observation-uuid"]]
        assert related["control-id"] == finding["target"]["target-id"]
    selections = result["reviewed-controls"]["control-selections"]
    selected = [each["control-id"] for selection in selections for each in selection["include-controls"]]
    assert sorted(selected) == sorted(each["control-id"] for each in observed.values())
    assert document["import-ap"]["href"] == f"#{document['back-matter']['resources'][0]['uuid']}"
    assert document["metadata"]["last-modified"] == "2023-11-14T22:13:20Z"
    assert [risk["status"] for risk in result["risks"]] == ["open"]


def test_oscal_keeps_text_as_text_and_names_each_thing_once(rich):
    run = rich.export("oscal")
    uuids = re.findall(r'"uuid": "(.*?)"', run.out)
    assert len(uuids) == len(set(uuids)) > 60
    observations = run.json["assessment-results"]["results"][0]["observations"]
    by_id = {props(each)["requirement"]: each for each in observations}
    assert r"\<b\>bold\</b\> \[go\]" in by_id["9-acme/passes"]["remarks"]
    assert "{{" not in by_id["9-acme/passes"]["remarks"]
    assert by_id["9-acme/old"]["relevant-evidence"][0]["description"].startswith("Stale run old, ")


def test_two_ids_never_become_one_oscal_token(repo):
    Acme(repo).requirements('id: "a(1)"', 'id: "a_1_"', 'id: "a[1]"')
    (result,) = repo.run("export", "oscal").json["assessment-results"]["results"]
    tokens = {props(each)["control-id"] for each in result["observations"] if "acme" in each["title"]}
    assert len(tokens) == 3 and all(re.fullmatch(r"[a-z][\w.-]*", token) for token in tokens)


def test_openacr_supports_only_what_passed(rich):
    run = rich.export("openacr")
    report = yaml.safe_load(run.out)
    found = adherence(report)
    assert len(found) == 87
    assert {number: row["level"] for number, row in found.items() if row["level"] != "not-evaluated"} == {
        "1.2.1": "not-applicable",
        "1.2.2": "supports",
        "2.1.1": "does-not-support",
        "4.1.1": "not-applicable",
    }
    assert "An automated test that it needs is out of date." in found["2.1.2"]["notes"]
    assert found["1.2.1"]["notes"] == "We ship no audio."
    assert report["title"] == "DRAFT: no Accessibility Conformance Report"
    assert report["notes"].startswith("DRAFT: 52 of")
    assert r"Known problem: The \<b\>map\</b\> needs a mouse." in report["notes"]
    assert (report["product"]["name"], report["product"]["version"]) == ("no", "1.10")
    assert (report["author"], report["report_date"]) == ({"email": "access@example.com"}, "2023-11-14")
    assert run.err == ""


def test_openacr_is_no_draft_once_levels_a_and_aa_are_evaluated(rich, folder):
    chapters = list(yaml.safe_load(rich.export("openacr").out)["chapters"].values())
    numbers = [row["num"] for chapter in chapters[:2] for row in chapter["criteria"] if row["num"] != "4.1.1"]
    declared = {f"wcag-2.2/{number}": {"not-applicable": "It has no interface."} for number in numbers}
    folder.config(json.dumps({"requirements": declared, "project": {"contact": "https://e.test/@team.help"}}))
    run = folder.run("export", "openacr")
    assert "DRAFT" not in run.out
    report = yaml.safe_load(run.out)
    assert adherence(report)["1.4.6"]["level"] == "not-evaluated"
    assert report["author"] == {"email": ""} and "project.contact" in run.err


def test_openacr_keeps_its_rows_when_a_local_file_replaces_wcag(folder):
    standard = "{id: wcag-2.2, title: Ours, requirements: [{id: 1.1.1, statement: It holds.}]}"
    run = folder.write("standards/registry/wcag-2.2.yaml", standard).run("export", "openacr")
    report = yaml.safe_load(run.out)
    assert len(adherence(report)) == 87
    assert report["notes"].startswith("DRAFT: 55 of") and "has replaced the built-in" in report["notes"]


def bom_of(run):
    from cyclonedx.schema import SchemaVersion
    from cyclonedx.validation.json import JsonStrictValidator

    assert JsonStrictValidator(SchemaVersion.V1_7).validate_str(run.out) is None
    return run.json


def test_cyclonedx_holds_the_sound_figures_as_strings(rich):
    bom = bom_of(rich.export("cyclonedx"))
    model, *others = bom["components"]
    card = model["modelCard"]
    assert card["quantitativeAnalysis"]["performanceMetrics"] == [
        {"type": "recall", "value": "0.93", "slice": "notes, test"},
        {"type": "loss", "value": "1e-07", "slice": "notes, test"},
        {"type": "recall", "value": "0.5", "slice": "notes, dev"},
        {"type": "delay", "value": "1200 ms"},
    ]
    lines = [prop["value"] for prop in card["properties"]]
    assert "recall (notes, dev) is 0.5 in the run evaluation: failed, must be at least 0.9." in lines
    assert "drift has no sound figure in the run old: stale, must be at most 0.9." in lines
    assert "size has no sound figure in the run broken: errored." in lines
    (risk,) = card["considerations"]["ethicalConsiderations"]
    assert risk["mitigationStrategy"].startswith("Status: not-mitigated.")
    assert "version" not in model and bom["metadata"]["component"]["version"] == "1.10"
    assert [each["name"] for each in (*others, *bom["services"])] == ["finder", "ranker", "api.example.com"]
    claims = {name.partition(":requirement:")[2]: value for name, value in props(bom).items()}
    assert own(claims) == STATUSES | {"9-acme/excused": "failed, waived"}


def test_several_models_share_one_card(folder):
    folder.write(".workspace/system.yaml", "{models: [a, b, a], limits: [Short notes only.]}")
    (model,) = bom_of(folder.run("export", "cyclonedx"))["components"]
    assert model["name"] == "a and b"
    assert [(each["name"], "modelCard" in each) for each in model["components"]] == [
        ("a", False),
        ("b", False),
    ]


def test_in_toto_is_about_the_files_and_the_commit(rich):
    run = rich.export("in-toto")
    assert (run.json["payloadType"], run.json["signatures"]) == ("application/vnd.in-toto+json", [])
    assert "no signature" in run.err
    statement = payload(run)
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert [each["digest"] for each in statement["subject"]] == [
        {"sha256": attested_digest(rich.repo)},
        {"gitCommit": rich.repo.git("rev-parse", "HEAD").strip()},
    ]
    assert own({each["id"]: each["status"] for each in statement["predicate"]["requirements"]}) == STATUSES


def test_a_commit_is_no_subject_once_the_files_differ_from_it(repo):
    run = Acme(repo).write("src/app.py", "print(2)\n").run("export", "in-toto")
    statement = payload(run)
    assert [list(each["digest"]) for each in statement["subject"]] == [["sha256"]]
    assert "differ from the commit" in run.err and "differ from" in statement["predicate"]["scope"]


def attested_digest(repo):
    files = (repo.root / ".workspace/evidence").glob("*.jsonl")
    lines = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return next(line["inputs"]["digest"] for line in lines if line.get("type") == "attestation")


@pytest.mark.slow
def test_securesystemslib_accepts_the_signature_and_no_other_payload(rich, tmp_path):
    from securesystemslib.dsse import Envelope
    from securesystemslib.exceptions import VerificationError
    from securesystemslib.signer import SSlibKey

    private = Ed25519PrivateKey.generate()
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    pem = private.private_bytes(*form).decode()
    (tmp_path / "key.pem").write_text(pem)
    run = rich.repo.run("export", "in-toto", "--sign", str(tmp_path / "key.pem"), env=EPOCH)
    assert run.err == ""
    assert rich.repo.run("export", "in-toto", env=EPOCH | {"ZAG_AUDIT_SIGNING_KEY": pem}).out == run.out
    keyid = fingerprint(SigningKey(pem, "key", str).public)
    keys = [SSlibKey.from_crypto(private.public_key(), keyid)]
    assert list(Envelope.from_dict(run.json).verify(keys, 1)) == [keyid]
    edited = b64encode(b64decode(run.json["payload"]).replace(b'"failed"', b'"passed"')).decode()
    with pytest.raises(VerificationError):
        Envelope.from_dict(run.json | {"payload": edited}).verify(keys, 1)


@pytest.mark.slow
def test_hugging_face_reads_each_string_as_it_was_written(rich):
    run = rich.export("model-card")
    data = card_of(run).data
    assert (data.language, data.license) == (["no", "en"], "apache-2.0")
    assert data.model_name == 'finder: "1"\n---\n\x85😀'
    assert [(r.dataset_type, r.dataset_split, r.metric_name, r.metric_value) for r in data.eval_results] == [
        ("notes", "test", "recall", 0.93),
        ("notes", "test", "loss", 1e-07),
        ("notes", "dev", "recall", 0.5),
        ("unspecified", None, "delay in ms", 1200),
    ]
    assert {(r.task_type, r.verified) for r in data.eval_results} == {("other", None)}
    assert 'the task "other"' in run.err and 'the dataset "unspecified" for 1 measure' in run.err
    assert len(next(yaml.safe_load_all(run.out.partition("\n\n")[0]))["model-index"][0]["results"]) == 3


@pytest.mark.slow
def test_the_body_of_the_card_leaves_out_what_is_missing_and_keeps_text_as_text(rich):
    body = card_of(rich.export("model-card")).text
    assert r"Finds \<b\>notes\</b\>. --- \# Head" in body
    assert "no, en-GB, Old Norse\n" in body and "| recall | 0.5 | at least 0.9: not met |" in body
    assert [word for word in ("Developed by", "drift", "fairness") if word in body] == []


@pytest.mark.slow
def test_a_licence_that_the_hub_may_not_know_is_exported_as_other(folder):
    folder.write(".workspace/system.yaml", "{licence: MIT, model: {licence: Acme Terms 1.0}}")
    card = card_of(folder.run("export", "model-card"))
    assert card.data.to_dict() == {"license": "other", "license_name": "acme-terms-1.0"}
    assert "Acme Terms 1.0" in card.text


def test_csv_has_a_row_for_each_requirement_and_no_formula(rich):
    run = rich.export("csv")
    by_id = {row["id"]: row for row in rows(run)}
    stated = rich.repo.run("evidence", "--format", "json").json["requirements"]
    assert [(id, row["status"]) for id, row in by_id.items()] == [(r["id"], r["status"]) for r in stated]
    assert run.out.count("\n") == run.out.count("\r\n") == len(stated) + 1
    assert [id for id, row in by_id.items() if row["waived"] == "yes"] == ["9-acme/excused"]
    assert by_id["9-acme/fails"]["statement"] == "'-2+3"
    assert by_id["9-acme/passes"]["statement"].startswith("'=1+1;'@x \"a\": <b>bold</b>")
    assert "é😀" in by_id["9-acme/passes"]["statement"]
    assert by_id["9-acme/none"]["why"] == "Declared not applicable: We ship no video."
    assert by_id["9-acme/old"]["renew"].startswith("zag-audit record old")


@pytest.mark.slow
def test_an_empty_folder_gives_no_pass_and_no_fact(empty):
    (result,) = empty.export("oscal").json["assessment-results"]["results"]
    assert "findings" not in result
    run = empty.export("openacr")
    report = yaml.safe_load(run.out)
    assert (report["author"], report["product"]) == ({"email": ""}, {"name": "repo"})
    assert "project.contact" in run.err and report["notes"].startswith("DRAFT: 55 of")
    assert "components" not in bom_of(empty.export("cyclonedx"))
    assert [list(each["digest"]) for each in payload(empty.export("in-toto"))["subject"]] == [["sha256"]]
    assert card_of(empty.export("model-card")).data.to_dict() == {}
    assert rows(empty.export("csv")) == []


@pytest.mark.parametrize(
    "arguments", ["oscal --format json", "csv --base x", "cyclonedx --sign key.pem", "skos --sign key.pem"]
)
def test_a_flag_of_another_format_is_an_error(empty, arguments):
    name, flag, _ = words = arguments.split()
    run = empty.repo.run("export", *words)
    assert (run.status, run.out) == (2, "")
    assert flag in run.err and f'does not fit "export {name}"' in run.err


def test_only_in_toto_needs_the_key_in_the_environment(empty):
    env = {"ZAG_AUDIT_SIGNING_KEY": "absent.pem"}
    assert empty.repo.run("export", "csv", env=env).status == 0
    run = empty.repo.run("export", "in-toto", env=env)
    assert (run.status, run.out) == (2, "") and "names no file" in run.err


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("oscal", "oscal-1.2.3/oscal_assessment-results_schema.json"),
        ("openacr", "openacr/openacr-0.1.0.json"),
    ],
)
def test_each_export_passes_its_publishers_schema(reference, rich, empty, folder, name, schema):
    files = {f"rich-{EXPORTS[name]}": rich, f"empty-{EXPORTS[name]}": empty}
    for file, product in files.items():
        folder.write(file, product.export(name).out)
    run = folder.sh("check-jsonschema", "--schemafile", str(reference / "schemas" / schema), *files)
    assert run.status == 0, run.out + run.err


@pytest.mark.full
def test_openacr_has_the_rows_and_the_terms_of_its_catalog(reference, rich):
    report = yaml.safe_load(rich.export("openacr").out)
    catalog = yaml.safe_load((reference / f"schemas/openacr/catalog/{report['catalog']}.yaml").read_bytes())
    assert list(report["chapters"]) == [chapter["id"] for chapter in catalog["chapters"]]
    for chapter in catalog["chapters"]:
        for row, listed in zip(
            report["chapters"][chapter["id"]]["criteria"], chapter["criteria"], strict=True
        ):
            (component,) = row["components"]
            assert row["num"] == listed["id"] and component["name"] in listed["components"]
            assert component["adherence"]["level"] in [term["id"] for term in catalog["terms"]]
