"""The exporter in a real process, serving a large page to good scrapers and unruly ones."""

import contextlib
import gzip
import os
import re
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.host import hosting
from support.programs import PATIENCE, ROOT, run, wait_for

QUEUES = 3000
CLIENTS = 300


@pytest.fixture(scope="module")
def large(replay):
    states = ["pending cpu=1 memory=2", "running"]
    tasks = (f"1 task {n} root.department{n % 30}.team{n} {state}\n" for n in range(QUEUES) for state in states)
    with replay.listen("".join(tasks)) as server:
        yield server
        assert server.stop() == 0


def status_of(server, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


def descriptors(server):
    names = []
    for path in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            names.append(os.readlink(path))
    return names


def wait_for_clients_to_go(server):
    wait_for(lambda: sum("socket:" in name for name in descriptors(server)) == 1, "only the listener to be left")


def connect(server, request=b""):
    client = socket.create_connection((server.host, server.port), timeout=PATIENCE)
    with contextlib.suppress(ConnectionError):
        client.sendall(request)
    return client


def test_methods_routes_and_gzip(replay):
    with replay.listen("1 message hello\n") as server:
        page = server.request()
        assert page.headers["Content-Type"].startswith("text/plain; version=0.0.4")
        packed = server.request(headers={"Accept-Encoding": "gzip"})
        assert (packed.headers["Content-Encoding"], gzip.decompress(packed.body)) == ("gzip", page.body)
        head = server.request(method="HEAD")
        assert (head.status, int(head.headers["Content-Length"])) == (200, len(page.body))
        assert server.request("/nowhere").status == 404
        refused = server.request(method="POST")
        assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")


def test_the_probe_of_liveness_needs_no_token_and_builds_no_page():
    pulls = []
    with hosting(token="sesame") as host:
        host.pull_gauge("pulled", lambda: pulls.append(1) or 1)
        probe = host.server.request("/healthz")
        assert (probe.status, probe.body, host.respond(target="/healthz"), pulls) == (200, b"ok\n", (200, b"ok\n"), [])
        page = host.server.request(headers={"Authorization": "Bearer sesame"})
        assert (page.headers["Cache-Control"], pulls) == ("no-store", [1])
        host.library.schedm_registry_close(host.registry)
        assert host.server.request("/healthz").status == 503


def in_a_network_of_its_own(script):
    """Runs Python where "every interface" is loopback alone, and gives what it printed."""
    if subprocess.run(["unshare", "-rn", "test", "-e", "/proc/sys/net/ipv6/bindv6only"]).returncode != 0:
        pytest.skip("this machine gives no network namespace with IPv6")
    loopback_up = """
import fcntl, socket, struct
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sh22x", b"lo", UP))
"""
    return run("unshare", "-rn", sys.executable, "-c", loopback_up + script, cwd=ROOT / "tests")


def test_every_interface_means_both_families_whatever_the_system_prefers(replay):
    script = f"""
import pathlib
from support.programs import Replay, Server
pathlib.Path("/proc/sys/net/ipv6/bindv6only").write_text("1")
with Replay({str(replay.program)!r}).listen("", address=":0") as server:
    print([Server(None, host, server.port).request().status for host in ("127.0.0.1", "::1")])
"""
    assert in_a_network_of_its_own(script) == "[200, 200]\n"


def test_beyond_loopback_ids_need_a_token_or_the_operators_word():
    script = """
from support.host import PUBLIC_IDS, SHOW_TASK_IDS, hosting
for options in ({}, {"token": "sesame"}, {"flags": PUBLIC_IDS}):
    with hosting({"flags": SHOW_TASK_IDS}, address=":0", **options) as host:
        host.wait("secret", "q")
        ask = lambda query: host.server.request(f"/status?{query}", {"Authorization": "Bearer sesame"}).body
        print(*(b"secret" in page for page in (ask(""), ask("find=secret"), host.respond(target="/status")[1])))
"""
    assert in_a_network_of_its_own(script).splitlines() == ["False False True", "True True True", "True True True"]


@pytest.mark.parametrize(("view", "path"), [("yarn", "/jmx"), ("yunikorn", "/ws/v1/history/apps")])
def test_a_page_of_another_origin_can_read_nothing(replay, view, path):
    with replay.listen("", "--view", view) as server:
        for target in (path, "/status", "/metrics"):
            reply = server.request(target, {"Origin": "http://elsewhere.example"})
            assert reply.status == 200 and not [name for name in reply.headers if name.startswith("Access-Control")]
            assert server.request(target, {"Host": f"elsewhere.example:{server.port}"}).status == 421


GET = b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"
UNRULY = {
    "silent": lambda _: b"",
    "stalled": lambda _: GET[:-2],
    "never-reading": lambda _: GET,
    "never-reading-each-its-own-page": lambda n: GET.replace(b"/metrics", b"/metrics?%d" % n),
    "pipelining": lambda _: GET * 200,
    "endless-header": lambda _: GET[:-2] + b"X: " + b"x" * 50_000,
    "vast-body": lambda _: GET[:-2] + b"Content-Length: %d\r\n\r\n" % 2**50,
}


@pytest.mark.parametrize("kind", UNRULY)
def test_a_good_scrape_gets_through_hundreds_of_unruly_clients(large, kind):
    wait_for_clients_to_go(large)
    began = time.monotonic()
    large.request()
    # The promise is for an optimised build on a quiet machine; a slower one gets the time of a few pages.
    allowed = max(3, 12 * (time.monotonic() - began))
    threads = status_of(large, "Threads")
    with contextlib.ExitStack() as clients:
        for number in range(CLIENTS):
            clients.enter_context(connect(large, UNRULY[kind](number)))
        began = time.monotonic()
        reply = large.request()
        took = time.monotonic() - began
        assert reply.status == 200 and b'\nsched_tasks{state="running"} %d\n' % QUEUES in reply.body
        assert took < allowed
        assert status_of(large, "Threads") == threads <= 5
    wait_for_clients_to_go(large)
    peak_kb = status_of(large, "VmHWM")
    print(f"{kind}: {len(reply.body) / 1e6:.1f} MB page in {took:.2f} s, peak so far {peak_kb / 1000:.0f} MB")
    assert peak_kb < 200_000


def test_clients_that_leave_unread_leave_no_descriptors(large):
    wait_for_clients_to_go(large)
    before = sorted(descriptors(large))
    for _ in range(200):
        connect(large, GET).close()
    assert large.request().status == 200
    wait_for(lambda: sorted(descriptors(large)) == before, "the descriptors to be given back")


def test_the_kernel_holds_little_for_a_client_that_never_reads(large):
    with connect(large, GET) as client:
        client.recv(1, socket.MSG_PEEK)
        large.request()
        ends = rf":{large.port:04X} \w+:{client.getsockname()[1]:04X} \w+ (\w+):"
        assert 0 < int(re.search(ends, Path("/proc/net/tcp").read_text())[1], 16) < 1_000_000


def test_a_burst_of_clients_fits_in_the_backlog(replay):
    with replay.listen("") as server, contextlib.ExitStack() as stack:
        server.process.send_signal(signal.SIGSTOP)
        clients = [stack.enter_context(connect(server)) for _ in range(CLIENTS)]
        server.process.send_signal(signal.SIGCONT)
        clients[-1].sendall(GET)
        assert clients[-1].recv(12) == b"HTTP/1.1 200"


def test_running_out_of_descriptors_costs_no_spinning_and_no_port(replay):
    def cpu_seconds():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    with replay.listen("") as server:
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        with connect(server, GET) as client:
            before = cpu_seconds()
            time.sleep(1)
            assert cpu_seconds() - before < 0.2
            resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, limits)
            assert client.recv(12) == b"HTTP/1.1 200"
        assert server.page().value("sched_exporter_failures_total", cause="accept") == 1
