"""Runs this library beside its peers, prints a table and writes build/bench.tsv."""

import argparse
import csv
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from fnmatch import fnmatchcase

from cases import GROUPS, Row
from worker import Run, Worker, WorkerError

Rounds = dict[Run, list[dict[str, float]]]


def measure(rows: Sequence[Row], count: int) -> Rounds:
    """Only one worker runs at a time, and they take turns, so that a slow spell falls on them all."""
    rounds: Rounds = {run: [] for row in rows for run in (row.ours, *row.peers)}
    with ExitStack() as stack:
        workers = []
        for run in rounds:
            workers.append(stack.enter_context(Worker(run)))
            # Sets up and warms up, before the next one starts.
            if not run.starts_afresh:
                workers[-1].round()
        for _ in range(count):
            for worker in workers:
                rounds[worker.run].append(worker.round())
        for worker in workers:
            worker.check()
    return rounds


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def show(*cells: str) -> None:
    print("{:<24}{:>9}{:>9}  {:<20}{:<14}{:>6}  {:<13}{}".format(*cells).rstrip(), flush=True)


def report(row: Row, rounds: Rounds) -> list[str]:
    """Prints the row, and gives its columns."""

    def cost(run: Run) -> float:
        return row.summary([figures[row.figure] for figures in rounds[run]])

    columns = [row.name, number(cost(row.ours)), "", "", row.unit, ""]
    verdict, others = "", ""
    if row.peers:
        best, *rest = sorted(row.peers, key=cost)
        ratio = cost(best) / cost(row.ours)
        columns[2:] = [number(cost(best)), best.subject, row.unit, f"{ratio:.2f}"]
        others = ", ".join(f"{peer.subject} {number(cost(peer))}" for peer in rest)
        if row.target:
            verdict = f"{row.target:g} {'met' if ratio >= row.target else 'MISSED'}"
    elif row.ceiling:
        verdict = f"<{row.ceiling:g} {'met' if cost(row.ours) < row.ceiling else 'MISSED'}"
    show(*columns, verdict, others)
    return columns


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/driver", description=__doc__)
    parser.add_argument("cases", nargs="*", default=["*"], help="names of cases, or patterns such as 'go-*'")
    patterns = parser.parse_args().cases
    names = [row.name for group in GROUPS for row in group.rows]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in names):
            parser.error(f"no case matches {pattern!r}; there are: {' '.join(names)}")

    table = [["case", "ours", "peer", "peer_name", "unit", "ratio"]]
    show(*table[0], "target", "other peers")
    for group in GROUPS:
        rows = [row for row in group.rows if any(fnmatchcase(row.name, pattern) for pattern in patterns)]
        rounds = measure(rows, group.rounds)
        table += [report(row, rounds) for row in rows]
    with open("build/bench.tsv", "w") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(table)


if __name__ == "__main__":
    try:
        main()
    except WorkerError as error:
        sys.exit(f"bench: {error}")
