"""Programs that follow the docs of an earlier release still work when they are built with today's bindings.

Those of one release make the same calls, check what they read back, and print their page. One is edited only for a
break whose upgrade step is in the changelog.
"""

import os
import shutil

import pytest

from support.page import Page
from support.programs import ROOT, run

LIB = ROOT / "build/lib"
JAR = ROOT / "build/java/schedmetrics.jar"


def compiled(compiler, standard, source):
    def build_and_run(programs, folder):
        flags = [f"-std={standard}", "-Wall", "-Werror", f"-I{ROOT}/include", "-o", folder / "host"]
        run(compiler, *flags, programs / source, f"-L{LIB}", "-lschedmetrics", f"-Wl,-rpath,{LIB}")
        return run(folder / "host")

    return build_and_run


def go(programs, folder):
    shutil.copy(programs / "host.go", folder)
    module = f"module host\ngo 1.24\nrequire schedmetrics v0.0.0\nreplace schedmetrics => {ROOT}/go\n"
    (folder / "go.mod").write_text(module)
    paths = {"PKG_CONFIG_PATH": str(LIB / "pkgconfig"), "LD_LIBRARY_PATH": str(LIB)}
    return run("go", "run", "host.go", cwd=folder, env=os.environ | paths)


def java(programs, folder):
    run("javac", "--release", "8", "-cp", JAR, "-d", folder, programs / "Host.java")
    return run("java", "-Xcheck:jni", "-cp", f"{JAR}:{folder}", "Host")


LANGUAGES = {"c": compiled("cc", "c99", "host.c"), "cpp": compiled("c++", "c++17", "host.cpp"), "go": go, "java": java}


@pytest.mark.parametrize("release", ["1.0", "1.1"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_an_old_program_sees_its_old_series(tmp_path, language, release):
    programs = ROOT / "tests/compat" / release
    page = Page(LANGUAGES[language](programs, tmp_path))
    expected = Page((programs / "page.txt").read_text()).samples
    assert {series: page.samples.get(series) for series in expected} == expected
