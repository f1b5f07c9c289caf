"""Each API has all that release 1.0 had, and exactly what its baseline records."""

import shutil

import pytest

from compat import c_abi, cpp_api, jni_abi
from support.programs import ROOT

BASELINES = ROOT / "tests/abi"
UNRECORDED = "if this is an addition, run `make baselines`"


def lines(path):
    return set(path.read_text().splitlines())


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


@pytest.fixture(scope="module")
def released_header(release):
    return (release.tree / "include/schedmetrics.h").read_text()


@pytest.fixture(scope="module")
def released_c(released_header, tmp_path_factory):
    return c_abi.describe(released_header, tmp_path_factory.mktemp("c"))


@pytest.fixture(scope="module")
def released_cpp(release):
    return cpp_api.describe(release.tree / "include")


def test_c(released_c, tmp_path):
    today = c_abi.describe((ROOT / "include/schedmetrics.h").read_text(), tmp_path)
    assert c_abi.breaks(released_c, today) == ""
    assert c_abi.differences(BASELINES, today) == "", UNRECORDED


def test_cpp(released_cpp):
    today = cpp_api.describe(ROOT / "include")
    assert released_cpp - today == set()
    assert today == lines(BASELINES / "cpp.txt"), UNRECORDED


def test_jni(release):
    today = jni_abi.of_today(release)
    assert jni_abi.of_release(release) - today == set()
    assert today == lines(BASELINES / "jni.txt"), UNRECORDED


@pytest.mark.parametrize("baseline", ["tests/go/api/baseline.txt", "java/api.txt"])
def test_go_and_java(release, baseline):
    """`make test-go-api test-java-api` hold the code to these baselines."""
    assert lines(release.tree / baseline) - lines(ROOT / baseline) == set()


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
def test_the_c_check_tells_a_break_from_an_addition(released_header, released_c, tmp_path, old, new, is_break):
    changed = c_abi.describe(edited(released_header, old, new), tmp_path)
    assert c_abi.differences(released_c, changed) != ""
    assert (c_abi.breaks(released_c, changed) != "") == is_break


@pytest.mark.parametrize(
    ("file", "old", "new", "is_break"),
    [
        ("queue", "count_releases(std::uint64_t count = 1)", "count_releases(std::uint64_t count)", True),
        ("queue", "std::string_view source{};", "int inserted{}; std::string_view source{};", True),
        ("types", "max = SCHEDM_MAX,", "max = SCHEDM_TOTAL,", True),
        ("queue", "held_as = State::allocated;", "held_as = State::allocated; int more{};", False),
        ("queue", "count_releases(std::uint64_t count = 1", "count_releases(std::uint64_t count = 1, int = 0", False),
    ],
)
def test_the_cpp_check_tells_a_break_from_an_addition(release, released_cpp, tmp_path, file, old, new, is_break):
    header = shutil.copytree(release.tree / "include", tmp_path / "include") / f"schedmetrics/{file}.hpp"
    header.write_text(edited(header.read_text(), old, new))
    changed = cpp_api.describe(tmp_path / "include")
    assert changed != released_cpp
    assert bool(released_cpp - changed) == is_break
