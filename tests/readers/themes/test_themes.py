"""Tests that the contrast of pairs is measured rightly in stylesheets, tokens, editor themes and palettes."""

import json
import os
import pty
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import corpora
from zag_audit.core import notation
from zag_audit.readers.themes.color import Color, contrast, nearest_passing
from zag_audit.readers.themes.color_parser import parse_color


def pairs(repo, name, text, *arguments):
    run = repo.write(name, text).run("contrast", name, "--format", "json", *arguments)
    assert run.status < 2, run.err
    return run.json["pairs"]


def colours(found):
    return {pair["theme"]: (pair["text_color"], pair["background_color"]) for pair in found}


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (".dark { --card: #000; }", {".dark": ("#111111", "#000000")}),
        ("[data-theme='x'] { --ink: #333; }", {'[data-theme="x"]': ("#333333", "#ffffff")}),
        ("@layer a { :root { --card: #000; } }", {}),
        ("@layer a { :root { --card: #eee !important; } }", {":root": ("#111111", "#eeeeee")}),
        (":root { &.dark { --card: #000; } }", {":root.dark": ("#111111", "#000000")}),
        (
            ":root { --card: light-dark(#fff, #222); }",
            {":root (prefers-color-scheme: dark)": ("#111111", "#222222")},
        ),
        (".a { --ink: initial; }", {".a": ("#ff0000", "#ffffff")}),
        (".a { --card: 0 0% 20%; }", {".a": ("#111111", "#333333")}),
        (".a { --card: 0, 128, 0; }", {".a": ("#111111", "#008000")}),
        (".a { --card: color-mix(in srgb, #000 20%, white); }", {".a": ("#111111", "#cccccc")}),
    ],
)
def test_each_selector_or_condition_that_changes_a_pair_gives_a_theme(repo, css, expected):
    root = ":root { --ink: #111; --card: #fff; --card-foreground: var(--ink, red); }\n"
    assert colours(pairs(repo, "a.css", root + css)) == {":root": ("#111111", "#ffffff")} | expected


@pytest.mark.parametrize(
    ("declarations", "said"),
    [
        ("--fg: var(--none); --bg: #fff", "--none is not defined"),
        ("--fg: var(--fg, #000); --bg: #fff", "loop"),
        ("--fg: #12345; --bg: #fff", "not a colour"),
        ("--fg: #000; --bg: #fff8", "see-through"),
        ("--fg: CanvasText; --bg: #fff", "depends on the user's system"),
        ("--fg: #000", "does not define it"),
        ("--other: #000", "No theme defines"),
        (
            "--bg: #fff; --v40: 1;--fg: var(--v0);"
            + "".join(f"--v{n}: var(--v{n + 1}) var(--v{n + 1});" for n in range(40)),
            "limit",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_colour_that_cannot_be_worked_out_is_a_finding(repo, declarations, said):
    repo.write("a.css", f":root {{ {declarations} }}")
    run = repo.config("themes: [{path: a.css, pairs: [{text: --fg, background: --bg}]}]").check()
    assert (run.rules, run.result("theme/contrast")) == (["theme/unresolved-color"], "not-tested")
    assert said in run.json["findings"][0]["message"]


LISTED = "pairs: [{text: --ink, background: --card}]"


def gaps(run):
    return next(c["partial_because"] for c in run.json["checks"] if c["rule"] == "theme/contrast")


@pytest.mark.parametrize(
    ("entries", "rules"),
    [
        (LISTED, ["theme/contrast"]),
        (f"{LISTED}, conventions: false", []),
        (f"{LISTED}, conventions: true", ["theme/contrast"]),
        (f"{LISTED}, conventions: null", ["theme/contrast"]),
        ("pairs: [{text: --card-fg, background: --card}]", ["theme/contrast"]),
    ],
)
def test_in_the_config_only_conventions_false_switches_off_the_pairs_found_by_name(repo, entries, rules):
    repo.write("a.css", ":root { --ink: #000; --card: #fff; --card-fg: #999; --box: 1px; --box-content: 0 }")
    run = repo.config(f"themes: [{{path: a.css, {entries}}}]").check("--select", "theme")
    assert (run.rules, gaps(run)) == (rules, [])


def test_a_pair_on_the_command_line_switches_off_the_pairs_found_by_name(repo):
    repo.write("a.css", ":root { --ink: #000; --card: #fff; --card-fg: #999; }")
    run = repo.run("contrast", "a.css", "--pair", "--ink", "--card", "--format", "json")
    assert (run.status, len(run.json["pairs"]), gaps(run)) == (0, 1, [])


@pytest.mark.parametrize(
    "rule",
    [
        ":root { --a-color: inherit; --a-bg: #fff; }",
        ".a { --a-color: currentColor; --a-bg: #fff; }",
        ":root { --a-color: #000; --a-bg: transparent; }",
        ".a { --a-color: #000; --a-bg: #0001; }",
    ],
)
def test_a_colour_that_depends_on_where_it_is_used_is_unresolved(repo, rule):
    run = repo.write("a.css", rule).run("contrast", "a.css", "--format", "json")
    assert (run.status, run.rules) == (1, ["theme/unresolved-color"])


INHERITING = ":root { --ink: #111; --card: #fff; --card-foreground: var(--ink); }"
# A rule, the elements under the root that it takes, and the text colour of the innermost.
BELOW_THE_ROOT = [
    (".a .b { --ink: #eee; --card: #000 }", "<body><p class=a><b class=b>", "#111111"),
    (".a { & > .b { --ink: #eee; --card: #000 } }", "<body><p class=a><b class=b>", "#111111"),
    (".b:is(.a *) { --ink: #eee; --card: #000 }", "<body><p class=a><b class=b>", "#111111"),
    (".a + .b { --ink: #eee; --card: #000 }", "<body><i class=a></i><b class=b>", "#111111"),
    ("body.a { --ink: #eee; --card: #000 }", "<body class=a><b>", "#111111"),
    ("body { --ink: #eee; --card: #000 }", "<body><b>", "#111111"),
    ("* { --card: #000 }", "<body><b>", "#111111"),
    ("b { --ink: #eee; --card: #000 }", "<body><b>", "#111111"),
    (".a { --ink: #222 } .a .b { --ink: #eee; --card: #000 }", "<html class=a><b class=b>", "#222222"),
    (
        ".b { --card-foreground: var(--ink) } .a .b { --ink: #eee; --card: #000 }",
        "<body><p class=a><b class=b>",
        "#eeeeee",
    ),
    (
        "#a { --card-foreground: red } #a .b { --card: #000 } .b { --card-foreground: #333 }",
        "<body><p id=a><b class=b>",
        "#333333",
    ),
]


@pytest.mark.parametrize(("css", "_", "text"), BELOW_THE_ROOT)
def test_an_element_below_the_root_inherits_computed_values(repo, css, _, text):
    found = colours(pairs(repo, "a.css", INHERITING + css)).values()
    assert [each for each in found if each[1] == "#000000"] == [(text, "#000000")]


def test_a_disabled_control_is_exempt_and_an_empty_layer_keeps_its_place(repo):
    css = """@layer b { p { margin: 0 } }
    @layer a { .btn { --btn-fg: #111; --btn-bg: #fff } } @layer b { .btn { --btn-fg: #eee } }
    .btn:disabled, .btn-disabled, .btn:has(> [disabled]) { --btn-fg: #ccc; --btn-bg: #ddd }"""
    assert colours(pairs(repo, "a.css", css)) == {".btn": ("#111111", "#ffffff")}


def tokens(**values):
    return {name: {"value": value, "type": "color"} for name, value in values.items()}


def in_folder(repo, files):
    for name, content in files.items():
        repo.write(f"d/{name}", content if isinstance(content, str) else json.dumps(content))
    run = repo.run("contrast", "d", "--format", "json")
    assert run.status < 2, run.err
    return run


def left_out(run):
    return [each["reason"] for check in run.json["checks"][:1] for each in check["skipped"]]


CSS = ":root { --ink: #000; --bg: #fff; --fg: var(--ink) }"
TOKENS = tokens(ink="#000", bg="#fff", fg="{ink}")
PALETTE = "colors.primary = {background = '#000000', foreground = '#ffffff'}"


@pytest.mark.parametrize(
    ("files", "blamed"),
    [
        ({"a.css": CSS, "b.css": ".dark { --bg: #111 }"}, "b.css"),
        ({"a.css": CSS, "b.css": ":root { --bg: #111 }"}, "b.css"),
        ({"a.css": CSS, "b.css": ".pale { --ink: #eee }"}, "b.css"),
        ({"a.css": CSS, "copy.css": CSS, "b.css": ".x { --x-fg: var(--ink); --x-bg: #111 }"}, "b.css"),
        ({"a.json": TOKENS, "b.json": tokens(bg="#111")}, "b.json"),
        ({"a.json": TOKENS | {"bg": {"value": "#111", "type": "colour"}}}, "a.json"),
        ({"a.json": TOKENS, "b.json": tokens(ink="#eee")}, "a.json"),
        ({"a.css": CSS, "b.json": {"name": "S", "background": "#000", "foreground": "#111"}}, "b.json"),
        ({"a.css": CSS, "b.yml": "fg: {value: '#111'}\nbg: {value: '#000'}"}, "b.yml"),
        (
            {"a.toml": f"general.import = ['b.toml']\n{PALETTE}", "b.toml": "colors.normal.red = '#110000'"},
            "b.toml",
        ),
        (
            {
                "alacritty.toml": "import = ['b.toml', 'alacritty.toml']\n"
                "colors.primary.foreground = '#111111'",
                "b.toml": PALETTE,
            },
            "alacritty.toml",
        ),
    ],
)
def test_a_failing_pair_is_found_whichever_files_hold_it(repo, files, blamed):
    findings = in_folder(repo, files).json["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [("theme/contrast", f"d/{blamed}")]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.css": '@import "lost.css";' + CSS}, 'imports "lost.css"'),
        ({"a.css": "@import url(https://example.com/a.css);" + CSS}, "not a local file"),
        ({"a.css": CSS + ".a { color: red\n--fg: #eee }"}, "a.css:2 has no semicolon before --fg"),
        ({"a.css": CSS + "@utility pale { --fg: #eee }"}, "@utility"),
        ({"a.toml": f"import = ['~/b.toml']\n{PALETTE}"}, 'imports "~/b.toml"'),
        (
            {
                "a.css": CSS,
                "b.css": ":root { --ink: #222; --bg: #fff; --fg: #000 }",
                "c.css": ".x { --x-fg: var(--ink, #000); --x-bg: #fff }",
            },
            "--ink differs between d/a.css and d/b.css",
        ),
        (
            {"a.json": TOKENS | {"bg": {"$value": "#fff", "$extensions": {"mode": {"dark": "#000"}}}}},
            "values for dark",
        ),
    ],
)
def test_each_part_that_cannot_be_read_is_listed_as_skipped(repo, files, said):
    run = in_folder(repo, files)
    (reason,) = left_out(run)
    assert (said in reason, run.rules) == (True, []), reason


@pytest.mark.parametrize(
    ("themes", "expected"),
    [
        ([], {"light": ("#eeeeee", "#ffffff"), "dark": ("#ffffff", "#000000")}),
        (
            [{"name": "Night", "selectedTokenSets": {"dark": "enabled", "light": "source", "all": "source"}}],
            {"Night": ("#ffffff", "#000000")},
        ),
    ],
)
def test_tokens_studio_sets_combine_into_themes(repo, themes, expected):
    sets = {
        "all": tokens(w="#fff"),
        "dark": tokens(bg="#000", fg="{all.w}"),
        "light": tokens(bg="{w}", fg="#eee"),
    }
    file = sets | {"$themes": themes, "$metadata": {"tokenSetOrder": list(sets)}}
    assert colours(pairs(repo, "a.json", json.dumps(file))) == expected


def test_a_token_that_a_modifier_changes_does_not_pass_as_its_plain_value(repo):
    modified = {
        "value": "#000",
        "$extensions": {"studio.tokens": {"modify": {"type": "lighten", "value": 1}}},
    }
    assert in_folder(repo, {"a.json": TOKENS | {"ink": modified}}).rules == ["theme/unresolved-color"]


def test_a_context_selects_the_overrides_of_its_mode(repo):
    overrides = {"dark": "#eee", "dark-high-contrast": {"$value": "#fff"}}
    base = {"fg": {"$value": "#111", "$extensions": {"org.primer.overrides": overrides}}}
    backgrounds = {"light": "#fff", "dark": "#000", "dark-hc": "#000", "dark-dim": "#222"}
    contexts = {name: [tokens(bg=value)] for name, value in backgrounds.items()}
    file = {"resolutionOrder": [{"sources": [base]}, {"contexts": contexts}]}
    texts = [pair["text_color"] for pair in pairs(repo, "a.json", json.dumps(file))]
    assert texts == ["#111111", "#eeeeee", "#ffffff", "#eeeeee"]


def test_init_does_not_list_a_component_with_no_pair_as_a_theme(repo):
    repo.write("a.css", CSS).write("b.css", ".card { --pad: 4px; --edge: var(--ink) }")
    repo.write("c.css", ".dark { --brand: #123 }").run("init")
    assert [name in repo.read("zag-audit.yaml") for name in ("a.css", "b.css", "c.css")] == [
        True,
        False,
        True,
    ]


def test_what_lies_under_a_background_is_blended_in(repo):
    found = pairs(repo, "a.css", ":root { --a: #0008; --a-content: #fff; --page: #fff; }", "--under=--page")
    assert colours(found) == {":root": ("#ffffff", "#777777")}


def test_a_theme_with_no_pair_is_not_tested(repo):
    run = repo.write("a.css", ":root { --x: #fff; --card: #fff; --card-content: 4px; }").run(
        "contrast", "a.css", "--format", "json"
    )
    assert (run.result("theme/contrast"), run.json["pairs"]) == ("not-tested", [])


@pytest.mark.parametrize(
    ("grey", "flags", "status"),
    [
        ("#767676", [], 0),
        ("#777777", [], 1),
        ("#949494", ["--kind", "large-text"], 0),
        ("#959595", ["--kind", "non-text"], 1),
        ("#595959", ["--level", "AAA"], 0),
        ("#5a5a5a", ["--level", "AAA"], 1),
        ("#777777", ["--level", "AAA", "--kind", "large-text"], 1),
        ("greyish", [], 2),
    ],
)
def test_each_level_and_kind_has_its_wcag_threshold(repo, grey, flags, status):
    assert repo.run("contrast", "--pair", grey, "white", *flags).status == status


channels = st.integers(0, 255).map(lambda part: part / 255)


@pytest.mark.slow
@given(st.builds(Color, channels, channels, channels), st.builds(Color, channels, channels, channels))
def test_a_suggestion_passes_as_written_and_no_ratio_is_rounded_up(text, background):
    assert float(notation.format_ratio(contrast(text, background))) <= contrast(text, background) + 1e-14
    assert contrast(parse_color(str(nearest_passing(text, background, 4.5))), background) >= 4.5


def test_design_tokens_are_read_in_the_old_and_the_new_format(repo):
    file = {
        "ink": {"$type": "color", "$value": {"colorSpace": "hsl", "components": [0, 0, 20]}},
        "primary": {"value": "rgb(255, 255, 255)"},
        "on-primary": {"$value": "{ink}"},
        "card": {"$value": "#fff"},
        "on-card": {"$value": "{on-card}"},
    }
    first, second = pairs(repo, "a.tokens.json", json.dumps(file))
    assert (first["text_color"], first["result"], second["problem"]) == (
        "#333333",
        "passed",
        "on-card: its aliases loop",
    )


def test_an_editor_theme_is_read_with_its_comments_and_its_include(repo):
    repo.write("base.json", '{"colors": {"editor.background": "#000",\n"editor.foreground": "#222"}}')
    theme = """{ // a comment with a "quote"
      "include": "./base.json", "colors": {"editor.background": "#111",},
      "tokenColors": [{"scope": ["comment"], "settings": {"foreground": "#ffffff40"}}]}"""
    run = repo.write("a.json", theme).run("contrast", "a.json", "--format", "json")
    assert run.places == ["a.json:3:73", "base.json:2:22"]
    assert [pair["text_color"] for pair in run.json["pairs"]] == ["#222222", "#4d4d4d"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.json",
            '{"schemes": [{"background": "#000", "foreground": "#fff", "black": "#000",\n"blue": "#00f"}]}',
        ),
        (
            "a.toml",
            "colors.primary = {background = '0x000000', foreground = '#fff'}\ncolors.normal.blue = '#0000ff'",
        ),
        (
            "a.yml",
            "colors: {primary: {background: '#000000', foreground: '#ffffff'},\n normal: {blue: '0x0000ff'}}",
        ),
    ],
)
def test_a_low_contrast_colour_is_found_in_each_terminal_palette_format(repo, name, text):
    run = repo.write(name, text).run("contrast", name, "--format", "json")
    assert [pair["result"] for pair in run.json["pairs"]] == ["passed", "failed"]
    assert [finding["line"] for finding in run.json["findings"]] == [2]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.css", "\n:root { --a: #fff;", "a.css:2:7"),
        ("a.css", "a { b: url(//c) }\n// note\n:root { --a: #fff }", "a.css:2:1"),
        ("a.toml", "colors.normal.red = '#110000'", "no background"),
        ("a.json", '{"colors": {\n"editor.background" "#000"}}', "a.json:2:21"),
        ("a.json", '{"include": "./a.json"}', "loop"),
        ("a.json", '{"name": "x"}', "not a theme"),
        ("a.toml", "[colors\n", "a.toml:1:"),
        ("b.css", "", '"a.css" matches no file'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_theme_is_an_error_with_its_place(repo, name, text, said):
    run = repo.write(name, text).config(f"themes: [{{path: {name.replace('b.', 'a.')}}}]").check()
    assert (run.status, said in run.err) == (2, True), run.err


@pytest.mark.parametrize(
    ("name", "text"), [("a.toml", "colors.primary.background = '#000'"), ("a.json", '{"foreground": "#fff"}')]
)
def test_a_palette_with_one_side_missing_is_a_finding(repo, name, text):
    (pair,) = pairs(repo, name, text)
    assert "does not define it" in pair["problem"]


def test_only_a_terminal_gets_swatches(repo):
    command = ["zag-audit", "contrast", "--pair", "#777", "#fff"]
    screen, terminal = pty.openpty()
    subprocess.run(command, stdout=terminal, env=repo.env, cwd=repo.root, check=False)
    assert b"\x1b[38;2;119;119;119;48;2;255;255;255m" in os.read(screen, 4096)
    assert "\x1b" not in repo.sh(*command).out


@pytest.mark.full
def test_daisyui_has_40_failing_pairs_and_chromium_paints_the_same_colours(repo):
    themes = corpora.npm_package("daisyui", "5.8.1") / "theme"
    found = repo.run("contrast", themes, "--format", "json").json["pairs"]
    plain = [pair for pair in found if pair["text"] == pair["background"] + "-content"]
    assert (len(plain), sum(pair["ratio"] < 4.5 for pair in plain)) == (280, 40)
    ours = {
        (pair["path"], pair[side]): pair[f"{side}_color"] for pair in found for side in ("text", "background")
    }
    css = "".join(file.read_text() for file in themes.glob("*.css"))
    probes = [(path.rpartition("/")[2].removesuffix(".css"), f"var({name})") for path, name in ours]
    assert_painted_alike(css, probes, ours.values())


@pytest.mark.full
def test_chromium_paints_each_form_of_colour_as_we_do():
    values = [
        *("rebeccapurple", "#1A2b3C", "RGB(10% 300 -5)", "hsl(1.2rad 80% 30%)", "hsla(400, 50%, 50%, 1)"),
        *("hwb(200 70% 60%)", "lab(50 80 -90)", "lch(60% 120 0.3turn)", "oklab(0.6 -0.2 0.1)"),
        *("oklch(25% 0.75 345)", "oklch(0.7 40% none)", "rgb(calc(20 * 3) 0 0)"),
        *(
            f"color({space} 0.2 0.7 0.4)"
            for space in "srgb-linear display-p3 a98-rgb prophoto-rgb xyz xyz-d50".split()
        ),
        *(
            f"color-mix(in {space}, teal 30%, gold)"
            for space in "srgb hsl hwb lab lch oklab oklch xyz".split()
        ),
        *("color-mix(in oklch longer hue, red, blue)", "color-mix(in hsl, white, blue)"),
        *("oklch(from teal calc(l + 0.2) c h)", "rgb(from gold b g r)"),
    ]
    assert_painted_alike("", [("", value) for value in values], [str(parse_color(value)) for value in values])


@pytest.mark.full
def test_chromium_inherits_as_we_do():
    with chromium_page() as page:
        for css, elements, text in BELOW_THE_ROOT:
            page.set_content(
                f"<style>{INHERITING}{css} b {{ color: var(--card-foreground) }}</style>{elements}"
            )
            painted = page.evaluate("getComputedStyle(document.querySelector('b')).color")
            assert str(parse_color(painted)) == text, css


_PAINT = """probes => probes.map(([theme, value]) => {
  const element = document.body.appendChild(document.createElement("p"));
  element.dataset.theme = theme;
  element.style.color = value;
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = getComputedStyle(element).color;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
})"""


@contextmanager
def chromium_page():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def assert_painted_alike(css, probes, ours):
    with chromium_page() as page:
        page.set_content(f"<style>{css}</style><body>")
        painted = page.evaluate(_PAINT, probes)
    gaps = {
        probe: max(abs(mine - theirs) for mine, theirs in zip(bytes.fromhex(colour[1:]), pixel, strict=False))
        for probe, colour, pixel in zip(probes, ours, painted, strict=True)
    }
    assert {probe: gap for probe, gap in gaps.items() if gap > 1} == {}


@pytest.mark.full
@pytest.mark.parametrize("package", ["bootstrap 5.3.9", "dtcg-examples 1.1.3", "tm-themes 1.12.12"])
def test_a_real_package_has_themes_and_is_green_after_init(folder, package):
    folder.sh("cp", "-r", f"{corpora.npm_package(*package.split())}/.", ".")
    facts = folder.run("init", "--format", "json").json
    assert (facts["left_out"], facts["accepted"]["theme/contrast"] > 0, folder.check().status) == (
        {},
        True,
        0,
    )


@pytest.mark.parametrize(
    "text",
    [
        '{"bg": {"$value": "#fff"}, "fg": {"$value": "#999"},\n"fg": {"$value": "#000"}}',
        '{"bg": {"$value": "#fff"}, /* { */ "fg": {"$value": "#999", "x": "}",\n"\\u0024value": "#000"}}',
        '{"resolutionOrder": [], "sets": {},\n"sets": {}}',
    ],
    ids=["token", "value", "resolver"],
)
def test_a_key_that_a_token_file_repeats_is_an_error_at_its_place(repo, text):
    run = repo.write("a.json", text).run("contrast", "a.json")
    assert run.status == 2 and "a.json:2:1" in run.err and "appears twice" in run.err


def test_the_last_value_of_a_repeated_key_wins_in_an_editor_theme(repo):
    text = (
        '{"colors": {"editor.background": "#fff", "editor.foreground": "#000",\n"editor.foreground": "#999"}}'
    )
    assert repo.write("a.json", text).run("contrast", "a.json", "--format", "json").places == ["a.json:2:22"]
