"""Tests that no known way to a false green works: a claim passes only on current, complete evidence."""

import json
import os
import signal
import subprocess

import pytest

from tests.support.acme import Acme, junit, measures, sarif

BAD = "We utilize it.\n"
WAIVER = "owner: Docs team, reason: It is due., expires: 2090-01-01"
METRICS = "metrics: [{name: recall, definition: Share found., unit: '%%', direction: higher, threshold: %s}]"
RISK = "risks: [{id: leak, statement: A key leaks., treatment: mitigated, controls: [%s]}]"


@pytest.fixture
def acme(repo):
    return Acme(repo)


@pytest.fixture
def passed(acme):
    assert acme.record().status == 0
    assert acme.status() == "passed"
    return acme


def with_theme(acme, css, pairs):
    acme.write("theme.css", f":root {{ {css} }}")
    acme.config(f"themes: [{{path: theme.css, pairs: [{pairs}]}}]")
    return acme


# Nothing at all


def test_an_empty_ledger_does_not_release(acme):
    assert acme.obstacles("--release") == {
        "acme-1/tests": "not-tested",
        "acme-1/ok": "not-tested",
        "acme-1/review": "needs-person",
    }


def test_an_attestation_does_not_pass_a_requirement_with_no_source(acme):
    acme.requirements("id: bare").attest(id="bare")
    assert acme.status("bare") == "not-tested"


def test_a_standard_with_no_requirement_does_not_release(acme):
    acme.write("standards/registry/acme-1.yaml", "{id: acme-1, title: Empty}")
    assert acme.obstacles("--release") == {"acme-1": "not-tested"}


def test_a_mistyped_requirement_in_the_config_is_an_error(acme):
    run = acme.config("requirements: {acme-1/tset: {runs: [more]}}").run("evidence")
    assert run.status == 2 and 'Did you mean "acme-1/tests"' in run.err
    assert acme.run("check").status == 2


def test_a_release_needs_evidence_that_the_config_names_for_an_unlisted_standard(acme):
    acme.write("zag-audit.yaml", "requirements: {acme-1/ok: {runs: [more]}}")
    assert acme.obstacles("--release")["acme-1/ok"] == "not-tested"


def test_the_config_cannot_remove_a_source(acme):
    acme.config("requirements: {acme-1/tests: {runs: [other]}}").record(name="other")
    assert acme.status() == "not-tested"


def test_a_mistyped_ledger_path_is_an_error(acme):
    assert {
        acme.run(command, "--ledger", "evidense").status for command in ("check", "verify", "evidence")
    } == {2}


# Other files


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "echo 2 > src/app.py",
        "touch src/new.py",
        "rm src/app.py",
        "git mv src/app.py src/b.py",
        "ln -s app.py src/link",
    ],
)
def test_a_change_to_its_files_makes_a_pass_stale(passed, change):
    passed.repo.sh("sh", "-c", change)
    assert passed.status() == "stale"


@pytest.mark.slow
def test_an_edit_that_keeps_size_and_time_makes_a_pass_stale(passed):
    file = passed.repo.root / "src/app.py"
    times = file.stat()
    file.write_text("print(2)\n")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    passed.git("update-index", "--assume-unchanged", "src/app.py")
    assert passed.status() == "stale"


def test_swapping_the_contents_of_two_files_makes_a_pass_stale(acme):
    acme.write("a", "1").write("b", "2")
    acme.record()
    acme.write("a", "2").write("b", "1")
    assert acme.status() == "stale"


def test_changed_line_ends_in_a_binary_file_make_a_pass_stale(acme):
    acme.write("model.bin", b"\0\r\n")
    acme.record()
    acme.write("model.bin", b"\0\n")
    assert acme.status() == "stale"


@pytest.mark.slow
def test_a_private_ignore_rule_does_not_hide_a_new_file(passed):
    passed.write(".git/info/exclude", "conftest.py\n").write("conftest.py", "skip = True\n")
    assert passed.status() == "stale"


def test_the_configs_exclude_does_not_narrow_a_runs_inputs(acme):
    acme.config("exclude: [src]").record()
    acme.write("src/app.py", "2")
    assert acme.status() == "stale"


def test_a_change_behind_a_link_makes_a_pass_stale(acme):
    acme.write("lib/a.py", "1").sh("ln", "-s", "../lib", "src/lib")
    acme.record("--inputs", "src/**")
    acme.write("lib/a.py", "2")
    assert acme.status() == "stale"


@pytest.mark.slow
def test_a_change_in_a_submodule_is_listed_as_a_changed_input(acme):
    acme.write("../lib/a.py", "1").sh("sh", "-c", "git init -q; git add -A; git commit -qm a", cwd="../lib")
    acme.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "lib")
    acme.record()
    assert acme.status() == "passed"
    acme.write("lib/a.py", "2")
    assert acme.requirement()["evidence"][0]["changes"]["changed"] == ["lib/a.py"]


@pytest.mark.slow
def test_a_source_file_that_is_named_as_a_report_stays_an_input(passed):
    passed.run("record", "other", "--report", "src/app.py", "--exit-status", "0")
    passed.write("src/app.py", "2")
    assert passed.status() == "stale"


def test_a_ledger_among_the_sources_does_not_hide_them(acme):
    acme.record("--ledger", "src")
    acme.write("src/app.py", "2")
    assert acme.status("tests", "--ledger", "src") == "stale"


@pytest.mark.parametrize("globs", [["scr/**"], ["src/**", "tset/**"]])
def test_a_run_with_a_glob_that_matches_nothing_errors(acme, globs):
    assert acme.record(*(word for glob in globs for word in ("--inputs", glob))).status == 2
    assert acme.status() == "errored"


def test_a_glob_that_the_shell_expanded_does_not_become_the_command(acme):
    assert acme.run("record", "tests", "--inputs", "src/app.py", "true").status == 2
    assert acme.recordings() == []


def test_a_run_that_changes_its_inputs_errors(acme):
    assert acme.record(script="echo 2 > src/app.py").status == 2
    assert acme.status() == "errored"


# Runs and reports


def test_a_clean_report_does_not_hide_a_failed_command(acme):
    acme.record(report=junit(test_ok="passed"), script="exit 1")
    assert (acme.status(), acme.status("ok")) == ("failed", "failed")


def test_a_clean_exit_does_not_hide_a_failed_test(acme):
    assert acme.record(report=junit('failures="0"', test_ok="failed")).status == 1
    assert (acme.status(), acme.status("ok")) == ("failed", "failed")


@pytest.mark.parametrize(
    "report", [junit('tests="0"'), junit(test_ok="skipped"), '{"version": "2.1.0", "runs": []}']
)
def test_a_report_in_which_nothing_ran_is_not_tested(acme, report):
    assert acme.record(report=report).status == 1
    assert (acme.status(), acme.status("ok")) == ("not-tested", "not-tested")


@pytest.mark.parametrize("report", ["", junit(test_ok="passed")[:-5], "All tests passed."])
def test_a_run_with_an_unreadable_report_errors(acme, report):
    acme.record(report=report)
    assert acme.status() == "errored"


def test_a_run_with_an_absent_report_errors(acme):
    acme.record("--report", "out/*.xml")
    assert acme.status() == "errored"


def test_a_run_with_a_report_that_it_did_not_write_errors(acme):
    acme.write("r.xml", junit(test_ok="passed"))
    acme.record("--report", "r.xml")
    assert (acme.status(), acme.status("ok")) == ("errored", "not-tested")


@pytest.mark.slow
def test_a_report_cannot_be_recorded_again_for_other_files(acme):
    acme.write("r.xml", junit(test_ok="passed"))
    again = ("record", "tests", "--report", "r.xml", "--exit-status", "0")
    assert acme.run(*again).status == 0
    acme.write("src/app.py", "2").run(*again)
    assert (acme.status(), acme.status("ok")) == ("errored", "errored")


@pytest.mark.slow
def test_a_report_with_no_command_or_exit_status_needs_a_person(acme):
    acme.write("r.xml", junit(test_ok="passed")).run("record", "tests", "--report", "r.xml")
    assert (acme.status(), acme.status("ok")) == ("needs-person", "needs-person")


@pytest.mark.slow
def test_a_reported_result_is_marked_as_not_observed(acme):
    acme.run("record", "tests", "--exit-status", "0")
    assert "reported, not observed" in acme.run("evidence").out


@pytest.mark.slow
def test_a_good_report_does_not_hide_a_bad_one(acme):
    acme.write("../good.xml", junit(test_ok="passed")).write("../bad.xml", junit(test_ok="failed"))
    acme.run("record", "tests", "--report", "../*.xml", "--exit-status", "0")
    assert (acme.status(), acme.status("ok")) == ("failed", "failed")


@pytest.mark.slow
def test_a_command_that_cannot_start_replaces_the_old_pass_with_an_error(passed):
    passed.run("record", "tests", "--", "no-such-runner")
    assert passed.status() == "errored"


@pytest.mark.slow
def test_an_interrupted_run_errors_even_if_it_exits_cleanly(acme):
    script = "trap 'exit 0' TERM; echo ready; while :; do sleep 0.05; done"
    command = ["zag-audit", "record", "tests", "--", "sh", "-c", script]
    with subprocess.Popen(command, cwd=acme.repo.root, env=acme.repo.env, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, acme.status()) == (2, "errored")


def test_a_retried_test_is_shown_as_flaky(acme):
    acme.record(report=junit(test_ok="flaky"))
    assert "Flaky" in acme.run("evidence", "acme-1/ok").out


def test_a_scan_that_skipped_a_file_errors(acme):
    notice = {"level": "error", "message": {"text": "Cannot parse a.py"}}
    acme.record(
        report=sarif(invocations=[{"executionSuccessful": True, "toolExecutionNotifications": [notice]}])
    )
    assert acme.status() == "errored"


def test_a_scanners_result_with_no_level_fails(acme):
    acme.record(report=sarif({"ruleId": "B1", "message": {"text": "Bad."}}))
    assert acme.status() == "failed"


def test_an_incomplete_axe_rule_needs_a_person(acme):
    rule = {"id": "color-contrast", "help": "Contrast.", "nodes": [{"target": ["p"]}]}
    acme.record(report=json.dumps({"violations": [], "passes": [], "incomplete": [rule], "inapplicable": []}))
    assert acme.status() == "needs-person"


# Several entries


@pytest.mark.slow
def test_a_pass_on_one_system_does_not_hide_a_failure_on_another(acme):
    acme.record("--variant", "windows", script="false")
    acme.record("--variant", "linux")
    assert acme.status() == "failed"


@pytest.mark.slow
def test_another_variant_does_not_count_for_the_required_one(acme):
    acme.requirements("id: tests, runs: [tests@windows]").record("--variant", "linux")
    acme.record()
    assert acme.status() == "not-tested"


@pytest.mark.slow
def test_a_variant_that_crashed_before_its_report_makes_named_tests_errored(acme):
    acme.record("--variant", "linux", report=junit(test_ok="passed"))
    acme.record("--variant", "windows", "--report", "absent.xml", script="false")
    assert acme.status("ok") == "errored"


@pytest.mark.slow
def test_a_pass_on_fewer_files_does_not_replace_a_failure(acme):
    acme.record(script="false")
    acme.record("--inputs", "docs/**")
    assert acme.status() == "failed"


@pytest.mark.slow
def test_a_later_pass_in_a_parallel_recording_does_not_replace_a_failure(acme):
    acme.record(script="false")
    acme.record("--ledger", "../other")
    acme.repo.sh("sh", "-c", "cp ../other/*.jsonl .workspace/evidence")
    assert acme.status() == "failed"


@pytest.mark.slow
def test_a_failure_that_a_rerun_replaced_stays_visible(acme):
    acme.record(script="false")
    acme.record()
    assert [(e["state"], e["result"]) for e in acme.requirement()["evidence"]] == [
        ("current", "passed"),
        ("replaced", "failed"),
    ]


@pytest.mark.slow
def test_reverting_a_fix_brings_back_the_failure(acme):
    acme.record(script="false")
    acme.write("src/app.py", "mended")
    acme.record()
    acme.git("checkout", "src")
    assert acme.status() == "failed"


@pytest.mark.slow
def test_a_current_suite_does_not_cover_the_named_tests_of_a_stale_one(acme):
    acme.record(name="browser", report=junit(test_ok_in_a_browser="passed"))
    acme.write("src/app.py", "2")
    acme.record(name="unit", report=junit(test_ok="passed"))
    assert acme.status("ok") == "stale"


@pytest.mark.slow
def test_a_current_variant_does_not_cover_tests_that_only_a_stale_one_runs(acme):
    acme.record("--variant", "windows", report=junit(test_ok="passed", test_ok_paths="failed"))
    acme.write("src/app.py", "2")
    acme.record("--variant", "linux", report=junit(test_ok="passed", test_ok_paths="skipped"))
    assert acme.status("ok") == "stale"


@pytest.mark.slow
def test_leaving_out_a_failed_test_does_not_end_its_failure(acme):
    acme.record(report=junit(test_ok="passed", test_ok_too="failed"))
    acme.record(report=junit(test_ok="passed"))
    assert acme.status("ok") == "failed"
    acme.record(report=junit(test_ok="passed", test_ok_too="passed"))
    assert acme.status("ok") == "passed"


@pytest.mark.slow
def test_a_stale_failure_overrules_a_current_pass_on_fewer_files(acme):
    acme.record("--inputs", "docs")
    acme.record(script="false")
    acme.write("src/app.py", "2")
    assert acme.status() == "stale" and "It covers only docs/**." in " ".join(
        acme.run("evidence").out.split()
    )


@pytest.mark.slow
def test_an_expired_failed_attestation_overrules_the_pass_of_another_variant(acme):
    acme.attest()
    acme.attest("--variant", "screen-reader", "--expires", "2090-01-01", result="failed")
    assert acme.status("review", "--as-of", "2090-01-02") == "stale"


@pytest.mark.slow
def test_a_pass_does_not_hold_for_a_new_commit_of_an_absent_submodule(acme):
    for commit in ("1" * 40, "2" * 40):
        acme.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
        assert acme.status() != "passed"
        acme.record()


@pytest.mark.slow
def test_a_fixture_that_was_once_a_report_is_listed_as_left_out(acme):
    acme.write("src/fixture.xml", junit(test_ok="passed"))
    acme.record()
    acme.run("record", "scan", "--report", "src/fixture.xml", "--exit-status", "0")
    assert acme.statement()["left_out"][0]["paths"] == ["src/fixture.xml"]


@pytest.mark.slow
def test_a_deleted_test_loses_its_old_pass(acme):
    acme.record(report=junit(test_ok="passed"))
    acme.record(report=junit(test_other="passed"))
    assert acme.status("ok") == "not-tested"


# Checks


@pytest.mark.parametrize(
    ("config", "text", "flags"),
    [
        (f"waivers: [{{rule: prose, {WAIVER}}}]", BAD, ()),
        ("rules: {prose/complex-word: note}", BAD, ()),
        ("", f"<!-- zag-audit: ignore prose/complex-word: a quotation -->\n\n{BAD}", ()),
        ("", BAD, ("--fail-on", "error")),
    ],
)
def test_an_accepted_finding_opens_the_gate_but_still_fails_the_claim(acme, config, text, flags):
    assert acme.config(config).write("docs/guide.md", text).run("check", "--record", *flags).status == 0
    assert acme.status("plain") == "failed"


def test_a_baseline_does_not_open_the_release(acme):
    acme.write("docs/guide.md", BAD).run("baseline")
    assert acme.obstacles("--release")["acme-1/plain"] == "failed"


@pytest.mark.slow
def test_a_check_of_the_changed_lines_does_not_count_for_the_whole(acme):
    acme.write("old.md", BAD).commit().write("docs/guide.md", "We use this.\n")
    assert acme.run("check", "--record", "--since", "HEAD").status == 0
    assert acme.status("plain") == "not-tested"
    assert acme.obstacles("--release", "--since", "HEAD")["acme-1/plain"] == "not-tested"


def test_a_release_of_selected_rules_does_not_use_recorded_checks(acme):
    acme.run("check", "--record")
    assert acme.obstacles("--release", "--select", "terms")["acme-1/plain"] == "not-tested"


@pytest.mark.slow
@pytest.mark.parametrize(
    "off", ["rules: {prose: off}", "overrides: [{paths: [old.md], rules: {prose: off}}]"]
)
def test_a_rule_that_is_switched_off_is_not_tested(acme, off):
    acme.config(off).write("old.md", BAD).run("check", "--record")
    assert acme.status("plain") == "not-tested"
    assert "prose is switched off" in acme.run("evidence").out


def test_an_exclusion_is_listed_as_left_out(acme):
    acme.config("exclude: [old.md]").write("old.md", BAD).run("check", "--record")
    assert acme.statement()["left_out"][0]["paths"] == ["old.md"]


def test_a_rule_that_cannot_read_a_file_errors(acme):
    assert acme.write("broken.md", b"\xff").run("check", "--record").status == 2
    assert acme.status("plain") == "errored"


def test_a_file_in_another_language_leaves_the_rule_not_tested(acme):
    acme.write("fr.md", "---\nlang: fr\n---\nBonjour.\n").run("check", "--record")
    assert acme.status("plain") == "not-tested"


def test_a_change_to_its_settings_makes_a_check_stale(acme):
    acme.config("prose: {allow: [utilize]}").write("docs/guide.md", BAD).run("check", "--record")
    assert acme.status("plain") == "passed"
    assert acme.config().status("plain") == "stale"


def test_a_change_to_its_vocabulary_makes_a_check_stale(acme):
    concepts = "concepts: [{id: employ, definition: put to work, deprecated: [%s]}]"
    acme.requirements("id: terms, checks: [prose/deprecated-term]").write(
        "vocab/concepts.yaml", concepts % "hire"
    )
    acme.run("check", "--record")
    assert acme.status("terms") == "passed"
    acme.write("vocab/concepts.yaml", concepts % "use")
    assert acme.status("terms") == "stale"


@pytest.mark.slow
def test_a_change_to_an_imported_file_makes_a_check_stale(acme):
    acme.requirements("id: seen, checks: [theme/contrast]").config("themes: [{path: theme.css}]")
    acme.write("theme.css", '@import "base.css"; :root { --card-foreground: #000 }').write(
        ".gitignore", "base.css"
    )
    acme.write("base.css", ":root { --card: #fff }").run("check", "--record")
    assert acme.status("seen") == "passed"
    acme.write("base.css", ":root { --card: #111 }")
    assert acme.status("seen") == "stale"


@pytest.mark.slow
def test_a_check_of_review_dates_goes_stale_after_the_date(acme):
    acme.requirements("id: fresh, checks: [risk/review-due]")
    acme.write(".workspace/risks.yaml", "risks: [{id: a, statement: A leak., review: 2090-01-01}]").run(
        "check", "--record"
    )
    assert [acme.status("fresh", "--as-of", day) for day in ("2090-01-01", "2090-01-02")] == [
        "passed",
        "stale",
    ]


@pytest.mark.slow
def test_an_unresolved_colour_pair_leaves_contrast_not_tested(acme):
    pairs = "{text: --fg, background: --bg}, {text: --link, background: --bg}"
    acme.requirements("id: seen, checks: [theme/contrast]")
    with_theme(acme, "--fg: #000; --bg: #fff; --link: var(--gone)", pairs).run("check", "--record")
    assert acme.status("seen") == "not-tested"


@pytest.mark.slow
def test_the_contrast_of_text_does_not_count_for_that_of_controls(acme):
    acme.requirements(
        *(f"id: {kind}, checks: [theme/contrast], aspect: {kind}" for kind in ("text", "non-text"))
    )
    with_theme(acme, "--fg: #000; --bg: #fff", "{text: --fg, background: --bg}").run("check", "--record")
    assert (acme.status("text"), acme.status("non-text")) == ("passed", "not-tested")


# People


def test_a_passing_rule_does_not_answer_a_question_for_a_person(acme):
    acme.config("requirements: {acme-1/plain: {person: Is it clear}}").run("check", "--record")
    assert acme.status("plain") == "needs-person"


@pytest.mark.slow
def test_an_attestation_does_not_overrule_a_failed_run(acme):
    acme.config("requirements: {acme-1/tests: {person: Is it fine}}").record(script="false")
    acme.attest(id="tests")
    assert acme.status() == "failed"


@pytest.mark.slow
def test_a_failed_attestation_counts_where_no_question_was_asked(passed):
    passed.attest(id="tests", result="failed")
    assert passed.status() == "failed"


@pytest.mark.slow
def test_an_older_attestation_does_not_come_back_when_the_newer_one_expires(acme):
    acme.attest()
    acme.attest("--expires", "2090-01-01")
    assert [acme.status("review", "--as-of", day) for day in ("2090-01-01", "2090-01-02")] == [
        "passed",
        "stale",
    ]


def test_a_new_question_makes_an_attestation_stale(acme):
    acme.attest("--inputs", "docs/**")
    assert acme.config("requirements: {acme-1/review: {person: And on a phone}}").status("review") == "stale"


def test_not_applicable_does_not_hide_a_failure(acme):
    acme.config("requirements: {acme-1/plain: {not-applicable: We have no docs.}}").write(
        "docs/guide.md", BAD
    )
    assert acme.obstacles("--release")["acme-1/plain"] == "failed"


def test_not_applicable_does_not_hide_a_failure_behind_an_errored_variant(acme):
    acme.requirements("id: tests, runs: [tests]")
    acme.config("requirements: {acme-1/tests: {not-applicable: We have no tests.}}")
    acme.run("record", "tests", "--variant", "a", "--", "false")
    acme.run("record", "tests", "--variant", "b", "--report", "absent.xml", "--", "true")
    assert acme.status() == "errored"


def test_not_applicable_needs_a_reason(acme):
    assert (
        acme.config("requirements: {acme-1/tests: {not-applicable: true}}").run("check", "--release").status
        == 2
    )


# Waivers and the gate


@pytest.mark.slow
def test_a_waiver_ends_on_its_date_and_does_not_pass_its_requirement(acme):
    acme.requirements("id: tests, runs: [tests]").config(
        f"waivers: [{{requirement: acme-1/tests, {WAIVER}}}]"
    )
    assert (acme.obstacles("--release", "--as-of", "2090-01-01"), acme.status()) == ({}, "not-tested")
    assert acme.obstacles("--release", "--as-of", "2090-01-02") == {"acme-1/tests": "not-tested"}


def test_the_waiver_of_a_rule_does_not_cover_baselined_findings_in_other_files(acme):
    acme.write("old.md", BAD).write("docs/guide.md", BAD).run("baseline")
    acme.config(f"waivers: [{{rule: prose/complex-word, paths: [old.md], {WAIVER}}}]")
    assert acme.obstacles("--release")["acme-1/plain"] == "failed"


def test_the_waiver_of_a_rule_does_not_cover_the_other_sources(acme):
    acme.requirements("id: both, checks: [prose/complex-word], runs: [tests]").write("docs/guide.md", BAD)
    assert acme.config(f"waivers: [{{rule: prose, {WAIVER}}}]").obstacles("--release") == {
        "acme-1/both": "failed"
    }


def test_the_waiver_of_one_test_does_not_cover_the_other_failures_of_its_run(acme):
    acme.requirements('id: ok, tests: ["*::test_ok"]').config(
        f"waivers: [{{requirement: acme-1/ok, {WAIVER}}}]"
    )
    acme.record(report=junit(test_ok="failed", test_other="failed"))
    assert acme.obstacles() == {"tests": "failed"}


def test_a_failure_that_no_requirement_names_closes_the_gate(acme):
    acme.record(name="scan", script="false")
    acme.record("--report", "absent.xml", name="crash", script="false")
    assert acme.obstacles() == {"scan": "failed", "crash": "errored"}


@pytest.mark.parametrize("form", ["github", "gitlab", "sarif", "junit"])
def test_each_format_for_ci_shows_what_closed_the_gate(acme, form):
    run = acme.run("check", "--release", "--format", form)
    assert run.status == 1 and "acme-1/review" in run.out


@pytest.mark.slow
def test_deleting_a_failed_recording_does_not_bring_back_the_pass(passed):
    before = passed.recordings()
    passed.record(script="false")
    passed.commit()
    (set(passed.recordings()) - set(before)).pop().unlink()
    passed.commit()
    assert [passed.run(command).status for command in ("evidence", "check", "risk")] == [1, 1, 1]
    assert passed.run("evidence").out == ""


def test_deleting_the_whole_ledger_closes_the_gate(acme):
    acme.record(script="false")
    acme.commit().git("rm", "-qr", ".workspace")
    assert list(acme.obstacles().values()) == ["errored"]


# Measures and risks


def test_a_measure_is_not_rounded_up_to_its_threshold(acme):
    acme.write(".workspace/metrics.yaml", METRICS % 90)
    assert "89.9999 %, but must be at least 90 %" in acme.record(report=measures(value=89.9999, unit="%")).err
    assert acme.status() == "failed"


def test_a_measure_with_no_threshold_is_not_tested(acme):
    acme.record(report=measures(value=0.1))
    assert acme.status() == "not-tested"


def test_a_misspelt_measure_leaves_its_run_not_tested(acme):
    acme.write(
        ".workspace/metrics.yaml",
        METRICS.replace("[{", "[{name: speed, direction: higher, threshold: 1}, {") % 90,
    )
    acme.record(report='{"measures": [{"name": "recal", "value": 1}, {"name": "speed", "value": 2}]}')
    assert acme.status() == "not-tested"


def test_a_run_whose_measures_fit_no_metric_names_the_metrics(acme):
    acme.write(".workspace/metrics.yaml", METRICS % 90)
    run = acme.record(report='{"measures": [{"name": "sensitivity", "value": 1}]}')
    assert 'No measure fits "recall".' in " ".join(run.err.split()) and acme.status() == "not-tested"


def test_the_card_gives_the_reason_of_a_broken_run_once(acme):
    acme.write(".workspace/metrics.yaml", METRICS % 90)
    values = ", ".join(f'{{"name": "recall", "value": 95, "unit": "s", "group": "{each}"}}' for each in "abc")
    acme.record(report=f'{{"measures": [{values}]}}')
    out = acme.run("card", "model").out
    assert (out.count("Measured by"), out.count("The same run and reason as above.")) == (1, 2)


def test_a_policy_rule_about_other_capabilities_does_not_mitigate_a_risk(acme):
    acme.write(
        ".workspace/policy.toml", '[[rule]]\nid = "no-push"\ndeny = ["git.push"]\nbecause = "People push."'
    )
    risks = RISK.replace("controls", "capabilities: [network.connect], controls") % "{policy-rule: no-push}"
    assert acme.write(".workspace/risks.yaml", risks).check().rules == ["risk/uncontrolled"]
    assert acme.obstacles("--release")["leak"] == "not-mitigated"


def test_a_measure_in_another_unit_errors(acme):
    acme.write(".workspace/metrics.yaml", METRICS % 90)
    acme.record(report=measures(value=95, unit="per mille"))
    assert acme.status() == "errored"


@pytest.mark.slow
@pytest.mark.parametrize(("first", "later"), [(90, 70), (70, 90)])
def test_a_measure_must_meet_both_its_recorded_threshold_and_todays(acme, first, later):
    acme.write(".workspace/metrics.yaml", METRICS % first)
    acme.record("--inputs", "src/**", report=measures(value=80, unit="%"))
    acme.write(".workspace/metrics.yaml", METRICS % later)
    assert (acme.status(), acme.obstacles()) == ("failed", {"tests": "failed"})


@pytest.mark.slow
def test_a_risk_is_not_mitigated_once_its_tests_go_stale(acme):
    acme.write(".workspace/risks.yaml", RISK % '{tests: ["*::test_ok"]}')
    acme.record(report=junit(test_ok="passed"))
    assert "leak" not in acme.obstacles("--release")
    acme.write("src/app.py", "2")
    assert acme.obstacles("--release")["leak"] == "not-mitigated"


def test_a_baseline_does_not_turn_an_instruction_into_a_control(acme):
    acme.write(".workspace/risks.yaml", RISK % "{instruction: The prompt says not to.}").run("baseline")
    assert acme.obstacles("--release")["leak"] == "not-mitigated"


def test_a_stage_with_only_documents_is_documented_and_not_passed(acme):
    run = acme.write(".workspace/lifecycle.yaml", "stages: {inception: {documents: [docs]}}").run(
        "lifecycle", "--format", "json"
    )
    assert [stage["status"] for stage in run.json["stages"]] == ["documented", *["not-started"] * 7]
