// The JSON of /status, as src/view/status writes it. Times and durations are seconds, and null is "not known".

/** A key of `StatusReport.types`. */
type TypeId = number;

/** An empty path is the cluster, or the partition's top. */
interface Address {
  partition: string | null;
  path: string;
}

interface Counts {
  starved: number;
  /** The starved whose wait is old, or not known. */
  starved_long: number;
  limited: number;
  waiting: number;
}

type Cause =
  | { kind: "given"; name: string; tasks: number; of: number }
  | { kind: "limit"; holder: Address; resource: TypeId }
  | { kind: "full" | "too_large"; resource: TypeId }
  | { kind: "fragmented"; resource: TypeId; ask: number; free: number; largest_free: number }
  | { kind: "room" };

interface Usage {
  resource: TypeId;
  held: number;
  pending: number;
  guaranteed: number | null;
  /** The queue's max, or a top's total. */
  limit: number | null;
  /** The most that it could hold. */
  capacity: number | null;
}

interface Row extends Address {
  name: string;
  depth: number;
  children: number;
  condition: "idle" | "busy" | "waiting" | "limited" | "starved";
  /** How long it has been starved or limited, without a break. */
  spell: number | null;
  severity: "none" | "warning" | "bad";
  cause: Cause | null;
  within: Counts;
  oldest_wait: number | null;
  tasks: { waiting: number; running: number } | null;
  apps: { waiting: number; running: number } | null;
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
  queue: Address;
  state: string;
  cause: string | null;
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
  rows: { value: string; waiting: number; running: number; held: [TypeId, number][] }[];
}

/** Evenly spaced values, of which the last is at `end`. */
interface TrendSpan {
  end: number;
  step: number;
  oldest_wait: (number | null)[];
  resources: { resource: TypeId; held: (number | null)[]; pending: (number | null)[] }[];
}

interface Detail {
  row: Row;
  ancestors: (Address & { name: string })[];
  starved_seconds: number;
  limited_seconds: number;
  causes: { name: string; tasks: number; seconds: number }[];
  waits: Summary | null;
  app_waits: Summary | null;
  rankings: Ranking[];
  preempted: number;
  preemptors: [string, number][];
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
  nodes: [string, number][];
  resources: { resource: TypeId; capacity: number; free: number; largest_free: number }[];
  shapes: [string, number][];
}

interface Latency {
  operation: string;
  is_interval: boolean;
  slow: boolean;
  since_start: Summary;
  last_window: Summary | null;
}

interface Scheduler {
  leader: boolean | null;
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
  shows_ids: boolean;
  types: Record<TypeId, { name: string; unit: string; scale: number }>;
  overview: Overview;
  /** Null in a search, and if there is no such queue. */
  detail: Detail | null;
  /** The live task whose id was searched for. */
  task: Task | null;
  pools: Pool[];
  scheduler: Scheduler;
  history: { time: number; apps: number | null; containers: number | null }[] | null;
}
