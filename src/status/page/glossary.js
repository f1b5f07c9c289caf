// The page's terms. A test keeps docs/glossary.md the same.

import { make } from "./dom.js";
import { panel } from "./parts.js";

const TERMS = [
  ["Queue", "A place in the scheduler's tree where work waits and runs. A parent's figures include its children's."],
  ["Task", "The smallest piece of work that the scheduler places, such as a pod, a container or a job."],
  ["Pool", "The machines that a task can run on: its partition, or else the cluster."],
  ["Held", "The resources that a queue's running tasks have now."],
  ["Pending", "The resources that a queue's waiting tasks ask for."],
  ["Guarantee", "What a queue is promised whenever it has work for it."],
  ["Fair share", "What the scheduler has worked out that a queue should have now."],
  ["Max", "The most that a queue may hold."],
  ["Borrowed", "What a queue holds beyond its guarantee."],
  ["Shortfall",
    "How much more a queue would hold if its guarantee, or its fair share, were kept. It is what the queue is owed."],
  ["Starved",
    "A waiting task fits in the queue's guarantee, and could start now or once others gave back what they borrow."],
  ["At limit", "The queue's own max, or a limit that the scheduler names, keeps a task from starting."],
  ["Underused", "A task waits in the pool though nothing known stands in its way."],
  ["Unusable", "On nodes that are down, draining or otherwise out of service, but not switched off on purpose."],
  ["Cause", "Why a task waits, in the scheduler's own words. A note may say more."],
  ["Obstacle",
    "What stands in a waiting task's way, worked out from the amounts and the nodes: the first below that applies."],
  ["Barred", "A policy holds the task back, such as its user's limit."],
  ["Too large", "The task would not fit even if every node were empty."],
  ["Limit", "The max of the task's queue, or of one above it, has no room for it."],
  ["Full", "Less is free in the pool than the task asks for."],
  ["Fragmented", "Enough is free in all, but no one node has room for the task."],
  ["Placement", "There is room, but the scheduler says not where the task may run."],
  ["No obstacle", "Nothing known keeps the task from starting. It may only be waiting its turn."],
  ["Gang", "Tasks that must start together, and are judged as one."],
  ["Lost work", "What preempted tasks had used and not saved, as an amount times a time: 24 GPU-seconds."],
];

export const meaningOf = (/** @type {string} */ term) => TERMS.find(([name]) => name === term)?.[1] ?? "";

/** @param {string} picked */
export const glossaryPanel = (picked) => panel("glossary", "Glossary", make("dl", "", ...TERMS.map(([term, meaning]) =>
  make("div", term === picked ? "picked" : "", make("dt", "", term), make("dd", "", meaning)))));
