"""The recipe of docs/opentelemetry.md, in the real Collector. `make soak-opentelemetry` builds that and runs this."""

import contextlib
import json
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from support.host import ALLOCATED, hosting
from support.programs import ROOT, wait_for

CUMULATIVE = 2


@contextlib.contextmanager
def backend():
    """Gives its URL, and a list that gets each resource's metrics as OTLP's JSON has them."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.extend(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["resourceMetrics"])
            self.send_response_only(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()


@contextlib.contextmanager
def collector(folder, target, endpoint):
    recipe = (ROOT / "docs/opentelemetry.md").read_text()
    config, command = re.findall("```(?:yaml|sh)\n(.*?)```", recipe, re.DOTALL)
    for old, new in [("127.0.0.1:9464", target), ("https://otlp.example", endpoint), ("15s", "1s")]:
        assert old in config
        config = config.replace(old, new)
    (folder / "collector.yaml").write_text(config)
    # So that the backend can read it, and that the Collector opens no port for metrics of its own.
    exporters, telemetry = {"otlp_http": {"encoding": "json", "compression": "none"}}, {"metrics": {"level": "none"}}
    (folder / "test.yaml").write_text(json.dumps({"exporters": exporters, "service": {"telemetry": telemetry}}))
    arguments = [*command.split()[1:], "--config", "test.yaml"]
    with subprocess.Popen([ROOT / "build/tools/otelcol/otelcol", *arguments], cwd=folder) as process:
        try:
            yield process
        finally:
            process.kill()


def attributes(owner):
    return {attribute["key"]: attribute["value"]["stringValue"] for attribute in owner["attributes"]}


def test_start_times_and_native_histograms_arrive_intact(tmp_path):
    with hosting() as host, backend() as (endpoint, received):
        host.set("root.ml", ALLOCATED, "gpu", 3)
        # The start times are those of the series, and not of the registry or of the first scrape.
        time.sleep(0.2)
        before = time.time_ns()
        host.count_status("oom")
        for seconds in (0.003, 0.003, 5):
            host.record_latency("bind", int(seconds * 1e9))
        after = time.time_ns()
        with collector(tmp_path, host.server.address, endpoint) as process:
            wait_for(lambda: received or process.poll() is not None, "a scrape to arrive")
            assert received
    assert attributes(received[0]["resource"])["service.name"] == "scheduler"
    metrics = {metric["name"]: metric for scope in received[0]["scopeMetrics"] for metric in scope["metrics"]}

    gauges = [
        (attributes(point), point["asDouble"]) for point in metrics["sched_queue_resource"]["gauge"]["dataPoints"]
    ]
    assert ({"queue": "root.ml", "resource": "gpu", "state": "allocated"}, 3) in gauges

    counter = metrics["sched_task_statuses_total"]["sum"]
    [status] = counter["dataPoints"]
    assert (counter["isMonotonic"], counter["aggregationTemporality"], status["asDouble"]) == (True, CUMULATIVE, 1)

    [timer] = metrics["sched_latency_seconds"]["exponentialHistogram"]["dataPoints"]
    assert (attributes(timer), timer["scale"], timer["count"], timer["sum"]) == ({"operation": "bind"}, 5, "3", 5.006)
    counts = enumerate(timer["positive"]["bucketCounts"], timer["positive"]["offset"])
    [(quick, two), (slow, one)] = [(index, count) for index, count in counts if count != "0"]
    assert (two, one) == ("2", "1")
    for index, seconds in [(quick, 0.003), (slow, 5)]:
        assert 2 ** (index / 32) < seconds <= 2 ** ((index + 1) / 32)

    # The Collector keeps whole milliseconds.
    for point in (status, timer):
        assert before - 5_000_000 <= int(point["startTimeUnixNano"]) <= after + 5_000_000
