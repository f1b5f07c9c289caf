"""What every replay program must do, whichever binding it is written against."""

import gzip
import signal
import subprocess

import pytest

from support.page import Page
from support.programs import PATIENCE

EVERY_EVENT = """\
# One of each.
100 set - total cpu=64 memory=1e3
100 set root.a max cpu=8 gpu=1
100 set root.a max cpu=6
100 add root.b pending cpu=2.5
100 add root.b pending cpu=-1
100 set root.gone guaranteed cpu=1

101 app job root.a running
101 task one root.a pending cpu=0.1 x.io/gpu=2
101 task two root.a pending cpu=4
103.5 task one root.a running
104 remove root.gone
104 remove root.never
104 status failed agent out_of_memory
104 message héllo"\\
104 latency scheduling 1500000000
113.5 tick
"""


@pytest.fixture(scope="module")
def every_event(each_replay):
    return each_replay.page(EVERY_EVENT)


@pytest.mark.parametrize("trace", ["google-2011", "alibaba-gpu-2023"])
def test_a_production_trace_gives_its_expected_samples(each_replay, shared, trace):
    page = each_replay.page(gzip.decompress((shared / "traces" / f"{trace}.events.gz").read_bytes()))
    expected = Page((shared / "traces" / f"{trace}.expected").read_text()).samples
    names = {name for name, _ in expected}
    shown = {key: value for key, value in page.samples.items() if key[0] in names and value != 0}
    assert shown == pytest.approx(expected, rel=1e-9, abs=0)
    if trace == "alibaba-gpu-2023":
        gauges = ["sched_tasks", "sched_queue_tasks", "sched_resource", "sched_queue_resource"]
        assert {value for name in gauges for _, value in page.select(name)} == {0}


def test_each_event_makes_its_call(every_event):
    value = every_event.value
    assert value("sched_start_time_seconds") == 100
    assert value("sched_resource", state="total", resource="memory") == 1000
    assert value("sched_queue_resource", queue="root.a", state="max", resource="cpu") == 6
    assert value("sched_queue_resource", queue="root.a", state="max", resource="gpu") == 0
    assert value("sched_queue_resource", queue="root", state="pending", resource="cpu") == 5.5
    assert value("sched_queue_resource", queue="root.a", state="allocated", resource="x.io/gpu") == 2
    assert value("sched_queue_apps", queue="root.a", state="running") == 1
    assert value("sched_tasks", state="running") == 1
    assert value("sched_queue_wait_seconds_sum", queue="root.a") == 2.5
    assert value("sched_oldest_wait_seconds") == 12.5
    assert value("sched_resource_seconds_total", resource="x.io/gpu") == 20
    assert value("sched_task_statuses_total", state="failed", source="agent", reason="out_of_memory") == 1
    assert value("sched_messages_total", type='héllo"\\') == 1
    assert value("sched_latency_seconds_sum", operation="scheduling") == 1.5
    assert {labels["queue"] for labels, _ in every_event.select("sched_queue_info")} == {"root", "root.a", "root.b"}
    assert {value for _, value in every_event.select("sched_refused_total")} == {0}


SAVED_AS = {
    "crlf": EVERY_EVENT.replace("\n", "\r\n"),
    "bom": "\ufeff" + EVERY_EVENT,
    "tabs": EVERY_EVENT.replace(" ", "\t"),
    "padded": " " + EVERY_EVENT.replace(" ", "  \t").replace("\n", " \n\t"),
    "no-last-newline": EVERY_EVENT.rstrip(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_log_was_saved_changes_nothing(each_replay, every_event, form):
    assert each_replay.page(SAVED_AS[form]).text == every_event.text


def test_times_are_exact_to_the_nanosecond(each_replay):
    page = each_replay.page("1700000000.000000001 task t q pending\n1700000000.000000004 task t q running\n")
    assert page.value("sched_wait_seconds_sum") == pytest.approx(3e-9, rel=1e-12, abs=0)


def test_a_log_with_no_events_gives_a_page(each_replay):
    assert each_replay.page("# nothing\n\n").value("sched_refused_total", reason="unknown_task") == 0


def test_a_long_line_is_read_whole(each_replay):
    amounts = " ".join(f"{'r' * 100}{number}={number}" for number in range(1000))
    page = each_replay.page(f"1 set - total {amounts}\n")
    assert sum(value for _, value in page.select("sched_resource", state="total")) == sum(range(1000))


def test_an_ending_registers_no_queue_and_no_resource(each_replay):
    many_types = " ".join(f"unseen{number}=1" for number in range(2000))
    page = each_replay.page(
        "1 task t home running cpu=1\n"
        "1 app a home running\n"
        f"2 task t unseen.one finished {many_types}\n"
        "2 app a unseen.two completed\n"
        f"3 task t unseen.three killed {many_types}\n"
        "3 app a unseen.four killed\n"
    )
    assert "unseen" not in page.text
    assert page.value("sched_queue_tasks_entered_total", queue="home", state="finished") == 1
    assert page.value("sched_queue_apps_entered_total", queue="home", state="completed") == 1
    assert page.value("sched_refused_total", reason="unknown_task") == 1
    assert page.value("sched_refused_total", reason="unknown_app") == 1


def test_a_removed_queue_can_come_back(each_replay):
    page = each_replay.page(
        "1 task t a.b running cpu=1\n1 set a.b max cpu=9\n2 remove a\n3 task u a.b running cpu=2\n3 set a.b max gpu=1\n"
    )
    shown = {(labels["state"], labels["resource"]): n for labels, n in page.select("sched_queue_resource", queue="a.b")}
    assert {key: amount for key, amount in shown.items() if amount} == {("allocated", "cpu"): 2, ("max", "gpu"): 1}


# A bad line, and something that its error must mention.
BAD_LINES = [
    (b"soon tick", b"soon"),
    (b"-6 tick", b"-6"),
    (b"6,5 tick", b"6,5"),
    (b"6e1 tick", b"6e1"),
    (b"6.0000000001 tick", b"6.0000000001"),
    (b"99999999999999999999 tick", b"99999999999999999999"),
    (b"4.999999999 tick", b"time"),
    (b"6", b"event"),
    (b"6 dance", b"dance"),
    (b"6 tick tock", b"tick"),
    (b"6 task t q", b"task"),
    (b"6 task t q dancing", b"dancing"),
    (b"6 task t a..b running", b"empty"),
    (b"6 task t q running cpu", b"cpu"),
    (b"6 task t q running cpu=", b"cpu"),
    (b"6 task t q running cpu=1,5", b"1,5"),
    (b"6 task t q running cpu=0x10", b"0x10"),
    (b"6 task t q running cpu=1d", b"1d"),
    (b"6 task t q running cpu=1_0", b"1_0"),
    (b"6 task t q running cpu=NaN", b"NaN"),
    (b"6 task t q finished cpu=lots", b"lots"),
    (b"6 task t q running cpu=1e999", b""),
    (b"6 task t q running =1", b""),
    (b"6 app a q running cpu=1", b"app"),
    (b"6 set q dancing cpu=1", b"dancing"),
    (b"6 add q pending", b"add"),
    (b"6 remove", b"remove"),
    (b"6 remove -", b"cluster"),
    (b"6 status failed agent", b"status"),
    (b"6 message \xff", b"UTF-8"),
    (b"6 message a\0b", b"NUL"),
    (b"# lines that end in CR alone\r6 tick", b"carriage return"),
    (b"6 latency op -1", b"-1"),
    (b"6 latency op 1.5", b"1.5"),
    (b"6 latency op 18446744073709551616", b"18446744073709551616"),
]


@pytest.mark.parametrize(("line", "cause"), BAD_LINES, ids=[ascii(line)[2:-1] for line, _ in BAD_LINES])
def test_a_bad_line_ends_the_run_with_its_number_and_cause(each_replay, line, cause):
    done = each_replay.run(b"# comment\n\n5 tick\n" + line + b"\n7 tick\n")
    assert (done.returncode, done.stdout) == (1, b"")
    _, number, message = done.stderr.partition(b"line 4: ")
    assert number and message.strip() and cause in message, done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([], 2, "usage"),
        (["--listen"], 2, "usage"),
        (["--colour", "-"], 2, "usage"),
        (["-", "-"], 2, "usage"),
        (["--view", "borg", "-"], 1, "borg"),
        (["--listen", "nonsense", "-"], 1, "nonsense"),
        (["no-such-file"], 1, "no-such-file"),
        (["."], 1, "directory"),
    ],
)
def test_bad_arguments_are_explained(each_replay, arguments, status, cause):
    done = subprocess.run([each_replay.program, *arguments], input="", capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_listen_serves_the_same_page_until_a_signal(each_replay, every_event, how):
    with each_replay.listen(EVERY_EVENT) as server:
        assert server.page().samples.items() >= every_event.samples.items()
        assert server.stop(how) == 0
