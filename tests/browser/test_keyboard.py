"""The probes that use the keyboard, on many small pages in one scan with real Chromium."""

import json
import subprocess

import pytest
from PIL import Image

from tests.support.repos import BIN
from tests.support.sites import NEEDS_CHROMIUM, page, serving

pytestmark = NEEDS_CHROMIUM

RULES = TRAP, VISIBLE, COVERED, SHORTCUT = (
    "keyboard-trap focus-visible focus-covered character-shortcut".split()
)
LINK, END = '<a id="it" href="#">Cart</a>', '<a id="end" href="#">End</a>'
BARE = "#it { outline: none }"
HOLD_TAB = "event.key == 'Tab' && event.preventDefault()"
LINKS = "".join(f'<p><a href="#">Item {number}</a></p>' for number in range(60))
BAR = "#bar { position: fixed; left: 0; right: 0; height: 150px; background: #ddd } "


def styled(css, body=LINK):
    return page(body, f"<style>{css}</style>")


def shadow(html):
    return f'<div id="host"><template shadowrootmode="open">{html}</template></div>'


def frame(html):
    return f'<iframe id="frame" title="Cart" srcdoc="{html.replace(chr(34), "&quot;")}"></iframe>'


def editor(more="", text=""):
    field = f'<textarea id="it" onkeydown="{more}; window.free || {HOLD_TAB}"></textarea>'
    return f'<a href="#">Start</a>{text}{field}{END}'


def dialog(script="", attributes='role="dialog" aria-modal="true"', more=""):
    """Return a page with a dialog that keeps Tab within it, and a link without a focus ring behind it."""
    wrap = """box.addEventListener("keydown", (event) => { if (event.key != "Tab") return;
      event.preventDefault(); (document.activeElement == yes ? no : yes).focus() })"""
    box = f'<div id="box" {attributes}><button id="yes">Yes</button><button id="no">No</button>{more}</div>'
    return styled(BARE, f"{box}{LINK}<script>{wrap}; {script}</script>")


def on_key(script, body=""):
    return page(f'<p id="out"></p>{body}<script>addEventListener("keydown", (e) => {{ {script} }})</script>')


def radios(*attributes, ringed=(0,)):
    """Return a page with a group of radio buttons that have no size. The labels of some show their focus."""
    buttons = "".join(
        f"<input type=radio name=theme id=r-{'abcde'[n]} {each}>"
        f"<label for=r-{'abcde'[n]} {'class=ring' * (n in ringed)}>Theme</label>"
        for n, each in enumerate(attributes)
    )
    css = "input { position: absolute; width: 0; height: 0; opacity: 0 } :focus + .ring { outline: solid }"
    return styled(css, LINK + buttons + END)


# Real keys pass over #it, which a script can focus all the same.
PASSED_OVER = """<script>addEventListener("keydown", (e) => { if (!e.isTrusted) return;
  it.tabIndex = -1; setTimeout(() => it.removeAttribute("tabindex")) })</script>"""
FOOTER = styled(BAR + "#bar { bottom: 0 }", LINKS + "<div id=bar></div>")
ESCAPE = 'box.onkeyup = (event) => event.key == "Escape" && box.remove()'
ON_S = 'if (e.key == "s") out.append("Saved")'

# Each page, with the rule that it is about, and the outcome followed by the elements that have it.
CASES = {
    "ring": (page(LINK + "<button>Buy</button><input type=date><select></select>"), VISIBLE, "passed"),
    "no-stops": (page(), VISIBLE, "inapplicable"),
    "no-ring": (styled(BARE, LINK + END), VISIBLE, "failed #it"),
    "clear-ring": (styled("#it:focus { outline: 3px solid transparent }"), VISIBLE, "failed #it"),
    "white-ring": (styled("#it:focus { outline: 3px solid white }"), VISIBLE, "failed #it"),
    "faint-ring": (styled("#it:focus { outline: 3px solid #fdfdfd }"), VISIBLE, "undecided #it"),
    "constant-ring": (styled("#it { outline: 3px solid red; outline-offset: 0 }"), VISIBLE, "failed #it"),
    "clipped-ring": (
        styled("div { overflow: hidden } #it { display: block; outline-offset: 4px }", f"<div>{LINK}</div>"),
        VISIBLE,
        "failed #it",
    ),
    "off-screen": (styled("#it { position: absolute; left: -999px }"), VISIBLE, "failed #it"),
    "skip-link": (
        styled("#it { position: absolute; top: -99px; transition: top 9s } #it:focus { top: 0 }"),
        VISIBLE,
        "passed",
    ),
    "icon-not-loaded": (
        styled(BARE + "#it { padding: 9px } #it:focus { color: gold }", "<a id=it href=#><i></i></a>"),
        VISIBLE,
        "undecided #it",
    ),
    "see-through": (styled("#it { opacity: 0 }"), VISIBLE, "failed #it"),
    "on-parent": (styled(BARE + "main:focus-within { background: gold }"), VISIBLE, "passed"),
    "on-pseudo": (styled(BARE + '#it:focus::after { content: "<" }'), VISIBLE, "passed"),
    "on-label": (
        styled(
            "input { opacity: 0 } :focus + label { outline: solid }",
            "<input id=it type=checkbox><label for=it>Gift</label>",
        ),
        VISIBLE,
        "passed",
    ),
    "radio-checked": (radios("", "checked", "", ringed=[1]), VISIBLE, "passed"),
    "radio-checked-bare": (radios("", "checked", "", ringed=[]), VISIBLE, "failed #r-b"),
    "radio-between": (radios("", "", "", ringed=[0, 2]), VISIBLE, "passed"),
    "radio-first": (radios("", "", "", ringed=[2]), VISIBLE, "failed #r-a"),
    "radio-last": (radios("", "", ""), VISIBLE, "failed #r-c"),
    "radio-checked-disabled": (radios("", "", "checked disabled", ringed=[]), VISIBLE, "failed #r-a #r-b"),
    "radio-in-another-form": (
        radios("checked", "form=other") + "<form id=other></form>",
        VISIBLE,
        "failed #r-b",
    ),
    "passed-over": (styled(BARE, f"<a href=#>A</a>{LINK}{END}{PASSED_OVER}"), VISIBLE, "undecided #it"),
    "after-a-date": (styled(BARE, f"<input type=date>{LINK}<input type=date>"), VISIBLE, "failed #it"),
    "first-by-tabindex": (styled(BARE, END + "<a id=it href=# tabindex=1>Cart</a>"), VISIBLE, "failed #it"),
    "in-skipped-shadow": (
        page(END + shadow(f"<style>{BARE}</style>{END}{LINK}").replace(" id=", " tabindex=-1 id=", 1)),
        VISIBLE,
        "passed",
    ),
    "by-script": (
        styled(
            BARE,
            '<a id="it" href="#" onfocus="setTimeout(() => this.style.color = `red`, 300)" '
            'onblur="this.style.color = ``">Cart</a>',
        ),
        VISIBLE,
        "passed",
    ),
    "caret": (styled(BARE, "<input id=it>"), VISIBLE, "passed"),
    "no-caret": (styled(BARE + "#it { caret-color: transparent }", "<input id=it>"), VISIBLE, "failed #it"),
    "beside-a-spinner": (
        styled(BARE + "@keyframes go { to { margin-left: 99px } } h1 { animation: go 1s infinite }"),
        VISIBLE,
        "failed #it",
    ),
    "in-a-menu": (
        styled(
            BARE + "nav:not(:focus-within) #it { display: none }", f"<nav><a href=#>Menu</a> {LINK}</nav>"
        ),
        VISIBLE,
        "undecided #it",
    ),
    "only-dark": (
        styled(
            "#it:focus { outline: solid #000 }"
            "@media (prefers-color-scheme: dark) { html { background: #000 } }"
        ),
        VISIBLE,
        "failed #it",
    ),
    "in-shadow": (page(shadow(f"<style>{BARE}</style>{LINK}{END}")), VISIBLE, "failed #host #it"),
    "in-frame": (page(END + frame(f"<style>{BARE}</style>{LINK}{END}")), VISIBLE, "failed #frame #it"),
    "too-many": (page("<p><button>A</button></p>" * 1000 + END), VISIBLE, "undecided #end"),
    "one-among-thousands": (
        styled(".odd a { outline: none }", f"{LINKS * 40}<p class=odd><a href=#>Cart</a></p>{LINKS}"),
        VISIBLE,
        "failed p:nth-of-type(2402) > a",
    ),
    "behind-a-dialog": (dialog(ESCAPE), VISIBLE, "failed #it"),
    "behind-a-native-dialog": (
        styled(BARE, f"<dialog id=box><button>No</button></dialog>{LINK}<script>box.showModal()</script>"),
        VISIBLE,
        "failed #it",
    ),
    "footer": (FOOTER, COVERED, "failed"),
    "header": (
        styled(BAR + "#bar { top: 0 } main { padding-top: 150px }", LINKS + "<div id=bar></div>"),
        COVERED,
        "failed",
    ),
    "padded-header": (
        styled(
            BAR + "#bar { top: 0 } main { padding-top: 150px } html { scroll-padding-top: 160px; "
            "scroll-behavior: smooth }",
            LINKS + "<div id=bar></div>",
        ),
        COVERED,
        "passed",
    ),
    "clear-footer": (
        styled(BAR + "#bar { bottom: 0; background: none }", LINKS + "<div id=bar></div>"),
        COVERED,
        "passed",
    ),
    "misty-footer": (
        styled(BAR + "#bar { bottom: 0; opacity: .9 }", LINKS + "<div id=bar></div>"),
        COVERED,
        "undecided",
    ),
    "covered-and-passed-over": (
        styled(
            BAR + "#bar { top: 0 } #it { position: absolute; top: 50px } main { padding-top: 150px }",
            f"{LINK}{END}<div id=bar></div>{PASSED_OVER}",
        ),
        COVERED,
        "undecided #it",
    ),
    "editor-that-tab-skips": (
        page(editor().replace("<textarea", "<textarea tabindex=-1")),
        TRAP,
        "undecided #it",
    ),
    "free": (page(f'<input type=date onkeydown="0">{LINK}'), TRAP, "passed"),
    "editor": (page(editor()), TRAP, "failed #it"),
    "editor-with-escape": (page(editor("window.free ||= event.key == 'Escape'")), TRAP, "passed"),
    "editor-with-advice": (
        page(editor("window.free ||= event.altKey && event.key == 'q'", "<p>Leave with Alt + Q.</p>")),
        TRAP,
        "undecided #it",
    ),
    "editor-with-wrong-advice": (page(editor(text="<p>Leave with Alt + Q.</p>")), TRAP, "failed #it"),
    "only-forwards": (page(editor("window.free = event.shiftKey")), TRAP, "undecided #it #end"),
    "takes-it-back": (
        page(f'<a href=#>A</a><button id=it onblur="setTimeout(() => this.focus(), 200)">B</button>{END}'),
        TRAP,
        "failed #it",
    ),
    "two-that-swap": (
        page(f"<a href=#>A</a><input id=it onblur=b.focus()><input id=b onblur=it.focus()>{END}"),
        TRAP,
        "failed #it",
    ),
    "round-the-page": (
        page(LINK + f'<button onkeydown="{HOLD_TAB}; it.focus()">Last</button>'),
        TRAP,
        "undecided body",
    ),
    "frame-without-scripts": (
        page(frame(FOOTER).replace(" id=", " sandbox height=400 id=", 1)),
        COVERED,
        "failed",
    ),
    "dialog-that-signs-out": (
        dialog("out.onclick = () => box.remove()", more="<button id=out>Sign out</button>"),
        TRAP,
        "undecided #box",
    ),
    "trap-in-shadow": (page(shadow(editor())), TRAP, "failed #host #it"),
    "trap-in-frame": (page(frame(editor()) + END), TRAP, "failed #frame #it"),
    "dialog-with-escape": (dialog(ESCAPE), TRAP, "passed"),
    "dialog-with-button": (dialog("no.onclick = () => box.remove()"), TRAP, "passed"),
    "unmarked-dialog": (dialog("no.onclick = () => box.remove()", ""), TRAP, "passed"),
    "dialog-for-ever": (dialog(), TRAP, "failed #box"),
    "dialog-with-question": (dialog(more="<input>"), TRAP, "undecided #box"),
    "no-keys": (page(LINK), SHORTCUT, "inapplicable"),
    "letter": (on_key(ON_S), SHORTCUT, "failed body"),
    "slash": (on_key("if (e.keyCode == 191) it.focus()", "<input id=it>"), SHORTCUT, "failed body"),
    "by-class": (on_key('if (e.key == "?") out.hidden = !out.hidden'), SHORTCUT, "failed body"),
    "with-control": (on_key(f"if (e.ctrlKey) {ON_S}"), SHORTCUT, "passed"),
    "any-key": (on_key("out.textContent = Math.random()"), SHORTCUT, "passed"),
    "with-setting": (
        on_key(ON_S, "<label><input id=it type=checkbox>Use shortcuts</label>"),
        SHORTCUT,
        "undecided #it",
    ),
    "unseen-effect": (on_key('if (e.key == "s") e.preventDefault()'), SHORTCUT, "undecided body"),
}


def scan(folder, *pages, options=("--same-origin", "--no-screenshots")):
    chosen = [part for rule in RULES for part in ("--select", f"probe/{rule}")]
    command = [BIN / "zag-audit", "scan", *options, "--format", "json", *chosen]
    done = subprocess.run([*command, *pages], cwd=folder, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return {each["page"]: each for each in json.loads(done.stdout)["pages"]}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyboard")
    for name, (html, _, _) in CASES.items():
        (folder / f"{name}.html").write_text(html, "utf-8")
    return scan(folder, ".")


@pytest.mark.parametrize("name", CASES)
def test_each_page_has_its_outcome_and_fails_no_other_rule(pages, name):
    _, rule, expected = CASES[name]
    outcome, _, selectors = expected.partition(" ")
    assert pages[f"{name}.html"]["error"] is None
    results = {each["rule"].removeprefix("probe/"): each for each in pages[f"{name}.html"]["results"]}
    result = results.pop(rule)
    assert result["outcome"] == outcome, result
    if selectors:
        named = [each["selector"] for each in result["elements"] if each["outcome"] == outcome]
        assert " ".join(named) == selectors
    if "dialog" not in name:
        assert [each for each in results.values() if each["outcome"] == "failed"] == []


def test_a_covered_element_names_its_cover_and_the_direction(pages):
    for name, keys in (("footer", "Tab"), ("header", "Shift+Tab")):
        (element,) = (e for result in pages[f"{name}.html"]["results"] for e in result.get("elements", ()))
        assert element["detail"].startswith(f"After {keys}, it lies behind #bar.")


def test_a_radio_button_that_only_shift_tab_reaches_says_so(pages):
    for name, says_so in (("radio-first", False), ("radio-last", True)):
        (element,) = (e for result in pages[f"{name}.html"]["results"] for e in result.get("elements", ()))
        assert ("Shift+Tab stops here" in element["detail"]) == says_so


def test_a_frame_that_was_left_out_is_undecided(tmp_path):
    with serving(lambda _: page(LINK)) as server:
        (tmp_path / "a.html").write_text(page(f'<iframe id=it src="{server.origin}/"></iframe>'), "utf-8")
        results = scan(tmp_path, "a.html")["a.html"]["results"]
    assert [e["selector"] for each in results for e in each.get("elements", ())] == ["#it"] * 3


def test_a_frame_of_another_origin_is_walked_and_a_covered_element_is_pictured_covered(tmp_path):
    with serving(lambda _: page(editor())) as server:
        other = f'<iframe id=frame title=Notes src="{server.origin}/"></iframe>'
        (tmp_path / "a.html").write_text(FOOTER + other, "utf-8")
        results = scan(tmp_path, "a.html", options=())["a.html"]["results"]
    failed = {r["rule"]: e for r in results for e in r.get("elements", ()) if e["outcome"] == "failed"}
    assert failed[f"probe/{TRAP}"]["selector"] == "#frame #it"
    with Image.open(tmp_path / failed[f"probe/{COVERED}"]["screenshot"]) as picture:
        assert max(picture.getcolors(10**6))[1] == (221, 221, 221)


def test_no_key_of_a_probe_reaches_the_server(tmp_path):
    script = """const send = () => fetch("/delete").catch(() => addEventListener("online", send));
      no.onclick = () => (send(), box.remove()); addEventListener("keydown", (e) => e.key == "d" && send())"""
    with serving(lambda _: dialog(script)) as server:
        (result,) = scan(tmp_path, f"{server.origin}/").values()
    assert {each["rule"]: each["outcome"] for each in result["results"]}[f"probe/{TRAP}"] == "passed"
    assert "/delete" not in server.asked
