// What the reader has chosen, and what the scheduler last said.

export const ROW_STEPS = [200, 600, 2000];

/** @typedef {{queue: Address, find: string, only: string, rows: number}} Question */
/** @typedef {{question: Question, report: StatusReport}} Answer */

export const state = {
  /** @type {?Answer} */
  latest: null,
  /** @type {Latency[]} As of the report before the latest, to tell what happened between the two. */
  earlierLatencies: [],
  /** Why there is no new report. Empty if all is well. */
  problem: "",
  /** Whether a new view is slow to come. */
  isLoading: false,
  rowStep: 0,
  /** @type {Set<string>} Links of queues. */
  folded: new Set(),
  exact: false,
  paused: false,
  /** @type {"hour" | "day"} */
  trendSpan: "hour",
  /** @type {?TypeId} */
  trendType: null,
};

/** A host may serve the page at /prefix as well as at /prefix/. */
export const base = new URL(location.pathname.replace(/\/?$/, "/"), location.origin);

/** @param {Address} address */
export const linkTo = ({ path, partition }) =>
  `#${new URLSearchParams(partition === null ? { queue: path } : { queue: path, partition })}`;

export const linkToSearch = (/** @type {string} */ find) => `#${new URLSearchParams({ find })}`;
export const linkToTerm = (/** @type {string} */ glossary) => `#${new URLSearchParams({ glossary })}`;

/** Null unless the glossary is shown. It is empty if no term is picked out. */
export const currentTerm = () => new URLSearchParams(location.hash.slice(1)).get("glossary");

export const isCluster = (/** @type {Address} */ { path, partition }) => path === "" && partition === null;

/** @returns {Question} */
export function currentQuestion() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return {
    queue: { path: fragment.get("queue") ?? "", partition: fragment.get("partition") || null },
    find: fragment.get("find")?.trim() ?? "",
    only: fragment.get("only") ?? "",
    rows: ROW_STEPS[state.rowStep],
  };
}

/** Whether the figures tell how things are now. @param {StatusReport} report */
export const isCurrent = ({ stale, scheduler }) =>
  !state.problem && stale === null && scheduler.stall === null && scheduler.leader !== false;
