"""The status page in an operator's hands: at scale, on a phone, across refreshes, and when the scheduler fails."""

import re
import signal

import pytest
from playwright.sync_api import expect

from support.host import GUARANTEED, PENDING, hosting
from support.status_page import PHONE, TROUBLE, WIDE, names, refresh, row, stop_clock, words

TYPES = ["cpu", "memory", "gpu", "ephemeral-storage", "pods", "hugepages-2Mi"]
LONG, HYPHENATED = "x" * 200, "recommendations-training-nightly-0"


@pytest.fixture(scope="module")
def teams(replay):
    """root.team, and root.team0 to root.team2997, which are all worse."""
    log = ["0 set root.team max cpu=1"] + [f"0 task t{team} root.team{team} pending cpu=1" for team in range(2998)]
    with replay.listen("\n".join([*log, "9 tick"])) as server:
        yield server


@pytest.fixture(scope="module")
def awkward(replay):
    """Long names and six resources. Only the last type holds the last queue back."""
    each = " ".join(f"{name}=123456789" for name in TYPES)
    log = [f"0 set - total {each.replace('=', '=9')}", f"0 set root.last max {TYPES[-1]}=1"]
    for path in ("root.short", f"root.{LONG}", f"root.{HYPHENATED}", "root.last"):
        log += [f"0 task {path}/{state} {path} {state} {each}" for state in ("running", "pending")]
    with replay.listen("\n".join([*log, "9 tick"])) as server:
        yield server


def test_each_starved_queue_is_in_view_however_many_others_wait(page, replay):
    log = ["0 set root.a.older guaranteed cpu=4", "0 task older root.a.older pending cpu=1"]
    log += ["60 set root.b.old guaranteed cpu=4", "60 task old root.b.old pending cpu=1"]
    log += [f"7250 task t{number} root.a.q{number} pending cpu=1" for number in range(150)]
    with replay.listen("\n".join([*log, "7260 tick"])) as server:
        page.goto(server.url)
        starved = page.locator("#stuck li")
        expect(starved).to_have_text([words("root.a.olderStarved for 2 h 1 min"), words("root.b.oldStarved for 2 h")])
        expect(starved.last).to_be_in_viewport()
        assert names(page).count() < 20


def test_a_long_list_of_the_starved_has_a_view_of_its_own(page, replay):
    log = [f"0 set q{number} guaranteed cpu=4\n0 task t{number} q{number} pending cpu=1" for number in range(30)]
    with replay.listen("\n".join([*log, "0 task calm calm running cpu=1", "600 tick"])) as server:
        page.goto(server.url)
        page.get_by_role("link", name="All 30 starved").click()
        expect(names(page)).to_have_text([f"q{number}" for number in range(30)])


def test_an_exact_match_is_first_and_in_view(page, teams):
    page.goto(f"{teams.url}/#queue=root")
    names(page).last.scroll_into_view_if_needed()
    page.get_by_label("Find a queue").fill("root.team")
    expect(names(page).first).to_have_text("root.team")
    expect(names(page).first).to_be_in_viewport()
    assert names(page).first.bounding_box()["y"] > page.locator("header").bounding_box()["height"]


def test_the_counts_are_of_all_queues(page, teams):
    assert len(teams.request("/status?queue=root").body) < 150_000
    page.goto(teams.url)
    expect(names(page)).to_have_count(2 + 12)
    page.get_by_role("link", name=f"{2999 - 12:,} more").click()
    expect(page.locator("#shown")).to_have_text("200 of 2,999 queues")
    page.locator("#more").click()
    expect(page.locator("#shown")).to_have_text("600 of 2,999 queues")
    page.get_by_label("Find a queue").fill("TEAM2997")
    expect(page.locator("#shown")).to_have_text("1 found")
    expect(names(page)).to_have_text(["root.team2997"])


@pytest.mark.parametrize("viewport", [PHONE, WIDE], ids=["phone", "wide"])
def test_a_long_name_takes_one_line_and_is_on_screen_with_all_its_figures(page, awkward, viewport):
    page.set_viewport_size(viewport)
    page.goto(awkward.url)
    usual = row(page, "root.short").bounding_box()["height"]
    for name in (LONG, HYPHENATED):
        queue = row(page, f"root.{name}")
        link = queue.locator(".queue-link")
        assert link.bounding_box()["height"] < 25
        assert queue.bounding_box()["height"] < usual + 25
        queue.evaluate("(row) => row.scrollIntoView({block: 'center'})")
        expect(queue.locator(".reading b")).to_have_count(len(TYPES))
        for part in [link, *queue.locator(".figure, .reading b").all()]:
            expect(part).to_be_in_viewport(ratio=0.99)
    assert link.locator("span").evaluate("(name) => name.scrollWidth <= name.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    row(page, f"root.{LONG}").locator(".queue-link").click()
    expect(page.locator("#verdict h2")).to_have_text(f"root.{LONG}")
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]


def test_the_columns_keep_their_order_in_a_search(page, awkward):
    page.goto(awkward.url)
    for find, path in [("", "root.short"), ("last", "root.last"), ("short", "root.short")]:
        page.get_by_label("Find a queue").fill(find)
        expect(names(page)).to_have_count(1 if find else 6)
        expect(row(page, path).locator(".reading bdi")).to_have_text(TYPES)


def test_the_scroll_a_fold_and_the_focus_outlast_a_refresh_and_a_search(page, trouble):
    page.set_viewport_size({"width": 1280, "height": 500})
    stop_clock(page)
    page.goto(trouble.url)
    fold = page.get_by_label("Children of root.ml")
    fold.press("Enter")
    page.evaluate("scrollTo(0, 400)")
    folded = ["Cluster", "root", "ml", "batch", "capped", "calm", "web"]
    refresh(page)
    expect(fold).to_be_focused()
    expect(names(page)).to_have_text(folded)
    assert page.evaluate("scrollY") == 400
    page.get_by_label("Find a queue").fill("hungry")
    page.clock.run_for(200)
    expect(names(page)).to_have_text(["root.ml.hungry"])
    page.get_by_label("Find a queue").clear()
    page.clock.run_for(200)
    expect(names(page)).to_have_text(folded)
    assert page.evaluate("scrollY") == 400


@pytest.fixture
def reorder(page):
    """Shows the queues `first` and `second`, and gives a function that makes the second overtake the first."""
    stop_clock(page)
    with hosting() as host:
        host.set("first", PENDING, "cpu", 1)
        host.set("second", GUARANTEED, "cpu", 4)
        page.goto(host.server.url)
        expect(names(page)).to_have_text(["Cluster", "first", "second"])

        def overtake():
            host.set("second", PENDING, "cpu", 1)
            refresh(page)

        yield overtake


@pytest.mark.parametrize("name", ["first", "second"])
def test_a_selected_name_outlasts_a_change_of_order(page, reorder, name):
    row(page, name).locator("a bdi").select_text()
    reorder()
    expect(names(page)).to_have_text(["Cluster", "second", "first"])
    assert page.evaluate("String(getSelection())") == name


@pytest.mark.parametrize("name", ["first", "second"])
def test_the_focus_outlasts_a_change_of_order(page, reorder, name):
    link = row(page, name).locator(".queue-link")
    link.focus()
    reorder()
    expect(names(page)).to_have_text(["Cluster", "second", "first"])
    expect(link).to_be_focused()


def test_a_click_that_is_held_across_a_refresh_goes_where_it_was_aimed(page, reorder):
    row(page, "first").locator(".queue-link").hover()
    page.mouse.down()
    reorder()
    page.wait_for_timeout(300)
    page.mouse.up()
    page.clock.run_for(10)
    expect(page.locator("#verdict h2")).to_have_text("first")


@pytest.mark.parametrize("how", [signal.SIGSTOP, signal.SIGKILL], ids=["frozen", "stopped"])
def test_a_lost_scheduler_is_noticed_at_once_wherever_the_page_is_scrolled_to(page, replay, how):
    page.set_viewport_size(PHONE)
    stop_clock(page)
    with replay.listen(TROUBLE) as server:
        page.goto(server.url)
        expect(page).to_have_title("1 starved · Scheduler status")
        page.locator("footer").scroll_into_view_if_needed()
        expect(page.get_by_role("alert")).to_be_hidden()
        server.process.send_signal(how)
        page.clock.run_for(7600)
        expect(page.get_by_role("alert")).to_have_text("The scheduler does not answer. The figures below are old.")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(page).to_have_title("No answer · Scheduler status")
        if how == signal.SIGSTOP:
            server.process.send_signal(signal.SIGCONT)
            expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize(
    ("status", "notice"),
    [(502, "No report from the scheduler (HTTP 502)."), (200, "The answer is not a status report.")],
)
def test_a_proxy_s_own_page_is_not_shown(page, trouble, status, notice):
    page.goto(trouble.url)
    expect(names(page).first).to_be_visible()
    page.route("**/status?*", lambda route: route.fulfill(status=status, content_type="text/html", body="<h1>nginx"))
    refresh(page)
    expect(page.get_by_role("alert")).to_have_text(f"{notice} The figures below are old.")


def test_back_from_a_queue_gives_the_search_again(page, trouble):
    page.goto(trouble.url)
    find = page.get_by_label("Find a queue")
    for text, found in [("root.", 6), ("root.ml.h", 1)]:
        find.fill(text)
        expect(names(page)).to_have_count(found)
    names(page).click()
    expect(page.locator("#verdict h2")).to_have_text("root.ml.hungry")
    page.go_back()
    expect(find).to_have_value("root.ml.h")
    expect(names(page)).to_have_text(["root.ml.hungry"])
    page.go_back()
    expect(page.locator("#answers")).to_be_visible()


def test_a_phone_shows_the_time_and_the_focus_is_never_under_the_header(page):
    page.set_viewport_size(PHONE)
    with hosting() as host:
        for number in range(30):
            host.set(f"q{number}", PENDING, "cpu", 1)
        host.set_stale("a reason that is long enough to take several lines of a phone's header, " * 2)
        page.goto(host.server.url)
        expect(page.locator("#updated")).to_have_text(re.compile(r"as of .*\d\d:\d\d:\d\d"))
        expect(page.locator("#updated")).to_be_in_viewport(ratio=1)
        page.locator("footer a").first.focus()
        for _ in range(30):
            page.keyboard.press("Shift+Tab")
            assert page.locator(":focus").bounding_box()["y"] >= page.locator("header").bounding_box()["height"]


def test_it_recovers_from_an_outage_while_it_asks_for_the_token(page):
    with hosting(token="sesame") as host:
        host.set("q", PENDING, "cpu", 1)
        page.goto(host.server.url)
        token = page.get_by_label("bearer token")
        token.fill("sesame")
        page.route("**/status?*", lambda route: route.abort())
        token.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("The scheduler does not answer.")
        page.unroute("**/status?*")
        refresh(page)
        expect(names(page)).to_have_text(["Cluster", "q"])
        expect(token).to_be_hidden()


def test_a_larger_view_that_is_slow_to_come_is_no_outage(page, teams):
    stop_clock(page)
    page.goto(f"{teams.url}/#queue=root")
    expect(page.locator("#more")).to_be_visible()
    held = []
    page.route("**/status?*", lambda route: held.append(route))
    with page.expect_request("**/status?*"):
        page.locator("#more").click()
    page.clock.run_for(6000)
    expect(page.locator("#updated")).to_have_text("Loading…")
    expect(page.get_by_role("alert")).to_be_hidden()
    held[0].continue_()
    expect(page.locator("#shown")).to_have_text("600 of 2,999 queues")


def test_of_2000_rows_only_those_near_the_screen_are_drawn_in_full(page, teams):
    page.goto(f"{teams.url}/#queue=root")
    for shown in ("600", "2,000"):
        page.locator("#more").click()
        expect(page.locator("#shown")).to_have_text(f"{shown} of 2,999 queues")
    middle = page.locator("#queues tbody tr").nth(1200)
    middle.scroll_into_view_if_needed()
    expect(middle.locator(".meter")).to_be_in_viewport()
    touched = page.evaluate("""() => {
        const watcher = new MutationObserver(() => {});
        watcher.observe(document.querySelector("#queues tbody"), {subtree: true, childList: true, attributes: true});
        document.querySelector("#exact").click();
        return watcher.takeRecords().length;
    }""")
    assert touched < 100 and page.locator("#queues .meter").count() < 400


def test_exact_amounts_need_no_hover(browser, awkward):
    with browser.new_context(viewport=PHONE, has_touch=True) as context:
        page = context.new_page()
        page.goto(awkward.url)
        held, exact = row(page, "root.short").locator(".reading b").first, page.get_by_label("Exact amounts")
        expect(held).to_have_text("123M")
        exact.tap()
        expect(held).to_have_text("123,456,789")
        exact.press("Enter")
        expect(held).to_have_text("123M")


def test_it_asks_for_nothing_while_paused(page, trouble):
    page.goto(trouble.url)
    expect(names(page).first).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    page.evaluate("() => { const real = fetch; self.calls = 0; self.fetch = (...all) => (calls++, real(...all)); }")
    page.clock.run_for(60_000)
    assert page.evaluate("calls") == 0
    page.get_by_role("button", name="Resume").click()
    assert page.evaluate("calls") > 0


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
    for fragment, shown in [("", "#answers"), ("#queue=root.ml.hungry", "#verdict")]:
        page.goto(f"{trouble.url}/{fragment}")
        expect(page.locator(shown)).to_be_visible()
        texts = page.evaluate(COLOURS)
        assert len(texts) > 50
        for text, ink, paper in texts:
            darker, lighter = sorted([luminance(ink), luminance(paper)])
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, text
