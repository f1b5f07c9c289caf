"""Which of the shipped alerts would wake someone, if a scheduler went on for half an hour as it does now."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from support.programs import PATIENCE, ROOT

MINUTES = 30
RISES = re.compile(r"_(total|count|sum|bucket)$|_wait_seconds$")


def alerts(before, after, seconds):
    """The alerts that promtool finds firing, from two pages that are so many seconds apart by the registry's clock."""
    series = {'up{job="scheduler",instance="one"}': f"1+0x{MINUTES}"}
    for (name, labels), value in after.samples.items():
        change = value - before.samples.get((name, labels), 0)
        step = 60 * change / seconds if RISES.search(name) else 0
        if name.endswith("_time_seconds"):  # promtool's clock starts at 0.
            value, step = 0, 60 * (change > 0)
        spelled = "".join(f",{label}={json.dumps(text)}" for label, text in labels)
        values = f"{value:f}+{max(step, 0):f}x{MINUTES}" if step else " ".join([str(value).title()] * (MINUTES + 1))
        series[f'{name}{{job="scheduler",instance="one"{spelled}}}'] = values
    # promtool prints a result only where it is not what was expected, so it is told to expect none.
    firing = f'count by (alertname) (count_over_time(ALERTS{{alertstate="firing",severity!="info"}}[{MINUTES}m]))'
    test = {
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": firing, "eval_time": f"{MINUTES}m", "exp_samples": []}],
        "interval": "1m",
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "forecast.yml")
        file.write_text(json.dumps({"rule_files": [str(ROOT / "monitoring/alerts.yml")], "tests": [test]}))
        done = subprocess.run(["promtool", "test", "rules", file], capture_output=True, text=True, timeout=PATIENCE)
    names = set(re.findall(r'alertname="(\w+)"', done.stdout + done.stderr))
    assert bool(names) == bool(done.returncode), done.stdout + done.stderr
    return names
