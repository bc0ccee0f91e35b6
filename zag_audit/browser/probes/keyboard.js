// The walk through a document in the order of the Tab key, which looks at each element as it gets the focus.
// It moves the focus itself, and tells the page's listeners of each key. Where they hold it back, real keys take over.

const FOCUSABLE =
  "a[href], a[*|href], area[href], button, input, select, textarea, summary, iframe, audio[controls], video[controls], [tabindex], [contenteditable]";
const TAB = { key: "Tab", code: "Tab", keyCode: 9 };
const BUTTON = "button, a[href], [role=button], input:is([type=button], [type=submit], [type=checkbox], [type=radio])";
const DRASTIC = /\b((log|sign) ?(out|off)|delete|remove)\b/i;
const ONLY_BACKWARDS = "No button of its group is checked, so Shift+Tab stops here, unless Tab has been in the group before.";
const ALWAYS_VISITED = 50;
const SAMPLES = 3;

let order, next, listens, modal, visited, suspects, covered, staged, numbers, samples, exposed;
// Whether the first move after a key went out of the page. Later moves are those of a script.
let crossedEdge;
zag.handlers.listen(window, "blur", (event) => (crossedEdge ??= !event.relatedTarget));

const focused = () => {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element === document.body || element === document.documentElement ? null : element;
};
const { hasBox, isDrawn, sleep } = zag.basics;
const isStop = (element) => zag.stops.isStop(element);
const keyTo = (element) => zag.stops.keyTo(element, order);
const numberOf = (element) => (numbers.has(element) || numbers.set(element, numbers.size), numbers.get(element));
const numbered = (number) => [...numbers.keys()][number];
const isSafeButton = (element) => element.matches(BUTTON) && !DRASTIC.test(`${element.ariaLabel} ${element.textContent} ${element.value}`);
const isFrame = (element) => element.localName === "iframe";

/** Return the elements below a node as they are drawn, through shadow trees and slots. */
const drawn = (node, found = []) => {
  const assigned = node.assignedElements?.();
  if (assigned?.length) for (const each of assigned) found.push(each), drawn(each, found);
  else for (let each = (node.shadowRoot ?? node).firstElementChild; each; each = each.nextElementSibling) found.push(each), drawn(each, found);
  return found;
};

/** Do something as a key would, and let the page's scripts and transitions answer it. */
const act = async (deed) => {
  zag.handlers.watch();
  deed();
  await zag.handlers.settle();
  zag.finishAnimations();
  const root = focused()?.getRootNode();
  if (root?.host) zag.finishAnimations(root);
};

/** Move the focus to an element, or out of the page. Return whether the page took any notice. */
const tabTo = async (element, shiftKey = false) => {
  const from = focused();
  let isTaken = false;
  await act(() => {
    const key = { ...TAB, shiftKey };
    isTaken = Boolean(from) && listens.keys && !zag.handlers.send(from, "keydown", key);
    if (!isTaken) element ? element.focus({ focusVisible: true }) : from?.blur();
    isTaken ||= focused() !== from || Boolean(element?.matches(":focus"));
    if (listens.keys && focused()) zag.handlers.send(focused(), "keyup", key);
  });
  return isTaken;
};

const noteCover = (element, from, isBackwards) => {
  const found = exposed.has(element) && zag.covers.over(element);
  if (found) covered.set(found.cover, [...(covered.get(found.cover) ?? []), { element, from, isBackwards }]);
};

const place = () => ({ element: focused(), left: scrollX, top: scrollY });

/** Return a text that plain links share if they have the same classes in the same kind of place, or else null. */
const familyOf = (element) => {
  if (element?.localName !== "a" || element.getAttributeNames().some((name) => !/^(href|class|title|rel)$/.test(name))) return null;
  return `${zag.indicator.lineage(element)} ${element.firstElementChild?.localName}`;
};

/** Return whether the next element can be left out, as one more link of a family that has always shown its focus. */
const isSampled = () =>
  visited.size >= ALWAYS_VISITED && !modal && !exposed.has(order[next]) && samples.get(familyOf(order[next])) >= SAMPLES && familyOf(order[next + 1]);

const inspect = (element, before, from) => {
  visited.add(element);
  if (!isStop(element)) return;
  const [after, family] = [zag.indicator.look(element), familyOf(element)];
  const isSeen = zag.indicator.paints(element, before, after);
  if (family) samples.set(family, isSeen ? (samples.get(family) ?? 0) + 1 : -Infinity);
  if (!isSeen) {
    const kind = keyTo(element) + zag.indicator.kind(element, after);
    const mayLackIcon = before.color !== after.color && element.matches(BUTTON) && element.innerText === "" && !element.matches("input, :has(img, svg)");
    if (!suspects.has(kind)) suspects.set(kind, { elements: [], from: from.element, mayLackIcon });
    suspects.get(kind).elements.push(element);
  }
  if (keyTo(element) === "Tab") noteCover(element, from, false);
};

/** Return "round" if a script has led the focus from the end of the page to its start, and else "held". */
const held = () => {
  const stops = order.filter((each) => isStop(each) && hasBox(each));
  const isRound = !modal && stops.length > 1 && focused() === stops[0] && order.indexOf(stops.at(-1)) < next;
  return isRound ? "round" : "held";
};

/** Take the focus from a suspect. It first goes to the element before, which some marks of focus follow. */
const leave = async ({ from }) => {
  await act(() => from?.focus({ preventScroll: true }));
  await act(() => focused()?.blur());
};

/** Give the focus to a suspect, by way of the element before if it is in a menu which that one opens. */
const enter = async ({ elements: [element], from }, preventScroll) => {
  if (!hasBox(element)) await act(() => from?.focus({ preventScroll }));
  await act(() => element.focus({ preventScroll, focusVisible: true }));
  return focused() === element;
};

/** Leave the document with no focus, and at its top. */
const finish = async () => {
  await act(() => focused()?.blur());
  zag.scrollToTop();
};

/** Wait for the page's scripts. In a frame that may run none, no timer would ever end. */
const pause = (milliseconds) => matchMedia.call(window, "(scripting: none)").matches || sleep(milliseconds);

return {
  /** Plan a walk through the open modal dialog, or else the document. `again` keeps what was seen so far. */
  async start(looksForCovers, again) {
    if (!again) [visited, numbers] = [new Set(), new Map()];
    [suspects, covered, samples, next] = [new Map(), new Map(), new Map(), 0];
    zag.paint.forget();
    const all = drawn(document);
    const found = all.filter((each) => each.matches(`${FOCUSABLE}, dialog, [aria-modal]`));
    const isOnScreen = (each) => zag.paint.hasArea(zag.paint.intersection(each.getBoundingClientRect(), zag.paint.windowBox()));
    const isOpen = (each) => isDrawn(each) && isOnScreen(each);
    modal = found.findLast((each) => each.matches(":modal, [aria-modal=true]") && isOpen(each));
    const within = modal && new Set(drawn(modal));
    listens = zag.handlers.kinds(all);
    const rank = (each) => (each.tabIndex > 0 ? each.tabIndex : isStop(each) ? 1e5 : 1e6);
    order = found
      .filter((each) => each.matches(FOCUSABLE) && !each.matches(":disabled") && !each.shadowRoot?.delegatesFocus)
      .filter((each) => (!within || within.has(each)) && (isStop(each) || listens.keys || listens.focus))
      .sort((a, b) => rank(a) - rank(b));
    exposed = new Set(looksForCovers && order.length ? zag.covers.exposed(all, order) : []);
    return { isEmpty: !order.length && !modal, hearsKeys: listens.keys, isScripted: listens.keys || listens.focus, modal: modal ? zag.describe(modal) : null };
  },

  /** Walk on. Return "end", "limit" after `most` elements, or else "round" or "held" where the page keeps the focus. */
  async walk(most) {
    if (!next) await act(() => focused()?.blur());
    for (; next < order.length; next++) {
      const element = order[next];
      if (isFrame(element) || isSampled() || !(hasBox(element) || element.localName === "area") || !keyTo(element)) continue;
      if (visited.size >= most) return "limit";
      // An element that Tab skips is tried only as a trap. The walk comes to it from nowhere.
      if (!isStop(element) && focused() && (await tabTo(null), focused())) return held();
      if (focused() === element) await act(() => element.blur());
      const [from, before] = [place(), zag.indicator.look(element)];
      const isTaken = await tabTo(element);
      if (focused() === element) inspect(element, before, from);
      else if (isTaken && focused()) {
        const index = order.indexOf(focused());
        if (index < next || !isStop(focused())) return held();
        next = index - 1;
      }
    }
    if (focused()) await tabTo(null);
    if (focused()) return held();
    zag.scrollToTop(); // before the browser paints another part of the page
    return "end";
  },

  /** Describe the first element that the walk has not come to, if there is one. */
  rest() {
    const left = order.slice(next).filter((each) => isStop(each) && hasBox(each) && keyTo(each));
    return left.length ? zag.describe(left[0], String(left.length)) : null;
  },

  /** Return whether the walk has come to an element that Tab stops at. */
  hasStops: () => [...visited].some(isStop),

  /** Return where a real key has left the focus. If that is past the place that held it, the walk goes on from there. */
  async landing() {
    await zag.handlers.settle();
    zag.handlers.watch(); // for the next key
    const [element, wasOut] = [focused(), Boolean(crossedEdge)];
    const index = order.indexOf(element);
    const isOut = !element || !document.hasFocus();
    const isPast = !isOut && index >= next && isStop(element);
    crossedEdge = undefined;
    return {
      isOut,
      isPast,
      index,
      wasOut,
      number: isOut ? -1 : numberOf(element),
      hasParts: !isOut && (element.matches("iframe, audio, video, input[type*=date], input[type=time], input[type=month], input[type=week]") || element.localName.includes("-")),
      isButton: !isOut && isSafeButton(element),
      element: isOut ? { target: [] } : zag.describe(element),
    };
  },

  /** Go on from the element that has the focus, or else from the one after the place that held it. */
  resume() {
    const index = order.indexOf(focused());
    next = index >= next ? index : next + 1;
    return next <= order.length;
  },

  /** Give the focus to an element that a real key has landed on, by its number. */
  focus: (number) => act(() => numbered(number).focus()),

  /** Return the real keys that may lead to a numbered element. */
  keysTo: (number) => (keyTo(numbered(number)) === "Tab" ? ["Tab", "Shift+Tab"] : ["Shift+Tab"]),

  /** Give the focus to the stop from which a real key should lead to a numbered element. */
  approach: (number, key, isQuiet) => act(() => zag.stops.approach(numbered(number), order, modal, key, isQuiet)),

  /** Return whether the open dialog has closed, or else all of the numbered elements have gone. */
  haveGone(those) {
    const elements = modal ? [modal] : those.map(numbered);
    zag.finishAnimations();
    return elements.every((each) => !isDrawn(each));
  },

  /** Give the focus to a button of the open dialog, by its place. Return whether there is one. */
  focusButton(index) {
    const button = order.filter((each) => isSafeButton(each) && hasBox(each))[index];
    button?.focus();
    return Boolean(button);
  },

  /** Return whether the open dialog has a field that takes an answer, or a button that a test must not press. */
  hasUntried: () => order.some((each) => hasBox(each) && each.matches(`input, select, textarea, ${BUTTON}`) && !isSafeButton(each)),

  /** Return the text in which the page may tell how to leave the focused element. */
  advice() {
    const described = (focused()?.ariaDescribedByElements ?? []).map((each) => each.textContent);
    const shadows = zag.elements().flatMap((each) => [...(each.shadowRoot?.children ?? [])].filter(hasBox).map((child) => child.innerText));
    return [focused()?.ariaLabel, focused()?.title, ...described, document.body?.innerText, ...shadows].join("\n");
  },

  /** Walk backwards. Return how many pieces of sticky or fixed content have hidden an element, in either direction. */
  async walkBack() {
    for (const element of order.filter((each) => exposed.has(each) && visited.has(each) && isStop(each)).reverse()) {
      const from = place();
      await act(() => element.focus({ focusVisible: true }));
      if (focused() === element) noteCover(element, from, true);
    }
    await finish();
    return covered.size;
  },

  /** Put an element behind one of those pieces again, at a person's pace, since a script may move either away. */
  async hideBehind(index) {
    const [cover, cases] = [...covered][index];
    for (const { element, from, isBackwards } of cases.slice(0, SAMPLES)) {
      await act(() => from.element?.focus({ preventScroll: true }));
      scrollTo({ left: from.left, top: from.top, behavior: "instant" });
      await pause(50);
      await act(() => element.focus({ focusVisible: true }));
      await pause(200);
      zag.finishAnimations();
      const still = focused() === element && zag.covers.over(element);
      if (!still) continue;
      const count = new Set(cases.map((each) => each.element)).size;
      const detail = [
        `After ${isBackwards ? "Shift+Tab" : "Tab"}, it lies behind ${zag.describe(cover).target.flat().join(" ")}.`,
        count > 1 ? `The walk found ${count} elements there.` : "",
        still.isOpaque ? "" : "Check whether it shows through.",
      ];
      return { ...zag.describe(element, detail.filter(Boolean).join(" ")), isOpaque: still.isOpaque, number: numberOf(element) };
    }
    return null;
  },

  /** Return the groups of like elements whose focus no style shows, on themselves or on a relative. */
  async suspects() {
    staged = [];
    for (const group of suspects.values()) {
      const relatives = zag.indicator.relatives(group.elements[0]);
      await leave(group);
      const before = relatives.map((each) => zag.indicator.look(...each));
      const shows = ([each, pseudo], i) => zag.indicator.paints(each, before[i], zag.indicator.look(each, pseudo), pseudo);
      if (!((await enter(group, false)) && relatives.some(shows))) staged.push(group);
    }
    await finish();
    const describe = (each) => ({ ...zag.describe(each, keyTo(each) === "Shift+Tab" ? ONLY_BACKWARDS : ""), number: numberOf(each) });
    return staged.map(({ elements }) => elements.filter((each) => each.isConnected).map(describe));
  },

  /** Bring the first of a group of suspects to the middle of the window, with the focus. */
  async centre(index) {
    await enter(staged[index], false);
    staged[index].elements[0].scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    for (const animation of document.getAnimations()) if (animation.effect?.getComputedTiming().endTime === Infinity) animation.pause();
  },

  /** Give or take the focus of the first of a group of suspects. Return null if the page prevents that. */
  async pose(index, hasFocus) {
    const group = staged[index];
    const isPosed = hasFocus ? await enter(group, true) : (await leave(group), !focused() && hasBox(group.elements[0]));
    if (listens.focus) await pause(30), zag.finishAnimations();
    const box = zag.paint.intersection(group.elements[0].getBoundingClientRect(), zag.paint.windowBox());
    return isPosed ? { isInWindow: zag.paint.hasArea(box), mayLackIcon: group.mayLackIcon, box: [box.left, box.top, box.right, box.bottom] } : null;
  },

  finish,
};
