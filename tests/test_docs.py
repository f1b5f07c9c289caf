"""The docs agree with the product."""

import re

import pytest

from support.programs import ROOT

README = (ROOT / "README.md").read_text()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


@pytest.mark.parametrize(
    ("language", "program"),
    [
        ("c", "examples/first.c"),
        ("cpp", "examples/first.cpp"),
        ("go", "go/cmd/first/main.go"),
        ("java", "examples/First.java"),
    ],
)
def test_the_readmes_code_is_from_a_program_that_the_tests_run(language, program):
    (code,) = re.findall(f"```{language}\n(.*?)```", README, re.DOTALL)
    assert unindented(code) in unindented((ROOT / program).read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_series_reference_lists_what_the_page_has(replay):
    log = """
        1 set - total cpu=4
        1 set q guaranteed cpu=2
        1 task t q running cpu=1
        1 app a q running
        1 status failed agent oom
        1 message hello
        1 latency scheduling 5
    """
    shown = set(re.findall(r"^# TYPE (\w+)", replay.run(log).stdout.decode(), re.MULTILINE))
    rows = re.findall(r"^\| (`sched_.*?) \|", (ROOT / "docs/series.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"sched_\w+", " ".join(rows)))
    twins = {name.replace("_queue_", "_") for name in listed}
    assert shown <= listed | twins
    # A log has no event for these.
    assert listed - shown == {"sched_nodes", "sched_frameworks", "sched_leader", "sched_view_collisions"}
