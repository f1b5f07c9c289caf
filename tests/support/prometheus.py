"""A real Prometheus server on loopback, and its linter."""

import contextlib
import json
import re
import subprocess
import tempfile
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from support.programs import PATIENCE, run, wait_for

# Loopback must not go through a proxy that the environment names.
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def promtool_check(text):
    run("promtool", "check", "metrics", input=text)


def is_version_2():
    """One that `go install` has built does not know its version."""
    return "version 2." in run("prometheus", "--version")


def job(server, name="scheduler", **settings):
    """A scrape configuration for a `Server`. `settings` are Prometheus's own, such as `metrics_path`."""
    return {"job_name": name, "static_configs": [{"targets": [server.address]}], **settings}


@dataclass
class Prometheus:
    url: str

    def api(self, path, **parameters):
        address = f"{self.url}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        with _OPENER.open(address, timeout=PATIENCE) as reply:
            return json.load(reply)["data"]

    def query(self, promql):
        """(labels, value) for each series of an instant vector."""
        return [(series["metric"], float(series["value"][1])) for series in self.api("query", query=promql)["result"]]

    def value(self, promql):
        """The value of a query that gives exactly one series."""
        [(_, value)] = self.query(promql)
        return value


@contextlib.contextmanager
def prometheus(*jobs, rule_files=(), flags=()):
    """Gives a `Prometheus` that scrapes each second, once every job's target is up."""
    if "--enable-feature=native-histograms" in flags and not is_version_2():
        # Version 3 passes over that flag, and has this setting in its place.
        jobs = [{"scrape_native_histograms": True, **each} for each in jobs]
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(file) for file in rule_files],
        "scrape_configs": jobs,
    }
    with tempfile.TemporaryDirectory() as folder:
        config, log = Path(folder, "prometheus.yml"), Path(folder, "log")
        config.write_text(json.dumps(settings))
        command = ["prometheus", f"--config.file={config}", f"--storage.tsdb.path={folder}/data", *flags]
        with (
            log.open("w") as output,
            subprocess.Popen([*command, "--web.listen-address=127.0.0.1:0"], stderr=output) as process,
        ):

            def address_once_ready():
                text = log.read_text()
                assert process.poll() is None, text
                return "Server is ready" in text and re.search(r'"Listening on".* address=(\S+)', text)

            try:
                server = Prometheus(f"http://{wait_for(address_once_ready, 'Prometheus to start')[1]}")
                try:
                    wait_for(lambda: len(server.query("up == 1")) == len(jobs), "every target to be up")
                except AssertionError as error:
                    error.add_note(str([target["lastError"] for target in server.api("targets")["activeTargets"]]))
                    raise
                yield server
            finally:
                process.kill()
