// When to ask for a report, and what the reader's actions do.

import { byId } from "./dom.js";
import { draw, drawFrame } from "./draw.js";
import { fetchReport, savedToken } from "./request.js";
import { currentQuestion, currentTerm, linkTo, linkToSearch, state } from "./state.js";
import { hasLongTable } from "./table.js";

const REFRESH_MS = 5000;
/** When a refresh is late, if the last was quick. The request goes on, but the reader is told. */
const LATE_MS = 2500;
/** Likewise for a new view, which may be much larger than the last. */
const NEW_VIEW_LATE_MS = 15000;
const LOADING_MS = 500;
const TYPING_PAUSE_MS = 200;
const SCROLLING_PAUSE_MS = 60;

const findBox = /** @type {HTMLInputElement} */ (byId("find"));
const tokenBox = /** @type {HTMLInputElement} */ (byId("token"));

let request = new AbortController();
let timer = 0;
let scrollTimer = 0;
let lastRequestMs = 0;
/** Where clearing the search leads. */
let linkBehindSearch = "#";
/** Pending while a button is held down, since rows that moved under it would take its click. */
let released = Promise.resolve();
/** @type {Map<string, number>} How far each view was scrolled when the reader left it. */
const scrolled = new Map();

const viewOf = (/** @type {import("./state.js").Question} */ { queue, find, only }) =>
  find ? linkToSearch(find) : only || linkTo(queue);

/** @param {import("./state.js").Answer} answer */
function show(answer) {
  const before = state.latest;
  if (before) scrolled.set(viewOf(before.question), scrollY);
  state.earlierLatencies = before?.report.scheduler.latencies ?? [];
  state.latest = answer;
  state.problem = "";
  draw();
  const view = viewOf(answer.question);
  if (before && viewOf(before.question) !== view) scrollTo(0, scrolled.get(view) ?? 0);
}

/** @param {string} problem */
function showProblem(problem) {
  state.problem = problem;
  draw();
}

function askForToken() {
  state.latest = null;
  showProblem(savedToken.get() ? "The token was not accepted." : "");
  savedToken.forget();
  tokenBox.focus();
}

function cancel() {
  clearTimeout(timer);
  request.abort();
}

/** Fetches a report, and tells the reader if that takes long.
 * @param {import("./state.js").Question} question @param {AbortSignal} signal */
async function awaitReport(question, signal) {
  const isNewView = JSON.stringify(question) !== JSON.stringify(state.latest?.question);
  const lateMs = isNewView ? NEW_VIEW_LATE_MS : Math.max(LATE_MS, 3 * lastRequestMs);
  const late = setTimeout(() => showProblem(state.problem || "The scheduler does not answer."), lateMs);
  const loading = setTimeout(() => {
    state.isLoading = isNewView;
    drawFrame();
  }, LOADING_MS);
  const began = performance.now();
  try {
    const report = await fetchReport(question, signal);
    lastRequestMs = performance.now() - began;
    return report;
  } finally {
    [late, loading].forEach(clearTimeout);
    state.isLoading = false;
  }
}

async function refresh() {
  cancel();
  request = new AbortController();
  const { signal } = request;
  const question = currentQuestion();
  try {
    const report = await awaitReport(question, signal);
    await released;
    if (signal.aborted) return;
    byId("sign-in").hidden = report !== null;
    if (report === null) return askForToken();
    show({ question, report });
  } catch (error) {
    if (signal.aborted) return;
    showProblem(error instanceof Error ? error.message : String(error));
  }
  timer = setTimeout(refreshIfWatched, REFRESH_MS);
}

// A page that nobody looks at costs the scheduler nothing.
function refreshIfWatched() {
  drawFrame();
  if (!state.paused && !document.hidden && currentTerm() === null) refresh();
}

function navigate() {
  findBox.value = currentQuestion().find;
  if (!findBox.value) linkBehindSearch = location.hash || "#";
  state.rowStep = 0;
  if (currentTerm() === null) return refresh();
  // The glossary needs no report.
  cancel();
  draw();
  (document.querySelector(".picked") ?? byId("glossary").firstElementChild)?.scrollIntoView({ block: "center" });
}

/** A search has an address, to share or to come back to. All of its keystrokes make one step of the history. */
function search() {
  const find = findBox.value.trim();
  const link = find ? linkToSearch(find) : linkBehindSearch;
  if (currentQuestion().find) history.replaceState(null, "", link);
  else if (find) history.pushState(null, "", link);
  state.rowStep = 0;
  refresh();
}

/** @type {Record<string, (value: string) => void>} By a button's `data-action`. */
const ACTIONS = {
  fold(link) {
    if (!state.folded.delete(link)) state.folded.add(link);
  },
  more() {
    state.rowStep += 1;
    refresh();
  },
  exact() {
    state.exact = !state.exact;
  },
  pause() {
    state.paused = !state.paused;
    refreshIfWatched();
  },
  trendType(type) {
    state.trendType = Number(type);
  },
  trendSpan(span) {
    state.trendSpan = span === "day" ? "day" : "hour";
  },
};

addEventListener("click", ({ target }) => {
  const control = target instanceof Element && target.closest("button");
  if (control && control.dataset.action) {
    ACTIONS[control.dataset.action](control.dataset.value ?? "");
    draw();
  }
});
addEventListener("pointerdown", ({ button }) => {
  if (button !== 0) return;
  released = new Promise((resolve) => {
    const held = new AbortController();
    const release = () => {
      held.abort();
      // The click comes after this event, and before the timer.
      setTimeout(resolve);
    };
    for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
      addEventListener(type, release, { signal: held.signal });
    }
  });
});
addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", refreshIfWatched);
findBox.addEventListener("input", () => {
  cancel();
  timer = setTimeout(search, TYPING_PAUSE_MS);
});
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  if (hasLongTable()) scrollTimer = setTimeout(draw, SCROLLING_PAUSE_MS);
});
// Keeps what gets the focus from under the header, whose height follows the screen and the notice.
new ResizeObserver(([{ contentRect }]) => {
  byId("main").style.setProperty("--header", `${contentRect.height}px`);
}).observe(byId("header"));
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  savedToken.set(tokenBox.value.trim());
  tokenBox.value = "";
  refresh();
});
navigate();
