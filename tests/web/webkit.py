"""Drives WebKitGTK, which has Safari's engine, by WebDriver on a virtual screen."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.cameras.servers import program
from tests.cameras.waiting import until
from tests.web.tab import PATIENCE, Tab

_KEEP_ERRORS = """() => {
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));
}"""


class WebKitTab(Tab):
    def __init__(self, driver):
        self._driver, self._session = driver, "/session"
        self._session += "/" + self._ask("", capabilities={})["sessionId"]
        self._ask("/window/rect", width=1280, height=800)

    @property
    def errors(self):
        """Since the page loaded."""
        return self.call("() => errors")

    def open(self, address):
        self._ask("/url", url=address)
        self.call(_KEEP_ERRORS)

    def call(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self._ask("/execute/sync", script=script, args=arguments)

    def act(self, source):
        self._ask("/actions", actions=[source])

    def _ask(self, path, **body):
        reply = self._driver.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]


@contextmanager
def webkit(profile):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        program("xvfb-run"),
        "--auto-servernum",
        program("WebKitWebDriver"),
        f"--port={port}",
    ]
    folders = {f"XDG_{kind}_HOME": str(profile) for kind in ("CACHE", "CONFIG", "DATA")}
    quietly = {"stderr": subprocess.DEVNULL, "start_new_session": True}
    with (
        subprocess.Popen(command, env=os.environ | folders, **quietly) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as web,
    ):

        def is_listening():
            with suppress(httpx.TransportError):
                return web.get("/status").is_success

        try:
            until(is_listening, PATIENCE)
            yield WebKitTab(web)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
