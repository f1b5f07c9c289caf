"""`replay --every`, and the way from its output to the alerts that would have fired."""

import os
import re
import subprocess
from itertools import groupby

import pytest
from prometheus_client.openmetrics.parser import text_string_to_metric_families as parse_openmetrics

from support.page import Page
from support.programs import PATIENCE, ROOT, run

# Series and families come, go and come back, and names hold what the format escapes.
LOG = r"""
1700000000.5 task t a"}\#é pending cpu=1
1700000000.5 set gone max cpu=2
1700000060.5 task t a"}\#é running
1700000070   remove gone
1700000130   latency scheduling_cycle 2000000
1700000190   set gone max cpu=2
1700000190   task u later running gpu=1
1700000250   task t a"}\#é finished
"""
SCRAPES = [1700000000.5 + 60 * minute for minute in range(5)] + [1700000250]


def scrapes_of(replay, log, *options):
    """Each time's samples, once it has seen that no family or series is interleaved with another."""
    done = replay.run(log, *options)
    assert done.returncode == 0 and done.stdout.endswith(b"# EOF\n"), done.stderr
    lines = done.stdout.decode().splitlines(keepends=True)
    points = [line.rsplit(" ", 2) for line in lines if not line.startswith("#")]
    metrics = [re.sub(r'_(bucket|sum|count)\b|,?le="[^"]*"|[{}]', "", series) for series, _, _ in points]
    for names in [line for line in lines if line.startswith("# TYPE")], [name for name, _ in groupby(metrics)]:
        assert len(names) == len(set(names))

    # The strict parser takes a histogram's second point for a repetition, so it gets one time's lines at once.
    def page_at(time):
        text = "".join(line for line in lines if line.startswith("#") or line.endswith(f" {time}"))
        return Page(text, parse_openmetrics)

    return {float(time): page_at(time).samples for time in {time for _, _, time in points}}


def but_memory(samples):
    """Pages leave their mark on what the library holds."""
    return {key: value for key, value in samples.items() if "_bytes" not in key[0] + str(key[1])}


def test_each_scrape_is_the_page_of_its_time(replay):
    scrapes = scrapes_of(replay, LOG, "--every", "60")
    assert sorted(scrapes) == SCRAPES
    for time, samples in scrapes.items():
        assert but_memory(samples) == but_memory(replay.page(LOG, "--until", str(time)).samples)


@pytest.mark.parametrize(
    ("log", "until", "times"),
    [
        ("", [], [0]),
        ("5 tick\n125 tick\n", [], [5, 65, 125]),
        ("5 tick\n65.001 tick\n", [], [5, 65]),
        ("5 tick\n999 tick\n", ["--until", "70"], [5, 65, 70]),
        ("5 tick\n", ["--until", "3"], [3]),
    ],
)
def test_scrapes_go_from_the_first_event_to_the_end(replay, log, until, times):
    assert sorted(scrapes_of(replay, log, "--every", "60", *until)) == times


@pytest.mark.parametrize(
    ("options", "log", "status", "cause"),
    [
        (["--every", "0"], "", 1, "0.01"),
        (["--every", "-60"], "", 1, "0.01"),
        (["--every", "1m"], "", 1, "1m"),
        (["--every", "60", "--listen", "127.0.0.1:0"], "", 2, "usage"),
        (["--every", "60"], "0 tick\n120 dance\n", 1, "line 2"),
        (["--every", "60"], "0 dimension user\n1700000000 tick\n", 1, "line 2: --every would take 28333334 scrapes"),
    ],
)
def test_a_refusal_prints_no_scrape(replay, options, log, status, cause):
    done = replay.run(log, *options)
    assert (done.returncode, done.stdout) == (status, b"")
    assert cause in done.stderr.decode()


def test_memory_does_not_grow_with_the_scrapes(replay, tmp_path):
    def peak_kib(minutes):
        (tmp_path / "log").write_text(f"0 task t q running cpu=1\n0 task u q pending\n{minutes * 60} tick\n")
        with subprocess.Popen([replay.program, "--every", "60", tmp_path / "log"], stdout=subprocess.PIPE) as process:
            # It prints once it has taken all scrapes, and then waits for us to read on.
            process.stdout.read(1)
            with open(f"/proc/{process.pid}/status") as status:
                peak = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])
            return peak, len(process.stdout.read()) // 1024

    (few, _), (many, printed) = peak_kib(1500), peak_kib(3000)
    assert many - few < printed / 20


RULES = """
groups:
  - name: tried
    rules:
      - {record: "queue:waiting", expr: 'sched_queue_tasks{state="pending"} > 0'}
      - {alert: Waits, expr: "queue:waiting", for: 3m, labels: {severity: warning}}
      - {alert: Lingers, expr: 'sched_tasks{state="pending"} > 0', keep_firing_for: 5m}
"""


def past_alerts(replay, folder, log, rules, every="60"):
    (folder / "day.om").write_bytes(replay.run(log, "--every", every).stdout)
    run("promtool", "tsdb", "create-blocks-from", "openmetrics", "day.om", "blocks", cwd=folder)
    command = [ROOT / "tools/past_alerts.py", folder / "blocks", rules]
    return subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE, env=os.environ | {"TZ": "EST"})


def test_past_alerts_applies_the_rules_times(replay, tmp_path):
    (tmp_path / "rules.yml").write_text(RULES)
    minutes = [(0, "running"), (1, "pending"), (3, "running"), (5, "pending"), (10, "running"), (30, "pending")]
    log = "".join(f'{1700000040 + 60 * minute} task t q"\\é {state}\n' for minute, state in minutes)
    done = past_alerts(replay, tmp_path, log, tmp_path / "rules.yml")
    assert done.stdout.splitlines() == [
        '2023-11-14 22:15Z for 14 min: Lingers{state="pending"}',
        r'2023-11-14 22:22Z for 2 min: Waits{queue="q\"\\é",severity="warning",state="pending"}',
        '2023-11-14 22:44Z for 1 min: Lingers{state="pending"}',
    ], done.stderr


def test_past_alerts_refuses_a_history_with_too_few_scrapes(replay, tmp_path):
    (tmp_path / "rules.yml").write_text(RULES)
    done = past_alerts(replay, tmp_path, "0 tick\n900 tick\n", tmp_path / "rules.yml", every="300")
    assert done.returncode == 1 and "--every 60" in done.stderr


def test_past_alerts_names_a_starved_queue_and_not_its_ancestors(replay, tmp_path):
    log = "".join(f"0 set {path} guaranteed gpu=4\n" for path in ("a", "a.b", "a.b.c"))
    log += "0 set - total gpu=8\n0 task hog other running gpu=8\n0 task t a.b.c pending gpu=4\n1200 tick\n"
    done = past_alerts(replay, tmp_path, log, ROOT / "monitoring/alerts.yml")
    assert re.findall(r'SchedulerQueueStarved.queue="(.*?)"', done.stdout) == ["a.b.c"], done.stderr


def test_the_docs_three_commands_find_a_hog(tmp_path):
    section = (ROOT / "docs/replay.md").read_text().split("## Trying the alerts on a history")[1]
    log, session = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    (tmp_path / "day.events").write_text(log)
    for folder in "build", "tools", "monitoring":
        (tmp_path / folder).symlink_to(ROOT / folder)
    commands = re.findall(r"^\$ (.*)", session, re.MULTILINE)
    printed = run("bash", "-ec", "\n".join(commands), cwd=tmp_path)
    assert len(commands) == 3
    assert printed.splitlines()[-1] == session.splitlines()[-1]
