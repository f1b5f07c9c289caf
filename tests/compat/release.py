"""Release 1.0's own files. They come from git, so that no renewal of a baseline can change them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.programs import ROOT, run

COMMIT = "d1323204d24721d3321d24b72c6e50a4f9f57b4a"


@dataclass
class Release:
    tree: Path
    # The Java binding, without a native library.
    classes: Path


def unpack(folder: Path) -> Release:
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise RuntimeError(
            f"these checks need release 1.0, commit {COMMIT}. In a shallow clone, run `git fetch --unshallow`.\n"
            + archive.stderr.decode()
        )
    subprocess.run(["tar", "--extract", "--directory", folder], input=archive.stdout, check=True)
    sources = (folder / "java/binding/src/main").rglob("*.java")
    run("javac", "-encoding", "UTF-8", "-d", folder / "classes", *sources)
    return Release(folder, folder / "classes")
