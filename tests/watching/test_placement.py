import cv2
import numpy as np
import pytest

from vision.pictures import Picture
from vision.reader import PigReader
from vision.reading import Box, Contact, Pig, Pose, Reading, doubts
from vision.watching.events import Replay, Shown, Trouble, Unread
from vision.watching.placement import Verdict, faults, judge


def throw(side=70, light=200, angle=50, sure=0.99, doubt=()):
    pixels = np.full((360, 640, 3), light // 3, np.uint8)
    pigs = []
    for left in 100, 400:
        cv2.circle(pixels, (left + side // 2, 100 + side // 2), side // 2 - 2, (light,) * 3, -1)
        pigs.append(Pig(Pose.TROTTER, sure, Box(left, 100, left + side, 100 + side)))
    reading = Reading(tuple(pigs), Contact.APART, camera_angle=angle, doubts=doubt)
    return Shown(0, 1, reading, pixels)


def verdict(*throws):
    return judge([faults(one) for one in throws])


@pytest.mark.parametrize(
    ("each", "expected"),
    [
        (throw(), Verdict.GOOD),
        (throw(side=36), Verdict.CLOSER),
        (throw(light=40), Verdict.MORE_LIGHT),
        (throw(angle=85), Verdict.LOWER),
        (throw(angle=20), Verdict.HIGHER),
        (throw(sure=0.6), Verdict.SURFACE),
        (throw(doubt=(doubts.CUT_OFF,)), Verdict.OUT_OF_VIEW),
        (Unread(0, 1, Trouble.ONE_PIG, Reading(()), Replay(())), Verdict.OUT_OF_VIEW),
        (throw(side=36, angle=85, sure=0.6), Verdict.CLOSER),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_likeliest_cause_is_named_if_most_throws_show_it(each, expected):
    assert verdict(each, each, throw()) is expected
    assert verdict(each, throw(), throw()) is Verdict.GOOD


def test_three_poor_throws_are_not_good_for_being_poor_in_different_ways():
    assert verdict(throw(sure=0.6), throw(side=36), throw(angle=85)) is Verdict.CLOSER


def test_real_photos_are_good_until_they_are_small_or_dark(real_data):
    reader = PigReader()
    files = [real_data / "tables" / f"{number:02}.jpeg" for number in (2, 4, 9)]

    def verdict_on(pig_length, gain):
        throws = []
        for picture in map(Picture.open, files):
            scale = pig_length / max(pig.box.side for pig in reader.read(picture).pigs)
            small = cv2.resize(picture.pixels(), None, None, scale, scale, cv2.INTER_AREA)
            pixels = cv2.convertScaleAbs(small, alpha=gain)
            throws.append(Shown(0, 1, reader.read(Picture.from_pixels(pixels)), pixels))
        return verdict(*throws)

    assert verdict_on(80, 1) is Verdict.GOOD
    assert verdict_on(38, 1) is Verdict.CLOSER
    assert verdict_on(80, 0.2) is Verdict.MORE_LIGHT
