"""Real Chromium, and a real server whose camera and model are stand-ins."""

import shutil
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest

from scorer.live.game import LiveGame
from scorer.live.school import School
from scorer.web.hosting import hosting
from tests.live import stand_ins

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE_MS = 60_000
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@contextmanager
def chromium(*arguments):
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip(f"no browser on PATH (looked for {', '.join(BROWSERS)})")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        options = ["--disable-gpu", "--no-proxy-server", *arguments]
        with closing(driver.chromium.launch(executable_path=program, args=options)) as browser:
            yield browser


@contextmanager
def devices(browser):
    """Yields a way to open pages, and fails if any hit a script error or the page's policy."""
    faults = []

    def refused(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(address, kind=LAPTOP, script=""):
        context = browser.new_context(reduced_motion="reduce", ignore_https_errors=True, **kind)
        stack.callback(context.close)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", refused)
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []


class Server:
    def __init__(self, folder):
        self._folder = folder
        self._stack = ExitStack()

    def start(self, source="none", eyes=None, **school):
        stack, stop = self._stack, threading.Event()
        live = stack.enter_context(
            closing(LiveGame(eyes or stand_ins.eyes(), self._folder, source))
        )
        teacher = stack.enter_context(closing(School(live, **school)))
        self.address = stack.enter_context(hosting(live, teacher, 0)).address
        self.live, self.hands = live, stand_ins.Hands(live.table)

        def run():
            while not stop.is_set():
                live.step()

        thread = threading.Thread(target=run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set)
        return self

    def close(self):
        self._stack.close()
