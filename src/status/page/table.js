// The queues: a tree, worst branch first, or the flat results of a search.

import { isNearScreen, make, unchanged } from "./dom.js";
import { age, counted, joined, whole } from "./format.js";
import { reasons } from "./obstacles.js";
import { badge, note, queueLink } from "./parts.js";
import { ROW_STEPS, linkTo, state } from "./state.js";
import { legend, meters } from "./usage.js";
import { fullName, withinText } from "./words.js";

/** @typedef {{row: Row, branches: Branch[]}} Branch */

const DEEPEST_INDENT = 6;
/** In a table with more rows, only those near the screen are kept up to date. */
const SHORT_TABLE = 250;

const indent = (/** @type {number} */ level) => `--level: ${Math.min(level, DEEPEST_INDENT)}`;

/** Applications stand in for tasks where a scheduler reports none. @param {Row} row */
const countedWork = ({ tasks, apps }) =>
  (tasks || !apps ? { noun: "tasks", work: tasks } : { noun: "apps", work: apps });

/** @param {string} label @param {string | false} figure @param {boolean} isPlain */
const figureCell = (label, figure, isPlain) =>
  make("td", { class: isPlain ? "figure quiet" : "figure", "data-label": figure ? label : "" }, figure);

/** @type {?Map<?string, Element>} The rows on the page, by their links, while a long table is drawn. */
let drawnRows = null;

export const hasLongTable = () => (state.latest?.report.rows.length ?? 0) > SHORT_TABLE;

function noteDrawnRows() {
  const rows = hasLongTable() ? [...document.querySelectorAll("#queues tbody tr")] : null;
  drawnRows = rows && new Map(rows.map((row) => [row.getAttribute("data-key"), row]));
}

/** @param {Row} row @param {string} name @param {number} level @param {boolean} canFold */
function queueRow(row, name, level, canFold) {
  const link = linkTo(row);
  const drawn = drawnRows?.get(link);
  if (drawn && !isNearScreen(drawn)) return unchanged(link);
  if (drawnRows && !drawn) {
    return make("tr", { class: "unfilled", "data-key": link },
      make("th", { scope: "row", style: indent(level) }, queueLink(row, name)));
  }
  const isOpen = !state.folded.has(link);
  const fold = canFold && make("button", {
    class: "fold", "data-action": "fold", "data-value": link,
    "aria-label": `Children of ${fullName(row)}`, "aria-expanded": String(isOpen),
  });
  const within = withinText(row);
  const isTroubleWithin = within !== "" && ["busy", "paused", "idle"].includes(row.condition);
  const { noun, work } = countedWork(row);
  const remark = joined(within, work !== null && work.paused > 0 && `${whole(work.paused)} paused`);
  return make("tr", { class: row.severity, "data-key": link },
    make("th", { scope: "row", style: indent(level) }, fold,
      make("div", "title", queueLink(row, name), !isTroubleWithin && badge(row)),
      make("small", "remark", ...reasons(row), remark)),
    figureCell("oldest wait", row.oldest_wait !== null && age(row.oldest_wait), false),
    figureCell(noun === "apps" ? "waiting (apps)" : "waiting", work ? whole(work.waiting) : "–", !work?.waiting),
    figureCell("running", work ? whole(work.running) : "–", !work?.running),
    make("td", "usage", meters(row)));
}

/** @param {Row[]} rows Each before its children. */
function asTree(rows) {
  /** @type {Branch[]} The last one seen at each depth. */
  const open = [];
  for (const row of rows) {
    open[row.depth] = { row, branches: [] };
    open[row.depth - 1]?.branches.push(open[row.depth]);
  }
  return open[rows[0].depth];
}

/** @param {Branch} branch @param {number} level @returns {Element[]} */
function branchRows({ row, branches }, level) {
  const own = queueRow(row, row.path ? row.name : fullName(row), level, level > 0 && branches.length > 0);
  if (level > 0 && state.folded.has(linkTo(row))) return [own];
  const unlisted = row.children - branches.length;
  const starved = branches.reduce(
    (rest, { row: child }) => rest - child.within.starved - Number(child.condition === "starved"), row.within.starved);
  const rest = level > 0 && unlisted > 0 && make("tr", { class: "rest", "data-key": `rest ${linkTo(row)}` },
    make("td", { style: indent(level + 1) },
      make("a", { href: linkTo(row) }, branches.length > 0 ? `${whole(unlisted)} more` : counted(unlisted, "queue"),
        starved > 0 && `, with ${whole(starved)} starved`)));
  return [own, ...branches.flatMap((branch) => branchRows(branch, level + 1)), ...(rest ? [rest] : [])];
}

/** @param {string} title @param {Listing} listing @param {Element[]} rows @param {string} summary */
function queuePanel(title, listing, rows, summary) {
  const hasBars = listing.rows.some(({ usage }) => usage.some(({ capacity }) => capacity !== null));
  const noun = listing.rows.length > 0 ? countedWork(listing.rows[0]).noun : "";
  const titles = ["Queue", "Oldest wait", `Waiting ${noun}`, `Running ${noun}`, "Resources"];
  const canGrow = listing.cut_short && state.rowStep < ROW_STEPS.length - 1;
  return make("section", { id: "queues", class: "card" },
    make("div", "line", make("h2", "", title), make("span", { id: "shown", class: "quiet" }, summary),
      hasBars && legend()),
    rows.length > 0 && make("table", "queues",
      make("thead", "", make("tr", "", ...titles.map((text) => make("th", { scope: "col" }, text)))),
      make("tbody", "", ...rows)),
    canGrow && make("button", { id: "more", "data-action": "more" }, "Show more"),
    listing.cut_short && !canGrow && note("Search to see any other."));
}

/** @param {Listing} listing */
export function treePanel(listing) {
  const [found, listed] = [listing.found, listing.rows.slice(1).filter(({ path }) => path).length];
  const all = listed < found ? `${whole(listed)} of ${counted(found, "queue")}` : counted(found, "queue");
  const summary = found > 0 ? all : "This scheduler has no queues.";
  noteDrawnRows();
  return queuePanel("Queues, worst first", listing, branchRows(asTree(listing.rows), 0), summary);
}

/** @param {string} title @param {Listing} listing */
export function resultsPanel(title, listing) {
  const { found, rows } = listing;
  const summary = `${whole(found)} found${rows.length < found ? `, of which ${whole(rows.length)} are listed` : ""}`;
  noteDrawnRows();
  return queuePanel(title, listing, rows.map((row) => queueRow(row, fullName(row), 0, false)), summary);
}
