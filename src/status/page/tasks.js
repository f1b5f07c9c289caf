// Single tasks: what each asks for, and why it waits.

import { make } from "./dom.js";
import { age, counted, joined, namedAmounts, whole } from "./format.js";
import { obstacleLine } from "./obstacles.js";
import { clipped, note, panel, queueLink } from "./parts.js";
import { linkToSearch } from "./state.js";
import { causeName } from "./words.js";

/** Where the library stops looking. */
const MOST_FOUND = 1000;

/** @param {string} find */
const searchLink = (find) =>
  make("a", { class: "queue-link", href: linkToSearch(find), draggable: "false" }, clipped(find));

/** Empty if the host said nothing. @param {Task} task */
function hostsWords({ cause, note }) {
  const words = [cause !== null && cause !== "unknown" && `waits for ${causeName(cause)}`, note && `“${note}”`];
  return words.some(Boolean) ? `Scheduler says: ${words.filter(Boolean).join(", ")}` : "";
}

/** @param {Task} task @param {boolean} namesQueue */
function taskItem(task, namesQueue) {
  const { id, app, name, queue, state, obstacle, count, together, resources, dimensions, wait, run } = task;
  const time = run !== null ? ` for ${age(run)}` : wait !== null ? `, waited ${age(wait)}` : "";
  const size = count > 1 ? `${whole(count)} ${together ? "together " : ""}× ` : "";
  const said = hostsWords(task);
  /** @param {string} label @param {Element | false} link */
  const labelled = (label, link) => link && make("small", "example", label, link);
  return make("li", { "data-key": `task ${id}` },
    make("div", "title", searchLink(name ?? id), make("span", "", `${state}${time}`)),
    obstacle && obstacleLine(obstacle),
    said && make("div", "said", said),
    make("small", "", joined(size + (namedAmounts(resources) || "no resources"),
      ...dimensions.map(([name, value]) => `${name} ${value}`))),
    make("div", "line",
      labelled("queue", namesQueue && queueLink(queue)),
      labelled("application", app !== null && app !== id && searchLink(app)),
      labelled("id", name !== null && searchLink(id))));
}

/** @param {Task[]} tasks @param {boolean} namesQueues */
const taskList = (tasks, namesQueues) => make("ul", "tasks", ...tasks.map((task) => taskItem(task, namesQueues)));

/** @param {StatusReport} report */
export function foundTasksPanel({ tasks, task_count, ids, found }) {
  if (tasks.length === 0) {
    return found === 0 && note({
      shown: "No live task has this as its whole id, application or name either.",
      off: "Tasks cannot be looked up, since this scheduler does not show their ids.",
      hidden: "To look up tasks here, the exporter needs a token, client certificates, or its setting for public ids.",
    }[ids]);
  }
  return panel("tasks", task_count < MOST_FOUND ? counted(task_count, "task") : `At least ${whole(MOST_FOUND)} tasks`,
    taskList(tasks, true),
    task_count > tasks.length && make("small", "", `These are the first ${tasks.length}, by the longest wait.`));
}

/** @param {Detail} detail */
export const longestPanel = ({ row, longest_waiting: tasks }) =>
  tasks !== null && tasks.length > 0 && panel("longest", "Longest-waiting tasks", taskList(tasks, row.children > 0));
