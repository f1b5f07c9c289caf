// The scheduler apart from its queues: its role, its speed, and the health of its metrics.

import { make } from "./dom.js";
import { age, counted, duration, joined, rounded, whole } from "./format.js";
import { nodeCounts } from "./nodes.js";
import { figureTable, panel } from "./parts.js";
import { base, state } from "./state.js";

/** @param {StatusReport} report */
export function facts({ uptime, labels, scheduler: { leader, nodes } }) {
  return make("p", { id: "facts", class: "quiet" }, joined(
    ...Object.entries(labels).map(([name, value]) => `${name} ${value}`),
    leader !== null && (leader ? "Leader" : "Standing by"),
    `up ${age(uptime)}`,
    nodes.length > 0 && `nodes: ${nodeCounts(nodes)}`));
}

/** The mean of what was recorded between the last two reports. @param {Latency} latency */
export function recentMean({ operation, since_start: now }) {
  const before = state.earlierLatencies.find((latency) => latency.operation === operation)?.since_start;
  if (!before || now.count <= before.count) return null;
  return Math.max(now.mean * now.count - before.mean * before.count, 0) / (now.count - before.count);
}

/** @param {Scheduler} scheduler */
export function latencyPanel({ latencies, window }) {
  const rows = latencies.map((latency) => {
    const { count, p50, p99, max } = latency.since_start;
    const recent = (window ? latency.last_window?.p99 : recentMean(latency)) ?? null;
    return {
      name: latency.operation,
      tone: latency.severity,
      remark: `${rounded(count)} recorded, max ${duration(max)}`,
      figures: [duration(p50), duration(p99), recent === null ? "–" : duration(recent)],
    };
  });
  const titles = ["Since the start", "p50", "p99", window ? `p99, last ${duration(window)}` : "Mean now"];
  return rows.length > 0 && panel("latency", "Latency", figureTable(titles, rows));
}

/** @param {Scheduler} scheduler */
export function healthPanel({ refusals, pull_failures, tight_limits }) {
  const warnings = [
    refusals.length > 0
      && `Calls refused since the start: ${refusals.map(([why, count]) => `${why} ${whole(count)}`).join(", ")}.`,
    pull_failures > 0 && `A pull gauge was left out of a page ${counted(pull_failures, "time")}.`,
    ...tight_limits.map(([name, used, most]) => `Near the limit max_${name}: ${whole(used)} of ${whole(most)}.`),
  ].filter(Boolean);
  return warnings.length > 0
    && panel("health", "Health of the metrics", ...warnings.map((text) => make("p", "", text)));
}

/** @param {StatusReport} report @param {boolean} needsToken */
export function endpointLinks({ endpoints }, needsToken) {
  return make("footer", "line", make("span", "quiet", needsToken ? "Endpoints, which need the token too" : "Endpoints"),
    ...endpoints.map((path) => make("a", { href: new URL(`.${path}`, base).href }, path)));
}
