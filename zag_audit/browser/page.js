// What a scan needs in each page: naming elements, waiting, and staying on the page.
// This runs in every frame before the page's own scripts. `zag` holds the functions that Python calls.

zag.asksForScheme = false;
const matchMedia = window.matchMedia;
window.matchMedia = function (query) {
  zag.asksForScheme ||= String(query).includes("prefers-color-scheme");
  return matchMedia.call(window, query);
};

// What one load has stored, such as its choice of scheme, must not reach the next. Only the next document
// can make sure of that, since a page may store things as it is left.
const FRESH = "zag:fresh";
const withStorage = (work) => {
  try {
    work();
  } catch {} // a document with no origin has none
};
withStorage(() => {
  if (window !== top || !sessionStorage.getItem(FRESH)) return;
  const [kept, values] = JSON.parse(sessionStorage.getItem(FRESH));
  for (const key of Object.keys(localStorage)) if (!kept.includes(key)) localStorage.removeItem(key);
  for (const [key, value] of Object.entries(values)) localStorage.setItem(key, value);
  sessionStorage.clear();
});

/** Have the next document of this origin start with empty storage, but for the kept keys, and with these values. */
zag.forget = (kept, values) => withStorage(() => sessionStorage.setItem(FRESH, JSON.stringify([kept, values])));

// Once loaded, a page stays, whatever a timer or a key would do. It may never leave a confined origin.
let [wasQuiet, isHeld, isLeaving] = [false, false, false];
window.navigation?.addEventListener("navigate", (event) => {
  const leaves = options.staysOnOrigin && window === top && !event.destination.url.startsWith(`${location.origin}/`);
  if (event.destination.sameDocument) return;
  if (isHeld || leaves) event.preventDefault();
  else isLeaving = true;
});

const triesToLeave = new Promise((done) => window.navigation?.addEventListener("navigate", done));

/** Return every element of the document, with those of its open shadow trees. */
zag.elements = (root = document, found = []) => {
  for (const element of root.querySelectorAll("*")) {
    found.push(element);
    if (element.shadowRoot) zag.elements(element.shadowRoot, found);
  }
  return found;
};

// A selector is stored, published and matched by the baseline. So it holds only names that a person wrote:
// words, with no digit or sign of a generator. On a signed-in page even those may come from private data.
const WRITTEN = /^[A-Z]?[a-z]+([-_]+[A-Z]?[a-z]+|[A-Z][a-z]{2,})*$/;
const isWritten = (name) => !options.isSignedIn && WRITTEN.test(name);

/** Return whether a selector from axe-core holds only tags, positions and written names. */
zag.isPlain = (selector) =>
  !/[[\\]/.test(selector) && [...selector.matchAll(/[#.]([^#.:\s]+)/g)].every(([, name]) => isWritten(name));

/** Return a short selector that is unique in the element's document or shadow tree. */
const selectorOf = (element) => {
  const root = element.getRootNode();
  let selector = "";
  for (let each = element; each; each = each.parentElement) {
    let step = isWritten(each.getAttribute("id") ?? "") ? `#${each.getAttribute("id")}` : CSS.escape(each.localName);
    const twins = [...each.parentNode.children].filter((other) => other.localName === each.localName);
    if (twins.length > 1 && root.querySelectorAll(step).length > 1) step += `:nth-of-type(${twins.indexOf(each) + 1})`;
    selector = selector ? `${step} > ${selector}` : step;
    if (root.querySelectorAll(selector).length === 1) break;
  }
  return selector;
};

/** Return an element in the form that a probe reports, with a sentence on what is wrong with it. */
zag.describe = (element, detail = "") => {
  const steps = [];
  for (let each = element; each; each = each.getRootNode().host) steps.unshift(selectorOf(each));
  return { target: [steps.length > 1 ? steps : steps[0]], detail };
};

/** Return the element that a description names, or the frame that holds it. */
zag.find = ({ target }) =>
  [target[0]].flat().reduce((host, step) => (host === document ? host : host?.shadowRoot)?.querySelector(step), document);

/** Bring each animation that ends to its end, so that no result depends on the moment. */
zag.finishAnimations = (root = document) => {
  for (const animation of root.getAnimations())
    if (animation.effect?.getComputedTiming().endTime < Infinity && animation.playbackRate) animation.finish();
};

/** Return whether the page's scripts have yet to draw it: it shows nothing, or only that it is loading. */
const isUndrawn = () => {
  if (!document.body || !document.querySelector("script")) return false;
  if (!/^\W*((loading|please wait)\W*)?$/i.test(document.body.innerText.replace(/\p{L}/gu, (c) => (c > "z" ? "x" : c)))) return false;
  const drawn = "a[href], button, input, select, textarea, img, canvas, audio, video, iframe, object, embed, [tabindex]";
  return !zag.elements(document.body).some((each) => each.matches(drawn) || each.shadowRoot?.childElementCount);
};

/**
 * Hold the page, and return the facts about it that decide how to go on.
 * Return null if it is not yet the last one, or has yet to be drawn while there is time to wait.
 */
zag.settle = async (mayWait) => {
  if (isLeaving || !wasQuiet || (mayWait && isUndrawn())) return null;
  isHeld = true;
  await document.fonts.ready;
  zag.finishAnimations();
  const styles = [...document.querySelectorAll("link[rel=stylesheet i][href]:not([disabled], [type]:not([type='text/css' i]))")];
  return {
    address: location.href,
    asksForPassword: Boolean(document.querySelector("input[type=password]")),
    isUndrawn: isUndrawn(),
    refusedStyles: styles.filter((link) => !link.sheet).map((link) => link.href),
  };
};

/** Resolve when the document has loaded, and its scripts have not changed it for a moment. */
zag.quiet = async (moment, most) => {
  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  // A refresh with no delay is a redirect, which the browser starts a little after the load.
  if (parseInt(document.querySelector("meta[http-equiv=refresh i]")?.content) === 0)
    await Promise.race([triesToLeave, new Promise((done) => setTimeout(done, 5 * most))]);
  if (document.querySelector("script")) await pause(moment, most);
  wasQuiet = true;
};

const pause = (moment, most) =>
  new Promise((resolve) => {
    const done = () => (observer.disconnect(), resolve());
    let timer = setTimeout(done, moment);
    const observer = new MutationObserver(() => (clearTimeout(timer), (timer = setTimeout(done, moment))));
    observer.observe(document, { childList: true, subtree: true });
    setTimeout(done, most);
  });

/** Return digests of what the page shows, and of its colours, by which two schemes are compared. */
zag.looks = () => {
  zag.finishAnimations();
  let [shape, colours] = [0, 0];
  const add = (digest, text) => {
    for (let i = 0; i < text.length; i++) digest = (Math.imul(digest, 31) + text.charCodeAt(i)) | 0;
    return digest;
  };
  for (const element of zag.elements()) {
    const style = getComputedStyle(element);
    shape = add(shape, style.display + style.visibility);
    colours = add(colours, style.color + style.backgroundColor + style.backgroundImage + style.opacity + style.outlineColor);
  }
  return { shape, colours, asksForScheme: zag.asksForScheme };
};

/** Scroll to the first of some described elements, and return the box of each that is then in the window. */
zag.bringIntoView = (descriptions) => {
  const elements = descriptions.map(zag.find);
  const boxOf = (element) => {
    const { left, top, right, bottom } = element?.getBoundingClientRect() ?? {};
    const isWhole = !element?.getClientRects().length || element === document.documentElement;
    const isIn = top >= 0 && bottom <= innerHeight && left < innerWidth && right > 0;
    return isWhole ? [0, 0, innerWidth, innerHeight] : isIn || element === elements[0] ? [left, top, right, bottom] : null;
  };
  const { top, bottom } = elements[0]?.getBoundingClientRect() ?? {};
  if (top < 0 || bottom > innerHeight) {
    const boxes = [];
    for (let box = elements[0].parentElement; box; box = box.parentElement) boxes.push([box, box.scrollLeft, box.scrollTop]);
    elements[0].scrollIntoView({ block: "start", behavior: "instant" });
    // A box that a visitor cannot scroll stays as it was, or the picture would show what it cuts off.
    for (const [box, x, y] of boxes.filter(([box]) => box !== document.scrollingElement)) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const place = { left: overflowX === "hidden" ? x : box.scrollLeft, top: overflowY === "hidden" ? y : box.scrollTop };
      if (place.left !== box.scrollLeft || place.top !== box.scrollTop) box.scrollTo({ ...place, behavior: "instant" });
    }
    scrollBy({ top: elements[0].getBoundingClientRect().top - innerHeight / 5, behavior: "instant" });
  }
  return elements.map(boxOf);
};

/** Scroll back to where a visitor starts. */
zag.scrollToTop = () => scrollTo({ left: 0, top: 0, behavior: "instant" });
