"""Tests that an accessibility tree counts only while the files that its page loaded are unchanged."""

import json
import shutil
import threading
from datetime import date, timedelta
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.slow
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")

RULE = "a11y/missing-name"
BUTTON = "<button>Save</button>\n"
SITE = {
    "web/index.html": """<!doctype html><link rel=stylesheet href="../dist/main.css?v=2">
<script src="my app.js"></script><img alt=Logo src=logo.svg><iframe title=Help src=help.html></iframe>
<button>Save</button>\n""",
    "dist/main.css": '@import "more.css";\n@font-face { font-family: A; src: url(a.woff2) }\n*{font:9px A}',
    "dist/more.css": "p { margin: 0 }\n",
    "dist/a.woff2": "no real\r\nfont\0",
    "web/my app.js": "let a;\n",
    "web/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>\n',
    "web/help.html": "<script src=help.js></script><p>Help\n",
    "web/help.js": "let b;\n",
}


@pytest.fixture
def site(repo):
    for name, text in SITE.items():
        repo.write(name, text)
    return repo.write(".gitignore", "dist/\n").commit()


@pytest.fixture
def address(repo):
    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/app"):
                super().do_GET()
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            links = f'<a href="{self.path}">Again</a> <a href="//me:hunter2@localhost/">Home</a>'
            self.wfile.write(f"<h1>{self.path}</h1>{BUTTON}{links}".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=repo.root)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def take(repo, page, *flags):
    run = repo.run("snapshot", page, "--out", "home.a11y.json", *flags)
    assert (run.status, run.err) == (0, "")
    return json.loads(repo.read("home.a11y.json"))


def gaps(repo, *arguments):
    run = repo.check("--select", RULE, *arguments)
    assert (run.status, run.result(RULE)) == (0, "passed")
    return " ".join(run.json["checks"][0]["partial_because"])


def write_tree(repo, **keys):
    root = {"role": "button", "name": "Save"}
    return repo.write("home.a11y.json", json.dumps({"version": 1, **keys, "root": root}))


def digest_of(text):
    return sha256(text.encode()).hexdigest()


@needs_chromium
def test_a_tree_follows_each_file_that_its_page_loaded_or_missed(site):
    site.write("web/index.html", SITE["web/index.html"] + "<script src=later.js></script>")
    run = site.run("snapshot", "web/index.html")
    assert (run.status, run.out, "later.js, so it may not look" in run.err) == (2, "", True)
    tree = take(site, "web/index.html", "--allow-missing", "*/later.js")
    assert (tree["files"].keys(), tree["files"]["web/later.js"]) == ({*SITE, "web/later.js"}, None)
    assert tree.keys() == {"version", "source", "sha256", "files", "root"}
    assert gaps(site.write("README.md", "Hello.")) == ""
    for name in SITE:
        before = site.read(name)
        assert gaps(site.write(name, before + " ")).startswith(f"{name} has changed")
        site.write(name, before)
    assert gaps(site.write("web/later.js", "")).startswith("web/later.js has changed")
    (site.root / "web/index.html").unlink()
    assert "web/index.html, which the repository no longer has" in gaps(site)


@needs_chromium
def test_neither_the_folder_nor_the_spelling_nor_line_ends_change_a_tree(site, tmp_path):
    take(site, "web/index.html")
    (tmp_path / "link").symlink_to(site.root)
    for folder, page in (("web", "index.html"), ("..", f"{(tmp_path / 'link/web/index.html').as_uri()}#top")):
        assert site.run("snapshot", page, cwd=folder).out == site.read("home.a11y.json")
    site.commit().git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone")
    assert "\r\n" in site.read("../clone/web/index.html")
    assert "dist/main.css" in gaps(site, "--root", "../clone")
    shutil.copytree(site.root / "dist", tmp_path / "clone/dist")
    assert gaps(site, "--root", "../clone") == ""


@needs_chromium
def test_a_static_server_gives_a_tree_that_is_bound_to_the_files_it_served(site, address):
    tree = take(site, f"http://{address}/web")
    assert (tree["files"].keys(), tree.keys()) == (SITE.keys(), {"version", "source", "files", "root"})
    assert gaps(site.write("README.md", "Hello.")) == ""
    assert gaps(site.write("dist/more.css", "")).startswith("dist/more.css has changed")


@needs_chromium
@pytest.mark.parametrize("script", ["../outside.js", "http://{address}/app.js"])
def test_a_page_that_loads_something_else_is_bound_to_the_whole_repository(repo, address, script):
    repo.write("../outside.js", "").write("server.py", "a\n")
    repo.write("page.html", f"<script src={script.format(address=address)}></script>{BUTTON}")
    tree = take(repo, "page.html", "--allow-missing", "http:*")
    assert (list(tree["files"]), "expires" in tree) == (["page.html"], False)
    repo.commit().check("--record")
    assert take(repo, "page.html", "--allow-missing", "http:*") == tree
    assert gaps(repo.write("server.py", "a\r\n")) == ""
    assert gaps(repo.write("server.py", "b\n")).startswith("the repository has changed")


@needs_chromium
def test_a_page_that_a_server_builds_expires_and_leaves_its_secrets_out(repo, address):
    secrets = ["hunter2", "0123456789abcdefgh", "opensesame", "f00dfeed"]
    page = "http://me:{}@{address}/app/{}/?token={}#access={}".format(*secrets, address=address)
    tree = take(repo.write("server.py", "a"), page)
    assert [secret for secret in secrets if secret in repo.read("home.a11y.json")] == []
    assert tree["source"] == f"http://{address}/app/…/"
    last = date.fromisoformat(tree["expires"])
    assert (last - date.today()).days in (29, 30)  # midnight may have passed
    assert gaps(repo, "--as-of", str(last)) == ""
    assert f"expired on {last}" in gaps(repo, "--as-of", str(last + timedelta(days=1)))
    assert gaps(repo.write("server.py", "b")).startswith("the repository has changed")


@needs_chromium
def test_a_page_that_loads_a_pointer_gives_no_tree(site):
    site.write("web/logo.svg", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n")
    run = site.run("snapshot", "web/index.html")
    assert (run.status, run.out, "git lfs pull" in run.err) == (2, "", True)


@pytest.mark.parametrize(
    "page, counts",
    [
        ('<style>p { background: url("data:,") }</style><a href=b.html>B</a><img src="data:,">', True),
        ("<link rel=canonical href=b.html><svg><use href='#icon'/></svg><p onclick=go()>", True),
        ("<LINK href=a.css\nrel=StyleSheet>", False),
        ("<style>@import 'a.css';</style>", False),
        ("<p style='background: url( a.png )'>", False),
        ("<img src = a.png>", False),
        ("<script>import('./a.js')</script>", False),
        ("<body onload=go()>", False),
    ],
)
def test_a_tree_that_lists_no_files_counts_only_if_its_page_loads_none(repo, page, counts):
    write_tree(repo, source="a.html", sha256=digest_of(page)).write("a.html", page)
    unlisted = "home.a11y.json does not list the files that its page loads, so take a new snapshot"
    assert gaps(repo) == ("" if counts else unlisted)


@pytest.mark.parametrize(
    "keys, gap",
    [
        ({}, ""),
        ({"source": "Settings screen"}, ""),
        ({"source": "http://localhost/", "expires": "2099-01-01"}, ""),
        ({"source": "http://localhost/"}, "does not list"),
        ({"source": "file:///a.html", "files": {}}, "does not list"),
        ({"source": "gone.html", "sha256": digest_of(BUTTON)}, "no longer has"),
        ({"source": "../a.html", "sha256": digest_of(BUTTON)}, "no longer has"),
        ({"files": {"a\0b": "0", "c" * 300: "0", "": "0"}}, "no longer has"),
    ],
)
def test_a_tree_with_no_page_to_compare_counts_only_if_it_names_none(repo, keys, gap):
    found = gaps(write_tree(repo.write("../a.html", BUTTON), **keys))
    assert gap in found if gap else found == ""


def test_a_recorded_pass_ends_with_a_change_to_an_ignored_file_or_on_its_last_day(repo):
    def status(*arguments):
        run = repo.run("evidence", "acme/r", "--format", "json", *arguments)
        return run.json["requirements"][0]["status"]

    standard = "id: acme, title: Acme, edition: '1', status: published, enforcement: required"
    requirement = f"id: r, statement: It holds., checks: [{RULE}]"
    repo.write("standards/registry/acme.yaml", f"{{{standard}, requirements: [{{{requirement}}}]}}")
    repo.config("standards: [acme]").write(".gitignore", "dist/").write("dist/a.css", "a")
    write_tree(repo, files={"dist/a.css": digest_of("a")}, expires="2099-01-01").commit().check("--record")
    assert (status(), status("--as-of", "2099-01-02")) == ("passed", "stale")
    repo.write("dist/a.css", "b")
    assert status() == "stale"
    assert [each["status"] for each in repo.check("--release").json["obstacles"]] == ["not-tested"]
