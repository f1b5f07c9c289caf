"""A Rust program outside the checkout, whose only dependency is this crate by a git URL."""

import os
import shutil

import pytest

from support.page import Page
from support.programs import ROOT, run


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    # A repository of its own, so that changes which are not yet committed are tested too.
    outputs = shutil.ignore_patterns(".git", "build", "target")
    repository = shutil.copytree(ROOT, tmp_path_factory.mktemp("git") / "schedmetrics", ignore=outputs, symlinks=True)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for arguments in ["init"], ["add", "."], [*identity, "commit", "--message", "All"]:
        run("git", *arguments, cwd=repository)

    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(ROOT / "tests/rust", folder / "src/bin")
    shutil.copy(ROOT / "examples/first.rs", folder / "src/bin")
    # Cargo keeps the versions that it finds here, so a new release of a dependency cannot break the test.
    shutil.copy(ROOT / "Cargo.lock", folder)
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "user"\nedition = "2024"\n\n'
        f'[dependencies]\nschedmetrics = {{ git = "{repository.as_uri()}" }}\n'
    )
    return folder


@pytest.fixture(scope="module")
def programs(package):
    target = ROOT / "target/dependent"
    run("cargo", "build", "--target-dir", target, cwd=package, env=os.environ | {"CARGO_PROFILE_DEV_DEBUG": "0"})
    return target / "debug"


def test_the_example_reports_a_running_task(programs):
    page = Page(run(programs / "first"))
    assert page.value("sched_queue_tasks", queue="root.batch", state="running") == 1
    assert page.value("sched_queue_resource", queue="root", state="allocated", resource="cpu") == 2


def test_a_rust_program_builds_neither_the_c_abi_nor_the_jni(package, programs):
    assert "jni-sys" not in run("cargo", "tree", cwd=package)
    symbols = run("nm", "--defined-only", max(programs.glob("deps/libschedmetrics-*.rlib"), key=os.path.getmtime))
    assert "register_queue" in symbols and " schedm_" not in symbols and " Java_" not in symbols


def test_a_panic_reaches_the_hosts_hook_and_comes_back_as_an_error(programs):
    assert run(programs / "hook").splitlines() == ["the host's hook ran", "internal error: a slip", "the host went on"]


@pytest.mark.parametrize(
    ("shape", "ending"),
    [
        ("freed", "levelled off"),
        ("kept", "max_series_bytes"),
        ("counters", "max_series_bytes"),
        ("families", "max_series_bytes"),
    ],
)
def test_series_in_rounds_level_off_or_are_refused_under_a_cap(programs, shape, ending):
    assert ending in run("prlimit", f"--as={1 << 30}", programs / "rounds", shape)
