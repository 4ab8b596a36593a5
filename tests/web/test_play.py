"""`swineherd play` itself, in a process of its own, with the bundled model."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner
from websockets.sync.client import connect

from scorer.cli.app import app
from scorer.demo import Demo
from scorer.rules import Throw
from scorer.storage import GameStore
from tests.web.rig import PATIENCE_MS, chromium, expect
from vision.cameras.source import CameraError
from vision.cameras.video_file import VideoFile

CHROMIUMS_RATE = 30


@contextmanager
def playing(*options):
    """Yields the process and the address that it printed."""
    command = [sys.executable, "-m", "scorer", "play", "--no-browser", *options]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield process, address
        finally:
            process.kill()


@pytest.fixture(scope="module")
def first_throw():
    """The demo's, and the time by which it has long been read."""
    throw = json.loads(Demo.load().video.with_suffix(".json").read_text())["throws"][0]
    return Throw(*throw["poses"]), throw["time_s"] + 1.5


@pytest.fixture(scope="module")
def browser(tmp_path_factory, first_throw):
    """Its camera shows the demo's first throw, over and over."""
    film, shown = tmp_path_factory.mktemp("film") / "throw.mjpeg", 0
    with VideoFile(Demo.load().video) as video, film.open("wb") as file:
        while (frame := video.read()).time < first_throw[1]:
            due = int(frame.time * CHROMIUMS_RATE) + 1
            file.write(frame.jpeg(quality=92) * (due - shown))
            shown = due
    fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with chromium(*fake, f"--use-file-for-fake-video-capture={film}") as browser:
        yield browser


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--demo", "--source", "0"], "own video"),
        (["--players", "A,a"], "two players"),
        (["--players", ""], "at least one"),
        (["--hog-call"], "--players"),
        (["--port", "70000"], "65535"),
    ],
)
def test_wrong_usage_starts_nothing(home, options, why):
    result = CliRunner().invoke(app, ["play", "--no-browser", *options], env={"COLUMNS": "200"})
    assert (result.exit_code, why in result.output) == (2, True), result.output
    assert list(home.iterdir()) == []


def test_a_missing_video_is_named_and_no_game_begins(tmp_path):
    options = ["--no-browser", "--players", "A", "--source", str(tmp_path / "none.mp4")]
    with pytest.raises(CameraError, match=r"none\.mp4"):
        CliRunner().invoke(app, ["play", *options], catch_exceptions=False)
    with GameStore.open() as store:
        assert store.ids() == []


def test_the_demo_scores_by_itself_and_leaves_no_trace(home, first_throw):
    with playing("--demo", "--port", "0") as (process, address):
        with connect(f"ws{address.removeprefix('http')}api/events", proxy=None) as socket:
            news = json.loads(socket.recv())
            while not (last := news["table"]["game"]["last_throw"]):
                assert news["camera"]["state"] != "ended"
                news |= json.loads(socket.recv(PATIENCE_MS / 1000))
        process.terminate()
        assert process.wait(30) == 0 or sys.platform == "win32"
    assert (last["origin"], last["throw"]["name"]) == ("camera", first_throw[0].name)
    assert list(home.iterdir()) == []


def test_the_browsers_camera_is_scored(open_page, first_throw):
    with playing("--source", "none", "--players", "A", "--port", "0") as (_, address):
        page = open_page(f"{address}#/camera")
        page.get_by_role("button", name="Use this device's camera").click()
        expect(page.locator(".stage canvas")).to_be_visible()
        page.get_by_role("link", name="Back to the game").click()
        # Unsure or not, it must be the throw in the video.
        read = page.locator(".last .label, .question h2").filter(has_text=first_throw[0].label)
        expect(read.first).to_be_visible()
        page.reload()
        expect(page.get_by_text("Filming")).to_be_visible()
