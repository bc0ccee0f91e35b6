// What a visitor can read on a page, for the probes that judge its words. This script is no probe itself.

const UNREAD = new Set(["script", "style", "noscript", "template", "head", "iframe", "audio", "video", "object"]);
const { isRendered, parentOf } = zag.basics;

/** Return the nearest element that matches, from this one up, through shadow trees too. */
const closest = (element, selector) => {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
};

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

/** Return the text that an element's `aria-labelledby` or `aria-label` gives it. */
const label = (element) =>
  tidy(element.ariaLabelledByElements?.map((each) => each.textContent).join(" ")) || tidy(element.getAttribute("aria-label"));

/** Yield each piece of text in or below a node, in reading order. That of an image is its name. */
function* pieces(root, skips = () => false) {
  for (const waiting = [root]; waiting.length; ) {
    const node = waiting.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      if (/\S/.test(node.data)) yield { node, element: node.parentElement ?? parentOf(node), text: tidy(node.data) };
    } else if (node.nodeType === Node.ELEMENT_NODE && !UNREAD.has(node.localName) && !skips(node)) {
      const text = node.localName === "img" && (label(node) || tidy(node.alt));
      if (text) yield { node, element: node, text };
      const slotted = node.assignedNodes?.();
      const children = slotted?.length ? slotted : (node.shadowRoot ?? node).childNodes;
      for (let i = children.length; i--; ) waiting.push(children[i]);
    }
  }
}

return {
  closest,
  isRendered,
  label,
  pieces,
  tidy,
  words: (text) => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [],
  /** Return whether a screen reader finds the element. */
  isExposed: (element) => isRendered(element) && !closest(element, "[aria-hidden=true i], [inert]"),
  /** Return whether an element or a text is drawn where a sighted visitor can scroll to it. */
  isVisible(node) {
    const range = document.createRange();
    range.selectNode(node);
    const element = node.nodeType === Node.TEXT_NODE ? parentOf(node) : node;
    const { right, bottom } = range.getBoundingClientRect();
    const { width, height } = element.getBoundingClientRect();
    const isLeftOut = right + scrollX <= 0 && getComputedStyle(document.documentElement).direction === "ltr";
    return isRendered(element) && width > 1 && height > 1 && !isLeftOut && bottom + scrollY > 0;
  },
  /** Return an observation from [outcome, element, detail] triples, or nothing if the rule had no subject. */
  observation(judgements) {
    const having = (outcome) => judgements.filter((each) => each[0] === outcome).map((each) => zag.describe(each[1], each[2]));
    return judgements.length ? { failed: having("failed"), undecided: having("undecided") } : undefined;
  },
};
