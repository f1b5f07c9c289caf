"""The companion, beside a recording of a real core and beside a simulated one."""

import json
import random
import re
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

from support.programs import PATIENCE, Server, wait_for
from support.yunikorn import (
    COMPANION,
    EVENTS_OFF,
    RecordedCore,
    SimulatedCore,
    by,
    companion,
    counts,
    in_queue,
    outside_a_pod,
)

STARVED = {"root.research"}
STATES = ["allocated", "pending", "preempting", "guaranteed", "max"]
NO_MORE_SWEEPS = ["--sweep-interval", "1h"]


@pytest.fixture
def recording(shared):
    return RecordedCore(shared / "compat/yunikorn-recording")


@pytest.fixture
def core(recording):
    with recording.serving():
        yield recording


@pytest.fixture
def simulated():
    with SimulatedCore().serving() as core:
        yield core


def interruptions(page, cause):
    return page.value("sched_yunikorn_interruptions_total", cause=cause)


def walk(queue):
    yield queue
    for child in queue.get("children", []):
        yield from walk(child)


def assert_shows_the_recording(follower, page=None):
    page = page or follower.settled_page()
    queues = list(walk(follower.core.files["queues"]))
    expected = {
        (queue["queuename"], state, resource): amount
        for queue in queues
        for state in STATES
        for resource, amount in queue.get(f"{state}Resource", {}).items()
    }
    shown = page.select("sched_queue_resource", partition="default")
    assert {(its["queue"], its["state"], its["resource"]): value for its, value in shown if value} == expected
    assert by("resource", page, "sched_partition_resource", state="total") == queues[0]["maxResource"]
    assert by("state", page, "sched_tasks") == {"pending": 14, "running": 32}
    assert by("state", page, "sched_apps") == {"pending": 3, "running": 6}
    assert by("reason", page, "sched_refused_total") == {}

    def starved(page):
        return by("queue", page, "sched_queue_starved_seconds_total")

    before = starved(page)
    after = starved(follower.page_when(lambda page: starved(page) != before, "starved seconds to rise"))
    assert {queue for queue, seconds in after.items() if seconds > before.get(queue, 0)} == STARVED
    return page


def test_work_from_before_the_start_is_restored_and_not_counted(core):
    with companion(core) as follower:
        page = assert_shows_the_recording(follower)
        status = follower.server.request("/status").body.decode()
    assert counts(page) == (0, 0)
    assert by("state", page, "sched_tasks_entered_total") == by("state", page, "sched_apps_entered_total") == {}
    assert 7222 < in_queue(page, "oldest_wait_seconds", "root.prod.ml") < 7224 + PATIENCE
    assert by("cause", page, "sched_waiting_tasks") == {"capacity": 11, "user_limit": 2, "queue_limit": 1}
    holding = by("queue", page, "sched_by_user_tasks", user="alice", phase="holding")
    assert holding == {"root.quota": 1, "root.prod.web": 4}
    assert by("state", page, "sched_partition_nodes", partition="default") == {"active": 4}
    assert page.value("sched_partition_node_resource", partition="default", state="capacity", resource="vcore") == 32000
    assert in_queue(page, "max_running_apps", "root.one-app") == 1
    assert '"cores"' in status


@pytest.mark.parametrize("most_events", [10_000, 7])
def test_events_alone_give_every_amount_and_exact_counts(core, most_events):
    core.rewind()
    core.most_events = most_events
    with companion(core, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        core.fast_forward()
        follower.page_when(lambda page: in_queue(page, "tasks", "root.research", state="pending") == 2, "the last pods")
        page = assert_shows_the_recording(follower, follower.server.page())
    assert core.requests["/ws/v1/partition/default/queues"] == 1
    assert counts(page) == (38, 6)
    endings = {"finished": 2, "evicted": 4, "replaced": 2}
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 54, "running": 38, **endings}
    apps = {"pending": 10, "running": 7, "completing": 1, "completed": 1, "rejected": 1}
    assert by("state", page, "sched_apps_entered_total") == apps
    assert [in_queue(page, name, "root.gang") for name in ["allocations_total", "releases_total"]] == [2, 0]
    assert by("by", page, "sched_preemption_pairs_total", queue="root.batch") == {"root.prod.web": 4}
    assert in_queue(page, "wait_seconds_sum", "root.prod.web") == pytest.approx(12.87, abs=0.01)
    assert in_queue(page, "oldest_wait_seconds", "root.prod.ml") > 7222
    assert in_queue(page, "waiting_tasks", "root.one-app", cause="queue_limit") == 1
    assert in_queue(page, "waiting_tasks", "root.quota", cause="user_limit") == 2
    assert by("user", page, "sched_by_user_tasks", queue="root.batch", phase="holding") == {"bob": 22}


def test_sweeps_count_nothing_twice_and_remove_a_queue_that_is_gone(core):
    core.rewind()
    with companion(core) as follower:
        follower.settled_page()
        core.fast_forward()
        page = assert_shows_the_recording(follower)
    assert counts(page) == (38, 6)
    assert page.value("sched_swept_tasks_total") == 0
    assert "root.dyn.tmp" not in page.text


@pytest.mark.parametrize("lowest", [66, 150, 254, 320])
def test_a_gap_in_the_ring_is_counted_and_mended(core, lowest):
    core.rewind()
    with companion(core, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        with core.lock:
            core.fast_forward()
            core.lowest = lowest
        follower.page_when(lambda page: page.value("sched_apps", state="pending") == 3, "a sweep")
        page = assert_shows_the_recording(follower, follower.settled_page("/ws/v1/events/batch", requests=2))
    assert interruptions(page, "gap") == 1
    assert counts(page)[0] < 38


def test_events_that_were_dropped_before_the_ring_are_mended(core):
    core.rewind()
    with companion(core) as follower:
        follower.settled_page()
        with core.lock:
            first = len(core.events)
            core.fast_forward()
            core.events[first:] = random.Random(1).sample(core.events[first:], 200)
            core.events.sort(key=lambda event: event["timestampNano"])
        follower.settled_page()
        assert_shows_the_recording(follower)


def test_events_that_are_switched_off_and_on_again(core):
    core.rewind()
    core.faults["batch"] = EVENTS_OFF
    with companion(core) as follower:
        follower.settled_page()
        core.fast_forward()
        assert assert_shows_the_recording(follower).value("sched_yunikorn_events_followed") == 0
        core.faults.clear()
        page = assert_shows_the_recording(follower)
    assert page.value("sched_yunikorn_events_followed") == 1
    assert counts(page) == (0, 0)


def test_a_restart_that_gives_the_same_work_again_moves_no_counter(core):
    with companion(core) as follower:
        follower.settled_page()
        with core.lock:
            core.instance = "second"
            core.rewind()
        assert by("state", follower.settled_page(), "sched_tasks") == {}
        with core.lock:
            core.instance = "third"
            core.fast_forward()
        page = assert_shows_the_recording(follower)
    assert counts(page) == (0, 0)
    assert interruptions(page, "restart") == 2


def hang(_handler):
    time.sleep(3)


def cut_short(handler):
    handler.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 100\r\n\r\n[{"name"')


def redirect(handler):
    handler.wfile.write(b"HTTP/1.0 302 Found\r\nLocation: /ws/v1/partition/default/nodes\r\n\r\n")


@pytest.mark.parametrize(
    ("path", "fault", "reason"),
    [
        ("", (503, b"<html>busy</html>"), "status 503"),
        ("batch", (200, b"<html>a login page</html>"), "invalid character"),
        ("batch", (200, {}), "no instance"),
        ("partitions", (200, []), "no partition yet"),
        ("partitions", cut_short, "unexpected EOF"),
        ("queues", (200, {"status": "ok"}), "a queue has no name"),
        ("queues", redirect, "status 302"),
        ("active", (200, b"null"), "not a list"),
        ("active", (200, [{}]), "an application has no id"),
        ("active", (200, b"[" + b" " * 2_000_000 + b"]"), "--max-reply-bytes"),
        ("nodes", (200, [{"nodeID": "n", "capacity": {"vcore": "many"}}]), "cannot unmarshal"),
        ("queues", (200, b'{"queuename": "q", "children": [' * 1000), "nested too deeply"),
        (
            "metrics",
            (200, b"yunikorn_scheduler_scheduling_cycle_milliseconds_sum " + "é".encode() * 9000),
            "ParseFloat",
        ),
        ("nodes", hang, "Timeout exceeded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_core_that_answers_nonsense_makes_the_page_stale_until_it_stops(core, path, fault, reason):
    timeout = "1s" if fault is hang else "60s"
    with companion(core, "--max-reply-bytes", "1000000", "--timeout", timeout) as follower:
        follower.settled_page()
        core.faults[path] = fault
        wait_for(lambda: reason.encode() in follower.server.request("/status").body, "the reason on the status page")
        page = follower.stale_page()
        assert page.select("sched_queue_resource") == page.select("sched_oldest_wait_seconds") == []
        core.faults.clear()
        assert counts(assert_shows_the_recording(follower)) == (0, 0)


def test_while_the_core_is_gone_the_pulses_and_the_times_stand_still(recording):
    def pulses(page):
        names = ["sched_last_sweep_time_seconds", "sched_queue_starved_seconds_total"]
        return [page.select(name) for name in names]

    with recording.serving():
        pass  # This leaves a port on which nothing listens.
    with companion(recording) as follower:
        assert follower.stale_page().select("sched_tasks") == []
        with recording.serving(recording.port):
            assert_shows_the_recording(follower)
        gone = follower.stale_page()
        failures = interruptions(gone, "failure")
        later = follower.page_when(lambda page: interruptions(page, "failure") > failures + 2, "further polls")
        assert pulses(later) == pulses(gone) and all(pulses(gone))
        with recording.serving(recording.port):
            assert_shows_the_recording(follower)


class BusyCore(SimulatedCore):
    """It goes on between any two requests, and its newest events reach the ring a request late."""

    def __init__(self, seed):
        super().__init__(["default", "gpu"])
        self.random = random.Random(seed)
        self.steps_left = self.published = 0

    def visible_events(self):
        return self.published

    def reply(self, path, query):
        self.published = len(self.events)
        for _ in range(min(self.steps_left, self.random.randrange(12))):
            self.steps_left -= 1
            self.step(f"id-{self.steps_left}")
        return super().reply(path, query)

    def step(self, name):
        if not self.apps or self.random.random() < 0.03:
            return self.submit(name, self.random.choice(["root.a", "root.b"]), self.random.choice(self.names))
        app = self.random.choice(list(self.apps))
        waiting, running = (list(self.apps[app][kind]) for kind in ("requests", "allocations"))
        match self.random.randrange(5):
            case 0 | 1 if waiting:
                self.allocate(app, waiting[0])
            case 2 if waiting or running:
                self.release(app, self.random.choice(waiting + running))
            case _:
                self.ask(app, name)


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_exact_though_events_and_sweeps_interleave(seed):
    with BusyCore(seed).serving() as core, companion(core, "--sweep-interval", "1ms") as follower:
        follower.settled_page()
        core.steps_left = 1000
        wait_for(lambda: core.steps_left == 0, "the simulation")
        follower.settled_page()
        page = follower.settled_page()
    details = [event["eventChangeDetail"] for event in core.events]
    assert counts(page) == (details.count(200), details.count(500))
    assert page.value("sched_tasks_entered_total", state="pending") == details.count(201)
    for name in core.names:
        running = sum(len(app["allocations"]) for app in core.apps.values() if app["partition"] == name)
        assert page.value("sched_partition_tasks", partition=name, state="running") == running
    assert by("reason", page, "sched_refused_total") == {}


@pytest.mark.parametrize("events", ["on", "off"])
@pytest.mark.parametrize("swept_before_its_pods", [False, True])
def test_a_restarted_core_that_recovers_slowly_counts_only_new_work(simulated, events, swept_before_its_pods):
    simulated.faults = {"batch": EVENTS_OFF} if events == "off" else {}
    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("job")
            simulated.ask("job", "runs")
            simulated.ask("job", "waits")
            simulated.allocate("job", "runs")
        assert counts(follower.settled_page()) == (1, 0)
        before = simulated.apps["job"]
        simulated.restart()
        assert by("state", follower.settled_page(), "sched_tasks") == {}
        if swept_before_its_pods:
            with simulated.lock:
                simulated.submit("job")
            follower.settled_page()
        with simulated.lock:
            if not swept_before_its_pods:
                simulated.submit("job")
            simulated.allocate("job", "runs", before["allocations"]["runs"])
            simulated.ask("job", "waits", **before["requests"]["waits"])
            simulated.ask("job", "new")
            simulated.allocate("job", "new")
        page = follower.settled_page()
    assert by("state", page, "sched_tasks") == {"running": 2, "pending": 1}
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 3, "running": 2}
    assert by("state", page, "sched_apps_entered_total") == {"pending": 1, "running": 1}
    assert counts(page) == (2, 0)
    assert interruptions(page, "restart") == 1


@pytest.mark.parametrize("events", ["on", "off"])
def test_a_restart_in_the_middle_of_a_listing_ends_no_work(simulated, events):
    simulated.faults = {"batch": EVENTS_OFF} if events == "off" else {}

    def restart_and_list(partition):
        del simulated.lists
        simulated.restart()
        return simulated.lists(partition)

    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("job")
            simulated.ask("job", "runs")
            simulated.allocate("job", "runs")
        assert counts(follower.settled_page()) == (1, 0)
        simulated.lists = restart_and_list
        page = follower.page_when(lambda page: interruptions(page, "restart") == 1, "the restart")
        assert counts(page) == counts(follower.settled_page()) == (1, 0)


def test_an_outage_that_begins_after_a_listing_is_not_taken_for_events_that_are_off(simulated):
    def preempt_and_list(partition):
        del simulated.lists
        simulated.release("job", "runs", 501)
        simulated.partitions = list_and_refuse_everything
        return simulated.lists(partition)

    def list_and_refuse_everything():
        del simulated.partitions
        simulated.faults[""] = (503, b"")
        return simulated.partitions()

    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("job")
            simulated.ask("job", "runs")
            simulated.allocate("job", "runs")
        follower.settled_page()
        simulated.lists = preempt_and_list
        assert follower.stale_page().value("sched_yunikorn_events_followed") == 1
        simulated.faults.clear()
        page = follower.settled_page()
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 1, "running": 1, "evicted": 1}


@pytest.mark.parametrize("events", ["on", "off"])
def test_a_placeholder_and_its_pod_are_one_allocation(simulated, events):
    simulated.faults = {"batch": EVENTS_OFF} if events == "off" else {}
    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("gang")
            simulated.ask("gang", "placeholder", placeholder=True)
            simulated.allocate("gang", "placeholder")
            simulated.ask("gang", "real", requestTime=time.time_ns() - 1211 * 10**9)
        follower.settled_page()
        real = simulated.apps["gang"]["requests"].pop("real")
        assert by("state", follower.settled_page(), "sched_tasks") == {"placeholder": 1, "replacing": 1}
        with simulated.lock:
            simulated.release("gang", "placeholder", 503)
            simulated.allocate("gang", "real", real | {"placeholderUsed": True})
        assert counts(follower.settled_page()) == (1, 0)
        with simulated.lock:
            simulated.release("gang", "real")
        page = follower.settled_page()
    assert counts(page) == (1, 1)
    assert by("state", page, "sched_tasks") == {} and not page.value("sched_abandoned_total")
    assert page.value("sched_wait_seconds_count") == 1 and page.value("sched_wait_seconds_sum") > 1211
    assert by("state", page, "sched_tasks_entered_total").items() > {("replaced", 1), ("running", 1), ("finished", 1)}


def test_a_gang_that_times_out_has_run_nothing(simulated):
    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("gang")
            for key in ["placed", "waits"]:
                simulated.ask("gang", key, placeholder=True)
            simulated.allocate("gang", "placed")
        assert by("state", follower.settled_page(), "sched_tasks") == {"placeholder": 1, "pending": 1}
        with simulated.lock:
            for key in ["placed", "waits"]:
                simulated.release("gang", key, 502)
        page = follower.settled_page()
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 2, "killed": 2}
    assert counts(page) == (0, 0)


def test_each_ending_and_cause_that_the_recording_lacks(simulated):
    with companion(simulated, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        with simulated.lock:
            simulated.submit("job")
            for key, detail in [("timed-out", 502), ("on-a-lost-node", 504), ("over-quota", 501)]:
                simulated.ask("job", key)
                simulated.allocate("job", key)
                if detail == 501:
                    simulated.event(1, 0, 0, key, "job", "Preempted by Quota change enforcement process in root.a")
                simulated.release("job", key, detail)
            simulated.submit("gang")
            simulated.ask("gang", "placeholder")
            simulated.allocate("gang", "placeholder")
            for change, detail, key in [(1, 209, ""), (3, 102, "placeholder"), (1, 210, ""), (3, 502, "placeholder")]:
                simulated.event(2, change, detail, "gang", key)
            simulated.ask("job", "tainted")
            simulated.event(1, 0, 0, "tainted", "job", "Unschedulable request 'tainted': node(s) had a taint (4x); ")
            simulated.submit("one-too-many")
            simulated.ask("one-too-many", "barred")
            simulated.event(2, 0, 215, "one-too-many")
        page = follower.page_when(lambda page: page.value("sched_waiting_tasks", cause="user_limit"), "the last event")
    entered = {"pending": 6, "running": 4, "killed": 2, "lost": 1, "evicted": 1}
    assert by("state", page, "sched_tasks_entered_total") == entered
    assert by("by", page, "sched_preemption_pairs_total") == {"(quota change)": 1}
    assert by("cause", page, "sched_waiting_tasks") == {"placement": 1, "user_limit": 1}


def test_a_sweep_follows_a_resize_a_draining_node_and_a_removed_partition():
    with SimulatedCore(["default", "gpu"]).serving() as core, companion(core) as follower:
        with core.lock:
            core.submit("job")
            core.ask("job", "pod")
        assert follower.settled_page().value("sched_resource", state="total", resource="vcore") == 16000
        with core.lock:
            core.apps["job"]["requests"]["pod"]["resource"] = {"vcore": 2500}
            core.names, core.nodes = ["default"], [{"nodeID": "n", "schedulable": False}]
        page = follower.settled_page()
    assert by("state", page, "sched_resource") == {"pending": 2500, "total": 8000}
    assert by("state", page, "sched_nodes") == {"draining": 1}
    assert 'partition="gpu"' not in page.text


@pytest.mark.parametrize("apps", [1, 3000])
def test_a_burst_of_12000_pods_is_counted_exactly(simulated, apps):
    pods = [(f"app-{number % apps}", f"pod-{number}") for number in range(12_000)]
    with companion(simulated, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        with simulated.lock:
            for app, _ in pods[:apps]:
                simulated.submit(app)
            for step in (simulated.ask, simulated.allocate):
                for pod in pods:
                    step(*pod)
            for pod in pods[:2000]:
                simulated.release(*pod)
        page = follower.page_when(lambda page: counts(page)[1] == 2000, "the last release")
    assert counts(page) == (12_000, 2000)
    assert by("user", page, "sched_by_user_tasks", phase="holding") == {"alice": 10_000}
    assert simulated.requests.total() - simulated.requests["/ws/v1/events/batch"] < 20


@pytest.mark.parametrize(("most_events", "pods"), [(10_000, 2600), (100, 150)])
def test_counts_are_exact_though_the_ring_wraps(simulated, most_events, pods):
    simulated.most_events = most_events
    with companion(simulated, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        with simulated.lock:
            simulated.submit("job")
            for number in range(pods):
                for step in (simulated.ask, simulated.allocate, simulated.release):
                    step("job", f"pod-{number}")
            simulated.reject("last", "it marks the end")
            simulated.wraps_at = len(simulated.events) - 150
        page = follower.page_when(
            lambda page: page.value("sched_apps_entered_total", state="rejected"), "the last event"
        )
    assert by("state", page, "sched_tasks_entered_total") == {"pending": pods, "running": pods, "finished": pods}


@pytest.mark.parametrize("version", ["1.5.2", "1.6.3", "2.0.0"])
def test_another_version_is_refused_by_name(simulated, version):
    simulated.version = version
    with companion(simulated) as follower:
        reason = f"it is version {version}, and the companion works with YuniKorn 1.7"
        wait_for(lambda: reason.encode() in follower.server.request("/status").body, "the reason")
        simulated.version = "1.10.0-SNAPSHOT"
        follower.settled_page()


@pytest.mark.parametrize("seen_in", ["events", "listing"])
def test_a_build_of_1_5_without_a_version_is_refused_by_its_keys(simulated, seen_in):
    simulated.version = ""
    with companion(simulated) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.submit("job")
            if seen_in == "events":
                simulated.ask("job", "key")
                simulated.event(2, 2, 200, "job", "key-0")
            else:
                simulated.apps["job"]["allocations"]["key"] = {"allocationKey": "key", "allocationID": "key-0"}
        wait_for(lambda: b"as version 1.5 does" in follower.server.request("/status").body, "the reason")
        assert counts(follower.stale_page()) == (0, 0)


def test_a_pod_that_the_core_hears_of_late_has_its_name_and_its_whole_wait(simulated):
    with companion(simulated, *NO_MORE_SWEEPS) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        with simulated.lock:
            simulated.submit("job")
        follower.page_when(lambda page: page.value("sched_apps", state="pending"), "the application")
        with simulated.lock:
            simulated.ask("job", "late", requestTime=time.time_ns() - 1211 * 10**9)
            simulated.allocate("job", "late")
        page = follower.page_when(lambda page: counts(page) == (1, 0), "the pod")
        assert follower.look_up("team/pod-late").keys() == follower.look_up("job").keys() == {"team/pod-late"}
    assert in_queue(page, "wait_seconds_sum", "root.a") == pytest.approx(1211, abs=5)


def test_a_pod_without_a_time_lacks_only_its_own_age(simulated):
    simulated.submit("job")
    simulated.ask("job", "timeless", requestTime=None)
    simulated.ask("job", "old", requestTime=time.time_ns() - 1000 * 10**9)
    with companion(simulated) as follower:
        page = follower.settled_page()
    assert by("state", page, "sched_tasks") == {"pending": 2}
    assert 1000 <= page.value("sched_oldest_wait_seconds") < 1000 + PATIENCE


def test_a_cordoned_cluster_is_full_and_the_cores_words_are_the_note(simulated):
    simulated.nodes = [{"nodeID": "n", "capacity": {"vcore": 8000}, "available": {"vcore": 8000}, "schedulable": False}]
    simulated.submit("job")
    log = [{"message": "node(s) were unschedulable", "lastOccurrence": time.time_ns()}]
    simulated.ask("job", "waits", allocationLog=log)
    with companion(simulated) as follower:
        assert by("obstacle", follower.settled_page(), "sched_obstacle_tasks") == {"full": 1}
        assert follower.look_up("waits")["team/pod-waits"]["note"] == "node(s) were unschedulable"


@pytest.mark.parametrize("events", ["on", "off"])
def test_a_rejection_is_counted_once_and_logged_with_its_reason(simulated, events, tmp_path):
    simulated.faults = {"batch": EVENTS_OFF} if events == "off" else {}
    simulated.reject("earlier", "before the companion")
    with open(tmp_path / "log", "w") as log, companion(simulated, stderr=log) as follower:
        follower.settled_page()
        with simulated.lock:
            simulated.reject("job", "no placement rule matched")
        follower.settled_page()
        page = follower.settled_page()
    assert page.value("sched_apps_entered_total", state="rejected") == 1
    assert page.value("sched_partition_rejected_apps", partition="default") == 2
    assert 'application=job why="no placement rule matched"' in (tmp_path / "log").read_text()


def test_the_pulse_is_the_schedulers_own_and_outlasts_its_restart(simulated):
    def cycles(page, part="count"):
        return page.value(f"sched_latency_seconds_{part}", operation="scheduling_cycle")

    simulated.cycle_seconds = None
    with companion(simulated) as follower:
        follower.settled_page()
        for restarts, count in [(False, 100), (True, 7)]:
            with simulated.lock:
                if restarts:
                    simulated.restart()
                simulated.cycles.update({0.002: count, 3: 1})
            page = follower.settled_page("/ws/v1/metrics", requests=2)
    assert by("operation", page, "sched_latency_seconds_count") == {"scheduling_cycle": 109}
    assert cycles(page, "sum") == pytest.approx(6.214)


@pytest.mark.parametrize(
    ("cycle_seconds", "alerts"), [(0.002, set()), (3, {"SchedulerSlow"}), (None, {"SchedulerStalled"})]
)
def test_a_loop_that_is_slow_or_hangs_fires_its_alert(simulated, cycle_seconds, alerts):
    simulated.submit("job")
    simulated.ask("job", "waits", resource={"vcore": 9000})
    with companion(simulated) as follower:
        follower.settled_page()
        simulated.cycle_seconds = cycle_seconds
        follower.settled_page("/ws/v1/metrics", requests=2)
        assert follower.alerts() == alerts


def test_a_core_that_dies_fires_an_alert(simulated):
    with companion(simulated) as follower:
        follower.settled_page()
        simulated.faults[""] = (503, b"")
        follower.stale_page()
        assert "SchedulerMetricsStale" in follower.alerts()


def test_a_reply_is_never_held_whole(simulated):
    def peak_mib():
        status = Path(f"/proc/{follower.server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    with companion(simulated) as follower:
        follower.page_when(lambda page: page.value("sched_stale") == 0, "the first sweep")
        before = peak_mib()
        pods = [{"allocationKey": str(number), "allocationTags": {"label": "x" * 40_000}} for number in range(1000)]
        app = {"applicationID": "job", "queueName": "root.a", "applicationState": "Accepted", "requests": pods}
        simulated.faults["active"] = (200, [app])
        follower.page_when(lambda page: page.value("sched_tasks", state="pending") == 1000, "the pods")
        assert peak_mib() - before < 20
        simulated.restart()  # It calls for a sweep at once.
        simulated.faults["nodes"] = (200, b'["' + b"x" * 20_000_000 + b'"]')
        wait_for(lambda: b"one value of the reply is over" in follower.server.request("/status").body, "the refusal")


def test_it_logs_json_once_for_an_outage_and_stops_on_sigterm(simulated, tmp_path):
    with open(tmp_path / "log", "w") as log, companion(simulated, "--log-format=json", stderr=log) as follower:
        follower.settled_page()
        simulated.faults[""] = (503, b"")
        follower.page_when(lambda page: interruptions(page, "failure") > 2, "several failures")
        simulated.faults.clear()
        follower.settled_page()
        asked = threading.Event()
        simulated.faults[""] = lambda handler: (asked.set(), handler.rfile.read())
        assert asked.wait(PATIENCE) and follower.server.stop(signal.SIGTERM) == 0
    messages = [json.loads(line)["msg"] for line in (tmp_path / "log").read_text().splitlines()]
    assert messages[1:] == ["started", "cannot read YuniKorn", "reading YuniKorn again", "stopping"]


def test_a_second_address_is_logged_and_served(simulated, tmp_path):
    with open(tmp_path / "log", "w") as log, companion(simulated, "--also-listen=127.0.0.1:0", stderr=log) as follower:
        port = int(re.search(r'"also listening" listen=127.0.0.1:(\d+)', (tmp_path / "log").read_text())[1])
        assert port != follower.server.port
        assert Server(follower.server.process, "127.0.0.1", port).request().status == 200


def test_a_token_file_guards_the_pages(simulated, tmp_path):
    (tmp_path / "token").write_text("\ufeffsesame\r\n")
    with (
        open(tmp_path / "log", "w") as log,
        companion(simulated, "--token-file", tmp_path / "token", stderr=log) as follower,
    ):
        assert follower.server.request("/", {"Accept": "text/html", "Authorization": "Bearer guess"}).status == 401
        wait_for(lambda: "a valid token is needed" in (tmp_path / "log").read_text(), "the guess to be logged")
        assert follower.server.request().status == 401
        assert follower.server.request("/healthz").status == 200
        assert follower.server.request(headers={"Authorization": "Bearer sesame"}).status == 200


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--yunikorn", "localhost:9080"], 2, "must be a URL"),
        (["--poll-interval", "0s"], 2, "above 0"),
        (["--log-format", "xml"], 2, "text or json"),
        (["stray"], 2, "stray"),
        (["--listen", "no port"], 1, "no port"),
        (["--token-file", "/dev/null"], 1, "holds no token"),
        (["--kubeconfig", "/dev/null"], 1, "no current context"),
        (["--kubeconfig", "missing"], 1, "missing"),
    ],
)
def test_a_bad_flag_is_named(simulated, flags, status, message):
    command = [COMPANION, "--yunikorn", f"http://127.0.0.1:{simulated.port}", "--listen", "127.0.0.1:0", *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=outside_a_pod())
    assert done.returncode == status and message in done.stderr
