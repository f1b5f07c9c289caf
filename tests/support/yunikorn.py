"""Stand-ins for YuniKorn's REST server, on loopback: one plays a recording, and one a scheduler that a test drives."""

import contextlib
import json
import os
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

from support import forecast
from support.programs import ROOT, serving, wait_for

COMPANION = ROOT / "build/schedmetrics-yunikorn"
EVENTS_OFF = (500, {"status_code": 500, "message": "Event tracking is disabled"})


class Core:
    """Hold `lock` to change several things between two requests."""

    def __init__(self):
        self.lock = threading.RLock()
        self.instance = "first"
        self.events = []
        self.lowest = 0
        self.most_events = 10_000
        self.wraps_at = None  # the id of the event in the first slot of a full ring
        self.version = "1.9.0"
        self.faults = {}  # from the end of a path to a status and a body, or to a function of the handler
        self.requests = Counter()

    def lists(self, partition):
        """A partition's replies, by the ends of their paths."""
        raise NotImplementedError

    def partitions(self):
        raise NotImplementedError

    def clusters(self):
        return [{"partition": "default", "rmBuildInformation": [{"buildVersion": self.version}]}]

    def metrics(self):
        return ""

    def visible_events(self):
        return len(self.events)

    def reply(self, path, query):
        match path.removeprefix("/ws/v1/").split("/", 2):
            case ["events", "batch"]:
                start, count = (int(query[name][0]) for name in ("start", "count"))
                visible = self.visible_events()
                end = min(start + min(count, self.most_events), visible)
                records = self.events[start:end] if start >= self.lowest else []
                if records and end < (self.wraps_at or 0):  # The core's subtraction wraps round.
                    records += self.events[self.wraps_at : visible]
                ids = {"LowestID": self.lowest, "HighestID": max(visible - 1, 0)}
                return 200, {"InstanceUUID": self.instance, **ids, "EventRecords": records or None}
            case ["partitions"]:
                return 200, self.partitions()
            case ["clusters"]:
                return 200, self.clusters()
            case ["metrics"]:
                return 200, self.metrics().encode()
            case ["partition", name, rest]:
                replies = self.lists(name)
                replies |= {f"application/{app['applicationID']}": app for app in replies["applications/active"]}
                if rest in replies:
                    return 200, replies[rest]
        return 404, {"message": "not found"}

    @contextlib.contextmanager
    def serving(self, port=0):
        core = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                target = urlsplit(self.path)
                with core.lock:
                    core.requests[target.path] += 1
                    faults = (fault for end, fault in core.faults.items() if target.path.endswith(end))
                    answer = next(faults, None) or core.reply(target.path, parse_qs(target.query))
                    if not callable(answer):
                        status, body = answer
                        body = body if isinstance(body, bytes) else json.dumps(body).encode()
                with contextlib.suppress(ConnectionError):
                    if callable(answer):
                        return answer(self)
                    self.send_response(status)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
            self.port = server.server_port
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()


class RecordedCore(Core):
    """The recording, moved in time so that it ends now."""

    def __init__(self, folder):
        super().__init__()
        texts = {file.stem: file.read_text() for file in folder.glob("*.json")}
        shift = time.time_ns() - json.loads(texts["events-batch"])["EventRecords"][-1]["timestampNano"] - 20 * 10**9

        def shifted(digits):
            return int(digits) + (shift if len(digits) == 19 else 0)

        self.files = {name: json.loads(text, parse_int=shifted) for name, text in texts.items()}
        self.recorded_events = self.files["events-batch"]["EventRecords"]
        self.fast_forward()

    def rewind(self):
        """To before the first application."""
        first = next(index for index, event in enumerate(self.recorded_events) if event["type"] == 2)
        with self.lock:
            self.events, self.apps = self.recorded_events[:first], []

    def fast_forward(self):
        with self.lock:
            self.events, self.apps = list(self.recorded_events), self.files["applications-active"]

    def partitions(self):
        return self.files["partitions"]

    def lists(self, _partition):
        replies = {"queues": self.files["queues"], "nodes": self.files["nodes"], "applications/active": self.apps}
        return replies | {"applications/rejected": self.files["applications-rejected"] if self.apps else []}


class SimulatedCore(Core):
    """Its methods make the events and the listings that the real core does. Each pod takes one core."""

    def __init__(self, partitions=("default",)):
        super().__init__()
        self.names = list(partitions)
        self.started = time.time_ns()
        self.apps = {}
        self.nodes = []
        self.rejected = []
        self.cycles = Counter()  # by how many seconds they took
        self.cycle_seconds = 0.002  # of the ten cycles between two readings; None while the loop hangs

    def restart(self):
        with self.lock:
            self.instance, self.started, self.events, self.apps = self.instance + "'", time.time_ns(), [], {}
            self.cycles.clear()

    def metrics(self):
        if self.cycle_seconds:
            self.cycles[self.cycle_seconds] += 10
        name = "yunikorn_scheduler_scheduling_cycle_milliseconds"
        lines = [
            f'{name}_bucket{{le="{bound}"}} {sum(n for took, n in self.cycles.items() if took <= float(bound))}'
            for bound in ["0.0001", "0.001", "0.01", "0.1", "1", "10", "100", "1000", "+Inf"]
        ]
        return "\n".join(
            [*lines, f"{name}_sum {sum(self.cycles.elements())}", f"{name}_count {self.cycles.total()}", ""]
        )

    def event(self, kind, change, detail, subject, reference="", message=""):
        numbers = {"type": kind, "eventChangeType": change, "eventChangeDetail": detail}
        words = {"objectID": subject, "referenceID": reference, "message": message}
        resource = {"resources": {"vcore": {"value": 1000}}}
        self.events.append({**numbers, **words, "resource": resource, "timestampNano": time.time_ns()})

    def submit(self, app, queue="root.a", partition="default"):
        self.apps[app] = {"applicationID": app, "partition": partition, "queueName": queue, "user": "alice"}
        self.apps[app] |= {"applicationState": "Accepted", "submissionTime": time.time_ns()}
        self.apps[app] |= {"requests": {}, "allocations": {}}
        self.event(2, 2, 203, app)
        self.event(4, 2, 405, queue, app)

    def reject(self, app, why):
        self.rejected.append({"applicationID": app, "rejectedMessage": why, "submissionTime": time.time_ns()})
        self.event(2, 1, 202, app, message=why)

    def ask(self, app, key, **fields):
        pod = {"allocationKey": key, "requestTime": time.time_ns(), "resource": {"vcore": 1000}}
        pod["allocationTags"] = {"kubernetes.io/meta/namespace": "team", "kubernetes.io/meta/podName": f"pod-{key}"}
        self.apps[app]["requests"][key] = pod | fields
        self.event(2, 2, 201, app, key)

    def allocate(self, app, key, pod=None):
        """With a `pod` that is not among the requests, this is a recovery or a replacement."""
        self.apps[app]["allocations"][key] = pod or self.apps[app]["requests"].pop(key)
        if self.apps[app]["applicationState"] != "Running":
            self.apps[app] |= {"applicationState": "Running", "startTime": time.time_ns() // 10**6}
            self.event(2, 1, 206, app)
        self.event(2, 2, 200, app, key)

    def release(self, app, key, detail=500):
        if self.apps[app]["allocations"].pop(key, None):
            self.event(2, 3, detail, app, key)
        self.apps[app]["requests"].pop(key, None)
        if detail != 503:
            self.event(2, 3, 100, app, key)

    def partitions(self):
        return [{"name": name, "lastStateTransitionTime": self.started} for name in self.names]

    def lists(self, partition):
        apps = [app for app in self.apps.values() if app["partition"] == partition]
        children = [{"queuename": path} for path in {"root.a", *(app["queueName"] for app in apps)}]
        return {
            "queues": {"queuename": "root", "maxResource": {"vcore": 8000}, "children": children},
            "nodes": self.nodes,
            "applications/rejected": self.rejected,
            "applications/active": [
                app | {kind: list(app[kind].values()) for kind in ("requests", "allocations")} for app in apps
            ],
        }


class Companion:
    def __init__(self, server, core):
        self.server, self.core = server, core

    def page_when(self, holds, what):
        return wait_for(lambda: page if holds(page := self.server.page()) else None, what)

    def stale_page(self):
        return self.page_when(lambda page: page.value("sched_stale") == 1, "the companion to be stale")

    def settled_page(self, path="/ws/v1/partitions", requests=4):
        """The page after a whole sweep, or with the events' path a whole poll, that began from now on."""
        # A sweep asks for the partitions twice, and the next one's request shows that it has ended.
        wanted = self.core.requests[path] + requests
        wait_for(lambda: self.core.requests[path] >= wanted, f"requests for {path}")
        return self.page_when(lambda page: page.value("sched_stale") == 0, "the companion to be current")

    def swept_page(self):
        """Likewise, beside a core that does not count its requests."""
        for _ in range(3):
            page = self.page_after_a_change("sched_last_sweep_time_seconds")
        return page

    def page_after_a_change(self, name):
        last = self.server.page().value(name) or 0
        return self.page_when(lambda page: (page.value(name) or 0) > last + 0.001, f"{name} to rise")

    def alerts(self):
        """The warnings that would fire if all stayed as it is."""
        before = self.server.page()
        if before.value("sched_stale"):
            return forecast.alerts(before, before, 1)
        time.sleep(0.5)
        after = self.swept_page()
        clock = (
            "sched_oldest_wait_seconds" if after.value("sched_oldest_wait_seconds") else "sched_last_sweep_time_seconds"
        )
        return forecast.alerts(before, after, after.value(clock) - before.value(clock))

    def look_up(self, text):
        """The tasks that the status page finds by an id, an application or a name, by their names."""
        report = json.loads(self.server.request(f"/status?{urlencode({'find': text})}").body)
        return {task["name"]: task for task in report["tasks"]}


def by(label, page, name, **labels):
    """The samples that are not 0, by one of their labels."""
    return {its[label]: value for its, value in page.select(name, **labels) if value}


def in_queue(page, name, queue, **labels):
    return page.value(f"sched_queue_{name}", partition="default", queue=queue, **labels) or 0


def counts(page):
    return page.value("sched_allocations_total"), page.value("sched_releases_total")


def outside_a_pod():
    """The environment, less what would have the companion watch a cluster in which the tests happen to run."""
    return {name: value for name, value in os.environ.items() if not name.startswith("KUBERNETES_")}


@contextlib.contextmanager
def companion(core, *flags, program=(COMPANION,), **options):
    """Later flags override the quick polling that is set here."""
    quick = ["--poll-interval", "20ms", "--sweep-interval", "40ms", "--timeout", "60s"]
    command = [*program, "--yunikorn", f"http://127.0.0.1:{core.port}", "--listen", "127.0.0.1:0", *quick, *flags]
    with serving(*command, env=outside_a_pod(), **options) as server:
        yield Companion(server, core)
