"""`--lan` between two network namespaces, a laptop and a phone, that reach only each other."""

import os
import shlex
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.web.program import expect_the_first_throw, filming_chromium, playing
from tests.web.rig import BROWSERS, PHONE, devices, expect

LAPTOPS_ADDRESS, PHONES_ADDRESS, VIRTUAL_ADDRESS = "10.77.0.2", "10.77.0.3", "192.168.56.1"
OWN_COMPUTER_ONLY = (
    "POST /api/streams",
    "DELETE /api/streams/any",
    "POST /api/camera/certificate",
    "POST /api/model",
    "POST /api/training",
    "DELETE /api/training",
    "POST /api/sharing",
    "DELETE /api/sharing",
    "POST /api/quit",
)


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True, text=True)


@pytest.fixture
def network():
    """The prefixes that run a command on the laptop, and on the phone."""
    if not shutil.which("ip"):
        pytest.skip("network namespaces need Linux and iproute2")
    laptop, phone = (f"swineherd-{os.getpid()}-{name}" for name in ("laptop", "phone"))
    with ExitStack() as made:
        try:
            for name in laptop, phone:
                ip(f"netns add {name}")
                made.callback(ip, f"netns delete {name}")
            ip(f"-n {laptop} link add eth1 type veth peer name guest")  # As VirtualBox adds one.
        except subprocess.CalledProcessError as error:
            pytest.skip(f"network namespaces need root: {error.stderr.strip()}")
        ip(f"-n {laptop} link add wlan0 type veth peer name wlan0 netns {phone}")
        for name, card, address in (
            (laptop, "eth1", VIRTUAL_ADDRESS),
            (laptop, "wlan0", LAPTOPS_ADDRESS),
            (phone, "wlan0", PHONES_ADDRESS),
        ):
            ip(f"-n {name} address add {address}/24 dev {card}")
            ip(f"-n {name} link set {card} up")
            ip(f"-n {name} link set lo up")
        ip(f"-n {laptop} link set guest up")
        ip(f"-n {laptop} route add default via 10.77.0.1")
        yield [["ip", "netns", "exec", name] for name in (laptop, phone)]


def test_a_phone_joins_and_films_over_https(network, tmp_path, monkeypatch):
    on_laptop, on_phone = network
    if chromium := next(filter(None, map(shutil.which, BROWSERS)), None):
        launcher = tmp_path / BROWSERS[0]
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*on_phone, chromium])} "$@"\n')
        launcher.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    game = "--lan", "--source", "none", "--players", "A"
    with (
        filming_chromium(tmp_path) as browser,
        playing(*game, prefix=on_laptop) as (process, _),
        devices(browser) as open_page,
    ):
        link = process.stdout.readline().removeprefix("Other devices:").strip()
        assert link.startswith(f"http://{LAPTOPS_ADDRESS}:7447/?key=")
        phone = open_page(link.partition("?")[0], PHONE)
        expect(phone.get_by_text("Scan the game's QR code")).to_be_visible()
        phone.goto(f"{link}#/camera")
        use_camera = phone.get_by_role("button", name="Use this device's camera")
        use_camera.tap()
        phone.get_by_role("link", name="Open the secure page").tap()
        phone.wait_for_url(f"https://{LAPTOPS_ADDRESS}:7448/**")

        # A guest is offered no way to name a stream, and the server refuses one too.
        phone.get_by_role("button", name="Network camera").tap()
        expect(phone.get_by_text("Streams are added on the computer")).to_be_visible()
        phone.keyboard.press("Escape")
        asking = "([method, path]) => fetch(path, {method, body: '{}'}).then(({status}) => status)"
        for asked in OWN_COMPUTER_ONLY:
            assert phone.evaluate(asking, asked.split()) == 403, asked
        phone.get_by_role("button", name="Menu").tap()
        expect(phone.get_by_role("button", name="Score a video")).to_be_visible()
        expect(phone.get_by_role("button", name="Quit")).to_have_count(0)
        phone.keyboard.press("Escape")

        use_camera.tap()
        expect(phone.locator(".stage canvas")).to_be_visible()
        phone.get_by_role("link", name="Back to the game").tap()
        expect_the_first_throw(phone)
        process.terminate()
        assert f"other addresses: {VIRTUAL_ADDRESS}" in process.stdout.read()
