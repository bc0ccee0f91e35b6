// Listens for sound that starts by itself, from media elements and from Web Audio.

const LONGEST = 3; // seconds of sound that need no control
const PATIENCE = 1.5; // seconds to wait for media to start, and to listen past the limit
const SILENCE = 0.001;
const WORDS = /pause|stop|mute|play|sound|audio|music|volume|quiet|silen/i;
// Only a control with such a name is pressed. Any other might do harm, as "Stop server" would.
const THING = "(the |background |all )*(sounds?|audio|music|video)";
const HARMLESS = new RegExp(`^\\W*((pause|mute|play|play\\W+pause)( ${THING})?|(stop|toggle|turn off) ${THING}|${THING}( on| off)?)\\W*$`, "i");

const played = new Set(); // also holds media that is in no document
const graphs = new Map(); // the page's audio contexts, each with our tap on its output
const { sleep } = zag.basics;
const now = () => performance.now() / 1000;

const after = (prototype, name, note) => {
  const original = prototype[name];
  prototype[name] = function (...values) {
    const result = original.apply(this, values);
    note(this, values, original);
    return result;
  };
};
const graphOf = (context) => {
  if (!graphs.has(context)) graphs.set(context, { tap: new AnalyserNode(context, { fftSize: 4096 }), sources: new Set() });
  return graphs.get(context);
};
const toOutput = (node, [target], original) => {
  if (target instanceof AudioDestinationNode && node.context instanceof AudioContext) original.call(node, graphOf(node.context).tap);
};
const onStart = (source) => {
  if (!(source.context instanceof AudioContext)) return;
  const graph = graphOf(source.context);
  graph.since ??= now();
  graph.sources.add(source);
  source.addEventListener("ended", () => graph.sources.delete(source));
};
after(HTMLMediaElement.prototype, "play", (media) => played.add(media));
after(AudioNode.prototype, "connect", toOutput);
after(AudioNode.prototype, "disconnect", toOutput);
after(AudioScheduledSourceNode.prototype, "start", onStart);
after(AudioBufferSourceNode.prototype, "start", onStart);

const isLoud = (tap) => {
  const samples = new Float32Array(tap.fftSize);
  tap.getFloatTimeDomainData(samples);
  return samples.some((sample) => Math.abs(sample) > SILENCE);
};

/** Return a tap on a media element's sound, or null if the browser allows none, as for another origin. */
const tapOn = (media, context) => {
  try {
    const tap = new AnalyserNode(context, { fftSize: 4096 });
    context.createMediaStreamSource(media.captureStream()).connect(tap);
    return tap;
  } catch {
    return null;
  }
};

const isOn = (media) => !media.muted && media.volume > 0;
const secondsOf = ({ played }) => Array.from(played, (_, i) => played.end(i) - played.start(i)).reduce((a, b) => a + b, 0);

/** Return whether media asks for a short part of its file. From a server without ranges, more of it plays. */
const isExcerpt = ({ currentSrc, duration, loop }) => {
  const [, ...times] = currentSrc.match(/[#&]t=(?:npt:)?([\d:.]*),?([\d:.]*)/) ?? [];
  const [start, end] = times.map((time) => time.split(":").reduce((sum, part) => 60 * sum + Number(part), 0));
  return !loop && Math.min(end || duration, duration) - start <= LONGEST;
};

const mediaSound = (media, context) => {
  const since = now() - secondsOf(media);
  const isPlaying = () => isOn(media) && !media.paused;
  const seconds = () => (isPlaying() && media.loop ? now() - since : secondsOf(media));
  return { element: media, tap: tapOn(media, context), isPlaying, seconds };
};

const graphSound = (context, { tap, sources, since }) => {
  let last = since;
  const seconds = () => (last = context.state === "running" && isLoud(tap) ? now() : last) - since;
  return { tap, seconds, isPlaying: () => context.state === "running" && sources.size > 0, isGraph: true };
};

/** Listen until a sound has stopped, or has been heard and has passed the limit. */
const listen = async (sound) => {
  const end = now() + LONGEST + PATIENCE;
  while (sound.isPlaying() && now() < end) {
    sound.isHeard ||= Boolean(sound.tap) && isLoud(sound.tap);
    if (sound.seconds() > LONGEST + 0.1 && (sound.isHeard || !sound.tap)) break;
    await sleep(50);
  }
  sound.isLong = sound.seconds() > LONGEST + 0.1;
};

const hasOwnControls = ({ element }) =>
  element?.controls && zag.clipping.boxesAround(element) && element.getBoundingClientRect().width > 1;

/** Press each harmless control, and note which sounds stop. Return whether any was pressed. */
const tryControls = async (sounds, controls) => {
  const harmless = controls.filter(({ name }) => HARMLESS.test(name)).slice(0, 5);
  for (const control of harmless) {
    const playing = sounds.filter((sound) => !sound.isStopped && sound.isPlaying());
    if (!playing.length) break;
    control.element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
    await sleep(300);
    for (const sound of playing) sound.isStopped = !sound.isPlaying() || (sound.isGraph && !isLoud(sound.tap));
  }
  return harmless.length > 0;
};

const run = async () => {
  const media = [...new Set([...zag.elements().filter((each) => each instanceof HTMLMediaElement), ...played])].filter(isOn);
  const isStarting = (each) =>
    (each.autoplay || !each.paused) && !each.error && each.networkState !== each.NETWORK_NO_SOURCE && (each.currentSrc || each.srcObject) && secondsOf(each) < 0.1;
  for (const end = now() + PATIENCE; media.some(isStarting) && now() < end; ) await sleep(50);
  const started = media.filter((each) => secondsOf(each) > 0 && !isExcerpt(each) && (each.webkitAudioDecodedByteCount > 0 || each.srcObject?.getAudioTracks?.().length));
  const context = started.length ? new AudioContext() : null;
  const sounds = [...started.map((each) => mediaSound(each, context)), ...[...graphs].filter(([, graph]) => graph.since).map((each) => graphSound(...each))];
  const late = media.filter((each) => isStarting(each) && each.readyState < each.HAVE_FUTURE_DATA);
  if (!sounds.length && !late.length) return { seen: {}, hasActed: false };
  await Promise.all(sounds.map(listen));
  const [long, controls] = [sounds.filter((sound) => sound.isLong), zag.controls.usable()];
  const loose = long.filter((sound) => !hasOwnControls(sound));
  const hasActed = loose.length > 0 && (await tryControls(loose, controls));
  context?.close();

  const [length, control] = [{ failed: [], undecided: [] }, { failed: [], undecided: [] }];
  const placeOf = (element) => (element?.isConnected ? element : document.documentElement);
  for (const sound of long) {
    const place = placeOf(sound.element);
    const what = `${sound.element?.isConnected ? "It plays" : "A script plays sound"} by itself for over ${LONGEST} seconds.`;
    const unheard = sound.isHeard ? "" : " Check whether its sound track is silent.";
    length[unheard ? "undecided" : "failed"].push(zag.describe(place, what + unheard));
    if (!loose.includes(sound) || sound.isStopped) continue;
    const maybe = zag.controls.likely(place, WORDS, controls);
    const doubt = unheard || (maybe ? ` Check whether a control, such as "${maybe.name.slice(0, 40)}", stops it.` : "");
    control[doubt ? "undecided" : "failed"].push(zag.describe(place, what + doubt));
  }
  for (const each of late) control.undecided.push(zag.describe(placeOf(each), "It is set to play by itself, but did not load in time."));
  return { seen: { "sound-autoplay": length, "sound-control": control }, hasActed };
};

/** Return whether this frame plays long sound with no sure control. The page around it may have one. */
const runInFrame = async () => {
  const { seen, hasActed } = await run();
  return { plays: Object.values(seen["sound-control"] ?? {}).flat().length > 0, hasActed };
};

return { run, runInFrame };
