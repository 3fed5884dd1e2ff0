// The Compare tab: every variant reads the drawing, in order of history.

import { ask, catalogue, latest, make, number, percent, state, table, variantButton, whileOpen } from "./shared.js";

const NOTHING = { parts: [], note: "", untouched: false };
const inWords = (text) => text.replaceAll("\n", " / ") || "no digit";

export function mount(panel) {
  const verdict = panel.querySelector("#verdict");

  function show(answers, majority) {
    const differs = (n) => answers && answers[n].text !== majority;
    const rows = catalogue.variants.map((variant, n) => [
      variantButton(variant.name),
      make("strong", {}, answers ? (differs(n) ? "≠ " : "") + inWords(answers[n].text) : ""),
      percent(answers?.[n].confidence, 0),
      number(variant.parameters),
      number(answers?.[n].ms, 2),
      String(variant.year ?? ""),
    ]);
    const columns = ["Variant", "Reads", "Sure", "Parameters", "Time, ms", "Year"];
    panel.querySelector("#comparison").replaceChildren(table({ columns, rows }, (n) => differs(n) && "differs"));
    const agreeing = answers?.filter(({ text }) => text === majority).length;
    if (!answers) verdict.textContent = "Draw on the pad, and every variant reads it.";
    else if (agreeing === rows.length) verdict.textContent = `All ${agreeing} read ${inWords(majority)}.`;
    else verdict.textContent = `${agreeing} of ${rows.length} read ${inWords(majority)}. The others are marked ≠.`;
  }

  const refresh = latest(
    async (outdated) => {
      // Asking about nothing still loads the models, in time for the first stroke.
      const found = state.found ?? NOTHING;
      const { rows, majority } = await ask("compare", found);
      if (!outdated()) show(found.parts.length ? rows : null, majority);
    },
    (error) => {
      show(null);
      verdict.textContent = error.message;
    },
  );
  show(null);
  whileOpen(panel, ["found"], refresh);
}
