import cv2
import pytest

from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.common.bundled import bundled
from vision.reading import Box
from vision.watching.advice import Advice, Adviser, advise

PIGS = [Box(394, 222, 454, 294), Box(503, 222, 570, 294)]


@pytest.fixture(scope="module")
def picture():
    with VideoFile(bundled("demo") / "game.mp4") as video:
        return video.read().bgr


def test_each_fault_is_named(picture):
    small = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert advise(picture, PIGS, 50) == set()
    assert advise(picture, PIGS, 20) == {Advice.TOO_LOW}
    assert advise(picture // 6, PIGS, None) == {Advice.TOO_DARK}
    assert advise(cv2.GaussianBlur(picture, (0, 0), 4), PIGS, None) == {Advice.BLURRED}
    assert advise(small, [box.scaled(0.5) for box in PIGS], None) == {Advice.TOO_SMALL}
    assert advise(picture, [], None) == {Advice.NO_PIGS}


def test_one_bad_frame_and_pigs_in_a_hand_bring_no_advice(picture):
    adviser = Adviser()
    for time, (pixels, pigs) in enumerate([(picture, PIGS), (picture // 6, PIGS), (picture, [])]):
        adviser.consider(Frame(time, pixels), pigs, None)
    assert adviser.advice == ()
