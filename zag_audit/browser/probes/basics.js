// What several probes ask of an element: what is around it, and whether it shows. This script is no probe itself.
// Scripts load in the order of their names, so all others can use this one.

/** Return the element in which a node is drawn, through slots and shadow trees too. */
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

/** Return an element and those around it, from the inside out. */
const lineage = (element) => (element ? [element, ...lineage(parentOf(element))] : []);

/** Return whether an element has a box that no style hides. It may be transparent. */
const hasBox = (element) => element.checkVisibility({ visibilityProperty: true });

/** Return whether an element has a box that is neither hidden nor transparent. */
const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** Extend a test to elements with `display: contents`, whose content shows in their parent's box. */
const orInParent = (test) =>
  function passes(element) {
    if (test(element)) return true;
    const parent = getComputedStyle(element).display === "contents" && parentOf(element);
    return Boolean(parent) && passes(parent);
  };

const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

return { hasBox, isDrawn, isRendered: orInParent(hasBox), isShown: orInParent(isDrawn), lineage, parentOf, sleep };
