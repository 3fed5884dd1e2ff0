// The Benchmarks tab.

import { chart } from "./chart.js";
import { mountLeaderboard } from "./leaderboard.js";
import { address, ask, latest, make, pause, state, table, update, whileOpen } from "./shared.js";

export function mount(panel) {
  const find = (id) => panel.querySelector(`#${id}`);
  const showProblem = (error) => (find("benchmarks-status").textContent = error?.message ?? "");
  const charts = new Map();

  function drawCharts() {
    if (!panel.clientWidth) return;
    for (const [id, design] of charts) find(id).replaceChildren(design ? chart(panel.clientWidth, design) : "");
  }

  async function showOverview() {
    const { leaderboard, runtime, provenance, points, study } = await ask("benchmarks");
    showProblem(null);
    mountLeaderboard(find("leaderboard"), find("filter"), leaderboard, runtime);
    find("provenance").textContent = provenance;
    find("study").replaceChildren(table(study));
    const front = points.filter((point) => point.front).sort((a, b) => a.x - b.x);
    charts.set("pareto", {
      title: "Test error against latency. The leaderboard holds the same figures.",
      across: `Time for one image in ${runtime}, µs`,
      up: "Test error, %",
      height: 400,
      series: [
        { points: front, line: "steps", dots: true, style: "main" },
        { points: points.filter((point) => !point.front), dots: true, style: "other" },
      ],
    });
    drawCharts();
  }

  async function showDetails() {
    const { variant } = state;
    const { history, confusion, errors, misread } = await ask(`details?${new URLSearchParams({ variant })}`);
    showProblem(null);
    find("details-title").textContent = `${variant} in detail`;
    const curve = (key) =>
      history.filter((entry) => entry[key] != null).map((entry) => ({ x: entry.step, y: Math.max(100 * (1 - entry[key]), 0.01) }));
    const series = [
      { points: curve("accuracy"), line: true, style: "main" },
      { points: curve("validation_accuracy"), line: true, dots: true, style: "other" },
    ];
    charts.set("curves", history.length && { title: "Learning curves", across: "Step", up: "Error, %", linear: true, series });
    drawCharts();
    find("scored").hidden = !confusion;
    if (!confusion) return;
    find("confusion").replaceChildren(table(confusion));
    const some = misread.length < errors ? `, the first ${misread.length}` : "";
    find("misread-title").textContent = `Its ${errors} misread digits${some}. Pick one to send it to the pad.`;
    const button = ({ index, label, read, address }) =>
      make("button", { type: "button", class: "digit", click: () => update({ testImage: index }) }, make("img", { src: address, alt: "" }), `${label} as ${read}`);
    find("misread").replaceChildren(...misread.map(button));
  }

  function showMeasuring({ running, done, total, problem, machine, noisy, table: rows }) {
    Object.assign(find("measured"), { hidden: !running, max: total, value: done });
    const outcome = `Measured in LiteRT on ${machine}. ${noisy ? "The machine was busy, so the times are rough." : ""}`;
    find("measure-status").textContent = `${running ? `Measured ${done} of ${total}. You can go on drawing.` : machine ? outcome : ""} ${problem}`;
    find("measure-table").replaceChildren(rows ? table(rows) : "");
    return running;
  }

  find("measure").onclick = async ({ target }) => {
    target.disabled = true;
    try {
      for (let status = await ask("measure", {}); showMeasuring(status); status = await ask("measure")) await pause(1000);
    } catch (error) {
      find("measure-status").textContent = error.message;
    }
    target.disabled = false;
  };
  find("download").href = address("results.csv");
  let width = 0;
  new ResizeObserver(() => width !== (width = panel.clientWidth) && drawCharts()).observe(panel);
  whileOpen(panel, [], latest(showOverview, showProblem));
  whileOpen(panel, ["variant"], latest(showDetails, showProblem));
}
