// What a queue holds and wants of each resource.

import { make } from "./dom.js";
import { amount, bareAmount, joined, typeName } from "./format.js";
import { clipped } from "./parts.js";

/** A bar whose end is the capacity. @param {{held: number, pending?: number, guaranteed?: ?number}} parts
 * @param {number} capacity */
export function bar({ held, pending = 0, guaranteed = null }, capacity) {
  const scale = Math.max(capacity, held);
  const length = (/** @type {number} */ part) => `${scale > 0 ? 100 * Math.min(Math.max(part / scale, 0), 1) : 0}%`;
  return make("div", "bar",
    make("i", { class: held > capacity ? "held over" : "held", style: `width: ${length(held)}` }),
    make("i", { class: "pending", style: `width: ${length(Math.min(pending, scale - held))}` }),
    guaranteed !== null && make("i", { class: "guarantee", style: `left: ${length(guaranteed)}` }));
}

/** @param {Row} row @param {Usage} usage */
function meter(row, usage) {
  const { resource, held, pending, guaranteed, fair_share, limit, capacity } = usage;
  const hasSetting = [guaranteed, fair_share, limit].some((setting) => setting !== null);
  if (!held && !pending && !hasSetting) return make("div", "meter empty");
  const settings = joined(
    guaranteed !== null && `min\u00a0${bareAmount(resource, guaranteed)}`,
    fair_share !== null && `fair\u00a0${bareAmount(resource, fair_share)}`,
    limit !== null && `${row.path ? "max" : "total"}\u00a0${bareAmount(resource, limit)}`,
    capacity === null && !row.path && "no total known");
  return make("div", "meter",
    make("div", "reading", clipped(typeName(resource)), make("b", "", amount(resource, held))),
    capacity === null ? make("div", "no-bar") : bar(usage, capacity),
    make("div", "line", make("small", "", settings),
      pending !== 0 && make("small", "push", `+${bareAmount(resource, pending)}`)));
}

export const meters = (/** @type {Row} */ row) => make("div", "meters", ...row.usage.map((usage) => meter(row, usage)));

export const legend = () => make("div", "legend line",
  make("small", "", make("i", "key held"), "held"),
  make("small", "", make("i", "key pending"), "+pending"),
  make("small", "", make("i", "key guarantee"), "guarantee (min)"),
  make("small", "", "a bar ends at the max, or else the total"));
