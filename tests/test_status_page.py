"""What the status page says, in headless Chromium."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from support.host import ALLOCATED, GUARANTEED, PENDING, hosting
from support.programs import ROOT, serving
from support.proxy import proxy
from support.status_page import PHONE, names, refresh, row, tile, words


def test_it_says_which_queue_is_stuck_for_how_long_and_why(page, trouble):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(trouble.url)
    expect(tile(page, "Starved")).to_contain_text("1 queueroot.ml.hungry")
    expect(tile(page, "At limit")).to_contain_text("1 queueroot.batch.capped")
    expect(tile(page, "Oldest wait")).to_contain_text("50 minroot.batch.capped")
    expect(tile(page, "Scheduler speed")).to_contain_text(re.compile(r"(2\.9\d|3|3\.0\d)\ssplacementslow"))
    expect(page.locator("#stuck li")).to_have_text(
        [
            "root.ml.hungryStarved for 50 minOwed 8 cpu.Full: needs 8 cpu; none is free",
            "root.batch.cappedAt limit for 50 minLimit: needs 1 cpu; root.batch.capped holds 10 of its limit of 10",
        ]
    )
    expect(names(page)).to_have_text(["Cluster", "root", "ml", "hungry", "batch", "capped", "calm", "web"])
    expect(page).to_have_title("1 starved · Scheduler status")
    expect(page.locator("#latency tr.warning")).to_have_text([re.compile("^placement")])
    expect(page.locator("#health")).to_contain_text("unknown_task 1")
    expect(page.locator("#history b")).to_have_text(["3", "1"])
    assert all(url.startswith(trouble.url) for url in requests)


def test_an_alert_can_link_to_a_queue_that_tells_its_story(page, trouble):
    page.goto(f"{trouble.url}/#queue=root.ml.hungry")
    sentence = "Starved for 50 min: it is owed 8 cpu."
    expect(page.locator(".sentence")).to_have_text(sentence)
    expect(page.locator("#waits")).to_contain_text("no cause given150 min")
    expect(page.locator("#waits")).to_contain_text(re.compile(r"tasks1((9\smin\s[3-5]\d\ss|10\smin(\s\d+\ss)?)){3}"))
    expect(page.locator("#by-user tbody tr")).to_have_text(["ann20 cpu10", "dee01"])
    expect(page.locator("#preemption")).to_contain_text("1 task preempted")
    expect(page.locator("#preemption tbody tr")).to_have_text(["root.calm.web1", "cpu1 cpu-hour7%"])
    expect(page.locator("#longest li")).to_have_text(
        [words("h0pending, waited 40 minFull: needs 8 cpu; none is free8 cpu")]
    )
    expect(page.locator("#trends .chart b")).to_have_text(["20 cpu", "8 cpu", "40 min"])
    assert page.locator("#trends .curve").first.bounding_box()["width"] > 100
    page.get_by_role("button", name="Last day").click()
    expect(page.locator("#trends .chart").nth(1)).to_contain_text("peak 20")

    page.get_by_role("navigation").get_by_role("link", name="ml").click()
    expect(page.locator(".sentence")).to_have_text("1 task waits in the queues within it, the oldest for 40 min.")
    expect(names(page)).to_have_text(["ml", "hungry"])
    page.go_back()
    expect(page.locator(".sentence")).to_have_text(sentence)
    page.goto(f"{trouble.url}/#queue=root.gone")
    expect(page.locator("main")).to_contain_text("There is no queue root.gone")


def test_the_only_job_is_shown_though_it_is_paused(page, replay):
    with replay.listen("0 state suspended paused\n0 task a q running cpu=1\n5 task a q suspended\n") as server:
        page.goto(server.url)
        expect(row(page, "q")).to_contain_text("Paused1 paused")
        row(page, "q").get_by_role("link").click()
        expect(page.locator("#verdict")).to_contain_text(
            "All of its work is paused.Tasks0 waiting, 0 running, 1 paused"
        )


def test_a_link_without_its_partition_leads_to_the_queue_or_to_a_choice(page, replay):
    log = "0 partition gpu\n0 partition cpu\n"
    log += "".join(f"0 set {name} max x=1\n" for name in ("gpu/root.ml", "cpu/root.ml", "gpu/root.only"))
    with replay.listen(log) as server:
        page.goto(f"{server.url}/#queue=root.only")
        expect(page.locator("#verdict h2")).to_have_text("gpu / root.only")
        page.goto(f"{server.url}/#queue=root.ml")
        expect(names(page)).to_have_text(["gpu / root.ml", "cpu / root.ml"])
        page.get_by_label("Find a queue").fill("gpu / root.ml")
        expect(names(page)).to_have_text(["gpu / root.ml"])


def test_small_amounts_read_as_a_person_says_them_and_a_cut_list_says_so(page, replay):
    log = [f"0 task t{n} q running gpus=1 pods=1\n" for n in range(12)]
    log += [f"2 task t{n} q evicted by:other{n}\n" for n in range(12)]
    with replay.listen("".join([*log, "2 task next q pending pods=1\n"])) as server:
        page.goto(f"{server.url}/#queue=q")
        expect(page.locator("#preemption")).to_contain_text("8 of 12: those that preempted most.")
        expect(page.locator("#preemption")).to_contain_text("24 pod-seconds")
        expect(page.locator("#longest small").first).to_have_text("1 pod")


def cycles(times):
    return "".join(f"{time} latency scheduling_cycle 1000\n" for time in times)


@pytest.mark.parametrize(
    ("log", "notice"),
    [
        (cycles(range(60)) + "180 tick", "cycle for 2 min 1 s"),
        ("0 latency scheduling 1000\n0 task a q pending cpu=1\n400 tick", "cycle for 6 min 40 s"),
        ("".join(f"{60 * n} mark\n{60 * n} sweep - task\n" for n in range(1, 7)) + "960 tick", "sweep for 10 min"),
        (cycles(range(0, 3001, 600)) + "3500 tick", None),
        ("0 latency scheduling 1000\n0 task a q running cpu=1\n4000 tick", None),
        ("0 latency scheduling 1000\n4000 task a q pending cpu=1\n4001 tick", None),
        (cycles(range(0, 6000, 120)) + "6000 leader 0\n6100 leader 1\n" + cycles([6220, 6340]) + "6440 tick", None),
    ],
    ids=["cycle", "attempts", "sweeps", "slow-cycle", "nothing-to-schedule", "work-just-came", "after-a-standby"],
)
def test_a_scheduler_that_hangs_is_the_first_thing_on_the_page(page, replay, log, notice):
    with replay.listen("0 set q guaranteed cpu=1\n0 set q pending cpu=0\n" + log) as server:
        page.goto(server.url)
        expect(tile(page, "Starved")).to_be_visible()
        if notice is None:
            expect(page.get_by_role("alert")).to_be_hidden()
        else:
            expect(page.get_by_role("alert")).to_have_text(f"The scheduler seems to hang: it has run no {notice}.")
            expect(page).to_have_title("Stalled · Scheduler status")
            expect(page.locator(".good")).to_have_count(0)


def test_a_trend_says_what_it_shows_and_shades_what_was_not_sampled(page, replay):
    with replay.listen("0 task a q running pods=1\n1800 tick") as server:
        page.goto(server.url)
        held = page.locator("#trends .chart").first
        expect(held).to_contain_text(re.compile(r"^Held 1\spod at \d\d:\d\d.*not sampled"))
        chart, gap = (held.locator(part).bounding_box() for part in ("svg", "path.gaps"))
        assert (gap["x"], gap["width"]) == pytest.approx((chart["x"], chart["width"] * 31 / 60), abs=1)


def test_the_glossary_is_that_of_the_docs_and_an_obstacle_links_to_it(page, trouble):
    documented = re.findall(r"^\| ([A-Z].*?) \| (.*) \|$", (ROOT / "docs/glossary.md").read_text(), re.MULTILINE)
    page.set_viewport_size(PHONE)
    page.goto(trouble.url)
    page.locator("#obstacles").get_by_role("link", name="Full").click()
    expect(page.locator("#glossary .picked")).to_contain_text("FullLess is free")
    expect(page.locator("#glossary .picked")).to_be_in_viewport(ratio=1)
    expect(page.locator("#glossary dt")).to_have_text([term for term, _ in documented])
    expect(page.locator("#glossary dd")).to_have_text([meaning for _, meaning in documented])
    page.go_back()
    expect(page.locator("#obstacles")).to_be_visible()


def test_a_bar_is_drawn_to_scale(page, trouble):
    page.goto(trouble.url)
    parts = ("bar", "held", "pending", "guarantee")
    bar, held, wanted, mark = (row(page, "root.ml.hungry").locator(f".{part}").bounding_box() for part in parts)
    lengths = [held["width"], wanted["width"], mark["x"] - bar["x"]]
    assert [80 * length / bar["width"] for length in lengths] == pytest.approx([20, 8, 40], abs=0.5)


def test_amounts_have_their_units_and_no_bar_without_a_capacity(page):
    with hosting() as host:
        host.declare_resource(name="vcore", unit="cores", scale=0.001)
        host.declare_resource(name="memory-mb", unit="bytes", scale=1 << 20)
        host.set("a", ALLOCATED, "vcore", 32000)
        host.set("b", ALLOCATED, "memory-mb", 1536)
        page.goto(host.server.url)
        expect(row(page, "").locator(".reading b")).to_have_text(["32 cores", "1.5 GiB"])
        expect(page.locator(".bar")).to_have_count(0)


def test_nothing_is_green_or_zero_that_is_not_known(page):
    with hosting() as host:
        page.goto(host.server.url)
        for text in ("has no queues", "No latency has been recorded", "No queue has a guarantee", "waits have no age"):
            expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("footer a")).to_contain_text(["/status", "/metrics"])

        host.set("q", GUARANTEED, "gpu", 4)
        refresh(page)
        expect(tile(page, "Starved")).to_contain_text("UnknownThe scheduler has reported no waiting work.")
        expect(row(page, "q").locator(".figure")).to_have_text(["", "–", "–"])
        expect(page.locator(".good")).to_have_count(0)

        host.set("q", PENDING, "gpu", 0)
        refresh(page)
        expect(page.locator(".good")).to_have_text([re.compile("^StarvedNone")])

        host.set_stale("the core is down")
        refresh(page)
        expect(page.get_by_role("alert")).to_contain_text("the core is down")
        expect(page).to_have_title("Stale · Scheduler status")
        expect(page.locator(".good")).to_have_count(0)


def test_markup_in_a_name_stays_text(page, replay):
    script, image = "<script>alert(1)</script>&#", "<img/src/onerror=alert(1)>"
    task = f"task {script} {script} pending {image[:16]}=1 user:{script} name:{script} note:{image[:16]}"
    log = f"0 dimension user\n0 set {script} guaranteed {image[:16]}=1\n0 {task}\n1 latency {image} 5\n"
    with replay.listen(log) as server:
        page.goto(server.url)
        expect(names(page)).to_have_text(["Cluster", script])
        expect(page.locator("#latency")).to_contain_text(image)
        names(page).last.click()
        expect(page.locator("#verdict")).to_contain_text(f"{script}Starved for 1 s")
        for panel in ("#longest", "#by-user"):
            expect(page.locator(panel)).to_contain_text(script)
        page.locator("#longest .title a").click()
        expect(page.locator("#tasks")).to_contain_text(f"“{image[:16]}”")
        expect(page.locator("main script, main img")).to_have_count(0)


def test_the_policy_stops_any_other_script(browser, trouble):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(trouble.url)
        with pytest.raises(Exception, match="TrustedScript|Content Security Policy"):
            page.add_script_tag(content="self.ran = true")
        assert page.evaluate("self.ran") is None


@pytest.mark.parametrize("ending", ["", "/"])
def test_it_works_under_a_prefix(page, trouble, ending):
    with proxy(trouble, prefix="/ops/sched") as front:
        page.goto(f"{front.url}/ops/sched{ending}")
        page.get_by_role("link", name="/metrics").click()
        expect(page.locator("body")).to_contain_text("sched_queue_starved_seconds_total")


def test_it_asks_for_the_bearer_token_and_shows_nothing_without_it(page):
    with hosting(token="sesame") as host:
        host.set("secret-project", PENDING, "cpu", 1)
        for path in ("/", "/status", "/metrics"):
            reply = host.server.request(path, {"Accept": "text/html"})
            assert (reply.status, reply.headers["WWW-Authenticate"].split()[0]) == (401, "Bearer")
            assert b"secret-project" not in reply.body
        page.goto(host.server.url)
        token = page.get_by_label("bearer token")
        token.fill("wrong")
        token.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("The token was not accepted.")
        token.fill(" sesame ")
        token.press("Enter")
        expect(names(page)).to_have_text(["Cluster", "secret-project"])
        page.reload()
        expect(names(page)).to_have_text(["Cluster", "secret-project"])
        expect(token).to_be_hidden()


def test_the_example_shows_its_starved_queue(page):
    with serving(ROOT / "build/scheduler", "127.0.0.1:0") as example:
        page.goto(example.url)
        expect(row(page, "root.research.training")).to_contain_text("Starved for")
        expect(page.locator("#facts")).to_contain_text("Leader")


def test_the_google_trace_has_the_figures_of_the_metrics_page(page, replay, shared):
    with replay.listen(gzip.decompress((shared / "traces/google-2011.events.gz").read_bytes())) as server:
        metrics = server.page()
        tasks = [f"{metrics.value('sched_tasks', state=state):,.0f}" for state in ("pending", "running")]
        page.goto(server.url)
        expect(row(page, "").locator(".figure")).to_have_text(["1 h 16 min", *tasks])
        assert metrics.value("sched_oldest_wait_seconds") // 60 == 76
