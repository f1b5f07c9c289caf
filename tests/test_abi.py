"""The libraries export what the header declares, and nothing else."""

import re

import pytest

from support.programs import ROOT, run

HEADER = (ROOT / "include/schedmetrics.h").read_text()
SHARED = ROOT / "build/lib/libschedmetrics.so"


def defined(*nm_arguments):
    lines = run("nm", "--defined-only", "--extern-only", *nm_arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


@pytest.mark.parametrize("library", [("--dynamic", SHARED), (SHARED.with_suffix(".a"),)], ids=["shared", "static"])
def test_the_library_exports_the_header_and_only_our_prefixes(library):
    declared = set(re.findall(r"^\w[\w ]* (schedm_\w+)\(", HEADER, re.MULTILINE)) - {"schedm_str"}
    public = {name for name in defined(*library) if not re.match("schedm_private_|Java_schedmetrics_|JNI_On", name)}
    assert public == declared
