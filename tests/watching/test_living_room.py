"""What a living room does to the picture, on the toy table."""

import numpy as np
import pytest

from tests.watching.test_watcher import LANDED, tables, throws
from tests.watching.toy import NEW, OLD, Table
from vision.watching.cycle import Doubt
from vision.watching.events import Advice, Final, Uncounted, Unread
from vision.watching.settings import Region, Settings


def bands(picture, time):
    gain = 0.8 + 0.2 * np.sin(2 * np.pi * (np.arange(len(picture)) / 60 - 4 * time))
    return (picture * gain[:, None, None]).astype(np.uint8)


def television(picture, time):
    stripes = (np.arange(70) + round(90 * time)) // 12 % 3
    picture[:50, 250:] = 255 * np.eye(3)[stripes]
    return picture


def slow_camera():
    """Five pictures a second, each sent three times."""
    shown = {}
    return lambda picture, time: shown.setdefault(round(time * 15) // 3, picture)


def blink(table):
    for table.light in 0.04, 1:
        table.wait(0.6)


def dim(table):
    for table.light in 0.25, 1:
        table.wait(0.6)


def long_dark(table):
    for table.light, seconds in (0.02, 12), (1, 1):
        table.wait(seconds)


def knock(table):
    for share in table.steps(0.6):
        table.shift = 0, round(45 * min(4 * share, 1) + 14 * (1 - share) * np.sin(22 * share))


def torn(table):
    table.filter = lambda picture, _: np.roll(picture, 64, axis=1)
    table.wait(0.14)
    table.filter = lambda picture, _: picture


@tables
@pytest.mark.parametrize("recorded", [False, True], ids=["camera", "file"])
@pytest.mark.parametrize("trouble", [blink, dim, long_dark, knock, torn])
def test_not_seeing_for_a_while_counts_nothing_and_asks_nothing(trouble, recorded, plain):
    table = Table(plain=plain)
    table.flags = {"recorded": recorded}
    table.throw()
    trouble(table)
    table.wait(2)
    assert throws(table) == [LANDED]
    assert not table.of(Unread)
    assert not table.of(Final)[0].reading.doubts


@pytest.mark.parametrize(("recorded", "doubts"), [(False, (Doubt.UNSEEN,)), (True, ())])
def test_a_camera_has_no_cuts(recorded, doubts):
    table = Table()
    table.flags = {"recorded": recorded}
    table.pigs = NEW
    table.wait()
    assert [final.reading.doubts for final in table.of(Final)] == [doubts]


@pytest.mark.parametrize(
    ("trouble", "advice"), [(bands, Advice.FLICKER), (television, Advice.SCREEN)]
)
def test_throws_count_through_flicker_and_beside_a_screen_which_are_named(trouble, advice):
    table = Table()
    table.filter = trouble
    table.wait(13)
    assert advice in table.watcher.view.advice
    table.throw()
    table.throw(OLD)
    assert [final.reading.doubts for final in table.of(Final)] == [(), ()]


def test_a_screen_outside_the_area_is_not_complained_of():
    table = Table(settings=Settings(area=Region(0, 0, 0.75, 1)))
    table.filter = television
    table.wait(13)
    assert Advice.SCREEN not in table.watcher.view.advice


def test_a_plain_game_brings_no_complaint():
    table = Table()
    table.throw()
    table.throw(OLD)
    assert set(table.watcher.view.advice) <= {Advice.TOO_SMALL, Advice.BLURRED}


def test_repeated_frames_are_too_few_frames():
    table = Table()
    table.filter = slow_camera()
    table.throw()
    table.wait()
    assert Advice.FEW_FRAMES in table.watcher.view.advice
    assert throws(table) == [LANDED]


def test_a_computer_that_drops_frames_is_said_to_be_falling_behind_until_it_catches_up():
    table = Table()
    table.flags = {"late": True}
    table.wait(0.2)
    table.flags = {}
    assert Advice.FALLING_BEHIND in table.watcher.view.advice
    table.wait(11)
    assert Advice.FALLING_BEHIND not in table.watcher.view.advice


def test_pigs_that_were_set_down_are_offered_with_their_reading():
    table = Table()
    table.pick_up()
    table.set_down(NEW)
    table.wait()
    [uncounted] = table.of(Uncounted)
    assert [pig.pose for pig in uncounted.reading.pigs] == LANDED
    assert throws(table) == []
