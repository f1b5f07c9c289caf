// Puts the sections together.

import { historyPanel, trendsPanel } from "./charts.js";
import { taskPanel, verdictPanel, workPanels } from "./detail.js";
import { byId, make, patch } from "./dom.js";
import { clock } from "./format.js";
import { poolPanel } from "./nodes.js";
import { stuckPanel, tiles } from "./overview.js";
import { note, panel } from "./parts.js";
import { savedToken } from "./request.js";
import { endpointLinks, facts, healthPanel, latencyPanel } from "./scheduler.js";
import { isCluster, isCurrent, state } from "./state.js";
import { resultsPanel, treePanel } from "./table.js";
import { fullName } from "./words.js";

/** @param {import("./state.js").Answer} answer */
function sections({ question: { queue, find, only }, report }) {
  const { found, detail, task, scheduler, pools } = report;
  if (find) {
    const isNothing = found === 0 && report.shows_ids && task === null;
    return [
      task && taskPanel(task),
      (task === null || found > 0) && resultsPanel("Queues", report),
      isNothing && note("No live task has this id either."),
    ];
  }
  if (only) return [resultsPanel(only === "starved" ? "Starved queues" : "Queues at their limit", report)];
  if (detail === null) {
    return [panel("absent", `There is no queue ${fullName(queue)}`,
      make("p", "", "It may have been removed. ", make("a", { href: "#" }, "See all queues.")))];
  }
  const panels = [...workPanels(report, detail), ...pools.map(poolPanel)];
  if (!isCluster(queue)) {
    return [verdictPanel(detail), trendsPanel(detail), make("div", { id: "panels" }, ...panels),
      found > 0 && treePanel(report)];
  }
  return [facts(report), tiles(report), stuckPanel(report.overview), treePanel(report), trendsPanel(detail),
    make("div", { id: "panels" }, ...panels, latencyPanel(scheduler), historyPanel(report), healthPanel(scheduler)),
    endpointLinks(report, savedToken.get() !== null)];
}

/** A short word for the title, and the notice. Both are empty if the figures are current.
 * @param {StatusReport | undefined} report */
function caveat(report) {
  if (state.problem) return ["No answer", `${state.problem}${report ? " The figures below are old." : ""}`];
  if (report?.stale) return ["Stale", `The figures below are old: ${report.stale}`];
  if (report?.scheduler.leader === false) return ["Standing by", "This scheduler stands by. Its figures may be old."];
  return ["", ""];
}

/** The header, the notice and the title, which are in sight wherever the page is scrolled to. */
export function drawFrame() {
  const { report, question } = state.latest ?? {};
  const [word, notice] = caveat(report);
  patch(byId("problem"), notice);
  byId("problem").hidden = !notice;
  byId("main").classList.toggle("stale", report !== undefined && !isCurrent(report));
  // A tab that does not refresh would keep its count for ever.
  const starved = !state.paused && !document.hidden && report?.overview.counts.starved_long;
  const place = question && !isCluster(question.queue) && fullName(question.queue);
  document.title = [word || (starved && `${starved} starved`), place, "Scheduler status"].filter(Boolean).join(" · ");
  patch(byId("updated"), report && `as of ${clock(report.time, { dateStyle: "medium", timeStyle: "medium" })}`);
  patch(byId("pause"), state.paused ? "Resume" : "Pause");
  byId("exact").ariaPressed = String(state.exact);
  const prompt = report?.shows_ids ? "Find a queue, or a task by id" : "Find a queue";
  Object.assign(byId("find"), { placeholder: prompt, ariaLabel: prompt });
}

export function draw() {
  drawFrame();
  byId("main").classList.toggle("exact", state.exact);
  patch(byId("main"), ...(state.latest ? sections(state.latest) : []));
}
