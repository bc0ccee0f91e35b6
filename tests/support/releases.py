"""Helpers for the files that each release stored in tests/released.

Run this module once for each release: it writes tests/released/VERSION with the real commands.
The files that people write come from the last release, or from a folder that you name. Add new keys there.
"""

import json
import shutil
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.acme import junit, measures, sarif
from tests.support.chats import READY
from tests.support.fleets import by_item, plan, zag
from tests.support.hooks import send
from tests.support.repos import CHECKOUT, Repo
from tests.support.scripted import Scripted, call, raw_call, say, status
from tests.support.terminals import Terminal
from tests.support.vers_server import Vers
from zag_audit import __version__
from zag_audit.ledger.entries import Line
from zag_audit.workspace.eventlog.codec import KnownEvent

RELEASED = CHECKOUT / "tests/released"
PLACE = Path("/tmp/acme")  # the log holds its root, so that must say nothing of anyone's machine


def digest_of(folder):
    """Return one digest of the names and contents of all files in a folder."""
    files = sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())
    listing = "".join(f"{sha256((folder / name).read_bytes()).hexdigest()} {name}\n" for name in files)
    return sha256(listing.encode()).hexdigest()


def done(run, status=0):
    """Assert that a command exited with `status`, and return its run."""
    assert run.status == status, (run.status, run.out, run.err)
    return run


def restored(folder, version):
    """Return `folder` as a git repository with a release's files, and with its pack in `../pack`."""
    shutil.copytree(RELEASED / version, folder.root.parent, dirs_exist_ok=True)
    folder.git("init", "-q")
    return folder.commit()


def start(earlier):
    """Return a new repository with the hand-written files of the earlier release, and a new signing key."""
    repo = Repo(PLACE / "notes", PLACE / "home")
    by_the_agent = ("search.txt", "help.txt", "approved.txt")
    written = shutil.ignore_patterns(
        "evidence", "objects", "recovery", "events.jsonl", "baseline.json", ".git*", *by_the_agent
    )
    shutil.copytree(earlier, repo.root, ignore=written)
    repo.write("../home/.gitconfig", "[user]\nname = Release team\nemail = team@example.com\n")
    key = Ed25519PrivateKey.generate()
    repo.write("../key", key.private_bytes(keys.Encoding.PEM, keys.PrivateFormat.PKCS8, keys.NoEncryption()))
    repo.write("release.pub", key.public_key().public_bytes(keys.Encoding.OpenSSH, keys.PublicFormat.OpenSSH))
    repo.git("init", "-qb", "main")
    done(repo.run("init"))
    done(repo.sh("zag", "policy", "--trust"))
    return repo.commit()


def assert_each_type(types, *files):
    """Assert that some files of JSON lines hold a line of each of the types in a union."""
    written = {json.loads(line).get("type") for file in files for line in file.read_bytes().splitlines()}
    lacking = {kind.__struct_config__.tag for kind in types.__args__} - written
    assert not lacking, f"Add some work that writes {lacking}."


def work(repo):
    """Run the agent's commands until the event log holds every type of event."""
    done(repo.sh("zag", "run", "--", "cat", "docs/guide.md"))
    with (repo.root / ".workspace/events.jsonl").open("ab") as log:
        log.write(b'{"link":"')  # as a writer that died would leave it
    done(repo.sh("zag", "run", "--", "cat", "docs/absent.md"), 1)
    done(repo.sh("zag", "run", "--", "echo", "This output gets lost."))
    lost = sha256(b"This output gets lost.\n").hexdigest()
    (repo.root / ".workspace/objects" / lost[:2] / lost[2:]).unlink()
    done(repo.sh("zag", "recover", "--apply"))
    done(repo.sh("zag", "git", "start"))
    replies = [
        status(500),
        call("read", path="docs/guide.md"),
        call("read", path="customers/notes.txt"),
        call("write", path="src/search.txt", content="Whole words only.\n"),
        call("bash", command="gti status"),
        call("bash", command="sleep 60 &"),
        call("bash", command="jobs"),
        call("bash", command="kill %1"),
        call("bash", command="rm docs/guide.md"),
        call("audit__terms", word="note"),
        raw_call("read", "{"),
        say("The search has a note on it."),
    ]
    done(
        zag(
            repo,
            replies,
            "ask",
            "--session",
            "search",
            "--tools",
            "read,write,bash,audit__terms",
            "Describe it.",
        )
    )
    done(repo.sh("zag", "git", "progress", "--no-push", "Describe the search"))
    few = ("--tools", "read,write")
    done(zag(repo, [say("<GOAL_MET>")], "ask", *few, "--session", "search", "/goal Check the words."))
    compact = ("--compact-threshold", "0.01", "--compact-keep-recent", "0")
    done(zag(repo, [say("A long answer. " * 300)], "ask", *few, "--session", "long", "Start."))
    done(zag(repo, [say("A summary.")], "ask", *few, *compact, "--session", "long", "Go on."))
    done(zag(repo, [say("<APPROVED>")], "ask", *few, "--role", "critic", "Review it."))
    with Vers(PLACE / "vers") as vers, Scripted([call("vers_vm_list"), say("None.")]) as model:
        env = vers.env | {"ZAG_MODEL": "m", "ZAG_API_BASE": model.url}
        done(repo.sh("zag", "ask", "--tools", "vers_vm_list", "Which machines run?", env=env))
    done(zag(repo, [say("Done.")], "workflow", "run", "release"))
    fleet = ("fleet", "run", *few, "--goal", "Add help", "--items", plan("help"))
    failed = done(zag(repo, by_item(help=[say("<BLOCKED>")]), *fleet), 1).json["id"]
    done(zag(repo, by_item(), "fleet", "resume", failed, "--retry-failed"))
    stopped = zag(repo, by_item(), *fleet, "--step-limit", "1").json["id"]
    done(repo.sh("zag", "fleet", "cancel", stopped))
    with Scripted([call("write", path="approved.txt", content="Yes.\n"), say("Done.")]) as model:
        env = {"ZAG_MODEL": "m", "ZAG_API_BASE": model.url, "PROMPT_TOOLKIT_NO_CPR": "1"}
        with closing(Terminal(repo, ["zag", "chat", *few], env)) as terminal:
            terminal.expect(READY)
            terminal.type("Write it down.\r", "[y/N]")
            terminal.type("y\r", "Done.")
            terminal.expect(READY)
            terminal.type("\x04")
            assert terminal.ended() == 0
    with closing(Terminal(repo, ["zag", "term", "--shell", "bash"], {})) as terminal:
        terminal.type("exit\r")
        assert terminal.ended() == 0
    for event in ("before", "after"):
        done(send(repo, "claude-code", "Read", {"file_path": "docs/guide.md"}, event))
    send(repo, "claude-code", "Read", {"file_path": "customers/notes.txt"}, tool_use_id="c2")
    assert_each_type(KnownEvent, repo.root / ".workspace/events.jsonl")
    repo.commit()


def gather(repo):
    """Record runs, attestations and acknowledgements in the ledger, and build a signed pack."""
    signed = ("--sign", "../key")

    def record(name, report, *flags, status=0):
        repo.write(f"../{name}", report)
        flags = ("--inputs", "src/**", "--report", f"{name}.out", *flags)
        done(repo.run("record", name, *flags, "--", "cp", f"../{name}", f"{name}.out"), status)
        (repo.root / f"{name}.out").unlink()

    def attest(id, result, *flags):
        details = ("--by", "Docs lead", "--result", result, "--note", "A made-up attestation, for a test.")
        done(repo.run("attest", f"acme-1/{id}", *details, *flags))

    done(repo.run("record", "lost", "--inputs", "web/**", "--exit-status", "0"))
    (lost,) = (repo.root / ".workspace/evidence").glob("*.jsonl")
    repo.commit()
    lost.unlink()
    done(
        repo.run("ledger", "acknowledge", "--reason", "Removed for a test.", "--by", "Release team", *signed)
    )
    done(repo.run("ledger", "acknowledge", "--log", "--reason", "One object was removed for a test."))
    record("tests", junit(test_private="failed"), status=1)
    record("tests", junit(test_private="passed", test_slow="skipped"), "--tool", "runner=1.0", *signed)
    record(
        "eval",
        measures(value=0.93, dataset="queries", split="test", group="French", stderr=0.01, samples=540),
    )
    record("scan", sarif({"ruleId": "S1", "level": "error", "message": {"text": "A weak hash."}}), status=1)
    done(repo.run("record", "build", "--variant", "windows", "--inputs", "src/**", "--exit-status", "0"))
    done(repo.run("record", "build", "--variant", "solaris", "--inputs", "src/**", "--exit-status", "1"), 1)
    done(repo.run("ledger", "retire", "build@solaris", "--reason", "Dropped.", "--by", "Release team"))
    repo.write("../notes.txt", "What the readers of the guide said.\n")
    attest(
        "guide",
        "passed",
        "--inputs",
        "docs/**",
        "--expires",
        "2099-01-01",
        "--attach",
        "../notes.txt",
        *signed,
    )
    attest("mobile", "passed", "--inputs", "approved.txt")
    attest("words", "passed", "--inputs", "approved.txt")
    attest("colours", "failed", "--inputs", "web/**", "--extent", "partial")
    repo.write("approved.txt", "Changed after its review.\n").commit()
    done(repo.run("attest", "--renew", "acme-1/mobile", "--by", "Docs lead", "--note", "Only words changed."))
    done(repo.run("check", "--record", *signed), 1)
    repo.commit()
    assert_each_type(Line, *repo.root.glob(".workspace/evidence/*.jsonl"))
    done(repo.run("report", "--out", "../pack", *signed))


def main(earlier=None):
    target = RELEASED / __version__
    if target.exists():
        sys.exit(f"{target} exists. What a release wrote is never written again.")
    PLACE.mkdir()
    try:
        repo = start(
            earlier or max(RELEASED.glob("*/repo"), key=lambda each: [*map(int, each.parent.name.split("."))])
        )
        work(repo)
        gather(repo)
        shutil.copytree(repo.root, target / "repo", ignore=shutil.ignore_patterns(".git"))
        shutil.copytree(PLACE / "pack", target / "pack")
    finally:
        shutil.rmtree(PLACE)
    print(f'Run "git add --force {target}", and pin {digest_of(target)} in tests/product/test_released.py.')


if __name__ == "__main__":
    main(*sys.argv[1:])
