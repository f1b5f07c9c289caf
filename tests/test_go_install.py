"""A Go module outside the checkout, built from a read-only copy of go/ alone against the installed library."""

import os
import re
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
def environment(prefix):
    # With no proxy, a dependency beyond the standard library would fail.
    return {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "GOPROXY": "off", "GOFLAGS": ""}


@pytest.fixture
def go(module, environment):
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


def test_another_version_of_the_library_is_named_at_the_start(go, module, prefix, tmp_path):
    (tmp_path / "other.c").write_text("unsigned schedm_version(void) { return 7008009; }")
    run("cc", "-shared", "-o", tmp_path / "other.so", tmp_path / "other.c")
    go("build", "-mod=mod", "-o", "plain")
    environment = {"LD_LIBRARY_PATH": f"{prefix}/lib", "LD_PRELOAD": str(tmp_path / "other.so")}
    result = subprocess.run(module / "plain", env=environment, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"needs version [\d.]+ of the library, and 7.8.9 is loaded", result.stderr)


def test_another_version_of_the_header_is_named_by_the_build(module, environment, tmp_path):
    header = (ROOT / "include/schedmetrics.h").read_text()
    (tmp_path / "schedmetrics.h").write_text(re.sub(r"VERSION_MINOR \d+", "VERSION_MINOR 99", header))
    environment["CGO_CPPFLAGS"] = f"-I{tmp_path}"
    command = ["go", "build", "-mod=mod", "-o", "other"]
    result = subprocess.run(command, cwd=module, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "of schedmetrics, and another is installed" in result.stderr
