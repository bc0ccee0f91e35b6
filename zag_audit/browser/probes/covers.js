// Sticky and fixed content, and whether it hides an element entirely.

const SHARES = [0, 0.25, 0.5, 0.75, 1];
let covers = [];

const holds = (outer, element) => {
  while (element && element !== outer) element = zag.basics.parentOf(element);
  return Boolean(element);
};

/** Return how much of what lies behind it an element hides, from 0 to 1. A picture may have holes. */
const density = (element) => {
  const style = getComputedStyle(element);
  const isPicture = style.backgroundImage !== "none" || style.backdropFilter !== "none" || element.matches("img, video, canvas, iframe");
  let share = Math.max(zag.paint.rgba(style.backgroundColor)[3], isPicture ? 0.9 : 0);
  for (let each = element; each; each = zag.basics.parentOf(each)) share *= getComputedStyle(each).opacity;
  return share;
};

/** Return the elements at a point, from the top down, with those in shadow trees. */
const stackAt = (root, x, y) =>
  root.elementsFromPoint(x, y).flatMap((each) => {
    if (each.getRootNode() !== root) return [];
    return each.shadowRoot ? [...stackAt(each.shadowRoot, x, y), each] : [each];
  });

return {
  /** Find the sticky and fixed ones among all elements. Return those controls that scrolling could put behind one. */
  exposed(all, controls) {
    covers = all.filter((each) => each.checkVisibility() && /fixed|sticky/.test(getComputedStyle(each).position));
    const boxes = covers.map((each) => each.getBoundingClientRect());
    return controls.filter((control) => {
      const { left, right, width } = covers.length ? control.getBoundingClientRect() : {};
      const mayMove = !width || left < 0 || right > innerWidth;
      return covers.some((each, i) => (mayMove || (left < boxes[i].right && right > boxes[i].left)) && !holds(each, control));
    });
  },

  /** Return what lies over all of an element, and whether nothing shows through it; or else null. */
  over(element) {
    const { intersection, hasArea, windowBox } = zag.paint;
    const box = intersection(element.getBoundingClientRect(), windowBox());
    if (!hasArea(box, 3)) return null;
    const near = covers.filter((each) => hasArea(intersection(each.getBoundingClientRect(), box)) && !holds(each, element));
    if (!near.length) return null;
    let [cover, least] = [null, 1];
    // A control that is drawn by its label can be seen as long as its label can.
    const isDrawn = element.checkVisibility({ opacityProperty: true });
    for (const part of isDrawn ? [element] : [element, ...(element.labels ?? [])])
      for (const line of part.getClientRects()) {
        const { left, top, right, bottom } = intersection(line, windowBox());
        if (!hasArea({ left, top, right, bottom }, 2)) continue;
        for (const across of SHARES)
          for (const down of [0, 0.5, 1]) {
            const stack = stackAt(document, left + 1 + (right - left - 2) * across, top + 1 + (bottom - top - 2) * down);
            const depth = stack.findIndex((each) => holds(part, each));
            if (depth < 0) continue; // a round corner, or a part that is clipped
            const above = stack.slice(0, depth).filter((each) => near.some((other) => holds(other, each)));
            least = Math.min(least, 1 - above.reduce((light, each) => light * (1 - density(each)), 1));
            if (least < 0.8) return null;
            cover ??= near.find((other) => holds(other, above[0]));
          }
      }
    return cover && { cover, isOpaque: least > 0.98 };
  },
};
