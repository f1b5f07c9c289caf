"""Lists what a jar and a native library of different releases expect of each other."""

import re
import zipfile
from pathlib import Path

from compat.release import Release
from support.programs import ROOT, run

JAR = ROOT / "build/java/schedmetrics.jar"
LIBRARY = ROOT / "build/lib/libschedmetrics.so"


def of_release(release: Release) -> set[str]:
    return {f"{symbol} {signature}" for symbol, signature in _released_methods(release).items()} | _upcalls(
        release.tree
    )


def of_today(release: Release) -> set[str]:
    """The library also keeps the methods that only an earlier jar declares."""
    with zipfile.ZipFile(JAR) as jar:
        classes = [name.removesuffix(".class") for name in jar.namelist() if re.match(r"schedmetrics/.*\.class", name)]
    declared = _native_methods("-classpath", JAR, *classes)
    exported = set(re.findall(r"\bJava_\w+", run("nm", "--dynamic", "--defined-only", LIBRARY)))
    if missing := declared.keys() - exported:
        raise RuntimeError(f"the jar declares native methods that the library lacks: {sorted(missing)}")
    known = _released_methods(release) | declared
    return {f"{symbol} {known.get(symbol, 'is declared by no jar')}" for symbol in exported} | _upcalls(ROOT) | _tags()


def _released_methods(release: Release) -> dict[str, str]:
    return _native_methods(*release.classes.rglob("*.class"))


def _native_methods(*javap_arguments: str | Path) -> dict[str, str]:
    methods = {}
    for listing in run("javap", "-private", "-s", *javap_arguments).split("\n}"):
        for name, signature in re.findall(r" native .* (\w+)\(.*\n +descriptor: (.*)", listing):
            owner = re.findall(r"class ([\w.$]+)", listing)[0].replace(".", "_").replace("$", "_00024")
            methods[f"Java_{owner}_{name}"] = signature
    return methods


def _upcalls(tree: Path) -> set[str]:
    """The Java methods that the library looks up by name and signature."""
    source = "".join(path.read_text() for path in (tree / "src/jni").rglob("*.rs"))
    found = re.findall(r'c"(\w+)"(?:\.as_ptr\(\))?,\s*c"(\(.*?)"', source)
    return {f"upcall {name} {signature}" for name, signature in found}


def _tags() -> set[str]:
    """The numbers of the fields in a report or a set of options."""
    found = re.findall(r"pub const (\w+): u8 = (\d+);", (ROOT / "src/jni/tag.rs").read_text())
    return {f"tag {name} {number}" for name, number in found}
