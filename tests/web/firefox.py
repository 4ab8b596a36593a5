"""Drives the system's Firefox by WebDriver BiDi. Playwright drives only its own build."""

import base64
import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.cameras.waiting import until
from tests.web.tab import PATIENCE, Tab

_PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "network.dns.disabled": True,  # It has no business but on the loopback.
    "network.proxy.type": 0,
}


class FirefoxTab(Tab):
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def call(self, function, *arguments):
        expression = f"JSON.stringify(({function})(...{json.dumps(arguments)}))"
        target = {"context": self._tab}
        reply = self._ask(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        return json.loads(reply["result"]["value"])

    def screenshot(self):
        reply = self._ask("browsingContext.captureScreenshot", context=self._tab)
        return base64.b64decode(reply["data"])

    def act(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if (reply["params"]["type"], reply["params"]["level"]) == ("javascript", "error"):
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("no Firefox")
    lines = (f"user_pref({json.dumps(preference)[1:-1]});" for preference in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", str(profile)]
    command += ["--remote-debugging-port", "0", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            told = profile / "WebDriverBiDiServer.json"
            until(lambda: told.exists() and told.read_text().endswith("}"), PATIENCE)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(told.read_text()))
            with connect(address, proxy=None, open_timeout=PATIENCE, max_size=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.kill()
