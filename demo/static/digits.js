// The 28x28 images that the model saw, as buttons that pick one.

import { make, state } from "./shared.js";

const MOST_SHOWN = 60;

export function digitButtons(chosen, choose) {
  return (state.found?.parts ?? []).slice(0, MOST_SHOWN).map(({ image }, place) => {
    const canvas = make("canvas", { width: 28, height: 28 });
    const pixels = new ImageData(28, 28);
    [...atob(image)].forEach((byte, n) => {
      const grey = byte.charCodeAt(0);
      pixels.data.set([grey, grey, grey, 255], 4 * n);
    });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    const click = ({ currentTarget: { parentNode } }) => {
      choose(place);
      parentNode.children[place].focus(); // The buttons have been made anew.
    };
    const aria = { "aria-label": `The 28 by 28 image of digit ${place + 1}`, "aria-pressed": `${place === chosen}` };
    return make("button", { type: "button", class: "digit", click, ...aria }, canvas);
  });
}
