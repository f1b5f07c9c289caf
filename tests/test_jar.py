"""The packaged jar, used from outside the checkout by each JDK that the machine has."""

import functools
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from support.page import Page
from support.programs import PATIENCE, ROOT, run

CANDIDATES = [shutil.which("java"), *Path("/usr/lib/jvm").glob("*/bin/java"), *os.environ.get("JAVAS", "").split()]
JAVAS = sorted({Path(java).resolve() for java in CANDIDATES if java})
JAR = "schedmetrics.jar"
EXAMPLES = sorted((ROOT / "examples").glob("*.java"))
SERVICE = ROOT / "tests/java/neighbours/Service.java"
SOAK = "SOAK" in os.environ


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "build/java" / JAR, folder)
    sources = [*EXAMPLES, *(ROOT / f"tests/java/{name}.java" for name in ["Host", "Churn", "Removal", "Laptop"])]
    run("javac", "--release", "8", "-Xlint:all,-options", "-Werror", "-cp", JAR, "-d", ".", *sources, cwd=folder)
    (folder / "lib").mkdir()
    shutil.copy(ROOT / "build/lib/libschedmetrics.so", folder / "lib")
    return folder


@pytest.fixture
def start(project, tmp_path):
    """Runs a JVM to its end, and checks that it left nothing in its temp folder."""

    def start(*arguments, java="java", checked=True):
        # A background job starts with SIGINT ignored, which JDK 8 would remark on.
        command = ["env", "--default-signal=INT"]
        command += [
            java,
            *(["-Xcheck:jni"] if checked else []),
            f"-Djava.io.tmpdir={tmp_path}",
            "-cp",
            f".:{JAR}",
            *arguments,
        ]
        environment = {"PATH": os.environ["PATH"]}
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, timeout=PATIENCE)
        assert not list(tmp_path.iterdir())
        # JDK 8 warns of CallStaticObjectMethod, which the library never calls.
        assert not re.search("WARNING(?!.*CallStaticObjectMethod)", done.stdout)
        return done

    return start


each_java = pytest.mark.parametrize("java", JAVAS, ids=lambda java: java.parents[1].name)


@functools.cache
def version_of(java):
    shown = subprocess.run([java, "-version"], capture_output=True, text=True, check=True).stderr
    return int(re.search(r'version "(?:1\.)?(\d+)', shown)[1])


def needs_java(java, oldest):
    if version_of(java) < oldest:
        pytest.skip(f"this test needs Java {oldest}")


def test_every_class_that_java_8_sees_is_java_8_bytecode(project):
    with zipfile.ZipFile(project / JAR) as jar:
        assert {jar.read(name)[7] for name in jar.namelist() if re.fullmatch(r"schedmetrics/.*\.class", name)} == {52}


def test_the_guides_code_is_from_the_examples():
    examples = " ".join(" ".join(path.read_text().split()) for path in [*EXAMPLES, SERVICE])
    blocks = re.findall("```java\n(.*?)```", (ROOT / "docs/java.md").read_text(), re.DOTALL)
    assert blocks and [block for block in blocks if " ".join(block.split()) not in examples] == []


@each_java
@pytest.mark.parametrize("multi_release", ["true", "false"])
def test_a_write_is_a_native_call_only_with_the_classes_for_java_8(start, java, multi_release):
    shown = start("-verbose:jni", f"-Djdk.util.jar.enableMultiRelease={multi_release}", "OwnMetrics", java=java).stdout
    assert "Native.counterAddDouble " in shown and "cost: 0.25\n" in shown
    assert ("Native.counterAdd " in shown) == (version_of(java) == 8 or multi_release == "false")


@pytest.mark.parametrize("collector", ["-XX:+UseG1GC", "-XX:+UseSerialGC"] if SOAK else ["-XX:+UseG1GC"])
def test_series_that_come_and_go_under_a_large_heap_leave_little_behind_and_force_no_collection(start, collector):
    # If only the collector freed their cells, 50,000 would take 480 MB. Handles and garbage take under 6 kB a round.
    rounds = 200_000 if SOAK else 50_000
    done = start("-Xms4g", "-Xmn3g", collector, "-Xlog:gc:stderr", "Churn", str(rounds), checked=False)
    assert "Using" in done.stderr and "System.gc" not in done.stderr and "Exception" not in done.stderr
    assert int(done.stdout) < 100 + rounds * 0.006


@each_java
def test_virtual_threads_run_while_a_large_subtree_is_removed(start, java):
    needs_java(java, 21)
    queues = "99000" if SOAK else "20000"
    done = start("-Djdk.virtualThreadScheduler.parallelism=2", "Removal", queues, java=java, checked=False)
    assert int(done.stdout.split()[0]) >= 5, done.stdout + done.stderr


@each_java
def test_the_example_runs_with_the_jar_alone(start, java):
    page = Page(start("-Duser.language=de", "-Duser.country=DE", "First", java=java).stdout)
    assert page.value("sched_queue_resource", queue="root.ml", state="allocated", resource="cpu") == 4
    assert page.value("sched_latency_seconds_count", operation="scheduling") == 1


@each_java
def test_the_guides_reports_give_what_it_says(start, java):
    done = start("Gpus", java=java)
    assert done.stdout == "FULL: needs 8 gpu; none is free\nstarved: true\nshort of: 8.0\nlost: 2\n", done.stderr
    assert done.stdout.splitlines()[0] in (ROOT / "docs/java.md").read_text()


@each_java
@pytest.mark.parametrize("option", ["-Dunset", "-Djava.library.path=lib"])
def test_class_loaders_coexist_and_can_be_collected(start, java, option):
    done = start(option, "Host", "loaders", JAR, java=java)
    assert done.stdout.count('sched_nodes{state="up"} 1.5\n') == 3, done.stderr


@each_java
@pytest.mark.parametrize("ending", ["return", "halt"])
def test_a_jvm_ends_with_the_librarys_threads_running_and_leaves_no_file(start, java, ending):
    done = start("Host", ending, java=java)
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("(deleted)\n")


def test_the_property_comes_first_and_then_the_library_path(start, project):
    shutil.copy(project / "lib/libschedmetrics.so", project / "libschedmetrics-named.so")
    for named, loaded in [("libschedmetrics-named.so", "-named.so\n"), ("absent.so", "/lib/libschedmetrics.so\n")]:
        done = start(f"-Dschedmetrics.library={named}", "-Djava.library.path=lib", "Host", "return")
        assert done.stdout.endswith(loaded), done.stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [("-Dos.arch=vax", "no library for this platform"), ("-Dschedmetrics.tmpdir=no-folder", "copied to no-folder")],
)
def test_a_failure_says_what_was_tried_and_what_to_set(start, option, cause):
    message = start(option, "-Dschedmetrics.library=absent.so", "First").stderr
    for part in ["UnsatisfiedLinkError", "absent.so", "java.library.path", cause, "property schedmetrics.library"]:
        assert part in message


@each_java
@pytest.mark.parametrize("platform", ["-Dos.name=Mac OS X", "-Dos.arch=vax"])
def test_a_platform_with_no_library_gets_a_registry_that_does_nothing_and_says_so_once(start, java, platform):
    done = start(platform, "Laptop", java=java)
    assert done.stdout == "503\nfalse 0 0 0.0 Optional.empty [] 0.0 0\n", done.stderr
    assert done.stderr.count("has no native library for") == 1
    assert [start(platform, example, java=java).returncode for example in ["First", "Gpus"]] == [0, 0]


def test_a_host_can_ask_to_fail_where_there_is_no_library(start):
    message = start("-Dos.name=Mac OS X", "Laptop", "require").stderr
    assert "UnsatisfiedLinkError: schedmetrics has no native library for macosx-" in message


def test_a_library_that_should_load_and_cannot_is_an_error(start, project):
    (project / "broken").mkdir(exist_ok=True)
    (project / "broken/libschedmetrics.so").write_text("Not a library. " * 10)
    assert "UnsatisfiedLinkError" in start("-Dos.arch=vax", "-Djava.library.path=broken", "First").stderr


@pytest.mark.parametrize("arch", ["x86_64", "aarch64"])
@pytest.mark.parametrize(("mapped", "suffix"), [("libc.so.6", ""), ("ld-musl-any.so.1", "-musl")])
def test_the_library_is_chosen_by_the_architecture_and_the_c_library_in_use(start, project, arch, mapped, suffix):
    (project / mapped).write_text("The loader goes by the names of the files that the process has mapped.")
    # With no folder to copy to, the message names the choice.
    options = [f"-Dos.arch={arch.replace('x86_64', 'amd64')}", "-Dschedmetrics.tmpdir=no-folder"]
    assert f"native/linux-{arch}{suffix}/libschedmetrics.so" in start(*options, "Host", "map", mapped).stderr


@pytest.mark.parametrize("number", [1_001_000, 1_999_000], ids=["older", "newer"])
def test_a_library_of_another_version_is_named_and_not_used(start, project, number):
    (project / "other").mkdir(exist_ok=True)
    source = f"int Java_schedmetrics_NativeLibrary_nativeVersion(void) {{ return {number}; }}"
    run("cc", "-shared", "-fPIC", "-x", "c", "-", "-o", project / "other/libschedmetrics.so", input=source)
    message = start("-Djava.library.path=other", "First").stderr
    version = f"{number // 1_000_000}.{number // 1000 % 1000}.0"
    assert f"library from java.library.path=other has version {version}, but this jar needs 1." in message


@each_java
def test_a_jvm_that_forbids_native_code_gets_the_advice_that_helps(start, java):
    needs_java(java, 24)
    message = start("--illegal-native-access=deny", "First", java=java).stderr
    assert "--enable-native-access=ALL-UNNAMED" in message and "tmpdir" not in message
    done = start("--illegal-native-access=deny", "--enable-native-access=ALL-UNNAMED", "First", java=java)
    assert (done.returncode, done.stderr) == (0, "")
