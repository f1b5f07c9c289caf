"""The module as `make dist GO_MODULE=...` publishes it, fetched with no `replace` and no library installed."""

import os
import platform
import subprocess

import pytest

from support.page import Page
from support.programs import ROOT, run

# A proxy has its own spelling of capitals.
MODULE = "example.org/Team/schedmetrics"

COLLECTED = f"""package main

import (
	"fmt"

	"{MODULE}"
	"{MODULE}/promcollector"
	"github.com/prometheus/client_golang/prometheus"
)

func main() {{
	registry, _ := schedmetrics.NewRegistry(schedmetrics.Options{{}})
	prometheus.MustRegister(promcollector.New(registry, schedmetrics.ViewNative))
	fmt.Println(prometheus.WriteToTextfile("page.txt", prometheus.DefaultGatherer))
}}
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    archive = folder / f"linux-{platform.machine()}/libschedmetrics.a"
    archive.parent.mkdir()
    run("objcopy", "--strip-debug", ROOT / "build/lib/libschedmetrics.a", archive)
    run("make", "dist-go", f"GO_MODULE={MODULE}", f"GO_ARCHIVES={archive}", f"DIST={folder}", cwd=ROOT)
    return folder


@pytest.fixture
def go(dist, tmp_path):
    """In a new module. Other modules come from this machine's cache, where they are in it."""
    cache, proxy = run("go", "env", "GOMODCACHE", "GOPROXY").split()
    environment = {
        **os.environ,
        "GOPROXY": f"file://{dist}/go,file://{cache}/cache/download,{proxy}",
        "GONOSUMDB": "*",
        "GOMODCACHE": str(dist / "cache"),
        "GOFLAGS": "-modcacherw -trimpath",
        "GOTOOLCHAIN": "local",
        "PKG_CONFIG": "false",
    }
    environment.pop("LD_LIBRARY_PATH", None)
    program = f"{run('go', 'env', 'GOROOT').strip()}/bin/go"
    run(program, "mod", "init", "user", cwd=tmp_path, env=environment)
    return lambda *arguments: run(program, *arguments, cwd=tmp_path, env=environment)


def test_go_get_and_vendor(go, tmp_path):
    first = (ROOT / "go/cmd/first/main.go").read_text()
    (tmp_path / "main.go").write_text(first.replace('"schedmetrics"', f'"{MODULE}"'))
    (tmp_path / "adapter.go").write_text(f'package main\n\nimport _ "{MODULE}/yunikorn/metrics"\n')
    go("get", MODULE)
    assert go("list", "-m", "-f", "{{.Path}}{{.Replace}}", "all").split() == ["user<nil>", f"{MODULE}<nil>"]
    go("mod", "vendor")
    page = Page(go("run", "-mod=vendor", "."))
    assert page.value("sched_queue_resource", queue="root", state="allocated", resource="cpu") == 4


def test_promcollector_is_published_beside_it(go, tmp_path):
    (tmp_path / "main.go").write_text(COLLECTED)
    go("get", f"{MODULE}/promcollector")
    assert go("run", ".") == "<nil>\n"
    page = (tmp_path / "page.txt").read_text()
    assert "\nsched_start_time_seconds " in page
    assert "\ngo_goroutines " in page


@pytest.mark.parametrize("path", ["schedmetrics", "https://example.org/x", "example.org/x/", "example.org/x/v2"])
def test_a_path_that_go_get_would_refuse_is_named(path, tmp_path):
    command = ["make", "dist-go", f"GO_MODULE={path}", "GO_ARCHIVES=", f"DIST={tmp_path}"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert f"GO_MODULE={path} is not a path" in result.stderr
    assert not list(tmp_path.iterdir())
