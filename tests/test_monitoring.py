"""The dashboard and the alerts, in a real Prometheus that scrapes the example scheduler and two replays."""

import json
import math
import re

import pytest

from support.programs import ROOT, serving, wait_for
from support.prometheus import job, prometheus
from support.proxy import proxy

MONITORING = ROOT / "monitoring"
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())
# One job keeps classic buckets and has the label `cluster`. The other keeps native histograms and lacks it.
CLUSTER_OF_JOB = {"classic": "east", "native": ""}
# What the example lacks, or has only by chance. OF_PARTITIONS are the panels that show it.
PARTITIONS = """\
0 state queued waiting
0 partition gpu
0 shape eight gpu=8
0 set gpu/ total gpu=8
0 set gpu/root.high max gpu=4
0 set gpu/root.owed guaranteed gpu=2
0 set gpu/root.owed fair_share gpu=2
0 node n gpu/ active gpu=4/8
0 set gpu/root.owed pending gpu=1
0 task a gpu/root.low running gpu=4
0 task b gpu/root.low running gpu=4
0 task c gpu/root.high queued gpu=8 count:2
9 task b gpu/root.low pending by:root.high
9 mark
9 sweep - app
"""
OF_PARTITIONS = {
    "Use of each partition",
    "Waiting tasks in each partition",
    "Preempted tasks",
    "Who preempts whom",
    "Time limited",
    "Shortfall of the guarantee",
    "Shortfall of the fair share",
    "Borrowers",
}
NO_LEDGER = "0 set - total cpu=8\n0 set root.a pending cpu=14\n900 tick\n"


@pytest.fixture(scope="module")
def scraper(replay):
    with (
        serving(ROOT / "build/scheduler", "127.0.0.1:0") as example,
        proxy(example, accept="text/plain") as as_text,
        replay.listen(PARTITIONS) as partitions,
        replay.listen(NO_LEDGER) as no_ledger,
    ):
        classic = job(as_text, "classic")
        classic["static_configs"][0]["labels"] = {"cluster": "east"}
        rules, flags = [MONITORING / "alerts.yml"], ["--enable-feature=native-histograms"]
        jobs = [classic, job(example, "native"), job(partitions, "partitions"), job(no_ledger, "sums")]
        with prometheus(*jobs, rule_files=rules, flags=flags) as server:
            yield server


@pytest.fixture(scope="module")
def rules(scraper):
    return [rule for group in scraper.api("rules")["groups"] for rule in group["rules"]]


@pytest.fixture(scope="module")
def alerts(rules):
    return {rule["name"]: rule["query"] for rule in rules if rule["type"] == "alerting"}


def wait_for_data(scraper, query):
    wait_for(lambda: any(math.isfinite(value) for _, value in scraper.query(query)), f"data from {query}")


def interpolated(query, job_name):
    values = {"job": job_name, "cluster": CLUSTER_OF_JOB.get(job_name, ""), "queue": ".*", "__rate_interval": "1m"}
    return re.sub(r"\$(\w+)", lambda variable: values[variable[1]], query)


def queries(title, job_name):
    panels = [panel for panel in DASHBOARD["panels"] if panel["title"] == title]
    assert panels
    return [interpolated(target["expr"], job_name) for panel in panels for target in panel["targets"]]


@pytest.mark.parametrize("job_name", CLUSTER_OF_JOB)
def test_every_panel_has_data_and_the_labels_of_its_legend(scraper, job_name):
    panels = [panel for panel in DASHBOARD["panels"] if panel["type"] != "row"]
    assert panels
    for panel in panels:
        for target in panel["targets"]:
            query = interpolated(target["expr"], "partitions" if panel["title"] in OF_PARTITIONS else job_name)
            wait_for_data(scraper, query)
            legend = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
            assert all(legend <= labels.keys() for labels, _ in scraper.query(query)), query


def test_waiting_work_is_counted_in_the_states_that_the_host_declared(scraper):
    in_all, by_queue = (scraper.query(query) for query in queries("Waiting tasks", "partitions"))
    assert [tasks for _, tasks in in_all] == [3]
    assert {labels["name"]: tasks for labels, tasks in by_queue if tasks} == {"gpu root.high": 2, "gpu root.low": 1}


def test_a_registry_without_a_ledger_shows_no_zero_for_tasks_and_waits(scraper):
    assert scraper.value('sched_oldest_wait_seconds{job="sums"}') == 0
    for title in (
        "Oldest wait",
        "Waiting tasks",
        "Waiting tasks by cause",
        "Waiting tasks by obstacle",
        "Tasks",
        "Work lost",
    ):
        for query in queries(title, "sums"):
            assert scraper.query(query) == [], query
    assert [value for query in queries("Resources", "sums") for _, value in scraper.query(query)] == [14 / 8]


def test_the_variables_offer_the_jobs_and_the_cluster(scraper):
    offered = {}
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            match = {"match[]": interpolated(series, "classic")}
            offered[variable["name"]] = scraper.api(f"label/{label}/values", **match)
    assert offered == {"job": ["classic", "native", "partitions", "sums"], "cluster": ["east"]}


def test_the_alerts_and_the_panels_name_only_series_that_exist(scraper, rules):
    named = set(re.findall(r"sched_\w+", " ".join(rule["query"] for rule in rules) + json.dumps(DASHBOARD)))
    assert named - set(scraper.api("label/__name__/values")) == set()


@pytest.mark.parametrize("job_name", CLUSTER_OF_JOB)
def test_the_latency_alert_reads_either_kind_of_histogram(scraper, alerts, job_name):
    quantile, _threshold = alerts["SchedulerSlow"].rsplit(">", 1)
    wait_for_data(scraper, f'{quantile} and on (job) up{{job="{job_name}"}}')


@pytest.mark.parametrize("job_name", CLUSTER_OF_JOB)
def test_the_pulse_is_read_from_either_kind_of_histogram(scraper, job_name):
    wait_for_data(scraper, f'changes(scheduler:cycles:total{{job="{job_name}"}}[1m]) > 0')


def test_each_alert_has_a_case_that_fires_and_one_that_does_not(alerts):
    cases = (MONITORING / "alerts.test.yml").read_text()
    assert set(re.findall(r"alertname: (\w+), .*exp_alerts: \[]", cases)) == alerts.keys()
    assert set(re.findall(r"alertname: (\w+)\n.*\n *exp_alerts:\n *- ", cases)) == alerts.keys()
