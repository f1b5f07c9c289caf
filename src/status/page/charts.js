// Trends, and the history of running work.

import { make } from "./dom.js";
import { age, amount, clock, typeName, whole } from "./format.js";
import { choice, note, panel } from "./parts.js";
import { state } from "./state.js";

/** @typedef {{time: number, value: ?number}} Point */

/** An unknown value leaves a gap. @param {string} title @param {Point[]} points
 * @param {(value: number) => string} asText */
function chart(title, points, asText) {
  const known = points.flatMap(({ time, value }) => (value === null ? [] : { time, value }));
  if (known.length === 0) return make("div", "chart", make("span", "", title), note("Unknown"));
  const [start, end] = [points[0].time, points[points.length - 1].time];
  const peak = known.reduce((most, point) => (point.value > most.value ? point : most));
  const low = Math.min(0, ...known.map(({ value }) => value));
  const y = (/** @type {number} */ value) => 100 - 92 * (value - low) / (Math.max(peak.value, 0) - low || 1);
  let [curve, area] = ["", ""];
  points.forEach(({ time, value }, index) => {
    if (value === null) return;
    const [opens, closes] = [index - 1, index + 1].map((neighbour) => (points[neighbour]?.value ?? null) === null);
    const x = 100 * (time - start) / (end - start || 1);
    curve += `${opens ? `M${x},${y(value)}` : ""}L${x},${y(value)}`;
    area += `${opens ? `M${x},${y(0)}` : ""}L${x},${y(value)}${closes ? `V${y(0)}Z` : ""}`;
  });
  const at = (/** @type {number} */ time) =>
    clock(time, { hour: "2-digit", minute: "2-digit", weekday: end - start > 43200 ? "short" : undefined });
  return make("div", "chart",
    make("div", "line", make("span", "", `${title} `, make("b", "", asText(known[known.length - 1].value))),
      peak.value > 0 && make("small", "push", `peak ${asText(peak.value)} at ${at(peak.time)}`)),
    make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": title },
      make("path", { class: "area", d: area }), make("path", { class: "curve", d: curve })),
    make("div", "line", make("small", "", at(start)), make("small", "push", at(end))));
}

/** @param {Detail} detail */
export function trendsPanel({ trends, row }) {
  if (trends === null) {
    return panel("trends", "Trends", note("None yet. They are sampled once a minute, and kept for the worst queues."));
  }
  const { end, step, oldest_wait, resources } = trends[state.trendSpan];
  const points = (/** @type {(?number)[]} */ values) =>
    values.map((value, index) => ({ time: end - step * (values.length - 1 - index), value }));
  const scarce = row.cause && "resource" in row.cause ? row.cause.resource : null;
  const ofType = (/** @type {?TypeId} */ type) => resources.find(({ resource }) => resource === type);
  const shown = ofType(state.trendType) ?? ofType(scarce) ?? resources.at(0);
  return make("section", { id: "trends", class: "card" },
    make("div", "line", make("h2", "", "Trends"),
      make("div", "choices", ...resources.map(({ resource }) =>
        choice("trendType", String(resource), typeName(resource), resource === shown?.resource))),
      make("div", "choices push",
        ...["hour", "day"].map((span) => choice("trendSpan", span, `Last ${span}`, span === state.trendSpan)))),
    make("div", "charts",
      shown && chart("Held", points(shown.held), (value) => amount(shown.resource, value)),
      shown && chart("Pending", points(shown.pending), (value) => amount(shown.resource, value)),
      chart("Oldest wait", points(oldest_wait), (value) => (value > 0 ? age(value) : "none"))));
}

/** @param {StatusReport} report */
export function historyPanel({ history, rows }) {
  return history !== null && history.length > 0 && panel("history", "History", make("div", "charts",
    chart("Running containers", history.map(({ time, containers }) => ({ time, value: containers })), whole),
    rows[0].apps && chart("Running apps", history.map(({ time, apps }) => ({ time, value: apps })), whole)));
}
