"""A real etcd and kube-apiserver in a network namespace with loopback alone. A test plays the kubelets."""

import contextlib
import ctypes
import http.client
import json
import os
import secrets
import ssl
import subprocess

import pytest

from support.programs import PATIENCE, ROOT, run, wait_for

BIN = ROOT / "build/tools/kubernetes/bin"
# No other program is in the namespace, so fixed ports are free.
API_PORT = 6443
CLONE_NEWNET = 0x40000000
PODS = "/api/v1/namespaces/default/pods"


@contextlib.contextmanager
def private_network():
    """Moves this thread, and all that it starts, into a new network namespace."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as before:
        if libc.unshare(CLONE_NEWNET) != 0:
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"this test needs root, to make a network namespace: {os.strerror(ctypes.get_errno())}")
        try:
            run("ip", "link", "set", "lo", "up")
            yield
        finally:
            assert libc.setns(before.fileno(), CLONE_NEWNET) == 0


@contextlib.contextmanager
def running(log, *command, **options):
    with log.open("a") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def control_plane(folder):
    token, key = secrets.token_hex(), folder / "accounts.key"
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    run("openssl", "genrsa", "-out", key, "2048")
    etcd = [f"--data-dir={folder}/etcd", "--listen-client-urls=http://127.0.0.1:2379"]
    etcd += ["--advertise-client-urls=http://127.0.0.1:2379", "--listen-peer-urls=http://127.0.0.1:2380"]
    server = [
        *("--etcd-servers=http://127.0.0.1:2379", f"--cert-dir={folder}", "--service-cluster-ip-range=10.0.0.0/24"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *(f"--secure-port={API_PORT}", f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC"),
        *("--service-account-issuer=test", f"--service-account-key-file={key}"),
        f"--service-account-signing-key-file={key}",
        # No controller runs to make accounts, or to lift a new node's taint.
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
    ]
    log = folder / "log"
    with private_network(), running(log, BIN / "etcd", *etcd), running(log, BIN / "kube-apiserver", *server) as process:
        cluster = Cluster(folder, token)

        def is_ready():
            assert process.poll() is None, log.read_text()[-2000:]
            with contextlib.suppress(OSError):
                return all(cluster.ask("GET", path)[0] == 200 for path in ["/readyz", "/api/v1/namespaces/default"])

        wait_for(is_ready, "the API server")
        yield cluster


class Cluster:
    def __init__(self, folder, token):
        self.folder, self.token, self.certificate = folder, token, folder / "apiserver.crt"
        self.admin = self.kubeconfig(token)

    def kubeconfig(self, token, port=API_PORT):
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(self.certificate)}
        config = {"apiVersion": "v1", "kind": "Config", "current-context": "test"}
        config["clusters"] = [{"name": "test", "cluster": server}]
        config["users"] = [{"name": "test", "user": {"token": token}}]
        config["contexts"] = [{"name": "test", "context": {"cluster": "test", "user": "test"}}]
        file = self.folder / f"kubeconfig-{secrets.token_hex(4)}"
        file.write_text(json.dumps(config))
        return file

    def kubectl(self, *arguments, **options):
        own = [f"--kubeconfig={self.admin}", f"--cache-dir={self.folder}/cache"]
        return run(BIN / "kubectl", *own, *arguments, **options)

    def ask(self, method, path, body=None):
        trust = ssl.create_default_context(cafile=self.certificate)
        kind = "application/strategic-merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        with contextlib.closing(
            http.client.HTTPSConnection("127.0.0.1", API_PORT, timeout=PATIENCE, context=trust)
        ) as to:
            to.request(method, path, body and json.dumps(body), headers)
            reply = to.getresponse()
            return reply.status, reply.read()

    def call(self, method, path, body=None):
        status, reply = self.ask(method, path, body)
        assert status < 300, reply
        return json.loads(reply)

    def clear(self):
        self.call("DELETE", f"{PODS}?gracePeriodSeconds=0")
        self.call("DELETE", "/api/v1/nodes")

    def add_node(self, name, cores=4, **labels):
        size = {"cpu": str(cores), "memory": "16Gi", "pods": "110"}
        status = {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]}
        self.call("POST", "/api/v1/nodes", {"metadata": {"name": name, "labels": labels}, "status": status})

    def change_node(self, name, **change):
        self.call("PATCH", f"/api/v1/nodes/{name}{'/status' * ('status' in change)}", change)

    def add_pod(self, name, cores=1, app=None, queue=None, metadata=None, **spec):
        """With an `app` it is YuniKorn's. Gives its UID."""
        metadata = {"name": name, **(metadata or {})}
        if app:
            metadata["labels"], spec["schedulerName"] = {"applicationId": app, "queue": queue}, "yunikorn"
        spec["containers"] = [{"name": "main", "image": "none", "resources": {"requests": {"cpu": str(cores)}}}]
        return self.call("POST", PODS, {"metadata": metadata, "spec": spec})["metadata"]["uid"]

    def pods(self):
        return {pod["metadata"]["name"]: pod for pod in self.call("GET", PODS)["items"]}

    def bind(self, name, node):
        self.call("POST", f"{PODS}/{name}/binding", {"metadata": {"name": name}, "target": {"name": node}})

    def set_status(self, name, **status):
        self.call("PATCH", f"{PODS}/{name}/status", {"status": status})

    def delete_pod(self, name, grace_seconds=0):
        self.call("DELETE", f"{PODS}/{name}?gracePeriodSeconds={grace_seconds}")
