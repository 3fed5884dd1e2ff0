// What the panels share: the current state, the way to the server, and small DOM helpers.

export const address = (path) => new URL(`../${path}`, import.meta.url);

/** The server said no, and would again. Any other failure is worth another try. */
export class Refusal extends Error {}

export async function ask(path, body) {
  const options = { signal: AbortSignal.timeout(body instanceof Blob ? 120_000 : 10_000) };
  if (body !== undefined) {
    Object.assign(options, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  }
  let response, content;
  try {
    response = await fetch(address(path), options);
    content = await response.json();
  } catch {
    throw new Error("The connection is lost. Your drawing is kept, and will be read when it is back.");
  }
  if (response.ok) return content;
  const reason = content.error ?? content.detail ?? "The server failed.";
  throw response.status < 500 ? new Refusal(reason) : new Error(reason);
}

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/**
 * Returns a function that asks for `work` to be done. One runs at a time, and the last request is
 * never dropped. `work` is given a test for whether a newer request has come since it began.
 */
export function latest(work, showProblem) {
  let wanted = 0;
  let running = false;
  return async () => {
    wanted += 1;
    if (running) return;
    running = true;
    for (let done = 0; done !== wanted; ) {
      const mine = wanted;
      try {
        await work(() => mine !== wanted);
        done = mine;
      } catch (error) {
        if (mine === wanted) showProblem(error);
        if (error instanceof Refusal) done = mine;
        else await pause(1000);
      }
    }
    running = false;
  };
}

async function persistently(path) {
  for (;;) {
    try {
      return await ask(path);
    } catch {
      await pause(1000);
    }
  }
}

export const catalogue = await persistently("variants");
export const factsOf = (name) => catalogue.variants.find((variant) => variant.name === name);

const linked = new URLSearchParams(location.search).get("variant");
export const state = { variant: factsOf(linked) ? linked : catalogue.default, reading: null, found: null };

const changes = new EventTarget();

export function update(values) {
  Object.assign(state, values);
  for (const key of Object.keys(values)) changes.dispatchEvent(new Event(key));
}

export const on = (key, listener) => changes.addEventListener(key, listener);

/** Calls `refresh` when one of `keys` changes, but only while the panel's tab is open. */
export function whileOpen(panel, keys, refresh) {
  let stale = true;
  const attempt = () => {
    if (!stale || !panel.checkVisibility()) return;
    stale = false;
    refresh();
  };
  for (const key of keys) {
    on(key, () => {
      stale = true;
      queueMicrotask(attempt);
    });
  }
  new ResizeObserver(attempt).observe(panel);
}

/** An element. Strings among its children become text, never markup. */
export function make(tag, attributes = {}, ...children) {
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat());
  return element;
}

export function table({ columns, rows }, rowClass = () => null) {
  const cell = (content, place) => make(place ? "td" : "th", { scope: !place && "row" }, content);
  return make(
    "table",
    {},
    make("thead", {}, make("tr", {}, columns.map((name) => make("th", { scope: "col" }, name)))),
    make("tbody", {}, rows.map((row, n) => make("tr", { class: rowClass(n) }, row.map(cell)))),
  );
}

export const percent = (share, digits = 2) => (share == null ? "" : `${(100 * share).toFixed(digits)}%`);

export const number = (value, digits = 0) =>
  value?.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? "";

export const variantButton = (name) =>
  make("button", { type: "button", class: "link", click: () => update({ variant: name }) }, name);
