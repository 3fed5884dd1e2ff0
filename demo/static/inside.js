// The Look inside tab.

import { digitButtons } from "./digits.js";
import { ask, latest, make, percent, state, whileOpen } from "./shared.js";
import { mountWorkedExample } from "./worked.js";

const sheet = ({ address, width }, alt) =>
  make("img", { src: address, alt, class: "pixels sheet", style: `width: ${Math.min(width * (width < 60 ? 8 : 4), 640)}px` });

export function mount(panel) {
  const find = (id) => panel.querySelector(`#${id}`);
  let chosen = 0;

  function say(words, shown = false) {
    find("inside-status").textContent = words;
    find("probe").hidden = !shown;
  }

  function show({ image, importance, answer, confidence, filters, layers }) {
    say(`${state.variant} reads this as ${answer}, ${percent(confidence, 0)} sure.`, true);
    find("probed").src = image;
    find("importance").src = importance;
    find("filters").replaceChildren(filters ? sheet(filters, "The filters") : "It has none to show.");
    const layer = ({ name, shape, maps }) => {
      const some = maps.shown < maps.of ? `, the first ${maps.shown} maps` : "";
      const caption = make("p", {}, make("strong", {}, name), ` ${shape.join("×")}${some}`);
      return make("li", {}, caption, sheet(maps, `The output of ${name}`));
    };
    find("layers").replaceChildren(...layers.map(layer));
  }

  const refresh = latest(
    async () => {
      const parts = state.found?.parts ?? [];
      chosen = chosen < parts.length ? chosen : 0;
      find("inside-digits").replaceChildren(...(parts.length > 1 ? digitButtons(chosen, choose) : []));
      if (!parts.length) return say("Draw on the pad to see what each layer makes of it.");
      const changes = Object.fromEntries([...new FormData(find("spoil"))].map(([key, value]) => [key, +value]));
      for (const slider of find("spoil").querySelectorAll("input")) slider.nextElementSibling.textContent = slider.value;
      show(await ask("inside", { variant: state.variant, image: parts[chosen].image, ...changes }));
    },
    (error) => say(error.message),
  );

  function choose(place) {
    chosen = place;
    refresh();
  }

  find("spoil").oninput = refresh;
  find("spoil").onreset = () => setTimeout(refresh);
  whileOpen(panel, ["found"], refresh);
  mountWorkedExample(find("worked"), find("matrices"), find("sum"));
}
