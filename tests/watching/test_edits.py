from dataclasses import replace

import cv2
import numpy as np

from tests.watching.toy import FPS, NEW, Table
from vision.cameras.frame import Frame
from vision.reading import Box, Pose
from vision.watching.edits import Edits
from vision.watching.events import Final, Shown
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


def another_table(table):
    """In bands, which give the tracking nothing to hold."""
    table.top = np.zeros_like(table.top)
    table.top[:45], table.top[45:100] = (230, 230, 230), (110, 60, 30)


def test_a_cut_to_pigs_in_the_same_places_is_another_throw():
    table = Table(plain=True)
    table.throw()
    another_table(table)
    table.pigs = tuple(replace(pig, pose=Pose.SNOUTER, turn=pig.turn + 40) for pig in NEW)
    table.wait()
    assert len(table.of(Final)) == 2


def test_pigs_thrown_just_after_the_camera_was_moved_are_in_no_palm():
    table = Table(plain=True)
    table.wait(1)
    table.pigs = ()
    another_table(table)
    table.wait(0.4)
    table.roll(NEW)
    table.wait(0.6)
    assert len(table.of(Shown)) == 1


def test_pigs_of_another_size_are_found_at_once_after_a_blank():
    table = Table(plain=True)
    table.wait(3)
    find = table.find
    table.find = lambda picture, size, trusted: [] if size else find(picture)
    table.light = 0
    table.wait(0.4)
    table.light, table.pigs = 1, NEW
    another_table(table)
    table.wait(0.5)
    assert any(isinstance(event, Shown) for event in table.events)


def test_a_dissolve_between_pigs_in_the_same_places_is_another_throw():
    table = Table()
    table.throw()
    table.wait(1)
    old = table.frame().bgr
    later = tuple(replace(pig, pose=Pose.SNOUTER, turn=pig.turn + 15) for pig in NEW)
    for share in np.linspace(0.1, 0.9, 7):
        table.pigs = later
        frame = table.frame()
        table.pigs = later if share > 0.5 else NEW
        blend = cv2.addWeighted(old, 1 - share, frame.bgr, share, 0)
        table.events += table.watcher.see(Frame(frame.time, blend))
    table.wait()
    assert [final.reading.pigs[0].pose for final in table.of(Final)] == [NEW[0].pose, Pose.SNOUTER]
