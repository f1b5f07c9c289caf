"""The C in docs/c.md is from a test. test_docs.py sees to its C++."""

import re

from support.programs import ROOT


def test_the_guides_c_is_from_a_test():
    guide, _pull_gauges = (ROOT / "docs/c.md").read_text().split("## Pull gauges")
    tested = " ".join((ROOT / "c-tests/guide.c").read_text().split())
    blocks = re.findall("```c\n(.*?)```", guide, re.DOTALL)
    assert blocks and [block for block in blocks if " ".join(block.split()) not in tested] == []
