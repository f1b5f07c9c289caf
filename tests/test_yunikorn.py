"""The YuniKorn view, for a host that uses the ledger with roll-up on."""

import pytest

from support.prometheus import job, prometheus

EVENTS = """\
100 set root.a-b max memory=16223076352
100 set root.a-b maxRunningApps apps=3
100 set root.a-b fair_share memory=1
100 app one root.a-b new
100 app one root.a-b accepted
100 app one root.a-b running
100 app two root.a_b running
100 app two root.a_b completing
100 task t root.a-b running memory=2
100 task u root.a_b running memory=3
100 task v root.a_b running memory=5
100 latency trynode 1000000
100 latency trynode 1000001
100 latency node_sorting_queue 5000000000000
161 app two root.a_b running
161 app two root.a_b completed
161 task v root.a_b finished
220 tick
"""


@pytest.fixture(scope="module")
def server(replay):
    with replay.listen(EVENTS, "--view", "yunikorn") as server:
        yield server


@pytest.fixture(scope="module")
def value(server):
    return server.page("/ws/v1/metrics").value


def test_queues_and_the_scheduler_follow_the_ledger(value):
    assert value("yunikorn_queue_app", queue="root", state="running") == 1
    assert value("yunikorn_queue_app", queue="root.a_b", state="completing") == 0
    assert value("yunikorn_queue_app", queue="root.a_b", state="completed") == 1
    assert value("yunikorn_queue_app_total", queue="root", state="completed") == 1
    assert value("yunikorn_queue_resource", queue="root", state="allocated", resource="memory") == 5
    assert value("yunikorn_queue_resource", queue="root.a-b", state="max", resource="memory") == 16223076352
    assert value("yunikorn_queue_resource", queue="root.a-b", state="fair_share", resource="memory") is None
    assert value("yunikorn_root_a_b_queue_resource", state="maxRunningApps", resource="apps") == 3
    assert value("yunikorn_scheduler_application_submission_total", result="accepted") == 1
    assert value("yunikorn_scheduler_application_total", state="completed") == 1
    assert value("yunikorn_scheduler_container_allocation_attempt_total", state="released") == 1


def test_the_first_queue_keeps_a_name_and_the_second_is_counted(server, value):
    assert value("yunikorn_root_a_b_queue_resource", state="allocated", resource="memory") == 2
    assert value("yunikorn_queue_resource", queue="root.a_b", state="allocated", resource="memory") == 3
    assert server.page().value("sched_view_collisions") == 3


def test_latencies_are_seconds_in_yunikorns_buckets(value):
    name = "yunikorn_scheduler_trynode_latency_milliseconds"
    assert [value(f"{name}_bucket", le=le) for le in ["0.0001", "0.001", "0.01", "+Inf"]] == [0, 1, 2, 2]
    assert value(f"{name}_sum") == 0.002000001
    sorting = "yunikorn_scheduler_node_sorting_latency_milliseconds_bucket"
    assert [value(sorting, level="queue", le=le) for le in ["1000", "+Inf"]] == [0, 1]
    assert value("yunikorn_scheduler_scheduling_cycle_milliseconds_count") == 0


@pytest.mark.parametrize(
    ("path", "key", "counts"), [("apps", "Applications", (1, 1)), ("containers", "Containers", (3, 2))]
)
def test_the_history_is_in_yunikorns_json(server, path, key, counts):
    reply = server.request(f"/ws/v1/history/{path}")
    points = [f'{{"timestamp":{time}000000000,"total{key}":"{n}"}}' for time, n in zip((160, 220), counts, strict=True)]
    assert reply.body.decode() == f"[{','.join(points)}]\n"
    assert reply.headers["Content-Type"] == "application/json; charset=UTF-8"
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_an_empty_history_and_a_removed_queue(replay):
    with replay.listen(
        "1 app a gone new\n1 task t gone running cpu=1\n2 remove gone\n", "--view", "yunikorn"
    ) as server:
        assert server.request("/ws/v1/history/apps").body == b"[]\n"
        assert "gone" not in server.page("/ws/v1/metrics").text


PARTITIONS = """\
1 partition default
1 partition gpu
1 task a root.both running cpu=1
1 task b default/root.both running cpu=2
1 task c gpu/root.both running cpu=4
1 task d gpu/root.gpu running cpu=8
1 task e plain running cpu=16
1 set default/ total cpu=64
1 set default/root.both max cpu=+Inf memory=0
"""


def test_only_the_default_partition_has_a_place_and_no_limit_has_no_series(replay):
    with replay.listen(PARTITIONS, "--view", "yunikorn") as server:
        page = server.page("/ws/v1/metrics")
        assert server.page().value("sched_view_collisions") == 0
    shown = {(its["queue"], its["state"], its["resource"]): n for its, n in page.select("yunikorn_queue_resource")}
    assert shown == {
        ("root", "allocated", "cpu"): 2,
        ("root.both", "allocated", "cpu"): 2,
        ("root.both", "max", "memory"): 0,
        ("plain", "allocated", "cpu"): 16,
    }
    assert page.value("yunikorn_root_both_queue_container_total", state="allocated") == 1
    assert page.value("yunikorn_scheduler_container_allocation_attempt_total", state="allocated") == 5


def test_prometheus_keeps_every_name_as_it_is(server):
    with prometheus(job(server, metrics_path="/ws/v1/metrics")) as scraper:
        assert scraper.value('yunikorn_root_queue_container{state="allocated"}') == 3
        assert scraper.value('yunikorn_queue_app_total{queue="root",state="completed"}') == 1
