"""What a page costs its host, and how a scraper asks for less."""

import contextlib
import gzip
import http.client
import itertools
import os
import re
import resource
import subprocess
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.host import PENDING, hosting
from support.programs import PATIENCE, ROOT, serving, wait_for

MIB = 1 << 20
PROTOBUF = "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited"
SMALL = """\
0 task one root.a.x pending cpu=1
0 task two root.b pending cpu=2
5 task one root.a.x running
5 message hello
5 latency bind 1000
"""


@pytest.fixture(scope="module")
def small(replay):
    with replay.listen(SMALL, "--view", "yunikorn") as server:
        yield server


def only(page, is_kept):
    return {(name, labels): value for (name, labels), value in page.samples.items() if is_kept(name, dict(labels))}


@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ("name[]=sched_tasks", "sched_tasks"),
        (
            "name%5B%5D=sched_queue_tasks&name[]=sched_messages_total&name[]=absent",
            "sched_(queue_tasks|messages_total)",
        ),
        ("name[]=sched_messages&name[]=sched_allocations", "sched_(messages|allocations)_total"),
        ("name[]=sched_latency_seconds", "sched_latency_seconds_.*"),
        ("name[]=sched_wait_seconds_count", "sched_wait_seconds_.*"),
    ],
)
def test_names_select_whole_families(small, query, pattern):
    expected = only(small.page(), lambda name, _: re.fullmatch(pattern, name))
    assert expected and small.page(f"/metrics?{query}").samples == expected


def test_names_select_in_each_format_and_in_a_view(small):
    assert small.request("/metrics?name[]=sched_tasks_sum&name[]=sched").body == b""
    assert small.request("/metrics?name[]=", {"Accept": "application/openmetrics-text"}).body == b"# EOF\n"
    protobuf = small.request("/metrics?name[]=sched_tasks", {"Accept": PROTOBUF}).body
    assert re.findall(rb"sched_\w+", protobuf) == [b"sched_tasks"]
    name = "yunikorn_queue_resource"
    expected = only(small.page("/ws/v1/metrics"), lambda found, _: found == name)
    assert expected and small.page(f"/ws/v1/metrics?name[]={name}").samples == expected


@pytest.mark.parametrize("depth", [0, 1, 2, 3, 99])
def test_depth_leaves_out_deeper_queues_but_not_their_part_of_the_sums(small, depth):
    expected = only(small.page(), lambda _, labels: "queue" not in labels or labels["queue"].count(".") < depth)
    assert small.page(f"/metrics?depth={depth}").samples == expected


@pytest.mark.parametrize("depth", ["", "-1", "1.5", "two"])
def test_a_bad_depth_is_refused(small, depth):
    reply = small.request(f"/metrics?depth={depth}")
    assert reply.status == 400 and b"depth must be a whole number" in reply.body


def test_the_docs_example_of_a_selection_has_series_and_none_that_an_alert_reads(replay):
    names = re.search(r"name\[]: \[(.*)]", (ROOT / "docs/exporter.md").read_text())[1].split(", ")
    with replay.listen("0 dimension user\n0 task t q running cpu=1 user:ann\n9 tick") as server:
        page = server.page("/metrics?depth=2" + "".join(f"&name[]={name}" for name in names))
    assert {name for name, _ in page.samples} == set(names)
    assert not set(names) & set(re.findall(r"sched_\w+", (ROOT / "monitoring/alerts.yml").read_text()))


def ordinary_queues(count):
    """Each has 4 types, a guarantee, a max, a waiting task and a running one."""
    for number in range(count):
        queue = f"root.department{number % 100}.team{number}"
        amounts = f"cpu={number % 61 + 1} memory={number * 7919 % 10**6 + 1}e6 gpu={number % 7 + 1} disk={number + 1}"
        # Each move of the clock can cost a pass over all queues, so there are few.
        at = number * 100 // count
        yield f"{at} set {queue} guaranteed {amounts}\n{at} set {queue} max {amounts}\n"
        yield f"{at} task w{number} {queue} pending {amounts}\n{at} task r{number} {queue} running {amounts}\n"


def test_a_queue_costs_what_the_docs_say(replay):
    types, sets, limits, live_states, all_states, causes, obstacles = 4, 4, 2, 2, 7, 1, 1
    page = replay.page("".join(ordinary_queues(1)))
    series = only(page, lambda _, labels: labels.get("queue") == "root.department0.team0")
    assert len(series) == types * (sets + limits + 2) + live_states + all_states + 2 * (causes + obstacles) + 27 == 72


def test_gzip_is_no_larger_than_that_of_gzip_1(replay):
    with replay.listen("".join(ordinary_queues(500))) as server:
        packed = server.request(headers={"Accept-Encoding": "gzip"}).body
    page = gzip.decompress(packed)
    assert len(page) > 2_000_000
    assert len(packed) <= len(subprocess.run(["gzip", "-1"], input=page, capture_output=True, check=True).stdout)


def peak_bytes(server):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


def test_overlapping_scrapes_of_many_queues_fit_in_a_gibibyte_of_address_space(replay, tmp_path):
    queues = int(os.environ.get("PAGE_QUEUES", 8000))
    log = tmp_path / "log"
    log.write_text("".join(ordinary_queues(queues)))
    both = threading.Barrier(2, timeout=PATIENCE)

    def scrape(headers):
        """A plain scrape pauses once both have begun, so that their pages overlap and their clients fall behind."""
        with contextlib.closing(http.client.HTTPConnection(server.host, server.port, timeout=PATIENCE)) as client:
            client.request("GET", "/metrics", headers=headers)
            reply = client.getresponse()
            if not headers:
                both.wait()
                time.sleep(0.5)
            assert reply.status == 200, reply.read()
            unpack = zlib.decompressobj(zlib.MAX_WBITS + 16).decompress if headers else bytes
            length, found, end = 0, 0, b""
            while piece := reply.read(MIB):
                text = unpack(piece)
                length += len(text)
                lines, _, end = (end + text).rpartition(b"\n")
                found += lines.count(b"sched_queue_info{")
            assert (found, end) == (queues + 101, b"")
            return length

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    with serving(replay.program, "--listen", "127.0.0.1:0", log, preexec_fn=limit) as server:
        before = peak_bytes(server)
        with ThreadPoolExecutor(3) as pool:
            scrapes = [pool.submit(scrape, headers) for headers in ({}, {}, {"Accept-Encoding": "gzip"})]
        health = server.page("/metrics?name[]=sched_exporter_failures_total&name[]=sched_refused_total")
        assert health.samples and not {series for series, count in health.samples.items() if count}
        lengths = [done.result() for done in scrapes]
        growth = peak_bytes(server) - before
        print(
            f"{queues} queues, {before / 1e6:.0f} MB: three pages of {lengths[0] / 1e6:.0f} MB add {growth / 1e6:.0f}"
        )
        assert growth < min(lengths)
        assert server.request(headers={"Accept": PROTOBUF, "Accept-Encoding": "gzip"}).status == 200
        assert server.request("/status").status == 200
        assert server.stop() == 0


TOTALS = "/metrics?name[]=sched_resource"


@pytest.fixture(scope="module")
def deep():
    """Its budget has room for some of its snapshots, with their sums for 900 parents, but not for forty."""
    with hosting({"max_page_bytes": 4 * MIB}) as host:
        for number in range(30):
            host.set(f"top{number}" + ".below" * 30, PENDING, "cpu", 1)
        yield host


def stalled(clients, ask):
    """What `ask(stall)` gives for each client, when none reads on until each has stalled or been refused."""
    arrivals, go_on = threading.Semaphore(0), threading.Event()

    def stall():
        if not go_on.is_set():
            arrivals.release()
            go_on.wait(PATIENCE)

    with ThreadPoolExecutor(clients) as pool:
        replies = [pool.submit(ask, stall) for _ in range(clients)]
        for reply in replies:
            reply.add_done_callback(lambda _: arrivals.release())
        try:
            assert all(arrivals.acquire(timeout=PATIENCE) for _ in range(clients))
        finally:
            go_on.set()
        return [reply.result() for reply in replies]


def test_slow_writers_of_render_keep_no_snapshot_each(deep):
    assert stalled(40, lambda stall: deep.render(TOTALS, stall)) == [0] * 40


@pytest.mark.parametrize("encoding", ["", "gzip"])
def test_slow_clients_of_the_hosts_server_keep_no_snapshot_each(deep, encoding):
    for status, body in stalled(40, lambda stall: deep.respond(stall, target=TOTALS, accept_encoding=encoding)):
        assert status == 200 and (gzip.decompress(body) if encoding else body).endswith(b'"cpu"} 30\n')


def test_slow_clients_threads_keep_no_freed_snapshots_in_their_arenas():
    def resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    def thread_names():
        with contextlib.suppress(OSError):
            return "".join(path.read_text() for path in Path("/proc/self/task").glob("*/comm"))
        return thread_names()

    def ask(stall):
        def arrive():
            resident.append(resident_bytes())
            one_by_one.release()
            stall()

        one_by_one.acquire()
        return host.respond(arrive, target=TOTALS, accept_encoding="gzip")[0]

    one_by_one, resident, budget = threading.Lock(), [], 12 * MIB
    with hosting({"max_page_bytes": budget}) as host:
        for number in range(250):
            host.set(f"top{number}" + ".below" * 30, PENDING, "cpu", 1)
        assert stalled(16, ask) == [200] * 16
    assert resident[-1] - resident[0] < budget
    wait_for(lambda: "schedm-page" not in thread_names(), "the threads to end")


def test_a_slow_reader_that_pins_too_many_copies_is_cut_off_and_reports_go_on():
    def fill(count, amount):
        for number in count:
            host.set(f"q{number}", PENDING, "cpu", amount)

    def change_some():
        """Between two writes of the page."""
        fill(itertools.islice(unchanged, 500), 2)

    with hosting({"max_model_bytes": 8 * MIB}) as host:
        queues = 0
        with pytest.raises(AssertionError, match="max_model_bytes"):
            for queues in itertools.count():
                fill([queues], 1)
        unchanged, over_limit = iter(range(queues)), 6
        assert host.render("/metrics", change_some) == over_limit
        fill(unchanged, 2)
        assert host.server.page().value("sched_resource", state="pending", resource="cpu") == 2 * queues


def test_a_page_that_cannot_fit_gets_503_either_way_and_is_counted():
    with hosting({"max_page_bytes": MIB}) as host:
        for number in range(3000):
            host.set(os.urandom(400).hex(), PENDING, "cpu", number)
        reply = host.server.request(headers={"Accept-Encoding": "gzip"})
        for status, body in [(reply.status, reply.body), host.respond(accept_encoding="gzip")]:
            assert status == 503 and b"max_page_bytes = 1048576" in body
        less = host.server.page("/metrics?depth=0")
        assert less.value("sched_refused_total", reason="max_page_bytes") == 2
        assert host.server.request("/healthz").status == 200


def test_a_pull_gauge_can_ask_for_a_page_while_its_own_is_being_made():
    with hosting({"pull_timeout_ns": PATIENCE * 10**9}) as host:
        host.pull_gauge("nested", lambda: host.respond()[0])
        assert b"\nsched_nested 200\n" in host.respond()[1]
