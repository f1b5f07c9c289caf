"""The example master, built outside the checkout with CMake, and the keys that it serves."""

import csv
import json
import os
import shutil
import signal

import pytest

from support.programs import ROOT, run, serving, wait_for
from support.prometheus import promtool_check


def keyed(pattern, **values):
    return {"master/" + pattern.format(name): value for name, value in values.items()}


def resources(infix, count, machine, tasks, task):
    keys = {}
    for name, total, used in zip(["cpus", "gpus", "mem", "disk"], machine, task, strict=True):
        total, used = count * total, tasks * used
        keys |= keyed(name + infix + "_{}", total=total, used=used, percent=pytest.approx(used / total))
    return keys


# What examples/mesos-master/main.cpp does, worked out from its steps.
AGENTS = 1 + 40 - 4 - 6
UPDATES = 75 + 68 + 13 + 11 + 18 + 10 + 2 + 1
LIVE = {"staging": 80 - 75 + 4, "starting": 75 - 68, "running": 68 - 45, "killing": 18 - 10}
CORE = {
    **keyed("{}", elected=1, dropped_messages=7, recovery_slave_removals=3, outstanding_offers=4 * 41 - 12 - 110),
    **keyed("slaves_{}", connected=AGENTS - 5, disconnected=5, active=AGENTS - 8, inactive=8, unreachable=3 + 6),
    **keyed("frameworks_{}", connected=17 - 4, disconnected=4, active=17 - 9, inactive=4 + 5),
    **keyed("tasks_{}", **LIVE, unreachable=3, finished=13, failed=11, killed=10, lost=6, error=8, dropped=9),
    **keyed("tasks_{}", gone=2, gone_by_operator=1),
    **keyed("messages_{}_framework", register=20, reregister=2, unregister=3, deactivate=5, executor_to=21),
    **keyed("messages_{}_slave", register=42, reregister=3, unregister=4, update=9),
    **keyed("messages_{}_offers", decline=12, suppress=13, revive=14),
    **keyed("messages_{}", resource_request=15, reconcile_tasks=16, kill_task=18, launch_tasks=110, authenticate=40),
    **keyed("messages_{}", status_update=UPDATES + 5, status_update_acknowledgement=26),
    **keyed("messages_{}", framework_to_executor=27, exited_executor=11),
    **keyed("{}_framework_to_executor_messages", valid=24, invalid=3),
    **keyed("{}_executor_to_framework_messages", valid=19, invalid=2),
    **keyed("{}_status_updates", valid=UPDATES, invalid=5),
    **keyed("{}_status_update_acknowledgements", valid=22, invalid=4),
    **keyed("slave_{}", registrations=42, reregistrations=3, removals=9 + 4 + 2),
    **keyed("slave_removals/reason_{}", unhealthy=3 + 6, unregistered=4, registered=2),
    **keyed("slave_shutdowns_{}", scheduled=0, completed=0, canceled=0),
    **keyed("slave_unreachable_{}", scheduled=9, completed=6, canceled=2),
    **resources("", AGENTS, [8, 2, 16384, 100000], sum(LIVE.values()) - 4, [0.5, 0.25, 512, 1000]),
    **resources("_revocable", 9, [2, 1, 1024, 500], 4, [1.5, 0.5, 256, 100]),
}
ASKED_OF_THE_ACTOR = {key for key in CORE if key.startswith(("master/slaves_", "master/frameworks_"))}
ASKED_OF_THE_ACTOR |= {"master/elected", "master/outstanding_offers"}
BACKLOG = keyed("event_queue_{}", messages=5, http_requests=2, dispatches=len(ASKED_OF_THE_ACTOR))
STATUSES = {
    "master/task_failed/source_slave/reason_executor_terminated": 11,
    "master/task_error/source_master/reason_task_invalid": 8,
    "master/task_dropped/source_master/reason_invalid_offers": 9,
    "master/task_lost/source_master/reason_slave_removed": 6,
    "master/task_unreachable/source_master/reason_slave_removed": 3,
}


@pytest.fixture(scope="module")
def moved_prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("cmake")
    run("make", "-C", ROOT, "install", f"PROFILE={os.environ.get('PROFILE', 'release')}", f"PREFIX={folder}/first")
    return (folder / "first").rename(folder / "moved here")


def cmake(source, prefix):
    run("cmake", "-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", source / "build", "--parallel", "2")
    return source / "build"


@pytest.fixture(scope="module")
def built(moved_prefix):
    return cmake(shutil.copytree(ROOT / "examples/mesos-master", moved_prefix.parent / "project"), moved_prefix)


@pytest.fixture(params=["shared", "static"])
def master(request, built):
    program = built / f"mesos-master-{request.param}"
    assert ("libschedmetrics" in run("readelf", "--dynamic", program)) == (request.param == "shared")
    with serving(program, "127.0.0.1:0") as server:
        yield server
        assert server.stop() == 0


def snapshot(server, timeout="10secs"):
    reply = server.request(f"/metrics/snapshot?timeout={timeout}")
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/json")
    return json.loads(reply.body)


def test_each_key_shows_what_the_master_did(master):
    keys = snapshot(master)
    assert list(keys) == sorted(keys)
    assert all(isinstance(value, float) for value in keys.values())
    assert {key: keys.get(key) for key in CORE | STATUSES} == CORE | STATUSES
    assert 0 < keys["master/uptime_secs"] < snapshot(master)["master/uptime_secs"]
    assert keys["master/event_queue_messages"] == keys["master/event_queue_http_requests"] == 0
    assert keys["master/frameworks/example/3/offers/sent"] == 41
    assert keys["allocator/mesos/allocation_run_ms/count"] == 4


def test_a_busy_master_shows_its_backlog_and_loses_only_the_keys_that_wait_for_it(master):
    os.kill(master.process.pid, signal.SIGUSR1)
    keys = wait_for(lambda: (keys := snapshot(master, "100ms")).items() >= BACKLOG.items() and keys, "the backlog")
    assert CORE.keys() - keys.keys() == ASKED_OF_THE_ACTOR
    os.kill(master.process.pid, signal.SIGUSR2)
    wait_for(lambda: snapshot(master).keys() >= CORE.keys(), "the keys to come back")


def test_these_are_the_core_keys_of_mesos_from_the_start(shared, replay):
    with (shared / "compat/mesos.tsv").open() as table:
        core = {row["key"] for row in csv.DictReader(table, delimiter="\t") if row["core"] == "yes"}
    assert len(core) == 95
    assert {*CORE, *BACKLOG, "master/uptime_secs"} == core
    with replay.listen("1 tick\n", "--view", "mesos") as server:
        assert snapshot(server) == dict.fromkeys(core, 0)


def test_the_native_page_passes_promtool(master):
    page = master.page()
    promtool_check(page.text)
    assert page.value("sched_node_removals_total", reason="unhealthy") == 9
    assert page.value("sched_validated_messages_total", type="status_update", result="invalid") == 5


def test_a_c_project_finds_the_package(moved_prefix, tmp_path):
    (tmp_path / "main.c").write_text("#include <schedmetrics.h>\nint main(void) { return schedm_version() == 0; }\n")
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(plain LANGUAGES C)
        find_package(schedmetrics 2 QUIET)
        if(schedmetrics_FOUND)
          message(FATAL_ERROR "another major version was taken")
        endif()
        find_package(schedmetrics REQUIRED)
        add_executable(plain main.c)
        target_link_libraries(plain schedmetrics::static)
    """)
    run(cmake(tmp_path, moved_prefix) / "plain")


def test_the_first_example_prints_its_page():
    lines = run(ROOT / "build/cpp/first").splitlines()
    assert 'sched_queue_resource{queue="root",state="allocated",resource="cpus"} 2' in lines
    assert 'sched_nodes{state="active"} 3' in lines
    assert 'sched_latency_seconds_count{operation="scheduling_cycle"} 1' in lines
