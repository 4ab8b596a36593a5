from dataclasses import replace

import cv2
import numpy as np

from tests.watching.toy import FPS, NEW, Table
from vision.reading import Box, Pose
from vision.watching.edits import Edits
from vision.watching.glimpse import Glimpse

PLACE = Box(160, 50, 180, 70)
SHARES = np.r_[0, np.linspace(0, 1, 7), 1, 1]


def picture(pig):
    return Table((pig,)).frame().bgr


def fades(pictures):
    past = [Glimpse(n / FPS, each, 1, np.eye(3), True) for n, each in enumerate(pictures)]
    return Edits(past, None).faded_in(PLACE)


def test_a_dissolve_is_told_by_its_blends():
    old, new = picture(NEW[0]), picture(replace(NEW[0], pose=Pose.SNOUTER, turn=120))
    assert fades([cv2.addWeighted(old, 1 - share, new, share, 0) for share in SHARES])


def test_a_pig_that_turns_or_keeps_still_does_not_fade():
    assert not fades([picture(replace(NEW[0], turn=30 + 90 * share)) for share in SHARES])
    assert not fades([picture(NEW[0])] * 9)
