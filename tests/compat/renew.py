"""Writes the baselines of the C++ API and of JNI. `make baselines` runs it."""

import tempfile
from pathlib import Path

from compat import cpp_api, jni_abi
from compat.release import unpack
from support.programs import ROOT


def record(name: str, lines: set[str]) -> None:
    (ROOT / "tests/abi" / name).write_text("".join(line + "\n" for line in sorted(lines)))


if __name__ == "__main__":
    record("cpp.txt", cpp_api.describe(ROOT / "include"))
    with tempfile.TemporaryDirectory() as folder:
        record("jni.txt", jni_abi.of_today(unpack(Path(folder))))
