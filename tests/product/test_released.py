"""Tests that the files which each release stored still open whole. Counts come from the raw bytes."""

import json
import re
import shutil
import sys
from datetime import date
from hashlib import sha256

import pytest

import zag_audit
from tests.support.fleets import zag
from tests.support.releases import RELEASED, digest_of, done, restored
from tests.support.scripted import say
from zag_audit.core.folders import DATA
from zag_audit.workspace.eventlog.codec import decode
from zag_audit.workspace.eventlog.events import UnknownEvent

# Add a line for each release. Never change one: if a test below fails, fix the reader, or add a migration.
DIGESTS = {
    "0.1.0": "12f2b2ef13e88c5c14fefafd40d9cebe77e622a96d09ad1ba4114f14deafd350",
    "0.2.0": "794330be71642b2dafb14e3ab51846e424f8f1b645c059dd4d0b44d99fe40210",
}
LOG = ".workspace/events.jsonl"
LEDGER = ".workspace/evidence"


@pytest.fixture(params=DIGESTS)
def old(request, folder):
    return restored(folder, request.param)


def stored(repo, path):
    return json.loads(repo.read(path))


def lines(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def entries(repo):
    return [(file.stem, line) for file in (repo.root / LEDGER).glob("*.jsonl") for line in lines(file)[1:]]


def its_day(repo):
    """Return the day on which the release's pack was evaluated."""
    return stored(repo, "../pack/basis.json")["day"]


def audit(repo, *arguments, status=0):
    return done(repo.run(*arguments, "--format", "json"), status).json


def run(repo, *command):
    return done(repo.sh(*command, "--format", "json")).json


def test_no_released_file_has_changed():
    assert {each.name: digest_of(each) for each in RELEASED.iterdir() if each.is_dir()} == DIGESTS


def test_this_release_has_its_files():
    assert zag_audit.__version__ in DIGESTS, 'Run "python -m tests.support.releases".'


@pytest.mark.slow
def test_the_config_and_each_entry_of_the_baseline_still_apply(old):
    found = audit(old, "check", "--as-of", its_day(old), status=1)
    assert found["errors"] == []
    accepted = [(each["by"], each["rule"], each["path"], each["fingerprint"]) for each in found["accepted"]]
    for entry in stored(old, ".workspace/baseline.json")["findings"]:
        assert ("baseline", entry["rule"], entry["path"], entry["fingerprint"]) in accepted
    assert ("waiver", "prose/complex-word", "docs/terms.md") in [each[:3] for each in accepted]
    assert {"custom/brand", "custom/ticket", "theme/contrast", "a11y/missing-name"} < {a[1] for a in accepted}
    assert [each["id"] for each in found["obstacles"]] == ["acme-1/colours"]


def test_the_ledger_verifies_with_its_signatures_and_its_gap(old):
    kinds = [line["type"] for _, line in entries(old)]
    assert set(kinds) >= {"check", "run", "attestation", "acknowledgement", "checkpoint", "signature"}
    found = audit(old, "verify", "--signer", "release.pub")
    assert found["recordings"] == len({name for name, _ in entries(old)})
    assert [each["recordings"] for each in found["signers"]] == [kinds.count("signature")]
    assert len(found["gaps"]) == kinds.count("acknowledgement")


@pytest.mark.parametrize("place", [".", "../pack"])
def test_each_entry_of_evidence_is_read(old, place):
    written = [
        (name, line["type"], line["name"], line.get("variant", ""), line["result"])
        for name, line in entries(old)
        if "result" in line
    ]
    history = zag_audit.open(old.root / place).history
    assert sorted((e.recording, e.type, e.name, e.variant or "", e.result) for e in history) == sorted(
        written
    )


@pytest.mark.slow
def test_the_evidence_gives_the_statuses_that_it_gave_then(old):
    def statuses(statement):
        # By design, the evidence of a rule goes stale with each release.
        return {
            each["id"]: each["status"] for each in statement["requirements"] if each["id"] != "acme-1/plain"
        }

    then = statuses(stored(old, "../pack/report.json")["statement"])
    assert set(then.values()) == {"passed", "failed", "stale", "not-tested", "needs-person", "not-applicable"}
    assert statuses(audit(old, "evidence", "--as-of", its_day(old))) == then


@pytest.mark.slow
def test_the_ledger_takes_a_new_recording_and_keeps_the_old_ones(old):
    before = audit(old, "verify")
    done(old.run("record", "load", "--inputs", "src/**", "--", "true"))
    after = audit(old, "verify", "--checkpoint", *before["heads"])
    parents = lines(old.root / LEDGER / f"{after['heads'][0]}.jsonl")[0]["parents"]
    is_first_format = lines(old.root / LEDGER / f"{before['heads'][0]}.jsonl")[0]["version"] == 1
    if is_first_format:  # a recording with only a header comes between
        (marker,) = lines(old.root / LEDGER / f"{parents[0]}.jsonl")
        parents = marker["parents"]
    assert (parents, after["recordings"]) == (before["heads"], before["recordings"] + 1 + is_first_format)
    assert old.git("diff", "--name-only") == ""


def assert_whole(repo, found):
    assert (found["problems"], found["signer_checked"], found["statuses_checked"]) == ([], True, True)
    assert found["files"] == len(stored(repo, "../pack/manifest.json")["files"])
    assert found["counts"] == stored(repo, "../pack/report.json")["statement"]["counts"]


def test_each_attached_file_is_read(folder):
    old = restored(folder, "0.2.0")
    for place in (".", "../pack"):
        (attested,) = (each for each in zag_audit.open(old.root / place).evidence if each.attachments)
        assert (attested.name, len(attested.attachments)) == ("acme-1/guide", 1)


def test_the_pack_verifies(old):
    assert_whole(old, audit(old, "verify", "../pack", "--signer", "release.pub"))


@pytest.mark.slow
def test_the_pack_needs_no_registry_or_template_of_the_release_that_verifies_it(old):
    (old.root / "data").mkdir()
    (old.root / "data/vocab").symlink_to(DATA / "vocab")
    later = (
        "import pathlib, zag_audit, zag_audit.core.folders as data;"
        "zag_audit.__version__, data.DATA = '99.0.0', pathlib.Path('data');"
        "from zag_audit.cli.audit.main import main; main()"
    )
    assert_whole(old, run(old, sys.executable, "-c", later, "verify", "../pack", "--signer", "release.pub"))


def test_an_edited_pack_fails_verification(old):
    old.write("../pack/index.html", old.read("../pack/index.html") + " ")
    assert [each["path"] for each in audit(old, "verify", "../pack", status=1)["problems"]] == ["index.html"]


def test_the_policy_and_the_settings_come_into_force(old):
    found = run(old, "zag", "policy", "--trust")
    assert len(found["rules"]) == old.read(".workspace/policy.toml").count("[[rule]]")
    assert audit(old, "replay")["changed"] == 0
    asked = done(zag(old, [say("Yes.", usage=(1000, 0))], "ask", "--no-tools", "Is the price known?"))
    assert (asked.err, asked.json["cost_usd"]) == ("", 0.001)


@pytest.mark.slow
def test_each_event_and_object_is_read(old):
    events = lines(old.root / LOG)
    found = run(old, "zagd", "verify")
    assert (found["events"], found["last_link"]) == (len(events), events[-1]["link"])
    found = run(old, "zag", "objects")
    assert (found["objects"], found["unnamed"]) == (len([*old.root.glob(".workspace/objects/??/*")]), [])
    # A reader keeps an event that it cannot decode, so only this shows that none has slipped.
    assert not [
        line for line in (old.root / LOG).read_bytes().splitlines() if isinstance(decode(line), UnknownEvent)
    ]
    read = zag_audit.open(old.root, as_of=date.fromisoformat(its_day(old))).events
    assert [(each.seq, each.type) for each in read if each.seq] == [
        (each["seq"], each["type"]) for each in events
    ]


def test_the_views_of_the_log_show_all_of_it(old):
    events = lines(old.root / LOG)
    blocks = run(old, "zag", "history")["blocks"]
    assert len(blocks) == sum(each["type"] == "command.started" for each in events)
    assert run(old, "zag", "show", str(min(each["id"] for each in blocks)))["output"] == old.read(
        "docs/guide.md"
    )
    assert [each["status"] for each in run(old, "zag", "fleet", "list")["fleets"]] == ["done", "cancelled"]


@pytest.mark.slow
def test_a_stored_session_resumes_and_the_audit_of_old_and_new_work_is_clean(old):
    before = old.read(LOG)
    run(old, "zag", "policy", "--trust")
    asked = done(zag(old, [say("Yes.")], "ask", "--tools", "read", "--session", "search", "Is it done?"))
    assert all(text in asked.model.sent for text in ("Describe it.", "Utilize the search", "Is it done?"))
    assert old.read(LOG).startswith(before)
    assert run(old, "zagd", "verify")["events"] > before.count("\n")
    # The only findings are about another agent's log, which is missing or names an undeclared model.
    report = audit(old, "check", "--select", "agent", status=1)
    rules = {each["rule"] for each in report["findings"]}
    assert rules in ({"agent/unexamined-action"}, {"agent/undeclared-model"})
    results = {each["rule"]: each["result"] for each in report["checks"]}
    assert results["agent/undecided-action"] == results["agent/decision-mismatch"] == "passed"


def later(text):
    """Return the text with its format version changed to 99."""
    changed = re.sub(r'("version": ?)[0-9]+', r"\g<1>99", text, count=1)
    assert changed != text
    return changed


def later_file(path):
    return lambda repo: repo.write(path, later(repo.read(path)))


def later_recording(repo):
    text = later(next((repo.root / LEDGER).glob("*.jsonl")).read_text())
    repo.write(f"{LEDGER}/{sha256(text.encode()).hexdigest()}.jsonl", text)


def later_log(repo):
    body = later(repo.read(LOG).splitlines(keepends=True)[0][75:])
    repo.write(LOG, f'{{"link":"{sha256(("0" * 64 + body).encode()).hexdigest()}",{body}')


@pytest.mark.parametrize(
    ("change", "command"),
    [
        (later_file(".workspace/baseline.json"), "zag-audit check"),
        (later_file(".workspace/baseline.json"), "zag-audit baseline --prune"),
        (later_file("../pack/manifest.json"), "zag-audit verify ../pack"),
        (later_recording, "zag-audit verify"),
        (later_recording, "zag-audit record load --exit-status 0"),
        (later_recording, "zag-audit ledger acknowledge --reason Newer."),
        (later_log, "zagd verify"),
        (later_log, "zag history"),
        (later_log, "zag recover --apply"),
    ],
)
def test_a_later_format_is_refused_by_name_and_left_as_it_is(old, change, command):
    change(old)
    shutil.rmtree(old.root / ".git")
    before = digest_of(old.root.parent)
    refused = done(old.sh(*command.split()), 2)
    assert "format version 99" in refused.err and "Upgrade" in refused.err
    assert digest_of(old.root.parent) == before


def test_a_command_runs_but_adds_nothing_to_a_later_log(old):
    later_log(old)
    before = old.read(LOG)
    ran = done(old.sh("zag", "run", "--", "echo", "hello"))
    assert (ran.out, old.read(LOG)) == ("hello\n", before)
    assert "format version 99" in ran.err
