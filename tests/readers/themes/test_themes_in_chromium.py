"""Tests that the CSS reader gives the colours that Chromium computes, on each theme's elements."""

import re
import shutil
from random import Random

import pytest
import tinycss2

from bench import corpora
from zag_audit.core.datafiles.references import ReferenceReader
from zag_audit.readers.themes.color import DisputedColor, UnresolvedColor
from zag_audit.readers.themes.css.conditions import DARK
from zag_audit.readers.themes.css.elements import attributes_of
from zag_audit.readers.themes.css.sheet import Stylesheet
from zag_audit.readers.themes.css.theme import css_themes
from zag_audit.readers.themes.settings import ThemeSource

pytestmark = pytest.mark.full

STATES = (
    "hover|active|focus-visible|focus-within|focus|checked|disabled|indeterminate|target|open|empty"
    "|(?:user-)?(?:in)?valid|(?:first|last|only)-(?:child|of-type)|placeholder-shown"
)
# A page cannot be hovered over in every place at once, so states become attributes of the same weight.
# Media features that no browser setting gives are switched on and off in the rules themselves.
PREPARE = r"""states => {
  const state = new RegExp(String.raw`(?<![\\:]):(${states})(?![\w-])`, "g");
  window.queries = [];
  const walk = rules => [...rules].forEach(rule => {
    const text = rule.selectorText?.replace(state, "[state~=$1]");
    if (text !== rule.selectorText) rule.selectorText = text;
    if (rule.media) queries.push([rule.media, rule.media.mediaText]);
    walk(rule.cssRules ?? []);
  });
  walk(document.styleSheets[0].cssRules);
}"""
SWITCH = r"""on => queries.forEach(([media, text]) => {
  const features = /\((?:any-)?(?:hover|pointer|color-gamut|dynamic-range|prefers-contrast)[^()]*\)/g;
  const wanted = text.replace(features, part => on.join().includes(part) ? "(color)" : "(grid)")
    .replace("print", on.includes("print") ? "all" : "print");
  if (wanted != media.mediaText) media.mediaText = wanted;
})"""
COMPUTE = """themes => themes.map(([elements, names]) => {
  const root = document.documentElement;
  const dress = (node, {attributes}) => {
    for (const name of node.getAttributeNames()) node.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const make = element => dress(document.createElement(element.tag), element);
  [...root.children].slice(1).forEach(child => child.remove());
  let node = dress(root, elements[0]), inside = node;
  for (const element of elements.slice(1)) {
    if (element.before) inside.append(make(element.before));
    inside = node = inside.appendChild(make(element));
    if (element.host) inside = node.attachShadow({mode: "open"});
    if (element.host) inside.append(document.querySelector("style").cloneNode(true));
  }
  const style = getComputedStyle(node);
  const probe = document.head.appendChild(document.createElement("x-probe"));
  const values = names.map(name => style.getPropertyValue(name)), scheme = style.colorScheme;
  const colours = values.map(value => {
    if (!CSS.supports("color", value) || /currentcolor/i.test(value)) return value;
    probe.style.cssText = `color-scheme: ${scheme}; color: color(from ${value} srgb r g b / alpha)`;
    if (!probe.style.color) return value;
    const [red, green, blue, alpha] = getComputedStyle(probe).color.match(/-?[\\d.]+(e-?\\d+)?|none/g);
    return [red, green, blue, alpha ?? 1].map(part => Math.min(1, Math.max(0, +part || 0)));
  });
  probe.remove();
  return colours;
})"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


def themes_of(css, folder):
    return css_themes([Stylesheet("a.css", css, ReferenceReader(folder, str))], ThemeSource(()))[
        "a.css"
    ].themes


def page_element(features):
    """Return the description of a page element that has the features which the reader gave it."""
    before = frozenset(each[1:] for each in features if each.startswith("+") and each != "+*")
    plain = frozenset(
        "." + tinycss2.parse_one_component_value(each[1:]).value if each[0] == "." else each
        for each in features
    )
    states = " ".join(each[1:] for each in plain if re.fullmatch(f":(?:{STATES})", each))
    return {
        "tag": next((each for each in plain if each[0].isalpha()), "x-any"),
        "attributes": attributes_of(plain) | {"state": states},
        "host": ":host" in plain,
        "before": page_element(before) if before else None,
    }


def can_be_built(theme, page):
    """Return whether a theme's elements can be built: no pseudo-element, :has() or missing feature."""
    features = (each.removeprefix("+") for styled in theme.elements for each in styled.element)
    tests = [each.removeprefix("@supports ") for each in theme.scope.conditions if each[0] == "@"]
    return all(re.fullmatch(f"[^:+].*|:(?:root|host|{STATES})", each) for each in features) and all(
        page.evaluate("test => CSS.supports(test)", each) for each in tests
    )


def width_for(conditions):
    grants = re.findall(r"(min-width|max-width|width ?[<>]=?):? ?([\d.]+)(px|r?em)", " ".join(conditions))
    pixels = [
        int(float(number) * (1 if unit == "px" else 16)) + {"<": -1, ">": 1}.get(kind[-1], 0)
        for kind, number, unit in grants
    ]
    return max(pixels, default=400)


def compare(browser, css, themes, names_of):
    """Return the differences, the number of colours compared, and the number of themes that were not."""
    page = browser.new_page()
    page.route("**/*", lambda route: route.abort())
    page.set_content("<!doctype html><style></style>")
    page.evaluate("css => document.querySelector('style').textContent = css", css)
    page.evaluate(PREPARE, STATES)
    built = [theme for theme in themes if can_be_built(theme, page)]
    differences, count = [], 0
    for conditions in {theme.scope.conditions for theme in built}:
        page.set_viewport_size({"width": width_for(conditions), "height": 800})
        page.emulate_media(
            color_scheme="dark" if DARK in conditions else "light",
            forced_colors="active" if "(forced-colors: active)" in conditions else "none",
            reduced_motion="reduce" if "(prefers-reduced-motion: reduce)" in conditions else "no-preference",
        )
        page.evaluate(SWITCH, list(conditions))
        batch = [(theme, sorted(names_of(theme))) for theme in built if theme.scope.conditions == conditions]
        probes = [([page_element(each.element) for each in theme.elements], names) for theme, names in batch]
        for (theme, names), colours in zip(batch, page.evaluate(COMPUTE, probes), strict=True):
            for name, theirs in zip(names, colours, strict=True):
                try:
                    ours = theme.color(name)
                except DisputedColor:
                    continue
                except UnresolvedColor as error:
                    ours = str(error)
                if isinstance(theirs, str) and (isinstance(ours, str) or re.match(r"[\d.]|calc", theirs)):
                    continue  # no colour to either, or bare channels, which need a function around them
                count += 1
                if (
                    isinstance(ours, str)
                    or isinstance(theirs, str)
                    or max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) > 1 / 255
                ):
                    differences.append((theme.name, name, str(ours), theirs))
    page.close()
    return differences, count, len(themes) - len(built)


def paired(theme):
    return {name for pair in theme.pairs for name in (pair.text, pair.background)}


def paired_or_set(theme):
    return paired(theme) | {each.name for each in theme.own_declarations if each.name.startswith("--")}


def npm(package, *files):
    return lambda: "\n".join((corpora.npm_package(*package.split()) / each).read_text() for each in files)


def material():
    folder = corpora.pypi_wheel("mkdocs-material", "9.8.3") / "material/templates/assets/stylesheets"
    return "\n".join(file.read_text() for file in sorted(folder.glob("*.css")))


FRAMEWORKS = {
    "Bootstrap": npm("bootstrap 5.3.9", "dist/css/bootstrap.css"),
    "Bulma": npm("bulma 1.0.4", "css/bulma.css"),
    "daisyUI": npm("daisyui 5.8.1", "daisyui.css", "themes.css"),
    "Infima": npm("infima 0.2.0-alpha.45", "dist/css/default/default.css"),
    "Material for MkDocs": material,
    "Open Props": npm("open-props 1.7.23", "open-props.min.css", "normalize.min.css", "buttons.min.css"),
    "Pico": npm("@picocss/pico 2.1.1", "css/pico.css"),
    "Primer": npm(
        "@primer/primitives 11.10.1", *(f"dist/css/functional/themes/{n}.css" for n in ("light", "dark"))
    ),
    "Radix Themes": npm("@radix-ui/themes 3.3.0", "styles.css"),
    "Shoelace": npm("@shoelace-style/shoelace 2.20.1", "dist/themes/light.css", "dist/themes/dark.css"),
}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_each_colour_of_a_framework_is_the_one_that_chromium_computes(browser, tmp_path, name):
    css = FRAMEWORKS[name]()
    themes = themes_of(css, tmp_path)
    differences, count, skipped = compare(browser, css, themes, paired_or_set)
    print(
        f"{name}: {len(themes) - skipped} of {len(themes)} themes, {count} colours, {len(differences)} differ"
    )
    assert (differences, count > 100, skipped < len(themes) / 4) == ([], True, True)


@pytest.mark.parametrize(
    ("name", "site"),
    [
        ("Infima", ":root { --ifm-color-primary: #c60 } [data-theme=dark] { --ifm-color-primary: #630 }"),
        ("Infima", "[data-theme=dark] { --ifm-background-color: #333 } :root { --ifm-color-content: #555 }"),
        ("Material for MkDocs", ":root > * { --md-primary-fg-color: #c60; --md-accent-fg-color: #09c }"),
        (
            "Material for MkDocs",
            """:root { --md-primary-fg-color: #c60; --md-accent-fg-color: #09c; --md-typeset-a-color: red }
            [data-md-color-scheme=slate] { --md-hue: 30 } [data-md-color-scheme=own] { --md-hue: 60 }""",
        ),
    ],
)
def test_a_site_read_alone_has_the_colours_that_it_has_after_its_framework(browser, tmp_path, name, site):
    def every_default(theme):
        # Infima leaves the page clear, and so shows the browser's white.
        return set(theme.names()) - ({"--ifm-background-color"} if theme.name == ":root" else set())

    differences, count, _ = compare(
        browser, FRAMEWORKS[name]() + site, themes_of(site, tmp_path), every_default
    )
    assert (differences, count > 30) == ([], True)


WRAPPERS = [
    *("layer one", "layer two", "supports (color: color-mix(in lab, red, red))"),
    *(f"media ({each})" for each in ("prefers-color-scheme: dark", "min-width: 600px", "width >= 50em")),
    *(f"media ({each})" for each in ("forced-colors: none", "prefers-reduced-motion: no-preference")),
]
SELECTORS = """
    :root:not([data-m]) | :root:not([data-m=a]) | [data-m] | [data-m=a] | [data-m="A" i] | [data-m^=a]
    [data-m=ab] | [data-m|=a] | [data-m=a-b] | [data-m$=b] | [class~=x] | [class*=x] | .x | .x.y | .x .y
    .x > .y | .x .z .y | .x:not(.y) | :not(.x) > .y | .y:not(.x *) | .y:is(.x *) | .x + .y | .x ~ .y | html.x
    :where(.x) | body | body.x | :root > .y | p | p.y | p:not(.y) | .x p | .z:not(:root) | .x > .y:is(.z *)
    :root:not(.x) .y | .x:hover | .x:not(:hover) | #i | [id=i] | :not(.x, .y) .z | :not(:not(.x)) | :root
"""


@pytest.mark.parametrize("seed", range(40))
def test_a_random_cascade_gives_the_colours_that_chromium_computes(browser, tmp_path, seed):
    random = Random(seed)
    selectors = re.split(r" \| |\s*\n\s*", SELECTORS.strip())
    wrappers = ["{}"] * 6 + [f"@{each} {{{{ {{}} }}}}" for each in WRAPPERS]
    rules = [":root { color-scheme: light dark; --a: #123; --b: #456; --k-fg: var(--a); --k-bg: var(--b) }"]
    for selector in random.sample(selectors, 14):
        colour = f"#{random.randrange(2**24):06x}"
        value = random.choice(
            [colour] * 5
            + [f"{colour} !important", f"var(--a, {colour})", "inherit", f"light-dark({colour}, red)"]
            + [f"contrast-color({colour})", f"contrast-color({colour}40)"]
        )
        name = random.choice(["--a", "--b", "--k-fg", "--k-bg"])
        rules.append(random.choice(wrappers).format(f"{selector} {{ {name}: {value} }}"))
    random.shuffle(rules)
    css = "\n".join(rules)
    differences, count, _ = compare(browser, css, themes_of(css, tmp_path), paired_or_set)
    assert (differences, count > 0) == ([], True), css
