"""Compares two descriptions of the C header, each a folder that tests/abi/describe wrote."""

import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from support.programs import ROOT, run

TYPES = "schedmetrics.abi"


def describe(header: str, folder: Path) -> Path:
    (folder / "header.h").write_text(header)
    run(ROOT / "tests/abi/describe", folder / "header.h", folder)
    return folder


def differences(old: Path, new: Path) -> str:
    """Every difference, as text."""
    return _abidiff(old / TYPES, new / TYPES) + "\n".join(sorted(_constants(old) ^ _constants(new)))


def breaks(old: Path, new: Path) -> str:
    """The differences that are no addition, as text."""
    with tempfile.NamedTemporaryFile(suffix=".abi") as trimmed:
        _without_appended_fields(old / TYPES, new / TYPES).write(trimmed.name)
        changed = _abidiff(old / TYPES, Path(trimmed.name), "--no-added-syms")
    return changed + "\n".join(sorted(_constants(old) - _constants(new)))


def _without_appended_fields(old: Path, new: Path) -> ElementTree.ElementTree:
    """abidiff's own rule for appended fields also hides changes in the middle, so they are cut off instead."""
    old_bits = {
        struct.get("name"): struct.attrib["size-in-bits"]
        for struct in ElementTree.parse(old).iter("class-decl")
        if struct.find("data-member[@layout-offset-in-bits='0']/var-decl[@name='size']") is not None
    }
    types = ElementTree.parse(new)
    for struct in types.iter("class-decl"):
        if bits := old_bits.get(struct.get("name")):
            struct.set("size-in-bits", bits)
            for field in struct.findall("data-member"):
                if int(field.attrib["layout-offset-in-bits"]) >= int(bits):
                    struct.remove(field)
    return types


def _abidiff(old: Path, new: Path, *options: str) -> str:
    # A renamed field is harmless to a binary, but not to its source.
    compared = subprocess.run(["abidiff", "--harmless", *options, old, new], capture_output=True, text=True)
    return compared.stdout + compared.stderr if compared.returncode else ""


def _constants(folder: Path) -> set[str]:
    return set((folder / "constants.txt").read_text().splitlines())
