// Finds the controls by which a user might stop a sound or a motion.

const CONTROLS =
  "button, summary, select, input:is([type=button], [type=image], [type=checkbox], [type=radio], [type=range])," +
  "[role=button], [role=switch], [role=checkbox], [role=slider], [onclick], a[href='#'], a[href^='javascript:']";
const LEVELS = 3; // how far up from an element a control still counts as beside it

const nameOf = (control) => {
  const labels = [...(control.labels ?? [])].map((each) => each.textContent);
  const parts = [...control.querySelectorAll("[alt], [aria-label], title")].map((each) => each.alt ?? each.ariaLabel ?? each.textContent);
  const value = control.matches("input[type=button]") && control.value;
  const names = [zag.reading.label(control), labels.join(" "), control.innerText, value, control.alt, parts.join(" "), control.title];
  return names.map((name) => (name || "").trim()).find(Boolean) ?? "";
};

/** Return the controls that are shown, named, and exposed to assistive technology, each with its name. */
const usable = () =>
  zag
    .elements()
    .filter((each) => each.matches(CONTROLS) && !each.disabled && zag.reading.isExposed(each))
    .map((element) => ({ element, name: nameOf(element) }))
    .filter(({ name }) => name);

/** Return a control that may stop an element: one with one of some English words in its name, or one beside it. */
const likely = (element, words, controls) => {
  const { lineage } = zag.basics;
  const isEnglish = /^(en\b|$)/i.test(document.documentElement.lang);
  const near = lineage(element).slice(0, LEVELS + 1).filter((each) => !each.matches("html, body, main"));
  const isBeside = (control) => lineage(control.element).some((each) => near.includes(each));
  const named = controls.filter(({ name }) => words.test(name));
  return named.find(isBeside) ?? named[0] ?? controls.find(isBeside) ?? (isEnglish ? undefined : controls[0]);
};

return { likely, usable };
