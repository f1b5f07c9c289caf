"""Prometheus's own server and linter judge the page."""

import threading

import pytest

from support.host import hosting
from support.programs import PATIENCE, wait_for
from support.prometheus import is_version_2, job, prometheus, promtool_check

EVENTS = """\
100 set - total cpu=16
100 app job root.a running
100 task one root.a pending cpu=1.5
100 task two root.b"\\🙂 pending cpu=2.5
100 task three root.b"\\🙂 pending cpu=8
130 task one root.a running
130 task two root.b"\\🙂 running
130 status failed agent out_of_memory
130 message heartbeat
130 latency scheduling 2000000
160 tick
"""


def test_promtool_passes_the_page(replay):
    promtool_check(replay.page(EVENTS).text)


def test_prometheus_scrapes_the_exporter_and_answers_queries(replay):
    with replay.listen(EVENTS) as exporter, prometheus(job(exporter)) as server:
        allocated = 'sched_queue_resource{state="allocated"}'
        leaves = f'{allocated} and on (queue) sched_queue_info{{leaf="true"}}'
        assert {labels["queue"]: cpu for labels, cpu in server.query(leaves)} == {"root.a": 1.5, 'root.b"\\🙂': 2.5}
        assert server.value(f'sum({leaves}) / sum(sched_resource{{state="total"}})') == 0.25
        assert server.value('sched_queue_oldest_wait_seconds{queue="root"}') == 60
        assert server.value("sched_wait_seconds_sum / sched_wait_seconds_count") == 30
        assert (
            0.001
            < server.value('histogram_quantile(0.5, sched_latency_seconds_bucket{operation="scheduling"})')
            < 0.005
        )
        assert server.value("scrape_samples_scraped") >= len(exporter.page().samples)


def test_prometheus_signs_in_either_way_and_can_ask_for_less():
    with hosting(token="sesame") as host:
        host.count_status("oom")
        basic = job(host.server, "basic", basic_auth={"username": "anyone", "password": "sesame"})
        less = {"name[]": ["sched_task_statuses_total"]}
        bearer = job(host.server, "bearer", authorization={"credentials": "sesame"}, params=less)
        with prometheus(basic, bearer) as server:
            assert server.value("sum(last_over_time(sched_task_statuses_total[5m]))") == 2
            assert server.value('max_over_time(scrape_samples_scraped{job="bearer"}[5m])') == 1


def test_a_pull_gauge_that_outlasts_the_scrape_timeout_costs_only_itself():
    finish = threading.Event()
    with hosting({"pull_timeout_ns": PATIENCE * 10**9}) as host:
        host.pull_gauge("stuck", lambda: finish.wait(PATIENCE))
        try:
            with prometheus(job(host.server, scrape_timeout="1s")) as server:
                assert server.value('last_over_time(sched_pull_failures_total{cause="timeout"}[5m])') >= 1
                assert server.query("last_over_time(sched_stuck[5m])") == []
        finally:
            finish.set()


def test_start_times_let_increase_see_a_first_count():
    if is_version_2():
        pytest.skip("needs Prometheus 3, which `make soak-prometheus-3` has")
    flags = ["--enable-feature=created-timestamp-zero-ingestion"]
    with hosting() as host, prometheus(job(host.server), flags=flags) as server:
        host.count_status("oom")
        host.record_latency("bind", 1000)
        for series in ("sched_task_statuses_total", 'sched_latency_seconds_count{operation="bind"}'):
            wait_for(lambda series=series: server.query(f"count_over_time({series}[1m]) > 3"), "some scrapes")
            assert server.value(f"increase({series}[1m])") == pytest.approx(1, abs=0.5)
        # Since the series began, not the registry.
        age = "time() - min_over_time(timestamp(sched_task_statuses_total)[1m:100ms])"
        assert server.value(age) < server.value("time() - last_over_time(sched_start_time_seconds[5m])") - 0.2
