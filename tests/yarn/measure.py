"""Prints the cost of a poll on a large, idle cluster, and of a heartbeat with many asks. `make bench-yarn` runs it."""

import os
import tempfile
import time
from pathlib import Path

from support.page import Page
from support.programs import Server, wait_for
from yarn.resource_manager import PACKAGE, RM, ResourceManager

NODES, CONTAINERS_EACH, QUEUES, APPLICATIONS = 1000, 50, 50, 500
POLLS = 20
REQUEST_IDS, HEARTBEATS = 20_000, 200


def sample(page: Page, name: str) -> float:
    return sum(value for _, value in page.select("sched_" + name))


def poller_cpu_seconds(pid: int) -> float:
    threads = [task for task in Path(f"/proc/{pid}/task").iterdir() if "SchedulingMonit" in (task / "comm").read_text()]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in threads) / 1e9


def after_polls(exporter: Server, count: int) -> Page:
    wanted = sample(exporter.page(), "yarn_poll_seconds_count") + count
    while sample(page := exporter.page(), "yarn_poll_seconds_count") < wanted:
        time.sleep(1)
    return page


def measure(folder: Path) -> None:
    names = [f"q{n}" for n in range(QUEUES)]
    queues = {"root.queues": ",".join(names)} | {f"root.{name}.capacity": 100 / QUEUES for name in names}
    site = {"schedmetrics.interval": "1s", RM + "store.class": PACKAGE + "recovery.MemoryRMStateStore"}
    with ResourceManager(folder, properties=site, queues=queues, options=["-Xmx2g"]) as rm:
        rm.do("active")
        rm.do("\n".join(f"unmanaged job{n} root.{names[n % QUEUES]} user{n % 200}" for n in range(APPLICATIONS)))
        wait_for(lambda: rm.beans()["QueueMetrics,q0=root"]["AppsPending"] == APPLICATIONS, "the applications")
        rm.do(f"fill {NODES} {CONTAINERS_EACH}")
        exporter = rm.exporter()
        wait_for(lambda: sample(exporter.page(), "tasks") == NODES * CONTAINERS_EACH, "the containers")
        first, cpu = after_polls(exporter, POLLS), -poller_cpu_seconds(rm.process.pid)
        last = after_polls(exporter, POLLS)
        cpu += poller_cpu_seconds(rm.process.pid)

    def rise(name: str) -> float:
        return sample(last, name) - sample(first, name)

    polls, locked = rise("yarn_poll_seconds_count"), rise("yarn_lock_seconds_sum")
    print(f"{NODES} nodes, {NODES * CONTAINERS_EACH} containers, {APPLICATIONS} applications, {QUEUES} queues")
    print(f"mean of {polls:.0f} polls, at a load average of {os.getloadavg()[0]:.1f}:")
    print(f"  a poll: {rise('yarn_poll_seconds_sum') / polls * 1e3:.1f} ms, {cpu / polls * 1e3:.1f} ms of CPU")
    print(f"  in Hadoop's locks: {locked / polls * 1e3:.2f} ms a poll")
    print(f"  one hold of a lock: {locked / rise('yarn_lock_seconds_count') * 1e6:.1f} us")


def measure_heartbeats(folder: Path) -> None:
    # Only the first poll runs, so all the time in locks is the listener's.
    with ResourceManager(folder, properties={"schedmetrics.interval": "1h"}, options=["-Xmx1g"]) as rm:
        rm.do("active\nnode one 8192 8\nsubmit job default alice")
        exporter = rm.exporter()
        wait_for(lambda: sample(exporter.page(), "allocations_total") == 1, "the master")
        rm.do(f"scatter job {REQUEST_IDS}")
        wait_for(lambda: sample(exporter.page(), "tasks") == REQUEST_IDS + 1, "the asks")
        before = sample(exporter.page(), "yarn_lock_seconds_sum")
        rm.do("\n".join(f"ask job 1 {count} 8192 1" for count in range(HEARTBEATS)))
        locked = sample(exporter.page(), "yarn_lock_seconds_sum") - before
    print(f"a heartbeat that changes one of {REQUEST_IDS} asks: {locked / HEARTBEATS * 1e6:.0f} us in Hadoop's lock")


if __name__ == "__main__":
    for measurement in [measure, measure_heartbeats]:
        with tempfile.TemporaryDirectory() as temporary:
            measurement(Path(temporary))
