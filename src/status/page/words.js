// Verdicts and causes in plain words.

import { age, bareAmount, counted, namedAmount, typeName, whole } from "./format.js";
import { linkTo } from "./state.js";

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
  const names = { starved: `Starved${length}`, limited: `At limit${length}`, waiting, busy: "Running", idle: "Idle" };
  return names[condition];
}

/** @param {Row} row @param {Cause} cause */
function causeClause(row, cause) {
  const pool = row.partition === null ? "the cluster" : "the partition";
  switch (cause.kind) {
    case "given": {
      const part = cause.tasks < cause.of ? ` (${whole(cause.tasks)} of ${counted(cause.of, "task")})` : "";
      return `waits for ${causeName(cause.name)}${part}`;
    }
    case "limit": {
      const type = typeName(cause.resource);
      const isOwn = linkTo(cause.holder) === linkTo(row);
      return `no room under ${isOwn ? `its own ${type} limit` : `the ${type} limit of ${cause.holder.path || pool}`}`;
    }
    case "full":
      return `${pool}'s ${typeName(cause.resource)} is full`;
    case "too_large":
      return `it asks for more ${typeName(cause.resource)} than ${pool} has`;
    case "fragmented": {
      const { resource, ask, free, largest_free } = cause;
      return `no node has ${namedAmount(resource, ask)} free in one piece `
        + `(${bareAmount(resource, free)} free, at most ${bareAmount(resource, largest_free)} on one)`;
    }
    case "room":
      return `enough is free in ${pool} as a whole`;
  }
}

/** Empty if nothing is known. @param {Row} row */
export function causeText(row) {
  if (row.cause === null) return "";
  return `${row.cause.kind === "given" ? "Scheduler says" : "Inferred"}: ${causeClause(row, row.cause)}`;
}

/** Empty if nothing waits in the queue's descendants. @param {Row} row */
export function withinText({ within: { starved, limited, waiting } }) {
  const parts = Object.entries({ starved, "at limit": limited, waiting }).filter(([, count]) => count > 0);
  return parts.length > 0 ? `${parts.map(([word, count]) => `${whole(count)} ${word}`).join(", ")} within` : "";
}

/** @param {Row} row */
export function verdictSentence(row) {
  const { condition, oldest_wait, tasks } = row;
  const work = tasks && tasks.waiting > 0 ? counted(tasks.waiting, "task") : "Work";
  const waits = tasks && tasks.waiting > 1 ? "wait" : "waits";
  if (condition === "starved") return `${verdictName(row)}: work is waiting that would fit inside its guarantee.`;
  if (condition === "limited") return `${verdictName(row)}: its waiting work cannot start without passing a limit.`;
  if (condition === "waiting" || withinText(row)) {
    const oldest = oldest_wait === null ? "" : `, the oldest for ${age(oldest_wait)}`;
    return `${work} ${waits} ${condition === "waiting" ? "here" : "in the queues within it"}${oldest}.`;
  }
  return condition === "busy" ? "Work is running, and none is reported as waiting." : "No work is reported here.";
}
