// Why work waits: the obstacles, beside what is free and what is on nodes that cannot be used.

import { make } from "./dom.js";
import { bareAmount, counted, listed, namedAmount } from "./format.js";
import { meaningOf } from "./glossary.js";
import { note, panel, queueLink } from "./parts.js";
import { linkTo, linkToTerm } from "./state.js";
import { OBSTACLE_WORDS, causeText, inWords, whoWaits } from "./words.js";

/** The types that a sentence has room for. The panel of nodes has the others. */
const TYPES_IN_SENTENCE = 4;

/** It links to what it means. @param {ObstacleName} name */
function obstacleWord(name) {
  const word = OBSTACLE_WORDS[name];
  return make("a", { class: "term", href: linkToTerm(word), title: meaningOf(word) }, word);
}

/** @param {{name: ObstacleName, explanation: string}} obstacle */
export const obstacleLine = ({ name, explanation }) =>
  make("div", "obstacle", obstacleWord(name), ": ", make("bdi", "", explanation));

/** What the library worked out, and then what the host said. @param {Row} row */
export const reasons = ({ obstacle, cause }) =>
  [obstacle && obstacleLine(obstacle), cause && make("div", "quiet", causeText(cause))];

/** @param {Obstacle} obstacle @param {Row} viewed */
function obstacleItem({ name, tasks, explanation, queue }, viewed) {
  const isElsewhere = linkTo(queue) !== linkTo(viewed);
  return make("li", { "data-key": name },
    make("b", "", tasks > 0 ? counted(tasks, "task") : "Work"), obstacleWord(name),
    make("div", "", make("bdi", "", explanation),
      isElsewhere ? make("small", "example", tasks > 1 ? "for one of them, in" : "in", queueLink(queue))
        : tasks > 1 && make("small", "example", "for one of them")));
}

const poolName = (/** @type {Pool} */ { partition }) => (partition === null ? "the cluster" : `partition ${partition}`);

/** @param {Pool} pool */
function freeSentence(pool) {
  const parts = pool.resources.slice(0, TYPES_IN_SENTENCE).map(({ resource, free, usable }) =>
    `${bareAmount(resource, Math.max(free, 0))} of ${namedAmount(resource, usable)}`);
  return parts.length > 0 && make("p", "free", `Free in ${poolName(pool)}: ${listed(parts)}.`,
    pool.underused && " It is underused: the scheduler has not started work that has room.");
}

/** @param {Pool} pool */
function unusableSentence({ resources, nodes }) {
  const lost = resources.filter(({ unusable }) => unusable > 0).slice(0, TYPES_IN_SENTENCE);
  const states = nodes.filter(([state]) => state !== "active" && state !== "off");
  return lost.length > 0 && make("p", "unusable warning",
    `Not usable: ${inWords(lost.map(({ resource, unusable }) => [resource, unusable]))}, `,
    `on ${listed(states.map(([state, count]) => counted(count, `${state} node`)))}.`);
}

/** @param {StatusReport} report @param {Detail} detail */
export function obstaclesPanel({ pools, overview }, { row, obstacles }) {
  const waits = obstacles.length > 0 || row.condition === "waiting" || row.within.waiting > 0;
  const end = obstacles.length > 0 ? "." : ", but the scheduler does not say what it asks for.";
  const calm = overview.knows_demand ? "Nothing waits." : "The scheduler has reported no waiting work.";
  return panel("obstacles", "Why work waits",
    waits ? make("p", "", whoWaits(row.tasks?.waiting ?? 0) + end) : note(calm),
    obstacles.length > 0 && make("ul", "", ...obstacles.map((obstacle) => obstacleItem(obstacle, row))),
    ...pools.flatMap((pool) => [freeSentence(pool), unusableSentence(pool)]));
}
