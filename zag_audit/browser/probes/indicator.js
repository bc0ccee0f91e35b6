// Whether styles prove that focus can be seen. They never prove the opposite, which takes pixels.

const LEAST_DIFFERENCE = 16;
const TEXT_FIELD = /^(text|search|url|tel|email|password|number|textarea)$/;
const PROPERTIES = ["outline", "outlineOffset", "boxShadow", "backgroundColor", "color", "textDecorationLine", "borderBottom"];

const differ = (a, b) => a.some((part, i) => Math.abs(part - b[i]) >= LEAST_DIFFERENCE);
const colourIn = (text) => text.match(/[a-z]+\([^)]*\)/)?.[0] ?? "rgba(0, 0, 0, 0)";
const lengthsIn = (text) => (text.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);

/** Return the styles of an element, or of its pseudo-element, that commonly show focus. */
const look = (element, pseudo) => {
  const style = getComputedStyle(element, pseudo);
  if (pseudo && (style.content === "none" || style.display === "none" || style.opacity === "0" || !parseFloat(style.width))) return null;
  return Object.fromEntries(PROPERTIES.map((name) => [name, style[name]]));
};

/** Return whether the change from one look to another paints something in the window. */
const paints = (element, before, after, pseudo) => {
  const { paint } = zag;
  const [box, room] = [element.getBoundingClientRect(), paint.room(element)];
  if (!before || !after || !room || !paint.hasArea(paint.intersection(box, room), 4)) return false;
  if (!zag.basics.isDrawn(element)) return false;
  const behind = paint.behind(element);
  const fill = paint.over(after.backgroundColor, behind);
  const standsOut = (text, ground) => differ(paint.over(colourIn(text), ground), ground);
  const has = (name) => before[name] !== after[name];
  const hasRing = (text, gap) =>
    standsOut(text, gap < 0 ? fill : behind) &&
    (box.left - gap > room.left || box.top - gap > room.top || box.right + gap < room.right || box.bottom + gap < room.bottom);

  if (has("outline") && !after.outline.includes("none") && lengthsIn(after.outline)[0] > 0) {
    // The browser's own ring has a white edge, so it shows on a dark ground too.
    const isOwn = after.outline.includes("auto") && paint.rgba(colourIn(after.outline))[3] === 1;
    const gap = parseFloat(after.outlineOffset);
    const isNew = before.outline.includes("none") || standsOut(after.outline, paint.over(colourIn(before.outline), behind));
    if (isNew && (hasRing(after.outline, gap) || (isOwn && hasRing("rgb(255, 255, 255)", gap)))) return true;
  }
  const hasText = !pseudo && Boolean(element.textContent.trim() || TEXT_FIELD.test(element.type));
  for (const shadow of has("boxShadow") ? after.boxShadow.split(/,(?![^(]*\))/) : []) {
    if (before.boxShadow.includes(shadow.trim()) || !lengthsIn(shadow).some((length) => length > 0)) continue;
    if (shadow.includes("inset") ? hasText && standsOut(shadow, fill) : hasRing(shadow, 0)) return true;
  }
  if (has("borderBottom") && lengthsIn(after.borderBottom)[0] > 0 && box.bottom <= room.bottom) {
    const old = lengthsIn(before.borderBottom)[0] ? paint.over(colourIn(before.borderBottom), fill) : behind;
    if (differ(old, paint.over(colourIn(after.borderBottom), fill))) return true;
  }
  if (!hasText) return false;
  if (differ(paint.over(before.backgroundColor, behind), fill)) return true;
  if ((element.isContentEditable || TEXT_FIELD.test(element.type)) && element.matches(":read-write:focus"))
    if (standsOut(getComputedStyle(element).caretColor, fill)) return true;
  const ownsText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  if (!ownsText || lengthsIn(getComputedStyle(element).textIndent)[0] || !parseFloat(getComputedStyle(element).fontSize)) return false;
  return differ(paint.over(before.color, fill), paint.over(after.color, fill)) || (has("textDecorationLine") && standsOut(after.color, fill));
};

const [lineages, numbers] = [new WeakMap(), new Map()];

/** Return a number that elements share if they and their ancestors have the same tags, classes and inline styles. */
const lineage = (element) => {
  if (!element) return 0;
  if (!lineages.has(element)) {
    const id = element.matches("section, span, dt") ? "" : element.id; // these mostly have one as the target of links
    const key = [lineage(zag.basics.parentOf(element)), element.localName, id, element.getAttribute("class"), element.getAttribute("style")].join();
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    lineages.set(element, numbers.get(key));
  }
  return lineages.get(element);
};

return {
  look,
  paints,
  lineage,

  /** Return each element and pseudo-element that may show an element's focus for it. */
  relatives(element) {
    const parent = zag.basics.parentOf(element);
    const inner = [...element.querySelectorAll("*")].slice(0, 8);
    const near = [element, ...(element.labels ?? []), element.nextElementSibling, ...inner, parent, parent && zag.basics.parentOf(parent)];
    return [...new Set(near)].filter(Boolean).flatMap((each) => [null, "::before", "::after"].map((pseudo) => [each, pseudo]));
  },

  /** Return a text that focused elements share if the same rules style them, so that one can stand for all. */
  kind(element, focused) {
    const name = (each) => each && [each.localName, ...["class", "style", "type", "role", "onfocus"].map((key) => each.getAttribute(key))];
    const path = [name(element)];
    for (let each = element; (each = zag.basics.parentOf(each)); ) path.push(each.classList[0]);
    const box = zag.paint.intersection(element.getBoundingClientRect(), zag.paint.room(element) ?? zag.paint.windowBox());
    const children = [element.firstElementChild?.classList[0], Boolean(element.textContent.trim())];
    return JSON.stringify([[...new Set(path)].filter(Boolean), children, name(element.labels?.[0]), focused, zag.paint.hasArea(box, 4)]);
  },
};
