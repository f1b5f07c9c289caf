"""The rows of the table, in groups whose runs take turns."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from worker import Run

QUEUES = 10_000
TASKS = 100_000


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    # Which of the figures that a round reports.
    figure: str
    ours: Run
    peers: Sequence[Run] = ()
    # The ratio to reach.
    target: float | None = None
    summary: Callable[[list[float]], float] = statistics.median
    # For a row without a peer, what our figure must stay under.
    ceiling: float | None = None


@dataclass(frozen=True)
class Group:
    rounds: int
    rows: Sequence[Row]


def ours(work: str, number: int, program: str = "cpp") -> Run:
    return Run(program, work, "schedmetrics", number)


def calls(name: str, program: str, work: str, threads: int, peers: list[str], target: float | None) -> Group:
    runs = [Run(program, work, peer, threads) for peer in peers]
    row = Row(name, "ns/call", "ns", ours(work, threads, program), runs, target)
    # A Java round is a whole JMH fork, with a warm-up and a median of its own.
    return Group(3 if program == "java" else 75, [row])


def recording(language: str, program: str, work: str, peers: list[str], *targets: float | None) -> list[Group]:
    return [
        calls(f"{language}-{work}-{threads}", program, work, threads, peers, target)
        for threads, target in enumerate(targets, start=1)
    ]


def tasks() -> Group:
    peers = [Run("cpp", "tasks", "prometheus-cpp", TASKS)]
    go_peers = [Run("go", "tasks", "client_golang", TASKS)]
    guaranteed = ours("tasks-guaranteed", TASKS)
    rows = [
        Row("task-transition", "ns/call", "ns", ours("tasks", TASKS), peers, 4),
        Row("task-judged", "ns/call", "ns", ours("tasks-judged", TASKS), peers, 3),
        Row("task-judged-sizes", "ns/call", "ns", ours("tasks-judged-sizes", TASKS), peers),
        Row("go-task", "ns/call", "ns", ours("tasks", TASKS, "go"), go_peers, 0.7),
        Row("go-task-batch", "ns/call", "ns", ours("tasks-batch", TASKS, "go"), go_peers, 1.2),
        Row("go-reconcile", "ms/pass", "ms", ours("tasks-reconcile", TASKS, "go"), ceiling=37),
        Row("rust-task", "ns/call", "ns", ours("tasks", TASKS, "rust"), [Run("rust", "tasks", "prometheus", TASKS)]),
        Row("task-guaranteed", "ns/call", "ns", guaranteed, [replace(guaranteed, subject="no-guarantees")], 0.91),
        Row("task-threads-2", "ns/call", "ns", ours("tasks-threads", 2), [ours("tasks-threads", 1)], 1),
        Row("task-memory", "bytes/task", "bytes", ours("tasks", TASKS), ceiling=176),
    ]
    return Group(7, rows)


def passes() -> list[Group]:
    one, ten, ticker = ours("pass", TASKS), ours("pass", 10 * TASKS), ours("ticker", TASKS)
    of_passes = [
        Row("pass", "ms", "ms", one, ceiling=50),
        Row("pass-x10", "ms", "ms", ten, [one]),
        Row("pass-hold", "ms", "hold_ms", one),
        Row("pass-page-hold", "ms", "page_hold_ms", one),
    ]
    of_ticker = [
        Row("ticker", "% of a core", "percent", ticker, ceiling=2),
        Row("ticker-memory", "MB", "megabytes", ticker),
    ]
    return [Group(9, of_passes), Group(1, of_ticker)]


def slurm() -> Group:
    poll = ours("poll", TASKS, "slurm")
    return Group(
        3, [Row("slurm-poll", "ms", "ms", poll, ceiling=2000), Row("slurm-memory", "MiB", "mib", poll, ceiling=256)]
    )


def many_tasks() -> Group:
    plain, with_dimensions = ours("tasks", 10 * TASKS), ours("tasks-dimensions", 10 * TASKS)
    rows = [
        Row("task-transition-x10", "ns/call", "ns", plain),
        Row("task-memory-x10", "bytes/task", "bytes", plain, ceiling=176),
        Row("task-dimensions-x10", "bytes/task", "bytes", with_dimensions, ceiling=240),
    ]
    return Group(3, rows)


def scaling(shape: str) -> Group:
    """The peer is this library with a tenth of the queues and tasks, so a ratio of 1 is linear."""
    large, small = (ours(f"tasks-{shape}", count) for count in (10 * TASKS, TASKS))
    return Group(3, [Row(f"task-{shape}-x10", "ns/call", "ns", large, [small])])


def pages(suffix: str, queues: int, rounds: int, has_peers: bool) -> Group:
    text, protobuf, gzip = (ours(work, queues) for work in ("text", "protobuf", "gzip"))

    def peered(name: str, unit: str, figure: str, run: Run, target: float | None) -> Row:
        peers = PROTOBUF_PEERS if run == protobuf else TEXT_PEERS
        return Row(name + suffix, unit, figure, run, peers if has_peers else (), target)

    rows = [
        peered("scrape", "ns/series", "ns", text, 5),
        peered("scrape-http", "ns/series", "ns", ours("http", queues), 2),
        peered("scrape-whole", "ms/page", "ms", text, None),
        peered("scrape-protobuf", "ns/series", "ns", protobuf, 3),
        Row(f"scrape-gzip{suffix}", "ns/series", "ns", gzip),
        peered("memory", "bytes/series", "bytes", text, 3),
        Row(f"page-series{suffix}", "series", "series", text),
        Row(f"floor-copy{suffix}", "ns/series", "copy_ns", text),
        *(Row(f"page-{run.work}{suffix}", "MB", "megabytes", run) for run in (text, protobuf, gzip)),
    ]
    return Group(rounds, rows)


def stall(operation: str, number: int) -> Group:
    run = ours(f"stall-{operation}", number)
    unit, ceiling = ("% of the page", 5) if operation.startswith("scrape") else ("% of the work", 2)
    return Group(3, [Row(run.work, unit, "percent", run, ceiling=ceiling), Row(f"{run.work}-ms", "ms", "ms", run)])


def waits(suffix: str, queues: int) -> Group:
    rows = []
    for name, run in ("wait", ours("wait", queues)), ("floor-wait", Run("cpp", "wait", "two-registries", queues)):
        rows.append(Row(f"{name}-p99.9{suffix}", "us", "p999_us", run))
        rows.append(Row(f"{name}-longest{suffix}", "us", "longest_us", run, summary=max))
    return Group(5, rows)


TEXT_PEERS = [
    Run("rust", "text", "prometheus-client", QUEUES),
    Run("rust", "text", "prometheus", QUEUES),
    Run("cpp", "text", "prometheus-cpp", QUEUES),
    Run("go", "text", "client_golang", QUEUES),
]

# prometheus-cpp writes no protobuf.
PROTOBUF_PEERS = [replace(peer, work="protobuf") for peer in TEXT_PEERS if peer.program != "cpp"]

GROUPS = [
    Group(75, [Row("floor-atomic", "ns/call", "ns", Run("cpp", "counter", "atomic", 1))]),
    *recording("c", "cpp", "counter", ["prometheus-cpp"], 1.5, 8),
    *recording("c", "cpp", "timer", ["prometheus-cpp"], 3, 15),
    *recording("go", "go", "counter", ["client_golang", "VictoriaMetrics"], 0.85, 3),
    *recording("go", "go", "timer", ["client_golang", "VictoriaMetrics", "VictoriaMetrics-le"], 2, 5),
    calls("go-resource-set", "go", "resource-set", 1, ["client_golang"], 2),
    calls("go-by-label", "go", "by-label", 1, ["client_golang"], 1),
    *recording("java", "java", "counter", ["client_java", "LongAdder"], 0.7, 0.7),
    *recording("java", "java", "timer", ["client_java", "HdrHistogram", "MutableQuantiles"], 1.2, 6),
    calls("java-by-label", "java", "by-label", 1, ["client_java"], 1),
    tasks(),
    calls("java-task-batch", "java", "task-batch", 1, ["client_java"], None),
    *passes(),
    pages("", QUEUES, 9, has_peers=True),
    waits("", QUEUES),
    many_tasks(),
    scaling("spread"),
    scaling("siblings"),
    pages("-x10", 10 * QUEUES, 3, has_peers=False),
    waits("-x10", 10 * QUEUES),
    *(stall(operation, 10 * TASKS) for operation in ("remove", "reset", "scrape", "sweep", "guarantee")),
    stall("nodes", 100_000),
    stall("remove-series", 100_000),
    stall("tick", 10_000),
    stall("scrape-timers", 99_000),
    slurm(),
]
