"""The YuniKorn companion's peak memory beside a large cluster, whose core and API server this program plays."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

Json = dict[str, Any]

CEILING_MIB = 256
SWEEPS = 4
QUEUES = 200
# One application in this many waits.
WAITING = 6
PODS_ON_A_NODE = 24
SIZE = {"vcore": 1000, "memory": 2 << 30, "pods": 1}
CREATED = int(time.time()) - 3600
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Cluster:
    def __init__(self, pods: int, pods_in_an_app: int) -> None:
        self.pods, self.pods_in_an_app = pods, pods_in_an_app
        self.nodes = -(-pods // PODS_ON_A_NODE)
        root = {"queuename": "root", "children": [{"queuename": f"root.team{n}"} for n in range(QUEUES)]}
        self.replies = {
            "partitions": encoded([{"name": "default"}]),
            "partition/default/queues": encoded(root),
            "partition/default/nodes": encoded_list(map(self.core_node, range(self.nodes))),
            "partition/default/applications/active": encoded_list(map(self.app, range(0, pods, pods_in_an_app))),
        }
        self.lose_events(0)

    def lose_events(self, gaps: int) -> None:
        """A gap in the events calls for a sweep, with no pause to wait out."""
        self.replies["events/batch"] = encoded({"InstanceUUID": "one", "LowestID": 10 * gaps, "HighestID": 10 * gaps})

    def waits(self, pod: int) -> bool:
        return pod // self.pods_in_an_app % WAITING == 0

    def metadata(self, pod: int) -> Json:
        app = f"spark-{pod // self.pods_in_an_app:032x}"
        labels = {"applicationId": app, "spark-role": "executor", "spark-exec-id": str(pod), "spark-version": "4.0.0"}
        return {
            "uid": f"{pod:08x}-1111-2222-3333-444444444444",
            "namespace": "analytics",
            "name": f"nightly-report-{pod:016x}-exec-{pod % self.pods_in_an_app}",
            "labels": labels,
            "creationTimestamp": time.strftime("%FT%TZ", time.gmtime(CREATED)),
        }

    def allocation(self, pod: int) -> Json:
        metadata = self.metadata(pod)
        tags = {f"kubernetes.io/label/{name}": value for name, value in metadata["labels"].items()}
        tags |= {"kubernetes.io/meta/namespace": metadata["namespace"], "kubernetes.io/meta/podName": metadata["name"]}
        log = [{"message": "Not enough queue quota", "lastOccurrence": CREATED * 10**9}] * self.waits(pod)
        fields = {"allocationKey": metadata["uid"], "allocationTags": tags, "allocationLog": log}
        return fields | {"requestTime": CREATED * 10**9, "resource": SIZE}

    def app(self, first: int) -> Json:
        pods = [self.allocation(pod) for pod in range(first, min(first + self.pods_in_an_app, self.pods))]
        state, kind = ("Accepted", "requests") if self.waits(first) else ("Running", "allocations")
        number = first // self.pods_in_an_app
        return {
            "applicationID": self.metadata(first)["labels"]["applicationId"],
            "queueName": f"root.team{number % QUEUES}",
            "user": f"user{number % 500}",
            "applicationState": state,
            "submissionTime": CREATED * 10**9,
            kind: pods,
        }

    def core_node(self, node: int) -> Json:
        pods = range(node * PODS_ON_A_NODE, min((node + 1) * PODS_ON_A_NODE, self.pods))
        allocations = [self.allocation(pod) for pod in pods if not self.waits(pod)]
        capacity = {name: amount * PODS_ON_A_NODE for name, amount in SIZE.items()}
        return {"nodeID": f"node-{node}", "capacity": capacity, "schedulable": True, "allocations": allocations}

    def pod(self, pod: int) -> Json:
        variables = [{"name": f"SETTING_{n}", "value": "x" * 40} for n in range(20)]
        spec: Json = {"containers": [{"name": "main", "env": variables}], "nodeSelector": {"pool": "batch"}}
        if not self.waits(pod):
            spec["nodeName"] = f"node-{pod // PODS_ON_A_NODE}"
        return {"metadata": self.metadata(pod), "spec": spec}

    def node(self, node: int) -> Json:
        labels = {f"example.org/label-{n}": "value" for n in range(18)}
        labels |= {"pool": "batch", "kubernetes.io/hostname": f"node-{node}"}
        return {"metadata": {"name": f"node-{node}", "labels": labels}}

    def reply(self, path: str, query: dict[str, list[str]]) -> bytes | None:
        if path == "/api/v1/pods":
            return page("PodList", self.pod, self.pods, query)
        if path == "/api/v1/nodes":
            return page("NodeList", self.node, self.nodes, query)
        return self.replies.get(path.removeprefix("/ws/v1/"))


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def encoded_list(items: Iterable[Json]) -> bytes:
    return b"[" + b",".join(map(encoded, items)) + b"]"


def page(kind: str, item: Callable[[int], Json], count: int, query: dict[str, list[str]]) -> bytes:
    first = int(query.get("continue", ["0"])[0])
    end = min(first + int(query["limit"][0]), count)
    position = {"resourceVersion": "1", "continue": str(end) if end < count else ""}
    return encoded({"apiVersion": "v1", "kind": kind, "metadata": position, "items": [*map(item, range(first, end))]})


def serve(cluster: Cluster) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            target = urlsplit(self.path)
            query = parse_qs(target.query)
            body = b"" if "watch" in query else cluster.reply(target.path, query)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            try:
                self.wfile.write(body or b"")
                if "watch" in query:
                    self.rfile.read()
            except ConnectionError:
                pass

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def samples(name: str, text: str) -> Iterator[float]:
    return (float(value) for value in re.findall(rf"^{name}(?:{{.*}})? (\S+)$", text, re.MULTILINE))


def measure(program: str, cluster: Cluster, folder: Path) -> tuple[float, float]:
    """The peak resident MiB over several sweeps, with a scrape each second, and the CPU seconds of the last sweep."""
    address = serve(cluster)
    config: Json = {"current-context": "bench", "contexts": [{"name": "bench", "context": {"cluster": "bench"}}]}
    config["clusters"] = [{"name": "bench", "cluster": {"server": address}}]
    (folder / "kubeconfig").write_bytes(encoded(config))
    command = [program, f"--yunikorn={address}", f"--kubeconfig={folder}/kubeconfig", "--listen=127.0.0.1:0"]
    command += ["--sweep-interval=1h", "--timeout=5m", "--log-level=error"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            metrics = process.stdout.readline().split()[-1] + "/metrics"
            # By the time of each sweep, the CPU seconds up to its end.
            used: dict[float, float] = {}
            deadline = time.monotonic() + 1200
            while len(used) < SWEEPS and time.monotonic() < deadline:
                time.sleep(1)
                text = OPENER.open(metrics).read().decode()
                ticks = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
                for swept in filter(None, samples("sched_last_sweep_time_seconds", text)):
                    used.setdefault(round(swept), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"))
                cluster.lose_events(len(used))
            shown = sum(samples("sched_tasks", text)), sum(samples("sched_yunikorn_kubernetes_watched", text))
            if shown != (cluster.pods, 1):
                sys.exit(f"bench: the companion shows {shown[0]:.0f} pods, and the watch is {shown[1]:.0f}")
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
            *_, before, after = used.values()
            return int(peak) / 1024, after - before
        finally:
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="schedmetrics-yunikorn")
    parser.add_argument("--pods", type=int, default=120_000)
    parser.add_argument("--pods-in-an-app", type=int, default=100)
    arguments = parser.parse_args()
    cluster = Cluster(arguments.pods, arguments.pods_in_an_app)
    with tempfile.TemporaryDirectory() as folder:
        peak, seconds = measure(arguments.program, cluster, Path(folder))
    megabytes = sum(map(len, cluster.replies.values())) / 1e6
    print(f"yunikorn-memory {peak:.0f} MiB, <{CEILING_MIB} {'met' if peak < CEILING_MIB else 'MISSED'}")
    print(f"yunikorn-sweep {seconds:.1f} s of CPU, for {megabytes:.0f} MB of replies")


if __name__ == "__main__":
    main()
