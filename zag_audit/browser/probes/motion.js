// Finds text that changes by itself, and motion that goes on for over five seconds.
// It does not wait for the page's timers. It runs them early, on a clock of its own.

const LONGEST = 5000; // milliseconds of motion that need no control
const HORIZON = 31000; // how far the clock runs: far enough for three turns of a slow carousel
const STEP = 250; // how often, on that clock, the changed elements are looked at
const MOST_RUNS = 1000;
const BUDGET = 2500; // real milliseconds, which only heavy callbacks or slow answers use up
const IDLE_RUNS = 3; // a callback that has changed nothing this often is left alone
const FRAME = 1000 / 60;
const SMALLEST = 64; // a smaller picture that moves is most often a sign that something is loading
const WORDS = /pause|stop|play|hide|freeze|frequen|interval|refresh|update|animat|motion|control|setting/i;
const MOVES = /^(transform|translate|rotate|scale|left|right|top|bottom|margin|inset|offsetDistance|backgroundPosition|opacity|visibility)/;
const ESSENTIAL = "progress, [role=progressbar], [role=timer], [role=status], [aria-busy=true]";

const realNow = performance.now.bind(performance);
const [timers, frames] = [new Map(), new Map()];
let lead = 0; // how far our clock is ahead

/** Keep a list of the callbacks that the page has scheduled through one function. */
const track = (setter, clearer, pending, repeats) => {
  const [set, clear] = [window[setter], window[clearer]];
  window[setter] = function (callback, ...rest) {
    if (typeof callback !== "function") return set.call(window, callback, ...rest);
    const run = (...values) => (repeats || pending.delete(id), callback.apply(window, values));
    const id = set.call(window, run, ...rest);
    const delay = pending === frames ? FRAME : Math.max(Number(rest[0]) || 0, 4);
    const early = () => (repeats || clear.call(window, id), run(...(pending === frames ? [realNow() + lead] : rest.slice(1))));
    pending.set(id, { early, callback, delay, due: realNow() + lead + delay });
    return id;
  };
  window[clearer] = (id) => (pending.delete(id), clear.call(window, id));
};
track("setTimeout", "clearTimeout", timers, false);
track("setInterval", "clearInterval", timers, true);
track("requestAnimationFrame", "cancelAnimationFrame", frames, false);

// A scan brings each animation that ends to its end, so the long ones are noted first.
const animations = new Set();
const noteAnimations = () => {
  for (const each of document.getAnimations())
    if (each.playState === "running" && each.timeline === document.timeline && each.effect?.getComputedTiming().activeDuration > LONGEST) animations.add(each);
};
const finishAnimations = zag.finishAnimations;
zag.finishAnimations = (root) => (root || noteAnimations(), finishAnimations(root));

/** Put the page's clocks ahead by `lead`, and return the function that puts them right. */
const shiftClocks = () => {
  const [RealDate, dateNow] = [Date, Date.now];
  const now = () => Math.round(dateNow() + lead);
  window.Date = new Proxy(RealDate, { construct: (_, values, kind) => Reflect.construct(RealDate, values.length ? values : [now()], kind) });
  RealDate.now = now;
  performance.now = () => realNow() + lead;
  return () => {
    [window.Date, RealDate.now, lead] = [RealDate, dateNow, 0];
    delete performance.now;
  };
};

/** Note the page's requests to its own origin in a list of promises, and return the function that stops it. */
const noteRequests = (answers) => {
  const [{ fetch }, { send }] = [window, XMLHttpRequest.prototype];
  window.fetch = (wanted, ...rest) => {
    const answer = fetch(wanted, ...rest);
    if (URL.parse(wanted.url ?? wanted, location)?.origin === origin) answers.push(answer.then((each) => each.clone().blob()).catch(() => {}));
    return answer;
  };
  XMLHttpRequest.prototype.send = function (body) {
    answers.push(new Promise((done) => this.addEventListener("loadend", done)));
    return send.call(this, body);
  };
  return () => ([window.fetch, XMLHttpRequest.prototype.send] = [fetch, send]);
};

const isSeen = (element) => {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  return width > 1 && height > 1 && right + scrollX > 0 && bottom + scrollY > 0 && zag.basics.isShown(element);
};

/** Return what an element shows: its text, and its place in its parent. */
const looksOf = (element) => {
  if (!isSeen(element)) return { text: "", place: "" };
  const [own, outer] = [element, zag.basics.parentOf(element) ?? element].map((each) => each.getBoundingClientRect());
  return { text: element.innerText ?? element.textContent, place: `${Math.round(own.left - outer.left)} ${Math.round(own.top - outer.top)}` };
};

/** Run the page's timers ahead. Return when each element's text and place changed, and how far the clock got. */
const runAhead = async () => {
  const [history, touched, idle, start] = [new Map(), new Set(), new Map(), realNow()];
  const isDue = (timer) => timer.due < start + HORIZON && timer.delay < HORIZON / 3 && !(idle.get(String(timer.callback)) >= IDLE_RUNS);
  const next = () => [...timers.values(), ...frames.values()].filter(isDue).sort((a, b) => a.due - b.due)[0];
  if (!next()) return { history, isWhole: true };
  let [changes, looked] = [0, -STEP];
  const observer = new MutationObserver((records) => {
    changes++;
    for (const { target } of records) touched.add(target instanceof Element ? target : (target.host ?? target.parentElement));
  });
  for (const root of [document, ...zag.elements().flatMap((each) => each.shadowRoot ?? [])])
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "style", "hidden"] });
  const pastOf = (element) => history.get(element) ?? history.set(element, { text: [], place: [] }).get(element);
  const note = (times) => times.at(-1) === lead || times.push(lead);
  const look = () => {
    finishAnimations();
    for (const element of [...touched].filter((each) => each?.isConnected)) {
      const [looks, past, parent] = [looksOf(element), pastOf(element), zag.basics.parentOf(element)];
      // Slides that take turns are one change of what holds them.
      const isTurn = past.looks && !past.looks.place !== !looks.place && parent && !parent.matches("html, body, main");
      if (isTurn && (looks.text || past.looks.text)) note(pastOf(parent).text);
      for (const aspect of ["text", "place"]) if (past.looks && past.looks[aspect] !== looks[aspect]) note(past[aspect]);
      past.looks = looks;
    }
    touched.clear();
    looked = lead;
  };
  const answers = [];
  const restorers = [shiftClocks(), noteRequests(answers)];
  const pause = (delay) => scheduler.postTask(() => {}, { delay }); // on no timer of the page
  let timer;
  for (let runs = 0; (timer = next()) && runs < MOST_RUNS && realNow() < start + BUDGET; runs++) {
    const [earlier, source] = [changes, String(timer.callback)];
    lead = Math.max(lead, timer.due - realNow());
    timer.due += timer.delay;
    try {
      timer.early();
    } catch {} // the page's own error
    if (answers.length) await Promise.race([Promise.all(answers.splice(0)).then(() => pause(10)), pause(BUDGET / 5)]);
    await pause(0); // for what it has put off
    // A fast callback may change something only now and then, as a clock does.
    idle.set(source, changes > earlier ? 0 : (idle.get(source) ?? 0) + Math.min(timer.delay / 500, 1));
    if (touched.size && lead - looked >= STEP) look();
  }
  look();
  observer.disconnect();
  for (const restore of restorers) restore();
  return { history, isWhole: !timer, hasActed: changes > 0 };
};

const hasText = (element) => /\S/.test(element.innerText ?? "");

/** Return the elements that an animation or a video keeps in motion, each with whether that is sure. */
const animated = () => {
  noteAnimations();
  const found = new Map();
  for (const { effect, playState } of animations) {
    const { target } = effect;
    if (!target?.isConnected || !["running", "finished"].includes(playState) || !isSeen(target) || !zag.clipping.boxesAround(target)) continue;
    const properties = effect.getKeyframes().flatMap(Object.keys).filter((name) => MOVES.test(name));
    const fades = properties.every((name) => name === "opacity" || name.startsWith("background"));
    const isLarge = Math.min(target.clientWidth, target.clientHeight) >= SMALLEST;
    const isContent = !effect.pseudoElement && (hasText(target) || (isLarge && target.matches("img, :has(img)")));
    if (properties.length) found.set(target, isContent && !fades && playState === "running");
  }
  for (const video of document.querySelectorAll("video"))
    if ((video.autoplay || !video.paused) && !video.controls && video.duration > 0 && (video.loop || video.duration * 1000 > LONGEST) && isSeen(video))
      found.set(video, !video.paused);
  return found;
};

const run = async () => {
  const [moving, changing] = [animated(), new Map()];
  const { history, isWhole, hasActed = false } = await runAhead();
  for (const [element, { text, place }] of history) {
    const lasts = (times) => times.at(-1) > LONGEST;
    const goesOn = (times) => times.length > 1 && (lasts(times) || !isWhole);
    if (goesOn(text)) changing.set(element, lasts(text));
    else if (goesOn(place)) moving.set(element, lasts(place) && (hasText(element) || element.matches("img, :has(img)")));
  }
  const controls = changing.size || moving.size ? zag.controls.usable() : [];
  const observation = (found, what) => {
    const seen = { failed: [], undecided: [] };
    for (const [element, isSure] of found) {
      const around = zag.basics.lineage(element);
      // What is all that the page shows distracts from nothing.
      const isAlone = (document.body?.innerText ?? "").trim() === (element.innerText ?? "").trim();
      if (isAlone || around.slice(1).some((each) => found.has(each) || changing.has(each))) continue;
      const maybe = zag.controls.likely(element, WORDS, controls);
      const mayBeEssential = !isSure || around.some((each) => each.matches(ESSENTIAL));
      const doubt = maybe ? ` Check whether a control, such as "${maybe.name.slice(0, 40)}", pauses it.` : mayBeEssential ? " Check whether it ends, or is essential." : "";
      seen[doubt ? "undecided" : "failed"].push(zag.describe(element, what + doubt));
    }
    return seen;
  };
  const seen = {};
  if (changing.size) seen["changing-text"] = observation(changing, "Its text keeps changing by itself.");
  if (moving.size) seen["motion-control"] = observation(moving, "It moves or blinks by itself, and goes on.");
  return { seen, hasActed };
};

return { run };
