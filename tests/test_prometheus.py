"""Prometheus's own server and linter judge the page."""

from support.prometheus import job, prometheus, promtool_check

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
