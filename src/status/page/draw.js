// Puts the sections together.

import { historyPanel, trendsPanel } from "./charts.js";
import { claimsPanel } from "./claims.js";
import { verdictPanel, workPanels } from "./detail.js";
import { byId, make, patch } from "./dom.js";
import { age, clock } from "./format.js";
import { glossaryPanel } from "./glossary.js";
import { poolPanel } from "./nodes.js";
import { obstaclesPanel } from "./obstacles.js";
import { stuckPanel, tiles } from "./overview.js";
import { panel } from "./parts.js";
import { savedToken } from "./request.js";
import { endpointLinks, facts, healthPanel, latencyPanel } from "./scheduler.js";
import { currentTerm, isCluster, isCurrent, state } from "./state.js";
import { hasLongTable, resultsPanel, treePanel } from "./table.js";
import { foundTasksPanel } from "./tasks.js";
import { fullName } from "./words.js";

/** @param {import("./state.js").Answer} answer */
function sections({ question: { queue, find, only }, report }) {
  const { found, detail, tasks, scheduler, pools } = report;
  if (find) {
    const queues = (tasks.length === 0 || found > 0) && resultsPanel("Queues", report);
    return tasks.length > 0 ? [foundTasksPanel(report), queues] : [queues, foundTasksPanel(report)];
  }
  if (only) return [resultsPanel(only === "starved" ? "Starved queues" : "Queues at their limit", report)];
  if (detail === null && found > 0) return [resultsPanel(`Which ${queue.path} do you mean?`, report)];
  if (detail === null) {
    return [panel("absent", `There is no queue ${fullName(queue)}`,
      make("p", "", "It may have been removed. ", make("a", { href: "#" }, "See all queues.")))];
  }
  const panels = [...workPanels(report, detail), ...pools.map(poolPanel)];
  /** @param {import("./dom.js").Child} first */
  const questions = (first) => make("div", { id: "questions" }, first, obstaclesPanel(report, detail));
  if (!isCluster(detail.row)) {
    return [verdictPanel(detail), questions(detail.row.path !== "" && claimsPanel(report, detail)),
      make("div", { id: "panels" }, ...panels), trendsPanel(detail), found > 0 && treePanel(report)];
  }
  return [facts(report), tiles(report), questions(stuckPanel(report.overview)), treePanel(report), trendsPanel(detail),
    make("div", { id: "panels" }, ...panels, latencyPanel(scheduler), historyPanel(report), healthPanel(scheduler)),
    endpointLinks(report, savedToken.get() !== null)];
}

/** A short word for the title, and the notice. Both are empty if the figures are current.
 * @param {StatusReport | undefined} report */
function caveat(report) {
  if (state.problem) return ["No answer", `${state.problem}${report ? " The figures below are old." : ""}`];
  if (report?.stale) return ["Stale", `The figures below are old: ${report.stale}`];
  if (report?.scheduler.leader === false) return ["Standing by", "This scheduler stands by. Its figures may be old."];
  const stall = report?.scheduler.stall;
  if (stall) return ["Stalled", `The scheduler seems to hang: it has run no ${stall.of} for ${age(stall.seconds)}.`];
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
  const starved = !state.paused && !document.hidden && report?.overview.counts.starved_badly;
  const place = question && (question.find || (!isCluster(question.queue) && fullName(question.queue)));
  document.title = [word || (starved && `${starved} starved`), place, "Scheduler status"].filter(Boolean).join(" · ");
  const asOf = report && ["as of ", make("span", "date", `${clock(report.time, { dateStyle: "medium" })}, `),
    clock(report.time, { timeStyle: "medium" })];
  patch(byId("updated"), ...(state.isLoading ? ["Loading…"] : asOf ?? []));
  patch(byId("pause"), state.paused ? "Resume" : "Pause");
  byId("exact").ariaPressed = String(state.exact);
  const prompt = report?.ids === "shown" ? "Find a queue, task or app" : "Find a queue";
  Object.assign(byId("find"), { placeholder: prompt, ariaLabel: prompt });
}

export function draw() {
  drawFrame();
  byId("main").classList.toggle("exact", state.exact);
  const drawMain = () => patch(byId("main"), ...(state.latest ? sections(state.latest) : []));
  const term = currentTerm();
  if (term !== null) return patch(byId("main"), glossaryPanel(term));
  drawMain();
  // Which rows of a long table are near the screen is known only once they are on the page.
  if (hasLongTable()) drawMain();
}
