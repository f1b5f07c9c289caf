"""Runs a stock ResourceManager with the plugin, and `Cluster.java` against it. Everything stays on loopback."""

import contextlib
import json
import re
import socket
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support.programs import ROOT, Server, wait_for

HOST = "127.0.0.1"
OLDEST, NEWEST = "3.3.6", "3.5.0"
JARS = [ROOT / "build/java/schedmetrics.jar", ROOT / "build/java/schedmetrics-hadoop.jar"]
RM = "yarn.resourcemanager."
PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager."
PREEMPTION = PACKAGE + "monitor.capacity.ProportionalCapacityPreemptionPolicy"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"]
# In the order in which Cluster.java takes them.
SERVICES = ["address", "scheduler.address", "resource-tracker.address", "admin.address"]

LOGGING = """\
log4j.rootLogger=WARN,out
log4j.logger.schedmetrics=INFO
log4j.appender.out=org.apache.log4j.ConsoleAppender
log4j.appender.out.target=System.err
log4j.appender.out.layout=org.apache.log4j.SimpleLayout
"""


def java(version: str, folder: Path, jars: list[Path], options: list[str]) -> list[str]:
    hadoop = (ROOT / f"build/yarn/{version}.classpath").read_text()
    class_path = ":".join(map(str, [folder, *jars, hadoop]))
    return ["java", *options, "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", class_path]


def write_properties(path: Path, properties: dict[str, object]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = str(value)
    ElementTree.ElementTree(root).write(path)


def free_ports(names: list[str]) -> dict[str, int]:
    with contextlib.ExitStack() as held:
        return {name: held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for name in names}


class ResourceManager(contextlib.ExitStack):
    """One of a pair with manual failover. It starts as the standby, and the other is never started."""

    def __init__(self, folder, version=NEWEST, properties=(), queues=(), jars=JARS, options=QUICK_START):
        super().__init__()
        self.folder = folder
        self.ports = free_ports([*SERVICES, "webapp.address", "other"])
        (folder / "log4j.properties").write_text(LOGGING)
        # Hadoop's beans are cached for this long.
        (folder / "hadoop-metrics2.properties").write_text("*.periodMillis=100\n")
        self.configure(dict(properties))
        self.configure_queues(dict(queues) or {"root.queues": "default", "root.default.capacity": 100})
        self.process = self._start("rm", [*java(version, folder, jars, options), PACKAGE + "ResourceManager"])
        self.web = Server(self.process, HOST, self.ports["webapp.address"])
        self._cluster = None

    def _site(self):
        site = {f"{RM}{name}.rm1": f"{HOST}:{port}" for name, port in self.ports.items() if name != "other"}
        site |= {f"{RM}{name}.rm2": f"{HOST}:{self.ports['other']}" for name in [*SERVICES, "webapp.address"]}
        site |= {f"{RM}{name}": HOST for name in ["hostname", "hostname.rm1", "hostname.rm2", "bind-host"]}
        return site | {
            RM + "scheduler.monitor.enable": "true",
            RM + "scheduler.monitor.policies": "schedmetrics.yarn.Monitor",
            RM + "application-master-service.processors": "schedmetrics.yarn.AskListener",
            "schedmetrics.address": f"{HOST}:0",
            "schedmetrics.interval": "200ms",
            RM + "ha.enabled": "true",
            RM + "ha.automatic-failover.enabled": "false",
            RM + "ha.rm-ids": "rm1,rm2",
            RM + "ha.id": "rm1",
            RM + "cluster-id": "test",
            RM + "recovery.enabled": "true",
            RM + "store.class": PACKAGE + "recovery.FileSystemRMStateStore",
            RM + "fs.state-store.uri": (self.folder / "state").as_uri(),
            RM + "work-preserving-recovery.scheduling-wait-ms": 1000,
            "yarn.node-labels.enabled": "true",
            "yarn.node-labels.fs-store.root-dir": (self.folder / "labels").as_uri(),
            "yarn.node-attribute.fs-store.root-dir": (self.folder / "attributes").as_uri(),
            "hadoop.http.authentication.signature.secret.file": self.folder / "no-secret",
            "hadoop.tmp.dir": self.folder / "tmp",
        }

    def _start(self, name, command, **options):
        log = self.enter_context((self.folder / f"{name}.log").open("w"))  # noqa: SIM115
        process = self.enter_context(
            subprocess.Popen(command, cwd=self.folder, **{"stdout": log} | options, stderr=log)
        )
        self.callback(process.kill)
        return process

    def configure(self, properties):
        write_properties(self.folder / "yarn-site.xml", self._site() | properties)

    def configure_queues(self, queues):
        prefixed = {"yarn.scheduler.capacity." + name: value for name, value in queues.items()}
        write_properties(self.folder / "capacity-scheduler.xml", prefixed)

    def log(self):
        text = (self.folder / "rm.log").read_text()
        assert self.process.poll() is None, f"the ResourceManager has exited:\n{text}"
        return text

    def wait_until_up(self):
        def listens(port):
            self.log()
            with socket.socket() as probe:
                return probe.connect_ex((HOST, port)) == 0

        wait_for(lambda: listens(self.ports["webapp.address"]) and listens(self.ports["admin.address"]), "its ports")

    def exporter(self):
        found = wait_for(lambda: re.search(r"schedmetrics is (listening on .*:(\d+)|off.*)", self.log()), "the plugin")
        assert found[2], found[0]
        return Server(self.process, HOST, int(found[2]))

    def beans(self):
        """Hadoop's own metrics, by the name of their source."""
        reply = json.loads(self.web.request("/jmx?qry=Hadoop:service=ResourceManager,*").body)
        return {bean["modelerType"]: bean for bean in reply["beans"]}

    def do(self, commands):
        """Runs commands of Cluster.java, one to a line."""
        if not self._cluster:
            # A folder of its own keeps the ResourceManager's configuration from it.
            folder = self.folder / "cluster"
            folder.mkdir()
            (folder / "log4j.properties").write_text(LOGGING)
            command = java(NEWEST, folder, [ROOT / "build/yarn/classes"], QUICK_START)
            command += ["Cluster", *(str(self.ports[name]) for name in SERVICES)]
            self._cluster = self._start("cluster", command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            self.wait_until_up()
        for command in commands.strip().splitlines():
            print(command.strip(), file=self._cluster.stdin, flush=True)
            assert self._cluster.stdout.readline() == "ok\n", f"{command}\n{self.log()}"
