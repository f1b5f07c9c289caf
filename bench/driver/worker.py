"""One subject at one kind of work, in a process of its own that runs a round on request."""

import gzip
import re
import subprocess
from dataclasses import dataclass

CLASS_PATH = "build/java/schedmetrics.jar:build/bench/java/classes:build/bench/java/lib/*"
PROGRAMS = {
    "cpp": ["build/bench/cpp"],
    "rust": ["build/bench/rust"],
    "go": ["build/bench/go"],
    "java": ["java", "-cp", CLASS_PATH, "bench.Worker"],
    "slurm": ["python3", "bench/slurm_poll.py"],
}

# Our pages also show the sums of the leaves, in their ancestors.
LEAF = r'(?=[^}]*queue="root\.tenant\d+\.queue\d+")'

# By kind of work, the samples that must add up to what was recorded.
RESOURCES = r"sched_queue_resource\{" + LEAF
STARTS = r"sched_queue_tasks_entered_total\{" + LEAF + r'(?=[^}]*state="running")'
TASK_VARIANTS = (
    "judged",
    "judged-sizes",
    "guaranteed",
    "dimensions",
    "spread",
    "siblings",
    "threads",
    "batch",
    "reconcile",
)
SAMPLES = {
    "counter": r"sched_messages_total\{",
    "timer": r"sched_latency_seconds_count\{",
    "by-label": r"sched_binds_total\{",
    "tasks": STARTS,
    **{f"tasks-{variant}": STARTS for variant in TASK_VARIANTS},
}


class WorkerError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    program: str
    work: str
    subject: str
    # Of threads, tasks, queues, nodes or series.
    number: int

    @property
    def starts_afresh(self) -> bool:
        """Each round has a JMH fork or a registry of its own, and checks its own counts."""
        return self.program in ("java", "slurm") or self.work.startswith(("stall-", "pass", "ticker"))

    def command(self) -> list[str]:
        return [*PROGRAMS[self.program], self.work, self.subject, str(self.number)]

    def __str__(self) -> str:
        return " ".join(self.command())


def exported(work: str, page: bytes) -> float:
    if work == "gzip":
        page = gzip.decompress(page)
    elif work == "protobuf":
        page = subprocess.run([*PROGRAMS["go"], "decode"], input=page, stdout=subprocess.PIPE, check=True).stdout
    samples = re.finditer(("\n" + SAMPLES.get(work, RESOURCES) + r"[^}]*\} (\S+)").encode(), b"\n" + page)
    return sum(float(sample[1]) for sample in samples)


class Worker(subprocess.Popen[bytes]):
    def __init__(self, run: Run) -> None:
        super().__init__(run.command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.run = run

    def round(self) -> dict[str, float]:
        assert self.stdin and self.stdout
        self.stdin.write(b"\n")
        figures = [figure.split("=") for figure in self.stdout.readline().decode().split()]
        if not figures:
            raise WorkerError(f"{self.run}: no figures")
        return {name: float(value) for name, value in figures}

    def check(self) -> None:
        """Ends the worker, and holds its page to what it says that it recorded."""
        count, _, page = self.communicate()[0].partition(b"\n")
        if self.returncode != 0:
            raise WorkerError(f"{self.run}: exit status {self.returncode}")
        if self.run.starts_afresh:
            return
        recorded, found = int(count), exported(self.run.work, page)
        if recorded == 0 or recorded != found:
            raise WorkerError(f"{self.run}: recorded {recorded}, but exported {found:.0f}")
