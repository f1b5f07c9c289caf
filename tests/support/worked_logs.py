"""Event logs that state their own result: each `#=` line is a sample that the page must have."""

import math
import re

from support.page import Page


def missed_samples(log, page):
    """Describes each sample of the log that the page does not match. One that says 0 may be absent."""
    expected = Page("".join(re.findall(r"^\s*#= (.*\n)", log + "\n", re.MULTILINE))).samples
    assert expected, "the log states no sample"
    return [
        f"{name}{dict(labels)} is {page.samples.get((name, labels))}, not {value}"
        for (name, labels), value in expected.items()
        if not math.isclose(page.samples.get((name, labels), 0), value, rel_tol=1e-9)
    ]
