import numpy as np
import pytest

from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching.eyes import Eyes
from vision.watching.settings import Mirror

BOXES = [Box(10, 5, 30, 25), Box(40, 5, 60, 25)]
RIGHT_WAY = np.zeros((30, 100, 3), np.uint8)
RIGHT_WAY[0, 0] = 255


class Handed:
    """Sure of a picture that is the right way round, and less so of its mirror image."""

    def read_at(self, picture, boxes, camera=None):
        pose, sure = (Pose.SIDE_DOT, 0.99) if picture[0, 0, 0] else (Pose.SIDE_NO_DOT, 0.5)
        return Reading(tuple(Pig(pose, sure, box) for box in sorted(boxes)), Contact.APART)


def test_a_mirror_that_is_set_is_undone_and_boxes_stay_where_they_show():
    eyes = Eyes(Handed())
    eyes.mirror = Mirror.YES
    pigs = eyes.read(RIGHT_WAY[:, ::-1], BOXES).pigs
    assert [(pig.pose, pig.box) for pig in pigs] == [(Pose.SIDE_DOT, box) for box in BOXES]


@pytest.mark.parametrize(
    ("mirror", "flipped", "throws", "expected"),
    [
        (Mirror.AUTO, True, 6, True),
        (Mirror.AUTO, True, 1, False),
        (Mirror.AUTO, False, 6, False),
        (Mirror.NO, True, 6, False),
    ],
)
def test_a_mirror_is_detected_over_several_throws(mirror, flipped, throws, expected):
    eyes = Eyes(Handed())
    eyes.mirror = mirror
    picture = RIGHT_WAY[:, ::-1] if flipped else RIGHT_WAY
    for _ in range(throws):
        eyes.learn(picture, eyes.read(picture, BOXES))
    assert eyes.mirrored is expected
