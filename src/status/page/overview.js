// The answers at the top: is anything stuck, and is the scheduler quick?

import { make } from "./dom.js";
import { age, counted, duration, joined, whole } from "./format.js";
import { reasons } from "./obstacles.js";
import { badge, clipped, note, panel, queueLink } from "./parts.js";
import { recentMean } from "./scheduler.js";
import { isCurrent, linkTo } from "./state.js";
import { inWords } from "./words.js";

/** @param {string} title @param {string} tone @param {string} answer @param {import("./dom.js").Child[]} details */
const tile = (title, tone, answer, ...details) =>
  make("div", `card tile ${tone}`, make("h2", "", title), make("strong", "", answer), ...details);

const unknownTile = (/** @type {string} */ title, /** @type {string} */ why) => tile(title, "", "Unknown", note(why));

/** Green is only for what is known to be well now. @param {StatusReport} report @param {string} title
 * @param {string} text */
function wellTile(report, title, text) {
  if (!report.overview.knows_demand) return unknownTile(title, "The scheduler has reported no waiting work.");
  if (!isCurrent(report)) return unknownTile(title, "The figures are not current.");
  return tile(title, "good", "None", note(text));
}

/** @param {StatusReport} report */
function starvedTile(report) {
  const { counts, starved: [worst], has_guarantees } = report.overview;
  if (!has_guarantees) return tile("Starved", "", "–", note("No queue has a guarantee."));
  if (!worst) return wellTile(report, "Starved", "No queue is kept from its guarantee.");
  const mild = `${whole(counts.starved - counts.starved_badly)} mildly`;
  if (counts.starved_badly === 0) return tile("Starved", "", mild, note("Not for long, or not by much."));
  return tile("Starved", "bad", counted(counts.starved_badly, "queue"), queueLink(worst),
    counts.starved > counts.starved_badly && make("small", "", `and ${mild}`));
}

/** @param {StatusReport} report */
function limitTile(report) {
  const { counts, limited: [worst], has_limits } = report.overview;
  if (worst) return tile("At limit", "warning", counted(counts.limited, "queue"), queueLink(worst));
  if (!has_limits) return tile("At limit", "", "–", note("No queue has a limit."));
  return wellTile(report, "At limit", "No queue is stuck at its limit.");
}

/** @param {StatusReport} report */
function waitTile(report) {
  const { longest_waiting: row, counts } = report.overview;
  const tone = row?.severity === "none" ? "" : "warning";
  if (row) return tile("Oldest wait", tone, age(row.oldest_wait ?? 0), queueLink(row));
  if (!report.has_ledger || counts.starved + counts.limited + counts.waiting > 0) {
    return unknownTile("Oldest wait", "The scheduler does not report each task, so waits have no age.");
  }
  return wellTile(report, "Oldest wait", "No task waits.");
}

/** @param {StatusReport} report */
function speedTile(report) {
  const { latencies, window, stall } = report.scheduler;
  if (stall) return tile("Scheduler speed", "bad", "Stalled", note(`No ${stall.of} for ${age(stall.seconds)}.`));
  const slowest = latencies.find((latency) => !latency.is_interval);
  if (!slowest) return unknownTile("Scheduler speed", "No latency has been recorded.");
  const { operation, severity, since_start, last_window } = slowest;
  const slow = severity !== "none";
  const mean = recentMean(slowest);
  // A quick past says nothing of a scheduler that has stopped.
  const isSeenWorking = isCurrent(report) && (last_window !== null || mean !== null);
  const span = last_window && window ? `p99, last ${duration(window)}` : "p99 since the start";
  const tone = slow ? severity : isSeenWorking ? "good" : "";
  return tile("Scheduler speed", tone, duration((last_window ?? since_start).p99),
    clipped(operation), make("small", "", joined(slow && "slow", span, mean !== null && `mean now ${duration(mean)}`)));
}

/** @param {StatusReport} report */
export const tiles = (report) => make("section", { id: "answers" },
  starvedTile(report), limitTile(report), waitTile(report), speedTile(report));

/** @param {Overview} overview */
export function stuckPanel({ starved, limited, counts }) {
  /** @param {Row[]} rows @param {number} count @param {string} only @param {string} word */
  const items = (rows, count, only, word) => [
    ...rows.map((row) => make("li", { "data-key": linkTo(row) },
      queueLink(row), badge(row),
      make("div", "", row.shortfall.length > 0 && `Owed ${inWords(row.shortfall)}.`, ...reasons(row)))),
    count > rows.length && make("li", { "data-key": only },
      make("a", { href: `#only=${only}` }, `All ${whole(count)} ${word}`)),
  ];
  return starved.length + limited.length > 0 && panel("stuck", "Stuck queues", make("ul", "",
    ...items(starved, counts.starved, "starved", "starved"), ...items(limited, counts.limited, "limited", "at limit")));
}
