// Runs axe-core, and trims its results to what we keep. `loadAxe` evaluates the library in this frame.

let library;
const axe = () => (library ??= withPlainSelectors(zag.corrections.apply(loadAxe())));

/** Replace each selector of axe-core that holds an attribute's value or a generated name with one of ours. */
const withPlainSelectors = (loaded) => {
  loaded.utils.nodeSerializer.update({
    toSpec(node) {
      const spec = node.toJSON();
      const isKept = !node.element?.isConnected || spec.selector.flat().every(zag.isPlain);
      return isKept ? spec : { ...spec, selector: zag.describe(node.element).target };
    },
  });
  return loaded;
};

const prepare = async (rules) => {
  // The browser shows other files in a page of its own making, and some rules crash on them.
  if (!document.contentType.includes("html")) throw new TypeError(`it is ${document.contentType}`);
  if (rules.includes("css-orientation-lock")) await zag.corrections.readSheets();
};

const optionsFor = (rules) => ({
  runOnly: { type: "rule", values: rules.filter((id) => axe()._audit.getRule(id)) },
  resultTypes: ["violations", "incomplete"],
  preload: false,
  iframes: false,
});

const trimmed = (results) => {
  const detailOf = (node) => [...node.all, ...node.none, ...node.any.slice(0, 1)].map((check) => check.message)[0] ?? "";
  const trim = (group, withNodes) =>
    results[group].map(({ id, help, nodes, error }) => ({
      id,
      help: withNodes ? help : "",
      error: error?.message,
      nodes: withNodes ? nodes.map((node) => ({ target: node.target, detail: detailOf(node) })) : [],
    }));
  return JSON.stringify({
    violations: trim("violations", true),
    incomplete: trim("incomplete", true),
    passes: trim("passes"),
    inapplicable: trim("inapplicable"),
    testEngine: results.testEngine,
  });
};

return {
  /** Test a page that has no frames. */
  async run(rules) {
    await prepare(rules);
    return trimmed(await axe().run(document, optionsFor(rules)));
  },
  /** Test one frame, and return its results with the contexts and elements of the frames in it. */
  async runPartial([rules, context]) {
    await prepare(rules);
    const options = { ...optionsFor(rules), iframes: true };
    const frames = axe().utils.getFrameContexts(context ?? document, options);
    // A frame behind a modal dialog is rightly out of the tab order.
    for (const each of frames) each.frameContext.focusable ||= zag.corrections.isInert(axe().utils.shadowSelect(each.frameSelector));
    return JSON.stringify([frames, JSON.stringify(await axe().runPartial(context ?? document, options))]);
  },
  /** Return a frame's element, unless it allows no script. No timer fires there, so axe-core would never end. */
  frame(selector) {
    const holder = axe().utils.shadowSelect(selector);
    return holder?.matches("[sandbox]:not([sandbox~=allow-scripts i])") ? null : holder;
  },
  /** Join the results of all frames, of which one that could not be tested is null. */
  finishRun: async ([rules, parts]) => trimmed(await axe().finishRun(parts.map((part) => JSON.parse(part)), optionsFor(rules))),
  /** Return the library, for a probe that needs its helpers. */
  library: axe,
};
