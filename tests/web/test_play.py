"""`swineherd play` itself, in a process of its own, with the bundled model."""

import json
import sys

import pytest
from typer.testing import CliRunner
from websockets.sync.client import connect

from scorer.cli.app import app
from scorer.storage import GameStore
from tests.web.program import THROWS, playing
from tests.web.rig import PATIENCE_MS
from vision.cameras.source import CameraError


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


def test_the_demo_scores_by_itself_and_leaves_no_trace(home):
    with playing("--demo", "--port", "0") as (process, address):
        with connect(f"ws{address.removeprefix('http')}api/events", proxy=None) as socket:
            news = json.loads(socket.recv())
            while not (last := news["table"]["game"]["last_throw"]):
                assert news["camera"]["state"] != "ended"
                news |= json.loads(socket.recv(PATIENCE_MS / 1000))
        process.terminate()
        assert process.wait(30) == 0 or sys.platform == "win32"
    assert (last["origin"], last["throw"]["name"]) == ("camera", THROWS[0].name)
    assert list(home.iterdir()) == []
