"""docs/tutorial.md, followed as a reader would, but on free ports and with the library that is already built."""

import contextlib
import json
import re
import socket
import subprocess
import textwrap

from support.programs import ROOT, Server, run, serving, wait_for

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()


def blocks(language, text):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_its_code_is_the_toys():
    toy = (ROOT / "examples/tutorial/toy.cpp").read_text()
    shown = blocks("cpp", TUTORIAL)
    assert shown and [block for block in shown if textwrap.indent(block, "    ") not in toy] == []


def test_it_leads_to_a_starved_queue_and_an_alert_that_fires_and_resolves(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        toy_port, prometheus_port = first.getsockname()[1], second.getsockname()[1]

    def on_free_ports(text):
        return re.sub(":9464|:9091", lambda port: f":{toy_port if port[0] == ':9464' else prometheus_port}", text)

    for folder in "build", "examples/tutorial":
        (tmp_path / folder).mkdir(parents=True)
    for folder in "include", "monitoring", "build/lib":
        (tmp_path / folder).symlink_to(ROOT / folder)
    for file in (ROOT / "examples/tutorial").iterdir():
        (tmp_path / file.relative_to(ROOT)).write_text(on_free_ports(file.read_text()))
    text = on_free_ports(TUTORIAL)
    _make, compile_toy, start_toy, write_rules, start_prometheus, mend = "".join(blocks("sh", text)).splitlines()
    curl, *printed = blocks("console", text)[0].removeprefix("$ ").splitlines()
    run("bash", "-ec", f"{compile_toy}\n{write_rules}", cwd=tmp_path)

    def firing():
        assert process.poll() is None
        with contextlib.suppress(ConnectionRefusedError):
            reply = Server(process, "127.0.0.1", prometheus_port).request("/api/v1/alerts")
            alerts = json.loads(reply.body)["data"]["alerts"] if reply.status == 200 else []
            return [alert for alert in alerts if alert["state"] == "firing"]

    with subprocess.Popen(start_prometheus.split(), cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            with serving(*start_toy.split(), cwd=tmp_path) as toy:
                (alert,) = wait_for(firing, "the alert")
                assert run("bash", "-c", f"no_proxy=127.0.0.1 {curl}").splitlines() == printed
                assert '"full"' in toy.request("/status?find=training").body.decode()
            assert alert["labels"]["alertname"] == "SchedulerQueueStarved"
            assert f"> {' '.join(alert['annotations']['summary'].split())}\n" in text
            with serving(*mend.split(), cwd=tmp_path) as toy:
                wait_for(lambda: toy.page().value("sched_tasks", state="running") == 2, "both jobs to start")
                wait_for(lambda: firing() == [], "the alert to resolve")
        finally:
            process.kill()
