// Colours and boxes, as far as styles tell them: what lies behind an element, and what clips it.

const colours = new Map();
let surroundings = new WeakMap();
let canvas;

/** Return a computed colour as red, green and blue up to 255, and alpha up to 1. */
const rgba = (text) => {
  if (!colours.has(text)) {
    let parts = text.startsWith("rgb") && text.match(/[\d.]+/g).map(Number);
    if (!parts) {
      canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      canvas.clearRect(0, 0, 1, 1);
      canvas.fillStyle = text;
      canvas.fillRect(0, 0, 1, 1);
      parts = [...canvas.getImageData(0, 0, 1, 1).data].map((part, i) => (i === 3 ? part / 255 : part));
    }
    colours.set(text, [parts[0], parts[1], parts[2], parts[3] ?? 1]);
  }
  return colours.get(text);
};

/** Return the colour that shows when one is painted over another. */
const over = (text, behind) => {
  const colour = rgba(text);
  return behind.map((part, i) => part + (colour[i] - part) * colour[3]);
};

const { parentOf } = zag.basics;

/** Return the colour behind an element's children, and the elements that clip them. */
const inside = (element) => {
  if (!element) {
    const scheme = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector("meta[name=color-scheme]")?.content}`;
    const isDark = scheme.includes("dark") && (!scheme.includes("light") || matchMedia.call(window, "(prefers-color-scheme: dark)").matches);
    return { colour: isDark ? [18, 18, 18] : [255, 255, 255], clippers: [], isMasked: false };
  }
  if (!surroundings.has(element)) {
    const [outer, style] = [inside(parentOf(element)), getComputedStyle(element)];
    const isWindow = element === document.documentElement || element === document.body;
    const clips = !isWindow && (style.overflow !== "visible" || /paint|strict|content/.test(style.contain));
    surroundings.set(element, {
      colour: over(style.backgroundColor, outer.colour),
      clippers: clips ? [...outer.clippers, element] : outer.clippers,
      isMasked: outer.isMasked || isMasked(style),
    });
  }
  return surroundings.get(element);
};

const isMasked = (style) => style.clip !== "auto" || style.clipPath !== "none";

const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

const windowBox = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

return {
  rgba,
  over,
  intersection,
  windowBox,
  forget: () => void (surroundings = new WeakMap()),
  hasArea: (box, least = 1) => box.right - box.left >= least && box.bottom - box.top >= least,
  behind: (element) => inside(parentOf(element)).colour,

  /** Return the part of the window in which an element can paint, or null if a shape clips it. */
  room(element) {
    const outer = inside(parentOf(element));
    if (outer.isMasked || isMasked(getComputedStyle(element))) return null;
    return outer.clippers.reduce((box, each) => intersection(box, each.getBoundingClientRect()), windowBox());
  },
};
