"""The YARN view, against captures of Hadoop's own replies."""

import json
import re
import socket
from urllib.parse import urlencode

import pytest

PREFIX = "Hadoop:service=ResourceManager,name="
SCHEDULER = PREFIX + "CapacitySchedulerMetrics"

LATENCIES = [("allocate", 100), ("allocate", 300), ("commit_success", 20_000_000)]
LATENCIES += [("node_update", nanos) for nanos in (1, 2, 2)]
LATENCIES += [("node_heartbeat_interval", millis * 1_000_000) for millis in range(1, 101)]

QUEUES = """\
0 set root.a guaranteed memory-mb=4096 vcores=4 yarn.io/gpu=1
0 set root.a max memory-mb=8192 vcores=8 yarn.io/gpu=2
0 set root.a available memory-mb=3000 vcores=3 yarn.io/gpu=5
0 set root.a reserved memory-mb=512 vcores=7 yarn.io/gpu=6
0 set root.b,"c"=*\\😀 max odd:name=1
1 task held root.a running memory-mb=1024 vcores=1.5 yarn.io/gpu=3
1 task done root.a running memory-mb=1
1 task done root.a finished
1 task waits root.a pending memory-mb=2048 vcores=9 yarn.io/gpu=4
1 task reserves root.a reserved memory-mb=512
"""
APP_STATES = ["pending"] * 2 + ["running"] * 3 + ["completed"] * 4 + ["killed"] * 5 + ["failed"] * 6 + ["rejected"]
QUEUES += "".join(f"2 app {n} root.a pending\n2 app {n} root.a {state}\n" for n, state in enumerate(APP_STATES))

USAGE = {
    "AppsSubmitted": 21,
    "AppsRunning": 3,
    "AppsPending": 2,
    "AppsCompleted": 4,
    "AppsKilled": 5,
    "AppsFailed": 6,
    "AllocatedMB": 1024,
    "AllocatedVCores": 2,
    "AllocatedContainers": 1,
    "AllocatedResource.yarn.io/gpu": 3,
    "PendingMB": 2560,
    "PendingVCores": 9,
    "PendingContainers": 2,
    "PendingResource.yarn.io/gpu": 4,
    "ReservedMB": 512,
    "ReservedVCores": 7,
    "ReservedContainers": 1,
    "ReservedResource.yarn.io/gpu": 6,
    "AggregateContainersAllocated": 2,
    "AggregateContainersReleased": 1,
    "AggregateContainersPreempted": 0,
    "AggregateMemoryMBSecondsPreempted": 0,
    "AggregateVcoreSecondsPreempted": 0,
    "AggregatePreemptedSeconds.yarn.io/gpu": 0,
}
SETTINGS = {
    "AvailableMB": 3000,
    "AvailableVCores": 3,
    "AvailableResource.yarn.io/gpu": 5,
    "GuaranteedMB": 4096,
    "GuaranteedVCores": 4,
    "GuaranteedCapacity.yarn.io/gpu": 1,
    "MaxCapacityMB": 8192,
    "MaxCapacityVCores": 8,
    "MaxCapacity.yarn.io/gpu": 2,
}
FRACTIONS = [
    "UsedCapacity",
    "AbsoluteUsedCapacity",
    "GuaranteedCapacity",
    "GuaranteedAbsoluteCapacity",
    "MaxCapacity",
    "MaxAbsoluteCapacity",
]

PARTITIONS = """\
0 ignore vcores
0 dimension user
0 partition default
0 partition gpu
0 set default/ total memory-mb=32768 vcores=64
0 set gpu/ total memory-mb=8192 vcores=16
0 set default/root guaranteed memory-mb=32768
0 set default/root.prod guaranteed memory-mb=16384
0 set default/root.prod max memory-mb=+Inf vcores=+Inf
0 set default/root.prod.web guaranteed memory-mb=4096 vcores=1
0 set default/root.prod.web max memory-mb=8192
0 app job gpu/root.prod.web running
0 task a default/root.prod.web running memory-mb=1024 vcores=9 count:2 user:dave
0 task b default/root.prod.web pending memory-mb=6144 vcores=1 user:dave
0 task c default/root.prod.etl running memory-mb=512 user:dave
0 task d gpu/root.prod.web running memory-mb=2048 vcores=2 user:erin
0 task e gpu/root.prod.web running memory-mb=100 vcores=3 user:erin
5 task e gpu/root.prod.web evicted
5 leader 0
"""


def jmx(server, **parameters):
    reply = server.request("/jmx?" + urlencode(parameters))
    return reply.status, json.loads(reply.body)


@pytest.fixture(scope="module")
def server(replay):
    with replay.listen(QUEUES, "--view", "yarn") as server:
        yield server


@pytest.mark.parametrize(("capture", "seconds"), [("busy", 11), ("idle", 22)])
def test_the_scheduler_bean_is_hadoops_to_the_byte(each_replay, shared, capture, seconds):
    events = "".join(f"0 latency {operation} {nanos}\n" for operation, nanos in LATENCIES) + f"{seconds} tick\n"
    with each_replay.listen(events, "--view", "yarn") as server:
        first, second = (server.request("/jmx?qry=" + SCHEDULER) for _ in range(2))
    assert first.body == second.body
    assert first.headers["Content-Type"] == "application/json; charset=utf8"
    assert "Access-Control-Allow-Origin" not in first.headers
    ours = first.body.decode()
    theirs = (shared / "compat" / f"yarn-jmx-{capture}.json").read_text().replace('"vm"', f'"{socket.gethostname()}"')
    if capture == "busy":
        percentile = re.compile(r'(\d\d)thPercentileTime" : (\d+)')
        assert all(abs(int(rank) - int(value)) <= 2 for rank, value in percentile.findall(ours))
        ours, theirs = percentile.sub(r"\1", ours), percentile.sub(r"\1", theirs)
    assert ours == theirs


def test_usage_is_summed_upward_and_settings_are_not(server):
    beans = {bean.get("tag.Queue"): bean for bean in jmx(server)[1]["beans"]}
    source = "QueueMetrics,q0=root,q1=a"
    heading = {"name": PREFIX + source, "modelerType": source, "tag.Queue": "root.a", "tag.Context": "yarn"}
    # The GPUs that it holds and reserves are the dominant share. The other fractions need the cluster's total.
    fractions = dict.fromkeys(FRACTIONS, 0) | {"UsedCapacity": 9}
    assert beans["root.a"] == heading | {"tag.Hostname": socket.gethostname()} | USAGE | SETTINGS | fractions
    assert beans["root"].items() >= (USAGE | dict.fromkeys(SETTINGS, 0)).items()


def test_every_attribute_is_one_of_hadoops(server, shared):
    rows = [line.split("\t") for line in (shared / "compat" / "yarn.tsv").read_text().splitlines()]
    known = {(row[0].split(",")[0], row[1].replace("<resource>", "yarn.io/gpu")): row[3] for row in rows}
    shown = {
        (bean["modelerType"].split(",")[0], name): value
        for bean in jmx(server)[1]["beans"]
        for name, value in list(bean.items())[2:]
        if not bean["name"].endswith("RMInfo")
    }
    types = {"string": str, "int": int, "long": int, "float": float, "double": float}
    assert {key: type(value) for key, value in shown.items()} == {key: types[known[key]] for key in shown}
    assert {key for key in known if re.fullmatch(r"Num\w+NMs", key[1])} <= shown.keys()


@pytest.fixture(scope="module")
def partitioned(replay):
    with replay.listen(PARTITIONS, "--view", "yarn") as server:
        beans = jmx(server)[1]["beans"]
    by_source = {bean["name"].removeprefix(PREFIX): bean for bean in beans}
    assert len(by_source) == len(beans)
    return by_source


WEB = "q0=root,q1=prod,q2=web"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("RMInfo", {"State": "standby"}),
        ("ClusterMetrics", {"CapabilityMB": 40960, "CapabilityVirtualCores": 80}),
        (f"QueueMetrics,{WEB}", {"AllocatedMB": 2048, "AllocatedContainers": 2, "AppsRunning": 1}),
        (f"QueueMetrics,{WEB}", dict(zip(FRACTIONS, [1 / 2, 1 / 16, 1 / 4, 1 / 8, 1 / 4, 1 / 4], strict=True))),
        ("QueueMetrics,q0=root,q1=prod", {"MaxCapacityMB": 32768, "MaxCapacityVCores": 64, "MaxAbsoluteCapacity": 1}),
        ("QueueMetrics,q0=root", {"AggregateContainersPreempted": 1, "AggregateMemoryMBSecondsPreempted": 500}),
        ("QueueMetrics,q0=root", {"AggregateVcoreSecondsPreempted": 15, "GuaranteedCapacity": 1}),
        ("QueueMetrics,q0=root,user=dave", {"AllocatedMB": 2560, "AllocatedContainers": 3, "PendingMB": 6144}),
        (f"QueueMetrics,{WEB},user=dave", {"AllocatedVCores": 18, "PendingContainers": 1, "tag.User": "dave"}),
        ("PartitionQueueMetrics,partition=", {"AllocatedMB": 2560, "tag.Partition": ""}),
        (f"PartitionQueueMetrics,partition=gpu,{WEB}", {"AllocatedMB": 2048, "AggregateContainersReleased": 1}),
        ("PartitionQueueMetrics,partition=gpu,q0=root,user=erin", {"AllocatedMB": 2048, "tag.Queue": "root"}),
    ],
)
def test_partitions_and_users_show_as_in_hadoop(partitioned, source, expected):
    assert {name: partitioned[source][name] for name in expected} == expected


def test_each_sort_of_bean_has_a_live_resource_managers_keys_tags_and_attributes(partitioned, shared):
    def sort(bean):
        return re.sub(r",q\d=\w+", "", re.sub(r"(partition|user)=\w*", r"\1", bean["name"])), "tag.Queue" in bean

    live = {sort(bean): bean for bean in json.loads((shared / "compat/yarn-jmx-live.json").read_text())["beans"]}
    assert {sort(bean) for bean in partitioned.values()} == live.keys()
    for bean in partitioned.values():
        theirs = live[sort(bean)]
        assert {name: type(value) for name, value in bean.items()} == {name: type(theirs[name]) for name in bean}
        assert [name for name in bean if "tag." in name] == [name for name in theirs if "tag." in name]


def test_an_odd_name_stays_text(server):
    name = PREFIX + r'QueueMetrics,q0=root,q1="b,\"c\"=\*\\😀"'
    [bean] = jmx(server, qry=name)[1]["beans"]
    assert (bean["name"], bean["tag.Queue"]) == (name, 'root.b,"c"=*\\😀')
    assert "MaxCapacity.odd:name" not in bean
    assert jmx(server, get=name + "::MaxCapacity.odd:name")[1]["beans"][0]["MaxCapacity.odd:name"] == 1


HEADING = {"name": SCHEDULER, "modelerType": "CapacitySchedulerMetrics"}
BAD_FORM = {"result": "ERROR", "message": "query format is not as expected."}
NO_SUCH = {"result": "ERROR", "message": 'No attribute with name "x was found.'}


@pytest.mark.parametrize(
    ("parameters", "status", "body"),
    [
        ({"qry": "java.lang:*"}, 200, {"beans": []}),
        ({"qry": "Hadoop:service=ResourceManager"}, 200, {"beans": []}),
        ({"qry": "nonsense"}, 400, {}),
        ({"get": SCHEDULER + "::AllocateNumOps", "qry": "?"}, 200, {"beans": [HEADING | {"AllocateNumOps": 0}]}),
        ({"get": SCHEDULER + "::tag.Context", "callback": "f"}, 200, {"beans": [HEADING | {"tag.Context": "yarn"}]}),
        ({"get": SCHEDULER + '::"x'}, 404, {"beans": [HEADING | NO_SUCH]}),
        ({"get": PREFIX + "Nothing::x"}, 200, {"beans": []}),
        ({"get": SCHEDULER}, 400, BAD_FORM),
        ({"get": SCHEDULER + "::"}, 400, BAD_FORM),
        ({"get": "nonsense::x"}, 400, {}),
    ],
)
def test_a_query_is_answered_as_by_hadoops_servlet(server, parameters, status, body):
    assert jmx(server, **parameters) == (status, body)
