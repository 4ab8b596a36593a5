import json

import cv2
import pytest

from scorer.live.demo_film import Demo
from tests.painted import swineherd
from vision.cameras.video_file import VideoFile
from vision.common.bundled import bundled


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """The demo's first throw, ending just after it settles."""
    path = tmp_path_factory.mktemp("video") / "first throw.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 12.5, (960, 540))
    with VideoFile(Demo.load().video) as video:
        while (frame := video.read()).time < first_throw()["time_s"] + 0.7:
            writer.write(frame.bgr)
            video.read()
    writer.release()
    return path


def first_throw():
    return json.loads((bundled("demo") / "game.json").read_text())["throws"][0]


def test_a_throw_is_one_line_of_json(clip, capsys):
    status, out, errors = swineherd(capsys, "watch", clip, "--format", "jsonl")
    [record] = map(json.loads, out.splitlines())
    assert (status, record["throw"], record["points"]) == (0, "razorback", 5)
    assert sorted(pig["pose"] for pig in record["pigs"]) == sorted(first_throw()["poses"])
    assert record["time_s"] == pytest.approx(first_throw()["time_s"], abs=0.6)
    assert "1 throw" in errors


def test_a_video_that_breaks_off_says_so(clip, tmp_path, capsys):
    broken = tmp_path / "broken.avi"
    broken.write_bytes(clip.read_bytes()[: clip.stat().st_size // 5])
    status, out, errors = swineherd(capsys, "watch", broken)
    assert (status, out) == (1, "")
    assert "breaks off" in errors


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nothing.mp4"], 1, "no video file"),
        (["x.mp4", "--area", "1,2"], 2, "four fractions"),
        (["x.mp4", "--area", "0.9,0,0.1,1"], 2, "a region"),
    ],
)
def test_bad_input_is_named(arguments, status, message, capsys):
    result = swineherd(capsys, "watch", *arguments)
    assert result[:2] == (status, "")
    assert message in result[2]
