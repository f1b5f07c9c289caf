// Verdicts, obstacles and causes in plain words.

import { age, counted, listed, namedAmount, whole } from "./format.js";

/** @type {Map<string, string>} A cause that the host declared keeps its own name. */
const CAUSE_WORDS = new Map([
  ["unknown", "no cause given"],
  ["capacity", "capacity"],
  ["placement", "placement on a node"],
  ["priority", "work of higher priority"],
  ["gang", "room for a whole gang"],
  ["queue_limit", "a queue's limit"],
  ["user_limit", "a user's limit"],
]);

/** @type {Record<ObstacleName, string>} */
export const OBSTACLE_WORDS = {
  barred: "Barred",
  too_large: "Too large",
  limit: "Limit",
  full: "Full",
  fragmented: "Fragmented",
  placement: "Placement",
  none: "No obstacle",
};

export const causeName = (/** @type {string} */ name) => CAUSE_WORDS.get(name) ?? name;

/** @param {Address} address */
export function fullName({ path, partition }) {
  if (partition === null) return path || "Cluster";
  return path ? `${partition} / ${path}` : `Partition ${partition}`;
}

/** @param {Row} row */
export function verdictName({ condition, spell, severity }) {
  const length = spell === null ? "" : ` for ${age(spell)}`;
  const waiting = severity === "none" ? "Waiting" : "Waiting long";
  const calm = { busy: "Running", paused: "Paused", idle: "Idle" };
  return { starved: `Starved${length}`, limited: `At limit${length}`, waiting, ...calm }[condition];
}

/** Empty if the host gave none. @param {?Cause} cause */
export function causeText(cause) {
  if (cause === null) return "";
  const part = cause.tasks < cause.of ? ` (${whole(cause.tasks)} of ${counted(cause.of, "task")})` : "";
  return `Scheduler says: waits for ${causeName(cause.name)}${part}`;
}

export const inWords = (/** @type {[TypeId, number][]} */ amounts) =>
  listed(amounts.map(([type, value]) => namedAmount(type, value)));

/** Without its end: "3 tasks wait". @param {number} tasks 0 if they are not counted. */
export const whoWaits = (tasks) => (tasks > 1 ? `${whole(tasks)} tasks wait` : `${tasks ? "1 task" : "Work"} waits`);

/** Empty if nothing waits in the queue's descendants. @param {Row} row */
export function withinText({ within: { starved, limited, waiting } }) {
  const parts = Object.entries({ starved, "at limit": limited, waiting }).filter(([, count]) => count > 0);
  return parts.length > 0 ? `${parts.map(([word, count]) => `${whole(count)} ${word}`).join(", ")} within` : "";
}

/** @param {Row} row */
export function verdictSentence(row) {
  const { condition, oldest_wait, tasks, shortfall } = row;
  if (condition === "starved") {
    const owed = shortfall.length > 0 ? `it is owed ${inWords(shortfall)}` : "its waiting work fits in its guarantee";
    return `${verdictName(row)}: ${owed}.`;
  }
  if (condition === "limited") return `${verdictName(row)}: waiting work cannot start without passing its limit.`;
  if (condition === "waiting" || withinText(row)) {
    const place = condition === "waiting" ? "here" : "in the queues within it";
    const oldest = oldest_wait === null ? "" : `, the oldest for ${age(oldest_wait)}`;
    return `${whoWaits(tasks?.waiting ?? 0)} ${place}${oldest}.`;
  }
  if (condition === "paused") return "All of its work is paused.";
  return condition === "busy" ? "Work is running, and none is reported as waiting." : "No work is reported here.";
}
