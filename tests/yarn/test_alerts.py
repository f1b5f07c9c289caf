"""Whom the real rules wake, from the pages of a real ResourceManager.

It is set up as Ambari does, so Hadoop publishes no grants, and it is the oldest Hadoop, whose /conf hides nothing.
"""

import json
import os
import re
import subprocess
import time

import pytest

from support.page import Page
from support.programs import ROOT, wait_for
from yarn.resource_manager import OLDEST, RM, ResourceManager
from yarn.test_plugin import total

MINUTES = 30
SITE = {
    "yarn.timeline-service.generic-application-history.save-non-am-container-meta-info": "false",
    "schedmetrics.token.secret": " sesame\n",
    "schedmetrics.show-task-ids": "true",
    RM + "nodemanagers.heartbeat-interval-ms": 100,
}
ONE_QUEUE = {"root.queues": "busy", "root.busy.capacity": 100, "maximum-am-resource-percent": 0.5}
TWO_QUEUES = ONE_QUEUE | {
    "root.queues": "busy,web",
    "root.busy.capacity": 50,
    "root.busy.user-limit-factor": 2,
    "root.web.capacity": 50,
}


class Watch:
    def __init__(self, rm):
        self.rm, self.exporter = rm, rm.exporter()

    def get(self, path):
        return self.exporter.request(path, {"Authorization": "Bearer sesame"}).body.decode()

    def page(self):
        return Page(self.get("/metrics"))

    def wait_for(self, value, name, **labels):
        wait_for(lambda: total(self.page(), name, **labels) == value, f"{name}{labels} to be {value}")

    def next_poll(self):
        polls = total(self.page(), "yarn_poll_seconds_count")
        wait_for(lambda: total(self.page(), "yarn_poll_seconds_count") > polls + 2, "polls")
        return time.monotonic(), self.page()

    def assert_wakes(self, *alerts):
        """Lets the scheduler go on for half an hour as it does now: waits grow, and counters rise at their pace."""
        (start, before), (end, page) = self.next_poll(), self.next_poll()
        series = [{"series": 'up{job="yarn",instance="rm"}', "values": f"1x{MINUTES}"}]
        for (name, labels), value in page.samples.items():
            step = 0
            if name.endswith(("_total", "_count", "_sum", "_bucket")):
                step = (value - before.samples.get((name, labels), value)) / (end - start) * 60
            elif name.endswith("wait_seconds") and value > 0:
                step = 60
            elif name.endswith("time_seconds"):
                value, step = 0, 60 * (name != "sched_start_time_seconds" and value != before.samples[name, labels])
            spelled = "".join(f",{label}={json.dumps(text)}" for label, text in labels)
            values = f"{value:f}+{step:f}x{MINUTES}"
            series.append({"series": f'{name}{{job="yarn",instance="rm"{spelled}}}', "values": values})
        check = {
            "expr": 'group by (alertname) (count_over_time(ALERTS{alertstate="firing", severity!="info"}[1d]))',
            "eval_time": f"{MINUTES}m",
            "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in alerts],
        }
        test = {"interval": "1m", "input_series": series, "promql_expr_test": [check]}
        file = self.rm.folder / "alerts-test.yml"
        file.write_text(json.dumps({"rule_files": [f"{ROOT}/monitoring/alerts.yml"], "tests": [test]}))
        done = subprocess.run(["promtool", "test", "rules", file], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return page


def true_endings(watch):
    watch.rm.do("active\nnode one 8192 8\nnode two 8192 8\nsubmit brief root.busy ann\nask brief 1 3 1024 1")
    watch.wait_for(4, "tasks", state="running")
    watch.rm.do("exit brief 0\nexit brief 1\nexit brief 0\nfail brief")
    watch.wait_for(1, "apps_entered_total", state="failed")
    watch.wait_for(0, "tasks")
    _, page = watch.next_poll()
    entered = {labels["state"]: count for labels, count in page.select("sched_tasks_entered_total") if count}
    assert entered == {"pending": 4, "running": 4, "finished": 3, "failed": 1}
    assert [total(page, name) for name in ["allocations_total", "wait_seconds_count", "abandoned_total"]] == [4, 4, 0]
    assert total(page, "latency_seconds_count", operation="scheduling") > 0


def pinned_asks(watch):
    watch.rm.do("submit busy root.busy bob")
    watch.wait_for(1, "tasks", state="running")
    watch.rm.do("spare 1024 1\npin busy 5 2048 1 localhost\npin busy 6 1024 1 127.0.0.2")
    watch.wait_for(1, "obstacle_tasks", obstacle="placement")
    watch.wait_for(1, "waiting_tasks", cause="no_matching_node")
    watch.assert_wakes()
    [application] = re.findall(r'"id":"(\w+)"', watch.rm.web.request("/ws/v1/cluster/apps?user=bob").body.decode())
    notes = {task["note"] for task in json.loads(watch.get(f"/status?find={application}"))["tasks"]}
    assert notes == {None, *(f"relaxLocality is false, and it asks for {host}" for host in ["localhost", "127.0.0.2"])}


def full_and_fragmented(watch):
    watch.rm.do("stop spare\nask busy 1 10 3072 1\nscatter busy 600")
    watch.wait_for(5, "tasks", state="running")
    watch.wait_for(6 + 2 + 600, "tasks", state="pending")
    wait_for(lambda: total(watch.page(), "resource", state="reserved") > 0, "a reservation")
    page = watch.assert_wakes()
    assert total(page, "node_resource", state="free", resource="memory-mb") < 16384 - 13312
    assert total(page, "obstacle_tasks", obstacle="none") == 0


def hog(watch):
    watch.rm.configure_queues(TWO_QUEUES)
    watch.rm.do("refresh\nsubmit web root.web cy 4096")
    wait_for(lambda: total(watch.page(), "queue_shortfall", queue="root.web") > 0, "the shortfall")
    watch.assert_wakes("SchedulerQueueStarved")


def no_usable_node(watch):
    watch.rm.do("sick one\nsick two")
    watch.wait_for(0, "tasks", state="running")
    page = watch.assert_wakes("SchedulerNodesUnusable")
    assert total(page, "node_resource", state="unusable", resource="memory-mb") == 16384 + 1024


def nodes_that_come_back_under_new_ids(watch):
    watch.rm.do("stop one\nstop two")
    watch.wait_for(3, "nodes", state="shutdown")
    watch.rm.do("node three 8192 8")
    watch.wait_for(1024, "node_resource", state="unusable", resource="memory-mb")


def monitors_switched_off(watch):
    watch.rm.configure(SITE | {RM + "scheduler.monitor.enable": "false"})
    watch.rm.do("refresh")
    watch.wait_for(1, "stale")
    assert not watch.page().select("sched_tasks")
    watch.rm.configure(SITE)
    watch.rm.do("refresh")
    watch.wait_for(0, "stale")


@pytest.mark.parametrize("version", os.environ.get("HADOOP_VERSIONS", OLDEST).split())
def test_only_what_an_operator_can_mend_wakes_one(tmp_path, version):
    with ResourceManager(tmp_path, version, SITE, ONE_QUEUE) as rm:
        watch = Watch(rm)
        for chapter in [
            true_endings,
            pinned_asks,
            full_and_fragmented,
            hog,
            no_usable_node,
            nodes_that_come_back_under_new_ids,
            monitors_switched_off,
        ]:
            chapter(watch)
            configuration = rm.web.request("/conf").body
            assert b"schedmetrics.token.secret" in configuration and b"sesame" not in configuration
        assert watch.exporter.request().status == 401
        assert "schedmetrics missed" not in rm.log()


def test_quick_grants_a_blacklist_and_a_node_that_crashed_and_came_back(tmp_path):
    site = SITE | {"yarn.nm.liveness-monitor.expiry-interval-ms": 10_000}
    # Without the listener, most asks are granted before a poll sees them.
    site[RM + "application-master-service.processors"] = ""
    with ResourceManager(tmp_path, OLDEST, site, ONE_QUEUE) as rm:
        watch = Watch(rm)
        rm.do("active\nnode one 8192 8\nsubmit busy root.busy bob")
        watch.wait_for(1, "tasks", state="running")
        rm.do("ask busy 2 3 1024 1")
        watch.wait_for(4, "tasks", state="running")
        assert total(watch.page(), "tasks_entered_total", state="pending") == 4

        rm.do("blacklist busy 127.0.0.1\nask busy 1 1 1024 1\npin busy 6 1024 1 127.0.0.2")
        watch.wait_for(1, "waiting_tasks", cause="placement")
        assert total(watch.next_poll()[1], "waiting_tasks", cause="no_matching_node") == 1

        for lost, (commands, unusable) in enumerate([("crash one\nnode two 8192 8", 0), ("crash two", 8192)], 1):
            rm.do(commands)
            watch.wait_for(lost, "nodes", state="lost")
            assert total(watch.next_poll()[1], "node_resource", state="unusable", resource="memory-mb") == unusable
