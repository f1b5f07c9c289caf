"""The docs agree with the product."""

import re

import pytest

from support.programs import ROOT
from support.worked_logs import missed_samples

README = (ROOT / "README.md").read_text()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


@pytest.mark.parametrize(
    ("language", "program"),
    [
        ("c", "examples/first.c"),
        ("rust", "examples/first.rs"),
        ("cpp", "examples/first.cpp"),
        ("go", "go/cmd/first/main.go"),
        ("java", "examples/First.java"),
    ],
)
def test_the_readmes_code_is_from_a_program_that_the_tests_run(language, program):
    (code,) = code_blocks(language, README)
    assert unindented(code) in unindented((ROOT / program).read_text())


def code_blocks(language, text):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_recipes_code_is_from_a_test():
    tested = unindented((ROOT / "c-tests/cpp/recipes_test.cpp").read_text())
    guide, _pull_gauges = (ROOT / "docs/c.md").read_text().split("## Pull gauges")
    blocks = code_blocks("cpp", (ROOT / "docs/recipes.md").read_text() + guide)
    assert blocks and [block for block in blocks if unindented(block) not in tested] == []


def test_the_docs_logs_give_their_samples(replay):
    logs = [log for page in PAGES for log in code_blocks("events", page.read_text())]
    assert logs and [missed for log in logs for missed in missed_samples(log, replay.page(log))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_series_reference_lists_what_the_page_has(replay):
    log = """
        1 set - total cpu=4
        1 set q guaranteed cpu=2
        1 set q max cpu=3
        1 dimension D waits:yes
        1 shape one cpu=1
        1 node n - active cpu=1/4
        1 leader 1
        1 task t q running cpu=1 D:value waited:1
        1 task waits q pending cpu=1
        1 set owed guaranteed cpu=2
        1 task starves owed pending cpu=1
        1 task hog borrower running cpu=1
        1 task victim q running cpu=1
        1 task barred other pending cause:queue_limit
        1 app a q running waited:1
        1 partition p
        1 set p/ total cpu=4
        1 node m p/ active cpu=1/4
        1 mark
        1 sweep p/ task
        2 task victim q evicted
        2 task barred other killed
        2 status failed agent oom
        2 message hello
        2 latency scheduling 5
    """
    shown = set(re.findall(r"^# TYPE (\w+)", replay.run(log).stdout.decode(), re.MULTILINE))
    rows = re.findall(r"^\| (`sched_.*?) \|", (ROOT / "docs/series.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"sched_\w+", " ".join(rows)))
    twins = {re.sub("^sched_(queue_)?", prefix, name) for name in listed for prefix in ("sched_", "sched_partition_")}
    assert shown - listed - twins == set()
    # A log has no event for these.
    assert listed - shown == {"sched_frameworks", "sched_view_collisions"}
