"""Each log of cases/alerts is scraped once a minute, and the real rules run over that under promtool.

`#! silent` says that no warning or worse fires. `#! NAME by M` says that this one fires by minute M, and none before
minute 10. `#! down A B` says that scrapes fail from minute A up to B.
"""

import json
import re
import subprocess

import pytest

from support.programs import ROOT

CASES = sorted((ROOT / "tests/cases/alerts").glob("*.events"))
FIRING = 'ALERTS{alertstate="firing", severity=~"warning|critical"}'


def scraped(replay, log):
    """Each series' values by minute, as Prometheus would store them, and the last minute."""
    down = [range(*map(int, span)) for span in re.findall(r"^#! down (\d+) (\d+)", log, re.MULTILINE)]
    points = re.findall(r"^(\w+)(?:{(.*)})? (\S+) (\S+)$", replay.run(log, "--every", "60").stdout.decode(), re.M)
    minutes = range(int(max(float(time) for *_, time in points)) // 60 + 1)
    is_up = [not any(minute in span for span in down) for minute in minutes]
    series = {("up", ""): {minute: str(int(up)) for minute, up in enumerate(is_up)}}
    for name, labels, value, time in points:
        minute, rest = divmod(float(time), 60)
        if rest == 0:
            series.setdefault((name, labels), {})[int(minute)] = value if is_up[int(minute)] else "stale"
    inputs = [
        {
            "series": f'{name}{{job="scheduler",instance="one",{labels}}}',
            "values": " ".join(values.get(minute, "_").removeprefix("+") for minute in minutes),
        }
        for (name, labels), values in series.items()
    ]
    return inputs, minutes[-1]


def fired_by(minute, names):
    return {
        "expr": f"group by (alertname) (count_over_time({FIRING}[1d]))",
        "eval_time": f"{minute}m",
        "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in names],
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_it_wakes_someone_just_as_its_log_says(case, replay, tmp_path):
    log = case.read_text()
    wanted = re.findall(r"^#! (\w+) by (\d+)", log, re.MULTILINE)
    assert bool(wanted) != ("#! silent" in log)
    inputs, last_minute = scraped(replay, log)
    names = [name for name, _ in wanted]
    checks = [fired_by(9, []), *(fired_by(minute, [name]) for name, minute in wanted), fired_by(last_minute, names)]
    test = {"interval": "1m", "input_series": inputs, "promql_expr_test": checks}
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": [f"{ROOT}/monitoring/alerts.yml"], "tests": [test]}))
    done = subprocess.run(["promtool", "test", "rules", tmp_path / "test.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_alert_has_a_runbook():
    alerts = set(re.findall(r"- alert: (\w+)", (ROOT / "monitoring/alerts.yml").read_text()))
    assert alerts == set(re.findall(r"^### (Scheduler\w+)", (ROOT / "docs/alerts.md").read_text(), re.MULTILINE))
