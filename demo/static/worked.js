// One convolution and one pooling on a 4x4 matrix, small enough to check on paper.

import { make } from "./shared.js";

const INPUT = [[0, 2, 1, 0], [1, 3, 0, 0], [0, 3, 1, 2], [0, 1, 2, 1]];
const KERNEL = [[1, 0, -1], [2, 0, -2], [1, 0, -1]];

const grid = (size, valueAt) => Array.from({ length: size }, (_, y) => Array.from({ length: size }, (_, x) => valueAt(y, x)));
const windowOf = (matrix, top, left, size) => grid(size, (y, x) => matrix[top + y][left + x]).flat();
const total = (values) => values.reduce((sum, value) => sum + value, 0);

function matrix(title, values, cell = (value) => make("span", {}, String(value))) {
  const cells = values.flatMap((row, y) => row.map((value, x) => cell(value, y, x)));
  const body = values.length ? make("div", { class: "matrix", style: `--columns: ${values.length}` }, cells) : "Too small to pool";
  return make("figure", {}, make("figcaption", {}, values.length ? `${title}, ${values.length}×${values.length}` : title), body);
}

export function mountWorkedExample(form, place, sum) {
  function show(row = 0, column = 0) {
    const [padding, stride] = [+form.padding.value, +form.stride.value];
    const original = (y, x) => INPUT[y - padding]?.[x - padding];
    const input = grid(4 + 2 * padding, (y, x) => original(y, x) ?? 0);
    const terms = (y, x) => windowOf(input, y * stride, x * stride, 3).map((value, n) => [value, KERNEL.flat()[n]]);
    const output = grid(Math.floor((input.length - 3) / stride) + 1, (y, x) => total(terms(y, x).map(([a, b]) => a * b)));
    const pool = form.pooling.value === "max" ? (values) => Math.max(...values) : (values) => total(values) / 4;
    const pooled = grid(Math.floor(output.length / 2), (y, x) => pool(windowOf(output, 2 * y, 2 * x, 2)));

    const inputCell = (value, y, x) => {
      const covered = [y - row * stride, x - column * stride].every((offset) => offset >= 0 && offset < 3);
      return make("span", { class: `${covered ? "covered" : ""} ${original(y, x) === undefined ? "padding" : ""}` }, String(value));
    };
    const outputCell = (value, y, x) => {
      const click = () => {
        show(y, x);
        place.querySelector("[aria-pressed=true]").focus();
      };
      return make("button", { type: "button", click, "aria-pressed": `${y === row && x === column}` }, String(value));
    };
    place.replaceChildren(
      matrix("Input", input, inputCell),
      matrix("Kernel", KERNEL),
      matrix("Output", output, outputCell),
      matrix("Pooled", pooled),
    );
    const products = terms(row, column).map(([a, b]) => `${a}×${b < 0 ? `(${b})` : b}`);
    sum.textContent = `${products.join(" + ")} = ${output[row][column]}`;
  }
  form.onchange = () => show();
  show();
}
