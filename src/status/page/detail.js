// One queue with all that is within it: why its work waits, and who has the resources.

import { make } from "./dom.js";
import { age, amount, counted, duration, joined, namedAmounts, percent, rounded, typeName, whole } from "./format.js";
import { clipped, figureTable, note, panel, queueLink } from "./parts.js";
import { legend, meters } from "./usage.js";
import { causeName, causeText, fullName, verdictSentence, withinText } from "./words.js";

/** @param {Detail} detail */
export function verdictPanel({ row, ancestors, starved_seconds, limited_seconds }) {
  const crumbs = ancestors.map((ancestor) => queueLink(ancestor, ancestor.path ? ancestor.name : fullName(ancestor)));
  /** @param {string} title @param {string | false} figure */
  const fact = (title, figure) => figure && make("div", "", make("dt", "", title), make("dd", "", figure));
  /** @param {Row["tasks"]} work */
  const both = (work) => work !== null && `${whole(work.waiting)} waiting, ${whole(work.running)} running`;
  const remark = joined(causeText(row), withinText(row));
  return make("section", { id: "verdict", class: `card ${row.severity}` },
    make("nav", { "aria-label": "Ancestors" }, ...crumbs),
    make("h2", "", make("bdi", "", fullName(row))),
    make("p", "sentence", verdictSentence(row)),
    remark && make("p", "", remark),
    make("dl", "",
      fact("Tasks", both(row.tasks) || "not reported"),
      fact("Applications", both(row.apps)),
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
  return panel("waits", "Why work waits",
    byCause.length > 0 ? figureTable(["Cause", "Tasks now", "Waited in all"], byCause) : note("No task has waited."),
    ended.length > 0 && figureTable(["Ended waits", "Count", "p50", "p90", "p99"], ended));
}

/** @param {Ranking} ranking */
function rankingPanel({ dimension, values, rows }) {
  const table = rows.map(({ value, waiting, running, held }) =>
    ({ name: value, remark: namedAmounts(held), figures: [whole(running), whole(waiting)] }));
  return panel(`by-${dimension}`, `Who has the resources, by ${dimension}`,
    rows.length > 0 ? figureTable(["Holds", "Running", "Waiting"], table) : note(`No task has a ${dimension}.`),
    values > rows.length
      && make("small", "", `${whole(rows.length)} of ${whole(values)}: those that hold most, then those that wait most.`));
}

/** @param {Detail} detail */
function preemptionPanel({ preempted, preemptors, lost }) {
  const losses = lost.map(({ resource, lost, used }) => ({
    name: typeName(resource),
    figures: [`${amount(resource, lost / 3600)} × 1 h`, used >= lost ? percent(lost / used) : "–"],
  }));
  return preempted > 0 && panel("preemption", "Preemption",
    make("p", "", `${counted(preempted, "task")} preempted since the start.`),
    figureTable(["By", "Tasks"], preemptors.map(([name, count]) => ({ name, figures: [whole(count)] }))),
    losses.length > 0 ? figureTable(["Work lost", "Equals", "Of its use"], losses) : note("No work was lost."));
}

/** @param {Task} task @param {boolean} namesQueue */
function taskItem({ id, queue, state, cause, count, together, resources, dimensions, wait, run }, namesQueue) {
  const time = run !== null ? ` for ${age(run)}` : wait !== null ? `, waited ${age(wait)}` : "";
  const size = count > 1 ? `${whole(count)} ${together ? "together " : ""}× ` : "";
  return make("li", { "data-key": `task ${id}` },
    make("div", "title", make("b", "", clipped(id)), make("span", "", `${state}${time}`)),
    namesQueue && queueLink(queue),
    make("small", "", joined(size + (namedAmounts(resources) || "no resources"), cause !== null && causeName(cause),
      ...dimensions.map(([name, value]) => `${name} ${value}`))));
}

export const taskPanel = (/** @type {Task} */ task) => panel("task", "Task", make("ul", "tasks", taskItem(task, true)));

/** @param {Detail} detail */
function longestPanel({ row, longest_waiting: tasks }) {
  return tasks !== null && tasks.length > 0 && panel("longest", "Longest-waiting tasks",
    make("ul", "tasks", ...tasks.map((task) => taskItem(task, row.children > 0))));
}

/** @param {StatusReport} report @param {Detail} detail */
export function workPanels({ has_ledger }, detail) {
  if (!has_ledger) {
    return [panel("waits", "Why work waits",
      note("Causes, waits, users and preemption are unknown: the scheduler does not report each task."))];
  }
  return [waitsPanel(detail), longestPanel(detail), ...detail.rankings.map(rankingPanel), preemptionPanel(detail)];
}
