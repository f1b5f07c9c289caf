"""A worker of bench/driver: the Slurm companion's polls of so many jobs, and of a tenth as many nodes.

Scripts that print prepared text stand in for Slurm's commands, and their time is counted too. Each round starts a
companion. Its first poll finds the jobs, and its second finds that a twentieth of them have ended and as many started.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ACCOUNTS, USERS, PARTITIONS = 200, 2000, 8
# The seconds that the second poll makes up for.
PAUSE = 30

# Each gives the text of the poll that sdiag has begun, with the separator that it was asked for.
SCRIPTS = {
    "sdiag": "echo >>polls; cat sdiag-$(wc -l <polls)",
    "squeue": 'sep=${SQUEUE_FORMAT2#*:}; sed "s/|/${sep%%,*}/g" squeue-$(wc -l <polls)',
    "sacct": 'for a; do case $a in --delimiter=*) sed "s/|/${a#*=}/g" sacct-$(wc -l <polls);; esac; done',
    "scontrol": 'case "$*" in *config) cat config;; *) cat nodes;; esac',
    "sacctmgr": 'case "$*" in *config) cat config;; *) cat accounts;; esac',
}
CONFIG = """SLURM_VERSION = 25.11.0
AccountingStorageType = accounting_storage/slurmdbd
AccountingStorageEnforce = associations,limits
AccountingStorageTRES = cpu,mem,gres/gpu
SelectTypeParameters = CR_CORE_MEMORY
"""
SDIAG = """sdiag output at now ({now})
Data since then (1)
DBD Agent queue size: 0
Main schedule statistics
Last cycle: 500
Total cycles: 9
Backfilling stats
Total cycles: 9
Last cycle: 500
"""


def job_rows(number: int, state: str, submit: int, start: int, end: int) -> tuple[str, str]:
    """As squeue prints it, and as sacct does."""
    user = number % USERS
    ask = f"cpu={1 + number % 13},mem={1 + number % 7}G,node=1,billing=1,gres/gpu={1 + number % 3}"
    owner = f"p{user % PARTITIONS}|a{user % ACCOUNTS}|u{user}|normal"
    both = f"{number}|{state}|{owner}|{submit}|{submit}|{end or 'N/A'}|{start or 'N/A'}|{ask}"
    reason = "None" if start else ["Priority", "Resources", "AssocGrpCpuLimit"][number % 3]
    return f"{both}|1|{'n' if start else ' '}|{reason}|training-run-{number}|1|N/A|N/A|N/A|N/A|\n", f"{both}|{ask}|\n"


def write_cluster(folder: Path, jobs: int) -> None:
    began, turnover, running = int(time.time()), jobs // 20, jobs // 2
    for poll in 1, 2:
        # The controller's clock is ahead, so that the second poll's events come after the companion's start.
        now = began + poll * 10 * PAUSE
        live, ended = [], []
        for number in range(1, jobs + 1 + (poll - 1) * turnover):
            lately = now - 1 - number % PAUSE
            if poll == 2 and number <= turnover:
                ended.append(job_rows(number, "COMPLETED", began - 900, began - 600, lately))
            elif number <= running:
                live.append(job_rows(number, "RUNNING", began - 900, began - 600, 0))
            elif poll == 2 and number <= running + turnover:
                live.append(job_rows(number, "RUNNING", began - 900, lately, 0))
            else:
                live.append(job_rows(number, "PENDING", began - 900 if number <= jobs else lately, 0, 0))
        (folder / f"squeue-{poll}").write_text("".join(rows[0] for rows in live + ended))
        (folder / f"sacct-{poll}").write_text("".join(rows[1] for rows in ended))
        (folder / f"sdiag-{poll}").write_text(SDIAG.format(now=now))
    nodes = [
        f"NodeName=n{n} {'Unread=0123456789 ' * 30}State=MIXED Partitions=p{n % PARTITIONS},all "
        f"CfgTRES=cpu=64,mem=512G,billing=64,gres/gpu=16 AllocTRES=cpu={1 + n % 64},mem={1 + n % 50}G,gres/gpu=10\n"
        for n in range(jobs // 10)
    ]
    accounts = [f"a{a}|||root|1|cpu=1500||||\n" for a in range(ACCOUNTS)]
    users = [f"a{u % ACCOUNTS}|u{u}|||1|||||\n" for u in range(USERS)]
    (folder / "nodes").write_text("".join(nodes))
    (folder / "accounts").write_text("".join(["root||||1|||||\n", *accounts, *users]))
    (folder / "config").write_text(CONFIG)
    for name, script in SCRIPTS.items():
        (folder / name).write_text(f"#!/bin/sh\ncd {folder}\n{script}\n")
        (folder / name).chmod(0o755)


def sample(page: str, name: str) -> float:
    found = re.search(rf"^sched_{re.escape(name)} (\S+)$", page, re.MULTILINE)
    return float(found[1]) if found else 0


def page_after(poll: int, url: str, folder: Path, last_took: float) -> str:
    """A page costs more than a poll, so it is asked for only once the poll has had the time that it may take."""
    deadline = time.monotonic() + 120 + 12 * last_took  # The pause is ten times the poll.
    while time.monotonic() < deadline:
        begun = (folder / "polls").stat().st_size >= poll
        time.sleep(2.5 if begun else 0.1)
        if begun:
            page: str = urllib.request.urlopen(url + "/metrics").read().decode()
            if sample(page, "companion_poll_seconds") != last_took:
                return page
    sys.exit(f"poll {poll} did not end")


def one_round(jobs: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_cluster(folder, jobs)
        (folder / "polls").touch()
        command = ["build/schedmetrics-slurm", "--listen=127.0.0.1:0", "--poll-interval=5s", "--log-level=warn"]
        env = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as companion:
            try:
                assert companion.stdout
                url = companion.stdout.readline().split()[-1]
                first = sample(page_after(1, url, folder, 0), "companion_poll_seconds")
                page = page_after(2, url, folder, first)
                status = Path(f"/proc/{companion.pid}/status").read_text()
            finally:
                companion.terminate()
    expected = {
        'tasks{state="running"}': jobs // 2,
        'tasks{state="pending"}': jobs // 2,
        'tasks_entered_total{state="finished"}': jobs // 20,
        "allocations_total": jobs // 20,
        'nodes{state="active"}': jobs // 10,
    }
    if (found := {name: sample(page, name) for name in expected}) != expected:
        sys.exit(f"expected {expected}, but the page has {found}")
    peak_mib = int(status.split("VmHWM:")[1].split()[0]) / 1024
    return f"ms={1000 * max(first, sample(page, 'companion_poll_seconds'))} mib={peak_mib}"


if __name__ == "__main__":
    for _ in sys.stdin:
        print(one_round(int(sys.argv[-1])), flush=True)
