"""Plug-ins, through the commands: the example as pip installs it, and small ones that misbehave."""

import json
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support.repos import CHECKOUT
from zag_audit.checks.family import FAMILIES
from zag_audit.claims.current_state import SHARED_CONFIG_KEYS
from zag_audit.core.extensions import REGISTRIES
from zag_audit.project.config import Config

pytestmark = pytest.mark.slow

EXAMPLE = CHECKOUT / "examples/plugin"
CUES = "1\n00:00:01,000 --> 00:00:02,000\nWe utilize it.\n\n2\n00:00:03,000 --> 00:00:04,000\nComing soon.\n"
TAP = "TAP version 14\n1..2\nok 1 - adds\n{} 2 - carries\n"
ROBOT = (
    {"agent": "acme-robot", "folder": "/build/repo"},
    {"event": "answer", "model": "robo-1"},
    {"event": "shell", "command": "make test"},
)
STANDARD = """
id: acme-rules
title: Acme release rules
requirements:
  - {id: images, statement: It holds., checks: [acme/latest-image]}
  - {id: words, statement: It holds., checks: [prose/complex-word]}
  - {id: agents, statement: It holds., checks: [agent/undeclared-model]}
  - {id: tap, statement: It holds., tests: ["tap::*"]}
  - {id: other, statement: It holds., runs: [other]}
"""


def pip_install(source, target):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", target, source], check=True)
    return target


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return pip_install(EXAMPLE, tmp_path_factory.mktemp("site"))


@pytest.fixture
def acme(repo, installed):
    repo.env["PYTHONPATH"] = str(installed)
    return repo.config("plugins: [Acme_Audit]\n")


@pytest.fixture
def recorded(acme):
    """A repository in which each requirement has passed: four through a plug-in, and one without."""
    acme.config("plugins: [acme-audit]\nstandards: [acme-rules]\nagents: {logs: [robot.log]}\n")
    acme.write("standards/registry/acme.yaml", STANDARD).write("Dockerfile", "FROM python:3.13\n")
    acme.write("film.srt", "1\n00:00:01,000 --> 00:00:02,000\nWe use it.\n")
    acme.write("robot.log", "\n".join(map(json.dumps, ROBOT)))
    acme.write(".workspace/system.yaml", "models: [robo-1]\n").commit()
    acme.write("../out.tap", TAP.format("ok"))
    assert acme.run("record", "tap", "--report", "../out.tap", "--exit-status", "0").status == 0
    assert acme.run("record", "other", "--", "true").status == 0
    acme.run("check", "--record")
    assert {each["status"] for each in requirements(acme).values()} == {"passed"}
    return acme


def requirements(repo):
    run = repo.run("evidence", "--format", "json")
    return {each["id"].partition("/")[2]: each for each in run.json["requirements"]}


def write_plugin(repo, code, name="odd", folder="../site"):
    """Lay out a distribution as an installer does. Its one extension is `IT`."""
    module, info = name.replace("-", "_"), f"{folder}/{name.replace('-', '_')}-1.dist-info"
    repo.write(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    repo.write(f"{info}/entry_points.txt", f"[zag_audit.plugins]\nit = {module}:IT\n")
    repo.write(f"{folder}/{module}.py", f"import sys\nfrom zag_audit.plugins import *\n{dedent(code)}\n")
    repo.env["PYTHONPATH"] = str((repo.root / folder).resolve())
    return repo.config(f"exclude: []\nplugins: [{name}]\n")


def family(body, name="odd", id="odd/rule"):
    rule = f'check("{id}", over=PROSE, level="error", example=Example("a.md", "", ""))(lambda page: {body})'
    return f'IT = Family("{name}", [{rule}])'


def test_the_example_passes_mypy_strict():
    mypy = [sys.executable, "-m", "mypy", "--strict", EXAMPLE / "acme_audit"]
    run = subprocess.run(mypy, cwd=CHECKOUT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_the_examples_rules_find_faults_and_its_format_is_read_by_ours(acme):
    acme.write("film.srt", CUES).write("app/Dockerfile", "# Build\nFROM python:latest\n")
    run = acme.check()
    assert (run.status, dict(zip(run.rules, run.places, strict=True))) == (
        1,
        {
            "acme/latest-image": "app/Dockerfile:2:6",
            "prose/complex-word": "film.srt:3:4",
            "acme/vague-promise": "film.srt:7:1",
        },
    )
    acme.run("lint", "--fix", "film.srt")
    assert acme.read("film.srt") == CUES.replace("utilize", "use")


def test_the_examples_rules_work_with_explain_sarif_levels_waivers_and_the_baseline(acme):
    acme.write("a.md", "Coming soon.\n").write("Dockerfile", "FROM python:latest\n")
    assert "another image next week" in acme.run("explain", "acme/latest-image").out
    (sarif,) = acme.run("check", "--format", "sarif").json["runs"]
    rules = [sarif["tool"]["driver"]["rules"][each["ruleIndex"]] for each in sarif["results"]]
    assert [each["id"] for each in rules] == ["acme/latest-image", "acme/vague-promise"]
    assert rules[0]["shortDescription"]["text"].startswith("A Dockerfile starts")
    waiver = "{rule: acme/latest-image, owner: Ann, reason: Soon., expires: 2999-01-01}"
    acme.config(f"plugins: [acme-audit]\nrules: {{acme/vague-promise: note}}\nwaivers: [{waiver}]\n")
    run = acme.check()
    assert (run.status, run.rules) == (0, ["acme/vague-promise"])
    acme.config("plugins: [acme-audit]\n").run("baseline")
    assert acme.write("Dockerfile", "\n\nFROM python:latest\n").check().status == 0
    assert acme.write("Dockerfile", "FROM node:latest\n").check().rules == ["acme/latest-image"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_run_its_rules_and_read_its_format(acme, method):
    acme.write("a.srt", CUES).write("b.srt", CUES)
    script = f"""if True:
        from zag_audit.cli.audit.main import main
        from zag_audit.gate import workers
        workers.START_METHOD, workers.BYTES_FOR_A_WORKER, workers.core_count = "{method}", 1, lambda: 2
        main()"""
    run = acme.sh(sys.executable, "-c", script, "check", "--format", "json")
    assert run.places == ["a.srt:3:4", "a.srt:7:1", "b.srt:3:4", "b.srt:7:1"], run.err


def test_a_plug_ins_exit_handler_runs_and_the_exit_status_holds(repo):
    write_plugin(repo, "import atexit; atexit.register(print, 'Bye', end='')\n" + family("[]"))
    run = repo.write("a.md", "We utilize it.\n").run("check")
    assert (run.status, run.out[-4:]) == (1, "\nBye")


def test_the_examples_report_importer_fails_a_run_with_a_failed_or_a_lost_test(acme):
    for report, why in (TAP.format("not ok"), "tap::carries"), (TAP.format("#"), "did not run as planned"):
        run = acme.write("../out.tap", report).run(
            "record", "t", "--report", "../out.tap", "--exit-status", "0"
        )
        assert run.status != 0
        assert why in " ".join((run.out + run.err).split())


def test_the_examples_log_importer_gives_replay_the_agents_actions(acme):
    acme.write("../robot.log", "\n".join(map(json.dumps, [*ROBOT, {"event": "dance"}])))
    found = acme.run("replay", "--suggest", "--from", "../robot.log", "--format", "json").json
    assert [log["format"] for log in found["logs"]] == ["acme-robot"]
    assert "make" in found["suggestion"]
    assert found["not_examined"] == {"record dance": 1}


def test_the_examples_export_is_printed_and_packed_and_the_pack_verifies_without_it(recorded):
    text = recorded.run("export", "checklist").out
    assert text.startswith("- [x] acme-rules/images: passed\n")
    assert recorded.run("report", "--out", "../pack").status == 0
    assert recorded.read("../pack/exports/checklist/checklist.md") == text
    write_plugin(recorded, "sys.exit('imported')", name="acme-audit")
    assert recorded.run("verify", "../pack").status == recorded.run("verify").status == 0


def test_an_upgrade_makes_stale_just_the_evidence_that_came_through_it(recorded, tmp_path):
    source = shutil.copytree(EXAMPLE, tmp_path / "source")
    (source / "pyproject.toml").write_text((EXAMPLE / "pyproject.toml").read_text().replace('"1.0"', '"1.1"'))
    recorded.env["PYTHONPATH"] = str(pip_install(source, tmp_path / "upgraded"))
    found = requirements(recorded)
    assert found.pop("other")["status"] == "passed"
    for each in found.values():
        assert each["status"] == "stale"
        assert each["evidence"][0]["stale_because"] == [
            'The plug-in "acme-audit" was at version 1.0, and is 1.1 now.'
        ]
    assert recorded.run("check", "--release").status == 1
    recorded.run("report", "--out", "../pack")
    assert recorded.run("verify", "../pack").status == 0
    recorded.run("check", "--record")
    assert [id for id, each in requirements(recorded).items() if each["status"] != "passed"] == ["tap"]


def test_a_run_is_stale_once_the_config_drops_the_plug_in_that_read_its_report(acme):
    config = "requirements: {wcag-2.2/2.1.1: {runs: [tap]}}\n"
    acme.config(f"{config}plugins: [acme-audit]\n").write("a.py", "").write("../out.tap", TAP.format("ok"))
    acme.run("record", "tap", "--inputs", "a.py", "--report", "../out.tap", "--exit-status", "0")
    (entry,) = requirements(acme.config(config))["2.1.1"]["evidence"]
    assert entry["stale_because"] == ['The plug-in "acme-audit" was at version 1.0, and is no longer named.']


def test_a_family_of_prose_rules_runs_under_lint_and_can_be_suppressed(repo):
    write_plugin(repo, family('[print("noise") or page.fault(0, 2, "No.", "Yes.")]')).write("a.md", "Hi.\n")
    assert repo.lint().rules == ["odd/rule"]
    repo.write("a.md", "<!-- zag-audit: ignore odd/rule: we like it -->\nHi.\n")
    assert repo.lint().json["findings"] == []


def test_an_unused_suppression_is_found_for_a_family_that_also_reads_other_files(acme):
    comment = "<!-- zag-audit: ignore acme/vague-promise: a quotation -->"
    run = acme.write("a.md", f"{comment}\nComing soon.\n\n{comment}\nIt comes in March.\n").check()
    assert (run.status, run.rules, run.places) == (1, ["prose/unused-suppression"], ["a.md:4:1"])


def test_an_upgrade_of_prose_rules_makes_stale_the_evidence_that_no_suppression_is_unused(repo):
    write_plugin(repo, family('[page.fault(0, 2, "No.", "Yes.")]'))
    repo.write("a.md", "<!-- zag-audit: ignore odd/rule: we like it -->\nHi.\n")
    rules = "prose/unused-suppression, prose/complex-word"
    repo.config(f"plugins: [odd]\nrequirements: {{wcag-2.2/2.1.1: {{checks: [{rules}]}}}}\n")
    repo.run("check", "--record")
    repo.write("../site/odd-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: odd\nVersion: 2\n")
    assert {each["name"]: each["state"] for each in requirements(repo)["2.1.1"]["evidence"]} == {
        "prose/unused-suppression": "stale",
        "prose/complex-word": "current",
    }


def test_lint_says_why_it_refuses_a_prose_rule_of_a_family_that_also_reads_other_files(acme):
    run = acme.write("a.md", "Coming soon.\n").run("lint", "--select", "acme/vague-promise")
    assert run.status == 2
    assert "is not in a family of prose rules" in run.err


def test_since_reports_only_changed_lines_for_a_prose_rule_of_any_family(acme):
    acme.write("a.md", "Coming soon.\n").commit()
    acme.write("a.md", "Coming soon.\n\nMore is coming soon.\n")
    assert acme.check("--since", "HEAD").places == ["a.md:3:9"]


def test_a_familys_own_version_counts_in_its_evidence(repo):
    write_plugin(repo, family("[]")).write("a.md", "Hi.\n")
    repo.config("plugins: [odd]\nrequirements: {wcag-2.2/2.1.1: {checks: [odd/rule]}}\n").run(
        "check", "--record"
    )
    assert [each["state"] for each in requirements(repo)["2.1.1"]["evidence"]] == ["current"]
    repo.write("../site/odd.py", repo.read("../site/odd.py").replace("])\n", "], version=2)\n"))
    assert [each["state"] for each in requirements(repo)["2.1.1"]["evidence"]] == ["stale"]


def test_two_plug_ins_cannot_share_a_name(repo):
    write_plugin(write_plugin(repo, family("[]")), family("[]"), name="twin")
    run = repo.config("plugins: [odd, twin]\n").run("check")
    assert run.status == 2
    assert '1:16: error: The plug-in "twin" adds the rule family "odd", which "odd" already has.' in run.err


def test_a_plug_in_that_the_config_does_not_name_is_never_imported(repo):
    write_plugin(repo, "open('../imported', 'w')").write("a.md", "Hi.\n").commit().config("exclude: []\n")
    run = repo.sh(sys.executable, "-X", "importtime", "-m", "zag_audit", "check")
    assert run.status == 0
    assert "importlib.metadata" not in run.err
    assert repo.run("evidence", "--since", "HEAD").status == 0
    assert not (repo.root / "../imported").exists()


@pytest.mark.parametrize("way", ["on the path", "in the working folder", "in place of an installed module"])
def test_the_repositorys_own_code_is_refused_before_it_runs(repo, way):
    code = "open('../imported', 'w')"
    write_plugin(
        repo, code, folder={"on the path": "tools", "in the working folder": "."}.get(way, "../site")
    )
    if way == "in the working folder":
        del repo.env["PYTHONPATH"]
    elif way != "on the path":
        repo.write("odd.py", code)
    run = repo.sh(sys.executable, "-m", "zag_audit", "check")
    assert run.status == 2
    assert "would load from" in run.err
    assert not (repo.root / "../imported").exists()


@pytest.mark.parametrize(
    "command",
    ["check", "lint a.md", "evidence", "explain", "export csv", "record a -- true", "check --release"],
)
def test_a_missing_plug_in_is_an_error_at_its_place(repo, command):
    run = repo.config("exclude: []\nplugins: [absent]\n").write("a.md", "Hi.\n").run(*command.split())
    assert run.status == 2
    assert 'zag-audit.yaml:2:11: error: The plug-in "absent" is not installed.' in run.err


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("import absent_module", "failed to load: ModuleNotFoundError"),
        ("sys.exit(0)", "failed to load: SystemExit"),
        ("raise ZagError('It needs a licence.')", "failed to load: It needs a licence."),
        ("IT = 3", "is not one of the extensions"),
        ('IT = Family("odd", [])', "has no rule"),
        (family("[]", id="prose/idiom"), "is not a unique id"),
        (family("[]", "prose", "prose/mine"), 'the rule family "prose", which zag-audit already has'),
        (family("[]", "axe", "axe/mine"), 'the rule family "axe"'),
        ('IT = ProseFormat("odd", (".md",), print)', 'the prose format ".md"'),
        ('IT = ReportImporter("junit", "", print, print)', 'the report format "junit"'),
        ('IT = LogImporter("codex", "", print, print)', 'the log format "codex"'),
        ('IT = Exporter("skos", "a.txt", print)', 'the export "skos"'),
        ('IT = Exporter("odd", "../a.txt", print)', "not a plain file name"),
        (family("1 / 0"), "failed to run the rule odd/rule: ZeroDivisionError"),
        (family("sys.exit(0)"), "failed to run the rule odd/rule: SystemExit"),
        (family('["bad"]'), "it gave str, not Fault"),
        (family('[Fault("a.md", "", "", "")]'), "ValidationError"),
        ('IT = ProseFormat("odd", (".odd",), lambda *_: None)', "failed to read a.odd: TypeError"),
    ],
)
def test_a_plug_in_that_misbehaves_is_an_error_at_its_place(repo, code, problem):
    run = write_plugin(repo, code).write("a.md", "Hi.\n").write("a.odd", "Hi.\n").run("check")
    assert run.status == 2
    assert 'zag-audit.yaml:2:11: error: The plug-in "odd"' in run.err
    assert problem in run.err


@pytest.mark.parametrize(
    "contents",
    [
        "sys.exit(0)",
        'Contents("odd", tests={"a": "fine"})',
        'Contents("odd", measures=(ReportedMeasure("a", 1, threshold=0, direction="higher"),))',
    ],
)
def test_a_report_importer_that_misbehaves_errors_the_run_and_leaves_the_ledger_sound(repo, contents):
    write_plugin(repo, f'IT = ReportImporter("odd", "", lambda _: True, lambda _: {contents})')
    run = repo.write("../out", "[not JSON").run("record", "a", "--report", "../out", "--exit-status", "0")
    assert run.status != 0
    assert 'zag-audit.yaml, line 2: The plug-in "odd" failed' in " ".join((run.out + run.err).split())
    assert repo.run("verify").status == 0


def test_each_built_in_extension_has_the_name_under_which_it_is_listed():
    import zag_audit.plugins
    import zag_audit.publish.findings  # noqa: F401

    assert len(REGISTRIES) == 6
    for registry in REGISTRIES:
        assert [each.name for each in registry.all()] == registry.names()


def test_each_part_of_the_config_is_known_to_make_evidence_stale_or_not_to():
    read = {*SHARED_CONFIG_KEYS, *(key for each in FAMILIES.all() for key in each.config_keys)}
    # These decide which files or plug-ins a rule reads, or what becomes of its result.
    others = {"vocabulary", "accessibility", "plugins", "project", "waivers", "levels", "signers", "track"}
    others.add("scopes")  # only the default inputs of a new attestation
    others |= {"roles", "risk_classes"}  # only which requirements are claimed
    assert read == set(Config.__struct_fields__) - others
