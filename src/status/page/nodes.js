// The nodes of the cluster or of a partition, and how their free room is spread.

import { make } from "./dom.js";
import { amount, bareAmount, rounded, typeName } from "./format.js";
import { figureTable, panel } from "./parts.js";

export const nodeCounts = (/** @type {[string, number][]} */ nodes) =>
  nodes.map(([state, count]) => `${rounded(count)} ${state}`).join(", ");

/** @param {Pool} pool */
export function poolPanel({ partition, nodes, resources, shapes }) {
  const room = resources.flatMap(({ resource, usable, free, largest_free }) => (largest_free === null ? [] : {
    name: typeName(resource),
    figures: [amount(resource, usable), bareAmount(resource, free), bareAmount(resource, largest_free)],
  }));
  const fits = shapes.map(([name, count]) => ({ name, figures: [rounded(count)] }));
  const title = partition === null ? "Nodes" : `Nodes of partition ${partition}`;
  return nodes.length > 0 && panel(`nodes-${partition ?? ""}`, title,
    make("p", "", nodeCounts(nodes)),
    room.length > 0 && figureTable(["Active nodes", "Capacity", "Free", "Most on one"], room),
    fits.length > 0 && figureTable(["Shape", "More would fit"], fits));
}
