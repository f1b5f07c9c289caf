"""What `make dist` wrote, and how to build and run a program for each of its platforms."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from support.programs import ROOT, run

DIST = Path(os.environ.get("DIST", ROOT / "build/dist-quick")).resolve()
VERSION = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]
SOAK = "SOAK" in os.environ


@dataclass(frozen=True)
class Platform:
    arch: str
    libc: str

    def __str__(self):
        return f"linux-{self.arch}" + ("-musl" if self.libc == "musl" else "")

    @property
    def tarball(self):
        return DIST / f"schedmetrics-{VERSION}-{self}.tar.gz"

    @property
    def emulator(self):
        return [] if self.arch == platform.machine() else [f"qemu-{self.arch}"]

    def unpack(self, folder):
        run("tar", "--extract", "--strip-components=1", "--file", self.tarball, cwd=folder)
        return folder

    def compile(self, *arguments):
        compiler = ["cc", "-pthread"]
        if self != HOST:
            # A program for glibc needs an unwinder, which GCC adds by itself. The examples need more than glibc 2.17.
            libc, unwinder = ("musl", []) if self.libc == "musl" else ("gnu.2.28", ["-lunwind"])
            compiler = [os.environ["ZIG"], "cc", "-target", f"{self.arch}-linux-{libc}", "-O1", *unwinder]
        run(*compiler, *arguments, "-lm", cwd=ROOT)

    def loader(self, prefix):
        """The command that runs a dynamically linked program with this platform's C library, and ours in `prefix`."""
        if self == HOST:
            return ["env", f"LD_LIBRARY_PATH={prefix}/lib"]
        sysroot = ROOT / "build/sysroots" / self.arch
        pattern = "*-linux-musl/libc.so" if self.libc == "musl" else "*-linux-gnu/ld-linux-*"
        (loader,) = sysroot.rglob(pattern)
        return [*self.emulator, loader, "--library-path", f"{prefix}/lib:{loader.parent}"]


ALL_PLATFORMS = [Platform(arch, libc) for arch in ("x86_64", "aarch64") for libc in ("glibc", "musl")]
HOST = Platform(platform.machine(), "glibc")
# As QUICK_PLATFORMS in mk/release.mk.
QUICK_PLATFORMS = [HOST, *(each for each in ALL_PLATFORMS if each.arch != HOST.arch and each.libc == "musl")]
PLATFORMS = ALL_PLATFORMS if SOAK else QUICK_PLATFORMS
