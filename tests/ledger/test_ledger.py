"""Tests of a ledger's verification, repair and digests, under damage and under git's operations.

Each result is compared with that of the independent verifier in tests/support/reference_ledger.py.
"""

import os
import random
import shutil
import stat
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support import reference_ledger
from tests.support.reference_ledger import LEDGER, append, header, line, run, signed, store
from tests.support.repos import Repo
from zag_audit.core.errors import ZagError
from zag_audit.core.files import write_atomically
from zag_audit.ledger.store import Ledger

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
REASON = "It held a customer's name."
CONFIG = "standards: [agents-md]"
JUNIT = '<testsuite><testcase classname="a" name="b"/></testsuite>'


def verification(repo, *command):
    """Run a verifying command. Return the kind of each bad file, and the levels that applied."""
    done = repo.run(*(command or ["verify"]), "--format", "json")
    facts = done.json
    problems = {each["path"].removeprefix(facts["ledger"] + "/"): each["kind"] for each in facts["problems"]}
    assert (done.status, facts["passed"]) == (int(bool(problems)), not problems)
    if "--ledger" not in command:
        assert reference_ledger.bad_files(repo.root) == problems.keys()
    return problems, [level["id"] for level in facts["verification"] if level["applied"]]


def problems(repo, *command):
    return verification(repo, *command)[0]


def record(repo, name="tests", *flags):
    done = repo.run("record", name, "--exit-status", "0", "--format", "json", *flags)
    assert done.status == 0, done.out + done.err
    return repo.root / done.json["file"]


def commit_one(repo, name):
    file = append(repo.root, name)
    repo.commit()
    return file


def overwrite(file, data):
    file.unlink()
    file.write_bytes(data)


def at(repo, root):
    return Repo(root, repo.env["HOME"])


def clone(repo, *flags):
    repo.git("clone", "-q", *flags, repo.root.as_uri(), "../clone")
    return at(repo, repo.root.parent / "clone")


@pytest.fixture
def repo(repo):
    return repo.write("app.txt", "one\n").commit()


@pytest.fixture
def chain(repo):
    return [commit_one(repo, name) for name in ("first", "inner", "newest")]


@pytest.fixture
def side(repo):
    """Make two recordings on a branch, while main gains one of its own."""
    commit_one(repo, "base")
    repo.git("checkout", "-qb", "side")
    files = [commit_one(repo, "parent"), commit_one(repo, "child")]
    repo.git("checkout", "-q", "main")
    commit_one(repo, "main")
    return files


# Damage


def test_verify_reports_only_the_levels_that_it_could_apply(repo):
    record(repo)
    assert verification(repo) == ({}, ["files"])
    assert verification(repo.commit()) == ({}, ["files", "history"])


def test_verify_names_each_edited_or_cut_file(repo, chain):
    first, inner, newest = chain
    overwrite(first, first.read_bytes().replace(b"passed", b"failed"))
    overwrite(inner, inner.read_bytes().splitlines(keepends=True)[0])
    overwrite(newest, b"")
    assert problems(repo) == {file.name: "damaged" for file in chain}
    text = repo.run("verify").out
    assert all(f"{LEDGER}/{file.name}: damaged" in text for file in chain)
    assert "3 bad files" in text


def test_without_git_an_inner_loss_shows_and_history_is_not_claimed(folder):
    _, inner, _ = (append(folder.root, name) for name in "abc")
    inner.unlink()
    assert verification(folder) == ({inner.name: "missing"}, ["files"])


def test_committing_the_loss_of_the_newest_file_does_not_hide_it(repo, chain):
    chain[-1].unlink()
    assert problems(repo) == {chain[-1].name: "missing"}
    assert verification(repo.commit().commit()) == ({chain[-1].name: "missing"}, ["files", "history"])


def test_a_deleted_folder_does_not_pass_for_a_new_project(repo, chain):
    shutil.rmtree(repo.root / ".workspace")
    assert problems(repo.commit()) == {file.name: "missing" for file in chain}
    assert repo.run("check").status == 1


def test_a_ledger_written_anew_does_not_pass_for_the_old_one(repo, chain):
    shutil.rmtree(repo.root / LEDGER)
    for name in ("first!", "inner!", "newest!"):
        append(repo.root, name)
    assert problems(repo.commit()) == {file.name: "missing" for file in chain}


def test_no_recording_can_hide_under_another_name_or_in_a_folder(repo, chain):
    data = chain[0].read_bytes()
    strays = ["copy.jsonl", f"job/{chain[0].name}", chain[0].name.upper()]
    for name in (*strays, f"._{chain[0].name}", "README.md", ".zag-0123456789abcdef.tmp"):
        repo.write(f"{LEDGER}/{name}", data)
    assert problems(repo) == dict.fromkeys(strays, "stray")


def test_a_link_a_pipe_or_a_folder_does_not_pass_for_a_recording(repo):
    link = append(repo.root, "tests")
    link.symlink_to(link.rename(repo.root / "elsewhere"))
    pipe, folder = (link.with_stem(digit * 64) for digit in "12")
    os.mkfifo(pipe)
    folder.mkdir()
    assert problems(repo) == {file.name: "damaged" for file in (link, pipe, folder)}


def test_a_malformed_recording_is_damaged_even_if_its_name_is_its_digest(repo):
    sound = header() + run("tests")
    bad = [
        b"",
        b"[]\n",
        b"[" * 500 + b"\n",
        sound[:-1],
        sound + b"\n",
        b"\xef\xbb\xbf" + sound,
        run("no header"),
        header(version=0),
        header(version="1"),
        header(format="other"),
        header("../../outside"),
        header(at="yesterday"),
        header(at="2027-13-01T09:30:00.000000Z"),
        header() + line({"type": "run"}),
        header() + line({"name": "no type"}),
        header() + run("tests", result="great"),
        header() + run("tests", unknown="?").replace(b"?", b"\xff"),
        signed(sound, KEY) + run("after the signature"),
        signed(sound, KEY).replace(b"tests", b"other"),
        sound + line({"type": "signature", "key": "ssh-ed25519", "signature": ""}),
    ]
    names = [store(repo.root, data).name for data in bad]
    assert problems(repo) == dict.fromkeys(names, "damaged")


def test_a_later_release_can_add_keys_and_signatures(repo):
    data = header(type=7, later={"a": 1}) + run("tests", version="2.0", later=[])
    store(repo.root, signed(signed(data, KEY), Ed25519PrivateKey.generate()))
    assert problems(repo) == {}


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (line({"format": "zag-audit-ledger", "version": 3, "type": 7}) + b"\0no lines", "version 3"),
        (header() + line({"type": "veto", "version": "1.0", "format": 3}), '"veto"'),
    ],
    ids=["version", "type"],
)
def test_a_newer_recording_is_refused_by_name_and_not_taken_for_damage(repo, data, named):
    file = store(repo.root, data)
    for command in (["verify"], ["ledger", "acknowledge", "--reason", REASON]):
        done = repo.run(*command)
        assert done.status == 2
        assert named in done.err and file.name in done.err and "Upgrade" in done.err
    with pytest.raises(reference_ledger.TooNewError):
        reference_ledger.bad_files(repo.root)


def test_nothing_is_run_recorded_or_stated_on_a_broken_ledger(repo, chain):
    chain[-1].unlink()
    for command in (["record", "tests", "--", "touch", "ran"], ["evidence"], ["check", "--record"]):
        done = repo.run(*command)
        assert done.status == 1
        assert chain[-1].name in done.out + done.err
    assert not (repo.root / "ran").exists()
    assert set((repo.root / LEDGER).iterdir()) == set(chain[:-1])


def test_a_ledger_outside_the_repository_is_verified_by_its_files_alone(repo, chain):
    first, _ = (record(repo, name, "--ledger", "../job") for name in "ab")
    assert verification(repo, "verify", "--ledger", "../job") == ({}, ["files"])
    first.unlink()
    assert problems(repo, "verify", "--ledger", "../job") == {first.name: "missing"}
    assert repo.run("verify", "--ledger", "../mistyped").status == 2


def test_another_ledger_in_the_repository_is_verified_against_git(repo):
    file = record(repo, "tests", "--ledger", "proof [ci]")
    repo.commit()
    file.unlink()
    assert problems(repo.commit(), "verify", "--ledger", "proof [ci]") == {file.name: "missing"}


def test_a_link_to_the_ledger_does_not_hide_its_history(repo):
    (repo.root / "proof").mkdir()
    (repo.root / ".workspace").mkdir()
    (repo.root / LEDGER).symlink_to("../proof")
    file = commit_one(repo, "tests")
    file.unlink()
    assert [each["kind"] for each in repo.commit().run("verify", "--format", "json").json["problems"]] == [
        "missing"
    ]
    assert repo.run("ledger", "restore").status == 0
    assert file.exists()


def test_a_link_in_the_ledger_cannot_make_us_write_elsewhere(repo):
    (repo.root / LEDGER).mkdir(parents=True)
    (repo.root / LEDGER / ".gitignore").symlink_to("../../../outside")
    record(repo)
    assert not (repo.root.parent / "outside").exists()


@pytest.mark.slow
def test_no_changed_byte_goes_unnoticed(repo):
    repo.write("key.pem", KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    files = [record(repo, "a"), record(repo, "b", "--sign", "key.pem")]
    chance = random.Random(5)
    for file in files:
        data = file.read_bytes()
        through_the_command = chance.randrange(len(data))
        for index in range(len(data)):
            changed = bytearray(data)
            changed[index] ^= chance.randrange(1, 256)
            overwrite(file, changed)
            found = Ledger(file.parent, LEDGER).problems
            assert [(each.file, each.kind) for each in found] == [(file.name, "damaged")], index
            if index == through_the_command:
                assert problems(repo) == {file.name: "damaged"}
        overwrite(file, data)
    assert problems(repo) == {}


def test_no_changed_byte_keeps_its_signature_under_a_new_name(tmp_path):
    data = signed(header() + run("tests"), KEY)
    chance = random.Random(5)
    for index in range(len(data)):
        changed = bytearray(data)
        changed[index] ^= chance.randrange(1, 256)
        file = store(tmp_path, bytes(changed))
        try:
            recordings = list(Ledger(file.parent, LEDGER).recordings.values())
        except ZagError:
            recordings = []  # it looks like the work of a newer release
        # The signature's own line can change in its spaces, since no signature covers it.
        assert not recordings or index >= len(header() + run("tests")), index
        file.unlink()


# Git


@pytest.mark.parametrize(
    "steps",
    [
        ["merge --no-edit side"],
        ["merge --squash side", "commit -m squash", "branch -D side"],
        ["checkout side", "rebase main"],
        ["cherry-pick side~1 side"],
    ],
    ids=["merge", "squash", "rebase", "cherry-pick"],
)
def test_joining_branches_raises_no_alarm_and_leaves_no_head_out(repo, side, steps):
    for step in steps:
        repo.git(*step.split())
    assert verification(repo) == ({}, ["files", "history"])
    heads = reference_ledger.heads(repo.root)
    assert len(heads) == 2
    newest = record(repo)
    assert list(reference_ledger.heads(repo.root)) == [newest.stem]


def test_recordings_on_another_branch_do_not_count_as_missing(repo, side):
    assert problems(repo) == {}


def test_a_cherry_pick_cannot_leave_a_parent_behind(repo, side):
    repo.git("cherry-pick", "side")
    assert problems(repo) == {side[0].name: "missing"}
    repo.git("branch", "-D", "side")  # only the reflog has it now
    assert problems(repo, "ledger", "restore") == {}


def test_a_revert_does_not_take_evidence_away(repo, chain):
    repo.git("revert", "--no-edit", "HEAD")
    assert problems(repo) == {chain[-1].name: "missing"}
    repo.git("revert", "--no-edit", "HEAD")
    assert problems(repo) == {}


@pytest.mark.parametrize("strategy", ["ort", "ours"])
def test_a_merge_cannot_drop_a_file_whatever_the_settings_of_git(repo, side, strategy):
    repo.git("merge", "--no-commit", "--strategy", strategy, "side")
    side[1].unlink(missing_ok=True)
    repo.commit().git("branch", "-D", "side")
    for setting in ("log.diffMerges=off", "log.follow=true", "diff.renames=copies", "color.ui=always"):
        repo.git("config", *setting.split("="))
    assert problems(repo) == {file.name: "missing" for file in side[strategy == "ort" :]}


def test_a_replaced_commit_does_not_hide_a_loss(repo, chain):
    chain[-1].unlink()
    repo.commit().git("replace", "--graft", "HEAD", "HEAD~2")
    assert problems(repo) == {chain[-1].name: "missing"}


@pytest.mark.slow
def test_a_shallow_clone_does_not_claim_the_history(repo, chain):
    chain[-1].unlink()
    shallow = clone(repo.commit(), "--depth=1")
    assert verification(shallow) == ({}, ["files"])
    assert "git fetch --unshallow" in shallow.run("verify").out
    shallow.git("fetch", "-q", "--unshallow")
    assert verification(shallow) == ({chain[-1].name: "missing"}, ["files", "history"])


def test_a_repository_that_git_cannot_open_does_not_pass_for_none(repo, chain):
    repo.write(".git/config", "[broken")
    assert "Git cannot open" in repo.run("verify").out


def test_a_lost_commit_does_not_pass_for_a_short_history(repo, chain):
    commit = repo.git("rev-parse", "HEAD~1").strip()
    (repo.root / ".git/objects" / commit[:2] / commit[2:]).unlink()
    done = repo.run("verify")
    assert (done.status, "git fsck" in done.err) == (2, True)


def test_autocrlf_damages_no_recording_and_changes_no_digest(repo):
    first = record(repo)
    windows = clone(repo.commit(), "--config", "core.autocrlf=true")
    assert windows.read("app.txt") == "one\r\n"
    assert verification(windows) == ({}, ["files", "history"])
    assert inputs_of(record(windows))["digest"] == inputs_of(first)["digest"]


def test_line_ends_that_git_has_changed_are_explained_and_changed_back(repo, chain):
    windows = clone(repo, "--config", "core.autocrlf=true")  # the reference writer adds no .gitattributes
    assert "core.autocrlf" in windows.run("verify").out
    assert problems(windows, "ledger", "restore") == {}


def test_rules_for_data_files_neither_hide_nor_rewrite_a_recording(repo):
    repo.write(".gitignore", "*.jsonl\n")
    repo.write(".gitattributes", "*.jsonl text eol=crlf ident filter=store working-tree-encoding=UTF-16LE\n")
    repo.git("config", "filter.store.clean", "cksum")  # as Git LFS keeps only a pointer
    record(repo, "$Id$")
    assert verification(clone(repo.commit())) == ({}, ["files", "history"])


def test_verify_says_when_git_ignores_the_ledger(repo):
    record(repo.write(".gitignore", ".workspace/\n"))
    assert "Git ignores" in repo.commit().run("verify").out


@pytest.mark.slow
def test_a_root_below_the_top_of_the_repository_has_a_history_of_its_own(repo, chain):
    inner = at(repo, repo.root / "packages/caf\u00e9")
    inner.config("{}")
    file = record(inner)
    chain[-1].unlink()
    assert verification(inner.commit()) == ({}, ["files", "history"])
    assert reference_ledger.recorded_files(inner.root, inputs_of(file)).keys() == {"zag-audit.yaml"}
    file.unlink()
    assert problems(inner.commit()) == {file.name: "missing"}
    assert problems(inner, "ledger", "restore") == {}


# Repair


def test_restore_brings_back_the_true_bytes_and_keeps_the_damaged_ones(repo, chain):
    before = [file.read_bytes() for file in chain]
    overwrite(chain[0], b"edited\n")
    chain[1].unlink()
    chain[2].unlink()
    done = repo.commit().run("ledger", "restore", "--format", "json")
    assert (done.status, sorted(done.json["restored"])) == (0, sorted(file.name for file in chain))
    assert [file.read_bytes() for file in chain] == before
    assert Path(f"{chain[0]}.damaged").read_bytes() == b"edited\n"
    assert ".damaged" not in repo.commit().git("ls-files")


def test_restore_follows_parents_into_the_index(repo):
    files = [append(repo.root, name) for name in "abc"]
    repo.git("add", "-A")
    files[0].unlink()
    files[1].unlink()
    assert problems(repo, "ledger", "restore") == {}


def test_restore_does_not_claim_what_it_could_not_repair(repo):
    lost, _ = (append(repo.root, name) for name in "ab")
    lost.unlink()
    born_bad = store(repo.root, b"not a recording\n")
    done = repo.commit().run("ledger", "restore", "--format", "json")
    assert (done.status, done.json["restored"], len(done.json["problems"])) == (1, [], 2)
    assert not Path(f"{born_bad}.damaged").exists()


def test_restore_leaves_the_line_ends_of_another_writer_alone(repo):
    file = store(repo.root, (header() + run("tests")).replace(b"\n", b"\r\n"))
    repo.commit()
    file.unlink()
    assert problems(repo, "ledger", "restore") == {}


def test_a_second_repair_does_not_destroy_the_first_damaged_copy(repo, chain):
    for edit in (b"one", b"two"):
        overwrite(chain[0], edit)
        assert repo.run("ledger", "restore").status == 0
    assert {file.read_bytes() for file in chain[0].parent.glob("*.damaged")} == {b"one", b"two"}


@pytest.mark.slow
def test_an_acknowledged_gap_never_leaves_the_reports(repo, chain):
    chain[-1].unlink()
    assert problems(repo, "ledger", "acknowledge", "--reason", REASON, "--by", "Release team") == {}
    record(repo.config(CONFIG).commit())
    assert repo.run("ledger", "restore").status == 0
    assert not chain[-1].exists()
    for command in ("verify", "evidence", "evidence --format markdown"):
        text = " ".join(repo.run(*command.split()).out.split())
        assert REASON in text and "Release team" in text, command
    (gap,) = repo.run("evidence", "--format", "json").json["gaps"]
    assert (gap["missing"], gap["reason"]) == ([chain[-1].stem], REASON)


def test_the_release_gate_gives_notice_of_a_gap(repo):
    store(repo.root, header() + line({"type": "acknowledgement", "missing": ["0" * 64], "reason": REASON}))
    assert REASON in " ".join(repo.config(CONFIG).run("check", "--release").out.split())


def test_an_acknowledgement_covers_no_other_file_and_its_deletion_shows(repo, chain):
    overwrite(chain[0], b"edited\n")
    chain[2].unlink()
    left = problems(repo, "ledger", "acknowledge", chain[0].name[:12], "--reason", REASON)
    assert left == {chain[2].name: "missing"}
    assert Path(f"{chain[0]}.damaged").read_bytes() == b"edited\n"
    (name,) = reference_ledger.heads(repo.commit().root)
    chain[0].with_stem(name).unlink()
    assert problems(repo).keys() == {chain[0].name, chain[2].name, f"{name}.jsonl"}


def test_no_gap_is_excused_beforehand_or_without_a_reason(repo, chain):
    assert repo.run("ledger", "acknowledge", "--reason", REASON).status == 2
    chain[-1].unlink()
    assert repo.run("ledger", "acknowledge", "--reason", " ").status == 2
    assert repo.run("ledger", "acknowledge", chain[0].name, "--reason", REASON).status == 2
    assert set(chain[0].parent.iterdir()) == set(chain[:-1])


# Writing


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    file = tmp_path / "file"
    file.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(file, b"new")
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(file, b"old")]


def test_a_power_cut_cannot_take_the_new_folders_of_a_first_recording(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    file = tmp_path / "a/b/file"
    write_atomically(file, b"new", mode=0o444)
    assert synced == {path.stat().st_ino for path in (file, *file.parents[:3])}
    assert stat.S_IMODE(file.stat().st_mode) == 0o444


# Digests


def inputs_of(file):
    return reference_ledger.parse(file.read_bytes()).entries[0]["inputs"]


def agreed_files(repo, *flags):
    inputs = inputs_of(record(repo, "tests", *flags))
    files = reference_ledger.todays_files(repo.root)
    assert reference_ledger.recorded_files(repo.root, inputs) == files
    assert (inputs["digest"], inputs["count"]) == (reference_ledger.digest(files), len(files))
    return files


@pytest.mark.slow
@pytest.mark.parametrize("autocrlf", ["false", "true", "input"])
@pytest.mark.parametrize("attribute", ["", "text=auto", "text=auto eol=crlf", "eol=crlf", "-text"])
def test_line_ends_and_run_bits_are_hashed_as_git_stores_them(repo, autocrlf, attribute):
    repo.write("committed", "one\r\n").write("mixed", "one\r\ntwo\n").write("edited", "one\n").commit()
    repo.write(".gitattributes", f"* {attribute}\nbinary -text\n").git("config", "core.autocrlf", autocrlf)
    contents = {
        "crlf": b"one\r\n",
        "committed": b"one\r\ntwo\r\n",
        "mixed": b"one\r\ntwo\nthree\r\n",
        "edited": b"one\r\ntwo\r\n",
        "cr": b"one\r\r\ntwo\r",
        "empty": b"",
        "binary": b"x" * 7999 + b"\0\r\n",
        "late zero": b"x" * 8000 + b"\0\r\n",
        "split pair": b"x" * (2**20 - 1) + b"\r\n\r",
    }
    for name, data in contents.items():
        repo.write(name, data)
    (repo.root / "edited").chmod(0o755)
    files = agreed_files(repo)
    is_converted = attribute != "-text" and (bool(attribute) or autocrlf != "false")
    assert (files["crlf"] == files["app.txt"]) == is_converted
    assert files["binary"] == reference_ledger.sha256(contents["binary"])


def test_names_are_spelled_and_sorted_as_the_format_specifies(repo):
    twins = ["\u00e5", "a\u030a"]
    for name in ("cafe\u0301", "a/b", "a.b", "Z", "new\nline", "\uff5e", "\U0001f600", "latin\udce9", *twins):
        repo.write(name, os.fsencode(name))
    assert {"caf\u00e9", "latin\\xe9", "\u00e5"} <= agreed_files(repo).keys()


def test_links_are_hashed_as_the_format_specifies(repo):
    repo.write("docs/a", "a\r\n").write("docs/deep/b", "b").write("docs/c.log", "c").write(
        ".gitignore", "*.log"
    )
    (repo.root.parent / "outside").write_text("secret")
    links = {
        "file": "app.txt",
        "folder": "./docs/",
        "chain": "file",
        "ignored": "docs/c.log",
        "out": "../outside",
        "nowhere": "absent",
        "loop": "loop",
        "docs/deep/up": "..",
    }
    for name, text in links.items():
        (repo.root / name).symlink_to(text)
    assert links.keys() <= agreed_files(repo).keys()


def test_a_link_to_the_root_does_not_make_evidence_stale_at_once(repo):
    (repo.root / "here").symlink_to(".")
    assert inputs_of(record(repo))["digest"] == inputs_of(record(repo))["digest"]


def inner_repository(repo, name):
    inner = at(repo, repo.root / name).write("code", name).write(".gitignore", "built").write("built", "")
    inner.git("init", "-q")
    inner.commit()


@pytest.mark.slow
def test_inner_repositories_are_listed_as_the_format_specifies(repo):
    inner_repository(repo, "inner")
    files = agreed_files(repo)
    assert files.keys() == {"app.txt", "inner/.gitignore", "inner/code"}
    repo.git("submodule", "add", "-q", "./inner", "inner")
    assert agreed_files(repo).keys() == {*files, ".gitmodules"}


def test_an_inner_repository_beside_a_submodule_is_not_listed_twice(repo):
    inner_repository(repo.write(".gitmodules", ""), "inner")
    assert "inner/code" in agreed_files(repo)


def test_committing_an_inner_repository_does_not_change_the_digest(repo):
    inner_repository(repo, "inner")
    assert "inner/code" in agreed_files(repo.commit())


def test_only_what_the_format_specifies_is_left_out_of_the_inputs(repo):
    repo.write("gone", "").write("tracked.log", "").commit().write(".gitignore", "*.log\n")
    (repo.root / "gone").unlink()
    repo.write(".git/info/exclude", "local\n")
    kept = ["local", "data.jsonl", ".workspace/risks.txt", "job/notes"]
    recording = "0" * 64 + ".jsonl"
    out = ["new.log", ".workspace/events.jsonl", ".workspace/objects/a", ".zag-0123456789abcdef.tmp"]
    out += (f"job/{recording}{end}" for end in ("", ".damaged", ".2.damaged"))
    for name in (*kept, *out, "job/.gitattributes"):
        repo.write(name, "")
    wanted = {*kept, "app.txt", "tracked.log", ".gitignore"}
    assert agreed_files(repo.write("r.xml", JUNIT), "--report", "r.xml").keys() == wanted


def test_a_list_can_be_rebuilt_from_its_differences(repo):
    for number in range(20):
        repo.write(f"src/{number}", str(number))
    full = inputs_of(record(repo))
    (repo.write("src/1", "changed").write("src/new", "").root / "src/2").unlink()
    second, third = record(repo), record(repo)
    (changes,), again = reference_ledger.parse(second.read_bytes()).lists, inputs_of(third)
    assert (changes["base"], changes["rows"]["src/2"], len(changes["rows"])) == (full["digest"], None, 3)
    assert not reference_ledger.parse(third.read_bytes()).lists
    assert reference_ledger.recorded_files(repo.root, again) == reference_ledger.todays_files(repo.root)
