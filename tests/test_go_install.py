"""A Go module outside the checkout, built from a read-only copy of go/ alone against the installed library."""

import os
import shutil
import subprocess

import pytest

from support.page import Page
from support.programs import ROOT, run


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    binding = shutil.copytree(ROOT / "go", tmp_path_factory.mktemp("binding") / "go")
    folder = tmp_path_factory.mktemp("module")
    shutil.copy(binding / "cmd/first/main.go", folder)
    (folder / "adapter.go").write_text('package main\n\nimport _ "schedmetrics/yunikorn/metrics"\n')
    (folder / "go.mod").write_text(
        f"module user\n\ngo 1.24\n\nrequire schedmetrics v0.0.0\n\nreplace schedmetrics => {binding}\n"
    )
    run("chmod", "-R", "a-w", binding)
    yield folder
    run("chmod", "-R", "u+w", binding)


@pytest.fixture
def go(module, prefix):
    # With no proxy, a dependency beyond the standard library would fail.
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "GOPROXY": "off", "GOFLAGS": ""}
    return lambda *arguments, **variables: run("go", *arguments, cwd=module, env=environment | variables)


def check_it_runs(program, **environment):
    page = Page(run(program, env=environment))
    assert page.value("sched_queue_resource", queue="root", state="allocated", resource="cpu") == 4


def test_it_builds_plainly_and_brings_no_other_module(go, module, prefix):
    assert go("list", "-mod=mod", "-m", "-f", "{{.Path}}", "all").split() == ["user", "schedmetrics"]
    go("build", "-mod=mod", "-o", "plain")
    check_it_runs(module / "plain", LD_LIBRARY_PATH=f"{prefix}/lib")


def test_it_builds_from_its_vendor_folder(go, module, prefix):
    go("mod", "vendor")
    go("build", "-mod=vendor", "-o", "vendored")
    check_it_runs(module / "vendored", LD_LIBRARY_PATH=f"{prefix}/lib")


@pytest.mark.parametrize("flag", ["-tags=schedmetrics_static", "-ldflags=-extldflags -static"])
def test_it_builds_fully_static(go, module, flag):
    go("build", "-mod=mod", flag, "-o", "static")
    assert "no dynamic section" in run("readelf", "--dynamic", module / "static")
    check_it_runs(module / "static")


def test_without_cgo_it_builds_and_names_the_cause(go, module):
    go("build", "-mod=mod", "-o", "unlinked", CGO_ENABLED="0", PKG_CONFIG_PATH="")
    result = subprocess.run(module / "unlinked", capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "CGO_ENABLED=0" in result.stderr
