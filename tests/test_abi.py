"""The C ABI only grows, and the libraries export nothing else.

`make abi-baseline` records additions. A new field at the end of a struct that starts with its size needs it too:
abidiff's rule for allowing those also hides changes in the middle.
"""

import re
import subprocess

import pytest

from support.programs import ROOT, run

BASELINE = ROOT / "tests/abi"
HEADER = (ROOT / "include/schedmetrics.h").read_text()
SHARED = ROOT / "build/lib/libschedmetrics.so"
GLIBC_FLOOR = (2, 34)


def breaks(header, folder):
    """What the header changes or lacks of the baseline, as text."""
    (folder / "header.h").write_text(header)
    run(BASELINE / "describe", folder / "header.h", folder)
    compared = subprocess.run(
        ["abidiff", "--no-added-syms", BASELINE / "schedmetrics.abi", folder / "schedmetrics.abi"],
        capture_output=True,
        text=True,
    )
    promised, kept = (set((place / "constants.txt").read_text().splitlines()) for place in (BASELINE, folder))
    return (compared.stdout + compared.stderr if compared.returncode else "") + "\n".join(sorted(promised - kept))


def edited(old, new):
    assert HEADER.count(old) == 1
    return HEADER.replace(old, new)


def defined(*nm_arguments):
    lines = run("nm", "--defined-only", "--extern-only", *nm_arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


def test_the_header_keeps_the_baseline(tmp_path):
    assert breaks(HEADER, tmp_path) == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("uint32_t schedm_version(void);", ""),
        ("*counter, uint64_t n);", "*counter, uint32_t n);"),
        ("#define SCHEDM_LIMIT 6", "#define SCHEDM_LIMIT 60"),
        ("} schedm_summary_t;", "double more; } schedm_summary_t;"),
        ("schedm_str_t source;", "uint64_t inserted; schedm_str_t source;"),
        ("uint64_t max_depth;", "uint8_t max_depth;"),
        ("schedm_str_t reason;", ""),
    ],
)
def test_a_break_is_caught(tmp_path, old, new):
    assert breaks(edited(old, new), tmp_path) != ""


def test_a_new_function_is_no_break(tmp_path):
    last = "uint32_t schedm_version(void);"
    assert breaks(edited(last, last + "\nvoid schedm_more(void);"), tmp_path) == ""


@pytest.mark.parametrize("library", [("--dynamic", SHARED), (SHARED.with_suffix(".a"),)], ids=["shared", "static"])
def test_the_library_exports_the_header_and_only_our_prefixes(library):
    declared = set(re.findall(r"^\w[\w ]* (schedm_\w+)\(", HEADER, re.MULTILINE)) - {"schedm_str"}
    public = {name for name in defined(*library) if not re.match("schedm_private_|Java_schedmetrics_|JNI_On", name)}
    assert public == declared


def test_the_shared_library_has_its_soname_and_needs_no_newer_glibc_than_stated():
    described = run("objdump", "--private-headers", SHARED)
    assert re.search(r"SONAME +libschedmetrics\.so\.1\n", described)
    needed = [tuple(map(int, version.split("."))) for version in re.findall(r"0x00 \d+ GLIBC_([\d.]+)", described)]
    assert max(needed) <= GLIBC_FLOOR
