// A table to sort by any column, and to filter.

import { make, table } from "./shared.js";

const value = (cell) => Number.parseFloat(cell.replaceAll(",", ""));

export function mountLeaderboard(place, form, { columns, rows }, runtime) {
  let sorted = { column: columns.findIndex((name) => name.startsWith("Accuracy")), direction: -1 };

  function order(first, second) {
    const [a, b] = [first[sorted.column], second[sorted.column]];
    if (!a || !b) return !a - !b; // Blanks go last, either way.
    return sorted.direction * (Number.isNaN(value(a)) ? a.localeCompare(b) : value(a) - value(b));
  }

  function heading(name, column) {
    const click = () => {
      sorted = { column, direction: sorted.column === column ? -sorted.direction : 1 };
      show();
      place.querySelectorAll("thead button")[column].focus();
    };
    const arrow = column !== sorted.column ? "" : sorted.direction > 0 ? " ↑" : " ↓";
    return make("button", { type: "button", class: "link", click }, name + arrow);
  }

  function show() {
    const wanted = form.filter.value.trim().toLowerCase();
    const shown = rows.filter(([model, itsRuntime]) => model.includes(wanted) && ["", itsRuntime].includes(form.runtime.value));
    place.replaceChildren(table({ columns: columns.map(heading), rows: shown.sort(order) }));
    place.querySelectorAll("thead th")[sorted.column].ariaSort = sorted.direction > 0 ? "ascending" : "descending";
    if (!shown.length) place.append(make("p", {}, "No variant has that in its name."));
  }

  const runtimes = [...new Set(rows.map((row) => row[1]))];
  form.runtime.append(...runtimes.map((name) => make("option", { selected: name === runtime }, name)));
  form.oninput = show;
  form.onsubmit = (event) => event.preventDefault();
  show();
}
