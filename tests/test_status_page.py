"""The status page, in headless Chromium."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from support.browser import chromium
from support.host import GUARANTEED, PENDING, hosting
from support.programs import PATIENCE, ROOT, serving
from support.proxy import proxy

TROUBLE = """\
0 set - total cpu=100
0 set root.calm.web max cpu=50
0 task w root.calm.web running cpu=20
0 set root.batch.capped max cpu=10
0 task c1 root.batch.capped running cpu=10
0 task c2 root.batch.capped pending cpu=1
0 set root.ml.hungry guaranteed cpu=40
0 set root.ml.hungry max cpu=80
0 task h1 root.ml.hungry running cpu=20
60 task h2 root.ml.hungry pending cpu=8
60 app a root.calm.web running
60 task unknown root.calm.web finished
100 latency placement 3000000000
200 tick
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab whose timers can be wound on. A script error, or a breach of the page's policy, fails the test."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.clock.install()
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda message: "Failed to load resource" in message.text or errors.append(message.text))
        yield page
        assert errors == []


@pytest.fixture(scope="module")
def trouble(replay):
    with replay.listen(TROUBLE) as server:
        yield server


def names(page):
    return page.locator("#queues bdi")


def tile(page, title):
    return page.locator("#answers .card", has=page.get_by_role("heading", name=title))


def row(page, path):
    return page.locator("#queues tr", has=page.get_by_title(path, exact=True))


def test_it_says_which_queue_is_stuck_for_how_long_and_why(page, trouble):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(trouble.url)
    expect(tile(page, "Starved")).to_contain_text("1 queueroot.ml.hungry for 2 min 20 sbelow cpu guarantee")
    expect(tile(page, "At limit")).to_contain_text("1 queueroot.batch.capped waiting 3 min 20 sat its cpu limit")
    expect(tile(page, "Oldest wait")).to_contain_text("3 min 20 sroot.batch.capped")
    expect(tile(page, "Scheduler speed")).to_contain_text(re.compile(r"Slowplacement p99 (2\.9\d|3|3\.0\d) s"))
    expect(names(page)).to_have_text(["root", "ml", "hungry", "batch", "capped", "calm", "web"])
    expect(page).to_have_title("1 starved · Scheduler status")
    expect(page.locator("#health")).to_contain_text("unknown_task 1")
    expect(page.locator(".chart b")).to_have_text(["3", "1"])
    assert page.locator(".chart .curve").first.bounding_box()["width"] > 100
    assert all(url.startswith(trouble.url) for url in requests)


def test_a_bar_is_drawn_to_scale(page, trouble):
    page.goto(trouble.url)
    parts = ("bar", "allocated", "pending", "guarantee")
    bar, held, wanted, mark = (row(page, "root.ml.hungry").locator(f".{part}").bounding_box() for part in parts)
    lengths = [held["width"], wanted["width"], mark["x"] - bar["x"]]
    assert [80 * length / bar["width"] for length in lengths] == pytest.approx([20, 8, 40], abs=0.5)


def test_a_fold_and_the_focus_outlast_a_refresh(page, trouble):
    page.goto(trouble.url)
    fold = page.get_by_label("Children of root.ml")
    fold.click()
    old_row = row(page, "root").element_handle()
    page.clock.fast_forward(5000)
    old_row.wait_for_element_state("hidden")
    expect(names(page)).to_have_text(["root", "ml", "batch", "capped", "calm", "web"])
    expect(fold).to_be_focused()


def test_it_refreshes_itself_and_says_when_the_scheduler_is_gone(page):
    with hosting() as host:
        host.set("q", GUARANTEED, "gpu", 4)
        page.goto(host.server.url)
        expect(tile(page, "Starved")).to_contain_text("None")
        host.set("q", PENDING, "gpu", 1)
        page.clock.fast_forward(5000)
        expect(tile(page, "Starved")).to_contain_text("below gpu guarantee")
    page.clock.fast_forward(5000)
    expect(page.get_by_role("alert")).to_contain_text("The figures below are old.")
    expect(names(page)).to_have_text(["q"])


def test_it_asks_for_nothing_while_paused(page, trouble):
    page.goto(trouble.url)
    expect(names(page).first).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    page.evaluate("() => { const real = fetch; self.calls = 0; self.fetch = (...all) => (calls++, real(...all)); }")
    page.clock.run_for(60_000)
    assert page.evaluate("calls") == 0
    page.get_by_role("button", name="Resume").click()
    assert page.evaluate("calls") > 0


def test_markup_in_a_name_stays_text(page, replay):
    script, image = "<script>alert(1)</script>", "<img/src/onerror=alert(1)>"
    log = f"0 set {script} guaranteed {image[:16]}=1\n0 task t {script} pending {image[:16]}=1\n1 latency {image} 5\n"
    with replay.listen(log) as server:
        page.goto(server.url)
        expect(names(page)).to_have_text([script])
        expect(tile(page, "Starved")).to_contain_text(f"{script} for 1 sbelow {image[:16]} guarantee")
        expect(page.locator("#latency")).to_contain_text(image)
        expect(page.locator("main script, main img")).to_have_count(0)


def test_the_policy_stops_any_other_script(browser, trouble):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(trouble.url)
        with pytest.raises(Exception, match="TrustedScript|Content Security Policy"):
            page.add_script_tag(content="self.ran = true")
        assert page.evaluate("self.ran") is None


def test_ten_thousand_queues(page, replay):
    paths = [f"root.team{team}.user{user}" for team in range(100) for user in range(100)]
    log = [f"0 task t{number} {path} running cpu=1" for number, path in enumerate(paths)]
    log += ["0 set root.team77.user7 guaranteed cpu=2", "0 task a root.team77.user7 pending cpu=1"]
    log += ["5 task b root.team99.user99 pending cpu=1", "9 tick"]
    with replay.listen("\n".join(log)) as server:
        assert len(server.request("/status").body) < 100_000
        page.goto(server.url)
        expect(page.locator("#shown")).to_contain_text("The worst 200 of 10,101 queues")
        expect(row(page, "root.team77.user7")).to_be_in_viewport()
        expect(row(page, "root.team99.user99")).to_be_in_viewport()
        listed = names(page).count()
        page.get_by_role("button", name="more with nothing waiting").last.click()
        assert names(page).count() > listed
        page.get_by_role("button", name="Show more").click()
        expect(page.locator("#shown")).to_contain_text("The worst 600 of")
        page.get_by_label("Find a queue").fill("TEAM42.user99")
        expect(names(page)).to_have_text(["root", "team42", "user99"])


# For each text on the page, its colour and the first opaque background behind it.
COLOURS = """() => [...document.querySelectorAll("header *, main *")]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node instanceof Text))
    .map((element) => {
        let behind = element;
        while (getComputedStyle(behind).backgroundColor.startsWith("rgba")) behind = behind.parentElement;
        return [element.textContent, getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
    })"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(channel) / 255 for channel in re.findall(r"\d+", colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_text_has_enough_contrast(page, trouble, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(trouble.url)
    expect(names(page).first).to_be_visible()
    texts = page.evaluate(COLOURS)
    assert len(texts) > 50
    for text, ink, paper in texts:
        contrast = (luminance(ink) + 0.05) / (luminance(paper) + 0.05)
        assert (contrast if scheme == "dark" else 1 / contrast) >= 4.5, text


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
            assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
            assert b"secret-project" not in reply.body
        page.goto(host.server.url)
        token = page.get_by_label("bearer token")
        token.fill("wrong")
        token.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("The token was not accepted.")
        token.fill(" sesame ")
        token.press("Enter")
        expect(names(page)).to_have_text(["secret-project"])
        page.reload()
        expect(names(page)).to_have_text(["secret-project"])
        expect(token).to_be_hidden()


def test_an_empty_registry_says_what_it_lacks(page):
    with hosting() as host:
        page.goto(host.server.url)
        for words in ("has no queues", "History is off", "No latency has been recorded", "No queue has a guarantee"):
            expect(page.locator("main")).to_contain_text(words)
        expect(page.get_by_role("link")).to_have_text(["/status", "/metrics"])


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
        expect(page.locator("#queues tbody tr").first.locator(".number")).to_have_text(["1 h 16 min", *tasks])
        assert metrics.value("sched_oldest_wait_seconds") // 60 == 76
