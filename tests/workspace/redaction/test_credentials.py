"""Tests that credential files are denied, their passwords are redacted, and a lost log is noticed."""

import base64
import json
import shutil
import subprocess
from contextlib import closing

import pytest

from tests.support.agents import COMMANDS, FILES, ask, events, rule, stored, trust, workspace
from tests.support.scripted import call, calls
from zag_audit.core.errors import ZagError
from zag_audit.runtime.hosts.host import CommandGrants
from zag_audit.runtime.hosts.watcher import TreeWatcher
from zag_audit.runtime.run_log import RunLog
from zag_audit.runtime.sandbox.restrictions import restriction
from zag_audit.workspace.eventlog import run_events
from zag_audit.workspace.eventlog.events import CommandStarted
from zag_audit.workspace.eventlog.objects import read_object
from zag_audit.workspace.policy.decision import decide
from zag_audit.workspace.policy.requests import Request
from zag_audit.workspace.policy.rules import parse_policy
from zag_audit.workspace.policy.trust import starter_text
from zag_audit.workspace.redaction import Redactor
from zag_audit.workspace.redaction.spans import could_redact_to

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
WORDS = "purple-walrus-hat"
DENIED = """.env .env.staging .env.test.local .ENV.Dev prod.env .envrc .netrc _netrc .pgpass .npmrc .pypirc
.aws/credentials .docker/config.json .kube/config .cargo/credentials.toml terraform.tfstate id_rsa
.config/gcloud/credentials.db .env.example.bak .env.example/id.key""".split()
READABLE = """.env.example .env.sample .env.production.template .env.dist .envrc.example example.env env.py
.environment.md .envoy/a.yaml id_rsa.pub .cargo/config.toml .docker/Dockerfile en/auth.json""".split()
FORMS = [
    "machine api.example.com login ann password @\n",
    "machine example.com\n  login ann\n  # work\n  password @\n\nmachine b login c\n",
    "machine example.com password @ login ann",
    'machine example.com login ann password "@"\r\n',
    "default login ann password @",
    "     1\tmachine example.com\n     2\t  login ann\n     3\t  password @\n",
    ".netrc:1:machine example.com\n.netrc:2:login ann\n.netrc:3:password @\n",
    "+machine example.com\n+login ann\n+password @\n",
    "db.example.com:5432:shop:ann:@\n",
    ".pgpass:2:*:*:*:ann:@",
    "//registry.example.com/:_authToken=@\n",
    "//registry.example.com/:_password=@\n_auth=@",
    "[pypi]\nusername = ann\npassword = @\n",
    "[default]\naws_access_key_id=a\naws_secret_access_key=@",
    '[registry]\ntoken = "@"\n',
    "<server><id>a</id><password>@</password></server>",
    "<passphrase>\n  @\n</passphrase>",
    "<db.password><![CDATA[@]]></db.password>",
    '<add key="ClearTextPassword" value="@" />',
    '<property value="@" name="jdbc.password"/>',
    '<entry key="password">@</entry>',
    "<property><name>fs.s3a.secret.key</name>\n<value>@</value></property>",
    '<user username="ann" password="@" roles="admin"/>',
    '<add name="db" connectionString="Server=a;User Id=b;Password=@;" />',
]
HARMLESS = [
    "Enter the login and password fields\n",
    "On this machine the password expires soon.",
    "the default password works\n",
    'run("create table users (name text, password varchar(100))");\n',
    "password = read_password\nself._password=password\n",
    "main.c:1234:5:error:missing\nfe80:1234:ab:cd:ef\n",
    "<password>${env.PASSWORD}</password><token>IDENT</token>",
    '<string name="password">Passwort</string><input name="password" type="password">',
    "//registry.example.com/:_authToken=${NPM_TOKEN}",
    '{"auth": "required"}',
]


def hidden_paths(policy, root):
    with closing(TreeWatcher(root)) as tree:
        return list(restriction(CommandGrants(policy, "zag", [], False), "fs.read").paths(tree))


@pytest.mark.parametrize("folder", ["", "apps/web/"])
def test_the_first_policy_and_its_sandbox_deny_credentials_but_not_examples(tmp_path, folder):
    policy, names = parse_policy(starter_text()), [folder + name for name in DENIED + READABLE]
    denied = [name for name in names if decide(policy, Request("fs.read", name)).effect == "deny"]
    assert denied == names[: len(DENIED)]
    names.remove(f"{folder}.env.example/id.key")
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    hidden = hidden_paths(policy, tmp_path)
    assert [name for name in names if any(map((tmp_path / name).is_relative_to, hidden))] == denied[:-1]


def test_an_exception_lifts_only_its_own_rule(tmp_path):
    spared = rule("env", deny=["fs.read"], paths=["**/.env.*"], except_paths=["**/*.example"])
    policy = parse_policy(FILES + spared + rule("deep", deny=["fs.read"], paths=["a/.env.*"]))
    for name in (".env.example", "a/.env.example"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert decide(policy, Request("fs.read", "a/.env.example")).rule == "deep"
    assert hidden_paths(policy, tmp_path) == [tmp_path / "a/.env.example"]


@pytest.mark.parametrize(
    "keys",
    [
        {"allow": ["fs.read"], "paths": ["a"], "except_paths": ["a/b"]},
        {"deny": ["fs.read"], "except_paths": ["a"]},
        {"deny": ["fs.read"], "paths": ["**"], "except_paths": ["a"]},
        {"deny": ["fs.read"], "paths": ["a"], "except_paths": ["**"]},
        {"deny": ["fs.read"], "paths": ["a"], "except_paths": ["/a"]},
    ],
)
def test_an_exception_that_cannot_work_is_refused_at_its_line(keys):
    with pytest.raises(ZagError) as caught:
        parse_policy(rule("a", **keys))
    assert caught.value.location.line == 3 + len(keys)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("password", [WORDS, "Zq8vT3kLm2Xw9Rb"])
def test_a_password_in_a_file_of_settings_is_redacted_and_nothing_else_is(form, password):
    clean = Redactor({}).text(form.replace("@", password))
    assert clean.replace("[redacted: password]", "@").replace("[redacted: secret]", "@") == form
    assert Redactor({}).text(clean) == clean


def test_a_docker_login_is_redacted():
    login = base64.b64encode(b"ann:cat").decode()
    assert Redactor({}).find(f'{{"auth": "{login}"}}')[0][:2] == (10, 10 + len(login))


@pytest.mark.parametrize("text", HARMLESS)
def test_text_that_only_resembles_settings_is_not_redacted(text):
    assert Redactor({}).text(text) == text


def test_the_log_redacts_for_a_caller_that_does_not(repo):
    with closing(RunLog(repo.root, "jenkins", {"A_PASSWORD": "jenkins", "B_PASSWORD": "failed"})) as run_log:
        stamp = run_log.stamp()
        run_log.record(
            run_events.ModelFailed(**stamp, problem=f"no {TOKEN}"),
            run_events.PolicyDecided(
                **stamp,
                request=Request("fs.read", TOKEN, command=("mysql", f"-p{WORDS}")),
                effect="deny",
                ground="",
            ),
            CommandStarted(**stamp, command=f"mysql -p{WORDS} > {TOKEN}", folder=TOKEN),
            run_events.ToolFinished(**stamp, tool="ls", outcome="failed"),
        )
        names = [run_log.store(each) for each in (TOKEN, b"\xff " + TOKEN.encode(), {"a": [f"x\n{TOKEN}"]})]
    assert TOKEN not in stored(repo) and WORDS not in stored(repo)
    assert (events(repo)[-1]["actor"], events(repo)[-1]["outcome"]) == ("agent:jenkins", "failed")
    assert read_object(repo.root, names[1]) == b"\xff [redacted: github-token]"
    assert json.loads(read_object(repo.root, names[2])) == {"a": ["x\n[redacted: github-token]"]}


def test_a_commands_end_may_differ_from_its_start_only_by_redaction():
    assert could_redact_to("serve abc --fast", "serve '[redacted: secret]' --fast")
    assert not could_redact_to("serve abc --fast", "rm '[redacted: secret]' --fast")
    assert not could_redact_to("serve abc --fast", "serve '[redacted: secret]' --slow")


@pytest.mark.slow
def test_a_policy_that_allows_the_read_sends_no_password_and_the_audit_still_pairs(repo):
    repo.write(".netrc", FORMS[1].replace("@", WORDS)).write("settings.xml", FORMS[15].replace("@", WORDS))
    workspace(repo.write(".pgpass", FORMS[8].replace("@", WORDS)), FILES, COMMANDS)
    lines = ["cat -n .netrc .pgpass settings.xml", f"echo x > {TOKEN}", f"true --password {WORDS} | cat"]
    lines += [f"echo machine a.b login c password {WORDS} > made", f"A_TOKEN={TOKEN} true"]
    asked = [call("read", path=".netrc"), call("grep", pattern="walrus|password")]
    run = ask(repo, [calls(*asked, *(call("bash", command=line) for line in lines))])
    assert "login ann" in run.results[0] and "shop:ann" in run.results[2]
    for text in (json.dumps(run.model.requests), stored(repo)):
        assert WORDS not in text and TOKEN not in text
    audit = repo.check("--select", "agent/undecided-action", "--select", "agent/decision-mismatch")
    assert [each["result"] for each in audit.json["checks"]] == ["passed", "passed"]


@pytest.mark.slow
def test_a_suggested_policy_denies_credentials_even_if_the_work_read_them(repo):
    workspace(repo.write(".netrc", "").write(".env.example", ""), FILES)
    ask(repo, [calls(call("read", path=".netrc"), call("read", path=".env.example"))])
    text = repo.run("replay", "--suggest").out
    reads = (Request("fs.read", path, agent="zag") for path in (".netrc", ".env.example"))
    assert [decide(parse_policy(text), each).effect for each in reads] == ["deny", "allow"]
    assert '# Rule "credential-files" denies 1 recorded request: fs.read (1).' in text


def broken_log(repo):
    run = repo.check("--select", "agent/broken-log")
    return run.status, run.json["checks"][0]["result"]


@pytest.fixture
def recorded(repo):
    ask(workspace(repo), [])
    repo.check("--select", "agent", "--record")
    return repo.commit()


@pytest.mark.slow
def test_a_log_that_git_clean_took_fails_until_a_person_accepts_the_loss(recorded):
    recorded.git("clean", "-qxfd")
    assert broken_log(recorded) == (1, "failed")
    assert "The log is gone" in recorded.run("card", "system").out
    recorded.check("--select", "agent", "--record")
    assert recorded.run("ledger", "acknowledge", "--log", "--reason", "We ran git clean.").status == 0
    assert broken_log(recorded)[0] == 0
    assert recorded.check("--select", "agent", "--record").status == 0
    ask(trust(recorded), [])
    assert recorded.check("--select", "agent/broken-log", "--record").status == 0
    recorded.commit().git("clean", "-qxfd")
    assert broken_log(recorded) == (1, "failed")


@pytest.mark.slow
def test_a_fresh_clone_in_the_same_folder_has_lost_nothing(recorded, tmp_path):
    shutil.move(recorded.root, tmp_path / "origin")
    subprocess.run(["git", "clone", "-q", tmp_path / "origin", recorded.root], check=True)
    assert broken_log(recorded)[1] == "not-tested"
    ask(trust(recorded), [])
    assert broken_log(recorded) == (0, "passed")


@pytest.mark.slow
def test_a_truncated_list_of_changes_is_flagged_in_the_log_and_on_the_card(repo):
    lines = ["touch one", "truncate -s 65M large", "touch two"]
    ask(workspace(repo), [calls(*(call("bash", command=line) for line in lines))])
    assert [each.get("changes_cut", False) for each in events(repo, "command.finished")] == [
        False,
        True,
        False,
    ]
    card = " ".join(repo.run("card", "system").out.split())
    assert "Files changed observed at least 3" in card and "files that are not counted" in card


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "DB_PASSWORD={} printenv DB_PASSWORD",
        "export PGPASSWORD={}; echo with $PGPASSWORD",
        "env DB_PASSWORD='{}' sh -c 'echo with $DB_PASSWORD'",
        "sh <<'EOF'\nDB_PASSWORD={}\necho with $DB_PASSWORD\nEOF",
    ],
)
def test_a_password_that_a_line_sets_is_redacted_from_its_output(repo, line):
    ask(workspace(repo), [call("bash", command=line.format("sunflower77"))])
    (finished,) = events(repo, "command.finished")
    assert b"[redacted" in read_object(repo.root, finished["output_object"])
    assert "sunflower77" not in stored(repo)
