"""Real Chromium, and a real server whose camera and model are stand-ins."""

import shutil
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.hosting import hosting
from tests.live import stand_ins

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE_MS = 40_000
NETWORK_NAME = "den.test"
"""The loopback under a name that the browser does not trust, as if across a network."""
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def totals(page):
    return page.locator(".player .total")


def turn_points(page):
    return page.locator("#turn-points")


@contextmanager
def chromium(*arguments):
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip(f"no browser on PATH (looked for {', '.join(BROWSERS)})")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        aliased = f"--host-resolver-rules=MAP {NETWORK_NAME} 127.0.0.1"
        options = ["--disable-gpu", "--no-proxy-server", aliased, *arguments]
        with closing(driver.chromium.launch(executable_path=program, args=options)) as browser:
            yield browser


@contextmanager
def devices(browser):
    """Yields a way to open pages, and fails if any hit a script error or the page's policy."""
    faults = []

    def refused(message):
        # On a move to HTTPS, Chromium may fetch the new page's icon under the old page's policy.
        if "Content Security Policy" in message.text and "pig.svg" not in message.text:
            faults.append(f"{message.location}: {message.text}")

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
        try:
            yield open_page
        finally:
            assert not faults, "\n".join(map(str, faults))


class Server:
    def __init__(self, folder):
        self._folder = folder
        self._stack = ExitStack()

    def start(self, source="none", shared=False, port=0, **training):
        stack = self._stack
        live = stack.enter_context(closing(LiveGame(stand_ins.eyes(), self._folder, source)))
        self.training = stack.enter_context(closing(TrainingService(live, **training)))
        hosted = stack.enter_context(
            hosting(live, self.training, self._folder / "lan", port, shared=shared)
        )
        self.address = hosted.address
        self.live, self.hands = live, stand_ins.Hands(live.table)

        self._repeat(live.step, 0)
        return self

    def film(self, jpeg):
        """Sends a still picture as a browser's camera would."""
        self._repeat(lambda: self.live.camera.push("test", jpeg, None), 0.5)

    def _repeat(self, action, seconds):
        stop = threading.Event()

        def run():
            while not stop.wait(seconds):
                action()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(stop.set)

    def close(self):
        self._stack.close()
