"""From what `make dist` wrote, and nothing else, a program in each language runs outside the checkout."""

import os
import shlex
import shutil
from pathlib import Path

import pytest

from support.page import Page
from support.programs import ROOT, run

DIST = Path(os.environ.get("DIST", ROOT / "build/dist"))
CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.16)
project(first CXX)
find_package(schedmetrics 1.0 REQUIRED)
add_executable(first {source})
target_link_libraries(first schedmetrics::static)
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    (tarball,) = DIST.glob("*.tar.gz")
    run("tar", "--extract", "--strip-components=1", "--file", tarball, cwd=folder)
    return folder


@pytest.fixture
def share(release):
    return release / "share/schedmetrics"


@pytest.fixture
def outside(release, tmp_path):
    """Runs a command in an empty folder, with only the release to find the library in."""
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{release}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{release}/lib"}
    return lambda *command: run(*command, cwd=tmp_path, env=environment)


def assert_one_task_runs(page):
    assert Page(page).value("sched_tasks", state="running") == 1


def test_c(outside, share, tmp_path):
    flags = shlex.split(outside("pkg-config", "--cflags", "--libs", "schedmetrics"))
    outside("cc", *share.glob("examples/replay/*.c"), "-o", "replay", *flags)
    (tmp_path / "log").write_text("1 task t root running\n")
    assert_one_task_runs(outside("./replay", "log"))


def test_cpp(outside, release, share, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(CMAKE_LISTS.format(source=share / "examples/first.cpp"))
    outside("cmake", "-B", "built", f"-DCMAKE_PREFIX_PATH={release}")
    outside("cmake", "--build", "built")
    assert_one_task_runs(outside("built/first"))


def test_go(outside, share, tmp_path):
    shutil.copy(share / "go/cmd/first/main.go", tmp_path)
    outside("go", "mod", "init", "user")
    outside("go", "mod", "edit", "-require=schedmetrics@v0.0.0", f"-replace=schedmetrics={share}/go")
    assert_one_task_runs(outside("go", "run", "."))


def test_java(share, tmp_path):
    (jar,) = DIST.glob("schedmetrics-[0-9]*.jar")
    assert len(list(DIST.glob("schedmetrics-hadoop-*.jar"))) == 1
    assert_one_task_runs(run("java", "-cp", jar, share / "examples/First.java", cwd=tmp_path))
