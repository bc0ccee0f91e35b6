// Which elements the Tab key stops at: by the browser's rules, and by a real key as proof.

let goal, hasArrived, edge, isMuted;
for (const type of ["focus", "blur", "focusin", "focusout"]) zag.handlers.listen(window, type, (event) => isMuted && event.stopImmediatePropagation());

const { hasBox } = zag.basics;
const isRadio = (element) => element.localName === "input" && element.type === "radio" && Boolean(element.name);
const arrive = ({ currentTarget }) => (hasArrived ||= currentTarget === goal);

/** Return whether an element lies in a shadow tree that its host takes out of the order of Tab. */
const isShutIn = (element) => {
  const { host } = element.getRootNode();
  return Boolean(host) && (parseInt(host.getAttribute("tabindex")) < 0 || isShutIn(host));
};

const isStop = (element) => (element.tabIndex >= 0 || (element.isContentEditable && !element.hasAttribute("tabindex"))) && !isShutIn(element);

/**
 * Return the key that comes to one of the elements in an order, or null for a radio button that only arrows reach.
 * A group is one stop: its checked button, or else its first for Tab and its last for Shift+Tab.
 */
const keyTo = (element, order) => {
  if (!isRadio(element) || !isStop(element)) return "Tab";
  const isFellow = (each) => isRadio(each) && each.name === element.name && each.form === element.form && each.getRootNode() === element.getRootNode();
  const group = order.filter((each) => each === element || (isFellow(each) && isStop(each) && hasBox(each)));
  const checked = group.find((each) => each.checked);
  if (element === (checked ?? group[0])) return "Tab";
  return !checked && element === group.at(-1) ? "Shift+Tab" : null;
};

return {
  isStop,
  keyTo,

  /** Give the focus to the stop from which a key should lead to an element. `isQuiet` keeps that from the page's scripts. */
  approach(element, order, within, key, isQuiet) {
    const [index, isBackwards] = [order.indexOf(element), key !== "Tab"];
    const others = isBackwards ? order.slice(index + 1) : order.slice(0, index).reverse();
    const takesFocus = (each) => (each.focus({ preventScroll: true }), each.getRootNode().activeElement === each);
    const isStart = (each) => isStop(each) && hasBox(each) && each.localName !== "iframe" && !(isRadio(each) && each.name === element.name);
    isMuted = isQuiet;
    // Chromium goes back to the button of a group that last had the focus, which the walk may have changed.
    if (isRadio(element)) takesFocus(element);
    if (!others.some((each) => isStart(each) && keyTo(each, order) && takesFocus(each))) {
      edge = Object.assign(document.createElement("span"), { tabIndex: isBackwards ? 0 : 1 });
      (within ?? document.documentElement)[isBackwards ? "append" : "prepend"](edge);
      takesFocus(edge);
    }
    [goal, hasArrived, isMuted] = [element, false, false];
    zag.handlers.listen(element, "focus", arrive);
  },

  /** Return whether the element has had the focus since the approach to it. */
  hasArrived() {
    edge?.remove();
    return hasArrived || goal.getRootNode().activeElement === goal;
  },
};
