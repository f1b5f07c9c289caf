// The JSON of /status, as src/status/report writes it. Times and durations are seconds, and null is "not known".

/** A key of `StatusReport.types`. */
type TypeId = number;

/** An empty path is the cluster, or the partition's top. */
interface Address {
  partition: string | null;
  path: string;
}

interface Counts {
  starved: number;
  /** The starved that the alert would fire for. */
  starved_badly: number;
  limited: number;
  waiting: number;
}

type ObstacleName = "barred" | "too_large" | "limit" | "full" | "fragmented" | "placement" | "none";

/** What stands in the way of some waiting work. */
interface Obstacle {
  name: ObstacleName;
  /** 0 for a direct sum. */
  tasks: number;
  /** For one example, which waits in `queue`. */
  explanation: string;
  queue: Address;
}

/** The host's most common cause in the example's queue. So many `tasks` have it, `of` those that wait. */
interface Cause {
  name: string;
  tasks: number;
  of: number;
}

interface Work {
  waiting: number;
  running: number;
  paused: number;
}

interface Usage {
  resource: TypeId;
  held: number;
  pending: number;
  guaranteed: number | null;
  fair_share: number | null;
  /** The queue's max, or a top's total. */
  limit: number | null;
  /** The most that it could hold. */
  capacity: number | null;
}

interface Row extends Address {
  name: string;
  depth: number;
  children: number;
  condition: "idle" | "paused" | "busy" | "waiting" | "limited" | "starved";
  /** How long it has been starved or limited, without a break. */
  spell: number | null;
  severity: "none" | "warning" | "bad";
  /** That of the work which gives it its condition. */
  obstacle: Obstacle | null;
  cause: Cause | null;
  /** Of its guarantee. */
  shortfall: [TypeId, number][];
  within: Counts;
  oldest_wait: number | null;
  tasks: Work | null;
  apps: Work | null;
  usage: Usage[];
}

interface Summary {
  count: number;
  mean: number;
  p50: number;
  p90: number;
  p99: number;
  max: number;
}

interface Task {
  id: string;
  app: string | null;
  name: string | null;
  queue: Address;
  state: string;
  obstacle: { name: ObstacleName; explanation: string } | null;
  cause: string | null;
  note: string | null;
  count: number;
  together: boolean;
  resources: [TypeId, number][];
  dimensions: [string, string][];
  wait: number | null;
  run: number | null;
}

interface Ranking {
  dimension: string;
  values: number;
  /** Null if they are ranked by their largest part of any type. */
  ranked_by: TypeId | null;
  rows: { value: string; waiting: number; running: number; held: [TypeId, number][] }[];
}

/** Evenly spaced values, of which the last is at `end`. */
interface TrendSpan {
  end: number;
  step: number;
  oldest_wait: (number | null)[];
  resources: { resource: TypeId; held: (number | null)[]; pending: (number | null)[] }[];
}

interface Borrower extends Address {
  /** How much of what it holds is beyond its promise. */
  borrowed: number;
  held: number;
  /** Those that hold most of the type, and how many hold any. */
  users: [string, number][];
  user_count: number;
}

/** What a queue is promised of one type, and who has it. */
interface Claim {
  promise: "guaranteed" | "fair_share";
  resource: TypeId;
  promised: number;
  held: number;
  shortfall: number;
  /** Those that borrow most, if it is short, and how many borrow. */
  borrowers: Borrower[];
  borrower_count: number;
}

interface Detail {
  row: Row;
  ancestors: (Address & { name: string })[];
  starved_seconds: number;
  limited_seconds: number;
  /** The type that it is short of, if any. */
  scarce: TypeId | null;
  claims: Claim[];
  /** The dimension whose values are a borrower's users. */
  user_dimension: string | null;
  /** The most common first. */
  obstacles: Obstacle[];
  causes: { name: string; tasks: number; seconds: number }[];
  waits: Summary | null;
  app_waits: Summary | null;
  rankings: Ranking[];
  preempted: number;
  preemptors: [string, number][];
  preemptor_count: number;
  lost: { resource: TypeId; lost: number; used: number }[];
  /** Null unless the host allows ids. */
  longest_waiting: Task[] | null;
  trends: { hour: TrendSpan; day: TrendSpan } | null;
}

interface Overview {
  counts: Counts;
  has_guarantees: boolean;
  has_limits: boolean;
  /** Whether the host has ever reported waiting work, by ledger or as sums. */
  knows_demand: boolean;
  starved: Row[];
  limited: Row[];
  longest_waiting: Row | null;
}

interface Listing {
  /** How many queues match, or lie within the viewed one. */
  found: number;
  /** Whether a higher `rows` would list more. */
  cut_short: boolean;
  rows: Row[];
}

interface Pool {
  partition: string | null;
  /** Whether some task could start there, for all that the library knows. */
  underused: boolean;
  nodes: [string, number][];
  /** `largest_free` is null for a type that no node has. */
  resources: { resource: TypeId; usable: number; free: number; unusable: number; largest_free: number | null }[];
  shapes: [string, number][];
}

interface Latency {
  operation: string;
  is_interval: boolean;
  /** Other than "none" if it is slow. */
  severity: Row["severity"];
  since_start: Summary;
  last_window: Summary | null;
}

interface Scheduler {
  leader: boolean | null;
  /** What has stopped, and for how long, if the scheduler seems to hang. */
  stall: { of: "cycle" | "sweep"; seconds: number } | null;
  nodes: [string, number][];
  window: number | null;
  latencies: Latency[];
  refusals: [string, number][];
  pull_failures: number;
  tight_limits: [string, number, number][];
}

interface StatusReport extends Listing {
  time: number;
  uptime: number;
  labels: Record<string, string>;
  endpoints: string[];
  /** Why the host has lost sight of the scheduler. */
  stale: string | null;
  has_ledger: boolean;
  /** They are "off" unless the host allows them, and "hidden" from strangers. */
  ids: "shown" | "off" | "hidden";
  types: Record<TypeId, { name: string; unit: string; scale: number }>;
  overview: Overview;
  /** Null in a search, and unless just one queue is meant. `rows` then has those that might be. */
  detail: Detail | null;
  /** The live tasks that a search found, the longest-waiting first. */
  tasks: Task[];
  /** How many it found. It stops at 1,000. */
  task_count: number;
  pools: Pool[];
  scheduler: Scheduler;
  history: { time: number; apps: number | null; containers: number | null }[] | null;
}
