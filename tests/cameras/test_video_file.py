import shutil
import subprocess

import cv2
import numpy as np
import pytest

from vision.cameras.opening import open_source
from vision.cameras.source import CameraError, CameraState


@pytest.fixture
def video(tmp_path):
    """Ten frames in a second, with a white corner at the top left."""
    path = tmp_path / "plain.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 32))
    for number in range(10):
        pixels = np.full((32, 64, 3), 10 * number, np.uint8)
        pixels[:8, :8] = 255
        writer.write(pixels)
    writer.release()
    return path


def frames(path):
    with open_source(str(path)) as source:
        found = list(iter(source.read, None))
        assert source.status.state is CameraState.ENDED
        return found


def ffmpeg(*arguments):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    return subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)]).returncode == 0


def test_every_frame_comes_with_its_time_whatever_the_name(video):
    named = video.rename(video.with_name("grisar på bord 100%d.mp4"))
    assert [frame.time for frame in frames(named)] == pytest.approx(np.arange(10) / 10)


def test_phone_video_is_turned_upright(video, tmp_path):
    turned = tmp_path / "turned.mp4"
    assert ffmpeg("-i", video, "-c", "copy", "-metadata:s:v", "rotate=90", turned)
    if frames(turned)[0].size == (64, 32):  # Newer versions of ffmpeg spell it otherwise.
        assert ffmpeg("-y", "-display_rotation", "90", "-i", video, "-c", "copy", turned)
    first = frames(turned)[0]
    assert first.size == (32, 64)
    assert first.bgr[-4, 4].min() > 200


def test_a_frame_that_stays_on_the_screen_is_repeated(video, tmp_path):
    varied = tmp_path / "varied.mkv"
    assert ffmpeg("-i", video, "-vf", "setpts=PTS+gte(N\\,5)*2/TB", "-fps_mode", "vfr", varied)
    times = [frame.time for frame in frames(varied)]
    assert times[-1] == pytest.approx(2.9, abs=0.11)
    assert np.diff(times).max() < 0.16


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.mp4", b"", "is empty"),
        ("noise.mp4", bytes(range(256)) * 40, "not a video"),
        ("notes.txt", b"two pigs\n" * 900, "not a video"),
        ("photo.JPG", b"\xff\xd8", "is a photo"),
    ],
    ids=["empty", "noise", "text", "photo"],
)
def test_what_is_no_video_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=message):
        open_source(str(tmp_path / name))


@pytest.mark.parametrize(
    ("spec", "message"),
    [(".", "folder"), (" ", "give a camera"), ("700", "0 to 99"), ("pigs://", "needs a host")],
)
def test_what_is_no_source_is_refused(spec, message):
    with pytest.raises(CameraError, match=message):
        open_source(spec)
