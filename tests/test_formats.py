"""The three formats of /metrics, as a real Prometheus and the Python client's parsers read them."""

import contextlib
import itertools
import json
import random
import re
from pathlib import Path

import pytest
from prometheus_client.openmetrics import parser as openmetrics

from support.host import PENDING, hosting
from support.page import Page
from support.prometheus import job, prometheus
from support.proxy import proxy

ACCEPT = {
    "text": "text/plain; version=0.0.4",
    "openmetrics": "application/openmetrics-text; version=1.0.0",
    "protobuf": "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited",
}
AWKWARD = ['a"b', "a\\b", "a\\nb", "a\nb", "a\tb", "a\rb", "🦀", "end\\", '",x="y"} 1\n# EOF\n', " a b "]


def latencies(seed, draw):
    generator = random.Random(seed)
    return [round(draw(generator)) for _ in range(3000)]


# Nanoseconds, by scheduler and operation.
LATENCIES = {
    "one": {
        "wide": latencies(1, lambda r: 10 ** r.uniform(2, 12)),
        "two_peaks": latencies(2, lambda r: 10_000 if r.random() < 0.02 else 5e9),
        "with_zeros": latencies(3, lambda r: r.choice([0, r.expovariate(1e-6)])),
    },
    "other": {"wide": latencies(4, lambda r: r.lognormvariate(15, 1))},
}
WORK = """\
1700000000 set - total cpu=64 memory=274877906944
1700000000 set root.a guaranteed cpu=8
1700000000 set root.a max cpu=16
1700000000 task t1 root.a pending cpu=0.1 memory=1073741824
1700000000 task t2 root.a pending cpu=4
1700000000 app a1 root.b running
1700000007.25 task t1 root.a running
1700000009 status failed agent oom
1700000009 message submit
"""


WAITS = latencies(5, lambda r: 10 ** r.uniform(6.1, 13))


def events(scheduler):
    waits = "".join(f"1700000100 task w{n} root.c pending\n" for n in range(len(WAITS)))
    for n, nanos in enumerate(sorted(WAITS)):
        waits += f"{1700000100 + nanos // 10**9}.{nanos % 10**9:09} task w{n} root.c running\n"
    recorded = LATENCIES[scheduler].items()
    timed = "".join(f"1700000100 latency {name} {value}\n" for name, values in recorded for value in values)
    return WORK + timed + waits


@pytest.fixture(scope="module")
def servers(replay):
    with replay.listen(events("one")) as one, replay.listen(events("other")) as other, hosting() as host:
        for number, name in enumerate(AWKWARD):
            host.set(name, PENDING, name, number)
        yield {"one": one, "other": other, "awkward": host.server}


@pytest.fixture(scope="module")
def scraper(servers):
    """Has the job `SERVER-FORMAT` for each server in each format."""
    with contextlib.ExitStack() as stack:
        # A scrape that timed out on a busy machine would make its series stale.
        settings = {"scrape_interval": "8s", "scrape_timeout": "8s"}
        jobs = [
            job(stack.enter_context(proxy(server, accept=accept)), f"{name}-{format}", **settings)
            for name, server in servers.items()
            for format, accept in ACCEPT.items()
        ]
        yield stack.enter_context(prometheus(*jobs, flags=["--enable-feature=native-histograms"]))


def parsed(server, format):
    text = server.request(headers={"Accept": ACCEPT[format]}).body.decode()
    return Page(text, openmetrics.text_string_to_metric_families) if format == "openmetrics" else Page(text)


def key(name, labels):
    """Prometheus drops an empty label, and spells the bounds that come by protobuf in its own way."""
    own = {label: value for label, value in labels if value and label not in ("__name__", "job", "instance")}
    return name, frozenset((label, float(value) if label == "le" else value) for label, value in own.items())


@pytest.mark.parametrize("format", ACCEPT)
def test_the_reply_names_its_format(servers, format):
    assert servers["one"].request(headers={"Accept": ACCEPT[format]}).headers["Content-Type"].startswith(ACCEPT[format])


def test_a_strict_parser_finds_the_same_samples_in_openmetrics(servers):
    page = parsed(servers["one"], "openmetrics")
    assert page.samples == parsed(servers["one"], "text").samples
    assert {family.name: family.unit for family in page.families}["sched_queue_starved_seconds"] == "seconds"


@pytest.mark.parametrize("format", ACCEPT)
def test_prometheus_stores_every_sample_of_the_page(servers, scraper, format):
    expected = {key(*series): value for series, value in servers["one"].page().samples.items()}
    assert expected[key("sched_queue_wait_seconds_sum", [("queue", "root.a")])] == 7.25
    # Prometheus keeps a native histogram in place of the classic buckets.
    native = {name.removesuffix("_bucket") for name, _ in expected if name.endswith("_bucket") and format == "protobuf"}
    expected = {series: value for series, value in expected.items() if series[0].removesuffix("_bucket") not in native}
    floats = scraper.query(f'{{job="one-{format}", __name__=~"sched_.+", __name__!~"{"|".join(native)}"}}')
    stored = {key(labels["__name__"], labels.items()): value for labels, value in floats}
    for name, part in itertools.product(native, ["count", "sum"]):
        for labels, value in scraper.query(f'histogram_{part}({name}{{job="one-protobuf"}})'):
            stored[key(f"{name}_{part}", labels.items())] = value
    assert stored == expected
    for operation, values in LATENCIES["one"].items():
        assert stored[key("sched_latency_seconds_count", [("operation", operation)])] == len(values)
        assert stored[key("sched_latency_seconds_sum", [("operation", operation)])] == pytest.approx(sum(values) / 1e9)


def assert_quantiles(scraper, histogram, values, within=0.022):
    for quantile in (0.01, 0.25, 0.5, 0.9, 0.99, 0.999):
        # At a rank that lies between two recordings, Prometheus 2 takes the lower and Prometheus 3 may take the upper.
        rank = round(quantile * len(values))
        neighbours = [pytest.approx(value / 1e9, rel=within) for value in sorted(values)[rank - 1 : rank + 1]]
        assert scraper.value(f"histogram_quantile({quantile}, {histogram})") in neighbours, quantile


@pytest.mark.parametrize("operation", LATENCIES["one"])
def test_native_quantiles_are_within_2_2_percent(scraper, operation):
    histogram = f'sched_latency_seconds{{job="one-protobuf", operation="{operation}"}}'
    assert_quantiles(scraper, histogram, LATENCIES["one"][operation])


def test_the_quantiles_of_waits_are_within_5_percent(scraper):
    assert_quantiles(scraper, 'sched_queue_wait_seconds{job="one-protobuf", queue="root.c"}', WAITS, within=0.05)


def test_native_histograms_of_two_schedulers_merge(scraper):
    both = LATENCIES["one"]["wide"] + LATENCIES["other"]["wide"]
    assert_quantiles(scraper, 'sum(sched_latency_seconds{operation="wide"})', both)


def test_a_protobuf_family_of_200_000_series_costs_little_more_than_its_bytes(replay):
    amounts = " ".join(f"r{number}=1" for number in range(20))
    with replay.listen("".join(f"0 set q{number} fair_share {amounts}\n" for number in range(10_000))) as server:
        status = Path(f"/proc/{server.process.pid}/status")
        before = status.read_text()
        page = server.request("/metrics?name[]=sched_queue_resource", {"Accept": ACCEPT["protobuf"]}).body
        peaks = [1024 * int(re.search(r"VmHWM:\s*(\d+)", text)[1]) for text in (before, status.read_text())]
    assert page.count(b"state\x12\x0afair_share") == 200_000
    assert peaks[1] - peaks[0] < 2.5 * len(page)


def assert_awkward_names(samples):
    found = {(labels["queue"], labels["resource"]): value for labels, value in samples}
    assert found == {(name, name): number for number, name in enumerate(AWKWARD)}


@pytest.mark.parametrize("format", ACCEPT)
def test_awkward_names_reach_prometheus_whole(scraper, format):
    assert_awkward_names(scraper.query(f'sched_queue_resource{{job="awkward-{format}"}}'))


@pytest.mark.parametrize("format", ["text", "openmetrics"])
def test_awkward_names_reach_the_python_client_whole(servers, format):
    assert_awkward_names(parsed(servers["awkward"], format).select("sched_queue_resource"))


def test_awkward_names_are_whole_in_json(servers):
    rows = json.loads(servers["awkward"].request("/status").body)["rows"]
    assert {row["path"] for row in rows[1:]} == set(AWKWARD)
