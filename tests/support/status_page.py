"""The fixtures of the status page's tests, and ways to find things on it."""

import re
import time

import pytest

from support.browser import chromium
from support.programs import PATIENCE

PHONE = {"width": 390, "height": 844}
WIDE = {"width": 1280, "height": 900}

TROUBLE = """\
0 dimension user
0 set - total cpu=100
0 set root.calm.web max cpu=50
0 task w root.calm.web running cpu=70 user:cy
0 set root.batch.capped max cpu=10
0 task c1 root.batch.capped running cpu=10 user:bo
0 task c2 root.batch.capped pending cpu=1 user:bo
0 set root.ml.hungry guaranteed cpu=40
0 set root.ml.hungry max cpu=80
0 task h0 root.ml.hungry running cpu=6 user:ann
0 task h1 root.ml.hungry pending cpu=20 user:ann
60 app a root.calm.web running
60 task unknown root.calm.web finished
100 latency placement 3000000000
100 latency node_heartbeat_interval 9000000000
600 task h0 root.ml.hungry pending cpu=8 by:root.calm.web user:dee
600 task h1 root.ml.hungry running
3000 tick
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab whose timers can be wound on. A script error, or a breach of the page's policy, fails the test."""
    with browser.new_context(viewport=WIDE) as context:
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


def words(text):
    """Matches the text, whichever kind of space the page uses."""
    return re.compile(r"\s".join(re.escape(word) for word in text.split(" ")))


def names(page):
    return page.locator("#queues bdi:is(a *)")


def tile(page, title):
    return page.locator("#answers .card", has=page.get_by_role("heading", name=title))


def row(page, path):
    return page.locator(f'#queues tr[data-key="#queue={path}"]')


def stop_clock(page):
    """From here the page's time moves only as the test says, however slow the machine is."""
    page.clock.pause_at(time.time() + 3600)


def refresh(page):
    """Lets the page's timer run out, and waits until the answer has been read."""
    with page.expect_response(lambda response: "/status" in response.url) as answer:
        page.clock.fast_forward(5000)
    answer.value.finished()
