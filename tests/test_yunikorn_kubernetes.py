"""The companion beside a real kube-apiserver, with the rights that deploy/kubernetes gives it."""

import contextlib
import json
import os
import shutil
import socket
import socketserver
import threading
import time

import pytest

from support.kubernetes import API_PORT, control_plane
from support.programs import ROOT, Server, serving
from support.yunikorn import COMPANION, Companion, SimulatedCore, by, companion, counts, in_queue
from support.yunikorn_scheduler import scheduler

DEPLOY = ROOT / "deploy/kubernetes"
QUEUES = [{"name": "web", "resources": {"guaranteed": {"vcore": 4}}}, {"name": "batch"}]
AN_HOUR_AGO = time.strftime("%FT%TZ", time.gmtime(time.time() - 3600))


def operator_type(kind):
    """A type of the Prometheus operator, with no schema."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": "monitoring.coreos.com", "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    return {"metadata": {"name": f"{plural}.monitoring.coreos.com"}, "spec": spec}


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("kubernetes")) as cluster:
        strict = {"pod-security.kubernetes.io/warn": "restricted"}
        cluster.call("POST", "/api/v1/namespaces", {"metadata": {"name": "yunikorn", "labels": strict}})
        for kind in ["PodMonitor", "PrometheusRule"]:
            cluster.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", operator_type(kind))
        cluster.kubectl("wait", "--for=jsonpath={.status.conditions[1].status}=True", "crd", "--all")
        cluster.applied = cluster.kubectl("apply", "--warnings-as-errors", "--output=name", "-k", DEPLOY)
        cluster.account = cluster.kubectl("-n", "yunikorn", "create", "token", "schedmetrics-yunikorn").strip()
        yield cluster


@pytest.fixture
def cluster(deployed):
    deployed.clear()
    deployed.add_node("one")
    deployed.add_node("two")
    return deployed


def watching(cluster, core, **options):
    return companion(core, "--kubeconfig", cluster.kubeconfig(cluster.account), **options)


@pytest.fixture
def yunikorn(cluster, request):
    with scheduler(cluster, request.node.name.removeprefix("test_"), QUEUES) as core:
        yield core


@pytest.fixture
def follower(cluster, yunikorn):
    with watching(cluster, yunikorn) as follower:
        assert follower.swept_page().value("sched_yunikorn_kubernetes_watched") == 1
        yield follower


def settled(follower):
    follower.core.settle()
    page = follower.swept_page()
    assert by("reason", page, "sched_refused_total") == {}
    return page


def obstacles(page):
    return by("obstacle", page, "sched_obstacle_tasks")


def add_pods(cluster, app, queue, count, **options):
    for number in range(count):
        cluster.add_pod(f"{app}-{number}", app=app, queue=f"root.{queue}", **options)


def test_a_hog(cluster, follower):
    add_pods(cluster, "hog", "batch", 4, cores=2)
    settled(follower)
    add_pods(cluster, "shop", "web", 2)
    page = settled(follower)
    assert obstacles(page) == {"full": 2}
    assert in_queue(page, "shortfall", "root.web", promise="guaranteed", resource="vcore") == 2000
    assert in_queue(page, "borrowed", "root.batch", resource="vcore") == 8000
    assert follower.look_up("default/shop-1").keys() == {"default/shop-1"}
    assert follower.look_up("shop").keys() == {"default/shop-0", "default/shop-1"}
    assert follower.alerts() == {"SchedulerQueueStarved"}


def test_a_mistyped_selector(cluster, follower):
    cluster.change_node("one", metadata={"labels": {"disk": "ssd"}})
    add_pods(cluster, "hog", "batch", 1, cores=4)
    add_pods(cluster, "shop", "web", 1, nodeSelector={"disk": "sdd"})
    page = settled(follower)
    assert obstacles(page) == {"barred": 1}
    assert by("cause", page, "sched_waiting_tasks") == {"no_matching_node": 1}
    assert "no node matches its selector disk=sdd" in (note := follower.look_up("shop")["default/shop-0"]["note"])
    assert "didn't match Pod's node affinity/selector" in note
    assert follower.alerts() == set()

    cluster.add_node("three", disk="sdd")
    page = settled(follower)
    assert by("state", page, "sched_tasks") == {"running": 2}


def test_a_cluster_full_of_foreign_pods(cluster, follower):
    daemon_set = {"ownerReferences": [{"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "logs", "uid": "1"}]}
    for node in ["one", "two"]:
        cluster.add_pod(f"logs-{node}", cores=1, metadata=daemon_set, nodeName=node)
        cluster.add_pod(f"foreign-{node}", cores=3, nodeName=node)
    add_pods(cluster, "shop", "web", 2)
    add_pods(cluster, "whole-node", "web", 1, cores=4)
    page = settled(follower)
    assert obstacles(page) == {"full": 2, "too_large": 1}
    assert page.value("sched_node_resource", state="capacity", resource="vcore") == 6000
    assert page.value("sched_partition_foreign_pods", partition="default") == 4
    assert page.value("sched_partition_foreign_resource", partition="default", resource="vcore") == 8000
    assert not any(value for _, value in page.select("sched_partition_underused"))
    assert follower.alerts() == set()


def test_a_stuck_gang(cluster, follower):
    groups = json.dumps([{"name": "workers", "minMember": 3, "minResource": {"cpu": "3"}}])
    annotations = {"yunikorn.apache.org/task-group-name": "workers", "yunikorn.apache.org/task-groups": groups}
    add_pods(cluster, "train", "batch", 3, cores=3, metadata={"annotations": annotations})
    page = settled(follower)
    assert obstacles(page) == {"full": 1}
    assert by("state", page, "sched_tasks") == {"placeholder": 2, "pending": 1, "awaiting_gang": 3}
    assert by("state", page, "sched_apps") == {"pending": 1}
    assert by("cause", page, "sched_waiting_tasks") == {"gang": 1}
    stuck_for = page.value("sched_oldest_wait_seconds") - 1  # Kubernetes keeps whole seconds.
    found = follower.look_up("train")
    assert found["default/train-0"]["state"] == "awaiting_gang"
    assert sum("has placed 2 of 3 placeholders" in (task.get("note") or "") for task in found.values()) == 1
    assert counts(page) == (0, 0)
    assert follower.alerts() == set()

    cluster.add_node("three")
    page = settled(follower)
    assert by("state", page, "sched_tasks") == {"running": 3}
    assert counts(page) == (3, 0)
    assert page.value("sched_wait_seconds_count") == 3
    assert page.value("sched_wait_seconds_sum") >= 3 * stuck_for


def test_a_node_that_is_not_ready(cluster, follower):
    def wait_until_the_second_is(state):
        follower.page_when(lambda page: by("state", page, "sched_nodes") == {"active": 1, state: 1}, f"a node {state}")

    cluster.change_node("two", metadata={"labels": {"kubernetes.io/hostname": "two"}})
    cluster.change_node("two", status={"conditions": [{"type": "Ready", "status": "Unknown"}]})
    cluster.change_node("two", spec={"taints": [{"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}]})
    wait_until_the_second_is("not_ready")
    add_pods(cluster, "first", "batch", 2, cores=2)
    settled(follower)
    add_pods(cluster, "second", "batch", 1, cores=2, nodeSelector={"kubernetes.io/hostname": "two"})
    page = settled(follower)
    assert obstacles(page) == {"full": 1}
    assert page.value("sched_node_resource", state="unusable", resource="vcore") == 4000
    assert follower.alerts() == {"SchedulerNodesUnusable"}

    cluster.change_node("two", status={"conditions": [{"type": "Ready", "status": "True"}]})
    cluster.change_node("two", spec={"unschedulable": True})
    wait_until_the_second_is("draining")
    page = settled(follower)
    assert obstacles(page) == {"full": 1}


def test_a_failed_pod(cluster, follower):
    add_pods(cluster, "job", "batch", 4)
    settled(follower)
    cluster.set_status("job-0", phase="Succeeded")
    cluster.set_status("job-1", phase="Failed")
    cluster.delete_pod("job-1")
    cluster.delete_pod("job-2", grace_seconds=30)
    cluster.set_status("job-2", phase="Failed")
    page = settled(follower)
    entered = {"pending": 4, "running": 4, "finished": 1, "failed": 1, "killed": 1}
    assert by("state", page, "sched_tasks_entered_total") == entered
    assert obstacles(page) == {}
    assert follower.alerts() == set()


def test_a_reservation_a_rejection_and_a_draining_queue(cluster, follower):
    add_pods(cluster, "first", "batch", 2, cores=3)
    settled(follower)
    add_pods(cluster, "second", "batch", 1, cores=2)
    settled(follower)
    add_pods(cluster, "lost", "nowhere", 1)
    follower.core.configure(QUEUES[:1])
    page = settled(follower)
    assert page.value("sched_partition_reserved_nodes", partition="default") == 1
    assert page.value("sched_node_resource", state="free", resource="vcore") == 1000
    assert "is reserved for it" in follower.look_up("second")["default/second-0"]["note"]
    assert page.value("sched_apps_entered_total", state="rejected") == 1
    assert page.value("sched_partition_rejected_apps", partition="default") == 1
    assert by("queue", page, "sched_queue_draining") == {"root.batch": 1}


def test_a_restart(cluster, yunikorn):
    """Of the scheduler's pod, with a sidecar: neither the core nor the companion remembers anything."""
    add_pods(cluster, "job", "batch", 1)
    yunikorn.settle()
    cluster.set_status("job-0", phase="Running", startTime=AN_HOUR_AGO)
    yunikorn.restart()
    yunikorn.settle()
    with watching(cluster, yunikorn) as follower:
        assert counts(follower.swept_page()) == (0, 0)
        cluster.set_status("job-0", phase="Succeeded")
        page = settled(follower)
    assert counts(page) == (0, 1)
    assert page.value("sched_run_seconds_sum") > 3600


def run_a_pod(cluster, core, name):
    uid = cluster.add_pod(name, app="job", queue="root.a", nodeName="one")
    with core.lock:
        if not core.apps:
            core.submit("job")
        core.ask("job", uid)
        core.allocate("job", uid)
    return uid


class Relay(socketserver.ThreadingTCPServer):
    """The way to the API server, which a test can cut."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.is_cut, self.clients = False, []

    def finish_request(self, client, _address):
        if not self.is_cut:
            self.clients.append(client)
            with socket.create_connection(("127.0.0.1", API_PORT)) as server:
                threading.Thread(target=self.copy, args=[server, client], daemon=True).start()
                self.copy(client, server)

    @staticmethod
    def copy(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def cut(self):
        self.is_cut = True
        for client in self.clients:
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def relay(cluster):
    with Relay() as relay:
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        yield relay
        relay.shutdown()


def test_an_api_server_that_is_away_makes_the_page_stale_and_loses_nothing(cluster, relay):
    kubeconfig = cluster.kubeconfig(cluster.account, relay.server_address[1])
    with SimulatedCore().serving() as core, companion(core, "--kubeconfig", kubeconfig) as follower:
        follower.settled_page()
        uid = run_a_pod(cluster, core, "fails")
        follower.settled_page()
        relay.cut()
        follower.stale_page()
        assert b"Kubernetes cannot be read" in follower.server.request("/status").body
        cluster.set_status("fails", phase="Failed")
        with core.lock:
            core.release("job", uid)
        relay.is_cut = False
        page = follower.settled_page()
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 1, "running": 1, "failed": 1}


def test_a_pod_that_fails_while_the_core_restarts_is_counted(cluster):
    with SimulatedCore().serving() as core, watching(cluster, core) as follower:
        follower.settled_page()
        run_a_pod(cluster, core, "fails")
        run_a_pod(cluster, core, "runs-on")
        follower.settled_page()
        core.faults[""] = (503, b"")
        cluster.set_status("fails", phase="Failed")
        cluster.delete_pod("fails")
        follower.stale_page()
        time.sleep(1)  # A core takes longer to start than the watch lags.
        core.restart()
        core.faults.clear()
        page = follower.settled_page()
    assert by("state", page, "sched_tasks_entered_total") == {"pending": 2, "running": 2, "failed": 1}


def test_without_the_rights_it_says_so_once_and_goes_on(cluster, tmp_path):
    cluster.kubectl("create", "serviceaccount", "stranger")
    kubeconfig = cluster.kubeconfig(cluster.kubectl("create", "token", "stranger").strip())
    with (
        SimulatedCore().serving() as core,
        open(tmp_path / "log", "w") as log,
        companion(core, "--kubeconfig", kubeconfig, stderr=log) as follower,
    ):
        follower.settled_page()
        run_a_pod(cluster, core, "pod")
        time.sleep(2)  # The informers try again.
        page = follower.settled_page()
    assert counts(page) == (1, 0) and page.value("sched_yunikorn_kubernetes_watched") == 0
    _started, denied = (tmp_path / "log").read_text().splitlines()
    assert "Kubernetes cannot be watched" in denied and "forbidden" in denied


def test_one_command_deploys_it_with_the_least_rights(deployed):
    kinds = {"serviceaccount", "clusterrole", "clusterrolebinding", "deployment", "service", "podmonitor"}
    assert {name.split("/")[0].split(".")[0] for name in deployed.applied.split()} == kinds | {"prometheusrule"}

    def rights(account):
        listed = deployed.kubectl("auth", "can-i", "--list", f"--as=system:serviceaccount:yunikorn:{account}")
        return {" ".join(line.split()) for line in listed.splitlines()}

    assert rights("schedmetrics-yunikorn") - rights("anyone") == {"pods [] [] [list watch]", "nodes [] [] [list watch]"}


def test_the_sidecar_joins_the_schedulers_pod(deployed, tmp_path):
    create = ["create", "deployment", "yunikorn-scheduler", "--image=scheduler", "--dry-run=client", "--output=yaml"]
    (tmp_path / "scheduler.yaml").write_text(deployed.kubectl(*create))
    component = os.path.relpath(DEPLOY / "sidecar", tmp_path)
    kustomization = {"namespace": "default", "resources": ["scheduler.yaml"], "components": [component]}
    (tmp_path / "kustomization.yaml").write_text(json.dumps(kustomization))
    applied = json.loads(deployed.kubectl("apply", "--dry-run=server", "--output=json", "-k", tmp_path))
    objects = {item["kind"]: item["spec"] for item in applied["items"]}
    pod = objects["Deployment"]["template"]
    assert {container["name"] for container in pod["spec"]["containers"]} == {"scheduler", "schedmetrics"}
    for selector in objects["Service"]["selector"], objects["PodMonitor"]["selector"]["matchLabels"]:
        assert selector.items() <= pod["metadata"]["labels"].items()


def test_as_deployed_it_watches_and_shows_names_on_loopback_alone(cluster, tmp_path):
    """It runs with the Deployment's arguments, and a service account where a kubelet mounts one."""
    deployment = cluster.call("GET", "/apis/apps/v1/namespaces/yunikorn/deployments/schedmetrics-yunikorn")
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    account = tmp_path / "secrets/kubernetes.io/serviceaccount"
    account.mkdir(parents=True)
    (account / "token").write_text(cluster.account)
    shutil.copy(cluster.certificate, account / "ca.crt")
    in_a_pod = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /var/run && exec "$@"', tmp_path]
    variables = {"PATH": os.environ["PATH"], "KUBERNETES_SERVICE_HOST": "127.0.0.1"}
    variables["KUBERNETES_SERVICE_PORT"] = str(API_PORT)
    with SimulatedCore().serving() as core:
        uid = run_a_pod(cluster, core, "secret-plan")
        # The namespace has no other interface, so :9464 is loopback here.
        command = [*in_a_pod, COMPANION, *container["args"], f"--yunikorn=http://127.0.0.1:{core.port}"]
        with serving(*command, env=variables) as server:
            public, local = (Companion(Server(server.process, "127.0.0.1", port), core) for port in (9464, 9465))
            public.page_when(lambda page: page.value("sched_tasks", state="running"), "the pod")
            assert public.server.page().value("sched_yunikorn_kubernetes_watched") == 1
            assert public.server.request(container["livenessProbe"]["httpGet"]["path"]).status == 200
            assert local.look_up(uid).keys() == {"default/secret-plan"}
            assert public.look_up(uid) == {}
