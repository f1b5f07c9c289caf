"""A real Slurm with slurmdbd, in namespaces of its own and with every file in one folder. It needs root."""

import contextlib
import ctypes
import os
import stat
import subprocess
import tempfile
import time
from pathlib import Path

from support.programs import PATIENCE, run

USERS = {"ann": 61001, "bob": 61002, "cat": 61003, "dan": 61004, "metrics": 61005}
NODES = ["c1", "g1", "g2"]
# nsenter's flags, and the files that they take.
SPACES = {"net": "net", "mount": "mnt", "uts": "uts", "pid": "pid_for_children"}

SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdSpoolDir={folder}/spool-%n
SlurmdPidFile={folder}/slurmd-%n.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
GresTypes=gpu
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SchedulerParameters=bf_interval=2,sched_interval=1,batch_sched_delay=0
ReturnToService=2
MessageTimeout=30
NodeName=c1 NodeAddr=127.0.0.1 CPUs=4 RealMemory=4096 Port=17001
NodeName=g1 NodeAddr=127.0.0.1 CPUs=4 RealMemory=4096 Port=17002 Gres=gpu:4
NodeName=g2 NodeAddr=127.0.0.1 CPUs=4 RealMemory=4096 Port=17003 Gres=gpu:4
PartitionName=cpu Nodes=c1 Default=YES PreemptMode=OFF
PartitionName=gpu Nodes=g[1-2] PriorityTier=2 PreemptMode=OFF
PartitionName=spare Nodes=g[1-2] PriorityTier=1
"""

ACCOUNTING = """
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=localhost
AccountingStoragePass={folder}/munge.socket
AccountingStorageEnforce=associations,limits
AccountingStorageTRES=gres/gpu
"""

SLURMDBD_CONF = """
AuthInfo=socket={folder}/munge.socket
DbdHost=localhost
SlurmUser=root
PidFile={folder}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
"""

# The shell is the namespace's first process. It ends when the test does, however that ends, and takes all with it.
NAMESPACE = """
ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost &&
mount --bind passwd /etc/passwd && mount --bind group /etc/group && echo ready && cat
exit
"""


def eventually(probe, what):
    """Polls, gently enough for Slurm's commands, until `probe()` gives something true, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.25)
    return result


class Cluster:
    def __init__(self, folder, namespace):
        self.folder, self.daemons = folder, {}
        spaces = [f"--{flag}=/proc/{namespace}/ns/{name}" for flag, name in SPACES.items()]
        self.enter = ["nsenter", *spaces, "env", f"--chdir={folder}", f"SLURM_CONF={folder}/slurm.conf"]

    def as_user(self, user):
        """The words before a command that runs in the cluster."""
        uid = USERS.get(user, 0)
        return [*self.enter, "setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]

    def run(self, *command, user="root"):
        return run(*self.as_user(user), "env", "SLURM_TIME_FORMAT=%s", *command)

    def succeeds(self, *command):
        return subprocess.run([*self.enter, *command], stdout=subprocess.DEVNULL, timeout=PATIENCE).returncode == 0

    def start(self, name, *command):
        with open(self.folder / f"{name}.log", "a") as log:
            self.daemons[name] = subprocess.Popen([*self.enter, *command], stdout=log, stderr=log)

    def stop(self, name):
        self.run("sh", "-c", f"kill $(cat {name}.pid)")
        self.daemons.pop(name).wait(PATIENCE)

    def configure(self, extra=ACCOUNTING):
        (self.folder / "slurm.conf").write_text((SLURM_CONF + extra).format(folder=self.folder))

    def start_database(self):
        options = ["--no-defaults", "--user=root", f"--datadir={self.folder}/db", "--innodb-log-file-size=8M"]
        options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0", "--debug-no-sync"]
        self.run("mariadb-install-db", *options, "--skip-test-db", "--force")
        options += [f"--socket={self.folder}/db.socket", "--bind-address=127.0.0.1", "--skip-grant-tables"]
        self.start("mariadbd", "mariadbd", *options)
        eventually((self.folder / "db.socket").exists, "MariaDB")

    def start_slurmdbd(self):
        self.start("slurmdbd", "slurmdbd", "-D")
        eventually(lambda: self.succeeds("sacctmgr", "show", "cluster"), "slurmdbd")

    def start_slurmctld(self):
        self.start("slurmctld", "slurmctld", "-D", "-i")
        eventually(lambda: self.succeeds("sdiag"), "slurmctld")

    def boot(self, accounts):
        self.configure()
        for name, text in ("slurmdbd.conf", SLURMDBD_CONF.format(folder=self.folder)), ("munge.key", "test" * 16):
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o600)
        for index in range(4):
            os.mknod(self.folder / f"gpu{index}", stat.S_IFCHR | 0o666, os.stat(os.devnull).st_rdev)
        (self.folder / "gres.conf").write_text(f"NodeName=g[1-2] Name=gpu File={self.folder}/gpu[0-3]\n")
        if self.run("sinfo", "--version").split()[1] >= "24":
            (self.folder / "cgroup.conf").write_text("CgroupPlugin=disabled\n")
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        self.start("munged", "munged", "-Ff", *(f"--{flag}={self.folder}/munge.{end}" for flag, end in files.items()))
        self.start_database()
        self.start_slurmdbd()
        # slurmdbd learns of GPUs from slurmctld. But a limit that is set while slurmctld starts can be missed.
        self.start_slurmctld()
        self.stop("slurmctld")
        for line in accounts:
            self.run("sacctmgr", "--immediate", *line.split())
        self.start_slurmctld()
        for node in NODES:
            self.start(f"slurmd-{node}", "slurmd", "-D", "-N", node)
        eventually(lambda: self.run("sinfo", "-h", "-o", "%T").split() == ["idle"], "the nodes")

    def submit(self, user, *options, script="exec sleep 3600"):
        """Gives the job's id."""
        options = ["--parsable", "--output=/dev/null", "--time=60", *options]
        return self.run("sbatch", *options, "--wrap", script, user=user).strip()

    def wait_until(self, job, state, reason=""):
        def reached():
            return f"{state} {reason}" in self.run("squeue", "-h", "-t", "all", "-j", job, "-o", "%T %r")

        eventually(reached, f"job {job} to be {state} {reason}")


@contextlib.contextmanager
def in_network_of(process):
    """Moves this thread, so that it reaches the cluster's loopback."""
    setns = ctypes.CDLL(None).setns
    with open("/proc/thread-self/ns/net") as ours, open(f"/proc/{process}/ns/net") as theirs:
        assert setns(theirs.fileno(), 0) == 0
        try:
            yield
        finally:
            assert setns(ours.fileno(), 0) == 0


@contextlib.contextmanager
def running_cluster(accounts):
    """`accounts` are lines for sacctmgr."""
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        for file, line in ("passwd", "{0}:x:{1}:{1}::/:/bin/sh\n"), ("group", "{0}:x:{1}:\n"):
            added = "".join(line.format(*user) for user in USERS.items())
            (folder / file).write_text(Path("/etc", file).read_text() + added)
        unshare = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([*unshare, "bash", "-c", NAMESPACE], cwd=folder, **pipes) as namespace:
            assert namespace.stdout.readline() == b"ready\n", "the namespaces could not be made; this test needs root"
            cluster = Cluster(folder, namespace.pid)
            try:
                cluster.boot(accounts)
                with in_network_of(namespace.pid):
                    yield cluster
            finally:
                namespace.stdin.close()
                for daemon in cluster.daemons.values():
                    daemon.wait(PATIENCE)
                for log in sorted(folder.glob("slurm*.log")):
                    print(log.name, *log.read_text(errors="replace").splitlines()[-15:], sep="\n  ")
