// When to ask for a report, and what the reader's actions do.

import { byId } from "./dom.js";
import { draw, drawFrame } from "./draw.js";
import { fetchReport, savedToken } from "./request.js";
import { currentQuestion, linkTo, state } from "./state.js";

const REFRESH_MS = 5000;
/** The request goes on, but the reader is told. */
const LATE_MS = 2500;
const TYPING_PAUSE_MS = 200;

const findBox = /** @type {HTMLInputElement} */ (byId("find"));
const tokenBox = /** @type {HTMLInputElement} */ (byId("token"));

let request = new AbortController();
let timer = 0;
/** Pending while a button is held down, since rows that moved under it would take its click. */
let released = Promise.resolve();
/** @type {Map<string, number>} How far each view was scrolled when the reader left it. */
const scrolled = new Map();

const viewOf = (/** @type {import("./state.js").Question} */ { queue, find, only }) =>
  find ? "search" : only || linkTo(queue);

/** @param {import("./state.js").Answer} answer */
function show(answer) {
  const before = state.latest;
  if (before) scrolled.set(viewOf(before.question), before.question.find ? 0 : scrollY);
  state.earlierLatencies = before?.report.scheduler.latencies ?? [];
  state.latest = answer;
  state.problem = "";
  draw();
  const view = viewOf(answer.question);
  if (before && (viewOf(before.question) !== view || before.question.find !== answer.question.find)) {
    scrollTo(0, scrolled.get(view) ?? 0);
  }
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

async function refresh() {
  cancel();
  request = new AbortController();
  const { signal } = request;
  const question = currentQuestion();
  const late = setTimeout(() => showProblem(state.problem || "The scheduler does not answer."), LATE_MS);
  try {
    const report = await fetchReport(question, signal).finally(() => clearTimeout(late));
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
  if (!state.paused && !document.hidden && byId("sign-in").hidden) refresh();
}

function navigate() {
  state.find = findBox.value = "";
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
  const control = target instanceof Element && target.closest("button, a");
  // A link to the view behind a search changes no address, and must still end the search.
  if (control instanceof HTMLAnchorElement && control.href === location.href) navigate();
  if (control instanceof HTMLButtonElement && control.dataset.action) {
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
  state.find = findBox.value;
  cancel();
  timer = setTimeout(refresh, TYPING_PAUSE_MS);
});
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  savedToken.set(tokenBox.value.trim());
  tokenBox.value = "";
  refresh();
});
refresh();
