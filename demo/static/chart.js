// A small chart in SVG, drawn at its real width so that its text is legible on a phone.

import { make } from "./shared.js";

const MARGIN = { left: 46, right: 14, top: 10, bottom: 38 };
const LABEL_PLACES = [[7, 4], [7, -6], [7, 14], [-7, 4], [-7, -6], [-7, 14], [7, -16], [7, 24], [-7, -16]];

/** Logarithmic unless `linear`, with ticks at 1, 2 and 5. */
function scale(values, from, to, linear) {
  const warp = linear ? (value) => value : Math.log;
  const [low, high] = linear ? [0, Math.max(...values)] : [Math.min(...values) / 1.3, Math.max(...values) * 1.3];
  const round = [...Array(14).keys()].flatMap((power) => [1, 2, 5].map((lead) => +`${lead}e${power - 5}`));
  const room = Math.abs(to - from) / (from < to ? 56 : 26);
  const step = round.find((candidate) => high / candidate <= room);
  let ticks = linear ? [...Array(Math.floor(high / step) + 1).keys()].map((n) => n * step) : round.filter((tick) => tick >= low && tick <= high);
  if (!linear && ticks.length > room + 1) ticks = ticks.filter((tick) => Math.log10(tick) % 1 === 0);
  return { ticks, at: (value) => from + ((to - from) * (warp(value) - warp(low))) / (warp(high) - warp(low)) };
}

/** `series` are { points: [{ x, y, name }], line, dots, style }. */
export function chart(width, { title, across, up, linear = false, height = 260, series }) {
  const points = series.flatMap((one) => one.points);
  const bottom = height - MARGIN.bottom;
  const x = scale(points.map((point) => point.x), MARGIN.left, width - MARGIN.right, linear);
  const y = scale(points.map((point) => point.y), bottom, MARGIN.top);
  const text = (words, left, top, anchor, more) => make("svg:text", { x: left, y: top, "text-anchor": anchor, ...more }, words);
  const rule = (d) => make("svg:path", { d, class: "rule" });
  const tick = (value) => value.toLocaleString("en", { maximumFractionDigits: 5 });
  const parts = [
    ...x.ticks.flatMap((value) => [rule(`M${x.at(value)} ${MARGIN.top}V${bottom}`), text(tick(value), x.at(value), bottom + 14, "middle")]),
    ...y.ticks.flatMap((value) => [rule(`M${MARGIN.left} ${y.at(value)}H${width - MARGIN.right}`), text(tick(value), MARGIN.left - 5, y.at(value) + 4, "end")]),
    text(across, (MARGIN.left + width) / 2, height - 4, "middle"),
    text(up, -bottom / 2, 11, "middle", { transform: "rotate(-90)" }),
  ];
  const taken = points.map((point) => [x.at(point.x) - 4, y.at(point.y) - 4, 8, 8]);
  const isFree = ([left, top, wide, tall]) =>
    left > MARGIN.left && left + wide < width && top + tall < bottom &&
    taken.every(([l, t, w, h]) => left > l + w || l > left + wide || top > t + h || t > top + tall);
  for (const { points, line, dots, style } of series) {
    const places = points.map((point) => [x.at(point.x), y.at(point.y)]);
    const d = places.map(([left, top], n) => (!n ? `M${left} ${top}` : line === "steps" ? `H${left}V${top}` : `L${left} ${top}`));
    if (line) parts.push(make("svg:path", { d: d.join(""), class: `line ${style}` }));
    (dots ? places : []).forEach(([cx, cy], n) => {
      const { name = "" } = points[n];
      parts.push(make("svg:circle", { cx, cy, r: 3.5, class: style }, make("svg:title", {}, name)));
      const box = ([dx, dy]) => [cx + dx - (dx < 0) * 5.8 * name.length, cy + dy - 9, 5.8 * name.length, 10];
      const free = name && LABEL_PLACES.find((offset) => isFree(box(offset)));
      if (!free) return;
      taken.push(box(free));
      parts.push(text(name, cx + free[0], cy + free[1], free[0] < 0 ? "end" : "start"));
    });
  }
  return make("svg:svg", { viewBox: `0 0 ${width} ${height}`, class: "chart", role: "img", "aria-label": title }, parts);
}
