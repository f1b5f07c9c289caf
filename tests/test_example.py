"""The example scheduler, which is what `make run` starts."""

import signal
import socket
import subprocess

from support.programs import PATIENCE, ROOT, serving, wait_for
from support.prometheus import promtool_check


def test_make_run_serves_until_ctrl_c():
    with serving("make", "run", "ADDR=127.0.0.1:0", cwd=ROOT) as server:
        wait_for(lambda: server.page().value("sched_tasks_entered_total", state="finished"), "a job to finish")
        page = server.page()
        promtool_check(page.text)
        assert page.value("sched_latency_seconds_count", operation="scheduling_cycle") > 1
        assert page.value("sched_leader") == 1
        assert {count for _, count in page.select("sched_refused_total")} == {0}
        assert server.request("/history").status == 200
        server.stop(signal.SIGINT)
    socket.create_server((server.host, server.port)).close()


def test_the_example_shows_who_waits_why_and_who_has_the_gpus():
    training, batch, notebooks = "root.research.training", "root.production.batch", "root.research.notebooks"
    with serving(ROOT / "build/scheduler", "127.0.0.1:0") as server:
        for obstacle in ("barred", "too_large", "limit", "fragmented"):
            wait_for(lambda name=obstacle: server.page().value("sched_obstacle_seconds_total", obstacle=name), obstacle)
        page = server.page()
    assert page.value("sched_queue_shortfall", queue=training, promise="guaranteed", resource="gpu") > 0
    assert page.value("sched_queue_borrowed", queue=batch, resource="gpu") > 0
    assert page.value("sched_queue_starved_seconds_total", queue=training) > 0
    assert page.value("sched_queue_oldest_wait_seconds", queue=training) > 40 * 60
    assert page.value("sched_queue_waiting_seconds_total", queue=training, cause="placement") > 0
    assert page.value("sched_queue_waiting_seconds_total", queue=batch, cause="queue_limit") > 0
    assert page.value("sched_preemption_pairs_total", queue=batch, by="root.production.serving") > 0
    assert page.value("sched_by_user_resource_seconds_total", queue=notebooks, user="ann", resource="gpu") > 0
    assert page.value("sched_shape_fits", shape="8-gpu") == 0 < page.value("sched_shape_fits", shape="1-gpu")
    assert page.value("sched_nodes", state="draining") == 1


def test_the_example_ends_cleanly_and_explains_a_port_in_use():
    program = ROOT / "build/scheduler"
    with serving(program, "127.0.0.1:0") as server:
        second = subprocess.run([program, server.address], capture_output=True, text=True, timeout=PATIENCE)
        assert second.returncode == 1 and f"cannot listen on {server.address}" in second.stderr
        assert server.stop(signal.SIGINT) == 0
