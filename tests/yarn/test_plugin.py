"""The plugin's page against the ResourceManager's own beans. `make soak` sets HADOOP_VERSIONS, and runs every case."""

import json
import os
import socket
import time

import pytest

from support.page import Page
from support.programs import PATIENCE, wait_for
from yarn.resource_manager import HOST, JARS, NEWEST, PACKAGE, PREEMPTION, QUICK_START, RM, ResourceManager

VERSIONS = os.environ.get("HADOOP_VERSIONS", NEWEST).split()
only_in_soak = pytest.mark.skipif("HADOOP_VERSIONS" not in os.environ, reason="make soak runs it")

SITE = {
    RM + "scheduler.monitor.policies": f"{PREEMPTION},schedmetrics.yarn.Monitor",
    RM + "monitor.capacity.preemption.monitoring_interval": 200,
    RM + "monitor.capacity.preemption.max_wait_before_kill": 200,
    RM + "monitor.capacity.preemption.natural_termination_factor": 1,
    RM + "monitor.capacity.preemption.total_preemption_per_round": 1,
    RM + "nodemanagers.heartbeat-interval-ms": 100,
    "schedmetrics.show-task-ids": "true",
}
QUEUES = {
    "root.queues": "hog,prod,small",
    "root.hog.capacity": 25,
    "root.hog.user-limit-factor": 4,
    "root.hog.disable_preemption": "true",
    "root.prod.capacity": 62.5,
    "root.prod.queues": "web",
    "root.prod.web.capacity": 100,
    "root.prod.web.maximum-am-resource-percent": 0.5,
    "root.small.capacity": 12.5,
    "root.small.maximum-capacity": 50,
    "root.small.maximum-am-resource-percent": 0.01,
} | {f"{queue}.accessible-node-labels.gpu.capacity": 100 for queue in ["root", "root.prod", "root.prod.web"]}

TYPES = {"MB": "memory-mb", "VCores": "vcores"}
USAGES = {"Allocated": "allocated", "Pending": "pending", "Reserved": "reserved"}


def total(page, name, **labels):
    return sum(value for _, value in page.select("sched_" + name, **labels))


def expected_samples(beans, judged, with_counters):
    """For each of Hadoop's figures, the samples whose sum should equal it."""
    for source, bean in beans.items():
        queue = {"queue": bean.get("tag.Queue")}
        if source.startswith("PartitionQueueMetrics") and queue["queue"]:
            queue["partition"] = bean["tag.Partition"] or "default"
            for prefix, state in USAGES.items():
                for suffix, resource in TYPES.items():
                    yield bean[prefix + suffix], "queue_resource", queue | {"state": state, "resource": resource}
            yield bean["AllocatedContainers"], "queue_tasks", queue | {"state": "running"}
            yield bean["PendingContainers"], "queue_tasks", queue | {"state": "pending"}
            if with_counters:
                yield bean["AggregateContainersAllocated"], "queue_allocations_total", queue
                yield bean["AggregateContainersReleased"], "queue_releases_total", queue
        elif source.startswith("QueueMetrics"):
            for prefix, state in {"Guaranteed": "guaranteed", "MaxCapacity": "max"}.items():
                for suffix in judged if queue["queue"] != "root" else []:
                    setting = {"partition": "default", "state": state, "resource": TYPES[suffix]}
                    yield bean[prefix + suffix], "queue_resource", queue | setting
            yield bean["AppsPending"], "queue_apps", queue | {"state": "pending"}
            yield bean["AppsRunning"], "queue_apps", queue | {"state": "running"}
            if with_counters:
                yield bean["AggregateContainersPreempted"], "queue_preempted_total", queue
                for name, state in {"Submitted": "pending", "Completed": "completed", "Killed": "killed"}.items():
                    yield bean["Apps" + name], "queue_apps_entered_total", queue | {"state": state}
    yield beans["ClusterMetrics"]["NumActiveNMs"], "nodes", {"state": "active"}
    yield beans["ClusterMetrics"]["NumShutdownNMs"], "nodes", {"state": "shutdown"}


class Story:
    def __init__(self, rm, queues, judged):
        self.rm, self.queues, self.judged = rm, queues, judged
        self.exporter = rm.exporter()
        # Hadoop counts a move as an allocation, and starts again from 0 after a failover.
        self.counters_agree = True

    def read(self, name, **labels):
        return total(self.exporter.page(), name, **labels)

    def application(self, user):
        apps = json.loads(self.rm.web.request(f"/ws/v1/cluster/apps?user={user}").body)["apps"]["app"]
        return next(app["id"] for app in apps)

    def found(self, text):
        return json.loads(self.exporter.request(f"/status?find={text}").body)["tasks"]

    def settle(self, *expected):
        """Waits for a page that has these (value, name, labels) and equals Hadoop's beans, and gives it."""
        deadline = time.monotonic() + PATIENCE
        while True:
            page = self.exporter.page()
            hadoops = list(expected_samples(self.rm.beans(), self.judged, self.counters_agree))
            found = [
                (name, labels, wanted, total(page, name, **labels)) for wanted, name, labels in [*expected, *hadoops]
            ]
            wrong = [row for row in found if row[2] != row[3]]
            if not wrong:
                assert len(hadoops) > 20
                return page
            assert time.monotonic() < deadline, f"(name, labels, wanted, shown): {wrong}"
            time.sleep(0.2)

    def rising(self, name):
        """The queues of the default partition whose time rises."""
        before = self.exporter.page()
        time.sleep(0.3)
        now = self.exporter.page().select("sched_" + name, partition="default")
        return {labels["queue"] for labels, value in now if value > total(before, name, **labels)}


def tasks(count, state, queue, **labels):
    return count, "queue_tasks", {"queue": queue, "state": state} | labels


def waiting(count, cause, queue):
    return count, "queue_waiting_tasks", {"queue": queue, "cause": cause}


def limits(story):
    story.rm.do("""
        active
        label gpu
        refresh
        node one 8192 8
        node two 8192 8
        node three 8192 8
        node four 8192 8
        node gpu 8192 8 gpu
        submit first root.small carol
        ask first 1 10 1024 1
        submit second root.small dave
        submit lost root.absent erin
    """)
    page = story.settle(
        tasks(5, "running", "root.small"),
        waiting(6, "user_limit", "root.small"),
        waiting(1, "queue_limit", "root.small"),
        (5120, "by_user_resource", {"user": "carol", "phase": "holding", "resource": "memory-mb"}),
        (1, "apps_entered_total", {"state": "rejected"}),
        (32768, "partition_resource", {"partition": "default", "state": "total", "resource": "memory-mb"}),
    )
    in_gpu = {labels["queue"] for labels, _ in page.select("sched_queue_info", partition="gpu")}
    assert in_gpu == {"root", "root.prod", "root.prod.web"}
    assert not page.select("sched_queue_resource", queue="root", state="guaranteed")
    [master] = story.found(story.application("dave"))
    assert master["note"].startswith("maximum-am-resource-percent: Queue's AM resource limit exceeded.")
    assert "root.small" not in story.rising("queue_starved_seconds_total")
    story.rm.do("kill second\nask first 1 0 1024 1")
    story.settle(tasks(0, "pending", "root"))
    story.rm.do("exit first 0\nexit first 1\nfinish first")
    endings = [(count, "tasks_entered_total", {"state": state}) for state, count in {"failed": 1, "killed": 9}.items()]
    story.settle(tasks(0, "running", "root"), (7, "abandoned_total", {}), *endings)


def starvation(story):
    story.rm.do("submit web root.prod.web alice")
    story.settle(tasks(1, "running", "root.prod.web"))
    story.rm.do("submit hog root.hog bob\nask hog 1 100000 1024 1")
    story.settle(tasks(31, "running", "root.hog"), tasks(99_970, "pending", "root.hog"))
    story.rm.do("ask web 1 8 1024 1\nask web 2 2 2048 1 gpu")
    story.settle(tasks(8, "pending", "root.prod.web"), tasks(2, "running", "root.prod.web", partition="gpu"))
    assert story.rising("queue_starved_seconds_total") == {"root.prod", "root.prod.web"}


def preemption(story):
    story.rm.configure_queues(story.queues | {"root.hog.disable_preemption": "false"})
    story.rm.do("refresh")
    page = story.settle(tasks(11, "running", "root.prod.web"), tasks(23, "running", "root.hog"))
    assert total(page, "queue_preempted_total", queue="root.hog") >= 8
    assert total(page, "queue_lost_resource_seconds_total", queue="root.hog", resource="memory-mb") > 0
    # The eight waited at least while the last step watched them starve.
    assert total(page, "queue_wait_seconds_sum", queue="root.prod.web", partition="default") > 8 * 0.3
    assert story.rising("queue_starved_seconds_total") == set()


def changes(story):
    story.rm.do("ask hog 1 0 1024 1")
    story.settle(tasks(0, "pending", "root"))
    story.rm.do("exit hog 0\nexit hog 0")
    story.settle(tasks(21, "running", "root.hog"))
    story.rm.do("resize hog 2048 1")
    story.settle((22 * 1024, "queue_resource", {"queue": "root.hog", "state": "allocated", "resource": "memory-mb"}))
    story.counters_agree = False
    story.rm.do("move hog root.prod.web")
    story.settle(tasks(32, "running", "root.prod.web"), tasks(0, "running", "root.hog"))
    story.rm.configure_queues(story.queues | {"root.hog.state": "STOPPED"})
    story.rm.do("refresh")
    story.rm.configure_queues(story.queues | {"root.queues": "prod,small", "root.prod.capacity": 87.5})
    story.rm.do("refresh")
    wait_for(lambda: not story.exporter.page().select("sched_queue_info", queue="root.hog"), "the queue's removal")
    # Hadoop would recover the application into the queue that it was submitted to.
    story.rm.do("kill hog\nask web 2 5 4096 1 gpu")
    wait_for(lambda: story.read("partition_tasks", partition="gpu", state="running") == 3, "the last grant")
    wait_for(lambda: [story.read(name, state="running") for name in ["tasks", "apps"]] == [12, 1], "the kill")


def failover(story):
    counters = ["allocations_total", "releases_total", "tasks_entered_total", "apps_entered_total"]
    before = [story.read(name) for name in counters]
    story.rm.do("standby")
    assert [story.read(name) for name in ["leader", "tasks", "apps", "nodes"]] == [0, 0, 0, 0]
    story.rm.do("active")
    live = [tasks(12, "running", "root.prod.web"), tasks(4, "pending", "root.prod.web", partition="gpu")]
    story.settle(*live, (1, "leader", {}), (5, "nodes", {"state": "active"}))
    assert [story.read(name) for name in counters] == before
    cycles = story.read("latency_seconds_count", operation="scheduling_cycle")
    wait_for(lambda: story.read("latency_seconds_count", operation="scheduling_cycle") > cycles + 100, "new cycles")
    assert story.rm.beans()["CapacitySchedulerMetrics"]["NodeUpdateNumOps"] > 50
    story.rm.do("stop gpu")
    page = story.settle(tasks(9, "running", "root.prod.web"), (3, "tasks_entered_total", {"state": "lost"}))
    assert total(page, "refused_total") == total(page, "swept_tasks_total") == 0


def pulse(story):
    def polls_without_a_sweep():
        before = story.exporter.page()
        wait_for(lambda: story.read("yarn_poll_seconds_count") > total(before, "yarn_poll_seconds_count") + 2, "polls")
        return story.read("last_sweep_time_seconds") == total(before, "last_sweep_time_seconds")

    story.rm.do("silence")
    wait_for(polls_without_a_sweep, "the pulse to stop")
    story.rm.do("resume")
    wait_for(lambda: not polls_without_a_sweep(), "the pulse to return")


@pytest.mark.parametrize(
    ("version", "calculator"),
    [*(pytest.param(version, "Dominant", marks=only_in_soak) for version in VERSIONS), (NEWEST, "Default")],
)
def test_the_page_follows_the_scheduler(tmp_path, version, calculator):
    queues = QUEUES | {"resource-calculator": f"org.apache.hadoop.yarn.util.resource.{calculator}ResourceCalculator"}
    with ResourceManager(tmp_path, version, SITE, queues) as rm:
        story = Story(rm, queues, ["MB"] if calculator == "Default" else ["MB", "VCores"])
        assert story.read("leader") == 0
        for chapter in [limits, starvation, preemption, changes, failover, pulse]:
            chapter(story)
        assert "schedmetrics missed" not in rm.log()


FAULTS = {
    "port": ({}, "in use"),
    "scheduler": ({"properties": {RM + "scheduler.class": PACKAGE + "scheduler.fifo.FifoScheduler"}}, "FifoScheduler"),
    "library": ({"options": [*QUICK_START, "-Dschedmetrics.tmpdir=absent"]}, "cannot load the native"),
    "jar": ({"jars": JARS[1:]}, "NoClassDefFoundError"),
    "property": ({"properties": {"schedmetrics.token": "t"}}, "schedmetrics.token is unknown"),
    "token": ({"properties": {"schedmetrics.token.file": "/dev/null"}}, "the token is empty"),
}


@pytest.mark.parametrize(
    "fault", [name if name == "port" else pytest.param(name, marks=only_in_soak) for name in FAULTS]
)
def test_a_fault_costs_one_line_of_the_log(tmp_path, fault):
    setup, cause = FAULTS[fault]
    with socket.create_server((HOST, 0)) as taken:
        if fault == "port":
            setup = {"properties": {"schedmetrics.address": f"{HOST}:{taken.getsockname()[1]}"}}
        with ResourceManager(tmp_path, **setup) as rm:
            rm.do("active\nnode one 8192 8\nsubmit job default alice\nask job 1 2 1024 1")
            wait_for(lambda: any(bean.get("AllocatedContainers") == 3 for bean in rm.beans().values()), "the grants")
            [line] = [line for line in rm.log().splitlines() if "schedmetrics" in line]
            assert line.startswith("ERROR - schedmetrics is off: ")
            assert cause in line


@only_in_soak
def test_the_properties_reach_the_exporter_and_a_limit_stops_no_poll(tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbf sesame\r\n")
    properties = {"schedmetrics.token.file": tmp_path / "token", "schedmetrics.max-tasks": 2}
    with ResourceManager(tmp_path, properties=properties) as rm:
        rm.do("active\nnode one 8192 8\nsubmit job default alice\nask job 1 4 1024 1")
        exporter = rm.exporter()
        assert exporter.request().status == 401
        assert b"sesame" not in rm.web.request("/conf").body

        def page():
            return Page(exporter.request(headers={"Authorization": "Bearer sesame"}).body.decode())

        wait_for(lambda: total(page(), "refused_total", reason="max_tasks") > 10, "the refusals of several polls")
        assert [total(page(), name) for name in ["tasks", "nodes", "stale"]] == [2, 1, 0]
