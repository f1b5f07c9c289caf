"""The dashboard and the alerts, in a real Prometheus that scrapes the example scheduler."""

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


@pytest.fixture(scope="module")
def scraper():
    with serving(ROOT / "build/scheduler", "127.0.0.1:0") as example, proxy(example, accept="text/plain") as as_text:
        classic = job(as_text, "classic")
        classic["static_configs"][0]["labels"] = {"cluster": "east"}
        rules, flags = [MONITORING / "alerts.yml"], ["--enable-feature=native-histograms"]
        with prometheus(classic, job(example, "native"), rule_files=rules, flags=flags) as server:
            yield server


@pytest.fixture(scope="module")
def alerts(scraper):
    return {rule["name"]: rule["query"] for group in scraper.api("rules")["groups"] for rule in group["rules"]}


def wait_for_data(scraper, query):
    wait_for(lambda: any(math.isfinite(value) for _, value in scraper.query(query)), f"data from {query}")


def interpolated(query, job_name):
    values = {"job": job_name, "cluster": CLUSTER_OF_JOB[job_name], "queue": ".*", "__rate_interval": "1m"}
    return re.sub(r"\$(\w+)", lambda variable: values[variable[1]], query)


@pytest.mark.parametrize("job_name", CLUSTER_OF_JOB)
def test_every_panel_has_data_and_the_labels_of_its_legend(scraper, job_name):
    targets = [target for panel in DASHBOARD["panels"] if panel["type"] != "row" for target in panel["targets"]]
    assert targets
    for target in targets:
        query = interpolated(target["expr"], job_name)
        wait_for_data(scraper, query)
        legend = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        assert all(legend <= labels.keys() for labels, _ in scraper.query(query)), query


def test_the_variables_offer_the_jobs_and_the_cluster(scraper):
    offered = {}
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            match = {"match[]": interpolated(series, "classic")}
            offered[variable["name"]] = scraper.api(f"label/{label}/values", **match)
    assert offered == {"job": ["classic", "native"], "cluster": ["east"]}


def test_the_alerts_name_only_series_that_exist(scraper, alerts):
    named = set(re.findall(r"sched_\w+", " ".join(alerts.values())))
    assert named - set(scraper.api("label/__name__/values")) == set()


@pytest.mark.parametrize("job_name", CLUSTER_OF_JOB)
def test_the_latency_alert_reads_either_kind_of_histogram(scraper, alerts, job_name):
    quantile, _threshold = alerts["SchedulerSlow"].rsplit(">", 1)
    wait_for_data(scraper, f'{quantile} and on (job) up{{job="{job_name}"}}')


def test_each_alert_has_a_case_that_fires_and_one_that_does_not(alerts):
    cases = (MONITORING / "alerts.test.yml").read_text()
    assert set(re.findall(r"alertname: (\w+), .*exp_alerts: \[]", cases)) == alerts.keys()
    assert set(re.findall(r"alertname: (\w+)\n.*\n *exp_alerts:\n *- ", cases)) == alerts.keys()
