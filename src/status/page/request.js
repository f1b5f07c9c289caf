// Asks the scheduler for a report.

import { base } from "./state.js";

const PATIENCE_MS = 30000;
const tokenKey = `token ${base.pathname}`;

export const savedToken = {
  get: () => sessionStorage.getItem(tokenKey),
  set: (/** @type {string} */ token) => sessionStorage.setItem(tokenKey, token),
  forget: () => sessionStorage.removeItem(tokenKey),
};

/** Gives null if a token is needed. An error's message is fit to show.
 * @param {import("./state.js").Question} question @param {AbortSignal} cancelled @returns {Promise<?StatusReport>} */
export async function fetchReport({ queue, find, only, rows }, cancelled) {
  const address = new URL("status", base);
  const parameters = { queue: queue.path, partition: queue.partition ?? "", find, only, rows: String(rows) };
  address.search = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  const token = savedToken.get();
  const reply = await fetch(address, {
    signal: AbortSignal.any([cancelled, AbortSignal.timeout(PATIENCE_MS)]),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error("The scheduler does not answer.")));
  if (reply.status === 401) return null;
  if (reply.ok) return reply.json().catch(() => Promise.reject(new Error("The answer is not a status report.")));
  // The library's refusals are plain text that names the cause. Anything else is a proxy's.
  const isPlain = reply.headers.get("Content-Type")?.startsWith("text/plain");
  const cause = isPlain ? `: ${(await reply.text()).trim().slice(0, 300)}` : "";
  throw new Error(`No report from the scheduler (HTTP ${reply.status}${cause}).`);
}
