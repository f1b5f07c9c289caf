"""From what `make dist` wrote, and nothing else, a program in each language runs outside the checkout."""

import os
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from support.page import Page
from support.programs import ROOT, run
from support.release import DIST, HOST, PLATFORMS, SOAK, VERSION

CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.16)
project(first CXX)
{find}
add_executable(first {source})
target_link_libraries(first schedmetrics::{linking})
"""
FETCH = """
include(FetchContent)
FetchContent_Declare(schedmetrics {})
FetchContent_MakeAvailable(schedmetrics)
"""
# The binding comes through the POM of the jar for Hadoop. The plugins are those that our own build has fetched.
POM = f"""
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>user</groupId>
  <artifactId>first</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
  </properties>
  <repositories>
    <repository><id>schedmetrics</id><url>{(DIST / "maven").as_uri()}</url></repository>
  </repositories>
  <pluginRepositories>
    <pluginRepository><id>cache</id><url>{(Path.home() / ".m2/repository").as_uri()}</url></pluginRepository>
  </pluginRepositories>
  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
    </plugins>
  </build>
  <dependencies>
    <dependency>
      <groupId>schedmetrics</groupId><artifactId>schedmetrics-hadoop</artifactId><version>{VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""
JAR = DIST / f"schedmetrics-{VERSION}.jar"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return HOST.unpack(tmp_path_factory.mktemp("release"))


@pytest.fixture
def share(release):
    return release / "share/schedmetrics"


@pytest.fixture
def outside(tmp_path):
    """Runs a command in an empty folder, where only the given variables can lead to the library."""
    unset = {"PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "MAKEFLAGS"}
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return lambda *command, **variables: run(*command, cwd=tmp_path, env=environment | variables)


def assert_one_task_runs(page):
    assert Page(page).value("sched_tasks", state="running") == 1


def test_c(outside, release, share, tmp_path):
    flags = outside("pkg-config", "--cflags", "--libs", "schedmetrics", PKG_CONFIG_PATH=f"{release}/lib/pkgconfig")
    outside("cc", *share.glob("tools/replay/*.c"), "-o", "replay", *shlex.split(flags))
    (tmp_path / "log").write_text("1 task t root running\n")
    assert_one_task_runs(outside("./replay", "log", LD_LIBRARY_PATH=f"{release}/lib"))


@pytest.mark.parametrize(
    ("find", "linking"),
    [
        pytest.param("find_package(schedmetrics 1.0 REQUIRED PATHS {release})", "static", id="find_package"),
        pytest.param(FETCH.format(f"URL {HOST.tarball}"), "shared", id="tarball"),
        pytest.param(
            FETCH.format(f"GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {{commit}}"),
            "static",
            id="git",
            marks=pytest.mark.skipif(not SOAK, reason="builds the library again, so it is left to make soak"),
        ),
    ],
)
def test_cmake(outside, release, share, tmp_path, find, linking):
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip() if SOAK else None
    find = find.format(release=release, commit=commit)
    lists = CMAKE_LISTS.format(find=find, source=share / "examples/first.cpp", linking=linking)
    (tmp_path / "CMakeLists.txt").write_text(lists)
    outside("cmake", "-B", "built", PROFILE="dev")
    outside("cmake", "--build", "built")
    assert_one_task_runs(outside("built/first"))


def test_go_needs_only_its_replace_line(outside, share, tmp_path):
    shutil.copy(share / "go/cmd/first/main.go", tmp_path)
    outside("go", "mod", "init", "user")
    outside("go", "mod", "edit", "-require=schedmetrics@v0.0.0", f"-replace=schedmetrics={share}/go")
    assert_one_task_runs(outside("go", "run", ".", PKG_CONFIG="false"))


def test_the_jar_runs_alone_and_holds_every_platform(outside, share):
    assert_one_task_runs(outside("java", "-cp", JAR, share / "examples/First.java"))
    assert all((DIST / f"schedmetrics-{name}-{VERSION}.jar").exists() for name in ("hadoop", "prometheus"))
    with zipfile.ZipFile(JAR) as jar:
        libraries = {name for name in jar.namelist() if name.endswith(".so")}
    assert libraries == {f"schedmetrics/native/{platform}/libschedmetrics.so" for platform in PLATFORMS}


def test_maven(outside, share, tmp_path):
    (tmp_path / "pom.xml").write_text(POM)
    (tmp_path / "src/main/java").mkdir(parents=True)
    shutil.copy(share / "examples/First.java", tmp_path / "src/main/java")
    outside("mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=fetched", "compile")
    fetched = f"fetched/schedmetrics/schedmetrics/{VERSION}/{JAR.name}"
    assert_one_task_runs(outside("java", "-cp", f"target/classes:{fetched}", "First"))
