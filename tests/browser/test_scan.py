"""`scan` with real Chromium: which pages it finds, how it loads them, and what it reports."""

import json
import re
import shlex

import pytest
from PIL import Image

from tests.support.sites import NAMELESS_LINK, NEEDS_CHROMIUM, page, serving

pytestmark = NEEDS_CHROMIUM

LINK_TOKEN = "Zq7rT2mX9vKw"
FAINT = "p { color: #eee }"


def scan(repo, *arguments, **options):
    return repo.run("scan", "--format", "json", *arguments, **options)


def ledger_of(repo):
    return "".join(file.read_text() for file in repo.root.glob(".workspace/evidence/*.jsonl"))


def failures(run):
    """Return the rules that failed on each page, without those of level AAA."""
    return {
        each["page"]: [
            r["rule"] for r in each["results"] if r["outcome"] == "failed" and "enhanced" not in r["rule"]
        ]
        for each in run.json["pages"]
    }


def test_a_failure_is_a_finding_with_its_page_element_and_screenshot(repo):
    repo.write("dist/a.html", page('<div style="height: 3000px"></div>' + NAMELESS_LINK))
    run = scan(repo.write("dist/b.HTM", page()), "dist")
    assert (run.status, run.json["version"]) == (1, 1)
    assert failures(run) == {"dist/a.html": ["axe/link-name"], "dist/b.HTM": []}
    result = next(each for each in run.json["pages"][0]["results"] if each["rule"] == "axe/link-name")
    assert (result["act"], result["criteria"]) == (["c487ae"], ["2.4.4", "4.1.2"])
    (finding,) = run.json["findings"]
    assert (finding["path"], finding["severity"], finding["message"][-4:]) == ("dist/a.html", "error", ": a.")
    with Image.open(repo.root / finding["screenshot"]) as picture:
        assert any(red > 180 and green < 60 for _, (red, green, _) in picture.getcolors(10**6))
    assert ".workspace" not in repo.git("status", "--short")
    (result,) = repo.run("scan", "dist/a.html", "--format", "sarif").json["runs"][0]["results"]
    assert result["attachments"][0]["artifactLocation"]["uri"] == finding["screenshot"]


def test_pages_get_their_files_as_on_a_real_host(repo):
    links = {
        "rooted": "/css/faint.css",
        "relative": "../css/faint.css",
        "under-a-base": "/project/css/faint.css",
        "above-the-site": "../../shared/faint.css",
    }
    for name, href in links.items():
        repo.write(f"dist/docs/{name}.html", page(head=f'<link rel="stylesheet" href="{href}">'))
    repo.write("dist/index.html", page()).write("dist/css/faint.css", FAINT).write("shared/faint.css", FAINT)
    repo.write("dist/docs/lacking.html", page(head='<link rel="stylesheet" href="gone.css">'))
    refused = f'<link rel="stylesheet" href="/css/faint.css" integrity="sha256-{"A" * 43}=">'
    repo.write("dist/docs/refused.html", page(head=refused))
    run = scan(repo, "docs/*.html", "--select", "axe/color-contrast", cwd="dist")
    expected = {f"dist/docs/{name}.html": ["axe/color-contrast"] for name in links}
    assert failures(run) == expected | {"dist/docs/lacking.html": [], "dist/docs/refused.html": []}
    errors = [each["error"].split()[5] for each in run.json["pages"] if each["error"]]
    assert (run.status, errors) == (2, ["/docs/gone.css,", "/css/faint.css,"])


@pytest.mark.parametrize("flags", [(), ("--same-origin",)])
@pytest.mark.parametrize("tag", ['<link rel="stylesheet" href="{}">', '<script src="{}"></script>'])
def test_a_page_without_a_file_of_another_origin_is_no_evidence(repo, tag, flags):
    with serving(lambda _: (404, {})) as other:
        repo.write("a.html", page(head=tag.format(f"{other.origin}/look")))
        run = scan(repo, "a.html", "--record", *flags)
        assert (run.status, run.json["pages"][0]["missing"]) == (2, [f"{other.origin}/look"])
        assert '"result":"errored"' in ledger_of(repo).replace(" ", "")
        run = scan(repo, "a.html", "--record", *flags, "--allow-missing", f"{other.origin}/*")
    assert run.status == 0 and "--allow-missing" in ledger_of(repo)


def test_the_gate_names_the_key_that_lets_the_same_scan_pass(repo):
    repo.write("a.html", page(head='<script src="/stats.js"></script>'))
    assert scan(repo, "a.html", "--record").status == 2
    assert '"accessibility.allow-missing"' in repo.run("check").out
    repo.write("zag-audit.yaml", "accessibility: {allow-missing: [/stats.*]}")
    run = scan(repo, "a.html", "--record")
    assert (run.status, run.json["pages"][0]["missing"]) == (0, ["/stats.js"])
    assert "allow-missing" not in repo.run("check").out


def test_the_advice_on_missing_files_is_enough_for_all_pages_in_one_more_run(repo):
    repo.write("a.html", page(head='<script src="/[id].js"></script><script src="/stats.js"></script>'))
    repo.write("b.html", page(head='<script src="/stats.js"></script><script src="/chat.js"></script>'))
    command = "scan", "a.html", "b.html", "--select", "axe/image-alt", "--light-only"
    run = repo.run(*command)
    [advice] = re.findall(r"add its option: (.*)", run.out + run.err)
    assert (run.status, advice.count("--allow-missing")) == (2, 3)
    assert repo.run(*command, *shlex.split(advice)).status == 0


@pytest.mark.parametrize("frame", ["", '<iframe title="Map" srcdoc="Map"></iframe>'])
def test_the_baseline_outlasts_generated_names_and_holds_no_attribute(repo, frame):
    def build(number):
        images = f'<img id="ember{number}" width=9><img class="css-{number}x" width=9><img id="logo" width=9>'
        links = "".join(f'<a href="/{name}" style="padding: 20px"></a>' for name in ("diagnosis", "salary"))
        return repo.write("a.html", page(images + links + frame))

    run = scan(build(7), "a.html", "--record")
    assert run.rules.count("axe/image-alt") == 3 and "#logo" in ledger_of(repo)
    assert [word for word in ("diagnosis", "salary", "ember7") if word in ledger_of(repo)] == []
    assert repo.run("baseline").status == scan(build(8), "a.html").status == 0


@pytest.mark.parametrize(
    ("name", "light", "dark"),
    [
        ("theme", "light", "dark"),
        ("ui", '{"mode":"light"}', '{"mode":"dark"}'),
        ("darkMode", "false", "true"),
    ],
)
@pytest.mark.parametrize("in_cookie", [False, True])
def test_a_stored_choice_of_scheme_hides_neither_scheme(repo, name, light, dark, in_cookie):
    stored = 'document.cookie.split("=")[1]' if in_cookie else f"localStorage.{name}"
    faults = json.dumps({light: "<img width=9 height=9>", dark: NAMELESS_LINK})
    html = page(f"<script>document.write({faults}[{stored}])</script>")
    with serving(lambda _: html) as server:
        item = {"name": name, "value": dark if in_cookie else light}
        cookies = [item | {"domain": "127.0.0.1", "path": "/"}] * in_cookie
        origins = [{"origin": server.origin, "localStorage": [item]}] * (not in_cookie)
        repo.write("../state.json", json.dumps({"cookies": cookies, "origins": origins}))
        pages, rules = (f"{server.origin}/a", f"{server.origin}/b"), "axe/image-alt,axe/link-name"
        run = scan(repo, *pages, "--state", "../state.json", "--select", rules, "--jobs", "1")
    found = [(each["rule"], each["hint"].startswith("In the dark")) for each in run.json["findings"]]
    assert sorted(found) == [("axe/image-alt", False)] * 2 + [("axe/link-name", True)] * 2


def test_a_page_cannot_read_the_rest_of_the_repository(repo):
    script = """<script>for (const path of ["/notes.txt", "/.env", "/%2e%2e/notes.txt", "/own.txt"])
      fetch(path).then(r => r.ok && document.querySelector("main").insertAdjacentHTML("beforeend",
        `<img id="${path.replace(/\\W/g, "")}" width=9 height=9>`))</script>"""
    repo.write("dist/index.html", page(script)).write("notes.txt", "a").write("dist/.env", "b")
    run = scan(repo.write("dist/own.txt", "c"), "dist", "--select", "axe/image-alt")
    assert [each["message"].split()[-1] for each in run.json["findings"]] == ["#owntxt."]


def test_the_dark_scheme_frames_and_late_content_are_tested(repo):
    dark, image = "@media (prefers-color-scheme: dark)", "<img width=9 height=9>"
    is_dark, text = 'matchMedia("(prefers-color-scheme: dark)").matches', 'document.querySelector("p")'
    remembers = f"""const scheme = localStorage.scheme ??= {is_dark};
      addEventListener("pagehide", () => localStorage.scheme = scheme);
      if (String(scheme) === "true") {text}.style.color = '#eee'"""
    draws_late = f'setTimeout(() => document.body.innerHTML = "{image}", 1200)'
    pages = {
        "colours": page(head=f"<style>{dark} {{ {FAINT} }}</style>"),
        "script": page(f'<script>if ({is_dark}) {text}.style.color = "#eee"</script>'),
        "shape": page(image, f"<style>img {{ display: none }} {dark} {{ img {{ display: block }} }}</style>"),
        "remembers": page(f"<script>{remembers}</script>"),
        "slow": page().partition("<main>")[0] + f"Loading…<script>{draws_late}</script>",
        "frame": page(f'<iframe title="Map" sandbox="allow-scripts" srcdoc="{image}"></iframe>'),
        "late": page(f'<script>fetch("x.txt").then(() => {text}.innerHTML = "{image}")</script>'),
        "policy": page(image, "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'\">"),
        "stores": page('<script>if (localStorage.a) document.write("<img>"); localStorage.a = 1</script>'),
    }
    for name, html in (*pages.items(), ("stores-again", pages["stores"])):
        repo.write(f"web/{name}.html", html)
    run = scan(repo, "web", "--select", "axe/color-contrast,axe/image-alt", "--jobs", "1")
    assert {name[4:-5]: rules for name, rules in failures(run).items()} == {
        **{name: ["axe/color-contrast"] for name in ("colours", "script", "remembers")},
        **{name: ["axe/image-alt"] for name in ("shape", "frame", "late", "policy", "slow")},
        **{name: [] for name in ("stores", "stores-again")},
    }
    assert run.json["findings"][0]["hint"].startswith("In the dark scheme.")
    repo.write("../state.json", '{"cookies": []}')
    run = scan(repo, "web/remembers.html", "--select", "axe/color-contrast", "--state", "../state.json")
    assert run.rules == ["axe/color-contrast"]


def test_a_page_that_does_not_load_is_an_error_and_the_rest_go_on(repo):
    answers = {
        "/hangs": page("<script>for (;;);</script>"),
        "/loops": (302, {"Location": "/loops"}),
        "/refreshes": page(head='<meta http-equiv="refresh" content="0">'),
        "/asks": page("<script>confirm('Sure?')</script>"),
        "/gone": (404, {}),
        "/private": (302, {"Location": "/sign-in"}),
        "/throws": "<!doctype html><title>App</title><div id=app></div><script>absent()</script>",
        "/moved": (302, {"Location": "/fine"}),
    }
    others = {"/sign-in": page('<input type="password">'), "/fine": page(NAMELESS_LINK)}
    with serving(lambda request: (answers | others).get(request.path, (404, {}))) as server:
        pages = [server.origin + path for path in answers]
        run = scan(repo, *pages, "--timeout", "12", "--select", "axe/link-name")
    errors = [each["error"] for each in run.json["pages"]]
    expected = [
        "in time (12 s)",
        "in a loop",
        "in a loop",
        "dialog",
        "status 404",
        "sign-in page",
        "drawn nothing",
    ]
    assert run.status == 2 and all(
        words in str(error) for words, error in zip(expected, errors, strict=False)
    ), errors
    assert (errors[-1], failures(run)[pages[-1]]) == (None, ["axe/link-name"])
    assert run.json["pages"][-1]["redirected_to"] == f"{server.origin}/fine"


def test_same_origin_lets_no_request_reach_another_origin(repo):
    with serving(lambda _: (404, {})) as other:
        reaching = f"""<img alt="" src="{other.origin}/image"><img alt="" src="/away">
          <iframe title="Other" src="{other.origin}/frame"></iframe>
          <script>new WebSocket("{other.origin.replace("http", "ws")}/socket")</script>"""
        away = (302, {"Location": f"{other.origin}/redirected"})
        with serving(lambda request: away if request.path == "/away" else page(reaching)) as own:
            run = scan(repo, own.origin, "--same-origin", "--select", "axe/link-name")
            assert (run.status, other.asked) == (0, [])
            led_away = scan(repo, f"{own.origin}/away", "--same-origin")
            assert (led_away.json["pages"][0]["error"], other.asked) == (
                "It redirects to another origin.",
                [],
            )
            assert {each.rpartition("/")[2] for each in run.json["pages"][0]["left_out"]} >= {
                "image",
                "frame",
            }
            scan(repo, own.origin, "--select", "axe/link-name")
    assert {"/image", "/redirected", "/socket"} <= set(other.asked)


def test_a_signed_in_state_is_used_and_stays_out_of_the_ledger(repo):
    session, token = "plain-looking-session", "a1b2c3d4e5f6"

    def answer(request):
        is_known = session in request.headers.get("Cookie", "")
        link = f'<a href="/?token={LINK_TOKEN}" style="padding: 20px"></a><a href="/">Start</a>'
        body = f'<img id="{session}" width=9><img id="x{token}" width=9>{link}'
        body += '<img id="diagnosis" width=9><button aria-label="Open">Your diagnosis</button>'
        return page(body) if is_known else (403, {})

    cookie = {"name": "id", "value": session, "domain": "127.0.0.1", "path": "/"}
    repo.write("../state.json", "\ufeff" + json.dumps({"cookies": [cookie], "origins": []}))
    with serving(answer) as server:
        run = repo.run(
            "scan", f"{server.origin}/cart?token={token}&tab=all", "--state", "../state.json", "--record"
        )
    ledger = ledger_of(repo)
    assert run.status == 1 and "image-alt" in ledger and "tab=all" in ledger, run.err
    assert [each for each in (session, token, LINK_TOKEN) if each in ledger + run.out] == []
    assert "diagnosis" in run.out and "diagnosis" not in ledger


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "There is no page to scan."),
        (["dist"], '"dist" names no page.'),
        (["http://127.0.0.1:port/"], "no valid address"),
        (["a.html", "!*.html"], "Every page is left out."),
        (["a.html", "--select", "axe/link-nam"], "axe/link-name"),
        (["a.html", "--record", "--select", "axe"], "Only a whole scan"),
        (["a.html", "--state", "a.html"], "a.html:1:1"),
    ],
)
def test_bad_arguments_are_named(repo, arguments, words):
    run = repo.write("a.html", page()).run("scan", *arguments)
    assert run.status == 2 and words in run.err, run.err
