"""Each platform's tarball runs the C tests, a trace, a panic and the companions, under qemu if need be."""

import gzip
import re

import pytest

from support.page import Page
from support.programs import ROOT, run, serving
from support.release import PLATFORMS, SOAK, Platform
from support.yunikorn import SimulatedCore, companion

GLIBC_FLOOR = (2, 17)
PANICS = """
#include <schedmetrics.h>
void break_clock(_Bool broken);
int main(void) {
    schedm_registry_t *registry = NULL;
    break_clock(1);
    return schedm_registry_new(NULL, &registry, NULL) != SCHEDM_INTERNAL;
}
"""


@pytest.fixture(scope="module", params=PLATFORMS, ids=str)
def platform(request):
    return request.param


@pytest.fixture(scope="module")
def release(platform, tmp_path_factory):
    return platform.unpack(tmp_path_factory.mktemp("release"))


@pytest.fixture
def build(platform, release, tmp_path):
    """Links a C program with the platform's library, and gives the command that runs it."""

    def build(sources, linking):
        program = tmp_path / "program"
        library = ["-L", release / "lib", "-lschedmetrics"]
        launcher = platform.loader(release)
        if linking == "static":
            library = [release / "lib/libschedmetrics.a"]
            if platform.libc == "musl":
                launcher = platform.emulator
        platform.compile("-std=gnu11", "-I", release / "include", *sources, *library, "-o", program)
        return [*launcher, program]

    return build


def test_the_shared_library_needs_only_an_old_c_library(platform, release):
    described = run("readelf", "--dynamic", "--version-info", release / "lib/libschedmetrics.so")
    needed = set(re.findall(r"Shared library: \[(\w+)", described))
    versions = [tuple(map(int, version.split("."))) for version in re.findall(r"GLIBC_([\d.]+)", described)]
    assert "soname: [libschedmetrics.so.1]" in described and "NODELETE" in described
    if platform.libc == "musl":
        assert needed == {"libc"} and not versions
    else:
        assert needed <= {"libc", "libm", "libdl", "libpthread", "ld"} and max(versions) <= GLIBC_FLOOR


def test_the_c_tests_pass(build):
    sources = set(ROOT.glob("c-tests/*.c")) - {ROOT / "c-tests/null.c"}
    assert "tests passed" in run(*build(sorted(sources), "shared"), env={"LOCPATH": ROOT / "build/c-tests"})


def test_a_trace_gives_its_expected_samples(platform, build, shared, tmp_path):
    if platform.emulator and not SOAK:
        pytest.skip("unoptimised and emulated it takes minutes, so it is left to make soak")
    trace = shared / "traces/alibaba-gpu-2023"
    (tmp_path / "log").write_bytes(gzip.decompress(trace.with_suffix(".events.gz").read_bytes()))
    page = Page(run(*build(ROOT.glob("tools/replay/*.c"), "static"), tmp_path / "log"))
    expected = Page(trace.with_suffix(".expected").read_text()).samples
    assert {key: page.samples.get(key) for key in expected} == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_a_panic_comes_back_as_a_status(build, tmp_path, linking):
    (tmp_path / "panics.c").write_text(PANICS)
    run(*build([tmp_path / "panics.c", ROOT / "c-tests/reliability/support/broken_clock.c"], linking))


def static_companion(name, platform, release):
    if Platform(platform.arch, "musl") not in PLATFORMS:
        pytest.skip("it is linked with musl, which only make soak builds for this architecture")
    program = release / f"bin/schedmetrics-{name}"
    assert "no dynamic section" in run("readelf", "--dynamic", program)
    return program


def test_slurms_companion_is_one_static_file_that_serves_a_page(platform, release):
    program = static_companion("slurm", platform, release)
    with serving(*platform.emulator, program, "--listen", "127.0.0.1:0") as server:
        assert server.page().value("sched_start_time_seconds") > 0


def test_yunikorns_companion_is_one_static_file_that_follows_a_core(platform, release):
    program = static_companion("yunikorn", platform, release)
    with SimulatedCore().serving() as core, companion(core, program=[*platform.emulator, program]) as follower:
        with core.lock:
            core.submit("job")
            core.ask("job", "pod")
        assert follower.settled_page().value("sched_tasks", state="pending") == 1
