"""Programs written against release 1.0 work on today's library, whichever header or binding they are built with.

Each makes the same calls, checks what it reads back, and prints its page. They are never edited to suit a change.
"""

import os
import shutil

import pytest

from support.page import Page
from support.programs import ROOT, run

PROGRAMS = ROOT / "tests/compat/programs"
LIB = ROOT / "build/lib"


def compiled(compiler, standard, source):
    def build_and_run(tree, folder):
        flags = [f"-std={standard}", "-Wall", "-Werror", f"-I{tree}/include", "-o", folder / "host"]
        run(compiler, *flags, PROGRAMS / source, f"-L{LIB}", "-lschedmetrics", f"-Wl,-rpath,{LIB}")
        return run(folder / "host")

    return build_and_run


def go(tree, folder):
    shutil.copy(PROGRAMS / "host.go", folder)
    module = f"module host\ngo 1.24\nrequire schedmetrics v0.0.0\nreplace schedmetrics => {tree}/go\n"
    (folder / "go.mod").write_text(module)
    package = f"Name: schedmetrics\nDescription:\nVersion: 1\nCflags: -I{tree}/include\nLibs: -L{LIB} -lschedmetrics\n"
    (folder / "schedmetrics.pc").write_text(package)
    paths = {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(LIB)}
    return run("go", "run", "host.go", cwd=folder, env=os.environ | paths)


def java(tree, folder):
    binding = ROOT / "build/java/schedmetrics.jar" if tree == ROOT else tree / "classes"
    run("javac", "--release", "8", "-cp", binding, "-d", folder, PROGRAMS / "OldHost.java")
    library = f"-Dschedmetrics.library={LIB}/libschedmetrics.so"
    return run("java", "-Xcheck:jni", library, "-cp", f"{binding}:{folder}", "OldHost")


LANGUAGES = {"c": compiled("cc", "c99", "host.c"), "cpp": compiled("c++", "c++17", "host.cpp"), "go": go, "java": java}


@pytest.mark.parametrize("built_with", ["release", "today"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_an_old_program_sees_its_old_series(release, tmp_path, language, built_with):
    page = Page(LANGUAGES[language](release.tree if built_with == "release" else ROOT, tmp_path))
    expected = Page((PROGRAMS / "page.txt").read_text()).samples
    assert {series: page.samples.get(series) for series in expected} == expected
