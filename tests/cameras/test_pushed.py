import numpy as np
import pytest

from vision.cameras.frame import Frame
from vision.cameras.pushed import MAX_FRAME_BYTES, PushedSource
from vision.cameras.source import CameraError, CameraState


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
