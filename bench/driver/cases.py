"""The rows of the table, in groups whose runs take turns."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
    return Group(5 if program == "java" else 75, [row])


def recording(language: str, program: str, work: str, peers: list[str], *targets: float | None) -> list[Group]:
    return [
        calls(f"{language}-{work}-{threads}", program, work, threads, peers, target)
        for threads, target in enumerate(targets, start=1)
    ]


def tasks(suffix: str, count: int, peers: Sequence[Run] = ()) -> Group:
    run = ours("tasks", count)
    transition = Row(f"task-transition{suffix}", "ns/call", "ns", run, peers, 3 if peers else None)
    return Group(7, [transition, Row(f"task-memory{suffix}", "bytes/task", "bytes", run)])


def pages(suffix: str, queues: int, rounds: int, peers: Sequence[Run] = ()) -> Group:
    text = ours("text", queues)

    def peered(name: str, unit: str, figure: str, run: Run, target: float | None) -> Row:
        return Row(name + suffix, unit, figure, run, peers, target if peers else None)

    rows = [
        peered("scrape", "ns/series", "ns", text, 5),
        peered("scrape-http", "ns/series", "ns", ours("http", queues), 2),
        peered("scrape-whole", "ms/page", "ms", text, None),
        peered("memory", "bytes/series", "bytes", text, 3),
        Row(f"page-series{suffix}", "series", "series", text),
        Row(f"floor-copy{suffix}", "ns/series", "copy_ns", text),
    ]
    for work in "text", "protobuf", "gzip":
        if work != "text":
            rows.append(Row(f"scrape-{work}{suffix}", "ns/series", "ns", ours(work, queues)))
        rows.append(Row(f"page-{work}{suffix}", "MB", "megabytes", ours(work, queues)))
    return Group(rounds, rows)


def waits(suffix: str, queues: int) -> Group:
    rows = []
    for name, run in ("wait", ours("wait", queues)), ("floor-wait", Run("cpp", "wait", "two-registries", queues)):
        rows.append(Row(f"{name}-p99.9{suffix}", "us", "p999_us", run))
        rows.append(Row(f"{name}-longest{suffix}", "us", "longest_us", run, summary=max))
    return Group(5, rows)


PAGE_PEERS = [
    Run("rust", "text", "prometheus-client", QUEUES),
    Run("rust", "text", "prometheus", QUEUES),
    Run("cpp", "text", "prometheus-cpp", QUEUES),
    Run("go", "text", "client_golang", QUEUES),
]

GROUPS = [
    Group(75, [Row("floor-atomic", "ns/call", "ns", Run("cpp", "counter", "atomic", 1))]),
    *recording("c", "cpp", "counter", ["prometheus-cpp"], 1.5, 5),
    *recording("c", "cpp", "timer", ["prometheus-cpp"], 2, 10),
    *recording("go", "go", "counter", ["client_golang", "VictoriaMetrics"], 0.6, 4),
    *recording("go", "go", "timer", ["client_golang", "VictoriaMetrics", "VictoriaMetrics-le"], 1.5, 10),
    calls("go-resource-set", "go", "resource-set", 1, ["client_golang"], 2),
    *recording("java", "java", "counter", ["client_java", "LongAdder"], None, 0.33),
    *recording("java", "java", "timer", ["client_java", "HdrHistogram", "MutableQuantiles"], 1, 3),
    tasks("", TASKS, [Run("cpp", "tasks", "prometheus-cpp", TASKS)]),
    pages("", QUEUES, 9, PAGE_PEERS),
    waits("", QUEUES),
    tasks("-x10", 10 * TASKS),
    pages("-x10", 10 * QUEUES, 3),
    waits("-x10", 10 * QUEUES),
]
