"""The C ABI has all that each release had, and exactly what its baseline records."""

import subprocess

import pytest

from compat import c_abi
from support.programs import ROOT

# Their headers come from git, so that no renewal of the baseline can hide a break.
RELEASES = {"1.0": "d1323204d24721d3321d24b72c6e50a4f9f57b4a", "1.1": "dbe164b3e57ce7ccebfd3e41b96ae29f6c2c2abd"}


def header_of(release):
    command = ["git", "show", f"{RELEASES[release]}:include/schedmetrics.h"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert shown.returncode == 0, f"In a shallow clone, run `git fetch --unshallow`.\n{shown.stderr}"
    return shown.stdout


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return {release: c_abi.describe(header_of(release), tmp_path_factory.mktemp("abi")) for release in RELEASES}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return c_abi.describe((ROOT / "include/schedmetrics.h").read_text(), tmp_path_factory.mktemp("abi"))


@pytest.mark.parametrize("release", RELEASES)
def test_nothing_of_a_release_has_changed(released, today, release):
    assert c_abi.breaks(released[release], today) == ""


def test_the_baseline_is_current(today):
    assert c_abi.differences(ROOT / "tests/abi", today) == "", "if this is an addition, run `make baselines`"


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("uint32_t schedm_version(void);", "", True),
        ("*counter, uint64_t n);", "*counter, uint32_t n);", True),
        ("#define SCHEDM_LIMIT 6", "#define SCHEDM_LIMIT 60", True),
        ("} schedm_summary_t;", "double more; } schedm_summary_t;", True),
        ("schedm_str_t source;", "uint64_t inserted; schedm_str_t source;", True),
        ("uint64_t max_depth;", "uint8_t max_depth;", True),
        ("uint64_t max_depth;", "uint64_t deepest;", True),
        ("schedm_str_t reason;", "", True),
        ("} schedm_task_t;", "uint64_t more; } schedm_task_t;", False),
        ("uint32_t schedm_version(void);", "uint32_t schedm_version(void);\nvoid schedm_more(void);", False),
        ("#define SCHEDM_LIMIT 6", "#define SCHEDM_LIMIT 6\n#define SCHEDM_MORE 60", False),
    ],
)
def test_the_check_tells_a_break_from_an_addition(released, tmp_path, old, new, is_break):
    changed = c_abi.describe(edited(header_of("1.0"), old, new), tmp_path)
    assert c_abi.differences(released["1.0"], changed) != ""
    assert (c_abi.breaks(released["1.0"], changed) != "") == is_break
