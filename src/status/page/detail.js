// One queue with all that is within it: its verdict, its past waits, its users, and what preemption has cost it.

import { make } from "./dom.js";
import { age, counted, duration, namedAmounts, percent, rounded, typeName, typeNoun, whole, work } from "./format.js";
import { reasons } from "./obstacles.js";
import { figureTable, note, panel, queueLink } from "./parts.js";
import { longestPanel } from "./tasks.js";
import { legend, meters } from "./usage.js";
import { causeName, fullName, verdictSentence, withinText } from "./words.js";

/** @param {?Work} counts */
const workText = (counts) => counts !== null
  && `${whole(counts.waiting)} waiting, ${whole(counts.running)} running`
  + (counts.paused > 0 ? `, ${whole(counts.paused)} paused` : "");

/** @param {Detail} detail */
export function verdictPanel({ row, ancestors, starved_seconds, limited_seconds }) {
  const crumbs = ancestors.map((ancestor) => queueLink(ancestor, ancestor.path ? ancestor.name : fullName(ancestor)));
  /** @param {string} title @param {string | false} figure */
  const fact = (title, figure) => figure && make("div", "", make("dt", "", title), make("dd", "", figure));
  return make("section", { id: "verdict", class: `card ${row.severity}` },
    make("nav", { "aria-label": "Ancestors" }, ...crumbs),
    make("h2", "", make("bdi", "", fullName(row))),
    make("p", "sentence", verdictSentence(row)),
    ...reasons(row),
    withinText(row) && make("p", "", withinText(row)),
    make("dl", "",
      fact("Tasks", workText(row.tasks) || "not reported"),
      fact("Applications", workText(row.apps)),
      fact("Oldest wait", row.oldest_wait !== null && age(row.oldest_wait)),
      fact("Starved in all", starved_seconds > 0 && age(starved_seconds)),
      fact("At limit in all", limited_seconds > 0 && age(limited_seconds))),
    meters(row),
    row.usage.some(({ capacity }) => capacity !== null) && legend());
}

/** @param {Detail} detail */
function waitsPanel({ causes, waits, app_waits }) {
  const byCause = causes.map(({ name, tasks, seconds }) =>
    ({ name: causeName(name), figures: [whole(tasks), age(seconds)] }));
  const ended = Object.entries({ tasks: waits, applications: app_waits }).flatMap(([name, summary]) => {
    if (summary === null) return [];
    return { name, figures: [rounded(summary.count), ...[summary.p50, summary.p90, summary.p99].map(duration)] };
  });
  return panel("waits", "Waits, by the scheduler's cause",
    byCause.length > 0 ? figureTable(["Cause", "Tasks now", "Waited in all"], byCause) : note("No task has waited."),
    ended.length > 0 && figureTable(["Ended waits", "Count", "p50", "p90", "p99"], ended));
}

/** @param {Ranking} ranking */
function rankingPanel({ dimension, values, rows, ranked_by }) {
  const table = rows.map(({ value, waiting, running, held }) =>
    ({ name: value, remark: namedAmounts(held), figures: [whole(running), whole(waiting)] }));
  const what = ranked_by === null ? "the resources" : `the ${typeNoun(ranked_by)}`;
  return panel(`by-${dimension}`, `Who has ${what}, by ${dimension}`,
    rows.length > 0 ? figureTable(["Holds", "Running", "Waiting"], table) : note(`No task has a ${dimension}.`),
    values > rows.length
      && make("small", "", `${rows.length} of ${whole(values)}: those that hold most, then those that wait most.`));
}

/** @param {Detail} detail */
function preemptionPanel({ preempted, preemptors, preemptor_count, lost }) {
  const losses = lost.map(({ resource, lost, used }) => ({
    name: typeName(resource),
    figures: [work(resource, lost), used >= lost ? percent(lost / used) : "–"],
  }));
  return preempted > 0 && panel("preemption", "Preemption",
    make("p", "", `${counted(preempted, "task")} preempted since the start.`),
    figureTable(["By", "Tasks"], preemptors.map(([name, count]) => ({ name, figures: [whole(count)] }))),
    preemptor_count > preemptors.length
      && make("small", "", `${whole(preemptors.length)} of ${whole(preemptor_count)}: those that preempted most.`),
    losses.length > 0 ? figureTable(["Work lost", "Amount", "Of its use"], losses) : note("No work was lost."));
}

/** @param {StatusReport} report @param {Detail} detail */
export function workPanels({ has_ledger }, detail) {
  if (!has_ledger) {
    return [panel("waits", "Waits",
      note("Causes, waits, users and preemption are unknown: the scheduler does not report each task."))];
  }
  return [longestPanel(detail), ...detail.rankings.map(rankingPanel), waitsPanel(detail), preemptionPanel(detail)];
}
