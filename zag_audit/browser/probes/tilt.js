// Tilts and shakes the device, and sees whether the page's content follows.

const CONTROL = `a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex], [onclick], [contenteditable]`;
const PRESSES = ["click", "pointerdown", "pointerup", "mousedown", "mouseup", "touchstart", "touchend", "keydown", "keyup"];

const pause = () => zag.basics.sleep(150);
const content = () => document.body.innerText + [...document.querySelectorAll("input, select")].map((each) => [each.value, each.checked]);

const move = (amount) => {
  const [turn, push] = [{ alpha: Math.abs(amount), beta: amount, gamma: amount }, { x: amount, y: amount, z: amount }];
  dispatchEvent(new DeviceOrientationEvent("deviceorientation", turn));
  dispatchEvent(new DeviceMotionEvent("devicemotion", { acceleration: push, accelerationIncludingGravity: push, rotationRate: turn, interval: 16 }));
};

/** Return whether a control can do anything. A plain button cannot, unless a script listens to it. */
const works = (control, listenersOf) => {
  if (control.matches(":disabled")) return false;
  if (!control.matches("button, input[type=button]") || control.form || control.matches("[popovertarget], [commandfor]")) return true;
  const path = [window];
  for (let each = control; each; each = each.parentNode ?? each.host) path.push(each);
  return path.some((each) => PRESSES.some((type) => listenersOf(each)[type]));
};

return {
  /** `listenersOf` is the DevTools console's `getEventListeners`. */
  listens: (listenersOf) => Boolean(document.body) && ["deviceorientation", "devicemotion"].some((type) => listenersOf(window)[type]),
  /** Return whether the page has any control that works. */
  hasControl: (listenersOf) => zag.elements().some((each) => each.matches(CONTROL) && works(each, listenersOf)),
  async run(hasControl) {
    // A browser with no sensor sends one empty event, at a time of its own. So one change at rest does not count.
    let [atRest, changesAtRest] = [content(), 0];
    for (let turn = 0; turn < 4; turn++) {
      await pause();
      if (content() !== atRest) [atRest, changesAtRest] = [content(), changesAtRest + 1];
    }
    const changesByItself = changesAtRest > 1;
    let changed, hasNewContent;
    const observer = new MutationObserver(([{ target }]) => (changed ??= target.closest ? target : target.parentElement));
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const amount of [0, 45, -45]) {
      move(amount);
      await pause();
      hasNewContent ||= content() !== atRest;
    }
    observer.disconnect();
    const isSure = hasNewContent && !changesByItself && !hasControl;
    const outcome = isSure ? "failed" : changed || hasNewContent || document.querySelector("canvas") ? "undecided" : "passed";
    const detail = isSure ? "Motion changes it, and the page has no control that works." : "The page listens to the device's motion.";
    return { "device-motion": zag.reading.observation([[outcome, changed?.isConnected ? changed : document.body, detail]]) };
  },
};
