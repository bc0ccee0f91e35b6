"""The table of axe-core's rules against the installed library, and what we change in how it runs."""

import json
import re
from urllib.parse import unquote

from tests.support.sites import NEEDS_CHROMIUM, page, serving
from zag_audit.readers.accessibility.page_rules import AXE, page_rules

pytestmark = NEEDS_CHROMIUM

LOCK = "@media (orientation: portrait) { main { transform: rotate(90deg) } }"


def test_the_table_has_the_rules_and_criteria_of_the_installed_library(repo):
    script = """<script>const rules = window[Symbol.for("zag")].axe.library().getRules();
      for (const { ruleId, tags } of rules) fetch("/rule?" + JSON.stringify([ruleId, tags]))</script>"""
    with serving(lambda request: page(script) if request.path == "/" else "") as server:
        repo.run("scan", f"{server.origin}/", "--select", "axe/image-alt", "--light-only", "--same-origin")
    installed = dict(json.loads(unquote(path[6:])) for path in server.asked if path.startswith("/rule?"))

    def facts(tags):
        criteria = [".".join(m.groups()) for tag in tags if (m := re.fullmatch(r"wcag(\d)(\d)(\d+)", tag))]
        levels = [m[1].upper() for tag in tags if (m := re.fullmatch(r"wcag2\d?(a+)(-obsolete)?", tag))]
        return min(levels, default=""), sorted(criteria)

    table = {r.name: (r.level, sorted(r.criteria)) for r in page_rules().values() if r.tool == AXE}
    assert table == {name: facts(tags) for name, tags in installed.items()}


def test_each_corrected_check_fails_what_a_browser_shows_to_be_wrong_and_no_more(repo):
    refresh, viewport = '<meta http-equiv="refresh" content="{}">', '<meta name="viewport" content="{}">'
    tight = '<div style="letter-spacing: 1px !important">{}</div>'
    frame = '<iframe title="Map" tabindex="-1" srcdoc="<a href=#>North</a>"></iframe>'
    modal = '<dialog id="ask">Ready?</dialog><script>ask.showModal()</script>'
    cases = {
        "css-orientation-lock": [
            (page(), "passed"),
            (page(frame), "passed"),
            (page(head='<style>@import "gone.css";</style>'), "passed"),
            (page(head=f"<style>{LOCK}</style>"), "failed"),
            (page(head='<style>@import "lock.css";</style>'), "failed"),
            (page(head=f"<style>@layer base {{ {LOCK} }}</style>"), "failed"),
        ],
        "meta-refresh": [
            (page(head=refresh.format("soon") + refresh.format(900)), "failed"),
            (page(head=refresh.format(99999) + refresh.format(900)), "passed"),
        ],
        "avoid-inline-spacing": [
            (page(tight.format("<p>Rye</p>")), "failed"),
            (page(tight.format('<p style="letter-spacing: 4px">Rye</p>')), "passed"),
        ],
        "meta-viewport": [
            (page(head=viewport.format("user-scalable=false")), "failed"),
            (page(head=viewport.format("user-scalable = yes, maximum-scale=5")), "passed"),
        ],
        "color-contrast": [
            (page('<p style="color: #ccc">Rye ------------------------------------</p>'), "failed"),
            (page('<p style="color: #ccc">---------- o ----------</p>'), "undecided"),
        ],
        "frame-focusable-content": [(page(frame), "failed"), (page(frame + modal), "inapplicable")],
    }
    repo.write("web/lock.css", LOCK).write("web/map.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    repo.write("web/picture.html", page('<iframe title="Map" src="map.svg"></iframe>'))
    expected = {}
    for rule, pages in cases.items():
        for number, (html, outcome) in enumerate(pages):
            repo.write(f"web/{rule}-{number}.html", html)
            expected[f"web/{rule}-{number}.html", f"axe/{rule}"] = outcome
    select = ",".join(f"axe/{rule}" for rule in cases)
    flags = "--light-only", "--no-screenshots", "--allow-missing", "/gone.css", "--format", "json"
    run = repo.run("scan", "web", "--select", select, *flags)
    found = {(each["page"], r["rule"]): r["outcome"] for each in run.json["pages"] for r in each["results"]}
    assert {key: found.get(key) for key in expected} == expected
    assert not any(each["error"] for each in run.json["pages"])
