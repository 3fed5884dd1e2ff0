// The Draw tab: the ten probabilities, what the model saw, and the benchmark's figures.

import { digitButtons } from "./digits.js";
import { catalogue, factsOf, make, number, percent, state, table, variantButton, whileOpen } from "./shared.js";

export function mount(panel) {
  const find = (id) => panel.querySelector(`#${id}`);
  let chosen = 0;

  function showReading(place = chosen) {
    const digits = state.reading?.digits ?? [];
    chosen = place < digits.length ? place : 0;
    const digit = digits[chosen];
    const bars = Array.from({ length: 10 }, (_, value) => {
      const share = digit?.probabilities[value];
      return make(
        "li",
        { class: digit?.value === value && "best" },
        make("span", { class: "share" }, percent(share, share > 0.9995 || share < 0.0005 ? 0 : 1)),
        make("span", { class: "track" }, make("span", { style: `height: ${100 * (share ?? 0)}%` })),
        make("span", {}, String(value)),
      );
    });
    find("probabilities").replaceChildren(...bars);
    find("probabilities").classList.toggle("unread", digit?.value === null);
    find("seen").replaceChildren(...digitButtons(chosen, showReading));
    find("doubt").textContent = digit?.not_a_digit == null ? "" : `Not a digit: ${percent(digit.not_a_digit, 0)}`;
  }

  function showFigures() {
    const facts = factsOf(state.variant);
    const figures = [
      ["Accuracy", percent(facts.accuracy), facts.accuracy_interval?.map((end) => percent(end)).join(" to ")],
      ["Published", percent(facts.published_accuracy), facts.published_source],
      ["Parameters", number(facts.parameters)],
      ["One image", facts.latency_us && `${number(facts.latency_us, 1)} µs`],
      ["Images a second", number(facts.images_per_second)],
    ];
    const entry = ([name, value, more]) =>
      make("div", {}, make("dt", {}, name), make("dd", {}, value), make("dd", { class: "quiet" }, more ?? ""));
    find("figures").replaceChildren(...figures.filter(([, value]) => value).map(entry));
    find("variants").querySelectorAll("tbody tr").forEach((row, n) => {
      row.classList.toggle("current", catalogue.variants[n] === facts);
    });
  }

  const rows = catalogue.variants.map((variant) => [
    variantButton(variant.name),
    percent(variant.accuracy),
    number(variant.parameters),
    number(variant.latency_us, 1),
    number(variant.images_per_second),
  ]);
  find("variants").append(table({ columns: ["Variant", "Accuracy", "Parameters", "Latency, µs", "Images/s"], rows }));
  find("machine").textContent = `Timed in LiteRT on ${catalogue.machine}.`;
  whileOpen(panel, ["reading"], showReading);
  whileOpen(panel, ["variant"], showFigures);
}
