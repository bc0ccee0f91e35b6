// Tests the page in a narrow window, at 200% zoom, and with wider text spacing. layout.py sizes the window.

const SLACK = 4; // pixels that may stick out, which lose no letter
const NEEDS_WIDTH =
  "pre, math, svg, canvas, video, audio, iframe, object, embed, [role=img], [role=application], [role=toolbar]," +
  "[role=grid], [role=treegrid], [role=table], table:not([role=presentation], [role=none]):has(th, caption)";
const MAY_NEED_WIDTH = "table:not([role=presentation], [role=none]), code, samp, kbd, figure";
// In a layer, these win over the page's own important rules.
const SPACING = `@layer { * { line-height: 1.5 !important; letter-spacing: 0.12em !important; word-spacing: 0.16em !important }
  p { margin-bottom: 2em !important } }`;

let before, sheet, scrolled;

const observation = (findings) => {
  const described = (wanted) =>
    findings.filter(({ outcome }) => outcome === wanted).map(({ element, detail }) => zag.describe(element, detail));
  return { failed: described("failed"), undecided: described("undecided") };
};

/** Return a finding for each element that makes the user scroll sideways to read its text or use a field. */
const stickingOut = () => {
  const { boxesAround, hides, quoted, rectsOf, windowOwner } = zag.clipping;
  const { lineage } = zag.basics;
  const [root, width] = [document.scrollingElement ?? document.documentElement, innerWidth];
  if (root.scrollWidth <= width + SLACK || hides(getComputedStyle(windowOwner()).overflowX)) return [];
  const { direction, writingMode } = getComputedStyle(document.body ?? root);
  if (writingMode !== "horizontal-tb") return []; // such a page scrolls sideways by design
  const beyond = ({ left, right }) => (direction === "rtl" ? -(left + scrollX) : right + scrollX - width);
  const sticksOut = (element) => beyond(element.getBoundingClientRect()) > SLACK;
  const found = new Map();
  for (const element of zag.elements()) {
    if (!sticksOut(element) && element.scrollWidth <= element.clientWidth + SLACK) continue;
    if (element.closest(NEEDS_WIDTH)) continue;
    const isField = element.matches("input, select, textarea");
    const texts = [...(element.shadowRoot ?? element).childNodes].filter((node) => node instanceof Text && /\S/.test(node.data));
    const parts = isField ? [{ rect: element.getBoundingClientRect() }] : texts.flatMap((text) => rectsOf(text).map((rect) => ({ text, rect })));
    // What follows a long word in its line is only pushed out by that word.
    const isPushed = ({ text, rect }) => text?.previousSibling && beyond(rect) >= rect.width && !sticksOut(element);
    const part = parts.find((each) => beyond(each.rect) > SLACK && !isPushed(each));
    const boxes = part && boxesAround(element);
    if (!boxes || boxes.some((box) => box.style.overflowX !== "visible" && beyond(box.rect) <= SLACK)) continue;
    const around = lineage(element);
    const positions = around.map((each) => getComputedStyle(each).position);
    if (positions.includes("fixed") || around.some((each) => each.matches(NEEDS_WIDTH))) continue;
    // The outermost element that sticks out is the one to fix. For words in a line, it is their block.
    const outermost = around.findLast(sticksOut) ?? element;
    const culprit = lineage(outermost).find((each) => getComputedStyle(each).display !== "inline") ?? outermost;
    if (found.get(culprit)?.outcome === "failed") continue;
    const frame = culprit.getBoundingClientRect();
    const isParked = beyond(frame) >= frame.width - SLACK && positions.includes("absolute"); // as a closed menu is
    const isCode = /monospace/.test(getComputedStyle(element).fontFamily);
    const isSure = !isParked && !isCode && !around.some((each) => each.matches(MAY_NEED_WIDTH));
    const what = part.text ? `the text ${quoted(part.text)}` : "a field";
    const doubt = isSure ? "" : " Check whether it needs that width.";
    const detail = `In a window ${width} px wide, ${what} sticks out by ${Math.round(beyond(part.rect))} px.${doubt}`;
    found.set(culprit, { element: culprit, outcome: isSure ? "failed" : "undecided", detail });
  }
  return [...found.values()];
};

/** Wait until the page has answered a new window size, and for some more milliseconds. */
const adapt = async (wait) => {
  if (wait) await zag.basics.sleep(wait);
  if (document.scripts.length) await new Promise((done) => requestAnimationFrame(done));
  zag.finishAnimations();
};

const roots = () => [document, ...zag.elements().flatMap((element) => element.shadowRoot ?? [])];

return {
  /** Note what is cut already, then widen the spacing. It stays if text fails, so that it can be pictured. */
  spacing() {
    const elements = zag.clipping.clippers();
    [before, scrolled] = [zag.clipping.cuts(elements), { left: scrollX, top: scrollY }];
    if (!elements.length) return observation([]);
    sheet = new CSSStyleSheet();
    sheet.replaceSync(SPACING);
    for (const root of roots()) root.adoptedStyleSheets.push(sheet);
    zag.finishAnimations();
    const seen = observation(zag.clipping.findings(before, "With wider text spacing", { onlyNew: true, elements }));
    if (!seen.failed.length) this.resetSpacing();
    return seen;
  },

  resetSpacing() {
    for (const root of roots()) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  },

  async zoom(wait) {
    await adapt(wait);
    return observation(zag.clipping.findings(before, "At 200% zoom", { onlyNew: false }));
  },

  async reflow(wait) {
    await adapt(wait);
    const cut = zag.clipping.findings(before, `In a window ${innerWidth} px wide`, { onlyNew: true });
    return observation([...stickingOut(), ...cut]);
  },

  hasScripts: () => document.scripts.length > 0,

  async restore() {
    await adapt(0);
    scrollTo({ ...scrolled, behavior: "instant" });
  },
};
