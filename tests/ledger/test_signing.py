"""Tests of signing: the forms of key that are accepted, and what a signature does and does not prove."""

import os
import shutil
from unittest import mock

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    PrivateFormat,
    PublicFormat,
)

from tests.support import reference_ledger
from tests.support.reference_ledger import LEDGER, append, header, line, public_text, signed, store
from tests.support.repos import Run
from tests.support.signing_keys import OURS, PEM, THEIRS, private_text
from zag_audit.cli.audit import main

VARIABLE = "ZAG_AUDIT_SIGNING_KEY"
PASSPHRASE = "ZAG_AUDIT_SIGNING_PASSPHRASE"
WORDS = "plum tr\u00e9e harbour"
CLAIM = "wcag-2.2/2.1.1"

CURVE = ec.derive_private_key(12345, ec.SECP256R1())


def as_windows_saves(text):
    return "\ufeff" + text.replace("\n", "\r\n")


OPENSSH = private_text(OURS, PrivateFormat.OpenSSH)
LOCKED_PEM = private_text(OURS, lock=BestAvailableEncryption(WORDS.encode()))
_QUICK_LOCK = PrivateFormat.OpenSSH.encryption_builder().kdf_rounds(1).build(WORDS.encode())
LOCKED_OPENSSH = private_text(OURS, PrivateFormat.OpenSSH, _QUICK_LOCK)
PUBLIC = public_text(OURS)
PUBLIC_PEM = OURS.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


def cases(names, **rows):
    return pytest.mark.parametrize(names, rows.values(), ids=rows)


@pytest.fixture
def repo(repo):
    return repo.write("app.txt", "one\n").write("../ours", PEM).write("../theirs", private_text(THEIRS))


@pytest.fixture
def in_process(repo, monkeypatch, capfd):
    """Make `repo.run` call the entry point in this process, since a new interpreter is slow to start."""

    def run(*arguments, env=None):
        monkeypatch.setattr("sys.argv", ["zag-audit", *arguments])
        with (
            mock.patch.dict(os.environ, repo.env | (env or {}), clear=True),
            pytest.raises(SystemExit) as end,
        ):
            main.main()
        return Run(end.value.code, *capfd.readouterr())

    monkeypatch.chdir(repo.root)
    monkeypatch.setattr(main, "gc", mock.Mock())  # its settings are for a process that ends soon
    monkeypatch.setattr(repo, "run", run)


def record(repo, *flags, env=None):
    return repo.run("record", "tests", *flags, "--", "true", env=env)


def signers(repo):
    """Return the key of each signature in the ledger, as the independent verifier has checked them."""
    return [entry["key"] for entry in reference_ledger.entries(repo.root) if entry["type"] == "signature"]


def shows_part_of(key, text):
    return any(row in text for row in key.splitlines() if len(row) > 20 and "-----" not in row)


def outsider_finds(repo, *flags):
    done = repo.run("verify", "--format", "json", *flags)
    found = {each["path"].rpartition("/")[2]: each["kind"] for each in done.json["problems"]}
    assert done.status == bool(found)
    assert done.json["verification"][2]["applied"]
    return found


# Private keys


@cases(
    "text",
    pem=PEM,
    openssh=OPENSSH,
    locked_pem=LOCKED_PEM,
    locked_openssh=LOCKED_OPENSSH,
    windows_pem=as_windows_saves(PEM),
    windows_openssh=as_windows_saves(OPENSSH),
)
def test_each_usual_key_file_is_accepted(repo, in_process, text):
    assert record(repo.write("../key", text), "--sign", "../key", env={PASSPHRASE: WORDS}).status == 0
    assert signers(repo) == [PUBLIC]


@cases(
    "value",
    path="~/../ours",
    text=PEM.strip(),
    windows=as_windows_saves(OPENSSH),
    escaped=OPENSSH.replace("\n", "\\n"),
    one_line=OPENSSH.replace("\n", " "),
    indented="".join(f"  {row}\n" for row in PEM.splitlines()),
)
def test_each_usual_form_of_the_key_variable_is_accepted(repo, in_process, value):
    assert record(repo, env={VARIABLE: value}).status == 0
    assert signers(repo) == [PUBLIC]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_the_fingerprint_is_the_one_that_ssh_keygen_prints(repo):
    repo.sh("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "a comment", "-f", "../made")
    record(repo, "--sign", "../made", env={VARIABLE: "../theirs"})
    done = repo.run("verify", "--signer", "../made.pub")
    assert done.status == 0
    assert repo.sh("ssh-keygen", "-lf", "../made.pub").out.split()[1] in done.out


def test_an_empty_variable_means_unsigned_but_an_empty_flag_does_not(repo, in_process):
    assert record(repo, "--sign", "").status == 2
    assert record(repo, env={VARIABLE: "\n"}).status == 0
    assert (len(reference_ledger.entries(repo.root)), signers(repo)) == (1, [])


@cases(
    ("text", "passphrase", "said"),
    other_kind=(private_text(CURVE), "", "not an Ed25519 key"),
    public=(PUBLIC_PEM, "", "holds no private key"),
    cut=(OPENSSH[:200], "", "Cannot open"),
    headless=(PEM.partition("\n")[2], "", "names no file"),
    no_passphrase=(LOCKED_OPENSSH, "", PASSPHRASE),
    wrong_passphrase=(LOCKED_PEM, "not the words", "Cannot open"),
)
def test_a_bad_key_is_not_shown_and_does_not_give_an_unsigned_run(repo, in_process, text, passphrase, said):
    done = repo.run("record", "tests", "--", "touch", "ran", env={VARIABLE: text, PASSPHRASE: passphrase})
    assert (done.status, said in done.err) == (2, True), done.err
    assert not shows_part_of(text, done.out + done.err) and "not the words" not in done.err
    assert {file.name for file in repo.root.iterdir()} == {".git", "app.txt"}


def test_the_key_reaches_neither_the_command_nor_the_ledger(repo):
    env = {VARIABLE: LOCKED_PEM, PASSPHRASE: WORDS}
    done = repo.run("record", "tests", "--", "sh", "-c", "env", LOCKED_PEM, WORDS, env=env)
    assert (done.status, "HOME=" in done.out, "ZAG_AUDIT_SIGNING" in done.out) == (0, True, False)
    (file,) = (repo.root / LEDGER).glob("*.jsonl")
    for text in (done.out, done.err, file.read_text()):
        assert not shows_part_of(LOCKED_PEM, text) and WORDS not in text


def test_the_key_does_not_reach_a_filter_that_git_starts(repo):
    repo.write(".gitattributes", "app.txt filter=watch\n").commit().write("app.txt", "two\n")
    repo.git("config", "filter.watch.clean", "env > ../seen; cat")
    assert record(repo, env={VARIABLE: PEM}).status == 0
    assert VARIABLE not in repo.read("../seen")


# The outsider


@cases("text", openssh=f"{PUBLIC} me@laptop\n", pem=PUBLIC_PEM)
def test_each_usual_public_key_is_accepted(repo, in_process, text):
    append(repo.root, "tests", OURS)
    repo.write("../key.pub", as_windows_saves(text))
    assert outsider_finds(repo, "--signer", "../key.pub") == {}
    assert outsider_finds(repo, "--signer", f"\n{text}") == {}


@cases(
    ("given", "said"),
    private=(f" {OPENSSH}", "private key"),
    headless=(PEM.partition("\n")[2], "private key"),
    body=(PEM.splitlines()[1], "neither a key nor a file"),
    private_file=("../ours", "private key"),
    other_kind=(public_text(CURVE), "not an Ed25519 key"),
    two=(f"{PUBLIC}\n{public_text(THEIRS)}\n", "more than one key"),
    empty=("", "neither a key nor a file"),
)
def test_a_bad_signer_is_refused_and_not_shown(repo, in_process, given, said):
    append(repo.root, "tests", OURS)
    done = repo.run("verify", "--signer", given)
    assert (done.status, said in done.err) == (2, True), done.err
    assert not shows_part_of(OPENSSH + PEM, done.err)


def test_a_history_written_anew_does_not_fool_the_holder_of_a_key_or_a_checkpoint(repo):
    kept = append(repo.root, "tests", OURS)
    repo.commit().write("../kept", kept.read_bytes().replace(b"\n", b"\r\n"))  # as mail may leave it
    assert outsider_finds(repo, "--signer", PUBLIC, "--checkpoint", "../kept") == {}
    kept.unlink()
    forged = append(repo.root, "tests", THEIRS)
    repo.config(f"signers: [{{name: Release team, key: {public_text(THEIRS)}}}]").git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert repo.run("verify").status == 0
    found = outsider_finds(repo, "--signer", PUBLIC, "--checkpoint", "../kept")
    assert found == {forged.name: "unsigned", kept.name: "dropped"}


def test_a_signed_head_pins_its_parents_but_not_a_file_beside_it(repo, in_process):
    append(repo.root, "unsigned")
    append(repo.root, "signed", OURS)
    beside = store(repo.root, signed(header() + reference_ledger.run("beside"), THEIRS))
    assert outsider_finds(repo, "--signer", PUBLIC) == {beside.name: "unsigned"}
    assert outsider_finds(repo, "--signer", PUBLIC, "--signer", public_text(THEIRS)) == {}


def test_a_stripped_signature_does_not_go_unnoticed(repo, in_process):
    file = append(repo.root, "tests", OURS)
    stripped = store(repo.root, b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    file.unlink()
    assert outsider_finds(repo, "--signer", PUBLIC) == {stripped.name: "unsigned"}


def test_an_empty_ledger_does_not_pass_for_a_signed_one(repo, in_process):
    assert list(outsider_finds(repo, "--signer", PUBLIC).values()) == ["unsigned"]


def test_an_acknowledgement_does_not_satisfy_an_outsiders_key_or_checkpoint(repo, in_process):
    first, cut = append(repo.root, "first", OURS), append(repo.root, "failure", OURS)
    cut.unlink()
    excuse = line({"type": "acknowledgement", "missing": [cut.stem], "reason": "It was lost."})
    file = store(repo.root, header(first.stem) + excuse)
    assert outsider_finds(repo, "--signer", PUBLIC) == {file.name: "unsigned"}
    done = repo.run("verify", "--checkpoint", cut.stem)
    assert (done.status, cut.name in done.out, "ledger acknowledge" in done.out) == (1, True, False)


def test_a_mistaken_checkpoint_is_not_blamed_on_the_ledger(repo, in_process):
    for given in ("app.txt", "3f9a"):
        done = repo.run("verify", "--checkpoint", given)
        assert (done.status, "not a recording" in done.err) == (2, True)


# The config


def demand(repo, sources):
    return repo.write("keys/ours.pub", as_windows_saves(PUBLIC_PEM)).config(f"""
        signers:
          - {{name: Release team, key: keys/ours.pub}}
          - {{name: Design team, key: {public_text(THEIRS)} design@laptop}}
        requirements:
          {CLAIM}: {{{sources}}}
    """)


def attest(repo, result, *flags):
    done = repo.run(
        "attest", CLAIM, "--by", "Release team", "--result", result, "--note", "No mouse.", *flags
    )
    assert done.status == 0, done.err


def claim(repo):
    (requirement,) = repo.run("evidence", CLAIM, "--format", "json").json["requirements"]
    return requirement


@pytest.mark.slow
def test_a_pass_does_not_count_without_a_listed_key(repo, in_process):
    demand(repo, "person: Can you sign up with no mouse, signed: true")
    repo.write("../unlisted", private_text(Ed25519PrivateKey.generate()))
    attest(repo, "passed", "--sign", "../unlisted")
    assert claim(repo)["status"] == "needs-person"
    attest(repo, "passed", "--sign", "../theirs")
    found = claim(repo)
    assert (found["status"], found["evidence"][0]["signed_by"][0]["name"]) == ("passed", "Design team")
    attest(repo, "failed")
    assert claim(repo)["status"] == "failed"


def test_one_listed_signer_cannot_stand_in_for_another(repo, in_process):
    demand(repo, "runs: [tests], signed-by: [Release team]")
    for key in ("../theirs", "../ours"):
        record(repo, "--sign", key)
        (source,) = (each for each in claim(repo)["sources"] if each["name"] == "tests")
        assert source["status"] == ("passed" if key == "../ours" else "needs-person")


@pytest.mark.slow
def test_an_attestation_in_a_signers_name_is_shown_as_unsigned(repo, in_process):
    attest(demand(repo, "person: Can you sign up with no mouse"), "passed")
    for form in ("text", "markdown"):
        assert "by Release team, unsigned" in " ".join(
            repo.run("evidence", CLAIM, "--format", form).out.split()
        )
    assert claim(repo)["evidence"][0]["signed_by"] == []


@cases(
    ("config", "said"),
    no_signers=(f"requirements: {{{CLAIM}: {{signed: true}}}}", "no signer"),
    mistyped=(
        f"signers: [{{name: Team, key: {PUBLIC}}}]\nrequirements: {{{CLAIM}: {{signed-by: [Taem]}}}}",
        "Taem",
    ),
    private=(f'signers: [{{name: Team, key: "{" ".join(PEM.split())}"}}]', "private key"),
)
def test_a_signature_setting_that_no_key_could_meet_is_an_error(repo, in_process, config, said):
    done = repo.config(config).run("evidence")
    assert (done.status, said in done.err) == (2, True), done.err
    assert not shows_part_of(PEM, done.err)
