import functools
import http.server
import itertools
import threading
import time

import numpy as np
import pytest

from tests.cameras.test_video_file import video  # noqa: F401
from vision.cameras import opening
from vision.cameras.frame import Frame
from vision.cameras.listing import Camera
from vision.cameras.live import Device, LiveSource
from vision.cameras.pushed import MAX_FRAME_BYTES, PushedSource
from vision.cameras.source import CameraError, CameraState, CameraStatus
from vision.watching.following import follow


class Capture:
    """Stands in for OpenCV's: gives frames of these brightnesses, and then fails."""

    def __init__(self, levels=()):
        self._levels = iter(levels)

    def read(self):
        time.sleep(0.002)
        level = next(self._levels, None)
        return (False, None) if level is None else (True, np.full((16, 16, 3), level, np.uint8))

    def release(self):
        pass


def camera(connect):
    def diagnose(worked):
        state = CameraState.UNPLUGGED if worked else CameraState.MISSING
        return CameraStatus(state, f"Cam is {state}")

    device = Device("Cam", connect, diagnose, is_sensor=True)
    return LiveSource(device, retry_after=0.02, frozen_after=0.2)


def until(source, state):
    for _ in range(4000):
        if source.status.state is state:
            return True
        time.sleep(0.005)
    return False


def test_only_the_newest_frame_is_kept_and_an_unplugged_camera_comes_back():
    captures = [Capture(range(9))]
    with camera(lambda: captures.pop() if captures else Capture()) as source:
        assert until(source, CameraState.UNPLUGGED)
        assert source.read().bgr.max() == 8
        assert source.read(0) is None
        captures.append(Capture(itertools.cycle([100, 101])))
        assert source.read(20).bgr.max() >= 100


def test_a_camera_that_repeats_its_frame_is_frozen():
    with camera(lambda: Capture(itertools.repeat(7))) as source:
        assert until(source, CameraState.FROZEN)
        assert source.read(0) is None


def test_following_gives_up_on_a_camera_that_never_gives_a_picture():
    with camera(Capture) as source:
        assert until(source, CameraState.MISSING)
        with pytest.raises(CameraError, match="Cam is missing"):
            list(follow(source, watcher=None, wait=0))


@pytest.mark.parametrize(
    ("plugged", "worked", "state", "words"),
    [
        ([Camera(0, "Desk")], False, CameraState.BUSY, "Desk is busy"),
        ([Camera(2, "Desk")], False, CameraState.MISSING, "choose from 2 (Desk)"),
        ([], True, CameraState.UNPLUGGED, "plug it back in"),
    ],
)
def test_a_webcams_trouble_is_named(monkeypatch, plugged, worked, state, words):
    monkeypatch.setattr(opening, "list_cameras", lambda: plugged)
    status = opening.webcam(0).diagnose(worked)
    assert status.state is state
    assert words in status.message


def test_a_recording_at_a_url_loses_no_frame_and_hides_its_password(video):  # noqa: F811
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=video.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://me:secret@127.0.0.1:{server.server_port}/{video.name}"
        with opening.open_source(url) as source:
            frames = [source.read(20) for _ in range(10)]
            assert until(source, CameraState.ENDED)
            assert "secret" not in source.status.message
        server.shutdown()
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) / 10)


def jpeg(level, size=(16, 16)):
    return Frame(0, np.full((*size, 3), level, np.uint8)).jpeg()


def test_a_browsers_frames_keep_their_spacing_and_never_go_back_in_time():
    source, frames = PushedSource(), []
    assert source.status.state is CameraState.STARTING
    for sent in (500.0, 500.25, 0.0):
        source.push(jpeg(200), sent)
        frames.append(source.read(0))
    assert frames[1].time - frames[0].time == pytest.approx(0.25)
    assert frames[2].time > frames[1].time
    assert frames[2].bgr.min() == 200


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"pigs", "JPEG"), (bytes(MAX_FRAME_BYTES + 1), "MB"), (jpeg(0, (8, 5000)), "pixels")],
    ids=["text", "heavy", "wide"],
)
def test_a_browsers_bad_frame_is_refused(data, message):
    with pytest.raises(CameraError, match=message):
        PushedSource().push(data)
