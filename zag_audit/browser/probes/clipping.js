// Finds text that a box cuts off, because the box hides what overflows it.

const SMALLEST_BOX = 4; // a smaller box hides its text on purpose, as for screen readers
const LINE_SLACK = 0.3; // the part of a line's height that may be lost, since its letters do not fill it
const SLIDES = /carousel|slide|swiper|slick|marquee|ticker/i;
const X = { start: "left", end: "right", overflow: "overflowX", client: "clientWidth", scroll: "scrollWidth" };
const Y = { start: "top", end: "bottom", overflow: "overflowY", client: "clientHeight", scroll: "scrollHeight" };

const { isShown, lineage, parentOf } = zag.basics;
const hides = (overflow) => overflow === "hidden" || overflow === "clip";

/** Return the element whose overflow is that of the window. */
const windowOwner = () =>
  (getComputedStyle(document.documentElement).overflow === "visible" && document.body) || document.documentElement;

const rectsOf = (text) => {
  const range = new Range();
  range.setStart(text, text.data.search(/\S/));
  range.setEnd(text, text.data.trimEnd().length);
  return [...range.getClientRects()].filter((rect) => rect.width > 1 && rect.height > 1);
};

/** Return the text nodes that are drawn inside a node, but for those hidden from assistive technology. */
const textsIn = (node, found = []) => {
  const slotted = node.assignedNodes?.() ?? [];
  for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
    if (child.nodeType === Node.TEXT_NODE && /\S/.test(child.data)) found.push(child);
    else if (child instanceof HTMLElement && child.ariaHidden !== "true" && !child.inert) textsIn(child, found);
  }
  return found;
};

/** Return the boxes that clip or scroll an element's content, or null if it is hidden on purpose. */
const boxesAround = (element) => {
  if (!isShown(element)) return null;
  const [boxes, owner] = [[], windowOwner()];
  let container = null; // a positioned element escapes the boxes between it and its container
  for (const each of lineage(element)) {
    const style = getComputedStyle(each);
    const isFolded = style.clip === "rect(0px, 0px, 0px, 0px)" || /^inset\((50|100)%/.test(style.clipPath);
    if (each.ariaHidden === "true" || each.inert || isFolded || parseFloat(style.textIndent) < -99) return null;
    if (container && container !== each) continue;
    const isPositioned = style.position === "absolute" || style.position === "fixed";
    container = isPositioned ? (each.offsetParent ?? document) : null;
    if (style.overflow === "visible" || each === owner || each === document.documentElement) continue;
    if (style.display === "inline" || style.display === "contents") continue;
    if ([X, Y].some((axis) => style[axis.overflow] !== "visible" && each[axis.client] < SMALLEST_BOX)) return null;
    boxes.push({ element: each, style, rect: each.getBoundingClientRect() });
  }
  return boxes;
};

/** Return how a text node is cut: by which box, along which axis, and whether some of it still shows. */
const cutOf = (text, boxes) => {
  let [rects, cut] = [rectsOf(text), null];
  const letter = parseFloat(getComputedStyle(parentOf(text)).fontSize) / 2;
  for (const axis of [Y, X]) {
    const { start, end } = axis;
    for (const box of boxes) {
      const overflow = box.style[axis.overflow];
      if (overflow === "visible") continue;
      if (!hides(overflow)) break; // the user can scroll to it
      const lost = (rect) => Math.max(rect[end] - box.rect[end], box.rect[start] - rect[start]);
      const slack = (rect) => (axis === X ? letter : rect.height * LINE_SLACK);
      if (rects.some((rect) => lost(rect) > slack(rect))) cut ??= { box, axis };
      rects = rects.filter((rect) => rect[start] < box.rect[end] - 1 && rect[end] > box.rect[start] + 1);
    }
  }
  return cut && { ...cut, shows: rects.length > 0 };
};

/** Return the elements that hide their overflow and are large enough to show text. */
const clippers = () =>
  zag.elements().filter((element) => {
    const { overflow } = getComputedStyle(element);
    if (!/hidden|clip/.test(overflow) || !(element instanceof HTMLElement)) return false;
    return Math.min(element.clientWidth, element.clientHeight) >= SMALLEST_BOX && (element.shadowRoot || /\S/.test(element.textContent) || element.querySelector("slot"));
  });

/** Return the cut of each text node that the given elements cut now. */
const cuts = (elements = clippers()) => {
  const [found, boxesOf, owner, root] = [new Map(), new Map(), windowOwner(), document.documentElement];
  const overflows = (element) => [X, Y].some((axis) => element[axis.scroll] > element[axis.client] + 1);
  const isTooWide = () => Math.max(owner.scrollWidth, root.scrollWidth) > innerWidth + 1;
  // A window that does not scroll down is most often held by a dialog, so only its sides count.
  const style = { overflowX: getComputedStyle(owner).overflowX, overflowY: "visible" };
  const sides = { element: owner, style, rect: new DOMRect(0, 0, innerWidth, innerHeight) };
  const full = elements.filter((element) => (element === owner ? isTooWide() : overflows(element)));
  for (const text of new Set(full.flatMap((element) => textsIn(element)))) {
    const parent = parentOf(text);
    if (!boxesOf.has(parent)) boxesOf.set(parent, boxesAround(parent));
    const cut = boxesOf.get(parent) && cutOf(text, [...boxesOf.get(parent), sides]);
    if (cut) found.set(text, cut);
  }
  return found;
};

/** Return whether a box shortens its text by design: with an ellipsis, or to a number of lines. */
const shortens = ({ box: { element, style, rect }, axis }) => {
  if (element === windowOwner()) return false;
  if (axis === X) return style.textOverflow !== "clip";
  const line = parseFloat(style.lineHeight) || 1.2 * parseFloat(style.fontSize);
  return style.webkitLineClamp !== "none" || Math.abs(line - rect.height) <= 1;
};

/** Return what a cut means: "failed", "undecided", or nothing. `before` is the cut in the page as it was. */
const outcomeOf = (text, cut, before) => {
  const { box, axis, shows } = cut;
  const around = lineage(parentOf(text));
  const inside = around.slice(0, around.indexOf(box.element));
  const slides = (each) => SLIDES.test(`${each.getAttribute("class")} ${each.ariaRoleDescription}`);
  const isMoved = (each) => getComputedStyle(each).transform !== "none" || each.getAnimations().length;
  const isTrack = inside.some(isMoved) || (axis === X && box.element !== windowOwner() && [box.element, ...inside].some(slides));
  // Slides lie outside their box by design, and so does a panel that has not been opened.
  if (isTrack) return shows && axis === Y && !before ? "undecided" : null;
  if (!shows) return before || (axis === X && inside.some((each) => getComputedStyle(each).position !== "static")) ? null : "undecided";
  if (shortens(cut)) return before ? null : "undecided";
  // A control may show the rest, as "Read more" does, or the next in a row of cards.
  const openers = before ? "a[href], button, summary, [role=button]" : "[aria-expanded=false]";
  const near = [box.element, box.element.nextElementSibling, box.element.previousElementSibling];
  const hasOpener = box.element !== windowOwner() && near.some((each) => each?.matches(openers) || each?.querySelector(openers));
  const isInRow = axis === X && inside.some((each) => hasTwinBeside(each));
  const needsWidth = axis === X && around.some((each) => each.matches("table, pre"));
  return hasOpener || isInRow || needsWidth || (before && box.element.closest("a[href]")) ? "undecided" : "failed";
};

const hasTwinBeside = (element) =>
  [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.offsetTop === element.offsetTop && other.offsetWidth === element.offsetWidth,
  );

/** Return the start of a text node's words, in quotes. */
const quoted = (text) => {
  const words = text.data.trim().replace(/\s+/g, " ");
  return `"${words.length > 40 ? `${[...words].slice(0, 40).join("").trimEnd()}…` : words}"`;
};

/** Return a finding for each box that cuts text now. `onlyNew` leaves out text that was cut before. */
const findings = (before, when, { onlyNew, elements }) => {
  const found = new Map();
  for (const [text, cut] of cuts(elements)) {
    const box = cut.box.element;
    if ((onlyNew && before.has(text)) || found.get(box)?.outcome === "failed") continue;
    // In a tall box, a picture of the box would not show the place.
    const element = cut.box.rect.height > innerHeight / 2 && cut.axis === X ? parentOf(text) : box;
    const outcome = outcomeOf(text, cut, before.get(text));
    const doubt = outcome === "failed" ? "" : " Check that the user can get to all of it.";
    const detail = `${when}, the text ${quoted(text)} is ${cut.shows ? "cut off" : "out of sight"}.${doubt}`;
    if (outcome) found.set(box, { element, outcome, detail });
  }
  return [...found.values()];
};

return { boxesAround, clippers, cuts, findings, hides, quoted, rectsOf, windowOwner };
