import functools
import http.server
import threading
import time

import numpy as np
import pytest

from tests.cameras.test_video_file import video  # noqa: F401
from vision.cameras import opening
from vision.cameras.frame import Frame
from vision.cameras.pushed import MAX_FRAME_BYTES, PushedSource
from vision.cameras.source import CameraError, CameraState


def until(source, state):
    for _ in range(4000):
        if source.status.state is state:
            return True
        time.sleep(0.005)
    return False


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
