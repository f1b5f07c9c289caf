// Small pieces that several sections share.

import { make } from "./dom.js";
import { linkTo } from "./state.js";
import { fullName, verdictName } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

export const note = (/** @type {string} */ text) => make("p", "quiet", text);

/** @param {string} id @param {string} title @param {Child[]} content */
export const panel = (id, title, ...content) =>
  make("section", { id, class: "card" }, make("h2", "", title), ...content);

/** On one line. What does not fit is cut from the start, since names differ most at their ends.
 * @param {string} text */
export const clipped = (text) => make("span", { class: "clipped", title: text }, make("bdi", "", text));

/** It cannot be dragged, so that dragging selects the name. @param {Address} address @param {string} [text] */
export const queueLink = (address, text = fullName(address)) =>
  make("a", { class: "queue-link", href: linkTo(address), draggable: "false" }, clipped(text));

export const badge = (/** @type {Row} */ row) =>
  make("span", `badge ${row.condition} ${row.severity}`, verdictName(row));

/** One of several buttons, of which one is pressed.
 * @param {string} action @param {string} value @param {string} text @param {boolean} isPressed */
export const choice = (action, value, text, isPressed) =>
  make("button", { "data-action": action, "data-value": value, "aria-pressed": String(isPressed) }, clipped(text));

/** Its first column has names, which tell the rows apart, and the others have figures.
 * @param {string[]} titles @param {{name: string, figures: string[], tone?: string, remark?: string}[]} rows */
export function figureTable(titles, rows) {
  const body = rows.map(({ name, figures, tone = "", remark }) => make("tr", { class: tone, "data-key": `row ${name}` },
    make("th", { scope: "row" }, clipped(name), remark && make("small", "", remark)),
    ...figures.map((figure) => make("td", "", figure))));
  const head = make("tr", "", ...titles.map((title) => make("th", { scope: "col" }, title)));
  return make("table", "figures", make("thead", "", head), make("tbody", "", ...body));
}
