"""What every replay program must do, whichever binding it is written against."""

import gzip
import math
import signal
import subprocess

import pytest

from support.page import Page
from support.programs import PATIENCE, ROOT
from support.prometheus import promtool_check
from support.worked_logs import missed_samples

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

EVERY_DECLARATION = """\
0 state held paused
0 cause licence limited
0 cause image eligible
0 dimension user rows:1 waits:yes
0 dimension project waits:no
0 ignore vcores
0 partition gpu
0 shape pair gpu=2
0 leader 1
0 set gpu/a guaranteed gpu=8 vcores=1
0 set gpu/a max gpu=+Inf
0 set gpu/b guaranteed gpu=8
0 node n gpu/ active gpu=5/8
0 task t gpu/a pending user:ann:é gpu=1 cause:image vcores=2 project:x count:3 waited:1.5 together:no
0 task u gpu/b pending gpu=1 cause:licence user:bo
0 mark
10 task t/0 gpu/a running from:t
10 task u gpu/b held
10 sweep gpu/ node
10 node m - active gpu=2/4
#= sched_leader 1
#= sched_queue_resource{partition="gpu",queue="a",state="max",resource="gpu"} +Inf
#= sched_queue_starved_seconds_total{partition="gpu",queue="a"} 10
#= sched_queue_starved_seconds_total{partition="gpu",queue="b"} 0
#= sched_waiting_seconds_total{cause="image"} 30
#= sched_waiting_seconds_total{cause="licence"} 10
#= sched_tasks{state="held"} 1
#= sched_by_user_wait_seconds_sum{partition="gpu",queue="a",user="ann:é"} 11.5
#= sched_by_project_wait_seconds_sum{partition="gpu",queue="a",project="x"} 0
#= sched_by_project_tasks{partition="gpu",queue="a",project="x",phase="waiting"} 2
#= sched_by_user_tasks{partition="gpu",queue="b",user="bo",phase="waiting"} 0
#= sched_shape_fits{shape="pair"} 1
#= sched_node_resource{state="capacity",resource="gpu"} 4
"""


@pytest.fixture(scope="module")
def every_event(each_replay):
    return each_replay.page(EVERY_EVENT)


@pytest.mark.parametrize("trace", ["google-2011", "google-2011-users", "alibaba-gpu-2023"])
def test_a_production_trace_gives_its_expected_samples(each_replay, shared, trace):
    page = each_replay.page(gzip.decompress((shared / "traces" / f"{trace}.events.gz").read_bytes()))
    expected = Page((shared / "traces" / f"{trace}.expected").read_text()).samples
    if trace == "google-2011-users":
        expected |= Page((shared / "traces" / f"{trace}.judged").read_text()).samples
    names = {name for name, _ in expected}
    shown = {key: value for key, value in page.samples.items() if key[0] in names and value != 0}
    assert shown == pytest.approx(expected, rel=1e-9, abs=0)
    promtool_check(page.text)
    if trace == "alibaba-gpu-2023":
        gauges = ["sched_tasks", "sched_queue_tasks", "sched_resource", "sched_queue_resource"]
        assert {value for name in gauges for _, value in page.select(name)} == {0}


@pytest.mark.parametrize("folder", ["drift", "ledger", "obstacles", "verdicts"])
def test_each_worked_case_gives_its_samples(each_replay, folder):
    logs = {path.stem: path.read_text() for path in (ROOT / "tests/cases" / folder).glob("*.events")}
    pages = {name: each_replay.page(log) for name, log in logs.items()}
    assert pages
    assert {name: missed for name in logs if (missed := missed_samples(logs[name], pages[name]))} == {}
    for page in pages.values():
        promtool_check(page.text)


def test_a_wrong_or_absent_sample_is_noticed():
    log = "#= right 1\n#= wrong 1\n#= absent 1\n#= zero 0\n#= not_zero 0\n"
    assert len(missed_samples(log, Page("right 1\nwrong 1.001\nnot_zero 1e-12\n"))) == 3


# Corners of the syntax, each with the samples that show its meaning.
CORNERS = {
    "every-declaration": EVERY_DECLARATION,
    "a-slash-or-a-colon-is-plain-until-declared": """
        1 task t gpu/a running user:x=2 a=b=3
        2 partition gpu
        2 task u gpu/a/b running
        2 task v cpu/ running
        #= sched_queue_resource{queue="gpu/a",state="allocated",resource="user:x"} 2
        #= sched_queue_resource{queue="gpu/a",state="allocated",resource="a=b"} 3
        #= sched_queue_tasks{partition="gpu",queue="a/b",state="running"} 1
        #= sched_queue_tasks{queue="cpu/",state="running"} 1
    """,
    "a-removed-partition-comes-back-when-named": """
        1 partition a
        1 partition b
        1 task t a/x running
        1 task u a/y running
        1 task v b/x running
        1 node n b/ active
        2 remove a/x
        2 remove b/
        2 remove b/x
        3 task w b/ running count:4
        #= sched_partition_tasks{partition="a",state="running"} 1
        #= sched_partition_tasks{partition="b",state="running"} 4
        #= sched_queue_tasks{partition="b",queue="x",state="running"} 0
        #= sched_nodes{state="active"} 0
    """,
    "sweeps-use-the-last-mark": """
        1 app old q running
        1 app seen q running
        1 task t q running
        1 node old - active
        2 sweep - task lost
        2 mark
        2 app old q running
        3 mark
        3 app seen q running
        3 node new - active
        3 unnode never
        4 sweep q app killed
        4 sweep - node
        #= sched_apps{state="running"} 1
        #= sched_apps_entered_total{state="killed"} 1
        #= sched_tasks{state="running"} 1
        #= sched_nodes{state="active"} 1
    """,
    "a-negative-wait-or-age-is-zero": """
        100 task a q pending
        100 app a q pending
        110 task a q running waited:-0.001
        110 app a q running waited:-5
        110 app gone q running existing:yes
        110 task b q pending restored:-0.001
        113 tick
        #= sched_wait_seconds_count 1
        #= sched_wait_seconds_sum 0
        #= sched_app_wait_seconds_count 1
        #= sched_app_wait_seconds_sum 0
        #= sched_apps{state="running"} 1
        #= sched_oldest_wait_seconds 3
    """,
    "zero-is-a-wait-and-an-age": """
        1 task a q running waited:0
        1 task b q running restored:0
        #= sched_wait_seconds_count 1
        #= sched_allocations_total 1
        #= sched_tasks{state="running"} 2
    """,
    "as-is-for-one-report": """
        1 task a q running cpu=1 as:preempting
        1 task b q running cpu=2 as:preempting
        2 task b q running
        #= sched_resource{state="preempting",resource="cpu"} 1
        #= sched_resource{state="allocated",resource="cpu"} 2
    """,
    "no-is-not-yes": """
        0 task a q running cpu=1 existing:no
        5 task a q evicted kept:no
        #= sched_lost_resource_seconds_total{resource="cpu"} 5
    """,
    "a-key-comes-before-a-dimension": """
        1 dimension count
        1 task a q running count:3
        #= sched_tasks{state="running"} 3
        #= sched_by_count_tasks{queue="q",count="3",phase="holding"} 0
    """,
    "a-dimension-takes-a-later-key": """
        1 dimension app
        1 dimension spread
        1 task a q running app:web spread:wide name:n note:n
        #= sched_by_app_tasks{queue="q",app="web",phase="holding"} 1
        #= sched_by_spread_tasks{queue="q",spread="wide",phase="holding"} 1
        #= sched_refused_total{reason="unknown_dimension"} 0
    """,
    "an-app-joins-a-gang-and-spread-needs-no-place": """
        1 node m - active gpu=2/2
        1 node n - active gpu=2/2
        1 task a q pending gpu=2 together:yes app:job
        1 task b q pending gpu=2 together:yes app:job count:2
        1 task c q pending gpu=3 spread:yes name:wide note:fits
        #= sched_queue_obstacle_tasks{queue="q",obstacle="too_large"} 3
        #= sched_queue_obstacle_tasks{queue="q",obstacle="none"} 1
    """,
    "listed-is-nothing-before-a-mark": """
        1 task a q running
        1 task a q pending listed:yes
        1 app a q running
        2 mark
        2 app a q completed
        2 app a q running listed:yes waited:1 existing:no
        2 task b q running
        2 task b q pending listed:no
        #= sched_tasks{state="pending"} 2
        #= sched_apps{state="running"} 0
    """,
    "a-rename-stays-in-its-partition": """
        1 partition p
        1 task t p/a.x running
        1 task u a running count:2
        2 rename p/a p/b
        2 rename a c/d
        2 task v a running count:4
        2 remove b
        #= sched_queue_tasks{partition="p",queue="b.x",state="running"} 1
        #= sched_queue_tasks{partition="p",queue="a",state="running"} 0
        #= sched_queue_tasks{queue="c/d",state="running"} 2
        #= sched_queue_tasks{queue="a",state="running"} 4
    """,
    "also-may-come-anywhere-and-brings-a-partition-back": """
        1 partition a
        1 partition b
        1 partition c
        1 remove c/
        2 node n a/ active also:b,c gpu=1/4
        #= sched_partition_node_resource{partition="c",state="capacity",resource="gpu"} 4
        #= sched_node_resource{state="capacity",resource="gpu"} 4
    """,
    "a-report-without-its-detail-goes-on": """
        1 task t q running from:never
        2 task u q running
        #= sched_tasks{state="running"} 2
    """,
    "a-limit-too-large-for-a-double": """
        1 set q max cpu=1e999
        #= sched_queue_resource{queue="q",state="max",resource="cpu"} +Inf
    """,
}


@pytest.mark.parametrize("corner", CORNERS)
def test_a_corner_of_the_syntax(each_replay, corner):
    assert missed_samples(CORNERS[corner], each_replay.page(CORNERS[corner])) == []


def test_what_does_nothing_registers_nothing(each_replay):
    page = each_replay.page(
        "1 partition p\n1 remove p/\n1 remove p/x\n1 task t p/x killed\n1 sweep unseen task\n"
        "1 rename p/x p/y\n1 rename unseen.old unseen.new\n"
    )
    assert 'partition="p"' not in page.text and "unseen" not in page.text
    assert page.value("sched_last_sweep_time_seconds") is None


@pytest.mark.parametrize(
    ("until", "start", "waiting", "oldest"),
    [("5", 5, 0, 0), ("19.999999999", 10, 1, 9.999999999), ("20", 10, 2, 10), ("99", 10, 1, 79)],
)
def test_until_stops_the_log_and_moves_the_clock(each_replay, until, start, waiting, oldest):
    log = "10 task a q pending\n20 task b q pending\n30 task a q killed\n100 never read\n"
    page = each_replay.page(log, "--until", until)
    assert page.value("sched_start_time_seconds") == start
    assert page.value("sched_tasks", state="pending") == waiting
    assert math.isclose(page.value("sched_oldest_wait_seconds"), oldest, rel_tol=1e-12)


def test_each_event_makes_its_call(every_event):
    value = every_event.value
    assert value("sched_start_time_seconds") == 100
    assert value("sched_resource", state="total", resource="memory") == 1000
    assert value("sched_queue_resource", queue="root.a", state="max", resource="cpu") == 6
    assert value("sched_queue_resource", queue="root.a", state="max", resource="gpu") == math.inf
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
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "bom": lambda log: "\ufeff" + log,
    "tabs": lambda log: log.replace(" ", "\t"),
    "padded": lambda log: " " + log.replace(" ", "  \t").replace("\n", " \n\t"),
    "no-last-newline": str.rstrip,
}


def repeatable(page):
    """Its samples but for the model's size, which follows the random seed of the ledger's index."""
    return {key: value for key, value in page.samples.items() if ("limit", "model_bytes") not in key[1]}


@pytest.fixture(scope="module")
def clean_page(each_replay):
    return each_replay.page(EVERY_DECLARATION + EVERY_EVENT)


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_a_log_was_saved_changes_nothing(each_replay, clean_page, form):
    assert repeatable(each_replay.page(SAVED_AS[form](EVERY_DECLARATION + EVERY_EVENT))) == repeatable(clean_page)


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


def test_the_c_program_warns_of_a_replaced_byte(replay):
    done = replay.run(b"1 task t q running\n2 task t q killed by:caf\xe9\n")
    assert done.returncode == 0 and b"line 2" in done.stderr
    assert Page(done.stdout.decode()).value("sched_preemption_pairs_total", queue="q", by="caf\ufffd") == 1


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
    (b"6 task t q running cpu=+Inf", b"amount"),
    (b"6 set q max cpu=inf", b"inf"),
    (b"6 set q max count:2", b"count:2"),
    (b"6 task t q running user:", b"user:"),
    (b"6 task t q running :ann", b":ann"),
    (b"6 task t q running colour:red", b"colour"),
    (b"6 task t q running user:ann user:bo", b"twice"),
    (b"6 task t q running count:1 count:1", b"twice"),
    (b"6 task t q running count:0", b"count"),
    (b"6 task t q running count:1.5", b"1.5"),
    (b"6 task t q running count:1048577", b"count"),
    (b"6 task t q running count:4294967297", b"count"),
    (b"6 task t q running as:dancing", b"dancing"),
    (b"6 task t q pending cause:weather", b"weather"),
    (b"6 task t q pending together:maybe", b"maybe"),
    (b"6 task t q pending waited:1e3", b"1e3"),
    (b"6 task t q pending restored:1,5", b"1,5"),
    (b"6 app a q running count:2", b"count"),
    (b"6 state held", b"state"),
    (b"6 state held usage", b"usage"),
    (b"6 state running paused", b"running"),
    (b"6 cause weather bad", b"bad"),
    (b"6 dimension project rows:0", b"rows"),
    (b"6 dimension project colour:red", b"colour"),
    (b"6 dimension no-dashes", b"no-dashes"),
    (b"6 ignore cpu", b"cpu"),
    (b"6 leader yes", b"yes"),
    (b"6 partition a/b", b"a/b"),
    (b"6 node n cpus/ active", b"cpus/"),
    (b"6 node n gpus/q active", b"gpus/q"),
    (b"6 node n - active gpu=3", b"FREE/CAPACITY"),
    (b"6 node n - active gpu=3/lots", b"lots"),
    (b"6 node n gpus/ active also:cpus", b"cpus"),
    (b"6 node n gpus/ active also:gpus,", b"partition"),
    (b"6 node n gpus/ active also:gpus also:gpus", b"twice"),
    (b"6 node n gpus/ active colour:red", b"colour"),
    (b"6 task t q running listed:maybe", b"maybe"),
    (b"6 task t q running name:a name:b", b"twice"),
    (b"6 app a q running name:a", b"name"),
    (b"6 rename q", b"rename"),
    (b"6 rename - q", b"renamed"),
    (b"6 rename gpus/ gpus/q", b"renamed"),
    (b"6 rename q gpus/q", b"partition"),
    (b"6 rename q -", b"partition"),
    (b"6 rename q q.inside", b"q.inside"),
    (b"6 rename q a..b", b"empty"),
    (b"6 shape empty", b"shape"),
    (b"6 sweep - job", b"job"),
    (b"6 sweep root node", b"root"),
    (b"6 sweep - node lost", b"sweep"),
    (b"6 sweep - app lost", b"lost"),
    (b"6 sweep - task running", b"running"),
]


@pytest.mark.parametrize(("line", "cause"), BAD_LINES, ids=[ascii(line)[2:-1] for line, _ in BAD_LINES])
def test_a_bad_line_ends_the_run_with_its_number_and_cause(each_replay, line, cause):
    before = b"# comment\n\n5 dimension user\n5 partition gpus\n5 task first q pending cpu=1\n5 mark\n"
    done = each_replay.run(before + line + b"\n7 tick\n")
    assert (done.returncode, done.stdout) == (1, b"")
    _, number, message = done.stderr.partition(b"line 7: ")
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
        (["--until", "soon", "-"], 1, "soon"),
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
        assert server.page().samples.items() >= repeatable(every_event).items()
        assert server.stop(how) == 0


def test_the_last_node_leaves_its_series_at_zero(replay):
    page = replay.page("0 node n - active cpu=1/8\n1 unnode n\n")
    assert page.value("sched_nodes", state="active") == 0
    assert page.value("sched_node_resource", state="capacity", resource="cpu") == 0
