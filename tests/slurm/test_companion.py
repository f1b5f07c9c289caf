"""One cluster serves all of these tests. They run in order, and each but the last leaves the same jobs live."""

import collections
import contextlib
import json
import os
import shutil
import subprocess
import time
import urllib.parse

import pytest

from slurm.cluster import ACCOUNTING, running_cluster
from support.programs import PATIENCE, ROOT, serving

COMPANION = ROOT / "build/schedmetrics-slurm"

ACCOUNTS = [
    "add account science fairshare=3 GrpTRES=gres/gpu=6",
    "add account physics parent=science",
    "add account arts fairshare=1",
    "add user ann account=physics",
    "add user bob account=arts MaxJobs=1",
    "add user cat account=arts GrpTRES=cpu=2",
    "add user dan,metrics account=arts",
    "add user schedmetrics account=root fairshare=0 adminlevel=operator",
]
ENDINGS = {"COMPLETED": "finished", "FAILED": "failed", "CANCELLED": "killed", "PREEMPTED": "evicted"}
PAUSED = ["held", "dependent", "deferred"]
LIVE = {"running": 5, "pending": 10, "held": 1, "dependent": 1}
ODD_NAME = "a|b\n999|RUNNING|gpu|arts|dan|normal|1|1|1|1|cpu=9|1|g|None|c <b>x=1</b>"

# Stands before a command on the companion's PATH, so that a test can make it fail.
WRAPPER = """#!/bin/sh
real={real}
if fault=$(cat "$0.fault" 2>/dev/null); then eval "$fault"; else exec $real "$@"; fi
"""


@pytest.fixture(scope="module")
def cluster():
    with running_cluster(ACCOUNTS) as cluster:
        # An ordinary user may be unable to enter the checkout.
        shutil.copy(COMPANION, cluster.folder)
        for library in (ROOT / "build/lib").glob("libschedmetrics.so*"):
            shutil.copy(library, cluster.folder)
        (cluster.folder / "bin").mkdir()
        for command in "squeue", "sacct", "sdiag", "scontrol":
            (cluster.folder / "bin" / command).write_text(WRAPPER.format(real=shutil.which(command)))
            (cluster.folder / "bin" / command).chmod(0o755)
        yield cluster


def settles(check):
    """Runs a check until it holds, since the companion is always a poll behind."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.3)


def fresh(server):
    page = server.page()
    assert page.value("sched_stale") == 0
    return page


@contextlib.contextmanager
def companion(cluster, **options):
    """Runs as an ordinary user, who has some settings of their own."""
    folder = cluster.folder
    settings = [f"PATH={folder}/bin:{os.environ['PATH']}", f"LD_LIBRARY_PATH={folder}", "SQUEUE_USERS=nobody"]
    flags = ["--listen", "127.0.0.1:0", "--poll-interval", "500ms"]
    with serving(*cluster.as_user("metrics"), "env", *settings, folder / COMPANION.name, *flags, **options) as server:
        settles(lambda: fresh(server))
        yield server


@pytest.fixture(scope="module")
def server(cluster):
    with companion(cluster) as server:
        yield server


@pytest.fixture(scope="module")
def jobs(cluster, server):
    """Plays the scenario, and gives the ids of the jobs that are left."""
    submit, wait_until = cluster.submit, cluster.wait_until
    victim = submit("dan", "-p", "spare", "-N", "2", "--gres=gpu:3")
    wait_until(submit("dan", script="exit 1"), "FAILED")
    cluster.run("scancel", submit("dan", "--hold"))
    quick = submit("dan", "--array=1-6", script="true")
    cancelled = submit("dan", "--array=1-3", "--begin=now+3600")
    wait_until(victim, "RUNNING")
    wait_until(f"{quick}_6", "COMPLETED")
    cluster.run("scancel", cancelled)

    wait_until(submit("ann", "-p", "gpu", "--gres=gpu:4"), "RUNNING")
    wait_until(submit("ann", "-p", "spare", "--gres=gpu:2"), "RUNNING")
    wait_until(victim, "PENDING", "BeginTime")
    cluster.run("scontrol", "update", f"JobId={victim}", "StartTime=now")
    wait_until(submit("bob"), "RUNNING")
    jobs = {
        "victim": victim,
        "over the account's limit": submit("ann", "-p", "gpu", "--gres=gpu:1"),
        "over the user's jobs": submit("bob", "--job-name", ODD_NAME),
        "array": submit("cat", "--array=1-7"),
        "in pieces": submit("dan", "-p", "spare", "-c", "4", "--job-name=in-pieces"),
        "in two partitions": submit("dan", "-p", "cpu,spare", "--gres=gpu:4"),
        "held": submit("dan", "--hold"),
        "dependent": submit("dan", f"--dependency=afterok:{victim}"),
    }
    wait_until(jobs["array"], "PENDING", "AssocGrpCpuLimit")
    return jobs


def sacct(cluster):
    columns = ["JobID", "State", "Eligible", "Start", "End", "AllocTRES"]
    states = "--state=" + ",".join([*ENDINGS, "RUNNING"])
    text = cluster.run("sacct", "-aXDnP", "-S", "now-3600", "-E", "now+1", states, "-o", ",".join(columns))
    return [collections.namedtuple("Row", columns)(*line.split("|")) for line in text.splitlines()]


def by_label(page, name, label, **labels):
    return {its[label]: value for its, value in page.select(name, **labels) if value}


def assert_counts_are_sacct_s(page, rows):
    runs = [row for row in rows if row.AllocTRES]
    assert page.value("sched_allocations_total") == page.value("sched_wait_seconds_count") == len(runs)
    assert page.value("sched_wait_seconds_sum") == sum(int(run.Start) - int(run.Eligible) for run in runs)
    over = [run for run in runs if run.State != "RUNNING"]
    assert page.value("sched_run_seconds_sum") == sum(int(run.End) - int(run.Start) for run in over)
    endings = collections.Counter()
    for row in rows:
        if row.State != "RUNNING":
            endings[ENDINGS[row.State.split()[0]]] += 3 if "[1-3]" in row.JobID else 1
    entered = by_label(page, "sched_tasks_entered_total", "state")
    assert {state: entered[state] for state in entered.keys() - {"pending", "running", *PAUSED}} == endings
    (preempted,) = [run for run in runs if run.State == "PREEMPTED"]
    assert page.value("sched_preempted_total") == 1
    lost = 6 * (int(preempted.End) - int(preempted.Start))
    assert page.value("sched_lost_resource_seconds_total", resource="gpu") == lost


def assert_all_is_right(cluster, server):
    def check():
        page = fresh(server)
        assert by_label(page, "sched_tasks", "state") == LIVE
        assert_counts_are_sacct_s(page, sacct(cluster))
        assert not by_label(page, "sched_refused_total", "reason")
        return page

    return settles(check)


def test_starts_waits_and_endings_equal_sacct_s(cluster, server, jobs):
    page = assert_all_is_right(cluster, server)
    assert by_label(page, "sched_tasks_entered_total", "state")["finished"] == 6
    assert by_label(page, "sched_slurm_visible", "part").keys() == {"jobs", "accounting", "accounts", "nodes"}
    assert page.value("sched_latency_seconds_count", operation="scheduling_cycle") > 0


def test_accounts_and_nodes(server, jobs):
    page = fresh(server)

    def gpus(partition, queue, state):
        return page.value("sched_queue_resource", partition=partition, queue=queue, state=state, resource="gpu")

    assert (gpus("gpu", "root.science.physics", "allocated"), gpus("spare", "root.science", "allocated")) == (4, 2)
    assert (gpus("gpu", "root.science", "max"), gpus("spare", "root.science", "max")) == (4, 2)
    assert (gpus("spare", "root.science", "fair_share"), gpus("spare", "root.arts", "fair_share")) == (6, 2)
    assert by_label(page, "sched_partition_nodes", "partition", state="active") == {"cpu": 1, "gpu": 2, "spare": 2}
    capacity = by_label(page, "sched_node_resource", "resource", state="capacity")
    assert capacity == {"cpu": 12, "gpu": 8, "memory": 12 << 30}
    assert page.value("sched_node_resource", state="free", resource="gpu") == 2
    assert by_label(page, "sched_by_user_tasks", "user", phase="holding", partition="cpu") == {"bob": 1, "cat": 2}
    assert by_label(page, "sched_by_qos_tasks", "qos", phase="holding", partition="cpu") == {"normal": 3}


def find(server, text):
    return json.loads(server.request("/status?" + urllib.parse.urlencode({"find": text})).body)["tasks"]


def test_each_waiting_job_has_the_right_obstacle(server, jobs):
    expected = {
        "victim": "full",
        "over the account's limit": "limit",
        "over the user's jobs": "barred",
        "array": "barred",
        "in pieces": "fragmented",
        "in two partitions": "full",
    }

    def check():
        tasks = {name: next(task for task in find(server, jobs[name]) if task["id"] == jobs[name]) for name in expected}
        assert {name: task["obstacle"]["name"] for name, task in tasks.items()} == expected, tasks
        note = "AssocGrpGRES: root.science holds 6 of its limit of 6 gpu, over all partitions"
        assert tasks["over the account's limit"]["note"] == note
        assert tasks["over the user's jobs"]["note"] == "AssocMaxJobsLimit"
        page = fresh(server)
        obstacles = by_label(page, "sched_obstacle_tasks", "obstacle")
        assert obstacles == {"full": 2, "limit": 1, "barred": 6, "fragmented": 1}
        assert by_label(page, "sched_queue_limited_seconds_total", "queue", partition="gpu").keys() == {"root.science"}

    settles(check)


def test_a_job_is_found_by_its_name_or_its_array(server, jobs):
    assert [task["id"] for task in find(server, ODD_NAME)] == [jobs["over the user's jobs"]]
    array = jobs["array"]
    assert {task["id"] for task in find(server, array)} == {array, f"{array}_1", f"{array}_2"}


def test_history_gives_the_same_counts(cluster, jobs, replay):
    columns = "JobID,User,Account,Partition,QOS,State,Submit,Eligible,Start,End,ReqTRES,AllocTRES"
    saved = cluster.run("env", "-u", "SLURM_TIME_FORMAT", "sacct", "-aDP", "-S", "now-3600", "-o", columns)
    log = subprocess.run([COMPANION, "history"], input=saved, capture_output=True, text=True)
    assert (log.returncode, log.stderr) == (0, "")
    listed = {line.split("|")[0] for line in saved.splitlines()}
    assert_counts_are_sacct_s(replay.page(log.stdout), [row for row in sacct(cluster) if row.JobID in listed])


@contextlib.contextmanager
def fault(cluster, command, script):
    file = cluster.folder / "bin" / f"{command}.fault"
    file.with_suffix(".new").write_text(script)
    file.with_suffix(".new").rename(file)
    try:
        yield
    finally:
        file.unlink()


def assert_stale(server, reason):
    assert server.page().value("sched_stale") == 1
    assert f"Slurm cannot be read: {reason}" in server.request("/status").body.decode()


def test_a_failing_command_makes_the_page_stale_and_loses_nothing(cluster, server, jobs):
    with fault(cluster, "sacct", "exit 1"):
        settles(lambda: assert_stale(server, "sacct: exit status 1"))
        with fault(cluster, "squeue", '$real "$@" | head -c 700 | tr -d "\\n"'):
            settles(lambda: assert_stale(server, "squeue: its output was cut short"))
    assert_all_is_right(cluster, server)


def test_drained_and_down_nodes_are_told_apart(cluster, server, jobs):
    cluster.run("scontrol", "update", "NodeName=c1", "State=DRAIN", "Reason=x=1 State=IDLE AllocTRES=cpu=9")

    def check():
        page = fresh(server)
        assert by_label(page, "sched_nodes", "state") == {"active": 2, "draining": 1}
        assert page.value("sched_node_resource", state="unusable", resource="cpu") == 4

    settles(check)
    cluster.run("scontrol", "update", "NodeName=c1", "State=RESUME")


def test_a_new_companion_counts_nothing_again(cluster, jobs):
    with companion(cluster) as second:

        def check():
            page = fresh(second)
            assert page.value("sched_latency_seconds_count", operation="scheduling_cycle")
            return page

        page = settles(check)
    assert by_label(page, "sched_tasks", "state") == LIVE
    assert not by_label(page, "sched_tasks_entered_total", "state")
    assert page.value("sched_oldest_wait_seconds") > 0


def test_an_ending_while_slurmdbd_is_away_is_counted_once(cluster, server, jobs):
    def check(visible):
        page = fresh(server)
        assert page.value("sched_slurm_visible", part="accounting") == visible
        assert page.value("sched_tasks_entered_total", state="finished") == 7

    cluster.stop("slurmdbd")
    cluster.submit("dan", script="true")
    settles(lambda: check(visible=0))
    cluster.start_slurmdbd()
    settles(lambda: check(visible=1))
    assert_all_is_right(cluster, server)


def restart(cluster, settings):
    cluster.stop("slurmctld")
    cluster.configure(settings)
    cluster.start_slurmctld()


def hidden(page):
    return {its["part"] for its, value in page.select("sched_slurm_visible") if not value}


def test_a_restart_of_the_controller_counts_nothing_twice(cluster, server, jobs):
    cluster.run("sacctmgr", "-i", "modify", "user", "metrics", "set", "AdminLevel=Operator")
    # The real commands would wait for the controller, and the pause after them would be ten times as long.
    with fault(cluster, "sdiag", "exit 1"), fault(cluster, "scontrol", "exit 1"):
        settles(lambda: assert_stale(server, "scontrol"))
        restart(cluster, ACCOUNTING + "PrivateData=jobs,nodes,partitions\n")
    assert not hidden(assert_all_is_right(cluster, server))


def test_it_says_what_private_data_hides(cluster, jobs, tmp_path):
    cluster.run("sacctmgr", "-i", "modify", "user", "metrics", "set", "AdminLevel=None")
    with open(tmp_path / "log", "w") as log, companion(cluster, stderr=log) as ordinary:

        def check():
            page = fresh(ordinary)
            assert hidden(page) == {"jobs", "nodes"}
            assert page.select("sched_latency_seconds_count")

        settles(check)
    assert "AdminLevel=Operator" in (tmp_path / "log").read_text()


def test_without_slurmdbd_it_serves_the_rest(cluster, jobs):
    # Without their limits, these would start.
    cluster.run("scancel", jobs["over the account's limit"], jobs["over the user's jobs"], jobs["array"])
    restart(cluster, "")
    with companion(cluster) as alone:
        cluster.submit("dan", script="exit 1")

        def check():
            page = fresh(alone)
            assert hidden(page) == {"accounting", "accounts"}
            assert page.value("sched_tasks_entered_total", state="failed") == 1
            # No list of TRES has the GPUs now.
            assert page.value("sched_resource", state="allocated", resource="gpu") == 6
            assert page.value("sched_node_resource", state="free", resource="gpu") == 2

        settles(check)
