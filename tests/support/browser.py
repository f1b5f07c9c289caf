"""Headless Chromium, as found on PATH."""

import contextlib
import shutil

from playwright.sync_api import expect, sync_playwright

from support.programs import PATIENCE


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "chromium is not on PATH"
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--no-proxy-server", "--disable-quic"]) as browser,
    ):
        yield browser
