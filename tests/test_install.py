"""The installed library, used from outside the checkout as the README's first program uses it."""

import contextlib
import os
import shlex
import socket
import subprocess

import pytest

from support.programs import PATIENCE, ROOT, Server, run, wait_for

OTHER_RUST = """
#[unsafe(no_mangle)]
pub extern "C" fn other_catches_its_panic() -> bool {
    std::panic::catch_unwind(|| panic!("{}", String::from("from the other archive"))).is_err()
}
"""
USES_BOTH = """
#include <schedmetrics.h>
_Bool other_catches_its_panic(void);
int main(void) {
    schedm_registry_t *registry = NULL;
    int works = schedm_registry_new(NULL, &registry, NULL) == SCHEDM_OK && other_catches_its_panic();
    schedm_registry_free(registry);
    return !works;
}
"""


def pkg_config(prefix, *options):
    environment = {**os.environ, "PKG_CONFIG_LIBDIR": f"{prefix}/lib/pkgconfig", "PKG_CONFIG_PATH": ""}
    return shlex.split(run("pkg-config", *options, "schedmetrics", env=environment))


def test_the_layout_and_the_soname(prefix):
    assert os.readlink(prefix / "lib/libschedmetrics.so") == "libschedmetrics.so.1"
    assert "soname: [libschedmetrics.so.1]" in run("readelf", "-d", prefix / "lib/libschedmetrics.so.1")
    assert (prefix / "include/schedmetrics.h").read_bytes() == (ROOT / "include/schedmetrics.h").read_bytes()
    assert str(ROOT) not in (prefix / "lib/pkgconfig/schedmetrics.pc").read_text()


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_the_first_program_builds_and_serves(prefix, tmp_path, linking):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "first.c").write_text((ROOT / "examples/first.c").read_text().replace("9464", str(port)))
    flags = {
        "shared": [*pkg_config(prefix, "--cflags", "--libs"), f"-Wl,-rpath,{prefix}/lib"],
        "static": [*pkg_config(prefix, "--static", "--cflags", "--libs"), "-static"],
    }
    run("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "first.c", "-o", "first", *flags[linking], cwd=tmp_path)
    assert ("libschedmetrics.so.1" in run("readelf", "-d", tmp_path / "first")) == (linking == "shared")

    with subprocess.Popen(["./first"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def page():
            assert process.poll() is None, process.stdout.read()
            with contextlib.suppress(ConnectionRefusedError):
                return Server(process, "127.0.0.1", port).page()

        assert wait_for(page, "the page").value("sched_queue_tasks", queue="root.analytics", state="running") == 1
        process.communicate(b"\n", timeout=PATIENCE)
        assert process.returncode == 0


def test_the_archive_links_beside_another_rust_archive(prefix, tmp_path):
    (tmp_path / "other.rs").write_text(OTHER_RUST)
    (tmp_path / "both.c").write_text(USES_BOTH)
    run("rustc", "--crate-type=staticlib", "-Clto", "-O", "other.rs", cwd=tmp_path)
    archives = [prefix / "lib/libschedmetrics.a", "libother.a"]
    system = [flag for flag in pkg_config(prefix, "--static", "--libs") if flag != "-lschedmetrics"]
    for order in (archives, archives[::-1]):
        run("cc", "both.c", "-o", "both", *pkg_config(prefix, "--cflags"), *order, *system, cwd=tmp_path)
        done = subprocess.run([tmp_path / "both"], capture_output=True, text=True, timeout=PATIENCE)
        # The library silences its own panics, and must leave the other's alone.
        assert done.returncode == 0 and "from the other archive" in done.stderr
