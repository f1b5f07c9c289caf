"""The three questions of someone on call, answered in headless Chromium at a desk and on a phone."""

import pytest
from playwright.sync_api import expect

from support.programs import ROOT
from support.status_page import PHONE, WIDE, row

# Ten nodes with 4 of 8 GPUs free, and two that are down. root.batch holds 36 GPUs, 20 of them borrowed.
GPU_CLUSTER = (
    """\
0 dimension user
0 set root.ml guaranteed gpu=32
0 set root.ml fair_share gpu=44
0 set root.batch guaranteed gpu=16
0 set root.batch fair_share gpu=30
0 set root.batch max gpu=36
0 node down1 - down gpu=8/8 cpu=64/64
0 node down2 - down gpu=8/8 cpu=64/64
"""
    + "".join(f"0 node n{node} - active gpu=4/8 cpu=32/64\n" for node in range(10))
    + """\
0 task e root.batch running gpu=4 cpu=1 count:6 user:etl
0 task r root.batch running gpu=4 cpu=30 count:3 user:reports
0 task more root.batch pending gpu=4 count:5 user:etl
0 task small root.ml running gpu=4 user:ann
0 task prep root.ml running cpu=32 count:7 user:bo
0 task t-1 root.ml pending gpu=8 user:ann app:train name:ml/train-0 cause:placement note:0/10-nodes-fit
60 task t-2 root.ml pending gpu=8 count:5 user:ann app:train name:ml/train-1
60 task huge root.ml pending gpu=12 user:bo
2400 tick
"""
)
FRAGMENTS = "needs 8 gpu on one node; 40 are free, but at most 4 on one"


@pytest.fixture(scope="module")
def cluster(replay):
    with replay.listen(GPU_CLUSTER) as server:
        yield server


@pytest.fixture(params=[WIDE, PHONE], ids=["desk", "phone"])
def screen(page, request):
    page.set_viewport_size(request.param)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") == request.param["width"]


def test_why_does_this_job_wait(screen, cluster):
    screen.goto(cluster.url)
    screen.get_by_label("Find a queue, task or app").fill("train")
    tasks = screen.locator("#tasks li")
    expect(tasks.locator(".title")).to_have_text(
        ["ml/train-0pending, waited 40 min", "ml/train-1pending, waited 39 min"]
    )
    assert screen.url == f"{cluster.url}/#find=train"
    for shared in ("t-1", "ml%2Ftrain-0"):
        screen.goto("about:blank")
        screen.goto(f"{cluster.url}/#find={shared}")
        expect(tasks.locator(".obstacle")).to_have_text(f"Fragmented: {FRAGMENTS}")
        expect(tasks.locator(".said")).to_have_text("Scheduler says: waits for placement on a node, “0/10-nodes-fit”")
        expect(tasks).to_be_in_viewport(ratio=1)
    tasks.get_by_role("link", name="train", exact=True).click()
    expect(tasks).to_have_count(2)
    screen.get_by_label("Find a queue").fill("t-9")
    expect(screen.locator("main")).to_contain_text("No live task has this as its whole id, application or name")


def test_is_this_queue_owed_anything_and_who_has_it(screen, cluster):
    screen.goto(f"{cluster.url}/#queue=root.ml")
    expect(screen.locator(".sentence")).to_have_text("Starved for 40 min: it is owed 28 gpu.")
    expect(screen.locator(".sentence")).to_be_in_viewport(ratio=1)
    rest = "It holds 36; by user: etl 24 and reports 12.Free, and not given to it: 40 gpu."
    expect(screen.locator("#owed .claim")).to_have_text(
        [
            f"It is owed 28 gpu: its guarantee is 32, and it holds 4.root.batchborrows 20 gpu{rest}",
            f"It is owed 40 gpu: its fair share is 44, and it holds 4.root.batchis 6 gpu over its share{rest}",
        ]
    )
    expect(screen.locator("#by-user h2")).to_have_text("Who has the gpu, by user")
    expect(screen.locator("#by-user tbody bdi")).to_have_text(["ann", "bo"])
    screen.locator("#owed").get_by_role("link").first.click()
    expect(screen.locator("#owed")).to_contain_text("Nothing: it has all that it is promised.")
    expect(screen.locator("#owed")).to_contain_text("It holds 36 gpu, 20 more than its guarantee of 16.")


def test_why_is_the_cluster_idle_while_work_waits(screen, cluster):
    screen.goto(cluster.url)
    expect(screen.locator("#obstacles li")).to_have_text(
        [
            f"6 tasksFragmented{FRAGMENTS}for one of them, inroot.ml",
            "5 tasksLimitneeds 4 gpu; root.batch holds 36 of its limit of 36for one of them, inroot.batch",
            "1 taskToo largeneeds 12 gpu on one node; the largest has 8inroot.ml",
        ]
    )
    expect(screen.locator("#obstacles p")).to_have_text(
        [
            "12 tasks wait.",
            "Free in the cluster: 40 of 80 gpu and 320 of 640 cpu.",
            "Not usable: 16 gpu and 128 cpu, on 2 down nodes.",
        ]
    )
    expect(row(screen, "root.ml")).to_contain_text(f"Fragmented: {FRAGMENTS}Scheduler says: waits for placement")
    expect(screen.locator("#nodes- tbody tr").first).to_have_text("gpu80404")


@pytest.mark.parametrize("outside", ["", "0 task c outside running cpu=1\n"])
def test_the_cluster_has_room_of_its_own_only_for_work_outside_the_partitions(page, replay, outside):
    reserved = "0 set - total cpu=8\n0 partition p\n0 node n p/ active cpu=0/8\n0 task b p/q pending cpu=1\n"
    with replay.listen(reserved + outside) as server:
        page.goto(server.url)
        of_cluster = ["Free in the cluster: 7 of 8 cpu."] if outside else []
        expect(page.locator("#obstacles .free")).to_have_text([*of_cluster, "Free in partition p: 0 of 8 cpu."])


def test_each_obstacle_has_a_word_that_the_glossary_explains(page, replay):
    with replay.listen((ROOT / "tests/cases/obstacles/each-obstacle.events").read_text()) as server:
        page.goto(server.url)
        terms = page.locator("#obstacles .term")
        expect(terms).to_have_count(7)
        assert all(term.get_attribute("title") for term in terms.all())
        expect(page.locator("#obstacles")).to_contain_text("It is underused")


@pytest.mark.parametrize(
    ("nodes", "answer"),
    [
        (["a - draining cpu=8/8 pods=9/9"], "Full: needs 1 cpu; none is free; 8 are on nodes that are not usable"),
        (
            ["a - active cpu=8/8 pods=0/9", "b - active cpu=0/8 pods=9/9"],
            "Fragmented: needs 1 cpu and 1 pod on one node; each is free, but on different nodes",
        ),
        (["a - active cpu=8/8"], "Too large: needs 1 pod; the cluster has none"),
    ],
    ids=["drained", "apart", "absent-type"],
)
def test_the_nodes_are_named_as_the_obstacle(page, replay, nodes, answer):
    with replay.listen("".join(f"0 node {node}\n" for node in nodes) + "0 task t q pending cpu=1 pods=1\n") as server:
        page.goto(server.url)
        expect(row(page, "q").locator(".obstacle")).to_have_text(answer)
