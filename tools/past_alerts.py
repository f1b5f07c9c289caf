#!/usr/bin/env python3
"""Lists the alerts that would have fired over the history in a folder of Prometheus blocks. See docs/replay.md.

Prometheus evaluates rules only in the present. So this starts one on a copy of the blocks, asks it for each rule's
expression over the whole history, and applies `for` and `keep_firing_for` to the answers.
"""

import argparse
import contextlib
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Labels = tuple[tuple[str, str], ...]

# Seconds between evaluations, as Prometheus has by default.
STEP = 60
# It gives at most 11,000 points of a series in one answer.
STEPS_IN_A_QUERY = 10_000
# Loopback must not go through a proxy that the environment names.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextlib.contextmanager
def prometheus(folder: Path) -> Iterator[str]:
    """Runs one on the folder's `config` and `data`, and gives its address."""
    log = folder / "log"
    command = ["prometheus", "--config.file=config", "--storage.tsdb.path=data", "--storage.tsdb.retention.time=100y"]
    # Blocks from text do not mark where a series ends, so a sample must count for one evaluation only.
    command += [f"--query.lookback-delta={STEP * 1000 - 1}ms", "--web.listen-address=127.0.0.1:0"]
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as process:
        try:
            while "Server is ready" not in log.read_text():
                if process.poll() is not None:
                    sys.exit(log.read_text().splitlines()[-1])
                time.sleep(0.05)
            yield re.findall(r'"Listening on".* address=(\S+)', log.read_text())[0]
        finally:
            process.kill()


def ask(address: str, path: str, **parameters: object) -> Any:
    try:
        with OPENER.open(f"http://{address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}") as reply:
            return json.load(reply)["data"]
    except urllib.error.HTTPError as error:
        sys.exit(f"Prometheus refused {parameters}: {error.read().decode()}")


def evaluate(address: str, rule: Json, times: range) -> dict[Labels, list[tuple[int, str]]]:
    """The times and values of each series that the rule's expression gives."""
    found: dict[Labels, list[tuple[int, str]]] = {}
    for first in range(0, len(times), STEPS_IN_A_QUERY):
        part = times[first : first + STEPS_IN_A_QUERY]
        for series in ask(address, "query_range", query=rule["query"], start=part[0], end=part[-1], step=STEP)[
            "result"
        ]:
            labels = series["metric"] | rule.get("labels", {})
            labels.pop("__name__", None)
            found.setdefault(tuple(sorted(labels.items())), []).extend(series["values"])
    return found


def spelled(name: str, labels: Labels) -> str:
    escapes = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})
    return name + "{" + ",".join(f'{label}="{value.translate(escapes)}"' for label, value in labels) + "}"


def record(folder: Path, rule: Json, times: range) -> None:
    """Adds a recording rule's series to the blocks. One that reads its own result is run until it gives no more."""
    recorded = 0
    while True:
        with prometheus(folder) as address:
            found = evaluate(address, rule, times)
        if sum(map(len, found.values())) <= recorded:
            return
        recorded = sum(map(len, found.values()))
        with (folder / "recorded").open("w", encoding="utf-8") as file:
            for labels, points in found.items():
                name = spelled(rule["name"], labels)
                file.writelines(f"{name} {value} {at}\n" for at, value in points)
            file.write("# EOF\n")
        backfill = ["promtool", "tsdb", "create-blocks-from", "--max-block-duration=1000h", "openmetrics"]
        subprocess.run([*backfill, "recorded", "data"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        if rule["name"] not in rule["query"]:
            return


def firings(rule: Json, true_at: Iterable[int], end: int) -> Iterator[tuple[int, int]]:
    """The first and the last evaluation of each time that the alert fires."""
    kept = math.ceil(rule.get("keepFiringFor", 0) / STEP) * STEP
    pending_since = last = -math.inf
    fired: int | None = None
    for at in true_at:
        if at - last > STEP + (0 if fired is None else kept):
            if fired is not None:
                yield fired, int(last) + kept
            pending_since, fired = at, None
        if fired is None and at - pending_since >= rule["duration"]:
            fired = at
        last = at
    if fired is not None:
        yield fired, min(int(last) + kept, end)


def span_of(blocks: Path) -> range:
    metas = [json.loads(path.read_text()) for path in blocks.glob("*/meta.json")]
    if not metas:
        sys.exit(f"{blocks} has no blocks; `promtool tsdb create-blocks-from openmetrics` makes them")
    start = math.ceil(min(meta["minTime"] for meta in metas) / 1000)
    return range(start, max(start, max(meta["maxTime"] for meta in metas) // 1000) + 1, STEP)


def main() -> None:
    parser = argparse.ArgumentParser(description="Lists the alerts that would have fired over a history.")
    parser.add_argument("blocks", type=Path, help="a folder that `promtool tsdb create-blocks-from` wrote")
    parser.add_argument("rules", type=Path, help="a file of rules, such as monitoring/alerts.yml")
    arguments = parser.parse_args()
    times = span_of(arguments.blocks)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(arguments.rules, folder / "rules.yml")
        (folder / "config").write_text("rule_files: [rules.yml]")
        with prometheus(folder) as address:
            rules = [rule for group in ask(address, "rules")["groups"] for rule in group["rules"]]
        (folder / "config").write_text("")
        shutil.rmtree(folder / "data")
        shutil.copytree(arguments.blocks, folder / "data")
        for rule in rules:
            if rule["type"] == "recording":
                record(folder, rule, times)
        with prometheus(folder) as address:
            scraped = evaluate(address, {"query": "count(sched_start_time_seconds)"}, times)
            if len(scraped.get((), [])) < len(times):
                sys.exit(f"the history needs a scrape in each minute: make it with `replay --every {STEP}`")
            fired = [
                (first, last, spelled(rule["name"], labels))
                for rule in rules
                if rule["type"] == "alerting"
                for labels, points in evaluate(address, rule, times).items()
                for first, last in firings(rule, (at for at, _ in points), times[-1])
            ]
    for first, last, alert in sorted(fired):
        print(f"{datetime.fromtimestamp(first, UTC):%F %RZ} for {(last - first) // 60 + 1} min: {alert}")
    if not fired:
        print("No alert would have fired.")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
