"""YuniKorn on a test's cluster: a real one, which is recorded, or that recording played again.

A test changes the cluster, and then calls `settle` to let the scheduler act. A recording has a step for each such call:
the core's replies, and the pods as the shim left them.
"""

import contextlib
import http.client
import json
import os
import re
import time

from support.kubernetes import PODS, running
from support.programs import PATIENCE, ROOT, wait_for
from support.yunikorn import Core

RECORDINGS = ROOT / "tests/yunikorn-recordings"
LISTS = ["queues", "nodes", "applications/active", "applications/rejected"]
PULSE = re.compile(r"^(yunikorn_scheduler_scheduling_\w+_milliseconds_\S+) (\S+)$", re.MULTILINE)
CONFIG_MAPS = "/api/v1/namespaces/yunikorn/configmaps"


@contextlib.contextmanager
def scheduler(cluster, case, queues):
    """With YUNIKORN_SCHEDULER set, that program is run, and the case's recording is renewed."""
    file = RECORDINGS / f"{case}.jsonl"
    if program := os.environ.get("YUNIKORN_SCHEDULER"):
        with contextlib.closing(RealScheduler(cluster, program, queues)) as real:
            try:
                yield real
            finally:
                file.write_text("".join(json.dumps(step, separators=",:") + "\n" for step in real.steps))
    else:
        with PlayedScheduler(cluster, file.read_text().splitlines()).serving() as played:
            played.settle()
            yield played


class RealScheduler:
    port = 9080

    def __init__(self, cluster, program, queues):
        self.cluster, self.program, self.steps, self.process = cluster, program, [], contextlib.ExitStack()
        cluster.ask("DELETE", f"{CONFIG_MAPS}/yunikorn-configs")
        cluster.call("POST", CONFIG_MAPS, {"metadata": {"name": "yunikorn-configs"}})
        self.configure(queues)
        self.restart()
        self.settle()

    def configure(self, queues):
        root = {"name": "root", "submitacl": "*", "queues": queues}
        # Without preemption a hog stays, as one does that may not be preempted.
        partition = {"name": "default", "preemption": {"enabled": False}, "queues": [root]}
        partition["placementrules"] = [{"name": "provided"}]
        data = {"queues.yaml": json.dumps({"partitions": [partition]})}
        self.cluster.call("PATCH", f"{CONFIG_MAPS}/yunikorn-configs", {"data": data})

    def restart(self):
        self.close()
        settings = {"KUBECONFIG": self.cluster.admin, "NAMESPACE": "yunikorn"}
        self.process.enter_context(running(self.cluster.folder / "scheduler.log", self.program, env=settings))

        def has_a_partition():
            with contextlib.suppress(OSError):
                return json.loads(self.get("partitions"))

        wait_for(has_a_partition, "YuniKorn")

    def close(self):
        self.process.close()

    def get(self, path):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request("GET", f"/ws/v1/{path}")
            return connection.getresponse().read().decode()

    def settle(self):
        """The shim acts each second, and the core reserves after two. So it is done after four without an event."""
        before = None
        while (events := self.get("events/batch")) != before:
            before = events
            time.sleep(4)
        step = {path: json.loads(self.get(path)) for path in ["clusters", "partitions", "events/batch"]}
        step |= {path: json.loads(self.get(f"partition/default/{path}")) for path in LISTS}
        step["metrics"] = PULSE.findall(self.get("metrics"))
        step["pods"] = {name: self.summary(pod) for name, pod in self.cluster.pods().items()}
        self.steps.append(step | {"at": time.time_ns()})

    @staticmethod
    def summary(pod):
        metadata, spec = pod["metadata"], pod["spec"]
        kept = {"uid": metadata["uid"], "node": spec.get("nodeName")}
        if metadata.get("annotations", {}).get("internal.yunikorn.apache.org/placeholder"):
            kept["placeholder"] = {
                "metadata": {field: metadata[field] for field in ["name", "labels", "annotations"]},
                "spec": {field: spec[field] for field in ["containers", "schedulerName"]},
            }
        return kept


class PlayedScheduler(Core):
    def __init__(self, cluster, lines):
        super().__init__()
        self.cluster, self.lines = cluster, lines
        self.uids = {}  # from the recording's to this cluster's
        self.moments = []  # each step's time in the recording, and now

    def configure(self, _queues):
        """The next step has the result."""

    def restart(self):
        """Likewise."""

    def settle(self):
        line = self.lines.pop(0)
        self.act_as_the_shim(json.loads(line)["pods"])
        for recorded, uid in self.uids.items():
            line = line.replace(recorded, uid)
        with self.lock:
            self.moments.append((json.loads(line)["at"], time.time_ns()))
            self.step = json.loads(line, parse_int=lambda text: self.moved(int(text)) if len(text) == 19 else int(text))
            self.instance = self.step["events/batch"]["InstanceUUID"]
            self.events = self.step["events/batch"]["EventRecords"] or []

    def act_as_the_shim(self, recorded):
        pods = self.cluster.pods()
        for name in pods.keys() - recorded.keys():
            self.cluster.delete_pod(name)
        for name, its in recorded.items():
            pod = pods.get(name) or self.cluster.call("POST", PODS, its["placeholder"])
            self.uids[its["uid"]] = pod["metadata"]["uid"]
            if its["node"] and "nodeName" not in pod["spec"]:
                self.cluster.bind(name, its["node"])

    def moved(self, recorded):
        """All that a step did happens in the millisecond before it is played, and in its order."""
        then, now = next((moment for moment in self.moments if recorded <= moment[0]), self.moments[-1])
        return now + (recorded - then) // 100_000

    def clusters(self):
        return self.step["clusters"]

    def partitions(self):
        return self.step["partitions"]

    def lists(self, _partition):
        return {path: self.step[path] for path in LISTS}

    def metrics(self):
        """The loop goes on as it was recorded."""
        readings = self.requests["/ws/v1/metrics"]
        return "".join(f"{sample} {float(value) * readings}\n" for sample, value in self.step["metrics"])
