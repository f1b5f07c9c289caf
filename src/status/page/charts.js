// Trends, and the history of running work.

import { make } from "./dom.js";
import { age, clock, namedAmount, typeName, whole } from "./format.js";
import { choice, note, panel } from "./parts.js";
import { state } from "./state.js";

/** @typedef {{time: number, value: ?number}} Point */

/** Where a value is unknown the curve has a gap, which is shaded. @param {string} title @param {Point[]} points
 * @param {(value: number) => string} asText */
function chart(title, points, asText) {
  const known = points.flatMap(({ time, value }) => (value === null ? [] : { time, value }));
  if (known.length === 0) return make("div", "chart", make("span", "", title), note("Unknown"));
  const [start, end, latest] = [points[0].time, points[points.length - 1].time, known[known.length - 1]];
  const peak = known.reduce((most, point) => (point.value > most.value ? point : most));
  const low = Math.min(0, ...known.map(({ value }) => value));
  const y = (/** @type {number} */ value) => 100 - 92 * (value - low) / (Math.max(peak.value, 0) - low || 1);
  const x = (/** @type {number} */ index) => 100 * ((points[index] ?? { time: end }).time - start) / (end - start || 1);
  let [curve, area, gaps] = ["", "", ""];
  points.forEach(({ value }, index) => {
    const [opens, closes] = [index - 1, index + 1].map((neighbour) => (points[neighbour]?.value ?? null) === null);
    if (value === null) {
      if (index === 0 || !opens) gaps += `M${x(Math.max(index - 1, 0))},100V0`;
      if (index === points.length - 1 || !closes) gaps += `H${x(index + 1)}V100Z`;
      return;
    }
    curve += `${opens ? `M${x(index)},${y(value)}` : ""}L${x(index)},${y(value)}`;
    area += `${opens ? `M${x(index)},${y(0)}` : ""}L${x(index)},${y(value)}${closes ? `V${y(0)}Z` : ""}`;
  });
  const at = (/** @type {number} */ time) =>
    clock(time, { hour: "2-digit", minute: "2-digit", weekday: end - start > 43200 ? "short" : undefined });
  return make("div", "chart",
    make("div", "line", make("span", "", `${title} `, make("b", "", asText(latest.value)), ` at ${at(latest.time)}`),
      peak.value > 0 && make("small", "push", `peak ${asText(peak.value)} at ${at(peak.time)}`)),
    make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": title },
      make("path", { class: "gaps", d: gaps }), make("path", { class: "area", d: area }),
      make("path", { class: "curve", d: curve })),
    make("div", "line axis", make("small", "", at(start)),
      gaps && make("small", "", make("i", "key"), "not sampled"), make("small", "", at(end))));
}

/** @param {Detail} detail */
export function trendsPanel({ trends, scarce }) {
  if (trends === null) {
    return panel("trends", "Trends", note("None yet. They are sampled once a minute, and kept for the worst queues."));
  }
  const { end, step, oldest_wait, resources } = trends[state.trendSpan];
  const points = (/** @type {(?number)[]} */ values) =>
    values.map((value, index) => ({ time: end - step * (values.length - 1 - index), value }));
  const ofType = (/** @type {?TypeId} */ type) => resources.find(({ resource }) => resource === type);
  const shown = ofType(state.trendType) ?? ofType(scarce) ?? resources.at(0);
  return make("section", { id: "trends", class: "card" },
    make("div", "line", make("h2", "", "Trends"),
      make("div", "choices", ...resources.map(({ resource }) =>
        choice("trendType", String(resource), typeName(resource), resource === shown?.resource))),
      make("div", "choices push",
        ...["hour", "day"].map((span) => choice("trendSpan", span, `Last ${span}`, span === state.trendSpan)))),
    state.trendSpan === "day" && make("small", "", "Each point is the peak of a quarter of an hour."),
    make("div", "charts",
      shown && chart("Held", points(shown.held), (value) => namedAmount(shown.resource, value)),
      shown && chart("Pending", points(shown.pending), (value) => namedAmount(shown.resource, value)),
      chart("Oldest wait", points(oldest_wait), (value) => (value > 0 ? age(value) : "none"))));
}

/** @param {StatusReport} report */
export function historyPanel({ history, rows }) {
  return history !== null && history.length > 0 && panel("history", "History", make("div", "charts",
    chart("Running containers", history.map(({ time, containers }) => ({ time, value: containers })), whole),
    rows[0].apps && chart("Running apps", history.map(({ time, apps }) => ({ time, value: apps })), whole)));
}
